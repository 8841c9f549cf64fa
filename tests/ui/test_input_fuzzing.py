"""Fuzzes the screens with seeded random input."""

import random
from collections import Counter

import pytest

from game.core.records import set_fields
from game.run import commands
from game.run.progress import RunPhase
from game.ui.screens.run import RunScreen
from game.ui.screens.title import TitleScreen
from game.ui.widgets.input_state import Action, InputDevice
from tests.ui.driver import UiDriver

WINDOW_SIZES = [(1280, 720), (640, 360), (2560, 1080), (900, 1400)]
INPUT_NAMES = ["key:w", "key:escape", "mouse:2", "pad:b", "pad:lt"]


def send_random_input(driver, frame_count, seed):
    """Run `frame_count` frames of random input. Return the number of frames per screen class name."""
    rng = random.Random(seed)
    context = driver.context
    frames_by_screen = Counter()
    context.seed = seed
    context.career.profile.embers = 300
    for _ in range(frame_count):
        if not context.stack.screens:
            driver.open_screen(TitleScreen(context))
        frames_by_screen[type(driver.top_screen).__name__] += 1
        if isinstance(driver.top_screen, RunScreen):
            _end_wave_randomly(driver.top_screen.run, rng)
        if rng.random() < 0.005:
            driver.size = rng.choice(WINDOW_SIZES)
            driver.device = rng.choice(list(InputDevice))
        _randomize_pointer(driver, rng)
        driver.run_frame(
            *rng.choices(list(Action), k=rng.choice([0, 1, 1, 3])),
            dt=rng.choice([0, 0.004, 0.016, 0.05]),
            move=(rng.uniform(-0.7, 0.7), rng.uniform(-0.7, 0.7)),
            aim=(0, rng.choice([0, 0, 1, -1])),
            pressed_inputs=rng.sample(INPUT_NAMES, rng.random() < 0.1),
            touches={rng.randrange(2): driver.pointer.position} if driver.device is InputDevice.TOUCH else {},
            is_interrupted=rng.random() < 0.002,
        )
    return frames_by_screen


def _end_wave_randomly(run, rng):
    if run.phase is RunPhase.WAVE and rng.random() < 0.2:
        if rng.random() < 0.15:
            run.send_command(commands.UseToolsCommand(wave=rng.choice([5, 20]), gold=200))
        set_fields(run.battle.state.wave, end_tick=run.battle.tick + 1, remaining_boss_count=0)


def _randomize_pointer(driver, rng):
    pointer = driver.pointer
    area = driver.ui.area
    widget_centers = [target.rect.center for target in driver.focus.targets.values() if target.visible_rect]
    if rng.random() < 0.6:
        random_point = rng.uniform(-9, area.w + 9), rng.uniform(-9, area.h + 9)
        pointer.position = rng.choice(widget_centers) if widget_centers and rng.random() < 0.8 else random_point
        pointer.has_moved = True
    sample = rng.random()
    if pointer.is_down:
        pointer.is_down = sample < 0.4
        pointer.is_released = sample >= 0.4
    elif sample < 0.3:
        pointer.press_position = pointer.position
        pointer.is_down = sample < 0.1
        pointer.is_released = sample >= 0.1
    pointer.is_secondary_pressed = sample > 0.95
    pointer.wheel_delta = rng.choice([0, 0, 0, -3, 3])


def return_to_title(driver):
    """Navigate to the title screen with directions, confirm, back and pause. Return whether that succeeded."""
    driver.pointer.is_down = False
    for attempt in range(60):
        if len(driver.context.stack.screens) <= 1:
            return True
        driver.run_frame(dt=2)
        driver.finish_animations()
        exit_key = next((key for key in ("pause.leave", "finish") if key in driver.focus.targets), None)
        if exit_key:
            driver.navigate_to(exit_key)
        driver.press_actions(Action.CONFIRM if exit_key else (Action.BACK, Action.PAUSE)[attempt % 2])
    return False


def test_random_input_does_not_crash_and_the_title_stays_reachable():
    driver = UiDriver()
    assert len(send_random_input(driver, 1000, seed=1)) >= 10
    assert return_to_title(driver)


@pytest.mark.soak
@pytest.mark.parametrize("seed", range(20))
def test_prolonged_random_input_does_not_crash_and_the_title_stays_reachable(seed):
    driver = UiDriver()
    for batch_index in range(5):
        send_random_input(driver, 1000, 5 * seed + batch_index)
        assert return_to_title(driver), f"the title screen is unreachable from {driver.top_screen}"
