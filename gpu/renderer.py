"""Renders draw lists into an offscreen framebuffer, with a window or a headless context."""

from collections.abc import Iterator

import moderngl
from PIL import Image

from gpu.atlas import ATLAS_MAX_HEIGHT, ATLAS_WIDTH
from gpu.canvas import InstanceBatch
from gpu.device import GraphicsDevice
from gpu.draw_list import DrawList, RenderScene, SceneInset, Size, create_screen_projection
from gpu.floor_texture import FloorTexture
from gpu.quality import resolve_quality_preset
from gpu.scene_pass import ScenePass
from gpu.sprite_cache import MAX_PIECES, TEXELS_PER_PIECE, SpriteCache, SpriteSource

_ATLAS_HEIGHTS = (512, 1024, 3584, 5632, ATLAS_MAX_HEIGHT)
"""Few steps, because growing needs both textures in memory. The third holds a whole run at 1280x720."""


class Renderer:
    """Per frame: call `begin_frame`, fill the draw list, `draw` it, then call `present_frame` or `capture_frame`."""

    def __init__(self, ctx: moderngl.Context, sprite_source: SpriteSource, quality: str = "auto") -> None:
        self.ctx = ctx
        self.sprite_cache = SpriteCache(sprite_source)
        self.quality = resolve_quality_preset(quality, ctx)
        self._device = GraphicsDevice(ctx)
        self._scene_passes: dict[int, ScenePass] = {}
        self._floor_textures: dict[int, FloorTexture] = {}  # one per scene pass; kept when the pass is resized
        self._atlas_texture = ctx.texture((ATLAS_WIDTH, _ATLAS_HEIGHTS[0]), 4)
        self._rig_texture = ctx.texture((MAX_PIECES * TEXELS_PER_PIECE, 1), 4, dtype="f4")
        self._uploaded_rig_count = 0
        self.uploaded_bytes = 0
        """The size of the instances and new atlas images of the last frame."""

    def set_quality(self, name: str) -> None:
        self.quality = resolve_quality_preset(name, self.ctx)

    def set_sprite_source(self, sprite_source: SpriteSource) -> None:
        """Replace the sprite source and empty the atlas. Call it between frames."""
        self.sprite_cache = SpriteCache(sprite_source)
        self._uploaded_rig_count = 0

    def reload_shaders(self) -> list[str]:
        """Recompile the programs and return the error messages. A program that fails keeps its last version."""
        self._release_scene_passes()
        return self._device.reload_programs()

    def begin_frame(self, size: Size) -> DrawList:
        """Return an empty draw list for a frame of `size` pixels."""
        if self.sprite_cache.atlas.is_nearly_full:
            self.set_sprite_source(self.sprite_cache.sprite_source)
        return DrawList(self.sprite_cache, (max(size[0], 1), max(size[1], 1)), self.quality.detail)

    def draw(self, draw_list: DrawList) -> None:
        self.upload_frame(draw_list)
        self.render(draw_list)

    def upload_frame(self, draw_list: DrawList) -> None:
        """Upload the instances of `draw_list` and any new atlas images and rigs."""
        atlas_bytes = sum(pixels.nbytes for _, _, pixels in self.sprite_cache.atlas.pending_uploads)
        self._upload_atlas()
        self._upload_rigs()
        batches = list(_iter_scene_batches(draw_list.scene))
        for inset in _get_insets(draw_list):
            batches += _iter_scene_batches(inset.scene)
        batches += draw_list.ui_canvas.get_batches()
        self._device.upload_batches(batches)
        self.uploaded_bytes = atlas_bytes + sum(batch.records.nbytes for batch in batches)

    def render(self, draw_list: DrawList) -> None:
        """Issue the draw calls of `draw_list`, which `upload_frame` must have uploaded."""
        self._device.bind_textures(atlas_texture=self._atlas_texture, rig_texture=self._rig_texture)
        scenes = [draw_list.scene, *(inset.scene for inset in _get_insets(draw_list))]
        for index, scene in enumerate(scenes):
            self._get_scene_pass(index, scene.size).draw(scene)
        self._scene_passes[0].output_target.framebuffer.use()
        scale = draw_list.ui_canvas.scale
        uniforms = {
            "view_projection": create_screen_projection(draw_list.size, scale),
            "zoom": scale,
            "time": draw_list.scene.time,
            "viewport_size": draw_list.size,
        }
        for batch in draw_list.ui_canvas.get_batches():
            if isinstance(batch, SceneInset):
                inset_pass = self._scene_passes[scenes.index(batch.scene)]
                self._device.bind_textures(source_texture=inset_pass.output_target.texture)
            self._device.draw(batch, uniforms)

    @property
    def framebuffer(self) -> moderngl.Framebuffer:
        """The framebuffer that holds the last frame. Overlays may draw into it."""
        return self._scene_passes[0].output_target.framebuffer

    def present_frame(self) -> None:
        """Copy the last frame to the window."""
        self.ctx.screen.viewport = self.ctx.screen.scissor = (0, 0, *self.framebuffer.size)
        self._device.bind_textures(source_texture=self._scene_passes[0].output_target.texture)
        self._device.draw_fullscreen(self.ctx.screen, "copy")

    def capture_frame(self) -> Image.Image:
        """Read the last frame back. Blocks until the GPU has finished."""
        return Image.frombytes("RGB", self.framebuffer.size, self.framebuffer.read(components=4), "raw", "RGBX", 0, -1)

    def release(self) -> None:
        self._release_scene_passes()
        self._device.release()
        self._atlas_texture.release()
        self._rig_texture.release()

    def _get_scene_pass(self, index: int, size: Size) -> ScenePass:
        scene_pass = self._scene_passes.get(index)
        if scene_pass is None or (scene_pass.size, scene_pass.quality) != (size, self.quality):
            if scene_pass:
                scene_pass.release()
            floor_texture = self._floor_textures.setdefault(index, FloorTexture(self._device))
            scene_pass = self._scene_passes[index] = ScenePass(self._device, size, self.quality, floor_texture)
        return scene_pass

    def _release_scene_passes(self) -> None:
        while self._scene_passes:
            self._scene_passes.popitem()[1].release()
            self._floor_textures.popitem()[1].release()

    def _upload_atlas(self) -> None:
        atlas = self.sprite_cache.atlas
        if atlas.used_height > self._atlas_texture.height:
            old_texture = self._atlas_texture
            height = next((height for height in _ATLAS_HEIGHTS if height >= atlas.used_height), atlas.used_height)
            self._atlas_texture = self.ctx.texture((ATLAS_WIDTH, height), 4)
            source = self.ctx.framebuffer(old_texture)
            target = self.ctx.framebuffer(self._atlas_texture)
            self._device.release_targets()  # unbinds the window, whose scissor would crop the copy
            self.ctx.copy_framebuffer(target, source)
            for resource in (source, target, old_texture):
                resource.release()
        while atlas.pending_uploads:
            x, y, pixels = atlas.pending_uploads.pop()
            self._atlas_texture.write(pixels, (x, y, pixels.shape[1], pixels.shape[0]))

    def _upload_rigs(self) -> None:
        rows = self.sprite_cache.rig_rows
        if len(rows) > self._uploaded_rig_count:
            self._rig_texture.release()
            self._rig_texture = self.ctx.texture(
                (MAX_PIECES * TEXELS_PER_PIECE, len(rows)), 4, b"".join(rows), dtype="f4"
            )
            self._rig_texture.filter = moderngl.NEAREST, moderngl.NEAREST
            self._uploaded_rig_count = len(rows)


def _get_insets(draw_list: DrawList) -> list[SceneInset]:
    return [batch for batch in draw_list.ui_canvas.get_batches() if isinstance(batch, SceneInset)]


def _iter_scene_batches(scene: RenderScene) -> Iterator[InstanceBatch]:
    return (
        batch for canvas in scene.layers.values() for batch in canvas.get_batches() if isinstance(batch, InstanceBatch)
    )
