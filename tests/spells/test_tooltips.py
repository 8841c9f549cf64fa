import re
from pathlib import Path

import numpy as np
import pytest

from game.content.cards import CardSetting
from game.content.enums import EmissionForm, Motion, Operand, ProcEvent, Status
from game.content.localization import LANGUAGES, StringTable
from game.content.model import load_model
from game.content.stats import ATTRIBUTES, BULLET_STATS
from game.sim.battle import create_battle, equip_player
from game.sim.wand_report import FIRE_INPUT, SMALL_RANGE_CAPACITY, create_firing_range
from game.spells.formatting import format_number
from game.spells.reference import generate_card_reference
from game.spells.tooltips import ContentDescriber, DescriptionLine, DescriptionTone
from game.state.events import CRITICAL_FLAG, DAMAGE_OVER_TIME_FLAG, EventKind
from tests.support import SPARK_BOLT_ID, collect_events, make_model, make_wand, run_ticks

MODEL = load_model()
CARDS = MODEL.catalogue.cards
DESCRIBER = ContentDescriber(MODEL, StringTable())


def extract_numbers(tooltip):
    """Map the label of each unindented line to the first number in its value."""
    matches = ((line.label, re.search(r"-?[\d,.]+", line.value)) for line in tooltip.lines if not line.indent)
    return {label: float(match[0].replace(",", "")) for label, match in matches if match}


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_tooltip_has_all_placeholders_filled(language):
    describer = ContentDescriber(MODEL, StringTable(language))
    catalogue = MODEL.catalogue
    tooltips = [describer.describe_card(card, tier) for card in CARDS.values() for tier in (1, 3)]
    tooltips += map(describer.describe_core, catalogue.cores.values())
    tooltips += map(describer.describe_passive, [*catalogue.relics.values(), *catalogue.characters.values()])
    tooltips += map(describer.describe_status, catalogue.statuses.values())
    tooltips += map(describer.describe_reaction, catalogue.reactions.values())
    assert [tooltip.title for tooltip in tooltips if "{" in str(tooltip)] == []


def test_every_stat_unit_and_enum_member_is_localized():
    keys = [f"stat.{name}" for name in list(BULLET_STATS)[len(Status) :]] + [f"attribute.{name}" for name in ATTRIBUTES]
    keys += [f"unit.{stat.unit}" for stat in (*BULLET_STATS.values(), *ATTRIBUTES.values()) if stat.unit]
    enum_types = {stat.enum_type for stat in BULLET_STATS.values() if stat.enum_type}
    for enum_type in enum_types | {EmissionForm, ProcEvent, Operand, CardSetting}:
        keys += [f"{enum_type.get_label()}.{member.key}" for member in enum_type if member is not Operand.REGISTER]
    assert [key for key in keys if key not in DESCRIBER.strings] == []


@pytest.mark.parametrize("name", [name for name, card in CARDS.items() if card.action])
def test_an_action_tooltip_matches_measured_values(name):
    emission = CARDS[name].action
    displayed = extract_numbers(DESCRIBER.describe_card(CARDS[name], tier=2))
    dummy_positions = [(x, y) for x in range(-240, 241, 40) for y in range(-160, 161, 40) if x * x + y * y > 60**2]
    battle = create_firing_range(
        MODEL, make_wand({"spell_id": name, "tier": 2}), dummy_positions=dummy_positions, capacity=SMALL_RANGE_CAPACITY
    )
    state = battle.state
    wand = state.spell_vm.wands[0]
    hits = collect_events(battle, 1, EventKind.APPLY_DAMAGE, player_input=FIRE_INPUT)
    assert wand.last_mana_cost == displayed["Mana"]
    assert wand.last_cast_delay - wand.base_delay == pytest.approx(displayed.get("Delay", 0), abs=1e-6)
    if emission.form is EmissionForm.BULLET:
        assert state.clock.bullet_count == displayed.get("Count", 1)
    if emission.form is EmissionForm.BULLET and emission.get_stat("motion") == Motion.STRAIGHT:
        expected_speed = displayed["Speed"] + displayed.get("Acceleration", 0) / 60
        assert state.friendly_bullets.kinematics.speed[0] == pytest.approx(expected_speed)
        assert state.friendly_bullets.end_tick[0] == round(60 * displayed["Duration"])
    if "Damage" in displayed:
        hits += collect_events(battle, 70, EventKind.APPLY_DAMAGE)
        first_hit = next(event for _, event in hits if not event["detail"] & DAMAGE_OVER_TIME_FLAG)
        crit_multiplier = 2 if first_hit["detail"] & CRITICAL_FLAG else 1
        assert first_hit["amount"] / crit_multiplier == pytest.approx(displayed["Damage"])


@pytest.mark.parametrize("tier", [1, 2, 3])
def test_a_modifier_tooltip_matches_measured_values_and_tier_does_not_scale_its_drawback(tier):
    twin, amplify = (
        extract_numbers(DESCRIBER.describe_card(CARDS[name], tier)) for name in ("modifier_twin", "modifier_amplify")
    )
    cards = [{"spell_id": name, "tier": tier} for name in ("modifier_twin", "modifier_amplify")]
    battle = create_firing_range(
        MODEL, make_wand(*cards, SPARK_BOLT_ID), dummy_positions=[(40, 0)], capacity=SMALL_RANGE_CAPACITY
    )
    hits = collect_events(battle, 10, EventKind.APPLY_DAMAGE, player_input=FIRE_INPUT)
    expected = 10 * twin["Total damage"] * (1 + amplify["Damage"] / 100)
    assert [event["amount"] for _, event in hits] == pytest.approx([expected] * int(twin["Copies"]))
    assert twin["Total damage"] == CARDS["modifier_twin"].modifier.drawback.multiplier
    assert battle.state.spell_vm.wands[0].last_op_count == 3


def test_a_status_tooltip_matches_its_measured_damage():
    displayed = extract_numbers(DESCRIBER.describe_status(MODEL.catalogue.statuses["bleed"]))
    battle = create_firing_range(MODEL, make_wand("action_sawblade"))
    run_ticks(battle, 1, FIRE_INPUT)
    hits = np.array([event for _, event in collect_events(battle, 200, EventKind.APPLY_DAMAGE)])
    bleed_damage = hits["amount"][hits["detail"] & DAMAGE_OVER_TIME_FLAG > 0].sum()
    assert bleed_damage == pytest.approx(displayed["Duration"] * displayed["Physical damage a stack"])


def test_a_relic_tooltip_shows_its_bonuses_penalties_and_proc():
    relic_data = {
        "id": "charm",
        "attributes": {"max_health": -20, "dash_cooldown": 0.5},
        "changes": {"crit_damage": 0.5},
        "proc": {"on": "dash", "chance": 0.25, "fires": {"form": "blast", "stats": {"damage": 7}}},
    }
    model = make_model(relics=[relic_data])
    relic = model.catalogue.relics["charm"]
    assert ContentDescriber(model, StringTable()).describe_passive(relic).lines[:7] == (
        DescriptionLine("Max health", "-20 HP", DescriptionTone.NEGATIVE),
        DescriptionLine("Dash cooldown", "×0.5", DescriptionTone.POSITIVE),
        DescriptionLine("Crit damage", "+50%", DescriptionTone.POSITIVE),
        DescriptionLine("When you dash:"),
        DescriptionLine("Chance", "25%", indent=1),
        DescriptionLine("Form", "Blast", indent=1),
        DescriptionLine("Damage", "7", indent=1),
    )
    battle = create_battle(model)
    equip_player(battle, [], [relic])
    assert battle.player_unit.max_health == 100 - 20


def test_a_logic_tooltip_uses_the_players_settings():
    jump = CARDS["logic_jump_if"]
    settings = jump.settings.model_copy(update={"register_": 5, "value": 12, "label": "top"})
    assert DESCRIBER.describe_card(jump, settings=settings).lines[0] == DescriptionLine("Go to label top if X < 12")
    assert DESCRIBER.describe_setting(jump, CardSetting.REGISTER, settings) == DescriptionLine("Register", "X")


@pytest.mark.parametrize(("value", "text"), [(0.30000001, "0.3"), (99.97, "100"), (12345.6, "12,346"), (-1e-9, "0")])
def test_format_number_rounds_to_a_short_string(value, text):
    assert format_number(value) == text


def test_the_card_reference_is_current():
    page = Path(__file__).parents[2] / "docs" / "cards.md"
    assert page.read_text(encoding="utf-8") == generate_card_reference(DESCRIBER), (
        "run: spellforge cards > docs/cards.md"
    )
