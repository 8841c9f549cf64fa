"""Shader programs, compiled from the files in `shaders/`."""

import re
from importlib.resources import files
from pathlib import Path
from typing import Any

import moderngl

SHADER_DIRECTORY = Path(str(files("shaders")))
_INCLUDE_PATTERN = re.compile(r'^#include "([\w.]+)"$', re.MULTILINE)


def load_shader_source(file_name: str, directory: Path = SHADER_DIRECTORY) -> str:
    """Return the source of `file_name` with its `#include "file"` lines expanded. Each file is included once."""
    included_files = set()

    def expand_includes(name: str) -> str:
        if name in included_files:
            return ""
        included_files.add(name)
        return _INCLUDE_PATTERN.sub(
            lambda match: expand_includes(match[1]), (directory / name).read_text(encoding="utf-8-sig")
        )

    return expand_includes(file_name)


def set_uniforms(program: moderngl.Program | moderngl.ComputeShader, values: dict[str, Any]) -> None:
    """Set uniforms by name. Names that `program` lacks are skipped, because drivers remove unused uniforms."""
    for name, value in values.items():
        uniform = program.get(name, None)
        if isinstance(uniform, moderngl.Uniform):
            uniform.value = value


class ProgramCache:
    """Compiles programs on first use, from NAME.frag and NAME.vert (by default, fullscreen.vert)."""

    def __init__(self, ctx: moderngl.Context, directory: Path = SHADER_DIRECTORY) -> None:
        self.directory = directory
        self._ctx = ctx
        self._programs: dict[str, moderngl.Program] = {}

    def __getitem__(self, name: str) -> moderngl.Program:
        if name not in self._programs:
            self._programs[name] = self._compile_program(name)
        return self._programs[name]

    def reload_all(self) -> list[str]:
        """Recompile the loaded programs and return the error messages. A program that fails keeps its last version."""
        errors = []
        for name, old_program in self._programs.items():
            try:
                self._programs[name] = self._compile_program(name)
            except (moderngl.Error, OSError, UnicodeDecodeError) as error:
                errors.append(f"{name}: {error}".strip())
            else:
                old_program.release()
        return errors

    def release(self) -> None:
        while self._programs:
            self._programs.popitem()[1].release()

    def _compile_program(self, name: str) -> moderngl.Program:
        vertex_file_name = f"{name}.vert" if (self.directory / f"{name}.vert").is_file() else "fullscreen.vert"
        return self._ctx.program(
            load_shader_source(vertex_file_name, self.directory), load_shader_source(f"{name}.frag", self.directory)
        )
