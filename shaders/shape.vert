#version 330 core
#include "shape_vertex.glsl"
