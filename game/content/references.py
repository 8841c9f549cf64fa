"""Checks references between definitions. It searches the raw JSON by key, so invalid files are checked too."""

from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from game.content.json_reader import iter_json_objects
from game.core.errors import ValidationIssue, format_unknown_name

IdsByKey = Mapping[str, Collection[str]]

_DIRECTORIES_BY_KEY = {
    "unit": ("enemies", "minions"),
    "enemy": ("enemies",),
    "pattern": ("patterns",),
    "core_id": ("cores",),
    "spell_id": ("cards",),
}
_NOUNS_BY_KEY = {"core_id": "core", "spell_id": "card", "effects": "effect"}
_PATTERN_FIRING_DIRECTORIES = ("enemies", "elites")


class ContentSource(NamedTuple):
    """A content file, parsed but not validated."""

    directory: str
    path: Path
    data: Any

    @property
    def id(self) -> str:
        members = self.data.items() if isinstance(self.data, dict) else ()
        ids = (value for key, value in members if _normalize_name(key) == "id" and isinstance(value, str))
        return _normalize_name(next(ids, ""))


def group_ids_by_key(ids_by_directory: IdsByKey) -> dict[str, Collection[str]]:
    """Map each reference key, such as `spell_id`, to the ids that it can refer to."""
    return {
        key: {definition_id for directory in directories for definition_id in ids_by_directory[directory]}
        for key, directories in _DIRECTORIES_BY_KEY.items()
    }


def find_unresolved_references(source: ContentSource, known_ids: IdsByKey) -> Iterator[ValidationIssue]:
    """Yield an issue for each invalid reference in `source`. Only the keys of `known_ids` are checked."""
    for field_path, key, referenced_id in _iter_references(source.data, known_ids):
        if key == "pattern" and source.directory not in _PATTERN_FIRING_DIRECTORIES:
            yield ValidationIssue(str(source.path), field_path, "only enemies can fire patterns")
        elif referenced_id not in known_ids[key]:
            reason = format_unknown_name(_NOUNS_BY_KEY.get(key, key), referenced_id, known_ids[key])
            yield ValidationIssue(str(source.path), field_path, reason)


def _iter_references(data: Any, keys: Collection[str]) -> Iterator[tuple[str, str, str]]:
    """Yield `(field_path, key, referenced_id)`. The value of a key is one id, or an object whose values are ids."""
    for prefix, json_object in iter_json_objects(data):
        for raw_key, value in json_object.items():
            if (key := _normalize_name(raw_key)) in keys:
                if isinstance(value, str):
                    yield prefix + key, key, _normalize_name(value)
                elif isinstance(value, dict):
                    for child_key, child in value.items():
                        if isinstance(child, str):
                            yield f"{prefix}{key}.{child_key}", key, _normalize_name(child)


def _normalize_name(text: str) -> str:
    return text.strip().lower()
