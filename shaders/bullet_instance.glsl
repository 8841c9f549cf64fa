// Unpacks a `TrailInstance` or `BulletInstance` (game/render/bullet_instances.py).
#include "quad.glsl"

in uint in_position, in_color, in_direction_radius, in_sprite_stretch;

vec2 unpack_position() { return (vec2(in_position & 0xFFFFu, in_position >> 16u) - POSITION_BIAS) / POSITION_SCALE; }

float unpack_radius() {
    float sqrt_radius = float(in_direction_radius >> 16u) / SQRT_RADIUS_SCALE;
    return sqrt_radius * sqrt_radius;
}

// Returns the heading as two signed bytes. Its length encodes the trail fraction.
vec2 unpack_direction() { return vec2(ivec2(uvec2(in_direction_radius) << uvec2(24u, 16u)) >> 24); }

vec2 unpack_heading() { return normalize(unpack_direction() + vec2(1e-3, 0.0)); }

// Returns 0 for a bullet at rest and 1 for one with a full-length trail.
float unpack_trail_fraction() {
    return clamp01((length(unpack_direction()) - MIN_DIRECTION_LENGTH) / DIRECTION_LENGTH_RANGE);
}

uint unpack_sprite_index() { return in_sprite_stretch & 255u; }

float unpack_stretch() { return float(in_sprite_stretch >> 8u) / STRETCH_SCALE; }
