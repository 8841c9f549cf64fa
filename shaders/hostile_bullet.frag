#version 330 core
// Opaque, with a white core, a body in `danger_color` and a dark outline, so that it is visible on any background.
#include "common.glsl"

in vec2 point;
flat in vec4 parameters;
flat in vec3 danger_color;
out vec4 frag_color;

void main() {
    vec2 unstretched = point / vec2(parameters.y, 1.0);
    float center_distance = max(length(unstretched), 1e-3), radius = parameters.x;
    vec2 direction = unstretched / center_distance;
    center_distance /= 1.0 + parameters.z * (0.35 - 1.15 * sqrt(abs(direction.x * direction.y)) * 0.75);
    float edge_distance = (center_distance - radius) / max(length(direction / vec2(parameters.y, 1.0)), 0.3);

    float core_coverage = get_coverage(center_distance - radius * 0.52);
    vec3 body_color = mix(danger_color, vec3(1.0), 0.45 * get_falloff((center_distance / radius - 0.5) * 3.2));
    vec4 halo = vec4(danger_color, 0.6) * 0.38 * get_falloff((edge_distance - parameters.w) / 5.0);
    vec4 outline = vec4(0.05, 0.0, 0.03, 1.0) * get_coverage(edge_distance - parameters.w);
    frag_color = blend_over(vec4(mix(body_color, vec3(1.0), core_coverage), 1.0) * get_coverage(edge_distance),
        blend_over(outline, halo));
}
