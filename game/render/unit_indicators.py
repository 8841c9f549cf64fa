"""Indicators around a unit: its spawn warning, rank, side and defenses."""

import math

from game.content.enums import AreaShape, Rank
from game.core.kernel_functions import kernel_function
from game.core.records import INVALID_INDEX, Table
from game.jit.structs import KernelStruct
from game.render.areas import AreaInstance, IndicatorStyle, add_area
from game.render.palette import HEALTH_COLOR, PLAYER_COLOR
from game.render.style import pack_rgb, replace_alpha
from game.render.telegraphs import TelegraphSpec, add_telegraphs
from game.state.pools import Pool
from game.state.units import LifecycleState, Side, Unit
from gpu.color import pack_color, parse_color

_SPAWN_WARNING_TICKS = 60
_FRIENDLY_SPAWN_COLOR = pack_rgb(PLAYER_COLOR)
_ALLY_COLOR = pack_color(HEALTH_COLOR)
_SHIELD_COLOR = pack_color(parse_color("#9fdcff"))


class UnitIndicators(KernelStruct):
    telegraph_specs: Table[TelegraphSpec]  # indexed by skill
    underlays: Pool[AreaInstance]
    overlays: Pool[AreaInstance]
    health_bars: Pool[AreaInstance]
    telegraphs: Pool[AreaInstance]


@kernel_function
def clear_indicators(indicators: UnitIndicators) -> None:
    indicators.underlays.header.count = 0
    indicators.overlays.header.count = 0
    indicators.health_bars.header.count = 0
    indicators.telegraphs.header.count = 0


@kernel_function
def add_indicators(
    indicators: UnitIndicators,
    unit: Unit,
    x: float,
    y: float,
    radius: float,
    accent_color: int,
    render_tick: float,
    danger_color: int,
) -> None:
    """Add the indicators and telegraphs of `unit`, which is drawn at (`x`, `y`) with `radius`."""
    if unit.lifecycle == LifecycleState.SPAWNING:
        progress = min(max(1 - (unit.spawn_tick - render_tick) / _SPAWN_WARNING_TICKS, 0), 1)
        color = replace_alpha(danger_color if unit.side == Side.HOSTILE else _FRIENDLY_SPAWN_COLOR, 0.3 + progress / 2)
        warning = _add_indicator(indicators.telegraphs, IndicatorStyle.SPAWN, unit, x, y, unit.radius * 1.5, color)
        warning.progress = progress
        return
    if unit.rank == Rank.ELITE:
        crown = _add_indicator(indicators.underlays, IndicatorStyle.ELITE, unit, x, y, radius * 1.7, accent_color)
        crown.heading = 0
        bar_x, bar_y = x - radius, y - 1.5 * radius
        health_fraction = unit.health / unit.max_health
        health_bar = add_area(
            indicators.health_bars, IndicatorStyle.HEALTH_BAR, bar_x, bar_y, 0, 3, accent_color, health_fraction
        )
        health_bar.area_shape = AreaShape.RECTANGLE.value
        health_bar.length = 2 * radius
    if unit.side == Side.FRIENDLY or unit.is_charmed:
        _add_indicator(indicators.underlays, IndicatorStyle.ALLY, unit, x, y, radius * 1.45, _ALLY_COLOR)
    if unit.barrier > 0 or (unit.rank == Rank.BOSS and int(render_tick) < unit.invulnerable_until_tick):
        _add_indicator(indicators.overlays, IndicatorStyle.BARRIER, unit, x, y, radius * 1.5, _SHIELD_COLOR)
    if unit.guard_fraction > 0:
        _add_indicator(indicators.overlays, IndicatorStyle.GUARD, unit, x, y, radius * 1.6, _SHIELD_COLOR)
    if unit.skill_index != INVALID_INDEX and unit.side == Side.HOSTILE:
        spec = indicators.telegraph_specs[unit.skill_index]
        add_telegraphs(indicators.telegraphs, spec, unit, x, y, render_tick, replace_alpha(danger_color, 1))


@kernel_function
def dim_barriers(indicators: UnitIndicators) -> None:
    """Reduce the opacity of barriers when there are many, so that they do not hide the units."""
    barrier_count = 0
    for index in range(indicators.overlays.header.count):
        barrier_count += indicators.overlays.records[index].style == IndicatorStyle.BARRIER
    color = replace_alpha(_SHIELD_COLOR, (12 / max(barrier_count, 1)) ** 0.4)
    for index in range(indicators.overlays.header.count):
        if indicators.overlays.records[index].style == IndicatorStyle.BARRIER:
            indicators.overlays.records[index].color = color


@kernel_function
def _add_indicator(
    areas: Pool[AreaInstance], style: int, unit: Unit, x: float, y: float, radius: float, color: int
) -> AreaInstance:
    area = add_area(areas, style, x, y, math.atan2(unit.facing_y, unit.facing_x), radius, color, 0)
    area.seed = unit.handle % 97
    return area
