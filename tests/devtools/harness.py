"""Drives the developer tools with SDL events through complete frames, without a window."""

from types import SimpleNamespace

import pygame
from pygame.event import Event
from slimgui import imgui

from game.content.model import load_model
from game.devtools import hot_reloader
from game.devtools.toolbox import Toolbox
from game.render.integrators import SwitchableIntegrator
from game.render.vector_sprites.library import SpriteLibrary
from game.save.settings import UserSettings
from game.save.store import SaveStore
from game.ui.context import UiContext
from game.ui.widgets.input_state import InputState
from tests.ui.driver import FakeAudio

_WIDGET_FUNCTIONS = (
    "button checkbox radio_button selectable begin_combo drag_float drag_int input_int input_text input_text_with_hint"
    " slider_float slider_int begin_tab_item tree_node"
)


class DevToolsHarness:
    """Runs a toolbox, and records the position and value of each ImGui widget by label."""

    def __init__(self, renderer, monkeypatch, mods=()):
        self.renderer = renderer
        self.size = (1280, 720)
        renderer.set_quality("low")
        renderer.set_sprite_source(SpriteLibrary(mods) if mods else renderer.sprite_cache.sprite_source)
        integrator = SwitchableIntegrator("cpu", renderer.ctx)
        self.context = UiContext(
            load_model(mods), SaveStore(), UserSettings(integrator="cpu"), FakeAudio(), mods, integrator
        )
        self.toolbox = Toolbox(self.context, renderer)
        self.session = self.toolbox.session
        self.widgets = {}
        self.texts = []
        self.unhandled_events = []
        self.is_rendering_enabled = False
        monkeypatch.setattr(hot_reloader, "POLL_SECONDS", 3600)
        for name in _WIDGET_FUNCTIONS.split():
            monkeypatch.setattr(imgui, name, self._wrap_widget(name, getattr(imgui, name)))
        for name in ("text", "text_colored", "text_disabled", "separator_text"):
            monkeypatch.setattr(imgui, name, self._wrap_text(getattr(imgui, name)))
        # Software rendering dominates the frame time, so skip it except in `capture_image`.
        for owner in (type(renderer), type(self.session.imgui_backend.renderer)):
            monkeypatch.setattr(owner, "render", self._wrap_render(owner.render))
        self.capture_image()

    def open_tool(self, title):
        """Click the menu bar button of the tool named `title`, and return the tool."""
        self.click_widget(title)
        return next(tool for tool in self.toolbox.tools if tool.title == title)

    def run_frames(self, *events, count=1, dt=1 / 60):
        for _ in range(count):
            self.widgets = {}
            self.texts = []
            self.unhandled_events += self.toolbox.process_events(list(events), lambda point: point)
            frame = self.renderer.begin_frame(self.size)
            events = ()
            self.context.run_frame(frame, InputState(), dt)
            self.toolbox.render_frame(frame, dt, lambda: None)

    def capture_image(self):
        self.is_rendering_enabled = True
        self.run_frames()
        self.is_rendering_enabled = False
        return self.renderer.capture_frame()

    def click_widget(self, label):
        self.click_at(self.widgets[label].click_position)

    def click_at(self, point):
        self.run_frames(Event(pygame.MOUSEMOTION, pos=point), count=2)
        self.run_frames(Event(pygame.MOUSEBUTTONDOWN, pos=point, button=1))
        self.run_frames(Event(pygame.MOUSEBUTTONUP, pos=point, button=1), count=3)

    def press_key(self, key, mod=0):
        self.run_frames(Event(pygame.KEYDOWN, key=key, mod=mod))
        self.run_frames(Event(pygame.KEYUP, key=key, mod=0), count=2)

    def type_text(self, label, text):
        """Replace the contents of a field, or search a combo box, with `text`, and press Enter."""
        self.click_widget(label)
        self.press_key(pygame.K_a, pygame.KMOD_CTRL | pygame.KMOD_GUI * imgui.get_io().config_mac_osx_behaviors)
        self.run_frames(Event(pygame.TEXTINPUT, text=text), count=2)
        self.press_key(pygame.K_RETURN)

    def select_option(self, label, name):
        self.click_widget(label)
        self.click_widget(name)

    def has_text(self, substring):
        return any(substring in text for text in self.texts)

    def close(self):
        self.toolbox.close()
        self.context.store.close()

    def _wrap_widget(self, function_name, draw):
        def record_widget(label, *args, **options):
            x, y = imgui.get_cursor_screen_pos()
            result = draw(label, *args, **options)
            if function_name == "begin_tab_item":
                x, y = imgui.get_item_rect_min()
            self.widgets[label] = SimpleNamespace(click_position=(x + 9, y + 8), value=args[0] if args else None)
            return result

        return record_widget

    def _wrap_text(self, draw):
        return lambda *args: self.texts.append(args[-1]) or draw(*args)

    def _wrap_render(self, render):
        return lambda owner, *args: (
            render(owner, *args) if self.is_rendering_enabled or getattr(owner, "_scene_passes", 1) == {} else None
        )
