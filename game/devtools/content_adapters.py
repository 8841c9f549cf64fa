"""Adapters that let the designer list, load, preview and save each kind of content."""

import json
from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

from game.content.catalogue import DEFINITION_SCHEMAS
from game.content.common import Definition
from game.content.file_discovery import list_json_files
from game.content.json_reader import parse_json, read_text, validate_data
from game.content.model import ContentModel
from game.content.references import ContentSource, find_unresolved_references, group_ids_by_key
from game.content.units import Skill, UnitKind
from game.core.errors import InputError, ValidationIssue
from game.core.files import write_bytes
from game.devtools.preview_scenarios import PreviewScenario, create_definition_scenario, create_effect_scenario
from game.devtools.schema_form import SchemaForm
from game.devtools.schema_resolver import SchemaNode
from game.mods.schemas import build_json_schema
from game.render.effects.library import OVERRIDES_FILE_NAME
from game.render.effects.schema import EffectDefinition, EffectParameter, ParameterType
from game.ui.context import UiContext

JsonObject = dict[str, Any]


def collect_reference_names(context: UiContext) -> dict[str, Collection[str]]:
    """Map each JSON key that references other content to the ids that are valid for it."""
    catalogue = context.model.catalogue
    ids: dict[str, Collection[str]] = {
        directory: catalogue.get_definitions(directory) for directory in DEFINITION_SCHEMAS
    }
    ids["patterns"] = catalogue.patterns.entry_points
    return group_ids_by_key(ids) | {"effects": context.style.effect_library.effects}


def get_entry_id(data: JsonObject) -> str:
    return ContentSource("", Path(), data).id


class ContentAdapter(ABC):
    """One kind of content. In every method, `name` identifies the opened entry and `data` is its edited JSON."""

    has_editable_id = True
    """Whether the form includes the `id` field, so that an entry can be saved as a copy."""

    def __init__(self, context: UiContext, title: str, directory: str) -> None:
        self.context = context
        self.title = title
        self.directory = directory

    @abstractmethod
    def list_names(self) -> Collection[str]: ...

    @abstractmethod
    def load(self, name: str) -> JsonObject: ...

    @abstractmethod
    def get_schema(self, name: str) -> SchemaNode: ...

    @abstractmethod
    def create_scenario(self, name: str, data: JsonObject, player_attacks: bool) -> PreviewScenario:
        """Build a preview of `data`. Raise `InputError` with every issue if it is invalid."""

    def edit_entry(self, form: SchemaForm, name: str, data: JsonObject) -> JsonObject:
        return form.edit_data(data)

    def find_save_path(self, mod_directory: Path, data: JsonObject) -> Path:
        """Return the file in `mod_directory` that already defines the id in `data`, or else a new `<id>.json`."""
        name = get_entry_id(data)
        files = list_json_files(mod_directory / self.directory)
        for path in files:
            if get_entry_id(parse_json(read_text(path), str(path))) == name:
                return path
        if (path := mod_directory / self.directory / f"{name}.json").exists():
            reason = f"this file already defines an id other than {name!r}; choose another id"
            raise InputError(ValidationIssue(str(path), "id", reason))
        return path

    def save(self, mod_directory: Path, name: str, data: JsonObject) -> None:
        path = self.find_save_path(mod_directory, data)
        write_bytes(path, (json.dumps(data, ensure_ascii=False, indent=2) + "\n").encode())


class DefinitionAdapter(ContentAdapter):
    def list_names(self) -> Collection[str]:
        return self._get_definitions()

    def load(self, name: str) -> JsonObject:
        return self._get_definitions()[name].model_dump(mode="json", exclude_unset=True)

    def get_schema(self, name: str) -> SchemaNode:
        return build_json_schema(DEFINITION_SCHEMAS[self.directory])

    def create_scenario(self, name: str, data: JsonObject, player_attacks: bool) -> PreviewScenario:
        definition = validate_data(DEFINITION_SCHEMAS[self.directory], data, "")
        source = ContentSource(self.directory, Path(), data)
        if issues := list(find_unresolved_references(source, collect_reference_names(self.context))):
            raise InputError(*issues)
        preview_definition = self._get_preview_definition(name, definition)
        # Put the draft last among its directory's definitions, where a mod's definition would be.
        definitions = dict(self._get_definitions())
        definitions.pop(preview_definition.id, None)
        definitions[preview_definition.id] = preview_definition
        replacements: dict[str, Any] = {self.directory: definitions}
        model = ContentModel(replace(self.context.model.catalogue, **replacements))
        return create_definition_scenario(model, self.directory, preview_definition, player_attacks)

    def _get_preview_definition(self, name: str, definition: Definition) -> Definition:
        return definition

    def _get_definitions(self) -> dict[str, Definition]:
        return self.context.model.catalogue.get_definitions(self.directory)


class SkillAdapter(DefinitionAdapter):
    """One enemy skill, named `<enemy id> <index>`. It is previewed alone and saved as part of its enemy."""

    has_editable_id = False

    def list_names(self) -> Collection[str]:
        enemies = self.context.model.catalogue.enemies.values()
        return [f"{kind.id} {index}" for kind in enemies for index in range(len(kind.skills))]

    def load(self, name: str) -> JsonObject:
        return super().load(name.split()[0])

    def get_schema(self, name: str) -> SchemaNode:
        return build_json_schema(Skill)

    def edit_entry(self, form: SchemaForm, name: str, data: JsonObject) -> JsonObject:
        skills = list(data["skills"])
        index = int(name.split()[1])
        skills[index] = form.edit_data(skills[index], f"skills.{index}.")
        return data | {"skills": skills}

    def _get_preview_definition(self, name: str, definition: Definition) -> Definition:
        assert isinstance(definition, UnitKind)
        skill = definition.skills[int(name.split()[1])]
        return definition.model_copy(update={"skills": (skill.model_copy(update={"phase": None}),)})


class EffectAdapter(ContentAdapter):
    def list_names(self) -> Collection[str]:
        return self.context.style.effect_library.effects

    def load(self, name: str) -> JsonObject:
        return self.context.style.effect_library.effects[name].model_dump(mode="json", exclude_unset=True)

    def get_schema(self, name: str) -> SchemaNode:
        return build_json_schema(EffectDefinition)

    def create_scenario(self, name: str, data: JsonObject, player_attacks: bool) -> PreviewScenario:
        effect = validate_data(EffectDefinition, data, "")
        library = self.context.style.effect_library.copy_with_draft(effect, {})
        return create_effect_scenario(self.context.model, library, effect)


class EffectOverrideAdapter(EffectAdapter):
    """The parameter values of an effect, which are saved to the mod's overrides file."""

    has_editable_id = False

    def load(self, name: str) -> JsonObject:
        return dict(self.context.style.effect_library.overrides.get(name, {}))

    def get_schema(self, name: str) -> SchemaNode:
        parameters = self.context.style.effect_library.effects[name].parameters
        return {"properties": {key: _build_parameter_schema(parameter) for key, parameter in parameters.items()}}

    def create_scenario(self, name: str, data: JsonObject, player_attacks: bool) -> PreviewScenario:
        library = self.context.style.effect_library
        effect = library.effects[name]
        return create_effect_scenario(self.context.model, library.copy_with_draft(effect, data), effect)

    def find_save_path(self, mod_directory: Path, data: JsonObject) -> Path:
        return mod_directory / OVERRIDES_FILE_NAME

    def save(self, mod_directory: Path, name: str, data: JsonObject) -> None:
        self.context.style.effect_library.save_overrides(mod_directory, name, data)


def create_adapters(context: UiContext) -> list[ContentAdapter]:
    definition_adapters = {
        directory: DefinitionAdapter(context, directory.title(), directory) for directory in DEFINITION_SCHEMAS
    }
    return [
        *(definition_adapters[directory] for directory in ("cards", "cores", "relics", "characters", "enemies")),
        SkillAdapter(context, "Skills", "enemies"),
        *(definition_adapters[directory] for directory in ("minions", "waves")),
        EffectAdapter(context, "Effects", "effects"),
        EffectOverrideAdapter(context, "Effect parameters", "effects"),
    ]


def _build_parameter_schema(parameter: EffectParameter) -> SchemaNode:
    if parameter.type is ParameterType.COLOR:
        return {"type": "string", "default": parameter.default, "description": "#rrggbb, tint, or an element."}
    limits = {"minimum": parameter.min, "maximum": parameter.max}
    return {"type": parameter.type.key, "default": parameter.default} | limits
