"""Shades a sprite's distance fields into the body, accent, white and alpha weights that the atlas stores."""

import math
from itertools import groupby
from typing import NamedTuple

import numpy as np
from PIL import Image

from game.render.vector_sprites.schema import (
    FacingMode,
    MirrorAxis,
    PartAnimation,
    SpritePart,
    SpriteTone,
    VectorSprite,
)
from game.render.vector_sprites.sdf import (
    PointArray,
    ScalarField,
    compute_bounding_circles,
    compute_distance,
    mirror_point,
)
from gpu.sprite_cache import SpritePiece


class _ToneMaterial(NamedTuple):
    weights: tuple[float, float, float]
    """The weights of the body color, the accent color and white."""
    has_relief: bool
    halo_strength: float


_MATERIALS = {
    SpriteTone.BODY: _ToneMaterial((1, 0, 0), has_relief=True, halo_strength=0),
    SpriteTone.SHADE: _ToneMaterial((0.55, 0, 0), has_relief=True, halo_strength=0),
    SpriteTone.PALE: _ToneMaterial((0.55, 0, 0.6), has_relief=True, halo_strength=0),
    SpriteTone.ACCENT: _ToneMaterial((0, 1, 0), has_relief=True, halo_strength=0),
    SpriteTone.DARK: _ToneMaterial((0.07, 0, 0.015), has_relief=False, halo_strength=0),
    SpriteTone.WHITE: _ToneMaterial((0, 0, 1), has_relief=False, halo_strength=0),
    SpriteTone.GLOW: _ToneMaterial((0, 1, 0), has_relief=False, halo_strength=0.55),
    SpriteTone.AURA: _ToneMaterial((0, 1, 0), has_relief=False, halo_strength=0.8),
}
_HALO_RADIUS = 0.3
_OUTLINE_WIDTH = 0.055
"""The width of a part's dark outline, in sprite radii. Large sprites use a smaller one."""
_COARSE_SAMPLES = 24
_POINT_BATCH_SIZE = 2048  # small enough to fit in the CPU cache
SHADOW_FACING_MODE = 3  # follows the `FacingMode` values, and marks the shadow piece for the shader
_NO_MOTION = PartAnimation.model_construct()


class _PartInstance(NamedTuple):
    """A part, or the mirrored half of a part whose halves move independently."""

    part: SpritePart
    mirror: MirrorAxis = MirrorAxis.NONE


def rasterize_static(sprite: VectorSprite, radius: int) -> SpritePiece:
    part_instances = [_PartInstance(part) for part in sprite.parts]
    return _rasterize_piece(part_instances, radius, is_top_lit=True, motion_parameters=())


def rasterize_animated(sprite: VectorSprite, radius: int) -> list[SpritePiece]:
    pieces = [_rasterize_shadow(sprite)] if sprite.shadow else []
    for motion, part_instances in group_parts_by_motion(sprite):
        # Baked lighting would rotate with the piece.
        is_top_lit = sprite.facing is not FacingMode.TURN and not motion.spin
        motion_parameters = _pack_motion(motion, sprite.facing, sprite.hop)
        pieces.append(_rasterize_piece(part_instances, radius, is_top_lit, motion_parameters))
    return pieces


def group_parts_by_motion(sprite: VectorSprite) -> list[tuple[PartAnimation, list[_PartInstance]]]:
    """Group adjacent parts with equal motion into pieces. Mirrored halves that move differently are split."""
    groups = []
    for motion, adjacent_parts in groupby(sprite.parts, lambda part: part.motion or _NO_MOTION):
        parts = list(adjacent_parts)
        mirror_axis = next((part.mirror for part in parts if part.mirror), MirrorAxis.NONE)
        mirrored_motion = _mirror_motion(motion, mirror_axis)
        if not mirror_axis or motion.spin or mirrored_motion.model_dump() == motion.model_dump():
            groups.append((motion, [_PartInstance(part) for part in parts]))
        else:
            halves = [(part.model_copy(update={"mirror": MirrorAxis.NONE}), part.mirror) for part in parts]
            groups.append((motion, [_PartInstance(half) for half, _ in halves]))
            groups.append((mirrored_motion, [_PartInstance(half, mirror) for half, mirror in halves if mirror]))
    return groups


def _mirror_motion(motion: PartAnimation, mirror: MirrorAxis) -> PartAnimation:
    points = {
        name: mirror_point(complex(*getattr(motion, name)), mirror)
        for name in ("pivot", "stride", "bob", "windup_shift")
    }
    angles = {name: -getattr(motion, name) for name in ("swing", "sway", "windup_turn")}
    changes = {name: (point.real, point.imag) for name, point in points.items()} | angles
    return motion.model_copy(update={**changes, "phase": motion.phase + 0.5 * motion.alternate})


def _pack_motion(motion: PartAnimation, facing: int, hop: float) -> tuple[float, ...]:
    """Flatten the animation parameters in the order in which the animated-sprite shader reads them."""
    return (
        *(*motion.pivot, math.radians(motion.swing), math.radians(motion.sway)),
        *(*motion.stride, *motion.bob),
        *(motion.phase, motion.rate, math.radians(motion.spin), motion.pulse),
        *(*motion.windup_shift, math.radians(motion.windup_turn), motion.windup_grow),
        *(motion.track, facing, hop),
    )


def _rasterize_shadow(sprite: VectorSprite) -> SpritePiece:
    """Rasterize a contact shadow, plus an ambient shadow that separates the sprite from bright effects."""
    half_extent = max(1.55, 1.1 * sprite.shadow)
    x, y = np.meshgrid(*[np.linspace(-half_extent, half_extent, 32)] * 2)
    offset_y, scale_y = (0.3, 0.9) if sprite.facing is FacingMode.TURN else (0.92, 0.38)
    contact_shadow = np.clip(2.5 * (1 - np.hypot(x, (y - offset_y) / scale_y) / (1.1 * sprite.shadow)), 0, 1)
    ambient_shadow = np.clip(2.0 * (1 - np.hypot(x, y) / half_extent), 0, 1) ** 1.5
    pixels = np.zeros((32, 32, 4), np.uint8)
    pixels[..., 3] = 255 * (1 - (1 - 0.5 * contact_shadow) * (1 - 0.62 * ambient_shadow))
    return SpritePiece(
        pixels, (-half_extent, -half_extent, half_extent, half_extent), _pack_motion(_NO_MOTION, SHADOW_FACING_MODE, 0)
    )


def _rasterize_piece(
    part_instances: list[_PartInstance], radius: int, is_top_lit: bool, motion_parameters: tuple[float, ...]
) -> SpritePiece:
    outline_width = max(min(_OUTLINE_WIDTH, 0.3 / math.sqrt(radius)), 0.7 / radius)
    boxes = np.array([_compute_pixel_bounds(part_instance, radius, outline_width) for part_instance in part_instances])
    (left, top), (right, bottom) = boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)
    image = np.zeros((4, bottom - top, right - left), np.float32)
    for (part, mirror), (x0, y0, x1, y1) in zip(part_instances, boxes):
        points = _create_sample_grid((x0, y0, x1, y1), 1, radius, mirror)
        distances = _sample_distance_field(part, points, (x0, y0, x1, y1), radius, mirror)
        layer = _shade_part(part, distances, radius, outline_width, is_top_lit) * _compute_opacity(part, points)
        destination = image[:, y0 - top : y1 - top, x0 - left : x1 - left]
        destination *= 1 - layer[3]
        destination += layer
    pixels = (np.clip(image, 0, 1) * 255 + 0.5).astype(np.uint8).transpose(1, 2, 0)
    return SpritePiece(pixels, (left / radius, top / radius, right / radius, bottom / radius), motion_parameters)


def _create_sample_grid(box: tuple[int, int, int, int], step: int, radius: int, mirror: MirrorAxis) -> PointArray:
    """Return the centers, in sprite radii, of the cells of `step` pixels that cover `box`."""
    left, top, right, bottom = box
    grid = (np.arange(left, right, step) + 1j * np.arange(top, bottom, step)[:, None] + (0.5 + 0.5j) * step) / radius
    return (grid.conj() * mirror_point(1, mirror) if mirror else grid).astype(np.complex64)


def _sample_distance_field(
    part: SpritePart, points: PointArray, box: tuple[int, int, int, int], radius: int, mirror: MirrorAxis
) -> ScalarField:
    """Sample the part's distance at `points`. A large field is interpolated, and exact only near the edge."""
    height, width = points.shape
    step = min(min(height, width) // _COARSE_SAMPLES, 6)
    if step < 3:
        return compute_distance(part, points)
    coarse_distances = compute_distance(part, _create_sample_grid(box, step, radius, mirror))
    coarse_image = Image.fromarray(coarse_distances.astype(np.float32))
    source_box = 0, 0, width / step, height / step
    distances = np.array(coarse_image.resize((width, height), Image.Resampling.BICUBIC, source_box))
    near_edge_mask = abs(distances) < 0.75 * step / radius
    if near_edge_mask.any():
        batches = np.array_split(points[near_edge_mask], 1 + np.count_nonzero(near_edge_mask) // _POINT_BATCH_SIZE)
        distances[near_edge_mask] = np.concatenate([compute_distance(part, batch[None])[0] for batch in batches])
    return distances


def _compute_pixel_bounds(part_instance: _PartInstance, radius: int, outline_width: float) -> list[int]:
    """Return `[left, top, right, bottom]` in pixels, including the outline or halo."""
    part, mirror = part_instance
    border_width = _HALO_RADIUS if _MATERIALS[part.tone].halo_strength else outline_width
    margin = border_width + part.blend / 4 + 1.5 / radius
    circles = [
        (mirror_point(center, mirror), circle_radius + margin)
        for center, circle_radius in compute_bounding_circles(part)
    ]
    min_corner = (
        min(center.real - circle_radius for center, circle_radius in circles),
        min(center.imag - circle_radius for center, circle_radius in circles),
    )
    max_corner = (
        max(center.real + circle_radius for center, circle_radius in circles),
        max(center.imag + circle_radius for center, circle_radius in circles),
    )
    max_extent = 3 * radius  # keeps any piece within one shelf of the atlas
    left, top = (min(max(math.floor(edge * radius), -max_extent), max_extent - 2) for edge in min_corner)
    right, bottom = (max(min(math.ceil(edge * radius), max_extent), 2 - max_extent) for edge in max_corner)
    return [left, top, right, bottom]


def _compute_opacity(part: SpritePart, points: PointArray) -> ScalarField | float:
    if part.fade is None:
        return part.opacity
    opaque_point, transparent_point = (complex(*point) for point in part.fade)
    return part.opacity * np.clip(((points - transparent_point) / (opaque_point - transparent_point or 1)).real, 0, 1)


def _shade_part(
    part: SpritePart, distances: ScalarField, radius: int, outline_width: float, is_top_lit: bool
) -> ScalarField:
    """Return the premultiplied body, accent, white and alpha planes."""
    material = _MATERIALS[part.tone]
    coverage = np.clip(0.5 - distances * radius, 0, 1)
    light = alpha = coverage
    white = 0 * coverage
    depth = max(-float(distances.min()), 1e-3)
    if part.tone is SpriteTone.AURA:
        falloff = np.clip((_HALO_RADIUS - distances) / (_HALO_RADIUS + 0.8 * depth), 0, 1)
        light = material.halo_strength * falloff**2
        alpha = white  # all zeros: an aura is purely additive
    elif material.halo_strength:
        light = coverage + (1 - coverage) * material.halo_strength * np.clip(1 - distances / _HALO_RADIUS, 0, 1) ** 3
        white = white if part.flat else 0.75 * np.clip(-1.3 * distances / depth, 0, 1) ** 1.3 * coverage
    elif material.has_relief and not part.flat:
        vertical_fraction = np.linspace(0, 1, len(distances), dtype=np.float32)[:, None] if is_top_lit else 0.45
        normal_up = np.clip(-np.gradient(distances, axis=0) * radius, -1, 1) if is_top_lit else 0.45
        rim = np.clip(1.5 + distances / (1.1 * outline_width), 0, 1)
        bevel = np.exp(np.minimum(distances, 0) / 0.16)
        diffuse = 0.78 - 0.36 * vertical_fraction + bevel * (0.08 + 0.16 * normal_up)
        light = coverage * (diffuse + rim * (0.95 + 0.1 * normal_up - diffuse))
        white = coverage * rim * 0.3 * np.maximum(normal_up, 0) ** 2
        alpha = np.maximum(coverage, 0.85 * np.clip(0.5 - (distances - outline_width) * radius, 0, 1))
    body_weight, accent_weight, white_weight = material.weights
    return np.array([light * body_weight, light * accent_weight, light * white_weight + white, alpha], np.float32)
