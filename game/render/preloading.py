"""Rasterizes sprites and compiles programs ahead of time, to avoid stalls during a battle."""

from collections.abc import Iterable

import numpy as np

from game.content.model import ContentModel
from game.core.records import get_dtype
from game.render.areas import AREA_DTYPE
from game.render.bullet_instances import BulletInstance
from game.render.camera import compute_zoom
from game.render.poses import UNIT_SPRITE_SCALE
from game.render.vector_sprites.preloader import RasterRequest
from gpu.draw_list import RenderLayer, RenderScene, Size, compute_ui_scale
from gpu.sprite_cache import select_rig_radius, select_static_radius

_ICON_RADII = (22, 30, 14)
"""The icon radii of the editor, the shop and the HUD, in UI units."""
_WARMUP_DRAWS = (
    (RenderLayer.ZONES, "zone", AREA_DTYPE),
    (RenderLayer.ZONES, "indicator", AREA_DTYPE),
    (RenderLayer.PARTICLES, "lightning", AREA_DTYPE),
    (RenderLayer.TELEGRAPHS, "indicator", AREA_DTYPE),
    (RenderLayer.HOSTILE_BULLETS, "hostile_bullet", get_dtype(BulletInstance)),
)


def list_preload_requests(model: ContentModel, sprite_names: Iterable[str], size: Size) -> list[RasterRequest]:
    """List the rasters that a frame of `size` needs: units (largest first), then every sprite's icons, then elites."""
    zoom = compute_zoom(size)
    unit_requests: list[RasterRequest] = []
    elite_requests: list[RasterRequest] = []
    for kind, elite in sorted(model.unit_variants[1:], key=lambda variant: -variant.definition.radius):
        request = kind.sprite_id, select_rig_radius(UNIT_SPRITE_SCALE * kind.radius * zoom), True
        (elite_requests if elite else unit_requests).append(request)
    sprite_names = list(sprite_names)
    icon_requests = [
        (name, select_static_radius(radius * compute_ui_scale(size)), False)
        for radius in _ICON_RADII
        for name in sprite_names
    ]
    return list(dict.fromkeys([*unit_requests, *icon_requests, *elite_requests]))


def precompile_programs(scene: RenderScene) -> None:
    """Draw one off-screen instance with each rarely used program, because drivers finish compiling on first draw."""
    for layer, program, dtype in _WARMUP_DRAWS:
        records = np.zeros(1, dtype)
        if dtype is AREA_DTYPE:  # a zeroed `BulletInstance` is already off screen
            records["x"] = 1e6
        scene[layer].draw_instances(program, records)
    # A barely visible tint makes the program `screen_overlay` run.
    scene.edge_tint = max(scene.edge_tint, (0.0, 0.0, 0.0, 0.02), key=lambda color: color[3])
