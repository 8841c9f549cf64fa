import math

import numpy as np
import pytest

from game.render.offscreen import open_offscreen_renderer
from gpu.canvas import ALIGN_CENTER, ALIGN_RIGHT
from gpu.color import WHITE
from gpu.draw_list import RenderLayer
from gpu.text import measure_text, wrap_text

RED, GREEN, BLUE, BLACK = (1, 0, 0, 1), (0, 1, 0, 1), (0, 0, 1, 1), (0, 0, 0, 1)


@pytest.fixture
def frame(renderer):
    """A draw list with a black background, at 0.5 pixels per unit."""
    renderer.set_quality("low")
    frame = renderer.begin_frame((640, 360))
    frame.ui_canvas.draw_rect(-9, -9, 1300, 740, BLACK)
    return frame


def render_pixels(renderer, frame):
    """Render `frame` and return its pixels, indexed by [x, y] in UI units."""
    renderer.draw(frame)
    return np.asarray(renderer.capture_frame()).repeat(2, 0).repeat(2, 1).transpose(1, 0, 2).astype(int)


def render_label(renderer):
    frame = renderer.begin_frame((160, 90))
    frame.ui_canvas.draw_text(100, 300, "Wand 7", 200)
    return render_pixels(renderer, frame)


def find_bright_bounds(pixels):
    xs, ys = (pixels.max(axis=2) > 100).nonzero()
    return xs.min(), ys.min(), xs.max() + 1, ys.max() + 1


def test_shapes_text_and_sprites_are_drawn_in_order_in_one_batch(renderer, frame):
    canvas = frame.ui_canvas
    canvas.draw_rect(100, 100, 200, 100, RED, radius=40, border=10, border_color=BLUE)
    canvas.draw_text(200, 150, "under", 20, align=ALIGN_CENTER)
    canvas.draw_sprite("pickup_gold", 200, 150, 20)
    canvas.draw_circle(200, 150, 36, GREEN)
    pixels = render_pixels(renderer, frame)
    assert len(canvas.get_batches()) == 1
    assert (pixels[180:220, 130:170] == (0, 255, 0)).all()
    fill, border, corner = (tuple(pixels[position]) for position in ((140, 150), (104, 150), (102, 102)))
    assert (fill, border, corner) == ((255, 0, 0), (0, 0, 255), (0, 0, 0))


def test_gradients_interpolate_and_glow_falls_off(renderer, frame):
    frame.ui_canvas.draw_rect(0, 0, 100, 200, RED, gradient=BLUE)
    frame.ui_canvas.draw_line(200, 100, 400, 300, 8, GREEN, glow=40)
    pixels = render_pixels(renderer, frame)
    assert np.allclose(pixels[50, 50], (191, 0, 64), atol=3)
    assert pixels[300, 200, 1] == 255 > pixels[308, 192, 1] > pixels[316, 184, 1] > pixels[350, 150, 1] == 0


def test_an_arc_runs_clockwise_from_the_top(renderer, frame):
    frame.ui_canvas.draw_ring(200, 200, 100, 10, WHITE, sweep_angle=math.pi / 2)
    frame.ui_canvas.draw_ring(600, 200, 100, 10, WHITE)
    pixels = render_pixels(renderer, frame)[..., 0]
    offsets = [(70, -70), (70, 70), (-70, 70), (-70, -70), (0, 0)]
    assert [pixels[200 + x, 200 + y] for x, y in offsets] == [255, 0, 0, 0, 0]
    assert [pixels[600 + x, 200 + y] for x, y in offsets] == [255, 255, 255, 255, 0]
    assert pixels[600, 100] == 255


def test_clips_intersect_and_groups_apply_offset_and_opacity(renderer, frame):
    canvas = frame.ui_canvas
    with (
        canvas.push_group(100, 50, opacity=0.5),
        canvas.push_clip(0, 0, 200, 200),
        canvas.push_clip(100, 100, 400, 400),
    ):
        canvas.draw_rect(0, 0, 600, 600, WHITE)
        canvas.draw_animated_sprite("brute", 100, 200, 60, 0)
    pixels = render_pixels(renderer, frame)
    assert find_bright_bounds(pixels) == (200, 150, 300, 250)
    assert pixels[296, 154, 0] == pytest.approx(128, abs=1)


@pytest.mark.parametrize("text", ["HELLO 123 H", "法杖编辑器"])
def test_text_has_its_measured_width_and_is_vertically_centered(renderer, frame, text):
    frame.ui_canvas.draw_text(900, 300, text, 60, align=ALIGN_RIGHT)
    left, top, right, bottom = find_bright_bounds(render_pixels(renderer, frame))
    assert (left, right, (top + bottom) / 2) == pytest.approx((900 - measure_text(text, 60), 900, 300), abs=7)


def test_cjk_characters_have_distinct_glyphs(renderer, frame):
    frame.ui_canvas.draw_text(100, 100, "火", 60)
    frame.ui_canvas.draw_text(300, 100, "霜", 60)
    pixels = render_pixels(renderer, frame)
    assert not np.array_equal(pixels[100:170], pixels[300:370])


def test_control_characters_are_treated_as_spaces(frame):
    assert frame.ui_canvas.draw_text(0, 0, "a\nb\rc\0d\ufeffe", 20) == measure_text("a b c d e", 20)


def test_digits_are_equally_wide():
    assert len({round(measure_text(digit * 4, 20, bold=True), 3) for digit in "0123456789"}) == 1


@pytest.mark.parametrize("text", ["one two three " * 9, "命中时，触发后面的法术（全部）。" * 5, "x" * 90, "a\n\nb"])
def test_wrapping_keeps_every_character_within_the_width(text):
    for width in range(60, 200, 7):
        lines = wrap_text(text, 16, width)
        assert len(lines) > 1
        assert "".join("".join(lines).split()) == "".join(text.split())
        assert all(measure_text(line, 16) <= width and not line.startswith(("，", "。", "）", " ")) for line in lines)


def test_an_inset_shows_its_scene_upright_and_in_order(renderer, frame):
    scene = frame.add_inset_scene(200, 200, 400, 200, radius=40)
    scene[RenderLayer.PLAYER].draw_rect(0, 0, 200, 50, RED)
    frame.ui_canvas.draw_rect(500, 200, 100, 200, GREEN)
    pixels = render_pixels(renderer, frame)
    assert scene.size == (200, 100)
    inset, covered, corner = (tuple(pixels[position]) for position in ((300, 250), (550, 250), (202, 202)))
    assert (inset, covered, corner) == ((255, 0, 0), (0, 255, 0), (0, 0, 0))
    assert pixels[300, 350].max() < 40


def test_growing_the_atlas_ignores_the_scissor_of_the_window():
    with open_offscreen_renderer() as renderer:
        expected = render_label(renderer)
        window = renderer.ctx.simple_framebuffer((2, 2))
        window.use()
        window.scissor = 0, 0, 1, 1
        renderer.sprite_cache.atlas.add(np.zeros((1600, 8, 4), np.uint8))
        assert np.array_equal(render_label(renderer), expected)


def test_glyphs_are_unchanged_when_the_atlas_grows_or_is_replaced(renderer):
    expected = render_label(renderer)
    sprite_cache = renderer.sprite_cache
    while not sprite_cache.atlas.is_nearly_full:
        assert np.array_equal(render_label(renderer), expected)
        sprite_cache.atlas.add(np.full((1600, 4000, 4), 255, np.uint8))
    assert np.array_equal(render_label(renderer), expected)
    assert renderer.sprite_cache is not sprite_cache
