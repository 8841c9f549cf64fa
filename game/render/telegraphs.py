"""Telegraphs of hostile skills during their wind-up. Lobs and arming zones have their own, after the skill fires."""

import math

from game.content.enums import Aim, AreaShape, EmissionForm, TargetingMode
from game.content.model import ContentModel
from game.content.motions import get_motion_properties
from game.content.units import Skill
from game.core.deterministic_math import normalize_vector
from game.core.kernel_functions import kernel_function
from game.core.records import Record, Table, build_table, f32, flag, i32
from game.render.areas import AreaInstance, IndicatorStyle, add_area
from game.sim.skills import BLINK_CLEARANCE
from game.sim.volleys import compute_spread_angle
from game.state.pools import Pool
from game.state.units import Unit

_AIM_LINE_HALF_WIDTH = 6.0


class TelegraphSpec(Record):
    """The telegraph geometry of one skill."""

    aim_length: f32  # 0 for no aim line
    is_lunge: flag
    blink_distance: f32
    area_count: i32  # the number of warning areas, which the fields below describe
    spread: f32
    offset: f32
    is_at_target: flag
    area_shape: i32
    radius: f32
    length: f32
    arc: f32


def build_telegraph_specs(model: ContentModel) -> Table[TelegraphSpec]:
    return build_table(TelegraphSpec, map(_get_telegraph_fields, model.skill_definitions))


@kernel_function
def add_telegraphs(
    areas: Pool[AreaInstance], spec: TelegraphSpec, unit: Unit, x: float, y: float, render_tick: float, color: int
) -> None:
    """Add the telegraphs of `unit`, which is winding up a skill and is drawn at (`x`, `y`)."""
    dx, dy, distance = normalize_vector(unit.aim_x - x, unit.aim_y - y)
    heading = math.atan2(dy, dx)
    progress = (render_tick - unit.wind_up_start_tick) / max(unit.fire_tick - unit.wind_up_start_tick, 1)
    origin_distance = (
        distance if spec.is_at_target else min(spec.blink_distance, max(distance - unit.radius - BLINK_CLEARANCE, 0))
    )
    origin_x, origin_y = x + dx * origin_distance, y + dy * origin_distance
    for area_index in range(spec.area_count):
        area_heading = heading + compute_spread_angle(area_index, spec.area_count, spec.spread)
        area = add_area(areas, IndicatorStyle.WARNING, origin_x, origin_y, area_heading, spec.radius, color, progress)
        area.x += spec.offset * math.cos(area_heading)
        area.y += spec.offset * math.sin(area_heading)
        area.area_shape = spec.area_shape
        area.length = spec.length
        area.arc = spec.arc
    if spec.aim_length > 0:
        half_width = unit.radius if spec.is_lunge else _AIM_LINE_HALF_WIDTH
        aim_line = add_area(areas, IndicatorStyle.AIM, x, y, heading, half_width, color, progress)
        aim_line.area_shape = AreaShape.RECTANGLE.value
        aim_line.length = spec.aim_length


def _get_telegraph_fields(skill: Skill) -> dict[str, object]:
    fields = dict.fromkeys(TelegraphSpec.__annotations__, 0.0)
    fields |= {
        "aim_length": _compute_aim_length(skill),
        "is_lunge": skill.lunge_speed > 0,
        "blink_distance": skill.blink,
    }
    emission = skill.fires
    if (
        not emission
        or emission.form not in (EmissionForm.BLAST, EmissionForm.ZONE)
        or emission.friends
        or emission.get_stat("arming")
    ):
        return {**fields}
    count = int(emission.get_stat("count"))
    area_scale = emission.get_stat("area")
    return fields | {
        "area_count": count * (emission.get_stat("aim") != Aim.RANDOM),
        "spread": emission.get_stat("spread"),
        "offset": emission.get_stat("offset"),
        "is_at_target": emission.get_stat("aim") == Aim.AT_TARGET,
        "area_shape": emission.outline,
        "radius": emission.get_stat("radius") * area_scale,
        "length": emission.get_stat("length") * area_scale,
        "arc": emission.get_stat("arc"),
    }


def _compute_aim_length(skill: Skill) -> float:
    if skill.lunge_speed > 0:
        return skill.lunge_speed * skill.lunge_time
    emission = skill.fires
    if not emission or skill.friends or skill.target is TargetingMode.NONE or emission.get_stat("aim") != Aim.FORWARD:
        return 0
    if emission.form is EmissionForm.BEAM:
        return emission.get_stat("length")
    is_aimed = (
        emission.form is EmissionForm.BULLET
        and not get_motion_properties(emission.get_stat("motion")).is_ballistic
        and emission.get_stat("spread") < math.pi
    )
    return min(skill.range, 0.7 * emission.get_stat("speed")) if is_aimed else 0
