"""Generates ImGui forms from a JSON Schema, to edit the JSON that the schema describes."""

import math
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from slimgui import imgui

from game.devtools.schema_resolver import SchemaNode, SchemaResolver, get_numeric_bounds
from game.devtools.widgets import draw_combo_box
from game.ui.widgets import theme
from gpu.color import parse_color

_LABEL_WIDTH = 180
_BUTTON_WIDTH = 25
_MAX_EXPANDED_ITEMS = 2
"""The items of an array longer than this start collapsed."""
_HEX_COLOR_PATTERN = re.compile("#[0-9a-fA-F]{6}")
_INT32_MAX = 2**31 - 1
_REMOVED = sentinel("_REMOVED")


@dataclass
class SchemaForm:
    """A form that writes only the fields the user edits. An unset field shows its default, dimmed."""

    schema: SchemaNode
    choices: Mapping[str, Collection[str]] = field(default_factory=dict)
    """The valid values of reference fields, by JSON key."""
    errors_by_path: Mapping[str, str] = field(default_factory=dict)
    """Validation messages, by dotted field path."""
    is_expanded: bool = False

    def __post_init__(self) -> None:
        self._resolver = SchemaResolver(self.schema)

    def edit_data(self, data: Any, path: str = "") -> Any:
        """Draw the form for one frame and return the edited data. `data` is not mutated."""
        return self._edit_container(self._resolver.resolve_reference(self.schema), data, path, "")

    def _edit_container(self, node: SchemaNode, value: Any, path: str, key: str) -> Any:
        if node.get("type") == "array":
            return self._edit_array(node, value, path, key)
        if "properties" in node:
            return self._edit_object(node, value, path)
        return self._edit_mapping(node, value, path, key)

    def _edit_object(self, node: SchemaNode, value: dict[str, Any], path: str) -> dict[str, Any]:
        result = dict(value)
        unset_properties = {}
        for name, member_schema in node["properties"].items():
            is_set = value.get(name) is not None
            is_required = name in node.get("required", ())
            if not is_set and member_schema.get("default", 0) is None:
                unset_properties[name] = member_schema
                continue
            displayed_value = value[name] if is_set else self._create_default(member_schema, name)
            is_removable = is_set and not is_required
            edited = self._edit_field(
                name, member_schema, displayed_value, path + name, name, is_set=is_set, is_removable=is_removable
            )
            if edited is _REMOVED:
                del result[name]
            elif is_set or edited != displayed_value:
                result[name] = edited
        if name := self._select_new_key(path, unset_properties):
            result[name] = self._create_default(unset_properties[name], name)
        return result

    def _edit_mapping(self, node: SchemaNode, value: dict[str, Any], path: str, key: str) -> dict[str, Any]:
        member_schema = node.get("additionalProperties") or next(iter(node["patternProperties"].values()))
        edited_entries = {
            name: self._edit_field(name, member_schema, element, path + name, key) for name, element in value.items()
        }
        result = {name: element for name, element in edited_entries.items() if element is not _REMOVED}
        if enum_values := node.get("propertyNames", {}).get("enum"):
            name = self._select_new_key(path, [enum_value for enum_value in enum_values if enum_value not in value])
        else:
            imgui.set_cursor_pos_x(_LABEL_WIDTH)
            imgui.set_next_item_width(-_BUTTON_WIDTH)
            flags = imgui.InputTextFlags.ENTER_RETURNS_TRUE
            is_submitted, input_text = imgui.input_text_with_hint(f"##{path}+", "A new name, then Enter", "", flags)
            name = input_text.strip().lower() if is_submitted else ""
        return result | {name: self._create_default(member_schema, key)} if name and name not in value else result

    def _edit_array(self, node: SchemaNode, value: list[Any], path: str, key: str) -> list[Any]:
        prefix_items = node.get("prefixItems")
        is_collapsed = len(value) > _MAX_EXPANDED_ITEMS
        item_schemas = prefix_items or [node["items"]] * len(value)
        edited_items = [
            self._edit_field(
                str(index),
                schema,
                item,
                f"{path}{index}",
                key,
                is_removable=not prefix_items,
                is_collapsed=is_collapsed,
            )
            for index, (schema, item) in enumerate(zip(item_schemas, value))
        ]
        if not prefix_items and len(value) < node.get("maxItems", math.inf):
            imgui.set_cursor_pos_x(_LABEL_WIDTH)
            if imgui.button(f"Add##{path}+"):
                edited_items.append(value[-1] if value else self._create_default(node["items"], key))
        return [element for element in edited_items if element is not _REMOVED]

    def _edit_field(
        self,
        label: str,
        member_schema: SchemaNode,
        value: Any,
        path: str,
        key: str,
        *,
        is_set: bool = True,
        is_removable: bool = True,
        is_collapsed: bool = False,
    ) -> Any:
        """Draw one field, and return its edited value or `_REMOVED`. `key` is the JSON key to look up in `choices`."""
        variants = self._resolver.list_variants(member_schema)
        node = self._resolver.find_matching_variant(variants, value)
        is_container = isinstance(value, dict | list)
        is_open = False
        has_error = any(f"{error_path}.".startswith(f"{path}.") for error_path in self.errors_by_path)
        imgui.align_text_to_frame_padding()
        imgui.push_style_color(imgui.Col.TEXT, theme.NEGATIVE if has_error else theme.TEXT if is_set else theme.FAINT)
        if is_container:
            if self.is_expanded or (is_set and value and not is_collapsed):
                imgui.set_next_item_open(True, imgui.Cond.ALWAYS if self.is_expanded else imgui.Cond.ONCE)
            flags = imgui.TreeNodeFlags.FRAME_PADDING | imgui.TreeNodeFlags.DRAW_LINES_FULL
            is_open = imgui.tree_node(path, label, flags)
        else:
            imgui.text(label)
        imgui.pop_style_color()
        if imgui.is_item_hovered() and (hint := self.errors_by_path.get(path) or _format_hint(member_schema, node)):
            imgui.set_tooltip(hint)
        imgui.same_line(max(_LABEL_WIDTH, imgui.get_item_rect_max()[0] - imgui.get_window_pos()[0] + 6))
        imgui.set_next_item_width(-_BUTTON_WIDTH * (2 if len(variants) > 1 else 1))
        if is_container:
            imgui.text_disabled("" if is_open else _format_summary(value))
            edited = value
        else:
            edited = self._edit_scalar(f"##{path}", node, value, key)
        right = imgui.get_window_width() - imgui.get_style().scrollbar_size
        if len(variants) > 1:
            imgui.same_line(right - 2 * _BUTTON_WIDTH + 3)
            imgui.set_next_item_width(_BUTTON_WIDTH - 4)
            if (selected_variant := _select_variant(path, variants, node)) is not node:
                edited = self._create_default(selected_variant, key)
        if is_removable:
            imgui.same_line(right - _BUTTON_WIDTH + 3)
            if imgui.button(f"×##{path}"):
                edited = _REMOVED
            imgui.set_item_tooltip("Remove, or go back to the default")
        if is_open:
            edited_children = self._edit_container(node, value, f"{path}.", key)
            edited = edited_children if edited is value else edited
            imgui.tree_pop()
        return edited

    def _edit_scalar(self, label: str, node: SchemaNode, value: Any, key: str) -> Any:
        if enum_values := node.get("enum") or ("const" in node and [node["const"]]):
            values_by_label = {str(enum_value): enum_value for enum_value in enum_values}
            return values_by_label.get(draw_combo_box(label, str(value), values_by_label), value)
        if isinstance(value, bool):
            return imgui.checkbox(label, value)[1]
        if not isinstance(value, str):
            return _edit_number(label, node, value)
        if key in self.choices:
            return draw_combo_box(label, value, sorted(self.choices[key]))
        return _edit_text(label, value)

    def _select_new_key(self, path: str, names: Collection[str]) -> str:
        if not names:
            return ""
        imgui.set_cursor_pos_x(_LABEL_WIDTH)
        imgui.set_next_item_width(-_BUTTON_WIDTH)
        imgui.push_style_color(imgui.Col.FRAME_BG, theme.PANEL_DARK)
        prompt = f"Add {', '.join(list(names)[:3])}{'...' * (len(names) > 3)}"
        name = draw_combo_box(f"##{path}+", prompt, names)
        imgui.pop_style_color()
        return "" if name == prompt else name

    def _create_default(self, member_schema: SchemaNode, key: str) -> Any:
        return self._resolver.create_default(member_schema, self.choices, key)


def _edit_number(label: str, node: SchemaNode, value: float) -> float:
    """Draw a number field that can be dragged or typed into. The drag step is a power of 10 scaled to `value`."""
    minimum, maximum = get_numeric_bounds(node)
    step = 10 ** math.floor(math.log10(max(abs(value) / 30, min(maximum - minimum, 10) / 100, 1e-3)))
    edited: float
    if node.get("type") == "integer":
        is_changed, edited = imgui.drag_int(label, int(min(max(value, -_INT32_MAX), _INT32_MAX)), max(step, 0.1))
    else:
        flags = imgui.SliderFlags.NO_ROUND_TO_FORMAT
        is_changed, edited = imgui.drag_float(label, value, step, format="%.6g", flags=flags)
        edited = float(f"{round(edited, 6):.6g}")
    if not is_changed or not math.isfinite(edited):
        return value
    edited = min(max(edited, minimum), maximum)
    return int(edited) if edited == int(edited) else edited


def _edit_text(label: str, value: str) -> str:
    if not _HEX_COLOR_PATTERN.fullmatch(value):
        return imgui.input_text(label, value)[1]
    width = imgui.calc_item_width()
    is_changed, color = imgui.color_edit3(f"{label} swatch", parse_color(value)[:3], imgui.ColorEditFlags.NO_INPUTS)
    imgui.same_line()
    imgui.set_next_item_width(width - imgui.get_frame_height_with_spacing() - 2)
    input_text = imgui.input_text(label, value)[1]
    return "#" + bytes(round(255 * channel) for channel in color).hex() if is_changed else input_text


def _select_variant(path: str, variants: list[SchemaNode], node: SchemaNode) -> SchemaNode:
    if imgui.begin_combo(f"##{path} kind", "", imgui.ComboFlags.NO_PREVIEW | imgui.ComboFlags.POPUP_ALIGN_LEFT):
        clicked_variants = [
            variant
            for variant in variants
            if imgui.selectable(variant.get("title") or variant["type"], variant is node)[0]
        ]
        imgui.end_combo()
        return next(iter(clicked_variants), node)
    imgui.set_item_tooltip("Another kind of value")
    return node


def _format_hint(member_schema: SchemaNode, node: SchemaNode) -> str:
    minimum, maximum = get_numeric_bounds(node)
    range_text = f"From {minimum:g} to {maximum:g}." if math.isfinite(maximum - minimum) else ""
    return "\n".join(filter(None, [member_schema.get("description") or node.get("description"), range_text]))


def _format_summary(value: dict[str, Any] | list[Any]) -> str:
    """Return a short summary of a collapsed object or array."""
    elements = value.values() if isinstance(value, dict) else value
    scalars = [element for element in elements if not isinstance(element, dict | list)]
    scalar_texts = (f"{scalar:g}" if isinstance(scalar, float) else str(scalar) for scalar in scalars)
    text = ", ".join(scalar_texts) or f"{len(value) or ''}"
    return text if len(text) < 24 else f"{text[:21]}..."
