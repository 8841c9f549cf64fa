import copy

import numpy as np
import pytest

from game.core.kernel_functions import kernel_function
from game.core.records import Floats, Record, allocate_record, allocate_table, i32
from game.jit.decorators import kernel
from game.jit.structs import KernelStruct, KernelVisible


class AccessLog(Record):
    read_count: i32
    tag: i32


class Matrix(KernelStruct):
    cells: Floats
    log: AccessLog


class MatrixSet(KernelVisible):
    def __init__(self):
        self.title = "not visible to kernels"
        self.matrices = tuple(
            Matrix(np.full((2, 3), value, np.float32), allocate_record(AccessLog)) for value in (1, 2)
        )
        self.log_copies = allocate_table(AccessLog, 1)
        self.weights = np.ones(2, np.float32)


@kernel_function
def _read_weighted_cell(matrix: Matrix, weights: Floats, row: int, column: int) -> float:
    matrix.log.read_count += 1
    return matrix.cells[row, column] * weights[len(weights) - 1]


@kernel
def _read_cell(matrix_set, matrix_index, row, column):
    matrix_set.log_copies[0] = matrix_set.matrices[matrix_index].log
    return _read_weighted_cell(matrix_set.matrices[matrix_index], matrix_set.weights, row, column)


def test_a_kernel_reads_and_writes_the_memory_of_nested_structs():
    matrix_set = MatrixSet()
    matrix_set.matrices[1].cells[1, 2] = 7
    matrix_set.matrices[1].log.tag = 9
    assert [_read_cell(matrix_set, *indices) for indices in [(0, 1, 2), (1, 0, 2), (1, 1, 2)]] == [1, 2, 7]
    assert [matrix.log.read_count for matrix in matrix_set.matrices] == [1, 2]
    assert matrix_set.log_copies[0].tolist() == (1, 9)


def test_a_kernel_sees_a_rebound_attribute():
    matrix_set = MatrixSet()
    _read_cell(matrix_set, 0, 0, 0)
    matrix_set.weights = np.array([1, 2, 5], np.float32)
    assert _read_cell(matrix_set, 0, 0, 0) == 5


def test_a_struct_is_frozen_and_a_record_has_only_its_fields():
    with pytest.raises(AttributeError):
        MatrixSet().matrices[0].cells = np.zeros((1, 1), np.float32)
    with pytest.raises(AttributeError):
        allocate_record(AccessLog).write_count = 1


@pytest.mark.parametrize("indices", [(2, 0), (0, 3), (-1, 0), (1, -1)])
def test_bounds_checks_cover_each_axis(indices):
    with pytest.raises(IndexError):
        _read_cell(MatrixSet(), 0, *indices)


def test_a_deep_copy_has_its_own_arrays():
    original = MatrixSet()
    _read_cell(original, 0, 0, 0)
    duplicate = copy.deepcopy(original)
    duplicate.weights[:] = 5
    assert (_read_cell(original, 0, 0, 0), _read_cell(duplicate, 0, 0, 0)) == (1, 5)


def test_an_interrupt_while_a_struct_is_unboxed_propagates(monkeypatch):
    def raise_interrupt(_):
        raise KeyboardInterrupt

    _read_cell(MatrixSet(), 0, 0, 0)
    monkeypatch.setattr("game.jit.structs._encode_member", raise_interrupt)
    with pytest.raises(KeyboardInterrupt):
        _read_cell(MatrixSet(), 0, 0, 0)


@kernel
def _describe_arrays(matrix_set):
    cells = matrix_set.matrices[0].cells
    total = 0.0
    for weight in matrix_set.weights:
        total += weight
    return total, cells.size, cells.itemsize, cells.strides, matrix_set.log_copies.strides


def test_a_member_array_has_its_size_and_strides():
    matrix_set = MatrixSet()
    matrix_set.weights = np.array([1, 2, 5], np.float32)
    assert _describe_arrays(matrix_set) == (8, 6, 4, (12, 4), (8,))


@pytest.mark.parametrize("weights", [np.array(5.0), np.ones(4)[::2]], ids=["no axis", "strided"])
def test_a_member_must_be_a_contiguous_array(weights):
    matrix_set = MatrixSet()
    matrix_set.weights = weights
    with pytest.raises(TypeError, match="must be a contiguous array"):
        matrix_set._numba_type_  # noqa: B018
