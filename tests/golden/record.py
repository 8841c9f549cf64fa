"""Records the golden checksums. Existing ones are replaced only after a change of rules version or content."""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.golden.batch import run_batch
from tests.golden.manifest import GOLDEN_DIRECTORY, Manifest, build_command_line, is_replay, list_cases
from tests.golden.scripting import record_replay


class RecordingRejectedError(Exception):
    """Recording could only hide an unintended change of behaviour."""


def record_cases(directory: Path) -> list[str]:
    """Record every case that has no checksum for the current version, and return those cases."""
    recorded, manifest = Manifest.load(directory), Manifest.create_empty()
    valid_checksums = recorded.checksums if recorded.version == manifest.version else {}
    cases = list_cases(directory)
    pending_cases = [case for case in cases if case not in valid_checksums]
    if not pending_cases:
        raise RecordingRejectedError(
            f"Refusing to record: every case already has a checksum for {manifest.version}.\n"
            "A failing golden test means that the simulation changed. "
            "If that is intended, increment RULES_VERSION and record again."
        )

    for case in filter(is_replay, pending_cases):
        replay_path = directory / case
        replay_path.write_bytes(record_replay(directory / "scripts" / replay_path.name))
    checksums = valid_checksums | _compute_checksums(directory, pending_cases)
    manifest.checksums = {case: checksums[case] for case in cases}
    manifest.save(directory)
    return pending_cases


def _compute_checksums(directory: Path, cases: list[str]) -> dict[str, str]:
    with TemporaryDirectory() as data_directory:
        results = run_batch([build_command_line(directory, case, "cpu") for case in cases], Path(data_directory))
    checksums = {}
    for case, result in zip(cases, results):
        if result.exit_status:
            raise ValueError(f"{case}: exit status {result.exit_status}: {result.stderr or result.stdout}")
        checksums[case] = result.parse_report()["checksum"]
    return checksums


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path, nargs="?", default=GOLDEN_DIRECTORY, help="default: tests/golden")
    try:
        cases = record_cases(parser.parse_args(arguments).directory.resolve())
    except RecordingRejectedError as error:
        print(error, file=sys.stderr)
        return 1
    for case in cases:
        print(f"Recorded {case}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
