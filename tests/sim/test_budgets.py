"""Pool capacity limits, and termination of effects that can trigger each other."""

from functools import cache
from itertools import combinations_with_replacement

import pytest

from game.content.enums import ProcEvent
from game.content.model import DUMMY_KIND, load_model
from game.core.deterministic_math import to_ticks
from game.core.records import INVALID_INDEX, set_fields
from game.sim.arena_editing import create_plain_stat_block, insert_bullets
from game.sim.battle import create_battle, equip_player, spawn_unit
from game.state.battle_state import BattleCapacity
from game.state.clock import LimitWarning
from game.state.player import InputButton, PlayerInput
from game.state.units import Side
from tests.support import SPARK_BOLT_ID, fire_bullet_at, make_action_card, make_model, make_wand, run_ticks, spawn_dummy

POOL_CAPACITY = 12
BOUNDARY_COUNTS = [POOL_CAPACITY - 1, POOL_CAPACITY, POOL_CAPACITY + 1, 10 * POOL_CAPACITY]
AMPLE_CAPACITIES = {
    "friendly_bullets": 1024,
    "hostile_bullets": 64,
    "units": 256,
    "spawns_per_tick": 1024,
    "zones": 256,
}
SPAWN_BUDGET_MASK = 1 << LimitWarning.SPAWN_BUDGET
PROC_PASSIVES = [
    passive
    for passive in (load_model().catalogue.relics | load_model().catalogue.characters).values()
    if passive.proc and passive.proc.on in (ProcEvent.HIT, ProcEvent.KILL, ProcEvent.CRIT, ProcEvent.HURT)
]


@cache
def make_volley_model():
    forms = {"shot": {}, "zone": {}, "summon": {"unit": "golem"}}
    return make_model(
        cards=[
            make_action_card(f"{form}_{count}", form=form, stats={"count": count, "life": 5}, **emission_fields)
            for form, emission_fields in forms.items()
            for count in BOUNDARY_COUNTS
        ]
    )


@pytest.mark.parametrize("count", BOUNDARY_COUNTS)
@pytest.mark.parametrize(
    ("form", "capacity", "get_used_count"),
    [
        ("shot", {"friendly_bullets": POOL_CAPACITY}, lambda state: state.friendly_bullets.header.count),
        ("shot", {"spawns_per_tick": POOL_CAPACITY}, lambda state: state.friendly_bullets.header.count),
        ("zone", {"zones": POOL_CAPACITY * 4 // 3}, lambda state: state.zones.header.count),
        ("summon", {"units": POOL_CAPACITY}, lambda state: state.units.header.minion_count),
    ],
    ids=["bullets", "spawns_per_tick", "zones", "minions"],
)
def test_cast_fills_pool_and_warns_on_overflow(form, capacity, get_used_count, count):
    battle = create_battle(make_volley_model(), capacity=BattleCapacity(**AMPLE_CAPACITIES | capacity))
    equip_player(battle, [make_wand(f"{form}_{count}")])
    set_fields(battle.state.player, free_cast_count=1, minion_cap=128)
    assert run_ticks(battle, 5) == SPAWN_BUDGET_MASK * (count > POOL_CAPACITY)
    assert get_used_count(battle.state) == min(count, POOL_CAPACITY)


@pytest.mark.parametrize("count", BOUNDARY_COUNTS)
def test_hostile_bullets_and_enemies_fill_their_pools(count):
    capacity = BattleCapacity(**AMPLE_CAPACITIES | {"hostile_bullets": POOL_CAPACITY, "units": POOL_CAPACITY})
    battle = create_battle(load_model(), capacity=capacity)
    insert_bullets(battle, create_plain_stat_block(battle, Side.HOSTILE, 1), [[500, 0, 1, 0, 9]] * count)
    assert battle.state.clock.limit_warnings == SPAWN_BUDGET_MASK * (count > POOL_CAPACITY)
    spawned_count = sum(spawn_unit(battle, DUMMY_KIND, 300, 0) != INVALID_INDEX for _ in range(count))
    run_ticks(battle, 5)
    assert battle.state.hostile_bullets.header.count == min(count, POOL_CAPACITY)
    assert battle.state.units.count_active(Side.HOSTILE) == spawned_count == min(count, POOL_CAPACITY)


def test_every_proc_pair_stays_within_budgets_and_terminates():
    """Worst case: each proc has chance 1 and no cooldown, and the wand has on-hit and on-kill triggers."""
    trigger_wand = make_wand(
        *["modifier_keen"] * 8, "action_nova", "trigger_on_kill", SPARK_BOLT_ID, "trigger_on_hit", SPARK_BOLT_ID
    )
    for pair in combinations_with_replacement(PROC_PASSIVES, 2):
        battle = create_battle(load_model(), capacity=BattleCapacity(8192, hostile_bullets=16, units=64, zones=2048))
        state = battle.state
        passive_ids = [passive.id for passive in pair]
        equip_player(battle, [trigger_wand, make_wand(SPARK_BOLT_ID, core_id="hurt_core")], pair)
        state.procs.records["chance"] = 1
        state.procs.records["cooldown_ticks"] = 0
        for index in range(24):
            spawn_dummy(battle, index % 6 * 36 - 90, index // 6 * 36 - 54, health=1e9 if index % 2 else 1)
        fire_bullet_at(battle, battle.player_unit, 1, Side.HOSTILE)
        assert run_ticks(battle, 1, PlayerInput(buttons=InputButton.FIRE)) == 0
        while (
            state.friendly_bullets.header.count
            or state.zones.header.count
            or state.payloads.header.count
            or battle.tick < 5
        ):
            assert run_ticks(battle, 5) == 0 and battle.tick < to_ticks(20), passive_ids
        assert state.clock.kill_count and battle.player_unit.hit_count, passive_ids
