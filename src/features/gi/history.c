#include "features/gi/history.h"

#include <string.h>

enum {
    PIXELS_PER_GROUP = 36,
    FEWEST_GROUPS = 512,
    MOST_RAYS_PER_POINT = 4,
    CPU_SHARE = 2,
    ROUNDS_AFTER_A_CUT = 6,
    FEWEST_STILL_ROUNDS = 16,
    MOST_STILL_ROUNDS = 48,
};

void gi_history_free(gi_history *history, gpu *device)
{
    gpu_buffer_destroy(device, &history->probes);
    for (uint32_t kind = 0; kind < GATHER_KINDS; kind++)
        for (uint32_t age = 0; age < 2; age++)
            gpu_buffer_destroy(device, &history->grids[kind][age]);
    *history = (gi_history){0};
}

// Half a metre, or less in a small world. A world that grows and shrinks a little keeps the spacing that it had.
static float least_spacing_m(const scene *world, float last_m)
{
    const float most_m = 0.5f;
    const float spacings_in_a_radius = 8;
    float wanted_m = bounds_is_empty(&world->bounds)
                         ? most_m
                         : CLAMP(bounds_radius(&world->bounds) / spacings_in_a_radius, 1e-6f, most_m);
    return last_m > wanted_m / 3 && last_m < 1.5f * wanted_m ? last_m : exp2f(floorf(log2f(wanted_m)));
}

// The grids are shifted off the round numbers at which walls and floors stand.
static probe_level describe_level(ql_point eye, float spacing_m)
{
    const double shifts[] = {0.37, 0.43, 0.31};
    const double coordinates[] = {eye.x, eye.y, eye.z};
    const double wraps_at = 1 << 20;
    int32_t base[3];
    probe_level level = {.spacing_m = spacing_m};
    for (int axis = 0; axis < 3; axis++) {
        double place = coordinates[axis] / spacing_m + shifts[axis];
        base[axis] = (int32_t)fmod(floor(place), wraps_at);
        level.fraction.raw[axis] = (float)(place - floor(place));
    }
    level.base = (int3){base[0], base[1], base[2]};
    return level;
}

static bool make_room(graph *frame, gpu_buffer *buffer, uint64_t size)
{
    if (buffer->size >= size)
        return true;

    gpu_buffer_destroy(graph_device(frame), buffer);
    if (gpu_buffer_create(graph_device(frame), GPU_MEMORY_DEVICE, size, buffer))
        return true;
    graph_fail(frame, QL_ERROR_MEMORY, "the device has no memory for bounce light; gi.mode=off needs none");
    return false;
}

static bool lay_out_probes(graph *frame, gi_history *history, gi_view *described)
{
    uint64_t slots = (uint64_t)history->bucket_count * PROBE_BUCKET_SLOTS;
    gpu_address *parts[] = {&described->radiance, &described->irradiance, &described->states,
                            &described->keys,     &described->requests,   &described->chosen};
    const uint64_t sizes[] = {slots * PROBE_RAYS * sizeof(float4),
                              slots * sizeof(probe_irradiance),
                              slots * sizeof(probe_state),
                              slots * sizeof(uint32_t),
                              slots / PROBE_BUCKET_SLOTS * sizeof(uint32_t),
                              history->bucket_count * sizeof(uint32_t)};
    uint64_t total = 0;
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        total += sizes[i];
    if (!make_room(frame, &history->probes, total))
        return false;

    gpu_address next = history->probes.address;
    for (size_t i = 0; i < COUNT_OF(parts); next += sizes[i++])
        *parts[i] = next;
    return true;
}

static gather_grid describe_grid(const gpu_buffer *buffer, uint2 size)
{
    uint64_t count = (uint64_t)size.x * size.y;
    gpu_address light = buffer->address + count * sizeof(gather_point);
    return (gather_grid){buffer->address, light, light + count * sizeof(gathered_light), size};
}

static bool turn_grids(graph *frame, gi_history *history, const gi_plan *plan, gi_view *described)
{
    uint2 size = {plan->grid_size.x, plan->grid_size.y};
    for (uint32_t kind = 0; kind < GATHER_KINDS; kind++) {
        gpu_buffer *grids = history->grids[kind];
        gpu_buffer last = grids[0];
        grids[0] = grids[1];
        grids[1] = last;
        bool is_used = kind < plan->kinds;
        if (is_used &&
            !make_room(frame, &grids[0],
                       (uint64_t)size.x * size.y * (sizeof(gather_point) + sizeof(gathered_light) + sizeof(float))))
            return false;

        described->now[kind] = describe_grid(&grids[0], size);
        described->last[kind] = describe_grid(&grids[1], described->is_fresh ? (uint2){0} : history->grid_sizes[kind]);
        history->grid_sizes[kind] = is_used ? size : (uint2){0};
    }
    return true;
}

static bool starts_afresh(graph *frame, const gi_job *job, const gi_member *member, const gi_plan *plan)
{
    const gi_history *history = member->history;
    return member->is_cut || history->bucket_count != plan->group_count * plan->group_buckets ||
           history->failures != graph_failures(frame) ||
           history->least_spacing_m != least_spacing_m(job->world, history->least_spacing_m);
}

static bool describe_member(graph *frame, const gi_job *job, const gi_member *member, const gi_plan *plan,
                            gi_view *described)
{
    gi_history *history = member->history;
    bool is_fresh = starts_afresh(frame, job, member, plan);
    if (is_fresh) {
        history->bucket_count = plan->group_count * plan->group_buckets;
        history->failures = graph_failures(frame);
        history->least_spacing_m = least_spacing_m(job->world, 0);
        history->round = member->first_round;
    }

    // As many probes as there is room for: their number goes with the inverse square of this.
    float spacing_per_m = 1 / MIN(0.175f * sqrtf((float)(plan->group_count * plan->group_buckets)), 12);
    ql_point eye = member->shape->position;
    *described = (gi_view){.eye_step = point_offset(eye, history->eye),
                           .first_round = history->round,
                           .is_fresh = is_fresh,
                           .group_count = plan->group_count,
                           .spacing_per_m = spacing_per_m,
                           .group_buckets = plan->group_buckets};
    for (uint32_t level = 0; level < PROBE_LEVELS; level++)
        described->levels[level] = describe_level(eye, ldexpf(history->least_spacing_m, (int)level));

    history->eye = eye;
    history->round += plan->rounds;
    bool has_memory = lay_out_probes(frame, history, described) && turn_grids(frame, history, plan, described);

    // A still's samples are added up elsewhere, and leave no mean for a frame to go on from.
    if (job->still_samples > 0)
        memset(history->grid_sizes, 0, sizeof history->grid_sizes);
    return has_memory;
}

// A still's samples take the pixels of each block in turn, so that it has the light of every pixel.
static uint2 first_pixel(const gi_job *job, uint32_t stride_px)
{
    if (job->still_samples <= 1)
        return (uint2){stride_px / 2, stride_px / 2};
    return (uint2){job->still_sample % stride_px, (job->still_sample / stride_px + 2 * job->still_sample) % stride_px};
}

static uint32_t ray_budget(const graph *frame, const gi_settings *settings)
{
    return settings->rays / (gpu_info(graph_device(frame))->kind == QL_DEVICE_CPU ? CPU_SHARE : 1);
}

static uint32_t grid_stride_px(uint32_t rays, uint3 size)
{
    return (uint32_t)ceilf(sqrtf((float)size.x * (float)size.y / (float)rays));
}

float gi_blur_px(const graph *frame, const gi_settings *settings, uint3 size)
{
    const float blur_in_points = 5;
    return blur_in_points * (float)grid_stride_px(ray_budget(frame, settings), size);
}

gi_plan gi_plan_frame(graph *frame, const gi_job *job)
{
    uint32_t rays = ray_budget(frame, job->settings);
    uint3 size = job->views.size;
    uint32_t stride_px = grid_stride_px(rays, size);
    uint32_t groups = MIN(job->full_size.x * job->full_size.y / PIXELS_PER_GROUP, rays / PROBE_RAYS);
    gi_plan plan = {.group_count = (uint32_t)align_up(CLAMP(groups, FEWEST_GROUPS, 8192), 64),
                    .stride_px = stride_px,
                    .grid_size = {divide_up(size.x, stride_px), divide_up(size.y, stride_px), size.z},
                    .first_px = first_pixel(job, stride_px),
                    .kinds = job->seen.layer_count > 0 ? GATHER_KINDS : 1,
                    .rounds = 1};

    // A small picture's few probes are updated all the more often, and a large one's, in real time, half as often.
    plan.group_buckets = plan.group_count > FEWEST_GROUPS ? 2 : 1;
    if (job->still_samples == 0 && plan.group_count >= 2 * FEWEST_GROUPS) {
        plan.group_count /= 2;
        plan.group_buckets *= 2;
    }

    plan.ray_count =
        CLAMP((job->still_samples > 0 ? job->settings->rays * 3 / 2 : rays) / (plan.grid_size.x * plan.grid_size.y), 1,
              MOST_RAYS_PER_POINT);

    for (uint32_t i = 0; i < size.z; i++)
        if (starts_afresh(frame, job, &job->members[i], &plan))
            plan.rounds = job->still_samples > 0 ? MIN(FEWEST_STILL_ROUNDS + 3 * job->still_samples, MOST_STILL_ROUNDS)
                                                 : ROUNDS_AFTER_A_CUT;

    gi_view *described;
    gpu_address histories = graph_constants_mapped(frame, size.z * sizeof *described, (void **)&described);
    for (uint32_t i = 0; i < size.z; i++) {
        gi_view member;
        if (!described || !describe_member(frame, job, &job->members[i], &plan, &member))
            return plan;
        described[i] = member;
    }
    plan.histories = histories;
    return plan;
}
