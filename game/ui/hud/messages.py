"""Transient battle messages: banners, limit warnings and tutorial prompts."""

from dataclasses import dataclass

from game.sim.battle import Battle
from game.state.clock import LimitWarning
from game.state.player import InputButton, PlayerInput
from game.ui.context import UiContext
from game.ui.widgets import theme
from game.ui.widgets.animation import compute_fade, ease_out_cubic
from game.ui.widgets.core import Ui
from game.ui.widgets.geometry import Rect
from game.ui.widgets.input_state import Action, InputDevice
from game.ui.widgets.primitives import draw_divider, draw_key_cap, measure_key_cap_width
from gpu.canvas import ALIGN_CENTER
from gpu.color import WHITE, Color, lerp_color, scale_alpha

WARNING_SECONDS = 2.5
_PROMPT_TIMEOUT_SECONDS = 9
_PROMPT_GAP_SECONDS = 1.2
_PROMPT_ACTIONS = {
    "move": (Action.MOVE_UP, Action.MOVE_LEFT, Action.MOVE_DOWN, Action.MOVE_RIGHT),
    "dash": (Action.DASH,),
    "aim": (Action.FIRE,),
    "bomb": (Action.BOMB,),
}


@dataclass
class Banner:
    """A timed headline above or below the screen's centre, so that it does not cover the player."""

    title: str
    text: str
    color: Color
    lifetime: float
    is_below_center: bool = False
    age: float = 0

    def draw(self, ui: Ui) -> None:
        opacity = compute_fade(self.age, self.lifetime, 0.4)
        if opacity <= 0:
            return
        area = ui.area.align_child(860, 300, y=0).offset_by(0, ui.area.h * (0.66 if self.is_below_center else 0.2))
        outline = scale_alpha(theme.BACKGROUND, 0.7)
        with ui.canvas.push_group(opacity=opacity):
            line = area.cut_top(ui.get_line_height(theme.FONT_TITLE))
            ui.draw_label(
                line, self.title, theme.FONT_TITLE, WHITE, align=ALIGN_CENTER, bold=True, outline=outline,
                gradient=lerp_color(self.color, WHITE, 0.3), zoom=1 + 0.3 * (1 - ease_out_cubic(self.age / 0.4)),
            )  # fmt: skip
            draw_divider(ui, area.cut_top(10, 4).align_child(520 * ease_out_cubic(self.age / 0.8), 10), self.color)
            ui.draw_paragraph(area, self.text, theme.FONT_BODY, align=ALIGN_CENTER, outline=outline)


def draw_limit_warnings(ui: Ui, context: UiContext, area: Rect, ages: dict[LimitWarning, float]) -> None:
    """Draw the recent warnings, cut off the bottom of `area`. `ages` holds the seconds since each was last raised."""
    for warning, age in ages.items():
        if age < WARNING_SECONDS:
            text = context.strings(f"notice.{warning.key}")
            with ui.canvas.push_group(opacity=ease_out_cubic((WARNING_SECONDS - age) / 0.4)):
                width = ui.measure_text_width(text, bold=True) + 28
                line = _draw_pill(ui, area, width, ui.get_line_height() + 8, theme.WARNING)
                ui.canvas.draw_sprite("ui_warning", *line.cut_left(20, 8).center, 9)
                ui.draw_label(line, text, color=theme.WARNING, bold=True)


class BattleTutorial:
    """Shows one prompt at a time, until the player performs it or it times out. Each is shown once per profile."""

    def __init__(self, context: UiContext) -> None:
        self._context = context
        self._age = -2.5
        """Seconds since the current prompt appeared; negative during the delay before it."""
        self._lifetime = float(_PROMPT_TIMEOUT_SECONDS)

    @property
    def _current_prompt(self) -> str | None:
        return next((name for name in _PROMPT_ACTIONS if name not in self._context.career.profile.hints), None)

    def update(self, battle: Battle, dt: float) -> None:
        if (prompt := self._current_prompt) is None:
            return
        self._age += dt
        if self._age > 0 and _matches_prompt(prompt, battle.player_input):
            self._lifetime = min(self._lifetime, max(self._age + 0.8, 3))
        if self._age > self._lifetime:
            self._context.career.mark_hint_shown(prompt)
            self._age = -_PROMPT_GAP_SECONDS
            self._lifetime = _PROMPT_TIMEOUT_SECONDS

    def draw(self, ui: Ui, area: Rect) -> None:
        if (prompt := self._current_prompt) is None or self._age <= 0:
            return
        strings, device = self._context.strings, ui.input.device
        device_key = f"lesson.{prompt}.{device.value}"
        text = strings(device_key if device_key in strings else f"lesson.{prompt}")
        actions = () if device_key in strings else _PROMPT_ACTIONS[prompt]
        labels = [ui.input.action_labels[action] for action in actions if action in ui.input.action_labels]
        width = sum(measure_key_cap_width(ui, label) + 7 for label in labels) + ui.measure_text_width(text) + 4
        opacity = compute_fade(self._age, self._lifetime)
        with ui.canvas.push_group(y=14 * (1 - opacity), opacity=opacity):
            line = _draw_pill(ui, area, width, ui.row_height, theme.FOCUS)
            for label in labels:
                draw_key_cap(ui, line, label, device is InputDevice.GAMEPAD)
            ui.draw_label(line, text, align=ALIGN_CENTER)


def _matches_prompt(prompt: str, player_input: PlayerInput) -> bool:
    buttons = {"dash": InputButton.DASH, "aim": InputButton.FIRE, "bomb": InputButton.BOMB}
    if prompt in buttons:
        return bool(player_input.buttons & buttons[prompt])
    return bool(player_input.move_x or player_input.move_y)


def _draw_pill(ui: Ui, area: Rect, width: float, height: float, color: Color) -> Rect:
    """Draw a rounded background, cut off the bottom of `area`, and return its content rect."""
    pill = area.cut_bottom(height, 6).align_child(width + 36, height)
    fill = scale_alpha(theme.BACKGROUND, 0.72)
    ui.canvas.draw_rect(*pill.xywh, fill, radius=height / 2, border=1, border_color=scale_alpha(color, 0.5))
    return pill.inset_by(18, 0)
