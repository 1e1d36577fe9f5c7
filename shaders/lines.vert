#version 450
// Covers one segment of a polyline with a rectangle in screen space.
#include "frame.glsl"

// Four points in a row: xyz and a width, which is 0 in the gap between two polylines.
layout(location = 0) in vec4 before;
layout(location = 1) in vec4 start;
layout(location = 2) in vec4 start_color;
layout(location = 3) in vec4 end;
layout(location = 4) in vec4 end_color;
layout(location = 5) in vec4 after;

layout(location = 0) out vec4 color;
layout(location = 1) flat out vec4 ends;   // pixels
layout(location = 2) flat out vec4 joints; // the polyline's direction at each end; 0 for a round cap
layout(location = 3) flat out vec3 stroke; // the segment's direction, and its width in pixels

// The direction on screen from a to b. Holds even if one of them is behind the eye.
vec2 heading(vec3 a, vec3 b) {
    // Both segments at a joint must get the same bits, or a pixel there is drawn twice or never.
    precise vec3 p = a / largest(a), q = b / largest(b);
    precise vec2 d = q.xy * p.z - p.xy * q.z;
    return dot(d, d) > 1e-20 ? normalize(d) : vec2(0.0);
}

// How far inside each side of the view a point is, with the sides `margin` pixels off screen.
vec4 side_clearance(vec3 view, float margin) {
    vec2 limit = view.z * (max(frame.center, frame.size - frame.center) + margin) / frame.focal;
    return vec4(limit - view.xy, limit + view.xy);
}

// Cuts the segment at a plane that its ends clear by `da` and `db`. False if nothing is left.
bool cut(inout vec3 a, inout vec3 b, inout vec4 color_a, inout vec4 color_b, float da, float db) {
    if (da < 0.0 && db < 0.0) return false;
    // Each new end is measured from the nearer old one, which may be 1e10 times nearer the eye.
    float from_a = da / (da - db), from_b = db / (db - da);
    vec3 point = from_a < 0.5 ? a + from_a * (b - a) : b + from_b * (a - b);
    if (da < 0.0) {
        a = point;
        color_a = mix(color_a, color_b, from_a);
    } else if (db < 0.0) {
        b = point;
        color_b = mix(color_b, color_a, from_b);
    }
    return true;
}

void main() {
    gl_Position = CULLED;
    if (start.w <= 0.0 || end.w <= 0.0) return;
    float width = start.w * frame.pixel_scale;
    float reach = 0.5 * max(width, 1.0) + 1.5;

    vec3 a = to_view(start.xyz), b = to_view(end.xyz);
    vec2 along = heading(a, b);
    if (along == vec2(0.0)) return;
    joints.xy = before.w > 0.0 && a.z > 1.0 ? heading(to_view(before.xyz), a) + along : vec2(0.0);
    joints.zw = after.w > 0.0 && b.z > 1.0 ? along + heading(b, to_view(after.xyz)) : vec2(0.0);

    // Cutting at the sides too keeps pixel coordinates small enough to measure a width in.
    vec4 color_a = start_color, color_b = end_color;
    for (int i = 0; i < 4; i++) {
        if (!cut(a, b, color_a, color_b, side_clearance(a, 3.0 * reach)[i], side_clearance(b, 3.0 * reach)[i])) return;
    }
    if (!cut(a, b, color_a, color_b, a.z - 1.0, b.z - 1.0)) return;
    a.z = max(a.z, 1.0);
    b.z = max(b.z, 1.0);

    ends = vec4(to_pixel(a), to_pixel(b));
    // A short segment's ends give a poorer direction than `heading`, and a long one's a better.
    if (distance(ends.xy, ends.zw) > 8.0) along = normalize(ends.zw - ends.xy);
    stroke = vec3(along, width);

    vec2 side = 2.0 * corner(gl_VertexIndex) - 1.0;
    bool at_start = side.x < 0.0;
    color = at_start ? color_a : color_b;
    vec2 pixel = (at_start ? ends.xy : ends.zw) + reach * (side.x * along + side.y * vec2(-along.y, along.x));
    gl_Position = to_clip(pixel, 1.0 / (at_start ? a.z : b.z));
}
