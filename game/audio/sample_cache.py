"""A disk cache of synthesized samples, keyed by a hash of their definitions and the synthesizer's source."""

import contextlib
import hashlib
import os
from collections.abc import Callable
from pathlib import Path

import numpy as np

from game.audio.dsp import Pcm
from game.core.directories import get_cache_directory

_SYNTHESIS_SOURCE_FILES = ("synth.py", "dsp.py", "mixer.py", "sequencer.py")


def load_cached_bank(name: str, cache_key: object, synthesize: Callable[[], list[Pcm]]) -> list[Pcm]:
    """Return the cached result of `synthesize()`. `repr(cache_key)` must cover all of its inputs."""
    digest = hashlib.sha256(repr(cache_key).encode())
    for source_file in _SYNTHESIS_SOURCE_FILES:
        digest.update(Path(__file__).with_name(source_file).read_bytes())
    path = get_cache_directory() / "sounds" / name / f"{digest.hexdigest()[:16]}.bank"
    try:
        return _read_bank(path)
    except OSError, ValueError, EOFError:
        bank = synthesize()
    with contextlib.suppress(OSError):  # the cache is optional, so ignore a full or read-only disk
        _write_bank(path, bank)
    return bank


def _read_bank(path: Path) -> list[Pcm]:
    """Memory-map the bank, so that a piece's 30 MB of notes are paged in only as they play."""
    with path.open("rb") as file:
        end_offsets = np.load(file)
        frames = np.memmap(file, np.int16, "r", file.tell(), (int(end_offsets[-1]), 2))
    return np.split(np.asarray(frames), end_offsets[:-1])


def _write_bank(path: Path, bank: list[Pcm]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    for stale_path in path.parent.iterdir():
        stale_path.unlink()
    temporary_path = path.with_stem(f"partial-{os.getpid()}")
    with temporary_path.open("wb") as file:
        np.save(file, np.cumsum([len(samples) for samples in bank]))
        file.writelines(samples.data for samples in bank)
    temporary_path.replace(path)
