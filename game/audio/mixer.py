"""Allocates voices to sounds, and keeps their sum under `EFFECTS_CEILING`.

SDL sums channels without a limiter. Each voice therefore reserves its highest remaining peak, and a new voice gets
only the unreserved headroom. Reservations never grow, so the sum is under the ceiling at every sample.
"""

import math
import random
from dataclasses import dataclass

import numpy as np
import pygame

from game.audio.dsp import SAMPLE_RATE, Pcm, to_pcm
from game.audio.sample_cache import load_cached_bank
from game.audio.sound_schema import MAX_PRIORITY, SoundDefinition
from game.audio.synth import render_sound

VOICE_COUNT = 32
CHANNEL_COUNT = VOICE_COUNT + 1
"""One SDL channel per voice, plus the clock channel."""
EFFECTS_CEILING = 0.56
_CLOCK_TICK_FRAMES = SAMPLE_RATE // 40
_MAX_HEADROOM_FRACTION = 0.85
"""The fraction of the remaining headroom that one voice may take, so that it never silences the others."""
_MIN_LEVEL_FRACTION = 0.3
"""A sound is dropped if the headroom allows less than this fraction of its requested level."""
_RETRIGGER_GAIN_RATIO = 1.12
"""1 dB, the smallest audible step. A sound must be this much louder to bypass its `throttle`."""
_PAN_WIDTH = 0.8
_ATTENUATION_STEP = 0.15
_ATTENUATED_GAIN = 0.55
_RECOVERY_SECONDS = 2.0


@dataclass(frozen=True)
class SoundVariant:
    """A sound rendered at one pitch. `chunk` is amplified for storage, and `gain` restores its level."""

    chunk: pygame.mixer.Sound
    gain: float
    remaining_peaks: list[float]
    """For each clock tick, the highest peak from that tick to the end."""


@dataclass
class LoadedSound:
    definition: SoundDefinition
    variants: list[SoundVariant]
    last_play_time: float = -math.inf
    last_gain: float = 0
    last_variant_index: int = 0
    attenuation: float = 0


@dataclass
class Voice:
    variant: SoundVariant
    priority: int
    start_tick: int
    level: float
    left_gain: float
    right_gain: float
    reserved_peak: float


def load_sounds(definitions: dict[str, SoundDefinition]) -> list[LoadedSound]:
    """Synthesize every variant of every sound, which is slow, or load them from the cache."""

    def synthesize_variants() -> list[Pcm]:
        variants = (
            render_sound(definition, pitch) for definition in definitions.values() for pitch in definition.pitches
        )
        return [to_pcm(samples / max(1, np.abs(samples).max())) for samples in variants]

    bank = iter(load_cached_bank("sounds", definitions, synthesize_variants))
    return [
        LoadedSound(definition, [_create_variant(next(bank)) for _ in definition.pitches])
        for definition in definitions.values()
    ]


def _create_variant(pcm: Pcm) -> SoundVariant:
    # SDL's gains have 8 bits, so normalize the samples, but keep `gain` high enough to leave resolution for panning.
    peak = max(int(np.abs(pcm).max()), 1) / 32767
    gain = max(peak, 0.25)
    pcm = (pcm * np.float32(1 / gain)).clip(-32767, 32767).astype(np.int16)
    peaks = np.maximum.reduceat(np.abs(pcm).ravel(), np.arange(0, pcm.size, 2 * _CLOCK_TICK_FRAMES)) / 32767
    return SoundVariant(pygame.mixer.Sound(buffer=pcm.data), gain, np.maximum.accumulate(peaks[::-1])[::-1].tolist())


class Mixer:
    def __init__(self, sounds: list[LoadedSound]) -> None:
        self._sounds = sounds
        self._channels = [pygame.mixer.Channel(index) for index in range(VOICE_COUNT)]
        self.voices: dict[int, Voice] = {}
        """By channel index. Channel 0 is reserved for `MAX_PRIORITY`."""
        # The clock replays a short silent chunk. Unlike a wall clock, it cannot run ahead of the audio device.
        self._clock_channel = pygame.mixer.Channel(VOICE_COUNT)
        self._clock_chunk = pygame.mixer.Sound(buffer=np.zeros((_CLOCK_TICK_FRAMES, 2), np.int16).data)
        self._clock_tick = 0
        self._elapsed_seconds = 0.0
        self._random = random.Random(0)

    def set_volume(self, volume: float) -> None:
        for sound in self._sounds:
            for variant in sound.variants:
                variant.chunk.set_volume(volume)

    def update(self, dt: float) -> None:
        """Free the finished voices, and release the headroom that the others no longer need."""
        self._elapsed_seconds += dt
        if not self.voices or self._clock_channel.get_busy():
            return
        self._clock_channel.play(self._clock_chunk)
        self._clock_tick += 1
        for channel_index, voice in list(self.voices.items()):
            if self._channels[channel_index].get_busy():
                peaks = voice.variant.remaining_peaks
                voice.reserved_peak = voice.level * peaks[min(self._clock_tick - voice.start_tick, len(peaks) - 1)]
            else:
                del self.voices[channel_index]

    def play_sound(self, sound_index: int, gain: float = 1, pan: float = 0) -> bool:
        """Return whether the sound got a voice. `pan` is from -1 (left) to 1 (right)."""
        sound = self._sounds[sound_index]
        definition = sound.definition
        seconds_since_play = self._elapsed_seconds - sound.last_play_time
        if seconds_since_play < definition.throttle and gain < sound.last_gain * _RETRIGGER_GAIN_RATIO:
            return False
        # Attenuate a priority-0 sound while it repeats, so that a stream of hits neither fatigues nor masks others.
        attenuation = (
            sound.attenuation * math.exp(-seconds_since_play / _RECOVERY_SECONDS) if definition.priority == 0 else 0
        )
        variant_step = self._random.randint(1, max(len(sound.variants) - 1, 1))
        variant_index = (sound.last_variant_index + variant_step) % len(sound.variants)
        attenuated_gain = gain * (1 - attenuation * (1 - _ATTENUATED_GAIN))
        if not self._start_voice(sound.variants[variant_index], definition.priority, attenuated_gain, pan):
            return False
        sound.last_play_time = self._elapsed_seconds
        sound.last_gain = gain
        sound.last_variant_index = variant_index
        sound.attenuation = attenuation + _ATTENUATION_STEP * (1 - attenuation)
        return True

    def _start_voice(self, variant: SoundVariant, priority: int, gain: float, pan: float) -> bool:
        """Start a voice if a channel and enough headroom are available, ducking lower priorities as needed."""
        channel_index = self._allocate_channel(priority)
        if channel_index is None:
            return False
        headroom = EFFECTS_CEILING
        duckable_peak = 0.0
        for other_index, voice in self.voices.items():
            if other_index != channel_index and voice.priority >= priority:
                headroom -= voice.reserved_peak
            elif other_index != channel_index:
                duckable_peak += voice.reserved_peak
        requested_level = gain * variant.gain
        level = min(requested_level, headroom * _MAX_HEADROOM_FRACTION / max(variant.remaining_peaks[0], 1e-6))
        if level < requested_level * _MIN_LEVEL_FRACTION:
            return False
        if self.voices.pop(channel_index, None):
            self._channels[channel_index].stop()  # playing on a busy channel would reset its panning
        reserved_peak = level * variant.remaining_peaks[0]
        if duckable_peak > headroom - reserved_peak:
            self._duck_voices(priority, (headroom - reserved_peak) / duckable_peak)
        left_gain, right_gain = (min(1, 1 + side * pan * _PAN_WIDTH) for side in (-1, 1))
        # The current clock tick began before this voice, so `start_tick` is the next one.
        self.voices[channel_index] = Voice(
            variant, priority, self._clock_tick + 1, level, left_gain, right_gain, reserved_peak
        )
        self._channels[channel_index].set_volume(level * left_gain, level * right_gain)
        self._channels[channel_index].play(variant.chunk)
        return True

    def _allocate_channel(self, priority: int) -> int | None:
        """Return a free channel, or steal the quietest lowest-priority voice unless it outranks `priority`."""
        if priority == MAX_PRIORITY:
            return 0
        for channel_index in range(1, VOICE_COUNT):
            if channel_index not in self.voices:
                return channel_index
        lowest_priority, _, channel_index = min(
            (voice.priority, voice.reserved_peak, channel_index) for channel_index, voice in self.voices.items()
        )
        return channel_index if lowest_priority <= priority else None

    def _duck_voices(self, below_priority: int, factor: float) -> None:
        for channel_index, voice in self.voices.items():
            if voice.priority < below_priority:
                voice.level *= factor
                voice.reserved_peak *= factor
                self._channels[channel_index].set_volume(voice.level * voice.left_gain, voice.level * voice.right_gain)
