"""The decorator for compiled functions that Python calls."""

from collections.abc import Callable
from typing import Any, cast, get_origin

import numba

from game.core.records import Record, Table, f32, to_f32
from game.jit.cache import enable_cache
from game.jit.pipeline import COMPILER_OPTIONS, SCALAR_TYPES, KernelPipeline, get_parameter_annotations
from game.jit.structs import KernelVisible


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile `function` on its first call, or load it from the kernel cache. It runs without the GIL."""
    dispatcher = numba.njit(nogil=True, pipeline_class=KernelPipeline, **COMPILER_OPTIONS)(function)
    enable_cache(dispatcher)
    annotations = get_parameter_annotations(function)
    is_fully_annotated = len(annotations) == function.__code__.co_argcount
    is_monomorphic = is_fully_annotated and not function.__defaults__ and all(map(_has_fixed_layout, annotations))
    return cast(Function, _bind_first_signature(dispatcher, annotations) if is_monomorphic else dispatcher)


def _has_fixed_layout(annotation: Any) -> bool:
    """Plain arrays do not: their dtype, rank and strides can differ from call to call."""
    origin = get_origin(annotation) or annotation
    is_aggregate = isinstance(origin, type) and issubclass(origin, KernelVisible | Record)
    is_named_tuple = hasattr(origin, "_fields")
    return annotation in SCALAR_TYPES or origin is Table or is_aggregate or is_named_tuple


def _bind_first_signature(dispatcher: Any, annotations: list[Any]) -> Callable[..., Any]:
    """Bypass type dispatch after the first call, because it takes longer than most kernels run.

    With bounds checks on, every call is dispatched, and one with a second signature raises TypeError.
    """
    entry_point: Callable[..., Any]

    def dispatch_call(*arguments: Any) -> Any:
        nonlocal entry_point
        result = dispatcher(*map(_cast_argument, annotations, arguments, strict=True))
        overload, *other_overloads = dispatcher.overloads.values()
        if other_overloads:
            raise TypeError(f"kernel {dispatcher.__name__} has a fixed signature, but got {dispatcher.signatures}")
        entry_point = dispatch_call if numba.config.BOUNDSCHECK else overload.entry_point
        return result

    entry_point = dispatch_call
    return lambda *arguments: entry_point(*arguments)


def _cast_argument(annotation: Any, value: Any) -> Any:
    """Cast `value` to its annotated type, because the first call fixes the signature."""
    if isinstance(value, tuple):
        return annotation(*map(_cast_argument, annotation.__annotations__.values(), value, strict=True))
    if annotation == f32:
        return to_f32(value)
    return annotation(value) if annotation in (int, float, bool) else value
