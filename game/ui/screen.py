"""The base class of the game's screens."""

from game.ui.context import UiContext
from game.ui.screen_stack import BaseScreen


class Screen(BaseScreen):
    """A screen with access to the shared context, through which it removes itself from the stack."""

    def __init__(self, context: UiContext) -> None:
        self.context = context

    def go_back(self) -> None:
        self.close()

    def close(self) -> None:
        self.context.stack.remove_screen(self)
