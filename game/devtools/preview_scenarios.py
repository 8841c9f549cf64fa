"""Builds the small battles that demonstrate one definition or effect in the designer."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from game.content.cards import Card, CardType
from game.content.common import Definition
from game.content.cores import Core
from game.content.model import ContentModel
from game.content.passives import Character, Passive
from game.content.units import UnitKind
from game.content.wands import Wand, WandSlot
from game.content.waves import WavePlan
from game.core.deterministic_math import NEVER, TICKS_PER_SECOND
from game.core.records import set_fields
from game.devtools.spawner import spawn_unit_by_id
from game.render.battle_view import BattleView
from game.render.camera import ViewBounds
from game.render.effects.instance import EffectInstance
from game.render.effects.library import EffectLibrary
from game.render.effects.schema import EffectDefinition, EffectPlacement
from game.render.palette import STANDARD_PALETTE
from game.run.progress import DEFAULT_CHARACTER
from game.run.waves import configure_wave
from game.sim.battle import Battle, create_battle, equip_player
from game.sim.wand_report import FIRE_INPUT, create_firing_range
from game.spells.layout import resolve_layout
from game.state.player import InputButton, PlayerInput

_DUMMY_POSITIONS = ((260, 0), (330, -70), (350, 60), (420, -10))
_NEAR_BOUNDS = ViewBounds(190, 0, 300, 190)
_WIDE_BOUNDS = ViewBounds(0, 0, 900, 560)
_AUTO_ATTACK_INPUT = PlayerInput(buttons=InputButton.AUTO_AIM | InputButton.AUTO_FIRE)
_REPLAY_DELAY_TICKS = 30


@dataclass
class PreviewScenario:
    battle: Battle
    view_bounds: ViewBounds = _NEAR_BOUNDS
    player_input: PlayerInput = field(default_factory=PlayerInput)
    definition: Definition | None = None
    directory: str = ""
    effects: EffectLibrary | None = None
    """Replaces the game's effect library, if set."""
    on_tick_start: Callable[[BattleView], None] = lambda view: None
    """Called before each tick."""


def create_definition_scenario(
    model: ContentModel, directory: str, definition: Definition, player_attacks: bool
) -> PreviewScenario:
    """Build a scenario for `definition`. In enemy and wave scenarios, the player fires only if `player_attacks`."""
    match definition:
        case Card() | Core():
            battle = create_firing_range(
                model, _build_preview_wand(model, definition), dummy_positions=_DUMMY_POSITIONS
            )
            scenario = PreviewScenario(battle, player_input=FIRE_INPUT)
        case Passive():
            wand = definition.wands[0] if isinstance(definition, Character) else _get_starter_wand(model)
            battle = create_firing_range(model, wand, [definition], dummy_positions=_DUMMY_POSITIONS)
            scenario = PreviewScenario(battle, player_input=FIRE_INPUT)
        case UnitKind() if directory == "minions":
            battle = create_firing_range(model, _get_starter_wand(model), dummy_positions=_DUMMY_POSITIONS)
            scenario = PreviewScenario(battle)
            spawn_unit_by_id(scenario.battle, definition.id, 70, 40)
        case UnitKind():
            spawn_distance = max(definition.movement.keep, 300) + definition.radius
            view_bounds = ViewBounds(spawn_distance / 2, 0, spawn_distance, spawn_distance * 0.6)
            scenario = _create_combat_scenario(model, player_attacks, view_bounds)
            spawn_unit_by_id(scenario.battle, definition.id, spawn_distance, 0)
        case _:
            assert isinstance(definition, WavePlan)
            scenario = _create_combat_scenario(model, player_attacks, _WIDE_BOUNDS)
            configure_wave(scenario.battle, definition.number, 0, 0)
    scenario.definition = definition
    scenario.directory = directory
    return scenario


def create_effect_scenario(model: ContentModel, library: EffectLibrary, effect: EffectDefinition) -> PreviewScenario:
    """Build a scenario that plays `effect` repeatedly at a dummy, with a value for each input that it declares."""
    battle = create_firing_range(model, _get_starter_wand(model), dummy_positions=[(200, 0)])
    player_handle, dummy_handle = (unit.handle for unit in battle.state.units.get_live_records())
    inputs: dict[str, Any] = {
        "aim": (1, 0),
        "normal": (0, -1),
        "endpoints": [player_handle, dummy_handle],
        "target": dummy_handle,
    }
    for name, scalar in effect.scalar_inputs.items():
        inputs[name] = lambda bound_scalar=scalar: (
            bound_scalar.min + (bound_scalar.max - bound_scalar.min) * (1 - math.cos(battle.tick / 30)) / 2
        )
    inputs = {name: value for name, value in inputs.items() if name in (*effect.inputs, *effect.required_inputs)}
    lifetimes = [getattr(part, "life", 0) for part in library.get_parts(effect.id)]
    period_ticks = _REPLAY_DELAY_TICKS + round(min(effect.seconds + max(lifetimes), 3) * TICKS_PER_SECOND / 2)
    instances: list[EffectInstance | None] = []

    def play_effect(view: BattleView) -> None:
        if not (effect.lasting and instances) and battle.tick % period_ticks == 0:
            parent = dummy_handle if effect.placement is EffectPlacement.SOCKET else None
            position = (200, 0) if effect.placement is EffectPlacement.TARGET else (110, 0)
            tint = STANDARD_PALETTE.element_colors[1 + len(instances) % (len(STANDARD_PALETTE.element_colors) - 1)]
            effect_system = view.get_effect_system(battle)
            instances.append(effect_system.play_effect(effect.id, position, parent=parent, tint=tint, **inputs))

    return PreviewScenario(battle, ViewBounds(110, 0, 200, 130), effects=library, on_tick_start=play_effect)


def _create_combat_scenario(model: ContentModel, player_attacks: bool, view_bounds: ViewBounds) -> PreviewScenario:
    battle = create_battle(model)
    equip_player(battle, [_get_starter_wand(model)])
    set_fields(battle.player_unit, invulnerable_until_tick=NEVER)
    return PreviewScenario(battle, view_bounds, _AUTO_ATTACK_INPUT if player_attacks else PlayerInput())


def _get_starter_wand(model: ContentModel) -> Wand:
    return model.catalogue.characters[DEFAULT_CHARACTER].wands[0]


def _build_preview_wand(model: ContentModel, item: Card | Core) -> Wand:
    """Fill a core with the starter action, or surround a card with as many starter actions as it needs to work."""
    catalogue = model.catalogue
    starter_cards = [
        slotted_card.card for slotted_card in resolve_layout(catalogue, _get_starter_wand(model)).cards.values()
    ]
    action = next(card for card in (*starter_cards, *catalogue.cards.values()) if card.action)
    if isinstance(item, Core):
        core, cards = item, [action] * item.slots
    else:
        core = max(catalogue.cores.values(), key=lambda core: (core.memory, core.slots))
        trailing_count = max(item.modifier.multicast, 1) if item.modifier else int(item.type is not CardType.ACTION)
        cards = [action] * (item.type is CardType.TRIGGER) + [item] + [action] * trailing_count
    slots = (WandSlot(spell_id=card.id, position=slot) for slot, card in enumerate(cards[: core.slots]))
    return Wand(core_id=core.id, slots=tuple(slots))
