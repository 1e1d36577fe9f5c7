#version 450
// The potential grid: one triangle strip per row, pressed down by softened wells.
#include "frame.glsl"

layout(location = 0) out vec2 place;   // extents from the centre
layout(location = 1) out vec3 view;    // view axes, in extents
layout(location = 2) out vec3 surface; // slope along x and y, and the share of the full depth

void main() {
    vec2 node = vec2(gl_VertexIndex >> 1, gl_InstanceIndex + (gl_VertexIndex & 1));
    // Nodes crowd towards the centre, where the camera looks and the wells are steep.
    vec2 even = 2.0 * node / frame.grid_quads - 1.0;
    place = even * (0.45 + 0.55 * even * even);

    float softening = frame.grid_softening;
    float potential = 0.0;
    vec2 gradient = vec2(0.0);
    for (uint i = 0u; i < frame.well_count; i++) {
        vec3 apart = vec3(place, 0.0) - frame.wells[i].xyz;
        float inverse = inversesqrt(dot(apart, apart) + softening * softening);
        float term = frame.grid_strength * frame.wells[i].w * softening * inverse;
        potential += term;
        gradient -= term * inverse * inverse * apart.xy;
    }
    // Saturates smoothly, so that many wells together never pass the set depth.
    float left = exp(-potential);
    surface = vec3(-frame.grid_depth * left * gradient, 1.0 - left);

    view = frame.grid_center / frame.grid_extent + mat3(frame.rotation) * vec3(place, -frame.grid_depth * surface.z);
    // Dividing a clip position by the extent changes nothing, and keeps the clipper's numbers small.
    vec2 clip = 2.0 * (view.xy * frame.focal + view.z * frame.center) / frame.size - view.z;
    gl_Position = vec4(clip, 1.0 / frame.grid_extent, view.z);
}
