"""The HUD's corner gauges: the player's vitals, wands, dash and bombs."""

import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from game.content.cards import Card
from game.core.deterministic_math import to_ticks
from game.sim.battle import Battle
from game.ui.context import UiContext
from game.ui.definition_tooltips import get_definition_color
from game.ui.formatting import format_compact
from game.ui.hud.touch import get_button_rects
from game.ui.widgets import theme
from game.ui.widgets.animation import clamp_value
from game.ui.widgets.core import Ui
from game.ui.widgets.draw_cache import draw_cached
from game.ui.widgets.geometry import Rect
from game.ui.widgets.input_state import Action, InputDevice
from game.ui.widgets.primitives import draw_icon_value, draw_key_cap, draw_progress_bar, measure_key_cap_width
from gpu.canvas import ALIGN_CENTER, ALIGN_RIGHT
from gpu.color import WHITE, Color, lerp_color, scale_alpha

MARGIN = 22
_LOW_HEALTH_FRACTION = 0.3
_MAX_VISIBLE_CARDS = 9
_CARD_SIZE = 27
_CARD_HIGHLIGHT_TICKS = 6
_DPS_REFRESH_TICKS = 10
"""The interval between updates of the DPS label, which would be unreadable if it changed every frame."""


class HudRunStatus(NamedTuple):
    """The run-level values that the HUD displays."""

    gold: int
    level: int
    level_fraction: float
    """Progress toward the next level, from 0 to 1."""


class _Vitals(NamedTuple):
    health: float
    max_health: float
    trail_fraction: float
    pulse: float
    run_status: HudRunStatus | None
    minion_text: str


def draw_vitals(
    ui: Ui, context: UiContext, battle: Battle, run_status: HudRunStatus | None, trail_fraction: float
) -> None:
    """Draw health, level, gold and minion count. `trail_fraction` is the health fraction with a short lag."""
    health = max(battle.player_unit.health, 0)
    max_health = battle.player_unit.max_health
    pulse = abs(math.sin(ui.time * 5)) if health < max_health * _LOW_HEALTH_FRACTION else 0
    if run_status:
        gold = ui.animate_spring("gold", run_status.gold)
        level_fraction = ui.animate_spring(("level", run_status.level), run_status.level_fraction, 0)
        run_status = HudRunStatus(round(gold), run_status.level, round(level_fraction, 3))
    minion_count = battle.state.units.header.minion_count
    minion_text = f"{minion_count} / {battle.state.player.minion_cap:.0f}" if minion_count else ""
    vitals = _Vitals(math.ceil(health), max_health, round(trail_fraction, 3), pulse, run_status, minion_text)
    draw_cached(ui, "vitals", vitals, lambda: _draw_vitals_content(ui, context, vitals))


def _draw_vitals_content(ui: Ui, context: UiContext, vitals: _Vitals) -> None:
    health, max_health, trail_fraction, pulse, run_status, minion_text = vitals
    area = ui.area.inset_by(MARGIN).align_child(290, 200, 0, 0)
    color = theme.NEGATIVE if health < max_health * _LOW_HEALTH_FRACTION else theme.POSITIVE
    line = area.cut_top(ui.scale_size(22), 9)
    ui.canvas.draw_sprite("ui_heart", *line.cut_left(30, 8).center, 14 + 3 * pulse, body_color=color)
    draw_progress_bar(ui, line, health / max_health, lerp_color(color, theme.BACKGROUND, 0.25), trail_fraction)
    text = f"{math.ceil(health)} / {math.ceil(max_health)}"
    outline = scale_alpha(theme.BACKGROUND, 0.7)
    ui.draw_label(line, text, theme.FONT_SMALL, align=ALIGN_CENTER, bold=True, outline=outline)
    area.cut_left(4)
    if run_status:
        line = area.cut_top(ui.get_line_height(theme.FONT_SMALL), 4)
        level_text = context.strings("hud.level", level=run_status.level)
        line.cut_left(ui.draw_label(line, level_text, theme.FONT_SMALL, bold=True, outline=theme.BACKGROUND), 10)
        draw_progress_bar(ui, line.align_child(line.w, 6), run_status.level_fraction, theme.ACCENT)
    line = area.cut_top(ui.get_line_height(theme.FONT_LARGE))
    if run_status:
        draw_icon_value(ui, line, "pickup_gold", f"{run_status.gold:,}", theme.FONT_LARGE)
    if minion_text:
        draw_icon_value(ui, line, "familiar", minion_text, theme.FONT_LARGE, theme.TEXT)


def draw_wands(ui: Ui, context: UiContext, battle: Battle) -> None:
    area = ui.area.inset_by(MARGIN)
    for wand_index, program in reversed(list(enumerate(battle.programs))):
        if not program.layout.cards:
            continue
        row = area.cut_bottom(_CARD_SIZE + 3 + ui.get_line_height(theme.FONT_TINY), 5)
        wand = battle.state.spell_vm.wands[wand_index]
        cards = [slotted_card.card for slotted_card in program.layout.cards.values()]
        ticks_since_cast = min(battle.tick - wand.last_cast_tick, _MAX_VISIBLE_CARDS + _CARD_HIGHLIGHT_TICKS)
        strip = row.cut_top(_CARD_SIZE, 3)
        draw_cards = partial(_draw_cards, ui, strip, cards, ticks_since_cast)
        draw_cached(ui, ("cards", wand_index, ticks_since_cast), (program, strip.y), draw_cards)
        row.w = clamp_value(len(cards), 5, _MAX_VISIBLE_CARDS) * (_CARD_SIZE + 3) - 3
        dps_rect = row.cut_right(ui.scale_size(66), 6)
        dependencies = battle.tick // _DPS_REFRESH_TICKS, program, dps_rect.y
        draw_dps = partial(_draw_dps, ui, context, dps_rect, battle, wand_index)
        draw_cached(ui, ("dps", wand_index), dependencies, draw_dps)
        mana_fraction = wand.mana / max(wand.mana_capacity, 1)
        mana_color = theme.FOCUS if mana_fraction > 0 else theme.WARNING
        draw_progress_bar(ui, row.align_child(row.w - 2, 5), abs(mana_fraction), mana_color)


def _draw_dps(ui: Ui, context: UiContext, rect: Rect, battle: Battle, wand_index: int) -> None:
    text = context.strings("hud.dps", dps=format_compact(battle.state.damage_stats.compute_dps(wand_index)))
    ui.draw_label(rect, text, theme.FONT_TINY, bold=True, outline=theme.BACKGROUND)


def _draw_cards(ui: Ui, row: Rect, cards: list[Card], ticks_since_cast: int) -> None:
    """Draw the cards with a highlight that sweeps after each cast. A long wand shows its last cards, the actions."""
    hidden_count = max(len(cards) - _MAX_VISIBLE_CARDS, 0)
    for index, card in enumerate(cards[hidden_count:]):
        cell = row.cut_left(_CARD_SIZE, 3)
        color = get_definition_color(card)
        highlight = clamp_value(1 - abs(ticks_since_cast - index) / _CARD_HIGHLIGHT_TICKS)
        fill = lerp_color(theme.RECESS, color, 0.22 * highlight)
        border_color = scale_alpha(color, 0.4 + 0.4 * highlight)
        ui.canvas.draw_rect(*cell.xywh, fill, radius=6, border=1, border_color=border_color)
        if hidden_count and index == 0:
            ui.draw_label(cell, f"+{hidden_count + 1}", theme.FONT_TINY, align=ALIGN_CENTER, bold=True)
        else:
            ui.canvas.draw_sprite(card.sprite_id, *cell.center, _CARD_SIZE * 0.38)


def draw_relics(ui: Ui, context: UiContext, relics: Sequence[str]) -> None:
    """Draw the relic icons below the vitals, for the end-of-run screenshot."""
    relic_ids = dict.fromkeys(relics)
    area = Rect(MARGIN, 150, 8 * (_CARD_SIZE + 3), 0)
    for relic_id, cell in zip(relic_ids, area.cut_grid(len(relic_ids), _CARD_SIZE, _CARD_SIZE, 3)):
        ui.canvas.draw_sprite(context.model.catalogue.relics[relic_id].sprite_id, *cell.center, _CARD_SIZE * 0.45)


def draw_abilities(ui: Ui, battle: Battle) -> None:
    player = battle.state.player
    button_rects = get_button_rects(ui)
    cooldown_fraction = (player.dash_ready_tick - battle.tick) / max(to_ticks(player.dash_cooldown), 1)
    dash_charge = clamp_value(1 - cooldown_fraction)
    _draw_ability_gauge(ui, button_rects[Action.DASH], Action.DASH, "ui_dash", theme.FOCUS, dash_charge)
    bomb_rect = button_rects[Action.BOMB]
    _draw_ability_gauge(ui, bomb_rect, Action.BOMB, "ui_bomb", theme.ACCENT, min(player.bomb_count, 1))
    count_rect = Rect(bomb_rect.x, bomb_rect.y - 8, bomb_rect.w + 6, ui.get_line_height())
    ui.draw_label(count_rect, str(player.bomb_count), align=ALIGN_RIGHT, bold=True, outline=theme.BACKGROUND)


def _draw_ability_gauge(ui: Ui, rect: Rect, action: Action, sprite: str, color: Color, charge: float) -> None:
    ready_amount = ui.animate_spring((action, "ready"), charge >= 1)
    dependencies = charge, ready_amount, rect.xywh
    draw_content = partial(_draw_ability_gauge_content, ui, rect, action, sprite, color, charge, ready_amount)
    draw_cached(ui, action, dependencies, draw_content)


def _draw_ability_gauge_content(
    ui: Ui, rect: Rect, action: Action, sprite: str, color: Color, charge: float, ready_amount: float
) -> None:
    radius = rect.w / 2 * (0.92 + 0.08 * ready_amount)
    ui.canvas.draw_circle(*rect.center, radius, theme.RECESS, border=2, border_color=theme.BORDER)
    highlight = clamp_value(ready_amount)
    ring_color = lerp_color(theme.MUTED, lerp_color(color, WHITE, 0.2), highlight)
    ui.canvas.draw_ring(*rect.center, radius - 1, 2.5, ring_color, sweep_angle=math.tau * charge, glow=8 * highlight)
    ui.canvas.draw_sprite(sprite, *rect.center, radius * 0.56, opacity=0.35 + 0.65 * highlight)
    if label := ui.input.action_labels.get(action):
        width = measure_key_cap_width(ui, label)
        cap = Rect(rect.center[0] - width / 2, rect.bottom + 3, width, ui.scale_size(24))
        draw_key_cap(ui, cap, label, ui.input.device is InputDevice.GAMEPAD)
