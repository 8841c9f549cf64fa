"""Any valid mod content stays within array bounds and keeps the state finite, even at the limits of its values."""

import random

import numpy as np
import pytest

from game.content.cards import Card
from game.content.catalogue import load_catalogue
from game.content.enums import AreaShape, Element, EmissionForm, TriggerEvent
from game.content.model import ContentModel
from game.content.stats import BULLET_STATS, CombineMode
from game.content.units import UnitKind
from game.core.records import set_fields
from game.sim.battle import create_battle, equip_player
from game.state.battle_state import BattleCapacity
from game.state.player import InputButton, PlayerInput
from game.state.units import Side
from tests.support import make_action_card, make_modifier_card, make_wand, run_ticks, spawn_unit_by_id

SMALL_CAPACITY = BattleCapacity(friendly_bullets=256, hostile_bullets=64, units=48, spawns_per_tick=128, zones=32)
DEFINITION_COUNT = 40


def generate_stats(rng, *, is_modifier=False):
    stats = {}
    for name in [*rng.sample(sorted(BULLET_STATS), rng.choice([4, 12, 40])), "damage", "multiplier"]:
        stat = BULLET_STATS[name]
        if stat.enum_type:
            stats[name] = rng.choice(list(stat.enum_type)).key
        elif is_modifier:
            span = stat.max_value - stat.min_value
            stats[name] = rng.choice([0, 1000] if stat.combine_mode is CombineMode.MULTIPLY else [-span, span])
        else:
            stats[name] = rng.choice(
                [stat.min_value, stat.max_value, stat.max_value, rng.uniform(stat.min_value, stat.max_value)]
            )
    return stats


def generate_emission(rng, depth=0):
    form = rng.choice([EmissionForm.BULLET, *(form for form in EmissionForm if form is not EmissionForm.PATTERN)])
    emission = {"form": form.key, "stats": generate_stats(rng), "outline": rng.choice(list(AreaShape)).key}
    emission |= {name: rng.random() < 0.2 for name in ("follows", "holds", "friends")}
    emission |= {"unit": f"unit_{rng.randrange(DEFINITION_COUNT)}"} if form is EmissionForm.SUMMON else {}
    return emission | {
        name: generate_emission(rng, depth + 1) for name in ("on_hit", "on_end") if rng.random() < 0.4 - depth / 5
    }


def generate_unit(rng, name):
    field_values = {
        "health": [0.001, 1, 1e9],
        "radius": [4, 16, 300],
        "attack": [0, 1e6],
        "regeneration": [0, 1],
        "guard": [0, 1],
        "gold": [0, 1000],
        "rank": ["common", "boss"],
        "phases": [[], [1, 1], [0, 0], [0.2, 0.8]],
        "resistances": [{element.key: rng.choice([-100, 0, 1, 100]) for element in Element}],
        "movement": [{"speed": rng.choice([0, 2000]), "hop": rng.choice([0, 1e-44, 1]), "agility": 60}],
    }
    skill = {"cooldown": 0, "wind_up": 0, "fires": generate_emission(rng), "coefficient": rng.choice([0, 1000])}
    skill |= {key: rng.random() < 0.2 for key in ("on_death", "friends", "sacrifice")}
    skill |= {"target": rng.choice(["nearest", "weakest", "random", "none"]), "blink": rng.choice([0, -2000])}
    return {"id": name, "skills": [skill]} | {key: rng.choice(values) for key, values in field_values.items()}


def generate_model(rng):
    catalogue = load_catalogue()
    name_field = {"name": {"en": "Extreme"}}
    for index in range(DEFINITION_COUNT):
        for card in (
            make_action_card(f"action_{index}", **generate_emission(rng)),
            make_modifier_card(f"modifier_{index}", **generate_stats(rng, is_modifier=True)),
        ):
            catalogue.cards[card["id"]] = Card.model_validate(card | name_field)
        catalogue.minions[f"unit_{index}"] = UnitKind.model_validate(generate_unit(rng, f"unit_{index}") | name_field)
    return ContentModel(catalogue)


def generate_wand(rng):
    cards = []
    for _ in range(4):
        cards += ["logic_loop"] * rng.randrange(2) + [f"modifier_{rng.randrange(DEFINITION_COUNT)}"] * rng.randrange(3)
        cards += [f"action_{rng.randrange(DEFINITION_COUNT)}", f"trigger_on_{rng.choice(list(TriggerEvent)).key}"]
    return make_wand(*cards)


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.soak) for seed in range(1, 10))])
def test_content_at_its_limits_stays_in_bounds_and_finite(seed):
    rng = random.Random(seed)
    model = generate_model(rng)
    for _ in range(25):
        battle = create_battle(model, seed, capacity=SMALL_CAPACITY)
        state = battle.state
        equip_player(battle, [generate_wand(rng)])
        set_fields(state.player, free_cast_count=30, power=1000)
        set_fields(battle.player_unit, health=1e38, max_health=1e38)
        for _ in range(30):
            kind_id = f"unit_{rng.randrange(DEFINITION_COUNT)}"
            spawn_unit_by_id(battle, kind_id, rng.uniform(-200, 200), rng.uniform(-200, 200))
        run_ticks(battle, 60, PlayerInput(aim_x=100, buttons=InputButton.FIRE))
        units = state.units.get_live_records()
        arrays = {name: units[name] for name in ("x", "y", "health", "max_health", "barrier")}
        arrays["totals"] = state.damage_stats.totals
        for side, bullets in zip(Side, state.bullet_pools):
            live_slice = slice(bullets.header.count)
            arrays[f"{side.name} kinematics"] = [
                getattr(bullets.kinematics, name)[live_slice] for name in bullets.kinematics.get_field_names()
            ]
            base_damage = state.stat_blocks.records["scaled_damage"][bullets.block_index[live_slice]]
            arrays[f"{side.name} damage"] = base_damage * bullets.records["multiplier"][live_slice].astype(float)
        assert [name for name, values in arrays.items() if not np.isfinite(values).all()] == []
