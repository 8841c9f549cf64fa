"""A scrolling table with focusable rows."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from game.ui.context import UiContext
from game.ui.widgets import theme
from game.ui.widgets.controls import draw_form_row
from game.ui.widgets.core import Ui
from game.ui.widgets.geometry import Rect
from game.ui.widgets.primitives import draw_panel
from game.ui.widgets.scrolling import begin_scroll_area
from gpu.canvas import ALIGN_CENTER
from gpu.color import Color


class TableRow(NamedTuple):
    cells: Sequence[str]
    sprite: str = "unknown"
    color: Color = theme.TEXT


def get_character_display(context: UiContext, character_id: str) -> tuple[str, str]:
    """Return the character's name and sprite id, or fallbacks if it belongs to a mod that is not loaded."""
    if character := context.model.catalogue.characters.get(character_id):
        return context.strings.localize_text(character.name), character.sprite_id
    return character_id, "unknown"


def draw_empty_table(ui: Ui, body: Rect, sprite: str, text: str) -> None:
    content = draw_panel(ui, body).align_child(ui.scale_size(520), 200)
    ui.canvas.draw_sprite(sprite, *content.cut_top(90, theme.PADDING).center, 40, opacity=0.55)
    ui.draw_paragraph(content, text, color=theme.MUTED, align=ALIGN_CENTER)


def draw_table(
    ui: Ui, body: Rect, columns: dict[str, float], row_count: int, get_row: Callable[[int], TableRow]
) -> int | None:
    """Draw a table and return the index of the row activated in this frame, if any.

    `columns` maps each title to its relative width. `get_row` is called only for visible rows.
    """
    content = draw_panel(ui, body)
    activated_index = None

    def split_cells(line: Rect) -> list[Rect]:
        line = Rect(line.x + 60, line.y, line.w - 70, line.h)
        unit_width = line.w / sum(columns.values())
        return [line.cut_left(weight * unit_width - theme.GAP, theme.GAP) for weight in columns.values()]

    for title, cell in zip(columns, split_cells(content.cut_top(ui.get_line_height(theme.FONT_SMALL), theme.GAP))):
        ui.draw_label(cell, title.upper(), theme.FONT_SMALL, theme.ACCENT, bold=True)
    with begin_scroll_area(ui, "rows", content) as column:
        for index in range(row_count):
            line = column.cut_top(ui.row_height, 5)
            response = ui.register_widget(("row", index), line, default=index == 0)
            activated_index = index if response else activated_index
            if response.is_visible:
                row = get_row(index)
                draw_form_row(ui, line, response, "")
                ui.canvas.draw_sprite(row.sprite, line.x + 28, line.center[1], 13)
                for text, cell in zip(row.cells, split_cells(line)):
                    ui.draw_label(cell, text, color=row.color)
    return activated_index
