#version 330 core
// Draws a light or a ripple into the light map, whose alpha is the height of the floor's ripples.
#include "common.glsl"

in vec2 point;
flat in vec4 light;
out vec4 frag_color;

void main() {
    float center_distance = length(point);
    float ring = 1.0 - smoothstep(0.0, 0.25, abs(center_distance - 0.75));
    frag_color = light.a > 0.0 ? light * ring : light * get_falloff(center_distance);
}
