"""No text is clipped or overlaps other text, and a gamepad can reach every widget."""

import random
from itertools import batched

import pytest

from game.content.model import load_model
from game.run.commands import CardLocation
from game.run.progress import ItemCategory, OwnedCard, RunPhase, ShopOffer, UpgradeChoice
from game.ui.definition_tooltips import build_tooltip
from game.ui.editor.range import RangeScreen
from game.ui.widgets.input_state import Action
from tests.ui.editor.builders import LOOP, ON_HIT, SHOTGUN, SPARK, build_linear_wand, build_wand, open_intermission

CATALOGUE = load_model().catalogue
DISPLAY_SETTINGS = [
    {"language": "en", "font_scale": 1.3},
    {"language": "zh", "font_scale": 1.3},
    {"language": "en", "size": (3840, 2160)},
    {"language": "zh", "size": (1280, 1024)},
]
LATE_GAME_PROGRESS = {
    "bag": list(CATALOGUE.cards)[::7],
    "relics": list(CATALOGUE.relics)[::3],
    "gold": 123_456,
    "wave": 19,
}


def find_clipped_texts(driver):
    """Return the texts that do not fit. Faster than `find_layout_errors`, for many frames of one layout."""
    return [drawn_text.text for drawn_text in driver.ui.drawn_texts if not drawn_text.is_fitting]


@pytest.mark.parametrize(("index", "core_id"), list(enumerate(sorted(CATALOGUE.cores))))
def test_every_core_fits_the_editor_and_the_shop(create_driver, index, core_id):
    driver = create_driver(**DISPLAY_SETTINGS[index % len(DISPLAY_SETTINGS)])
    rng = random.Random(core_id)
    card_ids = [SPARK, SHOTGUN, ON_HIT, LOOP, "logic_jump_if"] * 12 + sorted(CATALOGUE.cards)
    wand = build_wand(core_id, *rng.choices(card_ids, k=CATALOGUE.cores[core_id].slots))
    open_intermission(driver, wand, build_linear_wand(SPARK), is_editing=True, **LATE_GAME_PROGRESS)
    assert driver.find_layout_errors() == []
    driver.press_actions(Action.NEXT_TAB)
    assert driver.find_layout_errors() == []


@pytest.mark.parametrize("settings", DISPLAY_SETTINGS[:2], ids=str)
def test_every_shop_item_and_upgrade_fits_its_panel(create_driver, settings):
    driver = create_driver(**settings)
    screen = open_intermission(driver)
    screen.editor.evaluator.update = lambda dt: None
    progress = screen.run.progress
    items = [
        ShopOffer(id=item_id, shelf=category.key)
        for category in ItemCategory
        for item_id in getattr(CATALOGUE, category.key)
    ]
    for offers in batched(items, 4, strict=False):
        progress.offers[: len(offers)] = offers
        screen.run.executed_command_count += 1
        driver.run_frame()
        assert find_clipped_texts(driver) == []
    progress.phase = RunPhase.LEVEL_UP
    for upgrade_ids in batched(CATALOGUE.gains, 4, strict=False):
        progress.choices = [UpgradeChoice(id=item_id, rarity="legendary") for item_id in upgrade_ids]
        driver.press_actions(None)
        assert driver.find_layout_errors() == []
    progress.phase = RunPhase.GIFT
    progress.choices = []
    progress.gifts = [OwnedCard(id=item_id) for item_id in (SHOTGUN, LOOP, ON_HIT)]
    driver.finish_animations()
    assert driver.find_layout_errors() == []


@pytest.mark.parametrize("settings", DISPLAY_SETTINGS[:2], ids=str)
def test_the_range_and_the_menus_fit(create_driver, settings):
    driver = create_driver(**settings)
    screen = driver.open_screen(RangeScreen(driver.context))
    screen.editor_model.apply_edit((build_wand("memory_core", "logic_jump_if", SPARK),))
    for keys in ([], ["examples"], ["back", CardLocation(0, 0), "options"], ["done", ("wand", 0)], ["done", "play"]):
        for key in keys:
            driver.click_widget(key)
        driver.finish_animations()
        assert driver.find_layout_errors() == [], keys


@pytest.mark.parametrize("settings", DISPLAY_SETTINGS[:2], ids=str)
def test_the_longest_tooltips_fit_below_the_dps_panel(create_driver, settings):
    driver = create_driver(**settings)
    items = [*CATALOGUE.cards.values(), *CATALOGUE.relics.values()]
    items.sort(key=lambda item: -len(build_tooltip(driver.context, item).lines))
    screen = open_intermission(driver, offers=[item.id for item in items[:4]])
    screen.editor.evaluator.update = lambda dt: None
    for index in range(4):
        driver.move_pointer(("offer", index))
        driver.finish_animations()
        drawn_texts = driver.ui.drawn_texts
        (dps_label,) = [
            drawn_text for drawn_text in drawn_texts if drawn_text.text == driver.context.strings("report.crowd_dps")
        ]
        tooltip_texts = [drawn_text for drawn_text in drawn_texts if drawn_text.layer == dps_label.layer + 1]
        assert driver.find_layout_errors() == []
        assert min(drawn_text.rect.y for drawn_text in tooltip_texts) > dps_label.rect.y + 60


@pytest.mark.parametrize("settings", DISPLAY_SETTINGS[:2], ids=str)
def test_an_overflowing_reward_is_shown_in_full_in_a_tooltip(create_driver, settings):
    driver = create_driver(**settings)
    longest_card = max(CATALOGUE.cards.values(), key=lambda card: len(build_tooltip(driver.context, card).lines))
    open_intermission(
        driver, phase=RunPhase.GIFT, gifts=[OwnedCard(id=item_id) for item_id in (longest_card.id, SPARK, LOOP)]
    )
    assert {line.value for line in build_tooltip(driver.context, longest_card).lines if line.value} <= set(driver.texts)
    assert driver.find_layout_errors() == []


def test_a_two_line_upgrade_leaves_space_for_the_dps_divider(driver):
    open_intermission(
        driver,
        build_linear_wand(SPARK),
        phase=RunPhase.LEVEL_UP,
        choices=[UpgradeChoice(id="gain_command")],
        experience=100,
    )
    for _ in range(300):
        driver.run_frame()
        if dps_rects := [drawn_text.rect for drawn_text in driver.ui.drawn_texts if "DPS" in drawn_text.text]:
            break
    label_rects = [drawn_text.rect for drawn_text in driver.ui.drawn_texts if drawn_text.text == "Minion cap"]
    last_line_rect = min(label_rects, key=lambda rect: rect.x)
    assert dps_rects[0].y - last_line_rect.bottom > 12
