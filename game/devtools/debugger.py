"""The spell debugger: captures a cast or payload from the running battle and steps through its instructions."""

from dataclasses import replace

from slimgui import imgui

from game.content.enums import TriggerEvent
from game.devtools.core_diagram import draw_core_diagram
from game.devtools.session import DevSession, DevTool
from game.devtools.traces import SpellTrace, describe_instruction, extract_traces
from game.devtools.widgets import (
    FILL_WIDTH,
    draw_combo_box,
    draw_progress_bar,
    draw_property_table,
    draw_table_row,
    draw_wrapped_text,
    open_table,
)
from game.sim.battle import Battle
from game.spells.tooltips import get_register_name
from game.state.pools import allocate_pool
from game.state.spell_vm import SpellOp, TraceStep
from game.ui.widgets import theme

_TRACE_CAPACITY = 16_384


class SpellDebugger(DevTool):
    title = "Spell VM"
    initial_geometry = (0, 1, 700, 440)

    def __init__(self, session: DevSession) -> None:
        super().__init__(session)
        self.wand_index = self.step_index = 0
        self.break_on = ""
        """The event to break on: "cast", "payload", or "" for none."""
        self.trace: SpellTrace | None = None
        self._scrolled_step = -1

    def on_frame_start(self) -> None:
        if self.break_on and (battle := self.session.battle) and not len(battle.state.spell_vm.trace.records):
            _allocate_trace_buffer(battle, _TRACE_CAPACITY)

    def detach_from_game(self) -> None:
        self.break_on = ""
        if battle := self.session.battle:
            _allocate_trace_buffer(battle, 0)

    def on_tick_end(self) -> None:
        if not self.break_on or (battle := self.session.battle) is None:
            return
        breakpoint_key = self.wand_index, self.break_on == "payload"
        matching_traces = (
            trace for trace in extract_traces(battle) if (trace.wand_index, trace.depth > 0) == breakpoint_key
        )
        if matching_trace := next(matching_traces, None):
            self.trace = matching_trace
            self.step_index = 0
            self._scrolled_step = -1
            self.session.clock.is_paused = True
            self.detach_from_game()
        battle.state.spell_vm.trace.header.count = 0

    def draw(self) -> None:
        if (battle := self.session.require_battle()) is None:
            return
        self._draw_breakpoint_controls(battle)
        if (trace := self.trace) is None:
            draw_wrapped_text("The battle pauses as the wand casts, or as one of its payloads runs.")
            return
        self._draw_step_controls(trace)
        slots = [trace.get_instruction(step).slot for step in range(self.step_index + 1)]
        draw_core_diagram(trace.program.layout, slots[-1], set(slots))
        width = imgui.get_content_region_avail()[0]
        for draw_pane, fraction in ((self._draw_listing, 0.37), (self._draw_stats, 0.29), (self._draw_vm_state, 0)):
            if imgui.begin_child(draw_pane.__name__, (width * fraction, 0)):
                draw_pane(trace)
            imgui.end_child()
            imgui.same_line()

    def _draw_breakpoint_controls(self, battle: Battle) -> None:
        wand_labels = [
            f"Wand {wand_index + 1}: {program.layout.core.name.en}"
            for wand_index, program in enumerate(battle.programs)
        ]
        imgui.set_next_item_width(190)
        selected_label = wand_labels[min(self.wand_index, len(wand_labels) - 1)]
        self.wand_index = wand_labels.index(draw_combo_box("##wand", selected_label, wand_labels))
        for event_name in ("cast", "payload"):
            imgui.same_line()
            if imgui.button(f"Catch a {event_name}"):
                self.break_on = event_name
                self.session.clock.is_paused = False
        imgui.same_line()
        if imgui.button("Cast now"):
            self.break_on = "cast"
            battle.state.player.free_cast_count = 1
            self.session.clock.request_step()
        imgui.set_item_tooltip("One cast that waits for no delay and pays no mana")
        if self.break_on:
            imgui.same_line()
            imgui.text_colored(theme.WARNING, "Waiting")

    def _draw_step_controls(self, trace: SpellTrace) -> None:
        last_step = len(trace.steps) - 1
        imgui.separator_text(f"{f'Payload at depth {trace.depth}' if trace.depth else 'Cast'} in tick {trace.tick:,}")
        imgui.push_item_flag(imgui.ItemFlags.BUTTON_REPEAT, True)
        self.step_index -= imgui.button("Back")
        imgui.same_line()
        self.step_index += imgui.button("Next op")
        imgui.pop_item_flag()
        imgui.same_line()
        imgui.set_next_item_width(FILL_WIDTH)
        label_format = f"step %d of {last_step + 1}"
        _, step_number = imgui.slider_int("##step", self.step_index + 1, 1, last_step + 1, label_format)
        self.step_index = min(max(step_number - 1, 0), last_step)

    def _draw_listing(self, trace: SpellTrace) -> None:
        imgui.separator_text("Program")
        step_by_line = {trace.get_line(step): step for step in reversed(range(len(trace.steps)))}
        for line, instruction in enumerate(trace.code):
            is_current = line == trace.get_line(self.step_index)
            left = imgui.get_cursor_pos_x()
            if imgui.selectable(f"##line {line}", is_current)[0] and line in step_by_line:
                self.step_index = step_by_line[line]
            if is_current and self._scrolled_step != self.step_index:
                imgui.set_scroll_here_y()
                self._scrolled_step = self.step_index
            fields = (
                (str(line), 2),
                (SpellOp(instruction.op).name, 24),
                (describe_instruction(trace, line), 88 + 8 * instruction.frame),
            )
            for text, x in fields:
                imgui.same_line(left + x)
                imgui.text_colored(theme.TEXT if line in step_by_line else theme.FAINT, text)

    def _draw_stats(self, trace: SpellTrace) -> None:
        imgui.separator_text("Stats in this scope")
        previous_stats = trace.format_stats(self.step_index - 1) if self.step_index else {}
        current_stats = trace.format_stats(self.step_index)
        with open_table("stats", 1.2, 1) as is_visible:
            for name, value in current_stats.items() if is_visible else ():
                draw_table_row(name, value, color=theme.TEXT if previous_stats.get(name) == value else theme.GOLD)
        if not current_stats:
            imgui.text_disabled("As fresh")
        imgui.separator_text("Registers")
        with open_table("registers", 1, 1, 1, 1) as is_visible:
            for index, value in enumerate(trace.steps[self.step_index].registers if is_visible else ()):
                draw_table_row(get_register_name(index), f"{value:g}")

    def _draw_vm_state(self, trace: SpellTrace) -> None:
        state = trace.steps[self.step_index]
        imgui.separator_text("Budget")
        ops_left = state.remaining_op_count
        draw_progress_bar(ops_left / trace.op_limit, f"{ops_left} of {trace.op_limit} ops left")
        draw_property_table("budget", {"Mana left": f"{state.mana:,.1f}"})
        imgui.separator_text("Scopes")
        scope_names = [describe_instruction(trace, line) for line in trace.find_enclosing_scopes(self.step_index)]
        draw_wrapped_text(" > ".join(["payload" if trace.depth else "cast", *scope_names]), theme.TEXT)
        imgui.separator_text("Payloads given so far")
        for line, body in trace.collect_payloads(self.step_index).items():
            trigger = trace.code[line]
            heading = f"On {TriggerEvent(trigger.operand).key}, {trigger.body_mana:g} mana a run:"
            draw_wrapped_text(heading, theme.CARD_TYPE_COLORS[2])
            draw_wrapped_text(", ".join(slotted_card.card.name.en for slotted_card in body))


def _allocate_trace_buffer(battle: Battle, capacity: int) -> None:
    """Replace the VM's trace buffer. The VM traces only while the buffer has space, so `capacity` 0 disables it."""
    battle.state.spell_vm = replace(battle.state.spell_vm, trace=allocate_pool(TraceStep, capacity))
