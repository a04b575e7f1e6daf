#include "features/diffusion/diffusion.h"

#include "features/diffusion/diffusion_shared.h"

extern const gpu_shader shader_diffusion;

graph_buffer diffusion_begin(graph *frame, const scene *world, view_array views)
{
    if (world->assets->skin_material_count == 0 || world->census.instances[MATERIAL_RICH] == 0)
        return (graph_buffer){0};

    uint64_t bytes = (uint64_t)views.size.x * views.size.y * views.size.z * sizeof(skin_pixel);
    graph_buffer skin = graph_buffer_create(frame, "skin", bytes);
    graph_clear_buffer(frame, skin, bytes);
    return skin;
}

void diffusion_apply(graph *frame, const diffusion_settings *settings, view_array views, graph_buffer skin,
                     uint32_t sample_number, graph_image color)
{
    if (!skin.resource || settings->taps == 0)
        return;

    graph_pass *pass = graph_compute(frame, &shader_diffusion);
    GRAPH_DISPATCH(pass, views.size, diffusion_params, views.views, graph_read_buffer(pass, skin),
                   graph_sample(pass, color), graph_write(pass, color), (uint32_t)settings->taps, sample_number);
}
