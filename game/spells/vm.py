"""The spell VM: one kernel that executes casts, payloads and skills, and enqueues a volley for each action."""

import math

from game.content.cards import MAX_SLOTS, REGISTER_COUNT
from game.content.enums import Operand, TriggerEvent
from game.content.model import ContentModel
from game.content.stats import STAT_COUNT
from game.content.tables import SpellTables, StatModifier
from game.core.deterministic_math import DT, rotate_vector
from game.core.kernel_functions import kernel_function
from game.core.records import INVALID_INDEX
from game.core.rng import hash_combine
from game.jit.decorators import kernel
from game.spells.operands import evaluate_condition, evaluate_operand, read_register, write_register
from game.spells.stat_blocks import (
    apply_modifier,
    create_stat_block,
    estimate_max_bullets,
    estimate_max_follow_ups,
    estimate_max_triggers,
    get_spawn_cost,
    get_volley_size,
)
from game.state.battle_state import BattleState
from game.state.clock import LimitWarning, set_limit_warning
from game.state.events import EventKind, emit_event
from game.state.player import WandState
from game.state.pools import Pool, acquire_record
from game.state.queues import SINGLE_EMISSION_ADDRESS, Cast, Volley, enqueue_volley
from game.state.spell_vm import CastState, SpellInstruction, SpellOp, SpellVm
from game.state.stat_blocks import StatBlock
from game.state.units import PLAYER_SLOT, Side

FAN_ANGLE = math.radians(10)
PAYLOAD_OPS_PER_TICK = 65_536
"""The total ops per tick after which further friendly payloads are skipped."""
RARE_EVENT_FRACTION = 0.25
"""The fraction of hits assumed to be kills or crits, when computing a trigger's mana cost."""


@kernel
def run_casts(model: ContentModel, state: BattleState, casts: Pool[Cast], bullet_budget: int) -> None:
    """Execute and clear `casts`. Skips friendly payloads once `bullet_budget` or `PAYLOAD_OPS_PER_TICK` is used up."""
    vm = state.spell_vm
    cast_state = vm.cast_state
    clock = state.clock
    cast_state.tick_bullet_count = cast_state.tick_op_count = 0
    for index in range(casts.header.count):
        cast = casts.records[index]
        if (
            cast.depth > 0
            and cast.side == Side.FRIENDLY
            and (cast_state.tick_bullet_count >= bullet_budget or cast_state.tick_op_count > PAYLOAD_OPS_PER_TICK)
        ):
            set_limit_warning(clock, LimitWarning.SPAWN_BUDGET)
            continue
        wand = vm.wands[max(cast.wand_index, 0)]
        volleys = state.volleys[cast.side]
        first_volley = volleys.header.count
        _begin_cast(cast_state, vm.frames[0], wand, cast, hash_combine(clock.rng_key, 2 * index + (cast.depth > 0)))
        _execute_cast(model.spell_tables, state, volleys, wand, cast)
        _finish_multicast(cast_state, volleys)
        cast_state.tick_op_count += cast_state.op_count
        if cast.program_address != SINGLE_EMISSION_ADDRESS and cast.depth > 0:
            clock.payload_count += 1
        elif cast.program_address != SINGLE_EMISSION_ADDRESS:
            _finish_cast(cast_state, wand, clock.tick)
            if volleys.header.count > first_volley:
                element = int(state.stat_blocks.records[volleys.records[first_volley].block_index].element)
                emit_event(
                    state.events,
                    EventKind.CAST_BEGUN,
                    element,
                    cast.wand_index,
                    PLAYER_SLOT,
                    cast.x,
                    cast.y,
                    cast_state.mana_cost,
                )
    casts.header.count = 0


@kernel_function
def _begin_cast(cast_state: CastState, modifier: StatModifier, wand: WandState, cast: Cast, rng_key: int) -> None:
    cast_state.op_count = 0
    cast_state.mana_cost = cast_state.delay = cast_state.max_bullet_count = cast_state.multicast_delay = 0
    cast_state.block_index = cast_state.multicast_start_index = INVALID_INDEX
    cast_state.rng_key = rng_key
    for register in range(REGISTER_COUNT // 2):
        cast_state.registers[register] = 0
    modifier.mark_mask = modifier.multicast_count = 0
    has_wand = cast.wand_index != INVALID_INDEX
    for column in range(STAT_COUNT):
        modifier.scale[column] = wand.scale[column] if has_wand else 1
        modifier.shift[column] = wand.shift[column] if has_wand else 0


@kernel_function
def _finish_cast(cast_state: CastState, wand: WandState, tick: int) -> None:
    wand.last_cast_tick = tick
    wand.last_op_count = cast_state.op_count
    wand.last_mana_cost = cast_state.mana_cost
    wand.last_cast_delay = max(wand.base_delay + cast_state.delay, DT)
    wand.cooldown_seconds += wand.last_cast_delay
    wand.mana = min(wand.mana, wand.mana_capacity)


@kernel_function
def _execute_cast(
    spell_tables: SpellTables, state: BattleState, volleys: Pool[Volley], wand: WandState, cast: Cast
) -> None:
    vm = state.spell_vm
    code = vm.code
    frames = vm.frames
    cast_state = vm.cast_state
    blocks = state.stat_blocks
    clock = state.clock
    address = cast.program_address
    while code[address].op != SpellOp.HALT:
        current_address = address
        instruction = code[address]
        op = instruction.op
        modifier = frames[instruction.frame]
        address += 1
        if instruction.op_cost and cast_state.op_count == wand.op_limit:
            set_limit_warning(clock, LimitWarning.OPS_EXCEEDED)
            return
        trigger_count = 0.0
        if op == SpellOp.TRIGGER:
            trigger_count = estimate_max_triggers(blocks.records[cast_state.block_index], instruction.operand)
        if not _try_pay_mana(cast_state, wand, cast, _compute_mana_cost(instruction, trigger_count)):
            set_limit_warning(clock, LimitWarning.MANA_EXCEEDED)
            return
        cast_state.op_count += instruction.op_cost
        operand_value = 1.0
        if instruction.operand_source != Operand.CONSTANT:
            operand_value = evaluate_operand(state, cast_state, wand, cast, instruction)

        if op == SpellOp.FIRE:
            if instruction.slot != INVALID_INDEX:
                cast.source_id = cast.wand_index * MAX_SLOTS + instruction.slot
                cast.emission = instruction.operand
            cast_state.block_index = create_stat_block(
                spell_tables, blocks, state.player, cast, cast.emission, modifier, instruction.amount
            )
            if cast_state.block_index == INVALID_INDEX:
                set_limit_warning(clock, LimitWarning.SPAWN_BUDGET)
                return
            _fire_volley(vm, instruction, blocks.records[cast_state.block_index], volleys, state, cast)
            cast_state.max_bullet_count += estimate_max_follow_ups(blocks, blocks.records[cast_state.block_index])
        elif op == SpellOp.MODIFY:
            if modifier.multicast_count == 0:
                _finish_multicast(cast_state, volleys)
            is_maximized = cast_state.is_worst_case and instruction.operand_source != Operand.CONSTANT
            scale = instruction.max_scale if is_maximized else operand_value * instruction.value
            strength = min(scale, instruction.max_scale) * instruction.amount
            apply_modifier(modifier, spell_tables.modifiers[instruction.operand], strength)
        elif op == SpellOp.TRIGGER:
            block = blocks.records[cast_state.block_index]
            block.payload_addresses[instruction.operand] = address
            block.trigger_mask |= 1 << instruction.operand
            cast_state.delay += max(instruction.body_delay, 0) / 2
            cast_state.max_bullet_count += trigger_count * instruction.body_bullet_count
            address = instruction.jump_address
        elif op == SpellOp.SCOPE or (
            op == SpellOp.IF and (cast_state.is_worst_case or evaluate_condition(instruction, operand_value))
        ):
            if op == SpellOp.SCOPE and instruction.operand:
                _finish_multicast(cast_state, volleys)
            frames[instruction.frame + 1] = modifier
        elif op == SpellOp.IF:
            address = instruction.jump_address
        elif op == SpellOp.LOOP:
            instruction.loop_counter = instruction.operand
        elif op == SpellOp.NEXT:
            loop = code[instruction.jump_address]
            loop.loop_counter -= 1
            address = instruction.jump_address + 1 if loop.loop_counter > 0 else address
        elif op == SpellOp.SET or op == SpellOp.ADD:
            previous_value = read_register(cast_state, wand, instruction.register) if op == SpellOp.ADD else 0.0
            write_register(cast_state, wand, instruction.register, previous_value + instruction.value * operand_value)
        elif op == SpellOp.JUMP and evaluate_condition(instruction, operand_value):
            address = instruction.jump_address
        if len(vm.trace.records):
            _record_trace_step(vm, wand, cast, current_address)


@kernel_function
def _compute_mana_cost(instruction: SpellInstruction, trigger_count: float) -> float:
    """Return the instruction's mana cost. A trigger prepays its body, scaled by the square root of `trigger_count`."""
    if instruction.operand == TriggerEvent.KILL or instruction.operand == TriggerEvent.CRIT:
        trigger_count *= RARE_EVENT_FRACTION
    return instruction.mana + max(instruction.body_mana, 0) * math.sqrt(trigger_count) / instruction.amount


@kernel_function
def _try_pay_mana(cast_state: CastState, wand: WandState, cast: Cast, mana_cost: float) -> bool:
    """Charge `mana_cost`, or return False if mana would fall below `-mana_capacity`. Payloads are prepaid."""
    if cast.should_pay_mana:
        if wand.mana - mana_cost < -wand.mana_capacity:
            return False
        wand.mana -= mana_cost
    cast_state.mana_cost += mana_cost
    return True


@kernel_function
def _fire_volley(
    vm: SpellVm, instruction: SpellInstruction, block: StatBlock, volleys: Pool[Volley], state: BattleState, cast: Cast
) -> None:
    cast_state = vm.cast_state
    is_multicast = vm.frames[instruction.frame].multicast_count > 0
    if not is_multicast:
        _finish_multicast(cast_state, volleys)
        cast_state.delay += block.delay
    elif cast_state.multicast_start_index == INVALID_INDEX:
        cast_state.multicast_start_index = volleys.header.count
        cast_state.multicast_delay = block.delay
    else:
        cast_state.multicast_delay = max(cast_state.multicast_delay, block.delay)
    for frame in range(instruction.multicast_base_frame, instruction.frame + 1):
        vm.frames[frame].multicast_count = max(vm.frames[frame].multicast_count - 1, 0)

    volley = enqueue_volley(volleys, state.clock, cast_state.block_index, cast.x, cast.y, cast.dx, cast.dy)
    volley.aim_distance = cast.aim_distance
    volley.echo_count = int(block.echo)
    volley.anchor_handle = cast.caster_handle if cast.depth == 0 else INVALID_INDEX
    volley.ignored_handle = INVALID_INDEX if cast.depth == 0 else cast.target_handle
    cast_state.max_bullet_count += estimate_max_bullets(block)
    cast_state.tick_bullet_count += get_volley_size(block) * get_spawn_cost(block) if cast.side == Side.FRIENDLY else 0


@kernel_function
def _finish_multicast(cast_state: CastState, volleys: Pool[Volley]) -> None:
    """Fan out the open multicast's volleys and add its delay. Centring the fan requires the final volley count."""
    if cast_state.multicast_start_index != INVALID_INDEX:
        center_index = (cast_state.multicast_start_index + volleys.header.count - 1) / 2
        for index in range(cast_state.multicast_start_index, volleys.header.count):
            volley = volleys.records[index]
            volley.dx, volley.dy = rotate_vector(volley.dx, volley.dy, (index - center_index) * FAN_ANGLE)
        cast_state.delay += cast_state.multicast_delay
        cast_state.multicast_start_index = INVALID_INDEX


@kernel_function
def _record_trace_step(vm: SpellVm, wand: WandState, cast: Cast, address: int) -> None:
    index = acquire_record(vm.trace)
    if index != INVALID_INDEX:
        step = vm.trace.records[index]
        modifier = vm.frames[vm.code[address].frame]
        step.address = address
        step.depth = cast.depth
        step.remaining_op_count = wand.op_limit - vm.cast_state.op_count
        step.mana = wand.mana
        step.mark_mask = modifier.mark_mask
        step.multicast_count = modifier.multicast_count
        for column in range(STAT_COUNT):
            step.scale[column] = modifier.scale[column]
            step.shift[column] = modifier.shift[column]
        for register in range(REGISTER_COUNT):
            step.registers[register] = read_register(vm.cast_state, wand, register)
