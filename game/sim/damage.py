"""Hit and damage resolution, shared by every source of damage."""

from game.content.enums import EmissionForm, Rank, TriggerEvent
from game.core.kernel_functions import kernel_function
from game.core.records import INVALID_INDEX
from game.core.rng import hash_uniform
from game.state.battle_state import CombatContext
from game.state.damage_stats import record_damage
from game.state.events import CRITICAL_FLAG, ELEMENT_MASK, EventKind, emit_event
from game.state.queues import Impact
from game.state.stat_blocks import StatBlock
from game.state.units import PLAYER_SLOT, LifecycleState

ARMOR_SCALE = 100.0
GUARD_COSINE = 0.34
"""A guard covers 70 degrees on each side of the unit's facing direction."""

_DODGE_SALT, _CRIT_SALT = -1, -2  # negative, because status rolls use the status index as their salt


@kernel_function
def apply_damage(
    combat: CombatContext, slot: int, amount: float, detail: int, armor_pierce: float, source_id: int
) -> float:
    """Apply `amount` through resistance and armour to barrier and health. Return the damage after mitigation.

    `detail` is the element plus its event flags.
    """
    unit = combat.units[slot]
    armor = unit.armor * unit.armor_multiplier * (1 - armor_pierce)
    resistance = unit.resistances[detail & ELEMENT_MASK]
    damage = amount * unit.damage_taken_multiplier * (1 - resistance) * ARMOR_SCALE / (ARMOR_SCALE + armor)
    if damage <= 0:
        return 0.0
    absorbed = min(unit.barrier, damage)
    unit.barrier -= absorbed
    unit.health -= damage - absorbed
    unit.last_damage_source_id = source_id
    if unit.health <= 0:
        unit.health = 0
        unit.lifecycle = LifecycleState.DEAD
    record_damage(combat.damage_stats, combat.clock.tick, source_id, damage)
    event_kind = EventKind.PLAYER_DAMAGED if slot == PLAYER_SLOT else EventKind.APPLY_DAMAGE
    emit_event(combat.events, event_kind, detail, source_id, slot, unit.x, unit.y, damage)
    return damage


@kernel_function
def try_register_hit(combat: CombatContext, slot: int, rng_key: int) -> bool:
    """Count a hit, or return False if the unit dodges it. Both cases start the unit's `hit_invulnerability_ticks`."""
    unit = combat.units[slot]
    tick = combat.clock.tick
    if unit.hit_invulnerability_ticks:
        unit.invulnerable_until_tick = tick + unit.hit_invulnerability_ticks
    if unit.dodge_chance > 0 and hash_uniform(rng_key, _DODGE_SALT) < unit.dodge_chance:
        emit_event(combat.events, EventKind.DODGED, 0, INVALID_INDEX, slot, unit.x, unit.y, 0.0)
        return False
    unit.last_hit_tick = tick
    unit.hit_count += 1
    return True


@kernel_function
def apply_hit(combat: CombatContext, block: StatBlock, impact: Impact, slot: int, bonus_multiplier: float) -> None:
    """Hit the unit in `slot` with a bullet or zone, and write the damage and trigger events to `impact`."""
    unit = combat.units[slot]
    impact.target_slot = slot
    combat.clock.hit_count += 1
    if not try_register_hit(combat, slot, impact.rng_key):
        return
    impact.trigger_mask |= 1 << TriggerEvent.HIT
    amount = block.scaled_damage * impact.multiplier * bonus_multiplier
    detail = int(block.element)
    amount *= 1 + block.exploit * unit.status_count + (block.ambush if unit.health >= unit.max_health else 0.0)
    crit_chance = block.crit_chance + unit.crit_chance_bonus
    if crit_chance > 0 and hash_uniform(impact.rng_key, _CRIT_SALT) < crit_chance:
        amount *= block.crit_damage
        detail += CRITICAL_FLAG
        impact.trigger_mask |= 1 << TriggerEvent.CRIT
    facing_cosine = -(impact.dx * unit.facing_x + impact.dy * unit.facing_y)
    if unit.guard_fraction > 0 and block.form == EmissionForm.BULLET and facing_cosine > GUARD_COSINE:
        amount *= 1 - unit.guard_fraction
        emit_event(combat.events, EventKind.BLOCKED, 0, INVALID_INDEX, slot, impact.x, impact.y, 0.0)
    impact.damage = apply_damage(combat, slot, amount, detail, block.armor_pierce, block.source_id)
    if unit.health < block.execute * unit.max_health and unit.rank != Rank.BOSS and slot != PLAYER_SLOT:
        record_damage(combat.damage_stats, combat.clock.tick, block.source_id, unit.health)
        unit.health = 0
        unit.lifecycle = LifecycleState.DEAD
    if unit.lifecycle == LifecycleState.DEAD:
        impact.trigger_mask |= 1 << TriggerEvent.KILL
    emit_event(combat.events, EventKind.BULLET_HIT, detail, block.emission, slot, impact.x, impact.y, impact.damage)
