"""A checksum of the battle state, for verifying determinism."""

import hashlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.jit.decorators import kernel
from game.state.battle_state import BattleState
from game.state.units import MAX_STATUSES


def compute_checksum(state: BattleState) -> str:
    """Hash all state that can affect a later tick. Grids and events are derived data, and are excluded."""
    buffers: list[Any] = [state.clock, state.wave, state.player, state.spell_vm.wands, state.damage_stats.totals]
    buffers += [
        state.units.header,
        state.units.get_live_records(),
        state.statuses[: state.units.header.count * MAX_STATUSES],
    ]
    pools = (
        state.stat_blocks,
        state.zones,
        state.pickups,
        state.procs,
        state.impacts,
        state.casts,
        state.payloads,
        state.patterns.emitters,
        *state.volleys,
    )
    buffers += [pool.get_live_records() for pool in pools]
    buffers += state.patterns.runner.get_live_arrays()
    for bullets in (state.friendly_bullets, state.hostile_bullets):
        count = bullets.header.count
        history_indices = bullets.records["history_index"][:count]
        buffers += [
            bullets.header,
            bullets.records[:count],
            *bullets.columns[:, :count],
            bullets.hit_history[: history_indices.max(initial=-1) + 1],
        ]
    word_arrays = (np.atleast_1d(buffer).reshape(-1).view(np.uint32) for buffer in buffers)
    sums = np.array([_compute_weighted_sum(words) for words in word_arrays], "<u8")
    return hashlib.blake2b(sums.tobytes(), digest_size=8).hexdigest()


@kernel
def _compute_weighted_sum(words: NDArray[np.uint32]) -> np.uint64:
    """Hash `words` about ten times as fast as `hashlib`. Weights are odd, so changing one word changes the result."""
    total = weight = np.uint64(len(words))
    for index in range(len(words)):
        weight += np.uint64(0x9E3779B97F4A7C15)
        total += (np.uint64(words[index]) + np.uint64(1)) * ((weight ^ (weight >> np.uint64(29))) | np.uint64(1))
    return total
