// Merges wedges, so that hard edges and seams stop costing vertices once they are too small to see.
#include "asset/lod/wedges.h"

enum {
    MOST_KEPT_WEDGES = 8 // At one point. It bounds the work at the hub of a great fan.
};

#define SLIDING_WEIGHT 0.3f // A triangle slides by less than its corner does.

float sliding_cost(const piece *work, uint32_t corner, float gap)
{
    if (gap == 0)
        return 0;

    float lengths = 0;
    float uv_lengths = 0;
    for (uint32_t steps = 1; steps < 3; steps++) {
        uint32_t other = corner_after(corner, steps);
        lengths += glms_vec3_distance2(corner_position(work, corner), corner_position(work, other));
        uv_lengths += uv_gap(corner_values(work, corner), corner_values(work, other));
    }
    return SLIDING_WEIGHT * lengths * (gap < uv_lengths / 2 ? gap / uv_lengths : 0.5f);
}

typedef struct wedge_use {
    float area;      // Of its triangles.
    uint32_t corner; // One of them.
    uint32_t merged_plus_one;
} wedge_use;

static bool try_merge(piece *work, wedge_use *uses, uint32_t kept, uint32_t other, float allowed)
{
    piece_wedge *into = &work->wedges[kept];
    const wedge_values *values = &work->wedges[other].values;
    float area = uses[kept].area + uses[other].area;
    float share = into->is_locked || area == 0 ? 0 : uses[other].area / area;

    float gap = shading_gap(&into->values, values);
    float slip = uv_gap(&into->values, values);
    float cost = shading_cost(gap * share * share, uses[kept].area) +
                 shading_cost(gap * (1 - share) * (1 - share), uses[other].area) +
                 MAX(sliding_cost(work, uses[kept].corner, slip), sliding_cost(work, uses[other].corner, slip));

    // Halfway between opposite normals, or between two islands of an atlas, is like neither.
    const float widest_gap = 2.5f;
    const float widest_slip = 1.0f / (128 * 128);
    if (cost > allowed || gap > widest_gap || slip > widest_slip || into->values.tangent.w * values->tangent.w < 0)
        return false;

    into->values = values_between(&into->values, values, share);
    uses[kept].area = area;
    uses[other].merged_plus_one = kept + 1;
    return true;
}

static void merge_at_point(piece *work, wedge_use *uses, uint32_t point, float allowed)
{
    uint32_t kept[MOST_KEPT_WEDGES];
    uint32_t kept_count = 0;
    FOR_CORNERS_AT (corner, work, point) {
        uint32_t wedge = work->corners[corner].wedge;
        for (uint32_t i = 0; i < kept_count && !uses[wedge].merged_plus_one; i++)
            try_merge(work, uses, kept[i], wedge, allowed);

        if (!uses[wedge].merged_plus_one) {
            uses[wedge].merged_plus_one = wedge + 1;
            if (kept_count < MOST_KEPT_WEDGES)
                kept[kept_count++] = wedge;
        }
        work->corners[corner].wedge = uses[wedge].merged_plus_one - 1;
    }
}

bool wedges_merge(piece *work, float allowed)
{
    if (work->wedge_count == work->point_count)
        return true;

    wedge_use *uses = ARENA_NEW(&work->memory, wedge_use, work->wedge_count);
    if (!uses)
        return false;

    for (uint32_t triangle = 0; triangle < work->triangle_count; triangle++) {
        if (work->is_removed[triangle])
            continue;
        float area = glms_vec3_norm(triangle_cross(work, triangle)) / 2;
        for (uint32_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
            uses[work->corners[corner].wedge].area += area;
            uses[work->corners[corner].wedge].corner = corner;
        }
    }
    for (uint32_t point = 0; point < work->point_count; point++)
        merge_at_point(work, uses, point, allowed);
    return true;
}
