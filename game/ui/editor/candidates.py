"""Computes the wands that an edit would produce, and the candidate slots for a new card."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from game.content.cards import CardType
from game.content.catalogue import Catalogue
from game.content.cores import Core
from game.content.wands import Wand, WandSlot
from game.run.commands import CardLocation
from game.ui.editor.core_diagram import Lane
from game.ui.editor.draft import WandDraft, transfer_to_core
from game.ui.editor.evaluator import DpsDelta, EvaluationPriority, WandEvaluation, WandEvaluator, compute_dps_delta

Wands = tuple[Wand, ...]
_MAX_CANDIDATES_PER_WAND = 3


def replace_wand(wands: Wands, wand_index: int, wand: Wand) -> Wands:
    return (*wands[:wand_index], wand, *wands[wand_index + 1 :])


def replace_core(catalogue: Catalogue, wands: Wands, wand_index: int, core: Core) -> Wands:
    """Move the cards of wand `wand_index` to `core`. An index of `len(wands)` appends an empty wand."""
    old_wand = wands[wand_index] if wand_index < len(wands) else None
    return replace_wand(wands, wand_index, transfer_to_core(catalogue, old_wand, core))


def insert_card(
    catalogue: Catalogue, wands: Wands, card: WandSlot, target: CardLocation, source: CardLocation | None = None
) -> Wands:
    """Insert `card` at `target`. If it comes from the wand slot `source`, a card that it displaces moves there."""
    drafts = {
        location.holder: WandDraft(catalogue, wands[location.holder]) for location in (source, target) if location
    }
    if source:
        drafts[source.holder].remove_card(source.slot)
    displaced_card = drafts[target.holder].insert_card(target.slot, card)
    if source and displaced_card:
        drafts[source.holder].replace_card(source.slot, displaced_card)
    return tuple(
        drafts[wand_index].build_wand() if wand_index in drafts else wand for wand_index, wand in enumerate(wands)
    )


def remove_card(
    catalogue: Catalogue, wands: Wands, location: CardLocation, replacement: WandSlot | None = None
) -> Wands:
    draft = WandDraft(catalogue, wands[location.holder])
    if replacement:
        draft.replace_card(location.slot, replacement)
    else:
        draft.remove_card(location.slot)
    return replace_wand(wands, location.holder, draft.build_wand())


def find_candidate_slots(catalogue: Catalogue, wand: Wand, card: WandSlot) -> list[int]:
    """Return the few slots where `card` is worth evaluating. In a full wand, these hold cards of its type."""
    draft = WandDraft(catalogue, wand)
    card_type = catalogue.cards[card.spell_id].type
    types = {slot: catalogue.cards[slotted_card.spell_id].type for slot, slotted_card in draft.cards.items()}
    open_lanes = [lane for lane in draft.lanes if not set(lane) <= types.keys()]
    slots = [
        _find_insertion_slot(lane, types, card_type)
        for lane in sorted(open_lanes, key=lambda lane: types.keys().isdisjoint(lane))
    ]
    same_type_slots = {
        slotted_card.spell_id: slot for slot, slotted_card in draft.cards.items() if types[slot] is card_type
    }
    return (slots or list(same_type_slots.values()))[:_MAX_CANDIDATES_PER_WAND]


def _find_insertion_slot(lane: Lane, types: dict[int, CardType], card_type: CardType) -> int:
    """Return the slot for a new card: an action goes last, a trigger after the first action, the rest before it."""
    occupied_indices = [index for index, slot in enumerate(lane) if slot in types]
    action_indices = [index for index in occupied_indices if types[lane[index]] is CardType.ACTION]
    if card_type is CardType.ACTION or not action_indices:
        index = occupied_indices[-1] + 1 if occupied_indices else 0
    else:
        index = action_indices[0] + (card_type is CardType.TRIGGER)
    can_shift_forward = any(slot not in types for slot in lane[index:])
    has_gap_before = index > 0 and lane[index - 1] not in types and card_type is not CardType.TRIGGER
    return lane[index if can_shift_forward and not has_gap_before else index - 1]


class EditCandidate(NamedTuple):
    """The wands that an uncommitted edit would produce, with their evaluations."""

    wands: Wands
    evaluations: list[WandEvaluation]
    location: CardLocation | None = None
    """Where the edit puts its card, if it inserts one."""


class EditRecommendation:
    """Tracks the candidate with the highest DPS gain. `best` can change until every candidate has an estimate."""

    def __init__(self, baseline: Sequence[WandEvaluation], candidates: Sequence[EditCandidate]) -> None:
        self._baseline = baseline
        self._candidates = candidates
        self.best: EditCandidate | None = candidates[0] if candidates else None
        self.dps_delta: DpsDelta | None = None

    def update(self, evaluator: WandEvaluator, priority: EvaluationPriority) -> EditRecommendation:
        """Refresh `best` and request further evaluation. Call once per frame while the result is displayed."""
        deltas = list(self._iter_deltas())
        if deltas:
            # Round, so that near ties go to the first candidate and `best` does not flicker.
            self.best, self.dps_delta = max(deltas, key=lambda pair: round(pair[1].amount, 1))
        for candidate in self._candidates:
            candidate_priority = priority if candidate is self.best else EvaluationPriority.CANDIDATE
            evaluator.request_evaluations(candidate.evaluations, candidate_priority)
        return self

    def _iter_deltas(self) -> Iterator[tuple[EditCandidate, DpsDelta]]:
        return (
            (candidate, dps_delta)
            for candidate in self._candidates
            if (dps_delta := compute_dps_delta(self._baseline, candidate.evaluations))
        )
