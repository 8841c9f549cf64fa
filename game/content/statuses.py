"""The schemas of statuses and of the reactions between them."""

from typing import Self

from pydantic import Field, model_validator

from game.content.common import Definition, Factor, HexColor, Seconds
from game.content.emissions import Emission
from game.content.enums import Element, Status

MAX_STACKS = 16


class StatusRule(Definition):
    """The parameters of one of the 16 built-in statuses, selected by `id`. Numeric effects are per stack."""

    colour: HexColor
    seconds: Seconds
    priority: int = Field(ge=0, le=100)
    max_stacks: int = Field(default=MAX_STACKS, ge=1, le=MAX_STACKS)
    outranks: Status | None = None
    """A weaker status that this one supersedes."""
    damage_per_second: float = Field(default=0, ge=0, le=1e6)
    element: Element = Element.PHYSICAL
    slows: float = Field(default=0, ge=0, le=1)
    exposes: float = Field(default=0, ge=0, le=10)
    """The fraction of extra damage that the unit takes."""
    corrodes: float = Field(default=0, ge=0, le=1)
    """The fraction of armour that the unit loses."""
    weakens: float = Field(default=0, ge=0, le=1)
    """The fraction by which the unit's damage is reduced."""
    marks: float = Field(default=0, ge=0, le=1)
    """Added to the critical chance of hits on the unit."""
    disables: bool = False
    charms: bool = False
    if_steadfast: Status | None = None
    """The status applied instead to bosses and the player, which are immune to crowd control."""


class Reaction(Definition):
    """Occurs when a hit combines `status` with `with_status`, or with damage of `with_element`."""

    status: Status
    stacks: int = Field(default=1, ge=1, le=MAX_STACKS)
    with_status: Status | None = None
    with_element: Element | None = None
    uses_up: tuple[Status, ...] = Field(min_length=1)
    applies: Status | None = None
    fires: Emission | None = None
    share: Factor = 0
    """The fraction of the hit's damage that is added to the damage of `fires`."""

    @model_validator(mode="after")
    def _validate_consumed_statuses(self) -> Self:
        if not set(self.uses_up) <= {self.status, self.with_status}:
            raise ValueError("`uses_up` can only contain the values of `status` and `with_status`")
        return self
