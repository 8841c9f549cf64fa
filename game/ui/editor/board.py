"""Draws a wand on its core's diagram: slots, wires, column links, resonance and brackets."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import groupby, pairwise
from typing import NamedTuple

from game.content.cores import Core
from game.content.enums import Element
from game.run.commands import CardLocation
from game.ui.definition_tooltips import get_definition_color
from game.ui.editor.brackets import Bracket
from game.ui.editor.core_diagram import CoreDiagram, build_core_diagrams
from game.ui.editor.evaluator import WandEvaluation
from game.ui.editor.item_icons import (
    compute_pulse,
    draw_card_label,
    draw_highlight,
    draw_pulsing_highlight,
    draw_slotted_card,
    draw_socket,
)
from game.ui.editor.wand_editor import WandEditor
from game.ui.widgets import theme
from game.ui.widgets.animation import clamp_value
from game.ui.widgets.core import Ui, WidgetResponse
from game.ui.widgets.draw_cache import draw_cached
from game.ui.widgets.geometry import Rect
from game.ui.widgets.input_state import Point
from game.ui.widgets.primitives import draw_chevron, draw_diamond
from gpu.color import WHITE, Color, lerp_color, scale_alpha

_MAX_CARD_SIZE, _MIN_CARD_SIZE = 80, 16
_COLUMN_PITCH = 1.36
"""Horizontal distance between columns, in card widths."""
_BRACKET_SPACING = 11
"""Vertical distance between nested brackets, in UI units."""
_LABEL_HEIGHT = 20
_MIN_LABELED_CARD_SIZE = 50
"""Cards smaller than this are drawn without a name label."""
_PULSE_COLUMNS_PER_SECOND = 14
"""Speed of the light pulse that travels along the wand after each cast."""
_WIRE_COLOR = lerp_color(theme.BORDER, theme.ACCENT, 0.45)


class BoardGeometry(NamedTuple):
    diagram: CoreDiagram
    card_size: float
    origin: Point
    """Screen position of the center of column 0, row 0."""
    pitch: Point
    """Distance between the centers of adjacent columns and of adjacent rows."""
    has_labels: bool
    bracket_spacing: float

    def grid_to_screen(self, position: Point) -> Point:
        return self.origin[0] + position[0] * self.pitch[0], self.origin[1] + position[1] * self.pitch[1]

    def get_slot_rect(self, slot: int) -> Rect:
        x, y = self.grid_to_screen(self.diagram.positions[slot])
        return Rect(x - self.card_size / 2, y - self.card_size / 2, self.card_size, self.card_size)


def fit_board(core: Core, area: Rect, bracket_levels: int) -> BoardGeometry:
    """Return the geometry with the largest cards that fits `area`, with `bracket_levels` brackets below each row."""

    def compute_geometry(diagram: CoreDiagram) -> BoardGeometry:
        row_height = area.h / diagram.row_count
        bottom_margin = min(8 + _BRACKET_SPACING * bracket_levels, row_height * 0.28)
        max_card_size = min(area.w / (diagram.column_count * _COLUMN_PITCH + 0.7), _MAX_CARD_SIZE)
        has_labels = min(max_card_size, row_height - bottom_margin - _LABEL_HEIGHT) >= _MIN_LABELED_CARD_SIZE
        top_margin = _LABEL_HEIGHT if has_labels else 4
        card_size = max(min(max_card_size, row_height - bottom_margin - top_margin) // 2 * 2, _MIN_CARD_SIZE)
        max_pitch_x = card_size * (_COLUMN_PITCH + (0.2 if diagram.row_count == 1 else 0.45))
        pitch_x = min((area.w - 0.7 * card_size) / diagram.column_count, max_pitch_x)
        pitch_y = min(row_height, card_size + bottom_margin + top_margin + 8)
        x = area.center[0] - pitch_x * (diagram.column_count - 1) / 2
        y = area.center[1] - pitch_y * (diagram.row_count - 1) / 2 + (top_margin - bottom_margin) / 2
        bracket_spacing = min(_BRACKET_SPACING, (bottom_margin - 4) / bracket_levels)
        return BoardGeometry(diagram, card_size, (x, y), (pitch_x, pitch_y), has_labels, bracket_spacing)

    return max(map(compute_geometry, build_core_diagrams(core)), key=lambda geometry: geometry.card_size)


def compute_board_height(core: Core, width: float) -> float:
    """Return the preferred height of the board of `core` at the given `width`."""
    row_count = min(
        diagram.row_count
        for diagram in build_core_diagrams(core)
        if diagram.row_count > 2 or diagram.column_count * 74 < width or core.slots < 12
    )
    return 144 + 100 * (row_count - 1)


def draw_board(ui: Ui, editor: WandEditor, area: Rect, get_time_since_cast: Callable[[], float]) -> None:
    evaluation = editor.displayed_evaluation
    committed = editor.evaluations[editor.wand_index]
    # Lay out the committed wand, not the candidate, so that slots stay put during a drag.
    bracket_levels = max([1, *(bracket.height for bracket in committed.brackets)]) + 1
    geometry = fit_board(committed.layout.core, area, bracket_levels)
    responses = {
        slot: ui.register_widget(
            CardLocation(editor.wand_index, slot),
            geometry.get_slot_rect(slot).inset_by((geometry.card_size - geometry.pitch[0]) / 2, -2),
            draggable=slot in committed.layout.cards,
            default=slot == 0,
            sound=None,
        )
        for slot in range(committed.layout.core.slots)
    }
    if evaluation.layout.core is not committed.layout.core:
        geometry = fit_board(evaluation.layout.core, area, bracket_levels)

    def get_pulse_column() -> float:
        return get_time_since_cast() * _PULSE_COLUMNS_PER_SECOND - 1

    draw_cached(ui, "wires", (geometry, get_time_since_cast), lambda: _draw_wires(ui, geometry, get_pulse_column))
    for bracket in reversed(evaluation.brackets):
        _draw_bracket(ui, editor, geometry, bracket)
    draw_cached(ui, "sockets", (geometry, evaluation), lambda: _draw_sockets(ui, editor, geometry, evaluation))
    highlighted = {slot: response for slot, response in responses.items() if response.focus_amount}
    for slot in highlighted.keys() & range(evaluation.layout.core.slots):
        _draw_socket(ui, geometry.get_slot_rect(slot), slot not in evaluation.layout.cards, highlighted[slot])
    dependencies = (
        geometry,
        evaluation,
        evaluation.diagnostics,
        editor.wand_index,
        editor.held_item,
        editor.candidate,
        editor.suggested_location,
    )
    draw_cached(ui, "cards", dependencies, lambda: _draw_cards(ui, editor, geometry, evaluation, get_pulse_column))
    for slot in highlighted.keys() & evaluation.layout.cards:
        draw_highlight(ui, geometry.get_slot_rect(slot), WHITE, highlighted[slot].focus_amount)
    for slot in filter(responses.get, responses):
        editor.pick_up_item(ui, CardLocation(editor.wand_index, slot))


def _draw_sockets(ui: Ui, editor: WandEditor, geometry: BoardGeometry, evaluation: WandEvaluation) -> None:
    _draw_links(ui, editor, geometry, evaluation)
    for slot in range(evaluation.layout.core.slots):
        _draw_socket(ui, geometry.get_slot_rect(slot), slot not in evaluation.layout.cards)


def _draw_socket(ui: Ui, rect: Rect, is_empty: bool, response: WidgetResponse | None = None) -> None:
    draw_socket(ui, rect, response)
    if is_empty:
        draw_diamond(ui, *rect.center, rect.w / 9, theme.BORDER, lit=False)


def _draw_wires(ui: Ui, geometry: BoardGeometry, get_pulse_column: Callable[[], float]) -> None:
    diagram = geometry.diagram
    inlet_length = 0.5 * (geometry.card_size + 44) / geometry.pitch[0]
    inlets = [((x - inlet_length, y), (x, y)) for x, y in (diagram.positions[slot] for slot in diagram.entry_slots)]
    segments: list[tuple[float, Point, Point]] = []
    for route in (*inlets, *diagram.wires):
        for (x, y), (next_x, next_y) in pairwise(route):
            middle_x = (x + next_x) / 2
            bends = [(middle_x, y), (middle_x, next_y)] if y != next_y else []
            corners = map(geometry.grid_to_screen, [(x, y), *bends, (next_x, next_y)])
            segments += [(middle_x, start, end) for start, end in pairwise(corners)]
    for _, start, end in segments:
        ui.canvas.draw_line(*start, *end, 3, _WIRE_COLOR, glow=7, glow_color=scale_alpha(theme.ACCENT, 0.3))
    inlet_positions = [geometry.grid_to_screen(inlet[0]) for inlet in inlets]
    ui.draw_uncached(lambda ui: _draw_wire_pulse(ui, segments, inlet_positions, get_pulse_column()))
    for route in diagram.wires if geometry.card_size >= 40 else ():
        if route[-1] in diagram.positions:
            tip_x, tip_y = geometry.grid_to_screen(route[-1])
            draw_chevron(ui, tip_x - geometry.card_size / 2 - 6, tip_y, 4.5, 0, theme.ACCENT)


def _draw_wire_pulse(
    ui: Ui, segments: list[tuple[float, Point, Point]], inlets: list[Point], pulse_column: float
) -> None:
    """Brighten the wire segments near `pulse_column`, the column that the last cast's pulse has reached."""
    for column, start, end in segments:
        if (intensity := 1.4 - abs(pulse_column - column)) > 0:
            ui.canvas.draw_line(*start, *end, 3, scale_alpha(WHITE, 0.8 * min(intensity, 1)))
    for inlet in inlets:
        draw_diamond(ui, *inlet, 6 + 3 * clamp_value(-pulse_column), theme.ACCENT)


def _draw_card_pulse(ui: Ui, cards: list[tuple[float, Rect, Color]], pulse_column: float) -> None:
    for column, rect, color in cards:
        if (intensity := 1 - abs(pulse_column - column) / 1.5) > 0:
            ui.canvas.draw_rect(
                *rect.xywh,
                scale_alpha(color, 0.14 * intensity),
                radius=rect.w / 7,
                glow=12,
                glow_color=scale_alpha(color, 0.3 * intensity),
            )


def _draw_links(ui: Ui, editor: WandEditor, geometry: BoardGeometry, evaluation: WandEvaluation) -> None:
    """Draw a matrix core's links: from a modifier to the action below it, and between resonating actions."""
    columns = evaluation.layout.core.columns
    cards = evaluation.layout.cards
    for node in evaluation.tree.root.walk_tree():
        if node.slotted_card is None or node.slotted_card.card.action is None:
            continue
        slot = node.slotted_card.slot
        element = node.slotted_card.card.action.get_stat("element")
        slot_rect = geometry.get_slot_rect(slot)
        if node.linked_modifier:
            x = slot_rect.right - 7
            color = get_definition_color(node.linked_modifier.card)
            modifier_rect = geometry.get_slot_rect(node.linked_modifier.slot)
            ui.canvas.draw_line(x, modifier_rect.bottom, x, slot_rect.y - 5, 3, color, glow=8)
            draw_chevron(ui, x, slot_rect.y - 6, 6, 1.5708, color)
        neighbor_slots = (slot - columns, *([slot - 1] if slot % columns else [])) if node.resonance_count else ()
        for neighbor in neighbor_slots:
            if neighbor in cards and (action := cards[neighbor].card.action) and action.get_stat("element") == element:
                color = editor.context.style.palette.element_colors[Element(int(element))]
                ui.draw_uncached(partial(_draw_resonance, geometry.get_slot_rect(neighbor), slot_rect, color))


def _draw_resonance(first_rect: Rect, second_rect: Rect, color: Color, ui: Ui) -> None:
    """Join two cards with two parallel lines, placed near the edges so that they do not cross a name label."""
    color = scale_alpha(color, 0.7 + 0.3 * compute_pulse(ui))
    for fraction in (0.14, 0.86):
        x, y = first_rect.x + first_rect.w * fraction, first_rect.y + first_rect.h * (0.3 + 0.4 * (fraction > 0.5))
        if first_rect.y == second_rect.y:
            start, end = (first_rect.right, y), (second_rect.x, y)
        else:
            start, end = (x, first_rect.bottom), (x, second_rect.y)
        ui.canvas.draw_line(*start, *end, 3, color, glow=10)


def _draw_bracket(ui: Ui, editor: WandEditor, geometry: BoardGeometry, bracket: Bracket) -> None:
    key = ("bracket", bracket.opener.slot)
    positions = geometry.diagram.positions
    is_selected = key in (editor.highlighted_key, editor.held_item and editor.held_item.key)
    color = lerp_color(get_definition_color(bracket.opener.card), WHITE, 0.5 * is_selected)
    offset_y = 7 + geometry.bracket_spacing * (bracket.height + 0.3)
    overhang = min(2 + 3 * bracket.height, 8)
    handle_position = (0.0, 0.0)
    for span in bracket.spans:
        for _, row_slots in groupby(span, lambda slot: positions[slot][1]):
            slots = list(row_slots)
            first_rect, last_rect = geometry.get_slot_rect(slots[0]), geometry.get_slot_rect(slots[-1])
            has_opener = slots[0] == bracket.opener.slot
            left = first_rect.x + 9 if has_opener else first_rect.x - overhang
            right = last_rect.right + overhang
            y = first_rect.bottom + offset_y
            fill_rect = Rect(left, first_rect.y + 6, right - left, y - first_rect.y - 6)
            ui.canvas.draw_rect(*fill_rect.xywh, scale_alpha(color, 0), gradient=scale_alpha(color, 0.16))
            ui.canvas.draw_line(left, y, right, y, 2.5, color, glow=6, glow_color=scale_alpha(color, 0.4))
            if has_opener:
                ui.canvas.draw_line(left, first_rect.bottom - 4, left, y, 2.5, color)
            if slots[-1] == span[-1]:
                ui.canvas.draw_line(right, last_rect.bottom - 12, right, y, 2.5, color)
            handle_position = (right - 20 * bracket.height, y) if span is bracket.spans[0] else handle_position
    glow = float(is_selected)
    if bracket.is_resizable and not editor.held_item:
        handle_rect = Rect(handle_position[0] - 14, handle_position[1] - 8, 28, 24)
        response = ui.register_widget(key, handle_rect, draggable=True, sound=None)
        glow = response.focus_amount
        if response:
            editor.suggest_drop(ui, key, CardLocation(editor.wand_index, bracket.spans[0][-1]))
    if bracket.is_resizable:
        ui.canvas.draw_circle(
            *handle_position, 6.5 + 3 * glow, theme.BACKGROUND, border=2.5, border_color=color, glow=6 + 8 * glow
        )
        ui.canvas.draw_circle(*handle_position, 2 + 2 * glow, color)


def _draw_cards(
    ui: Ui,
    editor: WandEditor,
    geometry: BoardGeometry,
    evaluation: WandEvaluation,
    get_pulse_column: Callable[[], float],
) -> None:
    held_item = editor.held_item
    candidate = editor.candidate
    drop_location = candidate.location if candidate else None
    copy_counts: Counter[str] = Counter()
    pulse_targets: list[tuple[float, Rect, Color]] = []
    for slot, slotted_card in evaluation.layout.cards.items():
        location = CardLocation(editor.wand_index, slot)
        slot_rect = geometry.get_slot_rect(slot)
        copy_counts[slotted_card.card.id] += 1
        # The key omits the slot, so a card that moves keeps its springs and slides to the new slot.
        animation_key = (
            editor.wand_index,
            evaluation.layout.core.id,
            slotted_card.card.id,
            copy_counts[slotted_card.card.id],
        )
        column, row = geometry.diagram.positions[slot]
        animated_column = ui.animate_spring((animation_key, "x"), column)
        animated_row = ui.animate_spring((animation_key, "y"), row)
        x, y = geometry.grid_to_screen((animated_column, animated_row))
        rect = slot_rect.offset_by(x - slot_rect.center[0], y - slot_rect.center[1])
        diagnostic = evaluation.diagnostics.get(slot)
        is_highlighted = bool(held_item) and location == drop_location
        if not (diagnostic or held_item):
            pulse_targets.append((column, rect, get_definition_color(slotted_card.card)))
        with ui.canvas.push_group(opacity=0.35 if held_item and not candidate and held_item.key == location else 1):
            draw_slotted_card(ui, editor.context, rect, slotted_card, is_highlighted, diagnostic)
        if geometry.has_labels:
            color = theme.WARNING if diagnostic else theme.TEXT
            draw_card_label(ui, editor.context, slot_rect, geometry.pitch[0] - 4, slotted_card.card, color)
    ui.draw_uncached(lambda ui: _draw_card_pulse(ui, pulse_targets, get_pulse_column()))
    hint_location = editor.suggested_location if held_item else drop_location
    if hint_location and hint_location.holder == editor.wand_index:
        draw_pulsing_highlight(ui, geometry.get_slot_rect(hint_location.slot))
