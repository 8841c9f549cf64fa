"""Measures, wraps and lays out text. Pillow rasterizes each glyph once per pixel size."""

import re
import struct
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from gpu.atlas import Bounds, TextureAtlas

CAP_HEIGHT = 0.727
"""The height of a capital letter, as a fraction of the font size."""
MAX_GLYPH_PIXEL_SIZE = 400
QUAD_STRUCT = struct.Struct("8f")
"""The bounds relative to the origin, then the texel bounds in the atlas."""

_FIRST_CJK_CHARACTER = "\u2e80"
_METRICS_FONT_SIZE = 1024
_SUBPIXEL_STEPS = 3
_UNPRINTABLE_PATTERN = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff]")
"""Characters that a mod's text may contain. They are treated as spaces, because Pillow fails on several."""
_LAYOUT_CACHE_SIZE = 8192
# A line may break after a space or next to a CJK character, but not before closing punctuation.
_WORD_PATTERN = re.compile(r"[（《“‘「【]*(?:[^\s\u2e80-\uffff]+|\S)[，。、；：！？）》”’」】…%]*\s*|\s+")


@lru_cache(maxsize=128)
def _load_font(is_cjk: bool, bold: bool, pixel_size: int) -> ImageFont.FreeTypeFont:
    name = "NotoSansCJKsc-Regular" if is_cjk else "Inter-Bold" if bold else "Inter-Medium"
    return ImageFont.truetype(str(files("assets") / "fonts" / f"{name}.otf"), pixel_size)


@cache
def _get_advance(pair: str, bold: bool) -> float:
    """Return the advance of `pair[0]` in ems, including its kerning against `pair[1]` if there is one."""
    pair = _UNPRINTABLE_PATTERN.sub(" ", pair)
    font = _load_font(pair[0] >= _FIRST_CJK_CHARACTER, bold, _METRICS_FONT_SIZE)
    if len(pair) == 1:
        return font.getlength("0" if "0" <= pair <= "9" else pair) / _METRICS_FONT_SIZE
    if max(pair) >= _FIRST_CJK_CHARACTER or any(map(str.isdigit, pair)):  # no kerning
        return _get_advance(pair[0], bold)
    return font.getlength(pair) / _METRICS_FONT_SIZE - _get_advance(pair[1], bold)


@lru_cache(maxsize=_LAYOUT_CACHE_SIZE)
def measure_text(text: str, size: float, bold: bool = False) -> float:
    """Return the width of one line. All digits have the same advance, so a changing number does not jitter."""
    return size * sum(_get_advance(text[index : index + 2], bold) for index in range(len(text)))


@lru_cache(maxsize=1024)
def wrap_text(text: str, size: float, max_width: float, bold: bool = False) -> tuple[str, ...]:
    """Wrap `text` into lines of at most `max_width`. A wider word is split between characters."""
    lines = []
    for paragraph in text.split("\n"):
        line = ""
        for word in _WORD_PATTERN.findall(paragraph):
            for segment in [word] if measure_text(word.rstrip(), size, bold) <= max_width else word:
                if line and measure_text((line + segment).rstrip(), size, bold) > max_width:
                    lines.append(line.rstrip())
                    line = ""
                line += segment
        lines.append(line.rstrip())
    return tuple(lines)


class _CachedGlyph(NamedTuple):
    bounds: Bounds
    texels: Bounds


class GlyphCache:
    """Caches the glyphs in one atlas and the layouts of lines that use them."""

    def __init__(self, atlas: TextureAtlas) -> None:
        self._atlas = atlas
        self._glyphs: dict[tuple[str, int, bool, bool, int], _CachedGlyph] = {}
        self._line_layouts: dict[tuple[str, float, bool, bool], list[bytes]] = {}

    def get_line_quads(self, text: str, pixel_size: float, bold: bool, outline: bool) -> list[bytes]:
        """Return a packed `QUAD_STRUCT` per glyph (or glyph outline), in pixels from the start of the baseline."""
        key = text, pixel_size, bold, outline
        quads = self._line_layouts.get(key)
        if quads is None:
            if len(self._line_layouts) >= _LAYOUT_CACHE_SIZE:
                self._line_layouts.clear()
            quads = self._line_layouts[key] = self._layout_line(*key)
        return quads

    def _layout_line(self, text: str, pixel_size: float, bold: bool, outline: bool) -> list[bytes]:
        quads = []
        pen_x = 0.0
        for index, character in enumerate(text):
            if not character.isspace() and not _UNPRINTABLE_PATTERN.match(character):
                x, subpixel = divmod(round(pen_x * _SUBPIXEL_STEPS), _SUBPIXEL_STEPS)
                subpixel = 0 if character >= _FIRST_CJK_CHARACTER else subpixel
                key = character, min(max(round(pixel_size), 1), MAX_GLYPH_PIXEL_SIZE), bold, outline, subpixel
                if key not in self._glyphs:
                    self._glyphs[key] = self._rasterize_glyph(*key)
                (left, top, right, bottom), texels = self._glyphs[key]
                quads.append(QUAD_STRUCT.pack(x + left, top, x + right, bottom, *texels))
            pen_x += pixel_size * _get_advance(text[index : index + 2], bold)
        return quads

    def _rasterize_glyph(
        self, character: str, pixel_size: int, bold: bool, outline: bool, subpixel: int
    ) -> _CachedGlyph:
        is_cjk = character >= _FIRST_CJK_CHARACTER
        font = _load_font(is_cjk, bold, pixel_size)
        # The CJK font ships in one weight, so bold is emulated with a thin stroke.
        stroke_width = (max(1.0, pixel_size / 10) if outline else 0) + (pixel_size / 60 if is_cjk and bold else 0)
        margin = int(stroke_width) + 1
        left, top, right, bottom = map(int, font.getbbox(character, anchor="ls"))
        left, top, right, bottom = left - margin, top - margin, right + margin + 1, bottom + margin
        image = Image.new("L", (right - left, bottom - top))
        origin = subpixel / _SUBPIXEL_STEPS - left, -top
        ImageDraw.Draw(image).text(origin, character, 255, font, "ls", stroke_width=stroke_width)
        weights = np.asarray(image)[..., None] * np.array([1, 0, 0, 1], np.uint8)
        return _CachedGlyph((left, top, right, bottom), self._atlas.add(weights))
