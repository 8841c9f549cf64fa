"""Signed distance functions, negative inside. Points are complex numbers, so a rotation is a multiplication."""

import cmath
import math
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.render.vector_sprites.schema import MirrorAxis, SdfPrimitive, SdfShape

PointArray = NDArray[np.complex64]
ScalarField = NDArray[np.floating[Any]]

_SPLINE_SUBDIVISIONS = 5


def mirror_point(point: complex, mirror: MirrorAxis) -> complex:
    return point if mirror is MirrorAxis.NONE else point.conjugate() * (-1 if mirror is MirrorAxis.X else 1)


def compute_distance(shape: SdfShape, points: PointArray) -> ScalarField:
    """Return the signed distance from each point to `shape`, including its `repeat` and `mirror` copies."""
    rotations = [cmath.rect(1, math.tau * copy_index / shape.repeat) for copy_index in range(shape.repeat)]
    point_sets = [points * rotation for rotation in rotations]
    if shape.mirror:
        mirrored_points = points.conj() * mirror_point(1, shape.mirror)
        point_sets += [mirrored_points * rotation for rotation in rotations]
    copy_distances = (_compute_csg_distance(shape, np.asarray(point_set, np.complex64)) for point_set in point_sets)
    return reduce(np.minimum, copy_distances)


def compute_bounding_circles(shape: SdfShape) -> list[tuple[complex, float]]:
    """Return `(center, radius)` circles whose convex hull contains `shape`."""
    if shape.shape in (SdfPrimitive.LINE, SdfPrimitive.POLYGON):
        thickness = max(shape.r, shape.r2 or 0) if shape.shape is SdfPrimitive.LINE else 0
        circles = [(vertex, thickness) for vertex in _get_vertices(shape)]
    elif shape.shape in (SdfPrimitive.BOX, SdfPrimitive.ELLIPSE):
        circles = [(complex(x * shape.size[0], y * shape.size[1]), 0) for x in (-1, 1) for y in (-1, 1)]
    else:
        circles = [(0, max(shape.r, shape.r2 or 0) + (shape.width / 2 if shape.shape is SdfPrimitive.RING else 0))]
    circles = [(complex(*shape.at) + center * _get_rotation(shape), radius + shape.round) for center, radius in circles]
    circles += [circle for added in shape.add for circle in compute_bounding_circles(added)]
    return [
        (mirror_point(center * cmath.rect(1, -math.tau * copy_index / shape.repeat), mirror), radius + shape.stroke / 2)
        for center, radius in circles
        for copy_index in range(shape.repeat)
        for mirror in {MirrorAxis.NONE, shape.mirror}
    ]


def _get_rotation(shape: SdfShape) -> complex:
    return cmath.rect(1, math.radians(shape.angle))


def _compute_csg_distance(shape: SdfShape, points: PointArray) -> ScalarField:
    local_points = np.asarray((points - complex(*shape.at)) * _get_rotation(shape).conjugate())
    distances = _compute_primitive_distance(shape, local_points) - shape.round
    for added in shape.add:
        added_distances = compute_distance(added, points)
        smoothing = np.maximum(shape.blend - abs(distances - added_distances), 0) ** 2 / (4 * shape.blend + 1e-6)
        distances = np.minimum(distances, added_distances) - smoothing
    if shape.stroke:
        distances = abs(distances) - shape.stroke / 2
    for removed in shape.cut:
        distances = np.maximum(distances, -compute_distance(removed, points))
    for mask in shape.within:
        distances = np.maximum(distances, compute_distance(mask, points))
    return distances


def _compute_primitive_distance(shape: SdfShape, points: PointArray) -> ScalarField:
    match shape.shape:
        case SdfPrimitive.CIRCLE:
            return np.abs(points) - shape.r
        case SdfPrimitive.ELLIPSE:
            width, height = (max(half_size, 1e-3) for half_size in shape.size)
            level = np.hypot(points.real / width, points.imag / height) + 1e-6
            gradient = np.hypot(points.real / width**2, points.imag / height**2) + 1e-6 / min(width, height)
            return level * (level - 1) / gradient
        case SdfPrimitive.BOX:
            x, y = abs(points.real) - shape.size[0], abs(points.imag) - shape.size[1]
            x, y = x + shape.round, y + shape.round
            return np.hypot(np.maximum(x, 0), np.maximum(y, 0)) + np.minimum(np.maximum(x, y), 0)
        case SdfPrimitive.RING:
            half_span = math.radians(shape.span) / 2
            angle = np.clip(np.angle(points), -half_span, half_span)
            arc_distance = np.hypot(points.real - shape.r * np.cos(angle), points.imag - shape.r * np.sin(angle))
            return arc_distance - shape.width / 2
        case SdfPrimitive.LINE:
            vertices = np.array(_get_vertices(shape), np.complex64)
            distances, fractions = _compute_segment_distances(points, vertices[:-1], vertices[1:])
            path_fractions = (fractions + np.arange(len(fractions), dtype=np.float32)[:, None, None]) / len(fractions)
            return (distances - shape.r - path_fractions * (0 if shape.r2 is None else shape.r2 - shape.r)).min(axis=0)
        case SdfPrimitive.POLYGON | SdfPrimitive.STAR:
            vertices = np.array(_get_vertices(shape), np.complex64)
            return _compute_polygon_distance(points, vertices, np.roll(vertices, -1))


def _compute_segment_distances(
    points: PointArray, starts: PointArray, ends: PointArray
) -> tuple[ScalarField, ScalarField]:
    """For each segment and point, return the distance and the nearest position along the segment, from 0 to 1."""
    offsets, edges = points - starts[:, None, None], (ends - starts)[:, None, None]
    fractions = np.clip((offsets * (edges.conj() / (np.abs(edges) ** 2 + 1e-9))).real, 0, 1)
    return np.abs(offsets - edges * fractions), fractions


def _compute_polygon_distance(points: PointArray, starts: PointArray, ends: PointArray) -> ScalarField:
    distances = _compute_segment_distances(points, starts, ends)[0].min(axis=0)
    start, end = starts[:, None, None], ends[:, None, None]
    has_positive_cross = ((points - start) * (end - start).conj()).imag > 0
    is_straddling = (start.imag > points.imag) != (end.imag > points.imag)
    crossings = is_straddling & (has_positive_cross == (end.imag > start.imag))
    return np.where(np.logical_xor.reduce(crossings), -distances, distances)


def _get_vertices(shape: SdfShape) -> list[complex]:
    if shape.shape is SdfPrimitive.STAR:
        radii = [shape.r] if shape.r2 is None else [shape.r, shape.r2]
        vertex_count = shape.sides * len(radii)
        angles = (math.tau * (index / vertex_count - 0.25) for index in range(vertex_count))
        return [cmath.rect(radii[index % len(radii)], angle) for index, angle in enumerate(angles)]
    vertices = [complex(*point) for point in shape.points]
    if shape.symmetric:
        vertices += [
            mirrored_vertex
            for vertex in vertices[::-1]
            if (mirrored_vertex := mirror_point(vertex, shape.symmetric)) != vertex
        ]
    return _sample_spline(vertices, is_closed=shape.shape is SdfPrimitive.POLYGON) if shape.smooth else vertices


def _sample_spline(vertices: list[complex], is_closed: bool) -> list[complex]:
    """Sample a Catmull-Rom spline through `vertices`."""
    padded = [vertices[-1], *vertices, *vertices[:2]] if is_closed else [vertices[0], *vertices, vertices[-1]]
    curve = [
        b + t * ((c - a) + t * ((2 * a - 5 * b + 4 * c - d) + t * (3 * (b - c) + d - a))) / 2
        for a, b, c, d in zip(padded, padded[1:], padded[2:], padded[3:])
        for t in (step / _SPLINE_SUBDIVISIONS for step in range(_SPLINE_SUBDIVISIONS))
        if b != c
    ]
    return curve if is_closed and curve else [*curve, vertices[-1], *vertices[: 1 - bool(curve)]]
