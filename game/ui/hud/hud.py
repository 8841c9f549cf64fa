"""Composes the HUD and holds its per-battle state."""

import math

from game.content.waves import WaveKind
from game.core.deterministic_math import DT
from game.render.camera import Camera
from game.run.waves import resolve_wave_plan
from game.sim.battle import Battle
from game.state.clock import LimitWarning, decode_limit_warnings
from game.state.events import EventKind, filter_events
from game.state.units import Unit
from game.ui.context import UiContext
from game.ui.hud.gauges import MARGIN, HudRunStatus, draw_abilities, draw_vitals, draw_wands
from game.ui.hud.messages import Banner, BattleTutorial, draw_limit_warnings
from game.ui.hud.wave import (
    COUNTDOWN_SECONDS,
    draw_boss_indicators,
    draw_wave_status,
    find_active_bosses,
    get_remaining_seconds,
    get_unit_kind,
)
from game.ui.widgets import theme
from game.ui.widgets.animation import damp_toward
from game.ui.widgets.core import Ui

_BOSS_BANNER_HOLD_SECONDS = 0.9
"""How long the banner remains after the boss spawns; short enough to end before the first bullets spread."""


class Hud:
    """The HUD of one battle. Its timers advance with battle ticks, so they stop while the game is paused."""

    def __init__(self, context: UiContext, battle: Battle) -> None:
        self._context = context
        self.battle = battle
        self._warning_ages: dict[LimitWarning, float] = {}
        self._health_trail = 1.0
        self._has_timer = False
        self.tutorial: BattleTutorial | None = None
        self.banner: Banner | None = None
        if wave_number := battle.state.wave.number:
            plan = resolve_wave_plan(battle.model.catalogue, wave_number)
            self._has_timer = plan.kind is not WaveKind.BOSS
            title = context.strings("hud.wave", wave=wave_number)
            self.banner = Banner(title, context.strings.localize_text(plan.name), theme.ACCENT, lifetime=2.2)

    def update(self) -> None:
        """Advance the HUD's timers and handle battle events. Call it after each tick."""
        battle = self.battle
        self._warning_ages = {warning: age + DT for warning, age in self._warning_ages.items()}
        if warning_mask := battle.state.clock.limit_warnings:
            self._warning_ages |= dict.fromkeys(decode_limit_warnings(warning_mask), 0)
        health_fraction = battle.player_unit.health / battle.player_unit.max_health
        self._health_trail = damp_toward(self._health_trail, health_fraction, DT, 3)
        if self.banner:
            self.banner.age += DT
        if battle.state.wave.remaining_boss_count:
            for event in filter_events(battle.state.events, EventKind.BOSS_ARRIVED):
                self._show_boss_banner(battle.state.units.records[event.target])
        if self.tutorial:
            self.tutorial.update(battle, DT)
        remaining_seconds = get_remaining_seconds(battle)
        if (
            self._has_timer
            and remaining_seconds
            and remaining_seconds <= COUNTDOWN_SECONDS
            and remaining_seconds == math.ceil(remaining_seconds)
        ):
            self._context.audio.play_sound("ui_countdown")

    def draw(self, ui: Ui, camera: Camera, run_status: HudRunStatus | None = None) -> None:
        context, battle = self._context, self.battle
        bosses = find_active_bosses(battle)
        draw_vitals(ui, context, battle, run_status, self._health_trail)
        draw_wave_status(ui, context, battle, bosses, self._has_timer)
        draw_wands(ui, context, battle)
        draw_abilities(ui, battle)
        draw_boss_indicators(ui, context, battle, bosses, camera)
        area = ui.area.inset_by(MARGIN)
        if self.tutorial:
            self.tutorial.draw(ui, area)
        draw_limit_warnings(ui, context, area, self._warning_ages)
        if self.banner:
            ui.begin_layer()
            self.banner.draw(ui)

    def _show_boss_banner(self, boss: Unit) -> None:
        battle, strings = self.battle, self._context.strings
        kind = get_unit_kind(battle, boss)
        self.banner = Banner(
            title=strings.localize_text(kind.name),
            text=strings.localize_text(kind.text),
            color=self._context.style.palette.danger,
            lifetime=(boss.spawn_tick - battle.tick) * DT + _BOSS_BANNER_HOLD_SECONDS,
            # The camera shifts toward the boss, so the boss's half of the screen is clear of the player.
            is_below_center=boss.y > battle.player_unit.y,
        )
