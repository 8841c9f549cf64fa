"""JSON Schema queries for forms: references, variants, defaults and numeric bounds."""

import math
from collections.abc import Collection, Mapping
from typing import Any

SchemaNode = dict[str, Any]
"""A JSON Schema or one of its subschemas."""

_PYTHON_TYPES: dict[str, Any] = {
    "object": dict, "array": list, "string": str, "boolean": bool, "integer": int, "number": int | float,
}  # fmt: skip


class SchemaResolver:
    def __init__(self, schema: SchemaNode) -> None:
        self._definitions = schema.get("$defs", {})

    def resolve_reference(self, node: SchemaNode) -> SchemaNode:
        return self._definitions[node["$ref"].rpartition("/")[2]] if "$ref" in node else node

    def list_variants(self, node: SchemaNode) -> list[SchemaNode]:
        """Return the non-null alternatives of `node`, with references resolved and unions flattened."""
        options = node.get("anyOf") or node.get("oneOf")
        if not options:
            return [] if node.get("type") == "null" else [self.resolve_reference(node)]
        return [variant for option in options for variant in self.list_variants(option)]

    def find_matching_variant(self, variants: list[SchemaNode], value: Any) -> SchemaNode:
        return next((node for node in variants if _matches_schema(node, value)), variants[0])

    def create_default(self, member_schema: SchemaNode, choices: Mapping[str, Collection[str]], key: str) -> Any:
        """Return the initial value of a field: its default or an example, or else the simplest valid value."""
        node = self.list_variants(member_schema)[0]
        for candidate in (
            member_schema.get("default"),
            *(node | member_schema).get("examples", ()),
            node.get("const"),
            *node.get("enum", ()),
        ):
            if candidate is not None:
                return candidate
        match node["type"]:
            case "object":
                return {
                    name: self.create_default(node["properties"][name], choices, name)
                    for name in node.get("required", ())
                }
            case "array":
                item_schemas = node.get("prefixItems") or [node["items"]] * node.get("minItems", 0)
                return [self.create_default(item_schema, choices, key) for item_schema in item_schemas]
            case "string":
                return "#ffffff" if node.get("pattern", "").startswith("^#") else min(choices.get(key, ()), default="")
            case "boolean":
                return False
        minimum, maximum = get_numeric_bounds(node)
        return min(max(int("exclusiveMinimum" in node), minimum), maximum)


def get_numeric_bounds(node: SchemaNode) -> tuple[float, float]:
    epsilon = 1 if node.get("type") == "integer" else 1e-3
    minimum = node.get("minimum", node.get("exclusiveMinimum", -math.inf) + epsilon)
    return minimum, node.get("maximum", node.get("exclusiveMaximum", math.inf) - epsilon)


def _matches_schema(node: SchemaNode, value: Any) -> bool:
    """Return whether `value` fits `node`. Object variants are discriminated by their `type` property."""
    if not isinstance(value, _PYTHON_TYPES[node["type"]]):
        return False
    if isinstance(value, dict) and "type" in node.get("properties", ()):
        if "type" in value:
            return _matches_schema(node["properties"]["type"], value["type"])
        return "type" not in node.get("required", ())
    return value == node["const"] if "const" in node else value in node.get("enum", [value])
