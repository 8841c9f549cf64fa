from typing import NamedTuple

import numba
import numpy as np
import pytest

from game.core.kernel_functions import kernel_function
from game.core.records import f32
from game.jit.decorators import kernel


class Span(NamedTuple):
    start: float
    step_count: int


def test_a_first_call_with_integers_does_not_truncate_later_floats(monkeypatch):
    monkeypatch.setattr("numba.config.BOUNDSCHECK", 0)

    @kernel
    def compute_end(span: Span, step: float) -> float:
        return span.start + span.step_count * step

    assert (compute_end(Span(1, 2), 1), compute_end(Span(0.25, 2), 0.5)) == (3, 1.25)


@kernel_function
def _round_to_f32(value: f32) -> float:
    return value


@kernel
def _call_kernel_function(value):
    return _round_to_f32(value)


def test_a_kernel_casts_arguments_to_the_annotations_of_a_kernel_function():
    assert _call_kernel_function(2**24 + 1) == 2**24
    assert _round_to_f32(2**24 + 1) == 2**24 + 1


def test_a_kernel_cannot_call_an_unmarked_function():
    def double_value(value):
        return 2 * value

    @kernel
    def call_unmarked(value):
        return double_value(value)

    with pytest.raises(Exception, match="double_value"):
        call_unmarked(1)


def test_a_first_call_with_an_integer_does_not_truncate_later_f32_arguments(monkeypatch):
    monkeypatch.setattr("numba.config.BOUNDSCHECK", 0)

    @kernel
    def halve_value(value: f32) -> float:
        return value / 2

    assert (halve_value(1), halve_value(1.5)) == (0.5, 0.75)


def test_a_kernel_with_a_plain_tuple_or_a_default_is_dispatched_on_each_call():
    @kernel
    def sum_pair(pair: tuple[float, float]) -> float:
        return pair[0] + pair[1]

    @kernel
    def scale_value(value: float, factor: float = 2.0) -> float:
        return value * factor

    assert (sum_pair((1, 2)), sum_pair((0.5, 2.0)), scale_value(3.0), scale_value(3.0, 0.5)) == (3, 2.5, 6, 1.5)


def test_a_kernel_function_cannot_raise():
    @kernel_function
    def check_positive(value: int) -> int:
        if value < 0:
            raise ValueError("negative")
        return value

    with pytest.raises(Exception, match="check_positive has `raise` or `assert`"):
        kernel(lambda value: check_positive(value))(1)


def _multiply_add(values):
    return values[0] * values[1] + values[2]


def test_a_kernel_does_not_inherit_fastmath_from_a_jitted_caller():
    multiply_add = kernel(_multiply_add)
    multiply_add.recompile()  # empties its cache
    values = np.array([0.1, 0.1, -0.1 * 0.1])
    assert numba.njit(fastmath=True)(lambda values: multiply_add(values))(values) == 0
