#include "features/air/air.h"

#include "features/air/air_pass_shared.h"

extern const gpu_shader shader_air, shader_air_tiles;

graph_image air_find_tiles(graph *frame, view_array views, graph_image depth)
{
    uint3 size = {divide_up(views.size.x, AIR_TILE_PX), divide_up(views.size.y, AIR_TILE_PX), views.size.z};
    graph_image tiles = graph_image_create(frame, "air_tiles", (gpu_bitmap_desc){GPU_RG32UI, .size = size});
    graph_pass *pass = graph_compute(frame, &shader_air_tiles);
    GRAPH_DISPATCH(pass, size, air_tiles_params, .size = {views.size.x, views.size.y},
                   .depth = graph_sample(pass, depth), .result = graph_write(pass, tiles));
    return tiles;
}

void air_apply(graph *frame, const air_job *job, graph_image color)
{
    if (!job->light->air.is_seen)
        return;

    // Haze alone stands in while the whole is compiled.
    uint32_t variant = job->seen.samples > 1 ? AIR_MULTISAMPLED : 0;
    if (job->light->air.is_only_haze || !graph_is_ready(frame, (gpu_pipeline_desc){&shader_air, .variant = variant}))
        variant |= AIR_ONLY_HAZE;
    if (!graph_is_ready(frame, (gpu_pipeline_desc){&shader_air, .variant = variant}))
        return;

    graph_pass *pass = graph_compute_variant(frame, &shader_air, variant);
    graph_read_buffer(pass, job->exposures);
    GRAPH_DISPATCH(pass, job->views.size, air_params, .views = job->views.views,
                   .lighting = lighting_bind(frame, pass, job->light),
                   .pixels = graph_read_buffer(pass, job->seen.pixels), .view_count = job->views.size.z,
                   .samples = job->seen.samples, .depth = graph_sample(pass, job->surfaces.depth),
                   .color = graph_write(pass, color), .is_exposed = job->exposures.resource != NULL);
}
