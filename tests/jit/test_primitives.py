import numpy as np
import pytest

from game.jit.decorators import kernel


@kernel
def _compute_extrema(integer, real):
    return min(integer, 3), max(real, integer, 0), int(real)


@kernel
def _read_element(array, index):
    return array[index]


@pytest.mark.parametrize(("integer", "real"), [(5, -2.7), (-4, 2.7), (-4, -9.5), (2**40, 0.5)])
def test_min_max_and_int_match_python(integer, real):
    assert _compute_extrema(integer, real) == _compute_extrema.py_func(integer, real)


def test_a_negative_index_is_out_of_bounds_in_a_kernel():
    assert _read_element(np.arange(3), 2) == 2
    with pytest.raises(IndexError):
        _read_element(np.arange(3), -1)


def test_a_kernel_rejects_a_strided_array():
    with pytest.raises(TypeError, match="single elements of contiguous arrays"):
        _read_element(np.arange(6)[::2], 0)
