// The light that comes back along a ray. What it meets is lit by one sun, one lamp and one probe.
//
// A probe counts only if a ray from the point reaches it, so no light leaks through a wall, however thin.
#include "features/gi/probes.glsl"
#include "scene/rays/ray_glance.glsl"
#include "shading/sky.glsl"

struct bouncer {
    tracer world;
    gpu_lighting light;
    gi_view_pointer history;
    uint round;
    uint coarsening; // Levels added to those that hits would use.
};

bouncer bouncer_open(uint view_index, uint coarsening)
{
    gi_view_pointer history = SKIP(gi_view, params.histories, view_index);
    return bouncer(tracer_open(params.rays, params.views.at[view_index]), params.lighting.at[0], history,
                   history.at[0].first_round + params.round, coarsening);
}

// Blurred enough that a bright cloud adds little noise.
vec3 sky_along(gpu_sky sky, vec3 direction)
{
    return sky_reflection(sky, direction, 0.4);
}

ray_query ray_to_probe(vec3 origin, probe_site site, uint seed)
{
    vec3 toward = site.position - origin;
    return ray_query(origin, normalize_or(toward, vec3(0, 1, 0)), length(toward), RAY_FOR_ANY, seed, vec3(0));
}

// The rays that follow a hit. They share one loop, so that the walk is compiled once.
const uint FOR_SUN = 0;
const uint FOR_LAMP = 1;
const uint FOR_PROBE = 2;
const uint PROBE_TRIES = 5;

ray_light light_hit(bouncer path, glance seen, vec3 way_back, inout uint seed)
{
    vec3 radiance = seen.emission;
    vec3 origin = seen.place.position + seen.place.normal * seen.place.slack_m;
    uint level = min(level_at(path.history, origin, next_random(seed)) + path.coarsening, PROBE_LEVELS - 1);
    for (uint task = FOR_SUN; task < FOR_PROBE + PROBE_TRIES; task++) {
        light_test test;
        probe_site site;
        if (task < FOR_PROBE) {
            test = test_some_light(path.world, path.light, seen, task, seed);
        } else {
            // Later tries are among finer probes, for a narrow place. The way that the ray came is clear, even in a
            // corner.
            level -= uint(task > FOR_PROBE && task % 2 == 0 && level > 0);
            float lift_m = (task == FOR_PROBE ? 0.1 : 0.3) * path.history.at[0].levels[level].spacing_m;
            site = site_near(path.history, level, origin + (seen.place.normal + way_back) * lift_m, seed);
            test.ray = ray_to_probe(origin, site, seed);
            test.radiance = dot(test.ray.direction, seen.place.normal) > 0 ? seen.albedo : vec3(0);
        }
        if (test.radiance == vec3(0) ||
            test.ray.reach_m > 0 && trace(path.world, test.ray, COARSE_MASK_TEXELS).instance != NO_HIT)
            continue;

        uint slot = task < FOR_PROBE ? NO_PROBE : use_probe(path.history, site.key, path.round);
        if (task < FOR_PROBE)
            radiance += test.radiance;
        if (slot != NO_PROBE)
            return ray_light(radiance, test.radiance * probe_diffuse(path.history, slot, seen.place.normal), 0,
                             path.history.at[0].irradiance.at[slot].alarm);
    }
    return ray_light(radiance, vec3(0), 0, 0);
}

// A ray with a reach takes what lies beyond it from a probe near its end; or goes on, if there is none to be had.
ray_light light_along(bouncer path, ray_query query, uint level, inout uint seed)
{
    const uint near_part = 0, to_probe = 1, far_part = 2;
    vec3 end = query.origin + query.direction * query.reach_m;
    probe_site site;
    ray_query ray = query;
    ray_hit found;
    for (uint leg = query.reach_m < ENDLESS_M ? near_part : far_part; leg <= far_part; leg++) {
        found = trace(path.world, ray, COARSE_MASK_TEXELS);
        bool is_clear = found.instance == NO_HIT;
        if (leg == far_part || leg == near_part && !is_clear)
            break;

        if (leg == near_part) {
            site = site_near(path.history, level, end, seed);
            ray = ray_to_probe(end, site, seed);
            continue;
        }

        uint slot = is_clear ? use_probe(path.history, site.key, path.round) : NO_PROBE;
        if (slot != NO_PROBE)
            return light_unpack(path.history.at[0].radiance.at[slot * PROBE_RAYS + probe_texel(query.direction)]);
        ray = query;
        ray.reach_m = ENDLESS_M;
    }
    if (found.instance == NO_HIT)
        return ray_light(vec3(0), vec3(0), 1, 0);
    return light_hit(path, glance_at(path.world, ray, found), -ray.direction, seed);
}
