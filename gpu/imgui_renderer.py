"""A moderngl backend for slimgui (Dear ImGui)."""

import ctypes
from typing import Any

import moderngl
from slimgui import imgui

from gpu.draw_list import create_screen_projection
from gpu.programs import ProgramCache, set_uniforms


class ImguiRenderer:
    """Draws slimgui's output over a framebuffer. Construct it while its slimgui context is current."""

    def __init__(self, ctx: moderngl.Context) -> None:
        imgui.get_io().backend_flags |= imgui.BackendFlags.RENDERER_HAS_TEXTURES
        self._ctx = ctx
        self._programs = ProgramCache(ctx)
        self._vertex_buffer = ctx.buffer(reserve=1024, dynamic=True)
        self._index_buffer = ctx.buffer(reserve=1024, dynamic=True)
        buffer_binding = (self._vertex_buffer, "2f 2f 4f1", "in_position", "in_uv", "in_color")
        self._vertex_array = ctx.vertex_array(
            self._programs["imgui"], [buffer_binding], self._index_buffer, imgui.INDEX_SIZE
        )
        self._owned_textures: dict[int, moderngl.Texture] = {}
        self._external_textures: dict[int, moderngl.Texture] = {}

    def register_framebuffer(self, framebuffer: moderngl.Framebuffer) -> int:
        """Return a texture id for `imgui.image`, valid until the next `render`. The image is flipped vertically."""
        texture: Any = framebuffer.color_attachments[0]
        self._external_textures[texture.glo] = texture
        return texture.glo

    def render(self, draw_data: imgui.DrawData, target: moderngl.Framebuffer) -> None:
        for texture in draw_data.textures or ():
            self._update_texture(texture)
        scale = draw_data.framebuffer_scale[0]
        program = self._programs["imgui"]
        set_uniforms(program, {"view_projection": create_screen_projection(target.size, scale), "source_texture": 0})
        target.use()
        self._ctx.enable_only(moderngl.BLEND)
        self._ctx.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
        for command_list in draw_data.commands_lists:
            _upload_buffer(
                self._vertex_buffer, command_list.vtx_buffer_data, command_list.vtx_buffer_size * imgui.VERTEX_SIZE
            )
            _upload_buffer(
                self._index_buffer, command_list.idx_buffer_data, command_list.idx_buffer_size * imgui.INDEX_SIZE
            )
            for command in command_list.commands:
                left, top, right, bottom = (round(coordinate * scale) for coordinate in command.clip_rect)
                if command.elem_count and right > left and bottom > top:
                    texture_id = command.tex_ref.get_tex_id()
                    (self._owned_textures.get(texture_id) or self._external_textures[texture_id]).use(0)
                    set_uniforms(program, {"is_opaque": texture_id not in self._owned_textures})
                    target.scissor = left, target.height - bottom, right - left, bottom - top
                    self._vertex_array.render(moderngl.TRIANGLES, command.elem_count, first=command.idx_offset)
        target.scissor = (0, 0, *target.size)
        self._external_textures.clear()

    def release(self) -> None:
        for resource in (self._vertex_array, self._vertex_buffer, self._index_buffer, self._programs):
            resource.release()
        for texture in self._owned_textures.values():
            texture.release()

    def _update_texture(self, texture_data: imgui.TextureData) -> None:
        status = imgui.TextureStatus
        if texture_data.status == status.WANT_CREATE:
            texture = self._ctx.texture((texture_data.width, texture_data.height), 4, texture_data.get_pixels())
            self._owned_textures[texture.glo] = texture
            texture_data.set_tex_id(texture.glo)
            texture_data.set_status(status.OK)
        elif texture_data.status == status.WANT_UPDATES:
            self._owned_textures[texture_data.get_tex_id()].write(texture_data.get_pixels())
            texture_data.set_status(status.OK)
        elif texture_data.status == status.WANT_DESTROY and texture_data.unused_frames:
            self._owned_textures.pop(texture_data.get_tex_id()).release()
            texture_data.set_tex_id(0)
            texture_data.set_status(status.DESTROYED)


def _upload_buffer(buffer: moderngl.Buffer, address: int, byte_count: int) -> None:
    buffer.orphan(1 << byte_count.bit_length())
    buffer.write(ctypes.string_at(address, byte_count))
