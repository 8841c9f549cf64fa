"""The runner's state: preallocated records for movers and their threads.

Units are BulletML's: pixels, ticks, and degrees clockwise from up with y pointing down.
"""

from enum import IntEnum
from typing import Any

import numpy as np

from game.bulletml.bytecode import BulletMLProgram
from game.core.kernel_functions import kernel_function
from game.core.records import (
    INVALID_INDEX,
    Doubles,
    Record,
    Table,
    allocate_record,
    allocate_table,
    allocate_zeros,
    f64,
    flag,
    i32,
    i64,
    u8,
)
from game.jit.structs import KernelStruct

DIRECTION, SPEED, ACCEL_VX, ACCEL_VY = range(4)
"""The motion channels that a `ChannelRamp` can interpolate."""
CHANNEL_COUNT = 4
HASHED_RAND = -1.0
"""The value of `RunnerHeader.rand` that makes each `$rand` a new random number instead of a constant."""


class MoverStatus(IntEnum):
    """An ENDED or VANISHED mover keeps its slot until the next tick, so that the host can read its status."""

    FREE = 0
    RUNNING = 1
    FORKED = 2  # only the slot's thread is in use; it belongs to another slot's mover
    ENDED = 3  # has no actions left, and keeps its velocity
    VANISHED = 4


class Mover(Record):
    """An emitter, or a bullet that has actions. Its first thread has the same slot index."""

    x: f64
    y: f64
    direction: f64
    speed: f64
    accel_vx: f64
    accel_vy: f64
    vx: f64
    """`(vx, vy)` is the displacement in the last tick."""
    vy: f64
    first_tick: i32
    source_id: i32
    """The host's id for the source of the pattern. Fired bullets inherit it."""
    status: u8


class ActionThread(Record):
    """The execution state of one sequence of actions."""

    resume_tick: i64
    """The thread is suspended until this tick."""
    rng_key: i64
    """The hash input of `$rand`, incremented by each use."""
    last_direction: f64
    last_speed: f64
    address: i32
    """The next instruction, or INVALID_INDEX when the thread has finished."""
    continuation_address: i32
    stack_top: i32
    """The number of stack slots in use."""
    frame_base: i32
    """The stack index of the current routine's first parameter."""
    parameter_count: i32
    next_slot: i32
    """The mover's next thread or, in a free slot, the next entry of the free list."""
    ramp_mask: u8
    """One bit per channel that has an active `ChannelRamp`."""
    has_direction: flag
    has_speed: flag


class ChannelRamp(Record):
    """A linear interpolation of one channel over time."""

    start_tick: i64
    end_tick: i64
    start_value: f64
    slope: f64
    end_value: f64


class FiredBullet(Record):
    """A bullet fired in the last tick."""

    x: f64
    y: f64
    direction: f64
    speed: f64
    mover_index: i32
    """INVALID_INDEX if the bullet has no actions."""
    source_id: i32
    style: u8


class RunnerHeader(Record):
    # Set by the host.
    target_x: f64
    target_y: f64
    rank: f64
    rand: f64
    # Maintained by the runner.
    tick: i64
    live_count: i32
    high_water_mark: i32
    """All slots at or above this index are free."""
    free_list_head: i32
    # Results of the last tick.
    fired_count: i32
    shared_steps_left: i64
    overflow_address: i32
    """The address of a SHOOT or FORK that failed because a buffer was full, or INVALID_INDEX."""
    step_limit_address: i32
    """The address at which a thread exhausted its step budget, or INVALID_INDEX."""


class BulletMLRunner(KernelStruct):
    movers: Table[Mover]
    threads: Table[ActionThread]
    ramps: Table[ChannelRamp]
    """`CHANNEL_COUNT` consecutive records per thread."""
    stacks: Doubles
    """Indexed by `[thread_slot, stack_index]`."""
    fired_bullets: Table[FiredBullet]
    header: RunnerHeader

    @classmethod
    def allocate_buffers(cls, program: BulletMLProgram, mover_capacity: int, bullet_capacity: int) -> BulletMLRunner:
        header = allocate_record(RunnerHeader)
        header.free_list_head = header.overflow_address = header.step_limit_address = INVALID_INDEX
        header.rand = HASHED_RAND
        stacks = allocate_zeros(mover_capacity * program.stack_size, np.float64)
        return cls(
            allocate_table(Mover, mover_capacity),
            allocate_table(ActionThread, mover_capacity),
            allocate_table(ChannelRamp, mover_capacity * CHANNEL_COUNT),
            stacks.reshape(mover_capacity, program.stack_size),
            allocate_table(FiredBullet, bullet_capacity),
            header,
        )

    def get_fired_bullets(self) -> Table[FiredBullet]:
        return self.fired_bullets[: self.header.fired_count]

    def get_live_arrays(self) -> list[Any]:
        """Return all state that can affect a later tick."""
        slot_count = self.header.high_water_mark
        return [
            self.header,
            self.movers[:slot_count],
            self.threads[:slot_count],
            self.ramps[: slot_count * CHANNEL_COUNT],
            self.stacks[:slot_count],
        ]


@kernel_function
def start_mover(runner: BulletMLRunner, address: int, x: float, y: float, rng_key: int, source_id: int) -> int:
    """Start a stationary mover, facing down, that runs in the next step. Returns its slot, or INVALID_INDEX if full."""
    header = runner.header
    slot = header.free_list_head
    if slot != INVALID_INDEX:
        header.free_list_head = runner.threads[slot].next_slot
    elif header.high_water_mark < len(runner.movers):
        slot = header.high_water_mark
        header.high_water_mark += 1
    else:
        return INVALID_INDEX
    header.live_count += 1
    mover = runner.movers[slot]
    thread = runner.threads[slot]
    mover.status = MoverStatus.RUNNING
    mover.first_tick = header.tick
    mover.source_id = source_id
    mover.x, mover.y = x, y
    mover.direction = 180.0
    mover.speed = mover.accel_vx = mover.accel_vy = mover.vx = mover.vy = 0.0
    thread.resume_tick = header.tick
    thread.rng_key = rng_key
    thread.address = address
    thread.continuation_address = thread.next_slot = INVALID_INDEX
    thread.stack_top = thread.frame_base = thread.parameter_count = thread.ramp_mask = 0
    thread.has_direction = thread.has_speed = False
    return slot


@kernel_function
def release_mover(runner: BulletMLRunner, slot: int) -> None:
    """Free the slots of a mover and of its forked threads."""
    header = runner.header
    while slot != INVALID_INDEX:
        next_slot = runner.threads[slot].next_slot
        runner.movers[slot].status = MoverStatus.FREE
        runner.threads[slot].next_slot = header.free_list_head
        header.free_list_head = slot
        header.live_count -= 1
        slot = next_slot
