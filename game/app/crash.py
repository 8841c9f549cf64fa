"""Records and reports unhandled exceptions."""

import platform
import sys
import traceback
from contextlib import suppress

import pygame

from game.save.store import CRASH_LOG_FILE
from game.ui.context import UiContext
from game.ui.screens.pause import PausableScreen


def record_crash(context: UiContext, error: Exception) -> str:
    """Write the crash log and the replay so far, leaving the last save intact. Return the message for the player."""
    screens = context.stack.screens
    written_paths = [context.store.directory / CRASH_LOG_FILE]
    screen_names = " > ".join(type(screen).__name__ for screen in screens)
    traceback_text = "".join(traceback.format_exception(error))
    context.store.append_crash_log(
        f"{platform.platform()}, Python {platform.python_version()}\nScreens: {screen_names}\n{traceback_text}"
    )
    for screen in screens:
        if isinstance(screen, PausableScreen):
            with suppress(Exception):  # the run itself may be corrupt
                written_paths += filter(None, [context.career.close_run(screen.run, has_crashed=True)])
    return "\n".join([context.strings("crash.text"), *map(str, written_paths)])


def report_crash(context: UiContext, error: Exception) -> None:
    """Record the crash, and report it on stderr and in a native message box, as the renderer may have failed."""
    message = record_crash(context, error)
    print(f"{type(error).__name__}: {error}\n{message}", file=sys.stderr, flush=True)
    with suppress(pygame.error):
        pygame.display.message_box(context.strings("crash.title"), message, "error")
