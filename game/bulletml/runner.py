"""The BulletML interpreter. It matches libbulletml wherever the specification leaves behaviour undefined."""

import math

import numpy as np

from game.bulletml.bytecode import CALL_FRAME_SIZE, MAX_MAGNITUDE, BulletMLInstruction, BulletMLOp, ValueMode
from game.bulletml.runner_state import (
    ACCEL_VX,
    CHANNEL_COUNT,
    DIRECTION,
    HASHED_RAND,
    SPEED,
    ActionThread,
    BulletMLRunner,
    Mover,
    MoverStatus,
    RunnerHeader,
    release_mover,
    start_mover,
)
from game.core.deterministic_math import compute_angle, cos_sin
from game.core.kernel_functions import kernel_function
from game.core.records import INVALID_INDEX, Table
from game.core.rng import hash_combine, hash_uniform
from game.jit.decorators import kernel

THREAD_STEP_BUDGET = 256
"""The number of instructions per tick that each thread is guaranteed."""
SHARED_STEP_BUDGET = 2_000_000
"""The number of instructions per tick, shared by all threads, that may run beyond `THREAD_STEP_BUDGET`."""

_RADIANS_PER_DEGREE = math.pi / 180


@kernel
def step_movers(code: Table[BulletMLInstruction], runner: BulletMLRunner) -> None:
    """Run one tick: execute each mover's threads, then move it. Overwrites `runner.fired_bullets`."""
    header = runner.header
    header.fired_count = 0
    header.shared_steps_left = SHARED_STEP_BUDGET
    header.overflow_address = header.step_limit_address = INVALID_INDEX
    for slot in range(header.high_water_mark):
        mover = runner.movers[slot]
        if mover.status >= MoverStatus.ENDED.value:
            release_mover(runner, slot)
        elif mover.status == MoverStatus.RUNNING.value and mover.first_tick <= header.tick:
            thread_slot = slot
            while thread_slot != INVALID_INDEX:
                thread = runner.threads[thread_slot]
                if thread.ramp_mask:
                    _apply_ramps(runner, mover, thread_slot)
                if thread.resume_tick <= header.tick:
                    if thread.address != INVALID_INDEX:
                        _execute_thread(code, runner, mover, thread_slot)
                    elif not thread.ramp_mask and mover.status == MoverStatus.RUNNING.value:
                        mover.status = MoverStatus.ENDED  # the first top action to finish ends the whole mover
                thread_slot = thread.next_slot
            unit_x, unit_y = compute_heading(mover.direction)
            mover.vx = unit_x * mover.speed + mover.accel_vx
            mover.vy = unit_y * mover.speed + mover.accel_vy
            mover.x += mover.vx
            mover.y += mover.vy
    if header.live_count == 0:
        header.high_water_mark = 0
        header.free_list_head = INVALID_INDEX
    header.tick += 1


@kernel_function
def compute_heading(direction: float) -> tuple[float, float]:
    """Return the unit vector of `direction`, which is in degrees clockwise from up, with y pointing down."""
    cos, sin = cos_sin(direction * _RADIANS_PER_DEGREE)
    return sin, -cos


@kernel_function
def _execute_thread(code: Table[BulletMLInstruction], runner: BulletMLRunner, mover: Mover, thread_slot: int) -> None:
    """Run a thread until it waits, finishes an action, or exhausts its step budget."""
    header = runner.header
    thread = runner.threads[thread_slot]
    stacks = runner.stacks
    address = int(thread.address)
    stack_top = int(thread.stack_top)
    steps_left = THREAD_STEP_BUDGET + header.shared_steps_left
    while True:
        instruction = code[address]
        op = instruction.op
        if op > BulletMLOp.END.value and thread.resume_tick > header.tick:
            break
        if steps_left == 0:
            if header.step_limit_address == INVALID_INDEX:
                header.step_limit_address = address
            mover.status = MoverStatus.VANISHED
            break
        steps_left -= 1
        address += 1
        if op == BulletMLOp.LOOP.value:
            stacks[thread_slot, stack_top - 1] -= 1
            if stacks[thread_slot, stack_top - 1] >= 1:
                address = instruction.target
            else:
                stack_top -= 1
        elif op == BulletMLOp.RETURN.value:
            frame = stack_top - CALL_FRAME_SIZE
            stack_top = thread.frame_base
            address = int(stacks[thread_slot, frame])
            thread.frame_base = int(stacks[thread_slot, frame + 1])
            thread.parameter_count = int(stacks[thread_slot, frame + 2])
        elif op == BulletMLOp.END.value:
            address = thread.continuation_address
            thread.continuation_address = INVALID_INDEX
            break
        elif op <= BulletMLOp.PARAMETER.value:
            stacks[thread_slot, stack_top] = _load_operand(runner, thread_slot, instruction)
            stack_top += 1
        elif op == BulletMLOp.NEGATE.value:
            stacks[thread_slot, stack_top - 1] = -stacks[thread_slot, stack_top - 1]
        elif op <= BulletMLOp.REMAINDER.value:
            stack_top -= 1
            left, right = stacks[thread_slot, stack_top - 1], stacks[thread_slot, stack_top]
            stacks[thread_slot, stack_top - 1] = _apply_binary_op(op, left, right)
        elif op == BulletMLOp.WAIT.value:
            stack_top -= 1
            thread.resume_tick += max(int(stacks[thread_slot, stack_top]), 0)
        elif op <= BulletMLOp.ACCEL_Y.value:
            stack_top -= 1
            value = stacks[thread_slot, stack_top]
            mode = instruction.argument
            is_incremental = op >= BulletMLOp.CHANGE_DIRECTION.value and mode == ValueMode.SEQUENCE.value
            if (op == BulletMLOp.DIRECTION.value or op == BulletMLOp.CHANGE_DIRECTION.value) and not is_incremental:
                value = _resolve_direction(header, mover, thread, mode, value)
            elif (op == BulletMLOp.SPEED.value or op == BulletMLOp.CHANGE_SPEED.value) and not is_incremental:
                value = _resolve_speed(mover, thread, mode, value)
            if op >= BulletMLOp.CHANGE_DIRECTION.value:
                channel = op - BulletMLOp.CHANGE_DIRECTION.value
                _start_ramp(runner, mover, thread_slot, channel, mode, value, int(stacks[thread_slot, stack_top - 1]))
        elif op == BulletMLOp.DROP.value:
            stack_top -= 1
        elif op == BulletMLOp.SHOOT.value or op == BulletMLOp.FORK.value:
            if not _spawn_bullet_or_thread(runner, mover, thread_slot, instruction):
                header.overflow_address = address - 1
        elif op == BulletMLOp.CALL.value:
            stacks[thread_slot, stack_top] = address
            stacks[thread_slot, stack_top + 1] = thread.frame_base
            stacks[thread_slot, stack_top + 2] = thread.parameter_count
            thread.frame_base = stack_top - instruction.argument
            thread.parameter_count = instruction.argument
            address = instruction.target
            stack_top += CALL_FRAME_SIZE
        elif op == BulletMLOp.JUMP.value:
            first_parameter = stack_top - instruction.argument
            for parameter_index in range(instruction.argument):
                stacks[thread_slot, parameter_index] = stacks[thread_slot, first_parameter + parameter_index]
            thread.frame_base = 0
            thread.parameter_count = instruction.argument
            address = instruction.target
            stack_top = instruction.argument
        elif op == BulletMLOp.SET_CONTINUATION.value:
            thread.continuation_address = instruction.target
        else:
            mover.status = MoverStatus.VANISHED  # VANISH; the remaining actions of this tick still run
    thread.address = address
    thread.stack_top = stack_top
    header.shared_steps_left = min(header.shared_steps_left, steps_left)


@kernel_function
def _load_operand(runner: BulletMLRunner, thread_slot: int, instruction: BulletMLInstruction) -> float:
    thread = runner.threads[thread_slot]
    if instruction.op == BulletMLOp.CONSTANT.value:
        return instruction.value
    if instruction.op == BulletMLOp.RANK.value:
        return runner.header.rank
    if instruction.op == BulletMLOp.PARAMETER.value:
        if instruction.value > thread.parameter_count:
            return 1.0  # libbulletml's value for a missing parameter
        return runner.stacks[thread_slot, thread.frame_base + int(instruction.value) - 1]
    if runner.header.rand != HASHED_RAND:
        return runner.header.rand
    thread.rng_key += 1
    return hash_uniform(thread.rng_key, 0)


@kernel_function
def _apply_binary_op(op: int, left: float, right: float) -> float:
    if op == BulletMLOp.ADD.value:
        result = left + right
    elif op == BulletMLOp.SUBTRACT.value:
        result = left - right
    elif op == BulletMLOp.MULTIPLY.value:
        result = left * right
    elif right == 0:
        result = 0.0
    elif op == BulletMLOp.DIVIDE.value:
        result = left / right
    else:
        result = left - right * np.trunc(left / right)
    return min(max(result, -MAX_MAGNITUDE), MAX_MAGNITUDE)


@kernel_function
def _resolve_direction(header: RunnerHeader, mover: Mover, thread: ActionThread, mode: int, value: float) -> float:
    if mode == ValueMode.RELATIVE.value:
        value += mover.direction
    elif mode == ValueMode.SEQUENCE.value and thread.has_direction:
        value += thread.last_direction
    elif mode != ValueMode.ABSOLUTE.value:
        aim_direction = compute_angle(mover.y - header.target_y, header.target_x - mover.x) / _RADIANS_PER_DEGREE
        value = aim_direction + value if mode == ValueMode.AIM.value else aim_direction
    if value > 360:
        value -= 360 * np.ceil(value / 360 - 1)
    elif value < 0 and mode != ValueMode.UNSPECIFIED.value:
        value += 360 * np.ceil(-value / 360)
    thread.last_direction = value
    thread.has_direction = True
    return value


@kernel_function
def _resolve_speed(mover: Mover, thread: ActionThread, mode: int, value: float) -> float:
    if mode == ValueMode.RELATIVE.value:
        value += mover.speed
    elif mode == ValueMode.SEQUENCE.value:
        value = value + thread.last_speed if thread.has_speed else 1.0
    thread.last_speed = value
    thread.has_speed = True
    return value


@kernel_function
def _start_ramp(
    runner: BulletMLRunner, mover: Mover, thread_slot: int, channel: int, mode: int, value: float, duration_ticks: int
) -> None:
    if channel <= SPEED:
        start_value = mover.direction if channel == DIRECTION else mover.speed
    else:
        start_value = mover.accel_vx if channel == ACCEL_VX else mover.accel_vy
    if mode == ValueMode.SEQUENCE.value:
        value = start_value + value * duration_ticks
    elif channel == DIRECTION:
        delta = value - start_value
        wrapped_delta = delta - 360 if delta > 0 else delta + 360
        value = start_value + (delta if abs(delta) < abs(wrapped_delta) else wrapped_delta)
    elif channel != SPEED and mode == ValueMode.RELATIVE.value:
        value += start_value
    value = min(max(value, -MAX_MAGNITUDE), MAX_MAGNITUDE)
    thread = runner.threads[thread_slot]
    ramp = runner.ramps[thread_slot * CHANNEL_COUNT + channel]
    thread.ramp_mask |= 1 << channel
    ramp.start_tick = thread.resume_tick
    ramp.end_tick = thread.resume_tick + duration_ticks
    ramp.start_value = start_value
    ramp.slope = (value - start_value) / max(duration_ticks, 1)
    ramp.end_value = value


@kernel_function
def _apply_ramps(runner: BulletMLRunner, mover: Mover, thread_slot: int) -> None:
    thread = runner.threads[thread_slot]
    tick = runner.header.tick
    for channel in range(CHANNEL_COUNT):
        if thread.ramp_mask & (1 << channel):
            ramp = runner.ramps[thread_slot * CHANNEL_COUNT + channel]
            value = ramp.start_value + ramp.slope * (tick - ramp.start_tick)
            if tick >= ramp.end_tick:
                value = ramp.end_value
                thread.ramp_mask ^= 1 << channel
            if channel == DIRECTION:
                mover.direction = value
            elif channel == SPEED:
                mover.speed = value
            elif channel == ACCEL_VX:
                mover.accel_vx = value
            else:
                mover.accel_vy = value


@kernel_function
def _spawn_bullet_or_thread(
    runner: BulletMLRunner, mover: Mover, thread_slot: int, instruction: BulletMLInstruction
) -> bool:
    """Execute a SHOOT or FORK instruction. Returns False if `fired_bullets` or `movers` is full."""
    header = runner.header
    thread = runner.threads[thread_slot]
    is_fork = instruction.op == BulletMLOp.FORK.value
    if not is_fork and header.fired_count == len(runner.fired_bullets):
        return False
    slot = INVALID_INDEX
    if instruction.target != INVALID_INDEX:
        thread.rng_key += 1
        child_rng_key = hash_combine(thread.rng_key, 1)
        slot = start_mover(runner, instruction.target, mover.x, mover.y, child_rng_key, mover.source_id)
        if slot == INVALID_INDEX:
            return False
        child = runner.movers[slot]
        child_thread = runner.threads[slot]
        if is_fork:
            child.status = MoverStatus.FORKED
            child_thread.next_slot = thread.next_slot
            thread.next_slot = slot
            return True
        child.direction = thread.last_direction
        child.speed = thread.last_speed
        child.first_tick = child_thread.resume_tick = header.tick + 1
        child_thread.stack_top = child_thread.parameter_count = thread.parameter_count
        for parameter_index in range(thread.parameter_count):
            runner.stacks[slot, parameter_index] = runner.stacks[thread_slot, thread.frame_base + parameter_index]
    bullet = runner.fired_bullets[header.fired_count]
    header.fired_count += 1
    bullet.x, bullet.y = mover.x, mover.y
    bullet.direction = thread.last_direction
    bullet.speed = thread.last_speed
    bullet.mover_index = slot
    bullet.source_id = mover.source_id
    bullet.style = instruction.argument
    return True
