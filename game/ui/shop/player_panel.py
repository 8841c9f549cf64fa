"""The panels for the player's attributes and relics, and for the forecast of the next wave."""

from collections import Counter

from game.content.stats import ATTRIBUTES
from game.content.waves import WaveKind
from game.run.run import Run
from game.run.waves import WaveForecast
from game.spells.formatting import format_stat_value
from game.ui.context import UiContext
from game.ui.definition_tooltips import build_tooltip, get_definition_color
from game.ui.widgets import theme
from game.ui.widgets.controls import draw_tile
from game.ui.widgets.core import Ui
from game.ui.widgets.geometry import Rect
from game.ui.widgets.primitives import draw_heading, draw_key_value, draw_panel
from game.ui.widgets.scrolling import begin_scroll_area
from game.ui.widgets.tooltip import TooltipLine, show_tooltip

FORECAST_HEIGHT = 62
_PRIMARY_ATTRIBUTES = ("max_health", "power", "haste", "armor", "speed")
_TILE_SIZE = 36
_TILE_GAP = 4
_MAX_FORECAST_ENEMIES = 4


def build_attribute_lines(context: UiContext, run: Run) -> list[TooltipLine]:
    """Return a line for each primary attribute, and for any other attribute that differs from its default."""
    strings = context.strings
    values = run.compute_attributes()
    modified_names = [name for name, stat in ATTRIBUTES.items() if abs(values[name] - stat.default) > 1e-4]
    return [
        TooltipLine(
            strings(f"attribute.{name}"),
            format_stat_value(strings, ATTRIBUTES[name], values[name]),
            theme.FOCUS if name in modified_names else theme.TEXT,
        )
        for name in dict.fromkeys((*_PRIMARY_ATTRIBUTES, *modified_names))
    ]


def draw_player_panel(ui: Ui, context: UiContext, run: Run, rect: Rect, attributes: list[TooltipLine]) -> None:
    strings = context.strings
    content_rect = draw_panel(ui, rect, padding=12)
    if relic_counts := Counter(run.progress.relics):
        if len(relic_counts) * (_TILE_SIZE + _TILE_GAP) <= content_rect.w:
            row_count = 1.0
        else:
            row_count = 1.6 if content_rect.h < 300 else 3.5
        relics_rect = content_rect.cut_bottom(row_count * (_TILE_SIZE + _TILE_GAP) - _TILE_GAP, 12)
        with begin_scroll_area(ui, "relics", relics_rect) as column:
            cells = column.cut_grid(len(relic_counts), _TILE_SIZE, _TILE_SIZE, _TILE_GAP)
            for (relic_id, copy_count), cell in zip(relic_counts.items(), cells):
                relic = context.model.catalogue.relics[relic_id]
                badge = f"×{copy_count}" * (copy_count > 1)
                color = get_definition_color(relic)
                response = draw_tile(ui, ("relic", relic_id), cell, relic.sprite_id, color, badge=badge, sound=None)
                if response.is_focused:
                    show_tooltip(ui, cell, build_tooltip(context, relic))
    character = context.model.catalogue.characters[run.progress.setup.character]
    heading = strings("shop.mage", name=strings.localize_text(character.name), level=run.progress.level)
    draw_heading(ui, content_rect, heading)
    with begin_scroll_area(ui, "attributes", content_rect) as column:
        for line in attributes:
            draw_key_value(ui, column, line.text, line.value, line.color, theme.FONT_SMALL)
        column.cut_top(theme.GAP)


def draw_forecast(ui: Ui, context: UiContext, rect: Rect, wave_number: int, forecast: WaveForecast) -> None:
    """Draw the name of the next wave, and a tile with a tooltip for each boss and new enemy in it."""
    strings = context.strings
    plan = forecast.plan
    color = theme.ACCENT if plan.kind is WaveKind.ORDINARY else theme.NEGATIVE
    content_rect = draw_panel(ui, rect, color=color, padding=10)
    for kind in (*forecast.bosses, *forecast.new_enemies)[:_MAX_FORECAST_ENEMIES][::-1]:
        cell = content_rect.cut_right(content_rect.h - 2, _TILE_GAP).inset_by(0, 1)
        if draw_tile(ui, ("enemy", kind.id), cell, kind.sprite_id, color, sound=None).is_focused:
            show_tooltip(ui, cell, build_tooltip(context, kind))
    caption = strings(f"shop.next.{plan.kind.key}", wave=wave_number)
    caption_color = theme.MUTED if plan.kind is WaveKind.ORDINARY else color
    ui.draw_label(content_rect.cut_top(17), caption, theme.FONT_TINY, caption_color)
    ui.draw_label(content_rect, strings.localize_text(plan.name), bold=True)
