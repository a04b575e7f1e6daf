// Fits regrown parts to the coverage that they stand for.
//
// Area overstates what overlapping things cover, so coverage is measured, and each part is swelled or shrunk by the
// shortfall in the directions that it faces. A whole mesh is also strained, which mends its proportions.
#include "asset/lod/regrow.h"

#include "asset/lod/cutout.h"
#include "asset/lod/growth.h"

#include <float.h>
#include <string.h>

#define SMALL_HALF_WIDTH_IN_ERRORS 10.0f // What is wider has not lost a share worth restoring.
#define MOST_SWELL 2.0f
#define TOLERATED_MISFIT 0.05f
#define MOST_MISFIT_IN_ERRORS 1.75f
#define CLOSE_ENOUGH 0.03f

enum {
    ROUNDS_FOR_A_GROUP = 2,
    ROUNDS_FOR_THE_MESH = 6,
};

typedef struct regrower {
    const part_list *parts;
    const coverage_views *views;
    growth *growths;
    uint32_t growth_count;
    uint32_t *growth_plus_one; // For each part.
    veil *rest, *grown;        // Of every small part, changed or not.
    uint32_t veil_count;
    bool *is_restored; // For each wedge.
    bool is_all;       // They are the whole mesh.
    symmetric strain;  // About the piece's middle.
} regrower;

static float3 grown_position(const regrower *work, const growth *plan, float3 position)
{
    float3 grown = growth_apply(plan, position);
    return glms_vec3_add(grown, symmetric_times(&work->strain, grown));
}

static veil *grown_triangles(const regrower *work, const growth *plan)
{
    return work->grown + (plan->triangles - work->rest);
}

static void add_small_part(regrower *work, uint32_t index)
{
    const part_list *parts = work->parts;
    const part *item = &parts->items[index];
    if (item->has_changed) {
        cutout_fill(parts->work, parts->triangles + item->first, item->count);
        part_restore_look(parts, item, work->is_restored);
    }

    growth plan = {.item = item, .triangles = work->rest + work->veil_count, .swell = 1};
    for (uint32_t i = item->first; i < item->first + item->count; i++) {
        if (parts->work->is_removed[parts->triangles[i]])
            continue;
        veil *triangle = &plan.triangles[plan.count++];
        *triangle =
            item->has_changed ? cutout_veil(parts->work, parts->triangles[i], item->is_card) : parts->originals[i];
        moments own = moments_of_triangle(triangle->corners, triangle->opacity);
        moments_add(&plan.own, &own);
    }
    work->veil_count += plan.count;

    const float least_area = 1e-16f;
    if (item->has_changed && plan.own.area > least_area && item->whole.area > least_area) {
        growth_choose_stretch(&plan);
        work->growths[work->growth_count++] = plan;
        work->growth_plus_one[index] = work->growth_count;
    }
}

// What is wanted over what there is, in the directions that the part faces.
static float shortfall(const regrower *work, const growth *plan, const coverage *goal, const coverage *found)
{
    coverage alone = {0};
    for (uint32_t triangle = 0; triangle < plan->count; triangle++)
        coverage_add_alone(work->views, &grown_triangles(work, plan)[triangle], &alone);

    float wanted = 0;
    float present = 0;
    for (uint32_t i = 0; i < 2 * work->views->axis_count; i++) {
        float weight = alone.areas[i] * alone.areas[i];
        wanted += goal->areas[i] * weight;
        present += found->areas[i] * weight;
    }
    return present > 0 ? wanted / present : 1;
}

static coverage measure_grown(const regrower *work, float error)
{
    for (uint32_t i = 0; i < work->growth_count; i++) {
        growth *plan = &work->growths[i];
        growth_settle(plan, error);
        for (uint32_t triangle = 0; triangle < plan->count; triangle++)
            for (int corner = 0; corner < 3; corner++)
                grown_triangles(work, plan)[triangle].corners[corner] =
                    grown_position(work, plan, plan->triangles[triangle].corners[corner]);
    }
    return coverage_measure(work->views, work->grown, work->veil_count);
}

// Returns the largest share by which a part changed.
static float adjust_swells(const regrower *work, const coverage *goal, const coverage *found)
{
    coverage unhidden = {0};
    for (uint32_t i = 0; i < work->veil_count; i++)
        coverage_add_alone(work->views, &work->grown[i], &unhidden);
    float wanted = 0;
    float seen = 0;
    float all = FLT_MIN;
    for (uint32_t i = 0; i < 2 * work->views->axis_count; i++) {
        wanted += goal->areas[i];
        seen += found->areas[i];
        all += unhidden.areas[i];
    }

    // Coverage goes as the square of the parts' size, and more slowly where they hide each other.
    float power = 2 * MAX(seen / all, 0.5f);

    // A few parts cannot fill every direction, and what they miss must not be lost from the mean.
    float typical = 0;
    float area = 0;
    for (uint32_t i = 0; i < work->growth_count; i++) {
        growth *plan = &work->growths[i];
        plan->shortfall = shortfall(work, plan, goal, found);
        typical += plan->shortfall * plan->item->whole.area;
        area += plan->item->whole.area;
    }
    float correction = seen > 0 && typical > 0 ? wanted / seen * (area / typical) : 1;

    float largest = 0;
    for (uint32_t i = 0; i < work->growth_count; i++) {
        growth *plan = &work->growths[i];
        float ratio = plan->shortfall * correction;
        float swell = plan->swell * powf(ratio, 1 / power);
        swell = CLAMP(swell, 1 / MOST_SWELL, MOST_SWELL);
        largest = MAX(largest, fabsf(swell / plan->swell - 1));
        plan->swell = swell;
    }
    return largest;
}

// A small strain E changes what is seen along d by a share of trace(E) - d.E.d. So the part of the shortfall that is
// quadratic in d, which is found by projection, gives the strain. Returns how much that changed.
static float adjust_strain(regrower *work, const coverage *goal, const coverage *found, float error)
{
    const float most_share = 0.3f;
    const float damping = 0.7f;
    uint32_t count = work->views->axis_count;
    float shares[COVERAGE_MOST_AXES];
    float mean = 0;
    for (size_t i = 0; i < count; i++) {
        float wanted = goal->areas[2 * i] + goal->areas[2 * i + 1];
        float present = found->areas[2 * i] + found->areas[2 * i + 1];
        shares[i] = present > 0 ? glm_clamp(wanted / present - 1, -most_share, most_share) : 0;
        mean += shares[i] / (float)count;
    }

    symmetric step = {0};
    for (uint32_t i = 0; i < count; i++)
        symmetric_add_square(&step, work->views->axes[i], damping * 7.5f * (mean - shares[i]) / (float)count);

    // The piece is 1 across, so this moves no point by much more than half the error.
    symmetric sum = work->strain;
    symmetric_add(&sum, &step, 1);
    float limit = MIN(error, most_share);
    float scale = limit / fmaxf(sqrtf(symmetric_norm2(&sum)), limit + FLT_MIN);
    work->strain = (symmetric){0};
    symmetric_add(&work->strain, &sum, scale);
    return scale < 1 ? 0 : sqrtf(symmetric_norm2(&step));
}

// Returns the last measurement, which one more adjustment has followed.
static coverage fit_coverage(regrower *work, const coverage *goal, float error)
{
    memcpy(work->grown, work->rest, work->veil_count * sizeof(veil));
    for (int round = 1;; round++) {
        coverage found = measure_grown(work, error);
        float change = adjust_swells(work, goal, &found);
        if (work->is_all)
            change += adjust_strain(work, goal, &found, error) / 2;
        if (change < CLOSE_ENOUGH || round == (work->is_all ? ROUNDS_FOR_THE_MESH : ROUNDS_FOR_A_GROUP))
            return found;
    }
}

// The root of the most area by which a direction is out, beyond what is tolerated.
static float misfit(const coverage_views *views, const coverage *goal, const coverage *found)
{
    float worst = 0;
    for (uint32_t i = 0; i < 2 * views->axis_count; i++)
        worst = fmaxf(worst, fabsf(found->areas[i] - goal->areas[i]) - TOLERATED_MISFIT * goal->areas[i]);
    return sqrtf(worst);
}

static void move_points(const regrower *work, float error)
{
    const part_list *parts = work->parts;
    for (uint32_t i = 0; i < work->growth_count; i++)
        growth_settle(&work->growths[i], error);

    for (uint32_t i = 0; i < parts->work->point_count; i++) {
        uint32_t index = parts->of_point[i];
        if (index == PIECE_NONE || !work->growth_plus_one[index])
            continue;
        piece_point *point = &parts->work->points[i];
        point->at = grown_position(work, &work->growths[work->growth_plus_one[index] - 1], point->at);
        point->has_moved = true;
    }
}

static bool is_small(const part *item, float error)
{
    float limit = SMALL_HALF_WIDTH_IN_ERRORS * error;
    if (3 * symmetric_trace(&item->whole.spread) <= 2 * limit * limit || item->whole.area <= limit * limit / 4)
        return true;
    mat3s axes = principal_axes(&item->whole.spread);
    return middle_of(half_extents(&item->whole.spread, &axes)) <= limit;
}

// What the small parts and those dropped in their favour covered before this level.
static coverage measure_originals(const regrower *work, const bool *smalls)
{
    const part_list *parts = work->parts;
    uint32_t count = 0;
    for (uint32_t i = 0; i < parts->count; i++) {
        uint32_t heir = i;
        while (parts->items[heir].heir != heir)
            heir = parts->items[heir].heir;
        for (uint32_t triangle = 0; smalls[heir] && triangle < parts->items[i].count; triangle++)
            work->grown[count++] = parts->originals[parts->items[i].first + triangle];
    }
    return coverage_measure(work->views, work->grown, count);
}

bool regrow_parts(const part_list *parts, const coverage_views *views, const coverage *goal, float *error)
{
    piece *whole = parts->work;
    regrower work = {.parts = parts,
                     .views = views,
                     .growths = ARENA_NEW(&whole->memory, growth, parts->count),
                     .growth_plus_one = ARENA_NEW(&whole->memory, uint32_t, parts->count),
                     .is_restored = ARENA_NEW(&whole->memory, bool, whole->wedge_count),
                     .rest = ARENA_NEW(&whole->memory, veil, whole->live_count),
                     .grown = ARENA_NEW(&whole->memory, veil, whole->triangle_count)};
    bool *smalls = ARENA_NEW(&whole->memory, bool, parts->count);
    if (!work.growths || !work.growth_plus_one || !work.rest || !work.grown || !work.is_restored || !smalls)
        return false;

    for (uint32_t i = 0; i < parts->count; i++) {
        smalls[i] = parts->items[i].heir == i && is_small(&parts->items[i], *error);
        if (smalls[i])
            add_small_part(&work, i);
    }
    if (work.growth_count == 0)
        return true;

    // Fitting to the full mesh, where that can be done, keeps the levels' misses from adding up.
    work.is_all = goal && work.veil_count == whole->live_count;
    coverage wanted = work.is_all ? *goal : measure_originals(&work, smalls);
    coverage found = fit_coverage(&work, &wanted, *error);
    move_points(&work, *error);
    if (work.is_all && work.growth_count > 1)
        *error = glm_clamp(misfit(views, &wanted, &found), *error, MOST_MISFIT_IN_ERRORS * *error);
    return true;
}
