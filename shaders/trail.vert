#version 330 core
// Draws the trail of a friendly bullet. When many bullets are visible, only their trails are drawn.
#include "bullet_instance.glsl"

uniform float opacity;
uniform float width_scale;
uniform float max_length;
uniform float max_radius;

out vec2 point;  // x from 0 at the tip of the trail to 1 at the head, and y from -1 to 1
flat out vec4 tint;
flat out vec3 tip_color;

void main() {
    vec2 corner = get_quad_corner();
    float radius = max(min(min(unpack_radius(), 7.0 + 0.35 * unpack_radius()) * width_scale, max_radius), 1.5 / zoom);
    float trail_length = max_length * sqrt(unpack_trail_fraction()) + 1.5 * radius;
    point = vec2(corner.x, corner.y * 2.0 - 1.0);
    vec2 local_position = vec2(mix(-trail_length, radius, corner.x), point.y * radius);
    gl_Position = project_position(unpack_position() + rotate_vector(local_position, unpack_heading()));
    tint = unpack_color(in_color) * vec4(1.0, 1.0, 1.0, opacity);
    // Light colors deepen by an amount that depends on the heading, which distinguishes crossing streams.
    float deepening = smoothstep(0.62, 0.85, tint.g) * (0.6 + 0.4 * unpack_heading().y);
    tip_color = pow(tint.rgb + 1e-4, vec3(1.6 + 4.4 * deepening));
}
