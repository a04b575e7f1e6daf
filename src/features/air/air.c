#include "features/air/air.h"

#include "features/air/air_pass_shared.h"

extern const gpu_shader shader_air;

void air_apply(graph *frame, const air_job *job, graph_image color)
{
    if (!job->light->air.is_seen)
        return;

    graph_pass *pass = graph_compute_variant(frame, &shader_air, job->seen.samples > 1 ? AIR_MULTISAMPLED : 0);
    graph_read_buffer(pass, job->exposures);
    GRAPH_DISPATCH(pass, job->views.size, air_params, .views = job->views.views,
                   .lighting = lighting_bind(frame, pass, job->light),
                   .pixels = graph_read_buffer(pass, job->seen.pixels), .view_count = job->views.size.z,
                   .samples = job->seen.samples, .depth = graph_sample(pass, job->surfaces.depth),
                   .color = graph_write(pass, color), .is_exposed = job->exposures.resource != NULL);
}
