"""Loads and validates the vector sprites of the game and its mods."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path

from game.content.file_discovery import list_json_files
from game.content.json_reader import read_json_file
from game.core.directories import get_assets_directory
from game.core.errors import InputError, ValidationIssue, collect_issues, format_unknown_name
from game.render.vector_sprites.cache import load_or_rasterize
from game.render.vector_sprites.rasterizer import group_parts_by_motion
from game.render.vector_sprites.schema import VectorSprite, VectorSpriteFile
from gpu.color import Color, parse_color
from gpu.sprite_cache import MAX_PIECES, SpritePiece
lazy from game.content.catalogue import load_catalogue
lazy from game.render.vector_sprites.fallbacks import create_fallback_sprites

PLACEHOLDER_SPRITE = "unknown"
MAX_EDGES = 10_000

log = logging.getLogger(__name__)


def read_sprite_file(path: Path) -> dict[str, VectorSprite]:
    sprites: dict[str, VectorSprite] = {}
    for name, sprite in read_json_file(VectorSpriteFile, path).root.items():
        if backing := sprite.backing.strip().lower():
            if backing not in sprites:
                reason = format_unknown_name("earlier figure", backing, sprites)
                raise InputError(ValidationIssue(str(path), f"{name}.backing", reason))
            sprite = sprite.model_copy(update={"parts": sprites[backing].parts + sprite.parts})
        if sum(part.edge_count for part in sprite.parts) > MAX_EDGES:
            reason = f"more than {MAX_EDGES:,} edges, counting all copies"
            raise InputError(ValidationIssue(str(path), f"{name}.parts", reason))
        # Grouping is needed only near the limit: a part yields at most two pieces, and the shadow adds one.
        if 2 * len(sprite.parts) >= MAX_PIECES and len(group_parts_by_motion(sprite)) >= MAX_PIECES:
            reason = f"at most {MAX_PIECES - 1} pieces can move independently"
            raise InputError(ValidationIssue(str(path), f"{name}.parts", reason))
        sprites[name.strip().lower()] = sprite
    return sprites


def collect_sprites(mods: Iterable[Path] = ()) -> tuple[dict[str, VectorSprite], list[ValidationIssue]]:
    """Return the sprites of every valid file by name, and all validation issues."""
    sprites: dict[str, VectorSprite] = {}
    issues: list[ValidationIssue] = []
    for directory in (get_assets_directory(), *mods):
        path_by_name: dict[str, Path] = {}
        for path in list_json_files(directory / "figures"):
            with collect_issues(issues):
                for name, sprite in read_sprite_file(path).items():
                    if path_by_name.setdefault(name, path) != path:
                        reason = f"{path_by_name[name].name} has a figure of this name too"
                        issues.append(ValidationIssue(str(path), name, reason))
                    sprites[name] = sprite
    return sprites, issues


class SpriteLibrary:
    """The built-in sprites, extended or replaced by those in each mod's `figures` directory."""

    def __init__(self, mods: Iterable[Path] = ()) -> None:
        mods = list(mods)
        self.by_name, issues = collect_sprites(mods)
        if issues:
            raise InputError(*issues)
        self._color_cache: dict[str, tuple[Color, Color]] = {}
        self._missing_names: set[str] = set()
        if mods:
            self.by_name |= create_fallback_sprites(load_catalogue(mods), self.by_name)

    def __contains__(self, name: str) -> bool:
        return name in self.by_name

    def __getitem__(self, name: str) -> VectorSprite:
        """Return the sprite. An unknown `name` logs one warning and returns the placeholder, so play continues."""
        if name not in self.by_name and name not in self._missing_names:
            self._missing_names.add(name)
            log.warning(format_unknown_name("figure", name, self.by_name))
        return self.by_name.get(name, self.by_name[PLACEHOLDER_SPRITE])

    def get_colors(self, name: str) -> tuple[Color, Color]:
        if name not in self._color_cache:
            self._color_cache[name] = parse_color(self[name].body), parse_color(self[name].accent)
        return self._color_cache[name]

    def rasterize_sprite(self, name: str, radius: int, is_animated: bool) -> Sequence[SpritePiece]:
        return load_or_rasterize(self[name], radius, is_animated)
