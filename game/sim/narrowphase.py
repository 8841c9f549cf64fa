"""Finds the units that a bullet touches along this tick's path, and the distance to each contact."""

import math
from typing import NamedTuple

import numpy as np

from game.core.kernel_functions import kernel_function
from game.core.records import INVALID_INDEX, f32, to_f32
from game.jit.simd import LANES, count_trailing_zeros, find_circle_overlaps, find_swept_overlaps
from game.state.battle_state import CombatContext
from game.state.bullets import BulletPool, should_ignore_unit
from game.state.grid import BROADPHASE_TOLERANCE, CELL_MARGIN, CELL_SIZE, SpatialGrid, get_grid_column, get_grid_row
from game.state.grid_queries import begin_query, pack_sort_key
from game.state.units import LifecycleState

_MEMBER_SCAN_RADIUS = 2 * CELL_SIZE


class SweptPath(NamedTuple):
    """A bullet's movement in this tick: start point, unit direction, length and bullet radius."""

    x: float
    y: float
    dx: f32
    dy: f32
    length: float
    radius: f32


@kernel_function
def find_contacts(
    bullets: BulletPool,
    index: int,
    batch_index: int,
    path: SweptPath,
    opposing_grid: SpatialGrid,
    combat: CombatContext,
) -> int:
    """Write an unsorted `pack_sort_key(distance, slot)` per contact to `opposing_grid.results`; return their count.

    If the bullet has no pierces left, contacts other than the nearest may be omitted.
    """
    batch = bullets.batch
    contact_count = 0
    cell = batch.cell[batch_index]
    start, end = opposing_grid.cell_starts[cell], opposing_grid.cell_starts[cell + 1]
    if (end - start > LANES) | (batch.radius[batch_index] > CELL_MARGIN):
        if path.radius > _MEMBER_SCAN_RADIUS:
            return _scan_members(bullets, index, path, opposing_grid, combat)
        return _traverse_cells(bullets, index, path, opposing_grid, combat)
    # The broadphase tested the whole cell with one vector, so its mask has every candidate.
    overlap_mask = batch.overlap_mask[batch_index] & (1 << end - start) - 1
    while overlap_mask:
        slot = opposing_grid.slot[start + count_trailing_zeros(overlap_mask)]
        overlap_mask &= overlap_mask - 1
        distance = _compute_contact_distance(bullets, index, path, opposing_grid, combat, slot)
        opposing_grid.results[contact_count] = pack_sort_key(distance, slot)
        contact_count += distance <= path.length
    return contact_count


@kernel_function
def _scan_members(
    bullets: BulletPool, index: int, path: SweptPath, opposing_grid: SpatialGrid, combat: CombatContext
) -> int:
    """Test all members in slot order. A huge bullet often starts on many units, and ties go to the lowest slot."""
    members = opposing_grid.members
    contact_count = 0
    half_length = path.length / 2
    x, y = path.x + path.dx * half_length, path.y + path.dy * half_length
    bounding_radius = path.radius + half_length + BROADPHASE_TOLERANCE
    for start in range(0, opposing_grid.layout.member_count, LANES):
        overlap_mask = find_circle_overlaps(members.x, members.y, start, x, y, members.radius, bounding_radius)
        while overlap_mask:
            slot = members.slot[start + count_trailing_zeros(overlap_mask)]
            overlap_mask &= overlap_mask - 1
            distance = _compute_contact_distance(bullets, index, path, opposing_grid, combat, slot)
            opposing_grid.results[contact_count] = pack_sort_key(distance, slot)
            contact_count += distance <= path.length
            if distance == 0 and not bullets.records[index].remaining_pierces:
                return contact_count
    return contact_count


@kernel_function
def _traverse_cells(
    bullets: BulletPool, index: int, path: SweptPath, opposing_grid: SpatialGrid, combat: CombatContext
) -> int:
    """Search the grid row by row along `path`. With no pierces left, each contact shortens the remaining search."""
    layout = opposing_grid.layout
    contact_count = 0
    remaining_pierces = bullets.records[index].remaining_pierces
    x, y = to_f32(path.x), to_f32(path.y)
    dx, dy = path.dx, path.dy
    max_distance = to_f32(path.length)
    entries_x, entries_y, entries_radius = opposing_grid.x, opposing_grid.y, opposing_grid.radius
    padded_radius = path.radius + BROADPHASE_TOLERANCE
    overhang = to_f32(max(path.radius + 1 - CELL_MARGIN, 0.0))  # the part of the radius that CELL_MARGIN does not cover
    row_step = 1 if dy >= 0 else -1
    cell_size = to_f32(1) / layout.cells_per_pixel
    y_sign = to_f32(row_step)
    distance_per_y = to_f32(1) / max(abs(dy), to_f32(1e-9))
    row = get_grid_row(layout, y - y_sign * overhang)
    last_row = get_grid_row(layout, y + dy * max_distance + y_sign * overhang)
    # Distance in y from the start of the path to the far edge of `row`.
    row_edge_offset = y_sign * (layout.top + to_f32(row + (row_step > 0)) * cell_size - y)
    enter_distance = to_f32(0)  # with `exit_distance`: the segment of the path that overlaps `row`
    begin_query(opposing_grid)
    while True:
        exit_distance = (
            max_distance if row == last_row else min((row_edge_offset + overhang) * distance_per_y, max_distance)
        )
        enter_x, exit_x = x + dx * enter_distance, x + dx * exit_distance
        row_start = row * layout.column_count
        start = opposing_grid.cell_starts[row_start + get_grid_column(layout, min(enter_x, exit_x) - overhang)]
        end = opposing_grid.cell_starts[row_start + get_grid_column(layout, max(enter_x, exit_x) + overhang) + 1]
        while True:  # lanes past `end` hold units of other cells, or sentinels
            overlap_mask = find_swept_overlaps(
                entries_x, entries_y, start, x, y, entries_radius, padded_radius, dx, dy, max_distance
            )
            while overlap_mask:
                slot = opposing_grid.slot[start + count_trailing_zeros(overlap_mask)]
                overlap_mask &= overlap_mask - 1
                if opposing_grid.query_stamps[slot] != layout.query_id:
                    opposing_grid.query_stamps[slot] = layout.query_id
                    distance = _compute_contact_distance(bullets, index, path, opposing_grid, combat, slot)
                    if distance <= path.length:
                        opposing_grid.results[contact_count] = pack_sort_key(distance, slot)
                        contact_count += 1
                        if not remaining_pierces:
                            max_distance = min(max_distance, to_f32(distance + BROADPHASE_TOLERANCE))
            start += LANES
            if start >= end:
                break
        enter_distance = max((row_edge_offset - overhang) * distance_per_y, to_f32(0))
        if (row == last_row) | (enter_distance > max_distance):
            return contact_count
        row += row_step
        row_edge_offset += cell_size


@kernel_function
def _compute_contact_distance(
    bullets: BulletPool, index: int, path: SweptPath, opposing_grid: SpatialGrid, combat: CombatContext, slot: int
) -> float:
    """Return the distance along `path` to first contact with the unit in `slot`, or infinity if there is none."""
    bullet = bullets.records[index]
    unit = combat.units[slot]
    has_exclusions = bullet.ignored_handle != INVALID_INDEX or bullet.history_length > 0
    if has_exclusions and should_ignore_unit(bullets, index, opposing_grid.handles[slot]):
        return math.inf
    if unit.lifecycle != LifecycleState.ACTIVE or combat.clock.tick < unit.invulnerable_until_tick:
        return math.inf
    offset_x, offset_y = unit.x - path.x, unit.y - path.y
    combined_radius = np.float64(unit.radius) + path.radius
    if offset_x * offset_x + offset_y * offset_y < combined_radius * combined_radius:
        return 0.0
    axial, lateral = offset_x * path.dx + offset_y * path.dy, offset_x * path.dy - offset_y * path.dx
    if axial <= 0 or abs(lateral) >= combined_radius:
        return math.inf
    return max(axial - math.sqrt(combined_radius * combined_radius - lateral * lateral), 0.0)
