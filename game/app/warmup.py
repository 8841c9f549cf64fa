"""Prepares every kernel before its first use: compiles them in parallel once, and afterward loads the cache."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
lazy from multiprocessing.sharedctypes import Synchronized

from game.content.model import load_model
from game.jit.cache import (
    compute_cache_key,
    compute_cached_fraction,
    get_kernel_cache_directory,
    is_cache_writable,
    prune_kernel_cache,
)
from game.sim import patterns
from game.sim.arena_editing import create_plain_stat_block, insert_bullets
from game.sim.battle import Battle, create_battle
from game.sim.step import STAGES
from game.state.battle_state import BattleCapacity
from game.state.checksum import compute_checksum
from game.state.units import Side

PrecompileTask = Callable[[Battle], object]
"""A picklable, module-level function that takes an empty battle and calls kernels with the types used in play."""

MAX_WORKERS = 6
_DAMAGE_STAGES = ("hits", "zones", "guidance", "statuses")
_MINIMAL_CAPACITY = BattleCapacity(friendly_bullets=16, hostile_bullets=16, units=4, spawns_per_tick=16, zones=16)


def _precompile_spawning(battle: Battle) -> None:
    insert_bullets(battle, create_plain_stat_block(battle, Side.FRIENDLY, 0), [[0, 0, 0, 0, 0]])


def _precompile_damage_stages(battle: Battle) -> None:
    """These stages share many kernel functions, so a single task avoids compiling them in several workers."""
    for name in _DAMAGE_STAGES:
        STAGES[name](battle)


def _precompile_checksum(battle: Battle) -> None:
    compute_checksum(battle.state)


SLOW_TASKS: tuple[PrecompileTask, ...] = (_precompile_damage_stages, _precompile_spawning)
"""Scheduled first, so that no worker starts a long task near the end."""
FAST_TASKS: tuple[PrecompileTask, ...] = (
    patterns.precompile_kernels,
    *(stage for name, stage in STAGES.items() if name not in _DAMAGE_STAGES),
    _precompile_checksum,
)


class KernelWarmup:
    """Runs the precompile tasks on a background thread, so that the caller can draw a progress bar."""

    def __init__(self, extra_tasks: Sequence[PrecompileTask] = ()) -> None:
        self._tasks = (*SLOW_TASKS, *extra_tasks, *FAST_TASKS)
        self._finished_count = 0
        self._error: BaseException | None = None
        self.is_cache_writable = is_cache_writable()
        """If False, every launch compiles the kernels in this process."""
        self._marker_path = get_kernel_cache_directory() / f"compiled-{compute_cache_key()}-{len(extra_tasks)}"
        self.needs_compilation = not (self.is_cache_writable and self._marker_path.exists())
        """True if the cache is incomplete or not writable. Compiling takes seconds."""
        self._thread = threading.Thread(target=self._run_tasks, name="warm-up", daemon=True)

    @property
    def progress(self) -> float:
        """From 0 to 1. It includes the fraction of cached kernels, because a single task can take seconds."""
        return max(compute_cached_fraction(), self._finished_count / (len(self._tasks) + 1))

    def wait_until_ready(self, timeout: float | None = None) -> bool:
        """Wait up to `timeout` seconds, and return whether all kernels are ready. The first call starts the work."""
        if self._thread.ident is None:
            self._thread.start()
        self._thread.join(timeout)
        if self._error:
            raise self._error
        return not self._thread.is_alive()

    def _run_tasks(self) -> None:
        try:
            if self.needs_compilation and self.is_cache_writable:
                self._compile_in_workers()
            if not threading.main_thread().is_alive():  # the player has quit, which terminated the workers
                return
            battle = _create_empty_battle()
            for finished_count, task in enumerate(self._tasks, 1):
                task(battle)
                self._finished_count = finished_count
            with suppress(OSError):
                self._marker_path.mkdir(exist_ok=True)
                os.utime(self._marker_path)
            self._finished_count = len(self._tasks) + 1
        except Exception as error:  # re-raised by `wait_until_ready`
            self._error = error

    def _compile_in_workers(self) -> None:
        """Fill the cache from worker processes, because the compiler holds the GIL for seconds at a time."""
        prune_kernel_cache()
        worker_count = min(os.cpu_count() or 1, MAX_WORKERS)
        # A `Pool` would hang if a worker were killed. `_run_tasks` compiles whatever such a worker leaves undone.
        context = multiprocessing.get_context("spawn")
        next_index = context.Value("i", 0)
        workers = [
            context.Process(target=_run_worker, args=(self._tasks, next_index), daemon=True)
            for _ in range(worker_count)
        ]
        for worker in workers:
            worker.start()
        for worker in workers:
            worker.join()


def _run_worker(tasks: Sequence[PrecompileTask], next_index: Synchronized[int]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # workers also receive Ctrl-C; the parent terminates them
    gc.disable()
    while True:
        with next_index.get_lock():
            index = next_index.value
            next_index.value += 1
        if index >= len(tasks):
            os._exit(0)  # the cache is written, so skip the compiler's slow teardown
        tasks[index](_create_empty_battle())


def _create_empty_battle() -> Battle:
    return create_battle(load_model(), capacity=_MINIMAL_CAPACITY)
