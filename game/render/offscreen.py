"""Rendering without a window."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image

from game.core.errors import InputError, ValidationIssue
from game.render.vector_sprites.library import SpriteLibrary
from gpu.context import get_headless_context
from gpu.renderer import Renderer


@contextmanager
def open_offscreen_renderer(mods: Iterable[Path] = (), quality: str = "high") -> Iterator[Renderer]:
    """Yield a renderer on the headless context. Raises GraphicsError if OpenGL is unavailable."""
    renderer = Renderer(get_headless_context(), SpriteLibrary(mods), quality)
    try:
        yield renderer
    finally:
        renderer.release()


def save_image(image: Image.Image, path: Path) -> None:
    try:
        image.save(path)
    except (OSError, ValueError) as error:
        raise InputError(ValidationIssue(str(path), "", f"cannot be written: {error}")) from error
