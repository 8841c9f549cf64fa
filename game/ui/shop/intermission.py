"""The screen between two waves: level-ups, the boss reward, the shop and the wand editor."""

from game.run import commands
from game.run.progress import RunPhase
from game.run.run import Run
from game.run.waves import forecast_wave
from game.ui.battle_controller import get_player_sprite
from game.ui.context import UiContext
from game.ui.dialog import ask_confirmation
from game.ui.editor.editor_layout import EditorLayout, EditorRegions, layout_regions
from game.ui.editor.editor_model import RunEditorModel
from game.ui.editor.inspector import get_item_tooltip
from game.ui.editor.inventory_panels import BAG_HEIGHT, draw_bag
from game.ui.editor.metrics_panel import draw_dps
from game.ui.editor.wand_panel import compute_wand_panel_height, draw_wand_panel
from game.ui.screen import Screen
from game.ui.screens.pause import PauseScreen
from game.ui.shop.choices import draw_choices
from game.ui.shop.offers import draw_offers
from game.ui.shop.player_panel import FORECAST_HEIGHT, build_attribute_lines, draw_forecast, draw_player_panel
from game.ui.shop.tutorial import ShopTutorial
from game.ui.widgets import theme
from game.ui.widgets.controls import draw_button, draw_tabs
from game.ui.widgets.core import Ui
from game.ui.widgets.draw_cache import draw_cached
from game.ui.widgets.geometry import Rect
from game.ui.widgets.input_state import Action
from game.ui.widgets.primitives import draw_icon_value, draw_panel
from game.ui.widgets.tooltip import TooltipContent, draw_tooltip_content, measure_tooltip_height

_MIN_OFFERS_HEIGHT, _MAX_OFFERS_HEIGHT = 212, 330
_DPS_HEIGHT = 72
_INPUT_DELAY_SECONDS = 0.25
"""The shop ignores activations for this long after a choice, so that a double click buys nothing."""


class IntermissionScreen(Screen):
    def __init__(self, context: UiContext, run: Run) -> None:
        super().__init__(context)
        self.run = run
        self.editor_model = RunEditorModel(run)
        self.editor_layout = EditorLayout(context, self.editor_model, get_player_sprite(run))
        self.editor = self.editor_layout.editor
        self.is_editing = False
        self._tutorial = ShopTutorial(self.editor, self.editor_model)
        self._forecast = forecast_wave(run.model.catalogue, run.wave + 1, run.progress.setup.danger)
        self._seconds_since_choice = 0.0

    def draw(self, ui: Ui) -> None:
        is_after_choice = not self._seconds_since_choice
        self._seconds_since_choice += ui.dt
        if self._seconds_since_choice < _INPUT_DELAY_SECONDS:
            ui.focus.activated_key = None
        # Escape triggers both BACK and PAUSE, and BACK takes precedence.
        if Action.BACK not in ui.input.pressed and ui.consume_action(Action.PAUSE):
            self.context.stack.push(PauseScreen(self.context))
        self.editor.update(ui)
        if self.run.phase in (RunPhase.LEVEL_UP, RunPhase.GIFT):
            if draw_choices(ui, self.editor, self.editor_model, self._seconds_since_choice):
                self._seconds_since_choice = 0
        else:
            if is_after_choice and not self.is_editing:
                ui.focus.key = ("offer", 0)
            self.editor_layout.draw_screen(ui, self.is_editing, lambda: self._draw_page(ui, layout_regions(ui)))

    def on_close(self) -> None:
        self.editor.evaluator.close()

    def go_back(self) -> None:
        if self.is_editing:
            self.is_editing = False
        else:
            self.context.stack.push(PauseScreen(self.context))

    def _draw_page(self, ui: Ui, regions: EditorRegions) -> None:
        strings = self.context.strings
        editor = self.editor
        toolbar_rect = regions.header.cut_right(regions.sidebar.w, 12)
        draw_cached(ui, "header", (editor.version, self.is_editing), lambda: self._draw_header(ui, regions.header))
        bag_rect = regions.main.cut_bottom(BAG_HEIGHT, theme.GAP)
        if self.is_editing:
            self.editor_layout.draw_editor(ui, regions.main, regions.sidebar)
            self.editor_layout.draw_toolbar(ui, toolbar_rect)
        else:
            self._draw_shop(ui, regions.main, regions.sidebar, toolbar_rect)
        draw_bag(ui, editor, self.editor_model, bag_rect)
        if draw_button(ui, "next", regions.exit_button, strings("shop.next_wave"), primary=True, size=theme.FONT_LARGE):
            self._request_next_wave()
        if not self._tutorial.draw(ui, regions.footer, self.is_editing):
            hint_keys = {Action.TERTIARY: "editor.next_wand" if self.is_editing else "shop.reroll"}
            if self._is_offer_highlighted():
                hint_keys |= {Action.CONFIRM: "shop.buy", Action.SECONDARY: "shop.lock"}
            self.editor_layout.draw_hints(ui, regions.footer, hint_keys)

    def _draw_header(self, ui: Ui, header: Rect) -> None:
        strings = self.context.strings
        if draw_button(ui, "pause", header.cut_left(42, 12), "", sprite="ui_pause", size=theme.FONT_SMALL, sound=None):
            self.context.stack.push(PauseScreen(self.context))
        title_rect = header.cut_left(272, 10).inset_by(0, -3)
        result_text = self._format_wave_result()
        heading_rect = title_rect.cut_top(28) if result_text else title_rect
        ui.draw_label(heading_rect, strings("shop.title", wave=self.run.wave), 22, bold=True)
        ui.draw_label(title_rect, result_text, theme.FONT_TINY, theme.MUTED)
        gold_rect = header.cut_right(130, 10)
        text = f"{round(ui.animate_spring('gold', self.run.gold)):,}"
        gold_width = ui.measure_text_width(text, 24, True) + ui.scale_size(24) + 10
        draw_icon_value(ui, gold_rect.align_child(gold_width, gold_rect.h, 1), "pickup_gold", text, 24)
        tab_labels = [strings("shop.shop"), strings("editor.title")]
        self.is_editing = bool(draw_tabs(ui, "page", header.align_child(380, header.h), tab_labels, self.is_editing))

    def _format_wave_result(self) -> str:
        strings = self.context.strings
        wave_result = self.run.progress.wave_result
        counts = {"gold": wave_result.gold, "cards": len(wave_result.cards), "sold": len(wave_result.sold)}
        return " · ".join(strings(f"shop.spoils.{name}", count=count) for name, count in counts.items() if count)

    def _draw_shop(self, ui: Ui, main: Rect, sidebar: Rect, toolbar_rect: Rect) -> None:
        context = self.context
        editor = self.editor
        run = self.run
        free_height = main.h - compute_wand_panel_height(editor.evaluations, main.w)
        offers_height = min(max(free_height, _MIN_OFFERS_HEIGHT), _MAX_OFFERS_HEIGHT)
        overflow_tooltip = draw_offers(ui, editor, self.editor_model, main.cut_top(offers_height, theme.GAP))
        is_compact = compute_wand_panel_height(editor.evaluations, main.w) > main.h + 110
        draw_wand_panel(ui, editor, main, self.editor_layout.preview.get_time_since_cast, is_compact=is_compact)
        price = editor.get_cached("reroll", run.shop.compute_reroll_price)
        text = context.strings("shop.reroll_for", price=price) if price else context.strings("shop.reroll_free")
        reroll_response = draw_button(
            ui, "reroll", toolbar_rect, text, sprite="pickup_gold", enabled=price <= run.gold, sound=None
        )
        if reroll_response or ui.consume_action(Action.TERTIARY):
            editor.report_result(ui, self.editor_model.send_command(commands.RerollCommand()), "ui_reroll")
        active_key = editor.held_item.key if editor.held_item else editor.highlighted_key
        tooltip_content = overflow_tooltip if self._is_offer_highlighted() else get_item_tooltip(editor, active_key)
        self._draw_sidebar(ui, sidebar, tooltip_content)

    def _draw_sidebar(self, ui: Ui, sidebar: Rect, tooltip_content: TooltipContent | None) -> None:
        """Draw the preview, DPS, player panel and forecast.

        As `tooltip_content` grows, it covers the player panel, then the forecast, then displaces the preview.
        The DPS always stays visible.
        """
        context = self.context
        editor = self.editor
        run = self.run
        preview_height = (sidebar.h - FORECAST_HEIGHT - theme.GAP) * 0.34
        available_height = sidebar.h - preview_height - _DPS_HEIGHT - 2 * theme.GAP
        if tooltip_content and _measure_tooltip_height(ui, tooltip_content, sidebar) > available_height:
            tooltip_content = tooltip_content._replace(is_dense=True)
        required_height = _measure_tooltip_height(ui, tooltip_content, sidebar) if tooltip_content else 0
        if required_height <= available_height:
            self.editor_layout.preview.draw(ui, editor, sidebar.cut_top(preview_height, theme.GAP))
        dps_rect = sidebar.cut_top(_DPS_HEIGHT, theme.GAP)
        draw_cached(ui, "dps", (editor.draw_dependencies, dps_rect.xywh), lambda: self._draw_dps(ui, dps_rect))
        full_rect = sidebar.copy()
        forecast_rect = sidebar.cut_bottom(FORECAST_HEIGHT, theme.GAP)
        draw_cached(
            ui,
            "forecast",
            forecast_rect.xywh,
            lambda: draw_forecast(ui, context, forecast_rect, run.wave + 1, self._forecast),
        )
        attributes = editor.get_cached("attributes", lambda: build_attribute_lines(context, run))
        dependencies = editor.version, sidebar.xywh
        draw_cached(ui, "player", dependencies, lambda: draw_player_panel(ui, context, run, sidebar, attributes))
        if tooltip_content:
            full_rect.h = max(full_rect.h, required_height)
            _draw_tooltip_overlay(ui, sidebar if required_height <= sidebar.h else full_rect, tooltip_content)

    def _draw_dps(self, ui: Ui, rect: Rect) -> None:
        draw_dps(ui, self.editor, draw_panel(ui, rect, color=theme.GOLD, padding=12), show_warning=True)

    def _is_offer_highlighted(self) -> bool:
        offer_keys = [("offer", index) for index, offer in enumerate(self.run.progress.offers) if offer]
        return self.editor.highlighted_key in offer_keys

    def _request_next_wave(self) -> None:
        """Start the next wave. Ask for confirmation if no wand has an action, which is almost always a mistake."""
        strings = self.context.strings
        cards = self.run.model.catalogue.cards

        def start_wave() -> None:
            self.editor_model.send_command(commands.NextWaveCommand())

        if any(cards[slot.spell_id].action for wand in self.editor_model.wands for slot in wand.slots):
            start_wave()
        else:
            title, message = strings("shop.unarmed"), strings("shop.unarmed.text")
            ask_confirmation(self.context, title, message, strings("shop.next_wave"), start_wave)


def _measure_tooltip_height(ui: Ui, tooltip_content: TooltipContent, column: Rect) -> float:
    return measure_tooltip_height(ui, tooltip_content, column.w - 24) + 24


def _draw_tooltip_overlay(ui: Ui, rect: Rect, tooltip_content: TooltipContent) -> None:
    def draw() -> None:
        ui.canvas.draw_rect(*rect.xywh, theme.BACKGROUND, radius=12)
        draw_tooltip_content(ui, draw_panel(ui, rect, color=tooltip_content.color, padding=12), tooltip_content)

    ui.defer_draw(lambda: draw_cached(ui, "tooltip overlay", (tooltip_content, rect.xywh), draw))
