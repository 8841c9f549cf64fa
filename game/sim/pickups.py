"""Spawns, merges, attracts and collects pickups."""

from game.content.enums import ProcEvent
from game.core.deterministic_math import DT, normalize_vector
from game.core.kernel_functions import kernel_function
from game.core.records import INVALID_INDEX
from game.jit.decorators import kernel
from game.sim.battle import Battle
from game.state.battle_state import BattleState
from game.state.clock import BattleOutcome
from game.state.events import EventKind, emit_event
from game.state.pickups import Pickup, PickupKind
from game.state.pools import Pool, acquire_record, swap_remove
from game.state.units import PLAYER_SLOT, LifecycleState

ATTRACTION_ACCELERATION = 2600.0
"""Pixels per second squared."""
COLLECTION_RADIUS = 18.0
_PICKUP_KIND_COUNT = len(PickupKind)


def update_pickups(battle: Battle) -> None:
    _update_pickups(battle.state)


@kernel_function
def spawn_pickup(pickups: Pool[Pickup], kind: int, value: int, x: float, y: float, tick: int) -> None:
    """Add a pickup. If the pool is nearly full, add `value` to the nearest pickup of the same `kind` instead.

    The last `_PICKUP_KIND_COUNT` records are reserved for kinds that have no pickup to merge with.
    """
    merge_index = INVALID_INDEX
    min_distance_squared = 0.0
    if pickups.header.count >= len(pickups.records) - _PICKUP_KIND_COUNT:
        for index in range(pickups.header.count):
            candidate = pickups.records[index]
            distance_squared = (candidate.x - x) ** 2 + (candidate.y - y) ** 2
            if candidate.kind == kind and (merge_index == INVALID_INDEX or distance_squared < min_distance_squared):
                merge_index = index
                min_distance_squared = distance_squared
    if merge_index != INVALID_INDEX:
        pickups.records[merge_index].value += value
        return
    pickup = pickups.records[acquire_record(pickups)]
    pickup.x = pickup.previous_x = x
    pickup.y = pickup.previous_y = y
    pickup.kind = kind
    pickup.value = value
    pickup.speed = 0
    pickup.spawn_tick = tick


@kernel
def _update_pickups(state: BattleState) -> None:
    """Attract and collect the pickups in range. Once the wave is cleared, collect all of them."""
    pickups = state.pickups
    player = state.player
    clock = state.clock
    player_unit = state.units.records[PLAYER_SLOT]
    if player_unit.lifecycle != LifecycleState.ACTIVE:
        return
    for index in range(pickups.header.count - 1, -1, -1):
        pickup = pickups.records[index]
        pickup.previous_x, pickup.previous_y = pickup.x, pickup.y
        dx, dy, distance = normalize_vector(player_unit.x - pickup.x, player_unit.y - pickup.y)
        if pickup.speed > 0 or distance < player.pickup_range:
            pickup.speed += ATTRACTION_ACCELERATION * DT
            pickup.x += dx * pickup.speed * DT
            pickup.y += dy * pickup.speed * DT
        if distance < COLLECTION_RADIUS + pickup.speed * DT or clock.outcome == BattleOutcome.CLEARED:
            if pickup.kind == PickupKind.GOLD:
                player.gold += pickup.value
            elif pickup.kind == PickupKind.HEALTH:
                player_unit.health = min(player_unit.health + pickup.value, player_unit.max_health)
            else:
                player.card_count += pickup.value
            player.proc_event_mask |= 1 << ProcEvent.PICKUP
            event_kind = EventKind.CARD_PICKED_UP if pickup.kind == PickupKind.CARD else EventKind.PICKED_UP
            emit_event(
                state.events, event_kind, pickup.kind, INVALID_INDEX, PLAYER_SLOT, pickup.x, pickup.y, pickup.value
            )
            swap_remove(pickups, index)
