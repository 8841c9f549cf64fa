"""ImGui widgets shared by the developer tools."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from slimgui import imgui

from game.core.errors import ValidationIssue
from game.ui.widgets import theme
from gpu.color import Color

FILL_WIDTH = -1.0
"""An item width that fills the rest of the line."""

_SEARCH_THRESHOLD = 12
_MAX_DISPLAYED_ISSUES = 20
_search_text_by_label: dict[str, str] = {}


def draw_combo_box(label: str, current: str, names: Collection[str]) -> str:
    """Draw a combo box and return the selected name. A long list has a search field, where Enter picks a match."""
    if not imgui.begin_combo(label, current, imgui.ComboFlags.HEIGHT_LARGE):
        return current
    search = ""
    is_submitted = False
    if len(names) > _SEARCH_THRESHOLD:
        if imgui.is_window_appearing():
            _search_text_by_label.clear()
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(FILL_WIDTH)
        _, search = imgui.input_text_with_hint("##search", "Search", _search_text_by_label.get(label, ""))
        _search_text_by_label[label] = search
        is_submitted = imgui.is_key_pressed(imgui.Key.KEY_ENTER)
    matches = [name for name in names if search.strip().lower() in name.lower()]
    selected = next(iter([name for name in matches if imgui.selectable(name, name == current)[0]]), current)
    if is_submitted and matches:
        selected = search if search in matches else matches[0]
        imgui.close_current_popup()
    imgui.end_combo()
    return selected


def draw_toggle_button(label: str, is_active: bool) -> bool:
    """Draw a button that is highlighted while `is_active`, and return the new state."""
    imgui.push_style_color(imgui.Col.BUTTON, theme.ACCENT_DARK if is_active else theme.RAISED)
    is_pressed = imgui.button(label)
    imgui.pop_style_color()
    return is_active != is_pressed


@contextmanager
def open_table(name: str, *weights: float, is_striped: bool = True) -> Iterator[bool]:
    """Open a table with one column per weight. Yields whether it is visible; add rows only if it is."""
    flags = imgui.TableFlags.SIZING_STRETCH_PROP | (imgui.TableFlags.ROW_BG if is_striped else imgui.TableFlags.NONE)
    is_visible = imgui.begin_table(name, len(weights), flags)
    for weight in weights if is_visible else ():
        imgui.table_setup_column("", imgui.TableColumnFlags.WIDTH_STRETCH, weight)
    yield is_visible
    if is_visible:
        imgui.end_table()


def draw_table_row(*texts: str, color: Color = theme.TEXT) -> None:
    """Draw consecutive table cells: the first as a muted label, and the rest in `color`."""
    for column, text in enumerate(texts):
        imgui.table_next_column()
        imgui.text_colored(color if column else theme.MUTED, text)


def draw_property_table(
    name: str, values: Mapping[str, object] | list[tuple[str, str]], weights: tuple[float, float] = (1, 1)
) -> None:
    rows = values.items() if isinstance(values, Mapping) else values
    with open_table(name, *weights) as is_visible:
        for label, value in rows if is_visible else ():
            draw_table_row(label, str(value))


def draw_progress_bar(fraction: float, text: str) -> None:
    """Draw a progress bar that is one text line high, with `text` centered on it."""
    left, top = imgui.get_cursor_screen_pos()
    draw_list = imgui.get_window_draw_list()
    width, height = imgui.get_content_region_avail()[0], imgui.get_text_line_height()
    imgui.dummy((width, height))
    for fill_fraction, color in ((1, theme.RAISED_DARK), (min(fraction, 1), theme.ACCENT_DARK)):
        if fill_fraction > 0:
            bottom_right = left + width * fill_fraction, top + height
            draw_list.add_rect_filled((left, top), bottom_right, pack_imgui_color(color), 3)
    draw_list.add_text((left + (width - imgui.calc_text_size(text)[0]) / 2, top), pack_imgui_color(theme.TEXT), text)


def draw_wrapped_text(text: str, color: Color = theme.MUTED) -> None:
    imgui.push_text_wrap_pos()
    imgui.text_colored(color, text)
    imgui.pop_text_wrap_pos()


def draw_issues(issues: Iterable[ValidationIssue]) -> None:
    issue_list = list(issues)
    for issue in issue_list[:_MAX_DISPLAYED_ISSUES]:
        draw_wrapped_text(str(ValidationIssue(Path(issue.file).name, issue.field, issue.reason)), theme.NEGATIVE)
    if len(issue_list) > _MAX_DISPLAYED_ISSUES:
        draw_wrapped_text(f"and {len(issue_list) - _MAX_DISPLAYED_ISSUES:,} more")


def pack_imgui_color(color: Color) -> int:
    return imgui.color_convert_float4_to_u32(color)
