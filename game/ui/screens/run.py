"""The screen of an active run: it plays the battles and opens the screens between them."""

from collections.abc import Callable
from datetime import datetime

from game.audio.music_schema import MusicMood
from game.run import commands
from game.run.progress import RunPhase, RunSetup
from game.run.run import Run
from game.ui.battle_controller import BattleController, get_player_sprite
from game.ui.context import UiContext
from game.ui.dialog import ask_confirmation
from game.ui.hud.gauges import HudRunStatus, draw_relics
from game.ui.hud.messages import Banner, BattleTutorial
from game.ui.screen import Screen
from game.ui.screens.pause import PausableScreen, PauseScreen
from game.ui.screens.summary import SummaryScreen
from game.ui.screens.victory import VictoryScreen
from game.ui.shop.intermission import IntermissionScreen
from game.ui.widgets import theme
from game.ui.widgets.core import Ui

_TRANSITION_DELAY_SECONDS = 1.3
"""The delay from the end of a wave to the next screen, so that late battle input does not activate a widget."""
_SHOP_OPAQUE_SECONDS = 0.5
"""The time after that delay from which the shop hides the battle, so that only the floor is drawn."""


def start_run(context: UiContext, setup: RunSetup) -> None:
    context.stack.push(RunScreen(context, context.career.start_run(setup, context.integrator)))


def request_run(context: UiContext, setup: RunSetup, before_start: Callable[[], None] = lambda: None) -> None:
    """Call `before_start` and start a run, after a confirmation if that would replace a saved run."""

    def start() -> None:
        before_start()
        start_run(context, setup)

    strings = context.strings
    if saved_run := context.career.get_saved_progress():
        text = strings("characters.replace.text", wave=saved_run.wave)
        ask_confirmation(context, strings("characters.replace"), text, strings("characters.start"), start)
    else:
        start()


class RunScreen(PausableScreen):
    def __init__(self, context: UiContext, run: Run) -> None:
        super().__init__(context)
        self.run = run
        self.controller = BattleController(context, get_player_sprite(run))
        self._tutorial = BattleTutorial(context)
        self._transition_delay = 0.0
        self._phase_screen: Screen | None = None
        self._screenshot_name = ""

    def begin_frame(self) -> None:
        """Keep the screen for the run's current phase above this one, and update the music."""
        run = self.run
        stack = self.context.stack
        if run.progress.auto_slot != self.context.settings.auto_slot:
            run.send_command(commands.AutoSlotCommand(self.context.settings.auto_slot))
        screen_types = {RunPhase.WAVE: type(None), RunPhase.VICTORY: VictoryScreen, RunPhase.OVER: SummaryScreen}
        expected_type = screen_types.get(run.phase, IntermissionScreen)
        if self._transition_delay <= 0 and type(self._phase_screen) is not expected_type:
            stack.clear(above=self)
            self._phase_screen = self._create_phase_screen()
            if self._phase_screen:
                stack.push(self._phase_screen)
        if run.phase is RunPhase.WAVE:
            self.controller.update_music(run.battle, is_paused=stack.top is not self)
        else:
            end_mood = MusicMood.VICTORY if run.progress.won else MusicMood.DEFEAT
            self.context.audio.set_mood(end_mood if run.phase in screen_types else MusicMood.SHOP, run.wave)

    def update(self, ui: Ui) -> None:
        run = self.run
        hud = self.controller.get_hud(run.battle)
        if run.phase is not RunPhase.WAVE:
            self._transition_delay -= ui.dt
            if hud.banner:
                hud.banner.age += ui.dt
            return
        if run.battle.tick == 0:
            ui.play_sound("wave_start")
        hud.tutorial = self._tutorial
        if self.controller.run_ticks(ui, run.battle, run.step):
            self.context.stack.push(PauseScreen(self.context))
        elif run.phase is not RunPhase.WAVE:
            self._end_battle()

    def draw_background(self, ui: Ui) -> bool:
        battle = self.run.battle
        view = self.controller.view
        if (
            isinstance(self._phase_screen, IntermissionScreen)
            and view.get_renderers(battle).seconds_since_end > _TRANSITION_DELAY_SECONDS + _SHOP_OPAQUE_SECONDS
        ):
            view.draw_floor(ui.draw_list.scene, battle)
        else:
            self.controller.draw(ui, battle)
        return True

    def draw(self, ui: Ui) -> None:
        run = self.run
        self.controller.draw_hud(ui, run.battle, HudRunStatus(run.gold, run.level, run.level_fraction))
        if run.phase is RunPhase.OVER:
            draw_relics(ui, self.context, run.progress.relics)

    def go_back(self) -> None:
        """Ignore `Action.BACK`; `Action.PAUSE` opens the menu."""

    def on_close(self) -> None:
        self.context.career.close_run(self.run)

    def restart_run(self) -> None:
        context = self.context
        setup = self.run.progress.setup
        self.run.send_command(commands.RetireCommand())
        self.exit_to_title()
        if not setup.daily:
            setup = context.career.create_setup(setup.character, setup.danger, context.seed, setup.wand)
        start_run(context, setup)

    def abandon_run(self) -> None:
        self._transition_delay = 0
        self.run.send_command(commands.RetireCommand())

    def _end_battle(self) -> None:
        run = self.run
        hud = self.controller.get_hud(run.battle)
        self._transition_delay = _TRANSITION_DELAY_SECONDS
        hud.tutorial = None
        hud.banner = None
        if run.phase in (RunPhase.OVER, RunPhase.VICTORY):
            self._screenshot_name = f"screenshots/{datetime.now():%Y-%m-%d_%H-%M-%S}_wave_{run.wave}.png"
            self.context.request_screenshot(self._screenshot_name)
        else:
            hud.banner = Banner(self.context.strings("hud.cleared"), "", theme.GOLD, _TRANSITION_DELAY_SECONDS + 0.3)

    def _create_phase_screen(self) -> Screen | None:
        match self.run.phase:
            case RunPhase.WAVE:
                return None
            case RunPhase.VICTORY:
                return VictoryScreen(self.context, self.run)
            case RunPhase.OVER:
                return SummaryScreen(self.context, self, self._screenshot_name)
        return IntermissionScreen(self.context, self.run)
