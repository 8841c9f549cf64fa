"""The inspector panel: describes the highlighted card or core in a fixed area, so no tooltip covers the wand."""

from itertools import groupby, takewhile

from game.content.cores import Core
from game.content.wands import WandSlot
from game.spells.tooltips import ContentDescriber
from game.ui.definition_tooltips import build_tooltip, convert_description
from game.ui.editor.brackets import Bracket
from game.ui.editor.wand_editor import WandEditor
from game.ui.widgets import theme
from game.ui.widgets.core import Ui
from game.ui.widgets.draw_cache import draw_cached
from game.ui.widgets.focus import WidgetKey
from game.ui.widgets.geometry import Rect
from game.ui.widgets.primitives import draw_key_value, draw_panel
from game.ui.widgets.scrolling import begin_scroll_area
from game.ui.widgets.tooltip import TooltipContent, TooltipLine, draw_tooltip_content

_MIN_SPLIT_WIDTH = 700
_GUTTER_WIDTH = 28
_MIN_COLUMN_WIDTH = 170
"""Minimum width of a column of stat lines."""


def get_item_tooltip(editor: WandEditor, key: WidgetKey) -> TooltipContent | None:
    """Return the tooltip of the item at `key`, if any. A card in a wand lists its diagnostic first."""
    context = editor.context
    item = editor.get_item(key)
    match key:
        case ("wand", int(wand_index)) if wand_index < len(editor.evaluations):
            core = editor.evaluations[wand_index].layout.core
            return editor.get_cached(("tooltip", key), lambda: build_tooltip(context, core))
    if item is None:
        return None
    value = item.value
    if isinstance(value, Bracket):
        tooltip_content = build_tooltip(context, value.opener.card)
        return tooltip_content._replace(lines=[TooltipLine(context.strings("editor.bracket"))])
    if not item.wand_location:
        return editor.get_cached(("tooltip", key), lambda: _build_inventory_tooltip(editor, value))
    evaluation = editor.evaluations[item.wand_location.holder]
    slotted_card = evaluation.layout.cards[item.wand_location.slot]
    diagnostic = evaluation.diagnostics.get(item.wand_location.slot)

    def build_card_tooltip() -> TooltipContent:
        describer = ContentDescriber(context.model, context.strings)
        description = describer.describe_card(slotted_card.card, slotted_card.tier, slotted_card.settings)
        tooltip_content = convert_description(description, slotted_card.card)
        diagnostic_lines = (
            [TooltipLine(context.strings(f"flaw.{diagnostic.value}"), color=theme.WARNING)] if diagnostic else []
        )
        return tooltip_content._replace(lines=[*diagnostic_lines, *tooltip_content.lines])

    return editor.get_cached(("tooltip", key, diagnostic), build_card_tooltip)


def _build_inventory_tooltip(editor: WandEditor, value: WandSlot | Core) -> TooltipContent:
    if isinstance(value, Core):
        return build_tooltip(editor.context, value)
    return build_tooltip(editor.context, editor.catalogue.cards[value.spell_id], value.tier)


class ItemInspector:
    """Keeps showing the last highlighted item, so that the focus can move to the panel and scroll it."""

    def __init__(self) -> None:
        self._key: WidgetKey = None

    def draw(self, ui: Ui, editor: WandEditor, rect: Rect) -> None:
        keys = editor.held_item and editor.held_item.key, editor.highlighted_key, self._key, ("wand", editor.wand_index)
        self._key, tooltip_content = next(
            (key, tooltip_content) for key in keys if (tooltip_content := get_item_tooltip(editor, key))
        )
        draw_cached(ui, "inspector", (tooltip_content, rect.xywh), lambda: _draw_panel(ui, rect, tooltip_content))


def _draw_panel(ui: Ui, rect: Rect, tooltip_content: TooltipContent) -> None:
    text_lines = list(takewhile(lambda line: not line.value, tooltip_content.lines))
    with begin_scroll_area(ui, "inspector", draw_panel(ui, rect, color=tooltip_content.color, padding=12)) as column:
        # A wide panel shows the description beside the stats instead of above them.
        is_split = rect.w > _MIN_SPLIT_WIDTH and len(text_lines) < len(tooltip_content.lines)
        text_column = column.cut_left(column.w * 0.42, 20) if is_split else column
        draw_tooltip_content(ui, text_column, tooltip_content._replace(lines=text_lines))
        for has_values, lines in groupby(tooltip_content.lines[len(text_lines) :], lambda line: bool(line.value)):
            if has_values:
                _draw_stat_lines(ui, column, list(lines))
            else:
                ui.draw_paragraph(column, "\n".join(line.text for line in lines), theme.FONT_SMALL)
        column.y = max(column.y + theme.GAP, text_column.y)


def _draw_stat_lines(ui: Ui, column: Rect, stat_lines: list[TooltipLine]) -> None:
    max_width = max(
        (ui.measure_text_width(line.text + line.value, theme.FONT_SMALL, True) + 14 for line in stat_lines), default=0
    )
    cell_width = max(max_width, _MIN_COLUMN_WIDTH) + _GUTTER_WIDTH
    cells = column.cut_grid(len(stat_lines), cell_width, ui.get_line_height(theme.FONT_SMALL) + 1, 0)
    for line, cell in zip(stat_lines, cells):
        cell.w -= _GUTTER_WIDTH * (cell.right < column.right - 1)
        draw_key_value(ui, cell, line.text, line.value, line.color, theme.FONT_SMALL)
