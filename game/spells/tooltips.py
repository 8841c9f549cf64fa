"""Generates tooltips. Every number in them is derived from the content data."""

from collections.abc import Iterable, Iterator, Mapping
from enum import Enum
from typing import NamedTuple

from game.content.cards import REGISTER_COUNT, Card, CardLogic, CardModifier, CardSetting, CardSettings, LogicOp
from game.content.common import Definition, ShopItem
from game.content.cores import Core, Topology
from game.content.emissions import Emission
from game.content.enums import EmissionForm, Operand, Status
from game.content.localization import StringTable
from game.content.model import ContentModel
from game.content.passives import Character, Passive, Relic
from game.content.stat_sets import BULLET_COLUMNS, StatSet
from game.content.stats import ATTRIBUTES, BULLET_STATS, CombineMode, StatSpec
from game.content.statuses import Reaction, StatusRule
from game.content.tables import StatModifier
from game.core.records import allocate_record
from game.spells.formatting import format_number, format_quantity, format_stat_modifier, format_stat_value
from game.spells.layout import TIER_MULTIPLIERS
from game.spells.operands import FIRST_PERSISTENT_REGISTER
from game.spells.stat_blocks import apply_modifier
from game.spells.stat_relevance import find_unused_stats
from game.state.spell_vm import OPS_PER_CPU

_LOWER_IS_BETTER = {
    "delay",
    "blood",
    "scatter",
    "interval",
    "timer",
    "arming",
    "dash_cooldown",
    "enemy_health",
    "prices",
}
_ALWAYS_SHOWN = {"speed", "life", "radius", "length", "interval"}
_SHOWN_FIRST = ("damage", "element", "count")
OPERAND_UNITS = {
    **dict.fromkeys((Operand.HEALTH, Operand.MISSING_HEALTH, Operand.MANA, Operand.CHANCE, Operand.TARGET_HEALTH), "%"),
    **dict.fromkeys((Operand.STILL_TIME, Operand.SINCE_HURT, Operand.SINCE_DASH, Operand.SINCE_KILL), "s"),
    **dict.fromkeys((Operand.ENEMY_DISTANCE, Operand.CASTER_DISTANCE), "px"),
}


class DescriptionTone(Enum):
    NEUTRAL = "plain"
    POSITIVE = "good"
    NEGATIVE = "bad"


class DescriptionLine(NamedTuple):
    label: str
    value: str = ""
    """Empty if the label is a sentence, or a heading for the indented lines below it."""
    tone: DescriptionTone = DescriptionTone.NEUTRAL
    indent: int = 0

    def __str__(self) -> str:
        return f"{self.label} {self.value}".strip()


class Tooltip(NamedTuple):
    title: str
    subtitle: str
    """The rarity and type, such as "Rare modifier"."""
    description: str
    lines: tuple[DescriptionLine, ...]


class ContentDescriber:
    def __init__(self, model: ContentModel, strings: StringTable) -> None:
        self.model = model
        self.strings = strings

    def describe_card(self, card: Card, tier: int = 1, settings: CardSettings | None = None) -> Tooltip:
        """Describe `card`. Pass `SlottedCard.settings` as `settings` to show the player's choices."""
        tier_multiplier = TIER_MULTIPLIERS[tier - 1]
        settings = settings or card.settings
        lines: list[DescriptionLine] = []
        if card.action:
            lines += self.describe_emission(card.action, tier_multiplier)
        elif card.modifier:
            lines += self._describe_modifier(card, card.modifier, tier_multiplier, settings)
        elif card.logic:
            lines.append(DescriptionLine(self.describe_logic(card.logic, settings)))
        else:
            price_text = self.strings("tip.payload_share", share=self._format_quantity("%", 1 / tier_multiplier))
            lines.append(DescriptionLine(self.strings("tip.payload_price"), price_text))
        mana = card.mana if card.action or card.modifier else card.mana / tier_multiplier
        mana_tone = DescriptionTone.POSITIVE if mana < 0 else DescriptionTone.NEUTRAL
        lines.append(DescriptionLine(self.strings("tip.mana"), format_number(mana), mana_tone))
        return self._create_item_tooltip(card, self.strings(f"card_type.{card.type.key}"), lines)

    def describe_core(self, core: Core) -> Tooltip:
        is_matrix = core.topology is Topology.MATRIX
        slots_text = f"{core.slots // core.columns} × {core.columns}" if is_matrix else str(core.slots)
        lines = [
            DescriptionLine(self.strings("tip.slots"), slots_text),
            self._create_line("stat.delay", "s", core.delay),
            self._create_line("tip.mana", "", core.mana),
            self._create_line("tip.regen", "/s", core.regen),
            self._create_line("tip.ops", "", core.cpu_limit * OPS_PER_CPU),
        ]
        features = {"resonance": core.resonance * is_matrix, "moving": core.moving}
        features |= {"dash": core.dash, "hurt": core.hurt, "charge": core.charge}
        lines += [
            self._create_line(f"tip.{name}", "%", power, DescriptionTone.POSITIVE)
            for name, power in features.items()
            if power
        ]
        if core.memory:
            lines.append(DescriptionLine(self.strings("tip.memory"), tone=DescriptionTone.POSITIVE))
        lines += self.describe_stat_modifiers(core.changes)
        type_name = self.strings("tip.core", topology=self.strings(f"topology.{core.topology.key}"))
        return self._create_item_tooltip(core, type_name, lines)

    def describe_passive(self, passive: Passive) -> Tooltip:
        """Describe a relic or a character."""
        lines = [*self.describe_attribute_modifiers(passive.attributes), *self.describe_stat_modifiers(passive.changes)]
        if proc := passive.proc:
            lines.append(DescriptionLine(self.strings(f"occasion.{proc.on.key}")))
            proc_lines = self._describe_chance(proc.chance)
            if proc.cooldown > 0:
                proc_lines.append(self._create_line("tip.cooldown", "s", proc.cooldown))
            lines += _indent_lines([*proc_lines, *self.describe_emission(proc.fires)])
        if scaling := passive.scaling:
            metric_name = self.strings(f"measure.{scaling.per.key}")
            key = "tip.scaling.single" if scaling.each == 1 else "tip.scaling"
            heading = self.strings(key, each=scaling.each, measure=metric_name, most=scaling.at_most)
            lines.append(DescriptionLine(heading))
            lines += _indent_lines(self.describe_attribute_modifiers(scaling.attributes))
        if isinstance(passive, Relic) and passive.stack > 1:
            lines.append(self._create_line("tip.stack", "", passive.stack))
        type_name = self.strings("tip.character" if isinstance(passive, Character) else "tip.relic")
        return self._create_item_tooltip(passive, type_name, lines)

    def describe_status(self, status: StatusRule) -> Tooltip:
        lines = [
            self._create_line("stat.life", "s", status.seconds),
            self._create_line("tip.max_stacks", "", status.max_stacks),
        ]
        if status.damage_per_second:
            label = self.strings("tip.damage_over_time", element=self.strings(f"element.{status.element.key}"))
            lines.append(DescriptionLine(label, self._format_quantity("/s", status.damage_per_second)))
        effects = {name: getattr(status, name) for name in ("slows", "exposes", "corrodes", "weakens", "marks")}
        lines += [self._create_line(f"tip.{name}", "%", fraction) for name, fraction in effects.items() if fraction]
        related = {"tip.outranks": status.outranks, "tip.if_steadfast": status.if_steadfast}
        lines += [
            DescriptionLine(self.strings(key), self._get_status_name(related_status))
            for key, related_status in related.items()
            if related_status is not None
        ]
        return self._create_tooltip(status, self.strings("tip.status"), lines)

    def describe_reaction(self, reaction: Reaction) -> Tooltip:
        stacks_text = f" ×{reaction.stacks}" if reaction.stacks > 1 else ""
        requirements = [self._get_status_name(reaction.status) + stacks_text]
        if reaction.with_status is not None:
            requirements.append(self._get_status_name(reaction.with_status))
        if reaction.with_element is not None:
            element_name = self.strings(f"element.{reaction.with_element.key}")
            requirements.append(self.strings("tip.hit_of", element=element_name))
        lines = [
            DescriptionLine(self.strings("tip.needs"), " + ".join(requirements)),
            DescriptionLine(self.strings("tip.uses_up"), " + ".join(map(self._get_status_name, reaction.uses_up))),
        ]
        if reaction.applies is not None:
            lines.append(DescriptionLine(self.strings("tip.applies"), self._get_status_name(reaction.applies)))
        if reaction.fires:
            lines += self.describe_emission(reaction.fires)
            if reaction.share > 0:
                lines.append(self._create_line("tip.share", "%", reaction.share))
        return self._create_tooltip(reaction, self.strings("tip.reaction"), lines)

    def describe_attribute_modifiers(self, modifiers: StatSet, stack_count: int = 1) -> list[DescriptionLine]:
        """Describe modifiers of the player's attributes, applied `stack_count` times."""
        amounts = []
        for name, amount in modifiers.iter_specified():
            is_factor = ATTRIBUTES[name].combine_mode is CombineMode.MULTIPLY
            amounts.append((name, amount**stack_count if is_factor else amount * stack_count))
        return self._create_modifier_lines("attribute", ATTRIBUTES, amounts)

    def describe_stat_modifiers(self, modifiers: StatSet) -> list[DescriptionLine]:
        """Describe modifiers of bullet stats."""
        return self._create_modifier_lines("stat", BULLET_STATS, modifiers.iter_specified())

    def describe_emission(self, emission: Emission, damage_multiplier: float = 1) -> list[DescriptionLine]:
        """Describe `emission` and its follow-ups, with their damage scaled by `damage_multiplier`."""
        unused_stats = find_unused_stats(emission, emission.get_stat)
        specified_stats = dict(emission.stats.iter_specified())
        values = {name: emission.get_stat(name) for name in (*_SHOWN_FIRST, *BULLET_STATS)}
        values["damage"] *= damage_multiplier
        lines = []
        for name, value in values.items():
            is_notable = (name in specified_stats and value) or (name == "element" and values["damage"])
            if name not in unused_stats and (is_notable or name in _ALWAYS_SHOWN):
                value_text = "" if name == "ward" else format_stat_value(self.strings, BULLET_STATS[name], value)
                lines.append(DescriptionLine(self._get_stat_name("stat", name), value_text))
        if emission.form is EmissionForm.SUMMON and emission.unit:
            unit = self.model.unit_variants[self.model.kind_index_by_id[emission.unit]].definition
            lines.insert(0, DescriptionLine(self.strings("form.summon"), self.strings.localize_text(unit.name)))
        elif emission.form is not EmissionForm.BULLET:
            lines.insert(0, DescriptionLine(self.strings("tip.form"), self.strings(f"form.{emission.form.key}")))
        if emission.coefficient != 1 and "damage" not in unused_stats:
            lines.append(self._create_line("tip.coefficient", "%", emission.coefficient))
        for key, follow_up in (("tip.on_hit", emission.on_hit), ("tip.on_end", emission.on_end)):
            if follow_up:
                lines.append(DescriptionLine(self.strings(key)))
                chance_lines = self._describe_chance(follow_up.chance)
                lines += _indent_lines([*chance_lines, *self.describe_emission(follow_up, damage_multiplier)])
        return lines

    def describe_logic(self, logic: CardLogic, settings: CardSettings) -> str:
        """Describe a logic card with `settings` in one line."""
        operand_name = self._get_operand_name(logic.reading, settings)
        threshold_text = self._format_threshold(logic.reading, settings.value)
        placeholders = {"register": get_register_name(settings.register_), "label": settings.label}
        if logic.verb in (LogicOp.SET, LogicOp.ADD):
            factor = format_number(settings.value)
            scaled = operand_name if settings.value == 1 else f"{factor} × {operand_name}"
            placeholders["value"] = factor if logic.reading is Operand.CONSTANT else scaled
        elif logic.verb in (LogicOp.IF, LogicOp.JUMP):
            specific_key = f"test.{logic.reading.key}.{logic.comparison.key}"
            key = specific_key if specific_key in self.strings else f"test.{logic.comparison.key}"
            placeholders["test"] = self.strings(key, reading=operand_name, value=threshold_text)
        op_key = "loop_one" if logic.verb is LogicOp.LOOP and settings.size == 1 else logic.verb.key
        return self.strings(f"verb.{op_key}", count=settings.count, size=settings.size, **placeholders)

    def describe_setting(self, card: Card, setting: CardSetting, settings: CardSettings) -> DescriptionLine:
        """Return the name of `setting` and its formatted value in `settings`."""
        value = settings.model_dump()[setting.key]
        if setting is CardSetting.REGISTER:
            value = get_register_name(value)
        elif setting is CardSetting.VALUE:
            if card.logic and card.logic.verb in (LogicOp.IF, LogicOp.JUMP):
                value = self._format_threshold(card.logic.reading, value)
            else:
                value = format_number(value)
        return DescriptionLine(self.strings(f"setting.{setting.key}"), str(value))

    def _describe_chance(self, chance: float) -> list[DescriptionLine]:
        return [self._create_line("tip.chance", "%", chance)] if chance < 1 else []

    def _describe_modifier(
        self, card: Card, modifier: CardModifier, tier_multiplier: int, settings: CardSettings
    ) -> Iterator[DescriptionLine]:
        compiled_modifier = self.model.spell_tables.modifiers[self.model.modifier_index_by_id[card.id]]
        total = allocate_record(StatModifier)
        total.scale[:] = 1
        apply_modifier(total, compiled_modifier, tier_multiplier)
        amounts = []
        for name, _ in modifier.changes.iter_specified():
            vector = total.scale if BULLET_STATS[name].combine_mode is CombineMode.MULTIPLY else total.shift
            amounts.append((name, vector[BULLET_COLUMNS.index_by_name[name]]))
        lines = [
            line._replace(tone=DescriptionTone.POSITIVE)
            for line in self._create_modifier_lines("stat", BULLET_STATS, amounts)
        ]
        if modifier.multicast > 0:
            lines.append(self._create_line("tip.multicast", "", total.multicast_count, DescriptionTone.POSITIVE))
        if modifier.per is Operand.CONSTANT:
            yield from lines
        else:
            step = self._format_threshold(modifier.per, 1 / settings.value if settings.value else 0)
            operand_name = self._get_operand_name(modifier.per, settings)
            heading = self.strings("tip.per", step=step, reading=operand_name, most=format_number(modifier.at_most))
            yield DescriptionLine(heading)
            yield from _indent_lines(lines)
        if modifier.drawback:
            for line in self.describe_stat_modifiers(modifier.drawback):
                yield line._replace(tone=DescriptionTone.NEGATIVE)

    def _create_modifier_lines(
        self, key_prefix: str, stats: Mapping[str, StatSpec], amounts: Iterable[tuple[str, float]]
    ) -> list[DescriptionLine]:
        return [
            DescriptionLine(
                self._get_stat_name(key_prefix, name),
                format_stat_modifier(self.strings, stats[name], float(amount)),
                _get_tone(name, stats[name], amount),
            )
            for name, amount in amounts
        ]

    def _get_stat_name(self, key_prefix: str, name: str) -> str:
        is_status = key_prefix == "stat" and Status.find_member(name) is not None
        return self._get_status_name(Status.parse(name)) if is_status else self.strings(f"{key_prefix}.{name}")

    def _get_status_name(self, status: Status) -> str:
        return self.strings.localize_text(self.model.catalogue.statuses[status.key].name)

    def _get_operand_name(self, operand: Operand, settings: CardSettings) -> str:
        if operand is Operand.REGISTER:
            return get_register_name(settings.register_)
        return self.strings(f"reading.{operand.key}")

    def _format_threshold(self, operand: Operand, value: float) -> str:
        return self._format_quantity(OPERAND_UNITS.get(operand, ""), value)

    def _format_quantity(self, unit: str, value: float) -> str:
        return format_quantity(self.strings, unit, float(value))

    def _create_line(
        self, key: str, unit: str, value: float, tone: DescriptionTone = DescriptionTone.NEUTRAL
    ) -> DescriptionLine:
        return DescriptionLine(self.strings(key), self._format_quantity(unit, value), tone)

    def _create_item_tooltip(self, item: ShopItem, type_name: str, lines: Iterable[DescriptionLine]) -> Tooltip:
        rarity = self.strings(f"rarity.{item.rarity.key}")
        return self._create_tooltip(item, self.strings("tip.kind", rarity=rarity, kind=type_name), lines)

    def _create_tooltip(self, definition: Definition, subtitle: str, lines: Iterable[DescriptionLine]) -> Tooltip:
        title = self.strings.localize_text(definition.name)
        return Tooltip(title, subtitle, self.strings.localize_text(definition.text), tuple(lines))


def get_register_name(register: int) -> str:
    """Return A to D for the registers that are zeroed at each cast, and W to Z for the persistent ones."""
    if register < FIRST_PERSISTENT_REGISTER:
        return chr(ord("A") + register)
    return chr(ord("Z") + 1 + register - REGISTER_COUNT)


def _indent_lines(lines: Iterable[DescriptionLine]) -> list[DescriptionLine]:
    return [line._replace(indent=line.indent + 1) for line in lines]


def _get_tone(name: str, stat: StatSpec, amount: float) -> DescriptionTone:
    if stat.combine_mode is CombineMode.REPLACE:
        return DescriptionTone.NEUTRAL
    is_increase = amount > (1 if stat.combine_mode is CombineMode.MULTIPLY else 0)
    return DescriptionTone.POSITIVE if is_increase != (name in _LOWER_IS_BETTER) else DescriptionTone.NEGATIVE
