"""Renders patches to stereo samples with shape `(2, frames)`."""

import math

import numpy as np

from game.audio.dsp import SAMPLE_RATE, convolve_signal, create_echo_impulse, create_reverb_impulse
from game.audio.sound_schema import Patch, PatchLayer, SoundDefinition, Waveform
from game.core.records import Doubles, Floats
from game.jit.decorators import kernel

_LOWPASS, _BANDPASS, _HIGHPASS = range(3)
_DECAY_FLOOR = 0.01
"""The level at which a decay ends: -40 dB."""
_ECHO_SECONDS = 0.11
_REVERB_SECONDS = 1.1
_FADE_FRAMES = SAMPLE_RATE // 100


def render_note(patch: Patch, note: float, hold_seconds: float) -> Floats:
    """Render one dry note, normalized to a loudness of 0 dB. The result is deterministic."""
    rng = np.random.default_rng(round(abs(note) * 100))
    segments = []
    for layer in patch.layers:
        for index, offset in enumerate(layer.notes):
            start = round((layer.start + index * layer.step) * SAMPLE_RATE)
            segments.append((start, _render_layer(layer, note + offset, hold_seconds, rng)))
    mix = np.zeros((2, max(start + segment.shape[1] for start, segment in segments)), np.float32)
    for start, segment in segments:
        mix[:, start : start + segment.shape[1]] += segment
    mix /= max(measure_loudness(mix), 1e-6)
    return mix


def render_sound(sound: SoundDefinition, pitch: float) -> Floats:
    """Render one variant of `sound`, `pitch` semitones up, with its echo and reverb, at its `loudness`."""
    samples = render_note(sound, sound.note + pitch, sound.hold)
    if sound.echo:
        samples = _apply_send(samples, create_echo_impulse(_ECHO_SECONDS) * sound.echo)
    if sound.reverb:
        samples = _apply_send(samples, create_reverb_impulse(_REVERB_SECONDS) * sound.reverb)
    level = np.abs(samples).max(axis=0)
    end_frame = int(np.flatnonzero(level >= level.max() * 0.003)[-1]) + _FADE_FRAMES
    samples = samples[:, :end_frame]
    fade_frames = min(_FADE_FRAMES, samples.shape[1] // 4)
    samples[:, -fade_frames:] *= np.linspace(1, 0, fade_frames)
    return samples * np.float32(10 ** (sound.loudness / 20) / max(measure_loudness(samples), 1e-6))


def measure_loudness(samples: Floats) -> float:
    """Return the left channel's RMS over its loudest 0.1 s, with a treble boost that approximates hearing."""
    window_frames = SAMPLE_RATE // 10
    channel = samples[0].astype(np.float64)
    treble = _apply_filter(channel, (1500,), 0.5, _HIGHPASS, np.zeros(len(channel)))
    energy = np.cumsum(np.pad((channel + treble) ** 2, (window_frames, 0)))
    return math.sqrt((energy[window_frames:] - energy[:-window_frames]).max() / window_frames)


def _apply_send(dry: Floats, impulse: Floats) -> Floats:
    wet = convolve_signal(dry.mean(axis=0), impulse)
    wet[:, : dry.shape[1]] += dry
    return wet


def _render_layer(layer: PatchLayer, note: float, hold_seconds: float, rng: np.random.Generator) -> Doubles:
    """Return shape `(1, frames)`, or `(2, frames)` if the layer is detuned."""
    duration_seconds = hold_seconds + layer.release if layer.sustain else layer.attack + layer.decay
    time = np.arange(round(duration_seconds * SAMPLE_RATE)) / SAMPLE_RATE
    envelope = _compute_envelope(layer, time, hold_seconds)
    sweep_envelope = np.exp(time * (-3 / layer.sweep))
    semitones = note - 69 + layer.bend * sweep_envelope
    if layer.vibrato[1]:
        semitones += layer.vibrato[1] * np.sin(math.tau * layer.vibrato[0] * time) * np.minimum(time * 2.5, 1)
    phase_increments = np.minimum(440 / SAMPLE_RATE * np.exp2(semitones / 12), 0.4)

    channels = [_render_oscillator(layer, phase_increments, envelope, 0, rng)]
    if layer.detune:
        detuned_increments = (phase_increments * 2 ** (sign * layer.detune / 12) for sign in (-1, 1))
        channels = [
            0.7 * channels[0] + 0.6 * _render_oscillator(layer, increments, envelope, rng.random(), rng)
            for increments in detuned_increments
        ]
    for filter_mode, cutoff in enumerate((layer.lowpass, layer.bandpass, layer.highpass)):
        if cutoff:
            channels = [
                _apply_filter(channel, cutoff, layer.resonance, filter_mode, sweep_envelope) for channel in channels
            ]
    if layer.tremolo[1]:
        envelope *= 1 - layer.tremolo[1] * np.sin(math.pi * layer.tremolo[0] * time) ** 2
    samples = np.array(channels)
    if layer.wave >= Waveform.NOISE:
        # Filters remove most of the noise's power, so normalize it to make `gain` comparable to a tone's.
        samples *= 0.5 / max(samples.std(), 1e-6)
    samples *= envelope
    if layer.drive:
        samples = np.tanh(samples * layer.drive) / math.tanh(layer.drive)
    return samples * layer.gain


def _compute_envelope(layer: PatchLayer, time: Doubles, hold_seconds: float) -> Doubles:
    """Return the amplitude envelope. It starts and ends at 0 to avoid clicks."""

    def compute_decay(start_time: float, seconds: float) -> Doubles:
        progress = np.clip((time - start_time) / seconds, 0, 1)
        return (np.exp(progress * math.log(_DECAY_FLOOR)) - _DECAY_FLOOR) / (1 - _DECAY_FLOOR)

    attack = np.minimum(time / layer.attack, 1)
    decay = layer.sustain + (1 - layer.sustain) * compute_decay(layer.attack, layer.decay)
    envelope = attack * attack * (3 - 2 * attack) * decay
    return envelope * compute_decay(hold_seconds, layer.release) if layer.sustain else envelope


def _render_oscillator(
    layer: PatchLayer, phase_increments: Doubles, envelope: Doubles, start_phase: float, rng: np.random.Generator
) -> Doubles:
    """`phase_increments` is the frequency in cycles per frame; for crackle, the probability of a pop per frame."""
    if layer.wave == Waveform.NOISE:
        return rng.uniform(-1, 1, len(phase_increments))
    if layer.wave == Waveform.CRACKLE:
        return rng.uniform(-1, 1, len(phase_increments)) * (rng.random(len(phase_increments)) < phase_increments)
    phase = start_phase + np.cumsum(phase_increments)
    if layer.fm[1]:
        phase += layer.fm[1] / math.tau * envelope * np.sin(math.tau * layer.fm[0] * phase)
    if layer.wave == Waveform.SINE:
        return np.sin(math.tau * phase)
    if layer.wave == Waveform.TRIANGLE:
        return 4 * np.abs((phase + 0.75) % 1 - 0.5) - 1
    saw = _render_saw(phase, phase_increments)
    return saw if layer.wave == Waveform.SAW else saw - _render_saw(phase + 0.5, phase_increments)


def _render_saw(phase: Doubles, phase_increments: Doubles) -> Doubles:
    """Render a sawtooth whose discontinuities are smoothed over two frames (PolyBLEP) to reduce aliasing."""
    phase = phase - np.floor(phase)
    start_correction = np.maximum(1 - phase / phase_increments, 0) ** 2
    end_correction = np.maximum(1 - (1 - phase) / phase_increments, 0) ** 2
    return 2 * phase - 1 + start_correction - end_correction


def _apply_filter(
    samples: Doubles, cutoff: tuple[float, ...], resonance: float, filter_mode: int, sweep_envelope: Doubles
) -> Doubles:
    frequencies = cutoff[-1] * np.exp(math.log(cutoff[0] / cutoff[-1]) * sweep_envelope)
    filtered = samples.copy()
    _run_state_variable_filter(filtered, np.tan(math.pi / SAMPLE_RATE * frequencies), 1 / resonance, filter_mode)
    return filtered


@kernel
def _run_state_variable_filter(samples: Doubles, tangents: Doubles, damping: float, filter_mode: int) -> None:
    """Filter `samples` in place. The two-pole trapezoidal form stays stable under fast cutoff modulation."""
    band_state = low_state = 0.0
    for index in range(len(samples)):
        g = tangents[index]
        high = (samples[index] - (damping + g) * band_state - low_state) / (1 + g * (g + damping))
        band = g * high + band_state
        low = g * band + low_state
        band_state = g * high + band
        low_state = g * band + low
        samples[index] = low if filter_mode == _LOWPASS else band * damping if filter_mode == _BANDPASS else high
