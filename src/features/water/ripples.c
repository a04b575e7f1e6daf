#include "features/water/ripples.h"

#include <string.h>

// A larger source makes longer waves, which are faster and last longer.
static float life_s(const water_ring *each)
{
    return 1.5f + 14 * sqrtf(each->source_m / GRAVITY_MPS2);
}

void rings_add(ring_list *rings, water_ring added)
{
    if (rings->count == MOST_RINGS)
        memmove(rings->items, rings->items + 1, --rings->count * sizeof added);
    (void)ARRAY_PUSH(*rings, added);
}

void rings_expire(ring_list *rings, double time_s)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < rings->count; i++)
        if (time_s >= rings->items[i].start_s && time_s < rings->items[i].start_s + life_s(&rings->items[i]))
            rings->items[kept++] = rings->items[i];
    rings->count = kept;
}

static void mark_squares(const gpu_ring *each, uint32_t index, uint32_t words, uint32_t *masks)
{
    int2 first = {(int)floorf((each->centre_m.x - each->reach_m) / RING_SQUARE_M),
                  (int)floorf((each->centre_m.y - each->reach_m) / RING_SQUARE_M)};
    uint32_t side = (uint32_t)MIN(2 * each->reach_m / RING_SQUARE_M + 2, RING_SQUARES);
    for (uint32_t i = 0; i < side * side; i++) {
        uint2 square = {((uint32_t)first.x + i % side) % RING_SQUARES, ((uint32_t)first.y + i / side) % RING_SQUARES};
        masks[(square.y * RING_SQUARES + square.x) * words + index / 32] |= 1U << index % 32;
    }
}

void rings_upload(graph *frame, const ring_list *rings, double time_s, ql_point anchor, gpu_water *water)
{
    const double furthest_m = 1e5;
    const float steepest = 0.9f;
    if (rings->count == 0)
        return;

    uint32_t words = divide_up(rings->count, 32);
    size_t mask_count = (size_t)words * RING_SQUARES * RING_SQUARES;
    gpu_ring *described = graph_scratch(frame, rings->count, sizeof *described);
    uint32_t *masks = graph_scratch(frame, mask_count, sizeof *masks);
    if (!described || !masks)
        return;

    for (uint32_t i = 0; i < rings->count; i++) {
        const water_ring *each = &rings->items[i];
        float age_s = (float)(time_s - each->start_s);
        float left = 1 - age_s / life_s(each);
        described[i] = (gpu_ring){{{(float)(each->x_m - anchor.x), (float)(each->z_m - anchor.z)}},
                                  age_s,
                                  each->source_m,
                                  2 * each->source_m + 0.8f * sqrtf(GRAVITY_MPS2 * each->source_m) * age_s,
                                  steepest * each->strength * left * sqrtf(left)};
        if (glms_vec2_norm(described[i].centre_m) < furthest_m)
            mark_squares(&described[i], i, words, masks);
    }
    water->ring_words = words;
    water->rings = graph_constants(frame, described, rings->count * sizeof *described);
    water->ring_masks = graph_constants(frame, masks, mask_count * sizeof *masks);
}
