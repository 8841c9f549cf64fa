#version 330 core
// Lights the baked floor texture with the light map. Keep it cheap: it runs for every pixel at every quality preset.
uniform sampler2D source_texture;  // the output of floor_texture.frag
uniform sampler2D light_texture;   // alpha is the height of the ripples
uniform vec2 half_extent;
uniform vec3 stone_color;
uniform vec3 rune_color;
uniform float brightness;
uniform vec2 light_dither;  // the size of a light map texel in UV if the map is unfiltered; otherwise 0

in vec2 uv;
in vec2 world_position;
out vec4 frag_color;

void main() {
    vec2 jitter = fract(mat2(0.7549, 0.5698, 0.5698, 0.2451) * gl_FragCoord.xy) - 0.5;
    vec4 light = textureLod(light_texture, uv + jitter * light_dither, 0.0);
    vec3 pattern = textureLod(source_texture, abs(world_position + vec2(0.0, 14.0 * light.a)) / half_extent, 0.0).rgb;
    vec2 center_offset = uv - 0.5;
    float vignette = 1.25 - 1.3 * dot(center_offset, center_offset);
    vec3 unlit = stone_color * (2.0 * pattern.r) + rune_color * (0.3 * brightness * pattern.g);
    vec3 lit = light.rgb * (0.02 + 0.42 * pattern.r + 0.55 * pattern.g) * brightness;
    frag_color = vec4(unlit * vignette + lit + rune_color * pattern.b + pattern.b * pattern.b * 0.45, 1.0);
}
