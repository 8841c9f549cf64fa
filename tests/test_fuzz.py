"""Mutation fuzzing: a valid file with one mutation must either be rejected with a reason or run without error."""

import copy
import json
import random
import re
import tracemalloc
from contextlib import suppress

import pytest

from game.bots import BOT_FACTORIES
from game.bulletml.compiler import compile_patterns
from game.bulletml.parser import read_pattern
from game.bulletml.runner_state import HASHED_RAND
from game.bulletml.trace import trace_pattern
from game.content.catalogue import DEFINITION_SCHEMAS
from game.content.json_reader import MAX_ISSUES, MAX_JSON_VALUES, MAX_OBJECT_KEYS
from game.content.localization import StringTable
from game.content.model import load_model
from game.core.directories import get_assets_directory
from game.core.errors import InputError
from game.mods.validation import validate_mods
from game.run.commands import UseToolsCommand
from game.run.playback import ReplayPlayback
from game.run.progress import RunPhase, RunSetup
from game.run.run import create_run
from game.run.scene import SceneRunner
from game.run.scene_schema import read_scene
from game.run.summary import summarize_run
from game.save.career import Career
from game.save.profile import PROFILE_FORMAT
from game.save.settings import SETTINGS_FILE, SETTINGS_FORMAT, UserSettings
from game.save.slots import REPLAY_FORMAT
from game.save.store import SaveStore
from game.sim.battle import equip_player
from game.spells.reference import generate_card_reference
from game.spells.tooltips import ContentDescriber
from tests.mods.factories import create_mod
from tests.run.helpers import AUTO_FIRE_INPUT, create_short_wave_run, get_short_wave_model, play_with_bot
from tests.support import SPARK_BOLT_ID, make_wand, run_ticks, spawn_unit_by_id

EDGE_CASE_NUMBERS = [0, 1, -1, 2, 0.5, 1e-30, 5e-324, 31, 64, 255, 999, 10_000, 1e9, 2**31, 10**15, 2**63, 1e38, 1e308]
EDGE_CASE_STRINGS = ["", "x", "\ud800", "\0", "../x", "{0}", "[/]"]
EDGE_CASE_VALUES = [None, True, *EDGE_CASE_STRINGS, [], {}, [[]], [None], {"": {}}, float("nan")]
SCENE = {
    "ticks": 20,
    "seed": 1,
    "player": {"pos": [0, 0], "aim": [1, 0], "hp_fraction": 1, "casts": 2},
    "enemies": [
        {"pos": [90, 0], "hp": 50, "radius": 16, "vel": [5, 0], "armor": 1},
        {"pos": [120, 40], "kind": "slime", "hp": 5, "radius": 9, "vel": [0, 0]},
    ],
    "bullets": [
        {"pos": [50, 0], "vel": [350, 0], "radius": 6, "life": 5, "damage": 10, "homing": 3, "hostile": False}
        | {"bounce": 1, "pierce": 1, "accel": 5}
    ],
}
SCENE["player"]["wand"] = make_wand("logic_loop", SPARK_BOLT_ID, "trigger_on_hit", SPARK_BOLT_ID).model_dump(
    mode="json", exclude={"slots": {"__all__": {"args"}}}
)


@pytest.fixture(params=[1, pytest.param(20, marks=pytest.mark.soak)])
def create_rngs(request):
    """A function that returns `count` seeded generators, or 20 times as many in soak tests."""
    return lambda count: map(random.Random, range(count * request.param))


def iter_locations(data):
    """Yield a (container, key) pair for every value nested in `data`."""
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        yield data, key
        if isinstance(value, dict | list):
            yield from iter_locations(value)


def mutate_json(data, rng):
    """Return a copy of `data` with one value deleted or replaced."""
    data = copy.deepcopy(data)
    locations = list(iter_locations(data))
    number_locations = [(container, key) for container, key in locations if type(container[key]) in (int, float)]
    container, key = rng.choice(locations)
    match rng.randrange(6):
        case 0:
            del container[key]
        case 1:
            container[key] = rng.choice(EDGE_CASE_VALUES)
        case 2:
            source_container, source_key = rng.choice(locations)
            container[key] = copy.deepcopy(source_container[source_key])
        case _:
            container, key = rng.choice(number_locations or locations)
            container[key] = rng.choice(EDGE_CASE_NUMBERS)
    return data


def write_json(path, data):
    path.write_text(json.dumps(data), encoding="utf-8")
    return path


def test_mutated_scenes_are_rejected_or_run(create_rngs, tmp_path):
    for rng in create_rngs(100):
        with suppress(InputError):
            scene = read_scene(load_model(), write_json(tmp_path / "scene.json", mutate_json(SCENE, rng)))
            runner = SceneRunner(load_model(), scene.model_copy(update={"ticks": min(scene.ticks, 60)}))
            runner.run()
            json.dumps(runner.build_report(), allow_nan=False)


def test_mutated_replays_are_rejected_or_play(create_rngs, tmp_path):
    original = json.loads(REPLAY_FORMAT.encode(play_with_bot(create_short_wave_run(), 2).build_replay()))
    for rng in create_rngs(40):
        with suppress(InputError):
            replay = REPLAY_FORMAT.read(write_json(tmp_path / "replay.json", mutate_json(original, rng)))
            playback = ReplayPlayback(get_short_wave_model(), replay)
            while playback.step():
                pass


def test_mutated_saves_load_and_are_rewritten_valid(create_rngs, tmp_path):
    with SaveStore(tmp_path / "original") as store:
        career = Career(store, get_short_wave_model())
        career.close_run(play_with_bot(career.start_run(career.create_setup(seed=1)), 3))
        store.save(SETTINGS_FILE, SETTINGS_FORMAT, UserSettings())
    original = {path.name: json.loads(path.read_bytes()) for path in sorted(store.directory.glob("*.json"))}
    latest_slot_file = max(("run_a.json", "run_b.json"), key=lambda name: original[name]["turn"])
    for index, rng in enumerate(create_rngs(25)):
        name = rng.choice([latest_slot_file, latest_slot_file, *original])
        files = original | {name: mutate_json(original[name], rng)}
        with SaveStore(create_mod(tmp_path / str(index), files)) as store:
            store.load(SETTINGS_FILE, SETTINGS_FORMAT)
            career = Career(store, get_short_wave_model())
            run = career.resume_run() or career.start_run(career.create_setup(seed=1))
            BOT_FACTORIES["careless"](run).advance_to_wave()
            for _ in range(100):
                run.step(AUTO_FIRE_INPUT)
            summarize_run(run)
            career.close_run(run)
            store.drain_messages()
        with SaveStore(store.directory) as store:
            Career(store, get_short_wave_model()).get_saved_progress()
            assert [message for message in store.drain_messages() if message.locale_key != "save.newer"] == []


def test_mutated_mods_are_rejected_or_play(create_rngs, tmp_path):
    for index, rng in enumerate(create_rngs(4)):
        files = {}
        for directory in DEFINITION_SCHEMAS:
            path = rng.choice(sorted((get_assets_directory() / "content" / directory).glob("*.json")))
            files[f"{directory}/{path.name}"] = mutate_json(json.loads(path.read_bytes()), rng)
        mod = create_mod(tmp_path / str(index), files)
        while issues := validate_mods([mod]).issues:
            invalid_files = [name for name in files if any(issue.file == str(mod / name) for issue in issues)]
            for name in invalid_files or list(files):
                (mod / name).unlink()
                del files[name]
        exercise_content(load_model([mod]), {name.split("/")[0]: data["id"] for name, data in files.items()})


def exercise_content(model, ids):
    """Describe, equip, spawn and simulate the definitions in `ids`."""
    catalogue = model.catalogue
    generate_card_reference(ContentDescriber(model, StringTable()))
    danger = catalogue.dangers[ids["dangers"]].level if "dangers" in ids else 0
    run = create_run(model, RunSetup(seed=1, character=ids.get("characters", "apprentice"), danger=min(danger, 5)))
    wave_number = min(catalogue.waves[ids["waves"]].number, 999) if "waves" in ids else 1
    run.send_command(UseToolsCommand(wave=wave_number, ware=ids.get("relics", "")))
    wands = [
        make_wand(SPARK_BOLT_ID, ids.get("cards"), SPARK_BOLT_ID),
        make_wand(SPARK_BOLT_ID, core_id=ids.get("cores", "range_core")),
    ]
    equip_player(run.battle, wands, [catalogue.relics[ids["relics"]]] if "relics" in ids else [])
    for kind_id in (ids.get("enemies"), ids.get("minions"), "elites" in ids and f"imp+{ids['elites']}"):
        if kind_id:
            spawn_unit_by_id(run.battle, kind_id, 150, 0)
    run_ticks(run.battle, 150, AUTO_FIRE_INPUT)
    run.step(AUTO_FIRE_INPUT)
    assert run.phase in (RunPhase.WAVE, RunPhase.OVER) or run.progress.cleared
    assert REPLAY_FORMAT.encode(run.build_replay()) and run.battle.state.damage_stats.compute_dps() < float("inf")


def test_mutated_patterns_are_rejected_or_trace(create_rngs, tmp_path):
    texts = [path.read_text(encoding="utf-8") for path in sorted(get_assets_directory().glob("patterns/*.xml"))]
    expressions = ["0", "-1", "1/0", "0/0", "1%0", "9" * 40, "1e308*1e308", "$9", "$0", "$rand*$rank"]
    expressions += ["(", "--1", "", "."]  # syntax edge cases
    for rng in create_rngs(150):
        text = rng.choice(texts)
        regex = rng.choice([r"(?<=>)[^<\n]+(?=</)"] * 3 + [r'(?<=")\w+(?=")', r"<(\w+)[^<>]*>[^<>]*</\1>", r"<\w+ ?"])
        matches = list(re.finditer(regex, text))
        target = rng.choice(matches)
        replacement = rng.choice(expressions if rng.random() < 0.6 else matches)
        replacement_text = replacement if isinstance(replacement, str) else replacement[0]
        mutated_text = text[: target.start()] + replacement_text + text[target.end() :]
        (tmp_path / "pattern.xml").write_text(mutated_text, encoding="utf-8")
        with suppress(InputError):
            patterns = compile_patterns({"pattern": read_pattern(tmp_path / "pattern.xml")})
            bullets = trace_pattern(patterns, "pattern", 0.5, HASHED_RAND, 120)
            json.dumps(bullets.round(5).tolist(), allow_nan=False)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('{"seen": [' + "{}," * MAX_JSON_VALUES + "{}]}", "limit of 250,000 values"),
        ('{"seen": [' + "1," * MAX_ISSUES + "1]}", "too many to list"),
        (json.dumps(dict.fromkeys(map(str, range(MAX_OBJECT_KEYS + 1)))), "limit of 500 keys"),
        ("[" * 100_000, "nested too deeply"),
        ('{"embers": ' + "9" * 100_000 + "}", "too long"),
        (" " * 2**23 + "{}", "larger than the limit"),
    ],
    ids=["values", "errors", "keys", "nesting", "digits", "bytes"],
)
def test_json_past_a_limit_is_rejected_in_bounded_memory(tmp_path, text, reason):
    (tmp_path / "big.json").write_text(text, encoding="utf-8")
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=reason):
            PROFILE_FORMAT.read(tmp_path / "big.json")
        assert tracemalloc.get_traced_memory()[1] < 20e6
    finally:
        tracemalloc.stop()
