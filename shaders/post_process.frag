#version 330 core
// Applies shock waves, bloom and tone mapping to the HDR scene.
#include "common.glsl"

uniform sampler2D source_texture;
uniform sampler2D bloom_texture;
uniform float bloom_strength;
uniform vec4 shock_waves[MAX_SHOCK_WAVES];  // x, y, radius, displacement

in vec2 uv;
in vec2 world_position;
out vec4 frag_color;

const float KNEE = 0.75;  // values above this are compressed toward 1

vec4 roll_off_highlights(vec4 hdr_color) {
    return min(hdr_color, KNEE) + (1.0 - KNEE) * (1.0 - exp(min(KNEE - hdr_color, 0.0) / (1.0 - KNEE)));
}

// Leaves dark colors unchanged. Bright ones desaturate per channel (amber passes through yellow) but keep some hue.
vec3 apply_tone_mapping(vec3 hdr_color) {
    float peak = max(max(hdr_color.r, hdr_color.g), max(hdr_color.b, 1e-4));
    vec4 mapped = roll_off_highlights(vec4(hdr_color, peak));
    vec3 hue_preserving = mix(hdr_color / peak, vec3(1.0), 0.6 * smoothstep(1.2, 5.0, peak)) * mapped.a;
    return mix(hue_preserving, mapped.rgb, 0.6);
}

void main() {
    vec2 displacement = vec2(0.0);
    for (int index = 0; index < MAX_SHOCK_WAVES; index++) {
        vec2 offset = world_position - shock_waves[index].xy;
        float center_distance = length(offset), ring_offset = (center_distance - shock_waves[index].z) / 48.0;
        displacement += offset / max(center_distance, 1.0)
            * (shock_waves[index].w * 3.5 * ring_offset * get_falloff(ring_offset * ring_offset));
    }
    vec2 sample_uv = uv + 0.5 * (mat2(view_projection) * displacement);
    vec3 hdr_color = texture(source_texture, sample_uv).rgb
        + texture(bloom_texture, sample_uv).rgb * (2.2 * bloom_strength);
    float dither = (hash_point(gl_FragCoord.xy) - 0.5) / 255.0;
    frag_color = vec4(apply_tone_mapping(hdr_color) + dither, 1.0);
}
