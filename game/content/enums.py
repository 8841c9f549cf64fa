"""The enums of the data files. Files hold a member's key; kernels see its integer value."""

from enum import IntEnum
from functools import cache
from typing import Any, ClassVar, Self

from pydantic import GetCoreSchemaHandler, GetJsonSchemaHandler
from pydantic_core import CoreSchema, core_schema

from game.core.errors import format_unknown_name


class NamedEnum(IntEnum):
    """An integer enum with explicit public strings, so that renaming a class or member changes no file format.

    Declare a subclass as `class Element(NamedEnum, label="element")` and a member as `FIRE = 1, "fire"`.
    """

    _value_: int
    _key: str
    _label: ClassVar[str]

    def __init_subclass__(cls, *, label: str) -> None:
        super().__init_subclass__()
        cls._label = label

    def __new__(cls, value: int, key: str = "") -> Self:
        # The default exists for mypy, which also applies this signature to lookups such as `Element(1)`.
        if not key:
            raise TypeError(f"member {value} of {cls.__name__} must declare its public string")
        member = int.__new__(cls, value)
        member._value_ = value
        member._key = key
        return member

    @property
    def key(self) -> str:
        """The member's spelling in files, JSON output and locale keys."""
        return self._key

    @classmethod
    def get_label(cls) -> str:
        """The enum's spelling in error messages and locale keys."""
        return cls._label

    @classmethod
    @cache
    def _index_members(cls) -> dict[str, Self]:
        return {member.key.upper(): member for member in cls}

    @classmethod
    def find_member(cls, text: str) -> Self | None:
        """Return the member whose key is `text`, ignoring letter case and surrounding whitespace, or None."""
        return cls._index_members().get(text.strip().upper())

    @classmethod
    def parse(cls, value: object) -> Self:
        if isinstance(value, cls):
            return value
        member = cls.find_member(str(value))
        if member is None:
            raise ValueError(format_unknown_name(cls._label, str(value), (member.key for member in cls)))
        return member

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        serializer = core_schema.plain_serializer_function_ser_schema(lambda member: member.key)
        return core_schema.no_info_plain_validator_function(cls.parse, serialization=serializer)

    @classmethod
    def __get_pydantic_json_schema__(cls, schema: CoreSchema, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        return {"type": "string", "enum": [member.key for member in cls]}


class Element(NamedEnum, label="element"):
    """A damage type."""

    PHYSICAL = 0, "physical"
    FIRE = 1, "fire"
    FROST = 2, "frost"
    STORM = 3, "storm"
    VENOM = 4, "venom"
    ARCANE = 5, "arcane"


class Status(NamedEnum, label="status"):
    BURN = 0, "burn"
    SCORCH = 1, "scorch"
    POISON = 2, "poison"
    CORRODE = 3, "corrode"
    CHILL = 4, "chill"
    FREEZE = 5, "freeze"
    SLOW = 6, "slow"
    STUN = 7, "stun"
    WET = 8, "wet"
    SHOCK = 9, "shock"
    OIL = 10, "oil"
    MARK = 11, "mark"
    BLEED = 12, "bleed"
    BRITTLE = 13, "brittle"
    WEAKEN = 14, "weaken"
    CHARM = 15, "charm"


class EmissionForm(NamedEnum, label="form"):
    """The kind of object that an emission creates."""

    BULLET = 0, "shot"
    BLAST = 1, "blast"  # an area that hits once
    BEAM = 2, "beam"  # a rectangle that hits once, nearest unit first
    ZONE = 3, "zone"  # a persistent area that hits every `interval` seconds
    CHAIN = 4, "chain"  # lightning that jumps `bounce` times
    SUMMON = 5, "summon"
    PATTERN = 6, "pattern"


class AreaShape(NamedEnum, label="outline"):
    """The shape of a blast or zone."""

    CIRCLE = 0, "circle"  # `radius` around its position
    RECTANGLE = 1, "rectangle"  # extends `length` forward and `radius` to each side
    FAN = 2, "fan"  # a sector of radius `length` and angle `arc`


class Motion(NamedEnum, label="motion"):
    """A bullet's trajectory type. Homing and spin apply on top of it."""

    STRAIGHT = 0, "straight"
    WAVE = 1, "wave"
    ORBIT = 2, "orbit"
    BOOMERANG = 3, "boomerang"
    LOB = 4, "lob"


class Aim(NamedEnum, label="aim"):
    """Selects the origin and direction of a volley."""

    FORWARD = 0, "forward"
    NEAREST = 1, "nearest"  # points at the nearest enemy
    RANDOM = 2, "random"
    AT_TARGET = 3, "at_target"  # starts at the aim point; in a payload, at the nearest enemy
    AT_CASTER = 4, "at_caster"  # starts at the caster, even in a payload


class TriggerEvent(NamedEnum, label="moment"):
    """An event in a bullet's lifetime that can trigger a payload."""

    HIT = 0, "hit"
    END = 1, "end"
    TIMER = 2, "timer"
    KILL = 3, "kill"
    BOUNCE = 4, "bounce"
    CRIT = 5, "crit"


class Operand(NamedEnum, label="reading"):
    """A value that a card can read when it runs."""

    CONSTANT = 0, "constant"  # always 1
    REGISTER = 1, "register"
    VISITS = 2, "visits"  # how many times this slot has executed, including this time
    CHANCE = 3, "chance"  # a new uniform random number from 0 to 1
    HEALTH = 4, "health"  # the player's health, as a fraction of the maximum
    MANA = 5, "mana"  # this wand's mana, as a fraction of its capacity
    ENEMY_DISTANCE = 6, "enemy_distance"  # pixels from the cast position to the nearest enemy
    ENEMIES_NEAR = 7, "enemies_near"  # the number of enemies within `NEARBY_ENEMY_RADIUS` of the cast position
    MOVING = 8, "moving"  # 1 or 0
    STILL_TIME = 9, "still_time"
    SINCE_HURT = 10, "since_hurt"
    SINCE_DASH = 11, "since_dash"
    SINCE_KILL = 12, "since_kill"
    MINIONS = 13, "minions"
    DEPTH = 14, "depth"  # 0 in a direct cast, 1 to 3 in payloads
    CASTER_DISTANCE = 15, "caster_distance"  # pixels from the cast position to the player
    TARGET_HEALTH = 16, "target_health"  # the target is the enemy that triggered this payload, or else the nearest
    TARGET_STATUSES = 17, "target_statuses"
    TARGET_RANK = 18, "target_rank"
    MISSING_HEALTH = 19, "missing_health"


class Comparison(NamedEnum, label="comparison"):
    BELOW = 0, "below"
    AT_MOST = 1, "at_most"
    EQUAL = 2, "equal"
    AT_LEAST = 3, "at_least"
    MULTIPLE_OF = 4, "multiple_of"


class Rank(NamedEnum, label="rank"):
    COMMON = 0, "common"
    ELITE = 1, "elite"
    BOSS = 2, "boss"


class Rarity(NamedEnum, label="rarity"):
    COMMON = 0, "common"
    UNCOMMON = 1, "uncommon"
    RARE = 2, "rare"
    LEGENDARY = 3, "legendary"


class TargetingMode(NamedEnum, label="targeting"):
    NEAREST = 0, "nearest"
    WEAKEST = 1, "weakest"
    RANDOM = 2, "random"
    NONE = 3, "none"


class ProcEvent(NamedEnum, label="occasion"):
    """An event that can trigger the proc of a relic or character."""

    HIT = 0, "hit"
    KILL = 1, "kill"
    CRIT = 2, "crit"
    HURT = 3, "hurt"
    DASH = 4, "dash"
    BOMB = 5, "bomb"
    PICKUP = 6, "pickup"
    TIMER = 7, "timer"


class EffectSlot(NamedEnum, label="happening"):
    """An event for which a definition can override the visual effect."""

    # Events of the definition's emissions.
    HIT = 0, "hit"
    BLAST = 1, "blast"
    BEAM = 2, "beam"
    FLIGHT = 3, "flight"
    # Events of the reaction or unit itself.
    REACTION = 4, "reaction"
    WARNING = 5, "warning"  # announces a boss before it spawns
    ENTRANCE = 6, "entrance"
    PHASE = 7, "phase"
    WIND_UP = 8, "wind_up"
    SKILL = 9, "skill"
    DEATH = 10, "death"


class Glyph(NamedEnum, label="glyph"):
    """The shape in which a bullet is drawn."""

    BOLT = 0, "bolt"
    ORB = 1, "orb"
    NEEDLE = 2, "needle"
    PELLET = 3, "pellet"
    SHARD = 4, "shard"
    STAR = 5, "star"
    DISC = 6, "disc"
    RING = 7, "ring"
    FLAME = 8, "flame"
    BLADE = 9, "blade"
    CRESCENT = 10, "crescent"
    RUNE = 11, "rune"
    COMET = 12, "comet"
    DROP = 13, "drop"
    ARROW = 14, "arrow"
    SPARK = 15, "spark"


class ModifierMark(NamedEnum, label="mark"):
    """A decoration that a modifier adds to its bullets. The card's icon shows it too."""

    TAIL = 0, "tail"
    POINT = 1, "point"
    RING = 2, "ring"
    HALO = 3, "halo"
    FINS = 4, "fins"
    SPARKLE = 5, "sparkle"
    ZIGZAG = 6, "zigzag"
    CORE = 7, "core"
    TWIN = 8, "twin"
    PULSE = 9, "pulse"
    EMBERS = 10, "embers"
    CHEVRON = 11, "chevron"
