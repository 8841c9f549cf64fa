"""Gamepad input with hot-plugging. The input of all connected gamepads is merged."""

import math

import pygame
from pygame._sdl2 import controller

from game.ui.widgets.input_state import Point

_BUTTON_NAMES = {
    pygame.CONTROLLER_BUTTON_A: "a", pygame.CONTROLLER_BUTTON_B: "b",
    pygame.CONTROLLER_BUTTON_X: "x", pygame.CONTROLLER_BUTTON_Y: "y",
    pygame.CONTROLLER_BUTTON_LEFTSHOULDER: "lb", pygame.CONTROLLER_BUTTON_RIGHTSHOULDER: "rb",
    pygame.CONTROLLER_BUTTON_LEFTSTICK: "ls", pygame.CONTROLLER_BUTTON_RIGHTSTICK: "rs",
    pygame.CONTROLLER_BUTTON_START: "start", pygame.CONTROLLER_BUTTON_BACK: "back",
    pygame.CONTROLLER_BUTTON_DPAD_UP: "up", pygame.CONTROLLER_BUTTON_DPAD_DOWN: "down",
    pygame.CONTROLLER_BUTTON_DPAD_LEFT: "left", pygame.CONTROLLER_BUTTON_DPAD_RIGHT: "right",
}  # fmt: skip
_LEFT_STICK_AXES = pygame.CONTROLLER_AXIS_LEFTX, pygame.CONTROLLER_AXIS_LEFTY
_RIGHT_STICK_AXES = pygame.CONTROLLER_AXIS_RIGHTX, pygame.CONTROLLER_AXIS_RIGHTY
_AXIS_INPUTS = {
    "pad:lt": (pygame.CONTROLLER_AXIS_TRIGGERLEFT, 1), "pad:rt": (pygame.CONTROLLER_AXIS_TRIGGERRIGHT, 1),
    "pad:stick_left": (_LEFT_STICK_AXES[0], -1), "pad:stick_right": (_LEFT_STICK_AXES[0], 1),
    "pad:stick_up": (_LEFT_STICK_AXES[1], -1), "pad:stick_down": (_LEFT_STICK_AXES[1], 1),
}  # fmt: skip
"""The `(axis, sign)` of each trigger and stick direction that can be bound like a button."""
_AXIS_MAX = 32767
_PRESS_THRESHOLD, _RELEASE_THRESHOLD = 0.6, 0.4
_PLAYSTATION_KEYWORDS = ("playstation", "ps3", "ps4", "ps5", "dualshock", "dualsense")


def get_button_name(button: int) -> str:
    return f"pad:{_BUTTON_NAMES.get(button, button)}"


class GamepadManager:
    def __init__(self) -> None:
        controller.init()
        self._gamepads: dict[int, controller.Controller] = {}
        self._held_axis_inputs: set[str] = set()
        self.is_playstation = False
        """Whether the most recently used gamepad is a PlayStation controller."""
        self.scan_devices()

    def scan_devices(self) -> None:
        """Open the connected gamepads, and drop the disconnected ones."""
        gamepads = (
            controller.Controller(index) for index in range(controller.get_count()) if controller.is_controller(index)
        )
        self._gamepads = {gamepad.as_joystick().get_instance_id(): gamepad for gamepad in gamepads}
        for instance_id in self._gamepads:
            self.mark_active(instance_id)

    def mark_active(self, instance_id: int) -> None:
        if instance_id in self._gamepads:
            name = self._gamepads[instance_id].name.lower()
            self.is_playstation = any(keyword in name for keyword in _PLAYSTATION_KEYWORDS)

    def read_axis_inputs(self) -> set[str]:
        """Return the held triggers and stick directions. Hysteresis prevents toggling at the threshold."""
        self._held_axis_inputs = {
            name
            for name, (axis, sign) in _AXIS_INPUTS.items()
            if self._read_axis(axis) * sign
            > (_RELEASE_THRESHOLD if name in self._held_axis_inputs else _PRESS_THRESHOLD)
        }
        return self._held_axis_inputs

    def read_sticks(self, dead_zone: float) -> tuple[Point, Point]:
        """Return the left and right stick vectors. Their length ramps from 0 at `dead_zone` to 1."""

        def read_stick(axes: tuple[int, int]) -> Point:
            x, y = self._read_axis(axes[0]), self._read_axis(axes[1])
            length = math.hypot(x, y)
            factor = (min(length, 1) - dead_zone) / (1 - dead_zone) / length if length > dead_zone else 0
            return x * factor, y * factor

        return read_stick(_LEFT_STICK_AXES), read_stick(_RIGHT_STICK_AXES)

    def _read_axis(self, axis: int) -> float:
        return max((gamepad.get_axis(axis) for gamepad in self._gamepads.values()), key=abs, default=0) / _AXIS_MAX
