"""Reads JSON files within size limits, and validates them against pydantic schemas."""

import json
from collections import Counter, deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails, PydanticCustomError

from game.core.errors import InputError, ValidationIssue, collect_issues, format_unknown_name
from game.core.files import read_bytes

MAX_FILE_BYTES = 8 * 2**20
MAX_JSON_VALUES = 250_000
"""The limit per file, estimated from commas and opening brackets. Values, not bytes, dominate time and memory."""
MAX_OBJECT_KEYS = 500
MAX_ISSUES = 20_000
_MAX_FIELD_PATH_LENGTH = 300
_CONTAINER_TYPES = (dict, list)


class Schema(BaseModel):
    """The base of all file schemas: immutable, and rejects unknown keys and non-finite numbers."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        str_strip_whitespace=True,
        serialize_by_alias=True,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _normalize_keys(cls, data: Any) -> Any:
        """Strip and lower-case the keys of `data`.

        The value of an unknown key is replaced by its error message, which `validate_data` reports, because the known
        keys are only available here.
        """
        if not isinstance(data, dict) or data.keys() <= cls.model_fields.keys():
            return data
        if len(data) > MAX_OBJECT_KEYS:
            raise PydanticCustomError("too_long", f"has more than the limit of {MAX_OBJECT_KEYS} keys")
        normalized = {str(key).strip().lower(): value for key, value in data.items()}
        if len(normalized) < len(data):
            raise PydanticCustomError("duplicate", "two keys differ only in letter case or spaces")
        known_keys = [field.alias or name for name, field in cls.model_fields.items()]
        return {
            key: value if key in known_keys else format_unknown_name("key", key, known_keys)
            for key, value in normalized.items()
        }


def read_text(path: Path, max_bytes: int = MAX_FILE_BYTES) -> str:
    try:
        return read_bytes(path, max_bytes).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(ValidationIssue(str(path), "", "not UTF-8 text; save it as UTF-8")) from error


def parse_json(text: str, file: str, max_values: int = MAX_JSON_VALUES) -> Any:
    data, issues = parse_json_leniently(text, file, max_values)
    if issues:
        raise InputError(*issues)
    return data


def parse_json_leniently(text: str, file: str, max_values: int = MAX_JSON_VALUES) -> tuple[Any, list[ValidationIssue]]:
    """Return the data and an issue for each duplicate key, so that validation can continue.

    Drops the top-level `$schema` key, which is for editors. Raises `InputError` for any other error in `text`.
    """
    if sum(map(text.count, ",[{")) > max_values:
        raise InputError(ValidationIssue(file, "", f"contains more than the limit of {max_values:,} values"))
    # Keyed by `id`. Each entry references its object, so that the id cannot be reused.
    duplicate_keys: dict[int, tuple[dict[str, Any], list[str]]] = {}

    def build_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        result = dict(pairs)
        if len(result) < len(pairs):
            key_counts = Counter(key for key, _ in pairs)
            duplicate_keys[id(result)] = result, [key for key, count in key_counts.items() if count > 1]
        return result

    try:
        data = json.loads(text, object_pairs_hook=build_object)
    except json.JSONDecodeError as error:
        reason = f"not valid JSON: {_describe_syntax_error(error)}"
        raise InputError(ValidationIssue(file, f"line {error.lineno}", reason)) from error
    except (RecursionError, ValueError) as error:
        raise InputError(ValidationIssue(file, "", "nested too deeply, or has a number that is too long")) from error
    if isinstance(data, dict):
        data.pop("$schema", None)
    return data, [
        ValidationIssue(file, prefix + key, "this key appears twice in one object")
        for prefix, json_object in (iter_json_objects(data) if duplicate_keys else ())
        if id(json_object) in duplicate_keys
        for key in duplicate_keys[id(json_object)][1]
    ]


def _describe_syntax_error(error: json.JSONDecodeError) -> str:
    before = error.doc[: error.pos].rstrip()
    after = error.doc[error.pos : error.pos + 20].partition("\n")[0].strip()
    if not after and error.pos >= len(error.doc):
        return "the file ends too soon" if before else "the file is empty"
    if after.startswith(("//", "/*", "#")):
        return "comments are not allowed"
    if before.endswith(",") and after.startswith(("]", "}")):
        return f"a comma cannot come before {after[0]}"
    return f"{error.msg.removesuffix(' at')} at {after!r}"


def iter_json_objects(data: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield `(field_path_prefix, object)` for each object in `data`, breadth first."""
    queue = deque([("", data)] if isinstance(data, dict | list) else [])
    while queue:
        prefix, value = queue.popleft()
        if isinstance(value, dict):
            yield prefix, value
        members = value.items() if isinstance(value, dict) else enumerate(value)
        queue += (
            (f"{prefix}{key}."[:_MAX_FIELD_PATH_LENGTH], child)
            for key, child in members
            if type(child) in _CONTAINER_TYPES
        )


def validate_data[S: BaseModel](schema: type[S], data: Any, file: str) -> S:
    """Validate `data` against `schema`. Raises `InputError` with all issues, attributed to `file`."""
    try:
        return schema.model_validate(data)
    except ValidationError as error:
        if error.error_count() > MAX_ISSUES:
            reason = f"has {error.error_count():,} errors, too many to list"
            raise InputError(ValidationIssue(file, "", reason)) from None
        raise InputError(*(_convert_error(details, file) for details in error.errors())) from error


def _convert_error(details: ErrorDetails, file: str) -> ValidationIssue:
    if details["type"] == "extra_forbidden":
        reason = str(details["input"])  # the message that `Schema._normalize_keys` stored
    else:
        reason = details["msg"].removeprefix("Value error, ")
    return ValidationIssue(file, ".".join(map(str, details["loc"])), reason)


def read_json_file[S: BaseModel](schema: type[S], path: Path) -> S:
    data, issues = parse_json_leniently(read_text(path), str(path))
    with collect_issues(issues):
        document = validate_data(schema, data, str(path))
    if issues:
        raise InputError(*issues)
    return document
