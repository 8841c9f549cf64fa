// Shared by all stages. Fragment shaders write premultiplied color, so a color with zero alpha blends additively.
#include "constants.glsl"

const float PI = 3.14159265;
const float TAU = 6.28318531;

uniform mat4 view_projection;
uniform float zoom;          // pixels per unit
uniform float time;          // seconds
uniform vec2 viewport_size;  // pixels
uniform float hdr_headroom;  // 1 if the target keeps values above 1 for bloom; 0 if they would clip and shift hue

vec2 to_direction(float angle) { return vec2(cos(angle), sin(angle)); }

// Rotates `point` by the angle of the unit vector `direction`.
vec2 rotate_vector(vec2 point, vec2 direction) {
    return vec2(point.x * direction.x - point.y * direction.y, point.x * direction.y + point.y * direction.x);
}

vec4 unpack_color(uint bits) { return vec4((uvec4(bits) >> uvec4(0u, 8u, 16u, 24u)) & 255u) / 255.0; }

vec4 premultiply_alpha(vec4 color) { return vec4(color.rgb * color.a, color.a); }

vec4 blend_over(vec4 top, vec4 bottom) { return top + bottom * (1.0 - top.a); }

float clamp01(float value) { return clamp(value, 0.0, 1.0); }

// Returns the fraction of the pixel inside a shape, given the signed distance to its edge in units.
float get_coverage(float signed_distance) { return clamp01(0.5 - signed_distance * zoom); }

// Returns a quadratic falloff from 1 at `fraction` 0 to 0 at `fraction` 1.
float get_falloff(float fraction) {
    float remaining = clamp01(1.0 - fraction);
    return remaining * remaining;
}

// Returns the signed distance to a box that is centered on the origin and has corners of `radius`.
float get_box_distance(vec2 point, vec2 half_size, float radius) {
    vec2 excess = abs(point) - half_size + radius;
    return length(max(excess, 0.0)) + min(max(excess.x, excess.y), 0.0) - radius;
}

float get_segment_distance(vec2 point, vec2 start, vec2 end) {
    vec2 segment = end - start;
    return length(point - start - segment * clamp01(dot(point - start, segment) / max(dot(segment, segment), 1e-6)));
}

// Returns a pseudorandom value in [0, 1).
float hash_point(vec2 seed) {
    vec3 state = fract(seed.xyx * 0.1031);
    state += dot(state, state.yzx + 33.33);
    return fract((state.x + state.y) * state.z);
}

// Returns value noise in [0, 1), with a lattice spacing of 1.
float sample_noise(vec2 point) {
    vec2 cell = floor(point), weight = smoothstep(0.0, 1.0, point - cell);
    float top = mix(hash_point(cell), hash_point(cell + vec2(1, 0)), weight.x);
    return mix(top, mix(hash_point(cell + vec2(0, 1)), hash_point(cell + 1.0), weight.x), weight.y);
}
