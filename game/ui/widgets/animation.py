"""Springs and easing functions for UI animation."""

import math
from dataclasses import dataclass

_STIFFNESS = 420.0
_DAMPING = 24.0
_MAX_SUBSTEP_SECONDS = 1 / 120
_REST_TOLERANCE = 0.003
"""A spring snaps to its target when its distance plus its lookahead travel is below this."""
_REST_LOOKAHEAD_SECONDS = 0.05


@dataclass(slots=True)
class Spring:
    """A damped spring that follows a target with slight overshoot."""

    value: float
    velocity: float = 0

    def step(self, target: float, dt: float) -> float:
        """Advance by `dt` seconds toward `target` and return the new value."""
        if abs(target - self.value) + abs(self.velocity) * _REST_LOOKAHEAD_SECONDS < _REST_TOLERANCE:
            self.value = target
            self.velocity = 0
            return target
        remaining = min(dt, 0.25)
        while remaining > 0:
            substep = min(remaining, _MAX_SUBSTEP_SECONDS)
            self.velocity += (_STIFFNESS * (target - self.value) - _DAMPING * self.velocity) * substep
            self.value += self.velocity * substep
            remaining -= substep
        return self.value


def clamp_value(value: float, low: float = 0, high: float = 1) -> float:
    return max(low, min(value, high))


def ease_out_cubic(fraction: float) -> float:
    """Map `fraction`, clamped to [0, 1], onto a decelerating curve from 0 to 1."""
    return 1 - (1 - clamp_value(fraction)) ** 3


def damp_toward(value: float, target: float, dt: float, rate: float = 16) -> float:
    """Return `value` moved toward `target` by exponential decay, which is independent of the frame rate."""
    return target + (value - target) * math.exp(-rate * dt)


def compute_fade(age: float, lifetime: float, fade_seconds: float = 0.3) -> float:
    """Return an opacity that rises over the first `fade_seconds` of `lifetime` and falls over the last."""
    return ease_out_cubic(min(age, lifetime - age) / fade_seconds)
