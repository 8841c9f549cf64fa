"""The main loop of `--dev`."""

from contextlib import closing

import pygame
from pygame.event import Event

from game.app.display import Display
from game.app.main_loop import MainLoop
from game.devtools.toolbox import Toolbox
from game.ui.context import UiContext
from gpu.draw_list import DrawList


class DevLoop(MainLoop):
    def __init__(self, display: Display, context: UiContext) -> None:
        super().__init__(display, context)
        self.toolbox = Toolbox(context, display.renderer)
        self._is_text_input_active = False

    def run(self) -> None:
        with closing(self.toolbox):
            super().run()

    def _poll_events(self) -> list[Event]:
        if self._is_text_input_active != self.toolbox.is_capturing_text:
            self._is_text_input_active = not self._is_text_input_active
            (pygame.key.start_text_input if self._is_text_input_active else pygame.key.stop_text_input)()
        return self.toolbox.process_events(super()._poll_events(), self.display.window.to_pixels)

    def _render_frame(self, draw_list: DrawList, dt: float) -> None:
        self.toolbox.render_frame(draw_list, dt, self._present_frame)

    def _present_frame(self) -> None:
        self.display.renderer.present_frame()
        self.display.window.swap_buffers()
