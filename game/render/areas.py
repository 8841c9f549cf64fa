"""The instance format of zones, telegraphs, unit indicators and lightning."""

from enum import IntEnum

from game.content.enums import AreaShape
from game.core.kernel_functions import kernel_function
from game.core.records import Record, f32, get_dtype, i32, u32
from game.state.pools import Pool


class AreaInstance(Record):
    """An instance for the programs `zone`, `indicator` and `lightning`."""

    x: f32
    y: f32
    heading: f32
    radius: f32
    length: f32
    arc: f32
    progress: f32  # 0 to 1
    seed: f32
    color: u32  # packed
    area_shape: i32  # an `AreaShape`
    style: i32  # a `ZoneStyle` or `IndicatorStyle`, depending on the program


AREA_DTYPE = get_dtype(AreaInstance)
LIGHTNING_SEGMENT_COUNT = 8
"""The number of segments in each of the two strands of a lightning arc."""
LIGHTNING_QUAD_COUNT = 2 * LIGHTNING_SEGMENT_COUNT


class ZoneStyle(IntEnum):
    """The styles of zone.frag."""

    PERSISTENT = 0
    BLAST = 1
    BEAM = 2


class IndicatorStyle(IntEnum):
    """The styles of indicator.frag."""

    WARNING = 0  # an area that fills up until it activates
    HAZARD = 1  # an active hostile area
    LANDING = 2
    AIM = 3
    SPAWN = 4
    ELITE = 5
    ALLY = 6
    BARRIER = 7
    GUARD = 8
    HEALTH_BAR = 9


@kernel_function
def add_area(
    areas: Pool[AreaInstance], style: int, x: f32, y: f32, heading: f32, radius: f32, color: int, progress: f32
) -> AreaInstance:
    """Append a circle and return it for further setup. On overflow, it returns the pool's last record, never drawn."""
    area = areas.records[areas.header.count]
    areas.header.count += areas.header.count < len(areas.records) - 1
    area.style = style
    area.area_shape = AreaShape.CIRCLE.value
    area.color = color
    area.progress = progress
    area.x, area.y = x, y
    area.heading = heading
    area.radius = radius
    area.length = area.arc = area.seed = 0
    return area
