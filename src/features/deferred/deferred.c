// The deferred shading pass.
#include "features/deferred/deferred.h"

#include "features/deferred/deferred_shared.h"

extern const gpu_shader shader_shade;

graph_image deferred_shade(graph *frame, const deferred_job *job)
{
    bool is_exposed = job->exposures.resource != NULL;
    uint3 size = job->size;
    graph_image color = lit_picture_create(frame, size, job->exposures);

    uint32_t variant = (job->chiefs.resource ? SHADE_CHIEFS : 0) |
                       (job->light->has_other_models ? SHADE_OTHER_MODELS : 0) |
                       (job->light->probes.views ? SHADE_PROBES : 0);
    if (job->light->shadows.has_lamps)
        variant |= SHADE_LAMP_SHADOWS | lighting_filter(job->light) << SHADE_FILTER_SHIFT;
    graph_pass *pass = graph_compute_variant(frame, &shader_shade, variant);
    graph_read_buffer(pass, job->exposures);
    GRAPH_DISPATCH(
        pass, size, shade_params, .views = job->views.views, .lighting = lighting_bind(frame, pass, job->light),
        .depth = graph_sample(pass, job->surfaces.depth), .normals = graph_sample(pass, job->surfaces.normals),
        .material = graph_sample(pass, job->surfaces.material), .sun_mask = graph_sample(pass, job->sun_mask),
        .result = graph_write(pass, color), .chiefs = graph_write(pass, job->chiefs), .size = {size.x, size.y},
        .stride_px = {{(float)job->views.size.x / (float)size.x, (float)job->views.size.y / (float)size.y}},
        .is_exposed = is_exposed);
    return color;
}
