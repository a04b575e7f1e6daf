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
    signature = XXH3_64bits_withSeed(&blown_m, sizeof blown_m, signature + source->fog_edits);
    signature = XXH3_64bits_withSeed(&source->settings.fog, sizeof source->settings.fog, signature);
    return XXH3_64bits_withSeed(&world->sky.light.sky, sizeof(gpu_sky), signature);
}

<<<<<<< HEAD
graph_image trace_surfaces(const stage *at, const still_sample *still, water_layer *water, gbuffer surfaces)
=======
static paths_job open_paths(const stage *at, const still_sample *still, const lighting *light)
>>>>>>> 6377764 (Add volumetric clouds, lit fog and its volumes, the moon, stars and sky layers)
{
    const world_frame *world = at->world;
    graph_section(at->frame, "paths");
    return (paths_job){world->scene.source,    &world->rays[RAYS_FULL], light,          at->prepared->views, NULL,
                       at->settings->gi.paths, world->exposures,        still->is_still};
}

void meter_paths(const stage *at, const still_sample *still, const lighting *light)
{
    const exposure_settings exposure = still->aov == QL_AOV_RADIANCE ? (exposure_settings){0} : stage_exposure(at);
    const paths_job job = open_paths(at, still, light);
    exposure_meter(at->frame, &exposure, job.views, paths_preview(at->frame, &job), at->world->exposures);
}

graph_image trace_surfaces(const stage *at, const still_sample *still, const lighting *light)
{
    path_member *members = graph_scratch(at->frame, at->batch.count, sizeof *members);
    if (!members)
        return (graph_image){0};
    for (uint32_t i = 0; i < at->batch.count; i++) {
        ql_view *view = at->batch.views[i];
        members[i] = (path_member){&view->paths, signature_of(at, &at->prepared->shapes[i]), !view->is_metered};
    }

<<<<<<< HEAD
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
=======
    paths_job job = open_paths(at, still, light);
    job.members = members;
    return paths_trace(at->frame, &job);
>>>>>>> 6377764 (Add volumetric clouds, lit fog and its volumes, the moon, stars and sky layers)
}
