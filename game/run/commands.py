"""The commands that change a run, other than per-tick `PlayerInput`, and the reasons for rejecting them."""

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from game.run.progress import SavedWand

BAG_INDEX = -1


class CardLocation(NamedTuple):
    """A slot in the bag or in a wand."""

    holder: int  # a wand index, or `BAG_INDEX`
    slot: int  # row-major in a matrix core


class RejectionReason(Enum):
    WRONG_PHASE = "not_now"
    ITEM_NOT_FOUND = "nothing_there"
    INVALID_LOCATION = "no_such_place"
    INSUFFICIENT_GOLD = "too_poor"
    BAG_FULL = "bag_full"
    SPARE_CORES_FULL = "rack_full"
    STACK_LIMIT_REACHED = "enough_copies"
    ALL_LOCKED = "all_locked"
    TOO_FEW_COPIES = "too_few_copies"
    MAX_TIER_REACHED = "top_tier"
    LAST_WAND = "last_wand"
    NOT_OWNED = "not_owned"
    INVALID_WAND = "bad_wand"

    @property
    def locale_key(self) -> str:
        return f"refusal.{self.value}"


class CommandRejectedError(Exception):
    """Raised before a command has modified any state."""

    def __init__(self, reason: RejectionReason) -> None:
        self.reason = reason


def require_condition(condition: object, reason: RejectionReason) -> None:
    if not condition:
        raise CommandRejectedError(reason)


@dataclass(frozen=True)
class RunCommand:
    """Base class. Replays store a subclass under its tag in `replay.py`, so its field names are part of the format."""


@dataclass(frozen=True)
class ChooseCommand(RunCommand):
    """Choose a level upgrade or a boss gift, depending on the phase."""

    index: int


@dataclass(frozen=True)
class BuyCommand(RunCommand):
    """Buy an offer. A card goes to the bag; a core becomes a new wand or, at `MAX_WANDS`, a spare core."""

    offer: int


@dataclass(frozen=True)
class LockCommand(RunCommand):
    """Toggle an offer's lock. A locked offer persists through rerolls and into the next shop."""

    offer: int


@dataclass(frozen=True)
class RerollCommand(RunCommand):
    pass


@dataclass(frozen=True)
class SellCommand(RunCommand):
    place: CardLocation


@dataclass(frozen=True)
class SellCoreCommand(RunCommand):
    spare: int


@dataclass(frozen=True)
class MergeCommand(RunCommand):
    """Raise the card at `place` by one tier, consuming two copies: from the bag first, then from wands."""

    place: CardLocation


@dataclass(frozen=True)
class MoveCommand(RunCommand):
    """Move a card, swapping it with any card at `target`."""

    source: CardLocation
    target: CardLocation


@dataclass(frozen=True)
class ArrangeCommand(RunCommand):
    """Replace all wands with `wands`, which must use only owned cards and cores. The editor sends one per edit."""

    wands: tuple[SavedWand, ...]


@dataclass(frozen=True)
class NextWaveCommand(RunCommand):
    pass


@dataclass(frozen=True)
class GoEndlessCommand(RunCommand):
    pass


@dataclass(frozen=True)
class RetireCommand(RunCommand):
    """End the run, after a victory or at any other time."""


@dataclass(frozen=True)
class AutoSlotCommand(RunCommand):
    """Set whether dropped cards go to a free wand slot instead of the bag."""

    on: bool


@dataclass(frozen=True)
class UseToolsCommand(RunCommand):
    """Mark the run as unranked and apply any cheats. Developer tools send this before they modify a battle."""

    wave: int = 0
    """The wave to start immediately, or 0 for none."""
    gold: int = 0
    ware: str = ""
    """The id of a card, core or relic to grant, or empty for none."""
