#version 330 core
// Upsamples a bloom level, to be blended over the next larger one.
uniform sampler2D source_texture;

in vec2 uv;
out vec4 frag_color;

const float BLEND_WEIGHT = 0.62;

void main() {
    vec2 offset = 0.75 / vec2(textureSize(source_texture, 0));
    vec3 mean = 0.25 * (texture(source_texture, uv + offset) + texture(source_texture, uv - offset)
        + texture(source_texture, uv + vec2(offset.x, -offset.y))
        + texture(source_texture, uv - vec2(offset.x, -offset.y))).rgb;
    frag_color = vec4(mean, 1.0) * BLEND_WEIGHT;
}
