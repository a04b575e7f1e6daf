#version 460
// Sums the samples of each point of the grid.
#include "gpu/prelude.glsl"

#include "features/gi/grid.glsl"
#include "features/gi/probes.glsl"
#include "shading/sky.glsl"

// The sky is weighed by how bright it is that way, beside its mean. It is blurred, so that a bright cloud adds little
// noise.
gathered_light weigh_ray(ray_light found, vec3 direction, vec3 normal, gpu_sky sky)
{
    const float least_cosine = 0.3;
    const float sky_roughness = 0.4;
    vec3 bounced = found.first + found.later;
    vec3 whole_sky = sky_ambient(sky, normal);
    vec3 own_sky = sky_reflection(sky, direction, sky_roughness);
    float sky_weight = luminance(whole_sky) > 0 ? luminance(own_sky) / luminance(whole_sky) : 1;
    vec3 sideways = direction - normal * dot(direction, normal);
    return gathered_light(bounced + found.sky * (own_sky - whole_sky * sky_weight), found.sky * sky_weight,
                          luminance(bounced) * sideways / max(dot(direction, normal), least_cosine), sky_weight, 0, 0);
}

void main()
{
    uvec2 place = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(place, ROUND.size)))
        return;

    uint index = grid_index(ivec2(place), ROUND.size);
    gather_point point = own_grid().points.at[index];
    uint tiles = gl_NumWorkGroups.x * gl_NumWorkGroups.y;
    uint first_group = own_history().at[0].group_count + params.kind * ROUND.ray_count * tiles +
                       gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    gathered_light sum = NO_LIGHT;
    float alarm = 0;
    for (uint i = 0; i < ROUND.ray_count && point_frames(point) > 0; i++) {
        gi_sample_pointer taken =
            SKIP(gi_sample, ROUND.samples, group_samples(first_group + i * tiles) + gl_LocalInvocationIndex);
        ray_light found = light_unpack(taken.at[0].light);
        vec3 direction = direction_from_octahedral(unpackSnorm2x16(taken.at[0].direction));
        light_add(sum, weigh_ray(found, direction, point_normal(point), ROUND.lighting.at[0].sky),
                  1.0 / ROUND.ray_count);
        alarm += found.alarm / ROUND.ray_count;
    }

    gpu_view view = ROUND.views.at[gl_WorkGroupID.z];
    sum.open = openness_at(view, grid_pixel(view, place));
    params.result.at[view_start() + index] = sum;
    own_grid().points.at[index] =
        make_point(point.position, point_normal(point), alarm * MOST_DRIFT, point_frames(point));
}
