"""Gold, health and cards dropped by enemies."""

from game.content.enums import NamedEnum
from game.core.records import Record, f32, i32, u8

MAX_PICKUPS = 400


class PickupKind(NamedEnum, label="loot"):
    GOLD = 0, "gold"
    HEALTH = 1, "health"
    CARD = 2, "card"


class Pickup(Record):
    x: f32
    y: f32
    previous_x: f32
    previous_y: f32
    speed: f32  # positive once it is attracted to the player
    value: i32
    spawn_tick: i32
    kind: u8
