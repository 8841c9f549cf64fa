"""The interface of the backends that steer and move friendly bullets, and its CPU implementation."""

from typing import Protocol

from game.sim import steering
from game.state.bullets import BulletPool


class Integrator(Protocol):
    """All integrators give bit-identical results, so a battle can switch between them on any tick."""

    @property
    def name(self) -> str:
        """The backend that ran the last step: `cpu` or `gpu`."""

    def step(self, bullets: BulletPool, count: int) -> None: ...


class CpuIntegrator:
    name = "cpu"

    def step(self, bullets: BulletPool, count: int) -> None:
        steering.step_bullets(bullets, count)
