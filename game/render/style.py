"""Visual settings, and the bullet appearance table that kernels index."""

from dataclasses import dataclass, field

import numpy as np

from game.content.enums import Element
from game.content.model import ContentModel
from game.core.kernel_functions import kernel_function
from game.core.records import Record, Table, allocate_table, u8, u32
from game.render.effects.library import EffectLibrary, load_effect_library
from game.render.palette import STANDARD_PALETTE, Palette
from game.state.stat_blocks import StatBlock
from gpu.color import Color, pack_color, parse_color

STRETCH_SCALE = 32
"""The fixed-point scale of the byte that stores a bullet's stretch."""
_ELEMENT_COUNT = len(Element)


@dataclass
class RenderStyle:
    """The visual options that the user's settings control."""

    palette: Palette = STANDARD_PALETTE
    bullet_opacity: float = 1.0
    flash_intensity: float = 1.0
    """Scales every flash."""
    shake_intensity: float = 1.0
    show_damage_numbers: bool = True
    high_contrast: bool = False
    effect_library: EffectLibrary = field(default_factory=load_effect_library)


class BulletAppearanceRecord(Record):
    color: u32  # packed, with no alpha
    glyph: u8
    stretch: u8  # times `STRETCH_SCALE`


def build_bullet_appearances(model: ContentModel, palette: Palette) -> Table[BulletAppearanceRecord]:
    """Build a record for each emission and element, at index `emission * len(Element) + element`."""
    appearances = allocate_table(BulletAppearanceRecord, len(model.emissions) * len(Element))
    appearances["color"] = np.tile([pack_rgb(color) for color in palette.element_colors], len(model.emissions))
    appearances["glyph"] = np.repeat([emission.look.glyph for emission in model.emissions], len(Element))
    stretches = [emission.look.stretch * STRETCH_SCALE for emission in model.emissions]
    appearances["stretch"] = np.repeat(stretches, len(Element))
    for emission_index, emission in enumerate(model.emissions):
        if emission.look.colour and palette is STANDARD_PALETTE:
            index = emission_index * len(Element) + int(emission.get_stat("element"))
            appearances["color"][index] = pack_rgb(parse_color(emission.look.colour))
    return appearances


def pack_rgb(color: Color) -> int:
    """Pack `color` with an alpha byte of 0."""
    return pack_color(color) & 0xFFFFFF


@kernel_function
def get_bullet_appearance(appearances: Table[BulletAppearanceRecord], stat_block: StatBlock) -> BulletAppearanceRecord:
    return appearances[stat_block.emission * _ELEMENT_COUNT + int(stat_block.element)]


@kernel_function
def replace_alpha(color: int, alpha: float) -> int:
    return color & 0xFFFFFF | int(min(max(alpha, 0), 1) * 255) << 24
