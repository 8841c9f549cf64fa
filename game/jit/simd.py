"""Vector and prefetch intrinsics that LLVM does not derive from scalar loops. They compile for any CPU.

None checks bounds: from `start` on, each array must hold as many elements as the intrinsic reads.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic

from game.core.records import Floats, Ints, Longs
from game.jit.primitives import extract_array_field

LANES = 8
MASK_BITS = 64
TAG_BITS = 16

_BYTE, _INT, _LONG, _FLOAT = ir.IntType(8), ir.IntType(32), ir.IntType(64), ir.FloatType()
_MAX_INT32 = 2**31 - 1


class _VectorBuilder:
    """Emits the IR of one intrinsic call, whose arguments it looks up by name."""

    def __init__(
        self, parameters: str, lane_count: int, context: Any, builder: Any, signature: Any, values: Any
    ) -> None:
        self._context = context
        self.builder = builder
        self._lane_count = lane_count
        self._types = dict(zip(parameters.split(), signature.args, strict=True))
        self.arguments = dict(zip(self._types, values, strict=True))

    def get_vector_type(self, element_type: Any) -> Any:
        return ir.VectorType(element_type, self._lane_count)

    def get_element_pointer(self, array: str, index: Any) -> Any:
        data = extract_array_field(self._context, self.builder, self._types[array], self.arguments[array], "data")
        return self.builder.gep(data, [index])

    def load_vector(self, array: str, element_type: Any) -> Any:
        pointer = self.get_element_pointer(array, self.arguments["start"])
        return self.builder.load(
            self.builder.bitcast(pointer, self.get_vector_type(element_type).as_pointer()), align=1
        )

    def broadcast_scalar(self, value: Any) -> Any:
        first_lane = self.builder.insert_element(self.get_vector_type(value.type)(ir.Undefined), value, _INT(0))
        return self.builder.shuffle_vector(first_lane, first_lane, self.get_vector_type(_INT)(None))

    def broadcast_argument(self, name: str) -> Any:
        return self.broadcast_scalar(self.arguments[name])

    def compute_offsets(self) -> list[Any]:
        """The vectors `xs - x` and `ys - y`."""
        return [self.builder.fsub(self.load_vector(f"{axis}s", _FLOAT), self.broadcast_argument(axis)) for axis in "xy"]

    def compute_dot_product(self, left: list[Any], right: list[Any]) -> Any:
        return self.builder.fadd(*map(self.builder.fmul, left, right, strict=True))

    def compute_overlap_mask(self, offsets: list[Any]) -> Any:
        """A bit for each lane whose offset is no longer than `radii + radius`."""
        builder = self.builder
        combined_radius = builder.fadd(self.load_vector("radii", _FLOAT), self.broadcast_argument("radius"))
        squared_distance = self.compute_dot_product(offsets, offsets)
        overlaps = builder.fcmp_ordered("<=", squared_distance, builder.fmul(combined_radius, combined_radius))
        return builder.zext(builder.bitcast(overlaps, ir.IntType(LANES)), _LONG)

    def reduce_closest(self, is_excluded: Any) -> Any:
        """The minimum sort key over the lanes. An excluded lane gets the largest distance."""
        builder, offsets, int64_vector = self.builder, self.compute_offsets(), self.get_vector_type(_LONG)
        bits = builder.bitcast(self.compute_dot_product(offsets, offsets), self.get_vector_type(_INT))
        bits = builder.zext(builder.select(is_excluded, self.broadcast_scalar(_INT(_MAX_INT32)), bits), int64_vector)
        high_bits = builder.shl(bits, self.broadcast_scalar(_LONG(TAG_BITS)))
        sort_keys = builder.or_(high_bits, builder.zext(self.load_vector("tags", _INT), int64_vector))
        return self.call_intrinsic(f"llvm.vector.reduce.smin.v{self._lane_count}i64", _LONG, sort_keys)

    def call_intrinsic(self, name: str, return_type: Any, *arguments: Any) -> Any:
        function_type = ir.FunctionType(return_type, [argument.type for argument in arguments])
        return self.builder.call(self.builder.module.declare_intrinsic(name, fnty=function_type), arguments)


def _define_circle_overlaps(
    _: Any, xs: Any, ys: Any, start: Any, x: Any, y: Any, radii: Any, radius: Any
) -> tuple[Any, Any]:
    def generate_code(*call: Any) -> Any:
        vectors = _VectorBuilder("xs ys start x y radii radius", LANES, *call)
        return vectors.compute_overlap_mask(vectors.compute_offsets())

    return types.int64(xs, ys, types.int64, types.float32, types.float32, radii, types.float32), generate_code


def _define_swept_overlaps(
    _: Any, xs: Any, ys: Any, start: Any, x: Any, y: Any, radii: Any, radius: Any, dx: Any, dy: Any, length: Any
) -> tuple[Any, Any]:
    def generate_code(*call: Any) -> Any:
        vectors = _VectorBuilder("xs ys start x y radii radius dx dy length", LANES, *call)
        builder, offsets = vectors.builder, vectors.compute_offsets()
        *heading, end = map(vectors.broadcast_argument, ("dx", "dy", "length"))
        projection = vectors.compute_dot_product(offsets, heading)
        for comparison, limit in (("<", end.type(None)), (">", end)):  # clamps to [0, length]
            projection = builder.select(builder.fcmp_ordered(comparison, projection, limit), limit, projection)
        return vectors.compute_overlap_mask(
            [builder.fsub(offset, builder.fmul(direction, projection)) for offset, direction in zip(offsets, heading)]
        )

    return types.int64(xs, ys, types.int64, types.float32, types.float32, radii, *[types.float32] * 4), generate_code


def _define_closest_point(
    _: Any, xs: Any, ys: Any, start: Any, x: Any, y: Any, tags: Any, excluded_tag: Any
) -> tuple[Any, Any]:
    def generate_code(*call: Any) -> Any:
        # Eight more lanes cost less than a mispredicted loop branch.
        vectors = _VectorBuilder("xs ys start x y tags excluded_tag", 2 * LANES, *call)
        lane_tags, excluded_tags = vectors.load_vector("tags", _INT), vectors.broadcast_argument("excluded_tag")
        return vectors.reduce_closest(vectors.builder.icmp_signed("==", lane_tags, excluded_tags))

    return types.int64(xs, ys, types.int64, types.float32, types.float32, tags, types.int32), generate_code


def _define_closest_unmarked(
    _: Any, xs: Any, ys: Any, start: Any, x: Any, y: Any, tags: Any, marks: Any, mark: Any
) -> tuple[Any, Any]:
    def generate_code(*call: Any) -> Any:
        vectors = _VectorBuilder("xs ys start x y tags marks mark", LANES, *call)
        builder, lane_tags = vectors.builder, vectors.load_vector("tags", _INT)
        lane_marks = vectors.get_vector_type(_LONG)(ir.Undefined)
        for lane in map(_INT, range(LANES)):
            lane_mark = builder.load(vectors.get_element_pointer("marks", builder.extract_element(lane_tags, lane)))
            lane_marks = builder.insert_element(lane_marks, lane_mark, lane)
        return vectors.reduce_closest(builder.icmp_signed("==", lane_marks, vectors.broadcast_argument("mark")))

    return types.int64(xs, ys, types.int64, types.float32, types.float32, tags, marks, types.int64), generate_code


def _define_nonzero_mask(_: Any, flags: Any, start: Any) -> tuple[Any, Any]:
    def generate_code(*call: Any) -> Any:
        vectors = _VectorBuilder("flags start", MASK_BITS, *call)
        values = vectors.load_vector("flags", _BYTE)
        return vectors.builder.bitcast(vectors.builder.icmp_unsigned("!=", values, values.type(None)), _LONG)

    return types.int64(flags, types.int64), generate_code


def _define_prefetch(_: Any, array: Any, index: Any, byte_offset: Any) -> tuple[Any, Any]:
    def generate_code(*call: Any) -> None:
        vectors = _VectorBuilder("array index byte_offset", LANES, *call)
        builder, arguments = vectors.builder, vectors.arguments
        element_pointer = builder.bitcast(vectors.get_element_pointer("array", arguments["index"]), _BYTE.as_pointer())
        address = builder.gep(element_pointer, [arguments["byte_offset"]])
        # For reading, into every level of the data cache.
        vectors.call_intrinsic("llvm.prefetch.p0", ir.VoidType(), address, _INT(0), _INT(3), _INT(1))

    return types.void(array, types.int64, types.int64), generate_code


find_circle_overlaps: Callable[[Floats, Floats, int, float, float, Floats, float], int] = intrinsic(
    _define_circle_overlaps
)
"""(xs, ys, start, x, y, radii, radius): bit k < LANES is set if circle `start + k` overlaps the circle at (x, y)."""

find_swept_overlaps: Callable[[Floats, Floats, int, float, float, Floats, float, float, float, float], int] = intrinsic(
    _define_swept_overlaps
)
"""As `find_circle_overlaps`, followed by (dx, dy, length): the circle moves by `length` along that unit vector."""

find_closest_point: Callable[[Floats, Floats, int, float, float, Ints, int], int] = intrinsic(_define_closest_point)
"""(xs, ys, start, x, y, tags, excluded_tag): the sort key of the point closest to (x, y), among 2 * LANES points.

A sort key is `squared_distance_bits << TAG_BITS | tag`. Tags must be in [0, 2**TAG_BITS). If every point is
excluded, the result exceeds the key of any distance.
"""

find_closest_unmarked: Callable[[Floats, Floats, int, float, float, Ints, Longs, int], int] = intrinsic(
    _define_closest_unmarked
)
"""(xs, ys, start, x, y, tags, marks, mark): as `find_closest_point`, among LANES points.

Points for which `marks[tag] == mark` are excluded.
"""

get_nonzero_mask: Callable[[Any, int], int] = intrinsic(_define_nonzero_mask)
"""(flags, start): bit k < MASK_BITS is set if the byte `flags[start + k]` is not zero."""

prefetch: Callable[[Any, int, int], None] = intrinsic(_define_prefetch)
"""(array, index, byte_offset): prefetches the cache line at `byte_offset` from the start of `array[index]`."""

count_trailing_zeros: Callable[[int], int] = trailing_zeros
