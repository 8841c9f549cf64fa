"""The first and last stages of a tick: advancing the clock, and garbage collection of stat blocks."""

from typing import Any

from game.core.kernel_functions import kernel_function
from game.core.records import INVALID_INDEX, Flags
from game.jit.decorators import kernel
from game.sim.battle import Battle
from game.state.battle_state import BattleState
from game.state.clock import advance_clock
from game.state.damage_stats import reset_tick_damage
from game.state.pools import Pool
from game.state.stat_blocks import StatBlockPool
from game.state.units import SIDE_COUNT, LifecycleState

ALLOCATIONS_PER_COLLECTION = 2048


def begin_tick(battle: Battle) -> None:
    _begin_tick(battle.state)


def collect_stat_blocks(battle: Battle) -> None:
    _collect_stat_blocks(battle.state)


@kernel
def _begin_tick(state: BattleState) -> None:
    advance_clock(state.clock)
    reset_tick_damage(state.damage_stats, state.clock.tick)
    state.events.header.count = 0


@kernel
def _collect_stat_blocks(state: BattleState) -> None:
    """Free unreachable stat blocks by mark and sweep. Every pool that stores a `block_index` must be marked here."""
    if state.stat_blocks.header.recent_allocation_count < ALLOCATIONS_PER_COLLECTION:
        return
    for side in range(SIDE_COUNT):
        bullets = state.bullet_pools[side]
        for index in range(bullets.header.count):
            _mark_reachable(state, bullets.block_index[index])
        _mark_pool(state, state.volleys[side])
    _mark_pool(state, state.zones)
    _mark_pool(state, state.arcs)
    _mark_pool(state, state.impacts)
    _mark_pool(state, state.patterns.emitters)
    for slot in range(state.units.header.count):
        if state.units.records[slot].lifecycle == LifecycleState.ACTIVE:
            _mark_reachable(state, state.units.records[slot].block_index)
    _sweep_unreachable(state.stat_blocks, state.is_block_reachable)


@kernel_function
def _mark_pool(state: BattleState, pool: Pool[Any]) -> None:
    for index in range(pool.header.count):
        _mark_reachable(state, pool.records[index].block_index)


@kernel_function
def _mark_reachable(state: BattleState, block_index: int) -> None:
    while block_index != INVALID_INDEX and not state.is_block_reachable[block_index]:
        state.is_block_reachable[block_index] = True
        block_index = state.stat_blocks.records[block_index].next_sibling_index


@kernel_function
def _sweep_unreachable(blocks: StatBlockPool, is_reachable: Flags) -> None:
    header = blocks.header
    header.free_count = len(blocks.records) - header.count
    header.recent_allocation_count = 0
    for block_index in range(header.count - 1, -1, -1):
        blocks.free_list[header.free_count] = block_index
        header.free_count += not is_reachable[block_index]
        is_reachable[block_index] = False
