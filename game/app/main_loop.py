"""The main loop."""

from pygame.event import Event

from game.app.display import Display
from game.app.input import InputReader
from game.ui.context import UiContext
from game.ui.widgets.input_state import Action, InputDevice
from gpu.draw_list import DrawList


class MainLoop:
    """Runs frames with a variable `dt`. Screens that show a battle convert it to ticks with `FixedTimestep`."""

    def __init__(self, display: Display, context: UiContext) -> None:
        self.display = display
        self.context = context
        self._input_reader = InputReader(display.window)

    def run(self) -> None:
        while self.context.stack.screens and not self.display.window.is_closing:
            self.run_frame(self.display.wait_for_next_frame())

    def run_frame(self, dt: float) -> None:
        display, context = self.display, self.context
        events = self._poll_events()
        draw_list = display.begin_frame()
        input_state = self._input_reader.read(events, draw_list, context.settings, dt)
        if Action.FULLSCREEN in input_state.pressed:
            context.change_settings(fullscreen=not context.settings.fullscreen)
        self.ui = context.run_frame(draw_list, input_state, dt)
        self._render_frame(draw_list, dt)
        context.audio.update(dt)
        context.save_screenshots(display.renderer)
        display.apply_settings(context.settings)
        display.window.cursor = input_state.device in (InputDevice.MOUSE, InputDevice.KEYBOARD)

    def _poll_events(self) -> list[Event]:
        return self.display.window.poll_events()

    def _render_frame(self, draw_list: DrawList, dt: float) -> None:
        self.display.present_frame(draw_list)
