"""The GPU integrator, and the selection between it and the CPU integrator."""

import contextlib
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from time import perf_counter

import moderngl
import numpy as np

from game.core.records import allocate_table
from game.sim import steering
from game.sim.integrators import CpuIntegrator, Integrator
from game.state.bullets import BulletKinematics, BulletPool, allocate_bullet_pool
from game.state.grid import UnitPosition
from gpu.compute import ColumnComputeShader
from gpu.context import get_headless_context, is_software_renderer
from gpu.errors import GraphicsError

INTEGRATOR_MODES = ("auto", "cpu", "gpu")
MIN_GPU_BULLET_COUNT = 2_000
"""With fewer bullets, the mode `auto` always uses the CPU."""

_INPUT_COLUMN_COUNT = len(BulletKinematics.get_field_names())
_OUTPUT_COLUMN_COUNT = BulletKinematics.get_field_names().index("accel")  # the shader writes the columns before it
_TRIAL_COUNT = 3
_TICKS_BETWEEN_TRIALS = 6
_PROBE_BULLET_COUNT = 4096
_PROBE_TICKS = 8


class GpuIntegrator:
    name = "gpu"

    def __init__(self, ctx: moderngl.Context) -> None:
        self._shader = ColumnComputeShader(ctx, "integrate_bullets.comp")

    def step(self, bullets: BulletPool, count: int) -> None:
        if count:
            columns = bullets.columns[:_INPUT_COLUMN_COUNT, :count]
            target_positions = np.asarray(bullets.target_positions).view(np.float32)
            self._shader.run(
                columns,
                _OUTPUT_COLUMN_COUNT,
                target_positions,
                timestep=steering.TIMESTEP,
                flush_threshold=steering.FLUSH_THRESHOLD,
            )

    def release(self) -> None:
        self._shader.release()


def is_bit_exact(integrator: Integrator) -> bool:
    """Whether `integrator` matches the CPU bit for bit on random bullets of every steering mode and magnitude."""
    count = _PROBE_BULLET_COUNT
    target_positions = allocate_table(UnitPosition, count)
    expected = allocate_bullet_pool(count, target_positions)
    actual = allocate_bullet_pool(count, target_positions)
    kinematics = expected.kinematics
    rng = np.random.default_rng(0)
    target_columns = target_positions["x"], target_positions["y"]
    for column in (kinematics.x, kinematics.y, kinematics.speed, kinematics.accel, *target_columns):
        column[:] = rng.normal(size=count) * rng.choice([0, 1e-20, 1e-6, 1, 500, 500], count)
    for cos, sin, spread in ((kinematics.dx, kinematics.dy, 3), (kinematics.turn_cos, kinematics.turn_sin, 0.2)):
        angle = rng.normal(size=count) * rng.choice([0, spread, spread], count)
        cos[:], sin[:] = np.cos(angle), np.sin(angle)
    kinematics.target_slot[:] = rng.integers(-count // 2, count - 1, count).clip(-1)
    actual.columns[:] = expected.columns
    for _ in range(_PROBE_TICKS):
        CpuIntegrator().step(expected, count)
        integrator.step(actual, count)
    return np.array_equal(expected.columns, actual.columns)


class AdaptiveIntegrator:
    """Selects the faster of two integrators for each power-of-two range of the bullet count.

    It times `candidate` on a few widely spaced real ticks, so no work is duplicated and the frame rate stays smooth.
    """

    def __init__(self, baseline: Integrator, candidate: Integrator, clock: Callable[[], float] = perf_counter) -> None:
        self.name = baseline.name
        self._baseline = baseline
        self._candidate = candidate
        self._clock = clock
        self._seconds_per_bullet: defaultdict[tuple[int, bool], list[float]] = defaultdict(list)

    def step(self, bullets: BulletPool, count: int) -> None:
        baseline_timings = self._seconds_per_bullet[count.bit_length(), False]
        candidate_timings = self._seconds_per_bullet[count.bit_length(), True]
        is_measuring = len(candidate_timings) < _TRIAL_COUNT
        use_candidate = (
            len(baseline_timings) >= (len(candidate_timings) + 1) * _TICKS_BETWEEN_TRIALS
            if is_measuring
            else min(candidate_timings) < min(baseline_timings)
        )
        selected = self._candidate if use_candidate else self._baseline
        start_time = self._clock()
        selected.step(bullets, count)
        if is_measuring:
            (candidate_timings if use_candidate else baseline_timings).append((self._clock() - start_time) / count)
        self.name = selected.name


class SwitchableIntegrator:
    """Delegates by a mode from `INTEGRATOR_MODES`, which may change on any tick. It initializes OpenGL on demand.

    `ctx` defaults to the headless context. Selecting the mode `gpu` raises GraphicsError where it is unsupported.
    """

    def __init__(self, mode: str = "auto", ctx: moderngl.Context | None = None) -> None:
        self._ctx = ctx
        self._cpu_integrator = CpuIntegrator()
        self.name = "gpu" if mode == "gpu" else "cpu"
        self.set_mode(mode)

    def set_mode(self, mode: str) -> None:
        self._forced_integrator: Integrator | None = (
            None if mode == "auto" else self._gpu_integrator if mode == "gpu" else self._cpu_integrator
        )
        self.mode = mode

    def cycle_mode(self) -> str:
        """Switch to the next supported mode, and return it."""
        try:
            self.set_mode(INTEGRATOR_MODES[(INTEGRATOR_MODES.index(self.mode) + 1) % len(INTEGRATOR_MODES)])
        except GraphicsError:
            self.set_mode("auto")
        return self.mode

    def probe_gpu(self) -> bool:
        """Compile and verify the shader now, to avoid a stall in battle. Returns whether `auto` may use the GPU."""
        return self._auto_integrator is not self._cpu_integrator

    def step(self, bullets: BulletPool, count: int) -> None:
        selected = self._forced_integrator or (
            self._auto_integrator if count >= MIN_GPU_BULLET_COUNT else self._cpu_integrator
        )
        selected.step(bullets, count)
        self.name = selected.name

    @cached_property
    def _gpu_integrator(self) -> GpuIntegrator:
        return GpuIntegrator(self._ctx or get_headless_context())

    @cached_property
    def _auto_integrator(self) -> Integrator:
        # A software renderer runs on the same cores as the CPU integrator, and adds the cost of copying.
        with contextlib.suppress(GraphicsError):
            if not is_software_renderer(self._ctx or get_headless_context()) and is_bit_exact(self._gpu_integrator):
                return AdaptiveIntegrator(self._cpu_integrator, self._gpu_integrator)
        return self._cpu_integrator
