"""Schemas of the parts that an effect is composed of."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from game.content.common import Fraction
from game.content.enums import NamedEnum
from game.content.json_reader import Schema
from game.render.palette import validate_color_spec

ColorSpec = Annotated[str, AfterValidator(validate_color_spec)]
NonNegativeSeconds = Annotated[float, Field(ge=0, le=10)]
PositiveSeconds = Annotated[float, Field(gt=0, le=10)]
EffectDistance = Annotated[float, Field(ge=0, le=4000)]


class ParticleShape(NamedEnum, label="shape"):
    """The particle shaders declare the same values."""

    GLOW = 0, "glow"
    STREAK = 1, "streak"
    SHARD = 2, "shard"
    STAR = 3, "star"
    CROSS = 4, "cross"
    RING = 5, "ring"
    SEAL = 6, "seal"  # a ring of runes
    SMOKE = 7, "smoke"
    BOLT = 8, "bolt"
    LIGHT = 9, "light"  # invisible; only lights the floor
    RIPPLE = 10, "ripple"  # a ring that lights and distorts the floor


class EffectLayer(NamedEnum, label="drawlayer"):
    """The `RenderLayer` values that an effect may use. All are drawn below hostile attacks."""

    GROUND = 1, "ground"
    ZONES = 2, "zones"
    FRIENDLY_BULLETS = 3, "friendly_shots"
    PICKUPS = 4, "pickups"
    UNITS = 5, "units"
    PARTICLES = 6, "sparks"


class ParticlePart(Schema):
    type: Literal["sparks"]
    shape: ParticleShape = ParticleShape.GLOW
    count: float = Field(default=1, ge=0, le=20_000)
    """Particles spawned when the effect starts. The fractional part is the probability of one more."""
    rate: float = Field(default=0, ge=0, le=20_000)
    """Particles per second while the effect runs."""
    delay: NonNegativeSeconds = 0
    stagger: NonNegativeSeconds = 0
    """The maximum random delay of each particle, in seconds, added to `delay`."""
    life: PositiveSeconds = 0.4
    speed: float = Field(default=0, ge=-5000, le=5000)
    drag: float = Field(default=4, ge=0, le=50)
    rise: float = Field(default=0, ge=-5000, le=5000)
    """Upward acceleration on screen."""
    direction: float = Field(default=0, ge=-360, le=360)
    spread: float = Field(default=360, ge=0, le=360)
    radius: EffectDistance = 0
    """The distance from the origin at which each particle starts, along its direction."""
    scatter: EffectDistance = 0
    """The maximum random offset of each particle's position."""
    size: float = Field(default=4, gt=0, le=4000)
    grow: float = Field(default=1, ge=0, le=100)
    """The final size as a multiple of `size`."""
    stretch: float = Field(default=1, gt=0, le=100)
    """The ratio of length to width. For a ring or a seal, the line width."""
    spin: float = Field(default=0, ge=-3600, le=3600)
    vary: Fraction = 0
    """The amount by which `speed`, `size` and `life` are randomly reduced."""
    color: ColorSpec = "tint"
    end_color: ColorSpec | None = None
    heat: Fraction = 0
    """The initial whiteness of the particle's center."""
    glow: float = Field(default=1.2, ge=0, le=8)
    opacity: Fraction = 1
    layer: EffectLayer | None = None


class BeamPart(Schema):
    type: Literal["beam"]
    jagged: bool = False
    width: float = Field(default=6, gt=0, le=200)
    color: ColorSpec = "tint"


class FlashPart(Schema):
    """Flashes one unit. A new flash restarts it, and frequent hits weaken it so that the unit stays recognizable."""

    type: Literal["flash"]
    color: ColorSpec = "#ffffff"
    strength: Fraction = 0.2
    hold: NonNegativeSeconds = 0.2
    fade: PositiveSeconds = 0.1
    boost: float = Field(default=3.4, ge=0, le=10)


class TintPart(Schema):
    type: Literal["tint"]
    color: ColorSpec = "tint"
    strength: Fraction = 0.5
    priority: int = Field(default=0, ge=0, le=100)
    """If a unit has several statuses, the tint with the highest priority is shown."""


class TimedPart(Schema):
    """A screen part that starts after `delay` and eases out over `seconds`."""

    delay: NonNegativeSeconds = 0
    seconds: PositiveSeconds = 0.4


class ShakePart(TimedPart):
    type: Literal["shake"]
    strength: Fraction = 0.3


class ZoomPart(TimedPart):
    type: Literal["zoom"]
    strength: float = Field(default=0.03, ge=0, le=0.2)


class PanPart(TimedPart):
    """Pans the camera toward the effect and back."""

    type: Literal["pan"]
    strength: Fraction = 0.5


class OverlayPart(TimedPart):
    """Overlays a color on the screen's edges (`vignette`) or on all of it (`screen_flash`)."""

    type: Literal["vignette", "screen_flash"]
    color: ColorSpec = "tint"
    strength: Fraction = 0.3


class ShockWavePart(TimedPart):
    type: Literal["shock_wave"]
    radius: EffectDistance = 400
    strength: float = Field(default=12, ge=0, le=60)


class HitStopPart(Schema):
    type: Literal["hit_stop"]
    seconds: float = Field(default=0.06, ge=0.05, le=0.08)


EffectPart = (
    ParticlePart
    | BeamPart
    | FlashPart
    | TintPart
    | ShakePart
    | ZoomPart
    | PanPart
    | OverlayPart
    | ShockWavePart
    | HitStopPart
)
PART_TYPES: dict[str, type[EffectPart]] = {
    "sparks": ParticlePart,
    "beam": BeamPart,
    "flash": FlashPart,
    "tint": TintPart,
    "shake": ShakePart,
    "zoom": ZoomPart,
    "pan": PanPart,
    "vignette": OverlayPart,
    "screen_flash": OverlayPart,
    "shock_wave": ShockWavePart,
    "hit_stop": HitStopPart,
}
