#version 330 core
#include "common.glsl"

in vec2 point;
flat in vec4 segment;
flat in vec4 tint;
out vec4 frag_color;

void main() {
    float segment_distance = get_segment_distance(point, segment.xy, segment.zw);
    float core = get_coverage(segment_distance - 0.4 - 0.8 * tint.a), glow = get_falloff(segment_distance / 9.0);
    frag_color = vec4(mix(tint.rgb * tint.rgb * 0.55 * glow, tint.rgb + 0.5, core), max(0.5 * glow, core)) * tint.a;
}
