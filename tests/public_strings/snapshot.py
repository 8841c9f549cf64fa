"""Reads and extends `snapshot.txt`. Running this module adds new public strings to it and never removes any."""

from pathlib import Path
from tempfile import TemporaryDirectory

from tests.public_strings.collector import collect_public_strings

SNAPSHOT_PATH = Path(__file__).with_suffix(".txt")
UPDATE_COMMAND = "uv run python -m tests.public_strings.snapshot"


def read_snapshot() -> set[str]:
    return set(SNAPSHOT_PATH.read_text(encoding="utf-8").splitlines())


def main() -> None:
    recorded = read_snapshot()
    with TemporaryDirectory() as scratch_directory:
        added = collect_public_strings(Path(scratch_directory)) - recorded
    SNAPSHOT_PATH.write_text("".join(f"{line}\n" for line in sorted(recorded | added)), encoding="utf-8", newline="\n")
    print(f"Added {len(added)} strings to {SNAPSHOT_PATH}")


if __name__ == "__main__":
    main()
