"""The screen stack, and the fade transitions between screens."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from game.ui.widgets.animation import ease_out_cubic
from game.ui.widgets.core import Ui, WidgetState
from game.ui.widgets.input_state import Action, Point
from gpu.canvas import SHAPE_DTYPE, DrawCommand
from gpu.sprite_cache import SpriteCache

_FADE_IN_SECONDS = 0.26
_FADE_OUT_SECONDS = 0.12
_DOUBLE_CLICK_SECONDS = 0.4
_DOUBLE_CLICK_RADIUS = 10


class BaseScreen:
    """The interface that `ScreenStack` calls. Only the top screen receives input."""

    is_overlay = False
    """Whether the screen below remains visible, as it does under a dialog."""

    def begin_frame(self) -> None:
        """Called on every screen in the stack at the start of each frame."""

    def update(self, ui: Ui) -> None:
        """Called on the top screen once per frame, before any drawing."""

    def draw_background(self, ui: Ui) -> bool:
        """Fill `ui.draw_list.scene` and return True, or return False to defer to the screen below."""
        return False

    def draw(self, ui: Ui) -> None:
        raise NotImplementedError

    def go_back(self) -> None:
        """Called on the top screen when `Action.BACK` was pressed and not consumed."""
        raise NotImplementedError

    def on_close(self) -> None:
        """Called after removal from the stack, including at exit. Save state and release resources here."""


@dataclass
class _StackEntry:
    screen: BaseScreen
    widget_state: WidgetState = field(default_factory=WidgetState)
    age: float = 0
    """Seconds since the screen became visible; in a fading entry, the seconds of fade-out that remain."""
    get_shapes: Callable[[], list[DrawCommand]] = list
    """Returns the screen's last draw commands, so that it can fade out without running its code after closing."""


class _PointerPress(NamedTuple):
    time: float
    position: Point
    widget_state: WidgetState
    """Identifies the screen that was on top at the press."""


class ScreenStack:
    def __init__(self) -> None:
        self._entries: list[_StackEntry] = []
        self._visible_entries: list[_StackEntry] = []
        self._fading_entries: list[_StackEntry] = []
        self._atlas_key: tuple[SpriteCache, float] | None = None
        self._last_press: _PointerPress | None = None
        self._is_ignoring_press = False

    @property
    def screens(self) -> list[BaseScreen]:
        """The screens from bottom to top. The game exits when the list is empty."""
        return [entry.screen for entry in self._entries]

    @property
    def top(self) -> BaseScreen:
        return self._entries[-1].screen

    def push(self, screen: BaseScreen) -> None:
        self._entries.append(_StackEntry(screen))

    def remove_screen(self, screen: BaseScreen) -> None:
        if screen in self.screens:
            self._entries.pop(self.screens.index(screen))
            screen.on_close()

    def clear(self, above: BaseScreen | None = None) -> None:
        """Close all screens, or only those above the screen `above`."""
        while self._entries and self.top is not above:
            self.remove_screen(self.top)

    def run_frame(self, ui: Ui) -> None:
        """Process one frame of input and draw the visible screens."""
        for screen in self.screens:
            screen.begin_frame()
        if not self._entries:
            return
        active_entry = self._entries[-1]
        self._drop_second_click(ui, active_entry.widget_state)
        active_entry.screen.update(ui)
        any(screen.draw_background(ui) for screen in reversed(self.screens))
        opaque_indices = (index for index, screen in enumerate(self.screens) if not screen.is_overlay)
        visible_entries = self._entries[max(opaque_indices, default=0) :]
        self._draw_fading_entries(ui, visible_entries)
        for entry in visible_entries:
            if entry.screen in self.screens:
                self._draw_entry(ui, entry, entry is active_entry is self._entries[-1])
        if self._entries and active_entry is self._entries[-1] and ui.consume_action(Action.BACK):
            ui.play_sound("ui_back")
            active_entry.screen.go_back()

    def _drop_second_click(self, ui: Ui, widget_state: WidgetState) -> None:
        """Discard the second press of a double click if the first changed the top screen."""
        pointer = ui.input.pointer
        last_press = self._last_press
        if pointer.press_position:
            self._is_ignoring_press = (
                last_press is not None
                and last_press.widget_state is not widget_state
                and ui.time - last_press.time < _DOUBLE_CLICK_SECONDS
                and math.dist(last_press.position, pointer.press_position) < _DOUBLE_CLICK_RADIUS
            )
            self._last_press = _PointerPress(ui.time, pointer.press_position, widget_state)
        if self._is_ignoring_press:
            pointer.press_position = None
            pointer.is_released = False
            ui.input.pressed_inputs = []
            self._is_ignoring_press = pointer.is_down

    def _draw_entry(self, ui: Ui, entry: _StackEntry, is_on_top: bool) -> None:
        entry.age += ui.dt
        opacity = ease_out_cubic(entry.age / _FADE_IN_SECONDS)
        start = ui.canvas.command_count
        with (
            ui.canvas.push_group(y=18 * (1 - opacity), opacity=opacity),
            ui.enter_screen(entry.widget_state, is_on_top),
        ):
            entry.screen.draw(ui)
        entry.get_shapes = partial(ui.canvas.get_commands, start, ui.canvas.command_count)

    def _draw_fading_entries(self, ui: Ui, visible_entries: list[_StackEntry]) -> None:
        for entry in self._visible_entries:
            if not any(entry is visible_entry for visible_entry in visible_entries):
                fading_entry = _StackEntry(entry.screen, age=_FADE_OUT_SECONDS, get_shapes=entry.get_shapes)
                self._fading_entries.append(fading_entry)
                entry.age = 0
        self._visible_entries = visible_entries
        atlas_key = ui.canvas.sprite_cache, ui.canvas.scale
        if self._atlas_key != atlas_key:  # the recorded commands refer to the previous atlas
            self._atlas_key = atlas_key
            self._fading_entries = []
        for fading_entry in self._fading_entries:
            fading_entry.age -= ui.dt
            shapes = bytearray().join(chunk for chunk in fading_entry.get_shapes() if isinstance(chunk, bytes))
            instances = np.frombuffer(shapes, SHAPE_DTYPE)
            instances["style"][:, 1] *= max(fading_entry.age / _FADE_OUT_SECONDS, 0)  # opacity
            ui.canvas.draw_instances("shape", instances)
        self._fading_entries = [fading_entry for fading_entry in self._fading_entries if fading_entry.age > 0]
