// The pass that composes the window.
#include "features/compose/compose.h"

#include "features/compose/compose_shared.h"

extern const gpu_shader shader_compose;

void compose_views(graph *frame, const composed_view *views, uint32_t count, graph_image result)
{
    gpu_pane *panes;
    gpu_address address = graph_constants_mapped(frame, count * sizeof *panes, (void **)&panes);
    graph_pass *pass = graph_compute(frame, &shader_compose);
    for (uint32_t i = 0; panes && i < count; i++) {
        uint3 size = graph_size(views[i].picture);
        panes[i] = (gpu_pane){views[i].corner_px, {size.x, size.y}, graph_sample(pass, views[i].picture)};
    }

    uint3 size = graph_size(result);
    GRAPH_DISPATCH(pass, size, compose_params, .panes = address, .size = {size.x, size.y}, .pane_count = count,
                   .result = graph_write(pass, result));
}
