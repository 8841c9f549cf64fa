#version 330 core
// Draws one triangle that covers the render target.
uniform mat4 view_projection;
out vec2 uv;
out vec2 world_position;

void main() {
    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
    world_position = inverse(mat2(view_projection)) * (gl_Position.xy - view_projection[3].xy);
}
