import pytest

from game.content.localization import LANGUAGES, StringTable
from game.content.model import load_model
from game.sim.wand_report import WandReport
from game.spells.parser import Diagnostic
from tests.support import SPARK_BOLT_ID, make_wand

ON_HIT = "trigger_on_hit"
ON_END = "trigger_on_end"
HOMING = "modifier_homing"
DOUBLE_CAST = "modifier_double_cast"
RAY = "action_ray"
IF_NEARBY = "logic_if_enemy_nearby"
IF_REGISTER = "logic_if_register"
LABEL = "logic_label"
JUMP = "logic_jump_if"
SET = "logic_set"
ADD = "logic_add"


def make_slot(spell_id, ends=0, **args):
    return {"spell_id": spell_id, "ends": ends, "args": args}


LOOP = make_slot("logic_loop", count=8, size=1)
DIAGNOSED_WANDS = [
    (make_wand(ON_HIT, SPARK_BOLT_ID), {0: Diagnostic.NO_ACTION_BEFORE, 1: Diagnostic.IN_DEAD_BODY}),
    (
        make_wand(SPARK_BOLT_ID, ON_HIT, make_slot(SPARK_BOLT_ID, 1), ON_HIT, SPARK_BOLT_ID),
        {3: Diagnostic.DUPLICATE_TRIGGER, 4: Diagnostic.IN_DEAD_BODY},
    ),
    (make_wand(SPARK_BOLT_ID, ON_HIT), {1: Diagnostic.EMPTY_BODY}),
    (make_wand(SPARK_BOLT_ID, IF_NEARBY, LOOP), {2: Diagnostic.EMPTY_BODY}),
    (make_wand(SPARK_BOLT_ID, HOMING), {1: Diagnostic.NOTHING_TO_MODIFY}),
    (make_wand(IF_NEARBY, make_slot(HOMING, 1), SPARK_BOLT_ID), {1: Diagnostic.NOTHING_TO_MODIFY}),
    (make_wand(None, None, None, HOMING, SPARK_BOLT_ID, core_id="matrix_core_2x4"), {3: Diagnostic.NOTHING_TO_MODIFY}),
    (make_wand(None, None, HOMING, SPARK_BOLT_ID, core_id="circuit_core_fork"), {2: Diagnostic.NOTHING_TO_MODIFY}),
    (make_wand(DOUBLE_CAST, SPARK_BOLT_ID), {0: Diagnostic.MULTICAST_UNFILLED}),
    (make_wand(DOUBLE_CAST, DOUBLE_CAST, SPARK_BOLT_ID, SPARK_BOLT_ID), {1: Diagnostic.MULTICAST_UNFILLED}),
    (make_wand(LABEL, SPARK_BOLT_ID, core_id="linear_core_t2"), {0: Diagnostic.NEEDS_MEMORY}),
    (make_wand(SPARK_BOLT_ID, JUMP), {1: Diagnostic.NO_SUCH_LABEL}),
    (make_wand(LABEL, SPARK_BOLT_ID), {0: Diagnostic.LABEL_UNUSED}),
    (make_wand(*[SPARK_BOLT_ID, ON_END] * 4, SPARK_BOLT_ID), {7: Diagnostic.TOO_DEEP, 8: Diagnostic.IN_DEAD_BODY}),
    (make_wand(make_slot(SPARK_BOLT_ID, 1)), {0: Diagnostic.NOTHING_TO_END}),
    (
        make_wand(SPARK_BOLT_ID, "trigger_on_bounce", SPARK_BOLT_ID),
        {1: Diagnostic.NEVER_TRIGGERS, 2: Diagnostic.IN_DEAD_BODY},
    ),
    (make_wand(RAY, "trigger_on_timer", SPARK_BOLT_ID), {1: Diagnostic.NEVER_TRIGGERS, 2: Diagnostic.IN_DEAD_BODY}),
    (make_wand(SPARK_BOLT_ID, "trigger_on_crit", SPARK_BOLT_ID), {1: Diagnostic.CANNOT_CRIT}),
    (make_wand(HOMING, RAY, ON_HIT, SPARK_BOLT_ID), {0: Diagnostic.NO_EFFECT_ON_ACTION}),
    (make_wand("modifier_metronome", SPARK_BOLT_ID), {0: Diagnostic.NO_EFFECT_ON_ACTION}),
    (make_wand(SET, SPARK_BOLT_ID), {0: Diagnostic.REGISTER_UNREAD}),
    (
        make_wand(SET, SPARK_BOLT_ID, ON_HIT, IF_REGISTER, SPARK_BOLT_ID),
        {0: Diagnostic.REGISTER_UNREAD, 3: Diagnostic.REGISTER_UNSET},
    ),
    (make_wand(make_slot(SET, value=0), JUMP, SPARK_BOLT_ID, LABEL, RAY), {2: Diagnostic.UNREACHABLE}),
    (make_wand(LOOP, LOOP, LOOP, SPARK_BOLT_ID, RAY), {4: Diagnostic.UNREACHABLE}),
    (make_wand(LOOP, "action_meteor", SPARK_BOLT_ID, core_id="linear_core_t2"), {2: Diagnostic.UNREACHABLE}),
]
VALID_WANDS = {
    "a loop applies a trailing modifier": make_wand(make_slot("logic_loop", size=2), SPARK_BOLT_ID, HOMING),
    "a jump applies a trailing modifier": make_wand(LABEL, SPARK_BOLT_ID, HOMING, ADD, JUMP),
    "a loop fills a multicast": make_wand(DOUBLE_CAST, LOOP, SPARK_BOLT_ID),
    "a column link": make_wand(None, None, None, HOMING, None, None, None, SPARK_BOLT_ID, core_id="matrix_core_2x4"),
    "a trigger is live on one of two paths": make_wand(
        None, SPARK_BOLT_ID, None, None, None, ON_HIT, SPARK_BOLT_ID, core_id="circuit_core_diamond"
    ),
    "a modifier enables a trigger": make_wand("modifier_bounce", SPARK_BOLT_ID, "trigger_on_bounce", SPARK_BOLT_ID),
    "a blast lets a summon hit": make_wand("modifier_explosive", "action_wisp", ON_HIT, SPARK_BOLT_ID),
    "a modifier enables another modifier": make_wand("modifier_widen", "modifier_explosive", SPARK_BOLT_ID),
    "a follow-up uses the stat": make_wand("modifier_widen", "action_oil_flask"),
    "a persistent register crosses payloads": make_wand(
        SPARK_BOLT_ID, ON_HIT, make_slot(ADD, 1, register=4), make_slot(IF_REGISTER, register=4), RAY
    ),
    "a false condition leaves ops unused": make_wand(IF_NEARBY, LOOP, LOOP, LOOP, make_slot(SPARK_BOLT_ID, 1), RAY),
}


@pytest.mark.parametrize(("wand", "expected"), DIAGNOSED_WANDS)
def test_an_ineffective_card_gets_its_diagnostic(wand, expected):
    assert WandReport(load_model(), wand).diagnostics == expected


@pytest.mark.parametrize("case", VALID_WANDS)
def test_an_indirectly_effective_card_gets_no_diagnostic(case):
    assert WandReport(load_model(), VALID_WANDS[case]).diagnostics == {}


def test_every_diagnostic_is_covered_and_localized():
    assert {diagnostic for _, expected in DIAGNOSED_WANDS for diagnostic in expected.values()} == set(Diagnostic)
    assert all(f"flaw.{member.value}" in StringTable(language) for member in Diagnostic for language in LANGUAGES)
