"""Plays the game in a real window with only a virtual gamepad. Arguments: `start` or `resume`, seed, offer index."""

import json
import sys

from game.app.main_loop import MainLoop
from game.cli.main import main
from game.run.progress import RunPhase
from game.ui.screens.run import RunScreen
from game.ui.shop.intermission import IntermissionScreen
from game.ui.widgets.input_state import Action
from tests.app.test_input import GAMEPAD_BUTTONS, VirtualGamepad
from tests.ui.driver import UiDriver


class GamepadDriver(UiDriver):
    """Drives the real main loop with a fixed `dt` of 0.1 seconds, independent of the time a frame takes."""

    def __init__(self, loop):
        self.loop = loop
        self.context = loop.context
        self.gamepad = VirtualGamepad()
        self.finish_animations()

    @property
    def run(self):
        return next(screen.run for screen in self.context.stack.screens if isinstance(screen, RunScreen))

    def run_frame(self, dt=0.1):
        self.loop.run_frame(0.1)
        self.ui = self.loop.ui

    def press_actions(self, *actions):
        for action in actions:
            for is_down in (1, 0):
                self.gamepad.set_button(GAMEPAD_BUTTONS[action], is_down)
                self.run_frame()

    def activate_widget(self, key):
        self.navigate_to(key)
        self.press_actions(Action.CONFIRM)

    def wait_until(self, condition):
        for _ in range(1000):
            if condition():
                return
            self.run_frame()
        raise AssertionError(f"timed out after 1000 frames on {self.top_screen}")


def start_run(driver):
    driver.press_actions(Action.CONFIRM, Action.CONFIRM)
    driver.wait_until(lambda: isinstance(driver.top_screen, IntermissionScreen))
    run = driver.run
    while run.phase is not RunPhase.SHOP:
        driver.press_actions(Action.CONFIRM)
    driver.finish_animations()
    driver.activate_widget(("buy", int(sys.argv[3])))
    driver.press_actions(Action.CONFIRM)
    driver.activate_widget("next")
    driver.wait_until(lambda: run.wave == 2 and run.battle.state.damage_stats.get_slot_totals(0)[2] > 0)
    driver.press_actions(Action.PAUSE)
    driver.activate_widget("pause.leave")
    return run


def resume_run(driver):
    driver.activate_widget("continue")
    return driver.run


if __name__ == "__main__":

    def run_script(loop):
        run = {"start": start_run, "resume": resume_run}[sys.argv[1]](GamepadDriver(loop))
        print(json.dumps([run.wave, [slot.spell_id for slot in run.progress.wands[0].slots]]))

    MainLoop.run = run_script
    sys.exit(main(["--size", "480x270", "--seed", sys.argv[2]]))
