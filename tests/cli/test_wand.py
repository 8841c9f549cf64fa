import json

import pytest

from game.cli.main import main
from game.content.model import load_model
from game.core.directories import get_assets_directory
from tests.support import SPARK_BOLT_ID


def write_json(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value))
    return str(path)


def write_wand_file(directory, core_id, *slots):
    slots = [{"spell_id": card_id, "position": position} for card_id, position in slots]
    return write_json(directory / "wand.json", {"core_id": core_id, "slots": slots})


def test_a_wand_file_and_its_share_code_give_the_same_report(tmp_path, capsys):
    cells = [(SPARK_BOLT_ID, {"x": 0, "y": 1}), ("modifier_homing", {"x": 1, "y": 1})]
    assert main(["wand", write_wand_file(tmp_path, "matrix_core_2x4", *cells), "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    catalogue = load_model().catalogue
    delay = catalogue.cores["matrix_core_2x4"].delay + catalogue.cards[SPARK_BOLT_ID].action.get_stat("delay")
    assert (report["ops"], report["mana"], report["delay"]) == pytest.approx((2, 13, delay))
    assert report["dps"] == pytest.approx(10 / delay, rel=0.02)
    assert [card["spell_id"] for card in report["tree"][0]["children"]] == [SPARK_BOLT_ID, "modifier_homing"]
    (warning,) = report["warnings"]
    assert (warning["position"], warning["reason"]) == ({"x": 1, "y": 1}, "No action comes after it in its scope.")
    assert main(["wand", report["code"][:10], report["code"][10:], "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == report


def test_text_output_has_a_localized_tree(capsys):
    assert main(["wand", str(get_assets_directory() / "wands" / "03_payload.json"), "--lang", "zh"]) == 0
    text = capsys.readouterr().out
    assert "└── 2 命中时" in text
    assert "分享码: SF1-" in text


def test_a_modded_card_is_explained_and_listed(tmp_path, capsys):
    card = {"id": "action_pebble", "name": {"en": "[b]Pebble"}, "type": "action", "action": {"stats": {"damage": 3}}}
    write_json(tmp_path / "mod" / "cards" / "pebble.json", card)
    for command in (["wand", write_wand_file(tmp_path, "range_core", ("action_pebble", 0))], ["cards"]):
        assert main([*command, "--mod", str(tmp_path / "mod")]) == 0
        assert "[b]Pebble" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("slots", "message"),
    [
        (
            [("action_sparc_bolt", 0)],
            "slots.0.spell_id: unknown card 'action_sparc_bolt'; did you mean 'action_spark_bolt'",
        ),
        ([(SPARK_BOLT_ID, 2), (SPARK_BOLT_ID, 2)], "slots.1.position: slot 2 is used twice"),
        ([(SPARK_BOLT_ID, 6)], "slots.0.position: 6 is out of range"),
    ],
)
def test_an_invalid_wand_reports_the_file_field_and_reason(tmp_path, capsys, slots, message):
    assert main(["wand", write_wand_file(tmp_path, "linear_core_t2", *slots), "--json"]) == 2
    output = capsys.readouterr()
    assert f"wand.json: {message}" in output.err
    assert output.out == ""


def test_a_cyclic_circuit_is_rejected(tmp_path, capsys):
    core = {"id": "knot", "name": {"en": "Knot"}, "topology": "circuit", "slots": 3, "wires": [[0, 1], [1, 2], [2, 1]]}
    write_json(tmp_path / "mod" / "cores" / "knot.json", core)
    assert main(["wand", write_wand_file(tmp_path, "knot"), "--mod", str(tmp_path / "mod")]) == 2
    assert "knot.json: the wires form a cycle: 1 -> 2 -> 1" in capsys.readouterr().err


def test_a_damaged_share_code_is_rejected(capsys):
    assert main(["wand", "SF1-ABN7NAAAT7RMQAO2HG4QE34YPQBZ7YWIM644G"]) == 2
    assert "share code: damaged" in capsys.readouterr().err
