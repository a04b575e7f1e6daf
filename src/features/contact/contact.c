// The contact shadows' passes. They stand apart from shading, whose light loop has no registers to spare.
#include "features/contact/contact.h"

#include "features/contact/contact_shared.h"

extern const gpu_shader shader_sun_contact, shader_lamp_contact;

static void trace(graph *frame, const gpu_shader *shader, const contact_job *job, graph_image chiefs,
                  graph_image darkened, graph_buffer exposures)
{
    if (!graph_is_ready(frame, (gpu_pipeline_desc){.shader = shader}))
        return;

    graph_pass *pass = graph_compute(frame, shader);
    graph_read_buffer(pass, exposures);
    GRAPH_DISPATCH(pass, job->views.size, contact_params, .views = job->views.views,
                   .lighting = lighting_bind(frame, pass, job->light), .depth = graph_sample(pass, job->surfaces.depth),
                   .normals = graph_sample(pass, job->surfaces.normals),
                   .material = graph_sample(pass, job->surfaces.material), .chiefs = graph_sample(pass, chiefs),
                   .darkened = graph_write(pass, darkened), .is_exposed = exposures.resource != NULL);
}

void contact_shade_suns(graph *frame, const contact_job *job, graph_image sun_mask)
{
    if (sun_mask.resource)
        trace(frame, &shader_sun_contact, job, (graph_image){0}, sun_mask, (graph_buffer){0});
}

void contact_shade_lamps(graph *frame, const contact_job *job, graph_image chiefs, graph_image color,
                         graph_buffer exposures)
{
    if (chiefs.resource)
        trace(frame, &shader_lamp_contact, job, chiefs, color, exposures);
}
