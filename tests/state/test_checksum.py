import pytest

from game.state.checksum import compute_checksum
from tests.support import make_wand, run_scene


def create_populated_state():
    player = {"wand": make_wand("modifier_pierce", "modifier_kindle", "action_shotgun", "action_miasma"), "casts": 20}
    hostile_bullet = {"pos": [0, 900], "vel": [9, 0], "hostile": True}
    return run_scene(20, player=player, enemies=[{"pos": [80, 0]}], bullets=[hostile_bullet]).battle.state


@pytest.mark.parametrize(
    "get_column",
    [
        lambda state: state.friendly_bullets.kinematics.dy,
        lambda state: state.friendly_bullets.records["remaining_pierces"],
        lambda state: state.friendly_bullets.hit_history[0],
        lambda state: state.hostile_bullets.end_tick,
        lambda state: state.units.records["knockback_x"][1:],
        lambda state: state.statuses["stack_count"][8:],
        lambda state: state.stat_blocks.records["homing"],
        lambda state: state.zones.records["radius"],
        lambda state: state.spell_vm.wands["mana"],
        lambda state: state.damage_stats.totals,
    ],
)
def test_checksum_detects_change_in_each_buffer(get_column):
    state = create_populated_state()
    original_checksum = compute_checksum(state)
    assert original_checksum == compute_checksum(create_populated_state())
    get_column(state)[0] += 1
    assert compute_checksum(state) != original_checksum
