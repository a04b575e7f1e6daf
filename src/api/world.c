// qianli/world.h
#include "api/worlds/catalog.h"

ql_world *ql_world_create(ql_renderer *renderer, const ql_world_desc *desc)
{
    if (!renderer)
        return NULL;

    ql_world *world = memory_zeroed(1, sizeof *world);
    if (!world || !ARRAY_PUSH(renderer->worlds, world)) {
        memory_free(world);
        report_memory(renderer, __func__);
        return NULL;
    }

    world->renderer = renderer;
    world->camera_paths.item_size = sizeof(ql_camera_path_desc);
    scene_init(&world->contents, &renderer->assets);
    settings_reset(all_settings(), &world->settings, sizeof world->settings);
    ql_world_set_time(world, desc ? desc->time_s : 0);
    return world;
}

void ql_world_destroy(ql_world *world)
{
    if (!world)
        return;

    ql_renderer *renderer = world->renderer;
    for (uint32_t i = renderer->worlds.count; i-- > 0;)
        if (renderer->worlds.items[i] == world)
            ARRAY_SWAP_REMOVE(renderer->worlds, i);

    while (world->views.count > 0)
        ql_view_destroy(world->views.items[world->views.count - 1]);
    ARRAY_FREE(world->views);
    catalog_free(world);
    for (uint32_t i = 0; i < world->camera_paths.slots.count; i++)
        if (pool_is_live(&world->camera_paths, i))
            ql_camera_path_destroy(world, (ql_camera_path){pool_id(&world->camera_paths, i)});
    pool_free(&world->camera_paths);
    sky_free(&world->sky, &renderer->assets);
    clouds_free(&world->clouds, renderer->device);
    pool_free(&world->fog_volumes);
    probes_free(&world->probes, renderer->device);
    bake_free(&world->bake, renderer->device);
    waters_free(&world->waters, renderer->device);
    coats_free(&world->coats, &renderer->assets);
    weather_free(&world->weather, renderer->device);
    emitters_free(&world->emitters, &world->contents);
    lut_shelf_free(&world->luts, renderer->device);
    lines_free(&world->lines);
    streamed_regions_free(world);
    scene_free(&world->contents);
    stream_forget_dropped(renderer);
    memory_free(world);
}

void ql_world_advance(ql_world *world, double seconds)
{
    if (world && REQUIRE(world->renderer, isfinite(seconds), "the step is NaN or infinite"))
        world->contents.time_s += seconds;
}

void ql_world_set_time(ql_world *world, double time_s)
{
    if (world && REQUIRE(world->renderer, isfinite(time_s), "the time is NaN or infinite"))
        world->contents.time_s = time_s;
}

ql_bounds ql_world_bounds(ql_world *world)
{
    if (!world)
        return bounds_empty();

    scene_tighten_bounds(&world->contents);
    ql_bounds bounds = stream_dormant_bounds(world, NO_INDEX);
    bounds_add(&bounds, &world->contents.bounds);
    return bounds;
}
