#version 460
// Follows one path from each sample, and adds it to the sample's means. Suns and lamps are left out at the sample
// itself, since shading adds those.
#include "gpu/prelude.glsl"

#include "features/bake/making_shared.h"
#include "scene/rays/ray_path.glsl"

layout(local_size_x = MAKING_THREADS) in;
PARAMETERS(sampling_params);

sampled_light follow_path(bake_sample point)
{
    const float least_cosine = 0.15; // The exact derivative has no finite variance.
    const float brightest = 1e12;
    gpu_view view = params.view.at[0];
    gpu_lighting light = params.lighting.at[0];
    tracer world = tracer_open(params.rays, view);

    // A smooth normal may send it into its own triangle, which mirrors it.
    vec3 direction = cosine_direction(point.normal, sobol_point(params.path, point.seed));
    direction -= point.face_normal * (2 * min(dot(direction, point.face_normal), 0));
    ray_query query = ray_query((point.position - REGION_TEXELS / 2) * params.texel_m, direction, ENDLESS_M, 0,
                                hash(point.seed + params.path), vec3(0));
    path walk = path(query, vec3(0), vec3(1), point.step * params.texel_m / 2, SCATTERED_SPREAD, true, false, 0,
                     params.path, point.seed);

    float sky = 0;
    for (uint bounce = 0; bounce < MOST_BOUNCES; bounce++) {
        meeting met;
        ray_hit found = trace(world, walk.ray, ALL_TEXELS);
        if (found.instance == NO_HIT) {
            add_sky(walk, light, view);
            sky = float(bounce == 0);
            break;
        }
        if (!open_surface(walk, world, light, view, found, false, met) ||
            !leave_surface(walk, world, light, met, false))
            break;
    }

    vec3 radiance = clamp(finite_or_zero(vec4(walk.radiance, 0)).rgb, 0, brightest);
    vec3 lean = direction * (luminance(radiance) / max(dot(direction, point.normal), least_cosine));
    return sampled_light(radiance, dot(radiance, vec3(1)), lean, sky, direction * sky, 0);
}

void main()
{
    uint index = gl_GlobalInvocationID.x;
    if (index >= params.count)
        return;

    sampled_light found = sampled_light(vec3(0), 0, vec3(0), 0, vec3(0), 0);
    if (params.samples.at[index].is_enclosed == 0)
        found = follow_path(params.samples.at[index]);

    if (params.path > 0) {
        sampled_light mean = params.means.at[index];
        float share = 1.0 / (params.path + 1);
        found = sampled_light(mix(mean.light, found.light, share),
                              mix(mean.early, found.early, params.path < params.path_count / 2 ? share : 0),
                              mix(mean.lean, found.lean, share), mix(mean.sky, found.sky, share),
                              mix(mean.bend, found.bend, share), 0);
    }
    params.results.at[index] = found;
}
