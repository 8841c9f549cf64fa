// Shared by the fragment shaders that draw an `AreaInstance`. area_vertex.glsl describes the inputs.
#include "common.glsl"

in vec2 point;
flat in vec4 dimensions;
flat in vec4 tint;
flat in vec2 progress_and_seed;
flat in ivec2 shape_and_style;
out vec4 frag_color;

// Returns the signed distance to the edge of the area.
float get_area_distance() {
    if (shape_and_style.x == AREA_SHAPE_CIRCLE) return length(point) - dimensions.x;
    if (shape_and_style.x == AREA_SHAPE_RECTANGLE) {
        return get_box_distance(point - vec2(0.5 * dimensions.y, 0.0), vec2(0.5 * dimensions.y, dimensions.x),
            min(dimensions.x, 6.0));
    }
    vec2 mirrored = vec2(point.x, abs(point.y));
    float side_distance = length(mirrored - dimensions.zw * clamp(dot(mirrored, dimensions.zw), 0.0, dimensions.y));
    return max(length(mirrored) - dimensions.y,
        dimensions.z < -0.9999 ? -1e6 : side_distance * sign(dimensions.z * mirrored.y - dimensions.w * mirrored.x));
}

// Returns 0 at the origin of the area and 1 at its far edge.
float get_area_depth() {
    return shape_and_style.x == AREA_SHAPE_RECTANGLE ? point.x / dimensions.y
        : length(point) / (shape_and_style.x == AREA_SHAPE_CIRCLE ? dimensions.x : dimensions.y);
}

// Returns the pixel's coverage by a line whose center is `offset` units away.
float get_line_coverage(float offset, float half_width) { return get_coverage(abs(offset) - half_width); }
