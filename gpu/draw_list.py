"""The contents of one frame. A draw list is plain data, so filling it needs no OpenGL context."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from gpu.canvas import Canvas, InstanceBatch
from gpu.color import TRANSPARENT, WHITE, Color
from gpu.sprite_cache import SpriteCache

Size = tuple[int, int]
Matrix = tuple[float, ...]
"""A 4x4 matrix in the element order of OpenGL and pyrr."""

UI_REFERENCE_SIZE = (1280, 720)
"""The minimum size of the UI canvas in units. At least one dimension matches exactly."""
MAX_SHOCK_WAVES = 4

LIGHT_DTYPE = np.dtype([("x", "f4"), ("y", "f4"), ("radius", "f4"), ("ripple", "f4"), ("color", "u4")])
"""An instance for the program `light`: a point light or, if `ripple` is in (0, 1], a ring that distorts the floor."""


class RenderLayer(IntEnum):
    """Layers in draw order. Those from `NUMBERS` on are drawn after post-processing, so bloom cannot obscure them."""

    LIGHTS = 0  # drawn into the light map, which lights the floor
    GROUND = 1
    ZONES = 2
    FRIENDLY_BULLETS = 3
    PICKUPS = 4
    UNITS = 5
    PARTICLES = 6
    NUMBERS = 7
    TELEGRAPHS = 8
    PLAYER = 9
    HOSTILE_BULLETS = 10


class FloorPattern(IntEnum):
    """The tilings that floor_texture.frag generates."""

    SANCTUM = 0
    GROTTO = 1
    FORGE = 2
    VOID = 3


class Floor(NamedTuple):
    """The floor and walls of an arena, centered on the origin."""

    half_width: float
    half_height: float
    stone_color: Color
    rune_color: Color
    pattern_index: int = 0
    """Selects a `FloorPattern`, modulo their count. Each cycle varies the details."""
    brightness: float = 1.0
    """Scales the runes and the lighting."""


class ShockWave(NamedTuple):
    """A ring, in world units, that distorts the layers before `RenderLayer.NUMBERS`."""

    x: float
    y: float
    radius: float
    displacement: float


def compute_ui_scale(size: Size) -> float:
    """Return the pixels per UI unit for a framebuffer of `size`."""
    return min(size[0] / UI_REFERENCE_SIZE[0], size[1] / UI_REFERENCE_SIZE[1])


def create_screen_projection(size: Size, scale: float) -> Matrix:
    """Return a projection with the origin at the top left and `scale` pixels per unit."""
    return (2 * scale / size[0], 0, 0, 0, 0, -2 * scale / size[1], 0, 0, 0, 0, 1, 0, -1, 1, 0, 1)


class RenderScene:
    """A camera, a floor, post-processing settings and layers. `scene[layer]` is a canvas in world units."""

    def __init__(self, sprite_cache: SpriteCache, size: Size, detail: float = 1) -> None:
        self.sprite_cache = sprite_cache
        self.size = size
        self.detail = detail
        """The fraction of cosmetic detail to draw; see `QualityPreset.detail`."""
        self.view_projection = create_screen_projection(size, 1)
        self.zoom = 1.0
        self.time = 0.0
        self.floor: Floor | None = None
        self.bloom_strength = 1.0
        self.edge_tint = TRANSPARENT
        """Blended over the edges of the image, below `RenderLayer.NUMBERS`."""
        self.flash_color = TRANSPARENT
        """Blended over the whole image, below `RenderLayer.NUMBERS`."""
        self.shock_waves: list[ShockWave] = []
        self.layers: dict[RenderLayer, Canvas] = {}

    def set_camera(self, view_projection: Matrix, zoom: float) -> None:
        """Set the camera; `zoom` is in pixels per unit. Call it before drawing into any layer."""
        self.view_projection = view_projection
        self.zoom = zoom

    def __getitem__(self, layer: RenderLayer) -> Canvas:
        if layer not in self.layers:
            self.layers[layer] = Canvas(self.sprite_cache, self.zoom)
        return self.layers[layer]


@dataclass(slots=True, eq=False, kw_only=True)
class SceneInset(InstanceBatch):
    """A rounded rectangle of the UI, textured with the image of `scene`."""

    scene: RenderScene


class DrawList:
    """A scene that fills the framebuffer, below a UI canvas of `width` by `height` units."""

    def __init__(self, sprite_cache: SpriteCache, size: Size, detail: float = 1) -> None:
        scale = compute_ui_scale(size)
        self.size = size
        self.width, self.height = size[0] / scale, size[1] / scale
        self.scene = RenderScene(sprite_cache, size, detail)
        self.ui_canvas = Canvas(sprite_cache, scale)

    def add_inset_scene(self, x: float, y: float, width: float, height: float, radius: float = 0) -> RenderScene:
        """Return a new scene that is displayed in this rectangle of the UI, above what has been drawn so far."""
        scale = self.ui_canvas.scale
        size = max(1, round(width * scale)), max(1, round(height * scale))
        scene = RenderScene(self.ui_canvas.sprite_cache, size, self.scene.detail)
        self.ui_canvas.draw_rect(x, y, max(width, 1), max(height, 1), WHITE, radius=radius)
        self.ui_canvas.append_commands([SceneInset("inset", self.ui_canvas.pop_shape(), {}, scene=scene)])
        return scene
