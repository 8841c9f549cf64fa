"""The kernel that builds GPU instances from units, sorted back to front."""

from typing import Any

import numpy as np

from game.content.model import ContentModel
from game.core.deterministic_math import DT
from game.core.kernel_functions import kernel_function
from game.core.records import INVALID_INDEX, Ints, Record, Table, allocate_table, allocate_zeros, flag, i32, u32
from game.jit.decorators import kernel
from game.jit.structs import KernelStruct
from game.render.areas import AreaInstance
from game.render.camera import ViewBounds, is_in_view
from game.render.poses import UNIT_SPRITE_SCALE, UnitPose
from game.render.telegraphs import build_telegraph_specs
from game.render.tints import StatusTints, TintState, compute_flash_strength
from game.render.unit_indicators import UnitIndicators, add_indicators, clear_indicators, dim_barriers
from game.state.battle_state import BattleState
from game.state.pools import allocate_pool
from game.state.units import PLAYER_SLOT, LifecycleState, Unit
from gpu.sprite_cache import ANIMATED_SPRITE_DTYPE

MAX_SIMPLE_PIECES = 8
"""Sprites with more pieces have their own draw call, because all instances of a call have the same quad count."""

_SPAWN_SCALE_TICKS = 10
_MAX_FULL_FLASH_RADIUS = 36.0  # larger units get weaker flashes and tints, so that a boss keeps its own colors
_DEPTH_BUCKET_COUNT = 512
"""Units are depth-sorted by counting sort, into this many horizontal bands of the view."""
_TELEGRAPH_CULL_MARGIN = 800


class UnitAppearance(Record):
    """How one kind of unit is drawn."""

    rig_index: i32
    piece_count: i32  # 0 until the rig is loaded
    body_color: u32  # packed
    accent_color: u32
    needs_rig: flag  # set when a unit of this kind is visible and the rig is not loaded


class UnitBuffers(KernelStruct):
    poses: Table[UnitPose]
    appearances: Table[UnitAppearance]
    instances: Any  # records of `ANIMATED_SPRITE_DTYPE`: the simple sprites, then the complex ones
    indicators: UnitIndicators
    unsorted_instances: Any  # scratch
    bucket_indices: Ints  # the depth bucket of each unsorted instance
    bucket_ends: Ints  # the end index in `instances` of each bucket: those of simple sprites, then of complex ones


def allocate_unit_buffers(model: ContentModel, slot_count: int) -> UnitBuffers:
    telegraph_specs = build_telegraph_specs(model)
    max_area_count = min(int(telegraph_specs["area_count"].max(initial=0)), 16)
    indicators = UnitIndicators(
        telegraph_specs=telegraph_specs,
        underlays=allocate_pool(AreaInstance, 2 * slot_count),
        overlays=allocate_pool(AreaInstance, 2 * slot_count),
        health_bars=allocate_pool(AreaInstance, slot_count),
        telegraphs=allocate_pool(AreaInstance, slot_count * (2 + max_area_count)),
    )
    return UnitBuffers(
        poses=allocate_table(UnitPose, slot_count),
        appearances=allocate_table(UnitAppearance, len(model.unit_variants)),
        instances=allocate_zeros(slot_count, ANIMATED_SPRITE_DTYPE),
        indicators=indicators,
        unsorted_instances=allocate_zeros(slot_count, ANIMATED_SPRITE_DTYPE),
        bucket_indices=np.zeros(slot_count, np.int32),
        bucket_ends=np.zeros(2 * _DEPTH_BUCKET_COUNT, np.int32),
    )


@kernel
def build_unit_instances(
    state: BattleState,
    buffers: UnitBuffers,
    view_bounds: ViewBounds,
    alpha: float,
    tint_states: Table[TintState],
    status_tints: StatusTints,
    effect_time: float,
    flash_intensity: float,
    danger_color: int,
) -> tuple[int, int, int, int]:
    """Fill `buffers` with the sprites and indicators of all visible units except the player.

    Returns the count and the maximum piece count of the simple sprites, then the same for all sprites.
    The first value is `INVALID_INDEX` if an appearance has `needs_rig` set.
    """
    clear_indicators(buffers.indicators)
    render_tick = state.clock.tick + alpha
    top = view_bounds.y - view_bounds.half_height
    buckets_per_unit = _DEPTH_BUCKET_COUNT / (2 * view_bounds.half_height)
    visible_count = max_simple_pieces = max_pieces = 0
    has_missing_rig = False
    for slot in range(PLAYER_SLOT + 1, state.units.header.count):
        unit = state.units.records[slot]
        if unit.lifecycle != LifecycleState.ACTIVE and unit.lifecycle != LifecycleState.SPAWNING:
            continue
        cull_margin = 3 * unit.radius + (0 if unit.skill_index == INVALID_INDEX else _TELEGRAPH_CULL_MARGIN)
        if not is_in_view(view_bounds, unit.x, unit.y, cull_margin):
            continue
        instance = buffers.unsorted_instances[visible_count]
        appearance = buffers.appearances[unit.kind]
        pose = buffers.poses[slot]
        _write_pose(instance, unit, pose, appearance, render_tick, alpha)
        _write_tint(instance, unit, pose, tint_states[slot], status_tints, effect_time, flash_intensity)
        x, y = instance.x, instance.y
        add_indicators(
            buffers.indicators, unit, x, y, instance.radius, instance.accent_color, render_tick, danger_color
        )
        is_simple = appearance.piece_count <= MAX_SIMPLE_PIECES
        bucket = min(max(int((unit.y - top) * buckets_per_unit), 0), _DEPTH_BUCKET_COUNT - 1)
        buffers.bucket_indices[visible_count] = bucket + (0 if is_simple else _DEPTH_BUCKET_COUNT)
        visible_count += 1
        max_simple_pieces = max(max_simple_pieces, appearance.piece_count * is_simple)
        max_pieces = max(max_pieces, appearance.piece_count)
        if appearance.piece_count == 0:
            appearance.needs_rig = True
            has_missing_rig = True
    dim_barriers(buffers.indicators)
    _sort_by_depth(buffers, visible_count)
    simple_count = INVALID_INDEX if has_missing_rig else int(buffers.bucket_ends[_DEPTH_BUCKET_COUNT - 1])
    return simple_count, max_simple_pieces, visible_count, max_pieces


@kernel_function
def _sort_by_depth(buffers: UnitBuffers, count: int) -> None:
    """Counting-sort the first `count` of `unsorted_instances` into `instances`, by `bucket_indices`."""
    for bucket in range(2 * _DEPTH_BUCKET_COUNT):
        buffers.bucket_ends[bucket] = 0
    for index in range(count):
        buffers.bucket_ends[buffers.bucket_indices[index]] += 1
    offset = 0
    for bucket in range(2 * _DEPTH_BUCKET_COUNT):
        bucket_size = buffers.bucket_ends[bucket]
        buffers.bucket_ends[bucket] = offset
        offset += bucket_size
    for index in range(count):
        bucket = buffers.bucket_indices[index]
        buffers.instances[buffers.bucket_ends[bucket]] = buffers.unsorted_instances[index]
        buffers.bucket_ends[bucket] += 1


@kernel_function
def _write_pose(
    instance: Any, unit: Unit, pose: UnitPose, appearance: UnitAppearance, render_tick: float, alpha: float
) -> None:
    instance.rig_index = appearance.rig_index
    instance.body_color = appearance.body_color
    instance.accent_color = appearance.accent_color
    spawn_progress = (
        min((render_tick - unit.spawn_tick + 2) * (1 / _SPAWN_SCALE_TICKS), 1) if unit.spawn_tick > 1 else 1.0
    )
    instance.x = unit.previous_x + (unit.x - unit.previous_x) * alpha
    instance.y = unit.previous_y + (unit.y - unit.previous_y) * alpha
    scale = (
        0
        if unit.lifecycle == LifecycleState.SPAWNING
        else UNIT_SPRITE_SCALE * spawn_progress * (2 - spawn_progress) * (1 + pose.spring_offset)
    )
    instance.radius = unit.radius * scale
    instance.facing_x, instance.facing_y = unit.facing_x, unit.facing_y
    instance.animation_time = pose.animation_time + alpha * DT * unit.speed_multiplier
    instance.gait_phase = pose.gait_phase + alpha * pose.gait_phase_per_tick
    instance.gait_weight = pose.gait_weight
    instance.windup = pose.windup
    instance.squash = 0.5 * pose.spring_offset - 0.06 * pose.windup


@kernel_function
def _write_tint(
    instance: Any,
    unit: Unit,
    pose: UnitPose,
    tint_state: TintState,
    status_tints: StatusTints,
    effect_time: float,
    flash_intensity: float,
) -> None:
    instance.flash_color = 0
    instance.flash_boost = 1.3
    size_factor = _MAX_FULL_FLASH_RADIUS / unit.radius if unit.radius > _MAX_FULL_FLASH_RADIUS else 1.0
    for index in range(len(status_tints.statuses) if unit.status_mask else 0):
        if unit.status_mask >> status_tints.statuses[index] & 1:
            instance.flash_color = _scale_packed_alpha(status_tints.colors[index], size_factor**3)
    if tint_state.unit_handle == unit.handle:
        if tint_state.tint_color and effect_time < tint_state.tint_end_time:
            instance.flash_color = _scale_packed_alpha(tint_state.tint_color, size_factor**3)
        flash_strength = compute_flash_strength(tint_state, effect_time) / max(pose.recent_hits, 1)
        if flash_strength > (0.5 if instance.flash_color else 0.0):
            opacity = flash_intensity * flash_strength * size_factor
            instance.flash_color = _scale_packed_alpha(tint_state.flash_color, opacity)
            instance.flash_boost = tint_state.flash_boost


@kernel_function
def _scale_packed_alpha(color: int, factor: float) -> int:
    return color & 0xFFFFFF | int((color >> 24) * factor) << 24
