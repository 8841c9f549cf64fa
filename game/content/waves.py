"""The schemas of waves and danger levels."""

from typing import Self

from pydantic import Field, model_validator

from game.content.common import ContentId, Definition, Fraction, Pixels, Seconds
from game.content.enums import NamedEnum
from game.content.json_reader import Schema

LAST_WAVE = 20
"""Clearing this wave wins the run. Later waves are Endless mode."""
MAX_SCHEDULED_SPAWNS = 100_000


class WaveKind(NamedEnum, label="wavekind"):
    ORDINARY = 0, "ordinary"
    HORDE = 1, "horde"
    ELITE = 2, "elite"
    BOSS = 3, "boss"


class Formation(NamedEnum, label="formation"):
    CLUSTER = 0, "cluster"  # one cluster on one side of the player
    RING = 1, "ring"
    LINE = 2, "line"  # a line abreast, facing the player
    SCATTER = 3, "scatter"  # individually, from all directions
    PINCER = 4, "pincer"  # two clusters on opposite sides


class SpawnGroup(Schema):
    """A group of enemies of one kind, spawned at `start` and optionally again at intervals of `every` seconds."""

    enemy: ContentId
    count: int = Field(default=1, ge=1, le=2000)
    formation: Formation = Formation.SCATTER
    distance: Pixels = 700
    """The horizontal distance from the player, in pixels. The vertical distance is smaller, to match the view."""
    start: Seconds = 0
    every: float | None = Field(default=None, ge=0.1, le=3600)
    elite: bool = False
    """If true, each spawned group uses one randomly chosen elite variant."""
    danger: int = Field(default=0, ge=0, le=100)
    """The lowest danger level at which the group spawns."""


class WaveRecurrence(Schema):
    """Repeats a wave at intervals of `every` waves, multiplying its `health` and `attack` each time."""

    every: int = Field(ge=1, le=1000)
    health: float = Field(default=1, ge=1, le=1000)
    attack: float = Field(default=1, ge=1, le=1000)


class WavePlan(Definition):
    number: int = Field(ge=1, le=10_000)
    kind: WaveKind = WaveKind.ORDINARY
    seconds: float = Field(ge=1, le=600)
    """The spawning period. A boss wave lasts until the boss dies; any other wave ends after this time."""
    health: float = Field(default=1, ge=0.001, le=1e6)
    attack: float = Field(default=1, gt=0, le=1e3)
    gold: float = Field(ge=0, le=1e5)
    """The total gold dropped by the wave's common enemies. Their other rewards scale by the same factor."""
    squads: tuple[SpawnGroup, ...] = Field(min_length=1, max_length=64)
    recurs: WaveRecurrence | None = None

    @model_validator(mode="after")
    def _validate_squads(self) -> Self:
        if sum(squad.count * self.count_repetitions(squad) for squad in self.squads) > MAX_SCHEDULED_SPAWNS:
            raise ValueError(f"`squads` spawn more than the limit of {MAX_SCHEDULED_SPAWNS:,} enemies")
        if any(squad.start >= self.seconds for squad in self.squads):
            raise ValueError(f"the `start` of each squad must be less than `seconds`, which is {self.seconds:g}")
        return self

    def count_repetitions(self, squad: SpawnGroup) -> int:
        """Return how many times `squad` spawns during the wave."""
        return 1 if squad.every is None else -int((squad.start - self.seconds) // squad.every)


class Danger(Definition):
    """A difficulty level. Its `health` and `attack` multiply those of each wave."""

    level: int = Field(ge=0, le=100)
    health: float = Field(default=1, ge=0.001, le=100)
    growth: float = Field(default=1, ge=1, le=2)
    """A health multiplier that compounds per wave up to wave 20, to match the compounding power of wands."""
    attack: float = Field(default=1, gt=0, le=100)
    crowd: float = Field(default=1, ge=1, le=4)
    """Multiplies the size of each group of common enemies. The wave's total gold is unchanged."""
    fatigue: Fraction = 0
    """The resistance that a boss loses per second after one minute of fighting. Resistances can become negative."""
    rank: Fraction = 0.5
    """The value of `$rank` in BulletML patterns."""


def get_arena_index(wave_number: int) -> int:
    """Return the index of the floor and music theme, which changes every five waves."""
    return max(wave_number - 1, 0) // 5
