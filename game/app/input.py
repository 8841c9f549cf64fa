"""Converts SDL events into one `InputState` per frame."""

import math
from collections.abc import Iterable

import pygame
from pygame.event import Event

from game.app.gamepads import GamepadManager, get_button_name
from game.app.window import Window
from game.save.settings import UserSettings
from game.ui import bindings
from game.ui.widgets.input_state import DIRECTION_VECTORS, Action, InputDevice, InputState, Point, PointerState
from gpu.draw_list import DrawList

_KEY_NAMES = {getattr(pygame, name): f"key:{name[6:].lower()}" for name in dir(pygame) if name.startswith("KSCAN_")}
_WHEEL_BUTTONS = (4, 5)
_REPEAT_DELAY_SECONDS, _REPEAT_INTERVAL_SECONDS = 0.35, 0.08
_OFFSCREEN_POSITION = (-1.0, -1.0)


class InputReader:
    def __init__(self, window: Window) -> None:
        self._window = window
        self._gamepads = GamepadManager()
        self._key_labels = self._read_key_labels()
        self._held_inputs: set[str] = set()
        self._held_axis_inputs: set[str] = set()
        self._touches: dict[int, Point] = {}
        self._primary_touch_id: int | None = None
        self._repeat_timer = 0.0
        self._state = InputState()
        self._label_cache_key: object = None

    def read(self, events: Iterable[Event], draw_list: DrawList, settings: UserSettings, dt: float) -> InputState:
        previous_state = self._state
        previous_pointer = previous_state.pointer
        is_finger_lifted = previous_state.device is InputDevice.TOUCH and not previous_pointer.is_down
        position = _OFFSCREEN_POSITION if is_finger_lifted else previous_pointer.position
        pointer = PointerState(position, is_down=previous_pointer.is_down)
        self._state = state = InputState(pointer=pointer, device=previous_state.device)
        state.touches = dict(self._touches)
        for event in events:
            self._handle_event(event, draw_list)
        left_stick = self._read_gamepads(settings.dead_zone)
        active_bindings = bindings.resolve_bindings(settings.bindings)
        pressed_inputs = set(state.pressed_inputs)
        held_inputs = self._held_inputs | self._held_axis_inputs
        state.pressed = {action for action, names in active_bindings.items() if not pressed_inputs.isdisjoint(names)}
        state.held = {action for action, names in active_bindings.items() if not held_inputs.isdisjoint(names)}
        self._apply_key_repeat(dt)
        x = (Action.MOVE_RIGHT in state.held) - (Action.MOVE_LEFT in state.held) + left_stick[0]
        y = (Action.MOVE_DOWN in state.held) - (Action.MOVE_UP in state.held) + left_stick[1]
        length = max(math.hypot(x, y), 1)
        state.move = x / length, y / length
        state.input_labels = self._key_labels | (bindings.PLAYSTATION_LABELS if self._gamepads.is_playstation else {})
        if (active_bindings, state.device, state.input_labels) == self._label_cache_key:
            state.action_labels = previous_state.action_labels
        elif state.device is not InputDevice.TOUCH:
            primary_inputs = {
                action: bindings.find_primary_input(names, state.device is InputDevice.GAMEPAD)
                for action, names in active_bindings.items()
            }
            state.action_labels = {
                action: bindings.get_input_label(name, state.input_labels)
                for action, name in primary_inputs.items()
                if name
            }
        self._label_cache_key = active_bindings, state.device, state.input_labels
        return state

    def _handle_event(self, event: Event, draw_list: DrawList) -> None:
        match event.type:
            case pygame.KEYDOWN | pygame.KEYUP:
                name = _KEY_NAMES.get(event.scancode, f"key:#{event.scancode}")
                is_down = event.type == pygame.KEYDOWN
                if name == "key:return" and is_down and self._held_inputs & {"key:lalt", "key:ralt"}:
                    self._state.pressed_inputs.append("key:f11")  # Alt+Enter is an alias, as macOS reserves F11
                else:
                    self._set_input_state(name, is_down, InputDevice.KEYBOARD)
            case pygame.CONTROLLERBUTTONDOWN | pygame.CONTROLLERBUTTONUP if self._window.is_focused:
                self._gamepads.mark_active(event.instance_id)
                is_down = event.type == pygame.CONTROLLERBUTTONDOWN
                self._set_input_state(get_button_name(event.button), is_down, InputDevice.GAMEPAD)
            # Skip the mouse events that SDL synthesizes from touches.
            case pygame.MOUSEMOTION | pygame.MOUSEBUTTONDOWN | pygame.MOUSEBUTTONUP if not event.touch:
                self._handle_mouse_event(event, draw_list)
            case pygame.MOUSEWHEEL:
                self._state.pointer.wheel_delta += event.precise_y
            case pygame.FINGERDOWN | pygame.FINGERMOTION | pygame.FINGERUP:
                self._handle_touch_event(event, (event.x * draw_list.width, event.y * draw_list.height))
            case pygame.CONTROLLERDEVICEADDED:
                self._gamepads.scan_devices()
            case pygame.CONTROLLERDEVICEREMOVED:
                self._gamepads.scan_devices()
                self._release_all_inputs()
            case pygame.WINDOWFOCUSLOST:
                self._release_all_inputs()
            case pygame.KEYMAPCHANGED:
                self._key_labels = self._read_key_labels()

    def _set_input_state(self, name: str, is_down: bool, device: InputDevice) -> None:
        if is_down:
            self._held_inputs.add(name)
            self._state.pressed_inputs.append(name)
            self._state.device = device
        else:
            self._held_inputs.discard(name)

    def _handle_mouse_event(self, event: Event, draw_list: DrawList) -> None:
        pointer = self._state.pointer
        x, y = self._window.to_pixels(event.pos)
        pointer.position = x / draw_list.ui_canvas.scale, y / draw_list.ui_canvas.scale
        if event.type == pygame.MOUSEMOTION:
            pointer.has_moved = True
            self._state.device = InputDevice.MOUSE
        elif event.button not in _WHEEL_BUTTONS:
            is_down = event.type == pygame.MOUSEBUTTONDOWN
            self._set_input_state(f"mouse:{event.button}", is_down, InputDevice.MOUSE)
            pointer.is_secondary_pressed |= is_down and event.button == pygame.BUTTON_RIGHT
            if event.button == pygame.BUTTON_LEFT:
                self._set_pointer_down(is_down)

    def _handle_touch_event(self, event: Event, position: Point) -> None:
        touch_id = event.finger_id
        state = self._state
        if event.type == pygame.FINGERDOWN and self._primary_touch_id is None:
            self._primary_touch_id = touch_id
        state.device = InputDevice.TOUCH
        state.touches[touch_id] = self._touches[touch_id] = position
        if event.type == pygame.FINGERUP:
            del self._touches[touch_id]
        if touch_id == self._primary_touch_id:
            state.pointer.position = position
            state.pointer.has_moved = True
            if event.type != pygame.FINGERMOTION:
                self._set_pointer_down(event.type == pygame.FINGERDOWN)
            if event.type == pygame.FINGERUP:
                self._primary_touch_id = None

    def _set_pointer_down(self, is_down: bool) -> None:
        pointer = self._state.pointer
        pointer.is_down = is_down
        pointer.is_released = not is_down
        if is_down:
            pointer.press_position = pointer.position

    def _release_all_inputs(self) -> None:
        """Clear the held inputs after a focus loss or a disconnect, as their release events may never arrive."""
        self._held_inputs.clear()
        self._touches.clear()
        self._primary_touch_id = None
        self._state.pointer.is_down = False
        self._state.is_interrupted = True

    def _read_gamepads(self, dead_zone: float) -> Point:
        """Add the axis presses and the aim to the current `InputState`, and return the left stick vector."""
        if not self._window.is_focused:
            self._held_axis_inputs = set()
            return 0, 0
        previous_inputs = self._held_axis_inputs
        self._held_axis_inputs = self._gamepads.read_axis_inputs()
        self._state.pressed_inputs += sorted(self._held_axis_inputs - previous_inputs)
        left_stick, self._state.aim = self._gamepads.read_sticks(dead_zone)
        if self._held_axis_inputs - previous_inputs or math.hypot(*self._state.aim) > 0.5:
            self._state.device = InputDevice.GAMEPAD
        return left_stick

    def _apply_key_repeat(self, dt: float) -> None:
        state = self._state
        self._repeat_timer -= dt
        if not state.pressed.isdisjoint(DIRECTION_VECTORS):
            self._repeat_timer = _REPEAT_DELAY_SECONDS
        elif self._repeat_timer <= 0:
            self._repeat_timer = _REPEAT_INTERVAL_SECONDS
            state.pressed |= state.held & DIRECTION_VECTORS.keys()

    def _read_key_labels(self) -> dict[str, str]:
        return {name: label for scancode, name in _KEY_NAMES.items() if (label := self._window.get_key_label(scancode))}
