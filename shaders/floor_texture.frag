#version 330 core
// Bakes one quadrant of the floor. Red is the brightness of the stone, green of the runes, blue of the wall's light.
#include "common.glsl"

uniform vec2 half_extent;  // world size of the quadrant, including the wall
uniform vec2 arena_half_size;
uniform int pattern_index;

in vec2 uv;
out vec4 frag_color;

float texel_size;  // in world units

// Returns the texel's coverage by a line whose center is `line_distance` away.
float draw_stroke(float line_distance, float half_width) {
    return clamp01(0.5 + (half_width - abs(line_distance)) / texel_size);
}

// Returns the distance to a procedural rune within [-1, 1]: a stem and three strokes between lattice points.
float get_rune_distance(vec2 position, float seed) {
    float line_distance = get_segment_distance(position, vec2(0, -1), vec2(0, 1));
    if (hash_point(vec2(seed, 9.0)) < 0.5) position.x = abs(position.x);
    for (int index = 0; index < 3; index++) {
        float row = floor(hash_point(vec2(seed, index)) * 4.0) * 0.5 - 1.0;
        float rise = hash_point(vec2(index + 3, seed)) < 0.5 ? 0.5 : 0.0;
        line_distance = min(line_distance,
            get_segment_distance(position, vec2(0.0, row + rise), vec2(index == 1 ? -0.6 : 0.6, row + 0.5 - rise)));
    }
    return line_distance;
}

// Returns `position` rotated into the first of `sector_count` sectors, and in z the index of its original sector.
vec3 fold_into_sector(vec2 position, float sector_count) {
    float sector = floor(atan(position.y, position.x) / TAU * sector_count + 0.5);
    return vec3(rotate_vector(position, to_direction(-sector * TAU / sector_count)), sector);
}

float draw_rune_band(vec2 position, float radius, float height, float sector_count) {
    vec3 local = fold_into_sector(position, sector_count);
    float rune = get_rune_distance(vec2(local.y, radius - local.x) / height, local.z + radius + float(pattern_index))
        * height;
    return max(draw_stroke(rune, 0.9), draw_stroke(abs(length(position) - radius) - height * 1.9, 0.8));
}

float draw_center_seal(vec2 position) {
    float center_distance = length(position), point_count = float(8 + 4 * (pattern_index % 3));
    vec3 tip = fold_into_sector(position, point_count), tick = fold_into_sector(position, 120.0);
    float coverage = max(draw_rune_band(position, 318.0, 10.0, 64.0), draw_rune_band(position, 104.0, 7.0, 28.0));
    coverage = max(coverage, draw_stroke(center_distance - 346.0, 1.8));
    coverage = max(coverage,
        draw_stroke(get_segment_distance(tick.xy, vec2(354, 0), vec2(mod(tick.z, 5.0) == 0.0 ? 372 : 361, 0)), 0.7));
    float medallion_distance = length(tip.xy - vec2(250.0, 0.0));
    vec2 next_tip = to_direction(2.0 * TAU / point_count) * 250.0;
    float star = get_segment_distance(vec2(tip.x, abs(tip.y)), vec2(250, 0), next_tip);
    star = min(star, get_segment_distance(tip.xy, to_direction(TAU / point_count) * 250.0,
        to_direction(-TAU / point_count) * 250.0));
    coverage = max(coverage,
        max(draw_stroke(star, 0.8), 0.6 * draw_stroke(center_distance - 250.0, 0.5)) * step(30.0, medallion_distance));
    coverage = max(coverage,
        max(draw_stroke(medallion_distance - 30.0, 1.0), 0.6 * draw_stroke(medallion_distance - 25.0, 0.5)));
    coverage = max(coverage, draw_stroke(get_rune_distance((tip.yx - vec2(0, 250)) / 14.0, tip.z) * 14.0, 1.0));
    return max(coverage, draw_stroke(center_distance - 44.0, 0.7));
}

// Each get_*_tile function returns the offset from the tile's center (xy), the distance to its edge (z) and a random
// value for the tile (w).

vec4 get_hexagon_tile(vec2 position) {
    const vec2 SPACING = vec2(1.0, 1.7320508) * 104.0;
    vec4 centers = vec4(floor(position / SPACING + 0.5), floor(position / SPACING) + 0.5);
    vec2 offset_a = position - centers.xy * SPACING, offset_b = position - centers.zw * SPACING;
    vec4 tile = dot(offset_a, offset_a) < dot(offset_b, offset_b) ? vec4(offset_a, centers.xy)
        : vec4(offset_b, centers.zw);
    return vec4(tile.xy, 52.0 - max(abs(tile.x), dot(abs(tile.xy), vec2(0.5, 0.8660254))), hash_point(tile.zw * 17.0));
}

vec2 get_voronoi_site(vec2 cell) {
    return cell + 0.8 * (vec2(hash_point(abs(cell) * 3.1), hash_point(abs(cell) * 5.7 + 9.0)) - 0.5) * sign(cell);
}

vec4 get_voronoi_tile(vec2 position) {
    const float TILE_SIZE = 118.0;
    vec2 local = position / TILE_SIZE, cell = floor(local + 0.5), nearest = vec2(99.0);
    for (int index = 0; index < 9; index++) {
        vec2 site = get_voronoi_site(cell + vec2(index % 3 - 1, index / 3 - 1));
        if (distance(local, site) < distance(local, nearest)) nearest = site;
    }
    float exponential_sum = 0.0;  // for a smooth minimum, which rounds the corners
    for (int index = 0; index < 9; index++) {
        vec2 site = get_voronoi_site(cell + vec2(index % 3 - 1, index / 3 - 1));
        if (site != nearest) {
            exponential_sum += exp(-22.0 * dot(0.5 * (site + nearest) - local, normalize(site - nearest)));
        }
    }
    return vec4((local - nearest) * TILE_SIZE, max(-log(exponential_sum) / 22.0 * TILE_SIZE, 0.0),
        hash_point(nearest * 31.0));
}

vec4 get_plate_tile(vec2 position) {
    const float TILE_SIZE = 150.0;
    vec2 cell = floor(position / TILE_SIZE + 0.5);
    vec2 offset = position - cell * TILE_SIZE;
    vec2 corner = abs(offset) - 0.5 * TILE_SIZE;
    float chamfer_distance = -(corner.x + corner.y + 32.0) * 0.7071;
    if (chamfer_distance < 0.0) return vec4(99.0, 99.0, -chamfer_distance, 0.0);
    return vec4(offset, min(chamfer_distance, -max(corner.x, corner.y)), hash_point(cell * 13.0));
}

vec4 get_ring_tile(vec2 position) {
    const float RING_WIDTH = 98.0;
    float center_distance = length(position);
    float band = floor((center_distance - 384.0) / RING_WIDTH);
    float radial_offset = center_distance - 384.0 - (band + 0.5) * RING_WIDTH;
    vec3 sector = fold_into_sector(position, 4.0 * (band + 5.0));
    float tangent_offset = atan(sector.y, sector.x) * center_distance;
    float half_length = PI * center_distance / (4.0 * (band + 5.0));
    return vec4(tangent_offset, -radial_offset,
        min(0.5 * RING_WIDTH - abs(radial_offset), half_length - abs(tangent_offset)),
        hash_point(vec2(band, sector.z) * 7.0));
}

float draw_stars(vec2 position) {
    vec2 cell = floor(position / 90.0);
    vec2 star = (cell + 0.2 + 0.6 * vec2(hash_point(cell), hash_point(cell + 7.0))) * 90.0;
    vec2 dust_cell = floor(position / 23.0), offset = abs(position - star);
    vec2 dust_center = (dust_cell + 0.2 + 0.6 * vec2(hash_point(dust_cell), hash_point(dust_cell + 3.0))) * 23.0;
    float dust = draw_stroke(length(position - dust_center), 0.7);
    float sparkle = get_falloff(sqrt(offset.x / 16.0) + sqrt(offset.y / 16.0) - 0.3)
        * step(0.62, hash_point(cell + 2.0));
    return max(sparkle, dust * step(0.45, hash_point(dust_cell + 5.0)) * sample_noise(position / 130.0));
}

void main() {
    vec2 position = uv * half_extent;
    texel_size = max(dFdx(position.x), 0.75);
    int pattern = pattern_index % FLOOR_PATTERN_COUNT;
    vec4 tile = pattern == FLOOR_PATTERN_SANCTUM ? get_hexagon_tile(position)
        : pattern == FLOOR_PATTERN_GROTTO ? get_voronoi_tile(position)
        : pattern == FLOOR_PATTERN_FORGE ? get_plate_tile(position) : get_ring_tile(position);
    float center_distance = length(position);
    float tile_random = fract(tile.w + 0.37 * float(pattern_index / FLOOR_PATTERN_COUNT));
    float band = pattern == FLOOR_PATTERN_VOID ? 629.0 : 640.0;
    float band_half_width = pattern == FLOOR_PATTERN_VOID ? 49.0 : 34.0;
    float tile_mask = step(384.0, center_distance) * step(band_half_width, abs(center_distance - band));
    float joint_distance = min(mix(99.0, tile.z, tile_mask),
        min(abs(center_distance - 384.0), abs(abs(center_distance - band) - band_half_width)));

    float grain = 0.16 * sample_noise(position / 70.0) + 0.07 * sample_noise(position / 11.0)
        + 0.05 * hash_point(position);
    float stone = 0.36 + grain + tile_mask * 0.16 * (tile_random - 0.4) + 0.16 * draw_stroke(joint_distance - 3.2, 0.7);
    float veins = smoothstep(0.45, 0.9, sample_noise(position / 150.0 + 7.0));
    float seam = 0.7 * draw_stroke(joint_distance, 0.6) * veins;
    if (pattern == FLOOR_PATTERN_GROTTO) {
        vec2 water_position = position / 46.0
            + 1.6 * vec2(sample_noise(position / 60.0), sample_noise(position / 60.0 + 19.0));
        float water_mask = smoothstep(0.5, 0.75, sample_noise(position / 330.0 + 3.0));
        stone *= 0.55 + 0.6 * smoothstep(0.0, 20.0, joint_distance);
        seam = 0.75 * get_falloff(joint_distance / 6.0) * veins
            + water_mask * (0.08 + 0.2 * get_falloff(abs(sample_noise(water_position) - 0.5) * 9.0));
    } else if (pattern == FLOOR_PATTERN_FORGE) {
        float rivet_distance = length(vec2(max(abs(tile.x), abs(tile.y)) - 62.0, min(abs(tile.x), abs(tile.y)) - 36.0));
        stone += tile_mask * (0.3 * draw_stroke(rivet_distance, 2.0) - 0.2 * draw_stroke(rivet_distance - 3.4, 0.8)
            - 0.1 * draw_stroke(joint_distance - 22.0, 0.8));
        stone += 0.06 * sample_noise(position * vec2(0.02, 0.9));
        seam = (draw_stroke(joint_distance, 1.3) + 0.45 * get_falloff(joint_distance / 20.0))
            * smoothstep(0.35, 0.85, sample_noise(position / 210.0 + 7.0));
    } else if (pattern == FLOOR_PATTERN_VOID) {
        float nebula = sample_noise(position / 260.0 + 2.0 * sample_noise(position / 170.0))
            * (0.7 + 0.3 * sample_noise(position / 40.0));
        float hole_mask = tile_mask * step(tile_random, 0.42);  // missing tiles, which show the sky
        stone = mix(stone, 0.1, hole_mask);
        seam = max(hole_mask * (0.9 * nebula * nebula + 2.0 * draw_stars(position)),
            draw_stroke(joint_distance, 0.6) * mix(0.7 * veins, 0.6, hole_mask));
    }
    stone *= 1.0 - 0.6 * draw_stroke(joint_distance, 1.5);

    float rune = draw_stroke(get_rune_distance(tile.xy / 15.0, tile_random * 91.0) * 15.0, 0.9);
    float tile_rune = tile_mask * step(0.86, tile_random) * max(rune, 0.6 * draw_stroke(length(tile.xy) - 27.0, 0.5));
    float runes = max(max(0.75 * draw_center_seal(position), 0.6 * draw_rune_band(position, band, 11.0, 112.0)),
        max(0.55 * tile_rune, seam));

    float wall_distance = get_box_distance(position, arena_half_size + 6.0, 12.0);
    float tangent_offset = position.x - arena_half_size.x > position.y - arena_half_size.y ? position.y : position.x;
    vec2 wall_position = vec2(mod(tangent_offset + 17.0, 34.0) - 17.0, wall_distance - 28.0);
    float wall_rune_index = floor(tangent_offset / 34.0 + 0.5);
    float wall_rune = draw_stroke(get_rune_distance(wall_position / 10.0, wall_rune_index) * 10.0, 0.9);
    float wall_light = draw_stroke(wall_distance, 1.8) + 0.3 * exp(-abs(wall_distance) / 9.0)
        + 0.13 * get_falloff(abs(wall_distance) / 85.0);
    wall_light += 0.4 * wall_rune + 0.35 * draw_stroke(wall_distance - 52.0, 0.8);
    float outside_mask = step(0.0, wall_distance);
    frag_color = vec4(mix(stone, wall_distance < 52.0 ? 0.3 : 0.15, outside_mask), runes * (1.0 - outside_mask),
        wall_light, 1.0);
}
