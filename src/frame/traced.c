// The middle of the frame, for gi.mode=traced.
#include "frame/stage.h"

static uint64_t signature_of(const stage *at, const view_shape *shape)
{
    const world_frame *world = at->world;
    const water_set *waters = &at->batch.views[0]->world->waters;
    const double facts[] = {shape->position.x,    shape->position.y,
                            shape->position.z,    shape->forward.x,
                            shape->forward.y,     shape->forward.z,
                            shape->right.x,       shape->right.y,
                            shape->right.z,       shape->focal_px,
                            shape->size.x,        shape->size.y,
                            shape->hidden_layers, (double)world->scene.source->edit_count,
                            waters->edit_count,   waters->bodies.count > 0 ? world->scene.source->time_s : 0};
    uint64_t signature = XXH3_64bits(facts, sizeof facts);
    signature = XXH3_64bits_withSeed(world->suns.suns, world->suns.count * sizeof(gpu_sun), signature);
    const ql_world *source = at->batch.views[0]->world;
    ql_point blown_m = source->fog_volumes.slots.count > 0 ? wind_blown_m(&source->contents) : (ql_point){0};
    signature = XXH3_64bits_withSeed(&blown_m, sizeof blown_m,
                                     signature + source->fog_edits + source->contents.weather.signature);
    signature = XXH3_64bits_withSeed(&source->settings.fog, sizeof source->settings.fog, signature);
    return XXH3_64bits_withSeed(&world->sky.light.sky, sizeof(gpu_sky), signature);
}

graph_image trace_surfaces(const stage *at, paths_job job)
{
    path_member *members = graph_scratch(at->frame, at->batch.count, sizeof *members);
    if (!members)
        return (graph_image){0};
    for (uint32_t i = 0; i < at->batch.count; i++) {
        ql_view *view = at->batch.views[i];
        members[i] = (path_member){&view->paths, signature_of(at, &at->prepared->shapes[i]), !view->is_metered};
    }

    graph_section(at->frame, "paths");
    job.members = members;
    return paths_trace(at->frame, &job);
}
