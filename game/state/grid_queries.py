"""Spatial queries. Call `begin_query`, optionally `exclude_unit`, and then one query function."""

import math

import numpy as np

from game.core.kernel_functions import kernel_function
from game.core.records import INVALID_INDEX, Longs, Table, f32, to_f32
from game.jit.simd import LANES, count_trailing_zeros, find_circle_overlaps, find_closest_point, find_closest_unmarked
from game.state.bullets import BulletPool
from game.state.grid import (
    BROADPHASE_TOLERANCE,
    CELL_MARGIN,
    MEMBER_STRIDE,
    GridLayout,
    SpatialGrid,
    compute_bounds_distance,
    get_grid_column,
    get_grid_row,
)
from game.state.units import SLOT_MASK, LifecycleState, Unit

ENTRY_SCAN_LIMIT = 192
"""With at most this many entries, a nearest-unit search scans all entries."""
MEMBER_SCAN_LIMIT = 900
"""With at most this many members, a search scans all members, because a cell search would widen several times."""
CLUSTER_SCAN_RATIO = 16
"""A search also scans all members when one cell holds 1/16 of them, because adjacent cells repeat those entries."""
DENSE_ENTRIES_PER_CELL = 2
"""Above this mean number of entries per cell, a cell search starts at half the usual extent."""


@kernel_function
def begin_query(grid: SpatialGrid) -> None:
    grid.layout.query_id += 1
    grid.layout.excluded_count = 0
    grid.layout.last_excluded_slot = INVALID_INDEX


@kernel_function
def exclude_unit(grid: SpatialGrid, handle: int) -> None:
    if handle != INVALID_INDEX and grid.handles[handle & SLOT_MASK] == handle:
        _exclude_slot(grid, handle & SLOT_MASK)


@kernel_function
def _exclude_slot(grid: SpatialGrid, slot: int) -> None:
    grid.query_stamps[slot] = grid.layout.query_id
    grid.layout.last_excluded_slot = slot
    grid.layout.excluded_count += 1


@kernel_function
def begin_bullet_query(grid: SpatialGrid, bullets: BulletPool, index: int) -> None:
    """Begin a query that excludes the bullet's `ignored_handle` and hit history."""
    begin_query(grid)
    bullet = bullets.records[index]
    exclude_unit(grid, bullet.ignored_handle)
    for history_offset in range(bullet.history_length):
        exclude_unit(grid, bullets.hit_history[bullet.history_index, history_offset])


@kernel_function
def query_circle(grid: SpatialGrid, x: float, y: float, radius: float) -> int:
    """Write the slot of each unit that overlaps the circle to `grid.results`, once, and return their count."""
    layout = grid.layout
    count = 0
    half_extent = max(radius + BROADPHASE_TOLERANCE - CELL_MARGIN, 0.0)
    first_column, last_column = get_grid_column(layout, x - half_extent), get_grid_column(layout, x + half_extent)
    for row in range(get_grid_row(layout, y - half_extent), get_grid_row(layout, y + half_extent) + 1):
        row_start = row * layout.column_count
        start = grid.cell_starts[row_start + first_column]
        end = grid.cell_starts[row_start + last_column + 1]
        while start < end:
            overlap_mask = find_circle_overlaps(grid.x, grid.y, start, x, y, grid.radius, radius + BROADPHASE_TOLERANCE)
            overlap_mask &= (1 << min(end - start, LANES)) - 1
            while overlap_mask:
                slot = grid.slot[start + count_trailing_zeros(overlap_mask)]
                overlap_mask &= overlap_mask - 1
                if grid.query_stamps[slot] != layout.query_id:
                    grid.results[count] = slot
                    grid.query_stamps[slot] = layout.query_id
                    count += 1
            start += LANES
    return count


@kernel_function
def build_column_sums(grid: SpatialGrid) -> None:
    """Build the summed-area table that `has_units_in_cells` reads. It is valid until the grid is rebuilt."""
    column_count = grid.layout.column_count
    for cell in range(column_count + 1):
        grid.column_sums[cell] = 0
    for cell in range(column_count * grid.layout.row_count + 1):
        grid.column_sums[cell + column_count] = grid.column_sums[cell] + grid.cell_starts[cell]


@kernel_function
def compute_cell_range(layout: GridLayout, x: f32, y: f32, radius: f32) -> tuple[int, int, int]:
    """Return the cells to search for a circle as (`first_cell`, `column_span`, `row_offset`).

    `row_offset` is the number of rows multiplied by `layout.column_count`.
    """
    half_extent = radius - to_f32(CELL_MARGIN - 1)
    first_column, first_row = get_grid_column(layout, x - half_extent), get_grid_row(layout, y - half_extent)
    column_span = get_grid_column(layout, x + half_extent) + 1 - first_column
    row_span = get_grid_row(layout, y + half_extent) + 1 - first_row
    return first_row * layout.column_count + first_column, column_span, row_span * layout.column_count


@kernel_function
def has_units_in_cells(grid: SpatialGrid, first_cell: int, column_span: int, row_offset: int) -> bool:
    """Return in constant time whether a range from `compute_cell_range` has an entry. Requires `build_column_sums`."""
    sums = grid.column_sums
    return (
        sums[first_cell + row_offset + column_span] - sums[first_cell + column_span]
        > sums[first_cell + row_offset] - sums[first_cell]
    )


@kernel_function
def find_nearest_unit(grid: SpatialGrid, units: Table[Unit], x: float, y: float, max_distance: float) -> int:
    """Like `find_nearest_member`, but skip units that have died since the grid was built."""
    while True:
        slot = find_nearest_member(grid, x, y, max_distance)
        if slot == INVALID_INDEX or units[slot].lifecycle == LifecycleState.ACTIVE:
            return slot
        _exclude_slot(grid, slot)


@kernel_function
def find_nearest_member(grid: SpatialGrid, x: float, y: float, max_distance: float) -> int:
    """Return the slot of the member with the nearest centre within `max_distance`, or `INVALID_INDEX`.

    Ties go to the lowest slot.
    """
    layout = grid.layout
    cell_starts = grid.cell_starts
    if compute_bounds_distance(layout, x, y) > max_distance:
        return INVALID_INDEX
    best_key = limit_key = pack_sort_key(max_distance * max_distance, SLOT_MASK)
    entry_count = cell_starts[layout.column_count * layout.row_count]
    is_dense = entry_count > DENSE_ENTRIES_PER_CELL * layout.column_count * layout.row_count
    half_extent = (0.5 if is_dense else 1.0) / layout.cells_per_pixel  # wide enough that one pass usually suffices
    if 0 < entry_count <= ENTRY_SCAN_LIMIT:
        best_key = _scan_entries(grid, 0, entry_count, x, y, best_key)
    elif 0 < layout.member_count <= max(MEMBER_SCAN_LIMIT, CLUSTER_SCAN_RATIO * layout.max_cell_entry_count):
        scan_key = _scan_all_members(grid, x, y)
        if scan_key > limit_key or grid.query_stamps[scan_key & SLOT_MASK] != layout.query_id:
            return INVALID_INDEX if scan_key > limit_key else scan_key & SLOT_MASK
    while entry_count > ENTRY_SCAN_LIMIT:
        first_column, last_column = get_grid_column(layout, x - half_extent), get_grid_column(layout, x + half_extent)
        for row in range(get_grid_row(layout, y - half_extent), get_grid_row(layout, y + half_extent) + 1):
            row_start = row * layout.column_count
            start = cell_starts[row_start + first_column]
            end = cell_starts[row_start + last_column + 1]
            best_key = _scan_entries(grid, start, end, x, y, best_key)
        if unpack_score(best_key) <= (half_extent + layout.coverage_radius) ** 2:
            break  # no member outside the searched cells can be nearer
        half_extent = min(half_extent * 3, math.sqrt(unpack_score(best_key)))
    return INVALID_INDEX if best_key == limit_key else best_key & SLOT_MASK


@kernel_function
def _scan_all_members(grid: SpatialGrid, x: f32, y: f32) -> int:
    """Return the sort key of the nearest member, ignoring exclusions.

    Squared distances are compared as integer bit patterns, because only then do both loops vectorise.
    """
    members = grid.members
    padded_count = -(-grid.layout.member_count // MEMBER_STRIDE) * MEMBER_STRIDE
    min_bits = min_slot = np.int32(2**31 - 1)
    for index in range(padded_count):
        offset_x, offset_y = members.x[index] - x, members.y[index] - y
        members.distance_bits[index] = bits = np.float32(offset_x * offset_x + offset_y * offset_y).view(np.int32)
        min_bits = min(min_bits, bits)
    for index in range(padded_count):
        slot = members.slot[index] if members.distance_bits[index] == min_bits else np.int32(2**31 - 1)
        min_slot = min(min_slot, slot)
    return int(min_bits) * (SLOT_MASK + 1) + int(min_slot)


@kernel_function
def _scan_entries(grid: SpatialGrid, start: int, end: int, x: f32, y: f32, best_key: int) -> int:
    """Return the minimum of `best_key` and the sort keys of the non-excluded entries from `start` to `end`.

    Reading past `end` is harmless: those lanes hold units of other cells, or sentinels.
    """
    layout = grid.layout
    while True:
        if layout.excluded_count > 1:
            key = find_closest_unmarked(grid.x, grid.y, start, x, y, grid.slot, grid.query_stamps, layout.query_id)
        else:
            key = find_closest_point(grid.x, grid.y, start, x, y, grid.slot, layout.last_excluded_slot)
            start += LANES  # `find_closest_point` reads two vectors
        best_key = min(best_key, key)
        start += LANES
        if start >= end:
            return best_key


@kernel_function
def pack_sort_key(score: f32, slot: int) -> int:
    """Pack a non-negative `score` and a `slot` into one integer that sorts by score, then by slot."""
    return int(np.float32(score).view(np.int32)) * (SLOT_MASK + 1) + slot


@kernel_function
def unpack_score(sort_key: int) -> float:
    return float(np.int32(sort_key // (SLOT_MASK + 1)).view(np.float32))


@kernel_function
def select_smallest(values: Longs, count: int, limit: int) -> int:
    """Move the `limit` smallest of `values[:count]` to the front by quickselect. Return min(`count`, `limit`)."""
    low, high = 0, count - 1
    while limit < count and low < high:
        pivot = values[(low + high) // 2]
        left, right = low, high
        while left <= right:
            while values[left] < pivot:
                left += 1
            while values[right] > pivot:
                right -= 1
            if left <= right:
                values[left], values[right] = values[right], values[left]
                left += 1
                right -= 1
        if limit <= right:
            high = right
        elif limit >= left:
            low = left
        else:
            break
    return min(count, limit)
