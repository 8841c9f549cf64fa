from pathlib import Path

from game.jit.cache import _find_dependencies, get_kernel_cache_directory
from game.jit.decorators import kernel


def _add_one(value):
    return value + 1


def test_dependencies_include_indirect_imports_and_no_others():
    modules = _find_dependencies("game.sim.step")
    assert {"game.sim.zones", "game.state.grid", "game.jit.primitives"} <= modules
    assert "game.run.run" not in modules


def test_a_second_dispatcher_loads_the_kernel_from_the_cache():
    first, second = kernel(_add_one), kernel(_add_one)
    assert (first(1), second(2)) == (2, 3)
    assert (second.stats.cache_hits.total(), second.stats.cache_misses.total()) == (1, 0)
    assert Path(second.stats.cache_path).is_relative_to(get_kernel_cache_directory())


def test_numbas_locator_setting_does_not_move_the_cache(monkeypatch):
    monkeypatch.setattr("numba.config.CACHE_LOCATOR_CLASSES", "InTreeCacheLocator")
    assert Path(kernel(_add_one).stats.cache_path).is_relative_to(get_kernel_cache_directory())
