"""Locations of the asset, user data and cache directories."""

import os
import shutil
import time
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

import platformdirs


def get_assets_directory() -> Path:
    """Return the directory of the data that ships with the game. It may be read-only."""
    return Path(str(files("assets")))


def get_data_directory() -> Path:
    """Return the directory of saves, replays and mods. `SPELLFORGE_HOME` overrides the platform default."""
    home = os.environ.get("SPELLFORGE_HOME")
    return Path(home) if home else platformdirs.user_data_path("spellforge", appauthor=False)


def get_cache_directory() -> Path:
    """Return the directory of regenerable files: compiled kernels and synthesised audio."""
    return platformdirs.user_cache_path("spellforge", appauthor=False)


def prune_cache(directory: Path, max_age_days: float) -> None:
    """Delete the entries of `directory` last modified more than `max_age_days` ago, ignoring I/O errors."""
    for path in directory.glob("*"):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > max_age_days * 86_400:
                (shutil.rmtree if path.is_dir() else os.remove)(path)
