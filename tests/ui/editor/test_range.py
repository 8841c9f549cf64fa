from dataclasses import replace

import pytest

from game.content.model import ContentModel
from game.run.commands import CardLocation
from game.state.bullets import CANCELLED_TICK
from game.ui.editor.range import RangeScreen
from game.ui.hud.wave import find_active_bosses
from game.ui.widgets.input_state import Action, InputDevice
from tests.ui.editor.builders import DAMAGE_PLUS, HOMING, SHOTGUN, SPARK, build_linear_wand, list_cards


@pytest.fixture
def screen(driver):
    screen = driver.open_screen(RangeScreen(driver.context))
    screen.editor_model.apply_edit((build_linear_wand(DAMAGE_PLUS, SPARK),))
    driver.run_frame()
    return screen


@pytest.mark.parametrize("device", [InputDevice.MOUSE, InputDevice.TOUCH])
def test_library_supplies_unlimited_copies_and_accepts_drops(driver, screen, device):
    driver.device = device
    for key in (
        ("card", SHOTGUN),
        CardLocation(0, 2),
        ("card", SHOTGUN),
        CardLocation(0, 3),
        CardLocation(0, 0),
        ("card", SPARK),
    ):
        driver.click_widget(key)
    assert list_cards(screen.editor_model.wands[0]) == [None, SPARK, SHOTGUN, SHOTGUN]
    for key in (("category", 4), ("core", "range_core"), ("wand", 1)):
        driver.click_widget(key)
    assert screen.editor_model.wands[1].core_id == "range_core"


def test_library_lists_only_unlocked_items(driver, screen):
    listed_ids = set()
    for _ in range(5):
        listed_ids |= {key[1] for key in driver.focus.targets if key[0] in ("card", "core")}
        driver.press_actions(Action.NEXT_TAB)
    catalogue = driver.context.model.catalogue
    assert listed_ids == {item_id for item_id, item in (catalogue.cards | catalogue.cores).items() if not item.unlock}


def test_editing_a_wand_cancels_bullets_and_equips_the_new_wand(driver, screen):
    driver.click_widget("play")
    battle = screen.battle
    bullets = screen.battle.state.friendly_bullets
    while not (battle.state.damage_stats.compute_dps() and bullets.header.count):
        driver.run_frame()
    driver.run_frame(Action.PAUSE, Action.BACK)
    assert driver.top_screen is screen
    driver.run_frame()
    driver.drag_widget(("card", SHOTGUN), CardLocation(0, 2))
    screen.start_battle()
    assert screen.battle is battle
    assert (bullets.end_tick[: bullets.header.count] == CANCELLED_TICK).all()
    for _ in range(10):
        driver.run_frame(dt=0.1)
    assert battle.state.damage_stats.get_slot_totals(0)[2] > 0


def test_a_boss_scenario_requires_having_seen_the_boss(driver):
    initial_count = len(RangeScreen(driver.context).scenarios)
    driver.context.career.profile.seen.append("warden")
    screen = driver.open_screen(RangeScreen(driver.context))
    assert len(screen.scenarios) == initial_count + 1
    screen.scenario_index = [scenario.get_name() for scenario in screen.scenarios].index("The Warden")
    driver.click_widget("play")
    for _ in range(60):
        driver.run_frame(dt=0.1)
    assert len(find_active_bosses(screen.battle)) == 1


def test_an_example_replaces_the_wand_until_it_is_undone(driver, screen):
    driver.click_widget("examples")
    driver.finish_animations()
    driver.click_widget(("example", 6))
    assert screen.editor_model.wands[0].core_id == "matrix_core_2x4"
    driver.press_actions(Action.UNDO)
    assert list_cards(screen.editor_model.wands[0]) == [DAMAGE_PLUS, SPARK]


def test_content_reload_drops_only_invalid_wands(driver, screen):
    screen.editor_model.apply_edit((build_linear_wand(HOMING, SPARK), build_linear_wand(SHOTGUN)))
    catalogue = driver.context.model.catalogue
    remaining_cards = {card_id: card for card_id, card in catalogue.cards.items() if card_id != HOMING}
    model = ContentModel(replace(catalogue, cards=remaining_cards))
    screen.reload_content(model)
    driver.finish_animations()
    assert [list_cards(wand) for wand in screen.editor_model.wands] == [[SHOTGUN]]
    assert screen.battle.model is screen.editor_layout.preview.battle.model is model
    assert HOMING in str(driver.context.toasts.contents)
