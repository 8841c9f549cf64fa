import itertools

import numpy as np
import pytest

from game.content.model import load_model
from game.core.records import allocate_table
from game.render import integrators
from game.render.integrators import (
    MIN_GPU_BULLET_COUNT,
    AdaptiveIntegrator,
    GpuIntegrator,
    SwitchableIntegrator,
    is_bit_exact,
)
from game.sim.arena_editing import create_plain_stat_block, insert_bullets
from game.sim.battle import create_battle
from game.sim.integrators import CpuIntegrator
from game.sim.step import step
from game.state.battle_state import TEST_ARENA_SIZE, BattleCapacity
from game.state.bullets import allocate_bullet_pool
from game.state.checksum import compute_checksum
from game.state.grid import UnitPosition
from game.state.player import PlayerInput
from game.state.units import Side
from gpu.context import get_headless_context
from tests.support import spawn_dummy

EMPTY_TARGET_POSITIONS = allocate_table(UnitPosition, 2)
BULLET_COUNT = 20_000
TICK_COUNT = 600
BULLET_STAT_VARIANTS = (
    {},
    {"homing": 3, "pierce": 3},
    {"homing": 9, "bounce": 4, "accel": 90},
    {"spin": -2, "accel": -200},
)


def record_checksums(integrator, switch_interval_ticks=0):
    rng = np.random.default_rng(7)
    battle = create_battle(
        load_model(),
        integrator=integrator,
        capacity=BattleCapacity(friendly_bullets=BULLET_COUNT),
        arena_size=TEST_ARENA_SIZE,
    )
    for x, y, vx, vy in rng.uniform(-1, 1, (200, 4)) * (1800, 1800, 50, 50):
        spawn_dummy(battle, x, y, vx=vx, vy=vy, health=4000)
    checksums = []
    used_names = set()
    for tick in range(1, TICK_COUNT + 1):
        missing_count = BULLET_COUNT - int(battle.state.friendly_bullets.header.count)
        batch_size = missing_count // len(BULLET_STAT_VARIANTS)
        for stats in BULLET_STAT_VARIANTS:
            bullets = rng.uniform((-2000, -2000, -400, -400, 1), (2000, 2000, 400, 400, 10), (batch_size, 5))
            insert_bullets(battle, create_plain_stat_block(battle, Side.FRIENDLY, 1, **stats), bullets)
        if switch_interval_ticks and tick % switch_interval_ticks == 0:
            integrator.cycle_mode()
        step(battle, PlayerInput())
        used_names.add(integrator.name)
        if tick % 100 == 0:
            checksums.append(compute_checksum(battle.state))
    assert battle.state.clock.hit_count > BULLET_COUNT
    return checksums, used_names


def test_checksums_match_on_cpu_on_gpu_and_when_switching():
    expected, used_names = record_checksums(SwitchableIntegrator("cpu"))
    assert used_names == {"cpu"}
    assert record_checksums(SwitchableIntegrator("gpu")) == (expected, {"gpu"})
    assert record_checksums(SwitchableIntegrator("auto"), switch_interval_ticks=7) == (expected, {"cpu", "gpu"})


def test_bit_exact_probe_detects_one_bit_error():
    class OffByOneBitIntegrator(CpuIntegrator):
        def step(self, bullets, count):
            super().step(bullets, count)
            bullets.columns[0, 5] += 1

    assert not is_bit_exact(OffByOneBitIntegrator())
    assert is_bit_exact(GpuIntegrator(get_headless_context()))


class TimedIntegratorStub:
    """Each step advances the fake `clock` by `fixed_cost` plus `cost_per_bullet` for each bullet."""

    def __init__(self, name, clock, fixed_cost, cost_per_bullet):
        self.name = name
        self.clock = clock
        self.fixed_cost = fixed_cost
        self.cost_per_bullet = cost_per_bullet

    def step(self, bullets, count):
        self.clock[0] += self.fixed_cost + self.cost_per_bullet * count


@pytest.mark.parametrize(("count", "expected_name"), [(3000, "cpu"), (300_000, "gpu")])
def test_adaptive_integrator_selects_faster_after_spaced_trials(count, expected_name):
    clock = [0.0]
    cpu = TimedIntegratorStub("cpu", clock, fixed_cost=0, cost_per_bullet=2)
    gpu = TimedIntegratorStub("gpu", clock, fixed_cost=100_000, cost_per_bullet=1)
    adaptive = AdaptiveIntegrator(cpu, gpu, lambda: clock[0])
    used_names = []
    for _ in range(60):
        adaptive.step(None, count)
        used_names.append(adaptive.name)
    assert set(used_names[30:]) == {expected_name}
    assert used_names[:20].count("gpu") <= 3 and ("gpu", "gpu") not in itertools.pairwise(used_names[:20])


@pytest.mark.parametrize(
    ("is_exact", "count", "is_gpu_used"),
    [(True, MIN_GPU_BULLET_COUNT, True), (True, MIN_GPU_BULLET_COUNT - 1, False), (False, MIN_GPU_BULLET_COUNT, False)],
)
def test_auto_uses_gpu_only_if_exact_and_above_min_count(monkeypatch, is_exact, count, is_gpu_used):
    monkeypatch.setattr(integrators, "is_software_renderer", lambda ctx: False)
    monkeypatch.setattr(integrators, "is_bit_exact", lambda integrator: is_exact)
    auto_integrator = SwitchableIntegrator("auto")
    bullets = allocate_bullet_pool(count, EMPTY_TARGET_POSITIONS)
    used_names = set()
    for _ in range(10):
        auto_integrator.step(bullets, count)
        used_names.add(auto_integrator.name)
    assert ("gpu" in used_names) == is_gpu_used


def test_cpu_mode_needs_no_opengl(monkeypatch):
    monkeypatch.setattr(integrators, "get_headless_context", None)
    integrator = SwitchableIntegrator("cpu")
    integrator.step(allocate_bullet_pool(MIN_GPU_BULLET_COUNT, EMPTY_TARGET_POSITIONS), MIN_GPU_BULLET_COUNT)
    assert integrator.name == "cpu"
