"""Draws zones, blasts, beams, their telegraphs, and chain lightning."""

import math
from typing import Any

import numpy as np

from game.content.enums import AreaShape, EmissionForm
from game.core.kernel_functions import kernel_function
from game.core.records import INVALID_INDEX, Table
from game.jit.decorators import kernel
from game.jit.structs import KernelStruct
from game.render.areas import LIGHTNING_QUAD_COUNT, AreaInstance, IndicatorStyle, ZoneStyle, add_area
from game.render.camera import ViewBounds, is_in_view
from game.render.style import BulletAppearanceRecord, RenderStyle, get_bullet_appearance, pack_rgb, replace_alpha
from game.state.battle_state import BattleState
from game.state.pools import Pool, allocate_pool
from game.state.units import SLOT_MASK, Side
from game.state.zones import FADE_OUT_TICKS, Zone
from gpu.draw_list import LIGHT_DTYPE, RenderLayer, RenderScene

MAX_FRIENDLY_AREAS = 160
"""Limits the overdraw of friendly areas. Hostile areas are always drawn."""
MAX_VISIBLE_ARCS = 600

_FADE_IN_TICKS = 8
_MAX_UNDIMMED_BLAST_RADIUS = 170
_MIN_BEAM_ASPECT_RATIO = 8  # a rectangular zone whose length / half width exceeds this is drawn as a beam


class ZoneBuffers(KernelStruct):
    active: Pool[AreaInstance]
    arming: Pool[AreaInstance]  # friendly zones that are not active yet
    telegraphs: Pool[AreaInstance]
    arcs: Pool[AreaInstance]
    lights: Any  # records of `LIGHT_DTYPE`: a light per active area, and a ripple per circular blast


class ZoneRenderer:
    def __init__(self, state: BattleState) -> None:
        zone_capacity = len(state.zones.records) + 1
        self._state = state
        self._buffers = ZoneBuffers(
            active=allocate_pool(AreaInstance, zone_capacity),
            arming=allocate_pool(AreaInstance, MAX_FRIENDLY_AREAS + 1),
            telegraphs=allocate_pool(AreaInstance, zone_capacity),
            arcs=allocate_pool(AreaInstance, MAX_VISIBLE_ARCS + 1),
            lights=np.zeros(2 * zone_capacity, LIGHT_DTYPE),
        )

    def build_instances(
        self,
        appearances: Table[BulletAppearanceRecord],
        view_bounds: ViewBounds,
        alpha: float,
        opacity: float,
        danger_color: int,
    ) -> int:
        """Fill the instance buffers, and return the light count."""
        return _build_zone_instances(self._state, appearances, view_bounds, alpha, opacity, danger_color, self._buffers)

    def draw(
        self,
        scene: RenderScene,
        appearances: Table[BulletAppearanceRecord],
        view_bounds: ViewBounds,
        alpha: float,
        style: RenderStyle,
    ) -> None:
        if not (self._state.zones.header.count or self._state.arcs.header.count):
            return
        buffers = self._buffers
        danger_color = pack_rgb(style.palette.danger)
        light_count = self.build_instances(appearances, view_bounds, alpha, float(style.bullet_opacity), danger_color)
        scene[RenderLayer.LIGHTS].draw_instances("light", buffers.lights[:light_count])
        scene[RenderLayer.ZONES].draw_instances("zone", buffers.active.get_live_records())
        scene[RenderLayer.ZONES].draw_instances("indicator", buffers.arming.get_live_records())
        scene[RenderLayer.PARTICLES].draw_instances("lightning", buffers.arcs.get_live_records(), LIGHTNING_QUAD_COUNT)
        scene[RenderLayer.TELEGRAPHS].draw_instances("indicator", buffers.telegraphs.get_live_records())


@kernel
def _build_zone_instances(
    state: BattleState,
    appearances: Table[BulletAppearanceRecord],
    view_bounds: ViewBounds,
    alpha: float,
    opacity: float,
    danger_color: int,
    buffers: ZoneBuffers,
) -> int:
    buffers.active.header.count = 0
    buffers.arming.header.count = 0
    buffers.telegraphs.header.count = 0
    buffers.arcs.header.count = 0
    for is_hostile in range(2):  # hostile zones are drawn over friendly ones
        for index in range(state.zones.header.count - 1, -1, -1):
            zone = state.zones.records[index]
            block = state.stat_blocks.records[zone.block_index]
            bounding_radius = zone.radius + (0 if zone.area_shape == AreaShape.CIRCLE else zone.length)
            can_damage_player = block.side == Side.HOSTILE and not block.targets_allies
            if can_damage_player == is_hostile and is_in_view(view_bounds, zone.x, zone.y, bounding_radius):
                color = danger_color if is_hostile else get_bullet_appearance(appearances, block).color
                _add_zone(state, zone, alpha, color, is_hostile == 1, opacity, buffers)
        if not is_hostile:
            _dim_areas(buffers.active, opacity)
    _add_arcs(state, appearances, view_bounds, alpha, opacity, danger_color, buffers.arcs)
    return _build_area_lights(buffers.active, buffers.lights)


@kernel_function
def _add_zone(
    state: BattleState, zone: Zone, alpha: float, color: int, is_hostile: bool, opacity: float, buffers: ZoneBuffers
) -> None:
    render_tick = state.clock.tick + alpha
    is_persistent = zone.form == EmissionForm.ZONE
    is_narrow = zone.area_shape == AreaShape.RECTANGLE and zone.length > _MIN_BEAM_ASPECT_RATIO * zone.radius
    is_beam = zone.form == EmissionForm.BEAM or (is_persistent and is_narrow)
    if state.clock.tick < zone.activation_tick:
        target_pool = buffers.telegraphs if is_hostile else buffers.arming
        style = IndicatorStyle.WARNING.value
        visibility = 1 if is_hostile else 0.4 * opacity
        progress = (render_tick - zone.spawn_tick) / max(zone.activation_tick - zone.spawn_tick, 1)
    elif is_hostile or buffers.active.header.count < MAX_FRIENDLY_AREAS:
        target_pool = buffers.active
        if is_beam:
            style = ZoneStyle.BEAM.value
        else:
            style = ZoneStyle.PERSISTENT.value if is_persistent else ZoneStyle.BLAST.value
        progress = min(max((render_tick - zone.end_tick) / FADE_OUT_TICKS, 0), 1)
        if is_persistent:
            visibility = min((render_tick - zone.activation_tick + 1) / _FADE_IN_TICKS, 1 - progress)
        elif is_hostile:
            visibility = 1.0
        else:  # dim large blasts, because casting many would flash the whole screen
            visibility = min(_MAX_UNDIMMED_BLAST_RADIUS / max(zone.radius, 1), 1) ** 1.4
    else:
        return
    heading = math.atan2(zone.dy, zone.dx)
    color = replace_alpha(color, visibility)
    area = add_area(target_pool, style, zone.x, zone.y, heading, zone.radius, color, progress)
    area.length = zone.length
    area.arc = zone.arc
    area.area_shape = zone.area_shape
    area.seed = zone.serial % 97
    if zone.anchor_handle != INVALID_INDEX:  # follow the interpolated position of the anchor unit
        unit = state.units.records[zone.anchor_handle & SLOT_MASK]
        area.x -= (unit.x - unit.previous_x) * (1 - alpha)
        area.y -= (unit.y - unit.previous_y) * (1 - alpha)
    if is_hostile and is_persistent and state.clock.tick >= zone.activation_tick:
        telegraphs = buffers.telegraphs
        telegraphs.records[telegraphs.header.count] = area
        telegraphs.records[telegraphs.header.count].style = IndicatorStyle.HAZARD.value
        telegraphs.header.count += 1


@kernel_function
def _dim_areas(areas: Pool[AreaInstance], opacity: float) -> None:
    opacity *= max(areas.header.count / 3, 1) ** -0.35
    for index in range(areas.header.count):
        area = areas.records[index]
        area.color = replace_alpha(area.color, (area.color >> 24) / 255 * opacity)


@kernel_function
def _add_arcs(
    state: BattleState,
    appearances: Table[BulletAppearanceRecord],
    view_bounds: ViewBounds,
    alpha: float,
    opacity: float,
    danger_color: int,
    areas: Pool[AreaInstance],
) -> None:
    opacity *= max(state.arcs.header.count / 30, 1) ** -0.3
    for index in range(state.arcs.header.count - 1, -1, -1):
        arc = state.arcs.records[index]
        block = state.stat_blocks.records[arc.block_index]
        dx, dy = arc.end_x - arc.x, arc.end_y - arc.y
        length = math.sqrt(dx * dx + dy * dy)
        is_hostile = block.side == Side.HOSTILE
        if is_in_view(view_bounds, arc.x, arc.y, length):
            base_color = danger_color if is_hostile else get_bullet_appearance(appearances, block).color
            color = replace_alpha(base_color, 1 if is_hostile else opacity)
            progress = (state.clock.tick + alpha - arc.spawn_tick) / FADE_OUT_TICKS
            area = add_area(areas, 0, arc.x, arc.y, math.atan2(dy, dx), 0, color, progress)
            area.length = length
            area.seed = (arc.spawn_tick * 7 + length) % 97


@kernel_function
def _build_area_lights(areas: Pool[AreaInstance], lights: Any) -> int:
    light_count = 0
    for index in range(areas.header.count):
        area = areas.records[index]
        light = lights[light_count]
        center_offset = 0 if area.area_shape == AreaShape.CIRCLE else area.length / 2
        intensity = 1 - area.progress
        light.x = area.x + math.cos(area.heading) * center_offset
        light.y = area.y + math.sin(area.heading) * center_offset
        light.radius = 1.5 * max(area.radius, center_offset) + 50
        light.ripple = 0
        light.color = replace_alpha(area.color, (area.color >> 24) / 255 * 0.6 * intensity)
        light_count += 1
        if area.style == ZoneStyle.BLAST and area.area_shape == AreaShape.CIRCLE:
            ripple = lights[light_count]
            ripple.x, ripple.y = light.x, light.y
            ripple.radius = light.radius * (0.5 + 0.7 * area.progress)
            ripple.ripple = 0.7 * intensity + 0.001
            ripple.color = 0
            light_count += 1
    return light_count
