import gc
import sys
import tracemalloc

from game.benchmarks.horde import create_horde_workload
from game.content.model import load_model
from game.sim.integrators import CpuIntegrator
from game.sim.step import step


def test_memory_does_not_grow_from_tick_to_tick():
    workload = create_horde_workload(load_model(), 0, 200, CpuIntegrator())

    def measure_memory_after(tick_count):
        for _ in range(tick_count):
            step(workload.battle, workload.prepare_tick())
        # The interpreter's free lists and attribute cache grow irregularly, so exclude them from the measurement.
        gc.collect()
        sys._clear_internal_caches()
        return tracemalloc.get_traced_memory()[0]

    measure_memory_after(50)
    tracemalloc.start()
    try:
        baseline_bytes = measure_memory_after(300)
        assert measure_memory_after(300) - baseline_bytes < 4_000
    finally:
        tracemalloc.stop()
