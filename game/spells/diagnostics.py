"""Finds ineffective cards, by static analysis of a wand's bytecode and by dry runs on the VM."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from game.content.enums import Operand, TriggerEvent
from game.content.model import ContentModel
from game.core.records import INVALID_INDEX
from game.spells.compiler import SpellProgram
from game.spells.loader import dry_run_cast
from game.spells.operands import FIRST_PERSISTENT_REGISTER
from game.spells.parser import Diagnostic
from game.spells.stat_blocks import estimate_max_triggers
from game.spells.stat_relevance import find_unused_stats
from game.state.battle_state import BattleState
from game.state.spell_vm import SpellOp, get_program_address
from game.state.stat_blocks import MAX_PAYLOAD_DEPTH, StatBlock

MILD_DIAGNOSTICS = frozenset(
    {Diagnostic.MULTICAST_UNFILLED, Diagnostic.NOTHING_TO_END, Diagnostic.CANNOT_CRIT, Diagnostic.REGISTER_UNSET}
)
"""A card with one of these may still have an effect. Any other diagnostic means that the card is dead."""

_REGISTER_WRITE_OPS = (SpellOp.SET, SpellOp.ADD)


def diagnose_wand(
    model: ContentModel, state: BattleState, wand_index: int, program: SpellProgram
) -> dict[int, Diagnostic]:
    """Return the diagnostics of `program` by slot. It must already be loaded at `wand_index`."""
    analyzer = _ProgramAnalyzer(model, state, wand_index, program)
    analyzer.analyze_routine(0, 0)
    results_by_slot: dict[int, list[Diagnostic | None]] = defaultdict(list)
    for address, instruction in enumerate(program.code):
        if instruction.slot != INVALID_INDEX:
            results_by_slot[instruction.slot].append(analyzer.diagnostics.get(address))
    diagnostics = dict(program.tree.diagnostics)
    # A card can compile to several instructions (circuit paths, matrix links). The least severe result applies.
    for slot, results in results_by_slot.items():
        if diagnostics.get(slot) is Diagnostic.NO_SUCH_LABEL:
            continue
        if all(results):
            diagnostics[slot] = min(filter(None, results), key=_get_severity)
        elif diagnostics.get(slot) is not Diagnostic.NOTHING_TO_END:
            diagnostics.pop(slot, None)
    return dict(sorted(diagnostics.items()))


def _get_severity(diagnostic: Diagnostic) -> tuple[bool, bool]:
    """Return a sort key that orders mild diagnostics first and NOTHING_TO_MODIFY last."""
    return diagnostic not in MILD_DIAGNOSTICS, diagnostic is Diagnostic.NOTHING_TO_MODIFY


class _ProgramAnalyzer:
    """Collects `diagnostics` by instruction address. Addresses are relative to the start of the program."""

    def __init__(self, model: ContentModel, state: BattleState, wand_index: int, program: SpellProgram) -> None:
        self.model = model
        self.state = state
        self.wand_index = wand_index
        self.cards = program.layout.cards
        self.code = list(program.code)
        self.opcodes = program.code["op"].tolist()
        self.frames = program.code["frame"].tolist()
        self.diagnostics: dict[int, Diagnostic] = {}

    def analyze_routine(self, start_address: int, depth: int) -> None:
        """Analyze the cast or payload at `start_address`, then its payloads recursively."""
        routine = list(self._iter_routine_addresses(start_address))
        base_address = get_program_address(self.wand_index)
        sandbox = dry_run_cast(
            self.model, self.state, self.wand_index, base_address + start_address, should_pay_mana=depth == 0
        )
        trace = sandbox.spell_vm.trace.get_live_records()
        executed_addresses: list[int] = (trace["address"] - base_address).tolist()
        fire_addresses = (address for address in executed_addresses if self.opcodes[address] == SpellOp.FIRE)
        volley_block_indices = sandbox.volleys[0].get_live_records()["block_index"].tolist()
        block_index_by_address = dict(zip(fire_addresses, volley_block_indices))
        blocks_by_address = {
            address: self._collect_linked_blocks(sandbox, block_index)
            for address, block_index in block_index_by_address.items()
        }
        unreached = set(routine) - set(executed_addresses)
        is_deterministic = self._is_deterministic(routine)
        if is_deterministic:
            self.diagnostics |= dict.fromkeys(unreached, Diagnostic.UNREACHABLE)
        if is_deterministic or not (unreached or self._filter_by_opcode(routine, SpellOp.JUMP)):
            self._check_modifiers(executed_addresses, trace["multicast_count"].tolist(), blocks_by_address)
        self._check_triggers(routine, blocks_by_address, depth)
        self._check_logic(routine)
        # Recurse last, because each dry run overwrites the shared sandbox.
        for trigger in self._filter_by_opcode(routine, SpellOp.TRIGGER):
            if trigger in self.diagnostics and self.diagnostics[trigger] not in MILD_DIAGNOSTICS:
                self.diagnostics |= dict.fromkeys(self._get_body_range(trigger), Diagnostic.IN_DEAD_BODY)
            else:
                self.analyze_routine(trigger + 1, depth + 1)

    def _iter_routine_addresses(self, address: int) -> Iterator[int]:
        while self.opcodes[address] != SpellOp.HALT:
            yield address
            address = self.code[address].jump_address if self.opcodes[address] == SpellOp.TRIGGER else address + 1

    def _filter_by_opcode(self, addresses: list[int], *opcodes: SpellOp) -> list[int]:
        return [address for address in addresses if self.opcodes[address] in opcodes]

    def _get_body_range(self, address: int) -> range:
        if self.opcodes[address] != SpellOp.LOOP:
            return range(address + 1, self.code[address].jump_address)
        end_addresses = (
            end for end, op in enumerate(self.opcodes) if op == SpellOp.NEXT and self.code[end].jump_address == address
        )
        return range(address + 1, next(end_addresses))

    def _collect_linked_blocks(self, sandbox: BattleState, block_index: int) -> list[StatBlock]:
        blocks = []
        while block_index != INVALID_INDEX:
            blocks.append(sandbox.stat_blocks.records[block_index])
            block_index = blocks[-1].next_sibling_index
        return blocks

    def _is_deterministic(self, routine: list[int]) -> bool:
        """Return whether control flow is independent of the battle and of earlier casts, so one dry run covers it."""
        if self._filter_by_opcode(routine, SpellOp.IF):
            return False
        jumps = self._filter_by_opcode(routine, SpellOp.JUMP)
        writes = self._filter_by_opcode(routine, *_REGISTER_WRITE_OPS) if jumps else []
        return all(
            self.code[address].operand_source in (Operand.CONSTANT, Operand.REGISTER)
            and self.code[address].register < FIRST_PERSISTENT_REGISTER
            for address in jumps + writes
        )

    def _check_modifiers(
        self, executed_addresses: list[int], multicast_counts: list[int], blocks_by_address: dict[int, list[StatBlock]]
    ) -> None:
        unused_stats = {address: self._find_unused_stats(blocks) for address, blocks in blocks_by_address.items()}
        for address in self._filter_by_opcode(sorted(set(executed_addresses)), SpellOp.MODIFY):
            slotted_card = self.cards.get(self.code[address].slot)
            if slotted_card is None or slotted_card.card.modifier is None or slotted_card.card.mana < 0:
                continue
            modifier = slotted_card.card.modifier
            first_step = executed_addresses.index(address)
            actions = list(self._iter_actions_in_scope(executed_addresses[first_step:]))
            modified_stats = {name for name, _ in modifier.changes.iter_specified()}
            # A matrix link (`op_cost` 0) applies to a single action, so it cannot multicast.
            is_multicast = modifier.multicast > 0 and self.code[address].op_cost > 0
            if not actions:
                self.diagnostics[address] = Diagnostic.NOTHING_TO_MODIFY
            elif is_multicast and len(actions) < multicast_counts[first_step]:
                self.diagnostics[address] = Diagnostic.MULTICAST_UNFILLED
            elif not is_multicast and all(modified_stats <= unused_stats.get(action, set()) for action in set(actions)):
                self.diagnostics[address] = Diagnostic.NO_EFFECT_ON_ACTION

    def _iter_actions_in_scope(self, executed_addresses: list[int]) -> Iterator[int]:
        for address in executed_addresses:
            if self.frames[address] < self.frames[executed_addresses[0]]:
                return
            if self.opcodes[address] == SpellOp.FIRE:
                yield address

    def _find_unused_stats(self, blocks: list[StatBlock]) -> set[str]:
        unused_stats = set.intersection(
            *(find_unused_stats(self.model.emissions[block.emission], partial(getattr, block)) for block in blocks)
        )
        has_timer_trigger = blocks[0].trigger_mask & 1 << TriggerEvent.TIMER
        return unused_stats if has_timer_trigger else unused_stats | {"timer"}

    def _check_triggers(self, routine: list[int], blocks_by_address: dict[int, list[StatBlock]], depth: int) -> None:
        block = None
        for address in routine:
            trigger_event = self.code[address].operand
            if self.opcodes[address] == SpellOp.FIRE:
                block = blocks_by_address[address][0] if address in blocks_by_address else None
            elif self.opcodes[address] != SpellOp.TRIGGER:
                continue
            elif depth >= MAX_PAYLOAD_DEPTH:
                self.diagnostics.setdefault(address, Diagnostic.TOO_DEEP)
            elif block is not None and estimate_max_triggers(block, trigger_event) == 0:
                self.diagnostics.setdefault(address, Diagnostic.NEVER_TRIGGERS)
            elif block is not None and trigger_event == TriggerEvent.CRIT and block.crit_chance == block.mark == 0:
                self.diagnostics.setdefault(address, Diagnostic.CANNOT_CRIT)

    def _check_logic(self, routine: list[int]) -> None:
        jump_targets = {self.code[address].jump_address for address in self._filter_by_opcode(routine, SpellOp.JUMP)}
        for address in routine:
            op = self.opcodes[address]
            if op in (SpellOp.TRIGGER, SpellOp.IF, SpellOp.LOOP) and self._has_empty_body(address):
                self.diagnostics[address] = Diagnostic.EMPTY_BODY
            elif op == SpellOp.LABEL and address not in jump_targets:
                self.diagnostics.setdefault(address, Diagnostic.LABEL_UNUSED)
            elif op in _REGISTER_WRITE_OPS and not self._has_register_reader(address, routine):
                self.diagnostics.setdefault(address, Diagnostic.REGISTER_UNREAD)
            elif self._is_register_read(address) and not self._has_register_writer(address, routine):
                self.diagnostics.setdefault(address, Diagnostic.REGISTER_UNSET)

    def _has_empty_body(self, address: int) -> bool:
        return all(self.code[body_address].slot == INVALID_INDEX for body_address in self._get_body_range(address))

    def _has_register_reader(self, address: int, routine: list[int]) -> bool:
        return any(map(self._is_register_read, self._find_register_users(address, routine)))

    def _has_register_writer(self, address: int, routine: list[int]) -> bool:
        return bool(self._filter_by_opcode(self._find_register_users(address, routine), *_REGISTER_WRITE_OPS))

    def _is_register_read(self, address: int) -> bool:
        has_register_operand = self.code[address].operand_source == Operand.REGISTER
        return has_register_operand and self.opcodes[address] not in _REGISTER_WRITE_OPS

    def _find_register_users(self, address: int, routine: list[int]) -> list[int]:
        """Return the addresses that use the same register. Only persistent registers are shared between routines."""
        register = self.code[address].register
        candidates = routine if register < FIRST_PERSISTENT_REGISTER else range(len(self.code))
        return [candidate for candidate in candidates if self.code[candidate].register == register]
