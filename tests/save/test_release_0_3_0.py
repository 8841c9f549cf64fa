"""Checks that a data directory written by release 0.3.0 loads without data loss."""

import json
import shutil
from pathlib import Path

import pytest

from game.content.model import load_model
from game.mods.selection import select_mods
from game.save.career import Career
from game.save.settings import SETTINGS_FILE, SETTINGS_FORMAT
from game.save.store import SaveStore
from game.ui.bindings import resolve_bindings
from tests.golden.batch import run_batch
from tests.golden.manifest import Manifest

FIXTURE_DIRECTORY = Path(__file__).parent / "release_0_3_0"
MODDED_REPLAY_PATH = FIXTURE_DIRECTORY / "replays" / "20270108-124052-22bcf2.json"
UNMODDED_REPLAY_PATHS = sorted(set(FIXTURE_DIRECTORY.glob("replays/*.json")) - {MODDED_REPLAY_PATH})
REPLAY_PATHS = [*UNMODDED_REPLAY_PATHS, MODDED_REPLAY_PATH]
NEXT_WAVE_COMMAND_LINE = ["sim", "--resume", "--save", "--waves", "3", "--integrator", "cpu", "--json"]
NEXT_WAVE_CHECKSUM = "65a4b0e839379d58"
"""The checksum that release 0.3.0 reports for `NEXT_WAVE_COMMAND_LINE`."""


def read_document(path):
    document = json.loads(path.read_bytes())
    del document["schema_version"]
    return document


def assert_contains(actual, expected, path=""):
    """Compare JSON values. Objects in `actual` may have more keys, since later versions may add fields."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert key in actual, f"{path}/{key} is missing"
            assert_contains(actual[key], value, f"{path}/{key}")
    elif isinstance(expected, list):
        assert len(actual) == len(expected), path
        for index, value in enumerate(expected):
            assert_contains(actual[index], value, f"{path}/{index}")
    else:
        assert actual == expected, path


def skip_unless_simulation_is_unchanged():
    """Skip if the rules version or content fingerprint has changed. The golden tests catch accidental changes."""
    replay = read_document(UNMODDED_REPLAY_PATHS[0])
    current = Manifest.create_empty()
    if (replay["rules"], replay["content"]) != (current.rules, current.content):
        pytest.skip("the rules version or the content differs from that of release 0.3.0")


@pytest.fixture
def data_directory(data_directory):
    return shutil.copytree(FIXTURE_DIRECTORY, data_directory)


@pytest.fixture
def career(data_directory):
    mods = select_mods().loaded
    assert mods == [data_directory / "mods" / "starfall"]
    with SaveStore() as store:
        yield Career(store, load_model(mods), mods)
        assert store.drain_messages() == []
    assert not [*data_directory.glob("*.damaged-*"), *data_directory.glob("crash_log.txt")]


def test_settings_and_key_bindings_load_as_stored(career):
    stored = read_document(FIXTURE_DIRECTORY / "settings.json")
    settings = career.store.load(SETTINGS_FILE, SETTINGS_FORMAT)
    assert_contains(settings.model_dump(mode="json"), stored)
    active_bindings = {action.value: list(inputs) for action, inputs in resolve_bindings(settings.bindings).items()}
    assert_contains(active_bindings, stored["bindings"])


def test_profile_loads_as_stored(career):
    assert_contains(career.profile.model_dump(mode="json"), read_document(FIXTURE_DIRECTORY / "profile.json"))


def test_records_load_as_stored(career):
    records = [record.model_dump(mode="json") for record in career.leaderboard_entries]
    assert_contains(records, read_document(FIXTURE_DIRECTORY / "records.json")["records"])


def test_modded_run_resumes_as_stored(career):
    latest_slot = max(map(read_document, FIXTURE_DIRECTORY.glob("run_?.json")), key=lambda slot: slot["turn"])
    assert_contains(career.resume_run().progress.model_dump(mode="json"), latest_slot["progress"])


def test_modded_run_plays_next_wave(data_directory):
    (result,) = run_batch([NEXT_WAVE_COMMAND_LINE], data_directory)
    report = result.parse_report()
    assert (result.exit_status, result.stderr) == (0, "")
    assert (report["character"], report["wave"]) == ("astronomer", 3)
    assert "action_star_shower" in report["damage"][0]


def test_replays_open(data_directory):
    results = run_batch([["replay", path, "--json"] for path in REPLAY_PATHS], data_directory)
    for path, result in zip(REPLAY_PATHS, results):
        stored = read_document(path)
        expected = {key: stored[key] for key in ("outcome", "wave", "ticks", "checksum")}
        assert result.exit_status == 0, path.name
        assert_contains(result.parse_report(), expected | {"mods": stored["setup"]["mods"]}, path.name)


def test_replays_verify_and_resumed_run_matches_release(data_directory):
    skip_unless_simulation_is_unchanged()
    verify = ["replay", "--verify", "--integrator", "cpu", "--json"]
    command_lines = [
        *([*verify, path, "--no-installed-mods"] for path in UNMODDED_REPLAY_PATHS),
        [*verify, MODDED_REPLAY_PATH],
        NEXT_WAVE_COMMAND_LINE,
        [*verify, data_directory / "replays" / MODDED_REPLAY_PATH.name],  # extended by the resumed wave
    ]
    results = run_batch(command_lines, data_directory)
    for command_line, result in zip(command_lines, results):
        assert result.exit_status == 0, f"{command_line}: {result}"
    expected = [read_document(path)["checksum"] for path in REPLAY_PATHS] + [NEXT_WAVE_CHECKSUM] * 2
    assert [result.parse_report()["checksum"] for result in results] == expected
