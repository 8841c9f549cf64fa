"""Semantic colors, and the palettes for color vision deficiencies."""

import re
from typing import NamedTuple

from game.content.enums import Element
from game.core.errors import format_unknown_name
from gpu.color import Color, parse_color

PLAYER_COLOR = parse_color("#f4f7ff")
GOLD_COLOR = parse_color("#ffd45e")
HEALTH_COLOR = parse_color("#5dffb0")
SPIRIT_COLOR = parse_color("#8fd8ff")
_SILVER_COLOR = parse_color("#b4d4ff")

TINT_COLOR_NAME = "tint"
"""The color name that stands for the color of whatever triggered an effect."""
_FIXED_COLORS = {"player": PLAYER_COLOR, "health": HEALTH_COLOR, "spirit": SPIRIT_COLOR, TINT_COLOR_NAME: PLAYER_COLOR}
_COLOR_NAMES = (*_FIXED_COLORS, "danger", "gold", *(element.key for element in Element))


class Palette(NamedTuple):
    danger: Color
    """Reserved for what damages the player."""
    element_colors: tuple[Color, ...]
    """Indexed by `Element`."""
    gold: Color = GOLD_COLOR
    """The color of coins and rewards in the arena. It is silver in palettes where `danger` is yellow."""

    def resolve_color(self, color_spec: str) -> Color:
        if color_spec.startswith("#"):
            return parse_color(color_spec)
        if color_spec == "danger":
            return self.danger
        if color_spec == "gold":
            return self.gold
        return _FIXED_COLORS.get(color_spec) or self.element_colors[Element.parse(color_spec)]


def validate_color_spec(color_spec: str) -> str:
    """Return `color_spec` normalized. Raises ValueError unless it is `#rrggbb` or the name of a semantic color."""
    color_spec = color_spec.strip().lower()
    if color_spec not in _COLOR_NAMES and not re.fullmatch("#[0-9a-f]{6}", color_spec):
        raise ValueError(format_unknown_name("colour", color_spec, _COLOR_NAMES))
    return color_spec


def _create_palette(danger_hex: str, element_hex_codes: str, gold_color: Color = GOLD_COLOR) -> Palette:
    return Palette(parse_color(danger_hex), tuple(map(parse_color, element_hex_codes.split())), gold_color)


STANDARD_PALETTE = _create_palette("#ff2e63", "#b9c8ee #ff9f1c #5ad7ff #ffe95c #7dff6b #8f7bff")
PALETTES = {
    "standard": STANDARD_PALETTE,
    # `danger` takes one end of the distinguishable color axis. The elements take the other and differ in lightness.
    "deuteranopia": _create_palette("#ffa800", "#8a86d6 #e39bb3 #46bdf5 #def7b6 #10a498 #5366ee", _SILVER_COLOR),
    "protanopia": _create_palette("#ffc400", "#7a85d4 #ff6d85 #51caff #ffffc3 #17c7a5 #8360f5", _SILVER_COLOR),
    "tritanopia": _create_palette("#ff2e3e", "#a6b9b9 #ffb78a #59f6ff #f2ffbd #10c17e #7751fc"),
}
"""Keyed by the name used in the settings."""

ARENA_COLORS = tuple(
    (parse_color(stone), parse_color(runes))
    for stone, runes in (("#0f1424", "#5468e0"), ("#09151d", "#23a891"), ("#151219", "#f0852a"), ("#120f25", "#9a62f0"))
)
"""The stone and rune colors of each `FloorPattern`."""
