"""Reloads assets, shaders and mods when their files change. An invalid edit leaves the loaded version in use."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from time import monotonic

from slimgui import imgui

from game.content.catalogue import DEFINITION_SCHEMAS, load_catalogue
from game.content.localization import StringTable
from game.content.model import ContentModel
from game.core.directories import get_assets_directory
from game.core.errors import ValidationIssue, collect_issues
from game.devtools.session import DevSession, DevTool
from game.devtools.widgets import draw_issues, draw_wrapped_text
from game.mods.validation import validate_mods
from game.render.effects.library import EffectLibrary
from game.render.vector_sprites.library import SpriteLibrary
from game.save.career import get_mod_names
from game.ui.editor.range import RangeScreen
from game.ui.widgets import theme
from gpu.programs import SHADER_DIRECTORY

POLL_SECONDS = 0.5
_SIMULATION_DIRECTORIES = (*DEFINITION_SCHEMAS, "patterns")
"""Directories whose files affect the simulation, and therefore cannot be reloaded during a run."""

FileStamps = dict[str, tuple[int, int]]
"""Maps a path to its modification time in nanoseconds and its size in bytes."""


class HotReloader(DevTool):
    """Polls for changes even while its window is closed, and opens the window to show an error."""

    title = "Reload"
    initial_geometry = (0.5, 1, 560, 170)

    def __init__(self, session: DevSession) -> None:
        super().__init__(session)
        self.issues: list[ValidationIssue] = []
        self.shader_errors: list[str] = []
        self.reload_count = 0
        self._data_stamps = self._scan_data_files()
        self._shader_stamps = _scan_files([SHADER_DIRECTORY])
        self._has_pending_content = False
        self._next_poll_time = 0.0

    def on_frame_start(self) -> None:
        if monotonic() >= self._next_poll_time:
            self._poll_files()
            self._next_poll_time = monotonic() + POLL_SECONDS

    def request_poll(self) -> None:
        """Poll the files at the start of the next frame, without waiting for `POLL_SECONDS`."""
        self._next_poll_time = 0

    def draw(self) -> None:
        if self.issues or self.shader_errors:
            draw_wrapped_text("The last good version is still in use.", theme.WARNING)
            draw_issues([*self.issues, *(ValidationIssue("", "", error) for error in self.shader_errors)])
        elif self._has_pending_content:
            draw_wrapped_text(
                "A run keeps its rules. Content and patterns will reload when you leave it.", theme.WARNING
            )
        else:
            draw_wrapped_text(f"Up to date. Reloads so far: {self.reload_count}.", theme.POSITIVE)
        imgui.separator_text(f"Watching {len(self._data_stamps) + len(self._shader_stamps):,} files")
        for directory in (get_assets_directory(), SHADER_DIRECTORY, *self.session.context.mods):
            draw_wrapped_text(str(directory))

    def _scan_data_files(self) -> FileStamps:
        return _scan_files([get_assets_directory(), *self.session.context.mods])

    def _poll_files(self) -> None:
        previous_stamps = self._shader_stamps
        self._shader_stamps = _scan_files([SHADER_DIRECTORY])
        if previous_stamps != self._shader_stamps:
            self.shader_errors = self.session.renderer.reload_shaders()
            self._record_result(self.shader_errors)
        previous_stamps = self._data_stamps
        self._data_stamps = self._scan_data_files()
        changed_paths = {path for path, _ in previous_stamps.items() ^ self._data_stamps.items()}
        self._has_pending_content |= any(Path(path).parent.name in _SIMULATION_DIRECTORIES for path in changed_paths)
        should_reload_content = self._has_pending_content and self.session.run is None
        if changed_paths or (should_reload_content and not self.issues):
            self.issues = validate_mods(self.session.context.mods).issues
            if not self.issues:
                with collect_issues(self.issues):  # a file may have changed since it was validated
                    self._reload_assets(should_reload_content)
            self._record_result(self.issues)

    def _record_result(self, errors: list[ValidationIssue] | list[str]) -> None:
        self.is_open |= bool(errors)
        self.reload_count += not errors

    def _reload_assets(self, should_reload_content: bool) -> None:
        context = self.session.context
        screen = self.session.screen
        mods = context.mods
        effects = EffectLibrary(mods)
        sprite_library = SpriteLibrary(mods)
        strings = StringTable(context.settings.language, mods)
        model = ContentModel(load_catalogue(mods)) if should_reload_content else None
        context.style.effect_library = effects
        context.strings = strings
        self.session.renderer.set_sprite_source(sprite_library)
        if model:
            self._has_pending_content = False
            context.model = context.career.model = model
            context.career.mod_names = get_mod_names(mods)
            if isinstance(screen, RangeScreen):
                screen.reload_content(model)


def _scan_files(directories: Iterable[Path]) -> FileStamps:
    """Stat every non-hidden file under `directories`. A file that vanishes during the scan is skipped."""
    stamps = {}
    for root in directories:
        for directory, subdirectories, files in os.walk(root):
            subdirectories[:] = [name for name in subdirectories if not name.startswith((".", "__"))]
            for path in (f"{directory}{os.sep}{name}" for name in files if not name.startswith(".")):
                with suppress(OSError):
                    stat = os.lstat(path)
                    stamps[path] = stat.st_mtime_ns, stat.st_size
    return stamps
