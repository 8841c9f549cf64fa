import pytest

from game.run.commands import BAG_INDEX, CardLocation
from game.run.progress import OwnedCard, RunPhase, UpgradeChoice
from game.sim.wand_report import CROWD_POSITIONS, WandReport
from game.ui.dialog import DialogScreen
from game.ui.formatting import format_compact
from game.ui.screens.pause import PauseScreen
from game.ui.screens.run import RunScreen
from game.ui.shop.offers import recommend_card_slot
from game.ui.widgets.input_state import Action, InputDevice
from tests.ui.editor.builders import (
    DAMAGE_PLUS,
    HOMING,
    SHOTGUN,
    SPARK,
    build_linear_wand,
    create_run,
    list_cards,
    open_intermission,
)

UPGRADE_CHOICES = [UpgradeChoice(id="gain_might", rarity="rare"), UpgradeChoice(id="gain_vigor")]


def test_two_presses_buy_and_slot_a_card_with_the_predicted_dps(driver):
    screen = open_intermission(driver)
    recommendation = recommend_card_slot(screen.editor, OwnedCard(id=SHOTGUN))
    while not (recommendation.dps_delta and recommendation.dps_delta.is_final):
        driver.run_frame(dt=0.2)
    offer_texts = driver.texts
    old_wand = screen.editor_model.wands[0]
    driver.press_actions(Action.CONFIRM, Action.CONFIRM)
    (new_wand,) = screen.editor_model.wands
    assert list_cards(new_wand) == [DAMAGE_PLUS, SPARK, SHOTGUN]
    assert screen.run.gold == 500 - screen.run.shop.compute_price(OwnedCard(id=SHOTGUN))
    bonuses = screen.editor_model.get_bonuses((new_wand,))
    old_dps, new_dps = (
        WandReport(screen.run.model, wand, *bonuses, dummy_positions=CROWD_POSITIONS).run_to_completion().dps
        for wand in (old_wand, new_wand)
    )
    assert f"+{format_compact(new_dps - old_dps)} DPS  {new_dps / old_dps - 1:+.0%}" in offer_texts


def test_dragging_an_offer_into_a_wand_buys_it_only_if_affordable(driver):
    screen = open_intermission(driver, gold=20)
    driver.drag_widget(("offer", 1), CardLocation(0, 1))
    driver.drag_widget(("offer", 0), CardLocation(0, 4))
    assert list_cards(screen.editor_model.wands[0]) == [DAMAGE_PLUS, DAMAGE_PLUS, SPARK]
    assert not any(screen.run.progress.bag)
    assert driver.context.toasts.contents[-1].title == "Not enough gold."


def test_touch_buys_an_offer_only_through_its_button(driver):
    driver.device = InputDevice.TOUCH
    screen = open_intermission(driver)
    driver.click_widget(("offer", 3))
    assert len(screen.editor_model.wands) == 1
    driver.click_widget(("buy", 3))
    assert (len(screen.editor_model.wands), screen.editor.wand_index) == (2, 1)


def test_touch_can_pause_in_the_shop(driver):
    driver.device = InputDevice.TOUCH
    driver.open_screen(RunScreen(driver.context, create_run()))
    driver.click_widget("pause")
    assert isinstance(driver.top_screen, PauseScreen)


def test_reroll_keeps_locked_offers(driver):
    progress = open_intermission(driver).run.progress
    driver.press_actions(Action.SECONDARY)
    driver.click_widget(("lock", 2))
    initial_offers = list(progress.offers)
    driver.press_actions(Action.TERTIARY)
    driver.click_widget("reroll")
    assert [old == new for old, new in zip(initial_offers, progress.offers)] == [True, False, True, False]
    assert progress.rerolls == 2


def test_three_copies_merge_into_the_one_in_the_wand(driver):
    screen = open_intermission(driver, bag=[DAMAGE_PLUS, HOMING, DAMAGE_PLUS])
    driver.click_widget("merge")
    assert screen.run.inventory.get_card(CardLocation(0, 0)) == OwnedCard(id=DAMAGE_PLUS, tier=2)
    assert list(filter(None, screen.run.progress.bag)) == [OwnedCard(id=HOMING)]


@pytest.mark.parametrize("key", [("buy", 0), ("lock", 0), "reroll", "merge", "next"])
def test_a_click_and_a_confirm_in_one_frame_act_once(driver, key):
    run = open_intermission(driver, bag=[DAMAGE_PLUS] * 6).run
    driver.move_pointer(key)
    driver.pointer.press_position = driver.pointer.position
    driver.pointer.is_released = True
    driver.run_frame(Action.CONFIRM, Action.CONFIRM)
    assert len(run.build_replay().entries) == 1


def test_a_double_click_selects_one_upgrade_and_buys_nothing(driver):
    screen = open_intermission(
        driver, phase=RunPhase.LEVEL_UP, choices=UPGRADE_CHOICES, gifts=[OwnedCard(id=HOMING)], experience=100
    )
    progress = screen.run.progress
    assert "+24%" in driver.texts
    driver.press_actions(Action.CONFIRM, Action.CONFIRM)
    assert (progress.level, progress.upgrades) == (2, {"gain_might": 3})
    while screen.run.phase is not RunPhase.SHOP:
        driver.finish_animations()
        driver.press_actions(Action.CONFIRM, Action.CONFIRM)
    assert (progress.bag[0], screen.run.gold, driver.focus.key) == (OwnedCard(id=HOMING), 500, ("offer", 0))


def test_starting_a_wave_without_an_action_asks_for_confirmation(driver):
    run = open_intermission(driver, build_linear_wand(DAMAGE_PLUS), bag=[SPARK]).run
    driver.click_widget("next")
    assert isinstance(driver.top_screen, DialogScreen)
    driver.press_actions(Action.BACK)
    driver.drag_widget(CardLocation(BAG_INDEX, 0), CardLocation(0, 1))
    driver.click_widget("next")
    assert (run.phase, run.wave) == (RunPhase.WAVE, 2)


def test_tutorial_shows_each_hint_once_and_in_order(driver):
    def list_visible_hints():
        names = ("buy", "slot", "drop", "editor")
        return [name for name in names if driver.context.strings(f"workshop.lesson.{name}") in driver.texts]

    screen = open_intermission(driver)
    shown_hints = list_visible_hints()
    for action in (Action.CONFIRM, Action.CONFIRM, Action.NEXT_TAB):
        driver.press_actions(action)
        shown_hints += list_visible_hints()
    screen.close()
    open_intermission(driver, bag=[HOMING])
    assert shown_hints + list_visible_hints() == ["buy", "drop", "editor"]


def test_a_second_press_on_a_bought_relic_does_nothing(driver):
    screen = open_intermission(driver, offers=("relic_clover", DAMAGE_PLUS, DAMAGE_PLUS, DAMAGE_PLUS))
    driver.press_actions(Action.CONFIRM)
    gold = screen.run.gold
    driver.press_actions(Action.CONFIRM)
    assert (driver.top_screen, driver.focus.key, screen.run.progress.relics) == (screen, ("offer", 0), ["relic_clover"])
    assert screen.run.gold == gold
