#version 450
// Draws the grid's lines at a steady width in pixels, over a lit sheet if it is shaded.
#include "frame.glsl"
#include "grid.glsl"
#include "tone.glsl"

layout(location = 0) in vec2 place;
layout(location = 1) in vec3 view;
layout(location = 2) in vec3 surface;
layout(location = 0) out vec4 result;

// How much of this pixel the lines at whole values of `cell` cover.
float lines(vec2 cell) {
    vec2 dx = dFdx(cell), dy = dFdy(cell);
    vec2 cells_per_pixel = max(sqrt(dx * dx + dy * dy), 1e-9);
    vec2 pixels_away = abs(fract(cell + 0.5) - 0.5) / cells_per_pixel;
    vec2 cover = 1.0 - smoothstep(-0.8, 0.8, pixels_away - 0.4 * frame.pixel_scale);
    // Lines only a few pixels apart would form moire, so they melt into an even tone.
    cover = mix(cover, vec2(0.12), smoothstep(0.1, 0.4, cells_per_pixel * frame.pixel_scale));
    return max(cover.x, cover.y);
}

void main() {
    float line = lines(place * 0.5 * frame.grid_cells + frame.grid_phase);
    float sunk = clamp(surface.z, 0.0, 1.0);

    vec3 center = transpose(mat3(frame.rotation)) * (frame.grid_center / frame.grid_extent);
    float far_corner = length(abs(center) + vec3(1.0, 1.0, 0.0));
    float fade = grid_edge_fade(length(place)) * (1.0 - smoothstep(0.6, 1.1, length(view) / far_corner));
    float opacity = frame.grid_opacity * fade;

    vec3 color = frame.grid_color * (0.42 + 1.3 * sunk) + 0.2 * sunk * sunk;
    vec3 light = color * line * opacity;
    float cover = 0.5 * line * opacity;
    if (frame.grid_shaded != 0u) {
        vec3 normal = normalize(mat3(frame.rotation) * vec3(-surface.xy, 1.0));
        float lit = abs(dot(normal, normalize(vec3(-0.6, -0.7, -0.4))));
        light = 0.4 * light + color * (0.06 + 0.55 * lit * lit) * opacity;
        cover = min(1.5 * opacity, 1.0);
    }
    result = emit(light, cover);
}
