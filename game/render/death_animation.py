"""The death animation of a boss: its sprite shakes and brightens until its death effect explodes."""

import math

from game.render.poses import UNIT_SPRITE_SCALE
from game.sim.battle import Battle
from game.state.events import EventKind, filter_events
from gpu.draw_list import RenderLayer, RenderScene

BOSS_DEATH_SECONDS = 0.75
"""Matches the delay of the explosion in the built-in boss death effects."""


class BossDeathRenderer:
    def __init__(self, battle: Battle) -> None:
        self._battle = battle
        self._deaths: list[tuple[int, float, float, float]] = []  # kind index, x, y, time of death

    def update(self, now: float) -> None:
        self._deaths += [
            (event.source, event.x, event.y, now)
            for event in filter_events(self._battle.state.events, EventKind.BOSS_KILLED)
        ]

    def draw(self, scene: RenderScene, now: float, flash_intensity: float) -> None:
        self._deaths = [death for death in self._deaths if now < death[3] + BOSS_DEATH_SECONDS]
        for kind_index, x, y, death_time in self._deaths:
            kind = self._battle.model.unit_variants[kind_index].definition
            progress = max(now - death_time, 0) / BOSS_DEATH_SECONDS
            shake_offset = 7 * progress * math.sin(90 * now)
            scene[RenderLayer.UNITS].draw_animated_sprite(
                kind.sprite_id, x + shake_offset, y, UNIT_SPRITE_SCALE * kind.radius, death_time,
                heading=math.pi / 2, windup=progress, squash=-0.12 * progress**3,
                flash_color=(2, 2, 2, progress * flash_intensity),
            )  # fmt: skip
