import pytest

from game.run.progress import MAX_SEED
from game.ui.screens.character_select import CharacterSelectScreen
from game.ui.screens.seed_entry import SeedEntryScreen
from game.ui.widgets.input_state import Action
from tests.ui.driver import UiDriver


def test_run_uses_the_seed_entered_with_keys_and_buttons():
    driver = UiDriver()
    driver.open_screen(CharacterSelectScreen(driver.context))
    driver.click_widget("seed")
    driver.run_frame(pressed_inputs=["key:4", "key:kp_9", "key:backspace", "key:kp_0"])
    for key in ("7", "ok", "start"):
        driver.finish_animations()
        driver.click_widget(key)
    assert driver.top_screen.run.progress.setup.seed == 407


@pytest.mark.parametrize(
    ("pasted_text", "expected_seed"),
    [(f" {MAX_SEED}\n", MAX_SEED), (f"{MAX_SEED + 1}", 5), ("-1", 5), ("²", 5), ("9" * 9000, 5)],
    ids=["largest", "too large", "negative", "not decimal", "very long"],
)
def test_paste_accepts_only_a_valid_seed(pasted_text, expected_seed):
    driver = UiDriver()
    driver.context.seed = 5
    driver.context.clipboard.text = pasted_text
    driver.open_screen(SeedEntryScreen(driver.context))
    driver.click_widget("paste")
    driver.click_widget("ok")
    assert driver.context.seed == expected_seed
    assert len(driver.context.toasts.contents) == (1 if expected_seed == 5 else 0)


@pytest.mark.parametrize(("is_confirmed", "expected_seed"), [(True, None), (False, 5)])
def test_erasing_clears_the_seed_only_if_confirmed(is_confirmed, expected_seed):
    driver = UiDriver()
    driver.context.seed = 5
    driver.open_screen(SeedEntryScreen(driver.context))
    driver.click_widget("erase")
    driver.navigate_to("ok")
    driver.press_actions(Action.CONFIRM if is_confirmed else Action.BACK)
    assert driver.context.seed == expected_seed
