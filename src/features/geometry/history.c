// What a view guesses to be hidden: the last frame's depth or, failing that, a small rehearsal's.
#include "features/geometry/drawing.h"

#include <string.h>

extern const gpu_shader shader_pyramid;

enum {
    FEWEST_REHEARSED_TRIANGLES = 1 << 14, // Fewer are drawn in less time than a rehearsal's commands take.
    LONGEST_STEP_M = 20,
};

void occlusion_history_free(occlusion_history *history, gpu *device)
{
    gpu_buffer_destroy(device, &history->pyramid);
    *history = (occlusion_history){0};
}

// A camera that has turned far or jumped was cut, whether or not the host said so.
static bool is_guided(const occluded_view *view, float world_radius_m)
{
    const float least_cosine = 0.9f;
    const view_shape *last = &view->history->shape;
    return !view->is_cut && memcmp(&last->size, &view->shape->size, sizeof(uint2)) == 0 &&
           glms_vec3_dot(last->forward, view->shape->forward) > least_cosine &&
           glms_vec3_norm(point_offset(last->position, view->shape->position)) <= MIN(world_radius_m, LONGEST_STEP_M);
}

bool history_needs_rehearsal(const geometry_job *job)
{
    const scene *world = job->scene->source;
    uint64_t triangles = 0;
    for (uint32_t program = 0; program < RASTER_PROGRAMS; program++)
        triangles += world->census.triangles[program];

    for (uint32_t i = 0; job->occluded && triangles >= FEWEST_REHEARSED_TRIANGLES && i < job->views.size.z; i++)
        if (!is_guided(&job->occluded[i], bounds_radius(&world->bounds)))
            return true;
    return false;
}

static uint3 pyramid_tiles(uint3 size)
{
    return (uint3){divide_up(size.x, PYRAMID_TILE_PX), divide_up(size.y, PYRAMID_TILE_PX), size.z};
}

static uint3 shrunk_size(uint3 size, uint32_t shrink)
{
    return (uint3){divide_up(size.x, shrink), divide_up(size.y, shrink), size.z};
}

static view_shape shrunk_shape(view_shape shape, uint32_t shrink)
{
    shape.size = (uint2){divide_up(shape.size.x, shrink), divide_up(shape.size.y, shrink)};
    shape.focal_px /= (float)shrink;
    return shape;
}

view_array history_shrink_views(graph *frame, const geometry_job *job, uint32_t shrink)
{
    gpu_view *views;
    uint32_t count = job->views.size.z;
    gpu_address address = graph_constants_mapped(frame, count * sizeof *views, (void **)&views);
    for (uint32_t i = 0; views && i < count; i++) {
        view_shape shape = shrunk_shape(*job->occluded[i].shape, shrink);
        views[i] = view_to_gpu(&shape, &shape, GLMS_VEC2_ZERO);
    }
    return (view_array){address, shrunk_size(job->views.size, shrink)};
}

graph_buffer history_open(graph *frame, const geometry_job *job, uint32_t shrink, bool is_rehearsed)
{
    gpu *device = graph_device(frame);
    uint3 tiles = pyramid_tiles(job->views.size);
    uint64_t bytes = (uint64_t)tiles.x * tiles.y * PYRAMID_TEXELS_PER_TILE * sizeof(uint32_t);
    gpu_occluders *occluders = graph_scratch(frame, tiles.z, sizeof *occluders);

    for (uint32_t i = 0; occluders && i < tiles.z; i++) {
        occlusion_history *history = job->occluded[i].history;
        view_shape shape = shrunk_shape(*job->occluded[i].shape, shrink);
        if (history->pyramid.size < bytes || history->pyramid.size > 2 * bytes) {
            occlusion_history_free(history, device);
            if (!gpu_buffer_create(device, GPU_MEMORY_DEVICE, bytes, &history->pyramid))
                graph_fail(frame, QL_ERROR_MEMORY, "the device has no memory for a view's depth pyramid");
        }

        if (is_rehearsed || (shrink == 1 && memcmp(&history->shape.size, &shape.size, sizeof(uint2)) == 0))
            view_clip_rows(is_rehearsed ? &shape : &history->shape, shape.position, GLMS_VEC2_ZERO,
                           occluders[i].clip_from_eye);
        occluders[i].pyramid = history->pyramid.address;
        history->shape = shape;
    }
    return graph_buffer_with(frame, occluders, tiles.z * sizeof *occluders);
}

void history_keep(const drawing *source, const drawing *target)
{
    uint3 size = target->job->views.size;
    uint3 tiles = pyramid_tiles(size);
    graph_pass *pass = graph_compute_variant(source->frame, &shader_pyramid, source != target);
    const uint32_t *group = shader_pyramid.group_size;
    GRAPH_DISPATCH(pass, ((uint3){tiles.x * group[0], tiles.y * group[1], tiles.z}), pyramid_params,
                   .pixels = graph_read_buffer(pass, source->pixels),
                   .occluders = graph_write_buffer(pass, target->occluders), .size = {size.x, size.y},
                   .drawn_views = source->job->views.views, .views = target->job->views.views);
}
