"""The schema of the files in assets/figures. Lengths are in sprite radii; angles are in degrees, clockwise."""

from typing import Annotated, Self

from pydantic import Field, RootModel, model_validator

from game.content.enums import NamedEnum
from game.content.json_reader import Schema

Coordinate = Annotated[float, Field(ge=-3, le=3)]
Length = Annotated[float, Field(ge=0, le=3)]
Degrees = Annotated[float, Field(ge=-3600, le=3600)]
Point = tuple[Coordinate, Coordinate]
HexColor = Annotated[str, Field(pattern=r"^#[0-9a-fA-F]{6}$")]


class SdfPrimitive(NamedEnum, label="form"):
    CIRCLE = 0, "circle"
    ELLIPSE = 1, "ellipse"
    BOX = 2, "box"
    LINE = 3, "line"
    POLYGON = 4, "polygon"
    STAR = 5, "star"
    RING = 6, "ring"


class SpriteTone(NamedEnum, label="tone"):
    BODY = 0, "body"
    SHADE = 1, "shade"
    PALE = 2, "pale"
    ACCENT = 3, "accent"
    DARK = 4, "dark"
    WHITE = 5, "white"
    GLOW = 6, "glow"
    AURA = 7, "aura"


class MirrorAxis(NamedEnum, label="mirror"):
    NONE = 0, "none"
    X = 1, "x"
    Y = 2, "y"


class FacingMode(NamedEnum, label="facing"):
    FIXED = 0, "fixed"
    FLIP = 1, "flip"
    TURN = 2, "turn"


class SdfShape(Schema):
    """A primitive shape, optionally combined with others by `add`, `cut` and `within`."""

    shape: SdfPrimitive
    at: Point = (0, 0)
    angle: Degrees = 0
    r: Length = 0.1
    """The radius of a circle, star or ring; half the thickness of a line."""
    r2: Length | None = None
    """The inner radius of a star; half the thickness of a line at its end."""
    size: tuple[Length, Length] = (0.5, 0.5)
    """Half the width and height of an ellipse or box."""
    points: tuple[Point, ...] = Field((), max_length=64)
    smooth: bool = False
    """Fit a spline through `points`. A repeated point makes a sharp corner."""
    symmetric: MirrorAxis = MirrorAxis.NONE
    """`points` gives one half of a polygon, which is mirrored to complete it."""
    sides: int = Field(5, ge=2, le=64)
    width: Length = 0.1
    """The thickness of a ring."""
    span: float = Field(360, gt=0, le=360)
    """The arc of a ring in degrees, centered on `angle`."""
    round: Length = 0
    """The corner radius. A box keeps its size; other shapes grow by this amount."""
    add: tuple[SdfShape, ...] = Field((), max_length=16)
    blend: Length = 0
    """The distance over which the `add` shapes blend into this one."""
    cut: tuple[SdfShape, ...] = Field((), max_length=16)
    within: tuple[SdfShape, ...] = Field((), max_length=16)
    stroke: Length = 0
    """If not 0, only the outline is drawn, with this thickness."""
    repeat: int = Field(1, ge=1, le=32)
    """The number of copies, rotated evenly around the origin."""
    mirror: MirrorAxis = MirrorAxis.NONE

    @model_validator(mode="after")
    def _validate_point_count(self) -> Self:
        min_point_count = {SdfPrimitive.LINE: 2, SdfPrimitive.POLYGON: 3}.get(self.shape, 0)
        if len(self.points) < min_point_count:
            raise ValueError(f"a {self.shape.key} needs at least {min_point_count} points")
        return self

    @property
    def edge_count(self) -> int:
        """The approximate number of edges, including all copies. It estimates the cost of rasterizing."""
        own_edge_count = max(len(self.points) * (5 if self.smooth else 1), self.sides) * (2 if self.symmetric else 1)
        child_edge_count = sum(child.edge_count for child in (*self.add, *self.cut, *self.within))
        return (own_edge_count + child_edge_count) * self.repeat * (2 if self.mirror else 1)


class PartAnimation(Schema):
    pivot: Point = (0, 0)
    swing: Degrees = 0
    """The amplitude of the rotation in the walk cycle."""
    stride: Point = (0, 0)
    """The amplitude of the translation in the walk cycle."""
    sway: Degrees = 0
    """The amplitude of the idle rotation."""
    bob: Point = (0, 0)
    """The amplitude of the idle translation."""
    pulse: Coordinate = 0
    """The amplitude of the idle scaling, as a fraction of the size."""
    rate: float = Field(1, ge=0, le=30)
    """Cycles per second of `sway`, `bob` and `pulse`."""
    phase: float = Field(0, ge=-1, le=1)
    alternate: bool = False
    """Offset the mirrored copy by half a cycle, as for legs."""
    spin: Degrees = 0
    """Constant rotation, in degrees per second."""
    track: Coordinate = 0
    """The offset along the unit's facing direction, as for eyes."""
    windup_shift: Point = (0, 0)
    windup_turn: Degrees = 0
    windup_grow: Coordinate = 0


class SpritePart(SdfShape):
    tone: SpriteTone = SpriteTone.BODY
    flat: bool = False
    """Draw the part without outline or relief shading."""
    opacity: float = Field(1, ge=0, le=1)
    fade: tuple[Point, Point] | None = None
    """A gradient from opaque at the first point to transparent at the second."""
    motion: PartAnimation | None = None


class VectorSprite(Schema):
    body: HexColor = "#8f7bff"
    accent: HexColor = "#f4f7ff"
    facing: FacingMode = FacingMode.FIXED
    shadow: Length = 0.9
    """Half the width of the shadow under the animated sprite; 0 for none."""
    hop: Length = 0
    """The height of the bounce in the walk cycle."""
    backing: str = ""
    """The name of an earlier sprite in the same file. Its parts are drawn first, in this sprite's colors."""
    parts: tuple[SpritePart, ...] = Field(min_length=1, max_length=96)
    """In drawing order, back to front."""


class VectorSpriteFile(RootModel[dict[str, VectorSprite]]):
    """Sprites by name."""
