"""Edit operations on one wand. Brackets keep enclosing the same cards when cards shift."""

import math

from game.content.cards import CardSetting, LogicOp
from game.content.catalogue import Catalogue
from game.content.cores import Core
from game.content.wands import Wand, WandSlot
from game.spells.layout import position_to_slot, resolve_layout, slot_to_position
from game.spells.parser import parse_layout
from game.ui.editor.core_diagram import Lane, compute_lanes


class WandDraft:
    """A mutable copy of a wand. Edit it, then call `build_wand`."""

    def __init__(self, catalogue: Catalogue, wand: Wand) -> None:
        self._catalogue = catalogue
        self._original = wand
        self.core = catalogue.cores[wand.core_id]
        self.lanes = compute_lanes(self.core)
        self.cards = {
            slot_index: card
            for card in wand.slots
            if (slot_index := position_to_slot(self.core, card.position)) is not None
        }
        self.body_ends: dict[int, int] = {}
        """Maps the opener's slot to the last slot of the body, for each explicitly closed body."""
        self._vacated_slot: int | None = None
        for lane in self.lanes:
            unclosed: list[int] = []
            for slot in self._filter_occupied(lane):
                unclosed += [slot] * self._opens_body(slot)
                for _ in range(min(self.cards[slot].ends, len(unclosed))):
                    self.body_ends[unclosed.pop()] = slot

    def find_lane(self, slot: int) -> Lane:
        return next(lane for lane in self.lanes if slot in lane)

    def remove_card(self, slot: int) -> WandSlot:
        lane = self.find_lane(slot)
        self.body_ends.pop(slot, None)
        preceding_slots = self._filter_occupied(lane[: lane.index(slot)])
        self.body_ends = {
            opener: preceding_slots[-1] if end_slot == slot else end_slot for opener, end_slot in self.body_ends.items()
        }
        self._vacated_slot = slot
        return self.cards.pop(slot)

    def replace_card(self, slot: int, card: WandSlot) -> WandSlot | None:
        """Put `card` in `slot` and return the previous card, if any."""
        previous_card = self.cards.get(slot)
        self.cards[slot] = card
        if not self._opens_body(slot):
            self.body_ends.pop(slot, None)
        return previous_card

    def insert_card(self, slot: int, card: WandSlot) -> WandSlot | None:
        """Insert `card` at `slot`, shifting cards along the lane. If the lane is full, return the displaced card."""
        lane = self.find_lane(slot)
        target_index = lane.index(slot)
        gaps = [index for index, entry in enumerate(lane) if entry not in self.cards]
        if slot in self.cards and gaps:
            # Prefer the slot that was just vacated, then a gap after the target, then the nearest gap.
            gap = min(
                gaps,
                key=lambda index: (lane[index] != self._vacated_slot, index < target_index, abs(index - target_index)),
            )
            step = 1 if gap > target_index else -1
            slot_mapping = {lane[index]: lane[index + step] for index in range(target_index, gap, step)}
            self.cards = {slot_mapping.get(old_slot, old_slot): entry for old_slot, entry in self.cards.items()}
            self.body_ends = {
                slot_mapping.get(opener, opener): slot_mapping.get(end_slot, end_slot)
                for opener, end_slot in self.body_ends.items()
            }
        return self.replace_card(slot, card)

    def set_setting(self, slot: int, setting: CardSetting, value: float | str) -> None:
        card = self.cards[slot]
        arguments = card.args.model_dump(exclude_unset=True) | {setting.key: value}
        self.cards[slot] = card.model_copy(update={"args": card.args.model_validate(arguments)})

    def set_body_end(self, opener: int, slot: int) -> None:
        """Make the body of `opener` end at `slot`.

        The body of a trigger or condition is left open if `slot` is past the last card of its lane.
        """
        lane = self.find_lane(opener)
        start, end = lane.index(opener), lane.index(slot) if slot in lane else len(lane)
        enclosed_slots = self._filter_occupied(lane[start + 1 : end + 1])
        if end <= start:
            return
        if not self._opens_body(opener):
            self._resize_loop(opener, enclosed_slots[-1] if enclosed_slots and slot in lane else slot)
            return
        end_slot = enclosed_slots[-1] if enclosed_slots and self._filter_occupied(lane[end:]) else None
        for outer_opener in self._filter_occupied(lane[: start + 1]):
            close_index = lane.index(self.body_ends[outer_opener]) if outer_opener in self.body_ends else len(lane)
            if outer_opener == opener or start <= close_index < end:  # enclosing bodies grow with it
                self.body_ends.pop(outer_opener, None)
                if end_slot is not None:
                    self.body_ends[outer_opener] = end_slot

    def build_wand(self) -> Wand:
        ends = {slot: count for lane in self.lanes for slot, count in self._count_body_ends(lane).items()}
        slots = tuple(
            card.model_copy(update={"position": slot_to_position(self.core, slot), "ends": ends[slot]})
            for slot, card in sorted(self.cards.items())
        )
        return self._original.model_copy(update={"slots": slots})

    def _resize_loop(self, loop_slot: int, slot: int) -> None:
        """Set the smallest loop size that encloses `slot`.

        A card and its body count as one element, so the wand is parsed with each size in turn.
        """
        for size in range(1, len(self.cards) + 1):
            self.set_setting(loop_slot, CardSetting.SIZE, size)
            nodes = parse_layout(resolve_layout(self._catalogue, self.build_wand())).root.walk_tree()
            loop_nodes = [
                node
                for node in nodes
                if node.has_logic_op(LogicOp.LOOP) and node.slotted_card and node.slotted_card.slot == loop_slot
            ]
            enclosed_slots = (
                node.slotted_card.slot
                for loop_node in loop_nodes
                for node in loop_node.walk_tree()
                if node.slotted_card
            )
            if not loop_nodes or slot in enclosed_slots or len(loop_nodes[0].body) < size:
                return

    def _count_body_ends(self, lane: Lane) -> dict[int, int]:
        """Return how many bodies close at each occupied slot. An inner body closes no later than its enclosing body."""
        end_counts: dict[int, int] = {}
        limits = [math.inf]
        for slot in self._filter_occupied(lane):
            if self._opens_body(slot):
                limits.append(min(limits[-1], lane.index(self.body_ends[slot]) if slot in self.body_ends else math.inf))
            end_counts[slot] = limits.count(lane.index(slot))
            del limits[len(limits) - end_counts[slot] :]
        return end_counts

    def _filter_occupied(self, slots: Lane) -> list[int]:
        return [slot for slot in slots if slot in self.cards]

    def _opens_body(self, slot: int) -> bool:
        return self._catalogue.cards[self.cards[slot].spell_id].opens_body


def transfer_to_core(catalogue: Catalogue, wand: Wand | None, core: Core) -> Wand:
    """Return a wand on `core` with the cards of `wand` in order, truncated to the slot count of `core`."""
    draft = WandDraft(catalogue, Wand(core_id=core.id))
    if wand:
        old_draft = WandDraft(catalogue, wand)
        slot_mapping = dict(zip(sorted(old_draft.cards), range(core.slots)))
        draft.cards = {new_slot: old_draft.cards[slot] for slot, new_slot in slot_mapping.items()}
        mapped_bodies = (
            (slot_mapping[opener], slot_mapping[end_slot])
            for opener, end_slot in old_draft.body_ends.items()
            if {opener, end_slot} <= slot_mapping.keys()
        )
        draft.body_ends = {
            opener: end_slot
            for opener, end_slot in mapped_bodies
            for lane in [draft.find_lane(opener)]
            if end_slot in lane[lane.index(opener) :]
        }
    return draft.build_wand()
