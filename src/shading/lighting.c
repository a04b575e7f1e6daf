// Hands the lighting to a pass.
#include "shading/lighting.h"

#include "shading/reflectance_table_shared.h"

extern const gpu_shader shader_reflectance_table;

gpu_shadows shadows_bind(graph_pass *pass, const shadow_set *set)
{
    for (uint32_t i = 0; i < set->image_count; i++)
        graph_sample(pass, set->images[i]);
    graph_read_buffer(pass, set->tiles);
    return set->shadows;
}

graph_image lit_picture_create(graph *frame, uint3 size, graph_buffer exposures)
{
    return graph_image_create(frame, "color",
                              (gpu_bitmap_desc){exposures.resource ? GPU_RGBA16F : GPU_RGBA32F, .size = size});
}

gpu_address lighting_bind(graph *frame, graph_pass *pass, const lighting *light)
{
    graph_sample(pass, light->sky.backdrop);
    graph_sample(pass, light->sky.reflections);
    graph_sample(pass, light->sky.ambient);
    for (uint32_t i = 0; i < light->air.image_count; i++)
        graph_sample(pass, light->air.images[i]);

    graph_read_buffer(pass, light->lamps.lamps);
    graph_read_buffer(pass, light->lamps.views);
    graph_read_buffer(pass, light->lamps.masks);
    graph_read_buffer(pass, light->lamps.indices);
    graph_read_buffer(pass, light->probes.maps);

    gpu_lighting bound = {.sky = light->sky.sky,
                          .grid = light->lamps.grid,
                          .probes = light->probes.views,
                          .air = light->air.air,
                          .suns = graph_constants(frame, light->suns->suns, light->suns->count * sizeof(gpu_sun)),
                          .shadows = shadows_bind(pass, &light->shadows),
                          .sun_count = light->suns->count,
                          .is_for_display = light->is_for_display,
                          .indirect = light->indirect.resource ? graph_sample(pass, light->indirect) : NO_INDIRECT,
                          .gloss = {graph_write(pass, light->gloss.lobes), graph_write(pass, light->gloss.stand_ins),
                                    .roughest = light->gloss.roughest, light->gloss.roughest},
                          .traced_lamps = graph_sample(pass, light->traced_lamps),
                          .reflectance_table = graph_sample(pass, light->reflectance_table)};
    return graph_constants(frame, &bound, sizeof bound);
}

graph_image reflectance_table_use(graph *frame, reflectance_table *kept)
{
    bool fresh;
    gpu_bitmap_desc desc = {
        .format = GPU_RGBA16F,
        .size = {REFLECTANCE_TABLE_SIZE, REFLECTANCE_TABLE_SIZE, REFLECTANCE_STRENGTHS * REFLECTANCE_BEARINGS}};
    graph_image table = graph_history(frame, "reflectance_table", desc, &kept->bitmap, &fresh);
    if (fresh || kept->failures != graph_failures(frame)) {
        graph_pass *pass = graph_compute(frame, &shader_reflectance_table);
        GRAPH_DISPATCH(pass, desc.size, reflectance_table_params, .table = graph_write(pass, table));
    }
    kept->failures = graph_failures(frame);
    return table;
}
