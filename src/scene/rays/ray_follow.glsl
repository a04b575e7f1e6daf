// Follows a ray to its hit, and lights that by one sun and one lamp.
#ifndef SCENE_RAY_FOLLOW_GLSL
#define SCENE_RAY_FOLLOW_GLSL

#include "scene/rays/ray_glance.glsl"

struct followed_ray {
    float distance_m; // ENDLESS_M if it met nothing, and then the rest is undefined.
    glance seen;
    vec3 direct; // What it gives back of that light.
};

// The three rays share a loop, so that the walk is compiled once.
followed_ray follow_ray(tracer world, gpu_lighting light, ray_query query)
{
    const float texel_count = 256 * 256;
    uint seed = query.seed;
    light_test test = light_test(query, vec3(1));
    followed_ray followed;
    followed.distance_m = ENDLESS_M;
    followed.direct = vec3(0);
    for (uint leg = 0; leg < 3; leg++) {
        if (leg > 0)
            test = test_some_light(world, light, followed.seen, leg - 1, seed);
        ray_hit found = no_hit(0);
        if (test.radiance != vec3(0) && test.ray.reach_m > 0)
            found = trace(world, test.ray, texel_count);

        if (leg > 0) {
            followed.direct += found.instance == NO_HIT ? test.radiance : vec3(0);
        } else if (found.instance == NO_HIT) {
            break;
        } else {
            followed.seen = glance_at(world, test.ray, found, texel_count);
            followed.distance_m = found.distance_m;
        }
    }
    return followed;
}

#endif
