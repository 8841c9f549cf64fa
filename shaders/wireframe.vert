#version 330 core
// Draws the outline of a capsule: a circle if its ends coincide, and a line if its radius is 0.
#include "quad.glsl"

in float in_x;
in float in_y;
in float in_end_x;
in float in_end_y;
in float in_radius;
in uint in_color;
out vec2 point;
flat out vec2 dimensions;  // half length and radius, in pixels
flat out vec4 tint;

void main() {
    vec2 axis = vec2(in_end_x - in_x, in_end_y - in_y);
    float axis_length = length(axis);
    dimensions = vec2(axis_length / 2.0, in_radius) * zoom;
    point = (get_quad_corner() * 2.0 - 1.0) * vec2(dimensions.x + dimensions.y + 2.0, dimensions.y + 2.0);
    vec2 offset = rotate_vector(point / zoom, axis_length > 0.0 ? axis / axis_length : vec2(1.0, 0.0));
    gl_Position = project_position(vec2(in_x, in_y) + axis / 2.0 + offset);
    tint = premultiply_alpha(unpack_color(in_color));
}
