#version 330 core
// Draws an `AreaInstance` (game/render/areas.py) as jagged strands from its position to `length` ahead.
// Each quad is one segment of a strand.
#include "quad.glsl"

in float in_x, in_y, in_heading, in_length, in_progress, in_seed;
in uint in_color;

out vec2 point;
flat out vec4 segment;
flat out vec4 tint;

const float GLOW_RADIUS = 9.0;

vec2 get_joint_position(int index, int strand) {
    float fraction = float(index) / float(LIGHTNING_SEGMENT_COUNT);
    float seed = in_seed + floor(in_progress * 4.0) * 7.0 + float(strand) * 31.0;
    vec2 jitter = vec2(hash_point(vec2(seed, index)), hash_point(vec2(index + 40, seed))) - 0.5;
    return vec2(fraction * in_length, 0.0)
        + jitter * vec2(0.08 * in_length, min(0.3 * in_length, 46.0)) * sqrt(abs(sin(PI * fraction)));
}

void main() {
    int quad_index = get_quad_index(), strand = quad_index / LIGHTNING_SEGMENT_COUNT;
    vec2 start = get_joint_position(quad_index % LIGHTNING_SEGMENT_COUNT, strand);
    vec2 end = get_joint_position(quad_index % LIGHTNING_SEGMENT_COUNT + 1, strand);
    vec2 corner = get_quad_corner(), direction = normalize(end - start + vec2(1e-4, 0.0));
    point = mix(start, end, corner.x) + rotate_vector((corner * 2.0 - 1.0) * vec2(1.0, GLOW_RADIUS), direction);
    segment = vec4(start, end);
    tint = unpack_color(in_color);
    tint.a *= (1.0 - in_progress * in_progress) * (strand == 0 ? 1.0 : 0.4);
    gl_Position = project_position(vec2(in_x, in_y) + rotate_vector(point, to_direction(in_heading)));
}
