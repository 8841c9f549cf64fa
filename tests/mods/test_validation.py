import difflib
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from game.cli.main import main
from game.content import catalogue
from game.core.errors import format_unknown_name
from game.mods import directory
from game.mods.validation import validate_mods
from tests.mods.factories import EXAMPLE_MOD_DIRECTORY, SAMPLE_CARD, create_mod, load_shipped_json


def collect_reasons(mod):
    """Validate `mod`, and map each issue's `(relative path, field)` to its reason."""
    return {
        (Path(issue.file).as_posix().removeprefix(f"{mod.as_posix()}/"), issue.field): issue.reason
        for issue in validate_mods([mod]).issues
    }


def test_the_game_and_the_example_validate_without_opengl_or_kernels():
    script = (
        "import sys; from game.cli.main import main; status = main(sys.argv[1:]); from game.jit.cache import KERNELS;"
        "assert 'moderngl' not in sys.modules and not any(kernel.signatures for kernel in KERNELS); sys.exit(status)"
    )
    process = subprocess.run(
        [sys.executable, "-c", script, "check", EXAMPLE_MOD_DIRECTORY, "--json"], capture_output=True, text=True
    )
    assert process.returncode == 0, process.stdout + process.stderr
    report = json.loads(process.stdout)
    assert report["errors"] == []
    assert report["cards"] == len(catalogue.load_catalogue().cards) + 1
    assert all(report[key] for key in ("cores", "relics", "characters", "enemies", "bosses", "effects"))


def test_every_error_is_reported_at_once(tmp_path):
    character = load_shipped_json("content/characters/apprentice")
    slots = [{"spell_id": "action_spark_blot", "position": 0}, {"spell_id": "action_spark_bolt", "position": 60}]
    files = {
        "cards/many.json": '{"id": "many", "name": {"en": "a", "en": "b"}, "type": "action", "prise": 3, "mana": 1e9,'
        ' "figure": "mag", "action": {"on_hit": {"form": "summon", "unit": "golen"}}}',
        "cards/one.json": SAMPLE_CARD,
        "cards/two.json": SAMPLE_CARD,
        "cards/cut.json": '{"id": ',
        "cards/typed.json.txt": SAMPLE_CARD,
        "enemys/imp.json": {},
        "enemies/dummy.json": {"id": "dummy", "name": {"en": "Dummy"}},
        "enemies/gun.json": {"id": "gun", "name": {"en": "Gun"}, "skills": [{"fires": {"pattern": "elite_nove"}}]},
        "relics/clash.json": {"id": "action_spark_bolt", "name": {"en": "Clash"}},
        "characters/new.json": character | {"id": "new", "wands": [{"core_id": "linear_core_t2", "slots": slots}]},
        "waves/wave_02.json": load_shipped_json("content/waves/wave_02") | {"squads": [{"enemy": "impp"}]},
        "effects/puff.json": {"id": "puff", "parts": [{"shap": "star"}, {"count": "$cont"}]},
        "effect_overrides.json": {"deat": {}, "death": {"count": -1}},
        "minions/pet.json": {"id": "pet", "name": {"en": "Pet"}, "effects": {"death": "deth", "skill": "puff"}},
        "patterns/bad.xml": "<bulletml><acton/></bulletml>",
        "locales/zh/words.json": {"mods.chek": "?", "mods.left_out": "{nam}"},
    }
    expected = {
        ("cards/many.json", "name.en"): "twice",
        ("cards/many.json", "prise"): "did you mean 'price'",
        ("cards/many.json", "mana"): "10000",
        ("cards/many.json", "figure"): "did you mean 'mage'",
        ("cards/many.json", "action.on_hit.unit"): "did you mean 'golem'",
        ("cards/two.json", "id"): "also in one.json",
        ("cards/cut.json", "line 1"): "not valid JSON",
        ("cards/typed.json.txt", ""): "end in .json",
        ("enemys", ""): "did you mean 'enemies'",
        ("enemies/dummy.json", "id"): "reserved by the game",
        ("enemies/gun.json", "skills.0.fires"): "must be set together",
        ("enemies/gun.json", "skills.0.fires.pattern"): "did you mean 'elite_nova'",
        ("relics/clash.json", "id"): "taken in cards",
        ("characters/new.json", "wands.0.slots.0.spell_id"): "did you mean 'action_spark_bolt'",
        ("characters/new.json", "wands.0.slots.1.position"): "out of range",
        ("waves/wave_02.json", "squads.0.enemy"): "did you mean 'imp'",
        ("effects/puff.json", "parts.0.shap"): "did you mean 'shape'",
        ("effects/puff.json", "parts.1.count"): "unknown parameter",
        ("effect_overrides.json", "deat"): "did you mean 'death'",
        ("effect_overrides.json", "death.count"): "not a number from 0",
        ("minions/pet.json", "effects.death"): "did you mean 'death'",
        ("patterns/bad.xml", "line 1, <acton>"): "did you mean 'action'",
        ("locales/zh/words.json", "mods.chek"): "did you mean 'mods.check'",
        ("locales/zh/words.json", "mods.left_out"): "did you mean 'name'",
    }
    reasons = collect_reasons(create_mod(tmp_path, files))
    assert reasons.keys() == expected.keys()
    assert [(key, reasons[key]) for key, substring in expected.items() if substring not in reasons[key]] == []


def test_a_reference_to_an_invalid_file_is_not_reported(tmp_path):
    files = {
        "enemies/ogre.json": {"id": "ogre", "name": {"en": "Ogre"}, "health": -1},
        "waves/wave_02.json": load_shipped_json("content/waves/wave_02") | {"squads": [{"enemy": "ogre"}]},
    }
    assert list(collect_reasons(create_mod(tmp_path, files))) == [("enemies/ogre.json", "health")]


def test_an_invalid_sprite_is_reported(tmp_path):
    reasons = collect_reasons(create_mod(tmp_path, {"figures/own.json": {"blob": {"parts": [{"shape": "circel"}]}}}))
    assert "did you mean 'circle'" in reasons["figures/own.json", "blob.parts.0.shape"]


def test_check_reports_errors_in_its_exit_status_and_json(tmp_path, capsys):
    mod = create_mod(tmp_path, {"cards/a.json": SAMPLE_CARD | {"price": -1}})
    assert main(["check", str(mod), "--json"]) == 1
    (error,) = json.loads(capsys.readouterr().out)["errors"]
    assert (error["file"], error["field"]) == (str(mod / "cards" / "a.json"), "price")
    assert main(["check", str(mod)]) == 1
    assert "price: Input should be greater" in capsys.readouterr().out


def test_an_error_is_escaped_if_the_console_cannot_encode_it(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "stdout", console := io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert main(["check", str(create_mod(tmp_path, {"cards/a.json": SAMPLE_CARD | {"字": 1}}))]) == 1
    assert rb"unknown key '\u5b57'" in console.buffer.getvalue()


def test_unrelated_files_and_a_schema_key_are_ignored(tmp_path):
    card = "\ufeff" + json.dumps({"$schema": "../schemas/cards.json"} | SAMPLE_CARD, indent=1).replace("\n", "\r\n")
    unrelated_files = dict.fromkeys(["README.md", "cards/._a.json", ".git/x.json", "figures/.b.json", "run.py"], "{")
    assert main(["schemas", str(tmp_path)]) == 0
    assert collect_reasons(create_mod(tmp_path, {"cards/A.JSON": card} | unrelated_files)) == {}
    schema = json.loads((tmp_path / "schemas" / "cards.json").read_text())
    assert schema["properties"].keys() >= {"$schema", *SAMPLE_CARD}
    assert schema["properties"]["rarity"]["default"] == "common"


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("a.json", "such as cards"),
        ("content/cards/a.json", "root directory"),
        ("cards/fire/a.json", "directly in cards"),
    ],
)
def test_content_that_would_not_load_is_an_error(tmp_path, file, expected):
    (reason,) = collect_reasons(create_mod(tmp_path, {file: SAMPLE_CARD})).values()
    assert expected in reason


@pytest.mark.parametrize("link", ["cards", "cards/a.json"])
def test_nothing_is_read_through_a_link(tmp_path, link):
    outside = create_mod(tmp_path / "outside", {"cards/a.json": SAMPLE_CARD | {"private": 1}})
    (tmp_path / "mod" / link).parent.mkdir(parents=True)
    (tmp_path / "mod" / link).symlink_to(outside / link)
    assert collect_reasons(tmp_path / "mod") == {(link, ""): "is a link; a mod can only read its own files"}


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="this system has no named pipes")
def test_a_pipe_is_not_opened(tmp_path):
    (tmp_path / "cards").mkdir()
    os.mkfifo(tmp_path / "cards" / "a.json")
    assert collect_reasons(tmp_path) == {("cards/a.json", ""): "is not an ordinary file"}


@pytest.mark.parametrize("limit", ["MAX_FILES", "MAX_CONTENT_BYTES"])
def test_a_mod_over_a_limit_is_rejected_before_it_is_read(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(directory, limit, 5)
    (reason,) = collect_reasons(create_mod(tmp_path, {f"cards/{index}.json": "{" for index in range(6)})).values()
    assert "the limit of 5" in reason


def test_exceeding_the_unit_kind_limit_is_rejected(tmp_path):
    common_fields = {"name": {"en": "x"}, "colour": "#ffffff"}
    files = {
        f"{kind}/{index}.json": common_fields | {"id": f"x{index}"}
        for kind in ("enemies", "elites")
        for index in range(180)
    }
    assert "the limit is 32,000" in collect_reasons(create_mod(tmp_path, files))["enemies", ""]


@pytest.mark.parametrize("misspelled_id", ["crad_01234_x", "card_01234_y", "card_0123_4_x"])
def test_a_suggestion_compares_a_bounded_number_of_names(monkeypatch, misspelled_id):
    compared = []
    get_close_matches = difflib.get_close_matches

    def record_comparison(name, names, **options):
        compared.extend(names)
        return get_close_matches(name, names, **options)

    monkeypatch.setattr(difflib, "get_close_matches", record_comparison)
    card_ids = [f"card_{index:05}_x" for index in range(20_000)]
    assert "did you mean 'card_01234_x'" in format_unknown_name("card", misspelled_id, card_ids)
    assert len(compared) < 100


def test_a_mod_can_translate_its_example_wands(tmp_path):
    translations = {"example.mine": "我的法杖", "example.mine.text": "说明", "example.mien": "?"}
    mod = create_mod(tmp_path, {"wands/mine.json": {"core_id": "range_core"}, "locales/zh/words.json": translations})
    assert list(collect_reasons(mod)) == [("locales/zh/words.json", "example.mien")]


def test_an_invalid_example_wand_is_reported_and_its_mod_still_loads(tmp_path, capsys):
    mod = create_mod(tmp_path, {"wands/a.json": {"core_id": "range_cor"}, "wands/b.json": "SF1-AAAA"})
    assert (main(["check", str(mod), "--json"]), collect_reasons(mod)) == (1, {})
    errors = json.loads(capsys.readouterr().out)["errors"]
    assert [(Path(error["file"]).name, error["field"]) for error in errors] == [("a.json", "core_id"), ("b.json", "")]
