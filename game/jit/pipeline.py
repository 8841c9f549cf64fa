"""Compiles kernels and kernel functions with only the numba passes that they need, which shortens a first start."""

import opcode
from collections.abc import Callable
from functools import cache
from typing import Any

from numba import types
from numba.core import typed_passes, untyped_passes
from numba.core.compiler import CompilerBase, Flags, compile_extra
from numba.core.compiler_machinery import PassManager
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate

from game.core.records import f32
from game.jit.contexts import KernelTargetContext, KernelTypingContext
from game.jit.libraries import KernelFunctionLibrary, KernelLibrary

COMPILER_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True, "fastmath": False}
"""Reference counting is off, so a kernel cannot allocate.

fastmath is off, so results are equal on every CPU. It is explicit because numba would inherit it from a jitted caller.
"""

SCALAR_TYPES: dict[object, Any] = {int: types.int64, float: types.float64, bool: types.boolean, f32: types.float32}
"""The numba type of each scalar annotation."""

_PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    untyped_passes.GenericRewrites,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
    typed_passes.IRLegalization,
    typed_passes.NativeLowering,
    typed_passes.NoPythonBackend,
)


class KernelPipeline(CompilerBase):  # type: ignore[misc]
    """Ignores the two global contexts that numba passes in, and compiles in the kernel contexts."""

    def __init__(self, _typing_context: Any, _target_context: Any, *arguments: Any) -> None:
        target_context = _get_target_context()
        super().__init__(target_context.typing_context, target_context, *arguments)

    def define_pipelines(self) -> list[Any]:
        state = self.state
        library_class = KernelFunctionLibrary if state.flags.no_compile else KernelLibrary
        state.library = library_class(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        pass_manager = PassManager("kernel")
        for compiler_pass in _PASSES:
            pass_manager.add_pass(compiler_pass)
        pass_manager.finalize()
        return [pass_manager]


def get_parameter_annotations(function: Callable[..., Any]) -> list[Any]:
    return [annotation for name, annotation in function.__annotations__.items() if name != "return"]


@cache
def _get_target_context() -> KernelTargetContext:
    return KernelTargetContext(KernelTypingContext(_register_kernel_function))


@cache
def _register_kernel_function(function: Callable[..., Any]) -> Any:
    """Register the lowering of calls to `function`, and return its typing template."""
    if opcode.opmap["RAISE_VARARGS"] in function.__code__.co_code[::2]:
        raise TypeError(f"kernel function {function.__qualname__} has `raise` or `assert`, which callers would ignore")
    scalar_types = [SCALAR_TYPES.get(annotation) for annotation in get_parameter_annotations(function)]

    def infer_signature(_template: Any, argument_types: tuple[Any, ...], _keywords: Any) -> Any:
        pairs = zip(scalar_types, argument_types, strict=True)
        parameter_types = tuple(scalar_type or types.unliteral(argument_type) for scalar_type, argument_type in pairs)
        return _compile_kernel_function(function, parameter_types).signature

    def lower_call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        result = _compile_kernel_function(function, signature.args)
        context.add_linking_libs([result.library])
        if context.enable_boundscheck:  # only bounds checks raise exceptions
            return context.call_internal(builder, result.fndesc, signature, arguments)
        return context.call_internal_no_propagate(builder, result.fndesc, signature, arguments)[1]

    _get_target_context().add_lowering(function, (types.VarArg(types.Any),), lower_call)
    return type(function.__name__, (AbstractTemplate,), {"key": staticmethod(function), "generic": infer_signature})


@cache
def _compile_kernel_function(function: Callable[..., Any], parameter_types: tuple[Any, ...]) -> Any:
    options = {**COMPILER_OPTIONS, "no_cpython_wrapper": True, "forceinline": True}
    flags = cpu_target.options.parse_as_flags(Flags(), options)
    flags.no_compile = True
    return compile_extra(None, None, function, parameter_types, None, flags, {}, pipeline_class=KernelPipeline)
