"""Colors are (red, green, blue, alpha) in display space, from 0 to 1. Channels above 1 bloom."""

from functools import lru_cache

Color = tuple[float, float, float, float]

TRANSPARENT: Color = (0.0, 0.0, 0.0, 0.0)
BLACK: Color = (0.0, 0.0, 0.0, 1.0)
WHITE: Color = (1.0, 1.0, 1.0, 1.0)


def parse_color(hex_code: str, alpha: float = 1.0) -> Color:
    """Parse a color in the form `#rrggbb`."""
    red, green, blue = bytes.fromhex(hex_code.removeprefix("#"))
    return red / 255, green / 255, blue / 255, alpha


def scale_alpha(color: Color, factor: float) -> Color:
    return color[0], color[1], color[2], color[3] * factor


def scale_brightness(color: Color, factor: float) -> Color:
    return color[0] * factor, color[1] * factor, color[2] * factor, color[3]


def lerp_color(start: Color, end: Color, fraction: float) -> Color:
    red, green, blue, alpha = start
    end_red, end_green, end_blue, end_alpha = end
    start_weight = 1 - fraction
    return (
        red * start_weight + end_red * fraction,
        green * start_weight + end_green * fraction,
        blue * start_weight + end_blue * fraction,
        alpha * start_weight + end_alpha * fraction,
    )


def unpack_color(packed_color: int) -> Color:
    """Return the color in the low three bytes of `packed_color`, with alpha 1."""
    return (packed_color & 255) / 255, (packed_color >> 8 & 255) / 255, (packed_color >> 16 & 255) / 255, 1.0


@lru_cache(maxsize=256)
def pack_color(color: Color) -> int:
    """Pack one byte per channel, with red in the lowest, as `unpack_color` in common.glsl expects."""
    return int.from_bytes(bytes(round(min(max(channel, 0), 1) * 255) for channel in color), "little")
