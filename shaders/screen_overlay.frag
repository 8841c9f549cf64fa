#version 330 core
// Blends `edge_tint` over the edges of the screen and `flash_color` over all of it.
#include "common.glsl"

uniform vec4 edge_tint;
uniform vec4 flash_color;

in vec2 uv;
out vec4 frag_color;

void main() {
    float center_distance = length(uv - 0.5);
    vec4 flash = vec4(flash_color.rgb * flash_color.rgb, 0.4) * flash_color.a * (1.2 - center_distance);
    frag_color = blend_over(flash, premultiply_alpha(edge_tint) * smoothstep(0.36, 0.75, center_distance));
}
