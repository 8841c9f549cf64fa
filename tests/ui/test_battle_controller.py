import pytest

from game.content.localization import StringTable
from game.core.records import set_fields
from game.run import commands
from game.run.progress import RunPhase, RunSetup
from game.run.run import create_run
from game.state.clock import LimitWarning
from game.state.player import InputButton, PlayerInput
from game.ui.formatting import format_compact
from game.ui.hud.wave import find_active_bosses
from game.ui.screens.pause import PauseScreen
from game.ui.screens.run import RunScreen, start_run
from game.ui.screens.title import TitleScreen
from game.ui.widgets.input_state import Action
from tests.ui.driver import UiDriver
from tests.ui.screen_traversal import run_battle


def start_battle(**options):
    driver = UiDriver(**options)
    driver.context.stack.push(RunScreen(driver.context, create_run(driver.context.model, RunSetup(seed=5))))
    return driver, driver.top_screen.run


@pytest.mark.parametrize(("frame_rate", "game_speed"), [(30, 1), (60, 1), (144, 1), (60, 0.5), (7, 1.5)])
def test_checksums_match_a_headless_run_at_any_frame_rate_and_game_speed(frame_rate, game_speed):
    driver, run = start_battle(game_speed=game_speed)
    checksums = []
    original_step = run.step
    run.step = lambda *args: checksums.append(original_step(*args))
    frame_count = 0
    while len(checksums) < 240:
        driver.run_frame(dt=1 / frame_rate, move=(1, 0))
        frame_count += 1
    headless_run = create_run(driver.context.model, RunSetup(seed=5))
    player_input = PlayerInput(127, 0, buttons=InputButton.AUTO_AIM | InputButton.AUTO_FIRE)
    assert checksums[:240] == [headless_run.step(player_input) for _ in range(240)]
    assert frame_count == pytest.approx(4 * max(frame_rate, 10) / game_speed, abs=4)


def test_press_between_ticks_is_applied_exactly_once():
    driver, run = start_battle()
    driver.run_frame(dt=0.001)
    initial_tick = run.battle.tick
    button_masks = []
    original_step = run.step

    def record_step(player_input, timings):
        button_masks.append(player_input.buttons)
        original_step(player_input, timings)

    run.step = record_step
    driver.run_frame(Action.DASH, dt=0.001)
    assert run.battle.tick == initial_tick
    driver.run_frame(dt=0.1)
    assert [bool(mask & InputButton.DASH) for mask in button_masks] == [True] + [False] * 5


@pytest.mark.parametrize(
    ("menu_item", "expected_screens"),
    [
        ("pause.resume", ["RunScreen"]),
        ("pause.restart", ["RunScreen"]),
        ("pause.abandon", ["RunScreen", "SummaryScreen"]),
        ("pause.leave", []),
        ("menu.quit", []),
    ],
)
def test_pause_menu_exits_work_at_every_tick_of_a_wave(menu_item, expected_screens):
    driver = UiDriver()
    context = driver.context
    end_tick = 8
    for pause_tick in range(end_tick + 1):
        context.stack.clear()
        context.stack.push(TitleScreen(context))
        start_run(context, context.career.create_setup(seed=1))
        run = driver.top_screen.run
        set_fields(run.battle.state.wave, end_tick=end_tick)
        while run.battle.tick < pause_tick:
            driver.run_frame(dt=1 / 61)
        driver.press_actions(Action.PAUSE)
        if run.phase is not RunPhase.WAVE:
            context.close()
            assert context.career.get_saved_progress().cleared == 1
            continue
        assert isinstance(driver.top_screen, PauseScreen)
        tick_at_pause = run.battle.tick
        driver.finish_animations()
        assert run.battle.tick == tick_at_pause
        driver.click_widget(menu_item)
        if menu_item in ("pause.restart", "pause.abandon"):
            driver.click_widget(0)
        driver.run_frame()
        assert [type(screen).__name__ for screen in context.stack.screens[1:]] == expected_screens
        assert (context.career.get_saved_progress() is None) == (menu_item == "pause.abandon")


@pytest.mark.parametrize("warning", LimitWarning)
def test_limit_warning_is_shown_and_expires(warning):
    driver, run = start_battle()
    expected_text = StringTable()(f"notice.{warning.key}")
    run.battle.state.clock.limit_warnings = 1 << warning
    driver.top_screen.controller.update_presentation(run.battle)
    driver.run_frame()
    assert expected_text in driver.texts
    run_battle(driver, 3)
    assert expected_text not in driver.texts


def test_boss_bar_shows_extra_damage_from_fatigue():
    driver, run = start_battle()
    run.send_command(commands.UseToolsCommand(wave=5))
    set_fields(run.battle.player_unit, max_health=1e6, health=1e6)
    run_battle(driver, 15, until=lambda: find_active_bosses(run.battle))
    (boss,) = find_active_bosses(run.battle)
    run_battle(driver, 1)
    assert not [text for text in driver.texts if "Tiring" in text]
    boss.resistances[:] -= 1.5
    driver.run_frame()
    assert "Tiring: takes 150% more" in driver.texts


def test_boss_banner_precedes_the_spawn_and_is_replaced_by_the_boss_bar():
    driver, run = start_battle()
    run.send_command(commands.UseToolsCommand(wave=5))
    set_fields(run.battle.player_unit, max_health=1e6, health=1e6)
    warden = run.model.catalogue.enemies["warden"]
    run_battle(driver, 1)
    assert warden.text.en in driver.texts and not find_active_bosses(run.battle)
    run_battle(driver, 15, until=lambda: find_active_bosses(run.battle))
    run_battle(driver, 1)
    assert driver.texts.count(warden.name.en) == 1 and warden.text.en not in driver.texts


def test_integrator_action_cycles_the_mode_and_shows_the_overlay():
    driver, run = start_battle()
    run.battle.integrator = driver.context.integrator
    driver.press_actions(Action.INTEGRATOR)
    run_battle(driver, 2)
    assert "gpu → gpu" in driver.texts
    assert "integrate" in driver.texts


def test_completed_tutorial_prompt_is_recorded_in_the_profile():
    driver, _ = start_battle()
    for _ in range(60):
        driver.run_frame(dt=0.1, move=(0, 1))
    assert driver.context.career.profile.hints == ["move"]


@pytest.mark.parametrize(
    ("value", "expected"), [(0, "0"), (9999, "9,999"), (12_345, "12.3K"), (999_900, "1M"), (4.2e20, "4.2e+20")]
)
def test_format_compact_abbreviates_large_values(value, expected):
    assert format_compact(value) == expected
