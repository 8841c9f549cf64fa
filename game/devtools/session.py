"""State shared by all developer tools: access to the running game, and control of its clock."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import ClassVar

from slimgui import imgui

from game.devtools.imgui_backend import ImguiBackend
from game.devtools.widgets import draw_wrapped_text
from game.run.run import Run
from game.sim.battle import Battle
from game.ui.battle_controller import BattleController, FixedTimestep
from game.ui.context import UiContext
from game.ui.editor.range import RangeScreen
from game.ui.screens.run import RunScreen
from game.ui.widgets.input_state import Point
from gpu.draw_list import DrawList
from gpu.renderer import Renderer


@dataclass
class DebugClock:
    is_paused: bool = False
    time_scale: float = 1
    pending_ticks: int = 0
    """Ticks to run while paused, for single-stepping."""
    stage_seconds: Counter[str] = field(default_factory=Counter)
    """Seconds spent in each simulation stage, summed over the ticks of this frame."""
    tick_listeners: list[Callable[[], None]] = field(default_factory=list)
    """Called after each tick."""

    def request_step(self) -> None:
        self.is_paused = True
        self.pending_ticks += 1


class DebugTimestep(FixedTimestep):
    """A fixed timestep that pauses, single-steps and scales time as its `DebugClock` says."""

    def __init__(self, clock: DebugClock, controller: BattleController) -> None:
        super().__init__()
        self._clock = clock
        self._controller = controller

    def consume_ticks(self, dt: float, speed: float = 1) -> Iterator[None]:
        clock = self._clock
        pending_ticks = clock.pending_ticks
        clock.pending_ticks = 0
        was_paused = clock.is_paused
        for _ in range(pending_ticks) if was_paused else super().consume_ticks(dt, speed * clock.time_scale):
            self._controller.timings.clear()
            yield
            clock.stage_seconds.update(self._controller.timings)
            for listener in clock.tick_listeners:
                listener()
            if clock.is_paused and not was_paused:
                break
        if clock.is_paused:
            self.alpha = 1


@dataclass
class DevSession:
    context: UiContext
    renderer: Renderer
    imgui_backend: ImguiBackend
    clock: DebugClock = field(default_factory=DebugClock)

    @property
    def screen(self) -> RunScreen | RangeScreen | None:
        """The topmost screen that has a battle, if any."""
        screens = reversed(self.context.stack.screens)
        return next((screen for screen in screens if isinstance(screen, RunScreen | RangeScreen)), None)

    @property
    def run(self) -> Run | None:
        return screen.run if isinstance(screen := self.screen, RunScreen) else None

    @property
    def battle(self) -> Battle | None:
        screen = self.screen
        return screen.run.battle if isinstance(screen, RunScreen) else screen.battle if screen else None

    def get_clicked_position(self) -> Point | None:
        """Return the world position of a left click in this frame outside the tool windows, if any."""
        pixel = self.imgui_backend.get_uncaptured_click()
        screen = self.screen
        return screen.controller.view.camera.screen_to_world(*pixel) if pixel and screen else None

    def require_battle(self) -> Battle | None:
        """Return the current battle. If there is none, draw a button that opens the range and return None."""
        if self.battle is None:
            draw_wrapped_text("This tool looks at a battle. Start a run, or:")
            if imgui.button("Go to the range"):
                self.context.stack.push(screen := RangeScreen(self.context))
                screen.start_battle()
            return None
        return self.battle


class DevTool:
    """Base class of a tool window."""

    title: ClassVar[str]
    initial_geometry: ClassVar[tuple[float, float, float, float]]
    """`(anchor_x, anchor_y, width, height)`. The anchors, in [0, 1], position the window within the free space."""

    def __init__(self, session: DevSession) -> None:
        self.session = session
        self.is_open = False

    def on_frame_start(self) -> None:
        """Called before each frame while the toolbox is visible, even if this tool is closed."""

    def on_tick_end(self) -> None:
        """Called after each tick while this tool is open."""

    def draw_overlay(self, frame: DrawList, battle: Battle) -> None:
        """Draw over the battle. Called in each frame while this tool is open."""

    def draw(self) -> None:
        raise NotImplementedError

    def detach_from_game(self) -> None:
        """Undo this tool's changes to the game. Called when the toolbox is shown or hidden, and by `on_close`."""

    def on_close(self) -> None:
        self.detach_from_game()
