"""Groups of arrays that a kernel receives as one pointer.

numba unpacks a named tuple array by array, at every call and again for every inlined function. A struct stores the
addresses and shapes of its members once, in 64-bit words, so the cost of a call does not depend on their number.
"""

import zlib
from dataclasses import dataclass, fields
from functools import cache, cached_property
from typing import Any, dataclass_transform

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate
from numba.extending import NativeValue, infer_getattr, lower_getattr_generic, models, register_model, unbox

_WORD = ir.IntType(64)
_WORD_BYTES = 8
_CACHED_ATTRIBUTES = ("_numba_type_", "_words", "_address")
_MEMBER_LAYOUTS: dict[Any, dict[str, tuple[int, Any]]] = {}
"""By struct type: each member's word offset and numba type. Not part of the type, which is pickled with each kernel."""


class KernelVisible:
    """Kernels can read, but not rebind, the public attributes that are arrays, records, structs or struct tuples."""

    def __setattr__(self, name: str, value: object) -> None:
        vars(self)[name] = value
        for cached_name in _CACHED_ATTRIBUTES:
            vars(self).pop(cached_name, None)

    def __getstate__(self) -> dict[str, Any]:
        """Omits the cached addresses, so that a copy does not point at the original's arrays."""
        return {name: value for name, value in vars(self).items() if name not in _CACHED_ATTRIBUTES}

    def _get_members(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name[0] != "_" and _is_member(value)}

    @cached_property
    def _numba_type_(self) -> Any:
        member_types = tuple((name, _get_member_type(member)) for name, member in self._get_members().items())
        return _create_struct_type(type(self).__name__, member_types)

    @cached_property
    def _address(self) -> int:
        words = np.array([word for member in self._get_members().values() for word in _encode_member(member)], np.int64)
        return int(vars(self).setdefault("_words", words).ctypes.data)  # racing threads get the same array


@dataclass_transform(frozen_default=True, eq_default=False)
class KernelStruct(KernelVisible):
    """Subclasses declare fields as dataclasses do. They are frozen, because an enclosing struct holds their address."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        dataclass(frozen=True, eq=False, repr=False)(cls)

    @classmethod
    def get_field_names(cls) -> list[str]:
        return [field.name for field in fields(cls)]  # type: ignore[arg-type]


def _is_member(value: object) -> bool:
    if type(value) is tuple:
        return bool(value) and all(isinstance(element, KernelStruct) for element in value)
    return isinstance(value, np.ndarray | np.void | KernelStruct)


def _get_member_type(member: Any) -> Any:
    if isinstance(member, KernelStruct):
        return member._numba_type_
    if isinstance(member, tuple):
        return types.Tuple.from_types([_get_member_type(element) for element in member])
    if isinstance(member, np.ndarray) and not (member.ndim and member.flags.c_contiguous):
        raise TypeError(f"a struct member must be a contiguous array with at least one axis, not {member!r}")
    return _get_numpy_type(member.dtype, member.ndim)


@cache
def _get_numpy_type(dtype: np.dtype[Any], axis_count: int) -> Any:
    return types.Array(numba.from_dtype(dtype), axis_count, "C") if axis_count else numba.from_dtype(dtype)


def _encode_member(member: Any) -> list[int]:
    if isinstance(member, KernelStruct):
        return [member._address]
    if isinstance(member, tuple):
        return [element._address for element in member]
    return [np.asarray(member).ctypes.data, *member.shape]


def _count_words(member_type: Any) -> int:
    if isinstance(member_type, types.Array):
        return 1 + member_type.ndim
    return len(member_type) if isinstance(member_type, types.BaseTuple) else 1


class _StructType(types.Type):  # type: ignore[misc]
    pass


@cache
def _create_struct_type(name: str, member_types: tuple[tuple[str, Any], ...]) -> Any:
    struct_type = _StructType(f"{name}_{zlib.crc32(repr(member_types).encode()):08x}")
    _MEMBER_LAYOUTS[struct_type] = {}
    word_offset = 0
    for member_name, member_type in member_types:
        _MEMBER_LAYOUTS[struct_type][member_name] = word_offset, member_type
        word_offset += _count_words(member_type)
    return struct_type


@register_model(_StructType)
class _StructModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, struct_type: Any) -> None:
        super().__init__(manager, struct_type, _WORD.as_pointer())


@unbox(_StructType)
def _unbox_struct(_: Any, struct: Any, unboxer: Any) -> Any:
    builder, python_api = unboxer.builder, unboxer.pyapi
    address = python_api.object_getattr(struct, _intern_string(unboxer, "_address"))
    pointer = cgutils.alloca_once(builder, _WORD.as_pointer(), zfill=True)
    has_failed = cgutils.is_null(builder, address)  # the property raised, for example KeyboardInterrupt
    with builder.if_then(builder.not_(has_failed)):
        builder.store(builder.bitcast(python_api.long_as_voidptr(address), _WORD.as_pointer()), pointer)
        python_api.decref(address)
    return NativeValue(builder.load(pointer), is_error=has_failed)


def _intern_string(unboxer: Any, text: str) -> Any:
    """Creates the string once, because a new one at each call would evict entries from CPython's method cache."""
    builder, object_type = unboxer.builder, unboxer.pyapi.pyobj
    global_string = cgutils.add_global_variable(builder.module, object_type, builder.module.get_unique_name(text))
    global_string.linkage = "internal"
    global_string.initializer = object_type(None)
    with builder.if_then(cgutils.is_null(builder, builder.load(global_string)), likely=False):
        signature = ir.FunctionType(object_type, [unboxer.pyapi.cstring])
        intern = cgutils.get_or_insert_function(builder.module, signature, "PyUnicode_InternFromString")
        builder.store(builder.call(intern, [unboxer.context.insert_const_string(builder.module, text)]), global_string)
    return builder.load(global_string)


@infer_getattr
class _StructAttributes(AttributeTemplate):  # type: ignore[misc]
    key = _StructType

    def generic_resolve(self, struct_type: Any, name: str) -> Any:
        return _MEMBER_LAYOUTS[struct_type][name][1] if name in _MEMBER_LAYOUTS[struct_type] else None


@lower_getattr_generic(_StructType)
def _lower_member_load(context: Any, builder: Any, struct_type: Any, struct: Any, name: str) -> Any:
    word_offset, member_type = _MEMBER_LAYOUTS[struct_type][name]

    def load_word(index: int, value_type: Any, pointee_type: Any = None) -> Any:
        """The metadata lets LLVM hoist the load out of any loop."""
        pointer = builder.gep(struct, [_WORD(word_offset + index)], inbounds=True)
        value = builder.load(builder.bitcast(pointer, value_type.as_pointer()))
        value.set_metadata("invariant.load", builder.module.add_metadata([]))
        if isinstance(pointee_type, _StructType):
            word_count = sum(_count_words(nested_type) for _, nested_type in _MEMBER_LAYOUTS[pointee_type].values())
            value.set_metadata("dereferenceable", builder.module.add_metadata([_WORD(_WORD_BYTES * word_count)]))
            value.set_metadata("align", builder.module.add_metadata([_WORD(_WORD_BYTES)]))
        return value

    if isinstance(member_type, types.BaseTuple):
        elements = [load_word(index, struct.type, element_type) for index, element_type in enumerate(member_type)]
        return context.make_tuple(builder, member_type, elements)
    if not isinstance(member_type, types.Array):
        return load_word(0, context.get_value_type(member_type), member_type)
    model = context.data_model_manager[member_type]
    array_struct = model.get_value_type()
    get_position = model.get_field_position
    item_size = _WORD(context.get_abi_sizeof(context.get_data_type(member_type.dtype)))
    initial_values = [element_type(None) for element_type in array_struct.elements]
    initial_values[get_position("itemsize")] = item_size
    initial_values[get_position("strides")] = ir.Constant.literal_array([item_size] * member_type.ndim)
    data = load_word(0, array_struct.elements[get_position("data")])
    array = builder.insert_value(array_struct(initial_values), data, get_position("data"))
    item_count = None
    for axis in reversed(range(member_type.ndim)):
        length = load_word(1 + axis, _WORD)
        array = builder.insert_value(array, length, (get_position("shape"), axis))
        if item_count is not None:
            array = builder.insert_value(array, builder.mul(item_count, item_size), (get_position("strides"), axis))
        item_count = length if item_count is None else builder.mul(item_count, length)
    return builder.insert_value(array, item_count, get_position("nitems"))
