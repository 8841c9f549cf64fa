"""The audio interface that the rest of the game uses."""

import logging
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import pygame

from game.audio.cues import CueMatcher
from game.audio.dsp import SAMPLE_RATE
from game.audio.library import AudioLibrary, load_audio_library
from game.audio.mixer import CHANNEL_COUNT, VOICE_COUNT, Mixer, load_sounds
from game.audio.music_player import MusicPlayer, MusicState, MusicThread
from game.audio.music_schema import MusicMood
from game.core.directories import get_assets_directory
from game.core.errors import InputError, format_unknown_name
from game.core.records import Table, allocate_table
from game.state.events import BattleEvent

_BUFFER_FRAMES = 1024
_logger = logging.getLogger(__name__)


class _AudioResources(NamedTuple):
    sound_indices: dict[str, int]
    cue_matcher: CueMatcher
    mixer: Mixer
    library: AudioLibrary


class AudioSystem:
    """Silent until its sounds load in the background. It stays silent if there is no device or a file is invalid."""

    def __init__(self, directory: Path | None = None) -> None:
        self._error_message = ""
        self._music_state = MusicState()
        self._effects_volume = self._music_volume = 1.0
        self._unknown_sound_names: set[str] = set()
        self._executor = ThreadPoolExecutor(1, "synthesis")
        self._pending_directory: Path | None = None
        self._pending_resources: Future[_AudioResources] | None = None
        self._resources: _AudioResources | None = None
        self._music_thread: MusicThread | None = None
        try:
            pygame.mixer.init(SAMPLE_RATE, -16, 2, _BUFFER_FRAMES, allowedchanges=0)
        except pygame.error as error:
            self._error_message = f"no audio device ({error})"
        else:
            pygame.mixer.set_num_channels(CHANNEL_COUNT + 1)
            self._pending_directory = directory or get_assets_directory() / "sounds"

    def play_event_sounds(self, events: Table[BattleEvent], listener_x: float, listener_y: float) -> None:
        """Play the sounds that one tick's `events` trigger."""
        if self._resources and self._effects_volume:
            for request in self._resources.cue_matcher.collect_requests(events, listener_x, listener_y):
                self._resources.mixer.play_sound(*request)

    def play_sound(self, name: str) -> None:
        """Play a non-positional sound, such as a UI sound. An unknown `name` logs one warning."""
        if not self._resources:
            return
        if name in self._resources.sound_indices:
            self._resources.mixer.play_sound(self._resources.sound_indices[name])
        elif name not in self._unknown_sound_names:
            self._unknown_sound_names.add(name)
            _logger.warning(format_unknown_name("sound", name, self._resources.sound_indices))

    def set_mood(self, mood: MusicMood | None, wave: int = 1, intensity: float = 1, is_paused: bool = False) -> None:
        """Select the music. Stems are added as `intensity` rises from 0 to 1; for a boss, pass its phase / 2."""
        self._music_state = MusicState(mood, wave, max(intensity, 0), is_paused)

    def set_volumes(self, master: float, effects: float, music: float) -> None:
        """Set the volumes. Each is clamped to the range 0 to 1."""
        master, effects, music = (min(max(volume, 0), 1) for volume in (master, effects, music))
        self._effects_volume = master * effects
        self._music_volume = master * music
        self._apply_volumes()

    def update(self, dt: float) -> None:
        """Call once per frame, with `dt` in real seconds."""
        self._start_loading()
        if self._pending_resources and self._pending_resources.done():
            self.wait_until_loaded()
        if self._resources and self._music_thread:
            self._resources.mixer.update(dt)
            self._music_thread.music_state = self._music_state

    def wait_until_loaded(self) -> None:
        """Block until loading finishes, and start the music thread. A validation error is logged, not raised."""
        self._start_loading()
        if not self._pending_resources:
            return
        future = self._pending_resources
        self._pending_resources = None
        try:
            self._resources = future.result()
        except InputError as error:
            self._error_message = str(error)
            _logger.warning("Audio is disabled: %s", error)
            return
        self._music_thread = MusicThread(
            MusicPlayer(self._resources.library, self._executor), pygame.mixer.Channel(CHANNEL_COUNT)
        )
        self._apply_volumes()
        self._music_thread.start()

    def describe_status(self) -> str:
        """Return a description of the output device, or the reason why there is no audio."""
        if self._error_message:
            return f"silent: {self._error_message}"
        return f"{pygame.mixer.get_driver()}, {SAMPLE_RATE} Hz stereo, {VOICE_COUNT} voices"

    def close(self) -> None:
        if self._music_thread:
            self._music_thread.stop()
        self._executor.shutdown(cancel_futures=True)
        self._pending_directory = self._pending_resources = self._resources = self._music_thread = None
        pygame.mixer.quit()

    def _start_loading(self) -> None:
        """Start loading, once. `__init__` does not call this, because loading would delay the first frame."""
        if self._pending_directory:
            self._pending_resources = self._executor.submit(_load_resources, self._pending_directory)
            self._pending_directory = None

    def _apply_volumes(self) -> None:
        if self._resources and self._music_thread:
            self._resources.mixer.set_volume(self._effects_volume)
            self._music_thread.channel.set_volume(self._music_volume)


def _load_resources(directory: Path) -> _AudioResources:
    library = load_audio_library(directory)
    sound_names = list(library.sounds)
    cue_matcher = CueMatcher(library.cues, sound_names)
    # Compile the kernel on this thread, not in the first tick.
    cue_matcher.collect_requests(allocate_table(BattleEvent, 0), 0, 0)
    sound_indices = {name: index for index, name in enumerate(sound_names)}
    return _AudioResources(sound_indices, cue_matcher, Mixer(load_sounds(library.sounds)), library)
