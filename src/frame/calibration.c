// Draws sheets of equal triangles, four deep, through the real raster passes, and times each rasteriser at each size.
#include "frame/calibration.h"

#include <string.h>

enum {
    PATCH_CELLS = 32,
    PATCH_SIDE = PATCH_CELLS + 1,
    LAYERS = 4,
    SMALLEST_EDGE_PX = 2,
    LARGEST_EDGE_PX = 64,
    TIMINGS = 3,
    METHOD = 3, // Part of the cache key: change it when the rasterisers' costs change.
};

typedef struct probe {
    ql_renderer *renderer;
    scene sheets;
    uint32_t side_px;
} probe;

static uint32_t add_patch(library *assets, ql_error *error)
{
    float3 positions[PATCH_SIDE * PATCH_SIDE];
    uint32_t indices[PATCH_CELLS * PATCH_CELLS * 6];
    uint32_t count = 0;
    for (uint32_t y = 0; y < PATCH_SIDE; y++) {
        for (uint32_t x = 0; x < PATCH_SIDE; x++) {
            uint32_t at = y * PATCH_SIDE + x;
            const uint32_t cell[] = {at, at + 1, at + PATCH_SIDE, at + 1, at + PATCH_SIDE + 1, at + PATCH_SIDE};
            positions[at] = (float3){{(float)x, (float)y, 0}};
            for (size_t i = 0; i < COUNT_OF(cell) && x < PATCH_CELLS && y < PATCH_CELLS; i++)
                indices[count++] = cell[i];
        }
    }

    asset_mesh mesh;
    mesh_source source = {COUNT_OF(positions), positions, .index_count = count, .indices = indices};
    if (!mesh_build(&source, NULL, &mesh, error))
        return NO_INDEX;
    uint32_t index = library_add_mesh(assets, &mesh, error);
    mesh_free(&mesh);
    return index;
}

static bool add_sheets(probe *test, ql_error *error)
{
    library *assets = &test->renderer->assets;
    asset_material plain = material_plain();
    object_source patch = {NO_INDEX, add_patch(assets, error), library_add_material(assets, &plain, NULL, 0, error),
                           .shadows.casts = false};

    bool added = patch.mesh != NO_INDEX && patch.material != NO_INDEX;
    int across = (int)test->side_px / (SMALLEST_EDGE_PX * PATCH_CELLS);
    for (int i = 0; added && i < across * across * LAYERS; i++) {
        int column = i % across - across / 2;
        int row = i / across % across - across / 2;
        int depth = 1 + i / (across * across) * 3 % LAYERS; // Neither front to back nor back to front.
        patch.transform.position = (ql_point){column * PATCH_CELLS, row * PATCH_CELLS, -depth};
        added = scene_add_object(&test->sheets, &patch, error) != NO_INDEX;
    }

    if (patch.mesh != NO_INDEX)
        library_release_mesh(assets, patch.mesh);
    if (patch.material != NO_INDEX)
        library_release_material(assets, patch.material);
    return added;
}

static bool time_drawing(probe *test, uint32_t edge_px, raster_split split, double *best_ms, ql_error *error)
{
    graph *frame = test->renderer->frame;
    view_shape shape = {.right = {{1, 0, 0}},
                        .down = {{0, -1, 0}},
                        .forward = {{0, 0, -1}},
                        .size = {test->side_px, test->side_px},
                        .focal_px = (float)edge_px,
                        .orthographic = true,
                        .far_m = 2 * LAYERS};
    gpu_view view = view_to_gpu(&shape, &shape, (float2){{0.3f, 0.1f}});

    *best_ms = INFINITY;
    for (uint32_t i = 0; i < TIMINGS; i++) {
        graph_begin(frame, true);
        scene_frame drawn = scene_upload(&test->sheets, frame, graph_buffer_with(frame, NULL, 0));
        scene_fit_tree(&test->sheets, frame, &drawn);
        view_array views = {graph_constants(frame, &view, sizeof view), {test->side_px, test->side_px, 1}};
        geometry_draw(frame, &(geometry_job){&drawn, views, split, .demand = &test->renderer->probe_demand});
        if (!graph_submit(frame, error) || !graph_wait(frame, error))
            return false;
        *best_ms = MIN(*best_ms, graph_stats(frame).gpu_ms);
    }
    return true;
}

// Goes down from large triangles until compute wins. If it wins at once, the hardware is not used at all.
static bool measure(probe *test, raster_split *split, ql_error *error)
{
    const raster_split compute = {LARGEST_SMALL_PX, false};
    const raster_split hardware = {0, true};
    *split = compute;
    for (uint32_t edge_px = LARGEST_EDGE_PX; edge_px >= SMALLEST_EDGE_PX; edge_px /= 2) {
        double compute_ms;
        double hardware_ms;
        if (!time_drawing(test, edge_px, compute, &compute_ms, error) ||
            !time_drawing(test, edge_px, hardware, &hardware_ms, error))
            return false;
        if (compute_ms < hardware_ms)
            break;
        *split = (raster_split){MIN(edge_px * 3 / 4, LARGEST_SMALL_PX), true};
    }
    return true;
}

bool calibrate_raster_split(ql_renderer *renderer, ql_error *error)
{
    uint32_t stored[2];
    uint64_t key = gpu_identity(renderer->device) + METHOD;
    byte_buffer cached;
    if (cache_read(&renderer->store, "raster-split", key, &cached) && cached.size == sizeof stored) {
        memcpy(stored, cached.data, sizeof stored);
        renderer->measured_split = (raster_split){MIN(stored[0], LARGEST_SMALL_PX), stored[1] != 0};
        renderer->has_measured_split = true;
    }
    memory_free(cached.data);
    if (renderer->has_measured_split)
        return true;

    probe test = {renderer, .side_px = gpu_info(renderer->device)->kind == QL_DEVICE_CPU ? 256 : 1536};
    scene_init(&test.sheets, &renderer->assets);
    renderer->has_measured_split = add_sheets(&test, error) && measure(&test, &renderer->measured_split, error);
    scene_free(&test.sheets);
    if (!renderer->has_measured_split)
        return false;

    stored[0] = renderer->measured_split.small_px;
    stored[1] = renderer->measured_split.hardware;
    cache_write(&renderer->store, "raster-split", key, stored, sizeof stored);
    if (stored[1])
        log_message(&renderer->log, QL_LOG_INFO, "on this device the hardware draws triangles over %u pixels wide",
                    stored[0]);
    else
        log_message(&renderer->log, QL_LOG_INFO, "on this device compute draws every triangle");
    return true;
}
