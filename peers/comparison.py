"""Runs Spellforge and its peers in interleaved order, and compares their results."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from statistics import median

from peers.cases import Case
from peers.process import ProcessError, Sample
from peers.runners import NotInstalledError, Runner

HITS_TOLERANCE = 0.15
"""The largest difference in hits_per_tick, as a fraction of Spellforge's, at which a peer does the same work."""


class ResultStatus(StrEnum):
    OK = auto()
    NOT_INSTALLED = auto()
    FAILED = auto()
    SKIPPED = auto()


@dataclass
class Measurement:
    """The runs of one program on one case: a cell of the table."""

    runner: Runner
    status: ResultStatus = ResultStatus.OK
    error: str | None = None
    samples: list[Sample] = field(default_factory=list)

    @property
    def time_ms(self) -> float | None:
        return median(sample.time_ms for sample in self.samples) if self.samples else None

    @property
    def hits_per_tick(self) -> float | None:
        values = [sample.hits_per_tick for sample in self.samples if sample.hits_per_tick is not None]
        return median(values) if values else None

    @property
    def build(self) -> str | None:
        return self.samples[0].build if self.samples else None

    def add_sample(self, case: Case) -> None:
        """Run `case` once. An error sets `status` and discards the earlier samples."""
        try:
            self.samples.append(self.runner.run_case(case))
        except (NotInstalledError, ProcessError) as error:
            self.status = ResultStatus.NOT_INSTALLED if isinstance(error, NotInstalledError) else ResultStatus.FAILED
            self.error = str(error)
            self.samples.clear()


@dataclass(frozen=True)
class CaseComparison:
    """All measurements of one case: a row of the table."""

    case: Case
    reference: Measurement
    peers: list[Measurement]

    @property
    def measurements(self) -> list[Measurement]:
        return [self.reference, *self.peers]

    def compute_ratio(self, peer: Measurement) -> float | None:
        """Return the time of `peer` divided by the reference time, or None if either is missing."""
        if peer.time_ms is None or not self.reference.time_ms:
            return None
        return peer.time_ms / self.reference.time_ms

    def has_hits_mismatch(self, peer: Measurement) -> bool:
        expected, actual = self.reference.hits_per_tick, peer.hits_per_tick
        return expected is not None and actual is not None and abs(actual - expected) > HITS_TOLERANCE * expected


def run_comparison(
    case: Case, reference: Runner, peers: Sequence[Runner], repeat_count: int, log: Callable[[str], None]
) -> CaseComparison:
    """Run each program once per repeat, so that a drift in the machine's speed affects all of them alike.

    The peers run first, so that `reference` can be skipped when none of them has a result.
    """
    comparison = CaseComparison(case, Measurement(reference), [Measurement(peer) for peer in peers])
    for repeat in range(1, repeat_count + 1):
        log(f"{case.title}: repeat {repeat} of {repeat_count}")
        for peer in comparison.peers:
            if peer.status is ResultStatus.OK:
                peer.add_sample(case)
        if not any(peer.samples for peer in comparison.peers):
            if repeat == 1:
                comparison.reference.status = ResultStatus.SKIPPED
            break
        if comparison.reference.status is ResultStatus.OK:
            comparison.reference.add_sample(case)
    return comparison
