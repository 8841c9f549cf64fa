"""The immediate-mode core: each frame, a screen calls one function per widget, which draws it and reports input."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from game.ui.widgets import theme
from game.ui.widgets.animation import Spring
from game.ui.widgets.focus import FocusManager, FocusTarget, ScrollViewport, WidgetKey
from game.ui.widgets.geometry import Rect
from game.ui.widgets.input_state import Action, InputDevice, InputState
from gpu.canvas import ALIGN_LEFT, DrawCommand
from gpu.color import Color
from gpu.draw_list import DrawList
from gpu.text import measure_text, wrap_text

LINE_SPACING = 1.38
_MIN_LABEL_SCALE = 0.75
"""A label shrinks to fit its rect, down to this fraction of its size at font scale 1."""


class WidgetResponse(NamedTuple):
    """A widget's input state in this frame. Truthy if the widget was clicked, tapped or confirmed."""

    is_activated: bool
    is_secondary_activated: bool
    is_focused: bool
    is_dragged: bool
    step: int
    """-1 (left, up) or 1 (right, down) if one of the widget's `captured_actions` was pressed, otherwise 0."""
    focus_amount: float
    """Spring value that tends to 1 while the widget is focused, otherwise to 0."""
    press_amount: float
    """Spring value that tends to 1 while the widget is held, with an impulse on activation."""
    is_visible: bool
    """False if the widget is scrolled out of its viewport and need not be drawn."""

    def __bool__(self) -> bool:
        return self.is_activated


_IDLE_RESPONSE = WidgetResponse(False, False, False, False, 0, 0, 0, is_visible=True)
_CULLED_RESPONSE = _IDLE_RESPONSE._replace(is_visible=False)


class DrawnText(NamedTuple):
    """A drawn line of text and its bounds, recorded for layout checks."""

    text: str
    rect: Rect
    layer: int
    is_fitting: bool


@dataclass(slots=True)
class DrawCacheEntry:
    """Everything that one `draw_cached` call added to a frame."""

    dependencies: object
    """None if the output cannot be replayed, for example because it was animating."""
    result: Any
    segments: list[list[DrawCommand]] = field(default_factory=list)
    """The draw commands before, between and after the `uncached_draws`."""
    uncached_draws: list[Callable[[Ui], object]] = field(default_factory=list)
    drawn_texts: list[DrawnText] = field(default_factory=list)
    layer: int = 0
    targets: dict[WidgetKey, FocusTarget] = field(default_factory=dict)
    interaction_keys: tuple[WidgetKey, ...] = ()
    springs: dict[WidgetKey, Spring] = field(default_factory=dict)


@dataclass
class WidgetState:
    """The state that a screen's widgets retain between frames."""

    focus: FocusManager = field(default_factory=FocusManager)
    springs: dict[WidgetKey, Spring] = field(default_factory=dict)
    viewports: dict[WidgetKey, ScrollViewport] = field(default_factory=dict)
    draw_cache: dict[WidgetKey, DrawCacheEntry] = field(default_factory=dict)


class Ui:
    """The drawing and input context for one frame of the UI."""

    def __init__(
        self,
        draw_list: DrawList,
        input_state: InputState,
        dt: float,
        time: float,
        font_scale: float,
        play_sound: Callable[[str], None],
        settings: object = None,
    ) -> None:
        self.draw_list = draw_list
        self.canvas = draw_list.ui_canvas
        self.input = input_state
        """Empty while a screen below the top of the stack is drawn."""
        self.dt = dt
        self.time = time
        self.font_scale = font_scale
        self.play_sound = play_sound
        """Plays a sound by name."""
        self.top_margin = 0.0
        """The y coordinate at which `area` starts, below any toolbar."""
        self.state = WidgetState()
        self.viewport: ScrollViewport | None = None
        self.drawn_texts: list[DrawnText] = []
        self.layer = 0
        self.uncached_draws: list[tuple[int, int, Callable[[Ui], object]]] = []
        """The start and end command indices, and the callback, of each `draw_uncached` call."""
        self.deferred_draws: list[Callable[[], None]] = []
        self.previous_springs: dict[WidgetKey, Spring] = {}
        self.animation_count = 0
        """The number of springs and scroll areas that have moved in this frame."""
        self.is_input_idle = True
        """Whether the current screen has no input other than the pointer's position."""
        self._settings = self._environment = settings

    @property
    def area(self) -> Rect:
        """The screen rect: at least 1280 by 720 UI units, minus `top_margin`."""
        return Rect(0, self.top_margin, self.draw_list.width, self.draw_list.height - self.top_margin)

    @property
    def appearance_key(self) -> object:
        """The ambient state that affects drawing. A change invalidates draw cache entries."""
        return self.canvas.draw_state, self.layer, self._environment

    @property
    def focus(self) -> FocusManager:
        return self.state.focus

    @property
    def row_height(self) -> float:
        """The height of a button or list row."""
        return 24 + self.scale_size(20)

    def scale_size(self, size: float) -> int:
        """Return `size` multiplied by the player's font scale and rounded."""
        return round(size * self.font_scale)

    def get_line_height(self, size: float = theme.FONT_BODY) -> float:
        return self.scale_size(size) * LINE_SPACING

    def measure_text_width(self, text: str, size: float = theme.FONT_BODY, bold: bool = False) -> float:
        return measure_text(text, self.scale_size(size), bold)

    def measure_paragraph_height(self, width: float, text: str, size: float = theme.FONT_BODY) -> float:
        return len(wrap_text(text, self.scale_size(size), width)) * self.get_line_height(size)

    def consume_action(self, action: Action) -> bool:
        """Return whether `action` was pressed in this frame, and remove it so that only one caller handles it."""
        is_pressed = action in self.input.pressed
        self.input.pressed.discard(action)
        return is_pressed

    def animate_spring(self, key: WidgetKey, target: float, start: float | None = None) -> float:
        """Step the spring `key` toward `target` and return its value.

        A new spring begins at `start`, or at `target` if that is None. A spring unused for one frame is discarded.
        """
        spring = self.previous_springs.get(key) or Spring(target if start is None else start)
        self.state.springs[key] = spring
        if spring.velocity or spring.value != target:
            self.animation_count += 1
            return spring.step(target, self.dt)
        return target

    def register_widget(
        self, key: WidgetKey, rect: Rect, *, enabled: bool = True, default: bool = False, draggable: bool = False,
        captured_actions: tuple[Action, ...] = (), sound: str | None = "ui_confirm",
    ) -> WidgetResponse:  # fmt: skip
        """Register `rect` as a focus target and return its input state. `key` must be unique within the screen.

        A `default` widget is focused when its screen opens. A widget that is not `enabled` can still be focused, so
        that its tooltip can give the reason. A `draggable` widget reports through `focus.dragged_key` and `focus.drop`.
        """
        focus = self.state.focus
        assert key not in focus.targets, f"duplicate widget key {key!r}"
        is_draggable = draggable and enabled
        focus.targets[key] = FocusTarget(key, rect.copy(), self.viewport, captured_actions, is_draggable, default)
        is_focused = focus.key == key
        is_activated = focus.activated_key == key
        if self.is_input_idle and not (is_focused or focus.held_key == key or (key, "glow") in self.previous_springs):
            return _IDLE_RESPONSE if self.is_visible(rect) else _CULLED_RESPONSE
        if is_activated and (sound or not enabled):
            self.play_sound(sound if enabled and sound else "ui_error")
        step = 0
        if focus.captured_action and is_focused:
            step = 1 if focus.captured_action in (Action.RIGHT, Action.DOWN) else -1
        focus_amount = press_amount = 0.0
        if is_visible := self.is_visible(rect):
            focus_amount = self.animate_spring((key, "glow"), is_focused, 0)
            press_amount = self.animate_spring((key, "push"), focus.held_key == key and focus.dragged_key != key, 0)
            self.state.springs[key, "push"].velocity += 25 * is_activated
            if not (is_focused or is_activated or focus_amount or press_amount):
                del self.state.springs[key, "glow"], self.state.springs[key, "push"]
        return WidgetResponse(
            is_activated=is_activated and enabled,
            is_secondary_activated=focus.secondary_key == key and enabled,
            is_focused=is_focused,
            is_dragged=focus.dragged_key == key,
            step=step * enabled,
            focus_amount=focus_amount,
            press_amount=press_amount,
            is_visible=is_visible,
        )

    def is_visible(self, rect: Rect) -> bool:
        return not self.viewport or (rect.y < self.viewport.rect.bottom and rect.bottom > self.viewport.rect.y)

    def draw_label(
        self, rect: Rect, text: str, size: float = theme.FONT_BODY, color: Color = theme.TEXT, *,
        align: float = ALIGN_LEFT, bold: bool = False, outline: Color | None = None, gradient: Color | None = None,
        zoom: float = 1,
    ) -> float:  # fmt: skip
        """Draw one vertically centred line and return its width. Text that overflows is shrunk, then truncated."""
        if not text or not self.is_visible(rect):
            return 0
        font_size = self.scale_size(size)
        min_font_size = round(size * _MIN_LABEL_SCALE)
        full_width = max(measure_text(text, font_size, bold), 1)
        font_size = max(min(font_size, int(font_size * (rect.w + 0.5) / full_width), int(rect.h)), min_font_size)
        is_fitting = measure_text(text, font_size, bold) <= rect.w + 0.5
        visible_text = text if is_fitting else wrap_text(text[:200], font_size, rect.w - font_size, bold)[0] + "…"
        x, y = rect.x + rect.w * align, rect.y + rect.h / 2
        self.canvas.draw_text(
            x, y, visible_text, font_size, color, align=align, bold=bold, outline=outline, gradient=gradient, zoom=zoom
        )
        width = measure_text(visible_text, font_size, bold)
        bounds = Rect(x - width * align, y - font_size / 2, width, font_size)
        if visible_bounds := bounds.get_intersection(self.viewport.rect) if self.viewport else bounds:
            self.drawn_texts.append(DrawnText(text, visible_bounds, self.layer, is_fitting and font_size <= rect.h + 1))
        return width

    def draw_paragraph(
        self, area: Rect, text: str, size: float = theme.FONT_BODY, color: Color = theme.TEXT, *,
        align: float = ALIGN_LEFT, gap: float = 0, outline: Color | None = None,
    ) -> None:  # fmt: skip
        """Draw word-wrapped text, cutting its height plus `gap` off the top of `area`."""
        for line in wrap_text(text, self.scale_size(size), area.w) if text else ():
            self.draw_label(area.cut_top(self.get_line_height(size)), line, size, color, align=align, outline=outline)
        if area.h < -1 and self.drawn_texts:
            self.drawn_texts[-1] = self.drawn_texts[-1]._replace(is_fitting=False)
        area.cut_top(gap if text else 0)

    def defer_draw(self, draw: Callable[[], None]) -> None:
        """Queue `draw` to run after the rest of the current screen, as for a tooltip or a dragged card."""
        self.deferred_draws.append(draw)

    def flush_deferred_draws(self) -> None:
        while self.deferred_draws:
            self.begin_layer()
            self.deferred_draws.pop(0)()

    def draw_uncached(self, draw: Callable[[Ui], object]) -> None:
        """Run `draw` for content that animates continuously; `draw_cached` calls it again on every replay.

        It must not use widgets or springs, or depend on a group, clip or scroll area opened inside the cached block.
        """
        start = self.canvas.command_count
        draw(self)
        self.uncached_draws.append((start, self.canvas.command_count, draw))

    def begin_layer(self) -> None:
        """Start a new layer. Layout checks allow its text to overlap that of earlier layers."""
        self.layer += 1

    @contextmanager
    def enter_screen(self, state: WidgetState, is_on_top: bool) -> Iterator[None]:
        """Within the block, widgets use `state`. They receive input only if `is_on_top`."""
        input_state = self.input
        focus = state.focus
        previous_key = focus.key
        if not is_on_top:
            self.input = InputState(
                device=input_state.device,
                action_labels=input_state.action_labels,
                input_labels=input_state.input_labels,
            )
        self.state = state
        self.previous_springs = state.springs
        state.springs = {}
        focus.process_input(self.input)
        self.is_input_idle = self.input.is_idle and not focus.swipe
        self._environment = (
            self._settings,
            self.draw_list.size,
            self.top_margin,
            self.font_scale,
            input_state.device,
            input_state.action_labels,
        )
        has_mouse_moved = self.input.pointer.has_moved and input_state.device is InputDevice.MOUSE
        if focus.key != previous_key and (focus.has_navigated or has_mouse_moved):
            self.play_sound("ui_move")
        focus.targets = {}
        self.begin_layer()
        yield
        self.flush_deferred_draws()
        self.input = input_state
