#version 330 core
// Draws telegraphs and unit indicators: each `IndicatorStyle` of game/render/areas.py.
#include "area_fragment.glsl"

void main() {
    int style = shape_and_style.y;
    float progress = progress_and_seed.x, seed = progress_and_seed.y;
    float edge_distance = get_area_distance(), depth = get_area_depth(), coverage = get_coverage(edge_distance);
    float angle = atan(point.y, point.x + 1e-6), rim = get_line_coverage(edge_distance + 1.0, 1.1);
    float opacity = 0.0, emission = 0.0, shadow = 0.0;  // weights of opaque color, additive color and black
    if (style <= INDICATOR_STYLE_HAZARD) {  // includes INDICATOR_STYLE_WARNING
        float stripes = smoothstep(0.4, 0.6, abs(fract((point.x + point.y) / 26.0 - time) * 2.0 - 1.0));
        float fill = style == INDICATOR_STYLE_HAZARD ? 0.0
            : step(depth, progress) * (0.15 + 0.3 * get_falloff((progress - depth) * 7.0));
        opacity = max(rim, coverage * (0.05 + fill + 0.22 * stripes * get_falloff(-edge_distance / 26.0)));
        shadow = 0.7 * get_line_coverage(edge_distance + 1.0, 2.6);
    } else if (style == INDICATOR_STYLE_LANDING) {
        float crosshair = get_line_coverage(min(abs(point.x), abs(point.y)), 0.8) * step(abs(depth - 0.2), 0.12);
        opacity = max(max(rim * step(-0.6, cos(angle * 8.0)), crosshair),
            0.22 * get_coverage((depth - progress) * dimensions.x));
        shadow = 0.6 * get_line_coverage(edge_distance + 1.0, 2.4);
    } else if (style == INDICATOR_STYLE_AIM) {
        float dashes = step(0.4, fract(point.x / 16.0 - 3.0 * time));
        float visibility = coverage * smoothstep(14.0, 40.0, point.x) * clamp01(2.5 * (1.0 - depth));
        opacity = visibility * get_line_coverage(point.y, 0.5 + 0.8 * progress)
            * (depth < progress ? 0.9 : 0.5 * dashes);
        emission = visibility * 0.25 * progress * get_falloff(abs(point.y) / 6.0);
        float chevrons = step(0.82, fract((point.x + abs(point.y)) / 46.0 - 2.0 * time));
        float lane = max(get_line_coverage(abs(point.y) - dimensions.x + 1.0, 1.0),
            0.08 + step(depth, progress) * (0.1 + 0.3 * chevrons));
        opacity = dimensions.x > 20.0 ? visibility * lane : opacity;  // a large unit's lunge shows its full width
    } else if (style == INDICATOR_STYLE_SPAWN) {
        vec2 rotated = abs(rotate_vector(point, to_direction(progress * 2.4 + seed)));
        float diamond_distance = (rotated.x + rotated.y - dimensions.x * (0.95 - 0.6 * progress)) * 0.707;
        float dashes = step(-0.5, cos(angle * 4.0 + 5.0 * progress));
        opacity = max(get_line_coverage(edge_distance + 1.0, 0.7) * dashes, get_line_coverage(diamond_distance, 0.8));
        shadow = 0.6 * coverage * progress;
    } else if (style == INDICATOR_STYLE_ELITE) {
        float teeth = abs(fract(angle / TAU * 10.0 + 0.6 * time) * 2.0 - 1.0);
        float crown = coverage * step(0.8, depth) * get_coverage((depth - 1.0 + 0.75 * teeth) * dimensions.x * 0.6);
        emission = 0.9 * max(get_line_coverage((depth - 0.8) * dimensions.x, 0.9), crown)
            + 0.3 * get_falloff(abs(depth - 0.72) * 3.6);
    } else if (style == INDICATOR_STYLE_ALLY) {
        emission = 0.55 * get_line_coverage(edge_distance + 1.0, 0.7) + 0.15 * coverage * depth * depth;
    } else if (style == INDICATOR_STYLE_BARRIER) {
        emission = 0.5 * rim + coverage * pow(clamp01(depth), 5.0) * (0.3 + 0.1 * sin(angle * 3.0 + 4.0 * time));
        shadow = emission;  // keeps overlapping barriers from adding up to white
    } else if (style == INDICATOR_STYLE_GUARD) {
        float front = clamp01(1.0 - angle * angle / 1.2);
        opacity = get_coverage(abs(edge_distance + 3.0) - 3.2 * front + 0.6) * step(0.01, front);
        emission = 0.35 * front * coverage * get_falloff(-edge_distance / 14.0);
    } else {  // INDICATOR_STYLE_HEALTH_BAR
        opacity = get_coverage(edge_distance + 1.0) * step(depth, progress);
        shadow = 0.85 * get_coverage(edge_distance - 0.5);
    }
    frag_color = blend_over(vec4(tint.rgb, 1.0) * opacity, vec4(tint.rgb * emission, shadow)) * tint.a;
}
