"""The wand panel: one tab per wand, the board, and a footer that shows a diagnostic."""

from collections.abc import Callable, Iterable
from functools import partial

from game.content.wands import MAX_WANDS
from game.run.commands import CardLocation
from game.ui.definition_tooltips import get_definition_color
from game.ui.editor.board import compute_board_height, draw_board
from game.ui.editor.brackets import Bracket
from game.ui.editor.context_menus import open_context_menu
from game.ui.editor.evaluator import WandEvaluation
from game.ui.editor.item_icons import draw_core_thumbnail, draw_dragged_item, draw_pulsing_highlight
from game.ui.editor.wand_editor import WandEditor
from game.ui.formatting import format_compact
from game.ui.widgets import theme
from game.ui.widgets.controls import draw_widget_background
from game.ui.widgets.core import Ui
from game.ui.widgets.draw_cache import draw_cached
from game.ui.widgets.geometry import Rect
from game.ui.widgets.input_state import InputDevice
from game.ui.widgets.primitives import draw_glow, draw_panel
from gpu.canvas import ALIGN_CENTER
from gpu.color import scale_alpha

_TAB_HEIGHT = 46
_FOOTER_HEIGHT = 20
_PADDING = 10
_DRAG_ICON_SIZE = 58


def compute_wand_panel_height(evaluations: Iterable[WandEvaluation], width: float) -> float:
    """Return the panel height that fits the tallest wand in `evaluations`."""
    board_height = max(compute_board_height(evaluation.layout.core, width) for evaluation in evaluations)
    return _TAB_HEIGHT + _FOOTER_HEIGHT + 2 * _PADDING + board_height


def draw_wand_panel(
    ui: Ui,
    editor: WandEditor,
    rect: Rect,
    get_time_since_cast: Callable[[], float],
    aside_fraction: float = 0,
    is_compact: bool = False,
) -> Rect:
    """Draw the panel and return the free area right of the board, which takes `aside_fraction` of the width.

    If `is_compact`, the tabs are stacked left of the board instead of above it.
    """
    content_rect = draw_panel(ui, rect, padding=_PADDING)
    if is_compact:
        cells = content_rect.cut_left(220, 8).cut_top(MAX_WANDS * (_TAB_HEIGHT + 8) - 8).split_rows(MAX_WANDS, 8)
    else:
        cells = content_rect.cut_top(_TAB_HEIGHT, 8).split_columns(MAX_WANDS, 8)
    for wand_index, cell in enumerate(cells):
        draw_tab = partial(_draw_tab, ui, editor, cell, wand_index)
        draw_cached(ui, ("wand", wand_index), (editor.draw_dependencies, cell.xywh), draw_tab)
    footer_y = content_rect.cut_bottom(_FOOTER_HEIGHT - 4).y + 3
    footer = Rect(rect.x + _PADDING, footer_y, rect.w - 2 * _PADDING, _FOOTER_HEIGHT - 4)
    aside_rect = content_rect.cut_right(content_rect.w * aside_fraction)
    with ui.canvas.push_clip(*rect.xywh):
        draw_glow(ui, *content_rect.center, content_rect.w * 0.4, scale_alpha(theme.ACCENT, 0.2))
    dependencies = editor.draw_dependencies, content_rect.xywh
    draw_cached(ui, "board", dependencies, lambda: draw_board(ui, editor, content_rect, get_time_since_cast))
    _draw_diagnostic(ui, editor, footer)
    return aside_rect


def end_editor_frame(ui: Ui, editor: WandEditor) -> None:
    """Open any requested context menu and draw the held item. Call after all other widgets are drawn."""
    if ui.focus.secondary_key is not None:
        open_context_menu(ui, editor, ui.focus.secondary_key)
    held_value = editor.held_item.value if editor.held_item else None
    if held_value is None or isinstance(held_value, Bracket):
        return
    if editor.candidate and editor.candidate.location and editor.candidate.location == editor.highlighted_key:
        return  # the board already draws the card in its slot
    x, y = ui.input.pointer.position
    if ui.input.device is not InputDevice.MOUSE and ui.focus.dragged_key is None and ui.focus.key in ui.focus.targets:
        x, y = ui.focus.targets[ui.focus.key].rect.center
    # Offset the icon up and to the right, so that it does not cover the target slot.
    x, y = ui.animate_spring("held item x", x + 14), ui.animate_spring("held item y", y - 14)
    icon_rect = Rect(x, y - _DRAG_ICON_SIZE, _DRAG_ICON_SIZE, _DRAG_ICON_SIZE)
    ui.defer_draw(lambda: draw_dragged_item(ui, editor.context, icon_rect, held_value))


def _draw_tab(ui: Ui, editor: WandEditor, rect: Rect, wand_index: int) -> None:
    strings = editor.context.strings
    key = ("wand", wand_index)
    evaluations = editor.candidate.evaluations if editor.candidate and editor.held_item else editor.evaluations
    response = ui.register_widget(key, rect, sound="ui_toggle")
    if wand_index >= len(evaluations):
        border_color = theme.FOCUS if response.is_focused else scale_alpha(theme.BORDER, 0.6)
        ui.canvas.draw_rect(*rect.xywh, theme.RECESS, radius=theme.CORNER_RADIUS, border=1, border_color=border_color)
        ui.draw_label(rect.inset_by(8), strings("editor.free_hand"), theme.FONT_SMALL, theme.FAINT, align=ALIGN_CENTER)
        return
    if response and wand_index == editor.wand_index:
        open_context_menu(ui, editor, key)
    elif response:
        editor.wand_index = wand_index
    draw_widget_background(ui, rect, response, theme.ACCENT, selected=wand_index == editor.wand_index)
    drop_location = editor.candidate.location if editor.candidate else None
    if drop_location and drop_location.holder == wand_index != editor.wand_index:
        draw_pulsing_highlight(ui, rect, theme.CORNER_RADIUS)
    evaluation = evaluations[wand_index]
    is_selected = wand_index == editor.wand_index
    dependencies = evaluation, evaluation.dps_curve[-1:], evaluation.diagnostics, is_selected, rect.xywh
    draw_summary = partial(_draw_summary, ui, editor, rect.inset_by(8, 4), evaluation, is_selected)
    draw_cached(ui, ("summary", wand_index), dependencies, draw_summary)


def _draw_summary(ui: Ui, editor: WandEditor, area: Rect, evaluation: WandEvaluation, is_selected: bool) -> None:
    strings = editor.context.strings
    core = evaluation.layout.core
    ui.canvas.draw_sprite(core.sprite_id, *area.cut_left(34, 8).center, 16)
    colors = {slot: get_definition_color(slotted_card.card) for slot, slotted_card in evaluation.layout.cards.items()}
    colors |= dict.fromkeys(evaluation.diagnostics, theme.WARNING)
    draw_core_thumbnail(ui, area.cut_right(area.w * 0.36, 6).inset_by(0, 2), core, colors, 1)
    name_rect, dps_rect = area.split_rows(2)
    name_color = theme.TEXT if is_selected else theme.MUTED
    ui.draw_label(name_rect, strings.localize_text(core.name), theme.FONT_SMALL, name_color, bold=True)
    dps_text = format_compact(evaluation.dps_curve[-1]) if evaluation.dps_curve else "…"
    dps_color = theme.GOLD if is_selected else theme.MUTED
    ui.draw_label(dps_rect, strings("report.slot_dps", dps=dps_text), theme.FONT_TINY, dps_color)


def _draw_diagnostic(ui: Ui, editor: WandEditor, rect: Rect) -> None:
    """Draw the diagnostic of the highlighted card if it has one, else that of the lowest slot."""
    evaluation = editor.displayed_evaluation
    strings = editor.context.strings
    if not evaluation.diagnostics:
        return
    key = editor.highlighted_key
    highlighted_slot = key.slot if isinstance(key, CardLocation) and key.holder == editor.wand_index else -1
    slot = highlighted_slot if highlighted_slot in evaluation.diagnostics else min(evaluation.diagnostics)
    name = strings.localize_text(evaluation.layout.cards[slot].card.name)
    text = strings("editor.flaw", card=name, reason=strings(f"flaw.{evaluation.diagnostics[slot].value}"))
    rect = rect.align_child(ui.measure_text_width(text, theme.FONT_SMALL) + 24, rect.h)
    ui.canvas.draw_sprite("ui_warning", *rect.cut_left(16, 8).center, 8)
    ui.draw_label(rect, text, theme.FONT_SMALL, theme.WARNING)
