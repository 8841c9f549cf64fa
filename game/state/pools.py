"""The generic preallocated pool, and free lists."""

from typing import Any

import numpy as np

from game.core.kernel_functions import kernel_function
from game.core.records import INVALID_INDEX, Ints, Record, Table, allocate_record, allocate_table, i64
from game.jit.structs import KernelStruct


class PoolHeader(Record):
    """The first `count` records of a pool are in use."""

    count: i64


class Pool[R: Record](KernelStruct):
    """A dense array of records with append and swap-remove. Removal changes the index of the last record."""

    records: Table[R]
    header: PoolHeader

    def get_live_records(self) -> Table[R]:
        return self.records[: self.header.count]


def allocate_pool[R: Record](record_type: type[R], capacity: int) -> Pool[R]:
    return Pool(allocate_table(record_type, capacity), allocate_record(PoolHeader))


@kernel_function
def acquire_record(pool: Pool[Any]) -> int:
    """Append an uninitialised record and return its index, or `INVALID_INDEX` if the pool is full."""
    if pool.header.count == len(pool.records):
        return INVALID_INDEX
    pool.header.count += 1
    return pool.header.count - 1


@kernel_function
def swap_remove(pool: Pool[Any], index: int) -> None:
    pool.header.count -= 1
    pool.records[index] = pool.records[pool.header.count]


def create_free_list(capacity: int) -> Ints:
    """Return a stack of all indices below `capacity`, with the lowest on top."""
    return np.arange(capacity - 1, -1, -1, dtype=np.int32)
