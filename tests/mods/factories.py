"""Helpers that write mods to disk."""

import json
from pathlib import Path

from game.core.directories import get_assets_directory

EXAMPLE_MOD_DIRECTORY = Path(__file__).parents[2] / "examples" / "starfall"
SAMPLE_CARD = {"id": "action_pebble", "name": {"en": "Pebble"}, "type": "action", "action": {"stats": {"damage": 7}}}


def create_mod(directory, files):
    """Write `files` under `directory`. It maps relative paths to text, or to data that is serialized as JSON."""
    directory.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
    return directory


def load_shipped_json(name):
    return json.loads((get_assets_directory() / f"{name}.json").read_text(encoding="utf-8"))
