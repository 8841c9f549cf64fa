"""The geometry of a core: its lanes, along which cards shift, and the grid positions of its slots and wires."""

from collections import defaultdict
from functools import lru_cache
from graphlib import TopologicalSorter
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from game.content.cores import Core, Topology
from game.ui.widgets.input_state import Point

Lane = tuple[int, ...]
"""Slots that execute in sequence: a linear core, a matrix row, or a circuit segment between forks and joins."""
_Waypoint = tuple[int, ...]
"""`(slot,)` for a slot, or `(sink, source, column)` where a wire crosses an intermediate column."""


class CoreDiagram(NamedTuple):
    """A drawing of a core. All coordinates are (column, row) in grid units."""

    positions: tuple[Point, ...]
    wires: tuple[tuple[Point, ...], ...]
    entry_slots: tuple[int, ...]
    """The slots at which a cast starts."""
    column_count: int
    row_count: float


def compute_lanes(core: Core) -> list[Lane]:
    if core.topology is not Topology.CIRCUIT:
        width = core.columns if core.topology is Topology.MATRIX else core.slots
        return [tuple(range(first_slot, first_slot + width)) for first_slot in range(0, core.slots, width)]
    wires = set(core.wires)
    sources, sinks = [source for source, _ in wires], [sink for _, sink in wires]
    successors = {source: sink for source, sink in wires if sources.count(source) == sinks.count(sink) == 1}
    chains = [[slot] for slot in range(core.slots) if slot not in successors.values()]
    for chain in chains:
        while chain[-1] in successors:
            chain.append(successors[chain[-1]])
    return [tuple(chain) for chain in chains]


def build_core_diagrams(core: Core) -> list[CoreDiagram]:
    """Return the possible diagrams of `core`. Only a linear core has several, one for each row count it can wrap to."""
    match core.topology:
        case Topology.CIRCUIT:
            return [_layout_circuit(core.slots, core.wires)]
        case Topology.MATRIX:
            return [_layout_grid(core.slots, core.columns, True)]
    row_counts = range(1, 2 + (core.slots - 1) // 9)
    return [_layout_grid(core.slots, -(-core.slots // row_count), False) for row_count in row_counts]


@lru_cache(maxsize=128)
def _layout_grid(slot_count: int, column_count: int, has_separate_rows: bool) -> CoreDiagram:
    positions = tuple((slot % column_count, slot // column_count) for slot in range(slot_count))
    wires: list[tuple[Point, ...]] = []
    for (x, y), (next_x, next_y) in pairwise(positions):
        if y == next_y:
            wires.append(((x, y), (next_x, y)))
        elif not has_separate_rows:
            wires += [((x, y), (x + 0.7, y)), ((-0.7, next_y), (next_x, next_y))]
    entry_slots = tuple(range(0, slot_count, column_count)) if has_separate_rows else (0,)
    return CoreDiagram(positions, tuple(wires), entry_slots, column_count, positions[-1][1] + 1)


@lru_cache(maxsize=128)
def _layout_circuit(slot_count: int, wires: tuple[tuple[int, int], ...]) -> CoreDiagram:
    """Lay out the graph in layers: each slot goes one column after its last input, near the mean row of its inputs."""
    input_slots = {slot: {source for source, sink in wires if sink == slot} for slot in range(slot_count)}
    column_by_slot: dict[int, int] = {}
    for slot in TopologicalSorter(input_slots).static_order():
        column_by_slot[slot] = max((column_by_slot[source] + 1 for source in input_slots[slot]), default=0)
    waypoints_by_column: dict[int, list[_Waypoint]] = defaultdict(list)
    for slot in range(slot_count):
        waypoints_by_column[column_by_slot[slot]].append((slot,))
    routes: list[list[_Waypoint]] = []
    predecessors: dict[_Waypoint, list[_Waypoint]] = defaultdict(list)
    for source, sink in sorted(set(wires)):
        bends = [(sink, source, x) for x in range(column_by_slot[source] + 1, column_by_slot[sink])]
        for bend in bends:
            waypoints_by_column[bend[2]].append(bend)
        routes.append([(source,), *bends, (sink,)])
        for start, end in pairwise(routes[-1]):
            predecessors[end].append(start)
    positions: dict[_Waypoint, Point] = {}
    for x in sorted(waypoints_by_column):
        preferred_rows = sorted(
            (fmean([positions[predecessor][1] for predecessor in predecessors[waypoint]] or [0]), waypoint)
            for waypoint in waypoints_by_column[x]
        )
        rows = _separate_rows([preferred_row for preferred_row, _ in preferred_rows])
        positions |= {waypoint: (x, y) for (_, waypoint), y in zip(preferred_rows, rows)}
    top = min(y for _, y in positions.values())
    positions = {waypoint: (x, y - top) for waypoint, (x, y) in positions.items()}
    return CoreDiagram(
        tuple(positions[slot,] for slot in range(slot_count)),
        tuple(tuple(positions[waypoint] for waypoint in route) for route in routes),
        (waypoints_by_column[0][0][0],),
        len(waypoints_by_column),
        max(y for _, y in positions.values()) + 1,
    )


def _separate_rows(preferred_rows: list[float]) -> list[float]:
    """Spread the ascending `preferred_rows` at least 1 apart, preserving their mean."""
    rows = preferred_rows[:1]
    for preferred_row in preferred_rows[1:]:
        rows.append(max(preferred_row, rows[-1] + 1))
    return [row + fmean(preferred_rows) - fmean(rows) for row in rows]
