"""A localized outline of a wand's tree, for the editor and the command line."""

from collections.abc import Iterator
from dataclasses import dataclass

from game.spells.compiler import SpellProgram
from game.spells.formatting import format_number
from game.spells.layout import SlottedCard
from game.spells.parser import SpellNode
from game.spells.tooltips import ContentDescriber


@dataclass(frozen=True)
class OutlineNode:
    """A card whose children are its triggers or its body. Without a card, a matrix row or a circuit branch."""

    label: str
    detail: str = ""
    """The card's tier and settings, and its bonuses from matrix neighbours."""
    slotted_card: SlottedCard | None = None
    children: tuple[OutlineNode, ...] = ()


def build_outline(describer: ContentDescriber, program: SpellProgram) -> tuple[OutlineNode, ...]:
    """Build the outline in execution order. It omits cards that were not compiled, which have diagnostics."""
    return tuple(_iter_outline_nodes(describer, program, program.tree.root.body))


def flatten_outline(nodes: tuple[OutlineNode, ...], depth: int = 0) -> Iterator[tuple[int, OutlineNode]]:
    """Yield `(depth, node)` for each node, in pre-order."""
    for node in nodes:
        yield depth, node
        yield from flatten_outline(node.children, depth + 1)


def _iter_outline_nodes(
    describer: ContentDescriber, program: SpellProgram, nodes: list[SpellNode]
) -> Iterator[OutlineNode]:
    strings = describer.strings
    for ordinal, node in enumerate(nodes, 1):
        children = tuple(_iter_outline_nodes(describer, program, node.triggers + node.body))
        if node.slotted_card:
            detail = ", ".join(_iter_details(describer, program, node, node.slotted_card))
            yield OutlineNode(strings.localize_text(node.slotted_card.card.name), detail, node.slotted_card, children)
        elif node.body and node.body[0].is_branch:
            yield from children
        elif children:
            label = strings("tree.branch" if node.is_branch else "tree.row", number=ordinal)
            yield OutlineNode(label, children=children)


def _iter_details(
    describer: ContentDescriber, program: SpellProgram, node: SpellNode, slotted_card: SlottedCard
) -> Iterator[str]:
    strings = describer.strings
    card = slotted_card.card
    if slotted_card.tier > 1:
        yield strings("tree.tier", tier=slotted_card.tier)
    if card.logic:
        yield describer.describe_logic(card.logic, slotted_card.settings)
    else:
        for setting in card.configurable:
            yield str(describer.describe_setting(card, setting, slotted_card.settings))
    if node.linked_modifier:
        yield strings("tree.link", card=strings.localize_text(node.linked_modifier.card.name))
    if node.resonance_count and program.layout.core.resonance:
        bonus_percent = 100 * node.resonance_count * program.layout.core.resonance
        yield strings("tree.resonance", percent=format_number(bonus_percent))
