"""The typing and lowering contexts in which kernels compile.

Each shares the tables of numba's CPU context and overrides only the lookup. No entry for a built-in type or function
is added or replaced, so `njit` functions elsewhere in the process compile as if the game had not been imported.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from typing import Any

from numba import types
from numba.core import typing
from numba.core.base import OverloadSelector, _wrap_impl
from numba.core.cpu import CPUContext
from numba.core.dispatcher import Dispatcher
from numba.core.errors import NumbaNotImplementedError
from numba.core.registry import cpu_target
from numba.extending import models, register_model

from game.core.kernel_functions import is_kernel_function
from game.jit.primitives import PRIMITIVE_LOWERINGS, PRIMITIVE_TEMPLATES


class _MemoizedFunctionType(types.Function):  # type: ignore[misc]
    """Resolves each call signature once. numba retries every template of an operator, several times for each use."""

    def __init__(self, templates: tuple[Any, ...]) -> None:
        super().__init__(templates)
        self._signatures: dict[tuple[Any, ...], Any] = {}

    def get_call_type(self, context: Any, arguments: Any, keywords: Any) -> Any:
        key = *arguments, *dict(keywords).items()
        if key not in self._signatures:
            self._signatures[key] = super().get_call_type(context, arguments, keywords)
        return self._signatures[key]


register_model(_MemoizedFunctionType)(models.OpaqueModel)


@cache
def _create_function_type(*templates: Any) -> Any:
    """Cached because numba holds types by weak reference, and the resolved signatures must outlive one compilation."""
    return _MemoizedFunctionType(templates)


class KernelTypingContext(typing.Context):  # type: ignore[misc]
    def __init__(self, get_template: Callable[[Any], Any]) -> None:
        """`get_template` returns the typing template of a kernel function."""
        self.__dict__.update(vars(cpu_target.typing_context))
        self._get_template = get_template

    def refresh(self) -> None:
        cpu_target.typing_context.refresh()

    def resolve_value_type(self, value: object) -> Any:
        if isinstance(value, Dispatcher):  # it would inherit the kernel's compiler options, and keep that overload
            raise TypeError(
                f"a kernel cannot call the jitted function {value.py_func.__name__}; mark it with @kernel_function"
            )
        return super().resolve_value_type(value)

    def _lookup_global(self, value: object) -> Any:
        if is_kernel_function(value):
            return _create_function_type(self._get_template(value))
        value_type = super()._lookup_global(value)
        if type(value_type) is not types.Function:
            return value_type
        return _create_function_type(*PRIMITIVE_TEMPLATES.get(value_type.typing_key, ()), *value_type.templates)


class KernelTargetContext(CPUContext):  # type: ignore[misc]
    def __init__(self, typing_context: KernelTypingContext) -> None:
        self.__dict__.update(vars(cpu_target.target_context))
        self.typing_context = typing_context
        self.cached_internal_func: dict[Any, Any] = {}  # numba's subroutines compile with the primitives here
        self._lowerings: dict[Any, Any] = defaultdict(OverloadSelector)
        for lowering, function, argument_types in PRIMITIVE_LOWERINGS.functions:
            self.add_lowering(function, argument_types, lowering)

    def add_lowering(self, function: Any, argument_types: tuple[Any, ...], lowering: Callable[..., Any]) -> None:
        """Lower matching calls of `function` with `lowering`, in preference to numba's implementation."""
        self._lowerings[function].append(lowering, argument_types)

    def refresh(self) -> None:
        cpu_target.target_context.refresh()

    def get_function(self, function: Any, signature: Any, _firstcall: bool = True) -> Any:
        signature = signature.as_function()
        key = function.get_impl_key(signature) if isinstance(function, types.Callable) else function
        try:
            return _wrap_impl(self._lowerings[key].find(signature.args), self, signature)
        except NumbaNotImplementedError:
            return super().get_function(function, signature, _firstcall)
