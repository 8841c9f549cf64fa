import json

import pytest

from game.cli.main import main
from game.content.model import load_model
from game.core.errors import InputError
from game.mods.selection import select_mods
from game.render.vector_sprites.library import PLACEHOLDER_SPRITE, SpriteLibrary
from tests.mods.factories import SAMPLE_CARD, create_mod, load_shipped_json
from tests.ui.driver import UiDriver

VALID_FILES = {"cards/a.json": SAMPLE_CARD}
INVALID_FILES = {"cards/a.json": SAMPLE_CARD | {"mana": "much"}}


def test_installed_mods_load_in_name_order_and_requested_mods_override_them(data_directory, tmp_path):
    mod_b, mod_a, _ = (create_mod(data_directory / "mods" / name, VALID_FILES) for name in ("b", "a", "_off"))
    requested_mod = create_mod(tmp_path / "given", {"cards/other.json": SAMPLE_CARD | {"price": 77}})
    assert select_mods().loaded == [mod_a, mod_b]
    assert select_mods([mod_a, requested_mod]).loaded == [mod_b, mod_a, requested_mod]
    assert select_mods([requested_mod], include_installed=False).loaded == [requested_mod]
    assert load_model(select_mods([requested_mod]).loaded).catalogue.cards[SAMPLE_CARD["id"]].price == 77


def test_an_invalid_mod_is_rejected_with_its_dependents(data_directory):
    ogre_files = {"enemies/ogre.json": {"id": "ogre", "name": {"en": "Ogre"}}}
    dependent_files = {"waves/w.json": load_shipped_json("content/waves/wave_02") | {"squads": [{"enemy": "ogre"}]}}
    mods = [
        create_mod(data_directory / "mods" / name, files)
        for name, files in zip("abc", (dependent_files, ogre_files | INVALID_FILES, VALID_FILES))
    ]
    selection = select_mods()
    assert (selection.loaded, set(selection.rejected)) == (mods[2:], set(mods[:2]))


@pytest.mark.parametrize(
    "files",
    [
        {"waves/wave_01.json": load_shipped_json("content/waves/wave_01") | {"number": 90}},
        {
            f"cores/{name}.json": {"id": name, "name": {"en": "Stub"}, "slots": 1}
            for name in load_model().catalogue.cores
        },
    ],
)
def test_a_mod_that_invalidates_built_in_content_is_rejected(data_directory, files):
    valid_mod = create_mod(data_directory / "mods" / "a", VALID_FILES)
    invalid_mod = create_mod(data_directory / "mods" / "b", files)
    selection = select_mods()
    assert (selection.loaded, list(selection.rejected)) == ([valid_mod], [invalid_mod])


def test_an_invalid_requested_mod_is_an_error_unless_skip_invalid_is_set(tmp_path, capsys):
    mod = create_mod(tmp_path / "mod", INVALID_FILES)
    with pytest.raises(InputError):
        select_mods([mod])
    assert main(["cards", "--mod", str(mod)]) == 2
    assert "a.json: mana: " in capsys.readouterr().err
    assert list(select_mods([mod], skip_invalid=True).rejected) == [mod]


def test_the_game_starts_without_an_invalid_mod_and_reports_it(tmp_path, monkeypatch, capsys):
    valid_mod = create_mod(tmp_path / "good", VALID_FILES)
    invalid_mod = create_mod(tmp_path / "cracked", INVALID_FILES)
    launches = []
    monkeypatch.setattr("game.cli.play.init_video", lambda: None)
    monkeypatch.setattr("game.cli.play.run_game", lambda launch: launches.append(launch) or 0)
    assert main(["--mod", str(invalid_mod), "--mod", str(valid_mod)]) == 0
    assert launches[0].mods == [valid_mod] and "cracked" in capsys.readouterr().err
    context = UiDriver().context
    launches[0].on_start(context)
    assert [toast.title for toast in context.toasts.contents] == ["The mod cracked is broken"]


def test_commands_load_installed_mods_and_report_invalid_ones(data_directory, tmp_path, capsys):
    create_mod(data_directory / "mods" / "pebbles", VALID_FILES)
    create_mod(data_directory / "mods" / "cracked", INVALID_FILES)
    wand = {"core_id": "linear_core_t2", "slots": [{"spell_id": SAMPLE_CARD["id"], "position": 0}]}
    scene = create_mod(tmp_path, {"scene.json": {"ticks": 1, "player": {"pos": [0, 0], "wand": wand}}}) / "scene.json"
    assert main(["scene", str(scene), "--json", "--integrator", "cpu"]) == 0
    out, err = capsys.readouterr()
    assert json.loads(out)["bullets"][0]["damage"] == 7
    assert "The mod cracked is left out" in err
    assert main(["scene", str(scene), "--no-installed-mods"]) == 2


def test_a_definition_without_a_sprite_gets_a_generated_one(tmp_path):
    frost_card = SAMPLE_CARD | {"action": {"stats": {"element": "frost"}}}
    minimal_files = {
        f"{directory}/a.json": {"id": directory, "name": {"en": "A"}} for directory in ("enemies", "minions", "relics")
    }
    sprites = SpriteLibrary([create_mod(tmp_path, {"cards/a.json": frost_card} | minimal_files)])
    assert sprites[SAMPLE_CARD["id"]].body == "#5ad7ff"
    assert all(
        sprites[name] != sprites[PLACEHOLDER_SPRITE] for name in (SAMPLE_CARD["id"], "enemies", "minions", "relics")
    )
