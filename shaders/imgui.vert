#version 330 core
// Draws the Dear ImGui geometry of the developer tools.
uniform mat4 view_projection;
in vec2 in_position;
in vec2 in_uv;
in vec4 in_color;
out vec2 uv;
out vec4 tint;

void main() {
    uv = in_uv;
    tint = in_color;
    gl_Position = view_projection * vec4(in_position, 0.0, 1.0);
}
