"""A disk cache of rasterized sprites: a boss takes 250 ms to rasterize, and 1 ms to load."""

import contextlib
import hashlib
import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from game.core.directories import get_cache_directory, prune_cache
from game.render.vector_sprites.rasterizer import rasterize_animated, rasterize_static
from game.render.vector_sprites.schema import VectorSprite
from gpu.sprite_cache import SpritePiece

_RASTERIZER_SOURCE_FILES = ("cache.py", "sdf.py", "rasterizer.py", "schema.py")


def get_sprite_cache_directory() -> Path:
    return get_cache_directory() / "figures"


def get_cache_path(sprite: VectorSprite, radius: int, is_animated: bool) -> Path:
    digest = hashlib.sha256(compute_rasterizer_digest() + sprite.model_dump_json().encode()).hexdigest()[:24]
    return get_sprite_cache_directory() / f"{digest}-{radius}-{'moving' if is_animated else 'still'}.npy"


def load_or_rasterize(sprite: VectorSprite, radius: int, is_animated: bool) -> Sequence[SpritePiece]:
    path = get_cache_path(sprite, radius, is_animated)
    with contextlib.suppress(OSError):
        os.utime(path)  # mark it as recently used for `prune_sprite_cache`
    try:
        with path.open("rb") as file:
            headers = np.load(file).tolist()
            return [SpritePiece(np.load(file), tuple(header[:4]), tuple(header[4:])) for header in headers]
    except OSError, ValueError, EOFError:
        pieces = rasterize_animated(sprite, radius) if is_animated else [rasterize_static(sprite, radius)]
    with contextlib.suppress(OSError):  # the cache is optional, so ignore a full or read-only disk
        _write_pieces(path, pieces)
    return pieces


def prune_sprite_cache() -> None:
    """Delete entries unread for 30 days, such as those of old versions, removed mods and other window sizes."""
    prune_cache(get_sprite_cache_directory(), max_age_days=30)


def _write_pieces(path: Path, pieces: Sequence[SpritePiece]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary_path = path.with_suffix(f".{os.getpid()}")
    with temporary_path.open("wb") as file:
        np.save(file, np.array([(*piece.bounds, *piece.motion_parameters) for piece in pieces]))
        for piece in pieces:
            np.save(file, np.ascontiguousarray(piece.pixels))
    temporary_path.replace(path)


@cache
def compute_rasterizer_digest() -> bytes:
    """Hash the rasterizer's source files, so that a code change invalidates the cache."""
    return hashlib.sha256(
        b"".join(Path(__file__).with_name(name).read_bytes() for name in _RASTERIZER_SOURCE_FILES)
    ).digest()
