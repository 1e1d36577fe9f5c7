#version 450
// A background star as a round Gaussian spot.
#include "frame.glsl"
#include "tone.glsl"

layout(location = 0) in vec2 offset;
layout(location = 1) flat in vec3 light;
layout(location = 0) out vec4 result;

void main() {
    result = emit(light * max(exp(-0.5 * dot(offset, offset)) - 0.003, 0.0), 0.0);
}
