"""The screen layout shared by the shop, the editor and the range."""

from collections.abc import Callable
from typing import NamedTuple

from game.ui.context import UiContext
from game.ui.editor.cast_tree import draw_cast_tree
from game.ui.editor.context_menus import copy_share_code, paste_share_code
from game.ui.editor.core_diagram import build_core_diagrams
from game.ui.editor.editor_model import EditorModel
from game.ui.editor.inspector import ItemInspector
from game.ui.editor.metrics_panel import draw_dps, draw_metrics
from game.ui.editor.preview import WandPreview
from game.ui.editor.wand_editor import WandEditor
from game.ui.editor.wand_panel import compute_wand_panel_height, draw_wand_panel, end_editor_frame
from game.ui.widgets import theme
from game.ui.widgets.controls import draw_button
from game.ui.widgets.core import Ui
from game.ui.widgets.draw_cache import draw_cached
from game.ui.widgets.geometry import Rect
from game.ui.widgets.input_state import Action
from game.ui.widgets.primitives import dim_background, draw_input_hints, draw_panel, draw_recess
from gpu.canvas import ALIGN_LEFT

_MAX_SIZE = (1640, 960)
_MIN_DETAILS_HEIGHT = 136
"""Height reserved below the wand panel for the cast tree and the inspector."""
_METRICS_HEIGHT = 268
_MAX_NARROW_COLUMNS = 5


class EditorRegions(NamedTuple):
    header: Rect
    main: Rect
    sidebar: Rect
    footer: Rect
    exit_button: Rect
    """Area of the button that starts the next wave or the practice battle."""


def layout_regions(ui: Ui) -> EditorRegions:
    """Dim the background and divide the screen into regions."""
    dim_background(ui, 0.88)
    area = ui.area.align_child(*_MAX_SIZE).inset_by(16, 10)
    header = area.cut_top(40, theme.GAP)
    sidebar = area.cut_right(area.w * 0.29, 12)
    footer = area.cut_bottom(28, 6)
    exit_button = sidebar.cut_bottom(50, theme.GAP)
    return EditorRegions(header, area, sidebar, footer, exit_button)


class EditorLayout:
    """Owns a `WandEditor` and its stateful panels, and arranges them on the screen."""

    def __init__(self, context: UiContext, editor_model: EditorModel, sprite: str = "mage") -> None:
        self.editor = WandEditor(context, editor_model)
        self.preview = WandPreview(context, sprite)
        self._inspector = ItemInspector()

    def draw_screen(self, ui: Ui, dependencies: object, draw_content: Callable[[], None]) -> None:
        """Call `draw_content`, then draw the held item. Cached until the editor or `dependencies` changes."""
        editor = self.editor

        def draw_all() -> None:
            draw_content()
            end_editor_frame(ui, editor)
            ui.flush_deferred_draws()

        pointer_position = editor.held_item and ui.input.pointer.position
        all_dependencies = dependencies, editor.draw_dependencies, editor.highlighted_key, pointer_position
        draw_cached(ui, "screen", all_dependencies, draw_all)

    def draw_editor(self, ui: Ui, main: Rect, sidebar: Rect) -> None:
        """Draw the editor's panels. `main` must exclude the area of the bag or library."""
        editor = self.editor
        if ui.consume_action(Action.TERTIARY):
            ui.play_sound("ui_toggle")
            editor.wand_index = (editor.wand_index + 1) % len(editor.editor_model.wands)
        evaluation = editor.evaluations[editor.wand_index]
        height = min(compute_wand_panel_height([evaluation], main.w), main.h - _MIN_DETAILS_HEIGHT - theme.GAP)
        diagram = build_core_diagrams(evaluation.layout.core)[0]
        is_portrait = diagram.row_count > 1 and diagram.column_count <= _MAX_NARROW_COLUMNS
        panel_rect = main.cut_top(height, theme.GAP)
        aside_rect = draw_wand_panel(ui, editor, panel_rect, self.preview.get_time_since_cast, 0.34 * is_portrait)
        # The cast tree goes beside a tall, narrow wand, and below any other.
        if is_portrait:
            draw_recess(ui, aside_rect.inset_by(0, 2))
            tree_rect = aside_rect.inset_by(12)
        else:
            tree_rect = draw_panel(ui, main.cut_left(main.w * 0.44, theme.GAP), padding=12)
        draw_cast_tree(ui, editor, tree_rect)
        self._inspector.draw(ui, editor, main)
        metrics_rect = sidebar.cut_bottom(_METRICS_HEIGHT, theme.GAP)
        dependencies = editor.draw_dependencies, metrics_rect.xywh
        draw_cached(ui, "metrics", dependencies, lambda: self._draw_metrics(ui, metrics_rect))
        self.preview.draw(ui, editor, sidebar)

    def draw_toolbar(self, ui: Ui, area: Rect) -> None:
        draw_cached(ui, "tools", (self.editor.version, area.xywh), lambda: self._draw_toolbar(ui, area))

    def draw_hints(self, ui: Ui, footer: Rect, idle_hints: dict[Action, str]) -> None:
        """Draw the input hints. `idle_hints` adds the page's own locale keys, which apply while no item is held."""
        locale_keys = {
            Action.CONFIRM: "editor.pick_up",
            Action.SECONDARY: "editor.options",
            Action.UNDO: "editor.undo",
        } | idle_hints
        if self.editor.held_item:
            locale_keys = {Action.CONFIRM: "editor.drop", Action.BACK: "menu.cancel"}
        labels = {action: self.editor.context.strings(key) for action, key in locale_keys.items()}
        draw_cached(ui, "hints", (labels, footer.xywh), lambda: draw_input_hints(ui, footer, labels, ALIGN_LEFT))

    def _draw_metrics(self, ui: Ui, rect: Rect) -> None:
        content_rect = draw_panel(ui, rect, color=theme.GOLD, padding=14)
        draw_dps(ui, self.editor, content_rect)
        draw_metrics(ui, self.editor, content_rect)

    def _draw_toolbar(self, ui: Ui, area: Rect) -> None:
        editor = self.editor
        editor_model = self.editor.editor_model
        buttons: dict[str, tuple[bool, Callable[[], None]]] = {
            "undo": (bool(editor_model.undo_stack), lambda: editor.step_history(ui, is_undo=True)),
            "redo": (bool(editor_model.redo_stack), lambda: editor.step_history(ui, is_undo=False)),
            "copy": (True, lambda: copy_share_code(editor)),
            "paste": (True, lambda: paste_share_code(ui, editor)),
        }
        for (name, (is_enabled, callback)), fraction in zip(buttons.items(), (0.2, 0.25, 0.5, 1)):
            cell = area.cut_left((area.w + 5) * fraction - 5, 5)
            label = editor.context.strings(f"editor.{name}")
            if draw_button(ui, name, cell, label, enabled=is_enabled, size=13, sound=None):
                callback()
