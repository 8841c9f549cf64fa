"""Processes this tick's impacts: knockback, splits, follow-up emissions, payloads, kill effects and procs."""

from game.content.enums import ProcEvent, TriggerEvent
from game.core.kernel_functions import kernel_function
from game.core.records import INVALID_INDEX, Table
from game.core.rng import hash_uniform
from game.jit.decorators import kernel
from game.jit.simd import count_trailing_zeros
from game.sim.battle import Battle
from game.sim.procs import fire_procs
from game.state.battle_state import BattleState
from game.state.clock import Clock, LimitWarning, set_limit_warning
from game.state.damage_stats import PROC_SOURCE_GROUP, get_source_group
from game.state.player import WandState
from game.state.pools import Pool
from game.state.queues import Cast, Impact, Volley, VolleyOrigin, enqueue_cast, enqueue_volley
from game.state.stat_blocks import MAX_PAYLOAD_DEPTH, StatBlock
from game.state.units import PLAYER_SLOT, LifecycleState, Unit

MAX_KNOCKBACK_SPEED = 900.0
SHARD_DAMAGE_MULTIPLIER = 0.5

_HIT_FLAG = 1 << TriggerEvent.HIT
_END_FLAG = 1 << TriggerEvent.END
_KILL_FLAG = 1 << TriggerEvent.KILL
_CRIT_FLAG = 1 << TriggerEvent.CRIT
_ON_HIT_SALT, _ON_END_SALT, _LEECH_SALT, _BOUNTY_SALT = -3, -4, -5, -6  # distinct from the salts in damage.py


def fire_triggers(battle: Battle) -> None:
    _fire_triggers(battle.state)


@kernel
def _fire_triggers(state: BattleState) -> None:
    impacts = state.impacts
    blocks = state.stat_blocks.records
    units = state.units.records
    clock = state.clock
    for index in range(impacts.header.count):
        impact = impacts.records[index]
        block = blocks[impact.block_index]
        trigger_mask = impact.trigger_mask
        if trigger_mask & _HIT_FLAG and block.knockback:
            _apply_knockback(units[impact.target_slot], impact, block.knockback)
        if impact.should_split or block.on_hit != INVALID_INDEX or trigger_mask & block.trigger_mask:
            target_handle = INVALID_INDEX if impact.target_slot == INVALID_INDEX else units[impact.target_slot].handle
            _enqueue_follow_ups(impact, block, blocks, state.volleys[block.side], target_handle, clock)
            _enqueue_payloads(impact, block, state.payloads, target_handle, clock)
        if trigger_mask & _HIT_FLAG and get_source_group(block.source_id) < PROC_SOURCE_GROUP:
            if trigger_mask & _KILL_FLAG:
                _apply_kill_effects(impact, block, units, state.spell_vm.wands[get_source_group(block.source_id)])
            if state.procs.header.count and block.depth < MAX_PAYLOAD_DEPTH:
                proc_event_mask = (
                    1 << ProcEvent.HIT
                    | int(trigger_mask & _KILL_FLAG != 0) << ProcEvent.KILL
                    | int(trigger_mask & _CRIT_FLAG != 0) << ProcEvent.CRIT
                )
                fire_procs(
                    state.procs,
                    state.payloads,
                    clock,
                    proc_event_mask,
                    impact.rng_key,
                    units[impact.target_slot],
                    impact.dx,
                    impact.dy,
                    state.player.power,
                    block.depth + 1,
                )
    impacts.header.count = 0


@kernel_function
def _apply_knockback(unit: Unit, impact: Impact, speed: float) -> None:
    knockback_x = unit.knockback_x + impact.dx * speed * unit.knockback_scale
    knockback_y = unit.knockback_y + impact.dy * speed * unit.knockback_scale
    unit.knockback_x = min(max(knockback_x, -MAX_KNOCKBACK_SPEED), MAX_KNOCKBACK_SPEED)
    unit.knockback_y = min(max(knockback_y, -MAX_KNOCKBACK_SPEED), MAX_KNOCKBACK_SPEED)


@kernel_function
def _enqueue_follow_ups(
    impact: Impact, block: StatBlock, blocks: Table[StatBlock], volleys: Pool[Volley], target_handle: int, clock: Clock
) -> None:
    has_hit = impact.trigger_mask & _HIT_FLAG != 0
    has_ended = impact.trigger_mask & _END_FLAG != 0
    if has_hit and impact.should_split:
        shards = _enqueue_follow_up(volleys, clock, impact, impact.block_index, VolleyOrigin.SPLIT, target_handle)
        shards.multiplier *= SHARD_DAMAGE_MULTIPLIER
    if has_ended and block.blast > 0:
        _enqueue_follow_up(volleys, clock, impact, impact.block_index, VolleyOrigin.BURST, INVALID_INDEX)
    if has_hit and _should_fire_follow_up(blocks, block.on_hit, impact.rng_key, _ON_HIT_SALT):
        _enqueue_follow_up(volleys, clock, impact, block.on_hit, VolleyOrigin.ACTION, target_handle)
    if has_ended and _should_fire_follow_up(blocks, block.on_end, impact.rng_key, _ON_END_SALT):
        _enqueue_follow_up(volleys, clock, impact, block.on_end, VolleyOrigin.ACTION, target_handle)


@kernel_function
def _should_fire_follow_up(blocks: Table[StatBlock], block_index: int, rng_key: int, salt: int) -> bool:
    return block_index != INVALID_INDEX and hash_uniform(rng_key, salt) < blocks[block_index].chance


@kernel_function
def _enqueue_follow_up(
    volleys: Pool[Volley], clock: Clock, impact: Impact, block_index: int, origin: int, ignored_handle: int
) -> Volley:
    volley = enqueue_volley(volleys, clock, block_index, impact.x, impact.y, impact.dx, impact.dy)
    volley.due_tick = clock.tick + 1
    volley.origin = origin
    volley.ignored_handle = ignored_handle
    volley.multiplier = impact.multiplier
    return volley


@kernel_function
def _enqueue_payloads(impact: Impact, block: StatBlock, payloads: Pool[Cast], target_handle: int, clock: Clock) -> None:
    trigger_mask = impact.trigger_mask & block.trigger_mask
    while trigger_mask:
        address = block.payload_addresses[count_trailing_zeros(trigger_mask)]
        trigger_mask &= trigger_mask - 1
        if address != INVALID_INDEX and block.depth >= MAX_PAYLOAD_DEPTH:
            set_limit_warning(clock, LimitWarning.DEPTH_EXCEEDED)
        elif address != INVALID_INDEX:
            cast = enqueue_cast(payloads, clock, impact.x, impact.y, impact.dx, impact.dy)
            cast.program_address = address
            cast.wand_index = get_source_group(block.source_id)
            cast.target_handle = target_handle
            cast.power = block.caster_power
            cast.depth = block.depth + 1


@kernel_function
def _apply_kill_effects(impact: Impact, block: StatBlock, units: Table[Unit], wand: WandState) -> None:
    player_unit = units[PLAYER_SLOT]
    if hash_uniform(impact.rng_key, _LEECH_SALT) < block.leech and player_unit.lifecycle == LifecycleState.ACTIVE:
        player_unit.health = min(player_unit.health + 1, player_unit.max_health)
    if hash_uniform(impact.rng_key, _BOUNTY_SALT) < block.bounty:
        units[impact.target_slot].gold_reward += 1
    wand.mana = min(wand.mana + block.siphon, wand.mana_capacity)
