"""The workloads and the sizes at which they are compared."""

from collections.abc import Collection, Sequence
from enum import StrEnum, auto
from typing import NamedTuple


class PeerWorkload(StrEnum):
    SWARM = auto()
    RELOCK = auto()
    SPRITES = auto()


class Size(NamedTuple):
    bullet_count: int
    enemy_count: int


class Case(NamedTuple):
    """A workload at one size: a row of the table."""

    workload: PeerWorkload
    size: Size

    @property
    def title(self) -> str:
        return f"{self.workload} {self.size.bullet_count:,} x {self.size.enemy_count:,}"


DEFAULT_SIZES = (Size(2_000, 1_000), Size(20_000, 2_000), Size(100_000, 5_000))
RELOCK_SIZE = Size(1_500, 30)
MAX_SIZE = Size(1 << 20, 30_000)
"""The limits of swarm.c for bullets and of `spellforge bench` for enemies."""


def build_cases(workloads: Collection[PeerWorkload], sizes: Sequence[Size]) -> list[Case]:
    """Return swarm at each of `sizes`, relock at its fixed size, and sprites at the largest of `sizes`."""
    cases = [Case(PeerWorkload.SWARM, size) for size in dict.fromkeys(sizes)]
    cases += [Case(PeerWorkload.RELOCK, RELOCK_SIZE), Case(PeerWorkload.SPRITES, max(sizes))]
    return [case for case in cases if case.workload in workloads]
