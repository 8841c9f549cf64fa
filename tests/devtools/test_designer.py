import json
import shutil
from random import Random

import pygame
import pytest
from pygame.event import Event
from slimgui import imgui

from game.content.catalogue import DEFINITION_SCHEMAS, load_catalogue
from game.content.json_reader import iter_json_objects
from game.devtools import hot_reloader
from game.devtools.content_adapters import DefinitionAdapter, SkillAdapter, collect_reference_names, create_adapters
from game.devtools.schema_form import SchemaForm
from game.render.effects.library import EffectLibrary
from game.sim.step import step
from game.ui.screens.run import start_run
from gpu.programs import SHADER_DIRECTORY
from tests.mods.factories import EXAMPLE_MOD_DIRECTORY, SAMPLE_CARD, create_mod


def flatten_json(data):
    """Return the scalar values in the JSON `data`, by dotted path."""
    scalars = {}
    for prefix, members in iter_json_objects(data):
        queue = [(prefix + key, value) for key, value in members.items()]
        for field, value in queue:
            if isinstance(value, list):
                queue += [(f"{field}.{index}", element) for index, element in enumerate(value)]
            elif not isinstance(value, dict):
                scalars[field] = value
    return scalars


def open_entry(harness, tab, name):
    harness.click_widget(tab)
    harness.type_text("##entry", name)
    harness.run_frames(dt=0.2)


def test_every_definition_round_trips_through_its_form(harness):
    """Also checks that every value has its own widget, so that none has to be edited as raw JSON."""
    context = harness.context
    backend = harness.session.imgui_backend
    checked_count = 0
    adapters = [DefinitionAdapter(context, "", directory) for directory in DEFINITION_SCHEMAS]
    adapters += [adapter for adapter in create_adapters(context) if type(adapter) is not DefinitionAdapter]
    for adapter in adapters:
        for name in adapter.list_names():
            data = adapter.load(name)
            harness.widgets = {}
            form = SchemaForm(adapter.get_schema(name), collect_reference_names(context), is_expanded=True)
            backend.begin_frame(harness.size, 0.01)
            imgui.begin("form")
            edited = adapter.edit_entry(form, name, data)
            imgui.end()
            backend.end_frame(harness.renderer.framebuffer)
            assert json.dumps(edited) == json.dumps(data), name
            path_prefix = f"skills.{name.split()[1]}." if isinstance(adapter, SkillAdapter) else ""
            for field, value in flatten_json(data).items():
                if field.startswith(path_prefix) and value is not None:
                    assert harness.widgets[f"##{field}"].value in (value, str(value)), (name, field)
            if type(adapter) is DefinitionAdapter:
                expected = getattr(context.model.catalogue, adapter.directory)[name]
                assert DEFINITION_SCHEMAS[adapter.directory].model_validate(edited) == expected
            checked_count += 1
    assert checked_count > 500


@pytest.mark.soak
def test_every_entry_has_a_runnable_preview(harness):
    preview = harness.toolbox.designer.preview
    for adapter in create_adapters(harness.context):
        for name in adapter.list_names():
            preview.start(scenario := adapter.create_scenario(name, adapter.load(name), False))
            for _ in range(20):
                scenario.on_tick_start(preview.view)
                step(scenario.battle, scenario.player_input)
                preview.view.update(scenario.battle)


@pytest.mark.soak
def test_random_input_does_not_crash_the_designer(harness):
    designer = harness.open_tool("Designer")
    rng = Random(1)
    for adapter in designer.adapters:
        harness.click_widget(adapter.title)
        for _ in range(40):
            label = rng.choice(list(harness.widgets))
            if not 110 < harness.widgets[label].click_position[1] < 690:
                harness.run_frames(Event(pygame.MOUSEWHEEL, precise_x=0, precise_y=rng.choice([-5, 5])))
            elif label.startswith("##") and rng.random() < 0.5:
                harness.type_text(label, rng.choice(["", "0", "-1", "3", "1e30", "$", "#", "player", "../x", "字"]))
            else:
                harness.click_widget(label)
            harness.run_frames(dt=0.2)
        assert designer.preview.scenario


def test_every_tab_shows_a_live_preview(harness):
    designer = harness.open_tool("Designer")
    for adapter in designer.adapters:
        harness.click_widget(adapter.title)
        harness.run_frames(count=3, dt=0.1)
        assert designer.adapter is adapter and designer.draft.issues == []
        assert 0 < designer.preview.scenario.battle.tick < 40


def test_a_new_card_is_previewed_saved_and_loaded(harness, data_directory):
    designer = harness.open_tool("Designer")
    open_entry(harness, "Cards", "action_spark_bolt")
    harness.type_text("##id", "Action_Comet")
    harness.type_text("##name.zh", "彗星")
    for section_label in ("text", "name"):
        harness.click_widget(section_label)
    harness.type_text("##action.stats.damage", "42.5")
    harness.type_text("##action.stats.+", "homing")
    harness.run_frames(count=3, dt=0.1)
    assert designer.preview.scenario.battle.state.stat_blocks.get_live_records()["damage"].max() == 42.5
    assert "action_comet" not in harness.context.model.catalogue.cards
    harness.click_widget("Save into")
    card_path = data_directory / "mods" / "workshop" / "cards" / "action_comet.json"
    saved = json.loads(card_path.read_text(encoding="utf-8"))
    assert (saved["name"]["zh"], saved["action"]["stats"]["homing"], "unlock" in saved) == ("彗星", 0, False)
    assert harness.context.model.catalogue.cards["action_comet"].action.stats.damage == 42.5
    assert harness.context.career.create_setup().mods == ("workshop",)


def test_an_invalid_draft_shows_its_issues_and_is_not_saved(harness, data_directory):
    designer = harness.open_tool("Designer")
    open_entry(harness, "Cards", "action_spark_bolt")
    valid_scenario = designer.preview.scenario
    harness.select_option("##type", "modifier")
    harness.run_frames(count=2, dt=0.2)
    assert harness.has_text("cannot have the field 'action'") and designer.preview.scenario is valid_scenario
    harness.click_widget("Save into")
    harness.click_widget("Revert")
    harness.type_text("##id", "range_core")
    harness.run_frames(count=2, dt=0.2)
    harness.click_widget("Save into")
    assert harness.has_text("already taken")
    assert not list(data_directory.glob("mods/**/*.json"))


def test_a_skill_is_saved_with_its_enemy_and_parameters_as_overrides(harness, data_directory):
    harness.open_tool("Designer")
    open_entry(harness, "Skills", "mortar 0")
    harness.type_text("##skills.0.cooldown", "9")
    harness.click_widget("Save into")
    open_entry(harness, "Effect parameters", "death")
    harness.type_text("##count", "99999")
    harness.click_widget("Save into")
    mod = data_directory / "mods" / "workshop"
    assert load_catalogue([mod]).enemies["mortar"].skills[0].cooldown == 9
    library = harness.context.style.effect_library
    max_count = library.effects["death"].parameters["count"].max
    assert EffectLibrary([mod]).overrides == library.overrides == {"death": {"count": max_count}}
    assert not (mod / "effects").exists()


def test_valid_edits_reload_in_the_range_and_invalid_edits_are_rejected(create_harness, tmp_path):
    mod = shutil.copytree(EXAMPLE_MOD_DIRECTORY, tmp_path / "mod")
    harness = create_harness([mod])
    harness.open_tool("Spawn")
    harness.click_widget("Go to the range")

    def edit_and_reload(name, old, new):
        create_mod(mod, {name: (EXAMPLE_MOD_DIRECTORY / name).read_text(encoding="utf-8").replace(old, new)})
        harness.toolbox.reloader.request_poll()
        harness.run_frames(count=2)
        return harness.session.battle.model

    card_path = "cards/action_star_shower.json"
    valid_model = edit_and_reload(card_path, '"damage": 6', '"damage": 66')
    assert valid_model.catalogue.cards["action_star_shower"].action.stats.damage == 66
    assert edit_and_reload(card_path, '"damage"', '"damagee"') is valid_model
    assert harness.has_text("did you mean 'damage'") and harness.has_text("last good version")
    valid_model = edit_and_reload(card_path, "", "")
    assert harness.has_text("Up to date")
    assert edit_and_reload("effects/star_burst.json", '"default": 8', '"default": 12') is valid_model
    assert harness.context.style.effect_library.get_parameter_values("star_burst")["count"] == 12
    assert edit_and_reload("patterns/star_rings.xml", "<wait>", "<weight>") is valid_model and harness.has_text(
        "did you mean 'wait'"
    )
    extended_model = edit_and_reload("patterns/star_rings.xml", "<wait>24</wait>", "<wait>24</wait>" * 2)
    assert len(extended_model.catalogue.patterns.code) > len(valid_model.catalogue.patterns.code)


def test_content_reload_is_deferred_until_the_run_is_closed(create_harness, tmp_path):
    harness = create_harness([mod := create_mod(tmp_path / "mod", {})])
    start_run(harness.context, harness.context.career.create_setup(seed=1))
    create_mod(mod, {"cards/a.json": SAMPLE_CARD})
    for should_be_loaded in (False, True):
        harness.toolbox.reloader.request_poll()
        harness.run_frames()
        assert (SAMPLE_CARD["id"] in harness.context.model.catalogue.cards) == should_be_loaded
        harness.context.stack.clear()


def test_an_invalid_shader_shows_its_error_and_keeps_the_last_valid_program(
    create_harness, renderer, tmp_path, monkeypatch
):
    directory = shutil.copytree(SHADER_DIRECTORY, tmp_path / "shaders")
    programs = renderer._device.programs
    monkeypatch.setattr(hot_reloader, "SHADER_DIRECTORY", directory)
    monkeypatch.setattr(programs, "directory", directory)
    harness = create_harness()
    harness.open_tool("Spawn")
    harness.click_widget("Go to the range")
    harness.capture_image()
    valid_program = programs["floor"]
    source = (directory / "floor.frag").read_text()
    for text, is_broken in ((source + "nonsense", True), (source + "\n", False)):
        (directory / "floor.frag").write_text(text)
        harness.toolbox.reloader.request_poll()
        harness.run_frames()
        harness.capture_image()
        assert (programs["floor"] is valid_program) == harness.has_text("floor: ") == is_broken
