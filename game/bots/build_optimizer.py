"""Greedy local search for better wands, changing one card at a time."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from game.bots.wand_estimator import WandBuild, WandEstimator
from game.content.catalogue import Catalogue
from game.content.cores import Topology
from game.run.progress import OwnedCard

MIN_IMPROVEMENT_FRACTION = 0.005
"""`try_apply_change` requires an improvement of more than this fraction of `total_score`."""

SlotAddress = tuple[int, int]
"""A wand index and a slot index."""


class BuildChange(NamedTuple):
    score_delta: float = 0.0
    wand_index: int = 0
    build: WandBuild | None = None


@dataclass
class BuildOptimizer:
    catalogue: Catalogue
    estimator: WandEstimator
    builds: list[WandBuild]
    owned_cards: Counter[OwnedCard]

    @property
    def total_score(self) -> float:
        """The sum of the wands' scores, plus 1 so that it is safe to divide by."""
        return math.fsum(map(self.estimator.get_score, self.builds)) + 1

    @property
    def unequipped_cards(self) -> list[OwnedCard]:
        """The distinct cards that have a copy outside the wands, highest tier first."""
        remaining = self.owned_cards - Counter(card for build in self.builds for card in build.cards)
        return sorted(remaining, key=lambda card: (-card.tier, card.id))

    @property
    def occupied_slots(self) -> list[SlotAddress]:
        """The addresses of all cards in wands."""
        return [(wand_index, slot) for wand_index, build in enumerate(self.builds) for slot in range(len(build.cards))]

    def find_best_insertion(self, card: OwnedCard) -> BuildChange:
        best = BuildChange()
        for wand_index, build in enumerate(self.builds):
            for candidate in self._generate_candidates(build, card):
                score_delta = self.estimator.get_score(candidate) - self.estimator.get_score(build)
                best = BuildChange(score_delta, wand_index, candidate) if score_delta > best.score_delta else best
        return best

    def find_best_core_swap(self, core_id: str) -> BuildChange:
        """Return the best wand to move onto `core_id`. Extra slots and mana regeneration earn a bonus for later use."""
        best = BuildChange()
        new_core = self.catalogue.cores[core_id]
        for wand_index, build in enumerate(self.builds):
            candidate = WandBuild(core_id, self._trim_cards(build, new_core.slots))
            old_core = self.catalogue.cores[build.core_id]
            capacity_bonus = (new_core.slots - old_core.slots) * 0.1 + (new_core.regen / old_core.regen - 1) * 0.1
            candidate_score = self.estimator.get_score(candidate) * (1 + max(capacity_bonus, 0))
            score_delta = candidate_score - self.estimator.get_score(build)
            best = BuildChange(score_delta, wand_index, candidate) if score_delta > best.score_delta else best
        return best

    def try_apply_change(self, change: BuildChange) -> None:
        if change.build and change.score_delta > MIN_IMPROVEMENT_FRACTION * self.total_score:
            self.builds[change.wand_index] = change.build

    def insert_unequipped_cards(self) -> None:
        """Insert each spare card that improves the score. Actions go first, because other cards need one to affect."""
        for card in sorted(self.unequipped_cards, key=lambda card: self.catalogue.cards[card.id].type):
            if card in self.unequipped_cards:
                self.try_apply_change(self.find_best_insertion(card))

    def try_relocate_card(self, wand_index: int, slot: int) -> None:
        """Remove a card and, if that lowers the score, reinsert it at the best position, which may be the original."""
        build = self.builds[wand_index]
        previous_score = self.total_score
        self.builds[wand_index] = _remove_card(build, slot)
        if self.total_score < previous_score:
            change = self.find_best_insertion(build.cards[slot])
            if change.build and self.total_score + change.score_delta > previous_score:
                self.builds[change.wand_index] = change.build
            else:
                self.builds[wand_index] = build

    def try_swap_cards(self, first: SlotAddress, second: SlotAddress) -> None:
        """Swap two cards, within a wand or between wands, if that improves the score."""
        previous_builds = list(self.builds)
        previous_score = self.total_score
        for (wand_index, slot), (source_wand_index, source_slot) in ((first, second), (second, first)):
            card = previous_builds[source_wand_index].cards[source_slot]
            self.builds[wand_index] = _replace_card(self.builds[wand_index], slot, card)
        if self.total_score <= previous_score:
            self.builds = previous_builds

    def _generate_candidates(self, build: WandBuild, card: OwnedCard) -> Iterator[WandBuild]:
        """Generate variants of `build` with `card` at the few positions that usually suit its type."""
        cards = self.catalogue.cards
        core = self.catalogue.cores[build.core_id]
        kept_cards = self._trim_cards(build, core.slots - 1)
        action_slots = [slot for slot, owned_card in enumerate(kept_cards) if cards[owned_card.id].action]
        if cards[card.id].action:
            candidates = [
                (*kept_cards, card),
                *((*kept_cards[:slot], card, *kept_cards[slot + 1 :]) for slot in action_slots[:2]),
            ]
            if action_slots and len(kept_cards) < len(build.cards):
                first_action_slot = next(slot for slot, equipped in enumerate(build.cards) if cards[equipped.id].action)
                candidates.append(_replace_card(build, first_action_slot, card).cards)
            spare_triggers = [spare for spare in self.unequipped_cards if cards[spare.id].trigger is not None]
            for trigger in spare_triggers[:2]:
                candidates += self._generate_payload_candidates(build, trigger, card)
        elif cards[card.id].trigger is not None:
            candidates = [(*kept_cards[: slot + 1], card, *kept_cards[slot + 1 :]) for slot in action_slots[:-1][:2]]
            for slot in action_slots[1:][-2:]:  # all other cards become that action's payload
                candidates.append((kept_cards[slot], card, *kept_cards[:slot], *kept_cards[slot + 1 :]))
            spare_actions = [spare for spare in self.unequipped_cards if cards[spare.id].action]
            for action in spare_actions[:2]:
                candidates += self._generate_payload_candidates(build, card, action)
        else:
            insertion_slots = sorted({0, *action_slots[:1], *action_slots[-2:]})
            candidates = [(*kept_cards[:slot], card, *kept_cards[slot:]) for slot in insertion_slots]
        if core.topology is not Topology.LINEAR:  # an insertion shifts cards into other rows or branches
            card_type = cards[card.id].type
            same_type_slots = [
                slot for slot, equipped in enumerate(build.cards) if cards[equipped.id].type is card_type
            ]
            candidates += [_replace_card(build, slot, card).cards for slot in same_type_slots]
        return (WandBuild(build.core_id, candidate) for candidate in candidates if len(candidate) <= core.slots)

    def _generate_payload_candidates(
        self, build: WandBuild, trigger: OwnedCard, action: OwnedCard
    ) -> list[tuple[OwnedCard, ...]]:
        """Return two layouts: `action` as the last action's payload, and the other cards as the payload of `action`."""
        kept_cards = self._trim_cards(build, self.catalogue.cores[build.core_id].slots - 2)
        return [(*kept_cards, trigger, action), (action, trigger, *kept_cards)]

    def _trim_cards(self, build: WandBuild, max_card_count: int) -> tuple[OwnedCard, ...]:
        """Return the cards of `build`, dropping the least valuable until at most `max_card_count` remain."""
        while len(build.cards) > max(max_card_count, 0):
            build = max((_remove_card(build, slot) for slot in range(len(build.cards))), key=self.estimator.get_score)
        return build.cards


def _remove_card(build: WandBuild, slot: int) -> WandBuild:
    return WandBuild(build.core_id, build.cards[:slot] + build.cards[slot + 1 :])


def _replace_card(build: WandBuild, slot: int, card: OwnedCard) -> WandBuild:
    return WandBuild(build.core_id, (*build.cards[:slot], card, *build.cards[slot + 1 :]))
