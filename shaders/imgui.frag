#version 330 core
uniform sampler2D source_texture;
uniform bool is_opaque;  // true for a rendered frame, whose alpha channel is meaningless
in vec2 uv;
in vec4 tint;
out vec4 frag_color;

void main() {
    vec4 texel = texture(source_texture, uv);
    float alpha = tint.a * (is_opaque ? 1.0 : texel.a);
    frag_color = vec4(tint.rgb * texel.rgb * alpha, alpha);
}
