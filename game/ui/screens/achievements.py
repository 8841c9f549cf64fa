"""The list of earned and unearned achievements."""

from game.content.achievements import Achievement
from game.ui.page import draw_page
from game.ui.screen import Screen
from game.ui.widgets import theme
from game.ui.widgets.controls import draw_widget_background
from game.ui.widgets.core import Ui
from game.ui.widgets.geometry import Rect
from game.ui.widgets.primitives import draw_glow, draw_icon_value, draw_panel, draw_progress_bar
from game.ui.widgets.scrolling import begin_scroll_area
from gpu.canvas import ALIGN_RIGHT
from gpu.color import scale_alpha


class AchievementsScreen(Screen):
    def draw(self, ui: Ui) -> None:
        strings = self.context.strings
        earned_ids = self.context.career.profile.achievements
        achievements = sorted(
            self.context.model.catalogue.achievements.values(),
            key=lambda achievement: (achievement.id not in earned_ids, achievement.embers),
        )
        body, header = draw_page(ui, self, strings("menu.achievements"))
        earned_count = sum(achievement.id in earned_ids for achievement in achievements)
        count_rect = header.cut_right(ui.scale_size(80))
        count_text = f"{earned_count} / {len(achievements)}"
        ui.draw_label(count_rect, count_text, color=theme.GOLD, align=ALIGN_RIGHT, bold=True)
        draw_progress_bar(ui, header.align_child(260, 8, 1), earned_count / max(len(achievements), 1), theme.GOLD)
        height = ui.get_line_height() + 2 * ui.get_line_height(theme.FONT_SMALL) + 20
        with begin_scroll_area(ui, "list", draw_panel(ui, body)) as column:
            cells = column.cut_grid(len(achievements), ui.scale_size(370), height, theme.GAP)
            for achievement, cell in zip(achievements, cells):
                is_earned = achievement.id in earned_ids
                self._draw_achievement(ui, cell, achievement, is_earned, is_first=achievement is achievements[0])

    def _draw_achievement(self, ui: Ui, cell: Rect, achievement: Achievement, is_earned: bool, is_first: bool) -> None:
        response = ui.register_widget(("achievement", achievement.id), cell, default=is_first, sound=None)
        if not response.is_visible:
            return
        draw_widget_background(ui, cell, response, theme.GOLD if is_earned else theme.FOCUS, tint=0.6 * is_earned)
        name = self.context.strings.localize_text(achievement.name)
        description = self.context.strings.localize_text(achievement.text)
        content = cell.inset_by(12, 9)
        icon = content.cut_left(48, 12)
        if is_earned:
            draw_glow(ui, *icon.center, 40, scale_alpha(theme.GOLD, 0.6))
        icon_radius = 21 + 2 * response.focus_amount
        ui.canvas.draw_sprite(achievement.sprite_id, *icon.center, icon_radius, opacity=1 if is_earned else 0.35)
        height = ui.get_line_height() + ui.measure_paragraph_height(content.w, description, theme.FONT_SMALL)
        content = content.align_child(content.w, height)
        line = content.cut_top(ui.get_line_height())
        draw_icon_value(ui, line.cut_right(ui.scale_size(50), 6), "ui_ember", str(achievement.embers), theme.FONT_SMALL)
        ui.draw_label(line, name, color=theme.GOLD if is_earned else theme.TEXT, bold=True)
        ui.draw_paragraph(content, description, theme.FONT_SMALL, theme.MUTED)
