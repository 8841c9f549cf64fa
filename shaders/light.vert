#version 330 core
// Draws a record of `LIGHT_DTYPE` (gpu/draw_list.py).
#include "quad.glsl"

in float in_x, in_y, in_radius, in_ripple;
in uint in_color;
out vec2 point;
flat out vec4 light;  // color, ripple height

void main() {
    point = get_quad_corner() * 2.0 - 1.0;
    vec4 tint = unpack_color(in_color);
    light = vec4(tint.rgb * tint.rgb * tint.a, in_ripple);  // squared, because a pale light would look gray
    gl_Position = project_position(vec2(in_x, in_y) + point * in_radius);
}
