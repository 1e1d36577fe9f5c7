#version 450
// An anti-aliased stroke. Neighbours split their joint along its bisector, so that no pixel is
// blended twice and a translucent line shows no beads.
#include "frame.glsl"
#include "tone.glsl"

layout(location = 0) in vec4 color;
layout(location = 1) flat in vec4 ends;
layout(location = 2) flat in vec4 joints;
layout(location = 3) flat in vec3 stroke;
layout(location = 0) out vec4 result;

void main() {
    vec2 from_start = gl_FragCoord.xy - ends.xy, from_end = gl_FragCoord.xy - ends.zw;
    float past_start = dot(from_start, stroke.xy), past_end = dot(from_end, stroke.xy);
    float radius = 0.5 * max(stroke.z, 1.0);

    // At a hairpin the bisector runs along the segment, so it only counts near the joint.
    float zone = 2.0 * radius + 2.0;
    if (past_start < zone && dot(from_start, joints.xy) < 0.0) discard;
    if (past_end > -zone && joints.zw != vec2(0.0) && dot(from_end, joints.zw) >= 0.0) discard;

    float beside = dot(from_start, vec2(-stroke.y, stroke.x));
    float away = length(vec2(beside, max(max(-past_start, past_end), 0.0)));
    // The part of the stroke under a pixel's filter. Below one pixel it dims instead of thinning.
    float cover = smoothstep(-1.0, 1.0, away + radius) - smoothstep(-1.0, 1.0, away - radius);
    cover *= min(stroke.z, 1.0) * clamp(color.a, 0.0, 1.0);
    result = emit(max(color.rgb, 0.0) * cover, cover);
}
