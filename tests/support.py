"""Helpers that set up battles, wands and content for tests."""

import numpy as np

from game.content.catalogue import DEFINITION_SCHEMAS, load_catalogue
from game.content.model import DUMMY_KIND, ContentModel, load_model
from game.content.wands import Wand
from game.core.records import set_fields
from game.run.scene import SceneRunner
from game.run.scene_schema import Scene
from game.sim.arena_editing import create_plain_stat_block, insert_bullets
from game.sim.battle import spawn_unit
from game.sim.step import step
from game.state.player import PlayerInput
from game.state.units import Side

SPARK_BOLT_ID = "action_spark_bolt"


def make_wand(*cards, core_id="range_core"):
    """Build a wand. Each card is a card id, a dict of slot fields, or None for an empty slot."""
    slots = [
        {"position": slot} | ({"spell_id": card} if isinstance(card, str) else card)
        for slot, card in enumerate(cards)
        if card
    ]
    return Wand.model_validate({"core_id": core_id, "slots": slots})


def make_model(**definitions_by_directory):
    """Build a model of the game's content plus extra definitions, such as `cards=[...]`. `name` defaults to the id."""
    catalogue = load_catalogue()
    for directory, definitions in definitions_by_directory.items():
        for definition in definitions:
            validated = DEFINITION_SCHEMAS[directory].model_validate({"name": {"en": definition["id"]}} | definition)
            getattr(catalogue, directory)[validated.id] = validated
    return ContentModel(catalogue)


def make_action_card(id, mana=0, **emission):
    return {"id": id, "type": "action", "mana": mana, "action": emission}


def make_modifier_card(id, **changes):
    return {"id": id, "type": "modifier", "modifier": {"changes": changes}}


def run_scene(tick_count, model=None, integrator=None, **scene_fields):
    scene = Scene.model_validate({"ticks": tick_count, **scene_fields})
    runner = SceneRunner(model or load_model(), scene, integrator)
    runner.run()
    return runner


def get_scene_report(tick_count, **fields):
    """Run a scene, and return the report that `spellforge scene` prints."""
    return run_scene(tick_count, **fields).build_report()


def spawn_dummy(battle, x, y, **fields):
    unit = battle.state.units.records[spawn_unit(battle, DUMMY_KIND, x, y)]
    set_fields(unit, **fields)
    return unit


def run_ticks(battle, tick_count, player_input=None):
    """Step the battle `tick_count` times, and return the union of the `limit_warnings` masks."""
    limit_warnings = 0
    for _ in range(tick_count):
        step(battle, player_input or PlayerInput())
        limit_warnings |= int(battle.state.clock.limit_warnings)
    return limit_warnings


def spawn_unit_by_id(battle, kind_id, x, y, side=Side.HOSTILE, **fields):
    unit = battle.state.units.records[spawn_unit(battle, battle.model.kind_index_by_id[kind_id], x, y, side)]
    set_fields(unit, **fields)
    return unit


def collect_events(battle, tick_count, *kinds, player_input=None):
    """Step the battle `tick_count` times, and return (tick, event) for each event of the given `kinds`."""
    collected = []
    for _ in range(tick_count):
        run_ticks(battle, 1, player_input)
        events = battle.state.events.get_live_records()
        collected += [(battle.tick, event) for event in events[np.isin(events["kind"], kinds)]]
    return collected


def fire_bullet_at(battle, unit, damage, side=Side.FRIENDLY, heading=(1, 0)):
    """Insert a bullet that hits `unit` on the next tick."""
    insert_bullets(battle, create_plain_stat_block(battle, side, damage), [[unit.x, unit.y, *heading, 0.01]])
