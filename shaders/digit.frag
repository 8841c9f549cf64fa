#version 330 core
uniform sampler2D atlas_texture;

in vec2 uv;
in vec4 tint;
out vec4 frag_color;

void main() { frag_color = tint * textureLod(atlas_texture, uv, 0.0).a; }
