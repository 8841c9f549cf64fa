#version 330 core
const float MARGIN = 14.0;  // padding for the glow
#include "area_vertex.glsl"
