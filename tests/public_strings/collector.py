"""Collects the strings that players, mods, saves and scripts depend on, one per line, by calling the game's code.

No line contains a Python name or a description, so a refactoring leaves the result unchanged.
"""

import argparse
import io
import json
import re
from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import pytest
from pydantic import TypeAdapter

from game.audio.library import CuesFile, MusicFile, SoundsFile
from game.audio.music_schema import MusicPiece
from game.benchmarks.runner import WORKLOAD_FACTORIES
from game.bots import BOT_FACTORIES
from game.cli.main import build_parser, main
from game.content.catalogue import scan_content
from game.content.enums import NamedEnum
from game.content.localization import LANGUAGES, find_placeholders, read_locale
from game.content.wands import Wand
from game.core.directories import get_assets_directory
from game.mods.directory import SUFFIX_BY_DIRECTORY
from game.mods.schemas import FILE_MODELS, build_file_schema
from game.render.effects.library import EffectLibrary
from game.render.vector_sprites.library import SpriteLibrary
from game.run.commands import RunCommand
from game.run.economy import Economy
from game.run.replay import InputChunk, Replay, ReplayEntry
from game.run.scene_schema import Scene
from game.save.leaderboard import Leaderboard
from game.save.profile import Profile
from game.save.settings import UserSettings
from game.save.slots import SavedRun
from game.sim.step import STAGES
from game.ui.widgets.input_state import Action

REPOSITORY_ROOT = Path(__file__).parents[2]

_FILE_FORMATS = {
    "cues": CuesFile,
    "economy": Economy,
    "music": MusicFile,
    "music_piece": MusicPiece,
    "profile": Profile,
    "records": Leaderboard,
    "replay": Replay,
    "replay.entries[]": InputChunk,
    "saved_run": SavedRun,
    "scene": Scene,
    "settings": UserSettings,
    "sounds": SoundsFile,
    "wand": Wand,
}
_RUN_COMMAND_FIELDS = {
    **dict.fromkeys(("index", "offer", "spare"), 0),
    **dict.fromkeys(("place", "source", "target"), (0, 0)),
    "wands": (),
    "on": True,
}
"""A valid value for every required field of every run command."""
_ID_KEYED_OUTPUTS = ("sim.damage[]", "scene.enemies[].statuses")
"""JSON objects whose keys are content ids, which depend on the input."""
_ENVIRONMENT_ACCESS = re.compile(r'(?:environ(?:\.\w+)?|getenv)[(\[]"(\w+)"|"(\w+)" (?:not )?in os\.environ')


def collect_public_strings(scratch_directory: Path) -> set[str]:
    """`scratch_directory` must be empty. It receives the commands' input files and serves as their data directory."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPELLFORGE_HOME", str(scratch_directory / "home"))
        patch.setenv("SDL_AUDIODRIVER", "dummy")
        patch.setenv("SDL_VIDEODRIVER", "dummy")
        return {
            *_collect_command_line(),
            *_collect_command_outputs(scratch_directory),
            *_collect_file_formats(),
            *_collect_enums(),
            *_collect_content_ids(),
            *_collect_locale_keys(),
            *_collect_registry_keys(),
            *_collect_environment_variables(),
        }


def _collect_command_line() -> Iterator[str]:
    (subparsers,) = (action for action in build_parser()._actions if isinstance(action, argparse._SubParsersAction))
    for command, parser in subparsers.choices.items():
        yield f"command {command}"
        for action in parser._actions:
            for flag in action.option_strings or ["(positional)"]:
                yield f"command {command} {flag}"
                yield from (f"command {command} {flag} = {choice}" for choice in action.choices or ())


def _collect_command_outputs(scratch_directory: Path) -> Iterator[str]:
    for command, *arguments in _generate_invocations(scratch_directory):
        with redirect_stdout(io.StringIO()) as output:
            main([command, *map(str, arguments), "--json"])
        assert output.getvalue(), f"{command} {arguments} printed no JSON"
        for line in output.getvalue().splitlines():
            yield from (f"output {path}" for path in _walk_json_keys(json.loads(line), command))


def _generate_invocations(directory: Path) -> Iterator[tuple[Any, ...]]:
    """Small inputs that reach every optional key. Run each invocation before requesting the next."""
    yield ("doctor",)
    yield "bench", "relock", "--bullets", 1, "--enemies", 1, "--render", "--size", "16x16"

    _write_json(directory / "invalid_mod" / "cards" / "invalid.json", {})
    yield "check", directory / "invalid_mod"

    pattern_path = directory / "pattern.xml"
    pattern_path.write_text('<bulletml><action label="top"><fire><bullet/></fire></action></bulletml>')
    yield "pattern", pattern_path, directory / "missing.xml", "--frames", 2

    scene = {"ticks": 1, "enemies": [{"pos": [500, 0]}], "bullets": [{"pos": [0, 100], "vel": [1, 0]}]}
    yield "scene", _write_json(directory / "scene.json", scene)

    # A matrix core reports positions as objects, and a trailing modifier causes a warning.
    slots = [
        {"position": {"x": 0, "y": 0}, "spell_id": "modifier_amplify"},
        {"position": {"x": 1, "y": 0}, "spell_id": "action_spark_bolt"},
        {"position": {"x": 2, "y": 0}, "spell_id": "modifier_amplify"},
    ]
    yield "wand", _write_json(directory / "wand.json", {"core_id": "matrix_core_2x3", "slots": slots})

    replay_path = directory / "replay.json"
    yield "sim", "--waves", 1, "--bot", "careless", "--record", replay_path
    replay = json.loads(replay_path.read_text(encoding="utf-8"))
    yield "replay", _write_json(replay_path, replay | {"entries": []}), "--verify"
    yield "replay", _write_json(replay_path, replay | {"rules": 0}), "--verify"


def _write_json(path: Path, document: object) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(document), encoding="utf-8")
    return path


def _walk_json_keys(value: object, path: str) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from _walk_json_keys(item, f"{path}[]")
    elif isinstance(value, dict) and path not in _ID_KEYED_OUTPUTS:
        for key, item in value.items():
            yield f"{path}.{key}"
            yield from _walk_json_keys(item, f"{path}.{key}")


def _collect_file_formats() -> Iterator[str]:
    schemas = {f"mod/{directory}": build_file_schema(directory) for directory in FILE_MODELS}
    schemas |= {name: model.model_json_schema() for name, model in _FILE_FORMATS.items()}
    for command_type in RunCommand.__subclasses__():
        adapter = TypeAdapter(command_type)
        entry = TypeAdapter(ReplayEntry).dump_python(adapter.validate_python(_RUN_COMMAND_FIELDS))
        path = f"replay.entries[order={entry['order']}]"
        schemas[path] = adapter.json_schema()
    for name, schema in schemas.items():
        yield f"format {name}"
        yield from (f"format {path}" for path in _walk_schema(schema, name, schema.get("$defs", {})))


def _walk_schema(schema: Any, path: str, definitions: dict[str, Any], ancestors: tuple[str, ...] = ()) -> Iterator[str]:
    """Yields field paths and string values. `ancestors` holds the references being expanded, to stop at a cycle."""
    if not isinstance(schema, dict):
        return
    if (reference := schema.get("$ref")) and reference not in ancestors:
        yield from _walk_schema(definitions[reference.rpartition("/")[2]], path, definitions, (*ancestors, reference))
    yield from (f"{path} = {value}" for value in schema.get("enum", [schema.get("const")]) if isinstance(value, str))

    properties = schema.get("properties", {})
    yield from (f"{path}.{name}" for name in properties)
    children = [(f"{path}.{name}", child) for name, child in properties.items()]
    children += [(f"{path}[]", child) for child in (schema.get("items"), *schema.get("prefixItems", ()))]
    children += [(f"{path}.*", child) for child in schema.get("patternProperties", {}).values()]
    children += [(f"{path}.*", schema.get("additionalProperties")), (f"{path}.(key)", schema.get("propertyNames"))]
    for variant in (*schema.get("anyOf", ()), *schema.get("oneOf", ())):
        tag = variant.get("properties", {}).get("type", {}).get("const")
        children.append((f"{path}({tag})" if tag else path, variant))
    for child_path, child in children:
        yield from _walk_schema(child, child_path, definitions, ancestors)


def _collect_enums() -> Iterator[str]:
    """Each value under the label that error messages give its enum."""
    for enum_type in NamedEnum.__subclasses__():
        with pytest.raises(ValueError, match="unknown") as error:
            enum_type.parse("?")
        label = str(error.value).split()[1]
        yield from (f"enum {label} = {member.key}" for member in enum_type)


def _collect_content_ids() -> Iterator[str]:
    content = scan_content()
    yield from (f"id {directory} {content_id}" for directory, content_id in content.definition_paths)
    yield from (f"id patterns {name}" for name in content.catalogue.patterns.entry_points)
    yield from (f"id effects {name}" for name in EffectLibrary().effects)
    yield from (f"id figures {name}" for name in SpriteLibrary().by_name)
    sounds = SoundsFile.model_validate_json((get_assets_directory() / "sounds" / "sounds.json").read_bytes())
    yield from (f"id sounds {name}" for name in sounds.sounds)


def _collect_locale_keys() -> Iterator[str]:
    for language in LANGUAGES:
        for key, template in read_locale(language).items():
            yield f"locale {key}"
            yield from (f"locale {key} {{{name}}}" for name in find_placeholders(template))


def _collect_registry_keys() -> Iterator[str]:
    yield from (f"action {action}" for action in Action)
    yield from (f"bot {name}" for name in BOT_FACTORIES)
    yield from (f"mod_directory {name}" for name in SUFFIX_BY_DIRECTORY)
    yield from (f"stage {name}" for name in STAGES)
    yield from (f"workload {name}" for name in WORKLOAD_FACTORIES)


def _collect_environment_variables() -> Iterator[str]:
    """Scans the source, because each variable is read on a different code path."""
    for path in (*REPOSITORY_ROOT.glob("game/**/*.py"), *REPOSITORY_ROOT.glob("gpu/**/*.py")):
        for match in _ENVIRONMENT_ACCESS.finditer(path.read_text(encoding="utf-8")):
            yield f"environment {match[1] or match[2]}"
