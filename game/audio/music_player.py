"""Streams music into one SDL channel from a background thread."""

import threading
from collections import Counter, defaultdict
from concurrent.futures import Executor, Future
from typing import NamedTuple

import numpy as np
import pygame

from game.audio.dsp import to_pcm
from game.audio.library import AudioLibrary
from game.audio.music_schema import MusicMood
from game.audio.sequencer import BLOCK_FRAMES, Fader, Sequencer
from game.content.waves import get_arena_index
from game.core.records import Floats

MUSIC_CEILING = 0.42
_LIMITER_KNEE = 0.3
_FADE_SECONDS = 0.9
_PAUSED_GAIN = 0.4
_POLL_SECONDS = 0.025


class MusicState(NamedTuple):
    mood: MusicMood | None = None
    wave: int = 1
    intensity: float = 1
    is_paused: bool = False


class MusicPlayer:
    """Selects the piece for a `MusicState`. The old piece plays until the new one has loaded, and then fades out."""

    def __init__(self, library: AudioLibrary, executor: Executor) -> None:
        self._library = library
        self._executor = executor
        self._section_play_counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._requested_piece: str | None = None
        self._pending_sequencer: Future[Sequencer] | None = None
        self._active_sequencer: Sequencer | None = None
        self._faders: dict[Sequencer, Fader] = {}

    def render_block(self, music_state: MusicState) -> Floats:
        """Return the next `BLOCK_FRAMES` stereo frames, limited to `MUSIC_CEILING`."""
        self._select_piece(music_state)
        mix = np.zeros((2, BLOCK_FRAMES), np.float32)
        for sequencer, fader in list(self._faders.items()):
            target_gain = (_PAUSED_GAIN if music_state.is_paused else 1) if sequencer is self._active_sequencer else 0
            intensity = 0 if music_state.is_paused else music_state.intensity
            mix += sequencer.render_block(intensity) * fader.compute_ramp(target_gain)
            if fader.level == 0:
                del self._faders[sequencer]
        # Soft limiter: linear below the knee, and approaching the ceiling above it.
        clipped = mix.clip(-_LIMITER_KNEE, _LIMITER_KNEE)
        headroom = MUSIC_CEILING - _LIMITER_KNEE
        return clipped + headroom * np.tanh((mix - clipped) / headroom)

    def _select_piece(self, music_state: MusicState) -> None:
        piece_names = None if music_state.mood is None else self._library.music.moods.get(music_state.mood)
        piece_name = piece_names[get_arena_index(music_state.wave) % len(piece_names)] if piece_names else None
        if piece_name != self._requested_piece:
            self._requested_piece = piece_name
            if self._pending_sequencer:
                self._pending_sequencer.cancel()
            if piece_name is None:
                self._pending_sequencer = self._active_sequencer = None
            else:
                self._pending_sequencer = self._executor.submit(
                    Sequencer, self._library, piece_name, music_state.intensity, self._section_play_counts[piece_name]
                )
        if self._pending_sequencer and self._pending_sequencer.done():
            self._active_sequencer = self._pending_sequencer.result()
            self._pending_sequencer = None
            self._faders[self._active_sequencer] = Fader(1, _FADE_SECONDS)


class MusicThread(threading.Thread):
    """Keeps one block queued behind the playing one, independently of the main thread."""

    def __init__(self, player: MusicPlayer, channel: pygame.mixer.Channel) -> None:
        super().__init__(name="music", daemon=True)
        self.music_state = MusicState()
        self.channel = channel
        self._player = player
        self._stop_event = threading.Event()

    def run(self) -> None:
        while not self._stop_event.wait(_POLL_SECONDS):
            if not self.channel.get_queue():
                self.channel.queue(pygame.mixer.Sound(buffer=to_pcm(self._player.render_block(self.music_state)).data))

    def stop(self) -> None:
        self._stop_event.set()
        self.join()
