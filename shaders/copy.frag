#version 330 core
// Copies `source_texture` pixel for pixel, with alpha 1.
uniform sampler2D source_texture;
out vec4 frag_color;

void main() { frag_color = vec4(texelFetch(source_texture, ivec2(gl_FragCoord.xy), 0).rgb, 1.0); }
