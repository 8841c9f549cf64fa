"""The second press of a double click must not activate a widget on a screen that the first press revealed."""

import pytest

from game.ui.screens.run import start_run
from game.ui.screens.settings import SettingsScreen
from game.ui.screens.title import TitleScreen
from game.ui.widgets.input_state import Action
from tests.ui.driver import UiDriver


def click_again(driver, delay_seconds):
    driver.run_frame(dt=delay_seconds)
    driver.pointer.press_position = driver.pointer.position
    driver.pointer.is_down = True
    driver.run_frame(pressed_inputs=["mouse:1"])
    driver.pointer.is_down = False
    driver.pointer.is_released = True
    driver.run_frame()
    driver.run_frame()


def click_top_edge(driver, key):
    """Click near the widget's top edge, where footer buttons overlap the title screen's Quit item."""
    rect = driver.focus.targets[key].rect
    driver.click_widget((rect.center[0], rect.y + 6))


@pytest.fixture
def driver():
    driver = UiDriver()
    driver.open_screen(TitleScreen(driver.context))
    return driver


@pytest.mark.parametrize("menu_item", ["play", "range", "codex", "unlocks", "leaderboard", "replays", "settings"])
def test_double_click_opens_or_closes_only_one_screen(driver, menu_item):
    for key, expected_depth in ((menu_item, 2), ("back", 1)):
        click_top_edge(driver, key)
        focused_key = driver.focus.key
        click_again(driver, 0.12)
        assert len(driver.context.stack.screens) == expected_depth
        assert expected_depth == 1 or focused_key in (None, driver.focus.key)
        driver.finish_animations()


def test_double_click_to_leave_the_summary_does_not_quit(driver):
    start_run(driver.context, driver.context.career.create_setup(seed=1))
    driver.top_screen.abandon_run()
    driver.finish_animations()
    click_top_edge(driver, "title")
    click_again(driver, 0.12)
    assert [type(screen) for screen in driver.context.stack.screens] == [TitleScreen]


def test_rebinding_ignores_a_double_click_but_accepts_a_later_click(driver):
    driver.open_screen(SettingsScreen(driver.context))
    driver.click_widget(("tabs", 4))
    driver.click_widget((Action.DASH, False))
    click_again(driver, 0.12)
    assert not driver.context.settings.bindings
    click_again(driver, 0.5)
    assert driver.context.settings.bindings["dash"][0] == "mouse:1"
