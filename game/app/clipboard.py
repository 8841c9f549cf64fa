"""The system clipboard."""

import pygame

from game.ui.context import Clipboard


class SystemClipboard(Clipboard):
    @property
    def text(self) -> str:
        return pygame.scrap.get_text()

    @text.setter
    def text(self, value: str) -> None:
        pygame.scrap.put_text(value)
