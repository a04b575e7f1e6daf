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
    return XXH3_64bits_withSeed(&world->sky.light.sky, sizeof(gpu_sky), signature);
}

graph_image trace_surfaces(const stage *at, const still_sample *still, water_layer *water, gbuffer surfaces)
{
    const world_frame *world = at->world;
    path_member *members = graph_scratch(at->frame, at->batch.count, sizeof *members);
    if (!members)
        return (graph_image){0};
    for (uint32_t i = 0; i < at->batch.count; i++) {
        ql_view *view = at->batch.views[i];
        members[i] = (path_member){&view->paths, signature_of(at, &at->prepared->shapes[i]), !view->is_metered};
    }

    graph_section(at->frame, "paths");
    const lighting light = {&world->suns, world->sky.light, .reflectance_table = world->reflectance_table,
                            .is_for_display = still->aov == QL_AOV_DISPLAY};
    const water_light on_water = {&light, surfaces, .exposures = still->is_still ? (graph_buffer){0} : world->exposures,
                                  still->number};
    const paths_job job = {world->scene.source,
                           &world->rays[RAYS_FULL],
                           &light,
                           at->prepared->views,
                           members,
                           at->settings->gi.paths,
                           world->exposures,
                           still->is_still,
                           surfaces,
                           water_resolve(at->frame, water, &on_water)};
    const exposure_settings exposure = stage_exposure(at);
    if (at->prepared->has_cut && still->aov == QL_AOV_DISPLAY)
        exposure_meter(at->frame, &exposure, job.views, paths_preview(at->frame, &job), world->exposures);
    graph_image color = paths_trace(at->frame, &job);
    water_surround(at->frame, water, &on_water, color);
    return color;
}
