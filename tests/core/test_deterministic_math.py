import math

import numpy as np
import pytest

from game.core.deterministic_math import compute_angle, cos_sin
from game.core.rng import RandomStream, hash_uniform


def test_trigonometry_matches_math_module():
    for angle in np.linspace(-20, 20, 2001):
        cos, sin = math.cos(angle), math.sin(angle)
        assert cos_sin(angle) == pytest.approx((cos, sin), abs=1e-11)
        assert compute_angle(3 * cos, 3 * sin) == pytest.approx(math.atan2(sin, cos), abs=1e-11)


def test_hash_uniform_is_uniform_and_adjacent_keys_are_uncorrelated():
    samples = np.array([[hash_uniform(key, value) for value in range(4000)] for key in (1, 2)])
    assert np.histogram(samples, bins=10, range=(0, 1))[0].min() > 720
    assert abs(np.corrcoef(samples)[0, 1]) < 0.05


def test_choose_item_follows_weights():
    stream = RandomStream.from_seed(7, "shop")
    choices = [stream.choose_item("abc", [1, 0, 3]) for _ in range(2000)]
    assert "b" not in choices
    assert choices.count("c") == pytest.approx(1500, abs=80)
