"""The schema of emissions: what action cards, skills, reactions and relics fire."""

from collections.abc import Iterator
from typing import Self

from pydantic import Field, model_validator

from game.content.common import ContentId, Fraction, HexColor
from game.content.enums import AreaShape, EmissionForm, Glyph
from game.content.json_reader import Schema
from game.content.stat_sets import BULLET_COLUMNS, BulletStatValues

MAX_EMISSION_TREE_SIZE = 8


class EmissionAppearance(Schema):
    glyph: Glyph = Glyph.BOLT
    stretch: float = Field(default=1, ge=0.25, le=6)
    """A multiplier on the glyph's length."""
    colour: HexColor | None = None
    """Defaults to the element's colour, which is also used when a modifier changes the element."""


class Emission(Schema):
    form: EmissionForm = EmissionForm.BULLET
    stats: BulletStatValues = Field(default_factory=BulletStatValues)
    coefficient: float = Field(default=1, ge=0, le=100)
    """The fraction of added damage that each hit receives: 1 for a single bullet, less for pellets and zones."""
    look: EmissionAppearance = Field(default_factory=EmissionAppearance)
    outline: AreaShape = AreaShape.CIRCLE
    follows: bool = False
    """If true, the area moves and rotates with its caster."""
    holds: bool = False
    """If true, the zone is an aura: its statuses last only while a unit is inside."""
    friends: bool = False
    """If true, the area heals and shields allies instead of damaging enemies."""
    unit: ContentId | None = None
    """The id of the unit to summon. For a minion, the stat `damage` sets its attack and `life` its lifetime."""
    pattern: ContentId | None = None
    """The id of the BulletML pattern to run."""
    chance: Fraction = 1
    """The probability of firing, when this emission is an `on_hit` or `on_end` follow-up."""
    on_hit: Emission | None = None
    on_end: Emission | None = None

    @model_validator(mode="after")
    def _validate_fields(self) -> Self:
        if (self.form is EmissionForm.SUMMON) != (self.unit is not None):
            raise ValueError("the form 'summon' and the field 'unit' must be set together")
        if (self.form is EmissionForm.PATTERN) != (self.pattern is not None):
            raise ValueError("the form 'pattern' and the field 'pattern' must be set together")
        if len(list(self.walk_tree())) > MAX_EMISSION_TREE_SIZE:
            raise ValueError(f"`on_hit` and `on_end` nest more than {MAX_EMISSION_TREE_SIZE - 1} follow-ups")
        return self

    def walk_tree(self) -> Iterator[Emission]:
        """Yield this emission and all of its follow-ups, in pre-order."""
        yield self
        for follow_up in (self.on_hit, self.on_end):
            if follow_up:
                yield from follow_up.walk_tree()

    def get_stat(self, name: str) -> float:
        value = getattr(self.stats, name)
        return BULLET_COLUMNS.stats[name].default if value is None else value
