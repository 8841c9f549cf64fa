"""The schema of wand cores."""

from graphlib import CycleError, TopologicalSorter
from typing import Self

from pydantic import Field, model_validator

from game.content.cards import MAX_SLOTS
from game.content.common import Factor, ShopItem
from game.content.enums import NamedEnum
from game.content.stat_sets import BulletStatModifiers

MAX_CIRCUIT_STEPS = 256
"""The limit on a circuit's unrolled length: each slot counts once for every path that reaches it."""


class Topology(NamedEnum, label="topology"):
    LINEAR = 0, "linear"
    MATRIX = 1, "matrix"
    CIRCUIT = 2, "circuit"


class Core(ShopItem):
    topology: Topology = Topology.LINEAR
    slots: int = Field(ge=1, le=MAX_SLOTS)
    columns: int = Field(default=1, ge=1, le=MAX_SLOTS)
    """The width of a matrix. Its slots are numbered in row-major order."""
    wires: tuple[tuple[int, int], ...] = Field(default=(), max_length=4 * MAX_SLOTS)
    """The directed edges of a circuit, as [from, to] pairs of slots."""
    delay: float = Field(default=0.4, ge=0, le=30)
    mana: float = Field(default=100, gt=0, le=1e9)
    regen: float = Field(default=30, ge=0, le=1e9)
    """Mana regenerated per second."""
    cpu_limit: int = Field(default=5, ge=1, le=25)
    changes: BulletStatModifiers = Field(default_factory=BulletStatModifiers)
    """Stat modifiers applied to everything that the wand fires, including payloads."""
    resonance: Factor = 0.25
    """In a matrix, the fraction of bonus damage for each adjacent action of the same element."""
    memory: bool = False
    """Enables label and jump cards."""
    dash: Factor = 0
    """The power of an extra cast on each dash. Standing still beforehand raises it to at most double."""
    hurt: Factor = 0
    """The power of an extra cast when the player is hurt."""
    moving: Factor = 0
    """The fraction of bonus power while the player moves."""
    charge: Factor = 0
    """The power of the charged cast that fires after standing still."""

    @model_validator(mode="after")
    def _validate_topology(self) -> Self:
        if self.slots % self.columns:
            raise ValueError(f"{self.slots} slots do not fill rows of {self.columns} columns")
        if self.topology is Topology.CIRCUIT:
            self._validate_wires()
        elif self.wires:
            raise ValueError(f"`wires` requires the topology 'circuit', not {self.topology.key!r}")
        return self

    def _validate_wires(self) -> None:
        predecessors: dict[int, set[int]] = {slot: set() for slot in range(self.slots)}
        for source, sink in self.wires:
            if source not in predecessors or sink not in predecessors:
                raise ValueError(f"the wire {source} -> {sink} is outside the slot range 0 to {self.slots - 1}")
            predecessors[sink].add(source)
        try:
            sorted_slots = list(TopologicalSorter(predecessors).static_order())
        except CycleError as error:
            raise ValueError("the wires form a cycle: " + " -> ".join(map(str, error.args[1]))) from error
        entry_slots = [slot for slot in sorted_slots if not predecessors[slot]]
        if len(entry_slots) > 1:
            raise ValueError(f"a circuit must have one entry, but the slots {entry_slots} have no incoming wire")
        path_counts: dict[int, int] = {}
        for slot in sorted_slots:
            path_counts[slot] = sum(path_counts[source] for source in predecessors[slot]) or 1
        if sum(path_counts.values()) > MAX_CIRCUIT_STEPS:
            raise ValueError(f"the paths through this circuit take more than {MAX_CIRCUIT_STEPS} steps")

    @property
    def entry_slot(self) -> int:
        """The only slot of a circuit that has no incoming wire."""
        return min(set(range(self.slots)) - {sink for _, sink in self.wires})

    def get_successors(self, slot: int) -> list[int]:
        """Return the slots that the wires from `slot` lead to, in ascending order."""
        return sorted({sink for source, sink in self.wires if source == slot})
