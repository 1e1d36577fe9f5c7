// A sphere as the eye sees it: a cone of rays. Working with the cone's angles rather than with
// lengths keeps every number near 1, from a speck to a horizon.

struct Cone {
    vec3 axis;  // unit, in view space
    float sine; // of the half-angle: radius over distance, so 1 or more from inside
};

// Widens a cone that would be under the least radius in pixels.
float visible_sine(Cone cone) {
    return max(cone.sine, frame.min_radius * max(cone.axis.z, 0.1) / frame.focal);
}

// The sine of the angle at which a star's halo ends.
float halo_reach(float sine) {
    return min(sine + min(9.0 * sine, 0.45), 1.0);
}

// One corner of the screen rectangle around a cone, with a margin for anti-aliasing.
vec4 bounding_corner(Cone cone, int vertex) {
    vec2 pixel = corner(vertex) * frame.size;
    vec3 a = cone.axis;
    float s = cone.sine;
    if (a.z > s + 1e-3) {
        vec2 spread = s * sqrt(a.xy * a.xy + a.z * a.z - s * s);
        vec2 tangent = (a.xy * a.z + (2.0 * corner(vertex) - 1.0) * spread) / (a.z * a.z - s * s);
        pixel = clamp(to_pixel(vec3(tangent, 1.0)) + 4.0 * corner(vertex) - 2.0, vec2(0.0), frame.size);
    } else if (s < 1.0) {
        // The outline is open, so it takes the whole screen unless it misses the field of view.
        float half_diagonal = atan(length(max(frame.center, frame.size - frame.center)) / frame.focal);
        if (acos(clamp(a.z, -1.0, 1.0)) > asin(s) + half_diagonal + 0.02) return CULLED;
    }
    return to_clip(pixel, 0.0);
}
