"""Random input from every device must not crash the editor, or create or destroy cards."""

import random

from game.run.progress import RunPhase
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

ACTIONS = [Action.UP, Action.DOWN, Action.LEFT, Action.RIGHT, Action.CONFIRM, Action.CONFIRM, Action.SECONDARY]
ACTIONS += [Action.UNDO, Action.REDO, Action.NEXT_TAB, Action.TERTIARY]
WANDS = (
    build_linear_wand(SPARK, ON_HIT, LOOP, SPARK),
    build_wand("circuit_core_diamond", SPARK, ON_END, SPARK, DAMAGE_PLUS, SPARK),
)
FRAME_COUNT = 300


def run_random_frame(driver, rng):
    """Run one frame of random pointer and button input."""
    pointer = driver.pointer
    visible_rects = [rect for target in driver.focus.targets.values() if (rect := target.visible_rect)]
    driver.device = rng.choice(list(InputDevice))
    if visible_rects and rng.random() < 0.7:
        pointer.position = rng.choice(visible_rects).center
        pointer.has_moved = True
    if pointer.is_down:
        pointer.is_released = rng.random() < 0.5
        pointer.is_down = not pointer.is_released
    elif rng.random() < 0.6:
        pointer.press_position = pointer.position
        pointer.is_down = rng.random() < 0.6
        pointer.is_released = not pointer.is_down
    driver.run_frame(*rng.sample(ACTIONS, rng.choice((0, 0, 0, 1, 2))), dt=0.004)


def test_random_input_in_the_shop_conserves_cards(driver):
    rng = random.Random(1)
    inventory = {
        "bag": [DAMAGE_PLUS, HOMING, LOOP, ON_END] * 3,
        "cores": ["matrix_core_3x3", "linear_core_t1"],
        "gold": 3000,
    }
    screen = open_intermission(driver, *WANDS, **inventory)
    run = screen.run
    for _ in range(FRAME_COUNT):
        run.progress.phase = RunPhase.SHOP
        cards_before = run.inventory.count_cards()
        gold = run.gold
        run_random_frame(driver, rng)
        cards_after = run.inventory.count_cards()
        assert (
            cards_after == cards_before or run.gold != gold or any(card.tier > 1 for card in cards_after - cards_before)
        )
    assert len(run.build_replay().entries) > 10


def test_random_input_in_the_range_does_not_crash(driver):
    rng = random.Random(1)
    screen = driver.open_screen(RangeScreen(driver.context))
    screen.editor_model.apply_edit(WANDS)
    for _ in range(FRAME_COUNT):
        if not driver.context.stack.screens:
            driver.open_screen(screen)
        screen.is_editing = True
        run_random_frame(driver, rng)
    assert screen.editor_model.revision > 3
