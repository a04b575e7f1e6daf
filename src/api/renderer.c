// qianli/renderer.h
#include "api/checks.h"
#include "frame/frame.h"

#include <qianli/world.h>
#include <stdio.h>

int ql_devices_list(ql_device_info *devices, int capacity, ql_error *error)
{
    return capacity <= 0 || NEED(devices, error) ? gpu_list_devices(devices, MAX(capacity, 0), error) : -1;
}

static bool start(ql_renderer *renderer, const ql_renderer_desc *desc, ql_error *error)
{
    renderer->log = (logger){desc->log, desc->log_user};
    char *folder = renderer->store.folder;
    if (desc->cache_directory ? snprintf(folder, PATH_BYTES, "%s", desc->cache_directory) >= PATH_BYTES
                              : !system_cache_folder(folder))
        folder[0] = '\0';

    renderer->workers = jobs_create();
    if (!renderer->workers)
        return fail_memory(error);

    renderer->device = gpu_create(
        &(gpu_desc){desc->device, desc->validate, &renderer->log, &renderer->store, renderer->workers}, error);
    if (!renderer->device)
        return false;

    library_init(&renderer->assets, renderer->device);
    renderer->frame = graph_create(renderer->device, desc->validate);
    return renderer->frame || fail_memory(error);
}

ql_renderer *ql_renderer_create(const ql_renderer_desc *desc, ql_error *error)
{
    ql_renderer *renderer = calloc(1, sizeof *renderer);
    if (renderer ? start(renderer, desc ? desc : &(ql_renderer_desc){0}, error) : fail_memory(error))
        return renderer;

    ql_renderer_destroy(renderer);
    return NULL;
}

void ql_renderer_destroy(ql_renderer *renderer)
{
    if (!renderer)
        return;

    while (renderer->worlds.count > 0)
        ql_world_destroy(renderer->worlds.items[renderer->worlds.count - 1]);
    ARRAY_FREE(renderer->worlds);

    gpu_bitmap_destroy(renderer->device, renderer->reflectance.bitmap);
    library_free(&renderer->assets);
    graph_destroy(renderer->frame);
    gpu_destroy(renderer->device);
    jobs_destroy(renderer->workers);
    free(renderer);
}

const ql_device_info *ql_renderer_device(const ql_renderer *renderer)
{
    return renderer ? gpu_info(renderer->device) : NULL;
}

bool ql_renderer_check(ql_renderer *renderer, ql_error *error)
{
    if (!NEED(renderer, error))
        return false;

    bool healthy = error_forward(&renderer->kept, error);
    renderer->kept.status = QL_OK;
    return healthy;
}

bool ql_renderer_draw(ql_renderer *renderer, ql_error *error)
{
    return NEED(renderer, error) && frame_draw_all(renderer, error);
}

bool ql_renderer_wait(ql_renderer *renderer, ql_error *error)
{
    return NEED(renderer, error) && graph_wait(renderer->frame, error);
}

ql_stats ql_renderer_stats(const ql_renderer *renderer)
{
    return renderer ? graph_stats(renderer->frame) : (ql_stats){0};
}
