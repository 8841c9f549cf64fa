"""Compiling the game's kernels must not change how numba compiles anyone else's functions."""

import numba
import numpy as np
import pytest
from numba.core.errors import TypingError
from numba.core.types.functions import BaseFunction

from game.core.rng import hash_combine
from game.jit.decorators import kernel


@pytest.fixture(autouse=True, scope="module")
def _compile_kernel():
    def use_primitives(array, index):
        array[index] = hash_combine(len(array), int(min(array[index], 2.5)))

    dispatcher = kernel(use_primitives)
    dispatcher.recompile()  # empties its cache, so that the call below runs the compiler
    dispatcher(np.zeros(2), 0)


def test_other_njit_functions_keep_negative_indices():
    @numba.njit
    def swap_last(vector, matrix, index):
        vector[index], matrix[index, index] = matrix[index, index], vector[index]
        return vector[-1]

    vector, matrix = np.arange(3), np.arange(10, 14).reshape(2, 2)
    assert swap_last(vector, matrix, -1) == 13
    assert (vector.tolist(), matrix.tolist()) == ([0, 1, 13], [[10, 11], [12, 2]])


def test_other_njit_functions_keep_rows_slices_and_strides():
    @numba.njit
    def sum_parts(matrix, strided):
        return matrix[1].sum() + matrix[:, 0].sum() + strided[1]

    assert sum_parts(np.arange(4).reshape(2, 2), np.arange(10)[::3]) == 5 + 2 + 3


def test_other_njit_functions_do_not_see_kernel_functions():
    with pytest.raises(TypingError, match="hash_combine"):
        numba.njit(lambda: hash_combine(1, 2))()


def test_call_resolution_is_not_patched():
    assert numba.types.Function.get_call_type is BaseFunction.get_call_type


def test_other_njit_functions_keep_their_cache_directory():
    assert "spellforge" not in numba.config.CACHE_DIR


@numba.njit
def _divide_integers(dividend, divisor):
    return dividend // divisor


def test_a_kernel_cannot_compile_another_njit_function_with_its_options():
    with pytest.raises(TypeError, match="cannot call the jitted function _divide_integers"):
        kernel(lambda divisor: _divide_integers(1, divisor))(0)
    with pytest.raises(ZeroDivisionError):
        _divide_integers(1, 0)
