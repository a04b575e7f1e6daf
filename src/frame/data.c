// Pictures of data: what is solid, then water, and then fur.
#include "frame/stage.h"

static graph_image without_fur(const stage *at, const resolve_job *seen, const water_layer *water, ql_aov aov)
{
    graph_image picture = resolve_aov(at->frame, seen, aov, &at->settings->aov);
    water_show(at->frame, water, aov, at->settings->aov.id == 0, picture);
    return picture;
}

void read_data(const stage *at, const resolve_job *seen, const gpu_buffer *data)
{
    water_layer water = draw_water(at, seen);
    graph_section(at->frame, "resolve");
    const fur_job fur = {&at->settings->fur, &at->batch.views[0]->world->coats, &at->world->scene, seen->views,
                         .shapes = at->prepared->shapes};
    bool has_fur = fur.coats->coats.count > 0;
    graph_image depth_m = has_fur ? without_fur(at, seen, &water, QL_AOV_DEPTH) : (graph_image){0};
    for (ql_aov aov = QL_AOV_DEPTH; (uint32_t)aov < AOV_COUNT; aov++) {
        if (!data[aov].mapped)
            continue;

        graph_image picture = without_fur(at, seen, &water, aov);
        if (has_fur)
            fur_show(at->frame, &fur, aov, at->settings->aov.id, depth_m, picture);
        graph_read_back(at->frame, picture, &data[aov]);
    }
}
