"""The camera, which determines the visible part of the world."""

import math
import warnings
from functools import lru_cache
from typing import NamedTuple

from game.core.kernel_functions import kernel_function
from gpu.draw_list import Matrix, RenderScene, Size

with warnings.catch_warnings(action="ignore", category=SyntaxWarning):  # a docstring in pyrr has an invalid escape
    from pyrr import matrix44

VIEW_AREA = 1440 * 810
"""The visible area in square world units, for every window size and aspect ratio."""

_FOLLOW_RATE = 0.12  # the fraction of the distance to the target that is covered per tick
_WALL_MARGIN = 110  # how far the view may extend beyond the arena, in world units
_MAX_PAN_FRACTION = 0.35  # of the view's half size


class ViewBounds(NamedTuple):
    """A world rectangle, given by its center and half size."""

    x: float
    y: float
    half_width: float
    half_height: float


@kernel_function
def is_in_view(view_bounds: ViewBounds, x: float, y: float, margin: float) -> bool:
    return (
        abs(x - view_bounds.x) < view_bounds.half_width + margin
        and abs(y - view_bounds.y) < view_bounds.half_height + margin
    )


class Camera:
    """Follows a target, unless `set_fixed_view` was called. It moves per tick, independently of the frame rate."""

    def __init__(self) -> None:
        self.shake_offset = (0.0, 0.0)
        """Offsets the image, but not `view_bounds` or aiming."""
        self.zoom_punch = 0.0
        """Magnifies the image by this fraction, without affecting `view_bounds` or aiming."""
        self.pan_target = 0j
        self.pan_weight = 0.0
        """The fraction of the distance to `pan_target` by which the view is offset from the followed target."""
        self.zoom = 1.0
        """Pixels per world unit. `apply_to_scene` updates this and `view_bounds`."""
        self.view_bounds = ViewBounds(0.0, 0.0, 720.0, 405.0)
        self._fixed_bounds: ViewBounds | None = None
        self._previous_position = self._position = self._applied_position = 0j
        self._is_applied = False

    def set_fixed_view(self, x: float, y: float, width: float, height: float) -> None:
        """Stop following, and fit a `width` by `height` rectangle centered on (`x`, `y`) into the scene."""
        self._fixed_bounds = ViewBounds(x, y, width / 2, height / 2)

    def set_position(self, x: float, y: float) -> None:
        self._previous_position = self._position = complex(x, y)

    def follow_target(self, x: float, y: float) -> None:
        """Move toward (`x`, `y`). Call it once per tick."""
        self._previous_position = self._position
        self._position += (complex(x, y) - self._position) * _FOLLOW_RATE

    def predict_view_bounds(self) -> ViewBounds:
        """Estimate the bounds of the next frame, even if many ticks have passed since the last one."""
        if self._fixed_bounds:
            x, y, half_width, half_height = map(float, self._fixed_bounds)
            return ViewBounds(x, y, *(self.view_bounds[2:] if self._is_applied else (half_width, half_height)))
        center = self._position
        if self._is_applied:
            center = complex(self.view_bounds.x, self.view_bounds.y) - self._applied_position + self._position
        return ViewBounds(center.real, center.imag, *self.view_bounds[2:])

    def apply_to_scene(self, scene: RenderScene, alpha: float, arena_half_size: tuple[float, float]) -> None:
        """Set the camera of `scene`, interpolated by `alpha` from the previous tick (0) to the latest one (1)."""
        half_width, half_height = scene.size[0] / 2, scene.size[1] / 2
        if self._fixed_bounds:
            x, y = self._fixed_bounds[:2]
            self.zoom = min(half_width / self._fixed_bounds.half_width, half_height / self._fixed_bounds.half_height)
        else:
            self.zoom = compute_zoom(scene.size)
            center = self._previous_position + (self._position - self._previous_position) * alpha
            pan_offset = (self.pan_target - center) * self.pan_weight
            center += complex(
                _clamp_symmetric(pan_offset.real, _MAX_PAN_FRACTION * half_width / self.zoom),
                _clamp_symmetric(pan_offset.imag, _MAX_PAN_FRACTION * half_height / self.zoom),
            )
            x = _clamp_symmetric(center.real, arena_half_size[0] + _WALL_MARGIN - half_width / self.zoom)
            y = _clamp_symmetric(center.imag, arena_half_size[1] + _WALL_MARGIN - half_height / self.zoom)
        half_width, half_height = half_width / self.zoom, half_height / self.zoom
        self.view_bounds = ViewBounds(float(x), float(y), float(half_width), float(half_height))
        self._is_applied = True
        self._applied_position = self._position
        x, y = x + self.shake_offset[0], y + self.shake_offset[1]
        half_width, half_height = half_width / (1 + self.zoom_punch), half_height / (1 + self.zoom_punch)
        projection = _create_projection(half_width, half_height)
        scene.set_camera((*projection[:12], -x * projection[0], -y * projection[5], *projection[14:]), self.zoom)

    def screen_to_world(self, x: float, y: float) -> tuple[float, float]:
        """Convert pixel coordinates in the last drawn scene to world coordinates."""
        view_bounds = self.view_bounds
        return (
            view_bounds.x - view_bounds.half_width + x / self.zoom,
            view_bounds.y - view_bounds.half_height + y / self.zoom,
        )

    def world_to_screen(self, x: float, y: float) -> tuple[float, float]:
        view_bounds = self.view_bounds
        return (
            (x - view_bounds.x + view_bounds.half_width) * self.zoom,
            (y - view_bounds.y + view_bounds.half_height) * self.zoom,
        )


def compute_zoom(size: Size) -> float:
    """Return the pixels per world unit at which a scene of `size` shows `VIEW_AREA`."""
    return math.sqrt(size[0] * size[1] / VIEW_AREA)


@lru_cache(maxsize=8)
def _create_projection(half_width: float, half_height: float) -> Matrix:
    """Return a projection centered on the origin. Cached, because pyrr is slow and the size rarely changes."""
    matrix = matrix44.create_orthogonal_projection(-half_width, half_width, half_height, -half_height, -1, 1)
    return tuple(matrix.ravel().tolist())


def _clamp_symmetric(value: float, limit: float) -> float:
    return min(max(value, -limit), limit) if limit > 0 else 0.0
