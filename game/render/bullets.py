"""Draws friendly and hostile bullets, and the light that they cast on the floor."""

import math
from typing import Any

import numpy as np

from game.content.enums import Glyph
from game.core.records import Table
from game.render.bullet_instances import (
    BULLET_SPRITE_NAMES,
    FULL_TRAIL_SPEED,
    TRAIL_SECONDS,
    allocate_bullet_buffers,
    build_landing_markers,
    build_light_instances,
    build_sprite_instances,
    build_trail_instances,
)
from game.render.camera import ViewBounds
from game.render.style import BulletAppearanceRecord, RenderStyle
from game.state.battle_state import BattleState
from game.state.bullets import BulletPool
from gpu.color import pack_color
from gpu.draw_list import RenderLayer, RenderScene
from gpu.sprite_cache import SpriteCache
from gpu.text import QUAD_STRUCT

MAX_DETAILED_BULLETS = 2500
"""With more visible friendly bullets, only their trails are drawn. Lower quality presets reduce the limit."""
MAX_UNDIMMED_BULLETS = 300
"""With more visible friendly bullets, their opacity decreases."""
BULLET_RASTER_RADII = (7, 24)
"""The world radii at which each sprite is rasterized. bullet.vert selects one by the bullet's radius."""
ELONGATED_GLYPHS = (Glyph.BOLT, Glyph.NEEDLE, Glyph.SHARD, Glyph.ARROW)
"""The glyphs that hostile_bullet.vert draws as ellipses."""
POINTED_GLYPHS = (Glyph.STAR, Glyph.BLADE, Glyph.RUNE, Glyph.SPARK)
"""The glyphs that hostile_bullet.vert draws as spinning stars."""

_MAX_WHITE_CORE_BULLETS = 30  # with more, the white centers fade to the bullet's color
_LENGTH_SCALES: dict[int, float] = {
    Glyph.BOLT: 2.0,
    Glyph.NEEDLE: 2.4,
    Glyph.ARROW: 1.3,
    Glyph.SPARK: 1.3,
    Glyph.PELLET: 1.3,
    Glyph.FLAME: 1.35,
    Glyph.COMET: 1.3,
}
_SPIN_RATES: dict[int, float] = {Glyph.STAR: 7.0, Glyph.DISC: 16.0, Glyph.BLADE: -20.0, Glyph.RUNE: 3.0}
_SPRITE_PARAMETERS = [
    (_LENGTH_SCALES.get(sprite, 1.0), _SPIN_RATES.get(sprite, 0.0)) for sprite in range(len(BULLET_SPRITE_NAMES))
]
_MAX_FULL_TRAIL_BULLETS = 9000  # with more, trails shorten
_MIN_WIDTH_SCALE, _MAX_WIDTH_SCALE = 0.45, 1.35
_MAX_SHADOW_RADIUS = 60


class BulletRenderer:
    """Draws one bullet pool."""

    def __init__(self, state: BattleState, bullets: BulletPool) -> None:
        self._state = state
        self._bullets = bullets
        self._buffers = allocate_bullet_buffers(len(bullets.records), len(state.stat_blocks.records))
        self._quad_cache_key: tuple[SpriteCache, float] | None = None
        self._sprite_quads: list[tuple[float, ...]] = []

    def draw_friendly(
        self,
        scene: RenderScene,
        appearances: Table[BulletAppearanceRecord],
        view_bounds: ViewBounds,
        alpha: float,
        style: RenderStyle,
    ) -> None:
        visible_count = build_trail_instances(
            self._state, self._bullets, appearances, view_bounds, alpha, self._buffers
        )
        canvas = scene[RenderLayer.FRIENDLY_BULLETS]
        trails = self._buffers.trails.get_live_records()
        overload = max(visible_count / MAX_UNDIMMED_BULLETS, 1)
        opacity = style.bullet_opacity * (0.6 if style.high_contrast else 1) * overload**-0.2
        width_scale = min(max((MAX_UNDIMMED_BULLETS / (visible_count + 1)) ** 0.24, _MIN_WIDTH_SCALE), _MAX_WIDTH_SCALE)
        length_scale = min(scene.detail**1.5 * _MAX_FULL_TRAIL_BULLETS / (visible_count + 1), 1) ** 0.42
        trail_length = FULL_TRAIL_SPEED * TRAIL_SECONDS * length_scale
        size_uniforms: dict[str, Any] = {
            "width_scale": width_scale,
            "max_radius": _compute_max_radius(view_bounds, visible_count),
        }
        canvas.draw_instances("trail", trails, opacity=0.85 * opacity, max_length=trail_length, **size_uniforms)
        uniforms = self._get_sprite_uniforms(scene) | size_uniforms
        if 0 < visible_count <= (detail_limit := MAX_DETAILED_BULLETS * scene.detail**0.75):
            uniforms["opacity"] = opacity * min(2 - 2 * visible_count / detail_limit, 1)
            uniforms["core_whiteness"] = max(visible_count / _MAX_WHITE_CORE_BULLETS, 1) ** -0.45
            self._build_sprites_and_draw_shadows(scene, appearances, alpha)
            canvas.draw_instances("bullet", self._buffers.marks.get_live_records(), **uniforms)
            canvas.draw_instances("bullet", self._buffers.bodies.get_live_records(), **uniforms)
        self._draw_lights(scene, view_bounds, 0.8 * style.bullet_opacity * overload**-0.4)

    def draw_hostile(
        self,
        scene: RenderScene,
        appearances: Table[BulletAppearanceRecord],
        view_bounds: ViewBounds,
        alpha: float,
        style: RenderStyle,
        scale: float,
    ) -> None:
        if not self._bullets.header.count:
            return
        build_trail_instances(self._state, self._bullets, appearances, view_bounds, alpha, self._buffers)
        self._build_sprites_and_draw_shadows(scene, appearances, alpha)
        instances = np.asarray(self._buffers.bodies.get_live_records())
        danger_color = pack_color(style.palette.danger)
        instances["color"] = self._buffers.trails.get_live_records()["color"] = danger_color
        build_landing_markers(self._state, danger_color, self._buffers.landing_markers)
        scene[RenderLayer.TELEGRAPHS].draw_instances("indicator", self._buffers.landing_markers.get_live_records())
        # Largest first, so that small bullets stay visible. NumPy uses radix sort for 16-bit keys.
        sort_keys = (~instances["direction_radius"] >> 16).astype(np.uint16)
        sorted_instances = instances.take(sort_keys.argsort(kind="stable"))
        outline_scale = 1.8 if style.high_contrast else 1
        scene[RenderLayer.HOSTILE_BULLETS].draw_instances(
            "hostile_bullet", sorted_instances, outline_scale=outline_scale, radius_scale=scale
        )
        self._draw_lights(scene, view_bounds, 0.3)

    def precompile_kernels(self, appearances: Table[BulletAppearanceRecord], view_bounds: ViewBounds) -> None:
        build_trail_instances(self._state, self._bullets, appearances, view_bounds, 1.0, self._buffers)
        build_sprite_instances(self._state, self._bullets, appearances, 1.0, self._buffers)
        build_landing_markers(self._state, 0, self._buffers.landing_markers)
        build_light_instances(self._buffers, view_bounds, 1.0)

    def _get_sprite_uniforms(self, scene: RenderScene) -> dict[str, Any]:
        if self._quad_cache_key != (scene.sprite_cache, scene.zoom):
            quads = [
                QUAD_STRUCT.unpack(scene.sprite_cache.get_static_quad(name, radius * scene.zoom))
                for radius in BULLET_RASTER_RADII
                for name in BULLET_SPRITE_NAMES
            ]
            self._quad_cache_key = scene.sprite_cache, scene.zoom
            self._sprite_quads = [bounds for quad in quads for bounds in (quad[:4], quad[4:])]
        return {"sprite_quads": self._sprite_quads, "sprite_parameters": _SPRITE_PARAMETERS}

    def _build_sprites_and_draw_shadows(
        self, scene: RenderScene, appearances: Table[BulletAppearanceRecord], alpha: float
    ) -> None:
        build_sprite_instances(self._state, self._bullets, appearances, alpha, self._buffers)
        uniforms = self._get_sprite_uniforms(scene) | {
            "opacity": 1,
            "core_whiteness": 0,
            "width_scale": 1,
            "max_radius": _MAX_SHADOW_RADIUS,
        }
        scene[RenderLayer.GROUND].draw_instances("bullet", self._buffers.shadows.get_live_records(), **uniforms)

    def _draw_lights(self, scene: RenderScene, view_bounds: ViewBounds, strength: float) -> None:
        light_count = build_light_instances(self._buffers, view_bounds, float(strength))
        scene[RenderLayer.LIGHTS].draw_instances("light", self._buffers.lights[:light_count])


def _compute_max_radius(view_bounds: ViewBounds, visible_count: int) -> float:
    """Limit a bullet to about its fraction of the view's area, so that many huge ones do not merge into one color."""
    return 1.2 * math.sqrt(view_bounds.half_width * view_bounds.half_height / (visible_count + 1))
