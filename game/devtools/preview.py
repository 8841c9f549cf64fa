"""Runs a preview scenario and shows it as an image inside an ImGui window."""

from copy import copy
from dataclasses import replace

from slimgui import imgui

from game.content.common import ShopItem
from game.devtools.preview_scenarios import PreviewScenario
from game.devtools.session import DevSession
from game.render.battle_view import BattleView
from game.render.effects.library import EffectLibrary
from game.render.effects.schema import ViewEventKind
from game.render.vector_sprites.fallbacks import create_fallback_sprite
from game.render.vector_sprites.library import SpriteLibrary
from game.sim.step import step
from game.state.clock import BattleOutcome
from game.ui.battle_controller import FixedTimestep
from gpu.draw_list import DrawList
from gpu.renderer import Renderer

_ICON_RADIUS = 26


class DesignerPreview:
    """Draws with its own renderer, so that the game's frame is unaffected."""

    def __init__(self, session: DevSession) -> None:
        self._session = session
        self.scenario: PreviewScenario | None = None
        self.view = BattleView()
        self._timestep = FixedTimestep()
        self._renderer: Renderer | None = None
        self._sprite_library: SpriteLibrary | None = None

    def start(self, scenario: PreviewScenario) -> None:
        style = self._session.context.style
        self.scenario = scenario
        effect_library = _remove_intro_effects(scenario.effects or style.effect_library)
        self.view = BattleView(replace(style, effect_library=effect_library))
        bounds = scenario.view_bounds
        self.view.camera.set_fixed_view(bounds.x, bounds.y, 2 * bounds.half_width, 2 * bounds.half_height)
        sprite_library = self._session.renderer.sprite_cache.sprite_source
        assert isinstance(sprite_library, SpriteLibrary)
        if (definition := scenario.definition) and not definition.figure and definition.id not in sprite_library:
            sprite_library = copy(sprite_library)
            fallback_sprite = create_fallback_sprite(scenario.directory, definition, sprite_library.by_name)
            sprite_library.by_name = sprite_library.by_name | {definition.id: fallback_sprite}
        self._sprite_library = sprite_library

    def draw(self, width: float, height: float) -> None:
        scenario = self.scenario
        imgui_backend = self._session.imgui_backend
        if scenario is None or self._sprite_library is None or min(width, height) < 1:
            return
        self._advance_battle(scenario, imgui_backend.io.delta_time)
        renderer = self._renderer = self._renderer or Renderer(self._session.renderer.ctx, self._sprite_library)
        if renderer.sprite_cache.sprite_source is not self._sprite_library:
            renderer.set_sprite_source(self._sprite_library)
        frame = renderer.begin_frame((round(width * imgui_backend.scale), round(height * imgui_backend.scale)))
        self.view.draw(frame.scene, scenario.battle, self._timestep.alpha)
        self._draw_icon(frame, scenario)
        renderer.draw(frame)
        imgui.image(imgui_backend.renderer.register_framebuffer(renderer.framebuffer), (width, height), (0, 1), (1, 0))

    def reload_shaders(self) -> None:
        if self._renderer:
            self._renderer.reload_shaders()

    def release(self) -> None:
        if self._renderer:
            self._renderer.release()

    def _advance_battle(self, scenario: PreviewScenario, dt: float) -> None:
        for _ in self._timestep.consume_ticks(dt, self._session.clock.time_scale):
            if scenario.battle.outcome is BattleOutcome.IN_PROGRESS:
                scenario.on_tick_start(self.view)
                step(scenario.battle, scenario.player_input)
                self.view.update(scenario.battle)

    def _draw_icon(self, frame: DrawList, scenario: PreviewScenario) -> None:
        if isinstance(scenario.definition, ShopItem) and scenario.directory != "characters":
            radius = _ICON_RADIUS * self._session.imgui_backend.scale / frame.ui_canvas.scale
            frame.ui_canvas.draw_sprite(scenario.definition.sprite_id, 1.4 * radius, 1.4 * radius, radius)


def _remove_intro_effects(library: EffectLibrary) -> EffectLibrary:
    """Disable the effects triggered by `BATTLE_STARTED`. Each edit restarts the battle, so they would obscure it."""
    for name, effect in library.effects.items():
        if any(trigger.event == ViewEventKind.BATTLE_STARTED for trigger in effect.on):
            library = library.copy_with_draft(effect.model_copy(update={"on": ()}), library.overrides.get(name, {}))
    return library
