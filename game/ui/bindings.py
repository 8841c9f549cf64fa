"""Bindings from keys and buttons to actions.

Input names have the form `key:w`, `mouse:1` or `pad:a`. Keys are named by their physical position on a US keyboard.
"""

from collections.abc import Mapping

from game.ui.widgets.input_state import REBINDABLE_ACTIONS, Action

Bindings = dict[Action, tuple[str, ...]]
BindingOverrides = Mapping[str, tuple[str, ...]]

_DEFAULT_INPUT_NAMES = {
    Action.MOVE_UP: "key:w key:up pad:up",
    Action.MOVE_DOWN: "key:s key:down pad:down",
    Action.MOVE_LEFT: "key:a key:left pad:left",
    Action.MOVE_RIGHT: "key:d key:right pad:right",
    Action.FIRE: "mouse:1 pad:rt",
    Action.DASH: "key:space key:lshift pad:a pad:lt",
    Action.BOMB: "key:e mouse:3 pad:x pad:lb",
    Action.PAUSE: "key:escape key:p pad:start",
    Action.OVERLAY: "key:f3",
    Action.INTEGRATOR: "key:f4",
    Action.UP: "key:up key:w pad:up pad:stick_up",
    Action.DOWN: "key:down key:s pad:down pad:stick_down",
    Action.LEFT: "key:left key:a pad:left pad:stick_left",
    Action.RIGHT: "key:right key:d pad:right pad:stick_right",
    Action.CONFIRM: "key:return key:space key:kp_enter pad:a",
    Action.BACK: "key:escape key:ac_back mouse:6 pad:b",
    Action.SECONDARY: "key:x key:delete pad:x",
    Action.TERTIARY: "key:r pad:y",
    Action.PREVIOUS_TAB: "key:q key:pageup pad:lb",
    Action.NEXT_TAB: "key:e key:tab key:pagedown pad:rb",
    Action.UNDO: "key:z pad:lt",
    Action.REDO: "key:y pad:rt",
    Action.FULLSCREEN: "key:f11",
}

_INPUT_LABELS = {
    "key:return": "Enter", "key:escape": "Esc", "key:lshift": "Shift", "key:lctrl": "Ctrl", "key:lalt": "Alt",
    "key:up": "↑", "key:down": "↓", "key:left": "←", "key:right": "→",
    "pad:up": "↑", "pad:down": "↓", "pad:left": "←", "pad:right": "→",
    "mouse:1": "ui_mouse_left", "mouse:3": "ui_mouse_right",
}  # fmt: skip
PLAYSTATION_LABELS = {
    "pad:a": "ui_pad_cross", "pad:b": "ui_pad_circle", "pad:x": "ui_pad_square", "pad:y": "ui_pad_triangle",
    "pad:lb": "L1", "pad:rb": "R1", "pad:lt": "L2", "pad:rt": "R2", "pad:ls": "L3", "pad:rs": "R3",
    "pad:start": "Options", "pad:back": "Share",
}  # fmt: skip
_DEFAULT_BINDINGS = {action: tuple(input_names.split()) for action, input_names in _DEFAULT_INPUT_NAMES.items()}


def resolve_bindings(overrides: BindingOverrides) -> Bindings:
    """Return the default bindings with `overrides` applied to the rebindable actions."""
    return _DEFAULT_BINDINGS | {action: overrides[action] for action in REBINDABLE_ACTIONS if action in overrides}


def is_gamepad_input(input_name: str) -> bool:
    return input_name.startswith("pad:")


def find_primary_input(input_names: tuple[str, ...], is_gamepad: bool) -> str | None:
    """Return the first gamepad input if `is_gamepad`, otherwise the first keyboard or mouse input."""
    return next((input_name for input_name in input_names if is_gamepad_input(input_name) == is_gamepad), None)


def rebind_action(overrides: BindingOverrides, action: Action, input_name: str) -> dict[str, tuple[str, ...]]:
    """Return overrides in which `input_name` replaces the primary input of `action` on the same device.

    Any other action that was bound to `input_name` receives the replaced input.
    """
    old_bindings = resolve_bindings(overrides)
    old_input = find_primary_input(old_bindings[action], is_gamepad_input(input_name))
    new_bindings = {
        other_action.value: tuple(
            replacement
            for bound_input in old_bindings[other_action]
            if (replacement := old_input if bound_input == input_name else bound_input)
        )
        for other_action in REBINDABLE_ACTIONS
    }
    new_bindings[action.value] = (
        input_name,
        *(bound_input for bound_input in old_bindings[action] if bound_input not in (old_input, input_name)),
    )
    return new_bindings


def get_input_label(input_name: str, device_labels: Mapping[str, str]) -> str:
    """Return the key cap text or sprite id for `input_name`. `device_labels` take precedence over the defaults."""
    device, _, button = input_name.partition(":")
    if device == "mouse":
        default_label = f"M{button}"
    elif len(button) < 3:
        default_label = button.upper()
    else:
        default_label = button.replace("_", " ").title()
    return device_labels.get(input_name) or _INPUT_LABELS.get(input_name, default_label)
