#include "features/bake/shelf.h"

#include <xxhash.h>

enum {
    READ_AT_ONCE = 8,
};

typedef struct fetched_region {
    uint32_t number;
    region_entry entry;
    region_layout layout;
    void *bytes; // NULL after a failure.
    baked_picture *pictures;
    uint32_t picture_count;
    ql_error error;
} fetched_region;

typedef struct region_fetch {
    jobs *workers;
    task reading;
    bake_place place;
    uint64_t key;
    uint32_t count, installed;
    fetched_region items[READ_AT_ONCE];
} region_fetch;

typedef struct ranked_region {
    float distance_m;
    uint32_t number;
} ranked_region;

static int by_distance(const void *first, const void *second)
{
    const ranked_region *a = first;
    const ranked_region *b = second;
    if (a->distance_m != b->distance_m)
        return a->distance_m < b->distance_m ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

static void let_go(shelved_region *region, gpu *device)
{
    gpu_buffer_destroy(device, &region->buffer);
    memory_free(region->pictures);
    region->pictures = NULL;
    region->picture_count = 0;
}

static float distance_to(const shelf_turn *turn, int3 place)
{
    float side_m = turn->index->head.texel_m * REGION_TEXELS;
    ql_point centre = point_add_scaled(region_corner(&turn->index->head, place), GLMS_VEC3_ONE, side_m / 2);
    float least_m = INFINITY;
    for (uint32_t i = 0; i < turn->eye_count; i++) {
        float3 outside = glms_vec3_subs(glms_vec3_abs(point_offset(centre, turn->eyes[i])), side_m / 2);
        least_m = fminf(least_m, glms_vec3_norm(glms_vec3_maxv(outside, GLMS_VEC3_ZERO)));
    }
    return least_m;
}

// A real-time frame chooses again only when an eye has crossed a quarter of a region.
static uint64_t signature_of(const shelf_turn *turn, bool is_exact)
{
    double step_m = turn->index->head.texel_m * (is_exact ? 1 : REGION_TEXELS / 4.0);
    uint64_t signature = XXH3_64bits_withSeed(&turn->reach_m, sizeof turn->reach_m, turn->budget_bytes);
    for (const ql_point *eye = turn->eyes; eye < turn->eyes + turn->eye_count; eye++) {
        const double steps[] = {floor(eye->x / step_m), floor(eye->y / step_m), floor(eye->z / step_m)};
        signature += XXH3_64bits(steps, sizeof steps);
    }
    return signature;
}

// One that is there counts as nearer, so that an eye which wavers does not have it read again and again.
static void choose(graph *frame, region_shelf *shelf, const shelf_turn *turn)
{
    const float leeway = 0.8f;
    const region_entry *entries = turn->index->regions.items;
    uint32_t count = turn->index->regions.count;
    ranked_region *ranks = graph_scratch(frame, count + 1, sizeof *ranks);
    if (!ranks)
        return;
    for (uint32_t i = 0; i < count; i++) {
        bool is_favoured = shelf->regions.items[i].is_wanted && !graph_is_patient(frame);
        ranks[i] = (ranked_region){distance_to(turn, entries[i].place) * (is_favoured ? leeway : 1), i};
    }
    qsort(ranks, count, sizeof *ranks, by_distance);

    uint64_t bytes = 0;
    shelf->wanted.count = shelf->fetched_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        shelved_region *region = &shelf->regions.items[ranks[i].number];
        bytes += entries[ranks[i].number].bytes;
        region->is_wanted = bytes <= turn->budget_bytes && (turn->reach_m == 0 || ranks[i].distance_m <= turn->reach_m);
        if (region->is_wanted)
            shelf->wanted.items[shelf->wanted.count++] = ranks[i].number;
        else
            let_go(region, graph_device(frame));
    }
}

static void read_region(void *context, uint32_t index)
{
    const uint64_t most_excess = 4;
    region_fetch *fetch = context;
    fetched_region *item = &fetch->items[index];
    baked_region region;
    if (!baked_region_read(&fetch->place, fetch->key, item->entry.place, &region, &item->error))
        return;

    item->layout = baked_region_layout(&region);
    bool is_as_listed = item->layout.bytes <= most_excess * item->entry.bytes;
    void *bytes = is_as_listed ? memory_zeroed(item->layout.bytes, 1) : NULL;
    if (is_as_listed && !bytes) {
        fail_memory(&item->error);
    } else if (!is_as_listed || !baked_region_lay_out(&region, bytes)) {
        fail(&item->error, QL_ERROR_FORMAT, "a region is damaged");
        memory_free(bytes);
    } else {
        item->bytes = bytes;
        item->pictures = region.pictures.items;
        item->picture_count = region.pictures.count;
        region.pictures.items = NULL;
    }
    baked_region_free(&region);
}

static region_fetch *start_fetch(region_shelf *shelf, const shelf_turn *turn)
{
    region_fetch *fetch = memory_zeroed(1, sizeof *fetch);
    if (!fetch)
        return NULL;

    for (; shelf->fetched_count < shelf->wanted.count && fetch->count < READ_AT_ONCE; shelf->fetched_count++) {
        uint32_t number = shelf->wanted.items[shelf->fetched_count];
        if (!shelf->regions.items[number].buffer.block)
            fetch->items[fetch->count++] = (fetched_region){number, .entry = turn->index->regions.items[number]};
    }
    fetch->workers = fetch->count > 0 ? turn->workers : NULL;
    fetch->place = *turn->place;
    fetch->key = turn->index->head.key;
    fetch->reading = (task){.function = read_region, .context = fetch, .count = fetch->count};
    jobs_start(fetch->workers, &fetch->reading);
    return fetch;
}

static void end_fetch(region_shelf *shelf)
{
    jobs_wait(shelf->fetch->workers, &shelf->fetch->reading);
    for (uint32_t i = 0; i < shelf->fetch->count; i++) {
        memory_free(shelf->fetch->items[i].bytes);
        memory_free(shelf->fetch->items[i].pictures);
    }
    memory_free(shelf->fetch);
    shelf->fetch = NULL;
}

static void install(graph *frame, region_shelf *shelf, fetched_region *item)
{
    gpu *device = graph_device(frame);
    shelved_region *region = &shelf->regions.items[item->number];
    if (!item->bytes && shelf->fault.status == QL_OK)
        shelf->fault = item->error;
    if (!item->bytes || !region->is_wanted || region->buffer.block)
        return;

    region->layout = item->layout;
    region->pictures = item->pictures;
    region->picture_count = item->picture_count;
    item->pictures = NULL;
    if (gpu_buffer_create(device, GPU_MEMORY_DEVICE, item->layout.bytes, &region->buffer) &&
        gpu_upload(device, &region->buffer, 0, item->bytes, item->layout.bytes))
        return;

    let_go(region, device);
    shelf->signature = 0;
    graph_fail(frame, QL_ERROR_MEMORY, "the device has no memory for the bake; lower bake.budget_mb");
}

void shelf_update(graph *frame, region_shelf *shelf, const shelf_turn *turn)
{
    bool waits = graph_is_patient(frame);
    uint64_t signature = signature_of(turn, waits);
    uint32_t count = turn->index->regions.count;
    if (!ARRAY_RESERVE(shelf->regions, count) || !ARRAY_RESERVE(shelf->wanted, count)) {
        graph_fail(frame, QL_ERROR_MEMORY, "out of memory");
        return;
    }
    shelf->regions.count = count;
    if (signature != shelf->signature)
        choose(frame, shelf, turn);
    shelf->signature = signature;

    for (bool may_upload = true; shelf->fetch || shelf->fetched_count < shelf->wanted.count;) {
        region_fetch *fetch = shelf->fetch = shelf->fetch ? shelf->fetch : start_fetch(shelf, turn);
        if (fetch && waits)
            jobs_wait(fetch->workers, &fetch->reading);
        if (!fetch || !jobs_done(fetch->workers, &fetch->reading) || (fetch->installed < fetch->count && !may_upload)) {
            graph_leave_out(frame);
            return;
        }

        if (fetch->installed == fetch->count) {
            end_fetch(shelf);
        } else {
            install(frame, shelf, &fetch->items[fetch->installed++]);
            may_upload = waits;
        }
    }
}

void shelf_describe(graph *frame, const region_shelf *shelf, const bake_index *index, gpu_baked_set *set)
{
    uint32_t slot_count = power_of_two_from(2 * shelf->wanted.count);
    gpu_baked_region *slots = graph_scratch(frame, slot_count, sizeof *slots);
    for (uint32_t i = 0; slots && i < shelf->wanted.count; i++) {
        const shelved_region *region = &shelf->regions.items[shelf->wanted.items[i]];
        int3 place = index->regions.items[shelf->wanted.items[i]].place;
        uint32_t slot = REGION_HASH(place) % slot_count;
        while (slots[slot].slots)
            slot = (slot + 1) % slot_count;

        gpu_address start = region->buffer.address;
        if (region->buffer.block)
            slots[slot] = (gpu_baked_region){start, start + region->layout.columns_at, start + region->layout.texels_at,
                                             place, region->layout.slot_count - 1};
    }
    set->regions = graph_constants(frame, slots, slot_count * sizeof *slots);
    set->region_mask = slot_count - 1;
}

void shelf_free(region_shelf *shelf, gpu *device)
{
    if (shelf->fetch)
        end_fetch(shelf);
    for (uint32_t i = 0; i < shelf->regions.count; i++)
        let_go(&shelf->regions.items[i], device);
    ARRAY_FREE(shelf->regions);
    ARRAY_FREE(shelf->wanted);
}
