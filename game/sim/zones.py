"""Updates blasts, beams, persistent areas and chain lightning, and applies their hits."""

from game.content.enums import AreaShape, EmissionForm, TriggerEvent
from game.core.deterministic_math import DT, NEVER, cos_sin, normalize_vector, rotate_vector, to_ticks
from game.core.kernel_functions import kernel_function
from game.core.records import INVALID_INDEX, Table
from game.core.rng import hash_combine
from game.jit.decorators import kernel
from game.sim.battle import Battle
from game.sim.damage import apply_hit
from game.state.battle_state import BattleState, CombatContext
from game.state.bullets import CANCELLED_TICK, MAX_HIT_HISTORY, BulletPool
from game.state.events import EventKind, emit_event
from game.state.grid import SpatialGrid
from game.state.grid_queries import (
    begin_query,
    exclude_unit,
    find_nearest_unit,
    pack_sort_key,
    query_circle,
    select_smallest,
)
from game.state.pools import Pool, acquire_record, swap_remove
from game.state.queues import AURA_CONTACT_FLAG, Impact, enqueue_impact
from game.state.stat_blocks import StatBlock
from game.state.units import SLOT_MASK, LifecycleState, Side, Unit, resolve_handle
from game.state.zones import FADE_OUT_TICKS, LightningArc, Zone

WARD_PERIOD_TICKS = 3
"""Interval at which a zone with `ward` cancels the hostile bullets inside it."""


def update_zones(battle: Battle) -> None:
    _update_zones(battle.state)


@kernel
def _update_zones(state: BattleState) -> None:
    zones = state.zones
    arcs = state.arcs
    combat = state.combat
    tick = combat.clock.tick
    for index in range(arcs.header.count - 1, -1, -1):
        if tick >= arcs.records[index].spawn_tick + FADE_OUT_TICKS:
            swap_remove(arcs, index)
    for index in range(zones.header.count - 1, -1, -1):
        if tick >= zones.records[index].removal_tick:
            swap_remove(zones, index)
    for index in range(zones.header.count):
        zone = zones.records[index]
        block = state.stat_blocks.records[zone.block_index]
        _update_transform(zone, block, combat.units, tick)
        if not zone.activation_tick <= tick <= zone.end_tick:
            continue
        grid = state.grids[block.side if block.targets_allies else 1 - block.side]
        if zone.form == EmissionForm.CHAIN:
            target_count = _trace_chain(zone, block, grid, arcs, combat)
        elif block.is_aura or tick == zone.next_hit_tick:
            target_count = _collect_targets(zone, block, grid, combat)
        else:
            target_count = 0
        if tick == zone.next_hit_tick:
            _apply_to_targets(zone, block, grid, target_count, combat)
        if block.ward >= 1 and block.side == Side.FRIENDLY and (tick - zone.activation_tick) % WARD_PERIOD_TICKS == 0:
            _cancel_overlapping_bullets(zone, state.hostile_bullets)
        _enqueue_timed_triggers(zone, block, combat)


@kernel_function
def _cancel_overlapping_bullets(zone: Zone, bullets: BulletPool) -> None:
    for index in range(bullets.header.count):
        if is_overlapping_circle(zone, bullets.kinematics.x[index], bullets.kinematics.y[index], bullets.radius[index]):
            bullets.end_tick[index] = CANCELLED_TICK


@kernel_function
def is_overlapping_circle(zone: Zone, x: float, y: float, radius: float) -> bool:
    """Return whether the circle at (`x`, `y`) overlaps the circle, rectangle or fan of `zone`."""
    x, y = x - zone.x, y - zone.y
    if zone.area_shape == AreaShape.CIRCLE:
        return x * x + y * y < (zone.radius + radius) ** 2
    axial, lateral = x * zone.dx + y * zone.dy, abs(x * zone.dy - y * zone.dx)
    if zone.area_shape == AreaShape.RECTANGLE:
        return max(-axial, axial - zone.length, 0.0) ** 2 + max(lateral - zone.radius, 0.0) ** 2 < radius * radius
    if x * x + y * y >= (zone.length + radius) ** 2:
        return False
    edge_x, edge_y = cos_sin(zone.arc / 2)
    edge_projection = min(max(axial * edge_x + lateral * edge_y, 0.0), zone.length)
    is_within_arc = axial * edge_y >= lateral * edge_x
    return (
        is_within_arc
        or (axial - edge_x * edge_projection) ** 2 + (lateral - edge_y * edge_projection) ** 2 < radius * radius
    )


@kernel_function
def _update_transform(zone: Zone, block: StatBlock, units: Table[Unit], tick: int) -> None:
    """Apply growth and spin, and follow the anchor unit. A zone whose anchor is gone ends in this tick."""
    if zone.form == EmissionForm.ZONE and zone.activation_tick <= tick <= zone.end_tick:
        zone.radius = max(zone.radius + block.growth * DT, 1.0)
        if block.spin:
            zone.angle_offset += block.spin * DT
            zone.dx, zone.dy = rotate_vector(zone.dx, zone.dy, block.spin * DT)
    if zone.anchor_handle != INVALID_INDEX:
        slot = resolve_handle(units, zone.anchor_handle)
        if slot == INVALID_INDEX:
            zone.anchor_handle = INVALID_INDEX
            zone.end_tick = min(zone.end_tick, tick)
            zone.removal_tick = min(zone.removal_tick, tick + FADE_OUT_TICKS)
        else:
            zone.x, zone.y = units[slot].x, units[slot].y
            if not block.spin:
                zone.dx, zone.dy = rotate_vector(units[slot].facing_x, units[slot].facing_y, zone.angle_offset)


@kernel_function
def _collect_targets(zone: Zone, block: StatBlock, grid: SpatialGrid, combat: CombatContext) -> int:
    """Write the sort keys of the units to hit to `grid.results`, and return their count.

    If there are more than the target limit, keep the nearest. An aura also enqueues a contact for every unit inside it.
    """
    x, y = zone.x, zone.y
    radius = zone.radius if zone.area_shape == AreaShape.CIRCLE else zone.length
    if zone.area_shape == AreaShape.RECTANGLE:
        x, y = x + zone.dx * radius / 2, y + zone.dy * radius / 2
        radius = radius / 2 + zone.radius
    begin_query(grid)
    exclude_unit(grid, zone.ignored_handle)
    candidate_count = 0
    for index in range(query_circle(grid, x, y, radius)):
        slot = grid.results[index]
        unit = combat.units[slot]
        is_targetable = block.targets_allies or combat.clock.tick >= unit.invulnerable_until_tick
        if (
            unit.lifecycle == LifecycleState.ACTIVE
            and is_targetable
            and is_overlapping_circle(zone, unit.x, unit.y, unit.radius)
        ):
            grid.results[candidate_count] = pack_sort_key((unit.x - zone.x) ** 2 + (unit.y - zone.y) ** 2, slot)
            candidate_count += 1
            if block.is_aura:
                _enqueue_zone_impact(zone, combat, AURA_CONTACT_FLAG, slot, unit.x, unit.y, zone.dx, zone.dy)
    target_count = select_smallest(grid.results, candidate_count, int(block.targets + block.pierce))
    if zone.form == EmissionForm.BEAM and target_count == int(block.targets + block.pierce):
        zone.length = 0  # the beam ends at its farthest target
        for index in range(target_count):
            unit = combat.units[grid.results[index] & SLOT_MASK]
            zone.length = max(zone.length, (unit.x - zone.x) * zone.dx + (unit.y - zone.y) * zone.dy)
    return target_count


@kernel_function
def _trace_chain(
    zone: Zone, block: StatBlock, grid: SpatialGrid, arcs: Pool[LightningArc], combat: CombatContext
) -> int:
    """Write the slots of the chain's targets to `grid.results` in order, add its arcs, and return the target count."""
    units = combat.units
    target_count = 0
    x, y = zone.x, zone.y
    jump_range = zone.length
    while target_count < min(1 + int(block.bounce), MAX_HIT_HISTORY):
        begin_query(grid)
        exclude_unit(grid, zone.ignored_handle)
        for link_index in range(target_count):
            exclude_unit(grid, units[grid.results[link_index]].handle)
        slot = find_nearest_unit(grid, units, x, y, jump_range)
        if slot == INVALID_INDEX or combat.clock.tick < units[slot].invulnerable_until_tick:
            break
        index = acquire_record(arcs)
        if index != INVALID_INDEX:
            arc = arcs.records[index]
            arc.block_index = zone.block_index
            arc.spawn_tick = combat.clock.tick
            arc.x, arc.y, arc.end_x, arc.end_y = x, y, units[slot].x, units[slot].y
        grid.results[target_count] = slot
        x, y = units[slot].x, units[slot].y
        jump_range = block.bounce_range
        target_count += 1
    return target_count


@kernel_function
def _apply_to_targets(
    zone: Zone, block: StatBlock, grid: SpatialGrid, target_count: int, combat: CombatContext
) -> None:
    """Hit or heal the units in `grid.results[:target_count]`, and schedule the zone's next hit."""
    element = int(block.element)
    if zone.form == EmissionForm.BLAST or zone.form == EmissionForm.BEAM:
        event_kind = EventKind.EXPLOSION if zone.form == EmissionForm.BLAST else EventKind.BEAM
        emit_event(combat.events, event_kind, element, block.emission, INVALID_INDEX, zone.x, zone.y, zone.radius)
    for index in range(target_count):
        slot = grid.results[index] & SLOT_MASK
        unit = combat.units[slot]
        if block.targets_allies:
            heal_amount = min(block.heal * unit.max_health, unit.max_health - unit.health)
            unit.health += heal_amount
            unit.barrier = max(unit.barrier, block.barrier * unit.max_health)
            if heal_amount > 0:
                emit_event(combat.events, EventKind.HEALED, 0, INVALID_INDEX, slot, unit.x, unit.y, heal_amount)
            continue
        dx, dy, distance = normalize_vector(unit.x - zone.x, unit.y - zone.y)
        if distance == 0 or zone.area_shape == AreaShape.RECTANGLE:
            dx, dy = zone.dx, zone.dy
        impact = _enqueue_zone_impact(zone, combat, 0, slot, unit.x, unit.y, dx, dy)
        ramp_multiplier = max(1 + block.ramp * (combat.clock.tick - zone.activation_tick) * DT, 0.1)
        apply_hit(combat, block, impact, slot, ramp_multiplier)
        if zone.form == EmissionForm.CHAIN:
            impact.trigger_mask |= int(index + 1 < target_count) << TriggerEvent.BOUNCE
            zone.x, zone.y, zone.dx, zone.dy = unit.x, unit.y, dx, dy
            zone.multiplier *= block.bounce_damage
            emit_event(combat.events, EventKind.ARC, element, block.emission, slot, unit.x, unit.y, 0.0)
    zone.next_hit_tick = (
        zone.next_hit_tick + max(to_ticks(block.interval), 1) if zone.form == EmissionForm.ZONE else NEVER
    )


@kernel_function
def _enqueue_timed_triggers(zone: Zone, block: StatBlock, combat: CombatContext) -> None:
    tick = combat.clock.tick
    trigger_mask = 0
    if zone.form == EmissionForm.ZONE and (tick - zone.activation_tick + 1) % max(to_ticks(block.timer), 1) == 0:
        trigger_mask |= 1 << TriggerEvent.TIMER
    if tick == zone.end_tick and not zone.is_burst:
        trigger_mask |= 1 << TriggerEvent.END
    if trigger_mask & block.trigger_mask:
        forward_offset = zone.length if zone.form == EmissionForm.BEAM else 0.0
        x, y = zone.x + zone.dx * forward_offset, zone.y + zone.dy * forward_offset
        _enqueue_zone_impact(zone, combat, trigger_mask, INVALID_INDEX, x, y, zone.dx, zone.dy)


@kernel_function
def _enqueue_zone_impact(
    zone: Zone, combat: CombatContext, trigger_mask: int, slot: int, x: float, y: float, dx: float, dy: float
) -> Impact:
    rng_key = hash_combine(hash_combine(combat.clock.rng_key, zone.serial), slot)
    impact = enqueue_impact(combat.impacts, combat.clock, zone.block_index, trigger_mask, rng_key, x, y, dx, dy)
    impact.target_slot = slot
    impact.multiplier = zone.multiplier
    return impact
