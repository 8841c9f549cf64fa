#version 330 core
// Draws the image of an inset scene in a rounded rectangle.
#include "common.glsl"

uniform sampler2D source_texture;

in vec4 point;
in vec4 fill_color;
in vec4 clip_distances;
flat in vec4 box;
out vec4 frag_color;

void main() {
    vec3 scene_color = texture(source_texture, 0.5 + vec2(0.5, -0.5) * point.xy / box.xy).rgb;
    float visibility = get_coverage(get_box_distance(point.xy, box.xy, box.z))
        * float(all(greaterThan(clip_distances, vec4(0.0))));
    frag_color = vec4(scene_color, 1.0) * fill_color.a * visibility;
}
