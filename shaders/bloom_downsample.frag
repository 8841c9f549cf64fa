#version 330 core
// Downsamples and blurs `source_texture`, keeping only the brightness above `threshold`.
uniform sampler2D source_texture;
uniform vec2 viewport_size;
uniform float threshold;

in vec2 uv;
out vec4 frag_color;

void main() {
    vec2 offset = 0.42 / viewport_size;
    vec3 mean = 0.25 * (texture(source_texture, uv + offset) + texture(source_texture, uv - offset)
        + texture(source_texture, uv + vec2(offset.x, -offset.y))
        + texture(source_texture, uv - vec2(offset.x, -offset.y))).rgb;
    float peak = max(max(mean.r, mean.g), max(mean.b, 1e-4));
    frag_color = vec4(mean * min(max(peak - threshold, 0.0), 2.0) / peak, 1.0);
}
