"""Applies statuses from this tick's impacts, triggers reactions, and updates active statuses."""

from typing import NamedTuple

from game.content.enums import TriggerEvent
from game.content.model import ContentModel
from game.content.tables import ReactionRecord, StatusRecord
from game.core.deterministic_math import DT, to_ticks
from game.core.kernel_functions import kernel_function
from game.core.records import INVALID_INDEX, Table
from game.core.rng import hash_uniform
from game.jit.decorators import kernel
from game.jit.simd import count_trailing_zeros
from game.sim.battle import Battle
from game.sim.damage import apply_damage
from game.state.battle_state import BattleState, CombatContext
from game.state.events import DAMAGE_OVER_TIME_FLAG, EventKind, emit_event
from game.state.pools import Pool
from game.state.queues import AURA_CONTACT_FLAG, Cast, Impact, enqueue_cast
from game.state.stat_blocks import MAX_PAYLOAD_DEPTH, StatBlock, StatBlockPool
from game.state.units import MAX_STATUSES, LifecycleState, StatusInstance, Unit, UnitPoolHeader

DISABLE_IMMUNITY_TICKS = to_ticks(2)
"""How long a unit is immune to disabling statuses after one ends."""
DAMAGE_PERIOD_TICKS = 30
"""Damage over time accumulates, and is dealt at this interval and when its status ends."""
MIN_SPEED_MULTIPLIER = 0.2
MIN_DAMAGE_MULTIPLIER = 0.2


class StatusContext(NamedTuple):
    rules: Table[StatusRecord]
    instances: Table[StatusInstance]
    combat: CombatContext


def update_statuses(battle: Battle) -> None:
    _update_statuses(battle.model, battle.state)


@kernel
def _update_statuses(model: ContentModel, state: BattleState) -> None:
    context = StatusContext(model.statuses, state.statuses, state.combat)
    _apply_impacts(context, state.units.header, model.reactions, state.stat_blocks, state.payloads)
    if state.units.header.status_holder_count:
        _tick_statuses(context, state.units.header)


@kernel_function
def _apply_impacts(
    context: StatusContext,
    unit_header: UnitPoolHeader,
    reactions: Table[ReactionRecord],
    blocks: StatBlockPool,
    payloads: Pool[Cast],
) -> None:
    """Apply the statuses of each hit or aura contact, then at most one reaction per hit and the status it adds."""
    impacts = context.combat.impacts
    for index in range(impacts.header.count):
        impact = impacts.records[index]
        if not impact.trigger_mask & (AURA_CONTACT_FLAG | 1 << TriggerEvent.HIT):
            continue
        block = blocks.records[impact.block_index]
        unit = context.combat.units[impact.target_slot]
        if not (block.status_mask or unit_header.status_holder_count):
            continue
        is_aura_contact = impact.trigger_mask == AURA_CONTACT_FLAG
        incoming_mask = 0
        pending_mask = block.status_mask
        can_react = not is_aura_contact and block.depth <= MAX_PAYLOAD_DEPTH
        while pending_mask or can_react:
            if not pending_mask:
                can_react = False
                if unit.status_mask:
                    pending_mask = _trigger_reaction(context, reactions, impact, block, incoming_mask, payloads)
                continue
            status = count_trailing_zeros(pending_mask)
            pending_mask &= pending_mask - 1
            amount = blocks.stat_matrix[impact.block_index, status] if can_react or is_aura_contact else 1.0
            stack_count = max(int(amount), 1) if block.is_aura else int(amount + hash_uniform(impact.rng_key, status))
            incoming_mask |= int(stack_count > 0) << status
            if stack_count and (is_aura_contact or not block.is_aura or not can_react):
                unit_header.status_holder_count = 1
                _apply_status(context, impact.target_slot, status, stack_count, block, is_aura_contact)


@kernel_function
def _apply_status(
    context: StatusContext, slot: int, status: int, stack_count: int, block: StatBlock, is_aura_contact: bool
) -> None:
    combat = context.combat
    instances = context.instances
    unit = combat.units[slot]
    tick = combat.clock.tick
    status = context.rules[status].control_immune_fallback if unit.is_control_immune else status
    rule = context.rules[status]
    if rule.is_disabling and tick < unit.disable_immune_until_tick:
        return
    if _find_status(instances, unit, slot, rule.stronger_status) != INVALID_INDEX:
        return
    end_tick = tick if is_aura_contact else tick + max(int(rule.duration_ticks * block.status_time), 1) - 1
    index = _find_status(instances, unit, slot, status)
    if index != INVALID_INDEX:
        existing = instances[index]
        stack_count = max(existing.stack_count, stack_count) if is_aura_contact else existing.stack_count + stack_count
        end_tick = max(existing.end_tick, end_tick)
    else:
        replaced_index = _find_status(instances, unit, slot, rule.weaker_status)
        if replaced_index != INVALID_INDEX:
            end_tick = instances[replaced_index].end_tick
        elif unit.status_count == MAX_STATUSES:
            replaced_index = _find_eviction_index(context, slot, rule.priority)
            if replaced_index == INVALID_INDEX:
                return
        if replaced_index != INVALID_INDEX:
            _remove_status(context, slot, replaced_index)
        index = slot * MAX_STATUSES + unit.status_count
        unit.status_count += 1
        unit.status_mask |= 1 << status
        instances[index].pending_damage = 0
        emit_event(combat.events, EventKind.STATUS_APPLIED, status, block.source_id, slot, unit.x, unit.y, stack_count)
    instance = instances[index]
    instance.status = status
    instance.stack_count = min(stack_count, rule.max_stacks)
    instance.applied_tick = tick
    instance.end_tick = end_tick
    instance.source_id = block.source_id
    instance.damage_scale = block.damage_scale


@kernel_function
def _find_status(instances: Table[StatusInstance], unit: Unit, slot: int, status: int) -> int:
    if status == INVALID_INDEX or not unit.status_mask >> status & 1:
        return INVALID_INDEX
    index = slot * MAX_STATUSES
    while instances[index].status != status:
        index += 1
    return index


@kernel_function
def _find_eviction_index(context: StatusContext, slot: int, priority: int) -> int:
    """Return the index of the unit's oldest status, or `INVALID_INDEX` if all its statuses outrank `priority`."""
    oldest_index = slot * MAX_STATUSES
    is_outranked = True
    for index in range(oldest_index, oldest_index + MAX_STATUSES):
        instance = context.instances[index]
        is_outranked &= priority < context.rules[instance.status].priority
        if instance.applied_tick < context.instances[oldest_index].applied_tick:
            oldest_index = index
    return INVALID_INDEX if is_outranked else oldest_index


@kernel_function
def _remove_status(context: StatusContext, slot: int, index: int) -> None:
    """Remove the status at `index` and deal its pending damage. The remaining statuses keep their order."""
    unit = context.combat.units[slot]
    instance = context.instances[index]
    _flush_pending_damage(context, slot, instance)
    if context.rules[instance.status].is_disabling:
        unit.disable_immune_until_tick = context.combat.clock.tick + DISABLE_IMMUNITY_TICKS
    unit.status_mask &= ~(1 << instance.status)
    unit.status_count -= 1
    for shift_index in range(index, slot * MAX_STATUSES + unit.status_count):
        context.instances[shift_index] = context.instances[shift_index + 1]
    _reset_status_effects(unit)


@kernel_function
def _flush_pending_damage(context: StatusContext, slot: int, instance: StatusInstance) -> None:
    if instance.pending_damage > 0 and context.combat.units[slot].lifecycle == LifecycleState.ACTIVE:
        detail = context.rules[instance.status].element + DAMAGE_OVER_TIME_FLAG
        apply_damage(context.combat, slot, instance.pending_damage, detail, 0.0, instance.source_id)
    instance.pending_damage = 0


@kernel_function
def _reset_status_effects(unit: Unit) -> None:
    unit.speed_multiplier = unit.damage_taken_multiplier = unit.armor_multiplier = unit.damage_multiplier = 1
    unit.crit_chance_bonus = 0
    unit.is_charmed = False


@kernel_function
def _trigger_reaction(
    context: StatusContext,
    reactions: Table[ReactionRecord],
    impact: Impact,
    block: StatBlock,
    incoming_mask: int,
    payloads: Pool[Cast],
) -> int:
    """Trigger the first reaction that `impact` completes. Return a mask of the status that it applies, or 0."""
    combat = context.combat
    slot = impact.target_slot
    unit = combat.units[slot]
    for reaction_index in range(len(reactions)):
        reaction = reactions[reaction_index]
        is_triggered = (
            incoming_mask & reaction.required_status_mask != 0
            if reaction.element == INVALID_INDEX
            else block.element == reaction.element
        )
        if not is_triggered or unit.status_mask & reaction.required_status_mask != reaction.required_status_mask:
            continue
        instance = context.instances[_find_status(context.instances, unit, slot, reaction.status)]
        if instance.stack_count < reaction.required_stacks:
            continue
        for index in range(slot * MAX_STATUSES + unit.status_count - 1, slot * MAX_STATUSES - 1, -1):
            if reaction.consumed_status_mask >> context.instances[index].status & 1:
                _remove_status(context, slot, index)
        emit_event(
            combat.events, EventKind.REACTION, reaction_index, block.source_id, slot, unit.x, unit.y, unit.radius
        )
        if reaction.emission != INVALID_INDEX:
            cast = enqueue_cast(payloads, combat.clock, unit.x, unit.y, impact.dx, impact.dy)
            cast.emission = reaction.emission
            cast.source_id = block.source_id
            cast.target_handle = unit.handle
            cast.power = block.caster_power
            cast.side = block.side
            cast.depth = block.depth + 1
            cast.added_damage = impact.damage * reaction.damage_fraction / max(block.caster_power, 1e-6)
        return 0 if reaction.applied_status == INVALID_INDEX else 1 << reaction.applied_status
    return 0


@kernel_function
def _tick_statuses(context: StatusContext, unit_header: UnitPoolHeader) -> None:
    """Expire statuses, accumulate damage over time, and recompute each unit's status multipliers."""
    tick = context.combat.clock.tick
    unit_header.status_holder_count = 0
    for slot in range(unit_header.count):
        unit = context.combat.units[slot]
        if not unit.status_mask or unit.lifecycle != LifecycleState.ACTIVE:
            continue
        unit_header.status_holder_count += 1
        first_index = slot * MAX_STATUSES
        for index in range(first_index + unit.status_count - 1, first_index - 1, -1):
            if tick > context.instances[index].end_tick:
                _remove_status(context, slot, index)
        _reset_status_effects(unit)
        is_disabled = False
        for index in range(first_index, first_index + unit.status_count):
            instance = context.instances[index]
            rule = context.rules[instance.status]
            stack_count = instance.stack_count
            instance.pending_damage += rule.damage_per_second * stack_count * instance.damage_scale * DT
            if (tick + slot) % DAMAGE_PERIOD_TICKS == 0:
                _flush_pending_damage(context, slot, instance)
            unit.speed_multiplier *= max(1 - rule.speed_reduction * stack_count, MIN_SPEED_MULTIPLIER)
            unit.damage_taken_multiplier += rule.vulnerability * stack_count
            unit.armor_multiplier *= max(1 - rule.armor_reduction * stack_count, 0.0)
            unit.damage_multiplier *= max(1 - rule.damage_dealt_reduction * stack_count, MIN_DAMAGE_MULTIPLIER)
            unit.crit_chance_bonus += rule.crit_chance_bonus * stack_count
            unit.is_charmed |= rule.is_charming
            is_disabled |= rule.is_disabling
        unit.speed_multiplier = 0.0 if is_disabled else max(unit.speed_multiplier, MIN_SPEED_MULTIPLIER)
