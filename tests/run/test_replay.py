import base64
import json
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.content.common import LocalizedText
from game.content.json_reader import validate_data
from game.content.model import ContentModel
from game.core.errors import InputError
from game.render.integrators import SwitchableIntegrator
from game.run import replay as replays
from game.run.playback import ReplayIncompatibility, ReplayPlayback, find_incompatibility
from game.run.replay import MAX_CHUNK_TICKS, InputChunk, Replay
from game.state.player import MAX_AIM_OFFSET, MAX_STICK_DEFLECTION, PlayerInput
from tests.run.helpers import create_short_wave_catalogue, create_short_wave_run, get_short_wave_model, play_with_bot


@pytest.fixture(scope="module")
def replay_json():
    return play_with_bot(create_short_wave_run(3), 5, "good").build_replay().model_dump_json()


def play_replay(data, integrator=None):
    playback = ReplayPlayback(get_short_wave_model(), validate_data(Replay, data, "replay"), integrator)
    while playback.step():
        pass
    return playback


@pytest.mark.parametrize("mode", ["cpu", "gpu"])
def test_a_replay_verifies_with_either_integrator(replay_json, mode):
    playback = play_replay(json.loads(replay_json), SwitchableIntegrator(mode))
    assert (playback.desync_tick, playback.run.battle.integrator.name) == (None, mode)
    assert playback.run.build_replay().model_dump_json() == replay_json
    assert not playback.step()


STICK_VALUES = st.integers(-MAX_STICK_DEFLECTION, MAX_STICK_DEFLECTION)
AIM_OFFSETS = st.integers(-MAX_AIM_OFFSET, MAX_AIM_OFFSET)
PLAYER_INPUTS = st.builds(PlayerInput, STICK_VALUES, STICK_VALUES, AIM_OFFSETS, AIM_OFFSETS, st.integers(0, 31))


@given(st.lists(PLAYER_INPUTS, min_size=1))
def test_inputs_round_trip_through_the_recorder(player_inputs):
    recorder = replays.ReplayRecorder("")
    for player_input in player_inputs:
        recorder.record_input(player_input)
    (chunk,) = recorder.get_entries()
    assert list(chunk.iter_inputs()) == player_inputs


def test_a_long_wave_is_split_into_chunks(monkeypatch):
    monkeypatch.setattr(replays, "MAX_CHUNK_TICKS", 30)
    replay = play_with_bot(create_short_wave_run(), 1).build_replay()
    assert [chunk.ticks for chunk in replay.entries] == [30, 30, 30]
    assert play_replay(replay.model_dump(mode="json")).desync_tick is None


def test_one_changed_input_is_detected_at_the_next_checksum(replay_json):
    data = json.loads(replay_json)
    first_chunk = data["entries"][0]
    input_bytes = bytearray(zlib.decompress(base64.b64decode(first_chunk["commands"])))
    input_bytes[20] ^= 0x40
    first_chunk["commands"] = base64.b64encode(zlib.compress(input_bytes)).decode()
    assert play_replay(data).desync_tick == 60


@pytest.mark.parametrize(
    "mutate",
    [
        lambda data: data["entries"].pop(),
        lambda data: data["entries"].pop(-2),
        lambda data: data["entries"].insert(1, {"order": "Buy", "offer": -1}),
        lambda data: data["entries"][0].update(checksums=""),
        lambda data: data["setup"].update(seed=4),
        lambda data: data.update(checksum="0"),
    ],
)
def test_a_replay_that_was_edited_does_not_verify(replay_json, mutate):
    data = json.loads(replay_json)
    mutate(data)
    assert play_replay(data).desync_tick is not None


def make_chunk(input_bytes, ticks):
    return {"ticks": ticks, "commands": base64.b64encode(zlib.compress(input_bytes)).decode(), "checksums": ""}


@pytest.mark.parametrize(
    ("entries", "reason"),
    [
        ([make_chunk(bytes(10**7), 10)], "does not hold exactly 10 inputs"),
        ([{"ticks": 1, "commands": "AAAA", "checksums": ""}], "damaged"),
        ([make_chunk(bytes(7 * MAX_CHUNK_TICKS), MAX_CHUNK_TICKS)] * 200, "longer than the limit"),
        ([{"order": "By", "offer": 1}], "did you mean 'buy'"),
        ([{"order": "Move", "source": 1}], "target"),
        ([None], "entries.0"),
    ],
)
def test_invalid_entries_are_rejected_on_load(replay_json, entries, reason):
    with pytest.raises(InputError, match=reason):
        validate_data(Replay, json.loads(replay_json) | {"entries": entries}, "replay")


def test_changed_rules_or_stats_are_incompatible_but_changed_text_is_not(replay_json):
    replay = Replay.model_validate_json(replay_json)
    catalogue = create_short_wave_catalogue()
    assert isinstance(replay.entries[0], InputChunk)
    outdated_replay = replay.model_copy(update={"rules": 0})
    assert find_incompatibility(outdated_replay, get_short_wave_model()) is ReplayIncompatibility.RULES_MISMATCH
    imp = catalogue.enemies["imp"]
    catalogue.enemies["imp"] = imp.model_copy(update={"name": LocalizedText(en="Gremlin")})
    assert find_incompatibility(replay, ContentModel(catalogue)) is None
    catalogue.enemies["imp"] = imp.model_copy(update={"health": imp.health + 1})
    assert find_incompatibility(replay, ContentModel(catalogue)) is ReplayIncompatibility.CONTENT_MISMATCH
