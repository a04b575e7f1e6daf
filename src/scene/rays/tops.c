#include "scene/scene.h"
#include "shading/view.h"

#include <string.h>

enum {
    RESTING_FRAMES = 30,
    UNUSED_FRAMES = 600, // After so many with no rays, changes are no longer followed.
    SWEPT_PER_FRAME = 2048,
    LONGEST_SWEEP_FRAMES = 64,
    SMALL_WORLD = 1 << 15, // A world of no more instances is taken whole.
    MOST_MOVING = 512,
    MOST_REFITS = 16, // Of the moving tree, which then is built again.
    SIZE_RANKS = 256,
};

// In a larger world, rays see what is this near to an eye, or looks this large from one.
static const double reach_m = 160;
static const double least_radians = 1.0 / 48;

typedef struct sweep_state {
    uint32_t next;
    uint32_t settled_frame; // It leaves out instances that changed after this.
    bool takes_all, is_partial;
    int3 cell;
    ARRAY(bvh_item) items;
    bvh_nodes nodes;
    jobs *workers;
    task building;
    bool is_building;
} sweep_state;

static void free_sweep(top_levels *tops)
{
    sweep_state *work = tops->sweep;
    if (!work)
        return;

    if (work->is_building)
        jobs_wait(work->workers, &work->building);
    ARRAY_FREE(work->items);
    ARRAY_FREE(work->nodes);
    memory_free(work);
    tops->sweep = NULL;
}

void tops_free(top_levels *tops, gpu *device)
{
    free_sweep(tops);
    gpu_buffer_destroy(device, &tops->still);
    gpu_buffer_destroy(device, &tops->moving);
    ARRAY_FREE(tops->eyes);
    ARRAY_FREE(tops->pattern.nodes);
    ARRAY_FREE(tops->loose);
    ARRAY_FREE(tops->changed_frames);
    *tops = (top_levels){0};
}

static bool make_room(top_levels *tops, const scene *world, graph *frame)
{
    uint32_t count = world->instance_table.count;
    if (ARRAY_RESERVE(tops->changed_frames, count) && ARRAY_RESERVE(tops->loose, count))
        return true;

    graph_fail(frame, QL_ERROR_MEMORY, "out of memory");
    return false;
}

static bool is_traced(const gpu_instance *row)
{
    return (row->placement.flags & (INSTANCE_ALIVE | INSTANCE_HIDDEN | INSTANCE_GRASS)) == INSTANCE_ALIVE;
}

static const gpu_mesh *mesh_of(const scene *world, const gpu_instance *row)
{
    return table_row(&world->assets->mesh_table, row->mesh);
}

static bvh_item instance_item(const scene *world, uint32_t instance, int3 cell)
{
    const float rounding = 1e-6f;
    const gpu_instance *row = instance_at(world, instance);
    const gpu_mesh *mesh = mesh_of(world, row);
    int3 own = row->placement.cell;
    const float cells[] = {(float)(own.x - cell.x), (float)(own.y - cell.y), (float)(own.z - cell.z)};

    // Rays meet a plant at rest, so its box needs no room for a gale.
    float padding_m = row->placement.flags & INSTANCE_SWAYS ? 0 : row->padding * row->scale;
    bvh_item item = {.word = BVH_LEAF | instance};
    for (int axis = 0; axis < 3; axis++) {
        float4 line = row->placement.cell_from_mesh[axis];
        float centre = glms_vec3_dot(glms_vec3(line), mesh->centre) + line.w + cells[axis] * CELL_M;
        float half = padding_m + fminf(glms_vec3_dot(glms_vec3_abs(glms_vec3(line)), mesh->half_size),
                                       glms_vec3_norm(glms_vec3(line)) * mesh->radius);
        half += rounding * (fabsf(centre) + fabsf(line.w) + half);
        item.box.min.raw[axis] = centre - half;
        item.box.max.raw[axis] = centre + half;
    }
    return item;
}

// From the nearest eye to the instance's origin, and how far the instance reaches from that.
static double distance_to(const scene *world, const gpu_instance *row, ray_eyes eyes, double *radius_m)
{
    const gpu_mesh *mesh = mesh_of(world, row);
    const gpu_placement *at = &row->placement;
    ql_point origin = {(double)at->cell.x * CELL_M + at->cell_from_mesh[0].w,
                       (double)at->cell.y * CELL_M + at->cell_from_mesh[1].w,
                       (double)at->cell.z * CELL_M + at->cell_from_mesh[2].w};
    *radius_m = row->scale * (mesh->radius + glms_vec3_norm(mesh->centre));

    float nearest_squared = INFINITY;
    for (uint32_t i = 0; i < eyes.count; i++)
        nearest_squared = MIN(nearest_squared, glms_vec3_norm2(point_offset(origin, eyes.points[i])));
    return sqrtf(nearest_squared);
}

static bool is_too_far(const scene *world, const gpu_instance *row, const top_levels *tops)
{
    double radius_m;
    double distance_m =
        distance_to(world, row, (ray_eyes){.points = tops->eyes.items, .count = tops->eyes.count}, &radius_m);
    return distance_m - radius_m > reach_m && radius_m < least_radians * distance_m;
}

// Land streams in and out all the time, mostly far away. The next sweep finds it if the eyes come near.
static bool can_wait(const scene *world, const gpu_instance *row, const top_levels *tops)
{
    return row->placement.flags & INSTANCE_LAND &&
           (!is_traced(row) || (tops->is_partial && is_too_far(world, row, tops)));
}

void tops_note_changes(scene *world, graph *frame)
{
    const table *rows = &world->instance_table;
    for (top_levels *tops = world->tops; tops < world->tops + RAY_DETAILS; tops++) {
        if (tops->used_frame &&
            (world->frame_count - tops->used_frame > UNUSED_FRAMES || !make_room(tops, world, frame)))
            tops_free(tops, world->assets->device);

        for (uint32_t i = 0; tops->used_frame && i < rows->changed.count; i++) {
            uint32_t instance = rows->changed.items[i];
            if (can_wait(world, instance_at(world, instance), tops))
                continue;
            if (tops->changed_frames.items[instance] == 0)
                tops->loose.items[tops->loose.count++] = instance;
            tops->changed_frames.items[instance] = world->frame_count;
            tops->has_new_changes = true;
        }
    }
}

static void upload_nodes(const bvh_node *nodes, uint32_t count, gpu *device, gpu_buffer *buffer)
{
    gpu_buffer_destroy(device, buffer);
    if (count > 0 && gpu_buffer_create(device, GPU_MEMORY_DEVICE, count * sizeof *nodes, buffer))
        gpu_upload(device, buffer, 0, nodes, count * sizeof *nodes);
}

static bool begin_sweep(top_levels *tops, const scene *world, ray_eyes eyes, uint32_t settled_frame, bool takes_all)
{
    free_sweep(tops);
    tops->sweep = memory_zeroed(1, sizeof *tops->sweep);
    if (!tops->sweep || !ARRAY_RESERVE(tops->eyes, eyes.count))
        return false;

    tops->eyes.count = eyes.count;
    memcpy(tops->eyes.items, eyes.points, eyes.count * sizeof *eyes.points);
    *tops->sweep =
        (sweep_state){.settled_frame = settled_frame, .takes_all = takes_all || world->census.total <= SMALL_WORLD};
    split_position(eyes.points[0], &tops->sweep->cell, &(float3){{0}});
    return true;
}

static bool sweep_on(top_levels *tops, const scene *world, uint32_t most)
{
    sweep_state *work = tops->sweep;
    for (; most > 0 && work->next < world->instance_table.count; most--, work->next++) {
        const gpu_instance *row = instance_at(world, work->next);
        if (!is_traced(row) || tops->changed_frames.items[work->next] > work->settled_frame)
            continue;

        if (!work->takes_all && is_too_far(world, row, tops))
            work->is_partial = true;
        else if (!ARRAY_PUSH(work->items, instance_item(world, work->next, work->cell)))
            return false;
    }
    return true;
}

static void build_still(void *context, uint32_t index)
{
    (void)index;
    sweep_state *work = context;
    if (work->items.count > 0)
        bvh_build(&work->nodes, work->items.items, work->items.count, NULL, NULL);
}

static bool install_still(top_levels *tops, gpu *device)
{
    const sweep_state *work = tops->sweep;
    if (work->items.count > 0 && work->nodes.count == 0)
        return false;

    upload_nodes(work->nodes.items, work->nodes.count, device, &tops->still);
    tops->cell = work->cell;
    tops->is_partial = work->is_partial;
    tops->is_built = tops->has_new_changes = true;

    uint32_t kept = 0;
    for (uint32_t i = 0; i < tops->loose.count; i++) {
        uint32_t instance = tops->loose.items[i];
        if (tops->changed_frames.items[instance] > work->settled_frame)
            tops->loose.items[kept++] = instance;
        else
            tops->changed_frames.items[instance] = 0;
    }
    tops->loose.count = kept;
    free_sweep(tops);
    return true;
}

// With no workers, it is finished at once. If it `keeps_time`, the tree comes a frame after its build starts, however
// fast the workers are.
static bool advance_sweep(top_levels *tops, const scene *world, jobs *workers, bool keeps_time)
{
    sweep_state *work = tops->sweep;
    if (work->is_building && keeps_time)
        jobs_wait(work->workers, &work->building);
    if (!work->is_building &&
        !sweep_on(tops, world,
                  workers ? MAX(world->instance_table.count / LONGEST_SWEEP_FRAMES, SWEPT_PER_FRAME) : UINT32_MAX))
        return false;

    if (!work->is_building && work->next == world->instance_table.count) {
        work->is_building = true;
        work->workers = workers;
        work->building = (task){.function = build_still, .context = work, .count = 1};
        jobs_start(workers, &work->building);
        if (keeps_time)
            return true;
    }
    return !work->is_building || !jobs_done(work->workers, &work->building) ||
           install_still(tops, world->assets->device);
}

// How far the eyes have gone from all of those that the still tree was chosen for. Boxes also grow coarse far from
// their cell.
static bool eyes_have_left(const top_levels *tops, ray_eyes eyes, double share_of_reach)
{
    const double precise_reach_m = 2000;
    double limit_m = tops->is_partial ? share_of_reach * reach_m : precise_reach_m * (1 + share_of_reach);
    for (uint32_t i = 0; i < eyes.count; i++) {
        bool is_near = false;
        for (uint32_t j = 0; j < tops->eyes.count && !is_near; j++)
            is_near =
                glms_vec3_norm(point_offset(eyes.points[i], tops->eyes.items[(i + j) % tops->eyes.count])) <= limit_m;
        if (!is_near)
            return true;
    }
    return false;
}

static bool has_settled_any(const top_levels *tops, uint32_t settled_frame)
{
    for (uint32_t i = 0; i < tops->loose.count; i++)
        if (tops->changed_frames.items[tops->loose.items[i]] <= settled_frame)
            return true;
    return false;
}

// Its size over its distance, on a scale of quarter octaves; 0 if rays do not see it.
static uint8_t size_rank(const scene *world, uint32_t instance, ray_eyes eyes)
{
    const gpu_instance *row = instance_at(world, instance);
    if (!is_traced(row))
        return 0;

    double radius_m;
    double distance_m = distance_to(world, row, eyes, &radius_m);
    float share = (float)(radius_m / (distance_m + radius_m + DBL_MIN));
    uint32_t bits;
    memcpy(&bits, &share, sizeof bits);
    const int32_t quarter_octaves_of_one = 127 * 4;
    return (uint8_t)CLAMP((int32_t)(bits >> 21U) - quarter_octaves_of_one + SIZE_RANKS - 1, 1, SIZE_RANKS - 1);
}

// Keeps the last pattern for a while if it was made for the same instances.
static bool choose_pattern(moving_pattern *pattern, const bvh_item *items, uint32_t count, graph *frame)
{
    uint64_t members = 0;
    for (uint32_t i = 0; i < count; i++)
        members = 31 * members + items[i].word;
    if (count == pattern->count && members == pattern->members && pattern->refits++ < MOST_REFITS)
        return true;

    pattern->nodes.count = pattern->count = pattern->refits = 0;
    bvh_item *numbered = graph_scratch(frame, count + 1, sizeof *numbered);
    for (uint32_t i = 0; numbered && i < count; i++)
        numbered[i] = (bvh_item){items[i].box, BVH_LEAF | i};
    if (!numbered || (count > 0 && bvh_build(&pattern->nodes, numbered, count, NULL, NULL) == NO_INDEX))
        return false;

    pattern->count = count;
    pattern->members = members;
    return true;
}

static bool build_moving(top_levels *tops, const scene *world, ray_eyes eyes, graph *frame)
{
    uint8_t *ranks = graph_scratch(frame, tops->loose.count + 1, sizeof *ranks);
    bvh_item *items = graph_scratch(frame, MOST_MOVING, sizeof *items);
    if (!ranks || !items)
        return false;

    uint32_t counts[SIZE_RANKS] = {0};
    for (uint32_t i = 0; i < tops->loose.count; i++)
        counts[ranks[i] = size_rank(world, tops->loose.items[i], eyes)]++;

    // The rank at which the room runs out gets what is left of it.
    uint32_t least = SIZE_RANKS - 1;
    uint32_t room = MOST_MOVING;
    for (; least > 1 && counts[least] < room; least--)
        room -= counts[least];

    uint32_t count = 0;
    for (uint32_t i = 0; i < tops->loose.count; i++) {
        bool takes_room = ranks[i] == least && room > 0;
        room -= takes_room;
        if (ranks[i] > least || takes_room)
            items[count++] = instance_item(world, tops->loose.items[i], tops->cell);
    }

    tops->lacks_movers = counts[0] + count < tops->loose.count;

    bvh_node *nodes = graph_scratch(frame, count + 1, sizeof *nodes);
    if (!nodes || !choose_pattern(&tops->pattern, items, count, frame))
        return false;

    if (count > 0)
        bvh_refit(&tops->pattern.nodes, items, nodes);
    upload_nodes(nodes, tops->pattern.nodes.count, world->assets->device, &tops->moving);
    tops->has_new_changes = false;
    return true;
}

static bool update_still(top_levels *tops, const scene *world, ray_eyes eyes, ray_detail detail, jobs *workers,
                         graph *frame)
{
    const double early_share = 0.25;
    bool is_exact = detail == RAYS_FULL || (graph_is_patient(frame) && !eyes.are_filming);
    if (!tops->is_built || (is_exact && (tops->loose.count > 0 || tops->sweep)) ||
        eyes_have_left(tops, eyes, is_exact ? 0 : 1))
        return begin_sweep(tops, world, eyes, world->frame_count, detail == RAYS_FULL) &&
               advance_sweep(tops, world, NULL, false);

    uint32_t settled_frame = world->frame_count - MIN(world->frame_count, RESTING_FRAMES);
    bool is_due = !tops->sweep && (has_settled_any(tops, settled_frame) || eyes_have_left(tops, eyes, early_share));
    if (is_due && !begin_sweep(tops, world, eyes, settled_frame, false))
        return false;
    return !tops->sweep || advance_sweep(tops, world, workers, graph_is_patient(frame));
}

float tops_whole_reach_m(const top_levels *tops)
{
    const double after_travel = 0.75; // The eyes go on while the next tree is made.
    if (tops->lacks_movers)
        return 0;
    return tops->is_partial ? (float)(after_travel * reach_m) : FLT_MAX;
}

void tops_update(scene *world, ray_detail detail, ray_eyes eyes, jobs *workers, graph *frame)
{
    top_levels *tops = &world->tops[detail];
    tops->used_frame = world->frame_count;
    bool is_done = make_room(tops, world, frame) && update_still(tops, world, eyes, detail, workers, frame) &&
                   (!tops->has_new_changes || build_moving(tops, world, eyes, frame));
    if (!is_done) {
        graph_fail(frame, QL_ERROR_MEMORY, "out of memory");
        tops_free(tops, world->assets->device);
    }
}
