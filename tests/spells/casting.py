"""A content model of simple test cards and cores, and helpers that cast wands built from it."""

import math

from game.sim.battle import create_battle, equip_player
from game.state.player import InputButton, PlayerInput
from tests.support import (
    get_scene_report,
    make_action_card,
    make_model,
    make_modifier_card,
    make_wand,
    run_ticks,
)

LOOP = "logic_loop"
EVERY_NTH = "logic_every_n_shots"
IF_HURT = "logic_if_hp_below"
HOMING = "modifier_homing"
DAMAGE_PLUS = "modifier_damage_plus"
DOUBLE_CAST = "modifier_double_cast"
ON_HIT = "trigger_on_hit"
ON_END = "trigger_on_end"
FIRE = PlayerInput(buttons=InputButton.FIRE)


def make_logic_card(card_id, verb, reading="constant", comparison="at_least"):
    definition = {"verb": verb, "reading": reading, "comparison": comparison}
    return {"id": card_id, "type": "logic", "logic": definition, "configurable": ["register", "value"]}


def make_core(core_id, **fields):
    return {"id": core_id, "slots": 8, "delay": 0.5, "mana": 100, "regen": 0} | fields


MODEL = make_model(
    cards=[
        *(
            make_action_card(name, 10, stats={"damage": damage, "speed": 600, "life": 0.5, "delay": damage / 10})
            for name, damage in zip("abcde", range(1, 6))
        ),
        make_action_card("flame", stats={"damage": 10, "element": "fire"}),
        make_action_card("costly", 70, stats={"damage": 1}),
        make_action_card("pellets", coefficient=0.4, stats={"damage": 1, "count": 4}),
        make_modifier_card("sure", crit_chance=1),
        make_modifier_card("twice", copies=2),
        make_modifier_card("shards", split=3),
        *(
            {"id": f"on_{event}", "type": "trigger", "trigger": event}
            for event in ("hit", "timer", "kill", "bounce", "crit")
        ),
        make_logic_card("set", "set"),
        make_logic_card("add", "add"),
        make_logic_card("if_register", "if", "register"),
        {"id": "per_register", "type": "modifier", "modifier": {"changes": {"damage": 1}, "per": "register"}},
    ],
    cores=[
        make_core("plain"),
        make_core("quick", delay=0, regen=1000, mana=1e6),
        make_core("dasher", dash=2),
        make_core("martyr", hurt=3),
        make_core("runner", moving=0.5),
        make_core("charger", charge=4),
        make_core("diamond", topology="circuit", slots=4, wires=[[0, 1], [0, 2], [1, 3], [2, 3]]),
    ],
)


def make_slot(card, **args):
    return {"spell_id": card, "args": args}


def close_body(card, count=1):
    return {"spell_id": card, "ends": count}


def cast_wand(*cards, core="range_core", ticks=1, enemies=(), **player):
    return get_scene_report(
        ticks, model=MODEL, player={"wand": make_wand(*cards, core_id=core), **player}, enemies=enemies
    )


def get_damages(*cards, **options):
    return [round(bullet["damage"], 3) for bullet in cast_wand(*cards, **options)["bullets"]]


def create_armed_battle(*cards, core="plain"):
    battle = create_battle(MODEL)
    equip_player(battle, [make_wand(*cards, core_id=core)])
    return battle, battle.state.spell_vm.wands[0]


def get_wand_after_cast(*cards, core="range_core"):
    battle, wand = create_armed_battle(*cards, core=core)
    run_ticks(battle, 1, FIRE)
    return wand


def get_live_damages(battle):
    bullets = battle.state.friendly_bullets
    return battle.state.stat_blocks.records["scaled_damage"][bullets.block_index[: bullets.header.count]].tolist()


def get_directions(report):
    return [round(math.degrees(math.atan2(*reversed(bullet["vel"]))), 2) for bullet in report["bullets"]]
