"""Draws a battle: owns the camera and the renderer of each kind of entity."""

from dataclasses import replace

from game.content.enums import Rank
from game.content.waves import get_arena_index
from game.core.deterministic_math import DT
from game.render.bullets import BulletRenderer
from game.render.camera import Camera, ViewBounds
from game.render.damage_numbers import DamageNumberRenderer
from game.render.death_animation import BossDeathRenderer
from game.render.effects.sockets import SocketResolver
from game.render.effects.system import EffectSystem
from game.render.palette import ARENA_COLORS
from game.render.pickups import PickupRenderer
from game.render.player import PlayerRenderer
from game.render.preloading import precompile_programs
from game.render.style import RenderStyle, build_bullet_appearances
from game.render.units import UnitRenderer
from game.render.zones import ZoneRenderer
from game.sim.battle import Battle
from game.state.clock import BattleOutcome
from game.state.units import PLAYER_SLOT, LifecycleState
from gpu.color import scale_brightness
from gpu.draw_list import Floor, RenderScene

_MAX_OUTRO_STEP_SECONDS = 0.1
_CLEAR_FADE_SECONDS = 0.5
_HIGH_CONTRAST_FLOOR_BRIGHTNESS = 0.35
_BOSS_FOCUS_WEIGHT = 0.4
_MAX_BOSS_FOCUS_OFFSET = 170


class BattleRenderers:
    """The renderers and the visual state of one battle."""

    def __init__(self, battle: Battle, style: RenderStyle) -> None:
        model = battle.model
        state = battle.state
        self.battle = battle
        self._style = style
        self._style_key = style.palette, style.effect_library
        self.has_drawn = False
        self.seconds_since_end = 0.0
        self.appearances = build_bullet_appearances(model, style.palette)
        self.player = PlayerRenderer(state)
        self.effects = EffectSystem(battle, style, SocketResolver(state, self.player.get_wand_tip_offset))
        self.units = UnitRenderer(model, state, self.effects)
        self.damage_numbers = DamageNumberRenderer(state)
        self.boss_deaths = BossDeathRenderer(battle)
        self.zones = ZoneRenderer(state)
        self.pickups = PickupRenderer(state)
        self.friendly_bullets = BulletRenderer(state, state.friendly_bullets)
        self.hostile_bullets = BulletRenderer(state, state.hostile_bullets)

    def sync_style(self) -> None:
        """Rebuild the lookup tables if the style's palette or effect library has changed."""
        if self._style_key != (self._style.palette, self._style.effect_library):
            self._style_key = self._style.palette, self._style.effect_library
            self.appearances = build_bullet_appearances(self.battle.model, self._style.palette)
            self.effects.rebuild_tables()

    def draw_entities(self, scene: RenderScene, view_bounds: ViewBounds, alpha: float, visibility: float) -> None:
        """Draw the entities that fade out after a wave is cleared, as `visibility` goes from 1 to 0."""
        style = self._style
        if visibility != 1:
            style = replace(style, bullet_opacity=style.bullet_opacity * visibility)
        self.friendly_bullets.draw_friendly(scene, self.appearances, view_bounds, alpha, style)
        self.zones.draw(scene, self.appearances, view_bounds, alpha, style)
        self.pickups.draw(scene, view_bounds, alpha, style.palette)
        self.units.draw(scene, view_bounds, alpha, style, visibility)
        self.hostile_bullets.draw_hostile(scene, self.appearances, view_bounds, alpha, style, visibility)


class BattleView:
    """Call `update` after each tick and `draw` once per frame. Passing a different battle resets the view.

    A view can fill only one scene per frame, so each preview needs its own.
    """

    def __init__(self, style: RenderStyle | None = None, player_sprite: str = "mage") -> None:
        self.style = style or RenderStyle()
        self.player_sprite = player_sprite
        self.camera = Camera()
        self._renderers: BattleRenderers | None = None

    def get_renderers(self, battle: Battle) -> BattleRenderers:
        if self._renderers is None or self._renderers.battle is not battle:
            self._renderers = BattleRenderers(battle, self.style)
            self.camera.set_position(battle.player_unit.x, battle.player_unit.y)
        self._renderers.sync_style()
        return self._renderers

    def get_effect_system(self, battle: Battle) -> EffectSystem:
        return self.get_renderers(battle).effects

    def update(self, battle: Battle) -> None:
        renderers = self.get_renderers(battle)
        self.camera.follow_target(*_compute_camera_target(battle))
        renderers.units.update()
        renderers.player.update()
        view_bounds = self.camera.predict_view_bounds()
        renderers.effects.update(view_bounds, _get_arena_index(battle) % len(ARENA_COLORS))
        renderers.boss_deaths.update(renderers.effects.now)
        if self.style.show_damage_numbers:
            renderers.damage_numbers.update(view_bounds, renderers.effects.now - DT)

    def consume_hit_stop(self, dt: float) -> float:
        """Consume pending hit stop from `dt` real seconds, and return the seconds left for the simulation."""
        if self._renderers is None:
            return dt
        screen_effects = self._renderers.effects.screen_effects
        remaining_seconds = max(dt - screen_effects.hit_stop_seconds, 0)
        screen_effects.hit_stop_seconds = max(screen_effects.hit_stop_seconds - dt, 0)
        return remaining_seconds

    def update_outro(self, battle: Battle, dt: float) -> None:
        """Advance the effects by `dt` seconds after the battle has ended."""
        renderers = self.get_renderers(battle)
        previous_seconds = renderers.seconds_since_end
        renderers.seconds_since_end += min(dt, _MAX_OUTRO_STEP_SECONDS)
        for _ in range(int(renderers.seconds_since_end / DT) - int(previous_seconds / DT)):
            renderers.effects.advance_tick()

    def draw_floor(self, scene: RenderScene, battle: Battle, alpha: float = 1.0) -> None:
        """Set up the camera and the floor of `scene`, without drawing entities."""
        clock = battle.state.clock
        self.camera.apply_to_scene(scene, alpha, (clock.half_width, clock.half_height))
        scene.time = (battle.tick + alpha) * DT
        scene.floor = _create_floor(battle, self.style)
        scene.bloom_strength = 0.4 if self.style.high_contrast else 1

    def draw(self, scene: RenderScene, battle: Battle, alpha: float = 1.0) -> None:
        """Draw the battle, interpolated by `alpha` from the previous tick (0) to the latest one (1)."""
        renderers = self.get_renderers(battle)
        style = self.style
        alpha = float(alpha)
        effects = renderers.effects
        effects.apply_screen_effects(scene, self.camera, alpha)
        self.draw_floor(scene, battle, alpha)
        view_bounds = self.camera.view_bounds
        now = effects.now - (1 - alpha) * DT
        is_cleared = battle.outcome is BattleOutcome.CLEARED
        visibility = 1 - (renderers.seconds_since_end / _CLEAR_FADE_SECONDS) ** 2 if is_cleared else 1
        if visibility > 0:
            renderers.draw_entities(scene, view_bounds, alpha, visibility)
        renderers.boss_deaths.draw(scene, now, style.flash_intensity)
        effects.draw(scene, alpha)
        if battle.state.wave.number and not renderers.has_drawn:
            precompile_programs(scene)
        renderers.has_drawn = True
        if style.show_damage_numbers:
            renderers.damage_numbers.draw(scene, now, style)
        pose = renderers.units.poses[PLAYER_SLOT]
        renderers.player.draw(scene, self.player_sprite, pose, effects.tint_states[PLAYER_SLOT], now, alpha, style)


def _compute_camera_target(battle: Battle) -> tuple[float, float]:
    """Return the player's position, offset toward the nearest boss to keep both in view."""
    target = complex(battle.player_unit.x, battle.player_unit.y)
    if battle.state.wave.remaining_boss_count > 0:
        units = battle.state.units.get_live_records()
        bosses = units[(units["rank"] == Rank.BOSS) & (units["lifecycle"] == LifecycleState.ACTIVE)]
        boss_offsets = (complex(boss.x, boss.y) - target for boss in bosses)
        boss_offset = _BOSS_FOCUS_WEIGHT * min(boss_offsets, key=abs, default=0j)
        target += boss_offset / max(abs(boss_offset) / _MAX_BOSS_FOCUS_OFFSET, 1)
    return target.real, target.imag


def _get_arena_index(battle: Battle) -> int:
    return get_arena_index(battle.state.wave.number)


def _create_floor(battle: Battle, style: RenderStyle) -> Floor:
    clock = battle.state.clock
    arena_index = _get_arena_index(battle)
    stone_color, rune_color = ARENA_COLORS[arena_index % len(ARENA_COLORS)]
    brightness = _HIGH_CONTRAST_FLOOR_BRIGHTNESS if style.high_contrast else 1
    stone_color = scale_brightness(stone_color, brightness)
    return Floor(clock.half_width, clock.half_height, stone_color, rune_color, arena_index, brightness)


def precompile_render_kernels(battle: Battle) -> None:
    """Call every render kernel once, so that numba compiles it or loads it from the cache."""
    style = RenderStyle()
    view_bounds = ViewBounds(0.0, 0.0, 1.0, 1.0)
    renderers = BattleRenderers(battle, style)
    renderers.units.update()
    renderers.units.build_instances(view_bounds, 1.0, style)
    renderers.friendly_bullets.precompile_kernels(renderers.appearances, view_bounds)
    renderers.zones.build_instances(renderers.appearances, view_bounds, 1.0, 1.0, 0)
    renderers.pickups.build_instances(view_bounds, 1.0)
    renderers.effects.precompile_kernels()
    renderers.damage_numbers.update(view_bounds, 0.0)
    renderers.damage_numbers.layout_digits(0.0)
