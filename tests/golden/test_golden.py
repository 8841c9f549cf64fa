"""Recorded replays and scenes reach their recorded checksums with both integrators."""

import json
import shutil

import pytest

from tests.golden import record
from tests.golden.batch import run_batch
from tests.golden.manifest import (
    GOLDEN_DIRECTORY,
    MANIFEST_FILE,
    RECORD_COMMAND,
    Manifest,
    build_command_line,
    is_replay,
    list_cases,
)

CASES = list_cases(GOLDEN_DIRECTORY)
SHORT_REPLAY = "replays/careless_death.json"
SHORT_SCENE = "scenes/unstable_checksum.json"
WRONG_CHECKSUM = "0" * 16


def find_mismatch(case, result, expected_checksum):
    """Return a description of how `result` differs from the recording, or None."""
    if not result.stdout:
        return f"{case}: exit status {result.exit_status}: {result.stderr}"
    report = result.parse_report()
    if "obstacle" in report:
        return f"{case}: {report['reason']}"
    if "first_bad_tick" in report:
        return f"{case}: first bad tick {report['first_bad_tick']}"
    if report["checksum"] != expected_checksum:
        return f"{case}: checksum {report['checksum']}, expected {expected_checksum}"
    return None


def find_mismatches(directory, integrator, data_directory):
    cases, checksums = list_cases(directory), Manifest.load(directory).checksums
    results = run_batch([build_command_line(directory, case, integrator) for case in cases], data_directory)
    mismatches = (find_mismatch(case, result, checksums.get(case)) for case, result in zip(cases, results))
    return [mismatch for mismatch in mismatches if mismatch]


@pytest.fixture
def golden_copy(tmp_path):
    """A golden directory with one short replay and one short scene."""
    directory, manifest = tmp_path / "golden", Manifest.load(GOLDEN_DIRECTORY)
    for relative_path in (SHORT_REPLAY, SHORT_REPLAY.replace("replays/", "scripts/"), SHORT_SCENE):
        (directory / relative_path).parent.mkdir(parents=True)
        shutil.copy(GOLDEN_DIRECTORY / relative_path, directory / relative_path)
    manifest.checksums = {case: manifest.checksums[case] for case in (SHORT_REPLAY, SHORT_SCENE)}
    manifest.save(directory)
    return directory


def test_manifest_matches_current_version_and_cases():
    manifest = Manifest.load(GOLDEN_DIRECTORY)
    assert manifest.version == Manifest.create_empty().version, f"if this is intended, run {RECORD_COMMAND}"
    assert list(manifest.checksums) == CASES, f"record a new case with {RECORD_COMMAND}"
    replay_files = sorted(f"replays/{path.name}" for path in GOLDEN_DIRECTORY.glob("replays/*"))
    assert replay_files == list(filter(is_replay, CASES))


# One test per integrator rather than per case, so that pytest-xdist workers do not each repeat the batch.
@pytest.mark.parametrize("integrator", ["cpu", "gpu"])
def test_cases_reach_recorded_checksums(integrator, tmp_path):
    mismatches = find_mismatches(GOLDEN_DIRECTORY, integrator, tmp_path)
    assert not mismatches, "\n".join(mismatches)


def test_mismatch_names_file_and_tick_or_checksums(golden_copy, tmp_path):
    replay = json.loads((golden_copy / SHORT_REPLAY).read_bytes())
    chunk = next(entry for entry in replay["entries"] if "checksums" in entry)
    chunk["checksums"] = chunk["checksums"][: len(WRONG_CHECKSUM)] + WRONG_CHECKSUM
    (golden_copy / SHORT_REPLAY).write_text(json.dumps(replay))
    manifest = Manifest.load(golden_copy)
    actual_checksum = manifest.checksums[SHORT_SCENE]
    manifest.checksums[SHORT_SCENE] = WRONG_CHECKSUM
    manifest.save(golden_copy)

    assert find_mismatches(golden_copy, "cpu", tmp_path) == [
        f"{SHORT_REPLAY}: first bad tick 120",
        f"{SHORT_SCENE}: checksum {actual_checksum}, expected {WRONG_CHECKSUM}",
    ]


def test_record_refuses_when_version_is_unchanged(golden_copy, capsys):
    original_manifest = (golden_copy / MANIFEST_FILE).read_bytes()
    assert record.main([str(golden_copy)]) == 1
    assert "Refusing to record" in capsys.readouterr().err
    assert (golden_copy / MANIFEST_FILE).read_bytes() == original_manifest


def test_record_adds_new_case_and_keeps_existing_checksums(golden_copy):
    manifest = Manifest.load(golden_copy)
    scene_checksum = manifest.checksums[SHORT_SCENE]
    manifest.checksums = {SHORT_REPLAY: WRONG_CHECKSUM}
    manifest.save(golden_copy)

    assert record.main([str(golden_copy)]) == 0
    assert Manifest.load(golden_copy).checksums == {SHORT_REPLAY: WRONG_CHECKSUM, SHORT_SCENE: scene_checksum}


@pytest.mark.parametrize("old_version", [{"rules": 0}, {"content": WRONG_CHECKSUM}], ids=["rules", "content"])
def test_record_replaces_all_cases_when_version_differs(golden_copy, old_version):
    expected = Manifest.load(golden_copy)
    version = {"rules": expected.rules, "content": expected.content} | old_version
    Manifest(**version, checksums=dict.fromkeys(expected.checksums, WRONG_CHECKSUM)).save(golden_copy)
    (golden_copy / SHORT_REPLAY).unlink()

    assert record.main([str(golden_copy)]) == 0
    assert Manifest.load(golden_copy) == expected
