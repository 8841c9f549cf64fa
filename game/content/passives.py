"""The schemas of relics, characters and level upgrades, which modify the player's stats."""

from pydantic import Field, field_validator

from game.content.common import Definition, Fraction, Seconds, ShopItem
from game.content.emissions import Emission
from game.content.enums import ProcEvent
from game.content.json_reader import Schema
from game.content.metrics import FIRST_CAREER_METRIC, ProgressMetric
from game.content.stat_sets import AttributeModifiers, BulletStatModifiers
from game.content.wands import MAX_WANDS, Wand


class Proc(Schema):
    """An emission fired automatically on an event: at the hit position, or at the player if there is none."""

    on: ProcEvent
    fires: Emission
    chance: Fraction = 1
    cooldown: Seconds = 0


class AttributeScaling(Schema):
    """Applies `attributes` once per `each` units of the metric `per`, evaluated at the start of each wave."""

    per: ProgressMetric
    each: int = Field(default=1, ge=1)
    at_most: int = Field(default=20, ge=1, le=1000)
    """The maximum number of times that `attributes` is applied."""
    attributes: AttributeModifiers

    @field_validator("per")
    @classmethod
    def _validate_run_metric(cls, metric: ProgressMetric) -> ProgressMetric:
        if metric >= FIRST_CAREER_METRIC:
            raise ValueError(f"{metric.key!r} is a career metric, which a run cannot depend on")
        return metric


class Passive(ShopItem):
    attributes: AttributeModifiers = Field(default_factory=AttributeModifiers)
    changes: BulletStatModifiers = Field(default_factory=BulletStatModifiers)
    """Stat modifiers applied to everything that the player's wands fire."""
    proc: Proc | None = None
    scaling: AttributeScaling | None = None


class Relic(Passive):
    """A passive item."""

    stack: int = Field(default=1, ge=1, le=99)
    """The maximum number of copies that the player can own."""


class Character(Passive):
    wands: tuple[Wand, ...] = Field(min_length=1, max_length=MAX_WANDS)


class LevelUpgrade(Definition):
    """A level-up reward. `attributes` is applied once more for each rarity above common."""

    attributes: AttributeModifiers
    weight: float = Field(default=1, gt=0, le=1000)
    """The probability of being offered, relative to other upgrades."""
