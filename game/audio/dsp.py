"""Echo and reverb, as impulse responses applied by FFT."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from game.core.records import Floats

SAMPLE_RATE = 48_000
Pcm = NDArray[np.int16]
"""Interleaved 16-bit stereo for SDL, with shape `(frames, 2)`."""


def to_pcm(samples: Floats) -> Pcm:
    """Convert `samples`, with shape `(2, frames)` and values from -1 to 1, to PCM."""
    return np.rint(samples.T * 32767).astype(np.int16, order="C")


@cache
def create_reverb_impulse(decay_seconds: float) -> Floats:
    """Return high-passed stereo noise that decays by 60 dB in `decay_seconds`, and faster in the treble."""
    frame_count = round(decay_seconds * SAMPLE_RATE)
    time = np.arange(frame_count) / SAMPLE_RATE
    frequencies = np.fft.rfftfreq(frame_count, 1 / SAMPLE_RATE)
    noise = np.random.default_rng(0).standard_normal((2, frame_count))
    spectrum = np.fft.rfft(noise) * frequencies**2 / (frequencies**2 + 220**2)
    low_band = np.fft.irfft(spectrum / (1 + (frequencies / 2500) ** 2), frame_count)
    wide_band = np.fft.irfft(spectrum / (1 + (frequencies / 7000) ** 2), frame_count)
    decay = 1000 ** (-time / decay_seconds)
    impulse = (low_band * decay + 0.5 * wide_band * decay**2) * np.clip((time - 0.012) / 0.02, 0, 1)
    return (0.5 * impulse / np.sqrt((impulse**2).sum(axis=1, keepdims=True))).astype(np.float32)


def create_echo_impulse(delay_seconds: float) -> Floats:
    """Return a four-tap ping-pong delay. Each tap is quieter and more low-passed than the previous one."""
    delay_frames = round(delay_seconds * SAMPLE_RATE)
    impulse = np.zeros((2, 4 * delay_frames + 32), np.float32)
    for tap in range(1, 5):
        window = np.hanning(5 + 4 * tap)
        impulse[tap % 2, tap * delay_frames :][: len(window)] = window / window.sum() * 0.55 ** (tap - 1)
    return impulse


def convolve_signal(mono: Floats, impulse: Floats) -> Floats:
    frame_count = len(mono) + impulse.shape[1]
    fft_size = 1 << frame_count.bit_length()
    spectrum = np.fft.rfft(mono, fft_size) * np.fft.rfft(impulse, fft_size)
    return np.fft.irfft(spectrum)[:, :frame_count].astype(np.float32)


class Convolver:
    """Partitioned overlap-add convolution: applies a long impulse response to a stream with FFTs of two blocks."""

    def __init__(self, impulse: Floats, block_frames: int) -> None:
        partitions = np.pad(impulse, ((0, 0), (0, -impulse.shape[1] % block_frames))).reshape(2, -1, block_frames)
        self._partition_spectra = np.fft.rfft(partitions, 2 * block_frames)
        self._history = np.zeros_like(self._partition_spectra[0])
        self._overlap: Floats = np.zeros((2, block_frames), np.float32)

    def process_block(self, mono: Floats) -> Floats:
        block_frames = len(mono)
        self._history[1:] = self._history[:-1]
        self._history[0] = np.fft.rfft(mono, 2 * block_frames)
        wet = np.fft.irfft((self._partition_spectra * self._history).sum(axis=1)).astype(np.float32)
        output_block = wet[:, :block_frames] + self._overlap
        self._overlap = wet[:, block_frames:]
        return output_block
