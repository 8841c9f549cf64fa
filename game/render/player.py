"""Draws the player: the sprite, wands, hitbox, dash trail, and cooldown and charge rings."""

import cmath
import math
from collections import deque

from game.content.enums import Element
from game.core.deterministic_math import DT
from game.core.records import INVALID_INDEX
from game.render.palette import GOLD_COLOR, SPIRIT_COLOR
from game.render.poses import UnitPose
from game.render.style import RenderStyle
from game.render.tints import TintState, compute_flash_strength
from game.state.battle_state import BattleState
from game.state.clock import BattleOutcome
from game.state.events import ELEMENT_MASK, EventKind, filter_events
from game.state.units import PLAYER_SLOT
from gpu.canvas import Canvas, pack_instance
from gpu.color import WHITE, Color, pack_color, parse_color, scale_alpha, scale_brightness, unpack_color
from gpu.draw_list import LIGHT_DTYPE, RenderLayer, RenderScene

PLAYER_SPRITE_RADIUS = 26

_TRAIL_TICKS = 14
_MIN_DASH_DISTANCE = 12
"""A longer movement in one tick is a dash."""
_WAND_ORBIT_RADIUS = 40
_WAND_SPACING_RADIANS = 0.55
_WAND_SPRITE_RADIUS = 15
_LIGHT_COLOR = pack_color(scale_alpha(SPIRIT_COLOR, 0.42))
_OUTLINE_COLOR = parse_color("#070912")


class PlayerRenderer:
    def __init__(self, state: BattleState) -> None:
        self._state = state
        self._wands = list(state.spell_vm.wands)
        self._dash_trail: deque[tuple[int, complex]] = deque(maxlen=_TRAIL_TICKS)
        self._aim_angle = self._previous_aim_angle = self._get_facing_angle()
        self._element_by_wand: dict[int, int] = {}
        self._cast_tick_by_wand: dict[int, int] = {}

    def update(self) -> None:
        unit = self._state.units.records[PLAYER_SLOT]
        tick = self._state.clock.tick
        self._previous_aim_angle = self._aim_angle
        self._aim_angle += math.remainder(self._get_facing_angle() - self._aim_angle, math.tau) * 0.4
        if math.hypot(unit.x - unit.previous_x, unit.y - unit.previous_y) > _MIN_DASH_DISTANCE:
            self._dash_trail.append((tick, complex(unit.previous_x, unit.previous_y)))
        for event in filter_events(self._state.events, EventKind.CAST_BEGUN):
            self._element_by_wand[event.source] = event.detail & ELEMENT_MASK
            self._cast_tick_by_wand[event.source] = tick

    def draw(
        self,
        scene: RenderScene,
        sprite_name: str,
        pose: UnitPose,
        tint_state: TintState,
        effect_time: float,
        alpha: float,
        style: RenderStyle,
    ) -> None:
        """Draw the player. `effect_time` is the effect system's clock in seconds, which `tint_state` refers to."""
        state = self._state
        canvas = scene[RenderLayer.PLAYER]
        unit = state.units.records[PLAYER_SLOT]
        render_tick = state.clock.tick + alpha
        position = complex(unit.previous_x, unit.previous_y) * (1 - alpha) + complex(unit.x, unit.y) * alpha
        aim_angle = self._interpolate_aim_angle(alpha)
        light = pack_instance(LIGHT_DTYPE, position.real, position.imag, 300, 0, _LIGHT_COLOR)
        scene[RenderLayer.LIGHTS].draw_instances("light", light)
        self._draw_dash_trail(canvas, sprite_name, aim_angle, render_tick)
        with canvas.push_group(position.real, position.imag, 0.35 if state.clock.outcome == BattleOutcome.DIED else 1):
            # A dark backdrop separates the player from their own spells.
            canvas.draw_circle(0, 0, 19, scale_alpha(_OUTLINE_COLOR, 0.55), glow=26, glow_color=_OUTLINE_COLOR)
            self._draw_rings(canvas, render_tick)
            self._draw_wands(canvas, aim_angle, render_tick, style)
            flash_color = self._compute_flash_color(tint_state, effect_time, render_tick, style)
            canvas.draw_animated_sprite(
                sprite_name, 0, -5, PLAYER_SPRITE_RADIUS, render_tick * DT,
                zoom=1 + pose.spring_offset, squash=0.5 * pose.spring_offset, heading=aim_angle,
                gait_weight=pose.gait_weight, gait_phase=pose.gait_phase + alpha * pose.gait_phase_per_tick,
                windup=state.player.charge_fraction, flash_color=flash_color,
            )  # fmt: skip
            canvas.draw_circle(
                0, 0, unit.radius * 0.72, WHITE, gradient=SPIRIT_COLOR, border=1.6, border_color=_OUTLINE_COLOR
            )
            if unit.barrier > 0:
                barrier_radius = PLAYER_SPRITE_RADIUS * 1.4
                barrier_color = scale_alpha(SPIRIT_COLOR, 0.1)
                canvas.draw_circle(0, 0, barrier_radius, barrier_color, border=1.5, border_color=SPIRIT_COLOR, glow=8)

    def get_wand_tip_offset(self, wand_index: int, alpha: float) -> complex:
        """Return the position of a wand's tip, relative to the player."""
        aim_angle = self._interpolate_aim_angle(alpha)
        wand_offset = self._compute_wand_offset(wand_index, aim_angle, float(self._state.clock.tick) + alpha)
        return wand_offset + cmath.rect(_WAND_SPRITE_RADIUS, aim_angle)

    def _interpolate_aim_angle(self, alpha: float) -> float:
        return self._previous_aim_angle + (self._aim_angle - self._previous_aim_angle) * alpha

    def _get_equipped_wands(self) -> list[int]:
        return [wand_index for wand_index, wand in enumerate(self._wands) if wand.program_address != INVALID_INDEX]

    def _compute_recoil(self, wand_index: int, render_tick: float) -> float:
        return max(0.0, 1 - (render_tick - self._cast_tick_by_wand.get(wand_index, -99)) / 8) ** 2

    def _compute_wand_offset(self, wand_index: int, aim_angle: float, render_tick: float) -> complex:
        equipped_wands = self._get_equipped_wands()
        centered_index = (
            equipped_wands.index(wand_index) - (len(equipped_wands) - 1) / 2 if wand_index in equipped_wands else 0
        )
        offset = cmath.rect(
            _WAND_ORBIT_RADIUS - 6 * self._compute_recoil(wand_index, render_tick),
            aim_angle + centered_index * _WAND_SPACING_RADIANS,
        )
        return offset + 2j * math.sin(render_tick * 0.06 + 2 * wand_index)

    def _get_facing_angle(self) -> float:
        unit = self._state.units.records[PLAYER_SLOT]
        return math.atan2(unit.facing_y, unit.facing_x)

    def _compute_flash_color(
        self, tint_state: TintState, effect_time: float, render_tick: float, style: RenderStyle
    ) -> Color:
        """Return the color of the running flash effect or, if there is none, of the invulnerability pulse."""
        flash_alpha = tint_state.flash_color >> 24
        flash_strength = compute_flash_strength(tint_state, effect_time) * flash_alpha / 255 * style.flash_intensity
        if flash_strength:
            flash_color = scale_brightness(unpack_color(tint_state.flash_color), tint_state.flash_boost)
            return scale_alpha(flash_color, flash_strength)
        is_invulnerable = render_tick < self._state.units.records[PLAYER_SLOT].invulnerable_until_tick
        pulse_strength = (0.45 + 0.25 * math.sin(render_tick * 0.3)) * is_invulnerable
        return scale_alpha(scale_brightness(SPIRIT_COLOR, 1.5), pulse_strength)

    def _draw_dash_trail(self, canvas: Canvas, sprite_name: str, aim_angle: float, render_tick: float) -> None:
        for tick, position in self._dash_trail:
            if tick % 2 and (opacity := 1 - (render_tick - tick) / _TRAIL_TICKS) > 0:
                canvas.draw_animated_sprite(
                    sprite_name, position.real, position.imag, PLAYER_SPRITE_RADIUS, 0,
                    heading=aim_angle, flash_color=scale_brightness(SPIRIT_COLOR, 1.6), opacity=0.4 * opacity,
                )  # fmt: skip

    def _draw_rings(self, canvas: Canvas, render_tick: float) -> None:
        player = self._state.player
        for start_angle in (render_tick * 0.02, render_tick * 0.02 + math.pi):
            canvas.draw_ring(
                0, 0, 31, 1.4, scale_alpha(SPIRIT_COLOR, 0.8), start_angle=start_angle, sweep_angle=2.6, glow=7
            )
        if render_tick < player.dash_ready_tick:
            cooldown_ticks = max(player.dash_ready_tick - player.last_dash_tick, 1)
            progress = (render_tick - player.last_dash_tick) / cooldown_ticks
            color = scale_alpha(SPIRIT_COLOR, 0.75)
            start_angle = math.pi / 2 + 0.7 * progress
            canvas.draw_ring(0, 0, 37, 2.5, color, start_angle=start_angle, sweep_angle=-1.4 * progress)
        if player.charge_fraction > 0:
            canvas.draw_ring(0, 0, 50, 1, scale_alpha(GOLD_COLOR, 0.35))
            canvas.draw_ring(0, 0, 50, 3.5, GOLD_COLOR, sweep_angle=math.tau * player.charge_fraction, glow=9)

    def _draw_wands(self, canvas: Canvas, aim_angle: float, render_tick: float, style: RenderStyle) -> None:
        for wand_index in self._get_equipped_wands():
            color = style.palette.element_colors[self._element_by_wand.get(wand_index, Element.ARCANE)]
            offset = self._compute_wand_offset(wand_index, aim_angle, render_tick)
            recoil = self._compute_recoil(wand_index, render_tick)
            canvas.draw_animated_sprite(
                "wand", offset.real, offset.imag, _WAND_SPRITE_RADIUS, render_tick * DT,
                heading=aim_angle, windup=recoil, accent_color=color,
            )  # fmt: skip
