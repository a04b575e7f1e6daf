#include "features/probes/capture.h"

#include "features/probes/capture_shared.h"

#include <xxhash.h>

extern const gpu_shader shader_trace_probes, shader_bounce_probes, shader_light_probes, shader_filter_probes,
    shader_load_probes, shader_store_probe;

enum {
    TILE_RAYS = CAPTURE_TILE * CAPTURE_TILE,
    CPU_SHARE = 4,
    MOST_STORED = 8,    // For one probe.
    RESTING_TICKS = 24, // A scene that never stops changing does not keep a probe's rays busy.
    MOST_IN_A_DISPATCH = 32768,
};

// The pictures that a probe is blended from. With none, it is traced.
typedef struct stored_blend {
    gpu_stored_probe items[MOST_STORED];
    uint32_t count;
} stored_blend;

typedef struct due_probe {
    held_probe *probe;
    stored_blend stored;
    uint64_t signature;
    float urgency; // Infinite if it cannot wait for another frame.
} due_probe;

typedef struct capture_list {
    probe_capture *items;
    uint32_t count;
    uint32_t most_tiles, largest_side;
} capture_list;

// A capture traces its texels' tiles, then its patches', and is then finished.
enum {
    STAGE_TEXELS,
    STAGE_PATCHES,
    STAGE_FINISH,
    STAGE_LOAD, // A baked one has only this.
    STAGES,
};

static uint64_t signature_of(const probes_job *job)
{
    const sun_list *suns = job->light->suns;
    uint64_t signature =
        XXH3_64bits_withSeed(suns->suns, suns->count * sizeof(gpu_sun), job->scene->source->edit_count);
    return XXH3_64bits_withSeed(&job->light->sky.sky, sizeof(gpu_sky), signature);
}

// Every set must have it.
static stored_blend find_stored(const probes_job *job, const held_probe *probe)
{
    const float rounding = 1e-3f;
    stored_blend found = {0};
    float total = 0;
    for (uint32_t i = 0; i < job->stored.count && found.count < MOST_STORED && probe->key.kind != PROBE_OF_EYE; i++) {
        const stored_probe *stored = &job->stored.items[i];
        if (stored->hidden_layers == probe->wanted->shape.hidden_layers &&
            glms_vec3_norm(point_offset(stored->point, probe->wanted->shape.point)) < rounding) {
            found.items[found.count++] = stored->picture;
            total += stored->picture.weight;
        }
    }
    return total > 1 - rounding ? found : (stored_blend){0};
}

// An eye's probe follows it in steps, which are shorter in a small world.
static bool has_moved(const probes_job *job, const held_probe *probe)
{
    const float longest_step_m = 0.25f;
    const float steps_in_a_radius = 16;
    float step_m = MIN(longest_step_m, bounds_radius(&job->scene->source->bounds) / steps_in_a_radius);
    return glms_vec3_norm(point_offset(probe->wanted->shape.point, probe->shown.point)) >
           (probe->key.kind == PROBE_OF_EYE ? step_m : 0);
}

// 0 if it needs no capture.
static float urgency_of(const probes_job *job, const due_probe *due)
{
    const float first_capture = 1e3f;
    const float begun = 1e30f;
    const float eye = 4;
    const held_probe *probe = due->probe;
    const wanted_probe *wanted = probe->wanted;
    const probe_maps *shown = &probe->shown;
    bool is_eye = probe->key.kind == PROBE_OF_EYE;
    bool is_manual = wanted->shape.is_manual && due->stored.count == 0;
    bool is_wrong = !shown->buffer.block || shown->recaptures != wanted->shape.recaptures || shown->is_doubtful ||
                    has_moved(job, probe);
    if (job->is_still)
        return is_wrong || (!is_manual && !job->is_repeat) ? INFINITY : 0;
    if (is_eye && job->viewers[wanted->viewer].is_cut)
        return INFINITY;
    if (probe->next.buffer.block)
        return begun;

    uint32_t age = job->probes->tick - probe->shown_tick;
    float urgency = (float)(age + 1) * (is_eye ? eye : wanted->size);
    if (!shown->buffer.block)
        return first_capture * urgency;

    // It keeps a map that is a little too large, so that one at the edge of two sizes is not captured over and over.
    bool is_misfit = shown->side < probe->side || shown->side > 2 * probe->side;
    bool is_stale = !is_manual && (is_misfit || (shown->signature != due->signature && age >= RESTING_TICKS));
    return (is_wrong || is_stale) && held_probe_fade(job->probes, probe) == 1 ? urgency : 0;
}

static int by_urgency(const void *first, const void *second)
{
    const due_probe *a = first;
    const due_probe *b = second;
    if (a->urgency != b->urgency)
        return a->urgency > b->urgency ? -1 : 1;
    return (a->probe > b->probe) - (a->probe < b->probe);
}

// Returns how much scratch memory it takes from `scratch` on.
static uint64_t lay_out(probe_capture *capture, gpu_address scratch)
{
    uint32_t side = capture->side;
    capture->hits = scratch;
    capture->gathered = capture->hits + sizeof(captured_hit) * side * side;
    capture->patches = capture->gathered + sizeof(captured_hit) * PATCH_COUNT * PATCH_RAYS(side);
    capture->means = capture->patches + sizeof(capture_patch) * PATCH_COUNT;
    return capture->means + sizeof(uint2) * PROBE_LIGHT_COUNT(side) - scratch;
}

static bool begin(graph *frame, held_probe *probe, uint64_t signature)
{
    gpu *device = graph_device(frame);
    gpu_buffer_destroy(device, &probe->next.buffer);
    gpu_buffer_destroy(device, &probe->scratch);

    const probe_shape *shape = &probe->wanted->shape;
    uint32_t side = probe->side;
    probe->next = (probe_maps){.point = shape->point, side, shape->recaptures, signature};
    probe->traced_tiles = 0;
    if (gpu_buffer_create(device, GPU_MEMORY_DEVICE, lay_out(&(probe_capture){.side = side}, 0), &probe->scratch) &&
        gpu_buffer_create(device, GPU_MEMORY_DEVICE,
                          sizeof(uint2) *
                              (PROBE_QUAD_COUNT(side) + PROBE_QUAD_COUNT(PROBE_SOFT_SIDE) + PROBE_LIGHT_COUNT(side)),
                          &probe->next.buffer))
        return true;

    graph_fail(frame, QL_ERROR_MEMORY, "the device has no memory for reflection probes; probes.mode=off needs none");
    return false;
}

static void add_to(capture_list *list, const probe_capture *capture)
{
    list->items[list->count++] = *capture;
    list->most_tiles = MAX(list->most_tiles, capture->tile_count);
    list->largest_side = MAX(list->largest_side, capture->side);
}

static probe_capture describe_capture(const held_probe *probe)
{
    probe_capture capture = {
        .maps = probe->next.buffer.address, .side = probe->next.side, .hidden_layers = probe->key.hidden_layers};
    lay_out(&capture, probe->scratch.address);
    split_position(probe->next.point, &capture.cell, &capture.offset);
    return capture;
}

// It counts as an eighth of its rays.
static void load(graph *frame, const due_probe *due, capture_list *list, uint32_t *tiles)
{
    probe_capture capture = describe_capture(due->probe);
    capture.stored = graph_constants(frame, due->stored.items, due->stored.count * sizeof *due->stored.items);
    capture.stored_count = due->stored.count;
    add_to(list, &capture);
    *tiles -= MIN(*tiles, capture.side * capture.side / TILE_RAYS / 8);
}

// Takes what it can of `*tiles`, and says whether that finishes the capture.
static bool advance(held_probe *probe, capture_list lists[STAGES], uint32_t *tiles)
{
    uint32_t side = probe->next.side;
    probe_capture capture = describe_capture(probe);

    const uint32_t rays[] = {side * side, probe->key.bounces ? PATCH_COUNT * PATCH_RAYS(side) : 0};
    uint32_t end = 0;
    for (uint32_t stage = STAGE_TEXELS; stage <= STAGE_PATCHES; stage++) {
        uint32_t start = end;
        end += rays[stage] / TILE_RAYS;
        if (probe->traced_tiles >= end || *tiles == 0)
            continue;

        capture.first_tile = probe->traced_tiles - start;
        capture.tile_count = MIN(end - probe->traced_tiles, *tiles);
        add_to(&lists[stage], &capture);
        probe->traced_tiles += capture.tile_count;
        *tiles -= capture.tile_count;
    }
    if (probe->traced_tiles == end)
        add_to(&lists[STAGE_FINISH], &capture);
    return probe->traced_tiles == end;
}

static void show(gpu *device, held_probe *probe, uint32_t tick, bool is_sudden)
{
    gpu_buffer_destroy(device, &probe->scratch);
    gpu_buffer_destroy(device, &probe->fading.buffer);
    if (is_sudden)
        gpu_buffer_destroy(device, &probe->shown.buffer);
    probe->fading = probe->shown;
    probe->shown = probe->next;
    probe->next = (probe_maps){0};
    probe->shown_tick = tick;
    probe->is_sudden = is_sudden;
}

static void run(graph *frame, const probes_job *job, const gpu_shader *shader, capture_list list, uint2 threads,
                bool gathers)
{
    for (uint32_t first = 0; first < list.count; first += MOST_IN_A_DISPATCH) {
        uint32_t count = MIN(list.count - first, MOST_IN_A_DISPATCH);
        graph_pass *pass = graph_compute(frame, shader);
        if (shader == &shader_trace_probes)
            graph_expect_slow(pass);
        graph_write_buffer(pass, job->maps);
        GRAPH_DISPATCH(pass, ((uint3){threads.x, threads.y, count}), capture_params,
                       .captures = graph_constants(frame, list.items + first, count * sizeof(probe_capture)),
                       .rays = rays_bind(pass, job->rays), .lighting = lighting_bind(frame, pass, job->light),
                       .bounces = job->bounces, .gathers = gathers);
    }
}

static void finish(graph *frame, const probes_job *job, capture_list finished)
{
    uint32_t side = finished.largest_side;
    if (job->bounces)
        run(frame, job, &shader_bounce_probes, finished, (uint2){PATCH_COUNT, 1}, false);
    run(frame, job, &shader_light_probes, finished, (uint2){side / 2, side / 2}, false);
    run(frame, job, &shader_filter_probes, finished, (uint2){PROBE_QUAD_COUNT(side), 1}, false);
}

static void add_passes(graph *frame, const probes_job *job, const capture_list lists[STAGES])
{
    for (uint32_t stage = STAGE_TEXELS; stage <= STAGE_PATCHES; stage++)
        run(frame, job, &shader_trace_probes, lists[stage],
            (uint2){lists[stage].most_tiles * CAPTURE_TILE, CAPTURE_TILE}, stage == STAGE_PATCHES);
    finish(frame, job, lists[STAGE_FINISH]);

    // What was stored has its bounce light already.
    probes_job loading = *job;
    uint32_t side = lists[STAGE_LOAD].largest_side;
    loading.bounces = false;
    run(frame, &loading, &shader_load_probes, lists[STAGE_LOAD], (uint2){side, side}, false);
    finish(frame, &loading, lists[STAGE_LOAD]);
}

static bool pipelines_are_ready(graph *frame, bool traces, bool loads)
{
    return GRAPH_ARE_READY(frame, {.shader = traces ? &shader_trace_probes : NULL},
                           {.shader = traces ? &shader_bounce_probes : NULL},
                           {.shader = loads ? &shader_load_probes : NULL}, {.shader = &shader_light_probes},
                           {.shader = &shader_filter_probes});
}

static void capture_in_order(graph *frame, const probes_job *job, const due_probe *due, uint32_t count)
{
    capture_list lists[STAGES] = {0};
    for (uint32_t stage = 0; stage < STAGES; stage++) {
        lists[stage].items = graph_scratch(frame, count, sizeof(probe_capture));
        if (!lists[stage].items)
            return;
    }

    bool is_cpu = gpu_info(graph_device(frame))->kind == QL_DEVICE_CPU;
    uint32_t tiles = divide_up(job->settings->rays / (is_cpu ? CPU_SHARE : 1), TILE_RAYS);
    for (uint32_t i = 0; i < count && tiles > 0; i++) {
        held_probe *probe = due[i].probe;
        bool is_sudden = isinf(due[i].urgency);
        uint32_t *allowance = is_sudden ? &(uint32_t){UINT32_MAX} : &tiles;
        if ((is_sudden || !probe->next.buffer.block) && !begin(frame, probe, due[i].signature))
            return;
        if (due[i].stored.count > 0)
            load(frame, &due[i], &lists[STAGE_LOAD], allowance);
        if (due[i].stored.count > 0 || advance(probe, lists, allowance))
            show(graph_device(frame), probe, job->probes->tick, is_sudden);
    }
    add_passes(frame, job, lists);
}

// Where a bake lacks a probe and there are no rays, the next frame has them.
void probes_capture(graph *frame, const probes_job *job)
{
    probe_set *probes = job->probes;
    due_probe *due = graph_scratch(frame, probes->held.count + 1, sizeof *due);
    uint64_t signature = signature_of(job);
    uint32_t count = 0;
    bool traces = false;
    for (uint32_t i = 0; due && i < probes->held.count; i++) {
        if (!probes->held.items[i].wanted)
            continue;

        due_probe *next = &due[count];
        *next = (due_probe){&probes->held.items[i], .stored = find_stored(job, &probes->held.items[i])};
        bool is_stored = next->stored.count > 0;
        next->signature = is_stored ? XXH3_64bits(next->stored.items, sizeof next->stored.items) : signature;
        next->urgency = is_stored || job->rays->tables ? urgency_of(job, next) : 0;
        count += next->urgency > 0;
        traces |= !is_stored;
    }

    probes->lacks_stored = job->stored.items ? traces : probes->lacks_stored;
    if (traces && !job->rays->tables)
        graph_leave_out(frame);
    if (count == 0 || !pipelines_are_ready(frame, traces, job->stored.count > 0))
        return;

    qsort(due, count, sizeof *due, by_urgency);
    capture_in_order(frame, job, due, count);
}

void probe_capture_alone(graph *frame, const probes_job *job, const probe_shape *shape, uint32_t side,
                         gpu_address texels)
{
    const wanted_probe wanted = {.shape = *shape};
    held_probe probe = {
        .key = {.hidden_layers = shape->hidden_layers, .bounces = true}, .wanted = &wanted, .side = side};
    probe_capture captures[STAGES];
    capture_list lists[STAGES];
    for (uint32_t stage = 0; stage < STAGES; stage++)
        lists[stage] = (capture_list){.items = &captures[stage]};

    if (begin(frame, &probe, 0) && advance(&probe, lists, &(uint32_t){UINT32_MAX})) {
        add_passes(frame, job, lists);
        graph_pass *pass = graph_compute(frame, &shader_store_probe);
        graph_write_buffer(pass, job->maps);
        GRAPH_DISPATCH(pass, ((uint3){side * side, 1, 1}), capture_params,
                       .captures = graph_constants(frame, &captures[STAGE_FINISH], sizeof *captures), .copy = texels);
    }
    gpu_buffer_destroy(graph_device(frame), &probe.scratch);
    gpu_buffer_destroy(graph_device(frame), &probe.next.buffer);
}
