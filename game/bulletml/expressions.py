"""Converts BulletML expressions to postfix with the shunting-yard algorithm."""

import re

from game.bulletml.bytecode import MAX_MAGNITUDE, BulletMLOp

PostfixExpression = tuple[tuple[BulletMLOp, float], ...]

MAX_EXPRESSION_LENGTH = 4000

_TOKEN = re.compile(r"(?P<number>[0-9]+\.?[0-9]*|\.[0-9]+)|(?P<parameter>\$[1-9](?!\w))|\$?\w+|\S")
_VARIABLES = {"$rank": BulletMLOp.RANK, "$rand": BulletMLOp.RAND}
_BINARY_OPERATORS = {
    "+": BulletMLOp.ADD,
    "-": BulletMLOp.SUBTRACT,
    "*": BulletMLOp.MULTIPLY,
    "/": BulletMLOp.DIVIDE,
    "%": BulletMLOp.REMAINDER,
}
_PRECEDENCE = {
    BulletMLOp.ADD: 1,
    BulletMLOp.SUBTRACT: 1,
    BulletMLOp.MULTIPLY: 2,
    BulletMLOp.DIVIDE: 2,
    BulletMLOp.REMAINDER: 2,
    BulletMLOp.NEGATE: 3,
}
_EXPECTED_OPERAND = "a number, $rank, $rand, $1 to $9 or '('"


class ExpressionError(ValueError):
    """A syntax error in an expression."""


def parse_expression(text: str) -> PostfixExpression:
    if len(text) > MAX_EXPRESSION_LENGTH:
        raise ExpressionError(f"it is longer than the limit of {MAX_EXPRESSION_LENGTH:,} characters")
    output: list[tuple[BulletMLOp, float]] = []
    operator_stacks: list[list[BulletMLOp]] = [[]]  # pending operators; each open parenthesis adds a stack

    def flush_operators(min_precedence: int) -> None:
        while operator_stacks[-1] and _PRECEDENCE[operator_stacks[-1][-1]] >= min_precedence:
            output.append((operator_stacks[-1].pop(), 0))

    expects_operand = True
    for match in _TOKEN.finditer(text.lower()):
        token = match[0]
        if expects_operand:
            if token == "(":
                operator_stacks.append([])
            elif token == "-":
                operator_stacks[-1].append(BulletMLOp.NEGATE)
            elif token != "+":
                output.append(_parse_operand(match))
                expects_operand = False
        elif token in _BINARY_OPERATORS:
            flush_operators(_PRECEDENCE[_BINARY_OPERATORS[token]])
            operator_stacks[-1].append(_BINARY_OPERATORS[token])
            expects_operand = True
        elif token == ")" and len(operator_stacks) > 1:
            flush_operators(0)
            operator_stacks.pop()
        else:
            raise ExpressionError(f"expected one of + - * / % but found {token[:20]!r}")
    if expects_operand:
        raise ExpressionError(f"expected {_EXPECTED_OPERAND} at the end")
    if len(operator_stacks) > 1:
        raise ExpressionError("a '(' is never closed")
    flush_operators(0)
    return tuple(output)


def _parse_operand(match: re.Match[str]) -> tuple[BulletMLOp, float]:
    token = match[0]
    if match["number"]:
        return BulletMLOp.CONSTANT, min(float(token), MAX_MAGNITUDE)
    if match["parameter"]:
        return BulletMLOp.PARAMETER, int(token[1])
    if token in _VARIABLES:
        return _VARIABLES[token], 0
    raise ExpressionError(f"expected {_EXPECTED_OPERAND} but found {token[:20]!r}")
