"""Records of area effects and chain lightning."""

from game.core.records import Record, f32, flag, i32, i64, u8

FADE_OUT_TICKS = 12
"""How long a finished zone or arc stays in its pool, for rendering."""


class Zone(Record):
    """A blast, beam, chain or persistent area."""

    serial: i64
    block_index: i32
    anchor_handle: i32  # the unit that it follows, or INVALID_INDEX
    ignored_handle: i32
    spawn_tick: i32
    activation_tick: i32  # first hit; before this tick it is only a telegraph
    next_hit_tick: i32  # or NEVER
    end_tick: i32  # last tick on which it can hit
    removal_tick: i32
    x: f32
    y: f32
    dx: f32
    dy: f32
    angle_offset: f32  # radians from the anchor's facing direction
    radius: f32  # for a rectangle, half its width
    length: f32
    arc: f32
    multiplier: f32
    form: u8
    area_shape: u8
    is_burst: flag  # the explosion of an END trigger; it does not raise END again


class LightningArc(Record):
    """One link of chain lightning, kept for rendering."""

    block_index: i32
    spawn_tick: i32
    x: f32
    y: f32
    end_x: f32
    end_y: f32
