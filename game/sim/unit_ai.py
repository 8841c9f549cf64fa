"""Targeting, steering and movement of enemies, minions and turrets."""

import math

import numpy as np

from game.content.enums import Element, Rank, TriggerEvent
from game.core.deterministic_math import DT, cos_sin, normalize_vector, to_ticks
from game.core.kernel_functions import kernel_function
from game.core.records import INVALID_INDEX, Table, to_f32
from game.core.rng import hash_combine
from game.jit.decorators import kernel
from game.jit.simd import LANES
from game.sim.battle import Battle
from game.sim.damage import apply_damage, try_register_hit
from game.state import grid
from game.state.battle_state import BattleState, CombatContext
from game.state.clock import Clock, clamp_to_arena
from game.state.grid import CELL_MARGIN, SpatialGrid, get_grid_column, get_grid_row
from game.state.grid_queries import begin_query, exclude_unit, find_nearest_unit
from game.state.queues import enqueue_impact
from game.state.stat_blocks import StatBlock
from game.state.units import PLAYER_SLOT, AiState, LifecycleState, Side, Unit, get_effective_side

FULL_UPDATE_RADIUS = 1000.0
"""Units farther than this from the player update their AI only every `DISTANT_UPDATE_PERIOD_TICKS`."""
DISTANT_UPDATE_PERIOD_TICKS = 10
ACTIVATION_CLEARANCE = 40.0
"""A spawning unit does not activate while the player is within this distance of its edge."""
ALLY_TARGETING_RADIUS = 650.0
MINION_AGGRO_RADIUS = 110.0
"""An enemy other than a boss targets a minion within this distance."""
MINION_FOLLOW_DISTANCE = 110.0
"""An idle minion approaches the player until it is within this distance."""
RETREAT_DISTANCE_FRACTION = 0.7
"""A unit retreats when its target is closer than this fraction of its `preferred_distance`."""
CONTACT_COOLDOWN_TICKS = 30
KNOCKBACK_DAMPING = 0.86
"""Fraction of the knockback velocity that remains after each tick."""
SEPARATION_SPEED = 255.0
FULL_SEPARATION_OVERLAP = 0.5
"""The net relative overlap with its neighbours at which a unit reaches `SEPARATION_SPEED`."""
MAX_NEIGHBORS = 2 * LANES
WEAVE_ANGULAR_FREQUENCY = 3.0

_FIXED_POINT_SCALE = 2.0**16
_COINCIDENT_DISTANCE = 1e-6


def update_ai(battle: Battle) -> None:
    _update_ai(battle.state)


def update_grids(battle: Battle) -> None:
    _update_grids(battle.state)


@kernel
def _update_grids(state: BattleState) -> None:
    grid.rebuild_grids(state.grids, state.units)


@kernel
def _update_ai(state: BattleState) -> None:
    """Update all non-player units. The grids are from the last tick, so they hold positions from before any move."""
    combat = state.combat
    grids = state.grids
    clock = state.clock
    player_unit = state.units.records[PLAYER_SLOT]
    for slot in range(PLAYER_SLOT + 1, state.units.header.count):
        unit = combat.units[slot]
        distance_squared = (unit.x - player_unit.x) ** 2 + (unit.y - player_unit.y) ** 2
        if (
            unit.lifecycle == LifecycleState.SPAWNING
            and clock.tick >= unit.spawn_tick
            and distance_squared > (unit.radius + ACTIVATION_CLEARANCE) ** 2
        ):
            unit.lifecycle = LifecycleState.ACTIVE
            unit.spawn_tick = clock.tick
        if unit.lifecycle != LifecycleState.ACTIVE:
            continue
        is_scheduled = (clock.tick + slot) % DISTANT_UPDATE_PERIOD_TICKS == 0
        if (is_scheduled or distance_squared < FULL_UPDATE_RADIUS**2) and not unit.is_ai_disabled:
            delta_seconds = DT if distance_squared < FULL_UPDATE_RADIUS**2 else DT * DISTANT_UPDATE_PERIOD_TICKS
            if is_scheduled or (
                unit.target_slot != INVALID_INDEX and combat.units[unit.target_slot].lifecycle != LifecycleState.ACTIVE
            ):
                _select_target(unit, combat.units, grids[1 - get_effective_side(unit)])
            _update_steering(unit, slot, combat.units, grids[unit.side], clock.tick, delta_seconds)
            _apply_contact_damage(combat, unit)
            unit.health = min(unit.health + unit.regeneration_rate * unit.max_health * delta_seconds, unit.max_health)
        if unit.side == Side.FRIENDLY:
            _update_minion_timers(combat, unit, state.stat_blocks.records)
        integrate_unit(unit, clock, unit.speed_multiplier)


@kernel_function
def integrate_unit(unit: Unit, clock: Clock, speed_multiplier: float) -> None:
    """Advance `unit` by its velocity and knockback, and decay the knockback."""
    unit.previous_x, unit.previous_y = unit.x, unit.y
    x = unit.x + (unit.vx * speed_multiplier + unit.knockback_x) * DT
    y = unit.y + (unit.vy * speed_multiplier + unit.knockback_y) * DT
    unit.x, unit.y = (x, y) if unit.is_ai_disabled else clamp_to_arena(clock, x, y, unit.radius)
    has_knockback = abs(unit.knockback_x) + abs(unit.knockback_y) > 1
    unit.knockback_x, unit.knockback_y = (
        (unit.knockback_x * KNOCKBACK_DAMPING, unit.knockback_y * KNOCKBACK_DAMPING) if has_knockback else (0.0, 0.0)
    )


@kernel_function
def _select_target(unit: Unit, units: Table[Unit], opposing_grid: SpatialGrid) -> None:
    is_hostile = get_effective_side(unit) == Side.HOSTILE
    unit.target_slot = INVALID_INDEX
    if not is_hostile or (opposing_grid.layout.member_count > 1 and unit.rank != Rank.BOSS):
        begin_query(opposing_grid)
        exclude_unit(opposing_grid, unit.handle)
        search_radius = MINION_AGGRO_RADIUS if is_hostile else ALLY_TARGETING_RADIUS
        unit.target_slot = find_nearest_unit(opposing_grid, units, unit.x, unit.y, search_radius)


@kernel_function
def _update_steering(
    unit: Unit, slot: int, units: Table[Unit], own_grid: SpatialGrid, tick: int, delta_seconds: float
) -> None:
    """Update `ai_state`, velocity and facing. Without a target, an enemy chases the player and a minion follows."""
    if tick < unit.lunge_end_tick or unit.speed_multiplier == 0:
        return
    target = units[max(unit.target_slot, PLAYER_SLOT)]
    dx, dy, distance = normalize_vector(target.x - unit.x, target.y - unit.y)
    stop_distance = max(unit.preferred_distance, 0.8 * (unit.radius + target.radius))
    forward, lateral = 0.0, 0.0
    if unit.skill_index != INVALID_INDEX:
        unit.ai_state = AiState.ATTACK
        dx, dy, _ = normalize_vector(unit.aim_x - unit.x, unit.aim_y - unit.y)
    elif tick < unit.root_end_tick:
        unit.ai_state = AiState.ATTACK
    elif unit.target_slot == INVALID_INDEX and get_effective_side(unit) == Side.FRIENDLY:
        unit.ai_state = AiState.IDLE
        forward = 1.0 if distance > MINION_FOLLOW_DISTANCE else 0.0
    elif distance > unit.sight_range and unit.hit_count == 0 and unit.ai_state == AiState.IDLE:
        unit.ai_state = AiState.IDLE
    elif (
        distance < unit.preferred_distance * RETREAT_DISTANCE_FRACTION
        or unit.health < unit.flee_threshold * unit.max_health
    ):
        unit.ai_state = AiState.RETREAT
        forward = -1.0
    else:
        is_approaching = distance > stop_distance
        unit.ai_state = AiState.CHASE if is_approaching else AiState.ATTACK
        forward = 1.0 if is_approaching else 0.0
        lateral = unit.strafe_factor if slot % 2 else -unit.strafe_factor
        if unit.weave_amplitude:
            lateral += unit.weave_amplitude * cos_sin(tick * DT * WEAVE_ANGULAR_FREQUENCY + slot)[1]
    speed = unit.speed
    if unit.hop_period:
        speed *= math.pi * max(cos_sin(tick * DT * math.tau / max(unit.hop_period, DT) + slot)[1], 0.0)
    separation_x, separation_y = (
        _compute_separation(unit, slot, own_grid, tick) if unit.separation_strength else (0.0, 0.0)
    )
    blend_factor = min(unit.steering_rate * delta_seconds, 1.0)
    unit.vx += ((dx * forward - dy * lateral) * speed + separation_x - unit.vx) * blend_factor
    unit.vy += ((dy * forward + dx * lateral) * speed + separation_y - unit.vy) * blend_factor
    turn_weight = unit.turn_rate * delta_seconds
    unit.facing_x, unit.facing_y, _ = normalize_vector(
        unit.facing_x + dx * turn_weight, unit.facing_y + dy * turn_weight
    )


@kernel_function
def _compute_separation(unit: Unit, slot: int, own_grid: SpatialGrid, tick: int) -> tuple[float, float]:
    """Return the velocity that separates `unit` from its neighbours.

    A cell with more than `MAX_NEIGHBORS` entries is sampled through a window that changes every tick.
    """
    layout = own_grid.layout
    if layout.member_count == 0:
        return 0.0, 0.0
    cell = get_grid_row(layout, unit.y) * layout.column_count + get_grid_column(layout, unit.x)
    start = own_grid.cell_starts[cell]
    entry_count = own_grid.cell_starts[cell + 1] - start
    if entry_count > MAX_NEIGHBORS:
        start += hash_combine(slot, tick) % (entry_count - MAX_NEIGHBORS + 1)
    own_radius = to_f32(min(unit.radius, CELL_MARGIN))
    sum_x = sum_y = coincident_count = np.int32(0)
    # Fixed-point sums do not depend on the order of addition, so this loop vectorises.
    for lane in range(MAX_NEIGHBORS):
        entry = start + lane
        dx, dy = unit.x - own_grid.x[entry], unit.y - own_grid.y[entry]
        distance = math.sqrt(dx * dx + dy * dy)
        combined_radius = own_grid.radius[entry] + own_radius
        is_overlapping = (lane < entry_count) & (distance < combined_radius) & (own_grid.slot[entry] != slot)
        is_distinct = distance > to_f32(_COINCIDENT_DISTANCE)
        repulsion = (
            to_f32(_FIXED_POINT_SCALE) * (combined_radius - distance) / (combined_radius * distance)
            if is_overlapping & is_distinct
            else to_f32(0)
        )
        sum_x, sum_y = np.int32(sum_x + np.int32(dx * repulsion)), np.int32(sum_y + np.int32(dy * repulsion))
        coincident_count = np.int32(coincident_count + (is_overlapping > is_distinct))
    force_x, force_y = cos_sin(slot) if coincident_count else (0.0, 0.0)
    force_x = sum_x / _FIXED_POINT_SCALE + force_x * coincident_count
    force_y = sum_y / _FIXED_POINT_SCALE + force_y * coincident_count
    magnitude = math.sqrt(max(force_x * force_x + force_y * force_y, FULL_SEPARATION_OVERLAP**2))
    speed = SEPARATION_SPEED * unit.separation_strength / magnitude
    return force_x * speed, force_y * speed


@kernel_function
def _apply_contact_damage(combat: CombatContext, unit: Unit) -> None:
    tick = combat.clock.tick
    if unit.contact_damage_scale == 0 or tick < unit.contact_ready_tick or unit.speed_multiplier == 0:
        return
    slot = max(unit.target_slot, PLAYER_SLOT) if get_effective_side(unit) == Side.HOSTILE else unit.target_slot
    if slot != INVALID_INDEX:
        target = combat.units[slot]
        is_overlapping = (target.x - unit.x) ** 2 + (target.y - unit.y) ** 2 < (target.radius + unit.radius) ** 2
        if is_overlapping and target.lifecycle == LifecycleState.ACTIVE and tick >= target.invulnerable_until_tick:
            unit.contact_ready_tick = tick + CONTACT_COOLDOWN_TICKS
            if try_register_hit(combat, slot, hash_combine(combat.clock.rng_key, unit.handle)):
                amount = unit.attack * unit.contact_damage_scale * unit.damage_multiplier
                apply_damage(combat, slot, amount, Element.PHYSICAL, 0.0, unit.source_id)


@kernel_function
def _update_minion_timers(combat: CombatContext, minion: Unit, blocks: Table[StatBlock]) -> None:
    """Raise the TIMER trigger of the card that summoned `minion`, and kill the minion at its `expiry_tick`."""
    clock = combat.clock
    if minion.block_index != INVALID_INDEX and blocks[minion.block_index].trigger_mask & 1 << TriggerEvent.TIMER:
        period_ticks = max(to_ticks(blocks[minion.block_index].timer), 1)
        if (clock.tick - minion.spawn_tick) % period_ticks == 0:
            x, y, dx, dy = minion.x, minion.y, minion.facing_x, minion.facing_y
            enqueue_impact(combat.impacts, clock, minion.block_index, 1 << TriggerEvent.TIMER, 0, x, y, dx, dy)
    if clock.tick >= minion.expiry_tick:
        minion.lifecycle = LifecycleState.DEAD
