"""Stat blocks. All bullets, zones and minions of one action share a block, which keeps their own records small."""

from typing import Annotated, cast

import numpy as np

from game.content.enums import TriggerEvent
from game.content.stats import BulletStats
from game.core.kernel_functions import kernel_function
from game.core.records import (
    CACHE_LINE,
    Floats,
    Ints,
    Record,
    Table,
    allocate_record,
    allocate_table,
    f32,
    flag,
    get_dtype,
    i32,
    u8,
)
from game.jit.simd import prefetch
from game.jit.structs import KernelStruct
from game.state.pools import create_free_list

MAX_PAYLOAD_DEPTH = 3
"""Maximum nesting depth of payloads."""


class StatBlock(BulletStats):
    caster_power: f32  # the caster's power at the time of the cast
    damage_scale: f32  # product of the damage factors common to all its bullets; also scales status damage
    scaled_damage: f32  # `damage` * `damage_scale`
    source_id: i32
    emission: i32
    spawn_id: i32  # unit kind to summon, or address of the pattern to run
    mark_mask: i32  # one bit per Mark
    status_mask: i32  # one bit per Status that it applies
    trigger_mask: i32  # one bit per TriggerEvent that has a payload or other effect
    payload_addresses: Annotated[Ints, (np.int32, len(TriggerEvent))]  # by TriggerEvent, or INVALID_INDEX
    on_hit: i32  # with `on_end`: block index of the follow-up emission, or INVALID_INDEX
    on_end: i32
    next_sibling_index: i32  # next block created by the same action, or INVALID_INDEX
    chance: f32  # probability that this block fires as a follow-up
    side: u8
    depth: u8
    form: u8
    area_shape: u8
    follows_caster: flag
    is_aura: flag
    targets_allies: flag


_STAT_BLOCK_BYTES = get_dtype(StatBlock).itemsize


class StatBlockPoolHeader(Record):
    count: i32  # high-water mark: no block at or above this index has been used
    free_count: i32  # number of entries in `free_list`
    recent_allocation_count: i32  # since the last collection


class StatBlockPool(KernelStruct):
    records: Table[StatBlock]
    stat_matrix: Floats  # [block, column] view of `records`, for code that iterates over stats
    header: StatBlockPoolHeader
    free_list: Ints

    def get_live_records(self) -> Table[StatBlock]:
        return self.records[: self.header.count]


def allocate_stat_block_pool(capacity: int) -> StatBlockPool:
    records = allocate_table(StatBlock, capacity)
    header = allocate_record(StatBlockPoolHeader)
    header.free_count = capacity
    stat_matrix = cast(Floats, records).view(np.float32).reshape(capacity, -1)
    return StatBlockPool(records, stat_matrix, header, create_free_list(capacity))


@kernel_function
def prefetch_stat_block(blocks: Table[StatBlock], index: int) -> None:
    for offset in range(0, _STAT_BLOCK_BYTES, CACHE_LINE):
        prefetch(blocks, index + 1, -1 - offset)
