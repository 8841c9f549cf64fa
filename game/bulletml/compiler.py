"""Compiles BulletML documents and links them into one program.

BulletML has no conditionals, so a recursive action never returns. Calls to such actions compile to jumps, and every
other call has a stack depth known at compile time, so the runner's stacks cannot overflow.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from game.bulletml.bytecode import (
    CALL_FRAME_SIZE,
    MAX_PARAMETERS,
    BulletMLInstruction,
    BulletMLOp,
    BulletMLProgram,
    BulletMLStyle,
    SourceLocation,
    ValueMode,
)
from game.bulletml.parser import BulletMLDocument, BulletMLElement
from game.core.errors import InputError, ValidationIssue, collect_issues
from game.core.records import INVALID_INDEX, allocate_table

MAX_STACK_DEPTH = 512
MAX_INSTRUCTIONS = 500_000

_PUSH_OPS = (BulletMLOp.CONSTANT, BulletMLOp.RANK, BulletMLOp.RAND, BulletMLOp.PARAMETER)
_POP_OPS = (
    *(BulletMLOp.ADD, BulletMLOp.SUBTRACT, BulletMLOp.MULTIPLY, BulletMLOp.DIVIDE, BulletMLOp.REMAINDER),
    *(BulletMLOp.LOOP, BulletMLOp.DROP, BulletMLOp.WAIT, BulletMLOp.DIRECTION, BulletMLOp.SPEED),
    *(BulletMLOp.CHANGE_DIRECTION, BulletMLOp.CHANGE_SPEED, BulletMLOp.ACCEL_X, BulletMLOp.ACCEL_Y),
)
_STACK_EFFECTS = dict.fromkeys(_PUSH_OPS, 1) | dict.fromkeys(_POP_OPS, -1)
"""The net change in stack depth of each op."""
_STYLES_BY_NAME = {
    "orb": BulletMLStyle.ORB,
    "small": BulletMLStyle.SMALL,
    "big": BulletMLStyle.BIG,
    "huge": BulletMLStyle.HUGE,
    "needle": BulletMLStyle.NEEDLE,
    "star": BulletMLStyle.STAR,
}
"""Keyed by the suffix of a bullet's label."""


@dataclass
class _PendingInstruction:
    """An instruction whose target may not have an address yet."""

    op: BulletMLOp
    location: SourceLocation
    argument: int = 0
    target: int | _Routine = INVALID_INDEX
    value: float = 0

    @property
    def target_address(self) -> int:
        return self.target if isinstance(self.target, int) else self.target.address


@dataclass(eq=False)
class _Routine:
    """A unit of code with an entry address: a document's entry point, a labeled element, or a bullet's actions."""

    element: BulletMLElement
    emit_body: Callable[[BulletMLElement], None]
    address: int = INVALID_INDEX
    max_stack_depth: int = 0
    """The stack slots that it needs above its parameters."""
    calls: list[tuple[_PendingInstruction, _Routine, int]] = field(default_factory=list)
    """`(instruction, callee, base_depth)` for each call. `base_depth` is the stack depth on entry to the callee."""


def compile_patterns(documents: Mapping[str, BulletMLDocument]) -> BulletMLProgram:
    """Compile and link `documents`, keyed by pattern id. Raises `InputError` with the first issue of each."""
    instructions: list[_PendingInstruction] = []
    issues: list[ValidationIssue] = []
    entry_points = {}
    max_stack_depth = 0
    for pattern_id, document in documents.items():
        entry_points[pattern_id] = len(instructions)
        with collect_issues(issues):
            max_stack_depth = max(max_stack_depth, _DocumentCompiler(document, instructions).compile_document())
    if issues:
        raise InputError(*issues)
    code = allocate_table(BulletMLInstruction, len(instructions))
    code["op"] = [instruction.op for instruction in instructions]
    code["argument"] = [instruction.argument for instruction in instructions]
    code["target"] = [instruction.target_address for instruction in instructions]
    code["value"] = [instruction.value for instruction in instructions]
    source_locations = tuple(instruction.location for instruction in instructions)
    return BulletMLProgram(code, entry_points, MAX_PARAMETERS + max_stack_depth, source_locations)


class _DocumentCompiler:
    """Appends the code of one document to `instructions`, omitting what no top action can reach."""

    def __init__(self, document: BulletMLDocument, instructions: list[_PendingInstruction]) -> None:
        self.document = document
        self.top_actions = dict.fromkeys(document.top_actions)
        self.instructions = instructions
        self.instruction_limit = len(instructions) + MAX_INSTRUCTIONS
        self.routine_cache: dict[tuple[BulletMLElement, Callable[[BulletMLElement], None]], _Routine] = {}
        self.routines: list[_Routine] = []
        self.current_routine = self._get_or_create_routine(document.root, self._emit_entry_point)
        self.stack_depth = 0
        self.location = document.root.location

    def compile_document(self) -> int:
        """Emit the document's code, and return the maximum stack depth that it needs."""
        for routine in self.routines:  # emitting a reference appends to `self.routines`
            self.current_routine = routine
            self.location = routine.element.location
            self.stack_depth = 0
            routine.address = len(self.instructions)
            routine.emit_body(routine.element)
        self._analyze_call_graph()
        deepest = max(self.routines, key=lambda routine: routine.max_stack_depth)
        if deepest.max_stack_depth > MAX_STACK_DEPTH:
            deepest.element.raise_error(
                f"nested references, repeats and parentheses exceed the limit of {MAX_STACK_DEPTH} stack slots"
            )
        return deepest.max_stack_depth

    def _analyze_call_graph(self) -> None:
        """Propagate stack depths from leaf routines to their callers, and turn calls that never return into jumps.

        A routine that the propagation does not complete is recursive, or calls one that is, so it never returns.
        """
        callers = defaultdict(list)
        for routine in self.routines:
            for _, callee, base_depth in routine.calls:
                callers[callee].append((routine, base_depth))
        pending_call_counts = {routine: len(routine.calls) for routine in self.routines}
        returning_routines = [routine for routine in self.routines if not routine.calls]
        for callee in returning_routines:
            for caller, base_depth in callers[callee]:
                caller.max_stack_depth = max(caller.max_stack_depth, base_depth + callee.max_stack_depth)
                pending_call_counts[caller] -= 1
                if not pending_call_counts[caller]:
                    returning_routines.append(caller)
        for routine in self.routines:
            for instruction, callee, _ in routine.calls:
                if pending_call_counts[callee] or callee.element in self.top_actions:
                    instruction.op = BulletMLOp.JUMP

    def _get_or_create_routine(
        self, element: BulletMLElement, emit_body: Callable[[BulletMLElement], None]
    ) -> _Routine:
        if (element, emit_body) not in self.routine_cache:
            self.routine_cache[element, emit_body] = _Routine(element, emit_body)
            self.routines.append(self.routine_cache[element, emit_body])
        return self.routine_cache[element, emit_body]

    def _emit_instruction(
        self, op: BulletMLOp, argument: int = 0, target: int | _Routine = INVALID_INDEX, value: float = 0
    ) -> _PendingInstruction:
        if len(self.instructions) == self.instruction_limit:
            reason = f"the pattern exceeds the limit of {MAX_INSTRUCTIONS:,} instructions"
            raise InputError(self.location.create_issue(reason))
        self.stack_depth += _STACK_EFFECTS.get(op, 0)
        self.current_routine.max_stack_depth = max(self.current_routine.max_stack_depth, self.stack_depth)
        self.instructions.append(_PendingInstruction(op, self.location, argument, target, value))
        return self.instructions[-1]

    def _emit_entry_point(self, _: BulletMLElement) -> None:
        top_routines = [
            self._get_or_create_routine(top_action, self._emit_labeled_routine) for top_action in self.top_actions
        ]
        # A forked thread runs directly after its parent, so forking in reverse gives document order.
        for routine in reversed(top_routines[1:]):
            self._emit_instruction(BulletMLOp.FORK, target=routine)
        if top_routines:
            self._emit_instruction(BulletMLOp.JUMP, target=top_routines[0])
        else:
            self._emit_instruction(BulletMLOp.END)

    def _emit_labeled_routine(self, element: BulletMLElement) -> None:
        if element.tag == "bullet":
            self._emit_bullet(element)
        else:
            self._emit_command(element)
        self._emit_instruction(BulletMLOp.END if element in self.top_actions else BulletMLOp.RETURN)

    def _emit_bullet_actions(self, bullet: BulletMLElement) -> None:
        *leading_actions, last_action = bullet.find_children("action", "actionRef")
        for action in leading_actions:
            continuation = self._emit_instruction(BulletMLOp.SET_CONTINUATION)
            self._emit_command(action)
            self._emit_instruction(BulletMLOp.END)
            continuation.target = len(self.instructions)
        self._emit_command(last_action)
        self._emit_instruction(BulletMLOp.END)

    def _emit_command(self, element: BulletMLElement) -> None:
        match element.tag:
            case "action":
                for child in element.children:
                    self._emit_command(child)
                if not element.children:  # emit a no-op, so that even an empty action blocks on a pending wait
                    self._emit_instruction(BulletMLOp.CONSTANT)
                    self._emit_instruction(BulletMLOp.DROP)
            case "actionRef" | "fireRef":
                self._emit_call(element)
            case "fire":
                self._emit_fire(element)
            case "repeat":
                self._emit_repeat(element)
            case "wait":
                self._emit_expression(element)
                self._emit_instruction(BulletMLOp.WAIT)
            case "changeDirection":
                self._emit_expression(element.require_child("term"))
                self._emit_direction(BulletMLOp.CHANGE_DIRECTION, element.require_child("direction"))
                self._emit_instruction(BulletMLOp.DROP)
            case "changeSpeed":
                self._emit_expression(element.require_child("term"))
                self._emit_value_op(BulletMLOp.CHANGE_SPEED, element.require_child("speed"))
                self._emit_instruction(BulletMLOp.DROP)
            case "accel":
                self._emit_acceleration(element)
            case "vanish":
                self._emit_instruction(BulletMLOp.VANISH)
            case _:
                element.raise_error("is not a command, so it is not allowed here")

    def _emit_call(self, reference: BulletMLElement) -> None:
        callee = self._get_or_create_routine(self.document.resolve_reference(reference), self._emit_labeled_routine)
        parameters = reference.find_children("param")[:MAX_PARAMETERS]
        for parameter in parameters:
            self._emit_expression(parameter)
        instruction = self._emit_instruction(BulletMLOp.CALL, len(parameters), callee)
        self.current_routine.calls.append((instruction, callee, self.stack_depth + CALL_FRAME_SIZE))
        self.stack_depth -= len(parameters)

    def _emit_repeat(self, repeat: BulletMLElement) -> None:
        outer_location = self.location
        self.location = repeat.location
        self._emit_expression(repeat.require_child("times"))
        loop_address = len(self.instructions)
        for child in repeat.children[repeat.children.index(repeat.require_child("action", "actionRef")) :]:
            if child.tag != "times":
                self._emit_command(child)
        self._emit_instruction(BulletMLOp.LOOP, target=loop_address)
        self.location = outer_location

    def _emit_fire(self, fire: BulletMLElement) -> None:
        bullet = fire.require_child("bullet", "bulletRef")
        definition = self.document.resolve_reference(bullet)
        self._emit_speed_and_direction(fire)
        if not fire.find_child("speed") and not definition.find_child("speed"):
            self._emit_instruction(BulletMLOp.CONSTANT, value=1)
            self._emit_instruction(BulletMLOp.SPEED, ValueMode.ABSOLUTE)
        if not fire.find_child("direction") and not definition.find_child("direction"):
            self._emit_instruction(BulletMLOp.CONSTANT)
            self._emit_instruction(BulletMLOp.DIRECTION, ValueMode.UNSPECIFIED)
        if bullet is definition:
            self._emit_bullet(bullet)
        else:
            self._emit_call(bullet)
        # libbulletml also executes the elements that follow the bullet.
        for child in fire.children[fire.children.index(bullet) + 1 :]:
            if child.tag == "bullet":
                self._emit_bullet(child)
            elif child.tag == "bulletRef":
                self._emit_call(child)
            elif child.tag not in ("direction", "speed"):
                self._emit_command(child)

    def _emit_bullet(self, bullet: BulletMLElement) -> None:
        self._emit_speed_and_direction(bullet)
        style = _STYLES_BY_NAME.get(bullet.label.rpartition("_")[2].lower(), BulletMLStyle.ORB)
        has_actions = bullet.find_child("action", "actionRef") is not None
        target = self._get_or_create_routine(bullet, self._emit_bullet_actions) if has_actions else INVALID_INDEX
        self._emit_instruction(BulletMLOp.SHOOT, style, target)

    def _emit_speed_and_direction(self, element: BulletMLElement) -> None:
        if speed := element.find_child("speed"):
            self._emit_value_op(BulletMLOp.SPEED, speed)
        if direction := element.find_child("direction"):
            self._emit_direction(BulletMLOp.DIRECTION, direction)

    def _emit_direction(self, op: BulletMLOp, direction: BulletMLElement) -> None:
        self._emit_expression(direction)
        if self.document.is_horizontal and direction.mode is ValueMode.ABSOLUTE:
            self._emit_instruction(BulletMLOp.CONSTANT, value=90)
            self._emit_instruction(BulletMLOp.SUBTRACT)
        self._emit_instruction(op, ValueMode.AIM if direction.mode is None else direction.mode)

    def _emit_acceleration(self, accel: BulletMLElement) -> None:
        axes = ("vertical", "horizontal") if self.document.is_horizontal else ("horizontal", "vertical")
        self._emit_expression(accel.require_child("term"))
        for op, axis in zip((BulletMLOp.ACCEL_X, BulletMLOp.ACCEL_Y), axes):
            if component := accel.find_child(axis):
                self._emit_value_op(op, component, is_negated=self.document.is_horizontal and op is BulletMLOp.ACCEL_Y)
        self._emit_instruction(BulletMLOp.DROP)

    def _emit_value_op(self, op: BulletMLOp, element: BulletMLElement, is_negated: bool = False) -> None:
        self._emit_expression(element)
        if is_negated:
            self._emit_instruction(BulletMLOp.NEGATE)
        mode = element.mode if element.mode in (ValueMode.RELATIVE, ValueMode.SEQUENCE) else ValueMode.ABSOLUTE
        self._emit_instruction(op, mode)

    def _emit_expression(self, element: BulletMLElement) -> None:
        for op, value in element.expression:
            self._emit_instruction(op, value=value)
