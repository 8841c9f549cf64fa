"""The unit inspector: debug overlays for the battle, and the state of the selected unit."""

import numpy as np
from slimgui import imgui

from game.content.enums import Status
from game.core.deterministic_math import DT, NEVER
from game.core.records import INVALID_INDEX, get_dtype
from game.devtools import wireframes
from game.devtools.session import DevSession, DevTool
from game.devtools.widgets import draw_progress_bar, draw_property_table, draw_table_row, draw_wrapped_text, open_table
from game.sim.battle import Battle
from game.state.units import MAX_STATUSES, SLOT_MASK, AiState, LifecycleState, Side, Unit
from game.ui.widgets import theme
from game.ui.widgets.input_state import Point
from gpu.draw_list import DrawList

_OVERLAYS = {
    "Grid": wireframes.draw_grid,
    "Hitboxes": wireframes.draw_hitboxes,
    "Homing locks": wireframes.draw_homing_locks,
}
_PICK_RADIUS = 24


class UnitInspector(DevTool):
    title = "Inspector"
    initial_geometry = (0, 0.5, 310, 500)

    def __init__(self, session: DevSession) -> None:
        super().__init__(session)
        self.enabled_overlays = dict.fromkeys(_OVERLAYS, False)
        self._selection: tuple[Battle, int] | None = None

    @property
    def selected_unit(self) -> Unit | None:
        """The unit that was last clicked, or None if it is no longer active in the current battle."""
        if self._selection is None or self._selection[0] is not self.session.battle:
            return None
        battle, handle = self._selection
        unit = battle.state.units.records[handle & SLOT_MASK]
        return unit if unit.handle == handle and unit.lifecycle == LifecycleState.ACTIVE else None

    def draw_overlay(self, frame: DrawList, battle: Battle) -> None:
        assert self.session.screen
        alpha = self.session.screen.controller.timestep.alpha
        for name, draw_debug_shapes in _OVERLAYS.items():
            if self.enabled_overlays[name]:
                draw_debug_shapes(frame.scene, battle.state, alpha)
        if (unit := self.selected_unit) is not None:
            position = wireframes.interpolate_unit_positions(unit, alpha)
            wireframes.draw_wireframes(frame.scene, theme.FOCUS, *position, radius=unit.radius + np.array([8, 9, 14]))
            if unit.skill_index != INVALID_INDEX:
                wireframes.draw_wireframes(frame.scene, theme.FOCUS, *position, end=(unit.aim_x, unit.aim_y))

    def draw(self) -> None:
        for name in _OVERLAYS:
            _, self.enabled_overlays[name] = imgui.checkbox(name, self.enabled_overlays[name])
            imgui.same_line()
        imgui.new_line()
        if (battle := self.session.require_battle()) is None:
            return
        if point := self.session.get_clicked_position():
            self._pick_unit(battle, point)
        if (unit := self.selected_unit) is None:
            draw_wrapped_text("Click a unit to inspect it.")
            return
        _draw_state(battle, unit)
        _draw_statuses(battle, unit)
        _draw_skills(battle, unit)
        if imgui.collapsing_header("Every field")[0]:
            draw_property_table("fields", {name: getattr(unit, name) for name in get_dtype(Unit).names or ()})

    def _pick_unit(self, battle: Battle, point: Point) -> None:
        units = battle.state.units.get_live_records()
        distances = np.hypot(units["x"] - point[0], units["y"] - point[1]) - units["radius"]
        distances[units["lifecycle"] != LifecycleState.ACTIVE] = np.inf
        if distances.min() < _PICK_RADIUS:
            self._selection = battle, int(units["handle"][distances.argmin()])


def describe_skill_stage(unit: Unit, tick: int) -> str:
    if unit.skill_index != INVALID_INDEX:
        return f"winding up, {_format_remaining_time(unit.fire_tick, tick)}"
    for stage, end_tick in (
        ("lunging", unit.lunge_end_tick),
        ("rooted", unit.root_end_tick),
        ("waiting", unit.next_action_tick),
    ):
        if tick < end_tick < NEVER:
            return f"{stage}, {_format_remaining_time(end_tick, tick)}"
    return "choosing" if unit.skill_count else "no skills"


def _draw_state(battle: Battle, unit: Unit) -> None:
    kind, elite = battle.model.unit_variants[unit.kind]
    imgui.separator_text(f"{kind.id}{f' ({elite.id})' if elite else ''}, slot {unit.handle & SLOT_MASK}")
    draw_progress_bar(unit.health / unit.max_health, f"{unit.health:,.5g} of {unit.max_health:,.5g} health")
    properties = {
        "State": AiState(unit.ai_state).name.lower() + (", charmed" if unit.is_charmed else ""),
        "Skill stage": describe_skill_stage(unit, battle.tick),
        "Side": Side(unit.side).name.lower(),
        "Position": f"{unit.x:.0f}, {unit.y:.0f}",
        "Velocity": f"{unit.vx:.0f}, {unit.vy:.0f}",
        "Target": "none" if unit.target_slot == INVALID_INDEX else f"slot {unit.target_slot}",
        "Armour, barrier": f"{unit.armor * unit.armor_multiplier:.0f}, {unit.barrier:.0f}",
        "Hits taken": unit.hit_count,
    }
    draw_property_table("state", properties | ({"Phase": unit.phase + 1} if kind.phases else {}), (1, 1.2))


def _draw_statuses(battle: Battle, unit: Unit) -> None:
    first_index = (unit.handle & SLOT_MASK) * MAX_STATUSES
    imgui.separator_text(f"Statuses: {unit.status_count} of {MAX_STATUSES}")
    with open_table("statuses", 1, 0.5, 0.7) as is_visible:
        for status in battle.state.statuses[first_index : first_index + unit.status_count] if is_visible else ():
            remaining_time = _format_remaining_time(status.end_tick, battle.tick)
            draw_table_row(Status(status.status).key, f"× {status.stack_count}", remaining_time)


def _draw_skills(battle: Battle, unit: Unit) -> None:
    imgui.separator_text(f"Skills: {unit.skill_count}")
    with open_table("skills", 1.5, 1) as is_visible:
        skill_indices = range(unit.first_skill_index, unit.first_skill_index + unit.skill_count)
        for index, skill_index in enumerate(skill_indices if is_visible else ()):
            skill = battle.model.skill_definitions[skill_index]
            ready_tick = unit.skill_ready_ticks[index]
            draw_table_row(skill.fires.pattern or skill.fires.unit or skill.fires.form.key if skill.fires else "move")
            imgui.table_next_column()
            if skill_index == unit.skill_index:
                wind_up_ticks = max(unit.fire_tick - unit.wind_up_start_tick, 1)
                draw_progress_bar((battle.tick - unit.wind_up_start_tick) / wind_up_ticks, "winding up")
            elif skill.on_death or skill.phase not in (None, unit.phase):
                imgui.text_disabled("on death" if skill.on_death else "other phase")
            elif ready_tick <= battle.tick:
                imgui.text("ready")
            else:
                imgui.text(f"in {_format_remaining_time(ready_tick, battle.tick)}")


def _format_remaining_time(end_tick: int, tick: int) -> str:
    return f"{(end_tick - tick) * DT:.2f} s"
