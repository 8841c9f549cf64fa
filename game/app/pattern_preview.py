"""Previews BulletML files in an empty arena."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from game.bulletml.trace import TARGET_POSITION, find_budget_issue
from game.content.catalogue import Catalogue
from game.content.model import DUMMY_KIND, ContentModel, load_model
from game.content.patterns import load_patterns
from game.core.deterministic_math import NEVER, to_ticks
from game.core.errors import InputError
from game.render.battle_view import BattleView
from game.render.screenshot import save_screenshot
from game.sim.arena_editing import start_pattern
from game.sim.battle import Battle, create_battle, spawn_unit
from game.sim.step import step
from game.state.battle_state import BattleCapacity
from game.state.player import PlayerInput
from gpu.draw_list import Size

VIEW_SIZE = 1600, 900
SCREENSHOT_SEARCH_TICKS = to_ticks(4)
MIN_PREVIEW_TICKS, MAX_PREVIEW_TICKS = to_ticks(1), to_ticks(20)

_CAPACITY = BattleCapacity(friendly_bullets=16, units=4, spawns_per_tick=16, zones=16)


class PatternPreview:
    def __init__(self, files: Sequence[str], rank: float, rand: float) -> None:
        self.files = files
        self._rank = rank
        self._rand = rand
        patterns = load_patterns({file: Path(file) for file in files})
        self._model = ContentModel(Catalogue(statuses=load_model().catalogue.statuses, patterns=patterns))
        self.view = BattleView()
        self.view.camera.set_fixed_view(0, 0, *VIEW_SIZE)

    def start_battle(self, file: str) -> Battle:
        """Start `file` in the layout of a trace: a dummy marks the emitter, and the player is the target."""
        battle = create_battle(self._model, capacity=_CAPACITY)
        battle.state.wave.rank = self._rank
        battle.state.patterns.runner.header.rand = self._rand
        battle.player_unit.x, battle.player_unit.y = TARGET_POSITION
        battle.player_unit.invulnerable_until_tick = NEVER
        spawn_unit(battle, DUMMY_KIND, 0, 0)
        start_pattern(battle, file, 0, 0, damage=0)
        return battle

    def advance_tick(self, battle: Battle) -> None:
        step(battle, PlayerInput())
        self.view.update(battle)
        if issue := find_budget_issue(self._model.catalogue.patterns, battle.state.patterns.runner):
            raise InputError(issue)

    def is_finished(self, battle: Battle, tick_count: int | None) -> bool:
        if tick_count is not None:
            return battle.tick >= tick_count
        is_exhausted = not battle.state.patterns.emitters.header.count and not _count_visible_bullets(battle)
        return battle.tick >= (MIN_PREVIEW_TICKS if is_exhausted else MAX_PREVIEW_TICKS)

    def save_screenshot(self, path: Path, size: Size, tick_count: int | None) -> None:
        """Capture the last file after `tick_count` ticks or, if it is None, when the most bullets are visible."""
        if tick_count is None:
            probe_battle = self.start_battle(self.files[-1])
            bullet_counts = []
            for _ in range(SCREENSHOT_SEARCH_TICKS):
                self.advance_tick(probe_battle)
                bullet_counts.append(_count_visible_bullets(probe_battle))
            tick_count = SCREENSHOT_SEARCH_TICKS - int(np.argmax(bullet_counts[::-1]))
        battle = self.start_battle(self.files[-1])
        for _ in range(tick_count):
            self.advance_tick(battle)
        save_screenshot(self.view, battle, path, size)


def _count_visible_bullets(battle: Battle) -> int:
    bullets = battle.state.hostile_bullets
    x, y = bullets.kinematics.x[: bullets.header.count], bullets.kinematics.y[: bullets.header.count]
    return int(np.count_nonzero((abs(x) < VIEW_SIZE[0] / 2) & (abs(y) < VIEW_SIZE[1] / 2)))
