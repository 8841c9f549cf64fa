"""Converts each frame's `InputState` into a `PlayerInput` per tick."""

import math
from collections.abc import Callable

from game.save.settings import UserSettings
from game.state.player import MAX_AIM_OFFSET, MAX_STICK_DEFLECTION, InputButton, PlayerInput
from game.ui.widgets.input_state import Action, InputDevice, InputState, Point

_STICK_AIM_RANGE = 320
"""The aim distance at full stick deflection, in world units, for spells that target the aim point."""
_BUFFERED_ACTIONS = {Action.DASH: InputButton.DASH, Action.BOMB: InputButton.BOMB}


class InputMapper:
    def __init__(self) -> None:
        self._input_state = InputState()
        self._buffered_buttons = 0
        self._is_mouse_aiming = False

    def update(self, input_state: InputState, settings: UserSettings) -> None:
        """Call once per frame. Presses are buffered until the next tick, because a frame may run no tick."""
        self._input_state = input_state
        pressed = input_state.pressed
        self._buffered_buttons |= sum(button for action, button in _BUFFERED_ACTIONS.items() if action in pressed)
        is_desktop_device = input_state.device in (InputDevice.MOUSE, InputDevice.KEYBOARD)
        has_mouse = is_desktop_device and min(input_state.pointer.position) >= 0
        self._is_mouse_aiming = has_mouse and (Action.FIRE in input_state.held or not settings.auto_aim)

    def build_player_input(self, settings: UserSettings, get_aim_offset: Callable[[Point], Point]) -> PlayerInput:
        """Return the next tick's input. `get_aim_offset` converts a UI point to a world offset from the player."""
        input_state = self._input_state
        buttons = self._buffered_buttons
        self._buffered_buttons = 0
        aim = input_state.aim[0] * _STICK_AIM_RANGE, input_state.aim[1] * _STICK_AIM_RANGE
        is_stick_aiming = math.hypot(*aim) > 30
        if is_stick_aiming or Action.FIRE in input_state.held:
            buttons |= InputButton.FIRE
        if not is_stick_aiming:
            aim = get_aim_offset(input_state.pointer.position) if self._is_mouse_aiming else (0, 0)
            buttons |= InputButton.AUTO_AIM * (settings.auto_aim and not self._is_mouse_aiming)
        buttons |= InputButton.AUTO_FIRE * settings.auto_fire
        aim_x, aim_y = (max(-MAX_AIM_OFFSET, min(round(component), MAX_AIM_OFFSET)) for component in aim)
        move_x, move_y = (round(component * MAX_STICK_DEFLECTION) for component in input_state.move)
        return PlayerInput(move_x, move_y, aim_x, aim_y, int(buttons))
