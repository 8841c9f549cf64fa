"""The screen that lists the example wands."""

from typing import NamedTuple

from game.content.wands import Wand
from game.core.errors import InputError
from game.spells.layout import WandLayout, resolve_layout
from game.spells.share_codes import list_example_wands, localize_wand, read_wand
from game.ui.context import UiContext
from game.ui.editor.candidates import replace_wand
from game.ui.editor.item_icons import draw_item_icon
from game.ui.editor.wand_editor import WandEditor
from game.ui.page import draw_page
from game.ui.screen import Screen
from game.ui.widgets import theme
from game.ui.widgets.controls import draw_widget_background
from game.ui.widgets.core import Ui
from game.ui.widgets.geometry import Rect
from game.ui.widgets.scrolling import begin_scroll_area

_CARD_SIZE = 32


class _ExampleWand(NamedTuple):
    wand: Wand
    layout: WandLayout
    name: str
    description: str


class ExamplesScreen(Screen):
    """Selecting an example replaces the current wand, as an undoable edit."""

    def __init__(self, editor: WandEditor) -> None:
        super().__init__(editor.context)
        self._editor = editor
        self._examples = _load_examples(editor.context)

    def draw(self, ui: Ui) -> None:
        editor = self._editor
        body, _ = draw_page(ui, self, self.context.strings("range.examples"))
        with begin_scroll_area(ui, "examples", body) as column:
            width = (column.w - theme.GAP) / 2 - 1
            description_heights = (
                ui.measure_paragraph_height(width - 28, example.description, theme.FONT_SMALL)
                for example in self._examples
            )
            height = ui.get_line_height() + max(description_heights, default=0) + _CARD_SIZE + 34
            cells = column.cut_grid(len(self._examples), width, height, theme.GAP)
            for index, (example, cell) in enumerate(zip(self._examples, cells)):
                response = ui.register_widget(("example", index), cell, default=index == 0, sound=None)
                if response.is_visible:
                    draw_widget_background(ui, cell, response)
                    _draw_example(ui, cell.inset_by(14, 10), example)
                if response:
                    self.close()
                    editor.apply_edit(ui, replace_wand(editor.editor_model.wands, editor.wand_index, example.wand))


def _draw_example(ui: Ui, area: Rect, example: _ExampleWand) -> None:
    ui.draw_label(area.cut_top(ui.get_line_height(), 4), example.name, bold=True)
    row = area.cut_top(_CARD_SIZE, 8)
    for slotted_card in list(example.layout.cards.values())[: int(row.w / (_CARD_SIZE + 4))]:
        draw_item_icon(ui, row.cut_left(_CARD_SIZE, 4), slotted_card.card, slotted_card.tier)
    ui.draw_paragraph(area, example.description, theme.FONT_SMALL, theme.MUTED)


def _load_examples(context: UiContext) -> list[_ExampleWand]:
    strings = context.strings
    catalogue = context.model.catalogue
    examples = []
    for path in list_example_wands(context.mods):
        try:
            wand = read_wand(catalogue, path)
        except InputError as error:
            context.show_warning(path.name, error.issues[0].reason)
            continue
        name, description = localize_wand(wand, path, strings, context.mods)
        examples.append(_ExampleWand(wand, resolve_layout(catalogue, wand), name or path.stem, description[:400]))
    return examples
