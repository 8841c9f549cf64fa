// For vertex shaders that generate their quads from `gl_VertexID`.
#include "common.glsl"

// Returns the index of the quad within its instance.
int get_quad_index() { return gl_VertexID / VERTICES_PER_QUAD; }

// Returns the corner of the quad, from (0, 0) to (1, 1).
vec2 get_quad_corner() { return vec2(gl_VertexID & 1, (gl_VertexID >> 1) & 1); }

vec4 project_position(vec2 world_position) { return view_projection * vec4(world_position, 0.0, 1.0); }

// Returns the distances to the left, top, right and bottom of `bounds`. All four are positive inside it.
vec4 get_clip_distances(vec2 point, vec4 bounds) { return vec4(point - bounds.xy, bounds.zw - point); }
