// What the host draws over a finished picture.
#include "frame/stage.h"
#include "frame/window.h"

void annotate(const stage *at, gbuffer surfaces)
{
    const graph_image *pictures = at->prepared->pictures;
    float *densities = graph_scratch(at->frame, at->batch.count, sizeof *densities);
    if (!densities)
        return;
    for (uint32_t i = 0; i < at->batch.count; i++)
        densities[i] = view_screen(at->batch.views[i]).pixels_per_point;

    graph_section(at->frame, "overlay");
    lines_paint(at->frame, &(lines_job){&at->batch.views[0]->world->lines, at->prepared->views, surfaces.depth,
                                        pictures, densities});
    for (uint32_t i = 0; i < at->batch.count; i++)
        overlay_paint(at->frame, &at->batch.views[i]->overlay.list, &at->renderer->assets, pictures[i]);
}
