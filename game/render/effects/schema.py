"""The schema of an effect file."""

from functools import cached_property
from types import new_class
from typing import Any, Self

from pydantic import Field, model_validator

from game.content.common import ContentId
from game.content.enums import Element, NamedEnum, Rank, Status
from game.content.json_reader import Schema
from game.render.effects.parts import EffectLayer
from game.render.palette import validate_color_spec
from game.state.events import CRITICAL_FLAG, DAMAGE_OVER_TIME_FLAG, ELEMENT_MASK, EventKind
from game.state.pickups import PickupKind

ParameterValue = float | str

SPATIAL_INPUTS = ("aim", "normal", "endpoints", "target")
"""Inputs with a built-in meaning. Every other input is a scalar."""
EVENT_DETAIL_COUNT = 2 * DAMAGE_OVER_TIME_FLAG


class EffectPlacement(NamedEnum, label="placement"):
    WORLD = 0, "world"
    SOCKET = 1, "socket"
    LINK = 2, "link"
    TARGET = 3, "target"
    SCREEN = 4, "screen"


class SimulationSpace(NamedEnum, label="geometry"):
    WORLD = 0, "world"  # particles stay where they were spawned
    LOCAL = 1, "local"  # particles move with the effect, and end with it


class Socket(NamedEnum, label="socket"):
    """Attachment points on a unit."""

    CENTER = 0, "centre"
    HEAD = 1, "head"
    FEET = 2, "feet"
    FRONT = 3, "front"
    BACK = 4, "back"
    WAND = 5, "wand"  # the tip of the player's wand whose index is the `wand` input; `FRONT` on other units


class ViewEventKind(NamedEnum, label="condition"):
    """Events that the renderer derives from the battle state. Their values continue after `EventKind`."""

    BATTLE_STARTED = max(EventKind) + 1, "battle_begun"
    UNIT_SPAWNED = max(EventKind) + 2, "entered"  # detail: the unit's rank
    STATUS_ACTIVE = max(EventKind) + 3, "afflicted"  # periodic, per unit with a status; detail: one of its statuses
    BULLET_IN_FLIGHT = max(EventKind) + 4, "flying"  # for a random sample of friendly bullets; detail: the element
    AMBIENCE = max(EventKind) + 5, "ambience"  # at a random point in view; detail: the arena index
    WAVE_STARTED = max(EventKind) + 6, "wave_begun"  # only for a battle of a run, not a preview or a scene


_EVENT_MEMBERS = {member.key.upper(): (member.value, member.key) for member in (*EventKind, *ViewEventKind)}
EventName: Any = new_class(
    "EventName", (NamedEnum,), {"label": "event"}, lambda members: members.update(_EVENT_MEMBERS)
)


class EffectTrigger(Schema):
    """An event that starts the effect. For each placement, only the most specific matching trigger's effect plays."""

    event: EventName
    element: Element | None = None
    critical: bool | None = None
    over_time: bool | None = None
    status: Status | None = None
    rank: Rank | None = None
    loot: PickupKind | None = None
    arena: int | None = Field(default=None, ge=0, lt=EVENT_DETAIL_COUNT)

    @property
    def specificity(self) -> int:
        return len(self.model_fields_set)

    def matches_detail(self, detail: int) -> bool:
        return (
            self.element in (None, detail & ELEMENT_MASK)
            and self.critical in (None, bool(detail & CRITICAL_FLAG))
            and self.over_time in (None, bool(detail & DAMAGE_OVER_TIME_FLAG))
            and all(expected in (None, detail) for expected in (self.status, self.rank, self.loot, self.arena))
        )


class ParameterType(NamedEnum, label="valuetype"):
    NUMBER = 0, "number"
    INTEGER = 1, "integer"
    COLOR = 2, "color"


class EffectParameter(Schema):
    type: ParameterType = ParameterType.NUMBER
    default: ParameterValue
    min: float = 0
    max: float = 1

    @model_validator(mode="after")
    def _validate_default(self) -> Self:
        self.validate_value(self.default)
        return self

    def validate_value(self, value: object) -> ParameterValue:
        """Return `value` if it fits `type`, `min` and `max`; otherwise raise `ValueError`."""
        if self.type is ParameterType.COLOR:
            return validate_color_spec(str(value))
        if isinstance(value, bool) or not isinstance(value, int | float) or not self.min <= value <= self.max:
            raise ValueError(f"{value!r:.40} is not a number from {self.min:g} to {self.max:g}")
        if self.type is ParameterType.INTEGER and value % 1:
            raise ValueError(f"{value} is not an integer")
        return value


class EffectInput(Schema):
    required: bool = False
    default: float = 0
    """`default`, `min` and `max` apply only to numeric inputs. A value outside the range is clamped."""
    min: float = 0
    max: float = 1

    def clamp_value(self, value: float) -> float:
        return min(self.max, max(self.min, float(value)))


class EffectDefinition(Schema):
    id: ContentId
    placement: EffectPlacement = EffectPlacement.WORLD
    socket: Socket = Socket.CENTER
    geometry: SimulationSpace = SimulationSpace.WORLD
    layer: EffectLayer = EffectLayer.PARTICLES
    seconds: float = Field(default=0, ge=0, le=60)
    """How long the effect emits particles, tints its target or draws its link."""
    lasting: bool = False
    """If true, the effect runs until it is stopped or its parent ends."""
    on: tuple[EffectTrigger, ...] = Field(default=(), max_length=64)
    spacing: float = Field(default=0, ge=0, le=100_000)
    """The cell size for `interval`. If it is not 0, the effect also spawns fewer particles under load."""
    interval: float = Field(default=0, ge=0, le=60)
    """The minimum seconds between two plays by events in the same `spacing` cell."""
    inputs: dict[ContentId, EffectInput] = Field(default={}, max_length=16)
    parameters: dict[ContentId, EffectParameter] = Field(default={}, max_length=32)
    parts: tuple[dict[str, Any], ...] = Field(min_length=1, max_length=32)
    """The parts that parts.py defines. A field may reference a parameter or an input as `"$name"` or `"$name * 2"`."""

    @model_validator(mode="after")
    def _validate_consistency(self) -> Self:
        for name in self.inputs.keys() & self.parameters.keys():
            raise ValueError(f"{name!r} is in both inputs and parameters")
        if (self.placement is EffectPlacement.LINK) and not (self.seconds or self.lasting):
            raise ValueError("a link needs 'seconds' or 'lasting'")
        return self

    @cached_property
    def required_inputs(self) -> list[str]:
        """The input that the placement requires, followed by the inputs declared `required`."""
        inputs_by_placement = {EffectPlacement.LINK: ["endpoints"], EffectPlacement.TARGET: ["target"]}
        placement_inputs = inputs_by_placement.get(self.placement, [])
        return placement_inputs + [name for name, declaration in self.inputs.items() if declaration.required]

    @cached_property
    def parts_text(self) -> str:
        """The lowercase `repr` of `parts`, which is searched for `$name` references."""
        return repr(self.parts).lower()

    @cached_property
    def scalar_inputs(self) -> dict[str, EffectInput]:
        return {name: declaration for name, declaration in self.inputs.items() if name not in SPATIAL_INPUTS}
