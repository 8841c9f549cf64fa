#version 330 core
// Draws a `BulletInstance` of a hostile bullet.
#include "bullet_instance.glsl"

uniform float outline_scale;
uniform float radius_scale;

out vec2 point;
flat out vec4 parameters;  // radius, aspect ratio, depth of a star's points, outline width
flat out vec3 danger_color;

void main() {
    uint glyph_bit = 1u << unpack_sprite_index();
    bool is_bolt = int(unpack_sprite_index()) == GLYPH_BOLT;
    float stretch = max(unpack_stretch(), (glyph_bit & ELONGATED_GLYPH_MASK) != 0u ? (is_bolt ? 1.3 : 2.2) : 1.0);
    float star_depth = (glyph_bit & POINTED_GLYPH_MASK) != 0u ? 1.0 : 0.0;
    parameters = vec4(max(unpack_radius() * radius_scale + 0.5, 3.0 / zoom), min(stretch, 3.0), star_depth,
        max(2.0, 1.6 / zoom) * outline_scale);
    point = (get_quad_corner() * 2.0 - 1.0) * (parameters.x * (1.0 + 0.35 * star_depth) + parameters.w + 5.0)
        * vec2(parameters.y, 1.0);
    vec2 heading = rotate_vector(unpack_heading(), to_direction(star_depth * 4.0 * time));
    gl_Position = project_position(unpack_position() + rotate_vector(point, heading));
    danger_color = unpack_color(in_color).rgb;
}
