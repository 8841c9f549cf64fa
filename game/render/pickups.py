"""Draws pickups: gold, health and cards."""

import math
from typing import Any

import numpy as np

from game.core.deterministic_math import DT
from game.core.records import Table
from game.jit.decorators import kernel
from game.render.camera import ViewBounds, is_in_view
from game.render.palette import GOLD_COLOR, Palette
from game.state.battle_state import BattleState
from game.state.pickups import MAX_PICKUPS, PickupKind
from gpu.color import pack_color
from gpu.draw_list import RenderLayer, RenderScene
from gpu.sprite_cache import ANIMATED_SPRITE_DTYPE

_RADIUS_BY_KIND = {PickupKind.GOLD: 7.0, PickupKind.HEALTH: 11.0, PickupKind.CARD: 15.0}
_SPAWN_ANIMATION_TICKS = 16
_CULL_MARGIN = 40


class PickupRenderer:
    def __init__(self, state: BattleState) -> None:
        self._state = state
        self._prototypes: Any = np.zeros(len(PickupKind), ANIMATED_SPRITE_DTYPE)
        self._instances: Any = np.zeros(MAX_PICKUPS, ANIMATED_SPRITE_DTYPE)
        self._cache_key: object = None
        self._max_piece_count = 0

    def build_instances(self, view_bounds: ViewBounds, alpha: float) -> int:
        return _build_pickup_instances(self._state, self._prototypes, view_bounds, alpha, self._instances)

    def draw(self, scene: RenderScene, view_bounds: ViewBounds, alpha: float, palette: Palette) -> None:
        if self._cache_key != (scene.sprite_cache, scene.zoom, palette):
            self._cache_key = scene.sprite_cache, scene.zoom, palette
            self._build_prototypes(scene, palette)
        instances = self._instances[: self.build_instances(view_bounds, alpha)]
        scene[RenderLayer.PICKUPS].draw_instances("animated_sprite", instances, self._max_piece_count)

    def _build_prototypes(self, scene: RenderScene, palette: Palette) -> None:
        for kind, radius in _RADIUS_BY_KIND.items():
            sprite_name = f"pickup_{kind.key}"
            rig = scene.sprite_cache.get_rig(sprite_name, 1.3 * radius * scene.zoom)
            if kind is PickupKind.GOLD and palette.gold != GOLD_COLOR:
                body_color = accent_color = palette.gold
            else:
                body_color, accent_color = scene.sprite_cache.sprite_source.get_colors(sprite_name)
            prototype = self._prototypes[kind]
            prototype["radius"] = radius
            prototype["rig_index"] = rig.row_index
            prototype["body_color"] = pack_color(body_color)
            prototype["accent_color"] = pack_color(accent_color)
            prototype["facing_x"] = 1
            self._max_piece_count = max(self._max_piece_count, rig.piece_count)


@kernel
def _build_pickup_instances(
    state: BattleState, prototypes: Table[Any], view_bounds: ViewBounds, alpha: float, instances: Table[Any]
) -> int:
    visible_count = 0
    for index in range(state.pickups.header.count):
        pickup = state.pickups.records[index]
        if is_in_view(view_bounds, pickup.x, pickup.y, _CULL_MARGIN):
            instances[visible_count] = prototypes[pickup.kind]
            instance = instances[visible_count]
            age_ticks = state.clock.tick + alpha - pickup.spawn_tick
            spawn_progress = min(age_ticks / _SPAWN_ANIMATION_TICKS, 1)
            instance.animation_time = age_ticks * DT
            height = 64 * spawn_progress * (1 - spawn_progress) + 2 * math.sin(3 * instance.animation_time)
            instance.x = pickup.previous_x + (pickup.x - pickup.previous_x) * alpha
            instance.y = pickup.previous_y + (pickup.y - pickup.previous_y) * alpha - height
            instance.radius *= 0.4 + 0.6 * spawn_progress
            if pickup.kind == PickupKind.GOLD:
                instance.radius *= min(pickup.value, 40) ** 0.16
                instance.squash = -0.12 * math.sin(2.5 * instance.animation_time) ** 2
            visible_count += 1
    return visible_count
