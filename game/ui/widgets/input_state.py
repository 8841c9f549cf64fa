"""The device-independent input of one frame."""

from dataclasses import dataclass, field
from enum import Enum, StrEnum

Point = tuple[float, float]


class Action(StrEnum):
    # Battle actions, which can be rebound.
    MOVE_UP = "move_up"
    MOVE_DOWN = "move_down"
    MOVE_LEFT = "move_left"
    MOVE_RIGHT = "move_right"
    FIRE = "fire"
    DASH = "dash"
    BOMB = "bomb"
    PAUSE = "pause"
    OVERLAY = "overlay"
    INTEGRATOR = "integrator"
    # Menu actions. These are fixed, so that no binding can lock the player out of the settings.
    UP = "up"
    DOWN = "down"
    LEFT = "left"
    RIGHT = "right"
    CONFIRM = "confirm"
    BACK = "back"
    SECONDARY = "secondary"  # a widget's alternative action, such as selling
    TERTIARY = "tertiary"  # a screen-specific shortcut
    PREVIOUS_TAB = "previous_tab"
    NEXT_TAB = "next_tab"
    UNDO = "undo"
    REDO = "redo"
    FULLSCREEN = "fullscreen"


REBINDABLE_ACTIONS = tuple(Action)[: tuple(Action).index(Action.UP)]
DIRECTION_VECTORS = {Action.UP: (0, -1), Action.DOWN: (0, 1), Action.LEFT: (-1, 0), Action.RIGHT: (1, 0)}


class InputDevice(Enum):
    """The values appear in locale keys."""

    KEYBOARD = "keyboard"
    MOUSE = "mouse"
    GAMEPAD = "pad"
    TOUCH = "touch"


@dataclass
class PointerState:
    """The state of the mouse or the first touch, in UI units."""

    position: Point = (-1.0, -1.0)
    has_moved: bool = False
    is_down: bool = False
    press_position: Point | None = None
    """The position of a press in this frame, if any. The release may occur in the same frame."""
    is_released: bool = False
    is_secondary_pressed: bool = False
    """Whether the right mouse button was pressed in this frame."""
    wheel_delta: float = 0
    """Wheel notches in this frame; positive scrolls up."""


@dataclass
class InputState:
    pressed: set[Action] = field(default_factory=set)
    """The actions pressed in this frame; as a set, it merges duplicate presses. Held directions auto-repeat."""
    held: set[Action] = field(default_factory=set)
    pointer: PointerState = field(default_factory=PointerState)
    move: Point = (0.0, 0.0)
    """The movement vector from the keys or the left stick, of length at most 1."""
    aim: Point = (0.0, 0.0)
    """The deflection of the right stick."""
    touches: dict[int, Point] = field(default_factory=dict)
    """Positions by touch id, including touches that ended during this frame."""
    device: InputDevice = InputDevice.KEYBOARD
    """The most recently used device."""
    pressed_inputs: list[str] = field(default_factory=list)
    """The binding names, such as `key:w`, of the keys and buttons pressed in this frame."""
    action_labels: dict[Action, str] = field(default_factory=dict)
    """The key cap label of each action on `device`."""
    input_labels: dict[str, str] = field(default_factory=dict)
    """Label overrides by input name, for the current keyboard layout or gamepad model."""
    is_interrupted: bool = False
    """Whether the window lost focus or a gamepad was disconnected."""

    @property
    def is_idle(self) -> bool:
        """Whether there is no menu input other than a moving or held pointer."""
        pointer = self.pointer
        has_pointer_input = (
            pointer.press_position or pointer.is_released or pointer.is_secondary_pressed or pointer.wheel_delta
        )
        return not (has_pointer_input or self.pressed or self.pressed_inputs or any(self.aim))
