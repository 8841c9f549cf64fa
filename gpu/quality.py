"""Presets that trade visual quality for speed."""

from typing import NamedTuple

import moderngl

from gpu.context import is_software_renderer


class QualityPreset(NamedTuple):
    use_hdr: bool
    """Enables a half-float target, tone mapping and shock waves. If false, the scene is drawn into the output."""
    bloom_downscale: int
    """The ratio of the output size to the size of the largest bloom level."""
    bloom_level_count: int
    max_floor_texels: int
    """The size limit of the baked floor texture."""
    detail: float
    """Scales the particle counts, the number of bullets with sprites and the trail length in a crowded battle."""
    use_floor_filtering: bool = True


QUALITY_PRESETS = {
    "low": QualityPreset(
        use_hdr=False,
        bloom_downscale=4,
        bloom_level_count=0,
        max_floor_texels=1_500_000,
        detail=0.16,
        use_floor_filtering=False,
    ),
    "medium": QualityPreset(
        use_hdr=True, bloom_downscale=4, bloom_level_count=4, max_floor_texels=3_000_000, detail=0.6
    ),
    "high": QualityPreset(use_hdr=True, bloom_downscale=2, bloom_level_count=6, max_floor_texels=6_000_000, detail=1),
}


def detect_preset_name(ctx: moderngl.Context) -> str:
    return "low" if is_software_renderer(ctx) else "high"


def resolve_quality_preset(name: str, ctx: moderngl.Context) -> QualityPreset:
    """Return the preset `name`. For "auto", select one that suits the driver of `ctx`."""
    return QUALITY_PRESETS[detect_preset_name(ctx) if name == "auto" else name]
