"""One texture for all glyphs and sprites, filled on demand at the size at which they are displayed.

A texel holds weights, not colors: red for the body color, green for the accent color, blue for white, and alpha for
the coverage. One image therefore serves every palette, and a weight with zero alpha blends additively, as a glow.
"""

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
Bounds = tuple[float, float, float, float]
"""Left, top, right and bottom."""

ATLAS_WIDTH = 4096
ATLAS_MAX_HEIGHT = 8192


class TextureAtlas:
    """Packs images into rows on the CPU. The renderer uploads and empties `pending_uploads`."""

    def __init__(self) -> None:
        self.pending_uploads: list[tuple[int, int, Pixels]] = []
        self.used_height = 0
        self._row_cursors: dict[int, tuple[int, int]] = {}  # the next free (x, y), by row height

    @property
    def is_nearly_full(self) -> bool:
        """Whether to replace the atlas before the next frame. The remaining quarter is the reserve for one frame."""
        return self.used_height > ATLAS_MAX_HEIGHT * 3 // 4

    def add(self, pixels: Pixels) -> Bounds:
        """Store `pixels` and return their texel bounds. A transparent border keeps filtering from reading neighbors."""
        height, width = pixels.shape[:2]
        padded_pixels = np.zeros((height + 2, width + 2, 4), np.uint8)
        padded_pixels[1:-1, 1:-1] = pixels
        height_step = max(8, 1 << max((height + 2).bit_length() - 3, 0))  # four row heights per power of two
        row_height = -(-(height + 2) // height_step) * height_step
        x, y = self._row_cursors.get(row_height, (ATLAS_WIDTH, 0))
        if x + width + 2 > ATLAS_WIDTH:
            x, y = 0, self.used_height
            self.used_height += row_height
        self._row_cursors[row_height] = x + width + 2, y
        self.pending_uploads.append((x, y, padded_pixels))
        return x + 1, y + 1, x + 1 + width, y + 1 + height
