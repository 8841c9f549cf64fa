"""The on-disk cache of compiled kernels."""

import hashlib
import os
import re
import sys
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

import numba
from llvmlite.binding import get_host_cpu_features, get_host_cpu_name
from numba.core.caching import CompileResultCacheImpl, FunctionCache, InTreeCacheLocator

from game.core.directories import get_cache_directory, prune_cache

_SOURCE_ROOT = Path(__file__).parents[2]
_IMPORT_PATTERN = re.compile(r"^from ((?:game|gpu)[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_MAX_AGE_DAYS = 14

KERNELS: list[Any] = []
"""The numba dispatcher of each kernel that has been imported."""


class _KernelLocator(InTreeCacheLocator):  # type: ignore[misc]
    """Sets the directory for each kernel, since `numba.config.CACHE_DIR` would apply to the whole process."""

    def __init__(self, function: Any, source_path: str) -> None:
        super().__init__(function, source_path)
        directory = _create_module_directory(function.__module__)
        self._cache_path = os.fspath(Path(directory or "", self.get_suitable_cache_subpath(source_path)))


class _KernelSerializer(CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes: ClassVar = [_KernelLocator]

    def __init__(self, function: Any) -> None:
        super().__init__(function)
        if numba.config.CACHE_LOCATOR_CLASSES:  # these replace `_locator_classes`, and would miss edits to imports
            self._locator = _KernelLocator(function, function.__code__.co_filename)


class _KernelCache(FunctionCache):  # type: ignore[misc]
    _impl_class = _KernelSerializer

    def load_overload(self, signature: Any, target_context: Any) -> Any:
        """Skips numba's refresh of `target_context`, whose imports take longer than loading every kernel."""
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, target_context)


def enable_cache(dispatcher: Any) -> None:
    """Cache the compiled code of `dispatcher`, unless the cache directory is not writable."""
    if _create_module_directory(dispatcher.py_func.__module__):
        dispatcher._cache = _KernelCache(dispatcher.py_func)
    KERNELS.append(dispatcher)


def is_cache_writable() -> bool:
    return all(_list_cache_paths())


def compute_cached_fraction() -> float:
    """The fraction of the imported kernels that have compiled code in the cache."""
    file_count = sum(1 for path in _list_cache_paths() if path for _ in Path(path).glob("*.nbc"))
    return min(file_count / len(KERNELS), 1)


def compute_cache_key() -> str:
    """A digest of the imported kernels' sources, the Python version and the target CPU."""
    target = sys.implementation.cache_tag, os.environ.get("NUMBA_CPU_NAME"), get_host_cpu_features().flatten()
    return hashlib.sha256(repr((_list_cache_paths(), target)).encode()).hexdigest()[:16]


def get_cpu_name() -> str:
    """LLVM's name for the host CPU, such as "znver3"."""
    return get_host_cpu_name()


def get_kernel_cache_directory() -> Path:
    return get_cache_directory() / "kernels"


def prune_kernel_cache() -> None:
    """Delete the compiled code of source versions that have not been imported for two weeks."""
    prune_cache(get_kernel_cache_directory(), max_age_days=_MAX_AGE_DAYS)


def _list_cache_paths() -> list[str]:
    """Includes an empty string if any kernel has no cache."""
    return sorted({dispatcher.stats.cache_path or "" for dispatcher in KERNELS})


@cache
def _create_module_directory(module: str) -> Path | None:
    """Create the cache directory of `module`. Returns None if it is not writable.

    The name holds a hash of `module` and of all that it imports, because numba misses edits to imported files.
    """
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for name in sorted(_find_dependencies(module)):
        digest.update(_hash_source(name))
    directory = get_kernel_cache_directory() / f"{module}-{digest.hexdigest()[:16]}"
    try:
        directory.mkdir(parents=True, exist_ok=True)
        os.utime(directory)
    except OSError:
        return None
    return directory if os.access(directory, os.W_OK) else None


@cache
def _find_dependencies(module: str) -> frozenset[str]:
    """`module` and the project modules that it imports eagerly, directly or indirectly."""
    dependencies = {module}
    for package, names in _IMPORT_PATTERN.findall(_read_source(module)):
        for name in (package, *(f"{package}.{word}" for word in re.findall(r"\b[a-z_][a-z0-9_]*\b", names))):
            if _read_source(name):
                dependencies |= _find_dependencies(name)
    return frozenset(dependencies)


@cache
def _hash_source(module: str) -> bytes:
    return hashlib.sha256(_read_source(module).encode()).digest()


@cache
def _read_source(module: str) -> str:
    """Returns an empty string if `module` is not a source file of the project."""
    path = _SOURCE_ROOT / f"{module.replace('.', '/')}.py"
    return path.read_text(encoding="utf-8") if path.is_file() else ""
