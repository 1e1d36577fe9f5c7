// From linear light to the bytes of a UNORM target.

// Exposure, Narkowicz's rational fit to the ACES curve, then the sRGB transfer function.
vec3 to_display(vec3 light) {
    vec3 x = clamp(light * frame.exposure, 0.0, 100.0);
    vec3 y = min(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14), 1.0);
    return mix(12.92 * y, 1.055 * pow(max(y, 1e-6), vec3(1.0 / 2.4)) - 0.055, step(0.0031308, y));
}

// What a scene pass writes: `light` is premultiplied, and hides `cover` of what lies behind it.
vec4 emit(vec3 light, float cover) {
    if (frame.direct == 0u) return vec4(light, cover);
    // Encoded values overshoot when they are added, so the brighter one is, the more it hides.
    vec3 encoded = to_display(light);
    return vec4(encoded, max(cover, largest(encoded)));
}
