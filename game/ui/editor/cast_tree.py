"""The cast tree panel: the execution order of a wand's cards, with the DPS and diagnostic of each."""

from typing import NamedTuple

from game.run.commands import CardLocation
from game.spells.outline import OutlineNode, build_outline, flatten_outline
from game.spells.tooltips import ContentDescriber
from game.ui.definition_tooltips import get_definition_color
from game.ui.editor.evaluator import WandEvaluation
from game.ui.editor.wand_editor import WandEditor
from game.ui.formatting import format_compact
from game.ui.widgets import theme
from game.ui.widgets.animation import clamp_value
from game.ui.widgets.core import Ui
from game.ui.widgets.draw_cache import draw_cached
from game.ui.widgets.geometry import Rect
from game.ui.widgets.primitives import draw_heading
from game.ui.widgets.scrolling import begin_scroll_area
from gpu.canvas import ALIGN_RIGHT
from gpu.color import scale_alpha

_INDENT_WIDTH = 14
_MAX_INDENT_DEPTH = 7


class _CastTreeRow(NamedTuple):
    depth: int
    branch: OutlineNode


def draw_cast_tree(ui: Ui, editor: WandEditor, rect: Rect) -> None:
    highlighted_key = editor.highlighted_key
    highlighted_card = (
        isinstance(highlighted_key, CardLocation)
        and highlighted_key.slot in editor.displayed_evaluation.layout.cards
        and highlighted_key
    )
    dependencies = editor.draw_dependencies, highlighted_card, rect.xywh
    draw_cached(ui, "tree", dependencies, lambda: _draw_tree(ui, editor, rect))


def _draw_tree(ui: Ui, editor: WandEditor, rect: Rect) -> None:
    strings = editor.context.strings
    evaluation = editor.displayed_evaluation
    draw_heading(ui, rect, strings("editor.tree"))
    rows = editor.get_cached(("tree", evaluation), lambda: _build_rows(editor, evaluation)) if evaluation.report else []
    with begin_scroll_area(ui, "tree", rect) as column:
        if not evaluation.layout.cards:
            ui.draw_paragraph(column, strings("editor.no_cards"), theme.FONT_SMALL, theme.MUTED)
        for depth, branch in rows:
            _draw_row(ui, editor, evaluation, column, min(depth, _MAX_INDENT_DEPTH), branch)
        column.cut_top(theme.GAP)


def _build_rows(editor: WandEditor, evaluation: WandEvaluation) -> list[_CastTreeRow]:
    """Return the rows in execution order, followed by the unreachable cards. Requires `evaluation.report`."""
    assert evaluation.report
    strings = editor.context.strings
    outline = build_outline(ContentDescriber(evaluation.model, strings), evaluation.report.program)
    rows = [_CastTreeRow(*row) for row in flatten_outline(outline)]
    executed_slots = {row.branch.slotted_card.slot for row in rows if row.branch.slotted_card}
    unreachable_cards = (
        slotted_card for slot, slotted_card in evaluation.layout.cards.items() if slot not in executed_slots
    )
    return rows + [
        _CastTreeRow(0, OutlineNode(strings.localize_text(slotted_card.card.name), slotted_card=slotted_card))
        for slotted_card in unreachable_cards
    ]


def _draw_row(
    ui: Ui, editor: WandEditor, evaluation: WandEvaluation, column: Rect, depth: int, branch: OutlineNode
) -> None:
    strings = editor.context.strings
    slotted_card = branch.slotted_card
    top = column.y
    diagnostic = evaluation.diagnostics.get(slotted_card.slot) if slotted_card else None
    line = column.cut_top(ui.get_line_height(theme.FONT_SMALL) + 3)
    if slotted_card and editor.highlighted_key == CardLocation(editor.wand_index, slotted_card.slot):
        ui.canvas.draw_rect(*line.inset_by(-4, 0).xywh, scale_alpha(theme.FOCUS, 0.16), radius=4)
        if viewport := ui.viewport:
            line_offset = line.y + viewport.offset - viewport.rect.y
            min_offset = line_offset + 2.5 * line.h - viewport.rect.h
            viewport.target_offset = clamp_value(viewport.target_offset, min_offset, line_offset - line.h)
    line.cut_left(depth * _INDENT_WIDTH)
    if slotted_card and ui.is_visible(line):
        ui.canvas.draw_sprite(slotted_card.card.sprite_id, *line.cut_left(18, 6).center, 9)
    if slotted_card and evaluation.report and (dps := evaluation.report.dps_by_slot.get(slotted_card.slot)):
        text = strings("report.slot_dps", dps=format_compact(dps))
        line.cut_right(ui.draw_label(line, text, theme.FONT_TINY, theme.GOLD, align=ALIGN_RIGHT), 8)
    color = theme.WARNING if diagnostic else get_definition_color(slotted_card.card) if slotted_card else theme.MUTED
    line.cut_left(ui.draw_label(line, branch.label, theme.FONT_SMALL, color, bold=True), 8)
    notes = [(strings(f"flaw.{diagnostic.value}"), theme.WARNING)] if diagnostic else []
    if ui.measure_text_width(branch.detail, theme.FONT_TINY) <= line.w:
        ui.draw_label(line, branch.detail, theme.FONT_TINY, theme.MUTED)
    else:
        notes.insert(0, (branch.detail, theme.MUTED))
    for text, color in notes:
        left = depth * _INDENT_WIDTH + 24
        height = ui.measure_paragraph_height(column.w - left, text, theme.FONT_TINY)
        note_rect = column.cut_top(height, 2)
        note_rect = Rect(note_rect.x + left, note_rect.y, note_rect.w - left, height)
        ui.draw_paragraph(note_rect, text, theme.FONT_TINY, color)
    for level in range(depth):
        ui.canvas.draw_rect(column.x + level * _INDENT_WIDTH + 8, top, 1, column.y - top, theme.FAINT)
