"""Determines which stats affect an emission. Tooltips hide the others, and diagnostics warn about modifying them."""

from collections.abc import Callable

from game.content.emissions import Emission
from game.content.enums import AreaShape, EmissionForm, Status
from game.content.motions import get_motion_properties

_HIT_STATS = (
    *(status.key for status in Status),
    *("element", "crit_chance", "crit_damage", "armor_pierce", "knockback", "status_time"),
    *("exploit", "execute", "ambush", "leech", "siphon", "bounty"),
)


def find_unused_stats(emission: Emission, get_stat: Callable[[str], float]) -> set[str]:
    """Return the names of the stats that have no effect on `emission`. `get_stat` returns a stat's value by name."""
    form = emission.form
    motion = get_motion_properties(get_stat("motion"))
    is_bullet = form is EmissionForm.BULLET
    is_zone = form is EmissionForm.ZONE
    is_chain = form is EmissionForm.CHAIN
    is_area = form in (EmissionForm.BLAST, EmissionForm.BEAM, EmissionForm.ZONE)
    area_shape = AreaShape.RECTANGLE if form is EmissionForm.BEAM else emission.outline
    collides = is_bullet and motion.collides
    explodes = get_stat("blast") > 0
    orbits = is_bullet and motion.is_orbiting
    can_hit = (collides or is_area or is_chain or explodes) and not emission.friends
    bounces = (collides or is_chain) and get_stat("bounce") >= 1
    relevance = {
        _HIT_STATS: can_hit,
        ("damage", "multiplier", "boost"): can_hit or form is EmissionForm.SUMMON,
        ("speed", "motion", "homing", "ricochet"): is_bullet,
        ("accel", "momentum", "split"): collides,
        ("radius",): collides or (is_area and area_shape is not AreaShape.FAN),
        ("life",): collides or is_zone or form is EmissionForm.SUMMON,
        ("growth", "ramp"): collides or is_zone,
        ("spin",): is_bullet or (is_zone and area_shape is not AreaShape.CIRCLE),
        ("sway",): is_bullet and motion.uses_sway,
        ("orbit_radius",): orbits,
        ("homing_range",): is_bullet and get_stat("homing") > 0,
        ("timer",): is_bullet or is_zone or form is EmissionForm.SUMMON,
        ("pierce",): collides or is_area or explodes,
        ("pierce_damage",): collides and get_stat("pierce") >= 1,
        ("bounce",): collides or is_chain,
        ("bounce_range", "bounce_damage"): bounces,
        ("bounce_speed",): is_bullet and (bounces or get_stat("ricochet") >= 1),
        ("area",): is_area or explodes or orbits,
        ("length",): is_chain or (is_area and area_shape is not AreaShape.CIRCLE),
        ("arc",): is_area and area_shape is AreaShape.FAN,
        ("interval",): is_zone,
        ("targets",): is_area or explodes,
        ("arming", "ward"): is_area or explodes,
        ("heal", "barrier"): emission.friends,
    }
    return {name for names, is_relevant in relevance.items() if not is_relevant for name in names}
