#version 330 core
// Draws a `DigitInstance` (game/render/damage_numbers.py).
#include "quad.glsl"

in vec4 in_bounds, in_texels;
in uint in_top_color, in_bottom_color;
uniform sampler2D atlas_texture;

out vec2 uv;
out vec4 tint;

void main() {
    vec2 corner = get_quad_corner();
    gl_Position = project_position(mix(in_bounds.xy, in_bounds.zw, corner));
    uv = mix(in_texels.xy, in_texels.zw, corner) / vec2(textureSize(atlas_texture, 0));
    tint = premultiply_alpha(mix(unpack_color(in_top_color), unpack_color(in_bottom_color), corner.y));
}
