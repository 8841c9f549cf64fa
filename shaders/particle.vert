#version 330 core
// Draws a `Particle` (game/render/effects/particles.py). Its motion is a function of its seed and age.
#include "quad.glsl"

in vec4 in_transform;     // x, y, heading, scale
in vec4 in_spawn;         // spawn_time, seed, shape_id, spin
in vec4 in_motion;        // life, speed, drag, rise
in vec4 in_distribution;  // spread, radius, scatter, vary
in vec4 in_appearance;    // start_size, grow, stretch, heat
in vec2 in_light;         // glow, opacity
in uvec2 in_colors;       // color, end_color

uniform float effect_time;
uniform int segment_count;  // above 1, the quads of an instance form a ring strip
uniform float whiteness;    // low if flashes are reduced or particles cover much of the screen
uniform float exposure;

out vec2 point;  // from -1 to 1; for a ring, in world units
flat out vec4 tint;
flat out vec4 parameters;    // shape, heat, seed, glow
flat out vec3 ring_and_age;  // ring radius, ring width, age as a fraction of the lifetime

float get_random(float salt) { return hash_point(vec2(in_spawn.y, salt * 17.3)); }

void main() {
    int shape = int(in_spawn.z);
    float scale = in_transform.w, variation = in_distribution.w, drag = max(in_motion.z, 0.01);
    float age = max(effect_time - in_spawn.x, 0.0);
    float age_fraction = min(age / (in_motion.x * (1.0 - 0.6 * variation * get_random(1.0))), 1.0);
    float remaining = 1.0 - age_fraction;
    float damping = exp(-drag * age);
    float speed = in_motion.y * (1.0 - variation * get_random(2.0));

    float angle = in_transform.z + (get_random(3.0) - 0.5) * in_distribution.x;
    vec2 direction = to_direction(angle), velocity = direction * speed * damping - vec2(0.0, in_motion.w * age);
    float size = in_appearance.x * (1.0 - 0.6 * variation * get_random(4.0));
    float travel_distance = in_distribution.y * (speed == 0.0 ? size / in_appearance.x : 1.0)
        + speed * (1.0 - damping) / drag;
    vec2 center = direction * travel_distance
        + to_direction(TAU * get_random(5.0)) * in_distribution.z * sqrt(get_random(6.0));
    center = in_transform.xy + (center - vec2(0.0, 0.5 * in_motion.w * age * age)) * scale;
    bool should_ease_out = in_appearance.y > 1.0 || shape == PARTICLE_SHAPE_SEAL;
    float growth = should_ease_out ? 1.0 - remaining * remaining * remaining : age_fraction * age_fraction;
    size *= scale * mix(1.0, in_appearance.y, growth);

    bool is_ring = shape == PARTICLE_SHAPE_RING || shape == PARTICLE_SHAPE_SEAL;
    vec2 corner = get_quad_corner(), extent = vec2(in_appearance.z, 1.0) * size;
    point = corner * 2.0 - 1.0;
    vec2 facing = to_direction(shape == PARTICLE_SHAPE_CROSS ? 0.0
        : angle + in_spawn.w * age * (is_ring ? 1.0 : 2.0 * get_random(7.0) - 1.0));
    if (shape == PARTICLE_SHAPE_STAR && in_spawn.w == 0.0) facing = to_direction(0.5 * get_random(7.0) - 0.25);
    if (shape == PARTICLE_SHAPE_STREAK && speed != 0.0) {
        facing = normalize(velocity + 1e-4);
        extent.x *= 0.2 + 1.5 * sqrt(min(length(velocity / speed), 1.0));
    }
    // A spinning shard tumbles.
    if (shape == PARTICLE_SHAPE_SHARD) extent.y *= in_spawn.w == 0.0 ? 1.0 : 0.55 + 0.45 * cos(age * 14.0 + in_spawn.y);
    if (shape == PARTICLE_SHAPE_STREAK) extent.y = max(extent.y * 1.7, 1.3 / zoom);
    vec2 local_position = point * extent;

    ring_and_age = vec3(size,
        max(in_appearance.z * scale * (shape == PARTICLE_SHAPE_SEAL ? 1.0 : 0.25 + 0.75 * remaining), 0.5 / zoom),
        age_fraction);
    if (is_ring) {
        float margin = ring_and_age.y * (shape == PARTICLE_SHAPE_SEAL ? 1.3 : 1.0) + 2.0;
        float inner_margin = shape == PARTICLE_SHAPE_SEAL ? margin : 6.0 * ring_and_age.y;
        local_position = point * (size + margin);
        if (segment_count > 1) {
            float vertex_radius = mix(max(size - inner_margin, 0.0), (size + margin) * 1.01, corner.y);
            local_position = to_direction((float(get_quad_index()) + corner.x) * TAU / float(segment_count))
                * vertex_radius;
        }
        point = local_position;
    }
    gl_Position = age_fraction < 1.0 ? project_position(center + rotate_vector(local_position, facing))
        : vec4(2.0, 2.0, 2.0, 1.0);

    // A long-lived particle fades in; a short-lived one starts at full brightness.
    float fade_in = in_motion.x > 0.85 && shape != PARTICLE_SHAPE_RING
        ? clamp01(age / (in_motion.x > 1.9 ? 0.25 : 0.04) + 0.1) : 1.0;
    float fade_out = shape == PARTICLE_SHAPE_SHARD || shape == PARTICLE_SHAPE_SEAL ? clamp01(2.5 * remaining)
        : shape >= PARTICLE_SHAPE_LIGHT ? remaining : remaining * (2.0 - remaining);
    vec3 hue = mix(unpack_color(in_colors.x).rgb, unpack_color(in_colors.y).rgb, smoothstep(0.1, 0.8, age_fraction));
    tint = vec4(hue, in_light.y * fade_in * fade_out
        * (shape >= PARTICLE_SHAPE_LIGHT ? exposure * exposure * exposure : 1.0));
    float glow = mix(min(in_light.x, 1.0), in_light.x, hdr_headroom * remaining * whiteness) * exposure;
    parameters = vec4(shape, in_appearance.w * remaining * sqrt(remaining) * whiteness,
        in_spawn.y + (shape == PARTICLE_SHAPE_BOLT ? floor(age * 24.0) : 0.0), glow);
}
