"""Spawns the wave's scheduled enemies, and decides the battle outcome."""

from game.content.enums import Rank
from game.core.deterministic_math import normalize_vector
from game.core.kernel_functions import kernel_function
from game.core.records import INVALID_INDEX
from game.jit.decorators import kernel
from game.sim.battle import Battle
from game.state.battle_state import BattleState
from game.state.clock import BattleOutcome, Clock, LimitWarning, WaveState, clamp_to_arena, set_limit_warning
from game.state.events import EventBuffer, EventKind, emit_event
from game.state.units import PLAYER_SLOT, LifecycleState, Side, Unit, add_unit

SPAWN_TELEGRAPH_TICKS = 50
BOSS_TELEGRAPH_TICKS = 150
MIN_SPAWN_DISTANCE = 220.0
"""Minimum distance from the player to the edge of a scheduled enemy, in pixels."""


def spawn_scheduled_enemies(battle: Battle) -> None:
    _spawn_scheduled_enemies(battle.state)


@kernel
def _spawn_scheduled_enemies(state: BattleState) -> None:
    spawns = state.scheduled_spawns
    wave = state.wave
    units = state.units
    clock = state.clock
    events = state.events
    player_unit = units.records[PLAYER_SLOT]
    while wave.spawned_count < len(spawns) and spawns[wave.spawned_count].tick <= clock.tick:
        spawn = spawns[wave.spawned_count]
        prototype = units.prototypes[spawn.kind]
        dx, dy, distance = normalize_vector(spawn.x, spawn.y)
        distance = max(distance, MIN_SPAWN_DISTANCE + prototype.radius)
        # Mirror a position beyond the nearer wall to the opposite side of the player.
        if dx * player_unit.x > 0 and abs(player_unit.x + dx * distance) > clock.half_width:
            dx = -dx
        if dy * player_unit.y > 0 and abs(player_unit.y + dy * distance) > clock.half_height:
            dy = -dy
        x, y = clamp_to_arena(clock, player_unit.x + dx * distance, player_unit.y + dy * distance, prototype.radius)
        is_boss = prototype.rank == Rank.BOSS
        telegraph_ticks = BOSS_TELEGRAPH_TICKS if is_boss else SPAWN_TELEGRAPH_TICKS
        slot = add_unit(units, spawn.kind, Side.HOSTILE, x, y, clock.tick, telegraph_ticks)
        if slot == INVALID_INDEX:
            set_limit_warning(clock, LimitWarning.SPAWN_BUDGET)
            return  # retried on the next tick
        unit = units.records[slot]
        unit.facing_x, unit.facing_y = -dx, -dy
        apply_wave_scaling(unit, wave)
        if is_boss:
            unit.invulnerable_until_tick = unit.spawn_tick + prototype.phase_invulnerability_ticks
            emit_event(events, EventKind.BOSS_ARRIVED, 0, spawn.kind, slot, x, y, prototype.radius)
        wave.spawned_count += 1


@kernel_function
def apply_wave_scaling(unit: Unit, wave: WaveState) -> None:
    unit.max_health *= wave.health_scale
    unit.health = unit.max_health
    unit.attack *= wave.attack_scale
    if unit.rank == Rank.COMMON:
        unit.gold_reward *= wave.reward_scale
        unit.experience_reward *= wave.reward_scale
        unit.health_drop_chance *= wave.reward_scale
        unit.card_drop_chance *= wave.reward_scale


@kernel_function
def update_outcome(wave: WaveState, player_unit: Unit, clock: Clock, events: EventBuffer) -> None:
    """Set `clock.outcome` once. If the player dies on the tick that the wave ends, the outcome is DIED."""
    if clock.outcome != BattleOutcome.IN_PROGRESS:
        return
    x, y = player_unit.x, player_unit.y
    if player_unit.lifecycle != LifecycleState.ACTIVE:
        clock.outcome = BattleOutcome.DIED
        emit_event(events, EventKind.PLAYER_DIED, 0, player_unit.last_damage_source_id, PLAYER_SLOT, x, y, 0.0)
    elif clock.tick >= wave.end_tick and wave.remaining_boss_count <= 0:
        clock.outcome = BattleOutcome.CLEARED
        emit_event(events, EventKind.WAVE_COMPLETE, 0, INVALID_INDEX, PLAYER_SLOT, x, y, wave.number)
