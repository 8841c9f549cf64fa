"""Drives screens without a window, and checks their layout."""

from functools import cache
from itertools import combinations

from game.content.model import load_model
from game.render.offscreen import open_offscreen_renderer
from game.render.vector_sprites.library import SpriteLibrary
from game.save.settings import UserSettings
from game.save.store import SaveStore
from game.ui.context import UiContext
from game.ui.widgets.input_state import DIRECTION_VECTORS, Action, InputDevice, InputState, PointerState
from gpu.draw_list import DrawList
from gpu.sprite_cache import SpriteCache

ACTION_LABELS = dict.fromkeys(Action, "K") | {Action.CONFIRM: "Enter", Action.BACK: "Esc"}


@cache
def get_shared_sprite_cache():
    return SpriteCache(SpriteLibrary())


class FakeAudio:
    """A stub audio system that records the names of played sounds and ignores all other calls."""

    def __init__(self):
        self.played_sounds = []
        self.play_sound = self.played_sounds.append

    def __getattr__(self, name):
        return lambda *args, **options: None


class UiDriver:
    """Simulates a player's input on a headless `UiContext`. Keyword arguments are `UserSettings` fields.

    Example: `driver.open_screen(TitleScreen(driver.context))`, then `driver.click_widget("play")`.
    """

    def __init__(self, size=(1280, 720), directory=None, **settings):
        self.size = size
        user_settings = UserSettings(**{"integrator": "cpu"} | settings)
        self.context = UiContext(load_model(), SaveStore(directory), user_settings, FakeAudio())
        self.pointer = PointerState()
        self.device = InputDevice.KEYBOARD
        self.ui = None

    @property
    def top_screen(self):
        return self.context.stack.top

    @property
    def focus(self):
        return self.ui.focus

    @property
    def texts(self):
        return [drawn_text.text for drawn_text in self.ui.drawn_texts]

    def open_screen(self, screen):
        self.context.stack.push(screen)
        self.finish_animations()
        return screen

    def run_frame(self, *pressed, dt=1 / 60, renderer=None, **input_fields):
        """Run one frame with the `pressed` actions and further `InputState` fields. Return its draw list."""
        draw_list = renderer.begin_frame(self.size) if renderer else DrawList(get_shared_sprite_cache(), self.size)
        action_labels = {} if self.device is InputDevice.TOUCH else ACTION_LABELS
        input_state = InputState(
            set(pressed), pointer=self.pointer, device=self.device, action_labels=action_labels, **input_fields
        )
        self.ui = self.context.run_frame(draw_list, input_state, dt)
        self.pointer = PointerState(self.pointer.position, is_down=self.pointer.is_down)
        return draw_list

    def finish_animations(self):
        for _ in range(3):
            self.run_frame(dt=0.15)

    def press_actions(self, *actions):
        """Press each action in its own frame, followed by an idle frame."""
        for action in actions:
            self.run_frame(action)
            self.run_frame()

    def move_pointer(self, key):
        """Move the pointer to the widget `key`, scrolling it into view if necessary. `key` may also be a point."""
        if key in self.focus.targets:
            if self.focus.targets[key].viewport:
                self.navigate_to(key)
                self.finish_animations()
            key = self.focus.targets[key].visible_rect.center
        assert len(key) == 2 and not isinstance(key[0], str), f"no widget {key!r} among {list(self.focus.targets)}"
        self.pointer.position = key
        self.pointer.has_moved = True

    def click_widget(self, key):
        self.move_pointer(key)
        self.pointer.press_position = self.pointer.position
        self.pointer.is_released = True
        self.run_frame()
        self.run_frame()

    def drag_widget(self, source, target):
        self.move_pointer(source)
        self.pointer.press_position = self.pointer.position
        self.pointer.is_down = True
        self.run_frame()
        self.move_pointer(target)
        self.run_frame()
        self.pointer.is_down = False
        self.pointer.is_released = True
        self.run_frame()
        self.run_frame()

    def find_focus_paths(self):
        """Return a shortest list of direction actions to each widget that is reachable from the focus."""
        focus = self.focus
        paths = {focus.key: []} if focus.key is not None else {}
        for key in (queue := list(paths)):
            target = focus.targets[key]
            for action in DIRECTION_VECTORS:
                neighbor = action not in target.captured_actions and focus.find_neighbor(target, action)
                if neighbor and neighbor.key not in paths:
                    paths[neighbor.key] = [*paths[key], action]
                    queue.append(neighbor.key)
        return paths

    def navigate_to(self, key):
        """Move the focus to the widget `key` using only direction actions."""
        for _ in range(400):
            if self.focus.key == key:
                return
            self.press_actions(self.find_focus_paths()[key][0])
            if self.focus.targets[self.focus.key].viewport:
                self.run_frame(dt=0.25)
                self.run_frame()
        raise AssertionError(f"directional navigation did not reach the widget {key!r}")

    def find_layout_errors(self):
        """Return messages for clipped or overlapping text, and for off-screen or unreachable widgets."""
        area = self.ui.area.inset_by(-1)
        drawn_texts = self.ui.drawn_texts
        paths = self.find_focus_paths()

        def is_offscreen(rect):
            return rect.x < area.x or rect.y < area.y or rect.right > area.right or rect.bottom > area.bottom

        errors = [
            f"clipped: {drawn_text.text!r}"
            for drawn_text in drawn_texts
            if not drawn_text.is_fitting or is_offscreen(drawn_text.rect)
        ]
        for first, second in combinations(drawn_texts, 2):
            if first.layer == second.layer and first.rect.inset_by(0.5).get_intersection(second.rect.inset_by(0.5)):
                errors.append(f"overlap: {first.text!r} and {second.text!r}")
        for key, target in self.focus.targets.items():
            if key not in paths:
                errors.append(f"unreachable: {key!r}")
            if target.visible_rect and is_offscreen(target.visible_rect):
                errors.append(f"off the screen: {key!r}")
        return errors

    def capture_screenshot(self, path=None, quality="high"):
        with open_offscreen_renderer(quality=quality) as renderer:
            renderer.draw(self.run_frame(renderer=renderer))
            image = renderer.capture_frame()
        if path:
            image.save(path)
        return image
