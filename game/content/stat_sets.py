"""Schemas for stat values and stat modifiers, generated from `stats.py`, and their conversion to vectors."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
from pydantic import Field, create_model

from game.content.json_reader import Schema
from game.content.stats import ATTRIBUTES, BULLET_STATS, CombineMode, StatSpec
from game.core.records import Floats

MAX_FACTOR = 1000


class StatSet(Schema):
    """A sparse set of stats. Each field is a stat, and is None unless the file specifies it."""

    def iter_specified(self) -> Iterator[tuple[str, float]]:
        """Yield `(name, value)` for each specified stat, in declaration order."""
        return ((name, value) for name, value in vars(self).items() if value is not None)


def _create_value_field(stat: StatSpec) -> Any:
    description = f"Defaults to {stat.default:g} {_format_unit(stat)}"
    return _create_field(stat, stat.min_value, stat.max_value, stat.default, description)


def _create_modifier_field(stat: StatSpec) -> Any:
    if stat.combine_mode is CombineMode.MULTIPLY:
        return _create_field(stat, 0, MAX_FACTOR, 1, "Multiplies the stat")
    value_range = stat.max_value - stat.min_value
    return _create_field(stat, -value_range, value_range, 0, f"Added to the stat {_format_unit(stat)}")


def _format_unit(stat: StatSpec) -> str:
    return f"({stat.unit.replace('%', 'fraction of 1')})" if stat.unit else ""


def _create_field(stat: StatSpec, min_value: float, max_value: float, neutral_value: float, description: str) -> Any:
    """Return an optional pydantic field. Its example, which forms use as the initial value, is `neutral_value`."""
    if stat.enum_type:
        return stat.enum_type | None, None
    number_type = Annotated[float, Field(ge=min_value, le=max_value)]
    return number_type | None, Field(default=None, description=f"{description.strip()}.", examples=[neutral_value])


def _create_stat_set_schema(name: str, fields: Mapping[str, Any]) -> Any:
    return create_model(name, __base__=StatSet, **fields)


if TYPE_CHECKING:
    BulletStatValues = StatSet
    BulletStatModifiers = StatSet
    AttributeModifiers = StatSet
else:
    BulletStatValues = _create_stat_set_schema(
        "BulletStatValues", {name: _create_value_field(stat) for name, stat in BULLET_STATS.items()}
    )
    BulletStatModifiers = _create_stat_set_schema(
        "BulletStatModifiers", {name: _create_modifier_field(stat) for name, stat in BULLET_STATS.items()}
    )
    AttributeModifiers = _create_stat_set_schema(
        "AttributeModifiers", {name: _create_modifier_field(stat) for name, stat in ATTRIBUTES.items()}
    )


class StatColumns:
    """The layout of a stat vector: each stat's column, default and limits."""

    def __init__(self, stats: Mapping[str, StatSpec]) -> None:
        self.stats = stats
        self.index_by_name = {name: column for column, name in enumerate(stats)}
        self.defaults, self.min_values, self.max_values, self.is_inherited = (
            np.array([getattr(stat, attribute) for stat in stats.values()], np.float32)
            for attribute in ("default", "min_value", "max_value", "is_inherited")
        )

    def build_vector(self, overrides: Iterable[tuple[str, float]]) -> Floats:
        vector = self.defaults.copy()
        for name, value in overrides:
            vector[self.index_by_name[name]] = value
        return vector

    def combine_modifiers(self, stat_sets: Iterable[StatSet]) -> tuple[Floats, Floats]:
        """Fold additive, multiplicative and replacing modifiers into `(scale, shift)`, for `stat * scale + shift`."""
        scale = np.ones_like(self.defaults)
        shift = np.zeros_like(self.defaults)
        for stat_set in stat_sets:
            for name, amount in stat_set.iter_specified():
                column = self.index_by_name[name]
                match self.stats[name].combine_mode:
                    case CombineMode.ADD:
                        shift[column] += amount
                    case CombineMode.MULTIPLY:
                        scale[column] *= amount
                    case CombineMode.REPLACE:
                        scale[column] = 0
                        shift[column] = amount
        return scale, shift

    def compute_modified_defaults(self, stat_sets: Iterable[StatSet]) -> dict[str, float]:
        scale, shift = self.combine_modifiers(stat_sets)
        return dict(zip(self.stats, np.clip(self.defaults * scale + shift, self.min_values, self.max_values).tolist()))


BULLET_COLUMNS = StatColumns(BULLET_STATS)
ATTRIBUTE_COLUMNS = StatColumns(ATTRIBUTES)
