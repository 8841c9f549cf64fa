#version 330 core
const float MARGIN = 4.0;  // padding for the outline
#include "area_vertex.glsl"
