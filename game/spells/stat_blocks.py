"""Applies modifiers, creates the stat block that an action's bullets share, and estimates an action's output."""

from game.content.enums import EmissionForm, Status, TriggerEvent
from game.content.motions import can_collide
from game.content.stat_sets import BULLET_COLUMNS
from game.content.stats import STAT_COUNT
from game.content.tables import SpellTables, StatModifier
from game.core.kernel_functions import kernel_function
from game.core.records import INVALID_INDEX, to_f32
from game.state.player import PlayerState
from game.state.queues import Cast
from game.state.stat_blocks import StatBlock, StatBlockPool
from game.state.units import Side

HOSTILE_RESERVE_DIVISOR = 8
"""One in this many stat blocks is reserved for the hostile side."""
AREA_SPAWN_COST = 8
"""The spawn budget that an area, chain or summon consumes, in bullets."""
ESTIMATED_AREA_HITS = 4
"""The number of targets that an area is assumed to hit, when computing a trigger's mana cost."""

_STATUS_COUNT = len(Status)
_TRIGGER_EVENT_COUNT = len(TriggerEvent)
_DAMAGE_COLUMN = BULLET_COLUMNS.index_by_name["damage"]
_ONE = to_f32(1)


@kernel_function
def apply_modifier(accumulator: StatModifier, modifier: StatModifier, strength: float) -> None:
    """Compose `modifier`, scaled by `strength`, into `accumulator`.

    Shifts and scales above 1 grow linearly with `strength`, scales below 1 approach 0, and replacements (scale 0) are
    unaffected.
    """
    if strength <= 0:
        return
    accumulator.mark_mask |= modifier.mark_mask
    accumulator.multicast_count += int(modifier.multicast_count * strength)
    amount = to_f32(strength)
    scales, shifts = modifier.scale, modifier.shift
    total_scales, total_shifts = accumulator.scale, accumulator.shift
    for column in range(STAT_COUNT):
        scale, shift = scales[column], shifts[column]
        if amount != _ONE and scale != 0:
            scale = _ONE + (scale - _ONE) * amount if scale >= _ONE else scale / (scale + (_ONE - scale) * amount)
            shift *= amount
        total_scales[column] = min(total_scales[column] * scale, to_f32(1e9))
        total_shifts[column] = total_shifts[column] * scale + shift


@kernel_function
def create_stat_block(
    spell_tables: SpellTables,
    blocks: StatBlockPool,
    player: PlayerState,
    cast: Cast,
    root_index: int,
    modifier: StatModifier,
    damage_multiplier: float,
) -> int:
    """Create a stat block for the emission `root_index` and for each of its follow-ups.

    Returns the index of the root's block, or INVALID_INDEX if the pool has too few free blocks.
    """
    tree_size = spell_tables.emissions[root_index].tree_size
    header = blocks.header
    limits = spell_tables.stat_limits
    reserved_count = len(blocks.records) // HOSTILE_RESERVE_DIVISOR if cast.side == Side.FRIENDLY else 0
    if header.free_count < tree_size + reserved_count:
        return INVALID_INDEX
    # Each emission of the tree gets the block `free_list[free_list_offset - emission_index]`.
    free_list_offset = header.free_count - 1 + root_index
    header.free_count -= tree_size
    header.recent_allocation_count += tree_size
    for emission_index in range(root_index, root_index + tree_size):
        emission = spell_tables.emissions[emission_index]
        block_index = blocks.free_list[free_list_offset - emission_index]
        header.count = max(header.count, block_index + 1)
        block = blocks.records[block_index]
        base_stats = emission.base_stats
        for column in range(STAT_COUNT):
            modified = base_stats[column] * modifier.scale[column] + modifier.shift[column]
            value = modified if emission_index == root_index or limits.is_inherited[column] else base_stats[column]
            clamped = min(max(value, limits.min_values[column]), limits.max_values[column])
            blocks.stat_matrix[block_index, column] = clamped
        added_damage = modifier.shift[_DAMAGE_COLUMN] + cast.added_damage
        block.damage = max(base_stats[_DAMAGE_COLUMN] + added_damage * emission.damage_coefficient, 0)
        block.caster_power = cast.power
        element_power = _get_element_power(player, int(block.element)) if cast.wand_index != INVALID_INDEX else 1.0
        block.damage_scale = block.multiplier * (1 + block.boost) * damage_multiplier * cast.power * element_power
        block.scaled_damage = block.damage * block.damage_scale
        block.status_mask = 0
        for status in range(_STATUS_COUNT):
            block.status_mask |= int(blocks.stat_matrix[block_index, status] > 0) << status
        for trigger_event in range(_TRIGGER_EVENT_COUNT):
            block.payload_addresses[trigger_event] = INVALID_INDEX
        block.on_hit = (
            INVALID_INDEX if emission.on_hit == INVALID_INDEX else blocks.free_list[free_list_offset - emission.on_hit]
        )
        block.on_end = (
            INVALID_INDEX if emission.on_end == INVALID_INDEX else blocks.free_list[free_list_offset - emission.on_end]
        )
        is_last = emission_index + 1 == root_index + tree_size
        block.next_sibling_index = INVALID_INDEX if is_last else blocks.free_list[free_list_offset - emission_index - 1]
        block.trigger_mask = int(block.on_end != INVALID_INDEX or block.blast > 0) << TriggerEvent.END
        block.emission = emission_index
        block.source_id = cast.source_id
        block.mark_mask = modifier.mark_mask
        block.side = cast.side
        block.depth = cast.depth
        block.spawn_id = emission.spawn_id
        block.chance = emission.chance
        block.form = emission.form
        block.area_shape = emission.area_shape
        block.follows_caster = emission.follows_caster
        block.is_aura = emission.is_aura
        block.targets_allies = emission.targets_allies
    return blocks.free_list[free_list_offset - root_index]


@kernel_function
def _get_element_power(player: PlayerState, element: int) -> float:
    powers = (
        player.physical_power,
        player.fire_power,
        player.frost_power,
        player.storm_power,
        player.venom_power,
        player.arcane_power,
    )
    return powers[element]


@kernel_function
def get_volley_size(block: StatBlock) -> int:
    return min(int(block.count) * int(block.copies), 1024)


@kernel_function
def get_spawn_cost(block: StatBlock) -> int:
    """Return the spawn budget consumed by each object that `block` fires."""
    return 1 if block.form == EmissionForm.BULLET else AREA_SPAWN_COST


@kernel_function
def estimate_max_bullets(block: StatBlock) -> float:
    """Return the maximum number of objects that one action spawns, including echoes and shards."""
    shard_count = int(block.split) if block.form == EmissionForm.BULLET else 0
    return float(get_volley_size(block) * (1 + int(block.echo)) * (1 + shard_count))


@kernel_function
def estimate_max_triggers(block: StatBlock, trigger_event: int) -> float:
    """Estimate the maximum number of times that `trigger_event` can occur for one action."""
    is_persistent = (
        block.form == EmissionForm.BULLET or block.form == EmissionForm.ZONE or block.form == EmissionForm.SUMMON
    )
    if block.form == EmissionForm.BULLET:
        hit_count = 1.0 + int(block.pierce) + int(block.bounce) if can_collide(int(block.motion)) else 0.0
    elif block.form == EmissionForm.CHAIN:
        hit_count = 1.0 + int(block.bounce)
    elif block.form == EmissionForm.SUMMON or block.targets_allies:
        hit_count = 0.0
    else:
        pulse_count = 1.0 + int(block.life / block.interval) if is_persistent else 1.0
        hit_count = min(block.targets + block.pierce, ESTIMATED_AREA_HITS) * pulse_count
    hit_count += ESTIMATED_AREA_HITS if block.blast > 0 and not block.targets_allies else 0
    if trigger_event == TriggerEvent.END:
        trigger_count = 1.0
    elif trigger_event == TriggerEvent.TIMER:
        trigger_count = float(int(block.life / block.timer + 1e-3)) if is_persistent else 0.0
    elif trigger_event == TriggerEvent.BOUNCE:
        can_bounce = block.form == EmissionForm.BULLET or block.form == EmissionForm.CHAIN
        trigger_count = float(int(block.bounce) + int(block.ricochet)) if can_bounce else 0.0
    else:
        trigger_count = hit_count
    return trigger_count * estimate_max_bullets(block)


@kernel_function
def estimate_max_follow_ups(blocks: StatBlockPool, block: StatBlock) -> float:
    """Estimate the maximum number of objects that the `on_hit` and `on_end` follow-ups of `block` spawn."""
    bullet_count = 0.0
    for trigger_event in range(TriggerEvent.END + 1):
        follow_up = block.on_end if trigger_event == TriggerEvent.END else block.on_hit
        if follow_up != INVALID_INDEX:
            trigger_count = estimate_max_triggers(block, trigger_event)
            bullet_count += trigger_count * estimate_max_bullets(blocks.records[follow_up])
    return bullet_count
