"""Enqueues the casts of ready wands, then runs them, this tick's skills and the last tick's payloads on the VM."""

from game.content.enums import ProcEvent
from game.core.deterministic_math import DT
from game.core.kernel_functions import kernel_function
from game.core.records import INVALID_INDEX
from game.jit.decorators import kernel
from game.sim.battle import Battle
from game.sim.player import CHARGE_FULL_TICKS
from game.sim.procs import fire_procs
from game.spells.vm import run_casts
from game.state.battle_state import BattleState
from game.state.clock import Clock
from game.state.events import EventKind, emit_event
from game.state.player import PlayerState, WandState
from game.state.pools import Pool
from game.state.queues import Cast, enqueue_cast
from game.state.units import PLAYER_SLOT, LifecycleState, Unit

FULL_DASH_BONUS_TICKS = 90
"""Standing still for this long before a dash doubles the power of the dash cast."""
_COOLDOWN_EPSILON = 1e-9


def execute_casts(battle: Battle) -> None:
    model = battle.model
    state = battle.state
    spawn_budget = _prepare_casts(state)
    for queue in (state.casts, state.payloads):
        if queue.header.count:
            run_casts(model, state, queue, spawn_budget)


@kernel
def _prepare_casts(state: BattleState) -> int:
    """Enqueue the player's wand and proc casts. Return how many friendly bullets can spawn in this tick."""
    if state.units.records[PLAYER_SLOT].lifecycle == LifecycleState.ACTIVE:
        _update_wands(state)
    state.player.proc_event_mask = 0
    return min(state.clock.spawn_limit, len(state.friendly_bullets.records) - state.friendly_bullets.header.count)


@kernel_function
def _update_wands(state: BattleState) -> None:
    wands = state.spell_vm.wands
    player = state.player
    casts = state.casts
    clock = state.clock
    player_unit = state.units.records[PLAYER_SLOT]
    proc_event_mask = player.proc_event_mask | 1 << ProcEvent.TIMER
    is_charged = player.has_charge_wand and player.stationary_ticks == CHARGE_FULL_TICKS
    if is_charged:
        emit_event(state.events, EventKind.CHARGE_FIRED, 0, PLAYER_SLOT, PLAYER_SLOT, player_unit.x, player_unit.y, 0.0)
    for wand_index in range(len(wands)):
        wand = wands[wand_index]
        if wand.program_address == INVALID_INDEX:
            continue
        wand.mana = min(wand.mana + wand.mana_regen * DT, wand.mana_capacity)
        if wand.cooldown_seconds > _COOLDOWN_EPSILON:
            wand.cooldown_seconds -= DT * player.haste
        is_ready = player.free_cast_count > 0 or (
            player.is_firing and wand.cooldown_seconds <= _COOLDOWN_EPSILON and wand.mana > 0
        )
        dash_bonus = min(player.pre_dash_stationary_ticks / FULL_DASH_BONUS_TICKS, 1.0)
        for power in (
            1.0 if is_ready else 0.0,
            wand.dash_power * (1 + dash_bonus) if proc_event_mask & 1 << ProcEvent.DASH else 0.0,
            wand.hurt_power * 1.0 if proc_event_mask & 1 << ProcEvent.HURT else 0.0,
            wand.charge_power * 1.0 if is_charged else 0.0,
        ):
            if power > 0:
                _enqueue_wand_cast(casts, clock, wand, wand_index, player, player_unit, power)
    player.free_cast_count = max(player.free_cast_count - 1, 0)
    dx, dy = player_unit.facing_x, player_unit.facing_y
    fire_procs(state.procs, casts, clock, proc_event_mask, clock.rng_key, player_unit, dx, dy, player.power, 0)


@kernel_function
def _enqueue_wand_cast(
    casts: Pool[Cast],
    clock: Clock,
    wand: WandState,
    wand_index: int,
    player: PlayerState,
    player_unit: Unit,
    power: float,
) -> None:
    cast = enqueue_cast(casts, clock, player_unit.x, player_unit.y, player_unit.facing_x, player_unit.facing_y)
    cast.program_address = wand.program_address
    cast.wand_index = wand_index
    cast.caster_handle = player_unit.handle
    cast.aim_distance = player.aim_distance
    movement_multiplier = 1 + wand.moving_bonus if player.is_moving else 1.0
    cast.power = power * player.power * player_unit.damage_multiplier * movement_multiplier
    cast.should_pay_mana = player.free_cast_count == 0
