#version 330 core
in vec2 point;
flat in vec2 dimensions;
flat in vec4 tint;
out vec4 frag_color;

void main() {
    float edge_distance = length(vec2(max(abs(point.x) - dimensions.x, 0.0), point.y)) - dimensions.y;
    frag_color = tint * clamp(1.2 - abs(edge_distance), 0.0, 1.0);
}
