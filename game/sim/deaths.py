"""Removes dead units, drops their rewards, advances boss phases and updates the battle outcome."""

from game.content.enums import ProcEvent, Rank, TriggerEvent
from game.content.model import ContentModel
from game.content.tables import SkillRecord
from game.core.kernel_functions import kernel_function
from game.core.records import INVALID_INDEX, Table
from game.core.rng import hash_combine, hash_uniform
from game.jit.decorators import kernel
from game.sim.arena_editing import clear_hostile_attacks
from game.sim.battle import Battle
from game.sim.pickups import spawn_pickup
from game.sim.skills import enqueue_skill_cast
from game.sim.waves import update_outcome
from game.state.battle_state import BattleState
from game.state.clock import Clock, WaveState
from game.state.events import EventBuffer, EventKind, emit_event
from game.state.pickups import PickupKind
from game.state.pools import Pool
from game.state.queues import Cast, enqueue_impact
from game.state.units import PLAYER_SLOT, LifecycleState, Side, Unit

PHASE_TRANSITION_TICKS = 90
"""How long a boss is invulnerable and uses no skills between phases."""
VICTORY_DELAY_TICKS = 120
"""Delay from the death of the last boss to the end of the wave."""
HEALTH_PER_DROP = 10


def process_deaths(battle: Battle) -> None:
    if _process_deaths(battle.model, battle.state):
        clear_hostile_attacks(battle)


@kernel
def _process_deaths(model: ContentModel, state: BattleState) -> bool:
    """Return whether a boss changed phase or died, in which case the caller must clear hostile attacks."""
    units = state.units
    wave = state.wave
    clock = state.clock
    player_unit = units.records[PLAYER_SLOT]
    should_clear_attacks = False
    if player_unit.last_hit_tick == clock.tick:
        state.player.proc_event_mask |= 1 << ProcEvent.HURT
        source_id = player_unit.last_damage_source_id
        emit_event(state.events, EventKind.PLAYER_HURT, 0, source_id, PLAYER_SLOT, player_unit.x, player_unit.y, 0.0)
    for slot in range(PLAYER_SLOT + 1, units.header.count):
        unit = units.records[slot]
        if unit.lifecycle == LifecycleState.ACTIVE and unit.rank != Rank.BOSS:
            continue
        if unit.lifecycle == LifecycleState.PENDING_FREE:
            unit.lifecycle = LifecycleState.FREE
            units.free_list[units.header.free_count] = slot
            units.header.free_count += 1
        elif unit.lifecycle != LifecycleState.FREE and _is_below_phase_threshold(unit):
            _advance_boss_phase(unit, slot, state.events, clock.tick)
            should_clear_attacks = True
        elif unit.lifecycle == LifecycleState.DEAD:
            unit.lifecycle = LifecycleState.PENDING_FREE
            _fire_death_skills(unit, player_unit, model.skills, state.casts, clock)
            if unit.side == Side.FRIENDLY:
                units.header.minion_count -= 1
                _handle_minion_death(unit, slot, state)
            else:
                _handle_enemy_death(unit, slot, state)
            if unit.rank == Rank.BOSS:
                should_clear_attacks = True
                _handle_boss_death(unit, slot, player_unit, wave, state.events, clock.tick)
    update_outcome(wave, player_unit, clock, state.events)
    return should_clear_attacks


@kernel_function
def _is_below_phase_threshold(unit: Unit) -> bool:
    return unit.health < unit.phase_thresholds[unit.phase] * unit.max_health


@kernel_function
def _advance_boss_phase(boss: Unit, slot: int, events: EventBuffer, tick: int) -> None:
    """Start the next phase with health restored to its threshold, so that no hit can skip a phase."""
    boss.health = boss.phase_thresholds[boss.phase] * boss.max_health
    boss.lifecycle = LifecycleState.ACTIVE
    boss.phase += 1
    boss.skill_index = INVALID_INDEX
    boss.next_action_tick = tick + PHASE_TRANSITION_TICKS
    boss.invulnerable_until_tick = boss.next_action_tick + boss.phase_invulnerability_ticks
    emit_event(events, EventKind.BOSS_PHASE_CHANGED, boss.phase, boss.kind, slot, boss.x, boss.y, boss.radius)


@kernel_function
def _handle_boss_death(
    boss: Unit, slot: int, player_unit: Unit, wave: WaveState, events: EventBuffer, tick: int
) -> None:
    wave.remaining_boss_count -= 1
    if wave.remaining_boss_count == 0:
        wave.end_tick = tick + VICTORY_DELAY_TICKS
        player_unit.invulnerable_until_tick = wave.end_tick + 1
    emit_event(events, EventKind.BOSS_KILLED, 0, boss.kind, slot, boss.x, boss.y, boss.radius)


@kernel_function
def _fire_death_skills(
    unit: Unit, player_unit: Unit, skills: Table[SkillRecord], casts: Pool[Cast], clock: Clock
) -> None:
    unit.aim_x, unit.aim_y = player_unit.x, player_unit.y
    for skill_index in range(unit.first_skill_index, unit.first_skill_index + unit.skill_count):
        if skills[skill_index].fires_on_death:
            enqueue_skill_cast(skills[skill_index], unit, casts, clock)


@kernel_function
def _handle_minion_death(minion: Unit, slot: int, state: BattleState) -> None:
    clock = state.clock
    if minion.block_index != INVALID_INDEX:
        rng_key = hash_combine(clock.rng_key, minion.handle)
        x, y, dx, dy = minion.x, minion.y, minion.facing_x, minion.facing_y
        enqueue_impact(state.impacts, clock, minion.block_index, 1 << TriggerEvent.END, rng_key, x, y, dx, dy)
    emit_event(state.events, EventKind.MINION_EXPIRED, 0, minion.kind, slot, minion.x, minion.y, minion.radius)


@kernel_function
def _handle_enemy_death(enemy: Unit, slot: int, state: BattleState) -> None:
    clock = state.clock
    player = state.player
    rng_key = hash_combine(clock.rng_key, enemy.handle)
    clock.kill_count += 1
    clock.last_kill_tick = clock.tick
    player.experience += enemy.experience_reward * player.experience_gain
    # Indexed by `PickupKind`, and rounded stochastically.
    expected_counts = (
        enemy.gold_reward * player.gold_gain,
        enemy.health_drop_chance * player.luck,
        enemy.card_drop_chance * player.luck,
    )
    for pickup_kind in range(len(expected_counts)):
        count = int(expected_counts[pickup_kind] + hash_uniform(rng_key, pickup_kind))
        if count:
            value = count * HEALTH_PER_DROP if pickup_kind == PickupKind.HEALTH else count
            spawn_pickup(state.pickups, pickup_kind, value, enemy.x + pickup_kind * enemy.radius, enemy.y, clock.tick)
    emit_event(state.events, EventKind.ENEMY_KILLED, enemy.rank, enemy.kind, slot, enemy.x, enemy.y, enemy.radius)
