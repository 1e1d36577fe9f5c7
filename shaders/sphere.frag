#version 450
// Traces and shades a sphere. The solid layer takes the pixels that it covers whole, and writes
// depth; the edge layer blends in the rest.
#include "frame.glsl"
#include "sphere.glsl"
#include "tone.glsl"

layout(push_constant) uniform Push {
    uint layer;
};
layout(location = 0) flat in vec4 cone_in;
layout(location = 1) flat in vec4 material;
layout(location = 2) flat in float range;
layout(location = 0) out vec4 result;

const uint SOLID = 0u;
const float EDGE_WIDTH = 1.5; // pixels
// With no star, light comes from over the viewer's left shoulder.
const vec3 KEY_LIGHT = normalize(vec3(-0.55, -0.7, -0.5));

// `detail` falls to 0 for a dot, whose few pixels would flicker under a highlight or a terminator.
vec3 reflected(vec3 normal, vec3 ray, vec3 to_light, float detail) {
    float facing = dot(normal, to_light);
    // Lambert's cosine, with its corner at the terminator rounded off.
    float diffuse = facing > 0.15 ? facing : max(facing + 0.15, 0.0) * max(facing + 0.15, 0.0) / 0.6;
    vec3 halfway = (to_light - ray) / max(length(to_light - ray), 1e-4);
    float specular = 0.1 * pow(clamp(dot(normal, halfway), 1e-4, 1.0), 28.0) * smoothstep(0.0, 0.2, facing);
    float grazing = 1.0 - clamp(-dot(normal, ray), 0.0, 1.0);
    float rim = 0.45 * grazing * grazing * grazing * smoothstep(-0.45, 0.35, facing);
    vec3 sheen = mix(material.rgb, vec3(0.8, 0.9, 1.0), 0.35);
    vec3 full = material.rgb * 0.85 * diffuse + sheen * (2.0 * specular + rim);
    return mix(material.rgb * (0.55 - 0.2 * dot(to_light, ray)), full, detail);
}

vec3 planet(Cone cone, vec3 normal, vec3 ray, float detail) {
    // The stars share one unit of light by their flux here, so Neptune is as bright as Mercury.
    // Fluxes span more than f32 holds when squared, so they are taken relative to the nearest star.
    float nearest = 1e37;
    for (uint i = 0u; i < frame.light_count; i++) {
        nearest = min(nearest, long_length(frame.lights[i].position - cone.axis * range));
    }
    vec4 sum = vec4(0.0);
    for (uint i = 0u; i < frame.light_count; i++) {
        vec3 apart = frame.lights[i].position - cone.axis * range;
        float away = long_length(apart);
        float flux = frame.lights[i].luminosity * (nearest / away) * (nearest / away);
        sum += flux * vec4(frame.lights[i].color.rgb * reflected(normal, ray, apart / away, detail), 1.0);
    }
    vec3 light = sum.a > 0.0 ? sum.rgb / sum.a : reflected(normal, ray, KEY_LIGHT, detail);
    float fill = 0.55 + 0.45 * dot(normal, KEY_LIGHT) + 0.6 * (1.0 - abs(dot(normal, ray)));
    return light + material.rgb * frame.ambient * fill;
}

// White in the middle, darkening to the star's own colour at the limb. The limb of a star that
// fills the view is darkened further, as an eye would adapt, or it would be a flat white disc.
vec3 star(Cone cone, vec3 normal, vec3 ray, float detail) {
    float mu = mix(0.8, clamp(-dot(normal, ray), 0.0, 1.0), detail);
    float large = smoothstep(0.02, 0.3, cone.sine * frame.focal / frame.size.y);
    float limb = mix(0.25 + 0.75 * mu, 0.11 + 0.5 * mu * mu, large);
    return material.a * mix(material.rgb, vec3(1.0), 0.35 * mu * mu * mu) * limb;
}

void main() {
    Cone cone = Cone(cone_in.xyz, cone_in.w);
    vec3 through = ray_through(gl_FragCoord.xy);
    vec3 ray = normalize(through);
    float cos_ray = dot(ray, cone.axis);
    vec3 across = ray * cos_ray - cone.axis; // from the centre to the ray's nearest point
    float sin_ray = length(across);
    float half_chord = sqrt(max((cone.sine - sin_ray) * (cone.sine + sin_ray), 0.0));

    if (cone.sine >= 1.0) {
        if (layer != SOLID) discard;
        // From inside, the far wall shows, dimly, so that an enclosed body can still be seen.
        vec3 wall = (across + ray * half_chord) / cone.sine;
        gl_FragDepth = 1.0 / max(range * (cos_ray + half_chord) * ray.z, 1.0);
        result = emit(material.rgb * (0.06 + 0.03 * dot(wall, frame.rotation[2].xyz)), 1.0);
        return;
    }

    float sine = min(visible_sine(cone), 1.0);
    float cosine = sqrt((1.0 - sine) * (1.0 + sine));
    float radians_per_pixel = (sin_ray > 1e-6 ? length(across.xy) / sin_ray : 1.0) * ray.z / frame.focal;
    float pixels_inside = (sine * cos_ray - cosine * sin_ray) / radians_per_pixel;
    float cover = smoothstep(-0.5, 0.5, pixels_inside / EDGE_WIDTH);
    bool faces_away = cosine * cos_ray + sine * sin_ray <= 0.0;
    if (faces_away || cover <= 0.0 || (cover == 1.0) != (layer == SOLID)) discard;

    // The nearer root, in the form that does not cancel when the camera skims the surface.
    float hit = min((1.0 - cone.sine) * (1.0 + cone.sine) / max(cos_ray + half_chord, 1e-9), 1.0);
    gl_FragDepth = 1.0 / max(range * hit * ray.z, 1.0);

    vec3 lateral = across / max(sine, sin_ray);
    vec3 normal = lateral - ray * sqrt(max(1.0 - dot(lateral, lateral), 0.0));
    float detail = smoothstep(2.0, 8.0, sine * frame.focal / frame.pixel_scale);
    if (material.a > 0.0) {
        // The tone curve would push a half-covered pixel to white, and the edge would show steps.
        vec3 light = star(cone, normal, ray, detail);
        result = emit(light * cover / (1.0 + 0.5 * detail * largest(light) * (1.0 - cover)), cover);
    } else {
        result = emit(planet(cone, normal, ray, detail) * cover, cover);
    }
}
