"""Marks the functions that kernels may call. `game.jit` compiles them, so marking one does not import numba."""

from collections.abc import Callable
from types import FunctionType
from typing import Any

_KERNEL_FUNCTIONS: set[Callable[..., Any]] = set()


def kernel_function[Function: Callable[..., Any]](function: Function) -> Function:
    """Allow kernels to call `function`, which is inlined into them. Called from Python, it runs uncompiled.

    A kernel casts numeric arguments to their annotated types, so that `function` is compiled only once.
    """
    _KERNEL_FUNCTIONS.add(function)
    return function


def is_kernel_function(value: object) -> bool:
    return isinstance(value, FunctionType) and value in _KERNEL_FUNCTIONS
