"""Sends real SDL events and virtual gamepad input through `InputReader` to the screens. Only the window is fake."""

import ctypes
import itertools
import math

import pygame
import pytest

from game.app.input import InputReader
from game.app.window import _load_sdl_library
from game.run.commands import BAG_INDEX, CardLocation
from game.run.progress import OwnedCard, RunPhase, RunSetup, ShopOffer
from game.run.run import create_run
from game.state.player import InputButton
from game.ui import bindings
from game.ui.hud.touch import get_button_rects
from game.ui.screens.pause import PauseScreen
from game.ui.screens.run import RunScreen
from game.ui.screens.settings import SettingsScreen
from game.ui.screens.title import TitleScreen
from game.ui.widgets.input_state import Action, InputDevice
from gpu.draw_list import DrawList
from tests.app.saves import FIRST_OFFER_ID
from tests.ui.driver import UiDriver, get_shared_sprite_cache
from tests.ui.screen_traversal import end_wave, run_battle

GAMEPAD_BUTTONS = {
    Action.UP: pygame.CONTROLLER_BUTTON_DPAD_UP,
    Action.DOWN: pygame.CONTROLLER_BUTTON_DPAD_DOWN,
    Action.LEFT: pygame.CONTROLLER_BUTTON_DPAD_LEFT,
    Action.RIGHT: pygame.CONTROLLER_BUTTON_DPAD_RIGHT,
    Action.CONFIRM: pygame.CONTROLLER_BUTTON_A,
    Action.BACK: pygame.CONTROLLER_BUTTON_B,
    Action.PAUSE: pygame.CONTROLLER_BUTTON_START,
    Action.NEXT_TAB: pygame.CONTROLLER_BUTTON_RIGHTSHOULDER,
}


class VirtualGamepad:
    """An SDL virtual game controller."""

    def __init__(self):
        self.sdl = _load_sdl_library()
        self.sdl.SDL_JoystickOpen.restype = ctypes.c_void_p
        self.device_index = self.sdl.SDL_JoystickAttachVirtual(1, 6, 15, 0)
        self.handle = ctypes.c_void_p(self.sdl.SDL_JoystickOpen(self.device_index))
        for trigger in (pygame.CONTROLLER_AXIS_TRIGGERLEFT, pygame.CONTROLLER_AXIS_TRIGGERRIGHT):
            self.set_axis(trigger, -1)

    def set_button(self, button, is_down):
        self.sdl.SDL_JoystickSetVirtualButton(self.handle, button, is_down)

    def set_axis(self, axis, fraction):
        self.sdl.SDL_JoystickSetVirtualAxis(self.handle, axis, ctypes.c_int16(int(fraction * 32767)))

    def detach_device(self):
        self.sdl.SDL_JoystickDetachVirtual(self.device_index)
        self.sdl.SDL_JoystickClose(self.handle)


class SdlInputDriver(UiDriver):
    """Drives the UI with SDL events. It also acts as the `Window` that `InputReader` queries."""

    is_focused = True
    pixel_ratio = 1
    gamepad = None

    def __init__(self):
        super().__init__()
        self.input_reader = InputReader(self)

    def to_pixels(self, position):
        return position[0] * self.pixel_ratio, position[1] * self.pixel_ratio

    def get_key_label(self, scancode):
        return "Z" if scancode == pygame.KSCAN_W else ""

    def run_frame(self, dt=1 / 60):
        draw_list = DrawList(get_shared_sprite_cache(), self.size)
        self.input_state = self.input_reader.read(pygame.event.get(), draw_list, self.context.settings, dt)
        self.ui = self.context.run_frame(draw_list, self.input_state, dt)

    def post_event(self, event_type, **fields):
        pygame.event.post(pygame.event.Event(event_type, fields))
        self.run_frame()
        self.run_frame()

    def press_actions(self, *actions):
        for action in actions:
            for is_down in (1, 0):
                self.gamepad.set_button(GAMEPAD_BUTTONS[action], is_down)
                self.run_frame()

    def connect_gamepad(self):
        self.gamepad = VirtualGamepad()
        self.run_frame()

    def post_touch(self, event_type, finger_id, x, y):
        self.post_event(event_type, finger_id=finger_id, x=x / 1280, y=y / 720)

    def start_battle(self):
        self.open_screen(RunScreen(self.context, create_run(self.context.model, RunSetup(seed=1))))
        return self.top_screen.run.battle


@pytest.fixture
def driver(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame.display.init()
    driver = SdlInputDriver()
    yield driver
    if driver.gamepad:
        driver.gamepad.detach_device()
    pygame.display.quit()


def get_player_speed(battle):
    return math.hypot(battle.player_unit.vx, battle.player_unit.vy)


def test_keys_bind_by_scancode_and_are_labeled_by_layout(driver):
    battle = driver.start_battle()
    driver.post_event(pygame.KEYDOWN, scancode=pygame.KSCAN_W, key=pygame.K_z)
    driver.post_event(pygame.KEYDOWN, scancode=pygame.KSCAN_D, key=pygame.K_d)
    assert battle.player_unit.vx > 0 > battle.player_unit.vy
    assert get_player_speed(battle) == pytest.approx(300, abs=1)
    assert driver.input_state.action_labels[Action.MOVE_UP] == "Z"


def test_rebinding_replaces_old_key(driver):
    driver.context.change_settings(bindings=bindings.rebind_action({}, Action.MOVE_LEFT, "key:h"))
    battle = driver.start_battle()
    driver.post_event(pygame.KEYDOWN, scancode=pygame.KSCAN_A)
    assert get_player_speed(battle) == 0
    driver.post_event(pygame.KEYDOWN, scancode=pygame.KSCAN_H)
    assert battle.player_unit.vx < 0


@pytest.mark.parametrize("loses_focus", [False, True])
def test_input_released_while_paused_is_not_held_after_resume(driver, loses_focus):
    battle = driver.start_battle()
    driver.connect_gamepad()
    driver.gamepad.set_axis(pygame.CONTROLLER_AXIS_LEFTY, 1)
    driver.post_event(pygame.KEYDOWN, scancode=pygame.KSCAN_D)
    assert min(battle.player_unit.vx, battle.player_unit.vy) > 0
    if loses_focus:
        driver.post_event(pygame.WINDOWFOCUSLOST)  # the key is released in another window, so no KEYUP arrives
    else:
        driver.press_actions(Action.PAUSE)
        driver.post_event(pygame.KEYUP, scancode=pygame.KSCAN_D)
    assert isinstance(driver.top_screen, PauseScreen)
    driver.gamepad.set_axis(pygame.CONTROLLER_AXIS_LEFTY, 0.15)
    driver.press_actions(Action.PAUSE)
    driver.finish_animations()
    assert isinstance(driver.top_screen, RunScreen)
    assert get_player_speed(battle) == 0


def test_gamepad_disconnect_pauses_and_new_gamepad_resumes(driver):
    driver.connect_gamepad()
    battle = driver.start_battle()
    driver.gamepad.set_button(GAMEPAD_BUTTONS[Action.UP], 1)
    driver.run_frame()
    driver.gamepad.detach_device()
    driver.finish_animations()
    assert isinstance(driver.top_screen, PauseScreen)
    driver.connect_gamepad()
    driver.press_actions(Action.BACK)
    driver.gamepad.set_axis(pygame.CONTROLLER_AXIS_LEFTX, -1)
    driver.gamepad.set_axis(pygame.CONTROLLER_AXIS_RIGHTY, 1)
    driver.finish_animations()
    player = battle.player_unit
    assert (player.vx, player.vy, player.facing_y) == pytest.approx((-300, 0, 1), abs=0.01)
    assert battle.state.player.is_firing
    assert driver.input_state.action_labels[Action.DASH] == "A"


@pytest.mark.parametrize("menu_key", ["play", "settings", "replays", None])
def test_gamepad_can_focus_every_widget(driver, menu_key):
    driver.connect_gamepad()
    driver.open_screen(TitleScreen(driver.context))
    if menu_key:
        driver.navigate_to(menu_key)
        driver.press_actions(Action.CONFIRM)
    for _ in range(5 if menu_key == "settings" else 1):
        driver.finish_animations()
        first_key = driver.focus.key
        for key in list(driver.focus.targets):
            if menu_key == "play":  # the visible cards depend on the focused character
                driver.navigate_to(first_key)
            driver.navigate_to(key)
            assert driver.focus.key == key
        driver.press_actions(Action.NEXT_TAB)


def test_gamepad_can_play_buy_equip_quit_and_resume(driver):
    def activate_widget(key):
        driver.finish_animations()
        driver.navigate_to(key)
        driver.press_actions(Action.CONFIRM)

    driver.connect_gamepad()
    driver.context.seed = 1
    driver.open_screen(TitleScreen(driver.context))
    activate_widget("play")
    activate_widget("start")
    run = driver.top_screen.run
    end_wave(driver, run)
    while run.phase is RunPhase.LEVEL_UP:
        driver.run_frame(dt=2)
        activate_widget(("choice", 0))
    run.progress.gold = 100
    run.progress.offers[0] = ShopOffer(id=FIRST_OFFER_ID)
    activate_widget(("buy", 0))
    driver.press_actions(Action.BACK, Action.NEXT_TAB)
    activate_widget(CardLocation(BAG_INDEX, run.progress.bag.index(OwnedCard(id=FIRST_OFFER_ID))))
    activate_widget(CardLocation(0, 3))
    activate_widget("next")
    run_battle(driver, 10, until=lambda: run.battle.state.damage_stats.get_slot_totals(0)[3])
    assert run.battle.state.damage_stats.get_slot_totals(0)[3] > 0
    driver.press_actions(Action.PAUSE)
    activate_widget("pause.leave")
    activate_widget("continue")
    assert (driver.top_screen.run.wave, driver.top_screen.run.progress.wands) == (2, run.progress.wands)


@pytest.mark.parametrize(
    "devices", list(itertools.combinations_with_replacement(["key", "mouse", "gamepad", "finger"], 2)), ids=str
)
def test_two_confirms_in_one_frame_activate_once(driver, devices):
    driver.connect_gamepad()
    driver.open_screen(SettingsScreen(driver.context))
    driver.navigate_to("auto_aim")
    driver.finish_animations()
    x, y = driver.focus.targets["auto_aim"].rect.center
    events_by_device = {
        "key": (pygame.KEYDOWN, pygame.KEYUP, {"scancode": pygame.KSCAN_RETURN}),
        "mouse": (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP, {"pos": (x, y), "button": 1, "touch": False}),
        "gamepad": (
            pygame.CONTROLLERBUTTONDOWN,
            pygame.CONTROLLERBUTTONUP,
            {"button": GAMEPAD_BUTTONS[Action.CONFIRM], "instance_id": 0},
        ),
        "finger": (pygame.FINGERDOWN, pygame.FINGERUP, {"finger_id": 1, "x": x / 1280, "y": y / 720}),
    }
    for *event_types, fields in map(events_by_device.get, devices):
        for event_type in event_types:
            pygame.event.post(pygame.event.Event(event_type, fields))
    driver.finish_animations()
    assert not driver.context.settings.auto_aim


def test_held_stick_repeats_in_menu(driver):
    driver.connect_gamepad()
    driver.open_screen(TitleScreen(driver.context))
    widget_keys = list(driver.focus.targets)
    start_index = widget_keys.index(driver.focus.key)
    driver.gamepad.set_axis(pygame.CONTROLLER_AXIS_LEFTY, 1)
    focus_offsets = []
    for _ in range(5):
        driver.run_frame(dt=0.1)
        focus_offsets.append(widget_keys.index(driver.focus.key) - start_index)
    assert focus_offsets == [1, 1, 1, 1, 2]


@pytest.mark.parametrize(
    ("size", "pixel_ratio"), [((1280, 720), 1), ((2560, 1440), 2), ((1000, 1400), 1), ((3440, 1440), 2)]
)
def test_held_mouse_button_aims_at_pointer(driver, size, pixel_ratio):
    driver.size = size
    driver.pixel_ratio = pixel_ratio
    battle = driver.start_battle()
    assert battle.player_input.buttons & InputButton.AUTO_AIM
    x, y = driver.top_screen.controller.view.camera.world_to_screen(200, -100)
    driver.post_event(pygame.MOUSEBUTTONDOWN, pos=(x / pixel_ratio, y / pixel_ratio), button=1, touch=False)
    assert (battle.player_input.aim_x, battle.player_input.aim_y) == (200, -100)
    assert battle.player_input.buttons == InputButton.FIRE | InputButton.AUTO_FIRE


def test_multitouch_moves_aims_dashes_and_pauses(driver):
    battle = driver.start_battle()
    driver.post_touch(pygame.FINGERDOWN, 7, 200, 500)
    driver.post_touch(pygame.FINGERMOTION, 7, 235, 500)
    assert (battle.player_unit.vx, battle.player_unit.vy) == pytest.approx((150, 0), abs=3)
    driver.post_touch(pygame.FINGERDOWN, 8, 900, 400)
    driver.post_touch(pygame.FINGERMOTION, 8, 900, 200)
    assert battle.player_unit.facing_y == pytest.approx(-1)
    driver.post_touch(pygame.FINGERDOWN, 9, *get_button_rects(driver.ui)[Action.DASH].center)
    assert get_player_speed(battle) > 1000
    for finger_id in (7, 8, 9):
        driver.post_touch(pygame.FINGERUP, finger_id, 0, 0)
    driver.finish_animations()
    assert get_player_speed(battle) == 0
    for event_type in (pygame.FINGERDOWN, pygame.FINGERUP):
        driver.post_touch(event_type, 1, *get_button_rects(driver.ui)[Action.PAUSE].center)
    assert (type(driver.top_screen), driver.input_state.device) == (PauseScreen, InputDevice.TOUCH)
    for event_type in (pygame.FINGERDOWN, pygame.FINGERUP):
        driver.post_touch(event_type, 2, *driver.focus.targets["pause.resume"].rect.center)
    assert isinstance(driver.top_screen, RunScreen)
