#version 330 core
// The color shifts to the more saturated `tip_color` toward the tip, which adds texture to a stream of bullets.
// It also shifts at low opacity, because faint yellow looks olive.
uniform float hdr_headroom;

in vec2 point;
flat in vec4 tint;
flat in vec3 tip_color;
out vec4 frag_color;

void main() {
    float length_fraction = point.x, width = length_fraction * min(8.0 - 8.0 * length_fraction, 1.0) + 0.05;
    float body = clamp(1.0 - point.y * point.y / (width * width), 0.0, 1.0) * length_fraction;
    vec3 hue = mix(tip_color, tint.rgb, body * body * body * (0.25 + 0.75 * tint.a)) * (0.75 + 0.55 * body)
        * (1.3 - 0.3 * hdr_headroom);
    // On an HDR target, overlapping trails converge on a brighter value than their own color, and bloom.
    frag_color = vec4(hue, 1.0 - 0.48 * hdr_headroom) * (body * tint.a);
}
