"""The HUD's wave status: the wave number, timer, boss bars and off-screen boss indicators."""

import math

import numpy as np

from game.content.enums import Element, Rank
from game.content.units import UnitKind
from game.core.deterministic_math import NEVER, TICKS_PER_SECOND
from game.render.camera import Camera
from game.sim.battle import Battle
from game.state.units import LifecycleState, Unit
from game.ui.context import UiContext
from game.ui.widgets import theme
from game.ui.widgets.animation import clamp_value
from game.ui.widgets.core import Ui
from game.ui.widgets.geometry import Rect
from game.ui.widgets.primitives import draw_chevron, draw_diamond, draw_progress_bar
from gpu.canvas import ALIGN_CENTER, ALIGN_RIGHT
from gpu.color import WHITE, lerp_color, scale_alpha

COUNTDOWN_SECONDS = 5
_MAX_BOSS_BARS = 3
_MIN_RESISTANCE_LOSS = 0.01
"""The loss of physical resistance above which a boss bar shows the fatigue label."""


def find_active_bosses(battle: Battle) -> list[Unit]:
    """Return up to `_MAX_BOSS_BARS` active bosses."""
    if not battle.state.wave.remaining_boss_count:
        return []
    units = battle.state.units.get_live_records()
    slots = np.flatnonzero((units["rank"] == Rank.BOSS) & (units["lifecycle"] == LifecycleState.ACTIVE))
    return [units[slot] for slot in slots[:_MAX_BOSS_BARS]]


def get_unit_kind(battle: Battle, unit: Unit) -> UnitKind:
    return battle.model.unit_variants[unit.kind].definition


def get_remaining_seconds(battle: Battle) -> float | None:
    """Return the seconds until the wave ends, or None if it has no time limit."""
    end_tick = battle.state.wave.end_tick
    return None if end_tick == NEVER else max(end_tick - battle.tick, 0) / TICKS_PER_SECOND


def draw_wave_status(ui: Ui, context: UiContext, battle: Battle, bosses: list[Unit], has_timer: bool) -> None:
    area = ui.area.inset_by(0, 14).align_child(560, 300, y=0)
    if wave_number := battle.state.wave.number:
        title = context.strings("hud.wave", wave=wave_number).upper()
        line = area.cut_top(ui.get_line_height(theme.FONT_SMALL))
        width = ui.draw_label(line, title, theme.FONT_SMALL, align=ALIGN_CENTER, bold=True, outline=theme.BACKGROUND)
        for side in (-1, 1):
            x, y = line.center[0] + side * (width / 2 + 12), line.center[1]
            ui.canvas.draw_line(x, y, x + side * 46, y, 1.5, theme.ACCENT, gradient=scale_alpha(theme.ACCENT, 0))
    if has_timer and (remaining_seconds := get_remaining_seconds(battle)) is not None:
        is_countdown = 0 < remaining_seconds <= COUNTDOWN_SECONDS
        timer_rect = area.cut_top(ui.get_line_height(34))
        text = str(math.ceil(remaining_seconds))
        color = theme.GOLD if is_countdown else WHITE
        zoom = 1 + 0.35 * is_countdown * (remaining_seconds % 1) ** 4
        ui.draw_label(timer_rect, text, 34, color, align=ALIGN_CENTER, bold=True, outline=theme.BACKGROUND, zoom=zoom)
    for boss in bosses:
        is_invulnerable = battle.tick < boss.invulnerable_until_tick
        _draw_boss_bar(ui, context, area, boss, get_unit_kind(battle, boss), is_invulnerable=is_invulnerable)


def _draw_boss_bar(
    ui: Ui, context: UiContext, area: Rect, boss: Unit, kind: UnitKind, *, is_invulnerable: bool
) -> None:
    danger_color = context.style.palette.danger
    line = area.cut_top(ui.get_line_height(theme.FONT_BODY) + 2, 2)
    name = context.strings.localize_text(kind.name)
    ui.draw_label(line, name, color=lerp_color(danger_color, WHITE, 0.7), bold=True, outline=theme.BACKGROUND)
    for phase in reversed(range(len(kind.phases) + 1)):
        draw_diamond(ui, *line.cut_right(18).center, 6, danger_color, lit=len(kind.phases) - phase >= boss.phase)
    resistance_loss = kind.resistances.get(Element.PHYSICAL, 0) - float(boss.resistances[Element.PHYSICAL])
    if resistance_loss > _MIN_RESISTANCE_LOSS:
        text = context.strings("hud.tiring", more=resistance_loss)
        rect = line.inset_by(8, 0)
        ui.draw_label(rect, text, theme.FONT_SMALL, theme.GOLD, align=ALIGN_RIGHT, bold=True, outline=theme.BACKGROUND)
    track = area.cut_top(13, 8)
    health_fraction = boss.health / boss.max_health
    fill_fraction = min(health_fraction, ui.animate_spring(("boss", boss.handle), health_fraction, 0))
    draw_progress_bar(ui, track, fill_fraction, theme.MUTED if is_invulnerable else danger_color)
    for threshold in kind.phases:
        ui.canvas.draw_rect(track.x + track.w * threshold - 1, track.y - 2, 2, track.h + 4, scale_alpha(WHITE, 0.8))


def draw_boss_indicators(ui: Ui, context: UiContext, battle: Battle, bosses: list[Unit], camera: Camera) -> None:
    """Draw an arrow at the screen edge toward each off-screen boss."""
    center = ui.area.center
    bounds = ui.area.inset_by(56, 124)
    danger_color = context.style.palette.danger
    for boss in bosses:
        x, y = (pixels / ui.canvas.scale for pixels in camera.world_to_screen(boss.x, boss.y))
        if ui.area.contains_point((x, y)):
            continue
        angle = math.atan2(y - center[1], x - center[0])
        x, y = clamp_value(x, bounds.x, bounds.right), clamp_value(y, bounds.y, bounds.bottom)
        arrow_offset = 34 + 3 * math.sin(ui.time * 7)
        ui.canvas.draw_circle(x, y, 23, theme.RECESS, border=2, border_color=danger_color, glow=10)
        ui.canvas.draw_sprite(get_unit_kind(battle, boss).sprite_id, x, y, 12)
        draw_chevron(ui, x + math.cos(angle) * arrow_offset, y + math.sin(angle) * arrow_offset, 8, angle, danger_color)
