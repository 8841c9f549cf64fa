"""The context menus of cards, cores and wands, and the clipboard commands for share codes."""

from collections.abc import Callable, Sequence

from game.content.cards import MAX_LOOP_COUNT, REGISTER_COUNT, CardSetting, LogicOp
from game.content.cores import Core
from game.content.wands import MAX_TIER, Wand, WandSlot
from game.core.errors import InputError
from game.run import commands
from game.run.commands import CardLocation, RejectionReason
from game.run.inventory import to_owned_card
from game.spells.layout import SlottedCard
from game.spells.share_codes import decode_share_code, encode_share_code
from game.spells.tooltips import OPERAND_UNITS, ContentDescriber
from game.ui.definition_tooltips import build_tooltip
from game.ui.editor.candidates import replace_wand
from game.ui.editor.draft import WandDraft
from game.ui.editor.editor_model import DISCARD_KEY, RunEditorModel
from game.ui.editor.wand_editor import EditorItem, WandEditor
from game.ui.screen import Screen
from game.ui.widgets import theme
from game.ui.widgets.controls import draw_button, draw_selector
from game.ui.widgets.core import Ui
from game.ui.widgets.focus import WidgetKey
from game.ui.widgets.geometry import Rect
from game.ui.widgets.primitives import dim_background, draw_panel
from game.ui.widgets.tooltip import TooltipLine, draw_tooltip_content, measure_tooltip_height

MenuActions = dict[str, tuple[str, Callable[[Ui], object]]]
"""Maps the widget key of each button to its label and callback."""

_INTEGER_VALUES = (-10, -5, -3, -2, -1, *range(17), 20, 25, 32, 40, 50, 64, 100)
_VALUES_BY_UNIT: dict[str, Sequence[float]] = {
    "%": [step / 20 for step in range(21)],
    "s": (0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 5, 10),
    "px": range(50, 850, 50),
}
_LABEL_COUNT = 8


def open_context_menu(ui: Ui, editor: WandEditor, key: WidgetKey) -> None:
    """Open the menu of the wand, card or spare core at `key`. Do nothing for any other widget."""
    item = editor.get_item(key)
    menu: Screen | None = None
    match key:
        case ("wand", int(wand_index)) if wand_index < len(editor.editor_model.wands):
            editor.wand_index = wand_index
            menu = WandMenuScreen(editor)
        case CardLocation() | ("spare", _) if item:
            menu = ItemMenuScreen(editor, item)
    if menu:
        editor.held_item = None
        ui.play_sound("ui_open")
        editor.context.stack.push(menu)


def copy_share_code(editor: WandEditor) -> None:
    context = editor.context
    context.clipboard.text = encode_share_code(editor.catalogue, editor.editor_model.wands[editor.wand_index])
    context.toasts.show_message(context.strings("editor.copied"), color=theme.POSITIVE, tag="code")


def paste_share_code(ui: Ui, editor: WandEditor) -> None:
    context = editor.context
    strings = editor.context.strings
    catalogue = editor.catalogue
    editor_model = editor.editor_model
    try:
        pasted_wand = decode_share_code(catalogue, context.clipboard.text)
    except InputError as error:
        context.show_warning(strings("editor.bad_code"), error.issues[0].reason[:200])
        return
    wands = replace_wand(editor_model.wands, editor.wand_index, pasted_wand)
    missing_cards, missing_cores = (
        editor_model.run.inventory.find_missing_items(wands) if isinstance(editor_model, RunEditorModel) else ([], [])
    )
    missing_names = [catalogue.cores[core_id].name for core_id in missing_cores]
    missing_names += [catalogue.cards[card.id].name for card in missing_cards]
    if missing_names:
        names = list(dict.fromkeys(map(strings.localize_text, missing_names)))
        context.show_warning(strings("editor.lacking"), ", ".join(names[:8]) + "…" * (len(names) > 8))
    else:
        editor.apply_edit(ui, wands)


def format_discard_label(editor: WandEditor, item: EditorItem | None) -> str:
    strings = editor.context.strings
    editor_model = editor.editor_model
    value = item.value if item else None
    if not isinstance(editor_model, RunEditorModel):
        return strings("editor.remove")
    if isinstance(value, Core):
        return strings("shop.sell_for", price=editor_model.run.shop.compute_resale_price(value.id))
    if item and isinstance(item.key, CardLocation) and isinstance(value, WandSlot):
        return strings("shop.sell_for", price=editor_model.run.shop.compute_resale_price(to_owned_card(value)))
    return strings("shop.sell")


def merge_cards(ui: Ui, editor: WandEditor, editor_model: RunEditorModel, location: CardLocation) -> None:
    editor.report_result(ui, editor_model.send_command(commands.MergeCommand(location)), "ui_merge")


class _ContextMenuScreen(Screen):
    is_overlay = True

    def __init__(self, editor: WandEditor) -> None:
        super().__init__(editor.context)
        self._editor = editor

    def _draw_panel(self, ui: Ui, header_height: float, setting_count: int, actions: MenuActions) -> Rect:
        """Draw the panel and its buttons, and return the area above the buttons."""
        dim_background(ui, 0.25)
        actions = actions | {"done": (self.context.strings("editor.done"), lambda ui: None)}
        button_row_count = (len(actions) + 1) // 2
        rows_height = (setting_count + button_row_count) * (ui.row_height + 6)
        height = header_height + theme.GAP + rows_height + 2 * theme.PADDING
        panel_rect = ui.area.align_child(self._get_width(ui) + 2 * theme.PADDING, height, 0.35, 0.8)
        ui.canvas.draw_rect(*panel_rect.xywh, theme.BACKGROUND, radius=12)
        content_rect = draw_panel(ui, panel_rect)
        buttons_rect = content_rect.cut_bottom(button_row_count * (ui.row_height + 6) - 6)
        cells = buttons_rect.cut_grid(len(actions), content_rect.w / 2 - 4, ui.row_height, 6)
        for (key, (text, callback)), cell in zip(actions.items(), cells):
            is_primary = key == "done"
            if draw_button(
                ui, key, cell, text, primary=is_primary, default=is_primary and not setting_count, sound=None
            ):
                self.close()
                callback(ui)
        return content_rect

    def _get_width(self, ui: Ui) -> float:
        return ui.scale_size(420)


class WandMenuScreen(_ContextMenuScreen):
    def draw(self, ui: Ui) -> None:
        editor = self._editor
        strings = self.context.strings
        wands = editor.editor_model.wands
        wand_index = editor.wand_index
        remaining_wands = wands[:wand_index] + wands[wand_index + 1 :]
        cleared_wands = replace_wand(wands, wand_index, Wand(core_id=wands[wand_index].core_id))
        tooltip_content = build_tooltip(self.context, editor.catalogue.cores[wands[wand_index].core_id])
        actions: MenuActions = {
            "copy": (strings("editor.copy"), lambda ui: copy_share_code(editor)),
            "paste": (strings("editor.paste"), lambda ui: paste_share_code(ui, editor)),
            "empty": (strings("editor.empty"), lambda ui: editor.apply_edit(ui, cleared_wands)),
            "stow": (strings("editor.stow"), lambda ui: editor.apply_edit(ui, remaining_wands)),
        }
        header_height = measure_tooltip_height(ui, tooltip_content, self._get_width(ui))
        draw_tooltip_content(ui, self._draw_panel(ui, header_height, 0, actions), tooltip_content)


class ItemMenuScreen(_ContextMenuScreen):
    """The menu of a card or a spare core. A change of a setting is applied immediately."""

    def __init__(self, editor: WandEditor, item: EditorItem) -> None:
        super().__init__(editor)
        self._item = item

    def draw(self, ui: Ui) -> None:
        editor = self._editor
        value = self._item.value
        location = self._item.wand_location
        assert isinstance(value, WandSlot | Core)
        slotted_card = editor.evaluations[location.holder].layout.cards[location.slot] if location else None
        definition = value if isinstance(value, Core) else editor.catalogue.cards[value.spell_id]
        tooltip_content = build_tooltip(self.context, definition)
        tooltip_content = tooltip_content._replace(lines=tooltip_content.lines[:1])
        if slotted_card and slotted_card.card.logic:
            describer = ContentDescriber(self.context.model, self.context.strings)
            rule_text = describer.describe_logic(slotted_card.card.logic, slotted_card.settings)
            tooltip_content = tooltip_content._replace(lines=[TooltipLine(rule_text, color=tooltip_content.color)])
        settings = slotted_card.card.configurable if slotted_card else ()
        header_height = measure_tooltip_height(ui, tooltip_content, self._get_width(ui))
        content_rect = self._draw_panel(ui, header_height, len(settings), self._build_actions())
        draw_tooltip_content(ui, content_rect, tooltip_content)
        for setting in settings if editor.context.stack.top is self else ():
            assert location and slotted_card
            self._draw_setting(ui, content_rect.cut_top(ui.row_height, 6), location, slotted_card, setting)

    def _build_actions(self) -> MenuActions:
        editor = self._editor
        item = self._item
        strings = self.context.strings
        editor_model = self._editor.editor_model
        actions: MenuActions = {}
        if (
            isinstance(editor_model, RunEditorModel)
            and isinstance(location := item.key, CardLocation)
            and isinstance(item.value, WandSlot)
        ):
            if editor_model.run.inventory.can_merge(to_owned_card(item.value)):
                actions["merge"] = strings("shop.merge"), lambda ui: merge_cards(ui, editor, editor_model, location)
            if item.wand_location:
                actions["to bag"] = strings("editor.to_bag"), lambda ui: self._move_to_bag(ui, editor_model)
        elif item.wand_location:
            actions["tier"] = strings("editor.next_tier"), self._cycle_tier
        actions[DISCARD_KEY] = format_discard_label(editor, item), lambda ui: editor.drop_item(ui, item, DISCARD_KEY)
        return actions

    def _move_to_bag(self, ui: Ui, editor_model: RunEditorModel) -> None:
        if free_location := editor_model.run.inventory.find_free_location():
            self._editor.drop_item(ui, self._item, free_location)
        else:
            self._editor.report_result(ui, RejectionReason.BAG_FULL, "")

    def _cycle_tier(self, ui: Ui) -> None:
        def increment_tier(draft: WandDraft, slot: int) -> None:
            card = draft.cards[slot]
            draft.replace_card(slot, card.model_copy(update={"tier": card.tier % MAX_TIER + 1}))

        self._edit_card(ui, increment_tier, "ui_merge")

    def _draw_setting(
        self, ui: Ui, row: Rect, location: CardLocation, slotted_card: SlottedCard, setting: CardSetting
    ) -> None:
        describer = ContentDescriber(self.context.model, self.context.strings)
        card = slotted_card.card
        current_value = slotted_card.settings.model_dump()[setting.key]
        values = _list_setting_values(slotted_card, setting, self._editor.evaluations[location.holder].layout.core)
        if current_value not in values:  # a share code or a file can hold a value that the menu does not list
            values = sorted([*values, current_value], key=lambda value: (isinstance(value, str), value))
        field = "register_" if setting is CardSetting.REGISTER else setting.key
        lines = [
            describer.describe_setting(card, setting, slotted_card.settings.model_copy(update={field: option}))
            for option in values
        ]
        value_labels = [line.value for line in lines]
        index = draw_selector(ui, setting.key, row, lines[0].label, value_labels, values.index(current_value))
        ui.focus.targets[setting.key].is_default = setting is card.configurable[0]
        if values[index] != current_value:
            self._edit_card(ui, lambda draft, slot: draft.set_setting(slot, setting, values[index]), "ui_move")

    def _edit_card(self, ui: Ui, modify_draft: Callable[[WandDraft, int], None], sound: str) -> None:
        editor = self._editor
        location = self._item.wand_location
        assert location
        draft = WandDraft(editor.catalogue, editor.editor_model.wands[location.holder])
        modify_draft(draft, location.slot)
        editor.apply_edit(ui, replace_wand(editor.editor_model.wands, location.holder, draft.build_wand()), sound=sound)


def _list_setting_values(slotted_card: SlottedCard, setting: CardSetting, core: Core) -> list[float | str]:
    logic = slotted_card.card.logic
    unit = OPERAND_UNITS.get(logic.reading, "") if logic and logic.verb in (LogicOp.IF, LogicOp.JUMP) else ""
    ranges: dict[CardSetting, Sequence[float]] = {
        CardSetting.VALUE: _VALUES_BY_UNIT.get(unit, _INTEGER_VALUES),
        CardSetting.REGISTER: range(REGISTER_COUNT),
        CardSetting.COUNT: range(1, MAX_LOOP_COUNT + 1),
        CardSetting.SIZE: range(1, core.slots),
        CardSetting.LABEL: range(1, _LABEL_COUNT + 1),
    }
    return list(ranges[setting])
