"""The schema of a scene file, and its loader."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from game.content.common import Fraction
from game.content.json_reader import Schema, parse_json, read_text, validate_data
from game.content.model import ContentModel
from game.content.wands import Wand
from game.core.errors import InputError, ValidationIssue, format_unknown_name
from game.spells.layout import resolve_layout
from game.state.battle_state import BattleCapacity

MAX_SCENE_BYTES = 64 * 2**20
MAX_SCENE_VALUES = 12_000_000
MAX_SCENE_TICKS = 216_000

_Coordinate = Annotated[float, Field(ge=-1e7, le=1e7)]
SceneVector = tuple[_Coordinate, _Coordinate]


class ScenePlayer(Schema):
    pos: SceneVector = (0, 0)
    aim: SceneVector = (1, 0)
    hp_fraction: Fraction = 1
    casts: int = Field(default=1, ge=0, le=MAX_SCENE_TICKS)
    wand: Wand | None = None


class SceneEnemy(Schema):
    """An enemy of `kind`, or a dummy without one. Omitted `hp`, `radius` and `armor` take the kind's values."""

    pos: SceneVector
    vel: SceneVector = (0, 0)
    kind: str | None = None
    hp: float | None = Field(default=None, gt=0, le=1e30)
    radius: float | None = Field(default=None, gt=0, le=10_000)
    armor: float | None = Field(default=None, ge=0, le=1e9)


class SceneBullet(Schema):
    pos: SceneVector
    vel: SceneVector
    radius: float = Field(default=6, ge=0, le=10_000)
    life: float = Field(default=5, ge=0, le=1e6)
    damage: float = Field(default=10, ge=0, le=1e12)
    homing: float = Field(default=0, ge=0, le=1e6)
    bounce: int = Field(default=0, ge=0, le=10**9)
    pierce: int = Field(default=0, ge=0, le=10**9)
    accel: _Coordinate = 0
    hostile: bool = False


class Scene(Schema):
    ticks: int = Field(ge=0, le=MAX_SCENE_TICKS)
    seed: int = Field(default=1, ge=-(2**63), lt=2**64)
    player: ScenePlayer = Field(default_factory=ScenePlayer)
    enemies: tuple[SceneEnemy, ...] = Field(default=(), max_length=BattleCapacity.units)
    bullets: tuple[SceneBullet, ...] = Field(default=(), fail_fast=True)


def read_scene(model: ContentModel, path: Path) -> Scene:
    file = str(path)
    scene = validate_data(Scene, parse_json(read_text(path, MAX_SCENE_BYTES), file, MAX_SCENE_VALUES), file)
    issues = [
        ValidationIssue(file, f"enemies.{index}.kind", format_unknown_name("kind", enemy.kind, model.kind_index_by_id))
        for index, enemy in enumerate(scene.enemies)
        if enemy.kind is not None and enemy.kind.lower() not in model.kind_index_by_id
    ]
    if scene.player.aim == (0, 0):
        issues.append(ValidationIssue(file, "player.aim", "must not be the zero vector"))
    if issues:
        raise InputError(*issues)
    if scene.player.wand:
        resolve_layout(model.catalogue, scene.player.wand, file, "player.wand.")
    return scene
