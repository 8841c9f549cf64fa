"""The state and services shared by all screens."""

import io
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from game.audio.system import AudioSystem
from game.content.localization import StringTable
from game.content.model import ContentModel
from game.render.effects.library import load_effect_library
from game.render.integrators import SwitchableIntegrator
from game.render.palette import PALETTES
from game.render.style import RenderStyle
from game.save.career import Career
from game.save.settings import SETTINGS_FILE, SETTINGS_FORMAT, UserSettings
from game.save.store import SaveStore
from game.ui.screen_stack import ScreenStack
from game.ui.widgets import theme
from game.ui.widgets.core import Ui
from game.ui.widgets.input_state import InputState
from game.ui.widgets.toasts import ToastQueue
from gpu.draw_list import DrawList
from gpu.errors import GraphicsError
from gpu.renderer import Renderer

_REDUCED_FLASH_INTENSITY = 0.25


class Clipboard:
    """An in-process clipboard. The windowed game substitutes the system clipboard."""

    text = ""


class UiContext:
    def __init__(
        self,
        model: ContentModel,
        store: SaveStore,
        settings: UserSettings,
        audio: AudioSystem,
        mods: Sequence[Path] = (),
        integrator: SwitchableIntegrator | None = None,
    ) -> None:
        self.model = model
        self.store = store
        self.audio = audio
        self.mods = mods
        self.career = Career(store, model, mods)
        self.integrator = integrator or SwitchableIntegrator("cpu")
        self.settings = self._saved_settings = settings
        self.strings = StringTable(settings.language, mods)
        self.style = RenderStyle(effect_library=load_effect_library(mods))
        """Shared by every `BattleView` and kept in sync with `settings`."""
        self.stack = ScreenStack()
        self.toasts = ToastQueue()
        self.clipboard = Clipboard()
        self.seed: int | None = None
        """The seed that the player chose for new runs, or None for a random seed."""
        self.are_kernels_ready: Callable[[], bool] = lambda: True
        """Returns whether all kernels have been loaded."""
        self.is_overlay_visible = False
        self.top_bar_height = 0.0
        """The height of a toolbar at the top of the window, which screens must not overlap."""
        self._unsaved_changes: dict[str, Any] = {}
        self._pending_screenshots: list[str] = []
        self._time = 0.0
        self.override_settings()

    def change_settings(self, **values: Any) -> None:
        """Apply `values` immediately, and save them once the pointer is up, so that a slider drag saves once."""
        self.override_settings(**values)
        self._unsaved_changes |= {name: getattr(self.settings, name) for name in values}

    def override_settings(self, **values: Any) -> None:
        """Apply `values` without saving them, as command-line options do."""
        settings = self.settings = self.settings.model_copy(update=values)
        if settings.language != self.strings.language:
            self.strings = StringTable(settings.language, self.mods)
        self.audio.set_volumes(settings.master_volume, settings.effects_volume, settings.music_volume)
        style = self.style
        style.palette = PALETTES[settings.palette]
        style.high_contrast = settings.high_contrast
        style.bullet_opacity = settings.shot_opacity
        style.show_damage_numbers = settings.damage_numbers
        style.shake_intensity = settings.shake
        style.flash_intensity = 1 if settings.flashes else _REDUCED_FLASH_INTENSITY
        try:
            self.integrator.set_mode(settings.integrator)
        except GraphicsError:
            self.show_warning(self.strings("settings.integrator"), self.strings("settings.no_gpu"))
            self.override_settings(integrator="auto")

    def show_warning(self, title: str, text: str) -> None:
        self.toasts.show_message(title, text, sprite="ui_warning", color=theme.WARNING, sound="ui_error")

    def run_frame(self, draw_list: DrawList, input_state: InputState, dt: float) -> Ui:
        self._time += dt
        appearance = self.settings, self.strings
        ui = Ui(draw_list, input_state, dt, self._time, self.settings.font_scale, self.audio.play_sound, appearance)
        ui.top_margin = self.top_bar_height
        self.stack.run_frame(ui)
        self.toasts.draw(ui)
        if not input_state.pointer.is_down:
            self._save_settings()
        return ui

    def request_screenshot(self, file_name: str) -> None:
        """Queue this frame for `save_screenshots`. `file_name` is relative to the data directory."""
        self._pending_screenshots.append(file_name)

    def save_screenshots(self, renderer: Renderer) -> None:
        while self._pending_screenshots:
            buffer = io.BytesIO()
            renderer.capture_frame().save(buffer, "png", compress_level=1)
            self.store.write(self._pending_screenshots.pop(), buffer.getvalue())

    def close(self) -> None:
        self.stack.clear()
        self._save_settings()

    def _save_settings(self) -> None:
        if self._unsaved_changes:
            self._saved_settings = self._saved_settings.model_copy(update=self._unsaved_changes)
            self._unsaved_changes = {}
            self.store.save(SETTINGS_FILE, SETTINGS_FORMAT, self._saved_settings)
