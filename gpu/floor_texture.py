"""Bakes the floor pattern into a texture. The pattern is expensive and symmetric, so one quadrant is drawn, once."""

import math

from gpu.device import GraphicsDevice, RenderTarget
from gpu.draw_list import Floor

_WALL_MARGIN = 96  # world units
_MAX_TEXTURE_SIZE = 4096


def get_floor_half_extent(floor: Floor) -> tuple[float, float]:
    """Return the half size of the arena, including the walls."""
    return floor.half_width + _WALL_MARGIN, floor.half_height + _WALL_MARGIN


class FloorTexture:
    def __init__(self, device: GraphicsDevice) -> None:
        self._device = device
        self._target: RenderTarget | None = None
        self._cache_key: tuple[float, ...] = ()
        self._texel_density = 0.0

    def get_target(self, floor: Floor, zoom: float, max_texels: int, force_filtering: bool) -> RenderTarget:
        """Return the baked floor. One of up to twice the needed density is reused, so resizing rarely stalls."""
        half_extent = get_floor_half_extent(floor)
        max_density = math.sqrt(max_texels / (half_extent[0] * half_extent[1]))
        density = min(2 ** math.ceil(math.log2(zoom) - 0.1), max_density, _MAX_TEXTURE_SIZE / max(half_extent))
        cache_key = *half_extent, floor.pattern_index, max_texels
        if self._target is None or self._cache_key != cache_key or not density <= self._texel_density <= 2 * density:
            self.release()
            size = round(half_extent[0] * density), round(half_extent[1] * density)
            self._target = RenderTarget(self._device.ctx, size)
            self._device.draw_fullscreen(
                self._target,
                "floor_texture",
                half_extent=half_extent,
                arena_half_size=(floor.half_width, floor.half_height),
                pattern_index=floor.pattern_index,
            )
            self._cache_key = cache_key
            self._texel_density = density
        # Filtering is most of a software renderer's cost, and has no visible effect at one texel per pixel.
        self._target.set_linear_filtering(force_filtering or abs(self._texel_density / zoom - 1) > 0.05)
        return self._target

    def release(self) -> None:
        self._device.release_targets(self._target)
        self._target = None
