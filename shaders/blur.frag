#version 450
// One axis of a Gaussian blur whose standard deviation is two strides.

layout(set = 1, binding = 0) uniform sampler2D source;
layout(push_constant) uniform Push {
    vec2 stride; // texture coordinates
};
layout(location = 0) out vec4 result;

void main() {
    vec2 uv = gl_FragCoord.xy / vec2(textureSize(source, 0));
    vec4 sum = vec4(0.0);
    for (int i = -6; i <= 6; i++) {
        // Lowered to reach zero at the seventh stride: a cut-off tail draws a square around a star.
        float weight = exp(-float(i * i) / 8.0) - exp(-49.0 / 8.0);
        sum += weight * vec4(textureLod(source, uv + float(i) * stride, 0.0).rgb, 1.0);
    }
    result = sum / sum.a;
}
