#version 330 core
uniform sampler2D atlas_texture;

in vec2 uv;
in vec4 clip_distances;
flat in vec4 body_color;
flat in vec3 accent_color;
flat in vec4 flash_color;
out vec4 frag_color;

void main() {
    vec4 weights = textureLod(atlas_texture, uv, 0.0);
    vec3 base_color = body_color.rgb * weights.r + accent_color * weights.g + weights.b;
    // A flash or status tint is strongest on bright rims and weak on accents (eyes), so the sprite stays recognizable.
    float shading = min(weights.r + weights.b, 1.0) * (1.0 - 0.8 * weights.g);
    float flash_weight = min(flash_color.a * (0.15 + 1.7 * shading * shading) + pow(flash_color.a, 6.0), 1.0);
    vec3 flashed_color = flash_color.rgb * shading + accent_color * weights.g * (1.0 - shading);
    float visibility = step(0.0, min(min(clip_distances.x, clip_distances.y), min(clip_distances.z, clip_distances.w)));
    frag_color = vec4(mix(base_color, flashed_color, flash_weight), weights.a) * (body_color.a * visibility);
}
