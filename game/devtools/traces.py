"""Splits the spell VM's trace of one tick into individual casts and payloads."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass

from game.content.stat_sets import BULLET_COLUMNS
from game.content.stats import CombineMode
from game.core.records import INVALID_INDEX, Table
from game.sim.battle import Battle
from game.spells.compiler import SpellProgram
from game.spells.layout import SlottedCard
from game.state.spell_vm import (
    FIRST_PROGRAM_ADDRESS,
    MAX_PROGRAM_LENGTH,
    SpellInstruction,
    SpellOp,
    TraceStep,
    get_program_address,
)


@dataclass
class SpellTrace:
    """One execution of a wand's program or of a payload. It holds copies, so the battle can continue."""

    wand_index: int
    program: SpellProgram
    code: Table[SpellInstruction]
    """The program as loaded into the VM, which includes the mana cost of each trigger's body."""
    op_limit: int
    tick: int
    steps: Table[TraceStep]

    @property
    def depth(self) -> int:
        return self.steps[0].depth

    def get_line(self, step_index: int) -> int:
        """Return the index in `code` of the instruction executed at `step_index`."""
        return self.steps[step_index].address - get_program_address(self.wand_index)

    def get_instruction(self, step_index: int) -> SpellInstruction:
        return self.code[self.get_line(step_index)]

    def get_card(self, line: int) -> SlottedCard | None:
        return self.program.layout.cards.get(self.code[line].slot)

    def find_enclosing_scopes(self, step_index: int) -> list[int]:
        """Return the lines that opened the scopes enclosing `step_index`, outermost first."""
        line_by_frame: dict[int, int] = {}
        for earlier_step in range(step_index):
            if (instruction := self.get_instruction(earlier_step)).op in (SpellOp.IF, SpellOp.SCOPE):
                line_by_frame[instruction.frame] = self.get_line(earlier_step)
        frame_count = self.get_instruction(step_index).frame
        return [line_by_frame[frame] for frame in range(frame_count) if frame in line_by_frame]

    def collect_payloads(self, step_index: int) -> dict[int, list[SlottedCard]]:
        """Map the line of each trigger executed up to `step_index` to the cards in its body."""
        trigger_lines = [
            self.get_line(index) for index in range(step_index + 1) if self.get_instruction(index).op == SpellOp.TRIGGER
        ]
        bodies = {line: range(line + 1, self.program.code[line].jump_address) for line in trigger_lines}
        return {line: [card for index in body if (card := self.get_card(index))] for line, body in bodies.items()}

    def format_stats(self, step_index: int) -> dict[str, str]:
        """Format the bullet stat modifiers in effect at `step_index`, by stat name."""
        state = self.steps[step_index]
        modified_stats = {}
        for (name, stat), scale, shift in zip(BULLET_COLUMNS.stats.items(), state.scale, state.shift):
            if stat.combine_mode is CombineMode.REPLACE and not scale:
                modified_stats[name] = stat.enum_type(int(shift)).key if stat.enum_type else f"{shift:g}"
            elif scale != 1 or shift:
                terms = [f"× {scale:.4g}"] * int(scale != 1) + [f"{shift:+.4g}"] * int(shift != 0)
                modified_stats[name] = " ".join(terms)
        return modified_stats | ({"multicast": str(state.multicast_count)} if state.multicast_count else {})


def extract_traces(battle: Battle) -> Iterator[SpellTrace]:
    """Yield the traced executions of the player's wands. One starts at a step that had the full op budget."""
    spell_vm = battle.state.spell_vm
    steps = spell_vm.trace.get_live_records()
    steps = steps[steps["address"] >= FIRST_PROGRAM_ADDRESS]
    addresses = steps["address"]
    ops_left = steps["remaining_op_count"]
    wand_indices = (addresses - FIRST_PROGRAM_ADDRESS) // MAX_PROGRAM_LENGTH
    op_limits = spell_vm.wands["op_limit"][wand_indices]
    is_start = ops_left + spell_vm.code["op_cost"][addresses] == op_limits
    # Zero-cost instructions leave the budget full, so the step after one can look like a start too.
    is_continuation = (ops_left[:-1] == op_limits[1:]) & (addresses[1:] > addresses[:-1])
    is_start[1:] &= ~(is_continuation & (wand_indices[1:] == wand_indices[:-1]))
    starts = is_start.nonzero()[0].tolist()
    for start, end in zip(starts, [*starts[1:], len(steps)]):
        wand_index = int(wand_indices[start])
        program = battle.programs[wand_index]
        address = get_program_address(wand_index)
        code = copy(spell_vm.code[address : address + len(program.code)])
        yield SpellTrace(wand_index, program, code, spell_vm.wands[wand_index].op_limit, battle.tick, steps[start:end])


def describe_instruction(trace: SpellTrace, line: int) -> str:
    instruction = trace.code[line]
    if instruction.slot != INVALID_INDEX and (slotted_card := trace.get_card(line)):
        return slotted_card.card.name.en
    if instruction.op == SpellOp.SCOPE:
        return ("branch" if instruction.op_cost else "row") if instruction.operand else "column link"
    return "drawback" if instruction.op == SpellOp.MODIFY else ""
