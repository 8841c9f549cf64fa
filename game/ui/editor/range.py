"""The practice range: the editor with every unlocked card, and a battle in which to test the wands."""

from collections.abc import Callable
from typing import NamedTuple

from game.audio.music_schema import MusicMood
from game.content.model import ContentModel
from game.content.units import UnitKind
from game.content.wands import Wand
from game.content.waves import WaveKind, WavePlan
from game.core.errors import InputError
from game.run.progress import DEFAULT_CHARACTER
from game.run.waves import configure_wave, forecast_wave
from game.sim.arena_editing import clear_friendly_attacks
from game.sim.battle import Battle, create_battle, equip_player
from game.sim.step import step
from game.sim.wand_report import CROWD_POSITIONS, SINGLE_DUMMY_POSITIONS, Positions, create_firing_range
from game.spells.layout import resolve_layout
from game.state.clock import BattleOutcome
from game.ui.battle_controller import BattleController
from game.ui.context import UiContext
from game.ui.editor.editor_layout import EditorLayout, layout_regions
from game.ui.editor.editor_model import RangeEditorModel
from game.ui.editor.examples import ExamplesScreen
from game.ui.editor.inventory_panels import LIBRARY_HEIGHT, CardLibraryPanel
from game.ui.formatting import format_compact
from game.ui.screen import Screen
from game.ui.widgets import theme
from game.ui.widgets.controls import draw_button, draw_selector
from game.ui.widgets.core import Ui
from game.ui.widgets.input_state import Action
from game.ui.widgets.primitives import draw_diamond, draw_input_hints
from gpu.canvas import ALIGN_CENTER, ALIGN_RIGHT

_RETURN_DELAY_SECONDS = 1.5
"""Delay between the end of a practice battle and the return to the editor."""


class RangeScenario(NamedTuple):
    """A practice battle: the wave numbered `wave`, or dummies at `dummy_positions` if `wave` is 0."""

    get_name: Callable[[], str]
    dummy_positions: Positions = ()
    wave: int = 0


class RangeScreen(Screen):
    def __init__(self, context: UiContext) -> None:
        super().__init__(context)
        self.is_editing = True
        self.scenario_index = 0
        self._library = CardLibraryPanel()
        self._equipped_wands: tuple[Wand, ...] = ()
        self._create_editor(context.model, context.model.catalogue.characters[DEFAULT_CHARACTER].wands)

    def reload_content(self, model: ContentModel) -> None:
        """Switch to `model`. Wands that are invalid under it are dropped with a warning."""
        self.context.model = model
        wands = []
        for wand in self.editor_model.wands:
            try:
                resolve_layout(model.catalogue, wand)
                wands.append(wand)
            except InputError as error:
                self.context.show_warning(self.context.strings("range.dropped"), error.issues[0].reason)
        self._create_editor(model, tuple(wands) or model.catalogue.characters[DEFAULT_CHARACTER].wands)

    def begin_frame(self) -> None:
        if self.is_editing:
            self.context.audio.set_mood(MusicMood.SHOP)
        else:
            self.controller.update_music(self.battle, is_paused=False)

    def update(self, ui: Ui) -> None:
        if self.is_editing:
            return
        battle = self.battle
        self._seconds_since_outcome += ui.dt * (battle.outcome is not BattleOutcome.IN_PROGRESS)
        is_pause_requested = self.controller.run_ticks(
            ui, battle, lambda player_input, timings: step(battle, player_input, timings)
        )
        if is_pause_requested or self._seconds_since_outcome > _RETURN_DELAY_SECONDS:
            ui.consume_action(Action.BACK)
            self.is_editing = True

    def draw_background(self, ui: Ui) -> bool:
        self.controller.draw(ui, self.battle)
        return True

    def draw(self, ui: Ui) -> None:
        if self.is_editing:
            self.editor.update(ui)
            dependencies = self.scenario_index, self._library.tab_index
            self.editor_layout.draw_screen(ui, dependencies, lambda: self._draw_editor(ui))
        else:
            self._draw_battle_overlay(ui)

    def on_close(self) -> None:
        self.editor.evaluator.close()

    def go_back(self) -> None:
        if self.is_editing:
            self.close()
        self.is_editing = True

    def start_battle(self) -> None:
        """Leave the editor and start or resume the practice battle with the current wands."""
        if self._loaded_scenario_index != self.scenario_index or self.battle.outcome is not BattleOutcome.IN_PROGRESS:
            self._load_scenario()
        elif self._equipped_wands != self.editor_model.wands:
            clear_friendly_attacks(self.battle)
            equip_player(self.battle, self.editor_model.wands)
        self._equipped_wands = self.editor_model.wands
        self.is_editing = False

    def _create_editor(self, model: ContentModel, wands: tuple[Wand, ...]) -> None:
        self.editor_model = RangeEditorModel(model, wands)
        self.editor_layout = EditorLayout(self.context, self.editor_model)
        self.editor = self.editor_layout.editor
        self.controller = BattleController(self.context)
        self.scenarios = _list_scenarios(self.context)
        self.scenario_index = min(self.scenario_index, len(self.scenarios) - 1)
        self._load_scenario()

    def _load_scenario(self) -> None:
        scenario = self.scenarios[self.scenario_index]
        model = self.editor_model.model
        wands = self.editor_model.wands
        self.battle: Battle = (
            create_battle(model)
            if scenario.wave
            else create_firing_range(model, wands[0], dummy_positions=scenario.dummy_positions)
        )
        self.battle.integrator = self.context.integrator
        equip_player(self.battle, wands)
        if scenario.wave:
            configure_wave(self.battle, scenario.wave, 0, 0)
        self._loaded_scenario_index = self.scenario_index
        self._equipped_wands = wands
        self._seconds_since_outcome = 0.0

    def _draw_editor(self, ui: Ui) -> None:
        strings = self.context.strings
        editor = self.editor
        regions = layout_regions(ui)
        header = regions.header
        library_rect = regions.main.cut_bottom(LIBRARY_HEIGHT, theme.GAP)
        self.editor_layout.draw_editor(ui, regions.main, regions.sidebar)
        self.editor_layout.draw_toolbar(ui, header.cut_right(regions.sidebar.w, 12))
        self._library.draw(ui, editor, library_rect)
        draw_diamond(ui, *header.cut_left(16, 10).center, 7, theme.ACCENT)
        names = [scenario.get_name() for scenario in self.scenarios]
        selector_rect = header.cut_right(390, 8)
        self.scenario_index = draw_selector(
            ui, "field", selector_rect, strings("range.field"), names, self.scenario_index
        )
        if draw_button(ui, "examples", header.cut_right(160, 8), strings("range.examples"), size=theme.FONT_SMALL):
            self.context.stack.push(ExamplesScreen(editor))
        back_rect = header.cut_right(100, 8)
        if draw_button(ui, "back", back_rect, strings("menu.back"), size=theme.FONT_SMALL, sound="ui_back"):
            self.close()
        ui.draw_label(header, strings("menu.range"), 26, bold=True)
        if draw_button(ui, "play", regions.exit_button, strings("range.play"), primary=True, size=theme.FONT_LARGE):
            self.start_battle()
        self.editor_layout.draw_hints(ui, regions.footer, {Action.TERTIARY: "editor.next_wand"})

    def _draw_battle_overlay(self, ui: Ui) -> None:
        strings = self.context.strings
        self.controller.draw_hud(ui, self.battle)
        corner_rect = ui.area.inset_by(20, 76).align_child(300, 100, 1, 0)
        dps_text = strings("report.slot_dps", dps=format_compact(self.battle.state.damage_stats.compute_dps()))
        dps_rect = corner_rect.cut_top(48)
        ui.draw_label(dps_rect, dps_text, 32, theme.GOLD, align=ALIGN_RIGHT, bold=True, outline=theme.BACKGROUND)
        draw_input_hints(ui, corner_rect.cut_top(32), {Action.PAUSE: strings("editor.title")})
        if self.battle.outcome is not BattleOutcome.IN_PROGRESS:
            text = strings("range.won" if self.battle.outcome is BattleOutcome.CLEARED else "range.lost")
            ui.begin_layer()
            banner_rect = ui.area.align_child(900, 70, y=0.6)
            ui.draw_label(banner_rect, text, theme.FONT_TITLE, align=ALIGN_CENTER, bold=True, outline=theme.BACKGROUND)


def _list_scenarios(context: UiContext) -> list[RangeScenario]:
    """Return the dummy scenarios, the first horde wave, and the first wave of each boss that the player has seen."""
    catalogue = context.model.catalogue
    scenarios = [
        RangeScenario(lambda: context.strings("editor.crowd"), CROWD_POSITIONS),
        RangeScenario(lambda: context.strings("editor.one_dummy"), SINGLE_DUMMY_POSITIONS),
    ]
    wave_scenarios: dict[str, RangeScenario] = {}

    def add_scenario(key: str, definition: WavePlan | UnitKind, plan: WavePlan) -> None:
        scenario = RangeScenario(lambda: context.strings.localize_text(definition.name), wave=plan.number)
        wave_scenarios.setdefault(key, scenario)

    for plan in sorted(catalogue.waves.values(), key=lambda plan: plan.number):
        if plan.kind is WaveKind.HORDE:
            add_scenario("", plan, plan)
        for boss in forecast_wave(catalogue, plan.number).bosses:
            if boss.id in context.career.profile.seen:
                add_scenario(boss.id, boss, plan)
    return scenarios + list(wave_scenarios.values())
