"""Damage totals and recent damage, by source."""

import numpy as np

from game.content.cards import MAX_SLOTS
from game.content.wands import MAX_WANDS
from game.core.deterministic_math import TICKS_PER_SECOND
from game.core.kernel_functions import kernel_function
from game.core.records import Doubles
from game.jit.structs import KernelStruct

# A source id identifies a wand slot (wand_index * MAX_SLOTS + slot), a proc, or a unit kind.
MAX_PROCS = MAX_SLOTS
FIRST_PROC_SOURCE_ID = MAX_WANDS * MAX_SLOTS
FIRST_UNIT_SOURCE_ID = FIRST_PROC_SOURCE_ID + MAX_PROCS
PROC_SOURCE_GROUP, UNIT_SOURCE_GROUP = MAX_WANDS, MAX_WANDS + 1
"""The source groups that follow the wands, whose group is their `wand_index`."""
DPS_WINDOW_TICKS = 3 * TICKS_PER_SECOND


class DamageStats(KernelStruct):
    totals: Doubles  # indexed by source id
    recent_damage: Doubles  # [tick % DPS_WINDOW_TICKS, source group]

    def compute_dps(self, wand_index: int | None = None) -> float:
        """Return the damage per second over `DPS_WINDOW_TICKS` of one wand, or by default of all wands and procs."""
        source_groups = slice(UNIT_SOURCE_GROUP) if wand_index is None else wand_index
        return float(self.recent_damage[:, source_groups].sum()) * TICKS_PER_SECOND / DPS_WINDOW_TICKS

    def get_slot_totals(self, wand_index: int) -> Doubles:
        return self.totals[wand_index * MAX_SLOTS : (wand_index + 1) * MAX_SLOTS]


def allocate_damage_stats(unit_kind_count: int) -> DamageStats:
    return DamageStats(
        totals=np.zeros(FIRST_UNIT_SOURCE_ID + unit_kind_count),
        recent_damage=np.zeros((DPS_WINDOW_TICKS, UNIT_SOURCE_GROUP + 1)),
    )


@kernel_function
def get_source_group(source_id: int) -> int:
    """Return the wand index of `source_id`, or `PROC_SOURCE_GROUP` or `UNIT_SOURCE_GROUP`."""
    return min(source_id // MAX_SLOTS, UNIT_SOURCE_GROUP)


@kernel_function
def reset_tick_damage(damage_stats: DamageStats, tick: int) -> None:
    for source_group in range(UNIT_SOURCE_GROUP + 1):
        damage_stats.recent_damage[tick % DPS_WINDOW_TICKS, source_group] = 0


@kernel_function
def record_damage(damage_stats: DamageStats, tick: int, source_id: int, damage: float) -> None:
    damage_stats.totals[source_id] += damage
    damage_stats.recent_damage[tick % DPS_WINDOW_TICKS, get_source_group(source_id)] += damage
