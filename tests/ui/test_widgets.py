import pytest

from game.ui.dialog import ask_confirmation
from game.ui.page import draw_page
from game.ui.screen import Screen
from game.ui.widgets import theme
from game.ui.widgets.controls import draw_button, draw_selector, draw_slider, draw_tabs, draw_tile, draw_toggle
from game.ui.widgets.geometry import Rect
from game.ui.widgets.input_state import Action
from game.ui.widgets.primitives import draw_panel
from game.ui.widgets.scrolling import begin_scroll_area
from game.ui.widgets.tooltip import TooltipContent, TooltipLine, show_tooltip
from tests.ui.driver import UiDriver


class WidgetSampleScreen(Screen):
    """A screen with each kind of widget, which stores their values."""

    is_on = False
    slider_value = 0.5
    option_index = 0
    tab_index = 0
    activation_count = 0
    last_drop = None
    tile_count = 60

    def draw(self, ui):
        body, header = draw_page(ui, self, "Widgets")
        self.tab_index = draw_tabs(ui, "tabs", header, ["One", "Two", "Three"], self.tab_index)
        left, right = body.split_columns(2, theme.PADDING)
        form = draw_panel(ui, left, "Form")
        self.is_on = draw_toggle(ui, "toggle", form.cut_top(ui.row_height, 6), "Toggle", self.is_on)
        self.slider_value = draw_slider(ui, "slider", form.cut_top(ui.row_height, 6), "Slider", self.slider_value)
        self.option_index = draw_selector(
            ui, "selector", form.cut_top(ui.row_height, 6), "Selector", ["Low", "Mid", "High"], self.option_index
        )
        buy_rect, locked_rect = form.cut_top(ui.row_height).split_columns(2, 10)
        if draw_button(ui, "buy", buy_rect, "18", sprite="pickup_gold", primary=True, default=True):
            self.activation_count += 1
        if draw_button(ui, "locked", locked_rect, "Locked", enabled=False):
            self.activation_count += 1
        with begin_scroll_area(ui, "grid", draw_panel(ui, right, "Grid")) as column:
            for index, cell in enumerate(column.cut_grid(self.tile_count, 84, 84, 10)):
                color = theme.RARITY_COLORS[index % 4]
                response = draw_tile(ui, ("tile", index), cell, "ui_bomb", color, caption="Bomb", draggable=index < 2)
                if response.is_focused:
                    lines = [TooltipLine("Clears bullets."), TooltipLine("Mana", "8")]
                    show_tooltip(ui, cell, TooltipContent("Bomb", "Rare", lines, "ui_bomb", color))
        self.last_drop = ui.focus.drop or self.last_drop


@pytest.fixture
def driver():
    driver = UiDriver()
    driver.open_screen(WidgetSampleScreen(driver.context))
    return driver


def test_navigation_reaches_every_widget_and_scrolls_it_into_view(driver):
    assert driver.find_layout_errors() == []
    assert driver.focus.key == "buy"
    for key in list(driver.focus.targets):
        driver.navigate_to(key)
        driver.finish_animations()
        target = driver.focus.targets[key]
        assert target.visible_rect.h == pytest.approx(target.rect.h)


def test_widgets_respond_to_actions(driver):
    for key, action in [("toggle", Action.CONFIRM), ("slider", Action.RIGHT), ("selector", Action.LEFT)]:
        driver.navigate_to(key)
        driver.press_actions(action)
    driver.press_actions(Action.NEXT_TAB)
    screen = driver.top_screen
    assert (screen.is_on, screen.slider_value, screen.option_index, screen.tab_index) == (True, 0.55, 2, 1)


def test_widgets_respond_to_the_pointer(driver):
    for key in ("toggle", "selector", "buy", "locked", ("tabs", 2)):
        driver.click_widget(key)
    driver.drag_widget("slider", (1270, 10))
    driver.drag_widget(("tile", 0), "buy")
    screen = driver.top_screen
    assert (screen.is_on, screen.slider_value, screen.activation_count, screen.tab_index) == (True, 1, 1, 2)
    assert screen.option_index != 0
    assert screen.last_drop == (("tile", 0), "buy")
    assert "ui_error" in driver.context.audio.played_sounds


def test_swipe_scrolls_without_activating_a_widget(driver):
    x, y = driver.focus.targets["tile", 15].rect.center
    driver.drag_widget((x, y), (x, y - 100))
    assert driver.focus.targets["tile", 15].rect.center[1] == pytest.approx(y - 100, abs=1)
    assert "ui_confirm" not in driver.context.audio.played_sounds


def test_click_and_confirm_in_one_frame_activate_once(driver):
    driver.move_pointer("buy")
    driver.pointer.press_position = driver.pointer.position
    driver.pointer.is_released = True
    driver.run_frame(Action.CONFIRM, Action.CONFIRM)
    driver.finish_animations()
    assert driver.top_screen.activation_count == 1


def test_dialog_is_modal_and_defaults_to_cancel(driver):
    screen = driver.top_screen
    confirmations = []
    for actions, expected in [([Action.BACK], []), ([Action.CONFIRM], []), ([Action.LEFT, Action.CONFIRM], [1])]:
        ask_confirmation(driver.context, "Sure?", "It cannot be undone.", "Yes", lambda: confirmations.append(1))
        driver.finish_animations()
        driver.press_actions(*actions)
        assert (driver.top_screen, confirmations, screen.activation_count) == (screen, expected, 0)


def test_focus_moves_to_the_nearest_widget_when_the_focused_one_is_removed(driver):
    driver.navigate_to(("tile", 3))
    driver.top_screen.tile_count = 3
    driver.finish_animations()
    assert driver.focus.key == ("tile", 2)


def test_layout_check_detects_clipping_overlap_and_offscreen_widgets():
    class InvalidLayoutScreen(Screen):
        def draw(self, ui):
            ui.draw_label(Rect(0, 0, 40, 20), "Far too long for its box")
            ui.draw_label(Rect(0, 100, 200, 20), "Over")
            ui.draw_label(Rect(10, 105, 200, 20), "Under")
            draw_button(ui, "outer", Rect(300, 300, 200, 200), "")
            draw_button(ui, "inner", Rect(390, 390, 20, 20), "")
            draw_button(ui, "offscreen", Rect(1270, 300, 200, 200), "")

    driver = UiDriver()
    driver.open_screen(InvalidLayoutScreen(driver.context))
    assert {error.split(":")[0] for error in driver.find_layout_errors()} >= {"clipped", "overlap", "off the screen"}
