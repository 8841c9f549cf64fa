"""The profiler: CPU and GPU time per frame, time per simulation stage, and pool usage."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import Any

import numpy as np
from slimgui import imgui

from game.core.deterministic_math import DT
from game.core.records import Doubles
from game.devtools.session import DevSession, DevTool
from game.devtools.widgets import (
    draw_progress_bar,
    draw_property_table,
    draw_table_row,
    draw_wrapped_text,
    open_table,
    pack_imgui_color,
)
from game.sim.step import STAGES
from game.state.battle_state import BattleState
from game.state.units import Side
from game.ui.widgets import theme
from gpu.context import get_renderer_name, is_software_renderer

_HISTORY_LENGTH = 120
_QUERIES_IN_FLIGHT = 4
"""A timer query is read this many frames after it is issued, because an earlier read would stall on the GPU."""
_PLOT_HEIGHT = 84
_SECTION_COLORS = {
    "ticks": theme.CARD_TYPE_COLORS[0],
    "view and interface": theme.ACCENT,
    "upload": theme.POSITIVE,
    "draw calls": theme.FOCUS,
    "tools": theme.CARD_TYPE_COLORS[2],
    "present": theme.FAINT,
}


class Profiler(DevTool):
    title = "Profiler"
    initial_geometry = (1, 0, 400, 640)

    def __init__(self, session: DevSession) -> None:
        super().__init__(session)
        self.frame_timings: deque[dict[str, float]] = deque(maxlen=_HISTORY_LENGTH)
        """CPU seconds by section for each recent frame, oldest first."""
        self.tick_timings: deque[dict[str, float]] = deque(maxlen=_HISTORY_LENGTH)
        self.gpu_seconds: deque[float] = deque(maxlen=_HISTORY_LENGTH)
        self._queries = deque(session.renderer.ctx.query(time=True) for _ in range(_QUERIES_IN_FLIGHT))
        self._query_count = 0
        self._section_seconds: dict[str, float] = {}
        self._section_start_time = 0.0

    def begin_frame(self) -> None:
        self._section_seconds = dict.fromkeys(_SECTION_COLORS, 0.0)
        self._section_start_time = perf_counter()
        self.session.clock.stage_seconds.clear()

    def end_section(self, section: str) -> None:
        """Add the time since the last `end_section` or `begin_frame` call to `section`."""
        start_time = self._section_start_time
        self._section_start_time = perf_counter()
        self._section_seconds[section] += self._section_start_time - start_time

    def end_frame(self) -> None:
        self._section_seconds["ticks"] = sum(self.session.clock.stage_seconds.values())
        self._section_seconds["view and interface"] -= self._section_seconds["ticks"]
        self.frame_timings.append(self._section_seconds)

    @contextmanager
    def measure_gpu_time(self) -> Iterator[None]:
        if not self.is_open:
            yield
            return
        self._queries.rotate()
        if self._query_count >= _QUERIES_IN_FLIGHT:
            self.gpu_seconds.append(self._queries[0].elapsed * 1e-9)
        self._query_count += 1
        with self._queries[0]:
            yield

    def on_tick_end(self) -> None:
        if (screen := self.session.screen) and screen.controller.timings:
            self.tick_timings.append(dict(screen.controller.timings))

    def draw(self) -> None:
        if self.frame_timings:
            self._draw_frames()
        renderer = self.session.renderer
        gpu_text = _format_timings(np.array(self.gpu_seconds or [0]))
        uploaded_text = f"{renderer.uploaded_bytes / 1024:,.1f} KiB a frame"
        draw_property_table("gpu", {"GPU, drawing the game": gpu_text, "Uploaded": uploaded_text})
        if is_software_renderer(renderer.ctx):
            renderer_name = get_renderer_name(renderer.ctx).split()[0]
            draw_wrapped_text(f"{renderer_name} draws on the CPU: GPU times mean little.", theme.FAINT)
        battle = self.session.battle
        if self.tick_timings and imgui.collapsing_header("Stages of a tick", flags=imgui.TreeNodeFlags.DEFAULT_OPEN)[0]:
            self._draw_stages()
        if battle and imgui.collapsing_header("Counts and pools", flags=imgui.TreeNodeFlags.DEFAULT_OPEN)[0]:
            _draw_pools(battle.state)

    def _draw_frames(self) -> None:
        seconds = np.array([list(frame.values()) for frame in self.frame_timings])
        cumulative_seconds = seconds.cumsum(axis=1)
        imgui.text(f"CPU {_format_timings(cumulative_seconds[:, -1])}")
        imgui.same_line()
        imgui.text_disabled(f"   {imgui.get_io().framerate:.0f} frames a second")
        left, top = imgui.get_cursor_screen_pos()
        width = imgui.get_content_region_avail()[0]
        imgui.dummy((width, _PLOT_HEIGHT))
        draw_list = imgui.get_window_draw_list()
        bottom = top + _PLOT_HEIGHT
        bar_width = width / _HISTORY_LENGTH
        draw_list.add_rect_filled((left, top), (left + width, bottom), pack_imgui_color(theme.BACKGROUND), 4)
        axis_max = 1.25 * max(float(np.percentile(cumulative_seconds[:, -1], 95)), DT)
        packed_colors = [pack_imgui_color(color) for color in _SECTION_COLORS.values()]
        for index, edges in enumerate((bottom - np.minimum(cumulative_seconds / axis_max, 1) * _PLOT_HEIGHT).tolist()):
            x = left + width - (len(cumulative_seconds) - index) * bar_width
            for packed_color, bottom_y, top_y in zip(packed_colors, [bottom, *edges], edges):
                draw_list.add_rect_filled((x, top_y), (x + bar_width, bottom_y), packed_color)
        budget_y = bottom - DT / axis_max * _PLOT_HEIGHT
        draw_list.add_line((left, budget_y), (left + width, budget_y), pack_imgui_color(theme.TEXT))
        draw_list.add_text((left + 4, budget_y - 15), pack_imgui_color(theme.TEXT), "60 Hz")
        with open_table("parts", 2.4, 1.3, 4, 1.3) as is_visible:
            for (name, color), mean_seconds in zip(_SECTION_COLORS.items(), seconds.mean(axis=0)) if is_visible else ():
                imgui.table_next_column()
                imgui.text_colored(color, name)
                imgui.table_next_column()
                imgui.text(f"{mean_seconds * 1e3:.1f}")

    def _draw_stages(self) -> None:
        seconds = np.array([[tick[stage] for stage in STAGES] for tick in self.tick_timings])
        means = seconds.mean(axis=0)
        imgui.text(_format_timings(seconds.sum(axis=1)))
        with open_table("stages", 1.25, 1, 1.25, 1) as is_visible:
            for stage, mean in zip(STAGES, means) if is_visible else ():
                draw_table_row(stage)
                imgui.table_next_column()
                draw_progress_bar(mean / means.max(), f"{mean * 1e3:.3f}")


def get_pool_usage(state: BattleState) -> dict[str, tuple[int, int]]:
    """Return `(used record count, capacity)` by pool name."""
    dense_pools: dict[str, Any] = {
        "friendly shots": state.friendly_bullets, "hostile shots": state.hostile_bullets, "zones": state.zones,
        "pickups": state.pickups, "payloads": state.payloads, "emitters": state.patterns.emitters,
        "volleys": state.volleys[Side.FRIENDLY], "events": state.events,
    }  # fmt: skip
    free_list_pools: dict[str, Any] = {"units": state.units, "blocks": state.stat_blocks}
    usage = {name: (pool.header.count, len(pool.records)) for name, pool in dense_pools.items()}
    for name, pool in free_list_pools.items():
        usage[name] = len(pool.records) - pool.header.free_count, len(pool.records)
    return usage


def _draw_pools(state: BattleState) -> None:
    clock = state.clock
    totals = (
        f"{clock.bullet_count:,} shots, {clock.hit_count:,} hits, "
        f"{clock.search_count:,} locks, {clock.kill_count:,} kills"
    )
    draw_wrapped_text(f"{state.units.count_active(Side.HOSTILE):,} enemies; {totals}")
    with open_table("pools", 1.1, 1, 1.1, 1) as is_visible:
        for name, (used_count, capacity) in get_pool_usage(state).items() if is_visible else ():
            draw_table_row(name)
            imgui.table_next_column()
            draw_progress_bar(used_count / capacity, f"{used_count:,}")
            imgui.set_item_tooltip(f"{used_count / capacity:.1%} of {capacity:,}")


def _format_timings(seconds: Doubles) -> str:
    return f"{np.median(seconds) * 1e3:.2f} ms, at worst {seconds.max() * 1e3:.2f}"
