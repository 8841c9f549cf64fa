import shutil
from collections import Counter

import numpy as np
import pytest

from game.audio.dsp import SAMPLE_RATE, Convolver, convolve_signal, create_reverb_impulse
from game.audio.library import load_audio_library
from game.audio.sample_cache import load_cached_bank
from game.audio.sequencer import Sequencer
from game.audio.sound_schema import Patch, PatchLayer, Waveform
from game.audio.synth import render_note, render_sound
from game.core.directories import get_assets_directory
from game.core.errors import InputError

SOUNDS_DIRECTORY = get_assets_directory() / "sounds"
LIBRARY = load_audio_library(SOUNDS_DIRECTORY)


@pytest.mark.parametrize(
    ("file_name", "valid_text", "invalid_text", "message"),
    [
        ("sounds.json", '"noise"', '"nose"', "sounds.cast_physical.layers.0.wave: unknown wave 'nose'"),
        ("cues.json", '"cast_fire"', '"cast_fir"', "cues.1.sound: unknown sound 'cast_fir'; did you mean 'cast_fire'"),
        ("music/title.json", "C5:6 A4:10", "C5:6 A4:9", "phrases.theme: bar 2 has 15 sixteenths"),
        ("music/title.json", "Am F C", "Am Fx C", "sections.dawn.chords: unknown chord 'Fx'"),
    ],
)
def test_validation_error_names_file_and_field(tmp_path, file_name, valid_text, invalid_text, message):
    path = shutil.copytree(SOUNDS_DIRECTORY, tmp_path / "sounds") / file_name
    path.write_text(path.read_text().replace(valid_text, invalid_text, 1))
    with pytest.raises(InputError) as error:
        load_audio_library(tmp_path / "sounds")
    assert f"{path}: {message}" in str(error.value)


@pytest.mark.parametrize("waveform", [Waveform.SINE, Waveform.TRIANGLE, Waveform.SAW, Waveform.SQUARE])
def test_note_has_expected_frequency(waveform):
    samples = render_note(Patch(layers=(PatchLayer(wave=waveform, sustain=1),)), 81, 1)
    assert np.abs(np.fft.rfft(samples[0, :SAMPLE_RATE])).argmax() == 880


def test_sounds_start_and_end_at_zero_and_do_not_clip():
    for name, sound in LIBRARY.sounds.items():
        samples = np.abs(render_sound(sound, 0))
        assert samples[:, [0, -1]].max() < 1e-4 and 0.03 < samples.max() < 0.7, name


def test_block_convolution_matches_full_convolution():
    signal = np.random.default_rng(0).standard_normal(8192).astype(np.float32)
    convolver = Convolver(create_reverb_impulse(0.1), 1024)
    blocks = np.hstack([convolver.process_block(block) for block in signal.reshape(-1, 1024)])
    assert np.allclose(blocks, convolve_signal(signal, create_reverb_impulse(0.1))[:, :8192], atol=1e-4)


def test_boss_music_power_rises_with_intensity():
    def measure_power(intensity):
        sequencer = Sequencer(LIBRARY, "warden", intensity, Counter())
        return np.hstack([sequencer.render_block(intensity) for _ in range(20)]).var()

    first_power, second_power, third_power = map(measure_power, (0, 0.5, 1))
    assert 0 < first_power < second_power / 1.1 < third_power / 1.21


def test_bank_is_rebuilt_only_if_key_changes_or_file_is_corrupt(tmp_path, monkeypatch):
    monkeypatch.setattr("game.audio.sample_cache.get_cache_directory", lambda: tmp_path)

    def load_sample(cache_key, value):
        return load_cached_bank("test", cache_key, lambda: [np.full((1, 2), value, np.int16)])[0][0, 0]

    assert [load_sample("a", 1), load_sample("a", 2), load_sample("b", 3)] == [1, 1, 3]
    (path,) = tmp_path.rglob("*.bank")
    path.write_bytes(path.read_bytes()[:50])
    assert load_sample("b", 4) == 4
