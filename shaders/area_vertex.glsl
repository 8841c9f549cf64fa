// Draws an `AreaInstance` (game/render/areas.py): a circle around its position, or a rectangle or fan ahead of it.
// The including file defines MARGIN, the padding of the quad in world units.
#include "quad.glsl"

in float in_x, in_y, in_heading, in_radius, in_length, in_arc, in_progress, in_seed;
in uint in_color;
in int in_area_shape, in_style;

out vec2 point;  // relative to the area, with x along its heading
flat out vec4 dimensions;  // radius, length, direction of a fan's edge
flat out vec4 tint;
flat out vec2 progress_and_seed;
flat out ivec2 shape_and_style;

void main() {
    vec2 edge_direction = to_direction(0.5 * min(in_arc, TAU));
    float half_width = in_length * (edge_direction.x < 0.0 ? 1.0 : edge_direction.y);
    vec4 bounds = in_area_shape == AREA_SHAPE_CIRCLE ? vec4(-1, -1, 1, 1) * in_radius
        : in_area_shape == AREA_SHAPE_RECTANGLE ? vec4(0.0, -in_radius, in_length, in_radius)
        : vec4(min(edge_direction.x, 0.0) * in_length, -half_width, in_length, half_width);
    point = mix(bounds.xy - MARGIN, bounds.zw + MARGIN, get_quad_corner());
    gl_Position = project_position(vec2(in_x, in_y) + rotate_vector(point, to_direction(in_heading)));
    dimensions = vec4(in_radius, in_length, edge_direction);
    tint = unpack_color(in_color);
    progress_and_seed = vec2(clamp01(in_progress), in_seed);
    shape_and_style = ivec2(in_area_shape, in_style);
}
