"""Renders a piece block by block from single-note samples, so that its stems stay in sync and loop seamlessly."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from game.audio.dsp import SAMPLE_RATE, Convolver, Pcm, create_echo_impulse, create_reverb_impulse, to_pcm
from game.audio.library import AudioLibrary
from game.audio.music_schema import SIXTEENTHS_PER_BAR, MusicSection, Phrase
from game.audio.sample_cache import load_cached_bank
from game.audio.synth import render_note
from game.core.records import Floats

BLOCK_FRAMES = 8192
_RAMP = np.linspace(0, 1, BLOCK_FRAMES, endpoint=False, dtype=np.float32)
_STEM_FADE_SECONDS = 1.5
_REVERB_SECONDS = 2.4
_GATE_FRACTION = 0.9
"""The fraction of a note's length for which it is held."""
_HEADROOM = 10
"""Samples are divided by this factor for storage, so that peaks above their 0 dB loudness do not clip."""


class SampleKey(NamedTuple):
    """Identifies one sample in the bank."""

    instrument: str
    note: int
    length: int
    """In sixteenths; 0 for an instrument without sustain, whose samples do not depend on the length."""


class ScheduledNote(NamedTuple):
    start_frame: int
    """Relative to the sequencer's first frame."""
    track_name: str
    samples: Pcm
    velocity: float


class Fader:
    """A gain that ramps linearly to its target."""

    def __init__(self, level: float, fade_seconds: float) -> None:
        self.level = level
        self._step = BLOCK_FRAMES / SAMPLE_RATE / fade_seconds

    def compute_ramp(self, target: float) -> Floats:
        """Advance `level` toward `target` by one block, and return the gain of each frame."""
        previous_level = self.level
        self.level = min(max(target, previous_level - self._step), previous_level + self._step)
        return previous_level + (self.level - previous_level) * _RAMP


class Sequencer:
    def __init__(
        self, library: AudioLibrary, piece_name: str, intensity: float, section_play_counts: Counter[str]
    ) -> None:
        """Synthesize the piece's samples, which is slow, or load them from the cache.

        The sequencers of a piece share and update `section_play_counts`, so each resumes the cycle of the last one.
        """
        self._piece = piece = library.pieces[piece_name]
        self._instruments = library.music.instruments
        self._phrases = library.get_phrases(piece)
        self._section_play_counts = section_play_counts
        self._frames_per_sixteenth = SAMPLE_RATE * 15 / piece.tempo
        self._bank = self._load_bank(piece_name)
        self._faders = {
            track_name: Fader(float(intensity >= track.enters), _STEM_FADE_SECONDS)
            for track_name, track in piece.tracks.items()
        }
        self._reverb = Convolver(create_reverb_impulse(_REVERB_SECONDS), BLOCK_FRAMES)
        self._echo = Convolver(create_echo_impulse(3 * self._frames_per_sixteenth / SAMPLE_RATE), BLOCK_FRAMES)
        self._pending_intro_sections = list(piece.opening)
        self._scheduled_notes: list[ScheduledNote] = []
        self._scheduled_sixteenths = 0
        self._frame = 0

    def render_block(self, intensity: float) -> Floats:
        """Return the next `BLOCK_FRAMES` stereo frames. Tracks fade in and out according to `intensity`."""
        stems = self._render_stems()
        beat_phase = (self._frame + np.arange(BLOCK_FRAMES)) / (4 * self._frames_per_sixteenth) % 1
        duck_envelope = (np.minimum(beat_phase * 50, 1) * np.maximum(1 - beat_phase * 1.6, 0) ** 2).astype(np.float32)
        mix = np.zeros((2, BLOCK_FRAMES), np.float32)
        reverb_send, echo_send = np.zeros((2, BLOCK_FRAMES), np.float32)
        for track_name, track in self._piece.tracks.items():
            gain = self._faders[track_name].compute_ramp(float(intensity >= track.enters))
            if track_name in stems and gain.any():
                gain *= (1 - track.pump * duck_envelope) * (10 ** (track.loudness / 20) * _HEADROOM / 32767)
                left, right = stems[track_name].T * gain
                mix[0] += left * min(1, 1 - track.pan)
                mix[1] += right * min(1, 1 + track.pan)
                reverb_send += (left + right) * (track.reverb / 2)
                echo_send += (left + right) * (track.echo / 2)
        self._frame += BLOCK_FRAMES
        return mix + self._reverb.process_block(reverb_send) + self._echo.process_block(echo_send)

    def _render_stems(self) -> dict[str, Floats]:
        end_frame = self._frame + BLOCK_FRAMES
        while self._scheduled_sixteenths * self._frames_per_sixteenth < end_frame:
            self._schedule_section()
        self._scheduled_notes = [
            note for note in self._scheduled_notes if note.start_frame + len(note.samples) > self._frame
        ]
        stems: dict[str, Floats] = {}
        for start_frame, track_name, samples, velocity in self._scheduled_notes:
            if start_frame < end_frame:
                if track_name not in stems:
                    stems[track_name] = np.zeros((BLOCK_FRAMES, 2), np.float32)
                segment = samples[max(self._frame - start_frame, 0) : end_frame - start_frame]
                stems[track_name][max(start_frame - self._frame, 0) :][: len(segment)] += segment * np.float32(velocity)
        return stems

    def _schedule_section(self) -> None:
        if self._pending_intro_sections:
            section_name = self._pending_intro_sections.pop(0)
            play_count = 0
        else:
            section_name = self._piece.cycle[self._section_play_counts.total() % len(self._piece.cycle)]
            play_count = self._section_play_counts[section_name]
            self._section_play_counts[section_name] += 1
        section = self._piece.sections[section_name]
        for track_name, track in self._piece.tracks.items():
            phrase_names = section.parts.get(track_name, track.plays)
            phrase = self._phrases[phrase_names[play_count % len(phrase_names)]]
            for offset, key, velocity in self._iter_notes(section, track_name, phrase):
                start_frame = round((self._scheduled_sixteenths + offset) * self._frames_per_sixteenth)
                self._scheduled_notes.append(ScheduledNote(start_frame, track_name, self._bank[key], velocity))
        self._scheduled_sixteenths += len(section.chords) * SIXTEENTHS_PER_BAR

    def _iter_notes(
        self, section: MusicSection, track_name: str, phrase: Phrase
    ) -> Iterator[tuple[int, SampleKey, float]]:
        """Yield `(offset, key, velocity)` for `phrase`, repeated to fill `section` and resolved against its chords."""
        track = self._piece.tracks[track_name]
        patch = self._instruments[track.instrument]
        is_sustained = any(layer.sustain for layer in patch.layers)
        section_length = len(section.chords) * SIXTEENTHS_PER_BAR
        for step in phrase.steps:
            for offset in range(step.offset, section_length, phrase.length):
                notes = step.resolve_notes(section.chords[offset // SIXTEENTHS_PER_BAR], track.lowest or patch.note)
                for note in notes:
                    key = SampleKey(track.instrument, note, step.length * is_sustained)
                    yield offset, key, step.velocity / len(notes) ** 0.5

    def _load_bank(self, piece_name: str) -> dict[SampleKey, Pcm]:
        keys = sorted(
            {
                key
                for section in self._piece.sections.values()
                for track_name, track in self._piece.tracks.items()
                for phrase_name in section.parts.get(track_name, track.plays)
                for _, key, _ in self._iter_notes(section, track_name, self._phrases[phrase_name])
            }
        )

        def render_sample(key: SampleKey) -> Pcm:
            hold_seconds = key.length * self._frames_per_sixteenth / SAMPLE_RATE * _GATE_FRACTION
            samples = render_note(self._instruments[key.instrument], key.note, hold_seconds)
            return to_pcm((samples / _HEADROOM).clip(-1, 1))

        cache_key = (keys, self._piece.tempo, self._instruments)
        bank = load_cached_bank(f"music-{piece_name}", cache_key, lambda: [render_sample(key) for key in keys])
        return dict(zip(keys, bank))
