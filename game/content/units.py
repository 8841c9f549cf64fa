"""The schemas of enemies, bosses, minions and turrets, and of their skills."""

from typing import Annotated

from pydantic import Field

from game.content.common import ContentId, Definition, Factor, Fraction, HexColor, Pixels, Seconds
from game.content.emissions import Emission
from game.content.enums import Element, Rank, TargetingMode
from game.content.json_reader import Schema

MAX_SKILLS = 16
MAX_PHASES = 3


class Skill(Schema):
    priority: int = Field(default=0, ge=0, le=100)
    cooldown: Seconds = 3
    wind_up: Seconds = 0.6
    recovery: Seconds = 0
    """Seconds after firing during which no other skill can start."""
    rooted: Seconds = 0
    """Seconds for which the unit stands still after firing, so that movement does not distort a pattern."""
    target: TargetingMode = TargetingMode.NEAREST
    range: Pixels = 500
    friends: bool = False
    """If true, the skill targets allies."""
    fires: Emission | None = None
    coefficient: Factor = 1
    """The fraction of the unit's `attack` that is added to the damage of `fires`."""
    phase: int | None = Field(default=None, ge=0, lt=MAX_PHASES)
    """Restricts the skill to this boss phase, counted from 0."""
    on_death: bool = False
    """If true, the skill fires only when the unit dies."""
    lunge_speed: float = Field(default=0, ge=-3000, le=3000)
    lunge_time: Seconds = 0
    blink: float = Field(default=0, ge=-2000, le=2000)
    """Pixels to teleport toward the target before firing. The unit stops short of the target."""
    sacrifice: bool = False
    """If true, the unit dies when it fires, and drops no reward."""


class UnitMovement(Schema):
    speed: float = Field(default=90, ge=0, le=2000)
    agility: float = Field(default=8, gt=0, le=60)
    """The rate at which the velocity converges on the desired velocity, per second."""
    turning: float = Field(default=12, gt=0, le=60)
    """The rate at which the unit turns to face its target, in radians per second."""
    keep: Pixels = 0
    """The preferred distance from the target, in pixels. The unit retreats when it is much closer."""
    strafe: float = Field(default=0, ge=0, le=3)
    """The lateral speed, relative to `speed`."""
    weave: float = Field(default=0, ge=0, le=3)
    hop: Seconds = 0
    """If not 0, the unit moves in hops with this period, in seconds."""
    sight: Pixels = 10_000
    """The unit idles while its target is more than this many pixels away, unless it has been hit."""
    flees_below: Fraction = 0
    separation: float = Field(default=1, ge=0, le=4)


class UnitKind(Definition):
    rank: Rank = Rank.COMMON
    colour: HexColor = "#b56bff"
    health: float = Field(default=20, ge=0.001, le=1e9)
    radius: float = Field(default=16, ge=4, le=300)
    attack: float = Field(default=8, ge=0, le=1e6)
    contact: Factor = 1
    """Contact damage, as a fraction of `attack`."""
    attack_speed: float = Field(default=1, ge=0.1, le=10)
    """Divides the `wind_up` of each skill."""
    cooldown_rate: float = Field(default=1, ge=0.1, le=10)
    """Divides the `cooldown` of each skill."""
    armor: float = Field(default=0, ge=0, le=10_000)
    resistances: dict[Element, Annotated[float, Field(ge=-100, le=100)]] = Field(default_factory=dict)
    dodge: Fraction = 0
    guard: Fraction = 0
    """The fraction of damage blocked from bullets that hit the unit's front."""
    regeneration: Fraction = 0
    """The fraction of maximum health regenerated per second."""
    weight: float = Field(default=1, ge=0.1, le=1000)
    """Divides the knockback received."""
    movement: UnitMovement = Field(default_factory=UnitMovement)
    skills: tuple[Skill, ...] = Field(default=(), max_length=MAX_SKILLS - 1)
    phases: tuple[Fraction, ...] = Field(default=(), max_length=MAX_PHASES - 1)
    """The health fractions at which a boss enters its next phase."""
    shielded: float = Field(default=0, ge=0, le=60)
    """Seconds of invulnerability at the start of each boss phase, so that no build can skip its patterns."""
    experience: Factor = 1
    gold: Factor = 0.5
    """The average gold dropped. The fractional part is a probability."""
    health_drop: Fraction = 0.004
    card_drop: Fraction = 0.001


class Elite(Definition):
    """A variant of every common enemy. Its values multiply the enemy's, except `armor`, which is added."""

    colour: HexColor
    health: float = Field(default=8, ge=0.01, le=1000)
    radius: float = Field(default=1.5, ge=0.5, le=4)
    attack: Factor = 1.5
    speed: Factor = 1
    cooldown_rate: float = Field(default=1, ge=0.1, le=10)
    armor: float = Field(default=0, ge=0, le=10_000)
    reward: Factor = 10
    skill: Skill | None = None


def format_elite_id(kind_id: ContentId, elite_id: ContentId) -> str:
    return f"{kind_id}+{elite_id}"


def create_elite_variant(kind: UnitKind, elite: Elite) -> UnitKind:
    overrides = {
        "rank": Rank.ELITE,
        "health": kind.health * elite.health,
        "radius": kind.radius * elite.radius,
        "attack": kind.attack * elite.attack,
        "cooldown_rate": kind.cooldown_rate * elite.cooldown_rate,
        "armor": kind.armor + elite.armor,
        "weight": kind.weight * elite.health,
        "movement": kind.movement.model_copy(update={"speed": kind.movement.speed * elite.speed}),
        "skills": kind.skills + ((elite.skill,) if elite.skill else ()),
    }
    reward_fields = ("experience", "gold", "health_drop", "card_drop")
    return kind.model_copy(update=overrides | {name: getattr(kind, name) * elite.reward for name in reward_fields})
