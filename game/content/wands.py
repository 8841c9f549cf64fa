"""The file format of a wand: a core, and the cards in its slots."""

from typing import Annotated, Any, Literal

from pydantic import Discriminator, Field, Tag

from game.content.cards import MAX_SLOTS, CardSettings
from game.content.common import ContentId
from game.content.json_reader import Schema

MAX_TIER = 3
MAX_WANDS = 3


class MatrixCell(Schema):
    """A slot of a matrix core, as a zero-based column `x` and row `y`."""

    x: int
    y: int


def _get_position_tag(value: Any) -> str:
    return "cell" if isinstance(value, dict | MatrixCell) else "number"


SlotPosition = Annotated[
    Annotated[int, Tag("number")] | Annotated[MatrixCell, Tag("cell")], Discriminator(_get_position_tag)
]


class WandSlot(Schema):
    spell_id: ContentId
    position: SlotPosition
    ends: int = Field(default=0, ge=0, le=MAX_SLOTS)
    """The number of open trigger or condition bodies that close after this slot."""
    tier: int = Field(default=1, ge=1, le=MAX_TIER)
    args: CardSettings = Field(default_factory=CardSettings)
    """Overrides of the card's default settings. Omitted settings keep the card's values."""


class Wand(Schema):
    schema_version: Literal[0, 1] = 1
    core_id: ContentId
    slots: tuple[WandSlot, ...] = Field(default=(), max_length=4 * MAX_SLOTS)
    name: str = Field(default="", max_length=100)
    note: str = Field(default="", max_length=2000)
