// What the host draws over a finished picture.
#include "features/outlines/outlines.h"
#include "frame/stage.h"
#include "frame/window.h"

static void outline(const stage *at, const outlines_job *job)
{
    graph_section(at->frame, "outlines");
    outlines_plan plan = outlines_prepare(at->frame, job);
    if (plan.views.size.z == 0)
        return;

    // Compute draws it all, since attachments would be made anew whenever the rectangle changed.
    geometry_job objects = geometry_of(at, plan.views, &at->renderer->outline_demand);
    objects.split = (raster_split){LARGEST_SMALL_PX, false};
    objects.error_px *= (float)plan.samples_across;
    outlines_paint(at->frame, job, &plan, geometry_draw(at->frame, &objects));
}

void annotate(const stage *at, gbuffer surfaces, const graph_image *memories)
{
    const graph_image *pictures = at->prepared->pictures;
    float *densities = graph_scratch(at->frame, at->batch.count, sizeof *densities);
    if (!densities)
        return;
    for (uint32_t i = 0; i < at->batch.count; i++)
        densities[i] = view_screen(at->batch.views[i]).pixels_per_point;

    if (at->world->scene.source->outlines.count > 0)
        outline(at, &(outlines_job){&at->world->scene, at->prepared->full_shapes, pictures, densities,
                                    at->prepared->views, surfaces.depth, memories});

    graph_section(at->frame, "overlay");
    lines_paint(at->frame, &(lines_job){&at->batch.views[0]->world->lines, at->prepared->views, surfaces.depth,
                                        pictures, densities});
    for (uint32_t i = 0; i < at->batch.count; i++)
        overlay_paint(at->frame, &at->batch.views[i]->overlay.list, &at->renderer->assets, pictures[i]);
}
