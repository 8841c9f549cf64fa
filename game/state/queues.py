"""Work queues between stages.

Casts produce volleys, volleys spawn bullets and zones, and those produce impacts, which queue the next tick's casts.
"""

from enum import IntEnum
from typing import Any

from game.content.enums import TriggerEvent
from game.core.kernel_functions import kernel_function
from game.core.records import INVALID_INDEX, Record, f32, flag, i32, i64, u8
from game.state.clock import Clock, LimitWarning, set_limit_warning
from game.state.pools import Pool

SINGLE_EMISSION_ADDRESS = 0
"""Address of the built-in program that fires `Cast.emission` and halts."""
AURA_CONTACT_FLAG = 1 << len(TriggerEvent)
"""An `Impact.trigger_mask` value: the target is inside an aura, which keeps its statuses applied."""


class Cast(Record):
    """A request to run a program on the spell VM."""

    program_address: i32
    emission: i32  # with `source_id`: an input at SINGLE_EMISSION_ADDRESS; in a wand's program, set by each action
    source_id: i32
    wand_index: i32  # or INVALID_INDEX
    caster_handle: i32  # or INVALID_INDEX
    target_handle: i32  # or INVALID_INDEX
    x: f32
    y: f32
    dx: f32
    dy: f32
    aim_distance: f32  # pixels to the aim point, or 0 if there is none
    power: f32
    added_damage: f32
    side: u8
    depth: u8  # payload nesting level; 0 for a direct cast
    should_pay_mana: flag


class Volley(Record):
    """A request to spawn the bullets, zones or units of one action."""

    block_index: i32
    due_tick: i32  # 0 to fire in the current tick
    anchor_handle: i32  # the caster of a direct cast, or INVALID_INDEX
    ignored_handle: i32  # a unit that its bullets pass through, or INVALID_INDEX
    x: f32
    y: f32
    dx: f32
    dy: f32
    aim_distance: f32
    multiplier: f32
    origin: u8  # VolleyOrigin
    echo_count: u8  # remaining repeats


class Impact(Record):
    """A hit or other trigger event of a bullet, zone or minion, for the status and trigger stages to process."""

    block_index: i32
    trigger_mask: i32  # one bit per TriggerEvent
    target_slot: i32  # or INVALID_INDEX
    rng_key: i64
    x: f32
    y: f32
    dx: f32
    dy: f32
    damage: f32
    multiplier: f32
    should_split: flag


class VolleyOrigin(IntEnum):
    """The cause of a volley."""

    ACTION = 0
    ECHO = 1
    SPLIT = 2
    BURST = 3


@kernel_function
def enqueue_cast(casts: Pool[Cast], clock: Clock, x: float, y: float, dx: float, dy: float) -> Cast:
    """Append a direct, friendly, single-emission cast, and return it for the caller to complete."""
    cast = casts.records[_reserve_record(casts, clock)]
    cast.program_address = SINGLE_EMISSION_ADDRESS
    cast.side = 0
    cast.depth = 0
    cast.should_pay_mana = False
    cast.emission = cast.wand_index = cast.caster_handle = cast.target_handle = INVALID_INDEX
    cast.x, cast.y, cast.dx, cast.dy = x, y, dx, dy
    cast.aim_distance = 0
    cast.power = 1
    cast.added_damage = 0
    return cast


@kernel_function
def enqueue_volley(
    volleys: Pool[Volley], clock: Clock, block_index: int, x: float, y: float, dx: float, dy: float
) -> Volley:
    volley = volleys.records[_reserve_record(volleys, clock)]
    volley.block_index = block_index
    volley.due_tick = 0
    volley.origin = VolleyOrigin.ACTION
    volley.echo_count = 0
    volley.anchor_handle = volley.ignored_handle = INVALID_INDEX
    volley.x, volley.y, volley.dx, volley.dy = x, y, dx, dy
    volley.aim_distance = 0
    volley.multiplier = 1
    return volley


@kernel_function
def enqueue_impact(
    impacts: Pool[Impact],
    clock: Clock,
    block_index: int,
    trigger_mask: int,
    rng_key: int,
    x: float,
    y: float,
    dx: float,
    dy: float,
) -> Impact:
    impact = impacts.records[_reserve_record(impacts, clock)]
    impact.block_index = block_index
    impact.trigger_mask = trigger_mask
    impact.target_slot = INVALID_INDEX
    impact.rng_key = rng_key
    impact.x, impact.y, impact.dx, impact.dy = x, y, dx, dy
    impact.damage = 0
    impact.multiplier = 1
    impact.should_split = False
    return impact


@kernel_function
def _reserve_record(queue: Pool[Any], clock: Clock) -> int:
    """Append a record and return its index. On overflow, warn and return the last index, which is never read."""
    index = queue.header.count
    if index < len(queue.records) - 1:
        queue.header.count += 1
    else:
        set_limit_warning(clock, LimitWarning.SPAWN_BUDGET)
    return index
