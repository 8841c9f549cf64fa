"""State of the running BulletML patterns: their emitters, and the movers that drive emitters and bullets."""

import numpy as np

from game.bulletml.bytecode import BulletMLProgram, BulletMLStyle
from game.bulletml.runner_state import BulletMLRunner
from game.content.enums import Glyph
from game.core.records import Flags, Record, f32, i32
from game.jit.structs import KernelStruct
from game.state.pools import Pool, allocate_pool

_STYLES = {
    BulletMLStyle.ORB: (8.0, Glyph.ORB),
    BulletMLStyle.SMALL: (5.5, Glyph.ORB),
    BulletMLStyle.BIG: (15.0, Glyph.ORB),
    BulletMLStyle.HUGE: (28.0, Glyph.ORB),
    BulletMLStyle.NEEDLE: (5.0, Glyph.NEEDLE),
    BulletMLStyle.STAR: (9.0, Glyph.STAR),
}
STYLE_RADII = tuple(_STYLES[style][0] for style in BulletMLStyle)
STYLE_GLYPHS = tuple(_STYLES[style][1] for style in BulletMLStyle)
"""Indexed by `Bullet.style`. For pattern bullets, these two tables override the emission's radius and glyph."""


class PatternEmitter(Record):
    mover_index: i32
    block_index: i32
    anchor_handle: i32  # the unit that it follows, or INVALID_INDEX
    anchor_x: f32  # with `anchor_y`: that unit's last position
    anchor_y: f32


class PatternState(KernelStruct):
    runner: BulletMLRunner
    emitters: Pool[PatternEmitter]
    has_owner: Flags  # scratch, by mover: whether its bullet or emitter still exists


def allocate_pattern_state(program: BulletMLProgram, bullet_capacity: int, emitter_capacity: int) -> PatternState:
    mover_capacity = bullet_capacity + emitter_capacity
    return PatternState(
        BulletMLRunner.allocate_buffers(program, mover_capacity, bullet_capacity),
        allocate_pool(PatternEmitter, emitter_capacity),
        np.zeros(mover_capacity, np.bool_),
    )
