import pytest

from tests.public_strings.collector import collect_public_strings
from tests.public_strings.snapshot import UPDATE_COMMAND, read_snapshot


def test_public_strings_match_the_snapshot(tmp_path):
    recorded = read_snapshot()
    current = collect_public_strings(tmp_path)
    report = []
    if removed := sorted(recorded - current):
        report += ["These strings are public: saves, mods or scripts depend on them. Restore their spelling:", *removed]
    if added := sorted(current - recorded):
        report += [f"These public strings are new. To add them to the snapshot, run `{UPDATE_COMMAND}`:", *added]
    if report:
        pytest.fail("\n".join(report), pytrace=False)
