"""Automatic casts of relics and characters. Their hits trigger no procs, so procs cannot loop."""

from game.core.kernel_functions import kernel_function
from game.core.rng import hash_uniform
from game.state.clock import Clock
from game.state.damage_stats import FIRST_PROC_SOURCE_ID
from game.state.player import ProcState
from game.state.pools import Pool
from game.state.queues import Cast, enqueue_cast
from game.state.units import Unit


@kernel_function
def fire_procs(
    procs: Pool[ProcState],
    casts: Pool[Cast],
    clock: Clock,
    proc_event_mask: int,
    rng_key: int,
    origin_unit: Unit,
    dx: float,
    dy: float,
    power: float,
    depth: int,
) -> None:
    """Enqueue a cast for each ready proc whose event is in `proc_event_mask` and that passes its probability test.

    `origin_unit` is the player at `depth` 0, and otherwise the enemy that was hit.
    """
    for index in range(procs.header.count):
        proc = procs.records[index]
        source_id = FIRST_PROC_SOURCE_ID + index
        if (
            proc_event_mask >> proc.proc_event & 1
            and clock.tick >= proc.ready_tick
            and hash_uniform(rng_key, source_id) < proc.chance
        ):
            proc.ready_tick = clock.tick + proc.cooldown_ticks
            cast = enqueue_cast(casts, clock, origin_unit.x, origin_unit.y, dx, dy)
            cast.emission = proc.emission
            cast.source_id = source_id
            cast.power = power * proc.power
            cast.depth = depth
            cast.caster_handle = cast.target_handle = origin_unit.handle
