// Measures what a collapse does to the triangles round it, besides changing their shape.
//
// Each triangle's attributes are linear in its plane. Its moved corner would keep them in place if it took the values
// that they have at the merged point, so the damage is how far it is from those. This is the measure of Hoppe, "New
// Quadric Metric for Simplifying Meshes with Appearance Attributes" (1999), taken a triangle at a time so that it can
// be bounded: a sliver's steep gradients say nothing of what lies far outside it.
#include "asset/lod/collapse.h"

#include "asset/lod/wedges.h"

#define COST_OF_LOST_AREA 0.1f // Under what it covered, since plumping gives most of it back.

typedef struct damage {
    float old_area, new_area;
    float shading;
    float sliding; // Weighted by area.
} damage;

// The triangle's corner at a point, given one of its corners that is not.
static uint32_t corner_at(const piece *work, uint32_t corner, uint32_t point)
{
    for (uint32_t steps = 1; steps < 3; steps++)
        if (work->corners[corner_after(corner, steps)].point == point)
            return corner_after(corner, steps);
    return PIECE_NONE;
}

// A wedge that no triangle on the edge uses goes to the merged point as it is, so no value leaves its island.
static void pair_wedges(const piece *work, collapse *plan)
{
    plan->pair_count = plan->removed_count = 0;
    FOR_CORNERS_AT (corner, work, plan->from) {
        uint32_t other = corner_at(work, corner, plan->to);
        if (other == PIECE_NONE)
            continue;
        plan->removed_count++;

        uint32_t from = work->corners[corner].wedge;
        uint32_t to = work->corners[other].wedge;
        bool is_new = plan->pair_count < MOST_WEDGE_PAIRS;
        for (uint32_t i = 0; i < plan->pair_count; i++)
            is_new &= plan->pairs[i].from != from && plan->pairs[i].to != to;
        if (is_new)
            plan->pairs[plan->pair_count++] = (struct wedge_pair){
                from, to, values_between(&work->wedges[from].values, &work->wedges[to].values, plan->share)};
    }
}

static const wedge_values *new_values(const piece *work, const collapse *plan, uint32_t corner)
{
    uint32_t wedge = work->corners[corner].wedge;
    for (uint32_t i = 0; i < plan->pair_count; i++)
        if (plan->pairs[i].from == wedge || plan->pairs[i].to == wedge)
            return &plan->pairs[i].values;
    return &work->wedges[wedge].values;
}

static void add_triangle(const piece *work, collapse *plan, uint32_t corner, bool is_removed, damage *sum)
{
    uint32_t second = corner_after(corner, 1);
    uint32_t third = corner_after(corner, 2);
    float3 first_at = corner_position(work, corner);
    float3 to_second = glms_vec3_sub(corner_position(work, second), first_at);
    float3 to_third = glms_vec3_sub(corner_position(work, third), first_at);
    float3 step = glms_vec3_sub(plan->at, first_at);

    float3 cross = glms_vec3_cross(to_second, to_third);
    float3 for_second = glms_vec3_cross(step, to_third);
    float3 for_third = glms_vec3_cross(to_second, step);
    float3 new_cross = glms_vec3_sub(cross, glms_vec3_add(for_second, for_third));
    float cross_squared = glms_vec3_norm2(cross);
    float area = sqrtf(cross_squared) / 2;
    float new_area = is_removed ? 0 : glms_vec3_norm(new_cross) / 2;
    plan->touched_count++;
    sum->old_area += area;
    sum->new_area += new_area;

    const float least_squared = 1e-30f;
    if (is_removed || cross_squared < least_squared)
        return;

    const float least_cosine = 0.1f;
    float cosine = glms_vec3_dot(cross, new_cross) / MAX(4 * area * new_area, least_squared);
    plan->folds |= cosine < least_cosine;
    if (!work->source->mesh->normals)
        sum->shading += shading_cost(6 * (2 - 2 * MIN(cosine, 1)), new_area); // The whole face turns.

    float second_weight = glms_vec3_dot(for_second, cross) / cross_squared;
    float third_weight = glms_vec3_dot(for_third, cross) / cross_squared;
    const float *values[3] = {corner_values(work, corner)->raw, corner_values(work, second)->raw,
                              corner_values(work, third)->raw};
    wedge_values expected;
    for (int i = 0; i < MEASURED_VALUES; i++)
        expected.raw[i] =
            values[0][i] + (values[1][i] - values[0][i]) * second_weight + (values[2][i] - values[0][i]) * third_weight;

    const float widest_gap = 4;
    const wedge_values *given = new_values(work, plan, corner);
    float gap = shading_gap(&expected, given);
    sum->shading += shading_cost(MIN(gap, widest_gap), new_area);
    sum->sliding += sliding_cost(work, corner, uv_gap(&expected, given)) * new_area;
}

void collapse_measure(const piece *work, collapse *plan)
{
    pair_wedges(work, plan);
    plan->touched_count = 0;
    plan->folds = false;

    damage sum = {0};
    FOR_CORNERS_AT (corner, work, plan->from)
        add_triangle(work, plan, corner, corner_at(work, corner, plan->to) != PIECE_NONE, &sum);
    if (plan->share < 1) {
        FOR_CORNERS_AT (corner, work, plan->to)
            if (corner_at(work, corner, plan->from) == PIECE_NONE)
                add_triangle(work, plan, corner, false, &sum);
    }

    // Planes do not notice a needle growing shorter, or a wire thinning to nothing; area does.
    plan->lost_area =
        work->points[plan->from].lost_area + work->points[plan->to].lost_area + sum.old_area - sum.new_area;
    float sliding = sum.new_area > 0 ? sum.sliding / sum.new_area : 0;
    plan->cost = MAX(plan->cost, COST_OF_LOST_AREA * fabsf(plan->lost_area));
    plan->cost = MAX(plan->cost, MAX(sum.shading, sliding));
}
