"""Draws a scene in order: light map, floor, world layers, post-processing, then the layers that must stay legible."""

from collections.abc import Iterable

from gpu.canvas import InstanceBatch
from gpu.device import GraphicsDevice, RenderTarget
from gpu.draw_list import MAX_SHOCK_WAVES, Floor, RenderLayer, RenderScene, Size
from gpu.floor_texture import FloorTexture, get_floor_half_extent
from gpu.quality import QualityPreset

_LIGHT_MAP_DOWNSCALE = 8
_BLOOM_THRESHOLD = 0.66
_MIN_OVERLAY_ALPHA = 0.01
_BACKGROUND_COLOR = (0.043, 0.055, 0.09, 1.0)
_WORLD_LAYERS = tuple(layer for layer in RenderLayer if RenderLayer.LIGHTS < layer < RenderLayer.NUMBERS)
_FOREGROUND_LAYERS = tuple(layer for layer in RenderLayer if layer >= RenderLayer.NUMBERS)


class ScenePass:
    """Owns the render targets for scenes of one size and quality. `draw` leaves its result in `output_target`."""

    def __init__(self, device: GraphicsDevice, size: Size, quality: QualityPreset, floor_texture: FloorTexture) -> None:
        ctx = device.ctx
        width, height = size
        self.size = size
        self.quality = quality
        self.output_target = RenderTarget(ctx, size)
        self._device = device
        self._floor_texture = floor_texture
        self._hdr_target = RenderTarget(ctx, size, hdr=True) if quality.use_hdr else None
        self._light_target = RenderTarget(ctx, (width // _LIGHT_MAP_DOWNSCALE, height // _LIGHT_MAP_DOWNSCALE))
        self._light_target.set_linear_filtering(quality.use_floor_filtering)
        self._light_dither = tuple(
            (not quality.use_floor_filtering) / dimension for dimension in self._light_target.size
        )
        downscales = (quality.bloom_downscale << level for level in range(quality.bloom_level_count))
        self._bloom_targets = [
            RenderTarget(ctx, (width // downscale, height // downscale), hdr=True) for downscale in downscales
        ]

    def draw(self, scene: RenderScene) -> None:
        scene_target = self._hdr_target or self.output_target
        if scene.floor:
            self._draw_floor(scene, scene.floor, scene_target)
        else:
            scene_target.clear(_BACKGROUND_COLOR)
        self._draw_layers(scene, _WORLD_LAYERS, scene_target)
        if self._hdr_target:
            self._post_process(scene, self._hdr_target)
        if max(scene.edge_tint[3], scene.flash_color[3]) > _MIN_OVERLAY_ALPHA:
            self._device.draw_fullscreen(
                self.output_target,
                "screen_overlay",
                blend=True,
                edge_tint=scene.edge_tint,
                flash_color=scene.flash_color,
            )
        self._draw_layers(scene, _FOREGROUND_LAYERS, self.output_target)

    def release(self) -> None:
        self._device.release_targets(self.output_target, self._hdr_target, self._light_target, *self._bloom_targets)

    def _draw_layers(self, scene: RenderScene, layers: Iterable[RenderLayer], target: RenderTarget) -> None:
        target.framebuffer.use()
        uniforms = {
            "view_projection": scene.view_projection,
            "zoom": scene.zoom,
            "time": scene.time,
            "viewport_size": target.size,
            "hdr_headroom": float(target is self._hdr_target),
        }
        for layer in layers:
            for batch in scene.layers[layer].get_batches() if layer in scene.layers else ():
                if isinstance(batch, InstanceBatch):
                    self._device.draw(batch, uniforms)

    def _draw_floor(self, scene: RenderScene, floor: Floor, target: RenderTarget) -> None:
        floor_target = self._floor_texture.get_target(
            floor, scene.zoom, self.quality.max_floor_texels, self.quality.use_floor_filtering
        )
        self._light_target.clear()
        self._draw_layers(scene, [RenderLayer.LIGHTS], self._light_target)
        self._device.bind_textures(source_texture=floor_target.texture, light_texture=self._light_target.texture)
        self._device.draw_fullscreen(
            target,
            "floor",
            view_projection=scene.view_projection,
            half_extent=get_floor_half_extent(floor),
            light_dither=self._light_dither,
            stone_color=floor.stone_color[:3],
            rune_color=floor.rune_color[:3],
            brightness=floor.brightness,
        )

    def _post_process(self, scene: RenderScene, hdr_target: RenderTarget) -> None:
        """Downsample and upsample the bright pixels into bloom, then tone-map `hdr_target` into `output_target`."""
        device = self._device
        for source, target in zip([hdr_target, *self._bloom_targets], self._bloom_targets):
            threshold = _BLOOM_THRESHOLD if source is hdr_target else 0.0
            device.bind_textures(source_texture=source.texture)
            device.draw_fullscreen(target, "bloom_downsample", threshold=threshold, viewport_size=target.size)
        for source, target in zip(self._bloom_targets[:0:-1], self._bloom_targets[-2::-1]):
            device.bind_textures(source_texture=source.texture)
            device.draw_fullscreen(target, "bloom_upsample", blend=True)
        # Pad the uniform array with waves of zero displacement.
        shock_waves = [*scene.shock_waves, *[(0, 0, 1, 0)] * MAX_SHOCK_WAVES][:MAX_SHOCK_WAVES]
        device.bind_textures(source_texture=hdr_target.texture, bloom_texture=self._bloom_targets[0].texture)
        device.draw_fullscreen(
            self.output_target,
            "post_process",
            bloom_strength=scene.bloom_strength,
            view_projection=scene.view_projection,
            shock_waves=shock_waves,
        )
