"""Tests each edit operation through the screen, with each input device."""

import pytest

from game.run.commands import BAG_INDEX, CardLocation
from game.sim.wand_report import CROWD_POSITIONS, WandReport
from game.spells.layout import resolve_layout
from game.spells.share_codes import decode_share_code, encode_share_code
from game.ui.editor.evaluator import EvaluationPriority, PlayerBonuses, WandEvaluator
from game.ui.formatting import format_compact
from game.ui.screens.pause import PauseScreen
from game.ui.widgets import theme
from game.ui.widgets.core import Ui
from game.ui.widgets.input_state import Action, InputDevice
from tests.ui.editor.builders import (
    DAMAGE_PLUS,
    HOMING,
    LOOP,
    ON_END,
    ON_HIT,
    SHOTGUN,
    SPARK,
    build_linear_wand,
    build_wand,
    list_cards,
    open_intermission,
    wait_for_evaluations,
)


def list_bag_ids(screen):
    return [card and card.id for card in screen.run.progress.bag[:4]]


def move_by_dragging(driver, source, target):
    driver.drag_widget(source, target)


def move_by_clicking(driver, source, target):
    driver.click_widget(source)
    driver.click_widget(target)


def move_by_gamepad(driver, source, target):
    for key in (source, target):
        driver.navigate_to(key)
        driver.press_actions(Action.CONFIRM)


@pytest.fixture(
    params=[
        (InputDevice.MOUSE, move_by_dragging),
        (InputDevice.MOUSE, move_by_clicking),
        (InputDevice.TOUCH, move_by_dragging),
        (InputDevice.TOUCH, move_by_clicking),
        (InputDevice.GAMEPAD, move_by_gamepad),
    ],
    ids=lambda pair: f"{pair[0].name}-{pair[1].__name__}",
)
def move_item(driver, request):
    driver.device, gesture = request.param
    return lambda source, target: gesture(driver, source, target)


def test_cards_move_between_the_bag_and_the_wands(driver, move_item):
    screen = open_intermission(
        driver,
        build_linear_wand(DAMAGE_PLUS, SPARK),
        build_wand("matrix_core_2x4"),
        bag=[HOMING, SHOTGUN],
        is_editing=True,
    )
    move_item(CardLocation(BAG_INDEX, 0), CardLocation(0, 1))
    assert list_cards(screen.editor_model.wands[0]) == [DAMAGE_PLUS, HOMING, SPARK]
    assert list_bag_ids(screen) == [None, SHOTGUN, None, None]
    move_item(CardLocation(0, 0), CardLocation(0, 1))
    assert list_cards(screen.editor_model.wands[0]) == [HOMING, DAMAGE_PLUS, SPARK]
    move_item(CardLocation(0, 0), CardLocation(BAG_INDEX, 3))
    move_item(CardLocation(0, 2), CardLocation(BAG_INDEX, 1))
    assert list_cards(screen.editor_model.wands[0]) == [None, DAMAGE_PLUS, SHOTGUN]
    assert list_bag_ids(screen) == [None, SPARK, None, HOMING]
    move_item(CardLocation(0, 2), ("wand", 1))
    assert [list_cards(wand) for wand in screen.editor_model.wands] == [[None, DAMAGE_PLUS], [SHOTGUN]]
    assert screen.editor.wand_index == 1


def test_a_bracket_is_resized_by_its_handle(driver, move_item):
    screen = open_intermission(driver, build_linear_wand(SPARK, ON_HIT, SPARK, ON_END, SPARK), is_editing=True)
    move_item(("bracket", 1), CardLocation(0, 2))
    assert list_cards(screen.editor_model.wands[0]) == [SPARK, ON_HIT, (SPARK, 1), ON_END, SPARK]
    move_item(("bracket", 1), CardLocation(0, 5))
    assert list_cards(screen.editor_model.wands[0]) == [SPARK, ON_HIT, SPARK, ON_END, SPARK]


def test_spare_cores_are_swapped_equipped_and_sold(driver, move_item):
    cores = ["circuit_core_fork", "matrix_core_2x4"]
    screen = open_intermission(
        driver, build_linear_wand(DAMAGE_PLUS, None, SPARK), cores=cores, is_editing=True, gold=0
    )
    move_item(("spare", 1), ("wand", 0))
    (wand,) = screen.editor_model.wands
    assert (wand.core_id, list_cards(wand)) == ("matrix_core_2x4", [DAMAGE_PLUS, SPARK])
    move_item(("spare", 0), ("wand", 2))
    assert [wand.core_id for wand in screen.editor_model.wands] == cores[::-1]
    move_item(("spare", 0), "bin")
    assert (screen.run.progress.cores, screen.run.gold) == ([], screen.run.shop.compute_resale_price("linear_core_t2"))


def test_invalid_and_cancelled_drops_change_nothing(driver):
    screen = open_intermission(driver, bag=[HOMING])
    driver.drag_widget(CardLocation(0, 1), (3, 3))
    driver.drag_widget(CardLocation(0, 1), "next")
    driver.click_widget(CardLocation(BAG_INDEX, 0))
    driver.run_frame(Action.BACK, Action.PAUSE)
    assert not isinstance(driver.top_screen, PauseScreen)
    driver.click_widget(CardLocation(0, 4))
    assert list_cards(screen.editor_model.wands[0]) == [DAMAGE_PLUS, SPARK]
    assert list_bag_ids(screen)[0] == HOMING
    assert screen.run.wave == 1


@pytest.mark.parametrize("device", [InputDevice.GAMEPAD, InputDevice.TOUCH])
def test_settings_are_changed_in_a_cards_menu(driver, device):
    driver.device = device
    screen = open_intermission(driver, build_linear_wand(LOOP, SPARK), is_editing=True)
    if device is InputDevice.GAMEPAD:
        driver.navigate_to(CardLocation(0, 0))
        driver.press_actions(Action.SECONDARY, Action.RIGHT, Action.DOWN, Action.LEFT, Action.BACK)
    else:
        driver.click_widget(CardLocation(0, 0))
        driver.click_widget("options")
        for name, fraction in (("count", 0.9), ("size", 0.5)):
            row = driver.focus.targets[name].rect
            driver.click_widget((row.x + row.w * fraction, row.center[1]))
        driver.click_widget("done")
    settings = resolve_layout(screen.editor.catalogue, screen.editor_model.wands[0]).cards[0].settings
    assert (settings.count, settings.size, driver.top_screen) == (6, 2, screen)


def test_every_setting_of_every_card_is_editable(driver):
    cards = [card for card in driver.context.model.catalogue.cards.values() if card.configurable]
    screen = open_intermission(driver, build_wand("range_core", *(card.id for card in cards)), is_editing=True)
    for slot, card in enumerate(cards):
        driver.move_pointer(CardLocation(0, slot))
        driver.pointer.is_secondary_pressed = True
        driver.press_actions(None)
        for _ in card.configurable:
            driver.press_actions(Action.RIGHT, Action.DOWN)
        driver.press_actions(Action.BACK)
        edited_settings = screen.editor.evaluations[0].layout.cards[slot].settings.model_dump()
        changed_settings = {
            name for name, value in card.settings.model_dump().items() if edited_settings[name] != value
        }
        assert changed_settings == {setting.key for setting in card.configurable}, card.id


def test_undo_and_redo_restore_edits_until_a_sale_clears_the_history(driver):
    screen = open_intermission(driver, bag=[HOMING, SHOTGUN], is_editing=True)
    driver.drag_widget(CardLocation(BAG_INDEX, 0), CardLocation(0, 0))
    driver.drag_widget(CardLocation(BAG_INDEX, 1), CardLocation(0, 4))
    driver.press_actions(Action.UNDO, Action.UNDO, Action.UNDO)
    assert (list_cards(screen.editor_model.wands[0]), list_bag_ids(screen)[:2]) == (
        [DAMAGE_PLUS, SPARK],
        [SHOTGUN, HOMING],
    )
    driver.click_widget("redo")
    assert list_cards(screen.editor_model.wands[0]) == [HOMING, DAMAGE_PLUS, SPARK]
    driver.drag_widget(CardLocation(0, 0), "bin")
    driver.press_actions(Action.UNDO, Action.REDO)
    assert list_cards(screen.editor_model.wands[0]) == [None, DAMAGE_PLUS, SPARK]
    assert not driver.context.toasts.contents


def test_share_codes_are_copied_and_pasted_and_errors_are_reported(driver):
    screen = open_intermission(driver, bag=[HOMING], is_editing=True)
    clipboard = driver.context.clipboard
    catalogue = screen.editor.catalogue
    driver.click_widget("copy")
    assert list_cards(decode_share_code(catalogue, clipboard.text)) == [DAMAGE_PLUS, SPARK]
    for text, expected_message in (
        ("hello", "No share code"),
        (encode_share_code(catalogue, build_linear_wand(SHOTGUN)), "Shotgun"),
    ):
        clipboard.text = text
        driver.click_widget("paste")
        assert expected_message in str(driver.context.toasts.contents[-1])
    clipboard.text = encode_share_code(catalogue, build_linear_wand(None, HOMING, SPARK))
    driver.click_widget("paste")
    assert (list_cards(screen.editor_model.wands[0]), list_bag_ids(screen)[0]) == ([None, HOMING, SPARK], DAMAGE_PLUS)


def test_any_wand_but_the_last_can_be_unequipped(driver):
    screen = open_intermission(driver, build_linear_wand(SPARK), build_linear_wand(SHOTGUN), is_editing=True)
    for _ in range(2):
        driver.click_widget(("wand", 0))
        driver.click_widget("stow")
    assert ([list_cards(wand) for wand in screen.editor_model.wands], list_bag_ids(screen)[0]) == ([[SHOTGUN]], SPARK)
    assert driver.context.toasts.contents[-1].title == "You must keep one wand."


def test_diagnostics_are_drawn_in_the_warning_color(driver, monkeypatch):
    warning_texts = []
    original_draw_label = Ui.draw_label

    def record_label(ui, rect, text, size=theme.FONT_BODY, color=theme.TEXT, **options):
        warning_texts.extend([text] * (color == theme.WARNING))
        return original_draw_label(ui, rect, text, size, color, **options)

    monkeypatch.setattr(Ui, "draw_label", record_label)
    open_intermission(driver, build_linear_wand((ON_HIT, 1), SPARK, HOMING), is_editing=True)
    for diagnostic_key in ("no_action_before", "nothing_to_modify"):
        assert driver.context.strings(f"flaw.{diagnostic_key}") in warning_texts


def test_metrics_and_preview_show_the_pending_drop(driver):
    screen = open_intermission(driver, build_linear_wand(SPARK), bag=[DAMAGE_PLUS], is_editing=True)
    driver.click_widget(CardLocation(BAG_INDEX, 0))
    driver.move_pointer(CardLocation(0, 0))
    wait_for_evaluations(driver, screen)
    driver.run_frame()
    model = driver.context.model
    bonuses = screen.editor_model.get_bonuses(screen.editor_model.wands)
    old_dps, new_dps = (
        WandReport(model, wand, *bonuses, dummy_positions=CROWD_POSITIONS).run_to_completion().dps
        for wand in (build_linear_wand(SPARK), build_linear_wand(DAMAGE_PLUS, SPARK))
    )
    assert {format_compact(old_dps), f"+{format_compact(new_dps - old_dps)} DPS  +50%", "2 / 200"} <= set(driver.texts)
    preview = screen.editor_layout.preview.battle
    assert len(preview.programs[0].layout.cards) == 2
    assert preview.state.damage_stats.compute_dps(0) > 0
    assert list_cards(screen.editor_model.wands[0]) == [SPARK]


def test_evaluator_evicts_idle_reports_and_restarts_them_with_the_same_result(driver):
    model = driver.context.model
    evaluator = WandEvaluator(model)
    evaluator.targets_crowd = False
    wands = [build_linear_wand(*[None] * gap, *[DAMAGE_PLUS] * 2, SPARK) for gap in range(4)]
    wands += [build_linear_wand(SPARK), build_linear_wand(SHOTGUN)]
    evaluations = evaluator.get_evaluations(wands, PlayerBonuses())
    for evaluation in evaluations:
        while not evaluation.dps_curve:
            evaluator.request_evaluations([evaluation], EvaluationPriority.FOCUSED)
            evaluator.update(0.002)
    assert evaluations[0].report is None
    while not evaluations[0].is_done:
        evaluator.request_evaluations(evaluations[:1], EvaluationPriority.FOCUSED)
        evaluator.update(1)
    assert evaluations[0].dps_curve[-1] == WandReport(model, evaluations[0].wand).run_to_completion().dps


def test_evaluator_respects_the_frame_budget_and_runs_focused_requests_first(driver, monkeypatch):
    milliseconds = iter(range(10**6))
    monkeypatch.setattr("game.ui.editor.evaluator.perf_counter", lambda: next(milliseconds) / 1000)
    evaluator = WandEvaluator(driver.context.model)
    visible, focused = evaluator.get_evaluations(
        [build_linear_wand(SHOTGUN), build_linear_wand(SPARK)], PlayerBonuses()
    )
    evaluator.request_evaluations([visible], EvaluationPriority.VISIBLE)
    evaluator.request_evaluations([focused], EvaluationPriority.FOCUSED)
    evaluator.update(1 / 60)
    assert (visible.report, bool(focused.report), focused.dps_curve) == (None, True, [])
    assert next(milliseconds) < 12
