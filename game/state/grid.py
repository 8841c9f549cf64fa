"""A uniform grid of one side's units, rebuilt every tick by counting sort.

A unit (a member) has an entry in every cell within `CELL_MARGIN` of its edge, so a small query reads a single cell.
"""

import numpy as np

from game.core.kernel_functions import kernel_function
from game.core.records import (
    Flags,
    Floats,
    Ints,
    Longs,
    Record,
    Table,
    allocate_record,
    allocate_table,
    allocate_zeros,
    f32,
    flag,
    i32,
    i64,
    to_f32,
)
from game.jit.simd import LANES
from game.jit.structs import KernelStruct
from game.state.units import SIDE_COUNT, LifecycleState, Side, Unit, UnitPool

CELL_MARGIN = 12.0
BROADPHASE_TOLERANCE = 0.01
"""Padding for single-precision broadphase tests, so that they never reject a contact that the exact test accepts."""
CELL_SIZE = 2 * (16 + CELL_MARGIN)
"""Chosen so that a typical enemy, of radius 16, occupies 2 x 2 cells."""
MAX_CELLS = 128 * 128
SENTINEL_COORDINATE = 1e15
"""The `x` of padding elements: too distant to match any query."""
ENTRIES_PER_UNIT = 12
ENTRY_PADDING = 2 * LANES
"""Number of entries that vector loads may read past the last one."""
MEMBER_STRIDE = 64
"""Loops over all members round their length up to a multiple of this, so that they need no scalar remainder."""


class GridLayout(Record):
    """Grid geometry and query state. The grid is fitted to its members; a point outside maps to the nearest cell."""

    left: f32
    top: f32
    cells_per_pixel: f32
    column_count: i32
    row_count: i32
    member_count: i32
    center_x: f32  # with the next three fields: the bounding box of all members
    center_y: f32
    half_width: f32
    half_height: f32
    max_cell_entry_count: i32
    coverage_radius: f32  # a member has an entry in every cell within this distance of its centre
    has_removed_member: flag  # since the last controller update
    query_id: i64  # incremented by `begin_query`
    excluded_count: i32  # units excluded from the current query
    last_excluded_slot: i32  # or INVALID_INDEX


class UnitPosition(Record):
    x: f32
    y: f32


class GridMembers(KernelStruct):
    """The units in a grid, in ascending slot order, and the range of cells that each occupies."""

    x: Floats
    y: Floats
    radius: Floats
    slot: Ints
    distance_bits: Ints  # scratch: squared distances, as float32 bit patterns
    first_cell: Ints  # top-left cell of the range
    column_span: Ints
    row_span: Ints


class SpatialGrid(KernelStruct):
    layout: GridLayout
    cell_starts: Ints  # the entries of cell c are cell_starts[c]:cell_starts[c + 1], in ascending slot order
    column_sums: Ints  # by cell: the sum of `cell_starts` over the rows above; valid after `build_column_sums`
    x: Floats  # with `y`, `radius` and `slot`: indexed by entry
    y: Floats
    radius: Floats
    slot: Ints
    positions: Table[UnitPosition]  # by slot + 1, so that INVALID_INDEX is in range; a compact copy for homing
    handles: Ints  # by slot: the handle of its latest member
    is_vacant: Flags  # by slot + 1: whether the slot holds no member
    query_stamps: Longs  # by slot: the `query_id` of the last query that visited or excluded it
    results: Longs  # output of the last query
    members: GridMembers


def allocate_grid(capacity: int) -> SpatialGrid:
    entry_capacity = max(capacity * ENTRIES_PER_UNIT, 4096) + ENTRY_PADDING
    x, y, radius = allocate_zeros(3 * entry_capacity, np.float32).reshape(3, -1)
    query_stamps, results = np.zeros((2, capacity + 1), np.int64)
    member_dtypes = [np.float32] * 3 + [np.int32] * 5
    return SpatialGrid(
        layout=allocate_record(GridLayout),
        cell_starts=np.zeros(MAX_CELLS + 2, np.int32),
        column_sums=np.zeros(2 * MAX_CELLS + 2, np.int32),
        x=x,
        y=y,
        radius=radius,
        slot=allocate_zeros(entry_capacity, np.int32),
        positions=allocate_table(UnitPosition, capacity + 1),
        handles=np.zeros(capacity, np.int32),
        is_vacant=np.zeros(capacity + 1, np.bool_),
        query_stamps=query_stamps,
        results=results,
        members=GridMembers(*(allocate_zeros(capacity + MEMBER_STRIDE, dtype) for dtype in member_dtypes)),
    )


@kernel_function
def get_grid_column(layout: GridLayout, x: f32) -> int:
    return int(min(max((x - layout.left) * layout.cells_per_pixel, to_f32(0)), to_f32(layout.column_count - 1)))


@kernel_function
def get_grid_row(layout: GridLayout, y: f32) -> int:
    return int(min(max((y - layout.top) * layout.cells_per_pixel, to_f32(0)), to_f32(layout.row_count - 1)))


@kernel_function
def compute_bounds_distance(layout: GridLayout, x: f32, y: f32) -> f32:
    """Return a lower bound on the distance from (`x`, `y`) to the edge of any member."""
    return max(abs(x - layout.center_x) - layout.half_width, abs(y - layout.center_y) - layout.half_height)


@kernel_function
def rebuild_grids(grids: tuple[SpatialGrid, SpatialGrid], units: UnitPool) -> None:
    """Rebuild `grids`, which is indexed by `Side`, from the active units."""
    _collect_members(grids[0], grids[1], units)
    for side in range(SIDE_COUNT):
        grid = grids[side]
        width, height = _fit_bounds(grid.layout, grid.members)
        cell_size = CELL_SIZE
        while not _try_cell_size(grid, width, height, cell_size):
            cell_size *= 1.5
        _sort_into_cells(grid)
        for index in range(grid.layout.member_count, grid.layout.member_count + MEMBER_STRIDE):
            grid.members.x[index] = SENTINEL_COORDINATE


@kernel_function
def _collect_members(ally_grid: SpatialGrid, enemy_grid: SpatialGrid, units: UnitPool) -> None:
    ally_count = 0
    enemy_count = 0
    has_removed_ally = ally_grid.layout.has_removed_member
    has_removed_enemy = enemy_grid.layout.has_removed_member
    for slot in range(units.header.count):
        unit = units.records[slot]
        ally_count, was_removed = _update_membership(ally_grid, ally_count, unit, slot, Side.FRIENDLY)
        has_removed_ally |= was_removed
        enemy_count, was_removed = _update_membership(enemy_grid, enemy_count, unit, slot, Side.HOSTILE)
        has_removed_enemy |= was_removed
    ally_grid.layout.member_count = ally_count
    ally_grid.layout.has_removed_member = has_removed_ally
    enemy_grid.layout.member_count = enemy_count
    enemy_grid.layout.has_removed_member = has_removed_enemy


@kernel_function
def _update_membership(grid: SpatialGrid, member_count: int, unit: Unit, slot: int, side: int) -> tuple[int, bool]:
    """Add `unit` if it is active and on `side`. Return the new `member_count`, and whether `slot` lost its member."""
    members = grid.members
    x, y = unit.x, unit.y
    radius = unit.radius
    is_vacant = unit.lifecycle != LifecycleState.ACTIVE or unit.side != side
    was_removed = is_vacant > grid.is_vacant[slot + 1]
    grid.is_vacant[slot + 1] = is_vacant
    grid.positions[slot + 1].x, grid.positions[slot + 1].y = x, y
    if is_vacant:
        return member_count, was_removed
    grid.handles[slot] = unit.handle
    members.x[member_count], members.y[member_count] = x, y
    members.radius[member_count] = radius
    members.slot[member_count] = slot
    return member_count + 1, was_removed


@kernel_function
def _fit_bounds(layout: GridLayout, members: GridMembers) -> tuple[float, float]:
    """Fit the bounding box and origin of `layout` to `members`, and return the grid's width and height in pixels."""
    min_radius = left = top = to_f32(np.inf if layout.member_count else 0)
    max_radius = right = bottom = -min_radius
    for index in range(layout.member_count):
        left, right = min(left, members.x[index]), max(right, members.x[index])
        top, bottom = min(top, members.y[index]), max(bottom, members.y[index])
        min_radius, max_radius = min(min_radius, members.radius[index]), max(max_radius, members.radius[index])
    layout.center_x = (left + right) / 2
    layout.half_width = (right - left) / 2 + max_radius + 1
    layout.center_y = (top + bottom) / 2
    layout.half_height = (bottom - top) / 2 + max_radius + 1
    # A border two cells wide leaves the edge cells mostly empty, so distant bullets have no entries to test.
    layout.left = left - 2 * CELL_SIZE
    layout.top = top - 2 * CELL_SIZE
    layout.coverage_radius = min_radius + CELL_MARGIN - BROADPHASE_TOLERANCE
    return float(right) + 4 * CELL_SIZE - left, float(bottom) + 4 * CELL_SIZE - top


@kernel_function
def _try_cell_size(grid: SpatialGrid, width: float, height: float, cell_size: float) -> bool:
    """Compute each member's cell range for `cell_size`. Return False if the cells or entries exceed their capacity."""
    layout = grid.layout
    members = grid.members
    entry_count = 0
    if (width / cell_size + 1) * (height / cell_size + 1) > MAX_CELLS:
        return False
    layout.cells_per_pixel = 1 / cell_size
    layout.column_count = int(width / cell_size) + 1
    layout.row_count = int(height / cell_size) + 1
    for index in range(layout.member_count):
        x, y = members.x[index], members.y[index]
        padded_radius = members.radius[index] + to_f32(CELL_MARGIN)
        column, row = get_grid_column(layout, x - padded_radius), get_grid_row(layout, y - padded_radius)
        column_span = get_grid_column(layout, x + padded_radius) - column + 1
        row_span = get_grid_row(layout, y + padded_radius) - row + 1
        members.first_cell[index] = row * layout.column_count + column
        members.column_span[index] = column_span
        members.row_span[index] = row_span
        entry_count += column_span * row_span
    return entry_count <= len(grid.x) - ENTRY_PADDING


@kernel_function
def _sort_into_cells(grid: SpatialGrid) -> None:
    """Counting sort. Cell c is counted at c + 2 and filled through c + 1, which leaves its start at index c."""
    cell_starts = grid.cell_starts
    members = grid.members
    column_count = grid.layout.column_count
    cell_count = column_count * grid.layout.row_count
    entry_count = 0
    max_entry_count = 0
    for cell in range(cell_count + 2):
        cell_starts[cell] = 0
    for index in range(grid.layout.member_count):
        first_cell = members.first_cell[index] + 2
        column_span = members.column_span[index]
        row_span = members.row_span[index]
        if column_span == 2 and row_span == 2:  # the common case, unrolled to avoid loop overhead
            for cell in (first_cell, first_cell + 1, first_cell + column_count, first_cell + column_count + 1):
                cell_starts[cell] += 1
        else:
            for row in range(row_span):
                for column in range(column_span):
                    cell_starts[first_cell + row * column_count + column] += 1
    for cell in range(2, cell_count + 2):
        entry_count += cell_starts[cell]
        max_entry_count = max(max_entry_count, cell_starts[cell])
        cell_starts[cell] = entry_count
    grid.layout.max_cell_entry_count = max_entry_count
    for index in range(grid.layout.member_count):
        first_cell = members.first_cell[index] + 1
        column_span = members.column_span[index]
        row_span = members.row_span[index]
        x, y = members.x[index], members.y[index]
        radius = members.radius[index]
        slot = members.slot[index]
        if column_span == 2 and row_span == 2:
            for cell in (first_cell, first_cell + 1, first_cell + column_count, first_cell + column_count + 1):
                _insert_entry(grid, cell, x, y, radius, slot)
        else:
            for row in range(row_span):
                for column in range(column_span):
                    _insert_entry(grid, first_cell + row * column_count + column, x, y, radius, slot)
    for entry in range(entry_count, entry_count + ENTRY_PADDING):
        grid.x[entry] = SENTINEL_COORDINATE


@kernel_function
def _insert_entry(grid: SpatialGrid, cell: int, x: f32, y: f32, radius: f32, slot: int) -> None:
    entry = grid.cell_starts[cell]
    grid.cell_starts[cell] = entry + 1
    grid.x[entry], grid.y[entry] = x, y
    grid.radius[entry] = radius
    grid.slot[entry] = slot
