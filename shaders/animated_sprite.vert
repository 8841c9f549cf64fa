#version 330 core
// Poses a sprite (`ANIMATED_SPRITE_DTYPE` in gpu/sprite_cache.py) from its rig. Each quad is one piece.
#include "quad.glsl"

in float in_x, in_y, in_radius, in_facing_x, in_facing_y;
in float in_animation_time, in_gait_phase, in_gait_weight, in_windup, in_squash, in_flash_boost;
in int in_rig_index;
in uint in_body_color, in_accent_color, in_flash_color;

uniform sampler2D atlas_texture;
uniform sampler2D rig_texture;
uniform vec4 clip_bounds;

out vec2 uv;
out vec4 clip_distances;
flat out vec4 body_color;  // alpha is the opacity
flat out vec3 accent_color;
flat out vec4 flash_color;

vec4 fetch_rig_texel(int texel_index) {
    return texelFetch(rig_texture, ivec2(get_quad_index() * TEXELS_PER_PIECE + texel_index, in_rig_index), 0);
}

void main() {
    vec4 bounds = fetch_rig_texel(0), texel_bounds = fetch_rig_texel(1);
    // The fields of `PartAnimation` (game/render/vector_sprites/schema.py) and of its sprite.
    vec4 joint = fetch_rig_texel(2);        // pivot, swing, sway
    vec4 translation = fetch_rig_texel(3);  // stride, bob
    vec4 timing = fetch_rig_texel(4);       // phase, rate, spin, pulse
    vec4 windup = fetch_rig_texel(5);       // shift, turn, grow
    vec4 orientation = fetch_rig_texel(6);  // track, facing, hop

    vec2 look_direction = vec2(in_facing_x, in_facing_y);
    vec2 rotation = orientation.y == FACING_MODE_TURN ? look_direction : vec2(1.0, 0.0);
    vec2 flip = vec2(orientation.y == FACING_MODE_FLIP && look_direction.x < 0.0 ? -1.0 : 1.0, 1.0);
    float gait_wave = sin(TAU * (in_gait_phase + timing.x)) * in_gait_weight;
    float idle_wave = sin(TAU * (in_animation_time * timing.y + timing.x));
    float angle = joint.z * gait_wave + joint.w * idle_wave + timing.z * in_animation_time + windup.z * in_windup;
    float scale = 1.0 + timing.w * idle_wave + windup.w * in_windup;

    vec2 corner = get_quad_corner();
    vec2 local_position = joint.xy
        + rotate_vector(mix(bounds.xy, bounds.zw, corner) - joint.xy, to_direction(angle)) * scale;
    local_position += translation.xy * gait_wave + translation.zw * idle_wave + windup.xy * in_windup;
    local_position = rotate_vector(local_position * flip * vec2(1.0 + in_squash, 1.0 - in_squash), rotation)
        + look_direction * orientation.x;
    local_position.y -= orientation.z * abs(sin(TAU * in_gait_phase)) * in_gait_weight;
    vec2 world_position = vec2(in_x, in_y) + local_position * in_radius;

    gl_Position = project_position(world_position);
    uv = mix(texel_bounds.xy, texel_bounds.zw, corner) / vec2(textureSize(atlas_texture, 0));
    clip_distances = get_clip_distances(world_position, clip_bounds);
    body_color = unpack_color(in_body_color);
    accent_color = unpack_color(in_accent_color).rgb * (1.15 + 0.6 * in_windup);
    flash_color = unpack_color(in_flash_color) * vec4(vec3(in_flash_boost), orientation.y != FACING_MODE_SHADOW);
}
