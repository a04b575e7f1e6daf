// One ray of the light that reaches a point in mid-air from all round.
#ifndef SCENE_RAY_AMBIENT_GLSL
#define SCENE_RAY_AMBIENT_GLSL

#include "scene/rays/ray_follow.glsl"
#include "shading/sky.glsl"

// Both are pre-exposed.
struct ambient_ray {
    vec4 light;   // Alpha is whether it went up and reached the sky.
    vec3 if_open; // What its hit would add, were that open to the sky.
};

// `random.x` takes it from straight up to straight down.
ambient_ray cast_ambient_ray(gpu_rays_pointer rays, gpu_lighting light, gpu_view view, vec3 origin, vec2 random,
                             uint seed)
{
    const float brightest = 3; // A small lamp's glass would make the mean flicker.
    float rise = 1 - 2 * random.x;
    vec2 level = sqrt(1 - square(rise)) * vec2(cos(2 * PI * random.y), sin(2 * PI * random.y));
    ray_query query = ray_query(origin, vec3(level.x, rise, level.y), ENDLESS_M, RAY_PASSES_GLASS, seed, vec3(0));
    followed_ray met = follow_ray(tracer_open(rays, view), light, query);

    float exposure = view.exposure.at[0].next;
    if (met.distance_m == ENDLESS_M)
        return ambient_ray(vec4(sky_reflection(light.sky, query.direction, 0.7) * exposure, rise > 0), vec3(0));

    vec3 glow = met.seen.emission * exposure;
    vec3 lit = met.direct * exposure;
    return ambient_ray(
        vec4(glow / max(luminance(glow) / brightest, 1) + lit / max(luminance(lit) / (4 * brightest), 1), 0),
        met.seen.albedo * sky_ambient(light.sky, met.seen.place.normal) * exposure);
}

#endif
