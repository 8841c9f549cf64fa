"""The unit pool: the player, enemies, minions and turrets. A unit keeps its slot for life."""

from enum import IntEnum
from typing import Annotated

import numpy as np

from game.content.tables import UnitTraits
from game.content.units import MAX_SKILLS
from game.core.deterministic_math import NEVER
from game.core.kernel_functions import kernel_function
from game.core.records import (
    INVALID_INDEX,
    CacheAlignedRecord,
    Ints,
    Record,
    Table,
    allocate_record,
    allocate_table,
    f32,
    flag,
    get_dtype,
    i16,
    i32,
    u8,
)
from game.jit.simd import TAG_BITS
from game.jit.structs import KernelStruct
from game.state.damage_stats import FIRST_UNIT_SOURCE_ID
from game.state.pools import create_free_list

PLAYER_SLOT = 0
MAX_UNITS = 1 << TAG_BITS
SLOT_MASK = MAX_UNITS - 1
"""Extracts the slot from a handle. The bits above it are a generation count, so a reused slot gets a new handle."""
MAX_STATUSES = 8
DISTANT_PAST_TICK = -(10**6)


class Side(IntEnum):
    FRIENDLY = 0
    HOSTILE = 1


SIDE_COUNT = len(Side)


class LifecycleState(IntEnum):
    FREE = 0
    SPAWNING = 1  # telegraphed, but not yet in combat
    ACTIVE = 2
    DEAD = 3  # killed in this tick
    PENDING_FREE = 4  # not reusable for one tick, so that everything targeting the slot sees it vacant


class AiState(IntEnum):
    IDLE = 0
    CHASE = 1
    ATTACK = 2
    RETREAT = 3


class UnitHotData(CacheAlignedRecord):
    """The first fields of `Unit`: one cache line that every tick reads, followed by the fields that a hit touches."""

    x: f32
    y: f32
    previous_x: f32  # with `previous_y`: the position one tick ago, for interpolation
    previous_y: f32
    vx: f32  # with `vy`: walking velocity
    vy: f32
    knockback_x: f32  # with `knockback_y`: knockback velocity, which decays
    knockback_y: f32
    health: f32
    speed_multiplier: f32  # from statuses; 0 while disabled
    handle: i32
    status_mask: i32
    next_action_tick: i32  # next skill update
    radius: f32
    lifecycle: u8
    side: u8
    rank: u8
    is_ai_disabled: flag
    barrier: f32  # absorbs damage before `health`
    damage_taken_multiplier: f32  # with the next two multipliers: from statuses
    armor_multiplier: f32
    damage_multiplier: f32
    crit_chance_bonus: f32  # added to the crit chance of hits against this unit
    facing_x: f32
    facing_y: f32
    last_hit_tick: i32
    hit_count: i32
    last_damage_source_id: i32
    invulnerable_until_tick: i32  # first tick on which it can be hit again
    status_count: i32


class Unit(UnitTraits, UnitHotData):
    ai_state: u8
    is_charmed: flag
    disable_immune_until_tick: i32  # first tick on which it can be disabled again
    target_slot: i32  # or INVALID_INDEX
    contact_ready_tick: i32  # earliest tick of its next contact damage
    spawn_tick: i32  # when it becomes ACTIVE
    expiry_tick: i32
    source_id: i32
    block_index: i32  # stat block of the card that summoned it, or INVALID_INDEX
    phase: i16
    skill_index: i16  # the skill being wound up, as an index into `ContentModel.skills`, or INVALID_INDEX
    wind_up_start_tick: i32
    fire_tick: i32  # end of the wind-up
    skill_target_handle: i32
    aim_x: f32  # with `aim_y`: the skill's aim point
    aim_y: f32
    lunge_end_tick: i32
    root_end_tick: i32
    skill_ready_ticks: Annotated[Ints, (np.int32, MAX_SKILLS)]


HIT_PREFETCH_BYTES = 192
"""Size of the prefix of a `Unit` record that a hit touches."""


class StatusInstance(Record):
    """One status applied to one unit."""

    status: i32
    stack_count: i32
    applied_tick: i32
    end_tick: i32  # last tick on which it is active
    damage_scale: f32
    pending_damage: f32  # damage over time accumulated but not yet dealt
    source_id: i32


class UnitPoolHeader(Record):
    count: i32  # high-water mark: no slot at or above this index has been used
    free_count: i32  # number of entries in `free_list`
    minion_count: i32
    status_holder_count: i32  # nonzero if any unit may have a status


class UnitPool(KernelStruct):
    records: Table[Unit]
    header: UnitPoolHeader
    free_list: Ints
    prototypes: Table[Unit]  # initial record of each unit kind

    def get_live_records(self) -> Table[Unit]:
        """Return the records up to the high-water mark, in every `lifecycle` state, including FREE."""
        return self.records[: self.header.count]

    def count_active(self, side: Side) -> int:
        records = self.get_live_records()
        return int(np.count_nonzero((records["lifecycle"] == LifecycleState.ACTIVE) & (records["side"] == side)))


def allocate_unit_pool(traits: Table[UnitTraits], capacity: int) -> UnitPool:
    prototypes = allocate_table(Unit, len(traits))
    for name in get_dtype(UnitTraits).names or ():
        prototypes[name] = traits[name]
    for name in ("speed_multiplier", "damage_taken_multiplier", "armor_multiplier", "damage_multiplier", "facing_x"):
        prototypes[name] = 1
    for name in ("target_slot", "block_index", "skill_index"):
        prototypes[name] = INVALID_INDEX
    prototypes["health"] = traits["max_health"]
    prototypes["source_id"] = FIRST_UNIT_SOURCE_ID + traits["kind"]
    prototypes["last_hit_tick"] = DISTANT_PAST_TICK
    prototypes["expiry_tick"] = NEVER
    prototypes["next_action_tick"] = np.where(traits["skill_count"] > 0, 0, NEVER)
    header = allocate_record(UnitPoolHeader)
    header.free_count = capacity
    return UnitPool(allocate_table(Unit, capacity), header, create_free_list(capacity), prototypes)


@kernel_function
def add_unit(units: UnitPool, kind: int, side: int, x: float, y: float, tick: int, delay_ticks: int) -> int:
    """Add a unit that becomes active after `delay_ticks`. Return its slot, or `INVALID_INDEX` if the pool is full."""
    if units.header.free_count == 0:
        return INVALID_INDEX
    units.header.free_count -= 1
    slot = units.free_list[units.header.free_count]
    units.header.count = max(units.header.count, slot + 1)
    generation = (units.records[slot].handle // MAX_UNITS + 1) & 0x7FFF
    units.records[slot] = units.prototypes[kind]
    unit = units.records[slot]
    unit.handle = generation * MAX_UNITS + slot
    unit.x = unit.previous_x = x
    unit.y = unit.previous_y = y
    unit.side = side
    unit.spawn_tick = tick + delay_ticks
    unit.lifecycle = LifecycleState.SPAWNING if delay_ticks else LifecycleState.ACTIVE
    return slot


@kernel_function
def resolve_handle(units: Table[Unit], handle: int) -> int:
    """Return the slot of `handle` if that unit is still active, else `INVALID_INDEX`."""
    if handle == INVALID_INDEX:
        return INVALID_INDEX
    slot = handle & SLOT_MASK
    return slot if units[slot].handle == handle and units[slot].lifecycle == LifecycleState.ACTIVE else INVALID_INDEX


@kernel_function
def get_effective_side(unit: Unit) -> int:
    """Return the side that `unit` fights for. A charmed unit stays in the grid of `unit.side`, and can still be hit."""
    return 1 - unit.side if unit.is_charmed else unit.side
