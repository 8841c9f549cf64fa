"""Typed records in numpy structured arrays: declared once, checked by mypy and read by kernels as `units[i].x`."""

import mmap
import struct
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from operator import itemgetter
from typing import Annotated, Any, Protocol, cast, get_args, overload

import numpy as np
from numpy.typing import DTypeLike, NDArray

f32 = Annotated[float, np.float32]
f64 = Annotated[float, np.float64]
u8 = Annotated[int, np.uint8]
i16 = Annotated[int, np.int16]
i32 = Annotated[int, np.int32]
u32 = Annotated[int, np.uint32]
i64 = Annotated[int, np.int64]
flag = Annotated[bool, np.bool_]

Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Flags = NDArray[np.bool_]

to_f32: Callable[[float], float] = cast(Any, np.float32)
"""Convert to single precision. In a kernel, a plain float literal promotes the whole expression to double."""

INVALID_INDEX = -1
"""The null value of an index, slot, handle or address."""
CACHE_LINE = 64
_MMAP_THRESHOLD_BYTES = 2**18


class Record:
    """Base class of record layouts.

    Annotate a field with a scalar type such as `f32`, or with `Annotated[Floats, (np.float32, 6)]` for a fixed array.
    """


class CacheAlignedRecord(Record):
    """A record padded to a multiple of `CACHE_LINE` bytes, for tables with random access."""


class Table[R: Record](Protocol):
    """A structured array of one record type. An integer index gives a record, and a field name gives a column."""

    @overload
    def __getitem__(self, index: int | np.integer[Any], /) -> R: ...
    @overload
    def __getitem__(self, column: str, /) -> NDArray[Any]: ...
    @overload
    def __getitem__(self, selection: slice | NDArray[Any], /) -> Table[R]: ...
    @overload
    def __setitem__(self, index: int | np.integer[Any], record: R, /) -> None: ...
    @overload
    def __setitem__(self, selection: str | slice | NDArray[Any], value: Any, /) -> None: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[R]: ...


@cache
def get_dtype(record_type: type) -> np.dtype[Any]:
    """Return the dtype of `record_type`: its own and its inherited fields, in order of first declaration."""
    fields = {
        name: get_args(annotation)[1]
        for ancestor in reversed(record_type.__mro__[:-2])
        for name, annotation in ancestor.__annotations__.items()
    }
    shadowed_names = [name for name in fields if hasattr(np.void, name)]
    if shadowed_names:
        raise TypeError(f"field {record_type.__name__}.{shadowed_names[0]} is shadowed by an attribute of np.void")
    layout = np.dtype(list(fields.items()), align=True)
    if issubclass(record_type, CacheAlignedRecord):
        size = layout.itemsize + -layout.itemsize % CACHE_LINE
        layout = np.dtype({"names": list(fields), "formats": list(fields.values()), "itemsize": size}, align=True)
    attributes = {name: _create_field_property(name, layout) for name in fields}
    return np.dtype((type(record_type.__name__, (np.void,), {"__slots__": (), **attributes}), layout))


def _create_field_property(name: str, layout: np.dtype[Any]) -> property:
    """Create the property for field `name`. It reads scalars as Python numbers, several times faster than numpy's."""
    field_dtype, offset, *_ = dict(layout.fields or {})[name]

    def write(record: Any, value: Any) -> None:
        record[name] = value

    if field_dtype.shape:
        return property(itemgetter(name), write)
    unpack = struct.Struct(field_dtype.char).unpack_from
    return property(lambda record: unpack(record, offset)[0], write)


def allocate_zeros(length: int, dtype: DTypeLike) -> NDArray[Any]:
    """Return a zeroed array that starts on a cache line. A large one commits memory only for the pages written.

    Pools are sized for the worst case, and `np.zeros` is not reliably lazy: when the allocator reuses a large freed
    block, it clears every page.
    """
    size = length * np.dtype(dtype).itemsize
    if size > _MMAP_THRESHOLD_BYTES:
        return np.frombuffer(mmap.mmap(-1, size, access=mmap.ACCESS_COPY), dtype)
    memory = np.zeros(size + CACHE_LINE, np.uint8)
    return np.ndarray(length, dtype, memory, -memory.ctypes.data % CACHE_LINE)


def allocate_table[R: Record](record_type: type[R], length: int) -> Table[R]:
    """Return a table of `length` zeroed records."""
    return cast(Table[R], allocate_zeros(length, get_dtype(cast(type, record_type))))


def allocate_record[R: Record](record_type: type[R]) -> R:
    """Return one zeroed record, which kernels can modify in place."""
    return allocate_table(record_type, 1)[0]


def build_table[R: Record](record_type: type[R], items: Iterable[Mapping[str, object]]) -> Table[R]:
    """Return a table with one record per mapping. Each mapping must have every field; extra keys are ignored."""
    dtype = get_dtype(cast(type, record_type))
    values = np.array([tuple(item[name] for name in dtype.names or ()) for item in items], dtype)
    records = allocate_table(record_type, len(values))
    copy_records(records, slice(None), cast(Table[R], values))
    return records


def copy_records[R: Record](destination: Table[R], index: int | slice | NDArray[Any], source: R | Table[R]) -> None:
    """Perform `destination[index] = source`, and zero the padding bytes of the written records.

    numpy leaves padding undefined when it copies a record, and the state checksum hashes raw bytes.
    """
    records = np.asarray(destination)
    source_bytes = np.ascontiguousarray(source, records.dtype)[:, None].view(np.uint8)
    records[:, None].view(np.uint8)[index] = source_bytes & _compute_field_mask(records.dtype)


@cache
def _compute_field_mask(dtype: np.dtype[Any]) -> NDArray[np.uint8]:
    """Return one element per byte of a record: 0xFF inside a field, 0 in padding."""
    mask = np.zeros(dtype.itemsize, np.uint8)
    for field_dtype, offset, *_ in (dtype.fields or {}).values():
        mask[offset : offset + field_dtype.itemsize] = 0xFF
    return mask


def set_fields(record: Record, **fields: object) -> None:
    for name, value in fields.items():
        cast(Any, record)[name] = value
