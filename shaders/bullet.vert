#version 330 core
// Draws a `BulletInstance`: a friendly bullet, a modifier mark or the shadow of a lobbed bullet.
#include "bullet_instance.glsl"

// The bounds and the texel bounds of every sprite at the small raster radius, then at the large one.
uniform vec4 sprite_quads[BULLET_SPRITE_COUNT * BULLET_RASTER_RADIUS_COUNT * 2];
uniform vec2 sprite_parameters[BULLET_SPRITE_COUNT];  // length scale, spin in radians per second
uniform float opacity;
uniform float width_scale;
uniform float max_radius;
uniform sampler2D atlas_texture;

out vec2 uv;
flat out vec4 tint;

const float MAX_SMALL_RADIUS = 11.0;  // a larger bullet uses the large raster

void main() {
    int quad_index = 2 * (int(unpack_sprite_index()) + (unpack_radius() > MAX_SMALL_RADIUS ? BULLET_SPRITE_COUNT : 0));
    vec4 bounds = sprite_quads[quad_index], texel_bounds = sprite_quads[quad_index + 1];
    vec2 parameters = sprite_parameters[unpack_sprite_index()], corner = get_quad_corner();
    vec2 local_position = mix(bounds.xy, bounds.zw, corner);
    float stretch = parameters.x * unpack_stretch();
    // Stretch backward, so that the head of the sprite stays on the hitbox.
    local_position = vec2((local_position.x - 0.6) * stretch + 0.6,
        local_position.y * (stretch > 1.0 ? width_scale : 0.5 + 0.5 * width_scale));
    vec2 heading = rotate_vector(unpack_heading(), to_direction(parameters.y * time));
    gl_Position = project_position(unpack_position()
        + rotate_vector(local_position, heading) * max(min(unpack_radius(), max_radius) * 1.15, 1.5 / zoom));
    uv = mix(texel_bounds.xy, texel_bounds.zw, corner) / vec2(textureSize(atlas_texture, 0));
    tint = unpack_color(in_color) * vec4(1.0, 1.0, 1.0, opacity);
}
