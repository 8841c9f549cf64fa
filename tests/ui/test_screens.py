import ast
import re
from pathlib import Path

import pytest
from PIL import Image

from game.content.catalogue import load_catalogue
from game.content.localization import LANGUAGES, read_locale
from game.content.model import ContentModel, load_model
from game.content.wands import Wand
from game.core.directories import get_assets_directory
from game.render.offscreen import open_offscreen_renderer
from game.render.palette import PALETTES
from game.run import commands
from game.run.progress import RunPhase
from game.save.settings import MAX_FONT_SCALE, SETTINGS_FILE, SETTINGS_FORMAT, UserSettings
from game.ui import bindings
from game.ui.definition_tooltips import build_tooltip
from game.ui.dialog import DialogScreen
from game.ui.screen import Screen
from game.ui.screens.replay_viewer import ReplayViewerScreen
from game.ui.screens.run import RunScreen, start_run
from game.ui.screens.settings import SettingsScreen
from game.ui.screens.summary import SummaryScreen
from game.ui.screens.title import TitleScreen
from game.ui.widgets.geometry import Rect
from game.ui.widgets.input_state import Action
from game.ui.widgets.tooltip import show_tooltip
from gpu.text import _FIRST_CJK_CHARACTER, _load_font
from tests.ui.driver import UiDriver
from tests.ui.screen_traversal import end_wave, run_battle, visit_all_screens


def has_glyph(character):
    font = _load_font(character >= _FIRST_CJK_CHARACTER, False, 24)
    return character.isspace() or bytes(font.getmask(character)) != bytes(font.getmask("\U0010ffff"))


@pytest.mark.parametrize(
    ("language", "size", "font_scale"),
    [
        ("en", (1280, 720), MAX_FONT_SCALE),
        ("zh", (1280, 720), MAX_FONT_SCALE),
        ("en", (3440, 1440), 1),
        ("zh", (1200, 1600), 0.9),
    ],
)
def test_every_screen_has_valid_layout_and_text(language, size, font_scale):
    driver = UiDriver(size, language=language, font_scale=font_scale)
    errors_by_screen = {}
    texts = set()
    for name in visit_all_screens(driver):
        errors_by_screen[name] = driver.find_layout_errors()
        texts |= set(driver.texts)
    assert {name: errors for name, errors in errors_by_screen.items() if errors} == {}
    assert len(errors_by_screen) > 25
    assert [text for text in texts if "{" in text] == []
    assert [character for character in set("".join(texts)) if not has_glyph(character)] == []


def test_toasts_do_not_cover_the_summary_tabs():
    driver = UiDriver()
    start_run(driver.context, driver.context.career.create_setup(seed=1))
    driver.top_screen.abandon_run()
    driver.finish_animations()
    for title in ("First", "Second"):
        driver.context.toasts.show_message(title, "Some news.")
    driver.finish_animations()
    title_ys = [drawn_text.rect.y for drawn_text in driver.ui.drawn_texts if drawn_text.text in ("First", "Second")]
    assert len(title_ys) == 2
    assert min(title_ys) > driver.focus.targets["tabs", 1].rect.bottom


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_locale_key_in_the_source_exists(language):
    strings = read_locale(language)
    namespaces = {key.split(".")[0] for key in strings}
    game_directory = Path(__file__).parents[2] / "game"
    source_paths = [path for package in ("ui", "app") for path in (game_directory / package).rglob("*.py")]
    nodes = [node for path in source_paths for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))]
    left_operands = {node.left for node in nodes if isinstance(node, ast.Compare)}
    literals = {str(node.value) for node in nodes if isinstance(node, ast.Constant) and node not in left_operands}
    keys = {text for text in literals if re.fullmatch(r"\w+(\.\w+)+", text) and text.split(".")[0] in namespaces}
    setting_names = UserSettings.model_fields.keys() - {"bindings"}
    keys |= {f"settings.{name}{suffix}" for name in setting_names for suffix in ("", ".text")}
    assert len(keys) > 100
    # Match by prefix, because a literal may be the constant part of an f-string.
    assert {key for key in keys if not any(locale_key.startswith(key) for locale_key in strings)} == set()


def test_fonts_cover_every_character_in_the_assets():
    characters = {character for path in get_assets_directory().rglob("*.json") for character in path.read_text("utf-8")}
    assert [character for character in characters if not has_glyph(character)] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_tooltip_fits_on_screen_at_the_largest_font_scale(language):
    class DefinitionTooltipScreen(Screen):
        def draw(self, ui):
            show_tooltip(ui, Rect(600, 600, 50, 50), build_tooltip(self.context, definition))

    driver = UiDriver(language=language, font_scale=MAX_FONT_SCALE)
    driver.context.stack.push(DefinitionTooltipScreen(driver.context))
    errors = []
    for category in ("cards", "cores", "relics", "characters", "enemies", "statuses", "reactions"):
        for definition in getattr(load_model().catalogue, category).values():
            driver.run_frame()
            errors += [(definition.id, error) for error in driver.find_layout_errors()]
    assert errors == []


@pytest.fixture
def driver():
    driver = UiDriver()
    driver.open_screen(TitleScreen(driver.context))
    return driver


def test_every_character_and_danger_level_fits_at_the_largest_font_scale(driver):
    driver.context.change_settings(font_scale=MAX_FONT_SCALE)
    driver.context.career.profile.danger = 5
    driver.finish_animations()
    driver.click_widget("play")
    driver.finish_animations()
    character_keys = [("character", character_id) for character_id in load_model().catalogue.characters]
    for key in character_keys + ["danger"] * 6:
        driver.navigate_to(key)
        if key == "danger":
            driver.press_actions(Action.RIGHT)
        else:
            driver.run_frame()
        assert driver.find_layout_errors() == []


def test_mod_ids_may_equal_widget_keys_or_ids_in_other_categories(driver):
    catalogue = load_catalogue()
    for definitions, content_id in (
        (catalogue.characters, "start"),
        (catalogue.achievements, "back"),
        (catalogue.reactions, "burn"),
    ):
        definitions[content_id] = next(iter(definitions.values())).model_copy(update={"id": content_id})
    driver.context.model = ContentModel(catalogue)
    for menu_item in ("play", "achievements", "codex"):
        driver.click_widget(menu_item)
        driver.press_actions(Action.PREVIOUS_TAB)
        driver.finish_animations()
        assert driver.find_layout_errors() == []
        driver.press_actions(Action.BACK)


def start_run_from_title(driver):
    driver.click_widget("play")
    driver.click_widget("start")
    return driver.top_screen.run


def test_settings_apply_immediately_and_are_saved_without_overrides(driver):
    context = driver.context
    context.override_settings(integrator="auto", game_speed=0.5)
    driver.open_screen(SettingsScreen(context))
    driver.click_widget("language")
    assert "语言" in driver.texts
    driver.click_widget(("tabs", 2))
    driver.navigate_to("palette")
    driver.press_actions(Action.RIGHT)
    driver.drag_widget("shake", (0, 0))
    driver.click_widget("damage_numbers")
    assert (context.style.palette, context.style.show_damage_numbers) == (PALETTES["deuteranopia"], False)
    saved = context.store.load(SETTINGS_FILE, SETTINGS_FORMAT)
    assert saved == UserSettings(integrator="cpu", language="zh", palette="deuteranopia", damage_numbers=False)


def test_rebinding_to_a_bound_key_swaps_the_bindings(driver):
    driver.open_screen(SettingsScreen(driver.context))
    driver.press_actions(Action.PREVIOUS_TAB)
    driver.click_widget((Action.DASH, False))
    driver.run_frame(pressed_inputs=["key:e"])
    driver.run_frame()
    saved_bindings = bindings.resolve_bindings(driver.context.store.load(SETTINGS_FILE, SETTINGS_FORMAT).bindings)
    assert (saved_bindings[Action.DASH][0], saved_bindings[Action.BOMB][0]) == ("key:e", "key:space")
    assert "pad:a" in saved_bindings[Action.DASH]
    assert isinstance(driver.top_screen, SettingsScreen)


def test_saved_run_resumes_and_replacing_it_requires_confirmation(driver):
    run = start_run_from_title(driver)
    end_wave(driver, run)
    driver.press_actions(Action.BACK)
    driver.click_widget("pause.leave")
    assert driver.focus.key == "continue"
    driver.click_widget("play")
    driver.click_widget("start")
    assert isinstance(driver.top_screen, DialogScreen)
    driver.press_actions(Action.BACK, Action.BACK)
    driver.click_widget("continue")
    assert driver.context.stack.screens[1].run.compute_checksum() == run.compute_checksum()


def test_death_saves_a_screenshot_and_the_replay_matches_the_run(driver, data_directory):
    context = driver.context
    start_run(context, context.career.create_setup(seed=1, wand=Wand(core_id="linear_core_t2")))
    run = driver.top_screen.run
    run_battle(driver, 120, until=lambda: run.phase is not RunPhase.WAVE)
    assert run.outcome == "died"
    with open_offscreen_renderer(quality="low") as renderer:
        renderer.draw(driver.run_frame(renderer=renderer))
        context.save_screenshots(renderer)
    (screenshot_path,) = (data_directory / "screenshots").iterdir()
    assert Image.open(screenshot_path).size == driver.size
    driver.run_frame(dt=2)
    driver.finish_animations()
    assert isinstance(driver.top_screen, SummaryScreen)
    assert "Slain by" in driver.texts

    driver.click_widget("watch")
    playback = driver.top_screen.playback
    driver.click_widget("play")
    tick_at_pause = playback.tick
    run_battle(driver, 1)
    assert playback.tick == tick_at_pause
    driver.press_actions(Action.TERTIARY, *[Action.NEXT_TAB] * 4)
    run_battle(driver, 10, until=lambda: playback.is_finished)
    assert playback.is_finished
    assert playback.desync_tick is None
    assert playback.run.compute_checksum() == run.compute_checksum()


def test_corrupt_replay_is_listed_and_opens_an_error_dialog(driver, data_directory):
    (data_directory / "replays").mkdir()
    (data_directory / "replays" / "broken.json").write_text("{")
    driver.click_widget("replays")
    driver.finish_animations()
    assert "Cannot be read" in driver.texts
    driver.click_widget(("row", 0))
    assert not isinstance(driver.top_screen, ReplayViewerScreen)
    assert "not valid JSON" in driver.top_screen.text


def test_unlock_is_charged_once(driver):
    profile = driver.context.career.profile
    profile.embers = 500
    driver.click_widget("unlocks")
    driver.press_actions(Action.CONFIRM, Action.LEFT, Action.CONFIRM, Action.CONFIRM)
    (price,) = profile.unlocked.values()
    assert profile.embers == 500 - price
    assert not isinstance(driver.top_screen, DialogScreen)


def test_retiring_opens_the_summary_which_can_start_a_new_run(driver):
    run = start_run_from_title(driver)
    run.send_command(commands.RetireCommand())
    driver.finish_animations()
    driver.click_widget("again")
    assert [type(screen) for screen in driver.context.stack.screens] == [TitleScreen, RunScreen]
    assert driver.top_screen.run is not run


def test_attract_mode_player_is_invulnerable(driver):
    attract_mode = driver.open_screen(TitleScreen(driver.context))._attract_mode
    battle = attract_mode._run.battle
    for _ in range(10):
        units = battle.state.units.get_live_records()
        units["x"], units["y"] = battle.player_unit.x, battle.player_unit.y
        driver.run_frame()
        assert battle.player_unit.health == battle.player_unit.max_health
