"""The spell VM's bytecode and working memory."""

from enum import IntEnum
from typing import Annotated

import numpy as np

from game.content.cards import MAX_SLOTS, REGISTER_COUNT
from game.content.cores import MAX_CIRCUIT_STEPS
from game.content.tables import StatModifier
from game.content.wands import MAX_WANDS
from game.core.records import (
    INVALID_INDEX,
    Floats,
    Record,
    Table,
    allocate_record,
    allocate_table,
    f32,
    f64,
    flag,
    i32,
    i64,
    u8,
)
from game.jit.structs import KernelStruct
from game.state.player import WandState
from game.state.pools import Pool, allocate_pool
from game.state.queues import SINGLE_EMISSION_ADDRESS

OPS_PER_CPU = 40
MAX_PROGRAM_LENGTH = 4 * MAX_CIRCUIT_STEPS
FIRST_PROGRAM_ADDRESS = SINGLE_EMISSION_ADDRESS + 2
MAX_FRAMES = 2 * MAX_SLOTS + 4


class SpellOp(IntEnum):
    HALT = 0
    FIRE = 1  # fire emission `operand`, with damage multiplied by `amount`
    MODIFY = 2  # apply modifier `operand` with strength `amount`
    TRIGGER = 3  # attach the code up to `jump_address` to the last action, as its payload for event `operand`
    IF = 4  # open a scope if the condition holds, else go to `jump_address`
    SCOPE = 5  # open a scope: for a row or branch if `operand` is nonzero, else for a column link
    LOOP = 6  # run the body `operand` times
    NEXT = 7  # repeat the body of the LOOP at `jump_address` until its counter is zero
    SET = 8
    ADD = 9
    LABEL = 10
    JUMP = 11


class SpellInstruction(Record):
    op: u8
    op_cost: u8  # charged against `op_limit`: 1 for a card or a branch, else 0
    operand_source: u8
    comparison: u8
    register: u8
    frame: u8  # nesting depth of its scope, and index into `SpellVm.frames`
    multicast_base_frame: u8  # outermost frame whose multicast includes this instruction
    slot: i32  # wand slot of its card, or INVALID_INDEX
    operand: i32
    jump_address: i32
    loop_counter: i32  # LOOP only: remaining iterations, updated at run time
    value: f32
    amount: f32
    max_scale: f32
    mana: f64  # for TRIGGER, excludes the payload, which the next three fields describe
    body_mana: f64
    body_delay: f64
    body_bullet_count: f64


class CastState(Record):
    """Working state of the running cast."""

    op_count: i32
    mana_cost: f64
    delay: f64
    max_bullet_count: f64
    block_index: i32  # of the last action fired, or INVALID_INDEX
    multicast_start_index: i32  # first volley of the open multicast, or INVALID_INDEX
    multicast_delay: f64
    rng_key: i64
    registers: Annotated[Floats, (np.float32, REGISTER_COUNT // 2)]  # the registers that each cast resets to zero
    is_worst_case: flag  # treat every IF condition as true, to estimate the maximum cost
    # Budget used so far by the casts of the current queue.
    tick_bullet_count: i64
    tick_op_count: i64


class TraceStep(StatModifier):
    """A snapshot of the VM after one instruction. The inherited `StatModifier` is that of the instruction's scope."""

    address: i32
    depth: i32
    remaining_op_count: i32
    mana: f64
    registers: Annotated[Floats, (np.float32, REGISTER_COUNT)]


class SpellVm(KernelStruct):
    code: Table[SpellInstruction]  # the single-emission program, then MAX_PROGRAM_LENGTH instructions per wand
    wands: Table[WandState]
    frames: Table[StatModifier]
    cast_state: CastState
    trace: Pool[TraceStep]  # capacity 0 unless tracing is enabled


def allocate_spell_vm(trace_capacity: int) -> SpellVm:
    code = allocate_table(SpellInstruction, FIRST_PROGRAM_ADDRESS + MAX_WANDS * MAX_PROGRAM_LENGTH)
    fire_instruction = code[SINGLE_EMISSION_ADDRESS]
    fire_instruction.op = SpellOp.FIRE
    fire_instruction.operand = INVALID_INDEX
    fire_instruction.slot = INVALID_INDEX
    fire_instruction.amount = 1
    wands = allocate_table(WandState, MAX_WANDS)
    wands["program_address"] = INVALID_INDEX
    return SpellVm(
        code=code,
        wands=wands,
        frames=allocate_table(StatModifier, MAX_FRAMES),
        cast_state=allocate_record(CastState),
        trace=allocate_pool(TraceStep, trace_capacity),
    )


def get_program_address(wand_index: int) -> int:
    return FIRST_PROGRAM_ADDRESS + wand_index * MAX_PROGRAM_LENGTH
