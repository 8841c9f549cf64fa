// Draws a record of `SHAPE_DTYPE` (gpu/canvas.py): a rounded box, an arc, or a sprite or glyph from the atlas.
#include "quad.glsl"

in vec4 in_quad;          // bounds of a sprite or glyph, before scaling
in vec4 in_texels;        // its bounds in the atlas
in vec4 in_transform;     // x, y, angle, scale
in vec4 in_box;           // half width, half height, corner radius, border width (for an arc, its negated width)
in vec4 in_style;         // `ShapeMode`, opacity, glow radius, half angle of an arc
in vec4 in_fill;
in vec4 in_fill_end;
in vec4 in_border_color;  // for a sprite, the accent color
in vec4 in_glow;
in vec4 in_clip;

uniform sampler2D atlas_texture;

out vec4 point;  // xy in the shape's local space, zw in the atlas
out vec4 fill_color;
out vec4 clip_distances;
flat out vec4 box;
flat out vec4 style;  // 1 if textured, reciprocal of the glow radius, direction of an arc's end
flat out vec4 border_color;
flat out vec4 glow_color;

void main() {
    float mode = in_style.x, opacity = in_style.y;
    bool is_textured = mode >= SHAPE_MODE_SPRITE;
    vec2 corner = get_quad_corner();
    vec2 half_extent = in_box.xy + in_style.z + 1.0 / zoom;
    vec2 local_position = is_textured ? mix(in_quad.xy, in_quad.zw, corner) * in_transform.w
        : (corner * 2.0 - 1.0) * half_extent;
    vec2 world_position = in_transform.xy + rotate_vector(local_position, to_direction(in_transform.z));
    gl_Position = project_position(world_position);
    if (mode == SHAPE_MODE_GLYPH) {  // snap to whole pixels, to keep text sharp
        vec2 origin = (project_position(in_transform.xy).xy + 1.0) * 0.5 * viewport_size;
        gl_Position.xy += (floor(origin + 0.5) - origin) * 2.0 / viewport_size;
    }

    vec2 gradient_position = is_textured ? corner : 0.5 + 0.5 * local_position / in_box.xy;
    fill_color = mix(premultiply_alpha(in_fill), premultiply_alpha(in_fill_end),
        mode == SHAPE_MODE_HORIZONTAL_GRADIENT ? gradient_position.x : gradient_position.y) * opacity;
    point = vec4(local_position, mix(in_texels.xy, in_texels.zw, corner) / vec2(textureSize(atlas_texture, 0)));
    clip_distances = get_clip_distances(world_position, in_clip);
    box = vec4(in_box.xy, min(in_box.z, min(in_box.x, in_box.y)), in_box.w);
    style = vec4(is_textured, 1.0 / max(in_style.z, 1e-3), to_direction(in_style.w));
    border_color = premultiply_alpha(in_border_color) * opacity;
    glow_color = premultiply_alpha(in_glow) * opacity * (in_style.z > 0.0 ? 0.6 : 0.0);
}
