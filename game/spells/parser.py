"""Parses the cards of a linear, matrix or circuit core into a tree of scopes."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum

from game.content.cards import LogicOp
from game.content.cores import Topology
from game.spells.layout import SlottedCard, WandLayout


class Diagnostic(Enum):
    """The reason why a card has no effect, or a reduced one. Each value is the suffix of a locale key."""

    NO_ACTION_BEFORE = "no_action_before"
    DUPLICATE_TRIGGER = "trigger_taken"
    IN_DEAD_BODY = "in_dead_body"
    EMPTY_BODY = "empty_body"
    NOTHING_TO_MODIFY = "nothing_to_modify"
    MULTICAST_UNFILLED = "multicast_short"
    NEEDS_MEMORY = "needs_memory"
    NO_SUCH_LABEL = "no_such_label"
    LABEL_UNUSED = "label_unused"
    TOO_DEEP = "too_deep"
    NOTHING_TO_END = "nothing_to_end"
    NEVER_TRIGGERS = "never_happens"
    NO_EFFECT_ON_ACTION = "no_effect_on_action"
    CANNOT_CRIT = "cannot_crit"
    REGISTER_UNREAD = "register_unread"
    REGISTER_UNSET = "register_unset"
    UNREACHABLE = "never_reached"


@dataclass(eq=False)
class SpellNode:
    """A card or, if `slotted_card` is None, an anonymous scope: a matrix row, or a circuit fork or branch."""

    slotted_card: SlottedCard | None = None
    body: list[SpellNode] = field(default_factory=list)
    triggers: list[SpellNode] = field(default_factory=list)
    """The triggers bound to this action."""
    is_branch: bool = False
    linked_modifier: SlottedCard | None = None
    """In a matrix, the modifier directly above this action."""
    resonance_count: int = 0
    """In a matrix, the number of adjacent actions with the same element."""

    def has_logic_op(self, logic_op: LogicOp) -> bool:
        logic = self.slotted_card.card.logic if self.slotted_card else None
        return logic is not None and logic.verb is logic_op

    def walk_tree(self) -> Iterator[SpellNode]:
        yield self
        for child in (*self.triggers, *self.body):
            yield from child.walk_tree()


@dataclass
class SpellTree:
    root: SpellNode
    diagnostics: dict[int, Diagnostic]
    """The structural diagnostics, by slot. Cards that cannot run are omitted from the tree."""


def parse_layout(layout: WandLayout) -> SpellTree:
    tree = SpellTree(SpellNode(), {})
    core = layout.core
    match core.topology:
        case Topology.LINEAR:
            _nest_cards([tree.root], list(layout.cards.values()), tree)
        case Topology.MATRIX:
            for row in range(core.slots // core.columns):
                tree.root.body.append(SpellNode())
                cards = [slotted_card for slot, slotted_card in layout.cards.items() if slot // core.columns == row]
                _nest_cards([tree.root.body[-1]], cards, tree)
            _link_matrix_neighbors(layout, tree.root)
        case Topology.CIRCUIT:
            _parse_circuit_path(layout, core.entry_slot, tree.root, tree)
    _bind_triggers_and_loops(tree.root, layout, tree)
    return tree


def _nest_cards(open_bodies: list[SpellNode], cards: list[SlottedCard], tree: SpellTree) -> None:
    """Append each card to the innermost of `open_bodies`. `open_bodies[0]` is the enclosing scope and never closes."""
    for slotted_card in cards:
        node = SpellNode(slotted_card)
        open_bodies[-1].body.append(node)
        if slotted_card.card.opens_body:
            open_bodies.append(node)
        if slotted_card.closed_body_count >= len(open_bodies):
            tree.diagnostics[slotted_card.slot] = Diagnostic.NOTHING_TO_END
        del open_bodies[max(1, len(open_bodies) - slotted_card.closed_body_count) :]


def _parse_circuit_path(layout: WandLayout, slot: int, scope: SpellNode, tree: SpellTree) -> None:
    path = [slot]
    while len(successors := layout.core.get_successors(path[-1])) == 1:
        path += successors
    open_bodies = [scope]
    _nest_cards(open_bodies, [layout.cards[slot] for slot in path if slot in layout.cards], tree)
    if successors:
        fork = SpellNode(body=[SpellNode(is_branch=True) for _ in successors])
        open_bodies[-1].body.append(fork)
        for first_slot, branch in zip(successors, fork.body):
            _parse_circuit_path(layout, first_slot, branch, tree)


def _link_matrix_neighbors(layout: WandLayout, root: SpellNode) -> None:
    width = layout.core.columns
    for node in root.walk_tree():
        if node.slotted_card and (action := node.slotted_card.card.action):
            slot = node.slotted_card.slot
            above = layout.cards.get(slot - width)
            node.linked_modifier = above if above and above.card.modifier else None
            row_neighbors = [neighbor for neighbor in (slot - 1, slot + 1) if neighbor // width == slot // width]
            neighbor_actions = (
                layout.cards[neighbor].card.action
                for neighbor in (slot - width, slot + width, *row_neighbors)
                if neighbor in layout.cards
            )
            node.resonance_count = sum(
                neighbor.get_stat("element") == action.get_stat("element") for neighbor in neighbor_actions if neighbor
            )


def _bind_triggers_and_loops(scope: SpellNode, layout: WandLayout, tree: SpellTree) -> None:
    """Attach each trigger to the preceding action, then move the nodes that each loop repeats into its body."""
    remaining_nodes: list[SpellNode] = []
    last_action: SpellNode | None = None
    for node in scope.body:
        _bind_triggers_and_loops(node, layout, tree)
        card = node.slotted_card.card if node.slotted_card else None
        if card and card.trigger is not None:
            if last_action is None:
                _mark_dead(node, Diagnostic.NO_ACTION_BEFORE, tree)
            elif any(
                trigger.slotted_card and trigger.slotted_card.card.trigger is card.trigger
                for trigger in last_action.triggers
            ):
                _mark_dead(node, Diagnostic.DUPLICATE_TRIGGER, tree)
            else:
                last_action.triggers.append(node)
        elif (node.has_logic_op(LogicOp.LABEL) or node.has_logic_op(LogicOp.JUMP)) and not layout.core.memory:
            _mark_dead(node, Diagnostic.NEEDS_MEMORY, tree)
        else:
            remaining_nodes.append(node)
            last_action = node if card and card.action else last_action
    for index in reversed(range(len(remaining_nodes))):
        node = remaining_nodes[index]
        if node.slotted_card and node.has_logic_op(LogicOp.LOOP):
            end = index + 1 + node.slotted_card.settings.size
            node.body = remaining_nodes[index + 1 : end]
            remaining_nodes[index + 1 : end] = []
    scope.body = remaining_nodes


def _mark_dead(dead_node: SpellNode, diagnostic: Diagnostic, tree: SpellTree) -> None:
    for node in dead_node.walk_tree():
        if node.slotted_card:
            tree.diagnostics[node.slotted_card.slot] = diagnostic if node is dead_node else Diagnostic.IN_DEAD_BODY
