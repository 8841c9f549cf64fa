"""Generates JSON Schemas of mod files, for text editors and for the designer tools' forms."""

import ast
import inspect
import sys
from functools import cache
from itertools import pairwise
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema

from game.content.catalogue import DEFINITION_SCHEMAS
from game.content.enums import NamedEnum
from game.content.localization import LocaleFile
from game.render.effects.library import EffectOverridesFile
from game.render.effects.parts import PART_TYPES
from game.render.effects.schema import EffectDefinition
from game.render.vector_sprites.schema import VectorSpriteFile

FILE_MODELS: dict[str, type[BaseModel]] = {
    **DEFINITION_SCHEMAS,
    "effects": EffectDefinition,
    "effect_overrides": EffectOverridesFile,
    "figures": VectorSpriteFile,
    "locales": LocaleFile,
}
"""Keyed by directory name, or by file stem for a file that a mod has only one of."""
_PARAMETER_REFERENCE_SCHEMA = {
    "title": "A parameter or input",
    "type": "string",
    "pattern": r"^\s*\$",
    "examples": ["$"],
}


class _SchemaGenerator(GenerateJsonSchema):
    def encode_default(self, dft: Any) -> Any:
        return dft.key if isinstance(dft, NamedEnum) else super().encode_default(dft)

    def model_schema(self, schema: Any) -> Any:
        """Add field docstrings as descriptions. pydantic's own option does so at import, which would slow startup."""
        generated = super().model_schema(schema)
        model = schema["cls"]
        for name, text in _get_field_docstrings(model).items():
            generated["properties"][model.model_fields[name].alias or name].setdefault("description", text)
        return generated

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


@cache
def _get_field_docstrings(model: type[BaseModel]) -> dict[str, str]:
    """Return the docstring of each documented field of `model`, including inherited fields."""
    docstrings = {}
    for ancestor in reversed(model.__mro__):
        for statement, next_statement in pairwise(_parse_class_bodies(ancestor.__module__).get(ancestor.__name__, [])):
            match statement, next_statement:
                case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=str(text))):
                    docstrings[name] = inspect.cleandoc(text)
    return {name: text for name, text in docstrings.items() if name in model.model_fields}


@cache
def _parse_class_bodies(module: str) -> dict[str, list[ast.stmt]]:
    source = inspect.getsource(sys.modules[module]) if module.startswith("game.") else ""
    return {node.name: node.body for node in ast.parse(source).body if isinstance(node, ast.ClassDef)}


@cache
def build_json_schema(model: type[BaseModel]) -> dict[str, Any]:
    schema = model.model_json_schema(schema_generator=_SchemaGenerator)
    if model is EffectDefinition:
        part_schemas = [_build_part_schema(part) for part in dict.fromkeys(PART_TYPES.values())]
        schema["properties"]["parts"]["items"] = {"anyOf": part_schemas}
    return schema


def _build_part_schema(part: type[BaseModel]) -> dict[str, Any]:
    """Extend the schema of `part`: fields accept `$` references, and `type` is optional for the default part type."""
    schema = build_json_schema(part)
    properties = {}
    for name, property_schema in schema["properties"].items():
        annotations = {key: property_schema[key] for key in ("default", "description") if key in property_schema}
        extended_schema = annotations | {"anyOf": [property_schema, _PARAMETER_REFERENCE_SCHEMA]}
        properties[name] = property_schema if name == "type" else extended_schema
    is_default_type = part is next(iter(PART_TYPES.values()))
    return schema | {"properties": properties, "required": [] if is_default_type else ["type"]}


def build_file_schema(directory: str) -> dict[str, Any]:
    """Return the standalone schema for a key of `FILE_MODELS`. It also allows a `$schema` key in the file."""
    schema = build_json_schema(FILE_MODELS[directory])
    properties = {"$schema": {"type": "string"}} | schema.get("properties", {})
    return {"$schema": GenerateJsonSchema.schema_dialect} | schema | {"properties": properties}
