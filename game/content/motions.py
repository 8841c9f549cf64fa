"""The properties of each `Motion`. Outside a motion's own controller, code tests these, not the motion itself."""

from collections.abc import Callable
from typing import NamedTuple

from game.content.enums import Motion
from game.core.kernel_functions import kernel_function


class MotionProperties(NamedTuple):
    has_controller: bool = True
    """The CPU initializes the bullet at spawn and updates it on every tick."""
    collides: bool = True
    """The bullet hits units while in flight."""
    is_ballistic: bool = False
    """The bullet lands on the aim point, and is drawn in an arc above its shadow."""
    is_orbiting: bool = False
    """The bullet stays within `orbit_radius` of its anchor, until a homing lock or a bounce releases it."""
    uses_sway: bool = False


MOTION_PROPERTIES = {
    Motion.STRAIGHT: MotionProperties(has_controller=False),
    Motion.WAVE: MotionProperties(uses_sway=True),
    Motion.ORBIT: MotionProperties(is_orbiting=True),
    Motion.BOOMERANG: MotionProperties(),
    Motion.LOB: MotionProperties(collides=False, is_ballistic=True),
}


def get_motion_properties(motion: float) -> MotionProperties:
    """Look up the properties for `motion`, the float value of the `motion` stat."""
    return MOTION_PROPERTIES[Motion(int(motion))]


def _build_mask(has_property: Callable[[MotionProperties], bool]) -> int:
    """Return a mask with one bit per motion that has the property. Testing a constant mask needs no memory load."""
    return sum(has_property(MOTION_PROPERTIES[motion]) << motion for motion in Motion)


_CONTROLLER_MASK = _build_mask(lambda properties: properties.has_controller)
_COLLISION_MASK = _build_mask(lambda properties: properties.collides)
_BALLISTIC_MASK = _build_mask(lambda properties: properties.is_ballistic)
_ORBITING_MASK = _build_mask(lambda properties: properties.is_orbiting)


@kernel_function
def has_controller(motion: int) -> bool:
    return _CONTROLLER_MASK >> motion & 1 != 0


@kernel_function
def can_collide(motion: int) -> bool:
    return _COLLISION_MASK >> motion & 1 != 0


@kernel_function
def is_ballistic(motion: int) -> bool:
    return _BALLISTIC_MASK >> motion & 1 != 0


@kernel_function
def is_orbiting(motion: int) -> bool:
    return _ORBITING_MASK >> motion & 1 != 0
