"""Evaluates the operands of conditions, jumps, register writes and scaling modifiers."""

from game.content.cards import REGISTER_COUNT
from game.content.enums import Comparison, Operand
from game.core.deterministic_math import DT, normalize_vector
from game.core.kernel_functions import kernel_function
from game.core.records import INVALID_INDEX
from game.core.rng import hash_uniform
from game.state.battle_state import BattleState
from game.state.grid_queries import begin_query, find_nearest_unit, query_circle
from game.state.player import WandState
from game.state.queues import Cast
from game.state.spell_vm import CastState, SpellInstruction
from game.state.units import PLAYER_SLOT, resolve_handle

NEARBY_ENEMY_RADIUS = 200.0
MAX_ENEMY_DISTANCE = 1000.0
"""The search radius for the nearest enemy, and the value of `Operand.ENEMY_DISTANCE` if there is none."""
FIRST_PERSISTENT_REGISTER = REGISTER_COUNT // 2
"""Registers below this index are zeroed at each cast. The others persist in the wand."""


@kernel_function
def read_register(cast_state: CastState, wand: WandState, register: int) -> float:
    return (
        cast_state.registers[register]
        if register < FIRST_PERSISTENT_REGISTER
        else wand.registers[register - FIRST_PERSISTENT_REGISTER]
    )


@kernel_function
def write_register(cast_state: CastState, wand: WandState, register: int, value: float) -> None:
    value = min(max(value, -1e6), 1e6)
    if register < FIRST_PERSISTENT_REGISTER:
        cast_state.registers[register] = value
    else:
        wand.registers[register - FIRST_PERSISTENT_REGISTER] = value


@kernel_function
def evaluate_operand(
    state: BattleState, cast_state: CastState, wand: WandState, cast: Cast, instruction: SpellInstruction
) -> float:
    """Return the value of the instruction's operand, which must not be CONSTANT. VISITS increments its counter."""
    operand_source = instruction.operand_source
    tick = state.clock.tick
    player = state.player
    player_unit = state.units.records[PLAYER_SLOT]
    if operand_source == Operand.REGISTER:
        return read_register(cast_state, wand, instruction.register)
    if operand_source == Operand.VISITS:
        wand.visit_counts[instruction.slot] += 1
        return float(wand.visit_counts[instruction.slot])
    if operand_source == Operand.CHANCE:
        return hash_uniform(cast_state.rng_key, cast_state.op_count)
    if operand_source == Operand.HEALTH:
        return player_unit.health / player_unit.max_health
    if operand_source == Operand.MISSING_HEALTH:
        return 1 - player_unit.health / player_unit.max_health
    if operand_source == Operand.MANA:
        return max(wand.mana, 0) / wand.mana_capacity
    if operand_source == Operand.MOVING:
        return 1.0 if player.is_moving else 0.0
    if operand_source == Operand.STILL_TIME:
        return player.stationary_ticks * DT
    if operand_source == Operand.SINCE_HURT:
        return (tick - player_unit.last_hit_tick) * DT
    if operand_source == Operand.SINCE_DASH:
        return (tick - player.last_dash_tick) * DT
    if operand_source == Operand.SINCE_KILL:
        return (tick - state.clock.last_kill_tick) * DT
    if operand_source == Operand.MINIONS:
        return float(state.units.header.minion_count)
    if operand_source == Operand.DEPTH:
        return float(cast.depth)
    if operand_source == Operand.CASTER_DISTANCE:
        return normalize_vector(player_unit.x - cast.x, player_unit.y - cast.y)[2]
    return _evaluate_enemy_operand(state, cast, operand_source)


@kernel_function
def _evaluate_enemy_operand(state: BattleState, cast: Cast, operand_source: int) -> float:
    begin_query(state.enemy_grid)
    if operand_source == Operand.ENEMIES_NEAR:
        return float(query_circle(state.enemy_grid, cast.x, cast.y, NEARBY_ENEMY_RADIUS))
    slot = INVALID_INDEX
    if operand_source != Operand.ENEMY_DISTANCE:
        slot = resolve_handle(state.units.records, cast.target_handle)
    if slot == INVALID_INDEX:
        slot = find_nearest_unit(state.enemy_grid, state.units.records, cast.x, cast.y, MAX_ENEMY_DISTANCE)
    if slot == INVALID_INDEX:
        if operand_source == Operand.ENEMY_DISTANCE:
            return MAX_ENEMY_DISTANCE
        return 1.0 if operand_source == Operand.TARGET_HEALTH else 0.0
    target = state.units.records[slot]
    if operand_source == Operand.ENEMY_DISTANCE:
        return normalize_vector(target.x - cast.x, target.y - cast.y)[2]
    if operand_source == Operand.TARGET_HEALTH:
        return target.health / target.max_health
    return float(target.status_count if operand_source == Operand.TARGET_STATUSES else target.rank)


@kernel_function
def evaluate_condition(instruction: SpellInstruction, operand_value: float) -> bool:
    threshold = instruction.value
    comparison = instruction.comparison
    if comparison == Comparison.BELOW:
        return operand_value < threshold
    if comparison == Comparison.AT_MOST:
        return operand_value <= threshold
    if comparison == Comparison.EQUAL:
        return operand_value == threshold
    if comparison == Comparison.AT_LEAST:
        return operand_value >= threshold
    return int(threshold) != 0 and int(operand_value) % int(threshold) == 0
