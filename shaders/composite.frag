#version 450
// Adds the bloom to the scene, darkens the corners, tone maps and dithers.
#include "frame.glsl"
#include "tone.glsl"

layout(set = 1, binding = 0) uniform sampler2D scene;
layout(set = 2, binding = 0) uniform sampler2D bloom;
layout(location = 0) out vec4 result;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    // An odd size rounds the bloom image up, so it spans one pixel more than the scene.
    vec2 bloom_uv = gl_FragCoord.xy / vec2(2 * textureSize(bloom, 0));
    vec3 light = texelFetch(scene, pixel, 0).rgb + frame.bloom_intensity * textureLod(bloom, bloom_uv, 0.0).rgb;
    vec2 off_center = gl_FragCoord.xy / frame.size - 0.5;
    light *= 1.0 - frame.vignette * 2.0 * dot(off_center, off_center);
    float dither = (random(uint(pixel.x) | uint(pixel.y) << 16) - 0.5) * (0.98 / 255.0);
    result = vec4(to_display(light) + dither, 1.0);
}
