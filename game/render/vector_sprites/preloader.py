"""Fills the sprite cache ahead of use. It runs in a process, because a thread would stall frames on the GIL."""

import hashlib
import multiprocessing
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from game.render.vector_sprites.cache import compute_rasterizer_digest, get_sprite_cache_directory, prune_sprite_cache
from game.render.vector_sprites.library import SpriteLibrary

RasterRequest = tuple[str, int, bool]
"""The arguments of `SpriteLibrary.rasterize_sprite`: `(name, radius, is_animated)`."""


@contextmanager
def preload_in_background(requests: Sequence[RasterRequest], mods: Sequence[Path] = ()) -> Iterator[None]:
    """Rasterize `requests` in a worker process while the `with` block runs.

    Interrupted work resumes at the next launch. Once all requests are cached, a marker file skips the worker.
    """
    digest = hashlib.sha256(compute_rasterizer_digest() + repr(requests).encode()).hexdigest()
    marker_path = get_sprite_cache_directory() / f"painted-{digest[:16]}"
    if marker_path.exists():
        yield
        return
    worker = multiprocessing.get_context("spawn").Process(
        target=_rasterize_requests, args=(requests, mods, marker_path), daemon=True
    )
    worker.start()
    try:
        yield
    finally:
        worker.terminate()
        worker.join()


def _rasterize_requests(requests: Sequence[RasterRequest], mods: Sequence[Path], marker_path: Path) -> None:
    with suppress(KeyboardInterrupt, OSError):  # the main process handles Ctrl-C, and the cache is optional
        prune_sprite_cache()  # only here, where pruned entries that are still needed are rebuilt at once
        library = SpriteLibrary(mods)
        for name, radius, is_animated in requests:
            if name in library:
                library.rasterize_sprite(name, radius, is_animated)
        marker_path.touch()
