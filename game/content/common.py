"""Field types and base classes shared by the definition schemas."""

from typing import Annotated

from pydantic import AfterValidator, Field, StringConstraints

from game.content.enums import EffectSlot, Rarity
from game.content.json_reader import Schema

ContentId = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_]+$", max_length=64), AfterValidator(str.lower)]
HexColor = Annotated[str, StringConstraints(pattern=r"^#[0-9a-fA-F]{6}$")]
Fraction = Annotated[float, Field(ge=0, le=1)]
Seconds = Annotated[float, Field(ge=0, le=3600)]
Pixels = Annotated[float, Field(ge=0, le=10_000)]
Factor = Annotated[float, Field(ge=0, le=1000)]


class LocalizedText(Schema):
    """Text shown to the player. `en` is the fallback when `zh` is empty."""

    en: str = Field(max_length=400)
    zh: str = Field(default="", max_length=400)

    def get_translation(self, language: str) -> str:
        return (self.zh if language == "zh" else "") or self.en


class Definition(Schema):
    """The base of all content: one definition per JSON file."""

    id: ContentId
    name: LocalizedText
    text: LocalizedText = LocalizedText(en="")
    """The description. Omit numbers: the tooltip generates them from the data."""
    figure: ContentId | None = None
    """The id of its sprite. Defaults to the definition's own id."""
    effects: dict[EffectSlot, ContentId] = Field(default_factory=dict)
    """Visual effect ids that override the default effect of each slot."""

    @property
    def sprite_id(self) -> str:
        return self.figure or self.id


class ShopItem(Definition):
    """A definition that the shop can sell."""

    rarity: Rarity = Rarity.COMMON
    weight: float = Field(default=1, gt=0, le=1000)
    """The probability of being drawn, relative to other items of the same rarity."""
    price: int = Field(default=15, ge=0, le=10_000)
    unlock: int = Field(default=0, ge=0, le=10_000)
    """The cost in Embers to unlock it between runs; 0 if it is unlocked from the start."""
    sold: bool = True
    """If false, it never appears in shops or drops."""
