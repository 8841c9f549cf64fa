"""Events of the last tick, which rendering and audio read in bulk. The simulation never depends on them."""

from game.content.enums import NamedEnum
from game.core.kernel_functions import kernel_function
from game.core.records import Record, Table, f32, i16, i32
from game.state.pools import Pool

CRITICAL_FLAG = 8
"""Added to the element in the `detail` of a critical hit."""
DAMAGE_OVER_TIME_FLAG = 16
"""Added to the element in the `detail` of damage from a status."""
ELEMENT_MASK = 7


class EventKind(NamedEnum, label="event"):
    """Values are stable and must not be renumbered. `source` and `target` are unit slots unless noted."""

    APPLY_DAMAGE = 1, "apply_damage"  # source: source id; amount: damage; detail: element and flags
    ENEMY_KILLED = 2, "enemy_killed"  # source: unit kind; amount: radius; detail: rank
    CAST_BEGUN = 3, "cast_begun"  # source: wand index; amount: mana; detail: element of the first action
    # x, y: contact point; source: emission; amount: damage; detail: element and flags
    BULLET_HIT = 4, "bullet_hit"
    PLAYER_DAMAGED = 5, "player_damaged"  # same fields as APPLY_DAMAGE
    PLAYER_DIED = 6, "player_died"
    WAVE_COMPLETE = 7, "wave_complete"  # amount: wave number
    STATUS_APPLIED = 8, "status_applied"  # detail: status
    CHARGE_CHANGED = 9, "charge_changed"  # amount: 0 to 1
    PLAYER_HURT = 10, "player_hurt"
    MINION_SPAWNED = 11, "minion_spawned"
    MINION_EXPIRED = 12, "minion_expired"
    DASH = 13, "dash"  # amount: heading in radians
    CHARGE_FIRED = 14, "charge_fired"
    BOSS_PHASE_CHANGED = 15, "boss_phase_changed"  # detail: new phase, zero-based
    BOSS_KILLED = 16, "boss_killed"  # source: unit kind
    GAME_CLEARED = 17, "game_cleared"
    ACHIEVEMENT = 18, "achievement"
    SETTINGS_CHANGED = 19, "settings_changed"
    GAME_STATE_CHANGED = 20, "game_state_changed"
    CARD_PICKED_UP = 21, "card_picked_up"
    EXPLOSION = 22, "explosion"  # amount: radius; detail: element
    REACTION = 23, "reaction"  # detail: reaction index
    PICKED_UP = 24, "picked_up"  # amount: value; detail: PickupKind
    BOMB = 25, "bomb"
    SKILL_WOUND_UP = 26, "skill_wound_up"  # amount: seconds until it fires
    SKILL_FIRED = 27, "skill_fired"
    BOSS_ARRIVED = 28, "boss_arrived"
    DODGED = 29, "dodged"
    HEALED = 30, "healed"  # amount: health
    BOUNCED = 31, "bounced"  # detail: element
    LEVEL_UP = 32, "level_up"
    BEAM = 33, "beam"  # detail: element
    ARC = 34, "arc"  # one link of chain lightning; detail: element
    BLOCKED = 35, "blocked"  # a hit reduced by a frontal guard


class BattleEvent(Record):
    kind: i16
    detail: i16
    source: i32
    target: i32
    x: f32
    y: f32
    amount: f32


EventBuffer = Pool[BattleEvent]

_FREQUENT_EVENT_MASK = sum(
    1 << kind
    for kind in (
        EventKind.APPLY_DAMAGE,
        EventKind.BULLET_HIT,
        EventKind.STATUS_APPLIED,
        EventKind.BOUNCED,
        EventKind.BLOCKED,
        EventKind.DODGED,
        EventKind.ARC,
        EventKind.REACTION,
    )
)


@kernel_function
def emit_event(
    events: EventBuffer, kind: int, detail: int, source: int, target: int, x: float, y: float, amount: float
) -> None:
    """Append an event, or drop it if the buffer is full. The last quarter is reserved for infrequent kinds."""
    capacity = len(events.records) * 3 // 4 if _FREQUENT_EVENT_MASK >> kind & 1 else len(events.records)
    if events.header.count < capacity:
        event = events.records[events.header.count]
        events.header.count += 1
        event.kind = kind
        event.detail = detail
        event.source = source
        event.target = target
        event.x, event.y = x, y
        event.amount = amount


def filter_events(events: EventBuffer, kind: EventKind) -> Table[BattleEvent]:
    records = events.get_live_records()
    return records[(records["kind"] == kind.value).nonzero()[0]]
