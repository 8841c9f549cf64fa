"""Loads a compiled wand into the VM, and computes the cost of each trigger by a dry run of its body."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from game.content.model import ContentModel
from game.content.stat_sets import BULLET_COLUMNS, StatSet
from game.core.records import INVALID_INDEX, allocate_record, copy_records, set_fields
from game.spells.compiler import SpellProgram
from game.spells.vm import run_casts
from game.state.battle_state import TEST_ARENA_SIZE, BattleCapacity, BattleState
from game.state.player import WandState
from game.state.spell_vm import OPS_PER_CPU, SpellOp, get_program_address
from game.state.units import DISTANT_PAST_TICK

_SANDBOX_CAPACITY = BattleCapacity(
    friendly_bullets=2048 * 8, hostile_bullets=16, units=1, spawns_per_tick=512, zones=16, trace_steps=8192
)


class WorstCaseCost(NamedTuple):
    """The cost of one cast or payload in which every `if` condition is true."""

    op_count: int
    mana_cost: float
    delay: float
    bullet_count: float
    """Includes the bullets of payloads."""


def load_wand(
    model: ContentModel,
    state: BattleState,
    wand_index: int,
    program: SpellProgram,
    passive_modifiers: Sequence[StatSet] = (),
) -> WorstCaseCost:
    """Load `program` at `wand_index` with full mana, and return the worst-case cost of one cast.

    `passive_modifiers` come from the player's character and relics, and apply to everything that the wand fires.
    """
    core = program.layout.core
    player = state.player
    start_address = get_program_address(wand_index)
    copy_records(state.spell_vm.wands, wand_index, allocate_record(WandState))
    scale, shift = BULLET_COLUMNS.combine_modifiers([core.changes, *passive_modifiers])
    mana_capacity = core.mana * player.mana_capacity
    set_fields(
        state.spell_vm.wands[wand_index],
        scale=scale,
        shift=shift,
        program_address=start_address,
        last_cast_tick=DISTANT_PAST_TICK,
        base_delay=core.delay,
        mana_capacity=mana_capacity,
        mana=mana_capacity,
        mana_regen=core.regen * player.mana_regen,
        op_limit=max(core.cpu_limit + int(player.cpu_limit), 1) * OPS_PER_CPU,
        dash_power=core.dash,
        hurt_power=core.hurt,
        moving_bonus=core.moving,
        charge_power=core.charge,
    )

    code = state.spell_vm.code[start_address : start_address + len(program.code)]
    copy_records(code, slice(None), program.code)
    code["jump_address"][code["jump_address"] != INVALID_INDEX] += start_address
    # Measure inner triggers first, because the cost of an outer body includes them.
    for index in (code["op"] == SpellOp.TRIGGER).nonzero()[0][::-1]:
        body_cost = _measure_worst_case(model, state, wand_index, start_address + index + 1)
        set_fields(
            code[index],
            body_mana=body_cost.mana_cost,
            body_delay=body_cost.delay,
            body_bullet_count=body_cost.bullet_count,
        )
    return _measure_worst_case(model, state, wand_index, start_address)


def dry_run_cast(
    model: ContentModel, state: BattleState, wand_index: int, address: int, *, should_pay_mana: bool = False
) -> BattleState:
    """Run the cast or payload at `address` in a sandbox, with every `if` condition true.

    Returns the sandbox, whose trace and volleys hold the result until the next call overwrites them.
    """
    sandbox = _get_sandbox_state(model)
    code_range = slice(get_program_address(wand_index), get_program_address(wand_index + 1))
    copy_records(sandbox.spell_vm.code, code_range, state.spell_vm.code[code_range])
    copy_records(sandbox.spell_vm.wands, wand_index, state.spell_vm.wands[wand_index])
    sandbox.stat_blocks.header.free_count = len(sandbox.stat_blocks.records)
    sandbox.casts.header.count = 1
    sandbox.volleys[0].header.count = sandbox.spell_vm.trace.header.count = 0
    set_fields(
        sandbox.casts.records[0],
        program_address=address,
        wand_index=wand_index,
        caster_handle=INVALID_INDEX,
        target_handle=INVALID_INDEX,
        dx=1,
        power=1,
        should_pay_mana=should_pay_mana,
    )
    run_casts(model, sandbox, sandbox.casts, 0)
    return sandbox


def _measure_worst_case(model: ContentModel, state: BattleState, wand_index: int, address: int) -> WorstCaseCost:
    cast_state = dry_run_cast(model, state, wand_index, address).spell_vm.cast_state
    return WorstCaseCost(cast_state.op_count, cast_state.mana_cost, cast_state.delay, cast_state.max_bullet_count)


@lru_cache(maxsize=1)
def _get_sandbox_state(model: ContentModel) -> BattleState:
    sandbox = BattleState(model, 0, _SANDBOX_CAPACITY, TEST_ARENA_SIZE)
    sandbox.spell_vm.cast_state.is_worst_case = True
    set_fields(sandbox.units.records[0], health=1, max_health=1)
    set_fields(sandbox.enemy_grid.layout, column_count=1, row_count=1, cells_per_pixel=1)
    return sandbox
