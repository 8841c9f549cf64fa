"""Copied records have zero padding, because the state checksum hashes raw bytes."""

from typing import Annotated

import numpy as np
import pytest

from game.content.model import load_model
from game.core.records import (
    CacheAlignedRecord,
    Floats,
    Record,
    allocate_table,
    build_table,
    copy_records,
    f32,
    f64,
    get_dtype,
    u8,
)
from game.sim.arena_editing import copy_stat_block, create_plain_stat_block
from game.sim.battle import create_battle
from game.state.units import Side

GARBAGE = 0xAB


class PaddedRecord(Record):
    tag: u8
    value: f64
    weight: f32


class AlignedSample(CacheAlignedRecord):
    tag: u8
    values: Annotated[Floats, (np.float32, 3)]


def get_bytes(records):
    return records[:, None].view(np.uint8)


def find_padding_offsets(dtype):
    fields = (range(offset, offset + field_dtype.itemsize) for field_dtype, offset in dtype.fields.values())
    return sorted(set(range(dtype.itemsize)).difference(*fields))


def get_padding(records):
    offsets = find_padding_offsets(records.dtype)
    assert offsets, "this record type has no padding to test"
    return get_bytes(records)[:, offsets]


def dirty_allocator_cache(byte_count):
    """Fill numpy's cache of small freed buffers, so that its next uninitialised array of this size holds `GARBAGE`."""
    buffers = [np.full(byte_count, GARBAGE, np.uint8) for _ in range(32)]
    buffers.clear()


@pytest.mark.parametrize("record_type", [PaddedRecord, AlignedSample])
@pytest.mark.parametrize(
    ("destination_index", "source_index"),
    [(2, 0), (slice(1, 3), slice(2)), (slice(0), slice(0)), (np.array([3, 1]), 0), (slice(2), slice(None, None, 2))],
)
def test_copy_records_copies_fields_and_zeroes_padding(record_type, destination_index, source_index):
    source, destination, expected = (allocate_table(record_type, 4) for _ in range(3))
    get_bytes(source)[:] = np.arange(1, 5)[:, None]
    get_bytes(destination)[:] = get_bytes(expected)[:] = GARBAGE
    get_bytes(expected)[destination_index] = 0
    for name in source.dtype.names:
        expected[name][destination_index] = source[name][source_index]

    copy_records(destination, destination_index, source[source_index])
    assert np.array_equal(get_bytes(destination), get_bytes(expected))


def test_table_built_from_mappings_has_zero_padding():
    dirty_allocator_cache(get_dtype(PaddedRecord).itemsize)
    records = build_table(PaddedRecord, [{"tag": 1, "value": 2, "weight": 3}])
    assert records.tolist() == [(1, 2, 3)]
    assert not get_padding(records).any()


@pytest.mark.parametrize("copy_count", [1, 3])
def test_copied_stat_blocks_have_zero_padding(copy_count):
    battle = create_battle(load_model())
    source_index = create_plain_stat_block(battle, Side.FRIENDLY, 10)
    blocks = battle.state.stat_blocks.records
    get_bytes(blocks)[: copy_count + 1, find_padding_offsets(blocks.dtype)] = GARBAGE
    dirty_allocator_cache(blocks.dtype.itemsize)

    indices = copy_stat_block(battle, source_index, copy_count)
    assert (blocks[indices] == blocks[source_index]).all()
    assert not get_padding(blocks[: indices.max() + 1])[indices].any()
