#include "features/fog/volumes.h"

#include <stdlib.h>

static float3 half_size_m(const ql_fog_desc *desc)
{
    const float default_size_m = 10;
    return glms_vec3_scale(desc->size_m.x > 0 ? float3_from(desc->size_m) : glms_vec3_broadcast(default_size_m), 0.5f);
}

static gpu_fog_volume describe_volume(const ql_fog_desc *desc, float3 centre, float radius_m, ql_point blown_m)
{
    const float wind_share = 0.25f; // Air by the ground is slow.
    const double noise_period = 256;
    float3 half_m = half_size_m(desc);
    float4 color = color_or_white((ql_rgba){desc->color.r, desc->color.g, desc->color.b, 0});
    float wisps_per_m = 1 / (desc->wisp_m > 0 ? desc->wisp_m : glms_vec3_max(half_m) / 4);
    double drift_per_m = wind_share * wisps_per_m;
    gpu_fog_volume volume = {
        .centre = centre,
        .radius_m = radius_m,
        .albedo = glms_vec3_clamp(glms_vec3(color), 0, 1),
        .emission = {{MAX(desc->emission.r, 0), MAX(desc->emission.g, 0), MAX(desc->emission.b, 0)}},
        .density = or_default(desc->density, 0.1f),
        .softness = CLAMP(or_default(desc->softness, 0.5f), 1e-6f, 1),
        .falloff = desc->height_falloff * half_m.y,
        .wisps = desc->wisps,
        .wisps_per_m = wisps_per_m,
        .wisp_drift = {{(float)fmod(blown_m.x * drift_per_m, noise_period), 0,
                        (float)fmod(blown_m.z * drift_per_m, noise_period)}},
        .is_round = desc->round};

    mat3s axes = rotation_matrix(desc->rotation);
    for (int i = 0; i < 3; i++)
        volume.axes[i] = glms_vec3_divs(axes.col[i], half_m.raw[i]);
    return volume;
}

static int compare_nearness(const void *first, const void *second)
{
    float apart = glms_vec3_norm2(((const gpu_fog_volume *)first)->centre) -
                  glms_vec3_norm2(((const gpu_fog_volume *)second)->centre);
    return (apart > 0) - (apart < 0);
}

seen_volumes fog_volumes_seen(graph *frame, const pool *volumes, const view_shape *shape, ql_point blown_m)
{
    seen_volumes seen = {0};
    gpu_fog_volume *items = volumes->slots.count > 0 ? graph_scratch(frame, volumes->slots.count, sizeof *items) : NULL;
    if (!items)
        return seen;

    for (uint32_t i = 0; i < volumes->slots.count; i++) {
        const ql_fog_desc *desc = pool_at(volumes, i);
        float3 centre = point_offset(desc->centre, shape->position);
        float radius_m = desc->round ? glms_vec3_max(half_size_m(desc)) : glms_vec3_norm(half_size_m(desc));
        if (!pool_is_live(volumes, i) || desc->density < 0 || glms_vec3_norm(centre) - radius_m > FARTHEST_FOG_M)
            continue;

        seen.reach_m = MAX(seen.reach_m, glms_vec3_norm(centre) + radius_m);
        if (view_sees_sphere(shape, centre, radius_m))
            items[seen.count++] = describe_volume(desc, centre, radius_m, blown_m);
    }
    if (seen.count > 0) {
        qsort(items, seen.count, sizeof *items, compare_nearness);
        seen.items = graph_constants(frame, items, seen.count * sizeof *items);
    }
    return seen;
}
