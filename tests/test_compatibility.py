"""Values that wand files, mods and replays depend on, and that balancing must not change."""

import pytest

from game.content.enums import Rank
from game.content.localization import StringTable
from game.content.model import load_model
from game.sim.arena_editing import create_plain_stat_block, insert_bullets
from game.sim.battle import create_battle
from game.spells.tooltips import ContentDescriber, DescriptionTone
from game.state.battle_state import BattleCapacity
from game.state.events import EventKind
from game.state.units import Side
from tests.support import run_ticks, spawn_unit_by_id

MODEL = load_model()
CARDS, CORES = MODEL.catalogue.cards, MODEL.catalogue.cores


def test_default_pool_capacities_are_stable():
    capacity = BattleCapacity()
    assert (capacity.friendly_bullets, capacity.hostile_bullets) == (131_072, 16_384)
    assert capacity.units == capacity.spawns_per_tick == capacity.searches_per_tick == 8192


def test_event_kind_values_are_stable():
    names = """
        apply_damage enemy_killed cast_begun bullet_hit player_damaged player_died wave_complete status_applied
        charge_changed player_hurt minion_spawned minion_expired dash charge_fired boss_phase_changed boss_killed
        game_cleared achievement settings_changed game_state_changed card_picked_up
    """
    assert [EventKind[name] for name in names.upper().split()] == list(range(1, 22))


def test_reference_cores_are_stable():
    linear_core = CORES["linear_core_t2"]
    matrix_core = CORES["matrix_core_2x4"]
    circuit_core = CORES["circuit_core_fork"]
    range_core = CORES["range_core"]
    assert (linear_core.topology.key, linear_core.slots) == ("linear", 6)
    assert (matrix_core.topology.key, matrix_core.slots, matrix_core.columns) == ("matrix", 8, 4)
    assert (circuit_core.slots, set(circuit_core.wires)) == (5, {(0, 1), (1, 2), (0, 3), (3, 4)})
    assert (range_core.slots, range_core.cpu_limit, range_core.memory, range_core.sold) == (32, 5, True, False)


def test_reference_modifiers_and_logic_cards_are_stable():
    changes = {"damage_plus": {"damage": 5}, "homing": {"homing": 3}, "bounce": {"bounce": 1}, "pierce": {"pierce": 1}}
    assert {name: dict(CARDS[f"modifier_{name}"].modifier.changes.iter_specified()) for name in changes} == changes
    homing = CARDS["modifier_homing"]
    volley = CARDS["modifier_double_cast"]
    loop = CARDS["logic_loop"].settings
    assert (homing.mana, homing.price, volley.name.en, volley.modifier.multicast) == (8, 18, "Volley", 2)
    values = {"if_hp_below": 0.5, "if_enemy_nearby": 200, "every_n_shots": 3}
    assert {name: CARDS[f"logic_{name}"].settings.value for name in values} == values
    assert (loop.count, loop.size) == (5, 3)


def test_about_a_quarter_of_the_modifiers_have_a_drawback():
    describer = ContentDescriber(MODEL, StringTable())
    tooltips = [describer.describe_card(card, 1) for card in CARDS.values() if card.modifier]
    drawback_count = sum(any(line.tone is DescriptionTone.NEGATIVE for line in tooltip.lines) for tooltip in tooltips)
    assert 0.18 < drawback_count / len(tooltips) < 0.35


@pytest.mark.parametrize(
    "kind", ["imp", *(name for name, kind in MODEL.catalogue.enemies.items() if kind.rank is Rank.BOSS)]
)
def test_only_bosses_are_immune_to_knockback(kind):
    battle = create_battle(MODEL)
    unit = spawn_unit_by_id(battle, kind, 500, 0, health=1e6, max_health=1e6, invulnerable_until_tick=0)
    insert_bullets(battle, create_plain_stat_block(battle, Side.FRIENDLY, 1, knockback=400), [[500, 0, 1, 0, 0.01]])
    run_ticks(battle, 1)
    assert (unit.hit_count, unit.knockback_x > 0) == (1, kind == "imp")
