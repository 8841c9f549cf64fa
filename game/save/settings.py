"""`settings.json`: the player's preferences."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, StringConstraints

from game.content.common import Fraction
from game.content.json_reader import Schema
from game.save.formats import FileFormat

SETTINGS_FILE = "settings.json"
MAX_FONT_SCALE = 1.3

_CASE_INSENSITIVE = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
_BindingName = Annotated[str, StringConstraints(max_length=40, to_lower=True)]


class UserSettings(Schema):
    master_volume: Fraction = 0.8
    effects_volume: Fraction = 1
    music_volume: Fraction = 0.7

    fullscreen: bool = False
    vsync: bool = True
    frame_cap: int = Field(default=240, ge=30, le=1000)
    quality: Annotated[Literal["auto", "low", "medium", "high"], _CASE_INSENSITIVE] = "auto"
    integrator: Annotated[Literal["auto", "cpu", "gpu"], _CASE_INSENSITIVE] = "auto"

    language: Annotated[Literal["en", "zh"], _CASE_INSENSITIVE] = "en"
    font_scale: float = Field(default=1, ge=0.9, le=MAX_FONT_SCALE)
    high_contrast: bool = False
    palette: Annotated[Literal["standard", "deuteranopia", "protanopia", "tritanopia"], _CASE_INSENSITIVE] = "standard"
    shot_opacity: float = Field(default=1, ge=0.1, le=1)
    shake: Fraction = 1
    flashes: bool = True
    damage_numbers: bool = True

    game_speed: float = Field(default=1, ge=0.5, le=1.5)
    auto_aim: bool = True
    auto_fire: bool = True
    auto_slot: bool = False
    """Whether a picked-up card goes to a free wand slot instead of the bag."""
    dead_zone: float = Field(default=0.2, ge=0.05, le=0.5)
    bindings: dict[_BindingName, Annotated[tuple[_BindingName, ...], Field(max_length=8)]] = Field(
        default={}, max_length=64
    )
    """The keys and buttons of each action whose default binding is overridden."""


SETTINGS_FORMAT = FileFormat(UserSettings)
