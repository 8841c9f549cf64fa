import pytest

from game.bulletml.compiler import compile_patterns
from game.bulletml.expressions import ExpressionError, parse_expression
from game.bulletml.parser import parse_pattern
from game.bulletml.trace import trace_pattern


def evaluate_expression(expression):
    text = f"""<bulletml><action label="top"><fireRef label="f"><param>4</param><param>-2</param></fireRef></action>
    <fire label="f"><speed>{expression}</speed><bullet/></fire></bulletml>"""
    return trace_pattern(compile_patterns({"p": parse_pattern(text, "p")}), "p", 0.5, 0.25, 1)[0, 4]


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("1+2*3", 7),
        ("(1+2)*3", 9),
        ("8-3-2", 3),
        ("8/4/2", 1),
        ("2+7%4*2", 8),
        ("-7%4", -3),
        ("$1*-1.5", -6),
        ("-(-$2)", -2),
        ("-$1+1", -3),
        ("+.5 +\n 2.", 2.5),
        ("$rank*10+$RAND", 5.25),
        ("$3", 1),
        ("1/0+5%0", 0),
        ("9" * 400 + "*" + "9" * 400, 1e9),
        ("(" * 1000 + "3" + ")" * 1000, 3),
    ],
    ids=lambda value: str(value)[:20],
)
def test_expression_evaluates_to_the_expected_value(expression, expected):
    assert evaluate_expression(expression) == expected


@pytest.mark.parametrize(
    "text", ["", "1+", "(1", "1)", "()", "1 2", "2**3", "$0", "$10", "$ranks", "1.2.3", "abs(1)", "1+" * 3000 + "1"]
)
def test_invalid_expression_is_rejected(text):
    with pytest.raises(ExpressionError):
        parse_expression(text)
