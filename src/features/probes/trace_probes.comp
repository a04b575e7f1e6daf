#version 460
// Traces some tiles of each probe that is being captured. The rays are the same each time, so that a new capture of an
// unchanged scene is the same as the last.
#include "gpu/prelude.glsl"

#include "features/probes/capture.glsl"
#include "scene/rays/ray_follow.glsl"

layout(local_size_x = CAPTURE_TILE, local_size_y = CAPTURE_TILE) in;

// Backs are culled, so that a probe that stands inside a solid sees out of it.
ray_query texel_ray(probe_capture capture, uvec2 texel)
{
    return ray_query(vec3(0), map_direction(texel + 0.5, capture.side), ENDLESS_M, RAY_PASSES_GLASS | RAY_CULLS_BACKS,
                     hash(texel.x | texel.y << 16), vec3(0));
}

// It reaches nowhere if the patch is sky.
ray_query gathering_ray(probe_capture capture, uint index)
{
    const float lift = 0.002;
    uint number = index % PATCH_COUNT;
    uvec2 texel = patch_texel(capture.side, number);
    captured_hit start = hit_at(capture, texel);
    vec3 normal = hit_normal(start);
    vec3 origin = (map_direction(texel + 0.5, capture.side) * (1 - lift) + normal * lift) / max(start.nearness, 1e-20);
    return ray_query(origin, cosine_direction(normal, sobol_point(index / PATCH_COUNT, hash(number + 1))),
                     start.nearness > 0 ? ENDLESS_M : 0, RAY_PASSES_GLASS, hash(index), vec3(0));
}

void main()
{
    const float sky_roughness = 0.4;
    probe_capture capture = params.captures.at[gl_WorkGroupID.z];
    if (gl_WorkGroupID.x >= capture.tile_count)
        return;

    uint tile = capture.first_tile + gl_WorkGroupID.x;
    uint tiles_across = capture.side / CAPTURE_TILE;
    uvec2 texel = uvec2(tile % tiles_across, tile / tiles_across) * CAPTURE_TILE + gl_LocalInvocationID.xy;
    bool gathers = params.gathers != 0;
    uint index =
        gathers ? tile * CAPTURE_TILE * CAPTURE_TILE + gl_LocalInvocationIndex : texel.y * capture.side + texel.x;
    ray_query query = gathers ? gathering_ray(capture, index) : texel_ray(capture, texel);

    gpu_lighting light = params.lighting.at[0];
    followed_ray met =
        follow_ray(tracer(params.rays, capture.cell, capture.offset, capture.hidden_layers), light, query);
    captured_hit hit;
    if (met.distance_m == ENDLESS_M) {
        hit = hit_pack(sky_reflection(light.sky, query.direction, sky_roughness), vec3(0), -query.direction, 0);
    } else {
        // A polished metal shows little of a sun or lamp, but still sends its light on.
        vec3 direct = met.direct * (gathers ? 1 : 1 - met.seen.polish);
        hit = hit_pack(met.seen.emission + direct, met.seen.albedo, met.seen.place.normal, 1 / met.distance_m);
        uvec2 place = min(uvec2(map_place(met.seen.place.position + 1e-20, PATCHES_ACROSS)), PATCHES_ACROSS - 1);
        hit.albedo |= place.y * PATCHES_ACROSS + place.x << 24;
    }

    if (gathers)
        capture.gathered.at[index] = hit;
    else
        capture.hits.at[index] = hit;
}
