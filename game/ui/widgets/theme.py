"""The UI's colours and sizes. The danger colour is configurable and belongs to `game.render.palette`."""

from game.render import palette
from gpu.color import parse_color

TEXT = parse_color("#eef1ff")
MUTED = parse_color("#9aa3c7")
FAINT = parse_color("#5d668c")
ACCENT = parse_color("#8f7bff")
ACCENT_DARK = parse_color("#4529c4")
FOCUS = parse_color("#5ad7ff")
GOLD = palette.GOLD_COLOR
POSITIVE = palette.HEALTH_COLOR
NEGATIVE = parse_color("#ff8f6b")
WARNING = parse_color("#ffe95c")

BACKGROUND = parse_color("#05060c")
PANEL = parse_color("#151a30", 0.97)
PANEL_DARK = parse_color("#0c0f1e", 0.97)
RECESS = parse_color("#070913", 0.8)
RAISED = parse_color("#212848")
RAISED_DARK = parse_color("#181d37")
BORDER = parse_color("#323b66")

RARITY_COLORS = (parse_color("#8d9bc9"), parse_color("#5dd6a8"), parse_color("#b48bff"), parse_color("#ffb347"))
"""Indexed by `Rarity`."""
CARD_TYPE_COLORS = (parse_color("#ff9f1c"), parse_color("#5ad7ff"), parse_color("#ff8be0"), parse_color("#7dff9b"))
"""Indexed by `CardType`."""

# Font sizes, before the player's font scale is applied.
FONT_TINY = 12
FONT_SMALL = 14
FONT_BODY = 17
FONT_LARGE = 21
FONT_HEADING = 28
FONT_TITLE = 44

GAP = 10
PADDING = 20
CORNER_RADIUS = 8
