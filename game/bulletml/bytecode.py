"""The instruction set of the stack machine that the compiler targets and the runner executes."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum

from game.core.errors import ValidationIssue
from game.core.records import Record, Table, f64, i32, u8

MAX_PARAMETERS = 9
CALL_FRAME_SIZE = 3
"""Stack slots that a call pushes after its arguments: return address, `frame_base` and `parameter_count`."""
MAX_MAGNITUDE = 1e9
"""Values are clamped to this magnitude, so that none is infinite or overflows a tick count."""


class BulletMLOp(IntEnum):
    # These only exit an element, so they execute even after a WAIT has suspended the thread.
    LOOP = 0  # decrements the counter on top of the stack; jumps to `target` while it is at least 1, else pops it
    RETURN = 1
    END = 2  # ends a top action, or one action of a bullet

    CONSTANT = 3
    RANK = 4
    RAND = 5
    PARAMETER = 6  # `value` is the 1-based parameter index
    NEGATE = 7
    ADD = 8
    SUBTRACT = 9
    MULTIPLY = 10
    DIVIDE = 11
    REMAINDER = 12

    # These pop one value.
    WAIT = 13
    DIRECTION = 14  # `argument` is a `ValueMode`, here and up to ACCEL_Y
    SPEED = 15
    # These pop one value and read the <term> below it. Their order matches the runner's channels.
    CHANGE_DIRECTION = 16
    CHANGE_SPEED = 17
    ACCEL_X = 18
    ACCEL_Y = 19

    SHOOT = 20  # `argument` is a `BulletMLStyle`; `target` is the address of the bullet's actions, or INVALID_INDEX
    VANISH = 21
    CALL = 22  # `argument` is the parameter count
    JUMP = 23  # a call that never returns, so it resets the stack
    FORK = 24  # starts another top action on the same mover
    SET_CONTINUATION = 25  # sets the address at which the thread resumes after the next END
    DROP = 26


class ValueMode(IntEnum):
    """The `type` attribute of a direction, speed or acceleration."""

    ABSOLUTE = 0
    RELATIVE = 1
    SEQUENCE = 2
    AIM = 3
    UNSPECIFIED = 4  # the bullet has no <direction>: it is aimed, and a negative angle is not wrapped


class BulletMLStyle(IntEnum):
    """A bullet's size and shape, selected by the suffix of its label, as in `petal_big`."""

    ORB = 0
    SMALL = 1
    BIG = 2
    HUGE = 3
    NEEDLE = 4
    STAR = 5


class BulletMLInstruction(Record):
    op: u8
    argument: u8
    target: i32
    value: f64


@dataclass(frozen=True)
class SourceLocation:
    """The position of an XML element, for error messages."""

    file: str
    line: int
    tag: str

    def create_issue(self, reason: str) -> ValidationIssue:
        return ValidationIssue(self.file, f"line {self.line}, <{self.tag}>", reason)


@dataclass(frozen=True)
class BulletMLProgram:
    """The linked bytecode of any number of patterns."""

    code: Table[BulletMLInstruction]
    entry_points: Mapping[str, int]
    """The start address of each pattern, by id."""
    stack_size: int
    """The maximum number of stack slots that a thread can need."""
    source_locations: tuple[SourceLocation, ...]
    """The source element of each instruction, reported when the instruction exceeds a budget."""
