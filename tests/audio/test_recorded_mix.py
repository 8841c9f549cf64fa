"""Tests of the final mix, as recorded by SDL's disk driver."""

import time

import numpy as np
import pygame
import pytest

from game.audio.mixer import EFFECTS_CEILING, VOICE_COUNT
from game.audio.music_player import MUSIC_CEILING
from game.audio.music_schema import MusicMood
from game.audio.system import AudioSystem
from game.core.records import allocate_table
from game.state.events import BattleEvent, EventKind


@pytest.fixture
def record_mix(tmp_path, monkeypatch):
    """A function that calls `on_tick(audio, tick)` `tick_count` times, waits for silence, and returns the mix."""
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(tmp_path / "mix.raw"))

    def run_and_record(on_tick, tick_count=1):
        audio = AudioSystem()
        audio.wait_until_loaded()
        tick = 0
        channels = [pygame.mixer.Channel(index) for index in range(VOICE_COUNT)]
        while tick < tick_count or any(channel.get_busy() for channel in channels):
            if tick < tick_count:
                on_tick(audio, tick)
            audio.update(1 / 60)
            time.sleep(1 / 60)
            tick += 1
        audio.close()
        return np.fromfile(tmp_path / "mix.raw", np.int16).reshape(-1, 2) / 32768

    return run_and_record


def make_events(kind, count=1, x=0):
    events = allocate_table(BattleEvent, count)
    events["kind"] = kind
    events["x"] = x
    return events


def make_random_events():
    rng = np.random.default_rng(1)
    events = make_events(rng.choice(list(EventKind), 30_000), 30_000, rng.normal(0, 300, 30_000))
    events["detail"] = rng.integers(0, 16, len(events))
    return events


@pytest.mark.parametrize(("music_volume", "ceiling"), [(0, EFFECTS_CEILING), (1, EFFECTS_CEILING + MUSIC_CEILING)])
def test_heavy_event_load_is_audible_and_under_ceiling(record_mix, music_volume, ceiling):
    events = make_random_events()

    def on_tick(audio, tick):
        audio.set_volumes(1, 1, music_volume)
        audio.set_mood(MusicMood.BOSS, wave=20)
        audio.play_event_sounds(events, 0, 0)

    mix = record_mix(on_tick, tick_count=120)
    assert 0.2 < np.abs(mix).max() <= ceiling < 1


@pytest.mark.parametrize(("x", "near_channel"), [(400, 0), (1600, 1)])
def test_sound_is_panned_toward_its_position(record_mix, x, near_channel):
    mix = record_mix(lambda audio, tick: audio.play_event_sounds(make_events(EventKind.ENEMY_KILLED, x=x), 1000, 0))
    assert mix[:, near_channel].std() > 3 * mix[:, 1 - near_channel].std() > 0


def test_throttle_merges_fifty_explosions_into_one(record_mix):
    single_mix = record_mix(lambda audio, tick: audio.play_event_sounds(make_events(EventKind.EXPLOSION), 0, 0))
    merged_mix = record_mix(
        lambda audio, tick: audio.play_event_sounds(make_events(EventKind.EXPLOSION, 10), 0, 0), tick_count=5
    )
    assert (merged_mix**2).sum() == pytest.approx((single_mix**2).sum(), rel=0.01)
    assert single_mix.any()


def test_louder_sound_bypasses_throttle(record_mix):
    def measure_explosion_peak(*x_positions):
        def on_tick(audio, tick):
            audio.play_event_sounds(make_events(EventKind.EXPLOSION, x=x_positions[tick]), 0, 0)

        return np.abs(record_mix(on_tick, len(x_positions))).max()

    assert measure_explosion_peak(1400, 0) > 3 * measure_explosion_peak(1400)


def test_player_damage_gets_reserved_voice_under_load(record_mix):
    events = make_random_events()
    events = events[events["kind"] != EventKind.PLAYER_DIED]
    is_player_damage = events["kind"] == EventKind.PLAYER_DAMAGED

    def on_tick(audio, tick):
        audio.play_event_sounds(events[is_player_damage if tick == 10 else ~is_player_damage], 0, 0)
        assert pygame.mixer.Channel(0).get_busy() == (tick == 10)

    record_mix(on_tick, tick_count=11)


def test_missing_device_disables_audio_without_error(monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "none")
    audio = AudioSystem()
    audio.set_mood(MusicMood.TITLE)
    audio.play_event_sounds(make_random_events(), 0, 0)
    audio.play_sound("ui_confirm")
    audio.update(1 / 60)
    assert audio.describe_status().startswith("silent: no audio device")
    audio.close()
