"""The ImGui backend: owns the context, applies the game's fonts and colors, and forwards SDL events."""

import string
from collections.abc import Callable, Iterable

import moderngl
import pygame
from pygame.event import Event
from slimgui import imgui
from slimgui.imgui import Col, Key

from game.core.directories import get_assets_directory
from game.ui.widgets import theme
from game.ui.widgets.input_state import Point
from gpu.color import TRANSPARENT, lerp_color, scale_alpha
from gpu.draw_list import Size
from gpu.imgui_renderer import ImguiRenderer

_FONT_SIZE = 15
_REFERENCE_SIZE = (1600, 900)
"""The tools are scaled up on a framebuffer larger than this."""

_KEY_MAP = {
    **{ord(letter): Key[f"KEY_{letter.upper()}"] for letter in string.ascii_lowercase},
    **{getattr(pygame, f"K_{name}"): Key[f"KEY_{name}_ARROW"] for name in ("LEFT", "RIGHT", "UP", "DOWN")},
    **{getattr(pygame, f"K_{name}"): Key[f"KEY_{name}"] for name in ("TAB", "HOME", "END", "DELETE", "BACKSPACE")},
    pygame.K_ESCAPE: Key.KEY_ESCAPE,
    pygame.K_RETURN: Key.KEY_ENTER,
    pygame.K_KP_ENTER: Key.KEY_KEYPAD_ENTER,
}
_MODIFIER_MAP = {pygame.KMOD_CTRL: Key.MOD_CTRL, pygame.KMOD_SHIFT: Key.MOD_SHIFT, pygame.KMOD_GUI: Key.MOD_SUPER}
_MOUSE_BUTTON_MAP = {pygame.BUTTON_LEFT: 0, pygame.BUTTON_RIGHT: 1, pygame.BUTTON_MIDDLE: 2}

_HOVER_COLOR = lerp_color(theme.RAISED, theme.ACCENT, 0.35)
_STYLE_COLORS = {
    theme.TEXT: "TEXT INPUT_TEXT_CURSOR",
    lerp_color(theme.FAINT, theme.MUTED, 0.6): "TEXT_DISABLED",
    (*theme.PANEL_DARK[:3], 1.0): "WINDOW_BG TITLE_BG_COLLAPSED",
    (*theme.PANEL[:3], 1.0): "POPUP_BG MENU_BAR_BG TITLE_BG",
    TRANSPARENT: "CHILD_BG SCROLLBAR_BG TABLE_ROW_BG",
    scale_alpha(theme.RAISED, 0.35): "TABLE_ROW_BG_ALT",
    theme.BORDER: "BORDER SEPARATOR SCROLLBAR_GRAB TABLE_BORDER_LIGHT TABLE_BORDER_STRONG RESIZE_GRIP TREE_LINES",
    theme.RAISED_DARK: "FRAME_BG TAB TABLE_HEADER_BG",
    theme.RAISED: "FRAME_BG_HOVERED TITLE_BG_ACTIVE",
    lerp_color(theme.RAISED, theme.BORDER, 0.6): "BUTTON HEADER FRAME_BG_ACTIVE",
    _HOVER_COLOR: (
        "BUTTON_HOVERED HEADER_HOVERED TAB_HOVERED SCROLLBAR_GRAB_HOVERED RESIZE_GRIP_HOVERED SEPARATOR_HOVERED"
    ),
    theme.ACCENT_DARK: "BUTTON_ACTIVE SLIDER_GRAB HEADER_ACTIVE TAB_SELECTED TEXT_SELECTED_BG CHECKBOX_SELECTED_BG",
    theme.ACCENT: "SLIDER_GRAB_ACTIVE SCROLLBAR_GRAB_ACTIVE RESIZE_GRIP_ACTIVE SEPARATOR_ACTIVE TAB_SELECTED_OVERLINE",
    theme.FOCUS: "CHECK_MARK NAV_CURSOR",
}


class ImguiBackend:
    """Each frame, call `process_events`, `begin_frame`, any ImGui functions, and then `end_frame`."""

    def __init__(self, ctx: moderngl.Context) -> None:
        self._context = imgui.create_context()
        imgui.set_current_context(self._context)
        self.io = imgui.get_io()
        self.io.ini_filename = None
        self.io.config_drag_click_to_input_text = self.io.config_windows_move_from_title_bar_only = True
        self.renderer = ImguiRenderer(ctx)
        self.scale = 1.0
        """Framebuffer pixels per ImGui unit."""
        _load_fonts()
        _apply_theme()

    def process_events(self, events: Iterable[Event], to_pixels: Callable[[Point], Point]) -> list[Event]:
        """Forward `events` to ImGui and return those it did not capture.

        Key and button releases are never captured, so that no input sticks in the game.
        """
        io = self.io
        unhandled_events = []
        for event in events:
            is_captured = False
            match event.type:
                case pygame.MOUSEMOTION | pygame.MOUSEBUTTONDOWN | pygame.MOUSEBUTTONUP:
                    x, y = to_pixels(event.pos)
                    io.add_mouse_pos_event(x / self.scale, y / self.scale)
                    if event.type != pygame.MOUSEMOTION and event.button in _MOUSE_BUTTON_MAP:
                        io.add_mouse_button_event(_MOUSE_BUTTON_MAP[event.button], event.type == pygame.MOUSEBUTTONDOWN)
                    is_captured = io.want_capture_mouse and event.type != pygame.MOUSEBUTTONUP
                case pygame.MOUSEWHEEL:
                    io.add_mouse_wheel_event(-event.precise_x, event.precise_y)
                    is_captured = io.want_capture_mouse
                case pygame.KEYDOWN | pygame.KEYUP:
                    for modifier_mask, modifier in _MODIFIER_MAP.items():
                        io.add_key_event(modifier, bool(event.mod & modifier_mask))
                    if event.key in _KEY_MAP:
                        io.add_key_event(_KEY_MAP[event.key], event.type == pygame.KEYDOWN)
                    is_captured = io.want_text_input and event.type == pygame.KEYDOWN
                case pygame.TEXTINPUT:
                    io.add_input_characters_utf8(event.text)
                case pygame.WINDOWFOCUSGAINED | pygame.WINDOWFOCUSLOST:
                    io.add_focus_event(event.type == pygame.WINDOWFOCUSGAINED)
            if not is_captured:
                unhandled_events.append(event)
        return unhandled_events

    def begin_frame(self, size: Size, dt: float) -> None:
        self.scale = max(1, min(size[0] / _REFERENCE_SIZE[0], size[1] / _REFERENCE_SIZE[1]))
        self.io.display_size = size[0] / self.scale, size[1] / self.scale
        self.io.display_framebuffer_scale = self.scale, self.scale
        self.io.delta_time = max(dt, 1e-4)
        imgui.new_frame()  # type: ignore[no-untyped-call]

    def end_frame(self, target: moderngl.Framebuffer) -> None:
        imgui.render()
        self.renderer.render(imgui.get_draw_data(), target)

    def get_uncaptured_click(self) -> Point | None:
        """Return the pixel position of a left click in this frame that no ImGui window captured."""
        if self.io.want_capture_mouse or not imgui.is_mouse_clicked(imgui.MouseButton.LEFT):
            return None
        return self.io.mouse_pos[0] * self.scale, self.io.mouse_pos[1] * self.scale

    def close(self) -> None:
        self.renderer.release()
        imgui.destroy_context(self._context)


def _load_fonts() -> None:
    for name, is_fallback in (("Inter-Medium", False), ("NotoSansCJKsc-Regular", True)):
        config = imgui.FontConfig()
        config.merge_mode = is_fallback
        data = (get_assets_directory() / "fonts" / f"{name}.otf").read_bytes()
        imgui.get_io().fonts.add_font_from_memory_ttf(data, _FONT_SIZE * (1.2 if is_fallback else 1), config)


def _apply_theme() -> None:
    style = imgui.get_style()
    for color, style_names in _STYLE_COLORS.items():
        for style_name in style_names.split():
            style.colors[Col[style_name]] = color
    style.window_rounding = style.popup_rounding = theme.CORNER_RADIUS
    style.frame_rounding = style.grab_rounding = style.tab_rounding = style.child_rounding = 4
    style.window_padding = (10, 8)
    style.frame_padding = (7, 3)
    style.item_spacing = (6, 4)
    style.cell_padding = (4, 1)
    style.indent_spacing = 22
    style.scrollbar_size = 10
    style.separator_text_border_size = 1
    style.separator_text_padding = (0, 3)
