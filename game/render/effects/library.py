"""Loads and validates effect definitions and the saved overrides of their parameters."""

import json
import re
from collections.abc import Iterable, Mapping
from copy import copy
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import RootModel

from game.content.common import ContentId
from game.content.file_discovery import list_json_files
from game.content.json_reader import read_json_file, validate_data
from game.core.directories import get_assets_directory
from game.core.errors import InputError, ValidationIssue, collect_issues, format_unknown_name
from game.core.files import write_bytes
from game.render.effects.parts import PART_TYPES, BeamPart, EffectPart, FlashPart, ParticlePart, TintPart
from game.render.effects.schema import EffectDefinition, EffectPlacement, ParameterType, ParameterValue

OVERRIDES_FILE_NAME = "effect_overrides.json"

_REFERENCE_PATTERN = re.compile(r"\s*\$(\w+)\s*(?:\*\s*(-?\d{1,9}(?:\.\d{1,9})?)\s*)?")
_ALLOWED_PLACEMENTS: dict[type, set[EffectPlacement]] = {
    ParticlePart: set(EffectPlacement) - {EffectPlacement.SCREEN},
    BeamPart: {EffectPlacement.LINK},
    FlashPart: {EffectPlacement.TARGET},
    TintPart: {EffectPlacement.TARGET},
}
"""The placements that each part type supports. Unlisted types support only `SCREEN`."""


class EffectOverridesFile(RootModel[dict[ContentId, dict[ContentId, Any]]]):
    """Parameter values, by effect id and then by parameter name."""


class EffectLibrary:
    """The built-in effects, extended or replaced by those in each mod's `effects` directory.

    Validation issues are appended to `issues` if it is given, and otherwise raised together as an `InputError`.
    To reload, create a new library.
    """

    def __init__(self, mods: Iterable[Path] = (), issues: list[ValidationIssue] | None = None) -> None:
        self.effects: dict[str, EffectDefinition] = {}
        self.source_paths: dict[str, Path] = {}
        self.overrides: dict[str, dict[str, ParameterValue]] = {}
        self._default_parts: dict[str, tuple[EffectPart, ...]] = {}
        collected_issues: list[ValidationIssue] = [] if issues is None else issues
        roots = (get_assets_directory(), *mods)
        for root in roots:
            for path in list_json_files(root / "effects"):
                with collect_issues(collected_issues):
                    self._add_effect(read_json_file(EffectDefinition, path), path)
        for path in (root / OVERRIDES_FILE_NAME for root in roots):
            with collect_issues(collected_issues):
                for effect_id, values in _read_overrides(path).items():
                    with collect_issues(collected_issues):
                        validated = self.validate_parameters(effect_id, values, str(path))
                        self.overrides[effect_id] = self.overrides.get(effect_id, {}) | validated
        if collected_issues and issues is None:
            raise InputError(*collected_issues)

    def copy_with_draft(self, effect: EffectDefinition, overrides: Mapping[str, object]) -> EffectLibrary:
        """Return a copy with `effect` and its `overrides` replaced. Raises `InputError` if either is invalid."""
        library = copy(self)
        library.effects = dict(self.effects)
        library.source_paths = dict(self.source_paths)
        library._default_parts = dict(self._default_parts)
        library._add_effect(effect, Path())
        library.overrides = self.overrides | {effect.id: library.validate_parameters(effect.id, overrides)}
        return library

    def validate_parameters(
        self, effect_id: str, values: Mapping[str, object], file_name: str = ""
    ) -> dict[str, ParameterValue]:
        """Return the validated `values`. Raises `InputError` for an unknown effect or parameter, or a bad value."""
        if effect_id not in self.effects:
            reason = format_unknown_name("effect", effect_id, self.effects)
            raise InputError(ValidationIssue(file_name, effect_id, reason))
        parameters = self.effects[effect_id].parameters
        validated = {}
        for key, value in values.items():
            if key not in parameters:
                reason = format_unknown_name("parameter", key, parameters)
                raise InputError(ValidationIssue(file_name, f"{effect_id}.{key}", reason))
            try:
                validated[key] = parameters[key].validate_value(value)
            except ValueError as error:
                raise InputError(ValidationIssue(file_name, f"{effect_id}.{key}", str(error))) from error
        return validated

    def get_parameter_values(self, effect_id: str) -> dict[str, ParameterValue]:
        """Return the parameter defaults with the saved overrides applied."""
        defaults = {key: parameter.default for key, parameter in self.effects[effect_id].parameters.items()}
        return defaults | self.overrides.get(effect_id, {})

    def get_parts(self, effect_id: str, values: Mapping[str, ParameterValue] | None = None) -> tuple[EffectPart, ...]:
        """Return the parts with `$name` references resolved. `values` take precedence over the saved overrides."""
        if not values and effect_id not in self.overrides:
            return self._default_parts[effect_id]
        merged_values = {**self.get_parameter_values(effect_id), **(values or {})}
        return _resolve_parts(self.effects[effect_id], merged_values, self.source_paths[effect_id])

    def save_overrides(self, mod_directory: Path, effect_id: str, values: Mapping[str, object]) -> None:
        """Replace the effect's overrides on disk in `mod_directory`. Only libraries created afterward see them."""
        path = mod_directory / OVERRIDES_FILE_NAME
        saved = _read_overrides(path) | {effect_id: self.validate_parameters(effect_id, values, str(path))}
        non_empty = {key: effect_overrides for key, effect_overrides in saved.items() if effect_overrides}
        write_bytes(path, (json.dumps(non_empty, indent=2) + "\n").encode())

    def _add_effect(self, effect: EffectDefinition, path: Path) -> None:
        existing_path = self.source_paths.get(effect.id)
        if existing_path and existing_path.parent == path.parent and existing_path != path:
            raise InputError(ValidationIssue(str(path), "id", f"the id {effect.id!r} is also in {existing_path.name}"))
        defaults = {key: parameter.default for key, parameter in effect.parameters.items()}
        parts = _resolve_parts(effect, defaults, path)
        # Validate the parts at both ends of every range, so that no in-range value fails during play.
        numeric_parameters = {
            key: declaration
            for key, declaration in effect.parameters.items()
            if declaration.type is not ParameterType.COLOR
        }
        for bound in ("min", "max") if numeric_parameters or effect.scalar_inputs else ():
            bound_values = {
                key: getattr(declaration, bound)
                for key, declaration in (*numeric_parameters.items(), *effect.scalar_inputs.items())
            }
            _resolve_parts(effect, defaults | bound_values, path, f" (with each range at its {bound})")
        self.effects.pop(effect.id, None)  # move it to the end: later effects win trigger ties
        self.effects[effect.id] = effect
        self.source_paths[effect.id] = path
        self._default_parts[effect.id] = parts


def load_effect_library(mods: Iterable[Path] = ()) -> EffectLibrary:
    """Return the library for `mods`. If none of them changes an effect, it is the cached built-in library."""
    mods = [mod for mod in mods if (mod / "effects").is_dir() or (mod / OVERRIDES_FILE_NAME).is_file()]
    return EffectLibrary(mods) if mods else _load_builtin_library()


@cache
def _load_builtin_library() -> EffectLibrary:
    return EffectLibrary()


def _read_overrides(path: Path) -> dict[str, dict[str, Any]]:
    return read_json_file(EffectOverridesFile, path).root if path.is_file() else {}


def _resolve_parts(
    effect: EffectDefinition, values: Mapping[str, ParameterValue], path: Path, message_suffix: str = ""
) -> tuple[EffectPart, ...]:
    input_defaults = {name: scalar.clamp_value(scalar.default) for name, scalar in effect.scalar_inputs.items()}
    merged_values = {**input_defaults, **values}
    parts = []
    issues: list[ValidationIssue] = []
    for index, raw_part in enumerate(effect.parts):
        try:
            parts.append(_parse_part(raw_part, merged_values, effect.placement))
        except InputError as error:
            issues += (
                ValidationIssue(str(path), f"parts.{index}.{issue.field}", issue.reason + message_suffix)
                for issue in error.issues
            )
    if issues:
        raise InputError(*issues)
    return tuple(parts)


def _parse_part(
    raw_part: dict[str, Any], values: Mapping[str, ParameterValue], placement: EffectPlacement
) -> EffectPart:
    fields = {key: _substitute_reference(key, value, values) for key, value in raw_part.items()}
    type_key = next((key for key in fields if key.strip().lower() == "type"), "type")
    part_type = fields[type_key] = str(fields.get(type_key, "sparks")).strip().lower()
    if part_type not in PART_TYPES:
        raise InputError(ValidationIssue("", "type", format_unknown_name("type", part_type, PART_TYPES)))
    if placement not in _ALLOWED_PLACEMENTS.get(PART_TYPES[part_type], {EffectPlacement.SCREEN}):
        raise InputError(ValidationIssue("", "type", f"{part_type!r} does not go with the placement {placement.key!r}"))
    return validate_data(PART_TYPES[part_type], fields, "")


def _substitute_reference(field_name: str, raw_value: object, values: Mapping[str, ParameterValue]) -> object:
    reference = _REFERENCE_PATTERN.fullmatch(raw_value) if isinstance(raw_value, str) else None
    if not reference:
        return raw_value
    name, factor = reference[1].lower(), reference[2]
    if name not in values:
        raise InputError(ValidationIssue("", field_name, format_unknown_name("parameter or input", name, values)))
    value = values[name]
    if factor and isinstance(value, str):
        raise InputError(ValidationIssue("", field_name, "a colour cannot be multiplied"))
    return float(value) * float(factor) if factor else value
