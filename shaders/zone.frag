#version 330 core
// Draws active zones, blasts and beams: each `ZoneStyle` of game/render/areas.py.
#include "area_fragment.glsl"

void main() {
    int style = shape_and_style.y;
    float remaining = 1.0 - progress_and_seed.x, seed = progress_and_seed.y;
    float edge_distance = get_area_distance(), depth = get_area_depth(), coverage = get_coverage(edge_distance);
    vec2 flow = point * 0.045 + seed;
    flow += 0.9 * sin(flow.yx * 1.3 + time * vec2(1.7, -1.3));
    float swirl = abs(sin(flow.x + time) + sin(flow.y * 1.2 - time)) * 0.5;
    float emission, whiteness, shadow = 0.0;
    if (style == ZONE_STYLE_PERSISTENT) {
        float rim = get_line_coverage(edge_distance + 1.0, 1.0);
        float inner_rim = get_line_coverage(edge_distance + 7.0, 0.5) * step(0.25, swirl);
        emission = coverage * (0.06 + 0.17 * get_falloff(swirl * 2.5) * (0.4 + 0.6 * depth)
            + 0.3 * get_falloff(-edge_distance / 30.0));
        emission += 0.7 * rim + 0.4 * inner_rim + 0.25 * get_falloff(edge_distance / 12.0) * (1.0 - coverage);
        whiteness = 0.15 * rim;
        shadow = 0.3 * coverage;  // keeps overlapping zones dim
    } else if (style == ZONE_STYLE_BLAST) {
        vec2 direction = normalize(point + 1e-4);
        float rays = sample_noise(direction * 4.5 + seed * 3.0);
        float front = 1.0 - 0.55 * remaining * remaining * remaining, front_distance = front - depth;
        float edge = get_falloff(abs(front_distance) / (0.04 + 0.07 * remaining));
        float flames = step(0.0, front_distance) * get_falloff(front_distance / (0.05 + 1.1 * remaining * rays * rays));
        float flash = get_falloff(depth / (front * (0.55 + 0.6 * rays))) * remaining * remaining * remaining;
        float area_mask = get_falloff(edge_distance / 12.0);
        emission = area_mask * (remaining * (1.2 * edge + 0.6 * remaining * flames) + 1.6 * flash);
        whiteness = area_mask * (0.6 * edge * remaining * remaining + 1.4 * flash);
    } else {  // ZONE_STYLE_BEAM
        float ripple = 1.0 + 0.14 * sin(point.x * 0.11 - time * 50.0 + seed);
        float axis_distance = length(vec2(point.x - clamp(point.x, 6.0, dimensions.y - 6.0), point.y));
        float width = dimensions.x * (0.2 + 0.8 * remaining) * ripple;
        emission = remaining * (1.3 * get_falloff(axis_distance / (width * 1.4))
            + 0.5 * get_falloff(axis_distance / (dimensions.x + 13.0)));
        whiteness = remaining * 1.4 * get_falloff(axis_distance / (width * 0.75));
    }
    vec3 hue = mix(tint.rgb * tint.rgb, tint.rgb, clamp01(emission));
    frag_color = vec4(hue * min(emission, 1.1) + whiteness,
        max(min(emission, 1.0) * (0.95 - 0.3 * hdr_headroom), shadow)) * tint.a;
}
