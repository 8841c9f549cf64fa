"""The player's cards and cores, in the bag and in wands. Only adding, removing and merging change what is owned."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from game.content.catalogue import Catalogue
from game.content.cores import Core
from game.content.wands import MAX_TIER, MAX_WANDS, Wand, WandSlot
from game.core.errors import InputError
from game.run.commands import BAG_INDEX, CardLocation, CommandRejectedError, RejectionReason, require_condition
from game.run.progress import BAG_SIZE, MAX_SPARE_CORES, OwnedCard, RunProgress
from game.spells.layout import position_to_slot, resolve_layout, slot_to_position

MERGE_COPY_COUNT = 3


def to_owned_card(slot: WandSlot) -> OwnedCard:
    return OwnedCard(id=slot.spell_id, tier=slot.tier)


def count_wand_cards(wands: Iterable[Wand]) -> Counter[OwnedCard]:
    return Counter(to_owned_card(slot) for wand in wands for slot in wand.slots)


@dataclass
class Inventory:
    catalogue: Catalogue
    progress: RunProgress

    def get_core(self, wand_index: int) -> Core:
        return self.catalogue.cores[self.progress.wands[wand_index].core_id]

    def iter_locations(self) -> Iterator[CardLocation]:
        """Yield every slot of the bag, then every slot of each wand."""
        yield from (CardLocation(BAG_INDEX, slot) for slot in range(BAG_SIZE))
        for wand_index in range(len(self.progress.wands)):
            yield from (CardLocation(wand_index, slot) for slot in range(self.get_core(wand_index).slots))

    def get_card(self, location: CardLocation) -> OwnedCard | None:
        slot = self._get_slot(location)
        return to_owned_card(slot) if slot else None

    def count_cards(self) -> Counter[OwnedCard]:
        return count_wand_cards(self.progress.wands) + Counter(filter(None, self.progress.bag))

    def count_cores(self) -> Counter[str]:
        return Counter([wand.core_id for wand in self.progress.wands] + self.progress.cores)

    def find_free_location(self, *, in_wand: bool = False) -> CardLocation | None:
        locations = (location for location in self.iter_locations() if (location.holder != BAG_INDEX) == in_wand)
        return next((location for location in locations if not self._get_slot(location)), None)

    def can_merge(self, card: OwnedCard) -> bool:
        return card.tier < MAX_TIER and self.count_cards()[card] >= MERGE_COPY_COUNT

    def find_missing_items(self, wands: Sequence[Wand]) -> tuple[list[OwnedCard], list[str]]:
        """Return the cards and core ids that `wands` use but the player does not own."""
        missing_cores = Counter(wand.core_id for wand in wands) - self.count_cores()
        return list((count_wand_cards(wands) - self.count_cards()).elements()), list(missing_cores.elements())

    def add_card(self, card: OwnedCard, location: CardLocation | None = None) -> None:
        location = location or self.find_free_location()
        if location is None:
            raise CommandRejectedError(RejectionReason.BAG_FULL)
        self._set_slot(location, WandSlot(spell_id=card.id, position=0, tier=card.tier))

    def remove_card(self, location: CardLocation) -> OwnedCard:
        card = to_owned_card(self._require_slot(location))
        self._set_slot(location, None)
        return card

    def add_core(self, core_id: str) -> None:
        if len(self.progress.wands) < MAX_WANDS:
            self.progress.wands.append(Wand(core_id=core_id))
        else:
            require_condition(len(self.progress.cores) < MAX_SPARE_CORES, RejectionReason.SPARE_CORES_FULL)
            self.progress.cores.append(core_id)

    def remove_core(self, spare_index: int) -> str:
        require_condition(0 <= spare_index < len(self.progress.cores), RejectionReason.ITEM_NOT_FOUND)
        return self.progress.cores.pop(spare_index)

    def move_card(self, source: CardLocation, target: CardLocation) -> None:
        """Move or swap cards. Settings move with a card; in a swap, `ends` (closing brackets) stays with the slot."""
        moved = self._require_slot(source)
        displaced = self._get_slot(target)
        if displaced:
            moved, displaced = (
                moved.model_copy(update={"ends": displaced.ends}),
                displaced.model_copy(update={"ends": moved.ends}),
            )
        self._set_slot(source, displaced)
        self._set_slot(target, moved)

    def merge_cards(self, location: CardLocation) -> None:
        slot = self._require_slot(location)
        card = to_owned_card(slot)
        require_condition(card.tier < MAX_TIER, RejectionReason.MAX_TIER_REACHED)
        require_condition(self.can_merge(card), RejectionReason.TOO_FEW_COPIES)
        other_locations = (candidate for candidate in self.iter_locations() if candidate != location)
        copy_locations = [candidate for candidate in other_locations if self.get_card(candidate) == card]
        for copy_location in copy_locations[: MERGE_COPY_COUNT - 1]:
            self._set_slot(copy_location, None)
        self._set_slot(location, slot.model_copy(update={"tier": card.tier + 1}))

    def arrange_wands(self, wands: Sequence[Wand]) -> None:
        """Replace all wands. Unused cards and cores become spares, and cards that stay in the bag keep their slots."""
        require_condition(wands, RejectionReason.LAST_WAND)
        require_condition(len(wands) <= MAX_WANDS, RejectionReason.INVALID_LOCATION)
        require_condition(not any(self.find_missing_items(wands)), RejectionReason.NOT_OWNED)
        try:
            for wand in wands:
                resolve_layout(self.catalogue, wand)
        except InputError as error:
            raise CommandRejectedError(RejectionReason.INVALID_WAND) from error
        unequipped_cards = self.count_cards() - count_wand_cards(wands)
        spare_cores = self.count_cores() - Counter(wand.core_id for wand in wands)
        require_condition(unequipped_cards.total() <= BAG_SIZE, RejectionReason.BAG_FULL)
        require_condition(spare_cores.total() <= MAX_SPARE_CORES, RejectionReason.SPARE_CORES_FULL)
        self.progress.wands = list(wands)
        self.progress.cores = sorted(spare_cores.elements())
        for index, card in enumerate(self.progress.bag):
            if card and unequipped_cards[card]:
                unequipped_cards[card] -= 1
            else:
                self.progress.bag[index] = None
        for card in unequipped_cards.elements():
            self.add_card(card)

    def _get_slots_by_index(self, wand_index: int) -> dict[int, WandSlot]:
        indexed_slots = (
            (position_to_slot(self.get_core(wand_index), slot.position), slot)
            for slot in self.progress.wands[wand_index].slots
        )
        return {slot_index: slot for slot_index, slot in indexed_slots if slot_index is not None}

    def _get_slot(self, location: CardLocation) -> WandSlot | None:
        holder, slot_index = location
        require_condition(BAG_INDEX <= holder < len(self.progress.wands), RejectionReason.INVALID_LOCATION)
        slot_count = BAG_SIZE if holder == BAG_INDEX else self.get_core(holder).slots
        require_condition(0 <= slot_index < slot_count, RejectionReason.INVALID_LOCATION)
        if holder != BAG_INDEX:
            return self._get_slots_by_index(holder).get(slot_index)
        card = self.progress.bag[slot_index]
        return WandSlot(spell_id=card.id, position=slot_index, tier=card.tier) if card else None

    def _require_slot(self, location: CardLocation) -> WandSlot:
        slot = self._get_slot(location)
        if slot is None:
            raise CommandRejectedError(RejectionReason.ITEM_NOT_FOUND)
        return slot

    def _set_slot(self, location: CardLocation, slot: WandSlot | None) -> None:
        holder, slot_index = location
        if holder == BAG_INDEX:
            self.progress.bag[slot_index] = to_owned_card(slot) if slot else None
            return
        slots = self._get_slots_by_index(holder)
        slots.pop(slot_index, None)
        if slot:
            position = slot_to_position(self.get_core(holder), slot_index)
            slots[slot_index] = slot.model_copy(update={"position": position})
        sorted_slots = tuple(slots[slot_index] for slot_index in sorted(slots))
        self.progress.wands[holder] = self.progress.wands[holder].model_copy(update={"slots": sorted_slots})
