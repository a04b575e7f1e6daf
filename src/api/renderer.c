// qianli/renderer.h
#include "api/checks.h"
#include "frame/frame.h"
#include "frame/user_shaders.h"
#include "frame/window.h"

#include <qianli/world.h>

int ql_devices_list(ql_device_info *devices, int capacity, ql_error *error)
{
    return capacity <= 0 || NEED(devices, error) ? gpu_list_devices(devices, MAX(capacity, 0), error) : -1;
}

static bool wants_compression(const gpu *device, ql_compression choice)
{
    bool gains = gpu_info(device)->kind != QL_DEVICE_CPU;
    return gpu_has_block_formats(device) && (choice == QL_COMPRESSION_AUTO ? gains : choice == QL_COMPRESSION_ON);
}

// Other devices share the system's memory, and some own up to very little of it.
static uint64_t model_budget_bytes(const ql_device_info *device, uint32_t given_mb)
{
    uint64_t default_mb = device->kind == QL_DEVICE_DISCRETE ? device->memory_mb * 3 / 4 : 0;
    return (given_mb ? given_mb : default_mb) << 20U;
}

static bool check_hooks(const ql_renderer_desc *desc, ql_error *error)
{
    const ql_surface *surface = &desc->surface;
    const ql_vulkan_device *host = desc->vulkan;
    const char *fault =
        !desc->files.size != !desc->files.read  ? "file hooks need both `size` and `read`"
        : !surface->create != !surface->measure ? "a surface needs both `create` and `measure`"
        : host && surface->create
            ? "give a surface or a Vulkan device, not both: a host with a device shows the picture itself"
        : host && !(host->instance && host->physical_device && host->device) ? "a handle of the Vulkan device is null"
                                                                             : NULL;
    return !fault || fail(error, QL_ERROR_ARGUMENT, "ql_renderer_create: %s", fault);
}

static bool start(ql_renderer *renderer, const ql_renderer_desc *desc, ql_error *error)
{
    renderer->log = (logger){desc->log, desc->log_user};
    cache_open(&renderer->store, desc->cache_directory, desc->cache_limit_mb);
    if ((uint32_t)desc->texture_compression > QL_COMPRESSION_ON)
        return fail(error, QL_ERROR_ARGUMENT, "ql_renderer_create: %d is not a ql_compression",
                    desc->texture_compression);

    if (!check_hooks(desc, error))
        return false;

    renderer->workers = jobs_create();
    if (!renderer->workers)
        return fail_memory(error);

    renderer->device = gpu_create(&(gpu_desc){desc->device, desc->surface, desc->vulkan, desc->validate, &renderer->log,
                                              &renderer->store, renderer->workers},
                                  error);
    if (!renderer->device)
        return false;

    renderer->imports =
        (importer){renderer->workers,
                   &renderer->store,
                   wants_compression(renderer->device, desc->texture_compression),
                   desc->progress,
                   desc->progress_user,
                   .files = desc->files,
                   .refuses_blocks = !wants_compression(
                       renderer->device, desc->texture_compression ? desc->texture_compression : QL_COMPRESSION_ON)};
    if (desc->files.root) {
        if (desc->files.read || !path_resolve(desc->files.root, renderer->root))
            snprintf(renderer->root, sizeof renderer->root, "%s", desc->files.root);
        renderer->imports.files.root = renderer->root;
    }
    renderer->loader.budget_bytes = model_budget_bytes(gpu_info(renderer->device), desc->model_budget_mb);
    library_init(&renderer->assets, renderer->device);
    user_shaders_init(renderer);
    renderer->queries.item_size = sizeof(query);
    renderer->window = (window_state){desc->surface, .size = {1280, 720, 1, 1}, .overlay.renderer = renderer};
    window_measure(renderer, NULL);
    renderer->frame = graph_create(renderer->device, desc->validate);
    return renderer->frame || fail_memory(error);
}

ql_renderer *ql_renderer_create(const ql_renderer_desc *desc, ql_error *error)
{
    ql_renderer *renderer = memory_zeroed(1, sizeof *renderer);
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
    gpu_bitmap_destroy(renderer->device, renderer->window.picture);
    overlay_free(&renderer->window.overlay.list, &renderer->assets);
    fonts_free(&renderer->fonts);
    loader_free(renderer);
    library_free(&renderer->assets);
    graph_destroy(renderer->frame);
    pool_free(&renderer->queries);
    gpu_destroy(renderer->device);
    jobs_destroy(renderer->workers);
    cache_close(&renderer->store);
    memory_free(renderer);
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
    return NEED(renderer, error) && frame_draw_all(renderer, NULL, error);
}

void ql_renderer_set_offline(ql_renderer *renderer, bool offline)
{
    if (renderer)
        renderer->is_offline = offline;
}

bool ql_renderer_wait(ql_renderer *renderer, ql_error *error)
{
    return NEED(renderer, error) && graph_wait(renderer->frame, error);
}

ql_stats ql_renderer_stats(const ql_renderer *renderer)
{
    return renderer ? graph_stats(renderer->frame) : (ql_stats){0};
}
