"""Attract mode: a bot plays the battles listed in `assets/demo.json` behind the title screen."""

from itertools import cycle

from pydantic import RootModel

from game.bots import BOT_FACTORIES
from game.content.json_reader import Schema, read_json_file
from game.content.wands import Wand
from game.core.deterministic_math import DT, NEVER, to_ticks
from game.core.directories import get_assets_directory
from game.run.progress import RunPhase, RunProgress, RunSetup
from game.run.replay import ReplayRecorder
from game.run.run import Run
from game.ui.battle_controller import BattleController, get_player_sprite
from game.ui.context import UiContext
from game.ui.widgets import theme
from game.ui.widgets.animation import compute_fade
from game.ui.widgets.core import Ui
from gpu.color import scale_alpha

_SCENE_SECONDS = 30
_SKIPPED_TICKS = 180
"""The ticks fast-forwarded before a scene fades in, so that it opens on a fight instead of an empty arena."""
_SKIPPED_TICKS_PER_FRAME = 15
_VIEW_SIZE = (1280, 720)
_CAMERA_OFFSET_X = 250
"""The player appears this many world units right of the screen's centre, clear of the menu."""
_CAMERA_FOLLOW_RATE = 0.03
_ENEMY_HEALTH_SCALE = 0.06
"""Compensates for the levels and relics that a player would have by the scene's wave."""


class AttractScene(Schema):
    wave: int
    wands: list[Wand]


class AttractMode:
    def __init__(self, context: UiContext) -> None:
        self._context = context
        self._scenes = cycle(read_json_file(RootModel[list[AttractScene]], get_assets_directory() / "demo.json").root)
        self._start_next_scene()

    def draw(self, ui: Ui) -> None:
        if self._run.phase is not RunPhase.WAVE or self._run.battle.tick >= to_ticks(_SCENE_SECONDS):
            self._start_next_scene()
        battle = self._run.battle
        is_skipping = battle.tick < _SKIPPED_TICKS
        due_ticks = range(_SKIPPED_TICKS_PER_FRAME) if is_skipping else self._controller.timestep.consume_ticks(ui.dt)
        for _ in due_ticks:
            battle.player_unit.invulnerable_until_tick = NEVER  # damage would flash the title screen red
            self._run.step(self._bot.compute_input())
            self._controller.update_presentation(battle)
        follow_fraction = 1 if battle.tick <= _SKIPPED_TICKS else min(_CAMERA_FOLLOW_RATE * ui.dt / DT, 1)
        player_position = complex(battle.player_unit.x, battle.player_unit.y)
        self._camera_center += (player_position - self._camera_center) * follow_fraction
        camera = self._controller.view.camera
        camera.set_fixed_view(self._camera_center.real - _CAMERA_OFFSET_X, self._camera_center.imag, *_VIEW_SIZE)
        self._controller.draw(ui, battle)
        opacity = compute_fade((battle.tick - _SKIPPED_TICKS) * DT, _SCENE_SECONDS - _SKIPPED_TICKS * DT, 0.5)
        if opacity < 1:
            ui.canvas.draw_rect(*ui.area.xywh, scale_alpha(theme.BACKGROUND, 1 - opacity))

    def _start_next_scene(self) -> None:
        scene = next(self._scenes)
        progress = RunProgress(setup=RunSetup(seed=scene.wave), wave=scene.wave, wands=scene.wands)
        self._run = Run(self._context.model, progress, ReplayRecorder(""))
        self._run.battle.state.wave.health_scale *= _ENEMY_HEALTH_SCALE
        self._bot = BOT_FACTORIES["good"](self._run)
        self._controller = BattleController(self._context, get_player_sprite(self._run), audible=False)
        self._camera_center = 0j
