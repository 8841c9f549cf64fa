"""A moderngl-window backend for SDL that exposes the raw SDL events."""

import contextlib
import ctypes
import os
from pathlib import Path

import moderngl
import pygame
from moderngl_window.context.base.window import BaseWindow

from game.core.directories import get_assets_directory
from gpu.context import create_newest_context
from gpu.errors import GraphicsError

MIN_SIZE = (640, 360)

_NO_DISPLAY_MESSAGE = """No window can be opened: {reason}.
Start the game from a desktop. These commands need no display:
  spellforge sim --seed 1 --screenshot run.png
  spellforge bench swarm
  spellforge doctor"""


class Window(BaseWindow):  # type: ignore[misc]
    """`size` and mouse positions are in window units. `buffer_size` is in pixels, and larger on high-DPI displays.

    `fullscreen`, `vsync`, `cursor`, `title` and `size` are writable. Drivers may ignore vsync, so callers need a
    frame limiter.
    """

    name = "spellforge"

    def __init__(self, size: tuple[int, int] = (1280, 720), fullscreen: bool = False, vsync: bool = True) -> None:
        super().__init__(title="Spellforge", size=size, vsync=vsync)
        init_video()
        self._sdl = _load_sdl_library()
        self._ctx = create_newest_context(self._create_context)
        self._window.minimum_size = MIN_SIZE
        self._window.set_icon(pygame.image.load(get_assets_directory() / "icon.png"))
        pygame.key.stop_text_input()  # an IME would otherwise consume the movement keys
        self.is_focused = True
        self._set_vsync(vsync)
        if fullscreen:
            self.fullscreen = True
        self._update_size()

    def poll_events(self) -> list[pygame.event.Event]:
        """Return all pending events, including gamepad and touch. Key events have a layout-independent `scancode`."""
        events = pygame.event.get()
        for event in events:
            if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
                self.close()
            elif event.type in (pygame.WINDOWFOCUSGAINED, pygame.WINDOWFOCUSLOST):
                self.is_focused = event.type == pygame.WINDOWFOCUSGAINED
        self._update_size()
        return events

    def to_pixels(self, position: tuple[float, float]) -> tuple[float, float]:
        """Convert `position` from window units to framebuffer pixels."""
        return position[0] * self._buffer_width / self._width, position[1] * self._buffer_height / self._height

    def get_key_label(self, scancode: int) -> str:
        """Return the printable ASCII character of `scancode` in the current layout, or an empty string."""
        keycode = self._sdl.SDL_GetKeyFromScancode(scancode) if self._sdl else 0
        return chr(keycode).upper() if ord(" ") < keycode <= ord("~") else ""

    @property
    def size(self) -> tuple[int, int]:
        return self._width, self._height

    @size.setter
    def size(self, value: tuple[int, int]) -> None:
        self._window.size = value

    @property
    def title(self) -> str:
        return self._window.title

    @title.setter
    def title(self, value: str) -> None:
        self._window.title = value

    @property
    def cursor(self) -> bool:
        return pygame.mouse.get_visible()

    @cursor.setter
    def cursor(self, value: bool) -> None:
        pygame.mouse.set_visible(value)

    def swap_buffers(self) -> None:
        self._window.flip()
        self._frames += 1

    def destroy(self) -> None:
        self._ctx.release()
        self._window.destroy()

    def _create_context(self, major: int, minor: int) -> moderngl.Context:
        for attribute, value in (
            (pygame.GL_CONTEXT_MAJOR_VERSION, major),
            (pygame.GL_CONTEXT_MINOR_VERSION, minor),
            (pygame.GL_CONTEXT_PROFILE_MASK, pygame.GL_CONTEXT_PROFILE_CORE),
            (pygame.GL_CONTEXT_FORWARD_COMPATIBLE_FLAG, 1),
            (pygame.GL_DEPTH_SIZE, 0),
        ):
            pygame.display.gl_set_attribute(attribute, value)
        self._window = pygame.Window(self._title, self.size, opengl=True, resizable=True, allow_high_dpi=True)
        try:
            # Adopt the context that SDL has made current, whether through GLX, EGL, WGL or CGL.
            moderngl.init_context()
            ctx = moderngl.get_context()
            if ctx.version_code < major * 100 + minor * 10:
                raise GraphicsError(f"the driver has only OpenGL {ctx.version_code / 100:.1f}")
        except Exception:
            self._window.destroy()
            raise
        self._gl_version = major, minor
        return ctx

    def _update_size(self) -> None:
        self._width, self._height = (max(extent, 1) for extent in self._window.size)
        width, height = ctypes.c_int(self._width), ctypes.c_int(self._height)
        if self._sdl:
            handle = ctypes.c_void_p(self._sdl.SDL_GL_GetCurrentWindow())
            self._sdl.SDL_GL_GetDrawableSize(handle, ctypes.byref(width), ctypes.byref(height))
        self._buffer_width, self._buffer_height = max(width.value, 1), max(height.value, 1)

    def _set_fullscreen(self, value: bool) -> None:
        if value:
            self._window.set_fullscreen(desktop=True)
        else:
            self._window.set_windowed()

    def _set_vsync(self, value: bool) -> None:
        if self._sdl:
            self._sdl.SDL_GL_SetSwapInterval(int(value))


def init_video() -> None:
    # Without this, Windows upscales the framebuffer on a scaled display.
    os.environ.setdefault("SDL_WINDOWS_DPI_SCALING", "1")
    try:
        pygame.display.init()
    except pygame.error as error:
        raise GraphicsError(_NO_DISPLAY_MESSAGE.format(reason=error)) from error
    # Without a display, SDL silently falls back to an invisible window.
    if pygame.display.get_driver() in ("offscreen", "dummy") and "SDL_VIDEODRIVER" not in os.environ:
        raise GraphicsError(_NO_DISPLAY_MESSAGE.format(reason="there is no display"))


def _load_sdl_library() -> ctypes.CDLL | None:
    """Return the SDL library that pygame has loaded, for the functions that pygame does not wrap."""
    # On Linux and macOS, an extension module also exposes the symbols of the libraries that it links.
    for path in (pygame.base.__file__, Path(pygame.__file__).with_name("SDL2.dll")):
        with contextlib.suppress(OSError, AttributeError):
            library = ctypes.CDLL(str(path))
            library.SDL_GL_GetCurrentWindow.restype = ctypes.c_void_p
            return library
    return None
