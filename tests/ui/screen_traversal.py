"""Visits every screen, using a profile with unlocks and run history."""

from game.content.cards import CardType
from game.content.wands import Wand, WandSlot
from game.core.records import set_fields
from game.run import commands
from game.run.progress import MAX_SEED, RunPhase
from game.save.store import SaveIssue
from game.state.clock import LimitWarning
from game.ui.hud.wave import find_active_bosses
from game.ui.screens.run import start_run
from game.ui.screens.title import TitleScreen
from game.ui.widgets.input_state import Action, InputDevice


def run_battle(driver, seconds, until=lambda: False):
    for _ in range(round(seconds * 10)):
        if not until():
            driver.run_frame(dt=0.1)


def end_wave(driver, run, kill_player=False):
    """End the wave early, by its timer or by killing the player, and wait for the next screen."""
    if kill_player:
        set_fields(run.battle.player_unit, health=0.001, invulnerable_until_tick=0, dodge_chance=0)
        enemies = run.battle.state.units.get_live_records()[1:]
        enemies["x"], enemies["y"] = run.battle.player_unit.x, run.battle.player_unit.y
    else:
        set_fields(run.battle.state.wave, end_tick=run.battle.tick + 1, remaining_boss_count=0)
    run_battle(driver, 20, until=lambda: run.phase is not RunPhase.WAVE)
    driver.run_frame(dt=2)
    driver.finish_animations()


def visit_tabs(driver, name):
    for tab in [key for key in driver.focus.targets if isinstance(key, tuple) and key[0] == "tabs"] or [None]:
        if tab:
            driver.click_widget(tab)
        yield f"{name} {tab[1]}" if tab else name


def visit_all_screens(driver):
    """Open each screen in turn, and yield its name while it is on top."""
    for name in _visit_menus(driver):
        driver.finish_animations()
        yield name


def _visit_menus(driver):
    context = driver.context
    catalogue = context.model.catalogue
    profile = context.career.profile
    driver.open_screen(TitleScreen(context))
    yield "title"
    for name in ("leaderboard", "replays"):
        driver.click_widget(name)
        yield f"empty {name}"
        driver.press_actions(Action.BACK)

    profile.embers = 1234
    profile.danger = 4
    profile.achievements = list(catalogue.achievements)[::4]
    profile.seen = [*catalogue.cards, *catalogue.cores, *catalogue.relics, *list(catalogue.enemies)[::2]]
    yield from _visit_run_screens(driver)

    yield "title with a saved run"
    for name in ("play", "range", "codex", "unlocks", "achievements", "leaderboard", "replays", "settings"):
        driver.click_widget(name)
        yield from visit_tabs(driver, name)
        if name == "play":
            context.seed = MAX_SEED
            driver.click_widget("seed")
            yield "seed"
            driver.press_actions(Action.BACK)
        if name == "settings":
            driver.click_widget((Action.DASH, False))
            yield "rebinding"
            driver.run_frame(dt=10)
            driver.run_frame()
        driver.press_actions(Action.BACK)
    context.store.report_issue(SaveIssue.RUN_LOST, "crash_log.txt")
    context.store.report_issue(SaveIssue.UNWRITABLE, "profile.json", "No space left on device")
    yield "damaged saves"
    driver.press_actions(Action.BACK)


def _visit_run_screens(driver):
    context = driver.context
    original_device = driver.device
    catalogue = context.model.catalogue
    start_run(context, context.career.create_setup(seed=MAX_SEED))
    run = driver.top_screen.run
    run_battle(driver, 1)
    yield "first wave"
    run.progress.experience += 30
    end_wave(driver, run)
    yield "level"
    while run.phase is RunPhase.LEVEL_UP:
        run.send_command(commands.ChooseCommand(0))
    for page in range(2):
        driver.finish_animations()
        driver.click_widget(("page", page))
        yield f"shop {page}"
    driver.click_widget("next")

    action_card_ids = [card_id for card_id, card in catalogue.cards.items() if card.type is CardType.ACTION]
    slots = [WandSlot(spell_id=card_id, position=position) for position, card_id in enumerate(action_card_ids[:14])]
    run.progress.wands = [Wand(core_id="range_core", slots=slots[:count]) for count in (14, 5, 2)]
    run.progress.relics = list(catalogue.relics)[:14]
    run.progress.gold = 12_345
    run.send_command(commands.UseToolsCommand(wave=20))
    run.progress.used_tools = False
    set_fields(run.battle.player_unit, max_health=5000, health=4000)
    run_battle(driver, 15, until=lambda: find_active_bosses(run.battle))
    run_battle(driver, 1)
    run.battle.state.clock.limit_warnings = (1 << len(LimitWarning)) - 1
    driver.top_screen.controller.get_hud(run.battle).update()
    yield "boss"
    driver.press_actions(Action.OVERLAY)
    driver.device = InputDevice.TOUCH
    run_battle(driver, 3.5)
    yield "touch and overlay"
    driver.device = original_device
    driver.press_actions(Action.OVERLAY, Action.PAUSE)
    yield "pause"
    driver.click_widget("pause.restart")
    yield "restart"
    driver.press_actions(Action.BACK, Action.BACK)
    end_wave(driver, run)
    yield "victory"
    driver.click_widget("endless")
    run.send_command(commands.UseToolsCommand(wave=21))
    run.progress.used_tools = False
    run_battle(driver, 3)
    end_wave(driver, run, kill_player=True)
    yield from visit_tabs(driver, "summary")
    driver.click_widget("watch")
    yield "replay"
    driver.press_actions(Action.BACK)
    driver.click_widget("again")
    run_battle(driver, 0.2)
    driver.press_actions(Action.PAUSE)
    driver.click_widget("pause.leave")
