"""Creates OpenGL contexts and queries their capabilities."""

import sys
from collections.abc import Callable
from functools import cache

import moderngl

from gpu.errors import GraphicsError

GL_VERSIONS = ((4, 3), (4, 1), (3, 3))
"""Newest first. Compute shaders need 4.3, macOS supports at most 4.1, and drawing needs 3.3."""

_SOFTWARE_RENDERER_KEYWORDS = ("llvmpipe", "softpipe", "swiftshader", "software", "basic render")
_DRIVER_HINT = "Update the graphics driver. On Debian or Ubuntu, install libegl1, libgl1 and libgl1-mesa-dri."


def create_newest_context(context_factory: Callable[[int, int], moderngl.Context]) -> moderngl.Context:
    """Return the first context that `context_factory(major, minor)` creates. Raises GraphicsError if all fail."""
    last_error = ""
    for major, minor in GL_VERSIONS:
        try:
            return context_factory(major, minor)
        except Exception as error:  # glcontext raises plain Exception
            last_error = str(error)
    raise GraphicsError(f"OpenGL 3.3 or newer is needed, and could not be started ({last_error}).\n{_DRIVER_HINT}")


def get_headless_context() -> moderngl.Context:
    """Return the shared headless context and make it current. On Linux it needs no display."""
    ctx = _create_headless_context()
    ctx.__enter__()  # type: ignore[no-untyped-call]
    return ctx


@cache
def _create_headless_context() -> moderngl.Context:
    def create_context(major: int, minor: int) -> moderngl.Context:
        backend_options = {"backend": "egl"} if sys.platform == "linux" else {}
        return moderngl.create_context(major * 100 + minor * 10, standalone=True, **backend_options)  # type: ignore[arg-type]

    return create_newest_context(create_context)


def get_renderer_name(ctx: moderngl.Context) -> str:
    return str(ctx.info["GL_RENDERER"])


def is_software_renderer(ctx: moderngl.Context) -> bool:
    return any(keyword in get_renderer_name(ctx).lower() for keyword in _SOFTWARE_RENDERER_KEYWORDS)


def has_compute_shaders(ctx: moderngl.Context) -> bool:
    return ctx.version_code >= 430
