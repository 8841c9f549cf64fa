"""Draws enemies, minions and turrets, with their indicators."""

from collections.abc import Iterable

from game.content.model import ContentModel
from game.core.deterministic_math import DT
from game.core.records import INVALID_INDEX, set_fields
from game.render.camera import ViewBounds
from game.render.effects.system import EffectSystem
from game.render.poses import UNIT_SPRITE_SCALE, update_poses
from game.render.style import RenderStyle, pack_rgb
from game.render.unit_instances import allocate_unit_buffers, build_unit_instances
from game.state.battle_state import BattleState
from gpu.color import pack_color, parse_color
from gpu.draw_list import RenderLayer, RenderScene
from gpu.sprite_cache import SpriteCache


class UnitRenderer:
    def __init__(self, model: ContentModel, state: BattleState, effects: EffectSystem) -> None:
        self._model = model
        self._state = state
        self._effects = effects
        self._buffers = allocate_unit_buffers(model, len(state.units.records))
        self.poses = self._buffers.poses
        self._appearances = self._buffers.appearances
        self._cache_key: tuple[SpriteCache, float] | None = None

    def update(self) -> None:
        update_poses(self._state, self.poses)

    def build_instances(self, view_bounds: ViewBounds, alpha: float, style: RenderStyle) -> tuple[int, int, int, int]:
        effects = self._effects
        return build_unit_instances(
            self._state, self._buffers, view_bounds, alpha, effects.tint_states, effects.tables.status_tints,
            effects.now - (1 - alpha) * DT, float(style.flash_intensity), pack_rgb(style.palette.danger),
        )  # fmt: skip

    def draw(self, scene: RenderScene, view_bounds: ViewBounds, alpha: float, style: RenderStyle, scale: float) -> None:
        if self._cache_key != (scene.sprite_cache, scene.zoom):
            self._cache_key = scene.sprite_cache, scene.zoom
            self._appearances["piece_count"] = 0
            self._load_appearances(scene, self._get_expected_kinds())
        while (counts := self.build_instances(view_bounds, alpha, style))[0] == INVALID_INDEX:
            self._load_appearances(scene, self._appearances["needs_rig"].nonzero()[0].tolist())
        simple_count, max_simple_pieces, visible_count, max_pieces = counts
        instances = self._buffers.instances
        indicators = self._buffers.indicators
        if scale < 1:
            instances["radius"][:visible_count] *= scale
            for areas in (indicators.underlays, indicators.overlays, indicators.health_bars):
                areas.get_live_records()["radius"] *= scale
        scene[RenderLayer.ZONES].draw_instances("indicator", indicators.underlays.get_live_records())
        scene[RenderLayer.UNITS].draw_instances("animated_sprite", instances[:simple_count], max_simple_pieces)
        scene[RenderLayer.UNITS].draw_instances("animated_sprite", instances[simple_count:visible_count], max_pieces)
        scene[RenderLayer.UNITS].draw_instances("indicator", indicators.overlays.get_live_records())
        scene[RenderLayer.NUMBERS].draw_instances("indicator", indicators.health_bars.get_live_records())
        scene[RenderLayer.TELEGRAPHS].draw_instances("indicator", indicators.telegraphs.get_live_records())

    def _get_expected_kinds(self) -> set[int]:
        """Return the unit kinds that this wave may spawn or summon, so that none is rasterized during the battle."""
        model = self._model
        kind_indices = set(self._state.scheduled_spawns["kind"].tolist())
        skill_emissions = [
            skill.fires
            for kind_index in kind_indices
            for skill in model.unit_variants[kind_index].definition.skills
            if skill.fires
        ]
        if self._state.wave.number:
            kind_indices |= {model.kind_index_by_id[name] for name in model.catalogue.minions}
        return kind_indices | {
            model.kind_index_by_id[emission.unit]
            for root in skill_emissions
            for emission in root.walk_tree()
            if emission.unit
        }

    def _load_appearances(self, scene: RenderScene, kind_indices: Iterable[int]) -> None:
        for kind_index in kind_indices:
            kind, elite = self._model.unit_variants[kind_index]
            sprite_name = kind.sprite_id
            body_color, accent_color = scene.sprite_cache.sprite_source.get_colors(sprite_name)
            body_color = parse_color(kind.colour) if "colour" in kind.model_fields_set else body_color
            accent_color = parse_color(elite.colour) if elite else accent_color
            rig = scene.sprite_cache.get_rig(sprite_name, UNIT_SPRITE_SCALE * kind.radius * scene.zoom)
            set_fields(
                self._appearances[kind_index],
                rig_index=rig.row_index,
                piece_count=rig.piece_count,
                body_color=pack_color(body_color),
                accent_color=pack_color(accent_color),
                needs_rig=False,
            )
