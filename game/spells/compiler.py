"""Compiles a wand's tree to bytecode. Scope depths are resolved at compile time, so the VM needs no call stack."""

from collections import ChainMap
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from game.content.cards import LogicOp
from game.content.enums import Operand
from game.content.model import ContentModel
from game.core.records import INVALID_INDEX, Table, build_table, get_dtype
from game.spells.layout import SlottedCard, WandLayout
from game.spells.parser import Diagnostic, SpellNode, SpellTree, parse_layout
from game.state.spell_vm import SpellInstruction, SpellOp

InstructionFields = dict[str, Any]
_DEFAULT_FIELDS = dict.fromkeys(get_dtype(SpellInstruction).names or (), 0) | {
    "slot": INVALID_INDEX,
    "jump_address": INVALID_INDEX,
    "amount": 1,
}
_SINGLE_INSTRUCTION_OPS = {
    LogicOp.SET: SpellOp.SET,
    LogicOp.ADD: SpellOp.ADD,
    LogicOp.LABEL: SpellOp.LABEL,
    LogicOp.JUMP: SpellOp.JUMP,
}


@dataclass(frozen=True, eq=False)
class SpellProgram:
    layout: WandLayout
    tree: SpellTree
    code: Table[SpellInstruction]
    """Jump addresses are relative to the start of this table."""


@lru_cache(maxsize=32)
def compile_wand(model: ContentModel, layout: WandLayout) -> SpellProgram:
    """Compile `layout`. Results are cached, so an unchanged wand is not recompiled."""
    assembler = _Assembler(model, layout, parse_layout(layout))
    assembler.emit_routine(assembler.tree.root.body)
    assembler.resolve_jumps()
    return SpellProgram(layout, assembler.tree, build_table(SpellInstruction, assembler.code))


class _Scope(NamedTuple):
    frame: int
    """The index of the VM frame that holds this scope's modifiers."""
    multicast_base_frame: int
    """The outermost frame whose multicast includes this scope's actions."""
    labels: ChainMap[str, int]
    """The addresses of the labels in this scope and its enclosing scopes. A jump cannot leave a payload."""

    def create_child(self, *, is_isolated: bool = False) -> _Scope:
        frame = self.frame + 1
        return _Scope(frame, frame if is_isolated else self.multicast_base_frame, self.labels.new_child())


@dataclass
class _Assembler:
    model: ContentModel
    layout: WandLayout
    tree: SpellTree
    code: list[InstructionFields] = field(default_factory=list)
    unresolved_jumps: list[tuple[InstructionFields, SlottedCard, _Scope]] = field(default_factory=list)

    def emit_routine(self, nodes: list[SpellNode]) -> None:
        """Emit the body of a cast or a payload in a new root scope, followed by HALT."""
        scope = _Scope(0, 0, ChainMap())
        self._emit_sequence(nodes, scope)
        self._emit_instruction(SpellOp.HALT, scope)

    def resolve_jumps(self) -> None:
        for instruction, slotted_card, scope in self.unresolved_jumps:
            if _get_label(slotted_card) in scope.labels:
                instruction["jump_address"] = scope.labels[_get_label(slotted_card)]
            else:
                instruction["op"] = SpellOp.LABEL  # a no-op
                self.tree.diagnostics[slotted_card.slot] = Diagnostic.NO_SUCH_LABEL

    def _emit_sequence(self, nodes: list[SpellNode], scope: _Scope) -> None:
        for node in nodes:
            if node.slotted_card is None:
                self._emit_anonymous_scope(node, scope)
            elif node.slotted_card.card.action:
                self._emit_action(node, node.slotted_card, scope)
            elif node.slotted_card.card.modifier:
                self._emit_modifier(node.slotted_card, scope, op_cost=1, mana=node.slotted_card.card.mana)
            else:
                self._emit_logic(node, node.slotted_card, scope)

    def _emit_anonymous_scope(self, node: SpellNode, scope: _Scope) -> None:
        if node.body and node.body[0].is_branch:  # a fork has no scope of its own; only its branches do
            self._emit_sequence(node.body, scope)
        else:
            self._emit_instruction(SpellOp.SCOPE, scope, op_cost=int(node.is_branch), operand=True)
            self._emit_sequence(node.body, scope.create_child(is_isolated=True))

    def _emit_action(self, node: SpellNode, slotted_card: SlottedCard, scope: _Scope) -> None:
        if node.linked_modifier:
            self._emit_instruction(SpellOp.SCOPE, scope)
            scope = scope.create_child()
            self._emit_modifier(node.linked_modifier, scope, op_cost=0, mana=0)
        emission_index = self.model.get_emission_index(slotted_card.card.action)
        amount = slotted_card.tier_multiplier * (1 + self.layout.core.resonance * node.resonance_count)
        self._emit_card_instruction(
            SpellOp.FIRE, slotted_card, scope, operand=emission_index, amount=amount, mana=slotted_card.card.mana
        )
        for trigger in node.triggers:
            assert trigger.slotted_card
            instruction = self._emit_card_instruction(
                SpellOp.TRIGGER, trigger.slotted_card, scope, operand=trigger.slotted_card.card.trigger
            )
            body_address = len(self.code)
            self.emit_routine(trigger.body)
            instruction["jump_address"] = len(self.code)
            # A payload never refunds mana, so a negative cost must not lower its trigger's price.
            for body_instruction in self.code[body_address:]:
                body_instruction["mana"] = max(body_instruction["mana"], 0)

    def _emit_modifier(self, slotted_card: SlottedCard, scope: _Scope, *, op_cost: int, mana: float) -> None:
        modifier = slotted_card.card.modifier
        assert modifier
        value = 1 if modifier.per is Operand.CONSTANT else slotted_card.settings.value
        self._emit_card_instruction(
            SpellOp.MODIFY,
            slotted_card,
            scope,
            operand=self.model.modifier_index_by_id[slotted_card.card.id],
            operand_source=modifier.per,
            max_scale=modifier.at_most,
            value=value,
            op_cost=op_cost,
            mana=mana,
        )
        if modifier.drawback:
            drawback_index = self.model.drawback_index_by_id[slotted_card.card.id]
            self._emit_instruction(SpellOp.MODIFY, scope, operand=drawback_index, value=1, max_scale=1)

    def _emit_logic(self, node: SpellNode, slotted_card: SlottedCard, scope: _Scope) -> None:
        logic = slotted_card.card.logic
        assert logic
        start_address = len(self.code)
        condition = {"operand_source": logic.reading, "comparison": logic.comparison}
        if logic.verb is LogicOp.IF:
            instruction = self._emit_card_instruction(SpellOp.IF, slotted_card, scope, **condition)
            self._emit_sequence(node.body, scope.create_child())
            instruction["jump_address"] = len(self.code)
        elif logic.verb is LogicOp.LOOP:
            self._emit_card_instruction(SpellOp.LOOP, slotted_card, scope, operand=slotted_card.settings.count)
            self._emit_sequence(node.body, scope)
            self._emit_instruction(SpellOp.NEXT, scope, jump_address=start_address)
        else:
            op = _SINGLE_INSTRUCTION_OPS[logic.verb]
            instruction = self._emit_card_instruction(op, slotted_card, scope, **condition)
            if logic.verb is LogicOp.LABEL:
                scope.labels.maps[0].setdefault(_get_label(slotted_card), start_address)
            elif logic.verb is LogicOp.JUMP:
                self.unresolved_jumps.append((instruction, slotted_card, scope))

    def _emit_card_instruction(
        self, op: SpellOp, slotted_card: SlottedCard, scope: _Scope, **fields: Any
    ) -> InstructionFields:
        settings = {"value": slotted_card.settings.value, "register": slotted_card.settings.register_}
        defaults = {
            "slot": slotted_card.slot,
            "op_cost": 1,
            "amount": slotted_card.tier_multiplier,
            "mana": slotted_card.card.mana / slotted_card.tier_multiplier,
        }
        return self._emit_instruction(op, scope, **(defaults | settings | fields))

    def _emit_instruction(self, op: SpellOp, scope: _Scope, **fields: Any) -> InstructionFields:
        scope_fields = {"frame": scope.frame, "multicast_base_frame": scope.multicast_base_frame}
        self.code.append(_DEFAULT_FIELDS | {"op": op} | scope_fields | fields)
        return self.code[-1]


def _get_label(slotted_card: SlottedCard) -> str:
    return str(slotted_card.settings.label).lower()
