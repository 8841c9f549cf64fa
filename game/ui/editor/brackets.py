"""Derives from the parse tree which slots each trigger, condition and loop encloses."""

from typing import NamedTuple

from game.content.cards import CardSetting, LogicOp
from game.spells.layout import SlottedCard
from game.spells.parser import SpellNode
from game.ui.editor.draft import WandDraft


class Bracket(NamedTuple):
    opener: SlottedCard
    spans: tuple[tuple[int, ...], ...]
    """The enclosed slots of each lane, starting with the opener's lane."""
    height: int
    """Nesting height: 0 if it contains no bracket, else 1 more than the highest bracket inside it."""
    is_resizable: bool


def find_brackets(root: SpellNode, draft: WandDraft) -> list[Bracket]:
    """Return the brackets under `root`, innermost first. A card on several paths of a circuit gets only one."""
    brackets_by_slot: dict[int, Bracket] = {}

    def visit_node(node: SpellNode) -> int:
        """Collect the brackets of the subtree at `node`, and return how many levels they nest."""
        inner_height = max(map(visit_node, node.triggers + node.body), default=0)
        if node.slotted_card is None or not (node.slotted_card.card.opens_body or node.has_logic_op(LogicOp.LOOP)):
            return inner_height
        opener = node.slotted_card
        brackets_by_slot.setdefault(opener.slot, _create_bracket(node, opener, inner_height, draft))
        return inner_height + 1

    visit_node(root)
    return list(brackets_by_slot.values())


def _create_bracket(node: SpellNode, opener: SlottedCard, height: int, draft: WandDraft) -> Bracket:
    enclosed_slots = {descendant.slotted_card.slot for descendant in node.walk_tree() if descendant.slotted_card}
    opener_lane = draft.find_lane(opener.slot)
    is_unclosed = opener.card.opens_body and opener.slot not in draft.body_ends
    spans = []
    for lane in sorted(draft.lanes, key=lambda lane: lane != opener_lane):
        if indices := [index for index, slot in enumerate(lane) if slot in enclosed_slots]:
            start = indices[0] if lane == opener_lane else 0
            end = len(lane) if is_unclosed else indices[-1] + 1
            spans.append(lane[start:end])
    return Bracket(opener, tuple(spans), height, opener.card.opens_body or CardSetting.SIZE in opener.card.configurable)
