"""The read-only content model: a catalogue compiled to numpy tables, with mappings from records to definitions."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from game.content.cards import CardModifier
from game.content.catalogue import DEFINITION_SCHEMAS, Catalogue, iter_root_emissions, load_catalogue
from game.content.common import LocalizedText
from game.content.emissions import Emission
from game.content.enums import Element, Rank, Status
from game.content.stat_sets import BULLET_COLUMNS
from game.content.statuses import Reaction
from game.content.tables import (
    EmissionRecord,
    ReactionRecord,
    SkillRecord,
    SpellTables,
    StatLimits,
    StatModifier,
    StatusRecord,
    UnitTraits,
)
from game.content.units import MAX_PHASES, Elite, Skill, UnitKind, UnitMovement, create_elite_variant, format_elite_id
from game.core.deterministic_math import to_ticks
from game.core.records import INVALID_INDEX, build_table
from game.jit.structs import KernelVisible

PLAYER_KIND, DUMMY_KIND = 0, 1
DEFAULT_EMISSION_INDEX = 0
"""The emission of bullets that are spawned directly, as in a scene."""
HIT_INVULNERABILITY_SECONDS = 0.6
"""How long the player or a minion is invulnerable after a hit."""

_PLAYER_DEFINITION = UnitKind(id="player", name=LocalizedText(en="Mage", zh="法师"), radius=7, contact=0, health=100)
_DUMMY_DEFINITION = UnitKind(
    id="dummy",
    name=LocalizedText(en="Dummy", zh="木桩"),
    health=1000,
    contact=0,
    experience=0,
    gold=0,
    health_drop=0,
    card_drop=0,
    movement=UnitMovement(separation=0),
)


class UnitVariant(NamedTuple):
    definition: UnitKind
    elite: Elite | None = None


class ContentModel(KernelVisible):
    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue = catalogue
        self.unit_variants = _list_unit_variants(catalogue)
        """Indexed by a unit's `kind`."""
        self.kind_index_by_id = {
            format_elite_id(kind.id, elite.id) if elite else kind.id: index
            for index, (kind, elite) in enumerate(self.unit_variants)
        }
        self.emissions = _list_emissions(catalogue)
        """Indexed by a stat block's `emission`."""
        self._emission_indices = {id(emission): index for index, emission in enumerate(self.emissions)}
        modifiers = {card_id: card.modifier for card_id, card in catalogue.cards.items() if card.modifier}
        self.modifier_index_by_id = {card_id: index for index, card_id in enumerate(modifiers)}
        drawbacks = {
            card_id: CardModifier(changes=modifier.drawback)
            for card_id, modifier in modifiers.items()
            if modifier.drawback
        }
        self.drawback_index_by_id = {card_id: index for index, card_id in enumerate(drawbacks, len(modifiers))}
        self.spell_tables = SpellTables(
            build_table(EmissionRecord, map(self._compile_emission, self.emissions)),
            build_table(StatModifier, map(_compile_modifier, [*modifiers.values(), *drawbacks.values()])),
            build_table(StatLimits, [vars(BULLET_COLUMNS)])[0],
        )
        self.statuses = build_table(StatusRecord, map(self._compile_status, Status))
        self.reaction_definitions = list(catalogue.reactions.values())
        self.reactions = build_table(ReactionRecord, map(self._compile_reaction, self.reaction_definitions))
        self.skill_definitions: list[Skill] = []
        traits = [self._compile_traits(index, variant.definition) for index, variant in enumerate(self.unit_variants)]
        self.unit_traits = build_table(UnitTraits, traits)
        self.skills = build_table(SkillRecord, map(self._compile_skill, self.skill_definitions))

    def get_emission_index(self, emission: Emission | None) -> int:
        return INVALID_INDEX if emission is None else self._emission_indices[id(emission)]

    def _compile_emission(self, emission: Emission) -> dict[str, object]:
        return {
            "base_stats": BULLET_COLUMNS.build_vector(emission.stats.iter_specified()),
            "damage_coefficient": emission.coefficient,
            "chance": emission.chance,
            "spawn_id": self._resolve_spawn_id(emission),
            "tree_size": len(list(emission.walk_tree())),
            "on_hit": self.get_emission_index(emission.on_hit),
            "on_end": self.get_emission_index(emission.on_end),
            "form": emission.form,
            "area_shape": emission.outline,
            "follows_caster": emission.follows,
            "is_aura": emission.holds,
            "targets_allies": emission.friends,
        }

    def _resolve_spawn_id(self, emission: Emission) -> int:
        if emission.pattern:
            return self.catalogue.patterns.entry_points[emission.pattern]
        return self.kind_index_by_id[emission.unit] if emission.unit else INVALID_INDEX

    def _compile_status(self, status: Status) -> dict[str, object]:
        rules = self.catalogue.statuses
        rule = rules[status.key]
        stronger_statuses = (candidate for candidate in Status if rules[candidate.key].outranks is status)
        return {
            "duration_ticks": to_ticks(rule.seconds),
            "priority": rule.priority,
            "max_stacks": rule.max_stacks,
            "weaker_status": _to_index(rule.outranks),
            "stronger_status": next(stronger_statuses, INVALID_INDEX),
            "control_immune_fallback": status if rule.if_steadfast is None else rule.if_steadfast,
            "element": rule.element,
            "damage_per_second": rule.damage_per_second,
            "speed_reduction": rule.slows,
            "vulnerability": rule.exposes,
            "armor_reduction": rule.corrodes,
            "damage_dealt_reduction": rule.weakens,
            "crit_chance_bonus": rule.marks,
            "is_disabling": rule.disables,
            "is_charming": rule.charms,
        }

    def _compile_reaction(self, reaction: Reaction) -> dict[str, object]:
        return {
            "required_status_mask": _to_bitmask([reaction.status, reaction.with_status]),
            "status": reaction.status,
            "required_stacks": reaction.stacks,
            "element": _to_index(reaction.with_element),
            "consumed_status_mask": _to_bitmask(reaction.uses_up),
            "applied_status": _to_index(reaction.applies),
            "emission": self.get_emission_index(reaction.fires),
            "damage_fraction": reaction.share,
        }

    def _compile_skill(self, skill: Skill) -> dict[str, object]:
        return {
            "cooldown_seconds": skill.cooldown,
            "wind_up_seconds": skill.wind_up,
            "recovery_seconds": skill.recovery,
            "range": skill.range,
            "attack_coefficient": skill.coefficient,
            "root_seconds": skill.rooted,
            "lunge_speed": skill.lunge_speed,
            "lunge_seconds": skill.lunge_time,
            "blink_distance": skill.blink,
            "emission": self.get_emission_index(skill.fires),
            "phase": _to_index(skill.phase),
            "targeting_mode": skill.target,
            "targets_allies": skill.friends,
            "fires_on_death": skill.on_death,
            "kills_caster": skill.sacrifice,
        }

    def _compile_traits(self, kind_index: int, kind: UnitKind) -> dict[str, object]:
        """Return the `UnitTraits` fields of `kind`, and append its skills to `skill_definitions`."""
        first_skill_index = len(self.skill_definitions)
        self.skill_definitions += sorted(kind.skills, key=lambda skill: -skill.priority)
        is_friendly = kind_index == PLAYER_KIND or kind.id in self.catalogue.minions
        movement = kind.movement
        return {
            "radius": kind.radius,
            "max_health": kind.health,
            "armor": kind.armor,
            "dodge_chance": kind.dodge,
            "guard_fraction": kind.guard,
            "resistances": [kind.resistances.get(element, 0) for element in Element],
            "knockback_scale": 0 if kind.rank is Rank.BOSS or kind_index == DUMMY_KIND else 1 / kind.weight,
            "hit_invulnerability_ticks": to_ticks(HIT_INVULNERABILITY_SECONDS) if is_friendly else 0,
            "rank": kind.rank,
            "is_control_immune": kind.rank is Rank.BOSS or kind_index == PLAYER_KIND,
            "is_ai_disabled": kind_index == DUMMY_KIND,
            "kind": kind_index,
            "first_skill_index": first_skill_index,
            "skill_count": len(kind.skills),
            "attack": kind.attack,
            "contact_damage_scale": kind.contact,
            "regeneration_rate": kind.regeneration,
            "speed": movement.speed,
            "steering_rate": movement.agility,
            "turn_rate": movement.turning,
            "preferred_distance": movement.keep,
            "strafe_factor": movement.strafe,
            "weave_amplitude": movement.weave,
            "hop_period": movement.hop,
            "sight_range": movement.sight,
            "flee_threshold": movement.flees_below,
            "separation_strength": movement.separation,
            "attack_speed": kind.attack_speed,
            "cooldown_rate": kind.cooldown_rate,
            "phase_thresholds": (*kind.phases, *[0] * MAX_PHASES)[:MAX_PHASES],
            "phase_invulnerability_ticks": to_ticks(kind.shielded),
            "experience_reward": kind.experience,
            "gold_reward": kind.gold,
            "health_drop_chance": kind.health_drop,
            "card_drop_chance": kind.card_drop,
        }


def load_model(mods: Sequence[Path] = ()) -> ContentModel:
    return ContentModel(load_catalogue(mods)) if mods else _load_base_model()


@cache
def _load_base_model() -> ContentModel:
    return ContentModel(load_catalogue())


def _list_unit_variants(catalogue: Catalogue) -> list[UnitVariant]:
    base_kinds = [_PLAYER_DEFINITION, _DUMMY_DEFINITION, *catalogue.enemies.values(), *catalogue.minions.values()]
    common_enemies = [kind for kind in catalogue.enemies.values() if kind.rank is Rank.COMMON]
    elite_variants = [
        UnitVariant(create_elite_variant(kind, elite), elite)
        for kind in common_enemies
        for elite in catalogue.elites.values()
    ]
    return [*map(UnitVariant, base_kinds), *elite_variants]


def _list_emissions(catalogue: Catalogue) -> list[Emission]:
    """List the default emission, then each emission tree in pre-order, as `EmissionRecord.tree_size` requires."""
    definitions = (
        definition for directory in DEFINITION_SCHEMAS for definition in catalogue.get_definitions(directory).values()
    )
    roots = (root for definition in definitions for _, root in iter_root_emissions(definition))
    return [Emission(), *(emission for root in roots for emission in root.walk_tree())]


def _compile_modifier(modifier: CardModifier) -> dict[str, object]:
    scale, shift = BULLET_COLUMNS.combine_modifiers([modifier.changes])
    return {
        "scale": scale,
        "shift": shift,
        "mark_mask": _to_bitmask([modifier.mark]),
        "multicast_count": modifier.multicast,
    }


def _to_bitmask(members: Iterable[int | None]) -> int:
    return sum({1 << member for member in members if member is not None})


def _to_index(value: int | None) -> int:
    return INVALID_INDEX if value is None else value
