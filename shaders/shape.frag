#version 330 core
// Draws a canvas shape. shape_vertex.glsl describes the inputs.
#include "common.glsl"

uniform sampler2D atlas_texture;

in vec4 point;
in vec4 fill_color;
in vec4 clip_distances;
flat in vec4 box;
flat in vec4 style;
flat in vec4 border_color;
flat in vec4 glow_color;
out vec4 frag_color;

float get_arc_distance(vec2 position, float radius, vec2 end_direction) {
    position.y = abs(position.y);
    bool is_past_end = end_direction.x * position.y > end_direction.y * position.x && end_direction.x > -0.99999;
    return abs(length(is_past_end ? position - end_direction * radius : position) - (is_past_end ? 0.0 : radius));
}

vec4 shade_shape() {
    float half_line_width = -0.5 * box.w;
    float edge_distance = box.w < 0.0 ? get_arc_distance(point.xy, box.x - half_line_width, style.zw) - half_line_width
        : get_box_distance(point.xy, box.xy, box.z);
    float coverage = get_coverage(edge_distance);
    float border_coverage = coverage - get_coverage(edge_distance + max(box.w, 0.0));
    float halo = get_falloff(edge_distance * style.y);
    return fill_color * (coverage - border_coverage * border_color.a) + border_color * border_coverage
        + glow_color * (halo * halo * (1.0 - coverage));
}

void main() {
    // These loops run once or never: a software renderer skips a loop, but executes both sides of a branch.
    frag_color = vec4(0.0);
    for (float iteration = style.x; iteration < 1.0; iteration++) frag_color = shade_shape();
    for (float iteration = 0.0; iteration < style.x; iteration++) {
        vec4 weights = textureLod(atlas_texture, point.zw, 0.0);
        frag_color = vec4(fill_color.rgb * weights.r + border_color.rgb * weights.g + fill_color.a * weights.b,
            fill_color.a * weights.a);
    }
    frag_color *= step(0.0, min(min(clip_distances.x, clip_distances.y), min(clip_distances.z, clip_distances.w)));
}
