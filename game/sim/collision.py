"""Sweeps each bullet along this tick's path, resolves its hits, and removes the bullets that have ended."""

from game.content.enums import TriggerEvent
from game.content.motions import can_collide, is_orbiting
from game.core.deterministic_math import DT, normalize_vector
from game.core.kernel_functions import kernel_function
from game.core.records import CACHE_LINE, INVALID_INDEX, Table, to_f32
from game.core.rng import hash_combine
from game.jit.decorators import kernel
from game.jit.simd import LANES, count_trailing_zeros, find_circle_overlaps, prefetch
from game.sim.battle import Battle
from game.sim.damage import apply_hit
from game.sim.motion_control import clear_target, exit_orbit, set_target
from game.sim.narrowphase import SweptPath, find_contacts
from game.state.battle_state import BattleState, CombatContext
from game.state.bullets import (
    BATCH_SIZE,
    CANCELLED_TICK,
    MAX_HIT_HISTORY,
    BulletBatch,
    BulletPool,
    append_hit_history,
    prefetch_hit_history,
    remove_selected_bullets,
    select_flagged_bullets,
)
from game.state.clock import Clock
from game.state.events import EventKind, emit_event
from game.state.grid import (
    BROADPHASE_TOLERANCE,
    CELL_MARGIN,
    GridLayout,
    SpatialGrid,
    compute_bounds_distance,
    get_grid_column,
    get_grid_row,
)
from game.state.grid_queries import (
    begin_bullet_query,
    build_column_sums,
    compute_cell_range,
    find_nearest_unit,
    has_units_in_cells,
    unpack_score,
)
from game.state.queues import Impact, enqueue_impact
from game.state.stat_blocks import StatBlock, prefetch_stat_block
from game.state.units import HIT_PREFETCH_BYTES, SIDE_COUNT, SLOT_MASK, Unit

DESPAWN_MARGIN = 300.0
"""Distance outside the walls, in pixels, at which a bullet is removed."""
MAX_BULLET_SPEED = 20_000.0

_HALF_TICK_SECONDS = to_f32(DT / 2)
_HISTORY_PREFETCH_DISTANCE = 4
_CONTINUED, _BOUNCED, _DESTROYED = range(3)


def resolve_collisions(battle: Battle) -> None:
    _resolve_collisions(battle.state)


@kernel
def _resolve_collisions(state: BattleState) -> None:
    for side in range(SIDE_COUNT):
        _resolve_side_collisions(state, side)


@kernel_function
def _resolve_side_collisions(state: BattleState, side: int) -> None:
    """Select the bullets that may hit or expire with a broadphase test, and resolve them.

    Each batch is resolved and compacted while it is in the cache. Batches run from last to first, so a bullet swapped
    into a gap has already been processed.
    """
    bullets = state.bullet_pools[side]
    batch = bullets.batch
    selected = bullets.selected_indices
    opposing_grid = state.grids[1 - side]
    blocks = state.stat_blocks.records
    combat = state.combat
    bullet_count = bullets.header.count
    has_column_sums = False
    for batch_start in range((bullet_count - 1) // BATCH_SIZE * BATCH_SIZE, -1, -BATCH_SIZE):
        batch_size = min(BATCH_SIZE, bullet_count - batch_start)
        multi_cell_count = _compute_bounding_circles(
            bullets, batch_start, batch_size, opposing_grid.layout, combat.clock
        )
        if multi_cell_count < batch_size:
            _test_single_cell_bounds(batch, batch_size, opposing_grid)
        if multi_cell_count:
            if not has_column_sums:
                build_column_sums(opposing_grid)
            has_column_sums = True
            _test_multi_cell_bounds(batch, batch_size, opposing_grid)
        for offset in range(batch_size):
            batch.is_selected[offset] = batch.overlap_mask[offset] | batch.is_expiring[offset]
        selected_count = select_flagged_bullets(bullets, 0, batch_start, batch_size)
        for offset in range(selected_count):
            _prefetch_collision_data(bullets, selected[offset], batch_start, opposing_grid, blocks, combat.units)
        ended_count = 0
        for offset in range(selected_count):
            index = selected[offset]
            prefetch_hit_history(bullets, selected[min(offset + _HISTORY_PREFETCH_DISTANCE, selected_count - 1)])
            block = blocks[bullets.block_index[index]]
            if _resolve_bullet(bullets, index, index - batch_start, block, opposing_grid, combat):
                selected[ended_count] = index
                ended_count += 1
        remove_selected_bullets(bullets, ended_count)


@kernel_function
def _compute_bounding_circles(
    bullets: BulletPool, batch_start: int, batch_size: int, layout: GridLayout, clock: Clock
) -> int:
    """Write each path's bounding circle, cell and expiry flag to the batch. Return how many span several cells."""
    kinematics = bullets.kinematics
    batch = bullets.batch
    multi_cell_count = 0
    max_x, max_y = to_f32(clock.half_width + DESPAWN_MARGIN), to_f32(clock.half_height + DESPAWN_MARGIN)
    tick = clock.tick
    for batch_index in range(batch_size):
        index = batch_start + batch_index
        half_length = kinematics.speed[index] * _HALF_TICK_SECONDS
        x = kinematics.x[index] - kinematics.dx[index] * half_length
        y = kinematics.y[index] - kinematics.dy[index] * half_length
        is_out_of_bounds = (abs(kinematics.x[index]) > max_x) | (abs(kinematics.y[index]) > max_y)
        batch.is_expiring[batch_index] = (bullets.end_tick[index] <= tick) | is_out_of_bounds
        radius = bullets.radius[index] + half_length + to_f32(BROADPHASE_TOLERANCE)
        batch.x[batch_index], batch.y[batch_index] = x, y
        batch.cell[batch_index] = get_grid_row(layout, y) * layout.column_count + get_grid_column(layout, x)
        batch.radius[batch_index] = radius
        multi_cell_count += radius > to_f32(CELL_MARGIN)
    return multi_cell_count


@kernel_function
def _test_single_cell_bounds(batch: BulletBatch, batch_size: int, opposing_grid: SpatialGrid) -> None:
    """Set `batch.overlap_mask` by testing each bounding circle against the entries of its cell."""
    layout = opposing_grid.layout
    entries_x, entries_y, entries_radius = opposing_grid.x, opposing_grid.y, opposing_grid.radius
    for batch_index in range(batch_size):
        x, y = batch.x[batch_index], batch.y[batch_index]
        radius = batch.radius[batch_index]
        cell = batch.cell[batch_index]
        start, end = opposing_grid.cell_starts[cell], opposing_grid.cell_starts[cell + 1]
        # Lanes past `end` hold units of other cells, which can only cause a false positive.
        overlap_mask = find_circle_overlaps(entries_x, entries_y, start, x, y, entries_radius, radius)
        while (start + LANES < end) & (overlap_mask == 0) and compute_bounds_distance(layout, x, y) <= radius:
            start += LANES
            overlap_mask = find_circle_overlaps(entries_x, entries_y, start, x, y, entries_radius, radius)
        batch.overlap_mask[batch_index] = overlap_mask


@kernel_function
def _test_multi_cell_bounds(batch: BulletBatch, batch_size: int, opposing_grid: SpatialGrid) -> None:
    """For each circle that spans several cells, set `batch.overlap_mask` to whether those cells have any entry."""
    for batch_index in range(batch_size):  # a separate loop, so that it vectorises
        x, y = batch.x[batch_index], batch.y[batch_index]
        cell_range = compute_cell_range(opposing_grid.layout, x, y, batch.radius[batch_index])
        batch.first_cell[batch_index], batch.column_span[batch_index], batch.row_offset[batch_index] = cell_range
    for batch_index in range(batch_size):
        if batch.radius[batch_index] > to_f32(CELL_MARGIN):
            batch.overlap_mask[batch_index] = has_units_in_cells(
                opposing_grid,
                batch.first_cell[batch_index],
                batch.column_span[batch_index],
                batch.row_offset[batch_index],
            )


@kernel_function
def _prefetch_collision_data(
    bullets: BulletPool,
    index: int,
    batch_start: int,
    opposing_grid: SpatialGrid,
    blocks: Table[StatBlock],
    units: Table[Unit],
) -> None:
    """Prefetch the bullet's record and stat block, and the record of the unit that it most likely hits."""
    prefetch(bullets.records, index, 0)
    prefetch_stat_block(blocks, bullets.block_index[index])
    batch_index = index - batch_start
    first_entry = opposing_grid.cell_starts[bullets.batch.cell[batch_index]]
    entry = first_entry + count_trailing_zeros(bullets.batch.overlap_mask[batch_index])
    for offset in range(0, HIT_PREFETCH_BYTES, CACHE_LINE):
        prefetch(units, opposing_grid.slot[entry], offset)


@kernel_function
def _resolve_bullet(
    bullets: BulletPool,
    index: int,
    batch_index: int,
    block: StatBlock,
    opposing_grid: SpatialGrid,
    combat: CombatContext,
) -> bool:
    """Resolve the bullet's hits and expiry, and return whether it must be removed."""
    if bullets.end_tick[index] == CANCELLED_TICK:
        return True
    can_hit = bullets.batch.overlap_mask[batch_index] != 0 and can_collide(bullets.records[index].motion)
    if can_hit and _sweep_bullet(bullets, index, batch_index, block, opposing_grid, combat) == _DESTROYED:
        return True
    clock = combat.clock
    x, y = bullets.kinematics.x[index], bullets.kinematics.y[index]
    has_ended = (
        bullets.end_tick[index] <= clock.tick
        or abs(x) > clock.half_width + DESPAWN_MARGIN
        or abs(y) > clock.half_height + DESPAWN_MARGIN
    )
    if has_ended and block.trigger_mask & 1 << TriggerEvent.END:
        _enqueue_bullet_impact(bullets, index, combat, 1 << TriggerEvent.END, INVALID_INDEX, x, y)
    return has_ended


@kernel_function
def _sweep_bullet(
    bullets: BulletPool,
    index: int,
    batch_index: int,
    block: StatBlock,
    opposing_grid: SpatialGrid,
    combat: CombatContext,
) -> int:
    """Resolve the contacts on the bullet's path, nearest first. Return `_CONTINUED`, `_BOUNCED` or `_DESTROYED`."""
    kinematics = bullets.kinematics
    dx, dy = kinematics.dx[index], kinematics.dy[index]
    length = kinematics.speed[index] * DT
    x, y = kinematics.x[index] - dx * length, kinematics.y[index] - dy * length
    path = SweptPath(x, y, dx, dy, length, bullets.radius[index])
    contact_count = find_contacts(bullets, index, batch_index, path, opposing_grid, combat)
    contacts = opposing_grid.results
    while contact_count:
        nearest_index = 0
        for contact_index in range(1, contact_count):
            nearest_index = contact_index if contacts[contact_index] < contacts[nearest_index] else nearest_index
        slot = contacts[nearest_index] & SLOT_MASK
        distance = unpack_score(contacts[nearest_index])
        contact_count -= 1
        contacts[nearest_index] = contacts[contact_count]
        result = _resolve_hit(bullets, index, block, opposing_grid, combat, slot, x + dx * distance, y + dy * distance)
        if result != _CONTINUED:
            return result
    return _CONTINUED


@kernel_function
def _resolve_hit(
    bullets: BulletPool,
    index: int,
    block: StatBlock,
    opposing_grid: SpatialGrid,
    combat: CombatContext,
    slot: int,
    x: float,
    y: float,
) -> int:
    """Hit the unit in `slot` at (`x`, `y`), then spend a bounce or else a pierce. Return the bullet's outcome."""
    bullet = bullets.records[index]
    kinematics = bullets.kinematics
    tick = combat.clock.tick
    impact = _enqueue_bullet_impact(bullets, index, combat, 0, slot, x, y)
    impact.should_split = block.split >= 1 and bullet.history_length == 0 and not bullet.is_shard
    ramp_multiplier = max(1 + block.ramp * (tick - bullet.spawn_tick) * DT, 0.1)
    momentum_multiplier = 1 + block.momentum * kinematics.speed[index] / 1000
    apply_hit(combat, block, impact, slot, ramp_multiplier * momentum_multiplier)
    if (bullet.remaining_bounces or bullet.remaining_pierces) and bullet.history_length + 1 < MAX_HIT_HISTORY:
        append_hit_history(bullets, index, combat.units[slot].handle)
        if bullet.remaining_bounces and _try_bounce(bullets, index, block, opposing_grid, combat, slot, x, y):
            return _BOUNCED
        if bullet.remaining_pierces:
            bullet.remaining_pierces -= 1
            bullet.multiplier *= block.pierce_damage
            if kinematics.target_slot[index] == slot:
                clear_target(bullets, index, block, tick + 1)
            return _CONTINUED
    impact.trigger_mask |= 1 << TriggerEvent.END
    return _DESTROYED


@kernel_function
def _try_bounce(
    bullets: BulletPool,
    index: int,
    block: StatBlock,
    opposing_grid: SpatialGrid,
    combat: CombatContext,
    hit_slot: int,
    x: float,
    y: float,
) -> bool:
    """Redirect the bullet to the nearest eligible unit within `block.bounce_range`. Return False if there is none."""
    bullet = bullets.records[index]
    kinematics = bullets.kinematics
    units = combat.units
    begin_bullet_query(opposing_grid, bullets, index)
    target_slot = find_nearest_unit(opposing_grid, units, x, y, block.bounce_range)
    if target_slot == INVALID_INDEX:
        return False
    dx, dy, distance = normalize_vector(units[target_slot].x - x, units[target_slot].y - y)
    if distance > 0:
        kinematics.dx[index], kinematics.dy[index] = dx, dy
    if is_orbiting(bullet.motion):
        exit_orbit(bullets, index, block)
    kinematics.x[index], kinematics.y[index] = x, y
    speed = kinematics.speed[index]
    kinematics.speed[index] = min(speed * block.bounce_speed, max(speed, MAX_BULLET_SPEED))
    if bullet.remaining_ricochets:  # the new position and speed invalidate `_estimate_ticks_to_wall`
        bullets.wake_tick[index] = combat.clock.tick + 1
    bullet.remaining_bounces -= 1
    bullet.multiplier *= block.bounce_damage
    if block.homing > 0:
        set_target(bullets, index, block, target_slot)
    if block.trigger_mask & 1 << TriggerEvent.BOUNCE:
        _enqueue_bullet_impact(bullets, index, combat, 1 << TriggerEvent.BOUNCE, hit_slot, x, y)
    emit_event(combat.events, EventKind.BOUNCED, int(block.element), block.emission, hit_slot, x, y, 0.0)
    return True


@kernel_function
def _enqueue_bullet_impact(
    bullets: BulletPool, index: int, combat: CombatContext, trigger_mask: int, slot: int, x: float, y: float
) -> Impact:
    bullet = bullets.records[index]
    kinematics = bullets.kinematics
    clock = combat.clock
    rng_key = hash_combine(hash_combine(clock.rng_key, bullet.serial), slot)
    dx, dy = kinematics.dx[index], kinematics.dy[index]
    impact = enqueue_impact(combat.impacts, clock, bullets.block_index[index], trigger_mask, rng_key, x, y, dx, dy)
    impact.target_slot = slot
    impact.multiplier = bullet.multiplier
    return impact
