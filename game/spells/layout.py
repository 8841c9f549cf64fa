"""Validates a wand against the catalogue, and resolves the card in each slot."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

from game.content.cards import Card, CardSettings
from game.content.catalogue import Catalogue
from game.content.cores import Core, Topology
from game.content.wands import MatrixCell, Wand, WandSlot
from game.core.errors import InputError, ValidationIssue, format_unknown_name

TIER_MULTIPLIERS = (1, 2, 4)
"""Indexed by `tier - 1`. Multiplies an action's damage or a modifier's strength; divides other cards' mana cost."""


@dataclass(frozen=True)
class SlottedCard:
    """A card in a slot, with the wand's settings merged over the card's defaults."""

    slot: int
    card: Card
    settings: CardSettings
    closed_body_count: int
    tier: int

    @property
    def tier_multiplier(self) -> int:
        return TIER_MULTIPLIERS[self.tier - 1]


@dataclass(frozen=True, eq=False)
class WandLayout:
    core: Core
    cards: dict[int, SlottedCard]
    """Keyed by slot, in ascending order. A matrix is numbered in row-major order."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, WandLayout) and self._identity_key == other._identity_key

    def __hash__(self) -> int:
        return hash(self._identity_key)

    @cached_property
    def _identity_key(self) -> Hashable:
        """Equal for wands with the same core and the same cards in the same slots, regardless of file formatting."""
        cards = tuple(
            (slot, slotted_card.card.id, slotted_card.tier, slotted_card.closed_body_count, slotted_card.settings)
            for slot, slotted_card in self.cards.items()
        )
        return self.core.id, cards


def resolve_layout(catalogue: Catalogue, wand: Wand, file: str = "wand", field_prefix: str = "") -> WandLayout:
    """Resolve `wand`. Raises `InputError` with all issues, located in `file` under `field_prefix`."""
    core = catalogue.cores.get(wand.core_id)
    if core is None:
        reason = format_unknown_name("core", wand.core_id, catalogue.cores)
        raise InputError(ValidationIssue(file, f"{field_prefix}core_id", reason))
    cards: dict[int, SlottedCard] = {}
    issues = []
    for index, entry in enumerate(wand.slots):
        slot = position_to_slot(core, entry.position)
        card = catalogue.cards.get(entry.spell_id)
        reasons = {}
        if card is None:
            reasons["spell_id"] = format_unknown_name("card", entry.spell_id, catalogue.cards)
        elif unsupported_settings := _get_specified_settings(entry) - {setting.key for setting in card.configurable}:
            reasons["args"] = f"{card.id} has no setting {min(unsupported_settings)!r}"
        if slot is None:
            reasons["position"] = (
                f"{_format_position(entry.position)} is out of range: {core.id} has {_format_slot_range(core)}"
            )
        elif slot in cards:
            reasons["position"] = f"slot {_format_position(entry.position)} is used twice"
        elif card:
            overrides = {name: getattr(entry.args, name) for name in entry.args.model_fields_set}
            settings = card.settings.model_copy(update=overrides)
            cards[slot] = SlottedCard(slot, card, settings, entry.ends, entry.tier)
        issues += [
            ValidationIssue(file, f"{field_prefix}slots.{index}.{field}", reason) for field, reason in reasons.items()
        ]
    if issues:
        raise InputError(*issues)
    return WandLayout(core, dict(sorted(cards.items())))


def position_to_slot(core: Core, position: int | MatrixCell) -> int | None:
    """Return the slot index at `position`, or None if it is outside `core`."""
    if isinstance(position, int):
        return position if 0 <= position < core.slots else None
    width = core.columns if core.topology is Topology.MATRIX else core.slots
    is_inside = 0 <= position.x < width and 0 <= position.y < core.slots // width
    return position.y * width + position.x if is_inside else None


def slot_to_position(core: Core, slot: int) -> int | MatrixCell:
    """Return the `position` of `slot` as it is written in a wand file."""
    return MatrixCell(x=slot % core.columns, y=slot // core.columns) if core.topology is Topology.MATRIX else slot


def _get_specified_settings(entry: WandSlot) -> set[str]:
    return set(entry.args.model_dump(exclude_unset=True))


def _format_position(position: int | MatrixCell) -> str:
    return str(position) if isinstance(position, int) else f"(x {position.x}, y {position.y})"


def _format_slot_range(core: Core) -> str:
    if core.topology is Topology.MATRIX:
        return f"x 0 to {core.columns - 1} and y 0 to {core.slots // core.columns - 1}"
    return f"slots 0 to {core.slots - 1}"
