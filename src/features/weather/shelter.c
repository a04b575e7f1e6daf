#include "features/weather/shelter.h"

#include "base/points.h"
#include "features/weather/weather_pass_shared.h"

extern const gpu_shader shader_keep_shelter;

enum {
    FRAMES_BETWEEN_DRAWINGS = 16, // Of one map, for changes to the world.
};

static const float widths_m[] = {80, 640};

// It serves an eye in its middle quarter, or anywhere if it holds the whole world.
static bool serves(const shelter_map *map, const shelter_map *wanted, float leeway)
{
    return map->side >= wanted->side && map->width_m >= wanted->width_m && map->width_m <= 2 * wanted->width_m &&
           MAX(fabs(map->middle.x - wanted->middle.x), fabs(map->middle.z - wanted->middle.z)) <=
               leeway * wanted->width_m + (map->width_m - wanted->width_m) / 2;
}

// Texels keep their places in the world, so that the edge of the snow does not shift as maps are replaced.
static void want(shelter_set *set, shelter_map wanted, float leeway)
{
    for (shelter_map *map = set->maps; map < set->maps + set->count; map++) {
        if (serves(map, &wanted, leeway)) {
            map->is_wanted = true;
            return;
        }
    }

    wanted.width_m *= leeway > 0 ? 1 : 1.25f;
    double texel_m = wanted.width_m / (double)wanted.side;
    wanted.middle =
        (ql_point){texel_m * round(wanted.middle.x / texel_m), 0, texel_m * round(wanted.middle.z / texel_m)};
    wanted.is_wanted = true;
    if (set->count < MOST_SHELTERS)
        set->maps[set->count++] = wanted;
}

static void want_for_eye(shelter_set *set, const ql_bounds *bounds, const shelter_eye *eye)
{
    const float leeway = 0.125f;
    uint32_t side = CLAMP(power_of_two_from(eye->height_px), 256, 1024);
    float whole_m = (float)MAX(MAX(bounds->max.x - bounds->min.x, bounds->max.z - bounds->min.z), 0.01);
    for (size_t i = 0; i < COUNT_OF(widths_m); i++) {
        if (whole_m <= widths_m[i]) {
            want(set, (shelter_map){bounds_centre(bounds), whole_m, .side = side}, 0);
            return;
        }
        want(set, (shelter_map){eye->position, widths_m[i], .side = side}, leeway);
    }
}

static bool has_changed(shelter_map *map, const caster_log *log)
{
    if (!casters_remember(log, map->change_count))
        return true;

    for (; map->change_count < log->change_count; map->change_count++) {
        const caster_change *change = &log->changes[map->change_count % LOGGED_CHANGES];
        double x_m = (double)change->cell.x * CELL_M + change->centre.x - map->middle.x;
        double z_m = (double)change->cell.z * CELL_M + change->centre.z - map->middle.z;
        if (MAX(fabs(x_m), fabs(z_m)) < map->width_m / 2 + change->radius)
            return true;
    }
    return false;
}

static int compare_fineness(const void *first, const void *second)
{
    const shelter_map *a = first;
    const shelter_map *b = second;
    float apart_m = a->width_m / (float)a->side - b->width_m / (float)b->side;
    return apart_m != 0 ? (apart_m > 0) - (apart_m < 0) : (a->middle.x > b->middle.x) - (a->middle.x < b->middle.x);
}

static gpu_shelter describe(const shelter_map *map)
{
    gpu_shelter described = {
        .side = map->side, .texel_m = map->width_m / (float)map->side, .drops_m = map->drops.address};
    split_position(point_step(map->middle, (ql_point){1, 0, 1}, -map->width_m / 2.0), &described.cell,
                   &described.corner);
    return described;
}

gpu_address shelters_plan(graph *frame, shelter_set *set, scene *world, const shelter_eye *eyes, uint32_t eye_count)
{
    for (uint32_t i = 0; i < set->count; i++)
        set->maps[i].is_wanted = false;
    for (uint32_t i = 0; i < eye_count && !bounds_is_empty(&set->bounds); i++)
        want_for_eye(set, &set->bounds, &eyes[i]);
    for (uint32_t i = set->count; i-- > 0;) {
        if (!set->maps[i].is_wanted) {
            gpu_buffer_destroy(graph_device(frame), &set->maps[i].drops);
            set->maps[i] = set->maps[--set->count];
        }
    }
    qsort(set->maps, set->count, sizeof *set->maps, compare_fineness);

    gpu_shelter described[MOST_SHELTERS];
    bool may_refresh = true;
    for (uint32_t i = 0; i < set->count; i++) {
        shelter_map *map = &set->maps[i];
        if (map->drops.size == 0 && !gpu_buffer_create(graph_device(frame), GPU_MEMORY_DEVICE,
                                                       sizeof(float) * map->side * map->side, &map->drops))
            graph_fail(frame, QL_ERROR_MEMORY, "out of GPU memory for the weather's maps");

        bool is_rested = graph_is_patient(frame) ||
                         (may_refresh && world->frame_count - map->drawn_frame >= FRAMES_BETWEEN_DRAWINGS);
        map->is_due = !map->is_drawn || map->failures != graph_failures(frame) ||
                      (is_rested && (map->waters != set->waters || has_changed(map, &world->casters)));
        may_refresh &= !map->is_due;
        map->middle.y = map->is_due ? set->bounds.max.y + 1 : map->middle.y;
        map->waters = map->is_due ? set->waters : map->waters;
        described[i] = describe(map);
    }
    return set->count > 0 ? graph_constants(frame, described, set->count * sizeof *described) : 0;
}

view_shape shelter_shape(const shelter_set *set, const shelter_map *map)
{
    return (view_shape){map->middle,
                        .right = {{1, 0, 0}},
                        .down = {{0, 0, 1}},
                        .forward = {{0, -1, 0}},
                        .size = {map->side, map->side},
                        .focal_px = (float)map->side / map->width_m,
                        .orthographic = true,
                        .far_m = (float)(map->middle.y - set->bounds.min.y) + 1,
                        .detail = {map->middle, .width_m = map->width_m / (float)map->side}};
}

view_array shelter_view(graph *frame, const view_shape *shape, const scene *world)
{
    gpu_view view = view_to_gpu(shape, shape, GLMS_VEC2_ZERO);
    view.last_time_s = split_time(world->time_s);
    view.needed_flags = INSTANCE_CASTS_SHADOW;
    view.finds_shelter = true;
    return (view_array){graph_constants(frame, &view, sizeof view), {shape->size.x, shape->size.y, 1}};
}

// Whatever reads the scene waits for its uploads, and so for this.
void shelter_take(graph *frame, shelter_map *map, const scene_frame *drawn, view_array view, visibility seen,
                  bool is_whole)
{
    graph_pass *pass = graph_compute(frame, &shader_keep_shelter);
    graph_write_buffer(pass, drawn->uploads);
    GRAPH_DISPATCH(pass, view.size, keep_shelter_params, view.views, graph_read_buffer(pass, seen.pixels),
                   map->drops.address);
    map->is_drawn = is_whole;
    map->change_count = drawn->source->casters.change_count;
    map->drawn_frame = drawn->source->frame_count;
    map->failures = graph_failures(frame);
}

void shelters_free(shelter_set *set, gpu *device)
{
    while (set->count > 0)
        gpu_buffer_destroy(device, &set->maps[--set->count].drops);
}
