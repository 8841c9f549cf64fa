"""Array indexing, `len`, `min`, `max` and `int` for kernels, in fewer instructions than numba emits.

An array takes one non-negative integer for each axis. Support for negative indices makes loops up to twice as slow.
"""

import operator
from collections.abc import Callable
from typing import Any, ClassVar

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import Registry
from numba.core.typing.templates import AbstractTemplate

PRIMITIVE_LOWERINGS = Registry("kernel primitives")
"""Installed in the kernel target context only."""
_register_lowering: Callable[..., Callable[[Any], Any]] = PRIMITIVE_LOWERINGS.lower


def extract_array_field(context: Any, builder: Any, array_type: Any, array: Any, name: str, *path: int) -> Any:
    """Read the field `name` of numba's array struct, such as "data" or "shape"."""
    return builder.extract_value(array, (context.data_model_manager[array_type].get_field_position(name), *path))


def _compute_element_pointer(context: Any, builder: Any, signature: Any, array: Any, index: Any) -> Any:
    array_type, index_type = signature.args[:2]
    indices = [(index, index_type)]
    if isinstance(index_type, types.BaseTuple):
        indices = list(zip(cgutils.unpack_tuple(builder, index), index_type))
    if array_type.layout != "C" or len(indices) != array_type.ndim:
        raise TypeError(f"cannot index {array_type} by {index_type}: kernels read single elements of contiguous arrays")
    flat_index = None
    for axis, (value, value_type) in enumerate(indices):
        value = context.cast(builder, value, value_type, types.intp)
        needs_length = axis or context.enable_boundscheck
        length = extract_array_field(context, builder, array_type, array, "shape", axis) if needs_length else None
        if context.enable_boundscheck:
            with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", value, length)):
                context.call_conv.return_user_exc(builder, IndexError, ("index is out of bounds",))
        flat_index = builder.add(builder.mul(flat_index, length), value) if axis else value
    return builder.gep(extract_array_field(context, builder, array_type, array, "data"), [flat_index], inbounds=True)


@_register_lowering(operator.getitem, types.Array, types.Integer)
@_register_lowering(operator.getitem, types.Array, types.BaseTuple)
def _lower_getitem(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    pointer = _compute_element_pointer(context, builder, signature, *arguments)
    return context.unpack_value(builder, signature.return_type, pointer)


@_register_lowering(operator.setitem, types.Array, types.Integer, types.Any)
@_register_lowering(operator.setitem, types.Array, types.BaseTuple, types.Any)
def _lower_setitem(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    array, index, value = arguments
    element_type = signature.args[0].dtype
    pointer = _compute_element_pointer(context, builder, signature, array, index)
    value = context.cast(builder, value, signature.args[2], element_type)
    if isinstance(element_type, types.Record):  # numba would copy a record byte by byte
        cgutils.raw_memmove(builder, pointer, value, ir.IntType(64)(1), element_type.size)
    else:
        context.pack_value(builder, element_type, value, pointer)


@_register_lowering(len, types.Array)
def _lower_len(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return extract_array_field(context, builder, signature.args[0], arguments[0], "shape", 0)


class _NumericTemplate(AbstractTemplate):  # type: ignore[misc]
    """Types `min`, `max` or `int` of numbers. numba's own overloads compile a function for each mix of types."""

    metadata: ClassVar = {"target": "cpu"}  # tried before numba's templates, whose target is "generic"

    def generic(self, argument_types: tuple[Any, ...], _keywords: Any) -> Any:
        if not all(isinstance(argument_type, types.Integer | types.Float) for argument_type in argument_types):
            return None
        common_type = self.context.unify_types(*argument_types)
        is_truncation = self.key is int and isinstance(common_type, types.Float)
        return (types.intp if is_truncation else common_type)(*argument_types)


PRIMITIVE_TEMPLATES = {
    function: (type(function.__name__, (_NumericTemplate,), {"key": function}),) for function in (min, max, int)
}
"""Installed in the kernel typing context only."""


def _create_extremum_lowering(comparison: Any) -> Any:
    def lower_extremum(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        result_type = signature.return_type
        result, *candidates = (context.cast(builder, *pair, result_type) for pair in zip(arguments, signature.args))
        compare = context.get_function(comparison, types.boolean(result_type, result_type))
        for candidate in candidates:
            result = builder.select(compare(builder, (candidate, result)), candidate, result)
        return result

    return lower_extremum


_register_lowering(min, types.VarArg(types.Number))(_create_extremum_lowering(operator.lt))
_register_lowering(max, types.VarArg(types.Number))(_create_extremum_lowering(operator.gt))


@_register_lowering(int, types.Number)
def _lower_int(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return context.cast(builder, arguments[0], signature.args[0], signature.return_type)
