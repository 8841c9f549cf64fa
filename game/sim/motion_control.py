"""Sets the integrator's inputs: homing targets, and the controllers of wave, orbit, boomerang and ricochet motion."""

from game.content.enums import Motion, TriggerEvent
from game.content.motions import has_controller, is_orbiting
from game.core.deterministic_math import DT, NEVER, TICKS_PER_SECOND, cos_sin, normalize_vector, to_ticks
from game.core.kernel_functions import kernel_function
from game.core.records import INVALID_INDEX, Table, f32
from game.core.rng import hash_combine
from game.jit.decorators import kernel
from game.jit.simd import prefetch
from game.sim import steering
from game.sim.battle import Battle
from game.state.battle_state import BattleState
from game.state.bullets import (
    BATCH_SIZE,
    CANCELLED_TICK,
    PREFETCH_DISTANCE,
    SWAY_CACHE_SIZE,
    BulletPool,
    SwayRotation,
    prefetch_hit_history,
    select_flagged_bullets,
    set_steering,
)
from game.state.clock import Clock
from game.state.grid import SpatialGrid
from game.state.grid_queries import begin_bullet_query, find_nearest_member
from game.state.pools import Pool
from game.state.queues import Impact, enqueue_impact
from game.state.stat_blocks import StatBlock, prefetch_stat_block
from game.state.units import SIDE_COUNT, Side, Unit, resolve_handle

MIN_SEARCH_RETRY_TICKS, MAX_SEARCH_RETRY_TICKS = 12, 24
"""Inclusive range of the random delay after a failed target search."""
HOSTILE_HOMING_TICKS = to_ticks(3)
SWAY_ANGULAR_FREQUENCY = 11.0
ORBIT_EXPANSION_TICKS = 14
BOOMERANG_RETURN_FRACTION = 0.4
"""Fraction of its lifetime after which a boomerang turns back."""
BOOMERANG_CATCH_DISTANCE = 24.0
MIN_RADIUS, MAX_RADIUS = 1.0, 600.0


def update_controllers(battle: Battle) -> None:
    _update_controllers(battle.state)


def integrate_bullets(battle: Battle) -> None:
    state = battle.state
    battle.integrator.step(state.friendly_bullets, state.friendly_bullets.header.count)
    if hostile_count := state.hostile_bullets.header.count:
        steering.step_bullets(state.hostile_bullets, hostile_count)


@kernel
def _update_controllers(state: BattleState) -> None:
    for side in range(SIDE_COUNT):
        _update_side_controllers(state, side)
        _update_radii(state.bullet_pools[side], state.stat_blocks.records)


@kernel_function
def _update_radii(bullets: BulletPool, blocks: Table[StatBlock]) -> None:
    """Apply `growth` in a separate loop, because a full controller update per bullet costs ten times as much."""
    has_growing_bullets = False
    for index in range(bullets.header.count if bullets.header.has_growing_bullets else 0):
        growth = blocks[bullets.block_index[index]].growth
        if growth != 0:
            bullets.radius[index] = min(max(bullets.radius[index] + growth * DT, MIN_RADIUS), MAX_RADIUS)
            has_growing_bullets = True
    bullets.header.has_growing_bullets = has_growing_bullets


@kernel_function
def _update_side_controllers(state: BattleState, side: int) -> None:
    """Update the target, motion and timer of each due bullet, and schedule its next `wake_tick`.

    Iteration starts at `search_cursor` and wraps around, so that deferred target searches run first.
    """
    bullets = state.bullet_pools[side]
    opposing_grid = state.grids[1 - side]
    clock = state.clock
    units = state.units.records
    blocks = state.stat_blocks.records
    impacts = state.impacts
    selected = bullets.selected_indices
    selected_count = _select_due_bullets(bullets, opposing_grid, clock.tick)
    search_count = 0
    start = 0
    while start < selected_count and selected[start] < bullets.header.search_cursor:
        start += 1
    bullets.header.search_cursor = 0
    for cursor in range(start, start + selected_count):
        index = selected[cursor if cursor < selected_count else cursor - selected_count]
        if (
            bullets.header.search_cursor
            and -bullets.wake_tick[index] > clock.tick
            and bullets.kinematics.target_slot[index] == INVALID_INDEX
        ):
            continue  # only waiting for a search; the columns show this without a cache miss on its record
        prefetch_index = selected[min(cursor + PREFETCH_DISTANCE, selected_count - 1)]
        prefetch(bullets.records, prefetch_index, 0)
        prefetch_hit_history(bullets, selected[min(cursor + PREFETCH_DISTANCE // 2, selected_count - 1)])
        prefetch_stat_block(blocks, bullets.block_index[prefetch_index])
        bullet = bullets.records[index]
        block = blocks[bullets.block_index[index]]
        if bullets.end_tick[index] == CANCELLED_TICK:
            continue
        age_ticks = clock.tick - bullet.spawn_tick
        target_slot = bullets.kinematics.target_slot[index]
        if opposing_grid.is_vacant[target_slot + 1]:
            clear_target(bullets, index, block, clock.tick)
        is_homing_limited = block.side == Side.HOSTILE and block.homing > 0
        homing_end_tick = bullet.spawn_tick + HOSTILE_HOMING_TICKS if is_homing_limited else NEVER
        if clock.tick >= homing_end_tick:
            clear_target(bullets, index, block, NEVER)
            homing_end_tick = NEVER
        if bullet.next_search_tick <= clock.tick:
            if search_count < clock.search_limit:
                search_count += _acquire_target(bullets, index, block, opposing_grid, clock.tick)
            elif bullets.header.search_cursor == 0:
                bullets.header.search_cursor = index
        wake_tick = homing_end_tick
        if has_controller(bullet.motion) or bullet.remaining_ricochets:
            # A BulletML mover can change the speed on any tick.
            should_update_every_tick = has_controller(bullet.motion) or bullet.mover_index != INVALID_INDEX
            _update_motion(bullets, index, block, units, impacts, clock)
            sleep_ticks = 1 if should_update_every_tick else _estimate_ticks_to_wall(bullets, index, clock)
            wake_tick = min(wake_tick, clock.tick + sleep_ticks)
        if block.trigger_mask & 1 << TriggerEvent.TIMER:
            period_ticks = max(to_ticks(block.timer), 1)
            if (age_ticks + 1) % period_ticks == 0:
                _enqueue_trigger(bullets, index, impacts, clock, TriggerEvent.TIMER)
            wake_tick = min(wake_tick, clock.tick + period_ticks - (age_ticks + 1) % period_ticks)
        is_search_deferred = bullet.next_search_tick <= clock.tick
        bullets.wake_tick[index] = -wake_tick if is_search_deferred else min(wake_tick, bullet.next_search_tick)
    clock.search_count += search_count


@kernel_function
def _select_due_bullets(bullets: BulletPool, opposing_grid: SpatialGrid, tick: int) -> int:
    """Select the bullets whose `wake_tick` has come or whose target is gone, and return their count."""
    is_selected = bullets.batch.is_selected
    selected_count = 0
    for batch_start in range(0, bullets.header.count, BATCH_SIZE):
        batch_size = min(BATCH_SIZE, bullets.header.count - batch_start)
        for batch_index in range(batch_size):
            is_selected[batch_index] = bullets.wake_tick[batch_start + batch_index] <= tick
        for batch_index in range(batch_size if opposing_grid.layout.has_removed_member else 0):
            target_slot = bullets.kinematics.target_slot[batch_start + batch_index]
            is_selected[batch_index] |= opposing_grid.is_vacant[target_slot + 1]
        selected_count = select_flagged_bullets(bullets, selected_count, batch_start, batch_size)
    opposing_grid.layout.has_removed_member = False
    return selected_count


@kernel_function
def set_target(bullets: BulletPool, index: int, block: StatBlock, slot: int) -> None:
    set_steering(bullets, index, slot, block.homing)
    bullets.records[index].next_search_tick = NEVER


@kernel_function
def clear_target(bullets: BulletPool, index: int, block: StatBlock, next_search_tick: int) -> None:
    set_steering(bullets, index, INVALID_INDEX, block.spin)
    bullets.records[index].next_search_tick = next_search_tick
    bullets.wake_tick[index] = min(bullets.wake_tick[index], next_search_tick)


@kernel_function
def _acquire_target(bullets: BulletPool, index: int, block: StatBlock, opposing_grid: SpatialGrid, tick: int) -> int:
    """Target the nearest eligible unit, or schedule a retry. Return the searches used: 1, or 0 if the grid is empty."""
    bullet = bullets.records[index]
    slot = INVALID_INDEX
    search_count = min(opposing_grid.layout.member_count, 1)
    if search_count:
        begin_bullet_query(opposing_grid, bullets, index)
        x, y = bullets.kinematics.x[index], bullets.kinematics.y[index]
        slot = find_nearest_member(opposing_grid, x, y, block.homing_range)
    if slot == INVALID_INDEX:
        jitter_ticks = hash_combine(bullet.serial, tick) % (MAX_SEARCH_RETRY_TICKS - MIN_SEARCH_RETRY_TICKS + 1)
        bullet.next_search_tick = tick + MIN_SEARCH_RETRY_TICKS + jitter_ticks
    else:
        set_target(bullets, index, block, slot)
        if is_orbiting(bullet.motion):
            exit_orbit(bullets, index, block)
    return search_count


@kernel_function
def exit_orbit(bullets: BulletPool, index: int, block: StatBlock) -> None:
    bullets.records[index].motion = Motion.STRAIGHT
    bullets.kinematics.speed[index] = block.speed


@kernel_function
def _update_motion(
    bullets: BulletPool, index: int, block: StatBlock, units: Table[Unit], impacts: Pool[Impact], clock: Clock
) -> None:
    bullet = bullets.records[index]
    kinematics = bullets.kinematics
    x, y = kinematics.x[index], kinematics.y[index]
    dx, dy = kinematics.dx[index], kinematics.dy[index]
    age_ticks = clock.tick - bullet.spawn_tick
    anchor_slot = resolve_handle(units, bullet.anchor_handle)
    if anchor_slot != INVALID_INDEX:
        bullet.anchor_x, bullet.anchor_y = units[anchor_slot].x, units[anchor_slot].y
    if bullet.motion == Motion.WAVE:
        rotation = _get_sway_rotation(bullets.sway_cache, block.sway, age_ticks)
        dx, dy = (
            dx * rotation.cos - dy * bullet.phase * rotation.sin,
            dx * bullet.phase * rotation.sin + dy * rotation.cos,
        )
    elif bullet.motion == Motion.ORBIT:
        radius = block.orbit_radius * block.area
        bullet.phase += max(block.speed + block.accel * age_ticks * DT, 0.0) * DT / radius
        radial_x, radial_y = cos_sin(bullet.phase)
        radius *= min((age_ticks + 1) / ORBIT_EXPANSION_TICKS, 1.0)
        orbit_x, orbit_y = bullet.anchor_x + radial_x * radius, bullet.anchor_y + radial_y * radius
        dx, dy, distance = normalize_vector(orbit_x - x, orbit_y - y)
        kinematics.speed[index] = distance / DT
    elif bullet.motion == Motion.BOOMERANG:
        return_age_ticks = max(to_ticks(block.life * BOOMERANG_RETURN_FRACTION), 1)
        base_speed = block.speed + block.accel * age_ticks * DT
        kinematics.speed[index] = base_speed * abs(age_ticks + 0.5 - return_age_ticks) / return_age_ticks
        if age_ticks >= return_age_ticks:
            dx, dy, distance = normalize_vector(bullet.anchor_x - x, bullet.anchor_y - y)
            if distance < BOOMERANG_CATCH_DISTANCE + kinematics.speed[index] * DT:
                bullets.end_tick[index] = clock.tick
    is_exiting_x = abs(x) > clock.half_width and x * dx > 0
    is_exiting_y = abs(y) > clock.half_height and y * dy > 0
    kinematics.dx[index], kinematics.dy[index] = dx, dy
    if bullet.remaining_ricochets and (is_exiting_x or is_exiting_y):
        kinematics.dx[index] = -dx if is_exiting_x else dx
        kinematics.dy[index] = -dy if is_exiting_y else dy
        kinematics.speed[index] *= block.bounce_speed
        bullet.remaining_ricochets -= 1
        _enqueue_trigger(bullets, index, impacts, clock, TriggerEvent.BOUNCE)


@kernel_function
def _get_sway_rotation(sway_cache: Table[SwayRotation], sway: f32, age_ticks: int) -> SwayRotation:
    """Return this tick's rotation for a `phase` of 1, from the cache if possible. A `phase` of -1 negates `sin`."""
    rotation = sway_cache[age_ticks % SWAY_CACHE_SIZE]
    if rotation.sway != sway or rotation.age_ticks != age_ticks or rotation.cos == 0:
        rotation.sway = sway
        rotation.age_ticks = age_ticks
        _, oscillation = cos_sin((age_ticks + 0.5) * DT * SWAY_ANGULAR_FREQUENCY)
        rotation.cos, rotation.sin = cos_sin(-sway * SWAY_ANGULAR_FREQUENCY * DT * oscillation)
    return rotation


@kernel_function
def _estimate_ticks_to_wall(bullets: BulletPool, index: int, clock: Clock) -> int:
    """Return a lower bound, for any heading, on the ticks until the bullet reaches a wall: 1 to `TICKS_PER_SECOND`."""
    kinematics = bullets.kinematics
    wall_distance = min(clock.half_width - abs(kinematics.x[index]), clock.half_height - abs(kinematics.y[index]))
    max_speed = kinematics.speed[index] + max(kinematics.accel[index], 0) + 1
    return int(min(max(wall_distance / (max_speed * DT) - 1, 1), TICKS_PER_SECOND))


@kernel_function
def _enqueue_trigger(bullets: BulletPool, index: int, impacts: Pool[Impact], clock: Clock, trigger_event: int) -> None:
    kinematics = bullets.kinematics
    rng_key = hash_combine(clock.rng_key, bullets.records[index].serial)
    x, y, dx, dy = kinematics.x[index], kinematics.y[index], kinematics.dx[index], kinematics.dy[index]
    enqueue_impact(impacts, clock, bullets.block_index[index], 1 << trigger_event, rng_key, x, y, dx, dy)
