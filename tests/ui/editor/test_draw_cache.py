"""The draw cache must produce the same frames and behavior as drawing everything in every frame."""

import random
from itertools import count

import pytest

from game.ui.editor.range import RangeScreen
from game.ui.widgets.input_state import Action, InputDevice
from tests.ui.editor.builders import (
    DAMAGE_PLUS,
    HOMING,
    LOOP,
    ON_END,
    ON_HIT,
    SPARK,
    build_linear_wand,
    build_wand,
    open_intermission,
)

WANDS = (
    build_linear_wand(DAMAGE_PLUS, SPARK, ON_HIT, LOOP, SPARK),
    build_wand("matrix_core_2x4", DAMAGE_PLUS, SPARK, None, None, SPARK, SPARK, ON_END),
)
ACTIONS = [Action.UP, Action.DOWN, Action.LEFT, Action.RIGHT, Action.CONFIRM, Action.UNDO, Action.TERTIARY]
SETTINGS_OVERRIDES = [
    {"language": "zh"},
    {"font_scale": 1.25},
    {"palette": "tritanopia"},
    {"language": "en", "font_scale": 1},
]
EXIT_KEYS = ("next", "pause", "back", "play", "examples")
FRAME_COUNT = 500


def open_page(driver, page):
    if page == "range":
        driver.open_screen(RangeScreen(driver.context)).editor_model.apply_edit(WANDS)
    else:
        inventory = {"bag": [DAMAGE_PLUS, HOMING, ON_END] * 3, "cores": ["linear_core_t1"], "gold": 900}
        open_intermission(driver, *WANDS, is_editing=page == "editor", **inventory)


def run_random_frame(driver, rng):
    """Run one frame of random input that is mostly idle or pointer motion."""
    pointer = driver.pointer
    pressed_actions = []
    sample = rng.random()
    visible_rects = [
        target.visible_rect
        for key, target in driver.focus.targets.items()
        if target.visible_rect and key not in EXIT_KEYS
    ]
    if sample < 0.16:
        driver.device = InputDevice.MOUSE
        pointer.position = rng.choice(visible_rects).center
        pointer.has_moved = True
    elif sample < 0.22:
        pointer.press_position = None if pointer.is_down else pointer.position
        pointer.is_released = pointer.is_down
        pointer.is_down = not pointer.is_down
    elif sample < 0.24:
        pointer.wheel_delta = rng.choice((-1, 1))
    elif sample < 0.28 and driver.focus.key not in EXIT_KEYS:
        driver.device = InputDevice.GAMEPAD
        pressed_actions = [rng.choice(ACTIONS)]
    elif sample < 0.29:
        driver.context.override_settings(**rng.choice(SETTINGS_OVERRIDES))
    return driver.run_frame(*pressed_actions, dt=rng.choice((0.016, 0.25)))


def iter_frame_snapshots(driver, page, seed, monkeypatch, is_cache_disabled):
    """Yield the texts, focus targets, sound count and geometry hash of each frame of a random session."""
    clock = count(step=0.002).__next__
    monkeypatch.setattr("game.ui.editor.evaluator.perf_counter", clock)
    monkeypatch.setattr("game.ui.editor.preview.perf_counter", clock)
    open_page(driver, page)
    rng = random.Random(seed)
    draw_cache = driver.ui.state.draw_cache
    for _ in range(FRAME_COUNT):
        if is_cache_disabled:
            draw_cache.clear()
        batches = run_random_frame(driver, rng).ui_canvas.get_batches()
        targets = [(key, target.visible_rect, target.is_draggable) for key, target in driver.focus.targets.items()]
        vertex_hash = hash(b"".join(batch.records for batch in batches))
        yield driver.texts, targets, len(driver.context.audio.played_sounds), vertex_hash


@pytest.mark.parametrize("seed", [1, *(pytest.param(seed, marks=pytest.mark.soak) for seed in range(2, 12))])
@pytest.mark.parametrize("page", ["shop", "editor", "range"])
def test_cached_frames_match_uncached_frames(create_driver, tmp_path, monkeypatch, page, seed):
    expected_frames = list(
        iter_frame_snapshots(
            create_driver(directory=tmp_path / "drawn"), page, seed, monkeypatch, is_cache_disabled=True
        )
    )
    cached_frames = iter_frame_snapshots(
        create_driver(directory=tmp_path / "played"), page, seed, monkeypatch, is_cache_disabled=False
    )
    for index, (frame, expected_frame) in enumerate(zip(cached_frames, expected_frames, strict=True)):
        assert frame == expected_frame, f"frame {index}"


def wait_until_cached(driver):
    """Run frames until the whole screen is replayed from the draw cache."""
    for _ in range(400):
        previous_entries = dict(driver.ui.state.draw_cache)
        driver.run_frame()
        if driver.ui.state.draw_cache["screen"] is previous_entries["screen"]:
            return
    raise AssertionError("the screen was still being redrawn after 400 frames")


def test_hovering_the_bag_does_not_redraw_the_board_or_offers(driver):
    open_intermission(driver)
    wait_until_cached(driver)
    driver.move_pointer("merge")
    wait_until_cached(driver)
    previous_entries = dict(driver.ui.state.draw_cache)
    driver.move_pointer("options")
    driver.run_frame()
    redrawn_keys = {key for key, entry in driver.ui.state.draw_cache.items() if entry is not previous_entries[key]}
    assert redrawn_keys == {"screen", "bag", ("button", "merge"), ("button", "options")}


def test_cached_screen_still_runs_the_preview_and_handles_clicks(driver):
    screen = open_intermission(driver)
    wait_until_cached(driver)
    tick = screen.editor_layout.preview.battle.tick
    gold = screen.run.gold
    for _ in range(30):
        driver.run_frame()
    assert screen.editor_layout.preview.battle.tick > tick + 20
    driver.click_widget(("buy", 0))
    assert screen.run.gold < gold
