"""Runs a battle in real time: fixed timestep, player input, rendering, audio and HUD."""

from collections.abc import Callable, Iterator

from game.audio.music_schema import MusicMood
from game.core.deterministic_math import DT
from game.render.battle_view import BattleView
from game.run.run import Run
from game.sim.battle import Battle
from game.state.clock import BattleOutcome
from game.state.player import PlayerInput
from game.state.units import Side
from game.ui.context import UiContext
from game.ui.hud.gauges import HudRunStatus
from game.ui.hud.hud import Hud
from game.ui.hud.performance_overlay import PerformanceOverlay
from game.ui.hud.touch import TouchControls
from game.ui.hud.wave import find_active_bosses
from game.ui.input_mapper import InputMapper
from game.ui.widgets.core import Ui
from game.ui.widgets.input_state import Action, Point

StageTimings = dict[str, float]

_MAX_FRAME_SECONDS = 0.1
"""The limit on a frame's `dt`, so that a slow machine runs in slow motion instead of accumulating ticks."""
_ENEMIES_PER_INTENSITY = 120
"""The enemy count that adds 1, the full range, to the music's base intensity."""


def get_player_sprite(run: Run) -> str:
    return run.model.catalogue.characters[run.progress.setup.character].sprite_id


class FixedTimestep:
    """Converts frame time into whole simulation ticks."""

    def __init__(self) -> None:
        self.alpha = 1.0
        """The render interpolation factor, from the previous tick (0) to the latest (1)."""

    def consume_ticks(self, dt: float, speed: float = 1) -> Iterator[None]:
        """Add `dt` seconds, scaled by `speed`, and yield once for each tick that is due."""
        tick_count, self.alpha = divmod(self.alpha + min(dt, _MAX_FRAME_SECONDS) * speed / DT, 1)
        yield from [None] * int(tick_count)


class BattleController:
    """Drives and presents one battle at a time.

    Each frame, call `run_ticks`, or step the battle and call `update_presentation` for each tick of `timestep`.
    Then call `draw` and `draw_hud`.
    """

    def __init__(self, context: UiContext, player_sprite: str = "mage", audible: bool = True) -> None:
        self._context = context
        self._is_audible = audible
        self.view = BattleView(context.style, player_sprite)
        self.timestep = FixedTimestep()
        self.timings: StageTimings = {}
        """Seconds per simulation stage, filled in by the `run_tick` callback."""
        self._input_mapper = InputMapper()
        self._touch_controls = TouchControls()
        self._overlay = PerformanceOverlay(context)
        self._hud: Hud | None = None

    def get_hud(self, battle: Battle) -> Hud:
        if self._hud is None or self._hud.battle is not battle:
            self._hud = Hud(self._context, battle)
        return self._hud

    def run_ticks(self, ui: Ui, battle: Battle, run_tick: Callable[[PlayerInput, StageTimings], object]) -> bool:
        """Call `run_tick` with the player's input for each due tick, or return True instead to request a pause."""
        self._touch_controls.apply_touches(ui)
        if ui.consume_action(Action.PAUSE) or ui.input.is_interrupted:
            return True
        settings = self._context.settings
        self._input_mapper.update(ui.input, settings)

        def get_aim_offset(point: Point) -> Point:
            x, y = self.view.camera.screen_to_world(point[0] * ui.canvas.scale, point[1] * ui.canvas.scale)
            return x - battle.player_unit.x, y - battle.player_unit.y

        for _ in self.timestep.consume_ticks(self.view.consume_hit_stop(ui.dt), settings.game_speed):
            if battle.outcome is BattleOutcome.IN_PROGRESS:
                run_tick(self._input_mapper.build_player_input(settings, get_aim_offset), self.timings)
                self.update_presentation(battle)
        return False

    def update_presentation(self, battle: Battle) -> None:
        """Update the view and, if audible, the HUD, sounds and overlay. Call it after each tick."""
        self.view.update(battle)
        if self._is_audible:
            self.get_hud(battle).update()
            player_unit = battle.player_unit
            self._context.audio.play_event_sounds(battle.state.events.get_live_records(), player_unit.x, player_unit.y)
            if self._context.is_overlay_visible:
                self._overlay.record_timings(self.timings)

    def draw(self, ui: Ui, battle: Battle) -> None:
        is_fighting = battle.outcome is BattleOutcome.IN_PROGRESS
        if not is_fighting:
            self.view.update_outro(battle, ui.dt)
        self.view.draw(ui.draw_list.scene, battle, self.timestep.alpha if is_fighting else 1)

    def update_music(self, battle: Battle, is_paused: bool) -> None:
        wave = max(battle.state.wave.number, 1)
        audio = self._context.audio
        if bosses := find_active_bosses(battle):
            audio.set_mood(MusicMood.BOSS, wave, int(bosses[0].phase) / 2, is_paused)
        else:
            enemy_count = battle.state.units.count_active(Side.HOSTILE)
            intensity = min(enemy_count / _ENEMIES_PER_INTENSITY + 0.25, 1)
            audio.set_mood(MusicMood.BATTLE, wave, intensity, is_paused)

    def draw_hud(self, ui: Ui, battle: Battle, run_status: HudRunStatus | None = None) -> None:
        context = self._context
        context.is_overlay_visible ^= ui.consume_action(Action.OVERLAY)
        if ui.consume_action(Action.INTEGRATOR):
            context.override_settings(integrator=context.integrator.cycle_mode())
            context.is_overlay_visible = True
        self.get_hud(battle).draw(ui, self.view.camera, run_status)
        self._touch_controls.draw(ui)
        if context.is_overlay_visible:
            self._overlay.draw(ui, battle)
