"""The schema of spell cards."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from game.content.common import ShopItem
from game.content.emissions import Emission
from game.content.enums import Comparison, ModifierMark, NamedEnum, Operand, TriggerEvent
from game.content.json_reader import Schema
from game.content.stat_sets import BulletStatModifiers

REGISTER_COUNT = 8
"""The first half of the registers is zeroed at each cast; the second half persists between casts."""
MAX_LOOP_COUNT = 8
MAX_SLOTS = 64


class CardType(NamedEnum, label="cardtype"):
    ACTION = 0, "action"
    MODIFIER = 1, "modifier"
    TRIGGER = 2, "trigger"
    LOGIC = 3, "logic"


class LogicOp(NamedEnum, label="verb"):
    IF = 0, "if"  # runs its body if the condition `reading comparison value` is true
    LOOP = 1, "loop"
    SET = 2, "set"  # register = value * reading
    ADD = 3, "add"  # register += value * reading
    LABEL = 4, "label"
    JUMP = 5, "jump"  # jumps to the label if the condition `reading comparison value` is true


class CardSetting(NamedEnum, label="setting"):
    """A field of `CardSettings` that the player can configure."""

    VALUE = 0, "value"
    REGISTER = 1, "register"
    COUNT = 2, "count"
    SIZE = 3, "size"
    LABEL = 4, "label"


class CardSettings(Schema):
    value: float = Field(default=1, ge=-1e6, le=1e6)
    register_: int = Field(default=0, ge=0, lt=REGISTER_COUNT, alias="register")
    count: int = Field(default=2, ge=1, le=MAX_LOOP_COUNT)
    size: int = Field(default=1, ge=1, le=MAX_SLOTS)
    label: Annotated[int, Field(ge=-1_000_000, le=1_000_000)] | Annotated[str, Field(max_length=32)] = 1


class CardLogic(Schema):
    verb: LogicOp
    reading: Operand = Operand.CONSTANT
    comparison: Comparison = Comparison.AT_LEAST


class CardModifier(Schema):
    changes: BulletStatModifiers = Field(default_factory=BulletStatModifiers)
    drawback: BulletStatModifiers | None = None
    """Stat modifiers applied once each time that the card runs, regardless of its tier."""
    multicast: int = Field(default=0, ge=0, le=32)
    per: Operand = Operand.CONSTANT
    """Scales `changes`: they apply this operand's value times the `value` setting."""
    at_most: float = Field(default=1000, gt=0, le=1000)
    """The upper limit of the scale that `per` gives."""
    mark: ModifierMark | None = None


class Card(ShopItem):
    type: CardType
    mana: float = Field(default=0, ge=-1000, le=10_000)
    action: Emission | None = None
    modifier: CardModifier | None = None
    trigger: TriggerEvent | None = None
    logic: CardLogic | None = None
    settings: CardSettings = Field(default_factory=CardSettings)
    configurable: tuple[CardSetting, ...] = ()

    @model_validator(mode="after")
    def _validate_type_fields(self) -> Self:
        for card_type in CardType:
            if (getattr(self, card_type.key) is not None) != (card_type is self.type):
                requirement = "needs" if card_type is self.type else "cannot have"
                raise ValueError(f"a card of type {self.type.key!r} {requirement} the field {card_type.key!r}")
        return self

    @property
    def opens_body(self) -> bool:
        return self.trigger is not None or (self.logic is not None and self.logic.verb is LogicOp.IF)
