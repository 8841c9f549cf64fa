import numpy as np
import pytest

from game.jit import simd
from game.jit.decorators import kernel
from game.jit.simd import LANES, MASK_BITS, TAG_BITS

START = 3
XS = np.arange(-START, 2 * LANES, dtype=np.float32) * 10
"""From START on: 0, 10, 20 and so on."""
YS = np.zeros_like(XS)
RADII = np.full_like(XS, 2)
TAGS = np.arange(-START, 2 * LANES, dtype=np.int32) % (2 * LANES)


@kernel
def _find_overlaps(xs, ys, radii, x, y, radius):
    return simd.find_circle_overlaps(xs, ys, START, x, y, radii, radius)


@kernel
def _find_swept_overlaps(xs, ys, radii, x, y, dx, length):
    return simd.find_swept_overlaps(xs, ys, START, x, y, radii, 1.0, dx, 0.0, length)


@kernel
def _find_closest(xs, ys, tags, x, excluded_tag):
    return simd.find_closest_point(xs, ys, START, x, 0.0, tags, excluded_tag)


@kernel
def _find_closest_unmarked(xs, ys, tags, x, marks):
    return simd.find_closest_unmarked(xs, ys, START, x, 0.0, tags, marks, 7)


@kernel
def _scan_flags(flags):
    simd.prefetch(flags, START, MASK_BITS)
    mask = simd.get_nonzero_mask(flags, START)
    return mask, simd.count_trailing_zeros(mask)


def unpack_sort_key(sort_key):
    """Returns the tag and the squared distance."""
    return sort_key % 2**TAG_BITS, np.int32(sort_key >> TAG_BITS).view(np.float32)


@pytest.mark.parametrize(
    ("x", "y", "radius", "expected"),
    [(15.0, 0.0, 3.0, 0b110), (15.0, 0.0, 2.9, 0), (30.0, 5.0, 3.0, 0b1000), (0.0, 0.0, 999.0, 0xFF)],
)
def test_circle_overlaps_include_touching_circles(x, y, radius, expected):
    assert _find_overlaps(XS, YS, RADII, x, y, radius) == expected


@pytest.mark.parametrize(
    ("y", "dx", "length", "expected"),
    [(0.0, 1.0, 22.0, 0b11100), (0.0, 1.0, 21.0, 0b1100), (3.0, -1.0, 15.0, 0b11), (3.1, -1.0, 15.0, 0)],
)
def test_swept_overlaps_cover_only_the_path(y, dx, length, expected):
    assert _find_swept_overlaps(XS, YS, RADII, 15.0, y, dx, length) == expected


@pytest.mark.parametrize(
    ("x", "excluded_tag", "expected"), [(142.0, -1, (14, 4)), (142.0, 14, (15, 64)), (15.0, -1, (1, 25))]
)
def test_the_closest_point_skips_one_tag_and_breaks_ties_by_lowest_tag(x, excluded_tag, expected):
    assert unpack_sort_key(_find_closest(XS, YS, TAGS, x, excluded_tag)) == expected


def test_the_closest_unmarked_point_skips_every_marked_tag():
    marks = np.zeros(2 * LANES, np.int64)
    marks[[1, 2]] = 7
    assert unpack_sort_key(_find_closest_unmarked(XS, YS, TAGS, 16.0, marks)) == (3, 14**2)
    marks[:] = 7
    assert _find_closest_unmarked(XS, YS, TAGS, 16.0, marks) >> TAG_BITS > np.float32(np.inf).view(np.int32)


def test_the_nonzero_mask_has_a_bit_for_each_byte():
    flags = np.zeros(START + MASK_BITS + 1, np.uint8)
    flags[[0, START + 5, START + 40, START + MASK_BITS]] = 1, 2, 255, 1
    assert _scan_flags(flags) == (1 << 5 | 1 << 40, 5)
