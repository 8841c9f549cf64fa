"""Spawns the bullets, zones and summoned units of queued volleys, within the spawn budget."""

import math

from game.content.enums import Aim, AreaShape, EmissionForm, Rank
from game.content.motions import has_controller, is_ballistic
from game.core.deterministic_math import DT, NEVER, compute_angle, cos_sin, normalize_vector, rotate_vector, to_ticks
from game.core.kernel_functions import kernel_function
from game.core.records import INVALID_INDEX, Table
from game.core.rng import hash_combine, hash_uniform
from game.jit.decorators import kernel
from game.sim.battle import Battle
from game.sim.bullet_spawning import initialize_motion, spawn_bullet
from game.sim.waves import apply_wave_scaling
from game.spells.stat_blocks import get_spawn_cost, get_volley_size
from game.state.battle_state import BattleState
from game.state.bullets import BulletPool
from game.state.clock import LimitWarning, clamp_to_arena, set_limit_warning
from game.state.events import EventKind, emit_event
from game.state.grid import SpatialGrid
from game.state.grid_queries import begin_query, exclude_unit, find_nearest_unit
from game.state.pools import Pool, acquire_record
from game.state.queues import Volley, VolleyOrigin
from game.state.stat_blocks import StatBlock
from game.state.units import PLAYER_SLOT, SIDE_COUNT, Side, Unit, add_unit, resolve_handle
from game.state.zones import FADE_OUT_TICKS, Zone

ECHO_DELAY_TICKS = 8
AIM_RANGE = 700.0
DEFAULT_AIM_DISTANCE = 160.0
"""Distance to the aim point, in pixels, when a volley has neither an aim distance nor a target."""
DEFAULT_SPREAD_STEP = math.radians(3)
"""Angle between the bullets of a volley that has no spread, gap or scatter, so that they do not coincide."""
SHARD_SPREAD = math.radians(100)
SHARD_RADIUS_MULTIPLIER = 0.7
SUMMON_DISTANCE = 40.0
SUMMON_TELEGRAPH_TICKS = 30
"""Delay before a summoned enemy becomes active."""


def fire_volleys(battle: Battle) -> None:
    _fire_volleys(battle.state)


@kernel
def _fire_volleys(state: BattleState) -> None:
    for side in range(SIDE_COUNT):
        _fire_side_volleys(state, side)


@kernel_function
def _fire_side_volleys(state: BattleState, side: int) -> None:
    """Fire the due volleys, with direct casts first in the budget. Keep echoes and later volleys in the queue."""
    volleys = state.volleys[side]
    bullets = state.bullet_pools[side]
    opposing_grid = state.grids[1 - side]
    blocks = state.stat_blocks.records
    clock = state.clock
    is_budgeted = side == Side.FRIENDLY
    budget = clock.spawn_limit if is_budgeted else NEVER
    for is_direct_pass in (True, False):
        for index in range(volleys.header.count):
            volley = volleys.records[index]
            block = blocks[volley.block_index]
            is_direct = block.depth == 0 and volley.due_tick == 0
            if is_direct == is_direct_pass and volley.due_tick <= clock.tick and block.form != EmissionForm.PATTERN:
                rng_key = hash_combine(clock.rng_key, 2 * index + is_budgeted)
                budget = _fire_volley(volley, block, bullets, opposing_grid, state, rng_key, budget)
    pending_count = 0
    for index in range(volleys.header.count):
        volley = volleys.records[index]
        if volley.due_tick <= clock.tick and volley.echo_count:
            volley.due_tick = clock.tick + ECHO_DELAY_TICKS
            volley.origin = VolleyOrigin.ECHO
            volley.echo_count -= 1
        if volley.due_tick > clock.tick:
            volleys.records[pending_count] = volley
            pending_count += 1
    volleys.header.count = pending_count


@kernel_function
def _fire_volley(
    volley: Volley,
    block: StatBlock,
    bullets: BulletPool,
    opposing_grid: SpatialGrid,
    state: BattleState,
    rng_key: int,
    budget: int,
) -> int:
    """Spawn the bullets, zones or units of `volley`, and return the remaining `budget`."""
    clock = state.clock
    form = EmissionForm.BLAST.value if volley.origin == VolleyOrigin.BURST else int(block.form)
    x, y, dx, dy = volley.x, volley.y, volley.dx, volley.dy
    aim_distance = DEFAULT_AIM_DISTANCE
    count = 1
    spread = base_angle = gap = offset = 0.0
    if volley.origin == VolleyOrigin.SPLIT:
        count = int(block.split)
        spread = SHARD_SPREAD
    elif volley.origin != VolleyOrigin.BURST:
        x, y, dx, dy, aim_distance = _resolve_aim(volley, block, opposing_grid, state.units.records, rng_key)
        count = get_volley_size(block)
        spread = block.spread
        gap = block.gap
        offset = block.offset
        base_angle = block.angle + block.sweep * clock.tick * DT
        _apply_caster_costs(volley, block, state.units.records)
    if spread == 0 and gap == 0 and block.scatter == 0:
        spread = DEFAULT_SPREAD_STEP * (count - 1)

    for spawn_index in range(count):
        budget -= get_spawn_cost(block)
        if budget < 0 or not _has_capacity(form, block, bullets, state.zones):
            set_limit_warning(clock, LimitWarning.SPAWN_BUDGET)
            return max(budget, 0)
        lateral_offset = spawn_index - (count - 1) / 2
        scatter_angle = block.scatter * (hash_uniform(rng_key, spawn_index + 1) - 0.5)
        angle = base_angle + compute_spread_angle(spawn_index, count, spread) + scatter_angle
        heading_x, heading_y = rotate_vector(dx, dy, angle) if angle else (dx, dy)
        spawn_x = x + heading_x * offset - dy * gap * lateral_offset
        spawn_y = y + heading_y * offset + dx * gap * lateral_offset
        if form == EmissionForm.BULLET:
            index = spawn_bullet(
                bullets, clock, volley.block_index, block, clock.tick, spawn_x, spawn_y, heading_x, heading_y
            )
            distance_scale = 1 + min(block.scatter, 1.0) * (hash_uniform(rng_key, -1 - spawn_index) - 0.5)
            _configure_bullet(bullets, index, volley, block, aim_distance * distance_scale)
            clock.bullet_count += block.side == Side.FRIENDLY
        elif form == EmissionForm.SUMMON:
            summon_x, summon_y = spawn_x + heading_x * SUMMON_DISTANCE, spawn_y + heading_y * SUMMON_DISTANCE
            _summon_unit(state, volley, block, summon_x, summon_y)
        else:
            _spawn_zone(state, volley, block, form, spawn_x, spawn_y, heading_x, heading_y)
    return budget


@kernel_function
def compute_spread_angle(index: int, count: int, spread: float) -> float:
    """Return the angle of bullet `index` of `count`, relative to the volley's heading.

    If `spread` leaves a smaller gap between the last and first bullet than between neighbours, the bullets are spaced
    evenly around a circle, with bullet 0 at angle 0.
    """
    if spread * count >= math.tau * (count - 1):
        return math.tau / count * index
    return spread / (count - 1) * (index - (count - 1) / 2)


@kernel_function
def _resolve_aim(
    volley: Volley, block: StatBlock, opposing_grid: SpatialGrid, units: Table[Unit], rng_key: int
) -> tuple[float, float, float, float, float]:
    """Apply `block.aim`, and return the volley's origin, heading and aim distance as (x, y, dx, dy, distance)."""
    x, y = volley.x, volley.y
    dx, dy = volley.dx, volley.dy
    aim_distance = volley.aim_distance
    is_at_player = int(block.aim) == Aim.AT_CASTER and block.side == Side.FRIENDLY
    origin_slot = PLAYER_SLOT if is_at_player else resolve_handle(units, volley.anchor_handle)
    if origin_slot != INVALID_INDEX:
        x, y = units[origin_slot].x, units[origin_slot].y
    if int(block.aim) == Aim.RANDOM:
        dx, dy = cos_sin(hash_uniform(rng_key, 0) * math.tau)
    elif int(block.aim) == Aim.NEAREST or (aim_distance == 0 and int(block.aim) == Aim.AT_TARGET):
        begin_query(opposing_grid)
        exclude_unit(opposing_grid, volley.ignored_handle)
        target_slot = find_nearest_unit(opposing_grid, units, x, y, AIM_RANGE)
        if target_slot != INVALID_INDEX:
            dx, dy, aim_distance = normalize_vector(units[target_slot].x - x, units[target_slot].y - y)
    aim_distance = aim_distance if aim_distance else DEFAULT_AIM_DISTANCE
    if int(block.aim) == Aim.AT_TARGET:
        x, y = x + dx * aim_distance, y + dy * aim_distance
    return x, y, dx, dy, min(aim_distance, AIM_RANGE * 2) if is_ballistic(int(block.motion)) else aim_distance


@kernel_function
def _apply_caster_costs(volley: Volley, block: StatBlock, units: Table[Unit]) -> None:
    """Apply `block.recoil` to the caster, and the health cost `block.blood`, which never kills, to the player."""
    caster_slot = resolve_handle(units, volley.anchor_handle)
    if caster_slot != INVALID_INDEX:
        units[caster_slot].knockback_x -= volley.dx * block.recoil
        units[caster_slot].knockback_y -= volley.dy * block.recoil
    if block.blood > 0 and block.side == Side.FRIENDLY:
        units[PLAYER_SLOT].health = max(units[PLAYER_SLOT].health - block.blood, min(units[PLAYER_SLOT].health, 1.0))


@kernel_function
def _has_capacity(form: int, block: StatBlock, bullets: BulletPool, zones: Pool[Zone]) -> bool:
    if form == EmissionForm.BULLET:
        return bullets.header.count < len(bullets.records)
    # A quarter of the zone pool is reserved for the hostile side.
    return zones.header.count < (len(zones.records) * 3 // 4 if block.side == Side.FRIENDLY else len(zones.records))


@kernel_function
def _configure_bullet(bullets: BulletPool, index: int, volley: Volley, block: StatBlock, aim_distance: float) -> None:
    bullet = bullets.records[index]
    bullet.ignored_handle = volley.ignored_handle
    bullet.multiplier = volley.multiplier
    if volley.origin == VolleyOrigin.SPLIT:
        bullet.is_shard = True
        bullets.radius[index] *= SHARD_RADIUS_MULTIPLIER
    if has_controller(int(block.motion)):
        initialize_motion(bullets, index, block, volley.anchor_handle, aim_distance)


@kernel_function
def _spawn_zone(
    state: BattleState, volley: Volley, block: StatBlock, form: int, x: float, y: float, dx: float, dy: float
) -> None:
    clock = state.clock
    zone = state.zones.records[acquire_record(state.zones)]
    zone.serial = clock.next_serial
    clock.next_serial += 1
    zone.is_burst = volley.origin == VolleyOrigin.BURST
    zone.block_index = volley.block_index
    zone.form = form
    zone.multiplier = volley.multiplier
    if zone.is_burst:
        zone.area_shape = AreaShape.CIRCLE.value
    elif form == EmissionForm.BEAM:
        zone.area_shape = AreaShape.RECTANGLE.value
    else:
        zone.area_shape = block.area_shape
    zone.x, zone.y, zone.dx, zone.dy = x, y, dx, dy
    zone.radius = (block.blast if zone.is_burst else block.radius) * block.area
    zone.length = block.length * (1.0 if form == EmissionForm.BEAM else block.area)
    zone.arc = block.arc
    zone.ignored_handle = (
        volley.ignored_handle if form == EmissionForm.BEAM or form == EmissionForm.CHAIN else INVALID_INDEX
    )
    zone.spawn_tick = clock.tick
    zone.activation_tick = zone.next_hit_tick = clock.tick + to_ticks(block.arming)
    zone.end_tick = zone.activation_tick + (max(to_ticks(block.life), 1) - 1 if form == EmissionForm.ZONE else 0)
    zone.removal_tick = zone.end_tick + FADE_OUT_TICKS
    zone.anchor_handle = INVALID_INDEX
    zone.angle_offset = 0
    caster_slot = resolve_handle(state.units.records, volley.anchor_handle)
    if block.follows_caster and caster_slot != INVALID_INDEX:
        unit = state.units.records[caster_slot]
        zone.anchor_handle = volley.anchor_handle
        zone.angle_offset = compute_angle(
            dx * unit.facing_x + dy * unit.facing_y, dy * unit.facing_x - dx * unit.facing_y
        )


@kernel_function
def _summon_unit(state: BattleState, volley: Volley, block: StatBlock, x: float, y: float) -> None:
    clock = state.clock
    units = state.units
    is_friendly = block.side == Side.FRIENDLY
    if is_friendly and units.header.minion_count >= int(state.player.minion_cap):
        return  # no limit warning, because the HUD shows the minion cap
    x, y = clamp_to_arena(clock, x, y, 0.0)
    slot = add_unit(units, block.spawn_id, block.side, x, y, clock.tick, 0 if is_friendly else SUMMON_TELEGRAPH_TICKS)
    if slot == INVALID_INDEX:
        set_limit_warning(clock, LimitWarning.SPAWN_BUDGET)
    elif is_friendly:
        minion = units.records[slot]
        minion.attack = block.scaled_damage
        minion.source_id = block.source_id
        minion.block_index = volley.block_index
        # Scale with enemy attack, so that minions survive a hit in late waves.
        minion.max_health *= state.wave.attack_scale * max(block.damage_scale, 1.0)
        minion.health = minion.max_health
        minion.expiry_tick = clock.tick + to_ticks(block.life)
        units.header.minion_count += 1
        emit_event(state.events, EventKind.MINION_SPAWNED, 0, minion.kind, slot, x, y, 0.0)
    else:
        apply_wave_scaling(units.records[slot], state.wave)
        if units.records[slot].rank == Rank.BOSS and state.wave.remaining_boss_count > 0:
            state.wave.remaining_boss_count += 1  # so that its death does not count as that of the wave's own boss
