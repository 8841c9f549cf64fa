"""Applies screen parts: camera shake, zoom and pan, overlays, shock waves and hit-stop."""

import math
from collections.abc import Iterable

from game.render.camera import Camera
from game.render.effects.parts import (
    EffectPart,
    HitStopPart,
    OverlayPart,
    PanPart,
    ShakePart,
    ShockWavePart,
    TimedPart,
    ZoomPart,
)
from game.render.palette import TINT_COLOR_NAME
from game.render.style import RenderStyle
from gpu.color import Color, scale_alpha
from gpu.draw_list import RenderScene, ShockWave

MAX_SHAKE_AMPLITUDE = 16.0
"""World units. Shakes do not accumulate: the strongest applies."""
MIN_FLASH_INTERVAL_SECONDS = 0.52
"""Battle time between two overlays. It keeps them under three per second at the highest game speed."""
MIN_HIT_STOP_INTERVAL_SECONDS = 0.4


class ScreenEffects:
    """Combines the screen parts of a frame, and rate-limits overlays and hit-stop."""

    def __init__(self) -> None:
        self.hit_stop_seconds = 0.0
        """Real time for which the battle should be frozen."""
        self._overlay_start_times: list[float] = []
        self._last_hit_stop_time = -math.inf

    def throttle_parts(self, parts: Iterable[EffectPart], now: float) -> tuple[EffectPart, ...]:
        """Return a new effect's `parts` without the rate-limited overlays, and start its hit-stop if allowed."""
        allowed_parts = []
        self._overlay_start_times = [
            time for time in self._overlay_start_times if time > now - MIN_FLASH_INTERVAL_SECONDS
        ]
        previous_times = list(self._overlay_start_times)
        for part in parts:
            if isinstance(part, HitStopPart) and now >= self._last_hit_stop_time + MIN_HIT_STOP_INTERVAL_SECONDS:
                self.hit_stop_seconds = part.seconds
                self._last_hit_stop_time = now
            if isinstance(part, OverlayPart):
                start_time = now + part.delay
                # Overlays of this effect that start together count as one.
                other_times = [time for time in self._overlay_start_times if time != start_time]
                if any(abs(start_time - time) < MIN_FLASH_INTERVAL_SECONDS for time in previous_times + other_times):
                    continue
                self._overlay_start_times.append(start_time)
            allowed_parts.append(part)
        return tuple(allowed_parts)

    def apply_parts(
        self, parts: Iterable[tuple[EffectPart, float | None, complex, Color]], scene: RenderScene, camera: Camera,
        style: RenderStyle, now: float,
    ) -> None:  # fmt: skip
        """Update `scene` and `camera` from `(part, age, position, tint)` tuples. `age` is None if lasting."""
        shake = zoom = camera.pan_weight = 0.0
        for part, age, position, tint in parts:
            if not isinstance(part, TimedPart):
                continue
            progress = 0.0 if age is None else (age - part.delay) / part.seconds
            if not 0 <= progress < 1:
                continue
            falloff = (1 - progress) ** 2
            match part:
                case ShakePart():
                    shake = max(shake, part.strength * falloff)
                case ZoomPart():
                    zoom = max(zoom, part.strength * falloff * min(12 * progress if age else 1, 1))
                case PanPart():
                    envelope = 1 if age is None else math.sin(math.pi / 2 * min(3 * progress, 3 - 3 * progress, 1)) ** 2
                    if (pan_weight := part.strength * envelope * style.shake_intensity) > camera.pan_weight:
                        camera.pan_target = position
                        camera.pan_weight = pan_weight
                case ShockWavePart():
                    displacement = part.strength * (1 - progress) * style.shake_intensity
                    scene.shock_waves.append(
                        ShockWave(position.real, position.imag, part.radius * (1 - falloff) + 1, displacement)
                    )
                case OverlayPart():
                    color = tint if part.color == TINT_COLOR_NAME else style.palette.resolve_color(part.color)
                    color = scale_alpha(color, part.strength * falloff * style.flash_intensity)
                    if part.type == "vignette":
                        scene.edge_tint = max(scene.edge_tint, color, key=lambda candidate: candidate[3])
                    else:
                        scene.flash_color = max(scene.flash_color, color, key=lambda candidate: candidate[3])
        scene.shock_waves.sort(key=lambda wave: -wave.displacement)
        amplitude = MAX_SHAKE_AMPLITUDE * shake * style.shake_intensity / math.sqrt(2)
        camera.shake_offset = amplitude * math.sin(now * 71 + 2 * math.sin(now * 23)), amplitude * math.cos(now * 89)
        camera.zoom_punch = zoom * style.shake_intensity
