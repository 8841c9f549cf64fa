"""The live preview of the displayed wand firing at dummies."""

from time import perf_counter

from game.core.deterministic_math import DT
from game.render.battle_view import BattleView
from game.sim.arena_editing import clear_friendly_attacks
from game.sim.battle import Battle, equip_player
from game.sim.step import step
from game.sim.wand_report import DUMMY_DISTANCE, FIRE_INPUT, SMALL_RANGE_CAPACITY, create_firing_range
from game.state.clock import LimitWarning, decode_limit_warnings
from game.ui.battle_controller import FixedTimestep
from game.ui.context import UiContext
from game.ui.editor.evaluator import WandEvaluation
from game.ui.editor.wand_editor import WandEditor
from game.ui.widgets import theme
from game.ui.widgets.controls import draw_button
from game.ui.widgets.core import Ui
from game.ui.widgets.geometry import Rect
from game.ui.widgets.primitives import draw_progress_bar
from gpu.color import scale_alpha

_FRAME_BUDGET_SECONDS = 0.003
"""Simulation time allowed per frame. A wand that needs more plays in slow motion."""


class WandPreview:
    def __init__(self, context: UiContext, sprite: str = "mage") -> None:
        self._view = BattleView(context.style, sprite)
        self._timestep = FixedTimestep()
        self._evaluation: WandEvaluation | None = None
        self._limit_warnings = 0
        self.battle: Battle | None = None

    def get_time_since_cast(self) -> float:
        """Return the simulated seconds since the last cast, or 0 before the preview starts."""
        if self.battle is None:
            return 0
        return (self.battle.tick + self._timestep.alpha - self.battle.state.spell_vm.wands[0].last_cast_tick) * DT

    def draw(self, ui: Ui, editor: WandEditor, rect: Rect) -> None:
        candidate = editor.candidate
        if candidate and candidate.location and candidate.location.holder == editor.wand_index:
            evaluation = candidate.evaluations[editor.wand_index]
        else:
            evaluation = editor.displayed_evaluation
        ui.draw_uncached(lambda ui: self._simulate_and_draw(ui, evaluation, rect, editor.evaluator.targets_crowd))
        text = editor.context.strings("editor.crowd" if editor.evaluator.targets_crowd else "editor.one_dummy")
        toggle_rect = rect.inset_by(8).align_child(ui.scale_size(104), 28, 1, 0)
        if draw_button(ui, "dummies", toggle_rect, text, size=theme.FONT_TINY, sound="ui_toggle"):
            editor.evaluator.targets_crowd = not editor.evaluator.targets_crowd

    def _simulate_and_draw(self, ui: Ui, evaluation: WandEvaluation, rect: Rect, targets_crowd: bool) -> None:
        battle = self._prepare_battle(evaluation)
        deadline = perf_counter() + _FRAME_BUDGET_SECONDS
        for _ in self._timestep.consume_ticks(ui.dt):
            if perf_counter() < deadline:
                step(battle, FIRE_INPUT)
                self._view.update(battle)
                self._limit_warnings |= battle.state.clock.limit_warnings
        view_width = DUMMY_DISTANCE * (2.7 if targets_crowd else 2.2)
        self._view.camera.set_fixed_view(DUMMY_DISTANCE * 0.75, 0, view_width, DUMMY_DISTANCE)
        self._view.draw(ui.draw_list.add_inset_scene(*rect.xywh, 12), battle, self._timestep.alpha)
        ui.canvas.draw_rect(*rect.xywh, radius=12, border=1.5, border_color=scale_alpha(theme.ACCENT, 0.6))
        wand = battle.state.spell_vm.wands[0]
        mana_fraction = wand.mana / max(wand.mana_capacity, 1)
        mana_color = theme.FOCUS if mana_fraction > 0 else theme.WARNING
        draw_progress_bar(ui, rect.inset_by(12, 9).cut_bottom(5), abs(mana_fraction), mana_color)

    def _prepare_battle(self, evaluation: WandEvaluation) -> Battle:
        """Return the battle, equipped with the wand of `evaluation`.

        It starts with small pools, which allocate quickly, and is recreated at full capacity if a wand exhausts them.
        """
        model = evaluation.model
        wand = evaluation.wand
        positions = evaluation.dummy_positions
        is_exhausted = LimitWarning.SPAWN_BUDGET in decode_limit_warnings(self._limit_warnings)
        if self.battle is None or self._evaluation is None or self._evaluation.dummy_positions is not positions:
            self.battle = create_firing_range(model, wand, *evaluation.bonuses, positions, SMALL_RANGE_CAPACITY)
        elif self.battle.state.capacity == SMALL_RANGE_CAPACITY and is_exhausted:
            self.battle = create_firing_range(model, wand, *evaluation.bonuses, positions)
        elif evaluation is not self._evaluation:
            clear_friendly_attacks(self.battle)
            equip_player(self.battle, [wand], *evaluation.bonuses)
        self._evaluation = evaluation
        return self.battle
