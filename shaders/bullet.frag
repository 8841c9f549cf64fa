#version 330 core
// Bullets blend with high premultiplied alpha, so overlaps converge on their own color instead of white.
#include "common.glsl"

uniform sampler2D atlas_texture;
uniform float core_whiteness;  // 1 with few bullets, whose centers are white; falls toward 0 as their count grows

in vec2 uv;
flat in vec4 tint;
out vec4 frag_color;

void main() {
    vec4 weights = textureLod(atlas_texture, uv, 0.0);
    float white_weight = weights.b * core_whiteness, color_weight = max(weights.g - 0.6 * white_weight, 0.0);
    // Faint parts are more saturated, like the edge of a flame.
    vec3 hue = mix(tint.rgb * tint.rgb, tint.rgb, clamp01(0.25 + weights.b + 0.5 * core_whiteness * weights.a));
    vec3 light = (hue * color_weight * (0.8 + 0.2 * core_whiteness) + white_weight)
        * (1.0 + 0.6 * hdr_headroom * core_whiteness * core_whiteness);
    frag_color = vec4(light, 0.95 * max(weights.g, weights.a)) * tint.a;
}
