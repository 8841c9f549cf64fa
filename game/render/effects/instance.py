"""A running effect, which is also the caller's handle to it."""

import cmath
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from game.render.effects.particles import ParticleEmitters
from game.render.effects.parts import EffectLayer, EffectPart
from game.render.effects.schema import EffectDefinition, EffectPlacement, ParameterValue
from game.render.effects.sockets import EffectTransform, SocketResolver
from gpu.color import WHITE, Color

Point = tuple[float, float]
type Dynamic[T] = T | Callable[[], T]
"""A constant, or a function that is called each time the value is needed."""
Endpoint = Dynamic[Point] | int
"""A point, or the handle of a unit."""


def resolve_dynamic[T](value: Dynamic[T]) -> T:
    return value() if callable(value) else value


@dataclass(eq=False)
class EffectInstance:
    """Callers may change the fields up to `inputs` while it runs. The rest belong to `EffectSystem`."""

    effect: EffectDefinition
    position: Dynamic[Point] = (0, 0)
    """Ignored if `parent` is set."""
    offset: Point = (0, 0)
    """Rotates with the parent, unless `is_world_offset` is set."""
    is_world_offset: bool = False
    rotation: float = 0
    """Radians, added to the heading of the `aim` input, the `normal` input or the parent."""
    scale: float = 1
    layer: EffectLayer | None = None
    tint: Color = WHITE
    parent: int | EffectInstance | None = None
    """A unit handle or another instance. This instance ends when its parent does."""
    parameters: dict[str, ParameterValue] = field(default_factory=dict)
    inputs: dict[str, Any] = field(default_factory=dict)

    instance_id: int = 0
    start_time: float = 0
    end_time: float = 0
    has_ended: bool = False
    parts: Sequence[EffectPart] = ()
    emitters: ParticleEmitters | None = None
    cache_key: object = None

    def update(self, **inputs: Any) -> None:
        self.inputs |= inputs

    def stop(self) -> None:
        """End the effect. World-space particles live on; local-space particles disappear."""
        self.has_ended = True

    @property
    def target_handle(self) -> int | None:
        return resolve_dynamic(self.inputs.get("target"))

    def get_scalar_inputs(self) -> dict[str, float]:
        declarations = self.effect.scalar_inputs
        return {
            name: declarations[name].clamp_value(resolve_dynamic(value))
            for name, value in self.inputs.items()
            if name in declarations
        }

    def get_transform(self, sockets: SocketResolver, alpha: float) -> EffectTransform | None:
        """Return the world transform, or None if the instance has ended or its parent or target is gone."""
        if self.has_ended:
            return None
        parent = self.target_handle if self.effect.placement is EffectPlacement.TARGET else self.parent
        if parent is None:
            base_transform: EffectTransform | None = EffectTransform(complex(*resolve_dynamic(self.position)))
        elif isinstance(parent, EffectInstance):
            base_transform = parent.get_transform(sockets, alpha)
        else:
            wand_index = int(resolve_dynamic(self.inputs.get("wand", 0)))
            base_transform = sockets.get_transform(parent, alpha, self.effect.socket, wand_index)
        if base_transform is None:
            return None
        direction = self.inputs.get("aim", self.inputs.get("normal"))
        heading = base_transform.heading if direction is None else cmath.phase(complex(*resolve_dynamic(direction)))
        offset = complex(*self.offset) * (1 if self.is_world_offset else cmath.rect(1, base_transform.heading))
        return EffectTransform(base_transform.position + offset, heading + self.rotation)

    def get_endpoints(self, sockets: SocketResolver, alpha: float) -> list[complex] | None:
        """Return a link's points in world space, or None if an endpoint's unit is gone."""
        points = []
        endpoints: Sequence[Endpoint] = resolve_dynamic(self.inputs["endpoints"])
        for endpoint in endpoints:
            if callable(endpoint) or isinstance(endpoint, Sequence):
                points.append(complex(*resolve_dynamic(endpoint)) + complex(*self.offset))
            elif transform := sockets.get_transform(int(endpoint), alpha):
                points.append(transform.position + complex(*self.offset))
            else:
                return None
        return points
