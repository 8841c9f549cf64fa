"""Rasterizes glyphs and sprites into the atlas on demand, and caches their locations."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from gpu.atlas import Bounds, Pixels, TextureAtlas
from gpu.color import Color
from gpu.text import QUAD_STRUCT, GlyphCache

MAX_PIECES = 24
TEXELS_PER_PIECE = 7
"""RGBA texels in the rig texture: the bounds, the atlas bounds, and five of motion for animated_sprite.vert."""

ANIMATED_SPRITE_DTYPE = np.dtype(
    [
        ("x", "f4"),
        ("y", "f4"),
        ("radius", "f4"),
        ("facing_x", "f4"),  # a unit vector
        ("facing_y", "f4"),
        ("animation_time", "f4"),  # seconds: drives sway, bob, spin and pulse
        ("gait_phase", "f4"),  # in gait cycles
        ("gait_weight", "f4"),  # 0 when standing, 1 when running
        ("windup", "f4"),  # 0 to 1
        ("squash", "f4"),  # positive values widen and flatten the sprite
        ("rig_index", "i4"),  # `SpriteRig.row_index`
        ("body_color", "u4"),  # packed; alpha is the opacity of the sprite
        ("accent_color", "u4"),
        ("flash_color", "u4"),  # packed; replaces the other colors, with alpha as the blend weight
        ("flash_boost", "f4"),  # brightness multiplier of `flash_color`
    ]
)

# Pixel radii are rounded up to one of these, so that zooming rasterizes few images and minification stays slight.
_RASTER_RADII = (4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192)


class SpritePiece(NamedTuple):
    """A rigid part of a sprite. `bounds` is in units of the sprite's radius."""

    pixels: Pixels
    bounds: Bounds
    motion_parameters: tuple[float, ...]


class SpriteSource(Protocol):
    def get_colors(self, name: str) -> tuple[Color, Color]:
        """Return the default body and accent colors of the sprite `name`."""

    def rasterize_sprite(self, name: str, radius: int, is_animated: bool) -> Sequence[SpritePiece]:
        """Return the pieces, back to front, at `radius` pixels. There is exactly one unless `is_animated`."""


class SpriteRig(NamedTuple):
    """The row in the rig texture of an animated sprite at one raster radius."""

    row_index: int
    piece_count: int


class SpriteCache:
    def __init__(self, sprite_source: SpriteSource) -> None:
        self.sprite_source = sprite_source
        self.atlas = TextureAtlas()
        self.glyph_cache = GlyphCache(self.atlas)
        self.rig_rows: list[bytes] = []
        self._static_quads: dict[tuple[str, int], bytes] = {}
        self._rigs: dict[tuple[str, int], SpriteRig] = {}

    def get_static_quad(self, name: str, pixel_radius: float) -> bytes:
        """Return the packed `QUAD_STRUCT` of the static sprite `name`, rasterized for `pixel_radius`."""
        key = name, select_static_radius(pixel_radius)
        if key not in self._static_quads:
            (piece,) = self.sprite_source.rasterize_sprite(*key, is_animated=False)
            self._static_quads[key] = QUAD_STRUCT.pack(*piece.bounds, *self.atlas.add(piece.pixels))
        return self._static_quads[key]

    def get_rig(self, name: str, pixel_radius: float) -> SpriteRig:
        key = name, select_rig_radius(pixel_radius)
        if key not in self._rigs:
            pieces = self.sprite_source.rasterize_sprite(*key, is_animated=True)
            row = np.zeros((MAX_PIECES, TEXELS_PER_PIECE * 4), np.float32)
            for piece_values, piece in zip(row, pieces):
                values = (*piece.bounds, *self.atlas.add(piece.pixels), *piece.motion_parameters)
                piece_values[: len(values)] = values
            self._rigs[key] = SpriteRig(len(self.rig_rows), len(pieces))
            self.rig_rows.append(row.tobytes())
        return self._rigs[key]


def select_static_radius(pixel_radius: float) -> int:
    return _RASTER_RADII[min(bisect_left(_RASTER_RADII, pixel_radius), len(_RASTER_RADII) - 1)]


def select_rig_radius(pixel_radius: float) -> int:
    """Select a higher resolution than for a static sprite, because rotation and subpixel motion blur the image."""
    return select_static_radius(pixel_radius * 1.2)
