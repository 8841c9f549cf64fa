import pytest

from peers.cases import RELOCK_SIZE, Case, PeerWorkload, Size
from peers.comparison import CaseComparison, Measurement, ResultStatus, run_comparison
from peers.process import ProcessError, Sample
from peers.report import format_notes, format_table
from peers.runners import PEERS, SPELLFORGE

SWARM = Case(PeerWorkload.SWARM, Size(2_000, 1_000))
RELOCK = Case(PeerWorkload.RELOCK, RELOCK_SIZE)


class StubRunner:
    """Yields `outcomes` in order, each a time or an exception, and appends itself to `calls` on each run."""

    def __init__(self, calls, *outcomes):
        self.calls = calls
        self.outcomes = iter(outcomes)

    def run_case(self, case):
        self.calls.append(self)
        outcome = next(self.outcomes)
        if isinstance(outcome, Exception):
            raise outcome
        return Sample(outcome)


def make_comparison(case, reference_sample, **peer_samples):
    peers = [Measurement(PEERS[name], samples=[sample]) for name, sample in peer_samples.items()]
    return CaseComparison(case, Measurement(SPELLFORGE, samples=[reference_sample]), peers)


def test_runs_are_interleaved_and_the_ratio_is_of_medians():
    calls = []
    reference, peer = StubRunner(calls, 1, 50, 2), StubRunner(calls, 90, 6, 5)
    comparison = run_comparison(SWARM, reference, [peer], 3, print)
    assert calls == [peer, reference] * 3
    assert comparison.compute_ratio(comparison.peers[0]) == 6 / 2


def test_failure_discards_samples_and_stops_that_peer():
    calls = []
    failing_peer = StubRunner(calls, 1, ProcessError("crashed"))
    comparison = run_comparison(SWARM, StubRunner(calls, 1, 1, 1), [failing_peer, StubRunner(calls, 2, 2, 2)], 3, print)
    assert [(peer.status, peer.time_ms) for peer in comparison.peers] == [
        (ResultStatus.FAILED, None),
        (ResultStatus.OK, 2),
    ]
    assert calls.count(failing_peer) == 2


def test_reference_is_skipped_when_no_peer_has_a_result():
    comparison = run_comparison(SWARM, StubRunner([]), [StubRunner([], ProcessError("crashed"))], 3, print)
    assert comparison.reference.status is ResultStatus.SKIPPED


def test_table_has_a_row_per_case_and_a_column_per_program():
    swarm = make_comparison(SWARM, Sample(0.5, 100), c=Sample(0.25, 100), godot=Sample(1234.0, 100))
    relock = make_comparison(RELOCK, Sample(2.0), godot=Sample(25.0))
    swarm.peers.append(Measurement(PEERS["luajit"], ResultStatus.NOT_INSTALLED, "Install luajit."))
    assert format_table([swarm, relock]).splitlines() == [
        "| Workload                         | Spellforge |              C |          Godot |        LuaJIT |",
        "|----------------------------------|-----------:|---------------:|---------------:|--------------:|",
        "| swarm 2,000 x 1,000, median tick |      0.500 | 0.250 (0.500x) | 1,234 (2,468x) | not installed |",
        "| relock 1,500 x 30, worst tick    |       2.00 |                |   25.0 (12.5x) |               |",
    ]
    assert format_notes([swarm, swarm, relock]) == "- LuaJIT, not installed: Install luajit."


@pytest.mark.parametrize(
    ("reference_hits", "peer_hits", "is_mismatch"),
    [(100, 84, True), (100, 85, False), (100, 115, False), (100, 116, True), (0, 0, False), (0, 1, True)],
)
def test_hits_mismatch_marks_the_row(reference_hits, peer_hits, is_mismatch):
    comparison = make_comparison(SWARM, Sample(1.0, reference_hits), c=Sample(1.0, peer_hits))
    assert ("(!)" in format_table([comparison])) is is_mismatch
    assert (f"hits_per_tick is {peer_hits:.1f}" in format_notes([comparison])) is is_mismatch


def test_debug_build_marks_the_row():
    comparison = make_comparison(RELOCK, Sample(1.0), godot=Sample(1.0, build="debug"))
    assert "(!)" in format_table([comparison])
    assert "debug build" in format_notes([comparison])
