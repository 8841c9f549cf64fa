"""The integrator tool: switches between the CPU and GPU integrators, times them and compares their results."""

from collections import deque
from collections.abc import Callable
from statistics import median
from time import perf_counter
from typing import NamedTuple

import numpy as np
from slimgui import imgui

from game.devtools.session import DevSession, DevTool
from game.devtools.widgets import draw_table_row, draw_wrapped_text, open_table
from game.render.integrators import INTEGRATOR_MODES, GpuIntegrator
from game.sim.integrators import CpuIntegrator, Integrator
from game.state.bullets import BulletKinematics, BulletPool, allocate_bullet_pool
from game.ui.widgets import theme
from gpu.errors import GraphicsError

_HISTORY_TICKS = 60


class IntegratorMismatch(NamedTuple):
    bullet_index: int
    serial: int
    column: str
    primary_value: float
    secondary_value: float


class ComparingIntegrator:
    """Runs two integrators on the same bullets and compares the results bit for bit. The battle uses `primary`'s."""

    def __init__(self, primary: Integrator, secondary: Integrator) -> None:
        self.name = primary.name
        self.seconds_by_name: dict[str, float] = {}
        """The duration of each integrator's last step."""
        self.compared_count = 0
        self.first_mismatch: IntegratorMismatch | None = None
        self._integrators = primary, secondary
        self._shadow_pool: BulletPool | None = None

    def step(self, bullets: BulletPool, count: int) -> None:
        if self._shadow_pool is None or self._shadow_pool.target_positions is not bullets.target_positions:
            self._shadow_pool = allocate_bullet_pool(len(bullets.records), bullets.target_positions)
        pools = bullets, self._shadow_pool
        field_names = BulletKinematics.get_field_names()
        primary_columns, shadow_columns = (pool.columns[: len(field_names), :count] for pool in pools)
        shadow_columns[:] = primary_columns
        for integrator, pool in zip(self._integrators, pools):
            start_time = perf_counter()
            integrator.step(pool, count)
            self.seconds_by_name[integrator.name] = perf_counter() - start_time
        self.compared_count += count
        if self.first_mismatch is None and (mismatch_mask := primary_columns != shadow_columns).any():
            bullet_index, column_index = map(int, np.argwhere(mismatch_mask.T)[0])
            column = field_names[column_index]
            values = (float(getattr(pool.kinematics, column)[bullet_index]) for pool in pools)
            serial = bullets.records[bullet_index].serial
            self.first_mismatch = IntegratorMismatch(bullet_index, serial, column, *values)


class IntegratorTool(DevTool):
    title = "Integrators"
    initial_geometry = (0.34, 1, 330, 185)

    def __init__(self, session: DevSession) -> None:
        super().__init__(session)
        self.comparator: ComparingIntegrator | None = None
        self.samples = {name: deque[tuple[float, int]](maxlen=_HISTORY_TICKS) for name in ("cpu", "gpu")}
        """`(seconds, bullet count)` of the most recent ticks, by integrator name."""
        self._gpu_integrator: GpuIntegrator | None = None
        self._mismatch_tick: int | None = None
        self._error = ""

    def on_frame_start(self) -> None:
        if self.comparator and (battle := self.session.battle):
            battle.integrator = self.comparator

    def detach_from_game(self) -> None:
        if (battle := self.session.battle) and isinstance(battle.integrator, ComparingIntegrator):
            battle.integrator = self.session.context.integrator
        self.comparator = None

    def on_tick_end(self) -> None:
        screen = self.session.screen
        battle = self.session.battle
        if not (screen and battle and screen.controller.timings):
            return
        seconds_by_name = (
            self.comparator.seconds_by_name
            if self.comparator
            else {battle.integrator.name: screen.controller.timings["integrate"]}
        )
        for name, seconds in seconds_by_name.items():
            self.samples[name].append((seconds, battle.state.friendly_bullets.header.count))
        if self.comparator and self.comparator.first_mismatch and self._mismatch_tick is None:
            self._mismatch_tick = battle.tick
            self.session.clock.is_paused = True

    def draw(self) -> None:
        context = self.session.context
        imgui.begin_disabled(self.comparator is not None)
        for mode in INTEGRATOR_MODES:
            if imgui.radio_button(mode, context.integrator.mode == mode):
                context.override_settings(integrator=mode)
            imgui.same_line()
        imgui.end_disabled()
        if imgui.checkbox("Run both", self.comparator is not None)[0]:
            self._toggle_comparison()
        self._draw_timings()
        if self._error:
            draw_wrapped_text(self._error, theme.NEGATIVE)
        elif self.comparator is None:
            draw_wrapped_text("Run both to time them on the same shots, and to pause at the first shot that differs.")
        elif mismatch := self.comparator.first_mismatch:
            summary = f"Shot {mismatch.serial} (row {mismatch.bullet_index}) differs in tick {self._mismatch_tick}"
            values = f"{mismatch.primary_value!r} on the CPU and {mismatch.secondary_value!r} on the GPU"
            draw_wrapped_text(f"{summary}: {mismatch.column} is {values}.", theme.NEGATIVE)
        else:
            summary = f"{self.comparator.compared_count:,} moves compared: every bit is the same."
            draw_wrapped_text(summary, theme.POSITIVE)

    def _toggle_comparison(self) -> None:
        if self.comparator:
            self.detach_from_game()
            return
        try:
            self._gpu_integrator = self._gpu_integrator or GpuIntegrator(self.session.renderer.ctx)
        except GraphicsError as error:
            self._error = str(error)
        else:
            self.comparator = ComparingIntegrator(CpuIntegrator(), self._gpu_integrator)
            self._mismatch_tick = None

    def _draw_timings(self) -> None:
        formatters: dict[str, Callable[[deque[tuple[float, int]]], str]] = {
            "Median, ms": lambda samples: f"{median(seconds for seconds, _ in samples) * 1e3:.3f}",
            "Worst, ms": lambda samples: f"{max(samples)[0] * 1e3:.3f}",
            "Shots": lambda samples: f"{median(bullet_count for _, bullet_count in samples):,.0f}",
        }
        with open_table("times", 1.2, 1, 1) as is_visible:
            if is_visible:
                draw_table_row(f"Last {_HISTORY_TICKS} ticks", *map(str.upper, self.samples), color=theme.FOCUS)
                for label, format_metric in formatters.items():
                    cells = (format_metric(samples) if samples else "not run" for samples in self.samples.values())
                    draw_table_row(label, *cells)
