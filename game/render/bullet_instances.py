"""Kernels that build GPU instances from bullets. bullet_instance.glsl unpacks them."""

import math
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from game.content.enums import EmissionForm, Glyph, ModifierMark, TriggerEvent
from game.content.motions import is_ballistic
from game.core.deterministic_math import DT
from game.core.kernel_functions import kernel_function
from game.core.records import (
    INVALID_INDEX,
    Floats,
    Ints,
    Record,
    Table,
    allocate_record,
    allocate_zeros,
    f32,
    to_f32,
    u32,
)
from game.jit.decorators import kernel
from game.jit.simd import MASK_BITS, count_trailing_zeros, get_nonzero_mask
from game.jit.structs import KernelStruct
from game.render.areas import AreaInstance, IndicatorStyle, add_area
from game.render.camera import ViewBounds
from game.render.style import STRETCH_SCALE, BulletAppearanceRecord, get_bullet_appearance, replace_alpha
from game.state.battle_state import BattleState
from game.state.bullets import BATCH_SIZE, CANCELLED_TICK, BulletPool
from game.state.emitters import STYLE_GLYPHS
from game.state.pools import Pool, allocate_pool
from game.state.stat_blocks import StatBlockPool
from gpu.draw_list import LIGHT_DTYPE

BULLET_SPRITE_NAMES = (
    *(f"shot_{glyph.key}" for glyph in Glyph),
    *(f"mark_{mark.key}" for mark in ModifierMark),
    "shot_shadow",
)
"""Indexed by the sprite index of a `BulletInstance`."""
FULL_TRAIL_SPEED = 900
"""The speed at which a trail reaches its maximum length."""
TRAIL_SECONDS = 0.13
POSITION_SCALE = 12
"""Fixed-point steps per world unit. With the bias, 16 bits cover +-2,730 units, well beyond the largest arena."""
POSITION_BIAS = 0x8000
SQRT_RADIUS_SCALE = 512
"""Fixed-point steps per unit of the radius's square root. 16 bits cover radii up to 16,000."""
MIN_DIRECTION_LENGTH = 40
"""The length of the packed direction of a bullet at rest."""
DIRECTION_LENGTH_RANGE = 127 - MIN_DIRECTION_LENGTH
"""What a full-length trail adds to the length of the packed direction, whose components are signed bytes."""

_FIRST_MARK_SPRITE = len(Glyph)
_SHADOW_SPRITE = len(BULLET_SPRITE_NAMES) - 1
_TRIGGER_EVENT_COUNT = len(TriggerEvent)
_PATTERN_GLYPHS = tuple(map(int, STYLE_GLYPHS))
_FADE_TICKS = 6
_MAX_TRIMMED_TRAILS = 20_000  # with more bullets, a trail may extend behind its bullet's spawn position
_LIGHT_COLUMNS, _LIGHT_ROWS = 18, 10
_MAX_LIGHT_SAMPLES = 2048
_LIGHT_RADIUS_FRACTION = 0.17  # of the view's half diagonal
_HALF_INTENSITY_WEIGHT = 30  # the sum of bullet radii at which a cell's light has half its maximum intensity


class TrailInstance(Record):
    """An instance for trail.vert. It is packed into 12 bytes, because a frame may have a million."""

    position: u32  # x in the low 16 bits and y in the high 16, scaled by `POSITION_SCALE`, plus `POSITION_BIAS`
    color: u32
    direction_radius: u32  # signed bytes for the direction's x and y, then 16 bits of sqrt(radius)


class BulletInstance(TrailInstance):
    """An instance for bullet.vert and hostile_bullet.vert."""

    sprite_stretch: u32  # the sprite index in the low byte, then the stretch times `STRETCH_SCALE`


class TrailBatch(Record):
    """Scratch columns for one batch of bullets: the trail fields that need no stat block lookup."""

    length_fraction: Annotated[Floats, (np.float32, BATCH_SIZE)]
    position: Annotated[Ints, (np.int32, BATCH_SIZE)]
    opacity: Annotated[Ints, (np.int32, BATCH_SIZE)]  # in the alpha byte of a packed color
    direction_radius: Annotated[Ints, (np.int32, BATCH_SIZE)]
    is_visible: Annotated[NDArray[np.uint8], (np.uint8, BATCH_SIZE)]


class BulletBuffers(KernelStruct):
    trails: Pool[TrailInstance]
    bullet_indices: Ints  # the bullet index of each trail
    block_colors: Ints  # the packed color of each stat block; alpha is 255 for lobs, which never fade, and otherwise 0
    bodies: Pool[BulletInstance]
    marks: Pool[BulletInstance]
    shadows: Pool[BulletInstance]
    landing_markers: Pool[AreaInstance]
    lights: Any  # records of `LIGHT_DTYPE`
    light_cells: Floats  # scratch, per cell: the total weight, then the weighted sums of x, y, red, green and blue
    trail_batch: TrailBatch


def allocate_bullet_buffers(capacity: int, block_capacity: int) -> BulletBuffers:
    cell_count = _LIGHT_COLUMNS * _LIGHT_ROWS
    return BulletBuffers(
        trails=allocate_pool(TrailInstance, capacity),
        bullet_indices=allocate_zeros(capacity, np.int32),
        block_colors=allocate_zeros(block_capacity, np.int32),
        bodies=allocate_pool(BulletInstance, capacity),
        marks=allocate_pool(BulletInstance, 2 * capacity),
        shadows=allocate_pool(BulletInstance, capacity),
        landing_markers=allocate_pool(AreaInstance, capacity + 1),
        lights=np.zeros(cell_count, LIGHT_DTYPE),
        light_cells=np.zeros((cell_count, 6), np.float32),
        trail_batch=allocate_record(TrailBatch),
    )


@kernel
def build_trail_instances(
    state: BattleState,
    bullets: BulletPool,
    appearances: Table[BulletAppearanceRecord],
    view_bounds: ViewBounds,
    alpha: float,
    buffers: BulletBuffers,
) -> int:
    """Fill `buffers.trails` with a trail for each visible bullet, and return their count."""
    trail_batch = buffers.trail_batch
    visible_count = 0
    _compute_block_colors(state.stat_blocks, bullets, appearances, buffers.block_colors)
    for batch_start in range(0, bullets.header.count, BATCH_SIZE):
        batch_size = min(BATCH_SIZE, bullets.header.count - batch_start)
        _compute_trail_batch(bullets, batch_start, batch_size, view_bounds, state.clock.tick, alpha, trail_batch)
        for word_start in range(0, batch_size, MASK_BITS):
            visibility_mask = get_nonzero_mask(trail_batch.is_visible, word_start)
            while visibility_mask:
                batch_index = word_start + count_trailing_zeros(visibility_mask)
                visibility_mask &= visibility_mask - 1
                index = batch_start + batch_index
                trail = buffers.trails.records[visible_count]
                block_color = buffers.block_colors[bullets.block_index[index]]
                buffers.bullet_indices[visible_count] = index
                trail.position = trail_batch.position[batch_index]
                trail.direction_radius = trail_batch.direction_radius[batch_index]
                trail.color = block_color | trail_batch.opacity[batch_index]
                if block_color < 0:  # the alpha byte is set: a lob
                    _apply_lob_height(trail, bullets, index, state.clock.tick + alpha)
                visible_count += 1
    buffers.trails.header.count = visible_count
    return visible_count


@kernel_function
def _compute_block_colors(
    blocks: StatBlockPool, bullets: BulletPool, appearances: Table[BulletAppearanceRecord], block_colors: Ints
) -> None:
    """Update `block_colors` by iterating over the stat blocks or the bullets, whichever are fewer."""
    for index in range(min(bullets.header.count, blocks.header.count)):
        block_index = bullets.block_index[index] if bullets.header.count < blocks.header.count else index
        block = blocks.records[block_index]
        color = get_bullet_appearance(appearances, block).color
        block_colors[block_index] = color | (255 << 24 if is_ballistic(int(block.motion)) else 0)


@kernel_function
def _compute_trail_batch(
    bullets: BulletPool,
    batch_start: int,
    batch_size: int,
    view_bounds: ViewBounds,
    tick: int,
    alpha: float,
    trail_batch: TrailBatch,
) -> None:
    """Fill `trail_batch` for the bullets from `batch_start`. The loops are branch-free, so that they vectorize."""
    kinematics = bullets.kinematics
    rewind_seconds = to_f32((1 - alpha) * DT)
    center_x, center_y = to_f32(view_bounds.x), to_f32(view_bounds.y)
    half_width, half_height = to_f32(view_bounds.half_width), to_f32(view_bounds.half_height)
    for batch_index in range(batch_size):
        speed = kinematics.speed[batch_start + batch_index]
        trail_batch.length_fraction[batch_index] = min(speed * to_f32(1 / FULL_TRAIL_SPEED), to_f32(1))
    for batch_index in range(batch_size if bullets.header.count <= _MAX_TRIMMED_TRAILS else 0):
        age_ticks = to_f32(tick - bullets.records[batch_start + batch_index].spawn_tick + alpha)
        age_fraction = min(age_ticks * to_f32(DT / TRAIL_SECONDS), to_f32(1))
        trail_batch.length_fraction[batch_index] *= age_fraction * age_fraction
    for batch_index in range(batch_size):
        index = batch_start + batch_index
        dx, dy = kinematics.dx[index], kinematics.dy[index]
        radius = bullets.radius[index]
        rewind_distance = kinematics.speed[index] * rewind_seconds
        x, y = kinematics.x[index] - dx * rewind_distance, kinematics.y[index] - dy * rewind_distance
        length_fraction = trail_batch.length_fraction[batch_index]
        length = to_f32(MIN_DIRECTION_LENGTH) + to_f32(DIRECTION_LENGTH_RANGE) * length_fraction
        trail_batch.position[batch_index] = _encode_coordinate(x) | _encode_coordinate(y) << 16
        radius_bits = np.int32(min(math.sqrt(radius) * to_f32(SQRT_RADIUS_SCALE), to_f32(0xFFFF))) << 16
        direction_bits = np.int32(dx * length) & 255 | (np.int32(dy * length) & 255) << 8
        trail_batch.direction_radius[batch_index] = direction_bits | radius_bits
        cull_distance_x, cull_distance_y = half_width + to_f32(8) * radius, half_height + to_f32(8) * radius
        may_rise = bullets.wake_tick[index] <= tick + 1  # true for lobs, which may rise into view from below
        is_visible = (
            (abs(x - center_x) < cull_distance_x)
            & (center_y - y < cull_distance_y)
            & (may_rise | (y - center_y < cull_distance_y))
        )
        trail_batch.is_visible[batch_index] = is_visible & (bullets.end_tick[index] != CANCELLED_TICK)
        remaining_ticks = max(bullets.end_tick[index] - tick + 1, 0)
        trail_batch.opacity[batch_index] = min(remaining_ticks * (256 // _FADE_TICKS + 1), 255) << 24
    for batch_index in range(batch_size, BATCH_SIZE):
        trail_batch.is_visible[batch_index] = 0


@kernel_function
def _encode_coordinate(coordinate: f32) -> int:
    biased = coordinate * to_f32(POSITION_SCALE) + to_f32(POSITION_BIAS + 0.5)
    return int(np.int32(min(max(biased, to_f32(0)), to_f32(0xFFFF))))


@kernel_function
def _decode_coordinate(encoded: int) -> float:
    return ((encoded & 0xFFFF) - POSITION_BIAS) * (1 / POSITION_SCALE)


@kernel_function
def _apply_lob_height(trail: TrailInstance, bullets: BulletPool, index: int, render_tick: float) -> None:
    bullet = bullets.records[index]
    progress = (render_tick - bullet.spawn_tick) / max(bullets.end_tick[index] - bullet.spawn_tick + 1, 1)
    height = 4 * bullet.phase * max(progress * (1 - progress), 0)
    _set_position_y(trail, _decode_coordinate(trail.position >> 16) - height)


@kernel_function
def _set_position_y(trail: TrailInstance, y: float) -> None:
    trail.position = trail.position & 0xFFFF | _encode_coordinate(y) << 16


@kernel
def build_sprite_instances(
    state: BattleState,
    bullets: BulletPool,
    appearances: Table[BulletAppearanceRecord],
    alpha: float,
    buffers: BulletBuffers,
) -> None:
    """Add a body and up to two marks for each trail in `buffers`, and a shadow for each lob.

    More marks would be illegible. The ring, which indicates a payload, has priority.
    """
    buffers.bodies.header.count = buffers.marks.header.count = buffers.shadows.header.count = 0
    for trail_index in range(buffers.trails.header.count):
        index = buffers.bullet_indices[trail_index]
        trail = buffers.trails.records[trail_index]
        block = state.stat_blocks.records[bullets.block_index[index]]
        appearance = get_bullet_appearance(appearances, block)
        is_pattern = block.form == EmissionForm.PATTERN
        glyph = _PATTERN_GLYPHS[bullets.records[index].style] if is_pattern else appearance.glyph
        _add_sprite_instance(buffers.bodies, trail, glyph, appearance.stretch)
        mark_bits = block.mark_mask
        ring_bit = 1 << ModifierMark.RING
        for trigger_event in range(_TRIGGER_EVENT_COUNT):
            mark_bits |= ring_bit if block.payload_addresses[trigger_event] != INVALID_INDEX else 0
        for _ in range(2):
            if mark_bits:
                mark = count_trailing_zeros(ring_bit if mark_bits & ring_bit else mark_bits)
                _add_sprite_instance(buffers.marks, trail, _FIRST_MARK_SPRITE + mark, STRETCH_SCALE)
                mark_bits ^= 1 << mark
        if is_ballistic(bullets.records[index].motion):
            shadow = _add_sprite_instance(buffers.shadows, trail, _SHADOW_SPRITE, STRETCH_SCALE)
            kinematics = bullets.kinematics
            ground_y = kinematics.y[index] - kinematics.dy[index] * kinematics.speed[index] * (1 - alpha) * DT
            _set_position_y(shadow, ground_y)
            shadow.color = replace_alpha(0, 0.8)
            shadow.direction_radius = shadow.direction_radius & ~0xFFFF | 127  # facing +x


@kernel_function
def _add_sprite_instance(
    instances: Pool[BulletInstance], trail: TrailInstance, sprite_index: int, stretch: int
) -> BulletInstance:
    instance = instances.records[instances.header.count]
    instance.position = trail.position
    instance.color = trail.color
    instance.direction_radius = trail.direction_radius
    instance.sprite_stretch = sprite_index | stretch << 8
    instances.header.count += 1
    return instance


@kernel
def build_landing_markers(state: BattleState, color: int, markers: Pool[AreaInstance]) -> None:
    """Fill `markers` with the landing areas of all hostile lobs, including those out of view."""
    bullets = state.hostile_bullets
    kinematics = state.hostile_bullets.kinematics
    blocks = state.stat_blocks.records
    markers.header.count = 0
    for index in range(bullets.header.count):
        if is_ballistic(bullets.records[index].motion) and bullets.end_tick[index] != CANCELLED_TICK:
            block = blocks[bullets.block_index[index]]
            remaining_ticks = bullets.end_tick[index] - state.clock.tick
            end_radius = 24.0 if block.on_end == INVALID_INDEX else blocks[block.on_end].radius
            radius = max(block.blast, end_radius) * block.area
            remaining_distance = kinematics.speed[index] * remaining_ticks * DT
            x = kinematics.x[index] + kinematics.dx[index] * remaining_distance
            y = kinematics.y[index] + kinematics.dy[index] * remaining_distance
            progress = 1 - remaining_ticks / max(bullets.end_tick[index] - bullets.records[index].spawn_tick, 1)
            add_area(markers, IndicatorStyle.LANDING, x, y, 0, radius, color, progress)


@kernel
def build_light_instances(buffers: BulletBuffers, view_bounds: ViewBounds, strength: float) -> int:
    """Sample the trails into a coarse grid, write one light per occupied cell, and return the light count."""
    cells = buffers.light_cells
    stride = buffers.trails.header.count // _MAX_LIGHT_SAMPLES + 1
    columns_per_unit = _LIGHT_COLUMNS / 2 / view_bounds.half_width
    rows_per_unit = _LIGHT_ROWS / 2 / view_bounds.half_height
    for index in range(0, buffers.trails.header.count, stride):
        trail = buffers.trails.records[index]
        x, y = _decode_coordinate(trail.position), _decode_coordinate(trail.position >> 16)
        column = int((x - view_bounds.x) * columns_per_unit + _LIGHT_COLUMNS / 2)
        row = int((y - view_bounds.y) * rows_per_unit + _LIGHT_ROWS / 2)
        cell = min(max(row, 0), _LIGHT_ROWS - 1) * _LIGHT_COLUMNS + min(max(column, 0), _LIGHT_COLUMNS - 1)
        radius = ((trail.direction_radius >> 16) * (1 / SQRT_RADIUS_SCALE)) ** 2
        weight = stride * radius * (trail.color >> 24) * (1 / 255)
        cells[cell, 0] += weight
        cells[cell, 1] += weight * x
        cells[cell, 2] += weight * y
        for channel in range(3):
            cells[cell, 3 + channel] += weight * (trail.color >> 8 * channel & 255)
    light_count = 0
    for cell in range(len(cells)):
        weight = cells[cell, 0]
        if weight > 0:
            light = buffers.lights[light_count]
            light_count += 1
            light.x, light.y = cells[cell, 1] / weight, cells[cell, 2] / weight
            light.radius = _LIGHT_RADIUS_FRACTION * math.sqrt(view_bounds.half_width**2 + view_bounds.half_height**2)
            light.color = replace_alpha(0, strength * weight / (weight + _HALF_INTENSITY_WEIGHT))
            for channel in range(3):
                light.color |= int(cells[cell, 3 + channel] / weight) << 8 * channel
        for component in range(6):
            cells[cell, component] = 0
    return light_count
