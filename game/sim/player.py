"""Applies `PlayerInput`: movement, aiming, the dash and the bomb."""

from game.content.enums import ProcEvent
from game.core.deterministic_math import DT, compute_angle, normalize_vector, to_ticks
from game.core.kernel_functions import kernel_function
from game.core.records import INVALID_INDEX
from game.jit.decorators import kernel
from game.sim.arena_editing import clear_hostile_attacks
from game.sim.battle import Battle
from game.sim.unit_ai import integrate_unit
from game.state.battle_state import BattleState
from game.state.events import EventBuffer, EventKind, emit_event
from game.state.grid_queries import begin_query, find_nearest_unit
from game.state.player import MAX_STICK_DEFLECTION, InputButton, PlayerState
from game.state.units import PLAYER_SLOT, LifecycleState, Unit

STICK_DEAD_ZONE = 0.067
DASH_SPEED = 1150.0
DASH_TICKS = 10
DASH_INVULNERABILITY_TICKS = 16
BOMB_INVULNERABILITY_TICKS = 90
AUTO_AIM_RANGE = 720.0
CHARGE_START_TICKS, CHARGE_FULL_TICKS = to_ticks(0.3), to_ticks(1.5)

_FIRE, _DASH, _BOMB = int(InputButton.FIRE), int(InputButton.DASH), int(InputButton.BOMB)
_AUTO_AIM, _AUTO_FIRE = int(InputButton.AUTO_AIM), int(InputButton.AUTO_FIRE)


def move_player(battle: Battle) -> None:
    player_input = battle.player_input
    move_x, move_y = player_input.move_x / MAX_STICK_DEFLECTION, player_input.move_y / MAX_STICK_DEFLECTION
    has_bombed = _move_player(battle.state, move_x, move_y, int(player_input.buttons))
    if has_bombed:
        clear_hostile_attacks(battle)


def update_aim(battle: Battle) -> None:
    player_input = battle.player_input
    _update_aim(battle.state, float(player_input.aim_x), float(player_input.aim_y), int(player_input.buttons))


@kernel
def _move_player(state: BattleState, move_x: float, move_y: float, buttons: int) -> bool:
    """Apply regeneration, movement, the dash and the bomb. Return whether a bomb was used in this tick."""
    player = state.player
    clock = state.clock
    events = state.events
    player_unit = state.units.records[PLAYER_SLOT]
    tick = clock.tick
    if player_unit.lifecycle != LifecycleState.ACTIVE:
        return False
    player_unit.health = min(player_unit.health + player.regeneration * DT, player_unit.max_health)
    dx, dy, deflection = normalize_vector(move_x, move_y)
    player.is_moving = deflection >= STICK_DEAD_ZONE
    if buttons & _DASH and tick >= player.dash_ready_tick:
        player.dash_x, player.dash_y = (dx, dy) if player.is_moving else (player_unit.facing_x, player_unit.facing_y)
        player.last_dash_tick = tick
        player.dash_ready_tick = tick + to_ticks(player.dash_cooldown)
        player.pre_dash_stationary_ticks = player.stationary_ticks
        player.proc_event_mask |= 1 << ProcEvent.DASH
        player_unit.invulnerable_until_tick = max(
            player_unit.invulnerable_until_tick, tick + DASH_INVULNERABILITY_TICKS
        )
        dash_angle = compute_angle(player.dash_x, player.dash_y)
        emit_event(events, EventKind.DASH, 0, PLAYER_SLOT, PLAYER_SLOT, player_unit.x, player_unit.y, dash_angle)
    speed = player.speed * min(deflection, 1.0) * player_unit.speed_multiplier if player.is_moving else 0.0
    if tick < player.last_dash_tick + DASH_TICKS:
        dx, dy = player.dash_x, player.dash_y
        speed = DASH_SPEED
        player.is_moving = True
    player_unit.vx, player_unit.vy = dx * speed, dy * speed
    integrate_unit(player_unit, clock, 1.0)
    player.stationary_ticks = 0 if player.is_moving else player.stationary_ticks + 1
    _update_charge(player, player_unit, events)

    if buttons & _BOMB and player.bomb_count > 0 and tick >= player.last_bomb_tick + BOMB_INVULNERABILITY_TICKS:
        player.bomb_count -= 1
        player.last_bomb_tick = tick
        player_unit.invulnerable_until_tick = tick + BOMB_INVULNERABILITY_TICKS
        player.proc_event_mask |= 1 << ProcEvent.BOMB
        emit_event(events, EventKind.BOMB, 0, PLAYER_SLOT, PLAYER_SLOT, player_unit.x, player_unit.y, 0.0)
    return player.last_bomb_tick == tick


@kernel_function
def _update_charge(player: PlayerState, player_unit: Unit, events: EventBuffer) -> None:
    is_charging = player.has_charge_wand and CHARGE_START_TICKS <= player.stationary_ticks <= CHARGE_FULL_TICKS
    if is_charging or player.charge_fraction > 0:
        player.charge_fraction = player.stationary_ticks / CHARGE_FULL_TICKS if is_charging else 0.0
        x, y = player_unit.x, player_unit.y
        emit_event(events, EventKind.CHARGE_CHANGED, 0, PLAYER_SLOT, PLAYER_SLOT, x, y, player.charge_fraction)


@kernel
def _update_aim(state: BattleState, aim_x: float, aim_y: float, buttons: int) -> None:
    player = state.player
    units = state.units.records
    enemy_grid = state.enemy_grid
    player_unit = units[PLAYER_SLOT]
    enemy_slot = INVALID_INDEX
    if buttons & (_AUTO_AIM | _AUTO_FIRE):
        begin_query(enemy_grid)
        enemy_slot = find_nearest_unit(enemy_grid, units, player_unit.x, player_unit.y, AUTO_AIM_RANGE)
    if buttons & _AUTO_AIM and enemy_slot != INVALID_INDEX:
        aim_x, aim_y = units[enemy_slot].x - player_unit.x, units[enemy_slot].y - player_unit.y
    if aim_x or aim_y:
        player_unit.facing_x, player_unit.facing_y, player.aim_distance = normalize_vector(aim_x, aim_y)
    player.is_firing = buttons & _FIRE != 0 or (buttons & _AUTO_FIRE != 0 and enemy_slot != INVALID_INDEX)
