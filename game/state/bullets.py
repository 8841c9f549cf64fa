"""The dense bullet pool: a column for each field that every tick reads, and a `Bullet` record for the rest."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from game.core.deterministic_math import DT, cos_sin
from game.core.kernel_functions import kernel_function
from game.core.records import (
    INVALID_INDEX,
    CacheAlignedRecord,
    Floats,
    Ints,
    Record,
    Table,
    allocate_record,
    allocate_table,
    allocate_zeros,
    f32,
    f64,
    flag,
    i16,
    i32,
    i64,
    to_f32,
    u8,
)
from game.jit.simd import MASK_BITS, count_trailing_zeros, get_nonzero_mask, prefetch
from game.jit.structs import KernelStruct
from game.state.grid import UnitPosition
from game.state.pools import PoolHeader, create_free_list

MAX_HIT_HISTORY = 32
BATCH_SIZE = 9 * MASK_BITS
SWAY_CACHE_SIZE = 256
PREFETCH_DISTANCE = 12
"""How many bullets ahead a loop over `selected_indices` prefetches records."""
CANCELLED_TICK = -1
"""An `end_tick` value: the bullet is removed without colliding or firing triggers."""


class BulletKinematics(KernelStruct):
    """The columns that an integrator reads. It writes `x`, `y`, `dx`, `dy` and `speed`."""

    x: Floats
    y: Floats
    dx: Floats  # with `dy`: the heading, a unit vector
    dy: Floats
    speed: Floats  # pixels per second
    accel: Floats  # pixels per second squared, along the heading
    turn_cos: Floats  # with `turn_sin`: the rotation per tick, or its maximum if there is a target
    turn_sin: Floats
    target_slot: Ints  # unit slot, or INVALID_INDEX


class Bullet(CacheAlignedRecord):
    serial: i64
    spawn_tick: i32  # first tick of its life
    next_search_tick: i32  # next homing target search, or NEVER
    multiplier: f32  # damage factor accumulated from bounces, pierces and splitting
    ignored_handle: i32  # the unit whose hit spawned this bullet, or INVALID_INDEX
    history_index: i32  # row of `BulletPool.hit_history`, or INVALID_INDEX
    anchor_handle: i32  # the unit that it orbits or returns to; if INVALID_INDEX, (`anchor_x`, `anchor_y`) is fixed
    anchor_x: f32
    anchor_y: f32
    phase: f32  # orbit: angle in radians; wave: initial sway direction, 1 or -1; lob: arc height
    mover_index: i32  # the BulletML mover that steers it, or INVALID_INDEX
    history_length: i16
    remaining_pierces: u8
    remaining_bounces: u8
    remaining_ricochets: u8
    motion: u8
    style: u8  # BulletMLStyle, for pattern bullets
    is_shard: flag  # spawned by a split, and cannot split again


class BulletBatch(Record):
    """Scratch arrays for loops over all bullets, which process `BATCH_SIZE` at a time to stay in the L1 cache."""

    # Steering: the target's position, then its direction and squared distance. Collision: the path's bounding circle.
    x: Annotated[Floats, (np.float32, BATCH_SIZE)]
    y: Annotated[Floats, (np.float32, BATCH_SIZE)]
    radius: Annotated[Floats, (np.float32, BATCH_SIZE)]
    cell: Annotated[Ints, (np.int32, BATCH_SIZE)]
    # The result of `compute_cell_range`, for circles that span several cells.
    first_cell: Annotated[Ints, (np.int32, BATCH_SIZE)]
    column_span: Annotated[Ints, (np.int32, BATCH_SIZE)]
    row_offset: Annotated[Ints, (np.int32, BATCH_SIZE)]
    is_expiring: Annotated[NDArray[np.uint8], (np.uint8, BATCH_SIZE)]
    overlap_mask: Annotated[NDArray[np.uint8], (np.uint8, BATCH_SIZE)]  # one bit per cell entry that the circle touches
    is_selected: Annotated[NDArray[np.uint8], (np.uint8, BATCH_SIZE)]  # input of `select_flagged_bullets`
    turn_rate: f64  # cache key of `turn_cos` and `turn_sin`: consecutive bullets usually share a turn rate
    turn_cos: f32
    turn_sin: f32


class SwayRotation(Record):
    """A cached per-tick rotation for wave motion, shared by all bullets with the same `sway` and age."""

    sway: f32
    age_ticks: i32
    cos: f64  # 0 in an unused record
    sin: f64


class BulletPoolHeader(PoolHeader):
    free_history_count: i64  # number of entries in `history_free_list`
    search_cursor: i64  # bullet index at which target searches resume after `search_limit` was reached
    has_growing_bullets: flag  # false if no bullet has a nonzero `growth`


class BulletPool(KernelStruct):
    kinematics: BulletKinematics
    radius: Floats
    end_tick: Ints  # last tick of its life
    wake_tick: Ints  # next controller update; negated while a target search is deferred
    block_index: Ints
    columns: Ints  # [column, bullet]: the storage of all the fields above, in declaration order
    target_positions: Table[UnitPosition]  # the opposing grid's `positions`, indexed by `target_slot` + 1
    records: Table[Bullet]
    hit_history: Ints  # [history_index, MAX_HIT_HISTORY]: handles of the units that a piercing or bouncing bullet hit
    history_free_list: Ints
    selected_indices: Ints  # scratch: ascending indices of the bullets that the current stage processes
    batch: BulletBatch
    sway_cache: Table[SwayRotation]  # indexed by age modulo SWAY_CACHE_SIZE
    header: BulletPoolHeader


def allocate_bullet_pool(capacity: int, target_positions: Table[UnitPosition]) -> BulletPool:
    # An odd number of cache lines: columns a power of two apart would map to the same cache sets.
    stride = (capacity // 16 | 1) * 16 + 32
    columns = allocate_zeros((len(BulletKinematics.get_field_names()) + 4) * stride, np.int32).reshape(-1, stride)
    *float_columns, target_slot, radius, end_tick, wake_tick, block_index = columns[:, :capacity]
    x, y, dx, dy, speed, accel, turn_cos, turn_sin = (column.view(np.float32) for column in float_columns)
    header = allocate_record(BulletPoolHeader)
    header.free_history_count = capacity
    return BulletPool(
        kinematics=BulletKinematics(x, y, dx, dy, speed, accel, turn_cos, turn_sin, target_slot),
        radius=radius.view(np.float32),
        end_tick=end_tick,
        wake_tick=wake_tick,
        block_index=block_index,
        columns=columns,
        target_positions=target_positions,
        records=allocate_table(Bullet, capacity),
        hit_history=allocate_zeros(capacity * MAX_HIT_HISTORY, np.int32).reshape(-1, MAX_HIT_HISTORY),
        history_free_list=create_free_list(capacity),
        selected_indices=allocate_zeros(capacity, np.int32),
        batch=allocate_record(BulletBatch),
        sway_cache=allocate_table(SwayRotation, SWAY_CACHE_SIZE),
        header=header,
    )


@kernel_function
def select_flagged_bullets(bullets: BulletPool, selected_count: int, batch_start: int, batch_size: int) -> int:
    """Append the bullets flagged in `batch.is_selected` to `selected_indices`, and return the new `selected_count`.

    The flags are set in a separate loop, because a store with a data-dependent address stalls later loads.
    """
    for start in range(0, batch_size, MASK_BITS):
        mask = get_nonzero_mask(bullets.batch.is_selected, start)
        while mask and start + count_trailing_zeros(mask) < batch_size:
            bullets.selected_indices[selected_count] = batch_start + start + count_trailing_zeros(mask)
            selected_count += 1
            mask &= mask - 1
    return selected_count


@kernel_function
def remove_selected_bullets(bullets: BulletPool, count: int) -> None:
    """Swap-remove the bullets in `selected_indices[:count]`, which must be ascending.

    Iterating backwards guarantees that the bullet swapped in is never one that is still to be removed.
    """
    header = bullets.header
    selected = bullets.selected_indices
    header.count -= count
    remaining_count = header.count
    for index in range(count - 1, -1, -1):
        prefetch(bullets.records, selected[max(index - PREFETCH_DISTANCE, 0)], 0)
        history_index = bullets.records[selected[index]].history_index
        if history_index != INVALID_INDEX:
            bullets.history_free_list[header.free_history_count] = history_index
            header.free_history_count += 1
        bullets.records[selected[index]] = bullets.records[remaining_count + index]
    for column in range(len(bullets.columns)):
        for index in range(count - 1, -1, -1):
            bullets.columns[column, selected[index]] = bullets.columns[column, remaining_count + index]


@kernel_function
def append_hit_history(bullets: BulletPool, index: int, handle: int) -> None:
    """Record that the bullet hit the unit `handle`, so that it never hits or targets that unit again."""
    bullet = bullets.records[index]
    if bullet.history_index == INVALID_INDEX:
        bullets.header.free_history_count -= 1
        bullet.history_index = bullets.history_free_list[bullets.header.free_history_count]
    bullets.hit_history[bullet.history_index, bullet.history_length] = handle
    bullet.history_length += 1


@kernel_function
def should_ignore_unit(bullets: BulletPool, index: int, handle: int) -> bool:
    """Return whether the unit `handle` is the bullet's `ignored_handle` or is in its hit history."""
    bullet = bullets.records[index]
    is_ignored = bullet.ignored_handle == handle
    for history_offset in range(bullet.history_length):
        is_ignored |= bullets.hit_history[bullet.history_index, history_offset] == handle
    return is_ignored


@kernel_function
def prefetch_hit_history(bullets: BulletPool, index: int) -> None:
    if bullets.header.free_history_count < len(bullets.records):
        prefetch(bullets.hit_history, max(bullets.records[index].history_index, 0) * MAX_HIT_HISTORY, 0)


@kernel_function
def set_steering(bullets: BulletPool, index: int, target_slot: int, turn_rate: float) -> None:
    """Turn toward `target_slot` at up to `turn_rate` radians per second, or at exactly that rate without a target."""
    kinematics = bullets.kinematics
    batch = bullets.batch
    kinematics.target_slot[index] = target_slot
    if turn_rate and turn_rate != batch.turn_rate:
        batch.turn_rate = turn_rate
        batch.turn_cos, batch.turn_sin = cos_sin(turn_rate * DT)
    kinematics.turn_cos[index] = batch.turn_cos if turn_rate else to_f32(1)
    kinematics.turn_sin[index] = batch.turn_sin if turn_rate else to_f32(0)
