#include "features/sky/layers.h"

#include <xxhash.h>

static gpu_sky_layer describe_layer(const sky_layer *layer, const library *assets, double time_s, float turn_radians)
{
    const ql_sky_layer_desc *desc = &layer->desc;
    const gpu_bitmap *bitmap = ((const library_texture *)pool_at(&assets->textures, layer->texture))->bitmap;
    uint3 size = gpu_bitmap_describe(bitmap).size;
    float per_height = 1 / glm_rad(desc->height_degrees > 0 ? desc->height_degrees : 30);
    float per_width = desc->kind == QL_SKY_BAND ? (float)MAX(desc->repeats, 1) / (2 * GLM_PIf)
                                                : per_height * (float)size.y / (float)size.x;

    // A picture that does not tile or scroll must not take colour from its far edge.
    bool tiles = desc->kind == QL_SKY_CEILING;
    const gpu_sampler_desc sampler = {
        .wrap_u = desc->kind != QL_SKY_SPRITE || desc->scroll_per_s.x != 0 ? GPU_WRAP_REPEAT : GPU_WRAP_CLAMP,
        .wrap_v = tiles || desc->scroll_per_s.y != 0 ? GPU_WRAP_REPEAT : GPU_WRAP_CLAMP};

    float bearing = glm_rad(desc->bearing_degrees) - turn_radians;
    float tilt = desc->kind == QL_SKY_SPRITE ? glm_rad(desc->elevation_degrees) : 0;
    float3 right = {{cosf(bearing), 0, sinf(bearing)}};
    float3 forward = {{sinf(bearing) * cosf(tilt), sinf(tilt), -cosf(bearing) * cosf(tilt)}};
    float4 tint = color_or_white(desc->tint);
    return (gpu_sky_layer){
        .tint = {{MAX(tint.r, desc->tint.r), MAX(tint.g, desc->tint.g), MAX(tint.b, desc->tint.b),
                  tint.a}}, // It may pass 1.
        .axes = {right, glms_vec3_cross(right, forward), forward},
        .scale = {{per_width, per_height}},
        .scrolled = {{(float)fmod(desc->scroll_per_s.x * time_s, 1), (float)fmod(desc->scroll_per_s.y * time_s, 1)}},
        .elevation = glm_rad(desc->elevation_degrees),
        .kind = desc->kind,
        .is_additive = desc->additive,
        .picture = gpu_bitmap_slot(bitmap),
        .picture_sampler = gpu_sampler(assets->device, &sampler)};
}

gpu_sky_layers sky_layers_upload(graph *frame, const pool *layers, const library *assets, double time_s,
                                 float turn_radians, uint64_t *key)
{
    const sky_layer *sorted[MOST_SKY_LAYERS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < layers->slots.count; i++) {
        const sky_layer *layer = pool_at(layers, i);
        if (!pool_is_live(layers, i))
            continue;

        uint32_t place = count++;
        for (; place > 0 && layer->desc.order < sorted[place - 1]->desc.order; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = layer;
    }
    *key = 0;
    if (count == 0)
        return (gpu_sky_layers){0};

    gpu_sky_layer described[MOST_SKY_LAYERS];
    for (uint32_t i = 0; i < count; i++)
        described[i] = describe_layer(sorted[i], assets, time_s, turn_radians);
    *key = XXH3_64bits(described, count * sizeof *described);
    return (gpu_sky_layers){graph_constants(frame, described, count * sizeof *described), .count = count};
}
