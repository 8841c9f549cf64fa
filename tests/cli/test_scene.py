import json

import pytest
from PIL import Image

from game.cli.main import main

SCENE = {"ticks": 5, "enemies": [{"pos": [300, 150]}], "bullets": [{"pos": [0, 0], "vel": [350, 0], "homing": 3}]}


@pytest.fixture
def run_scene_command(tmp_path, capsys):
    def run(content, *options):
        path = tmp_path / "scene.json"
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        exit_code = main(["scene", str(path), *options])
        return exit_code, *capsys.readouterr()

    return run


def test_both_integrators_report_the_same(run_scene_command):
    cpu, gpu = (json.loads(run_scene_command(SCENE, "--json", "--integrator", mode)[1]) for mode in ("cpu", "gpu"))
    assert (cpu.pop("integrator"), gpu.pop("integrator")) == ("cpu", "gpu")
    assert cpu == gpu
    assert set(cpu) == {"checksum", "shots", "notices", "player", "enemies", "bullets"}
    assert cpu["enemies"] == [{"pos": [300, 150], "hp": 1000, "hits": 0, "alive": True, "statuses": {}}]


def test_a_bom_crlf_and_key_case_do_not_change_the_result(run_scene_command):
    text = json.dumps(SCENE, indent=2).replace("\n", "\r\n").replace('"ticks"', '"Ticks "')
    assert run_scene_command(text.encode("utf-8-sig"), "--json") == run_scene_command(SCENE, "--json")


def test_text_output_has_tables_and_a_screenshot_is_saved(run_scene_command, tmp_path):
    exit_code, stdout, _ = run_scene_command(SCENE, "--screenshot", str(tmp_path / "scene.png"), "--size", "320x200")
    assert exit_code == 0
    assert "Enemies: 1" in stdout
    assert Image.open(tmp_path / "scene.png").size == (320, 200)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "line 1: not valid JSON"),
        (b"[" * 100_000, "nested too deeply"),
        (b'{"ticks": 1, "ticks": 2}', "ticks: this key appears twice"),
        (b'{"ticks": 1, "enemies": [{"pos": [NaN, 0]}]}', "enemies.0.pos.0: Input should be a finite number"),
        ("{}".encode("utf-16"), "save it as UTF-8"),
        ({}, "ticks: Field required"),
        ({"ticks": 10**9}, "ticks: Input should be less than or equal to"),
        ({"ticks": 1, "bulets": []}, "did you mean 'bullets'"),
        ({"ticks": 1, "enemies": [{"pos": [0, 0], "kind": "morter"}]}, "enemies.0.kind: unknown kind 'morter'; did"),
        ({"ticks": 1, "player": {"wand": {"core_id": "range"}}}, "player.wand.core_id: unknown core"),
    ],
    ids=range(10),
)
def test_an_invalid_scene_reports_the_file_field_and_reason(run_scene_command, content, message):
    exit_code, stdout, stderr = run_scene_command(content, "--json")
    assert (exit_code, stdout) == (2, "")
    assert "scene.json" in stderr
    assert message in stderr
