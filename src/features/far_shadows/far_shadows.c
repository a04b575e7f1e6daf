#include "features/far_shadows/far_shadows.h"

#include "features/far_shadows/far_shadows_shared.h"

extern const gpu_shader shader_far_shadows;

void far_shadows_trace(graph *frame, const far_shadows_job *job, graph_image sun_mask)
{
    const sun_list *suns = job->light->suns;
    const shadow_set *shadows = &job->light->shadows;
    const tree_frame *space = &job->scene->space;
    uint3 size = job->views.size;
    uint3 quads = {divide_up(size.x, FAR_QUAD_PX), divide_up(size.y, FAR_QUAD_PX), size.z};
    for (uint32_t sun = job->skips_first_sun; shadows->cascades_fall_short && sun < suns->shadowed_count; sun++) {
        graph_pass *pass = graph_compute(frame, &shader_far_shadows);
        graph_read_buffer(pass, space->boxes);
        GRAPH_DISPATCH(pass, quads, far_shadows_params, .scene = scene_bind(pass, job->scene), .tree = space->tables,
                       .nodes = space->nodes, .views = job->views.views, .shadows = shadows->shadows.views,
                       .sun = graph_constants(frame, &suns->suns[sun], sizeof(gpu_sun)),
                       .node_count = space->node_count, .sun_index = sun,
                       .depth = graph_sample(pass, job->surfaces.depth),
                       .normals = graph_sample(pass, job->surfaces.normals),
                       .material = graph_sample(pass, job->surfaces.material), .sun_mask = graph_sample(pass, sun_mask),
                       .result = graph_write(pass, sun_mask));
    }
}
