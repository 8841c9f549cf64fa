"""A thin layer over moderngl: render targets, instanced draws and fullscreen passes."""

from functools import cache
from typing import Any

import moderngl
import numpy as np

from gpu.canvas import InstanceBatch
from gpu.color import TRANSPARENT, Color
from gpu.draw_list import Size
from gpu.programs import ProgramCache, set_uniforms
from gpu.sprite_cache import MAX_PIECES

VERTICES_PER_QUAD = 4

_SAMPLER_UNITS = {"source_texture": 0, "atlas_texture": 1, "rig_texture": 2, "light_texture": 3, "bloom_texture": 4}
"""The texture unit of each sampler uniform, which is the same in every program."""


class RenderTarget:
    """A texture and a framebuffer that renders into it."""

    def __init__(self, ctx: moderngl.Context, size: Size, hdr: bool = False) -> None:
        self.size = max(size[0], 1), max(size[1], 1)
        self.texture = ctx.texture(self.size, 4, dtype="f2" if hdr else "f1")
        self.texture.repeat_x = self.texture.repeat_y = False
        self.framebuffer = ctx.framebuffer(self.texture)

    def set_linear_filtering(self, enabled: bool) -> None:
        filter_modes = (moderngl.LINEAR if enabled else moderngl.NEAREST,) * 2
        if self.texture.filter != filter_modes:
            self.texture.filter = filter_modes

    def clear(self, color: Color = TRANSPARENT) -> None:
        self.framebuffer.use()
        self.framebuffer.clear(color=color)

    def release(self) -> None:
        self.framebuffer.release()
        self.texture.release()


@cache
def _get_dummy_target(ctx: moderngl.Context) -> RenderTarget:
    """Return a target that lives as long as `ctx`, which may outlive a renderer."""
    return RenderTarget(ctx, (1, 1))


class GraphicsDevice:
    """Owns the programs, instance buffers and vertex arrays of one renderer."""

    def __init__(self, ctx: moderngl.Context) -> None:
        self.ctx = ctx
        self.programs = ProgramCache(ctx)
        quad_indices = np.arange(MAX_PIECES)[:, None] * VERTICES_PER_QUAD + (0, 1, 2, 2, 1, 3)
        self._quad_index_buffer = ctx.buffer(quad_indices.astype(np.uint32))
        self._dummy_target = _get_dummy_target(ctx)
        self._instance_buffers: list[moderngl.Buffer] = []
        self._buffer_index_by_batch: dict[int, int] = {}
        self._vertex_arrays: dict[tuple[str, int], moderngl.VertexArray] = {}

    def bind_textures(self, **textures: moderngl.Texture) -> None:
        for sampler, texture in textures.items():
            texture.use(_SAMPLER_UNITS[sampler])

    def upload_batches(self, batches: list[InstanceBatch]) -> None:
        """Upload each batch into its own buffer. Call it once per frame, with all batches of the frame."""
        self._buffer_index_by_batch = {id(batch): index for index, batch in enumerate(batches)}
        while len(self._instance_buffers) < len(batches):
            self._instance_buffers.append(self.ctx.buffer(reserve=1024, dynamic=True))
        for buffer, batch in zip(self._instance_buffers, batches):
            # Orphaning avoids a stall on the previous frame, and rounded sizes let the driver reuse allocations.
            buffer.orphan(_round_up_buffer_size(batch.records.nbytes))
            buffer.write(batch.records)

    def draw(self, batch: InstanceBatch, uniforms: dict[str, Any]) -> None:
        """Draw an uploaded batch. Colors are premultiplied, so one blend mode gives alpha and additive blending."""
        program = self.programs[batch.program]
        buffer_index = self._buffer_index_by_batch[id(batch)]
        key = batch.program, buffer_index
        if key not in self._vertex_arrays:
            buffer_binding = (self._instance_buffers[buffer_index], *_build_vertex_layout(batch.records.dtype, program))
            self._vertex_arrays[key] = self.ctx.vertex_array(program, [buffer_binding], self._quad_index_buffer)
        set_uniforms(program, _SAMPLER_UNITS | uniforms | batch.uniforms)
        self._set_blending(True)
        self._vertex_arrays[key].render(moderngl.TRIANGLES, 6 * batch.quad_count, instances=len(batch.records))

    def draw_fullscreen(
        self, target: RenderTarget | moderngl.Framebuffer, program_name: str, blend: bool = False, **uniforms: Any
    ) -> None:
        """Run the program `program_name` for every pixel of `target`."""
        program = self.programs[program_name]
        if (program_name, -1) not in self._vertex_arrays:
            self._vertex_arrays[program_name, -1] = self.ctx.vertex_array(program, [])
        set_uniforms(program, _SAMPLER_UNITS | uniforms)
        (target.framebuffer if isinstance(target, RenderTarget) else target).use()
        self._set_blending(blend)
        self._vertex_arrays[program_name, -1].render(moderngl.TRIANGLES, 3)

    def release_targets(self, *targets: RenderTarget | None) -> None:
        """Bind a dummy target and release `targets`. moderngl rebinds the last used framebuffer, so it must exist."""
        self._dummy_target.framebuffer.use()
        for target in filter(None, targets):
            target.release()

    def reload_programs(self) -> list[str]:
        self._release_vertex_arrays()
        return self.programs.reload_all()

    def release(self) -> None:
        self._release_vertex_arrays()
        self.programs.release()
        for buffer in (self._quad_index_buffer, *self._instance_buffers):
            buffer.release()

    def _set_blending(self, enabled: bool) -> None:
        self.ctx.enable_only(moderngl.BLEND if enabled else moderngl.NOTHING)
        self.ctx.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA

    def _release_vertex_arrays(self) -> None:
        while self._vertex_arrays:
            self._vertex_arrays.popitem()[1].release()


def _round_up_buffer_size(byte_count: int) -> int:
    """Round up by at most an eighth or 1 KiB, because a driver may clear the whole allocation."""
    return (byte_count | max((1 << byte_count.bit_length()) // 16, 1024) - 1) + 1


def _build_vertex_layout(dtype: np.dtype[Any], program: moderngl.Program) -> list[str]:
    """Return moderngl's format string for `dtype`, then the attribute names. Unused fields become padding."""
    formats = []
    attributes = []
    end_offset = 0
    for name, (field_dtype, offset, *_) in dict(dtype.fields or {}).items():
        if program.get(f"in_{name}", None) is not None:
            formats += [f"{offset - end_offset}x"] * (offset > end_offset)
            scalar_dtype = field_dtype.base
            component_count = field_dtype.itemsize // scalar_dtype.itemsize
            formats.append(f"{component_count}{scalar_dtype.kind}{scalar_dtype.itemsize}")
            attributes.append(f"in_{name}")
            end_offset = offset + field_dtype.itemsize
    formats += [f"{dtype.itemsize - end_offset}x"] * (dtype.itemsize > end_offset)
    return [" ".join(formats) + "/i", *attributes]
