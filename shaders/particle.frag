#version 330 core
// Particles blend with high premultiplied alpha, so overlaps converge on their own color instead of white.
#include "common.glsl"

in vec2 point;
flat in vec4 tint;
flat in vec4 parameters;
flat in vec3 ring_and_age;
out vec4 frag_color;

// Each get_*_mask function returns the coverage (x) and the weight of the white-hot core (y).

vec2 get_basic_mask(int shape, float center_distance) {
    vec2 mirrored = abs(point);
    if (shape == PARTICLE_SHAPE_STREAK) {
        float taper = clamp01(0.5 + 0.5 * point.x), body = clamp01(1.6 - 2.0 * mirrored.y / (0.25 + 0.75 * taper));
        body *= taper * clamp01(7.0 * (1.0 - point.x)) * 1.25;
        return vec2(min(body, 1.0), body * body * taper);
    }
    if (shape == PARTICLE_SHAPE_SHARD) {
        float body = clamp01(6.0 * (1.0 - mirrored.y - max((point.x + 0.3) / 1.3, -(point.x + 0.3) / 0.7)));
        return vec2(body, body * (point.y < 0.0 ? 1.4 : 0.0));
    }
    if (shape == PARTICLE_SHAPE_STAR) {
        float body = clamp01(2.2 * (1.0 - sqrt(mirrored.x) - sqrt(mirrored.y)) + 0.2)
            * clamp01(4.0 - 4.0 * center_distance);
        return vec2(max(body, 0.55 * get_falloff(center_distance * 1.3)),
            1.8 * body * get_falloff(center_distance * 0.9 + 5.0 * mirrored.x * mirrored.y));
    }
    if (shape == PARTICLE_SHAPE_CROSS) {
        return vec2(clamp01(6.0 * (0.38 - min(mirrored.x, mirrored.y)))
            * clamp01(6.0 * (1.0 - max(mirrored.x, mirrored.y))));
    }
    if (shape == PARTICLE_SHAPE_RING) {
        float edge_distance = center_distance - ring_and_age.x;
        float edge = get_coverage(abs(edge_distance) - 0.5 * ring_and_age.y);
        return vec2(max(edge, 0.45 * step(edge_distance, 0.0)
            * get_falloff(-edge_distance / min(6.0 * ring_and_age.y, 0.6 * ring_and_age.x))), edge);
    }
    return vec2(min(1.7 * get_falloff(center_distance), 1.0), 1.6 * get_falloff(center_distance * 1.6));
}

vec2 get_seal_mask(float center_distance) {
    float radial_offset = (center_distance - ring_and_age.x) / ring_and_age.y;
    float rune_position = atan(point.y, point.x) / TAU * 28.0;
    vec2 cell = vec2((fract(rune_position) - 0.5) * TAU * center_distance / 28.0 / ring_and_age.y, radial_offset);
    float random = hash_point(vec2(floor(rune_position), 3.0));
    float slant = abs(cell.x) + (random < 0.5 ? 1.0 : -1.0) * cell.y;
    float rune_distance = min(abs(cell.x), 0.7 * abs(slant - fract(random * 7.0) * 0.6));
    rune_distance = max(rune_distance, max(abs(radial_offset) - 0.6, abs(cell.x) - 0.42));
    float coverage = get_coverage(min(rune_distance, abs(abs(radial_offset) - 1.0)) * ring_and_age.y - 0.4
        - 0.05 * ring_and_age.y);
    return vec2(max(coverage, 0.16 * clamp01(5.0 * (1.2 - abs(radial_offset)))), coverage);
}

vec2 get_smoke_mask(float center_distance) {  // noise erodes the smoke as it ages
    float turbulence = 0.65 * sample_noise(point * 2.1 + parameters.z)
        + 0.35 * sample_noise(point * 5.0 - parameters.z);
    float density = (1.0 - center_distance) * 1.7 - (0.75 + 0.75 * ring_and_age.z) * turbulence;
    return vec2(smoothstep(0.0, 0.6 - 0.35 * parameters.y, density), 1.3 * clamp01(density - 0.15));
}

vec2 get_bolt_mask() {
    float segment_position = (point.x + 1.0) * 2.5, segment_index = floor(segment_position);
    float center_y = mix(hash_point(vec2(segment_index, parameters.z)),
        hash_point(vec2(segment_index + 1.0, parameters.z)), segment_position - segment_index) - 0.5;
    float edge_distance = abs(point.y - 1.3 * center_y * min(segment_position, 1.0)) / (1.0 - 0.14 * segment_position);
    float edge = clamp01(2.0 - edge_distance / 0.09);
    return vec2(max(edge, 0.4 * get_falloff(edge_distance / 0.35)), edge);
}

void main() {
    int shape = int(parameters.x + 0.5);
    float center_distance = length(point);
    if (shape >= PARTICLE_SHAPE_LIGHT) {  // for the light map, where alpha is the height of the floor's ripples
        float crest = 1.0 - smoothstep(0.0, 0.16, abs(center_distance - 0.83));
        vec3 light = tint.rgb * tint.rgb;
        frag_color = (shape == PARTICLE_SHAPE_LIGHT ? vec4(light * get_falloff(center_distance), 0.0)
            : vec4(0.55 * light, 0.9) * crest) * tint.a;
        return;
    }
    // The shapes below PARTICLE_SHAPE_SEAL are the basic ones.
    // These loops run once or never: a software renderer skips a loop, but executes both sides of a branch.
    vec2 mask = vec2(0.0);
    for (int iteration = shape; iteration < PARTICLE_SHAPE_SEAL; iteration += PARTICLE_SHAPE_SEAL) {
        mask = get_basic_mask(shape, center_distance);
    }
    for (int iteration = shape; iteration == PARTICLE_SHAPE_SEAL; iteration--) mask = get_seal_mask(center_distance);
    for (int iteration = shape; iteration == PARTICLE_SHAPE_SMOKE; iteration--) mask = get_smoke_mask(center_distance);
    for (int iteration = shape; iteration == PARTICLE_SHAPE_BOLT; iteration--) mask = get_bolt_mask();
    // Faint parts are more saturated, like the edge of a flame.
    vec3 hue = mix(tint.rgb * tint.rgb, tint.rgb, clamp01(0.3 + 0.4 * mask.x + mask.y));
    float whiteness = clamp01(1.2 * parameters.y * mask.y);
    // Saturate each channel separately, so that fire passes through yellow on its way to white.
    vec3 light = min(hue * (1.0 + 1.5 * whiteness), 1.0);
    frag_color = vec4(mix(light, vec3(1.0), whiteness * whiteness) * parameters.w, 0.9) * mask.x * tint.a;
}
