"""The toolbox: owns all developer tools and their menu bar, and hooks them into each frame."""

from collections.abc import Callable

import pygame
from pygame.event import Event
from slimgui import imgui

from game.devtools.debugger import SpellDebugger
from game.devtools.designer import ContentDesigner
from game.devtools.hot_reloader import HotReloader
from game.devtools.imgui_backend import ImguiBackend
from game.devtools.integrator_tool import IntegratorTool
from game.devtools.profiler import Profiler
from game.devtools.session import DebugTimestep, DevSession, DevTool
from game.devtools.spawner import SpawnTool
from game.devtools.unit_inspector import UnitInspector
from game.devtools.widgets import draw_toggle_button
from game.run.commands import UseToolsCommand
from game.ui.battle_controller import FixedTimestep
from game.ui.context import UiContext
from game.ui.widgets import theme
from game.ui.widgets.input_state import Point
from gpu.draw_list import DrawList
from gpu.renderer import Renderer

_MIN_TIME_SCALE, _MAX_TIME_SCALE = 0.05, 8
_MARGIN = 6


class Toolbox:
    """Each frame, call `process_events`, let the game fill its draw list, and then call `render_frame`.

    While hidden, it only checks for F1.
    """

    def __init__(self, context: UiContext, renderer: Renderer) -> None:
        session = self.session = DevSession(context, renderer, ImguiBackend(renderer.ctx))
        self.is_visible = True
        self.profiler = Profiler(session)
        self.reloader = HotReloader(session)
        self.designer = ContentDesigner(session, self.reloader)
        self.tools: list[DevTool] = [
            self.profiler, UnitInspector(session), SpawnTool(session), IntegratorTool(session), SpellDebugger(session),
            self.designer, self.reloader,
        ]  # fmt: skip
        session.clock.tick_listeners.append(self._on_tick_end)

    @property
    def is_capturing_text(self) -> bool:
        return self.is_visible and self.session.imgui_backend.io.want_text_input

    def process_events(self, events: list[Event], to_pixels: Callable[[Point], Point]) -> list[Event]:
        """Handle the tool shortcuts, and return the events that the game should receive."""
        session = self.session
        pressed_keys = [event.key for event in events if event.type == pygame.KEYDOWN]
        if pygame.K_F1 in pressed_keys:
            self._toggle_visibility()
        if not self.is_visible:
            return events
        self.profiler.begin_frame()
        session.clock.is_paused ^= pygame.K_F5 in pressed_keys
        if pygame.K_F6 in pressed_keys:
            session.clock.request_step()
        for tool in self.tools:
            tool.on_frame_start()
        if (screen := session.screen) and not isinstance(screen.controller.timestep, DebugTimestep):
            screen.controller.timestep = DebugTimestep(session.clock, screen.controller)
        unhandled_events = session.imgui_backend.process_events(events, to_pixels)
        self.profiler.end_section("tools")
        return unhandled_events

    def render_frame(self, frame: DrawList, dt: float, present: Callable[[], None]) -> None:
        """Render `frame` with the tools on top, then call `present`."""
        session = self.session
        renderer = self.session.renderer
        end_section = self.profiler.end_section
        if not self.is_visible:
            renderer.draw(frame)
            present()
            return
        end_section("view and interface")
        if (run := session.run) and not run.progress.used_tools:
            run.send_command(UseToolsCommand())
        if battle := session.battle:
            for tool in self._get_open_tools():
                tool.draw_overlay(frame, battle)
        session.imgui_backend.begin_frame(frame.size, dt)
        self._draw_menu_bar()
        session.context.top_bar_height = imgui.get_frame_height() * session.imgui_backend.scale // frame.ui_canvas.scale
        for tool in self._get_open_tools():
            self._draw_window(tool)
        end_section("tools")
        renderer.upload_frame(frame)
        end_section("upload")
        with self.profiler.measure_gpu_time():
            renderer.render(frame)
        end_section("draw calls")
        session.imgui_backend.end_frame(renderer.framebuffer)
        end_section("tools")
        present()
        end_section("present")
        self.profiler.end_frame()

    def close(self) -> None:
        self.designer.preview.release()
        self.session.imgui_backend.close()

    def _get_open_tools(self) -> list[DevTool]:
        return [tool for tool in self.tools if tool.is_open]

    def _on_tick_end(self) -> None:
        for tool in self._get_open_tools() if self.is_visible else ():
            tool.on_tick_end()

    def _toggle_visibility(self) -> None:
        """Show or hide the tools, and reset the clock and every other change that they made to the game."""
        self.is_visible = not self.is_visible
        clock = self.session.clock
        clock.is_paused = False
        clock.time_scale = 1
        clock.pending_ticks = 0
        self.session.context.top_bar_height = 0
        if screen := self.session.screen:
            screen.controller.timestep = FixedTimestep()
        self.session.imgui_backend.io.clear_input_keys()
        self.session.imgui_backend.io.clear_input_mouse()
        for tool in self.tools:
            tool.detach_from_game()

    def _draw_menu_bar(self) -> None:
        if not imgui.begin_main_menu_bar():
            return
        clock = self.session.clock
        for tool in self.tools:
            _set_open(tool, draw_toggle_button(tool.title, tool.is_open))
        imgui.separator()
        clock.is_paused = draw_toggle_button("Pause  F5", clock.is_paused)
        if imgui.button("Step  F6"):
            clock.request_step()
        imgui.set_next_item_width(120)
        flags = imgui.SliderFlags.LOGARITHMIC | imgui.SliderFlags.ALWAYS_CLAMP
        _, clock.time_scale = imgui.slider_float(
            "##scale", clock.time_scale, _MIN_TIME_SCALE, _MAX_TIME_SCALE, "speed × %.2f", flags
        )
        if imgui.button("× 1"):
            clock.time_scale = 1
        imgui.separator()
        if battle := self.session.battle:
            imgui.text_disabled(f"tick {battle.tick:,}")
        if self.session.run:
            imgui.text_colored(theme.WARNING, "unranked")
        imgui.same_line(imgui.get_window_width() - 76)
        imgui.text_disabled("F1 hides")
        imgui.end_main_menu_bar()

    def _draw_window(self, tool: DevTool) -> None:
        anchor_x, anchor_y, width, height = tool.initial_geometry
        right, bottom = self.session.imgui_backend.io.display_size
        top = imgui.get_frame_height() + _MARGIN
        width, height = min(width, right - 2 * _MARGIN), min(height, bottom - top - _MARGIN)
        position = (
            _MARGIN + anchor_x * (right - 2 * _MARGIN - width),
            top + anchor_y * (bottom - top - _MARGIN - height),
        )
        imgui.set_next_window_pos(position, imgui.Cond.FIRST_USE_EVER)
        imgui.set_next_window_size((width, height), imgui.Cond.FIRST_USE_EVER)
        is_expanded, is_open = imgui.begin(tool.title, closable=True)
        if is_expanded:
            tool.draw()
        imgui.end()
        _set_open(tool, is_open)


def _set_open(tool: DevTool, is_open: bool) -> None:
    if tool.is_open and not is_open:
        tool.on_close()
    tool.is_open = is_open
