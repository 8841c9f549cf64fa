"""The registry of workloads, and the loop that times one."""

from collections.abc import Callable
from time import perf_counter
from typing import Any

import numpy as np

from game.benchmarks.horde import create_horde_workload
from game.benchmarks.stresses import (
    create_barrage_workload,
    create_boulders_workload,
    create_crowd_workload,
    create_explosive_workload,
    create_fast_workload,
    create_focus_workload,
    create_giants_workload,
    create_pile_workload,
    create_siege_workload,
    create_statuses_workload,
    create_wipe_workload,
)
from game.benchmarks.workloads import Workload, create_relock_workload, create_swarm_workload
from game.sim.battle import Battle
from game.sim.step import step
from game.state.clock import Clock
from game.state.units import Side

WORKLOAD_FACTORIES = {
    "swarm": create_swarm_workload,
    "relock": create_relock_workload,
    "horde": create_horde_workload,
    "pile": create_pile_workload,
    "siege": create_siege_workload,
    "focus": create_focus_workload,
    "giants": create_giants_workload,
    "boulders": create_boulders_workload,
    "fast": create_fast_workload,
    "wipe": create_wipe_workload,
    "crowd": create_crowd_workload,
    "statuses": create_statuses_workload,
    "barrage": create_barrage_workload,
    "explosive": create_explosive_workload,
}


DrawCallback = Callable[[Battle], float]
"""Renders a frame, waits for the GPU, and returns the seconds spent filling and uploading buffers."""


def measure_workload(workload: Workload, draw: DrawCallback | None = None) -> dict[str, Any]:
    """Run `workload` and return its results: times in milliseconds, and counts as means per tick."""
    battle, state = workload.battle, workload.battle.state
    samples: list[dict[str, float]] = []
    stage_timings: list[dict[str, float]] = []
    for _ in range(workload.warm_up_ticks + workload.timed_ticks):
        previous_counters = _read_counters(state.clock)
        timings: dict[str, float] = {}
        start_time = perf_counter()
        player_input = workload.prepare_tick()
        timings["top_up"] = perf_counter() - start_time
        counts = {
            "bullets": state.friendly_bullets.header.count + state.hostile_bullets.header.count,
            "enemies": state.units.count_active(Side.HOSTILE),
        }
        start_time = perf_counter() - timings["top_up"]  # exclude the time spent on `counts`
        step(battle, player_input, timings)
        sample = {"tick": perf_counter() - start_time}
        if draw:
            sample["submit"] = draw(battle)
            sample["frame"] = perf_counter() - start_time
        sample |= {name: count - previous_counters[name] for name, count in _read_counters(state.clock).items()}
        samples.append(sample | counts)
        stage_timings.append(timings)

    timed_samples = samples[workload.warm_up_ticks :]
    stage_timings = stage_timings[workload.warm_up_ticks :]
    tick_durations = sorted(sample["tick"] for sample in timed_samples)
    result: dict[str, Any] = {
        "median_ms": _compute_median_ms(timed_samples, "tick"),
        "p99_ms": _to_milliseconds(tick_durations[len(tick_durations) * 99 // 100]),
        "first_ms": _to_milliseconds(samples[0]["tick"]),
        "worst_ms": _to_milliseconds(tick_durations[-1]),
        "stages": {name: _compute_median_ms(stage_timings, name) for name in stage_timings[0]},
        "integrator": battle.integrator.name,
    }
    result |= {name: _compute_mean(timed_samples, name) for name in ("bullets", "enemies")}
    result |= {f"{name}_per_tick": _compute_mean(timed_samples, name) for name in _read_counters(state.clock)}
    if draw:
        result |= {f"{name}_ms": _compute_median_ms(timed_samples, name) for name in ("submit", "frame")}
    return result


def _read_counters(clock: Clock) -> dict[str, int]:
    """Return the cumulative counters, keyed by the prefix of their `_per_tick` result key."""
    return {"hits": int(clock.hit_count), "locks": int(clock.search_count), "payloads": int(clock.payload_count)}


def _to_milliseconds(seconds: float) -> float:
    return round(seconds * 1000, 4)


def _compute_median_ms(samples: list[dict[str, float]], name: str) -> float:
    return _to_milliseconds(float(np.median([sample[name] for sample in samples])))


def _compute_mean(samples: list[dict[str, float]], name: str) -> float:
    return round(float(np.mean([sample[name] for sample in samples])), 1)
