import numpy as np
import pytest

from game.jit.decorators import kernel
from game.state.grid_queries import begin_query, query_circle, select_smallest
from tests.support import run_scene


@kernel
def run_circle_query(grid, x, y, radius):
    begin_query(grid)
    return query_circle(grid, x, y, radius)


@pytest.mark.parametrize(("spread", "max_radius"), [(5, 16), (900, 16), (900, 300), (900, 5000), (10**6, 40)])
def test_query_circle_matches_brute_force(spread, max_radius):
    rng = np.random.default_rng(spread)
    positions = rng.uniform(-spread, spread, (400, 2)).round()
    radii = rng.uniform(1, max_radius, 400).round()
    enemies = [{"pos": tuple(position), "radius": radius} for position, radius in zip(positions, radii.tolist())]
    grid = run_scene(1, enemies=enemies).battle.state.enemy_grid
    for x, y, radius in (rng.uniform(-1.3, 1.3, (200, 3)) * (spread, spread, 200)).tolist():
        gaps = np.hypot(*(positions - (x, y)).T) - radii - abs(radius)
        result_indices = sorted(grid.results[: run_circle_query(grid, x, y, abs(radius))] - 1)
        assert [index for index in result_indices if gaps[index] <= 0] == list((gaps <= 0).nonzero()[0])
        assert (gaps[result_indices] < 0.2).all()


@pytest.mark.parametrize("limit", [1, 2, 17, 49, 50, 80])
def test_select_smallest_matches_sorting(limit):
    for seed in range(20):
        values = np.random.default_rng(seed).permutation(50)
        assert sorted(values[: select_smallest(values, 50, limit)]) == list(range(min(limit, 50)))
