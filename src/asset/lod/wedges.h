// What a change of attributes costs, and the merging of wedges that have become too alike to tell apart.
#pragma once

#include "asset/lod/piece.h"

static inline wedge_values values_between(const wedge_values *from, const wedge_values *to, float share)
{
    wedge_values mixed;
    for (int i = 0; i < WEDGE_VALUES; i++)
        mixed.raw[i] = from->raw[i] * (1 - share) + to->raw[i] * share;
    return mixed;
}

// The squared difference in normal and colour.
static inline float shading_gap(const wedge_values *a, const wedge_values *b)
{
    float sum = 0;
    for (int i = 0; i < SHADING_VALUES; i++)
        sum += (a->raw[i] - b->raw[i]) * (a->raw[i] - b->raw[i]);
    return sum;
}

// The squared difference in both sets of UVs.
static inline float uv_gap(const wedge_values *a, const wedge_values *b)
{
    float sum = 0;
    for (int i = SHADING_VALUES; i < MEASURED_VALUES; i++)
        sum += (a->raw[i] - b->raw[i]) * (a->raw[i] - b->raw[i]);
    return sum;
}

// The cost of a gap in shading at one corner of a triangle: half its integral, of which a linear fall leaves a sixth.
// So a faint change may be wide. It levels off, since a speck of a few pixels is as good as filtered whatever its
// contrast.
static inline float shading_cost(float gap, float area)
{
    const float strongest_gap = 0.15f;
    return area / 12 * gap * strongest_gap / (gap + strongest_gap);
}

// The cost of a gap in UVs at this corner: how far its triangle's texture slides, which is at most right across it.
float sliding_cost(const piece *work, uint32_t corner, float gap);

// Merges the wedges of each point wherever that costs no more than `allowed`. False when memory runs out.
bool wedges_merge(piece *work, float allowed);
