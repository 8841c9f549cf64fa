"""Run Spellforge and its peers on the same workloads, and print their times and ratios."""

import argparse
import re
import sys
from collections.abc import Sequence

from peers.cases import DEFAULT_SIZES, MAX_SIZE, PeerWorkload, Size, build_cases
from peers.comparison import ResultStatus, run_comparison
from peers.environment import detect_environment
from peers.report import format_json, format_markdown
from peers.runners import PEERS, SPELLFORGE

_INTERRUPTED_STATUS = 130


def main(arguments: Sequence[str] | None = None) -> int:
    """Return the exit status: 1 if a program failed. A tool that is not installed is not a failure."""
    parser = _build_parser()
    args = parser.parse_args(arguments)
    peers = [peer for name, peer in PEERS.items() if not args.peers or name in args.peers]
    workloads = [
        PeerWorkload(name) for name in args.workloads or ([PeerWorkload.SWARM] if args.sizes else PeerWorkload)
    ]
    peers_by_case = {
        case: case_peers
        for case in build_cases(workloads, args.sizes or DEFAULT_SIZES)
        if (case_peers := [peer for peer in peers if case.workload in peer.workloads])
    }
    if not peers_by_case:
        parser.error(f"--peer {', '.join(args.peers)} does not implement --workload {', '.join(workloads)}")

    try:
        comparisons = [
            run_comparison(case, SPELLFORGE, case_peers, args.repeats, _log_progress)
            for case, case_peers in peers_by_case.items()
        ]
    except KeyboardInterrupt:
        return _INTERRUPTED_STATUS
    format_report = format_json if args.json else format_markdown
    print(format_report(detect_environment([SPELLFORGE, *peers]), comparisons, args.repeats))
    return int(
        any(cell.status is ResultStatus.FAILED for comparison in comparisons for cell in comparison.measurements)
    )


def _build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m peers", description=__doc__)
    parser.add_argument(
        "--size",
        type=_parse_size,
        action="append",
        dest="sizes",
        metavar="BxE",
        help="B bullets and E enemies; repeatable (default: 2000x1000, 20000x2000 and 100000x5000)",
    )
    parser.add_argument(
        "--peer", type=str.lower, choices=PEERS, action="append", dest="peers", help="repeatable (default: all)"
    )
    parser.add_argument(
        "--workload",
        type=str.lower,
        choices=[workload.value for workload in PeerWorkload],
        action="append",
        dest="workloads",
        help="repeatable (default: all, or only swarm with --size)",
    )
    parser.add_argument(
        "--repeats", type=_parse_repeat_count, default=3, metavar="N", help="runs of each program (default: 3)"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object instead of the table")
    return parser


def _parse_size(text: str) -> Size:
    if match := re.fullmatch(r"(\d+)x(\d+)", re.sub(r"[,_\s]", "", text.lower())):
        size = Size(int(match[1]), int(match[2]))
        if all(1 <= count <= limit for count, limit in zip(size, MAX_SIZE)):
            return size
    raise argparse.ArgumentTypeError(
        f"expected BxE with 1 to {MAX_SIZE.bullet_count:,} bullets and 1 to {MAX_SIZE.enemy_count:,} enemies, "
        f"such as 2000x1000, got {text!r}"
    )


def _parse_repeat_count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a positive integer, got {text!r}")
    return int(text)


def _log_progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
