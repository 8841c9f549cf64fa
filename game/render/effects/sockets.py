"""Interpolated positions of units and their attachment points."""

import cmath
import math
from collections.abc import Callable
from typing import NamedTuple

from game.render.effects.schema import Socket
from game.state.battle_state import BattleState
from game.state.units import PLAYER_SLOT, SLOT_MASK, LifecycleState

_UNROTATED_SOCKET_OFFSETS = {Socket.CENTER: 0j, Socket.HEAD: -1j, Socket.FEET: 1j}
_PLAYER_SOCKET_RADIUS = 22.0
"""Replaces the player's `radius`, because the sprite is much larger than the hitbox."""


class EffectTransform(NamedTuple):
    position: complex
    heading: float = 0.0


class SocketResolver:
    def __init__(self, state: BattleState, get_wand_tip_offset: Callable[[int, float], complex]) -> None:
        """`get_wand_tip_offset(wand_index, alpha)` returns the tip's offset from the player."""
        self._units = state.units.records
        self._get_wand_tip_offset = get_wand_tip_offset

    def get_transform(
        self, unit_handle: int, alpha: float, socket: Socket = Socket.CENTER, wand_index: int = 0
    ) -> EffectTransform | None:
        """Return the socket's world transform, or None if `unit_handle` is not an active or spawning unit."""
        slot = unit_handle & SLOT_MASK
        if slot >= len(self._units):
            return None
        unit = self._units[slot]
        if unit.handle != unit_handle or unit.lifecycle not in (LifecycleState.ACTIVE, LifecycleState.SPAWNING):
            return None
        position = complex(unit.previous_x, unit.previous_y) * (1 - alpha) + complex(unit.x, unit.y) * alpha
        heading = math.atan2(unit.facing_y, unit.facing_x)
        radius = _PLAYER_SOCKET_RADIUS if slot == PLAYER_SLOT else unit.radius
        if socket is Socket.WAND and slot == PLAYER_SLOT:
            return EffectTransform(position + self._get_wand_tip_offset(wand_index, alpha), heading)
        if socket in _UNROTATED_SOCKET_OFFSETS:
            return EffectTransform(position + _UNROTATED_SOCKET_OFFSETS[socket] * radius, heading)
        return EffectTransform(position + cmath.rect(-radius if socket is Socket.BACK else radius, heading), heading)
