import json
import math

import numpy as np
import pytest
from PIL import Image

from game.cli.main import main
from game.core.errors import InputError
from game.render.vector_sprites.library import SpriteLibrary, read_sprite_file
from game.render.vector_sprites.rasterizer import group_parts_by_motion, rasterize_static
from game.render.vector_sprites.schema import SdfShape, VectorSprite
from game.render.vector_sprites.sdf import compute_distance
from gpu.draw_list import RenderLayer

DOT = {"shape": "circle", "r": 0.2}
SQUARE = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]]


def write_sprite_file(directory, sprites):
    path = directory / "figures" / "mine.json"
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(sprites), encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("shape", "point", "expected"),
    [
        (DOT | {"at": [1, 0]}, 0, 0.8),
        ({"shape": "ellipse", "size": [1, 0.5]}, 0.75j, 0.25),
        ({"shape": "box", "size": [1, 0.2], "angle": 90}, 1.5j, 0.5),
        ({"shape": "line", "points": [[0, 0], [1, 0]], "r": 0.3, "r2": 0.1}, 0.5 + 1j, 0.8),
        ({"shape": "polygon", "points": SQUARE}, 0.2, -0.3),
        ({"shape": "polygon", "points": SQUARE[::-1], "stroke": 0.2}, 0, 0.4),
        ({"shape": "polygon", "points": [[0, -1], [1, 0], [0, 1]], "symmetric": "x"}, -1.5, 0.5),
        ({"shape": "star", "r": 1, "r2": 0.4}, -1.2j, 0.2),
        ({"shape": "ring", "r": 1, "width": 0.2, "span": 180}, -1, math.sqrt(2) - 0.1),
        ({"shape": "circle", "r": 1, "cut": [DOT]}, 0, 0.2),
        ({"shape": "circle", "r": 1, "within": [DOT]}, 0.5, 0.3),
        (DOT | {"add": [DOT | {"at": [1, 0]}]}, 1, -0.2),
        (DOT | {"at": [1, 0], "mirror": "x"}, -1, -0.2),
        (DOT | {"at": [1, 0], "repeat": 4}, 1j, -0.2),
    ],
)
def test_signed_distance(shape, point, expected):
    distance = compute_distance(SdfShape.model_validate(shape), np.array([[point]], np.complex64))
    assert distance.item() == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("radius", [8, 192])
def test_disc_coverage_equals_its_area(radius):
    sprite = VectorSprite.model_validate({"parts": [{"shape": "circle", "r": 1, "tone": "white"}]})
    piece = rasterize_static(sprite, radius)
    assert piece.pixels[..., 3].sum() / 255 == pytest.approx(math.pi * radius**2, rel=0.01)


def test_parts_group_by_motion_and_alternating_halves_split():
    legs = DOT | {"mirror": "x", "motion": {"swing": 10, "pivot": [0.3, 0], "alternate": True}}
    eyes = DOT | {"mirror": "x", "motion": {"track": 0.1}}
    groups = group_parts_by_motion(VectorSprite.model_validate({"parts": [legs, DOT, DOT, eyes]}))
    motions = [(motion.pivot[0], motion.swing, motion.phase, len(part_instances)) for motion, part_instances in groups]
    assert motions == [(0.3, 10, 0, 1), (-0.3, -10, 0.5, 1), (0, 0, 0, 2), (0, 0, 0, 1)]


@pytest.mark.parametrize(
    ("sprite_fields", "motion", "pose", "expected_position"),
    [
        ({}, {"track": 0.5}, {"heading": math.pi / 2}, (1, 0.5)),
        ({}, {"swing": 90}, {"gait_weight": 1, "gait_phase": 0.25}, (0, 1)),
        ({}, {"swing": 90}, {"gait_weight": 0, "gait_phase": 0.25}, (1, 0)),
        ({}, {"spin": 90}, {"animation_time": 2}, (-1, 0)),
        ({}, {"windup_shift": [0, -1]}, {"windup": 1}, (1, -1)),
        ({"facing": "flip"}, {}, {"heading": 3}, (-1, 0)),
        ({"facing": "turn"}, {}, {"heading": -math.pi / 2}, (0, -1)),
    ],
)
def test_shader_applies_pose(renderer, tmp_path, monkeypatch, sprite_fields, motion, pose, expected_position):
    part = DOT | {"at": [1, 0], "tone": "white", "motion": motion}
    path = write_sprite_file(tmp_path, {"dot": sprite_fields | {"parts": [part]}})
    sprite_library = renderer.sprite_cache.sprite_source
    monkeypatch.setitem(sprite_library.by_name, "dot", read_sprite_file(path)["dot"])
    renderer.set_sprite_source(sprite_library)
    draw_list = renderer.begin_frame((64, 64))
    draw_list.scene[RenderLayer.PLAYER].draw_animated_sprite("dot", 32, 32, 20, **{"animation_time": 0} | pose)
    renderer.draw(draw_list)
    ys, xs = (np.asarray(renderer.capture_frame())[..., 0] > 128).nonzero()
    assert ((xs.mean() - 31.5) / 20, (ys.mean() - 31.5) / 20) == pytest.approx(expected_position, abs=0.04)


def test_every_sprite_is_visible_and_unclipped():
    sprites = SpriteLibrary()
    for name in sprites.by_name:
        (piece,) = sprites.rasterize_sprite(name, 8, is_animated=False)
        assert piece.pixels.max() > 40, name
        assert max(piece.pixels[[0, -1]].max(), piece.pixels[:, [0, -1]].max()) < 100, name


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ([{"shape": "cirlce"}], "parts.0.shape: .*did you mean 'circle'"),
        ([{"shape": "polygon", "points": [[0, 0]]}], "at least 3 points"),
        ([DOT | {"motion": {"spin": speed}} for speed in range(30)], "at most 23 pieces"),
        ([DOT | {"repeat": 32, "add": [DOT | {"repeat": 32, "cut": [DOT | {"repeat": 32}]}]}], "10,000 edges"),
    ],
)
def test_validation_error_names_sprite_and_field(tmp_path, parts, message):
    with pytest.raises(InputError, match=f"mine.json: invalid.*{message}"):
        read_sprite_file(write_sprite_file(tmp_path, {"invalid": {"parts": parts}}))


def test_backing_is_drawn_first_and_must_be_defined_earlier(tmp_path):
    plate = {"parts": [DOT | {"r": 1}]}
    badge = {"backing": "Plate", "parts": [DOT]}
    sprites = read_sprite_file(write_sprite_file(tmp_path, {"plate": plate, "badge": badge}))
    assert [part.r for part in sprites["badge"].parts] == [1, 0.2]
    with pytest.raises(InputError, match=r"mine\.json: badge\.backing"):
        read_sprite_file(write_sprite_file(tmp_path, {"badge": badge, "plate": plate}))


def test_mod_replaces_sprite_and_unknown_name_warns_once(tmp_path, caplog):
    write_sprite_file(tmp_path, {"imp": {"body": "#ff0000", "parts": [DOT]}})
    sprites = SpriteLibrary([tmp_path])
    assert sprites.get_colors("imp")[0] == (1, 0, 0, 1)
    assert sprites["nothing"] is sprites["nothing"] is sprites["unknown"]
    assert len(caplog.records) == 1


def test_contact_sheet_command(tmp_path):
    path = write_sprite_file(tmp_path, {"one": {"parts": [DOT | {"tone": "white"}]}, "two": {"parts": [DOT]}})
    assert main(["figures", str(path), "--screenshot", str(tmp_path / "sheet.png")]) == 0
    with Image.open(tmp_path / "sheet.png") as sheet:
        assert sheet.size == (400, 200)
        assert min(sheet.getpixel((100, 70))) > 200
    assert main(["figures", "--only", "no such figure"]) == 2
