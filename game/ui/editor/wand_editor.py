"""The editor's interaction state: the selected wand, the held item, and the edit that dropping it would make.

Dragging and "pick up, move, drop" share one code path, so every input device edits alike.
"""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple

from game.content.cores import Core
from game.content.wands import WandSlot
from game.run.commands import BAG_INDEX, CardLocation, RejectionReason
from game.ui.context import UiContext
from game.ui.editor.brackets import Bracket
from game.ui.editor.candidates import (
    EditCandidate,
    EditRecommendation,
    Wands,
    find_candidate_slots,
    insert_card,
    remove_card,
    replace_core,
    replace_wand,
)
from game.ui.editor.draft import WandDraft
from game.ui.editor.editor_model import DISCARD_KEY, EditorModel
from game.ui.editor.evaluator import EvaluationPriority, PlayerBonuses, WandEvaluation, WandEvaluator
from game.ui.widgets import theme
from game.ui.widgets.core import Ui
from game.ui.widgets.focus import WidgetKey
from game.ui.widgets.input_state import Action, InputDevice

OPTIONS_KEY = "options"
"""Widget key of the button that opens the context menu of the held item."""
_HOVER_DELAY_SECONDS = 0.15
"""How long a card must stay highlighted before it is evaluated, so that passing over cards costs nothing."""
_MAX_CACHE_ENTRIES = 512


class EditorItem(NamedTuple):
    """A card, core or bracket handle that can be picked up."""

    key: WidgetKey
    value: WandSlot | Core | Bracket
    wand_index: int
    """The wand that was selected when the item was looked up."""

    @property
    def wand_location(self) -> CardLocation | None:
        """The location of the item if it is a card in a wand, else None."""
        return _as_wand_location(self.key)


def _as_wand_location(key: WidgetKey) -> CardLocation | None:
    return key if isinstance(key, CardLocation) and key.holder != BAG_INDEX else None


class WandEditor:
    def __init__(self, context: UiContext, editor_model: EditorModel) -> None:
        self.context = context
        self.editor_model = editor_model
        self.catalogue = editor_model.model.catalogue
        self.evaluator = WandEvaluator(editor_model.model)
        self.wand_index = 0
        self.held_item: EditorItem | None = None
        self.highlighted_key: WidgetKey = None
        """The hovered widget when using the mouse or dragging, else the focused widget."""
        self.candidate: EditCandidate | None = None
        """The edit being previewed: for the held item if there is one, else for the highlighted item."""
        self.suggested_location: CardLocation | None = None
        """The recommended drop target for `held_item`."""
        self._is_dragging = False
        self._hover_seconds = 0.0
        self._cache: dict[Hashable, Any] = {}
        self._cache_version: object = None

    @property
    def evaluations(self) -> list[WandEvaluation]:
        return self.get_cached("evaluations", lambda: self.create_candidate(self.editor_model.wands).evaluations)

    @property
    def displayed_evaluation(self) -> WandEvaluation:
        """The evaluation shown on the board. While an item is held, it includes the pending drop."""
        return (self.candidate.evaluations if self.candidate and self.held_item else self.evaluations)[self.wand_index]

    @property
    def version(self) -> object:
        """A value that changes with the cards, cores, gold, dummy setting and language."""
        return self.editor_model, self.editor_model.revision, self.evaluator.targets_crowd, self.context.strings

    @property
    def draw_dependencies(self) -> object:
        """A value that changes with all displayed editor state except `highlighted_key`."""
        return (
            self.version,
            self.evaluator.revision,
            self.wand_index,
            self.candidate,
            self.held_item,
            self.suggested_location,
        )

    def get_cached[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        """Return `compute()`, memoized under `key` until `version` changes."""
        version = self.version
        if version != self._cache_version or len(self._cache) > _MAX_CACHE_ENTRIES:
            self._cache_version = version
            self._cache = {}
        if key not in self._cache:
            value = compute()  # may call `get_cached` and replace `self._cache`
            self._cache[key] = value
        return self._cache[key]

    def create_candidate(
        self, wands: Wands, location: CardLocation | None = None, bonuses: PlayerBonuses | None = None
    ) -> EditCandidate:
        evaluations = self.evaluator.get_evaluations(wands, bonuses or self.editor_model.get_bonuses(wands))
        return EditCandidate(wands, evaluations, location)

    def recommend_slot(self, card: WandSlot, wand_indices: Iterable[int]) -> EditRecommendation:
        """Return the recommendation for the slot, among the wands at `wand_indices`, where `card` adds the most DPS."""
        wands = self.editor_model.wands
        wand_indices = tuple(wand_indices)

        def create_recommendation() -> EditRecommendation:
            locations = (
                CardLocation(wand_index, slot)
                for wand_index in wand_indices
                for slot in find_candidate_slots(self.catalogue, wands[wand_index], card)
            )
            baseline = self.evaluations
            candidates = [
                self.create_candidate(insert_card(self.catalogue, wands, card, location), location)
                for location in locations
            ]
            return EditRecommendation(baseline, candidates)

        return self.get_cached(("recommendation", card.spell_id, card.tier, wand_indices), create_recommendation)

    def get_item(self, key: WidgetKey) -> EditorItem | None:
        def find_value() -> WandSlot | Core | Bracket | None:
            match key:
                case CardLocation(holder, slot) if BAG_INDEX < holder < len(self.editor_model.wands):
                    return WandDraft(self.catalogue, self.editor_model.wands[holder]).cards.get(slot)
                case ("bracket", int(slot)):
                    brackets = self.evaluations[self.wand_index].brackets
                    return next((bracket for bracket in brackets if bracket.opener.slot == slot), None)
            return self.editor_model.get_item(key)

        value = self.get_cached(("item", key, self.wand_index), find_value)
        return EditorItem(key, value, self.wand_index) if value else None

    def update(self, ui: Ui) -> None:
        """Handle input, refresh `candidate` and advance the evaluator. Call once per frame, before drawing."""
        focus = ui.focus
        uses_pointer = ui.input.device is InputDevice.MOUSE or focus.dragged_key is not None
        highlighted_key = focus.hovered_key if uses_pointer else focus.key
        self._hover_seconds = self._hover_seconds + ui.dt if highlighted_key == self.highlighted_key else 0
        self.highlighted_key = highlighted_key
        self._handle_drag_and_drop(ui)
        for action in (Action.UNDO, Action.REDO):
            if ui.consume_action(action):
                self.step_history(ui, is_undo=action is Action.UNDO)
        self.wand_index = min(self.wand_index, len(self.editor_model.wands) - 1)
        self.candidate = self._find_candidate()
        self.evaluator.request_evaluations(self.evaluations, EvaluationPriority.VISIBLE)
        focused_evaluations = [
            self.evaluations[self.wand_index],
            *(self.candidate.evaluations if self.candidate else ()),
        ]
        self.evaluator.request_evaluations(focused_evaluations, EvaluationPriority.FOCUSED)
        self.evaluator.update(ui.dt)

    def pick_up_item(self, ui: Ui, key: WidgetKey) -> None:
        self.held_item = self.get_item(key)
        self.suggested_location = None
        self._is_dragging = False
        if self.held_item:
            ui.play_sound("ui_pick_up")

    def suggest_drop(self, ui: Ui, key: WidgetKey, location: CardLocation) -> None:
        """Pick up the item at `key` and move the focus to `location`, so that one press drops it there."""
        self.wand_index = location.holder
        self.pick_up_item(ui, key)
        self.suggested_location = ui.focus.key = location

    def apply_edit(
        self, ui: Ui, wands: Wands, source: WidgetKey = None, target: WidgetKey = None, sound: str = "ui_drop"
    ) -> bool:
        return self.report_result(ui, self.editor_model.apply_edit(wands, source, target), sound)

    def step_history(self, ui: Ui, is_undo: bool) -> None:
        """Undo or redo, and select the first wand that changed."""
        previous_wands = self.editor_model.wands
        stack = self.editor_model.undo_stack if is_undo else self.editor_model.redo_stack
        if stack and self.report_result(ui, self.editor_model.step_history(is_undo), "ui_undo"):
            wand_pairs = zip(previous_wands, self.editor_model.wands)
            changed_indices = (wand_index for wand_index, (before, after) in enumerate(wand_pairs) if before != after)
            self.wand_index = next(changed_indices, self.wand_index)

    def report_result(self, ui: Ui, rejection: RejectionReason | None, sound: str) -> bool:
        """Release the held item, then show `rejection` or play `sound`. Return whether the edit succeeded."""
        self.held_item = self.candidate = None
        self.wand_index = min(self.wand_index, len(self.editor_model.wands) - 1)
        if rejection:
            message = self.context.strings(rejection.locale_key)
            self.context.toasts.show_message(message, color=theme.WARNING, sound="ui_error")
        else:
            ui.play_sound(sound)
        return not rejection

    def drop_item(self, ui: Ui, item: EditorItem, target: WidgetKey) -> bool:
        """Drop `item` on `target` and release the held item. Return whether `target` accepts this kind of item."""
        candidate = self._plan_drop(item, target)
        if candidate:
            sound = "ui_sell" if target == DISCARD_KEY else "ui_drop"
            self.apply_edit(ui, candidate.wands, item.key, candidate.location or target, sound)
            match target:
                case ("wand", int(wand_index)):
                    self.wand_index = min(wand_index, len(self.editor_model.wands) - 1)
        self.held_item = None
        return candidate is not None

    def _handle_drag_and_drop(self, ui: Ui) -> None:
        focus = ui.focus
        source = focus.drop[0] if focus.drop else focus.dragged_key
        if source is not None and not self._is_dragging:
            self.pick_up_item(ui, source)
            self._is_dragging = True
        if self._is_dragging and focus.dragged_key is None:
            if self.held_item and focus.drop:
                self.drop_item(ui, self.held_item, focus.drop[1])
            self.held_item = None
            self._is_dragging = False
        elif self.held_item and (ui.consume_action(Action.BACK) or focus.secondary_key is not None):
            self.held_item = focus.secondary_key = None
            ui.play_sound("ui_back")
        elif self.held_item and focus.activated_key not in (None, OPTIONS_KEY):
            is_source_key = focus.activated_key == self.held_item.key
            if self.drop_item(ui, self.held_item, focus.activated_key) or is_source_key:
                focus.activated_key = None

    def _find_candidate(self) -> EditCandidate | None:
        if self.held_item:
            is_bracket = isinstance(self.held_item.value, Bracket)
            match self.highlighted_key:
                case ("wand", int(wand_index)) if wand_index < len(self.editor_model.wands) and not is_bracket:
                    self.wand_index = wand_index
            return self._plan_drop(self.held_item, self.highlighted_key)
        item = self.get_item(self.highlighted_key) if self._hover_seconds > _HOVER_DELAY_SECONDS else None
        if item is None or isinstance(item.value, Bracket):
            return None
        match item:
            case EditorItem(("offer", _), WandSlot() as card):
                recommendation = self.recommend_slot(card, range(len(self.editor_model.wands)))
                return recommendation.update(self.evaluator, EvaluationPriority.FOCUSED).best
        return self._plan_drop(item, DISCARD_KEY if item.wand_location else ("wand", self.wand_index))

    def _plan_drop(self, item: EditorItem, target: WidgetKey) -> EditCandidate | None:
        """Return the edit that dropping `item` on `target` would make. A drop on a wand's tab picks its best slot."""
        if target == item.key:
            return None
        match target, item.value:
            case ("wand", int(wand_index)), WandSlot() as card if wand_index < len(self.editor_model.wands):
                if item.wand_location and item.wand_location.holder == wand_index:
                    return None
                best = self.recommend_slot(card, [wand_index]).update(self.evaluator, EvaluationPriority.FOCUSED).best
                target = best.location if best else None

        def build_candidate() -> EditCandidate | None:
            wands = self._compute_wands_after_drop(item, target)
            drop_location = _as_wand_location(target) if isinstance(item.value, WandSlot) else None
            return self.create_candidate(wands, drop_location) if wands else None

        return self.get_cached(("plan", item.key, item.wand_index, target), build_candidate)

    def _compute_wands_after_drop(self, item: EditorItem, target: WidgetKey) -> Wands | None:
        catalogue = self.catalogue
        wands = self.editor_model.wands
        is_owned = isinstance(item.key, CardLocation)
        match item.value, target:
            case WandSlot() as card, CardLocation(holder, _) as location if holder != BAG_INDEX:
                return insert_card(catalogue, wands, card, location, item.wand_location)
            case WandSlot(), _ if self.editor_model.is_storage_key(target) or (target == DISCARD_KEY and is_owned):
                displaced = self.editor_model.get_item(target) if isinstance(target, CardLocation) else None
                if item.wand_location:
                    replacement = displaced if isinstance(displaced, WandSlot) else None
                    return remove_card(catalogue, wands, item.wand_location, replacement)
                return wands if is_owned or isinstance(target, CardLocation) else None
            case Core() as core, ("wand", int(wand_index)) | CardLocation(wand_index, _) if wand_index != BAG_INDEX:
                return replace_core(catalogue, wands, min(wand_index, len(wands)), core)
            case Core(), str() if target == DISCARD_KEY:
                return wands
            case Bracket(opener=opener), CardLocation(holder, slot) if holder == item.wand_index:
                draft = WandDraft(catalogue, wands[holder])
                draft.set_body_end(opener.slot, slot)
                return replace_wand(wands, holder, draft.build_wand())
        return None
