"""Owns the window and its renderer, and limits the frame rate."""

import time
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from game.app.window import Window
from game.render.vector_sprites.library import SpriteLibrary
from game.save.settings import UserSettings
from gpu.draw_list import DrawList, Size
from gpu.renderer import Renderer
lazy from game.content.model import ContentModel
lazy from game.render.preloading import list_preload_requests
lazy from game.render.vector_sprites.preloader import preload_in_background

_UNFOCUSED_FRAME_CAP = 30


class Display:
    def __init__(self, size: Size, settings: UserSettings, mods: Sequence[Path] = ()) -> None:
        self.window = Window(size, settings.fullscreen, settings.vsync)
        self._sprites = SpriteLibrary(mods)
        self.renderer = Renderer(self.window.ctx, self._sprites, settings.quality)
        self._settings = settings
        self._last_frame_time = self._next_frame_time = time.perf_counter()

    def wait_for_next_frame(self) -> float:
        """Sleep until the next frame is due, as drivers may ignore vsync. Return the seconds since the last frame."""
        frame_cap = self._settings.frame_cap if self.window.is_focused else _UNFOCUSED_FRAME_CAP
        self._next_frame_time = max(self._next_frame_time + 1 / frame_cap, time.perf_counter())
        time.sleep(max(self._next_frame_time - time.perf_counter(), 0))
        previous_time = self._last_frame_time
        self._last_frame_time = time.perf_counter()
        return self._last_frame_time - previous_time

    def begin_frame(self) -> DrawList:
        return self.renderer.begin_frame(self.window.buffer_size)

    def present_frame(self, draw_list: DrawList) -> None:
        self.renderer.draw(draw_list)
        self.renderer.present_frame()
        self.window.swap_buffers()

    def apply_settings(self, settings: UserSettings) -> None:
        previous_settings = self._settings
        self._settings = settings
        if settings.fullscreen != previous_settings.fullscreen:
            self.window.fullscreen = settings.fullscreen
        if settings.vsync != previous_settings.vsync:
            self.window.vsync = settings.vsync
        if settings.quality != previous_settings.quality:
            self.renderer.set_quality(settings.quality)

    def preload_sprites(self, model: ContentModel, mods: Sequence[Path]) -> AbstractContextManager[None]:
        """Return a context manager that rasterizes the sprites for this window size in the background."""
        return preload_in_background(list_preload_requests(model, self._sprites.by_name, self.window.buffer_size), mods)

    def close(self) -> None:
        self.renderer.release()
        self.window.destroy()
