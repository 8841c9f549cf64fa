"""A read-only view of a run's wands and relics."""

from collections import Counter
from collections.abc import Sequence

from game.content.wands import Wand
from game.run.progress import RunProgress
from game.spells.layout import resolve_layout
from game.spells.tooltips import ContentDescriber
from game.ui.context import UiContext
from game.ui.definition_tooltips import build_tooltip, convert_description, get_definition_color
from game.ui.widgets import theme
from game.ui.widgets.controls import draw_tile
from game.ui.widgets.core import Ui
from game.ui.widgets.geometry import Rect
from game.ui.widgets.primitives import draw_heading
from game.ui.widgets.tooltip import show_tooltip

_TILE_SIZE = 50
_TILE_GAP = 6


def draw_wand_list(ui: Ui, context: UiContext, column: Rect, wands: Sequence[Wand]) -> None:
    """Draw each wand's core name and cards, cut off the top of `column`."""
    for wand_index, wand in enumerate(wands):
        layout = resolve_layout(context.model.catalogue, wand)
        draw_heading(ui, column, context.strings.localize_text(layout.core.name))
        cells = column.cut_grid(len(layout.cards), _TILE_SIZE, _TILE_SIZE, _TILE_GAP)
        for slotted_card, cell in zip(layout.cards.values(), cells):
            card = slotted_card.card
            key = "wand", wand_index, slotted_card.slot
            color = get_definition_color(card)
            response = draw_tile(ui, key, cell, card.sprite_id, color, pip_count=slotted_card.tier - 1, sound=None)
            if response.is_focused:
                describer = ContentDescriber(context.model, context.strings)
                description = describer.describe_card(card, slotted_card.tier, slotted_card.settings)
                show_tooltip(ui, cell, convert_description(description, card))
        column.cut_top(theme.GAP)


def draw_build(ui: Ui, context: UiContext, column: Rect, progress: RunProgress) -> None:
    draw_wand_list(ui, context, column, progress.wands)
    if relic_counts := Counter(progress.relics):
        draw_heading(ui, column, context.strings("codex.relics"), theme.GOLD)
        cells = column.cut_grid(len(relic_counts), _TILE_SIZE, _TILE_SIZE, _TILE_GAP)
        for (relic_id, count), cell in zip(relic_counts.items(), cells):
            relic = context.model.catalogue.relics[relic_id]
            badge = f"×{count}" if count > 1 else ""
            color = get_definition_color(relic)
            response = draw_tile(ui, ("relic", relic_id), cell, relic.sprite_id, color, badge=badge, sound=None)
            if response.is_focused:
                show_tooltip(ui, cell, build_tooltip(context, relic))
        column.cut_top(theme.GAP)
