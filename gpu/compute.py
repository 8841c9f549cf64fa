"""Runs a compute shader over columns of 32-bit values in CPU memory."""

from typing import Any

import moderngl
import numpy as np
from numpy.typing import NDArray

from gpu.context import get_renderer_name, has_compute_shaders
from gpu.errors import GraphicsError
from gpu.programs import load_shader_source, set_uniforms

WORK_GROUP_SIZE = 256
COLUMN_BUFFER_BINDING = 0
TABLE_BUFFER_BINDING = 1


class ColumnComputeShader:
    """A compute shader with one invocation per row.

    It finds a value at `column * row_count + row` in the buffer at `COLUMN_BUFFER_BINDING`, and a lookup table in the
    buffer at `TABLE_BUFFER_BINDING`.
    """

    def __init__(self, ctx: moderngl.Context, file_name: str) -> None:
        if not has_compute_shaders(ctx):
            raise GraphicsError(
                f"The gpu integrator needs compute shaders (OpenGL 4.3), but {get_renderer_name(ctx)} has only "
                f"OpenGL {ctx.version_code / 100:.1f}. Use --integrator cpu."
            )
        try:
            self._shader = ctx.compute_shader(load_shader_source(file_name))
        except moderngl.Error as error:
            raise GraphicsError(f"The driver cannot compile {file_name}. Use --integrator cpu.\n{error}") from error
        self._ctx = ctx
        self._column_buffer = ctx.buffer(reserve=1 << 20, dynamic=True)
        self._table_buffer = ctx.buffer(reserve=1 << 20, dynamic=True)

    def run(self, columns: NDArray[np.int32], output_column_count: int, table: NDArray[Any], **uniforms: Any) -> None:
        """Upload `columns` with no staging copy, run the shader, and read the first `output_column_count` back."""
        row_count = columns.shape[1]
        if columns.nbytes > self._column_buffer.size:
            self._column_buffer.orphan(1 << columns.nbytes.bit_length())
        for index, column in enumerate(columns):
            self._column_buffer.write(column, index * column.nbytes)
        self._column_buffer.bind_to_storage_buffer(COLUMN_BUFFER_BINDING)
        self._table_buffer.orphan(table.nbytes)
        self._table_buffer.write(table)
        self._table_buffer.bind_to_storage_buffer(TABLE_BUFFER_BINDING)
        set_uniforms(self._shader, {"row_count": row_count, **uniforms})
        self._shader.run(-(-row_count // WORK_GROUP_SIZE))
        self._ctx.memory_barrier()
        for index, column in enumerate(columns[:output_column_count]):
            self._column_buffer.read_into(column, column.nbytes, index * column.nbytes)

    def release(self) -> None:
        self._shader.release()
        self._column_buffer.release()
        self._table_buffer.release()
