"""Touch controls: two virtual sticks, centred where each touch begins, and on-screen buttons."""

import math

from game.ui.widgets import theme
from game.ui.widgets.core import Ui
from game.ui.widgets.geometry import Rect
from game.ui.widgets.input_state import Action, InputDevice, Point
from gpu.color import WHITE, scale_alpha

_STICK_RADIUS = 70


def get_button_rects(ui: Ui) -> dict[Action, Rect]:
    """Return the dash, bomb and pause rects. The ability gauges use them on every device; touch enlarges them."""
    size, margin = (96, 44) if ui.input.device is InputDevice.TOUCH else (52, 26)
    corner = ui.area.inset_by(margin, 44).align_child(2 * size + 24, size, 1, 1)
    bomb_rect, dash_rect = corner.split_columns(2, 24)
    return {
        Action.DASH: dash_rect,
        Action.BOMB: bomb_rect,
        Action.PAUSE: ui.area.inset_by(16).align_child(64, 64, 1, 0),
    }


class TouchControls:
    def __init__(self) -> None:
        self._sticks: dict[int, tuple[bool, Point]] = {}
        """By touch id: whether the touch controls the left stick, and the stick's centre."""
        self._active_touch_ids: set[int] = set()

    def apply_touches(self, ui: Ui) -> None:
        """Convert this frame's touches into actions and stick deflections in `ui.input`."""
        input_state = ui.input
        for touch_id in input_state.touches.keys() - self._active_touch_ids:
            position = input_state.touches[touch_id]
            tapped_actions = {
                action for action, rect in get_button_rects(ui).items() if rect.inset_by(-12).contains_point(position)
            }
            input_state.pressed |= tapped_actions
            if not tapped_actions:
                self._sticks[touch_id] = position[0] < ui.area.w / 2, position
        self._active_touch_ids = set(input_state.touches)
        self._sticks = {
            touch_id: stick for touch_id, stick in self._sticks.items() if touch_id in self._active_touch_ids
        }
        for touch_id, (is_left_stick, center) in self._sticks.items():
            deflection = _compute_deflection(center, input_state.touches[touch_id])
            if is_left_stick:
                input_state.move = deflection
            else:
                input_state.aim = deflection

    def draw(self, ui: Ui) -> None:
        if ui.input.device is not InputDevice.TOUCH:
            return
        pause_rect = get_button_rects(ui)[Action.PAUSE]
        ui.canvas.draw_circle(*pause_rect.center, 26, theme.RECESS, border=1.5, border_color=theme.FAINT)
        ui.canvas.draw_sprite("ui_pause", *pause_rect.center, 13)
        for touch_id, (_, (x, y)) in self._sticks.items():
            dx, dy = _compute_deflection((x, y), ui.input.touches.get(touch_id, (x, y)))
            fill = scale_alpha(theme.ACCENT, 0.1)
            ui.canvas.draw_circle(x, y, _STICK_RADIUS, fill, border=2, border_color=scale_alpha(theme.ACCENT, 0.5))
            ui.canvas.draw_circle(x + dx * _STICK_RADIUS, y + dy * _STICK_RADIUS, 28, scale_alpha(WHITE, 0.35), glow=12)


def _compute_deflection(center: Point, position: Point) -> Point:
    radius = max(math.dist(center, position), _STICK_RADIUS)
    return (position[0] - center[0]) / radius, (position[1] - center[1]) / radius
