"""Versioned JSON files. Each format has a schema, a current version and a chain of migrations."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import BaseModel, NonNegativeInt

from game.content.json_reader import MAX_FILE_BYTES, MAX_JSON_VALUES, Schema, parse_json, read_text, validate_data
from game.core.errors import InputError, ValidationIssue

VERSION_KEY = "schema_version"
Migration = Callable[[dict[str, Any]], dict[str, Any]]


class UnsupportedVersionError(InputError):
    """The file is from a newer version of the game."""


class InvalidSignatureError(InputError):
    """The file is well formed, but its signature is wrong."""


class _VersionHeader(Schema):
    schema_version: NonNegativeInt = 0


@dataclass(frozen=True)
class FileFormat[S: BaseModel]:
    """Reads and encodes one file type. `schema` omits `schema_version`, which `encode` adds and `read` removes."""

    schema: type[S]
    version: int = 1
    migrations: Mapping[int, Migration] = field(default_factory=dict)
    """Keyed by source version; each upgrades by one. Without an entry, schema defaults fill in missing fields."""
    max_bytes: int = MAX_FILE_BYTES
    max_values: int = MAX_JSON_VALUES

    def read(self, path: Path) -> S:
        file = str(path)
        data = parse_json(read_text(path, self.max_bytes), file, self.max_values)
        if not isinstance(data, dict):
            raise InputError(ValidationIssue(file, "", "must be a JSON object"))
        header = {key: data.pop(key) for key in list(data) if key.strip().lower() == VERSION_KEY}
        version = validate_data(_VersionHeader, header, file).schema_version
        if version > self.version:
            reason = f"is {version}, from a newer version of the game; the latest supported is {self.version}"
            raise UnsupportedVersionError(ValidationIssue(file, VERSION_KEY, reason))
        for source_version in range(version, self.version):
            data = self.migrations.get(source_version, dict)(data)
        return validate_data(self.schema, data, file)

    def encode(self, document: S) -> bytes:
        data = {VERSION_KEY: self.version} | document.model_dump(mode="json")
        return json.dumps(data, ensure_ascii=False, indent=1).encode() + b"\n"
