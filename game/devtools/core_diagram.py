"""Draws the diagram of a core and its cards with ImGui."""

from collections.abc import Collection

from slimgui import imgui

from game.core.records import INVALID_INDEX
from game.devtools.widgets import pack_imgui_color
from game.spells.layout import WandLayout
from game.ui.editor.core_diagram import build_core_diagrams
from game.ui.widgets import theme
from gpu.color import lerp_color, scale_alpha

_MAX_SLOT_WIDTH = 100
_SLOT_HEIGHT = 36
_SLOT_GAP = 12
_ROW_PITCH = 42


def draw_core_diagram(
    layout: WandLayout, active_slot: int = INVALID_INDEX, visited_slots: Collection[int] = ()
) -> None:
    core = layout.core
    draw_list = imgui.get_window_draw_list()
    diagram = build_core_diagrams(core)[-1]
    left, top = imgui.get_cursor_screen_pos()
    available_width = imgui.get_content_region_avail()[0]
    pitch = min(available_width / diagram.column_count, _MAX_SLOT_WIDTH + _SLOT_GAP)
    width = pitch - _SLOT_GAP
    corners = {slot: (left + x * pitch, top + 4 + y * _ROW_PITCH) for slot, (x, y) in enumerate(diagram.positions)}
    imgui.dummy((available_width, diagram.row_count * _ROW_PITCH))
    for wire in diagram.wires:
        points = [(left + x * pitch + width / 2, top + 4 + y * _ROW_PITCH + _SLOT_HEIGHT / 2) for x, y in wire]
        draw_list.add_polyline(points, pack_imgui_color(theme.FAINT), imgui.DrawFlags.NONE, 2)
    for slot, (x, y) in corners.items():
        slotted_card = layout.cards.get(slot)
        bottom_right = (x + width, y + _SLOT_HEIGHT)
        color = theme.CARD_TYPE_COLORS[slotted_card.card.type] if slotted_card else theme.BORDER
        fill_amount = 1 if slot == active_slot else 0.25 if slot in visited_slots else 0.08
        fill_color = lerp_color(theme.BACKGROUND, color, fill_amount)
        border_color = scale_alpha(color, 1 if slot in visited_slots or not slotted_card else 0.5)
        draw_list.add_rect_filled((x, y), bottom_right, pack_imgui_color(fill_color), 5)
        draw_list.add_rect((x, y), bottom_right, pack_imgui_color(border_color), 5)
        name = slotted_card.card.name.en if slotted_card else str(slot)
        text_color = theme.TEXT if slotted_card else theme.FAINT
        packed_text_color = pack_imgui_color(theme.BACKGROUND if slot == active_slot else text_color)
        clip_rect = (x, y, *bottom_right)
        draw_list.add_text(imgui.get_font(), 13, (x + 6, y + 5), packed_text_color, name, width - 9, clip_rect)
