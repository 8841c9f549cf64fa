"""The expected bullets are those that libbulletml 0.0.6 fires, unless a test's docstring says otherwise."""

import numpy as np
import pytest

from game.bulletml.bytecode import BulletMLStyle
from game.bulletml.compiler import compile_patterns
from game.bulletml.parser import parse_pattern
from game.bulletml.runner import step_movers
from game.bulletml.runner_state import HASHED_RAND, BulletMLRunner, start_mover
from game.bulletml.trace import trace_pattern
from game.core.errors import InputError

AIM_DIRECTION = 168.76187
DEFAULT_FIRE = "<fire><bullet/></fire>"
PROBE_FIRE = '<fire><direction type="relative">0</direction><speed type="relative">0</speed><bullet/></fire>'


def make_document(top, definitions="", orientation="vertical"):
    text = f'<bulletml type="{orientation}"><action label="top">{top}</action>{definitions}</bulletml>'
    return parse_pattern(text, "p.xml")


def trace_bullets(top, definitions="", orientation="vertical", frame_count=60, rand=0.375):
    program = compile_patterns({"p": make_document(top, definitions, orientation)})
    return trace_pattern(program, "p", 0.5, rand, frame_count)


def make_fire(direction="", speed="", bullet="<bullet/>"):
    return f"<fire>{direction}{speed}{bullet}</fire>"


def make_direction(mode, degrees):
    return f'<direction type="{mode}">{degrees}</direction>'


def make_speed(mode, speed):
    return f'<speed type="{mode}">{speed}</speed>'


def make_repeat(times, body):
    return f"<repeat><times>{times}</times><action>{body}</action></repeat>"


def assert_close(actual, expected):
    np.testing.assert_allclose(actual, expected, atol=1e-4)


def test_each_direction_and_speed_type_resolves():
    modes = ("sequence", "absolute", "sequence", "relative", "aim")
    fires = "".join(make_fire(make_direction(mode, 10), make_speed(mode, 2)) for mode in modes)
    expected = [[AIM_DIRECTION, 1], [10, 2], [20, 4], [190, 2], [AIM_DIRECTION + 10, 2], [AIM_DIRECTION, 1]]
    assert_close(trace_bullets(fires + DEFAULT_FIRE)[:, 3:], expected)


def test_a_bullet_overrides_its_fire_and_continues_its_sequence():
    bullet = f"<bullet>{make_direction('sequence', 5)}<speed>3</speed></bullet>"
    top = make_fire(make_direction("absolute", 40), "<speed>2</speed>", bullet)
    assert_close(trace_bullets(top)[:, 3:], [[45, 3]])


@pytest.mark.parametrize(("times", "count"), [(0, 1), (-4, 1), (2.9, 2), ("(0.1+0.7)*10", 7), (99999, 60)])
def test_counts_are_truncated(times, count):
    assert list(trace_bullets(make_repeat(times, DEFAULT_FIRE + "<wait>1.9</wait>"))[:, 0]) == list(range(count))


def test_changes_are_linear_and_take_the_shorter_rotation():
    turn = f"<changeDirection>{make_direction('absolute', -60)}<term>4</term></changeDirection>"
    speed = f"<changeSpeed><term>4</term>{make_speed('sequence', 0.5)}</changeSpeed>"
    fired = trace_bullets(turn + speed + make_repeat(3, "<wait>2</wait>" + PROBE_FIRE))
    assert_close(fired[:, 3:], [[240, 1], [300, 2], [300, 2]])


def test_change_direction_sets_the_base_of_a_sequence():
    turn = f"<changeDirection>{make_direction('absolute', 33)}<term>10</term></changeDirection>"
    assert_close(trace_bullets(turn + make_fire(make_direction("sequence", 1)))[0, 3], 34)


@pytest.mark.parametrize(("orientation", "expected"), [("vertical", [3.5, 7, 10]), ("horizontal", [7, -3.5, 280])])
def test_a_horizontal_pattern_rotates_accel_and_direction(orientation, expected):
    accel = "<accel><horizontal>1</horizontal><vertical>2</vertical><term>2</term></accel><wait>5</wait>"
    top = accel + make_fire(make_direction("absolute", 10))
    assert_close(trace_bullets(top, orientation=orientation)[0, 1:4], expected)


def test_a_bullet_starts_a_frame_later_with_the_parameters_of_its_reference():
    top = make_fire(make_direction("absolute", 90), "", '<bulletRef label="b"><param>3</param></bulletRef>')
    bullet = f'<bullet label="b"><speed>2</speed><action><wait>$1</wait>{PROBE_FIRE}</action></bullet>'
    assert_close(trace_bullets(top, bullet), [[0, 0, 0, 90, 2], [4, 6, 0, 90, 2]])


def test_parameters_are_restored_after_a_call():
    definitions = """<action label="outer"><actionRef label="inner"><param>$2</param></actionRef>{0}</action>
    <action label="inner">{0}</action>""".format(make_fire(speed="<speed>$1*10+$2</speed>"))
    top = '<actionRef label="outer"><param>2</param><param>3</param></actionRef>'
    assert list(trace_bullets(top, definitions)[:, 4]) == [31, 23]


def test_the_actions_of_a_bullet_run_in_sequence_with_references_last():
    actions = f'<actionRef label="a"/><action>{DEFAULT_FIRE}</action><action>{DEFAULT_FIRE}<wait>5</wait></action>'
    fired = trace_bullets(make_fire(bullet=f"<bullet>{actions}</bullet>"), f'<action label="a">{DEFAULT_FIRE}</action>')
    assert list(fired[:, 0]) == [0, 1, 2, 6]


def test_top_actions_run_together_until_the_first_ends():
    second_top_action = f'<action label="top2">{make_repeat(9, DEFAULT_FIRE + "<wait>2</wait>")}</action>'
    assert list(trace_bullets("<wait>5</wait>", second_top_action)[:, 0]) == [0, 2, 4]


def test_vanish_takes_effect_at_the_end_of_the_frame():
    assert len(trace_bullets(f"<vanish/>{DEFAULT_FIRE}<wait>1</wait>{DEFAULT_FIRE}")) == 1


def test_the_later_of_two_labels_wins():
    definitions = "".join(f'<bullet label="b"><speed>{speed}</speed></bullet>' for speed in (2, 3))
    assert trace_bullets(make_fire(bullet='<bulletRef label="b"/>'), definitions)[0, 4] == 3


def test_recursion_with_a_wait_runs_indefinitely():
    recursive_call = '<actionRef label="a"><param>$1+1</param></actionRef>'
    body = make_fire(speed="<speed>$1</speed>") + "<wait>1</wait>" + recursive_call
    definitions = f'<action label="a">{make_repeat(2, body)}{DEFAULT_FIRE}</action>'
    assert list(trace_bullets(recursive_call, definitions, frame_count=2000)[:, 4]) == list(range(2, 2002))


def test_a_reference_to_a_nested_label_returns():
    """libbulletml would continue with the elements that follow the labeled action."""
    assert len(trace_bullets(f'<actionRef label="a"/><action label="a">{DEFAULT_FIRE}</action>')) == 2


def test_a_long_repeat_without_a_wait_fits_the_budget():
    assert len(trace_bullets(make_repeat(99999, "<wait>$rank+$rank/2</wait>") + DEFAULT_FIRE)) == 1


FIRE_BULLET_REF = make_fire(bullet='<bulletRef label="b"/>')


@pytest.mark.parametrize(
    ("top", "definitions", "message"),
    [
        ('<actionRef label="top"/>', "", "<action>: stopped by the budget of 2,000,000 steps"),
        (make_repeat("9" * 30, "<wait>0</wait>"), "", "<repeat>: stopped by the budget of 2,000,000 steps"),
        (make_repeat(99999, DEFAULT_FIRE), "", "<repeat>: stopped by the budget of 32,768 bullets"),
        (
            FIRE_BULLET_REF,
            f'<bullet label="b"><action>{FIRE_BULLET_REF * 2}</action></bullet>',
            "<bullet>: stopped by the budget",
        ),
        (make_repeat(99, make_repeat(30000, DEFAULT_FIRE) + "<wait>1</wait>"), "", "1,000,000 bullets in a trace"),
    ],
    ids=["recursion", "idle repeat", "firing repeat", "doubling", "trace size"],
)
def test_exceeding_a_budget_raises_an_error(top, definitions, message):
    """libbulletml has no budgets."""
    with pytest.raises(InputError, match=f"p.xml: line 1, .*{message}"):
        trace_bullets(top, definitions)


def test_hashed_rand_is_distinct_per_bullet_and_reproducible():
    random_fire = make_fire(speed="<speed>$rand</speed>")
    top = make_repeat(300, make_fire(bullet=f"<bullet><action>{random_fire}</action></bullet>"))
    samples = trace_bullets(top, rand=HASHED_RAND)[300:, 4]
    assert len(set(samples)) == 300
    assert 0.45 < samples.mean() < 0.55
    assert list(samples) == list(trace_bullets(top, rand=HASHED_RAND)[300:, 4])


def test_linked_patterns_have_separate_labels_and_release_their_slots():
    def make_styled_document(label):
        top = make_repeat(50, make_fire(bullet='<bulletRef label="b"/>') + "<wait>1</wait>")
        inner = make_fire(bullet=f'<bullet label="{label}"/>')
        return make_document(top, f'<bullet label="b"><action>{inner}<vanish/></action></bullet>')

    program = compile_patterns({"big": make_styled_document("x_big"), "needle": make_styled_document("x_needle")})
    runner = BulletMLRunner.allocate_buffers(program, mover_capacity=10, bullet_capacity=8)
    start_mover(runner, program.entry_points["big"], 0, 0, 0, 7)
    start_mover(runner, program.entry_points["needle"], 0, 0, 0, 8)
    fired = []
    for _ in range(60):
        step_movers(program.code, runner)
        fired += [
            (bullet.source_id, bullet.style)
            for bullet in runner.get_fired_bullets()
            if bullet.style != BulletMLStyle.ORB
        ]
    assert sorted(fired) == [(7, BulletMLStyle.BIG)] * 50 + [(8, BulletMLStyle.NEEDLE)] * 50
    assert runner.header.live_count == 0
