// Regrows parts in two steps.
//
// Each is first stretched toward the spread of all that it stands for, until it has their area: two bricks become one
// long one, and two poles a wide one. Area overstates what overlapping things cover, so all are then swelled or shrunk
// together until their measured coverage is what it was, each by the shortfall in the directions that it faces.
#include "asset/lod/regrow.h"

#include "asset/lod/cutout.h"

#include <string.h>

#define SMALL_HALF_WIDTH_IN_ERRORS 10.0f // What is wider has not lost a share worth restoring.
#define MOST_STRETCH 8.0f
#define MOST_SWELL 1.6f
#define TOLERATED_MISFIT 0.12f
#define CLOSE_ENOUGH 0.03f

enum {
    STRETCH_HALVINGS = 6,
    ROUNDS_FOR_A_GROUP = 2,
    ROUNDS_FOR_THE_MESH = 6,
};

typedef struct growth {
    const part *item;
    veil *triangles; // The live ones.
    uint32_t count;
    moments own;
    mat3s axes;
    float3 extents; // Half its size along each axis, before growth.
    float3 stretch;
    float swell;
    float3 centre;
    mat3s linear; // About `own.centre`.
} growth;

typedef struct regrower {
    const part_list *parts;
    const coverage_views *views;
    growth *growths;
    uint32_t growth_count;
    uint32_t *growth_plus_one; // For each part.
    veil *rest, *grown;        // Of every small part, changed or not.
    uint32_t veil_count;
} regrower;

static float stretched_area(const growth *plan, float3 stretch)
{
    float3 cofactors = {{stretch.y * stretch.z, stretch.z * stretch.x, stretch.x * stretch.y}};
    float area = 0;
    for (uint32_t i = 0; i < plan->count; i++) {
        const float3 *corners = plan->triangles[i].corners;
        float3 cross = glms_vec3_cross(glms_vec3_sub(corners[1], corners[0]), glms_vec3_sub(corners[2], corners[0]));
        float3 local = {{glms_vec3_dot(cross, plan->axes.col[0]), glms_vec3_dot(cross, plan->axes.col[1]),
                         glms_vec3_dot(cross, plan->axes.col[2])}};
        area += glms_vec3_norm(glms_vec3_mul(local, cofactors)) / 2 * plan->triangles[i].opacity;
    }
    return area;
}

static void choose_stretch(growth *plan)
{
    // Where the part's own axes are in doubt, as a square's are, those of what it stands for decide.
    const moments *whole = &plan->item->whole;
    symmetric leaning = plan->own.spread;
    symmetric_add(&leaning, &whole->spread, 0.2f * symmetric_trace(&leaning) / symmetric_trace(&whole->spread));
    plan->axes = principal_axes(&leaning);
    plan->extents = half_extents(&plan->own.spread, &plan->axes);

    float3 wanted = half_extents(&whole->spread, &plan->axes);
    float3 most;
    for (int i = 0; i < 3; i++)
        most.raw[i] =
            wanted.raw[i] < MOST_STRETCH * plan->extents.raw[i] ? wanted.raw[i] / plan->extents.raw[i] : MOST_STRETCH;

    // A card that has turned solid has too much area already.
    float3 least = glms_vec3_minv(most, glms_vec3_broadcast(MIN(sqrtf(whole->area / plan->own.area), 1)));
    plan->stretch = most;
    if (stretched_area(plan, most) <= whole->area)
        return;
    for (int i = 0; i < STRETCH_HALVINGS; i++) {
        plan->stretch = glms_vec3_center(least, most);
        *(stretched_area(plan, plan->stretch) < whole->area ? &least : &most) = plan->stretch;
    }
}

// Swelling adds a like margin all round, so a pole gets thicker and hardly longer. The part moves toward the centre of
// what it stands for only as far as it has grown, so it does not leave the place where it was seen.
static void settle_transform(growth *plan, float error)
{
    float3 sizes = glms_vec3_mul(plan->extents, plan->stretch);
    float width = middle_of(sizes);
    float3 apart = glms_vec3_sub(plan->item->whole.centre, plan->own.centre);
    plan->centre = plan->own.centre;
    plan->linear = glms_mat3_zero();
    for (int i = 0; i < 3; i++) {
        float3 axis = plan->axes.col[i];
        float scale =
            plan->stretch.raw[i] * (1 + (plan->swell - 1) * (sizes.raw[i] > width ? width / sizes.raw[i] : 1));
        for (int column = 0; column < 3; column++)
            plan->linear.col[column] = glms_vec3_muladds(axis, scale * axis.raw[column], plan->linear.col[column]);

        float room = fabsf(scale - 1) * plan->extents.raw[i] + error / 2;
        plan->centre = glms_vec3_muladds(axis, glm_clamp(glms_vec3_dot(apart, axis), -room, room), plan->centre);
    }
}

static float3 grown_position(const growth *plan, float3 position)
{
    return glms_vec3_add(plan->centre, glms_mat3_mulv(plan->linear, glms_vec3_sub(position, plan->own.centre)));
}

static veil *grown_triangles(const regrower *work, const growth *plan)
{
    return work->grown + (plan->triangles - work->rest);
}

static void add_small_part(regrower *work, uint32_t index)
{
    const part_list *parts = work->parts;
    const part *item = &parts->items[index];
    if (item->has_changed)
        cutout_fill(parts->work, parts->triangles + item->first, item->count);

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
        choose_stretch(&plan);
        work->growths[work->growth_count++] = plan;
        work->growth_plus_one[index] = work->growth_count;
    }
}

// What is wanted over what there is, in the directions that the part faces. A lone part answers for them all.
static float shortfall(const regrower *work, const growth *plan, const coverage *goal, const coverage *found)
{
    coverage alone = {0};
    for (uint32_t triangle = 0; triangle < plan->count; triangle++)
        coverage_add_alone(work->views, &grown_triangles(work, plan)[triangle], &alone);

    float wanted = 0;
    float present = 0;
    for (uint32_t i = 0; i < 2 * work->views->axis_count; i++) {
        float weight = work->growth_count > 1 ? alone.areas[i] * alone.areas[i] : 1;
        wanted += goal->areas[i] * weight;
        present += found->areas[i] * weight;
    }
    return present > 0 ? wanted / present : 1;
}

static coverage measure_grown(const regrower *work, float error)
{
    for (uint32_t i = 0; i < work->growth_count; i++) {
        growth *plan = &work->growths[i];
        settle_transform(plan, error);
        for (uint32_t triangle = 0; triangle < plan->count; triangle++)
            for (int corner = 0; corner < 3; corner++)
                grown_triangles(work, plan)[triangle].corners[corner] =
                    grown_position(plan, plan->triangles[triangle].corners[corner]);
    }
    return coverage_measure(work->views, work->grown, work->veil_count);
}

// Returns the largest share by which a part changed.
static float adjust_swells(const regrower *work, const coverage *goal, const coverage *found)
{
    float largest = 0;
    for (uint32_t i = 0; i < work->growth_count; i++) {
        // Coverage goes as the square of a lone part's size, and more slowly in a crowd.
        growth *plan = &work->growths[i];
        float ratio = shortfall(work, plan, goal, found);
        float swell = plan->swell * (work->growth_count > 4 ? ratio : sqrtf(ratio));
        swell = CLAMP(swell, 1 / MOST_SWELL, MOST_SWELL);
        largest = MAX(largest, fabsf(swell / plan->swell - 1));
        plan->swell = swell;
    }
    return largest;
}

// Returns the last measurement, which one more adjustment has followed.
static coverage fit_coverage(const regrower *work, const coverage *goal, float error, int most_rounds)
{
    memcpy(work->grown, work->rest, work->veil_count * sizeof(veil));
    for (int round = 1;; round++) {
        coverage found = measure_grown(work, error);
        if (adjust_swells(work, goal, &found) < CLOSE_ENOUGH || round == most_rounds)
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
        settle_transform(&work->growths[i], error);

    for (uint32_t i = 0; i < parts->work->point_count; i++) {
        uint32_t index = parts->of_point[i];
        if (index == PIECE_NONE || !work->growth_plus_one[index])
            continue;
        piece_point *point = &parts->work->points[i];
        point->at = grown_position(&work->growths[work->growth_plus_one[index] - 1], point->at);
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
                     .rest = ARENA_NEW(&whole->memory, veil, whole->live_count),
                     .grown = ARENA_NEW(&whole->memory, veil, whole->triangle_count)};
    bool *smalls = ARENA_NEW(&whole->memory, bool, parts->count);
    if (!work.growths || !work.growth_plus_one || !work.rest || !work.grown || !smalls)
        return false;

    for (uint32_t i = 0; i < parts->count; i++) {
        smalls[i] = parts->items[i].heir == i && is_small(&parts->items[i], *error);
        if (smalls[i])
            add_small_part(&work, i);
    }
    if (work.growth_count == 0)
        return true;

    // Fitting to the full mesh, where that can be done, keeps the levels' misses from adding up.
    bool is_all = goal && work.veil_count == whole->live_count;
    coverage wanted = is_all ? *goal : measure_originals(&work, smalls);
    coverage found = fit_coverage(&work, &wanted, *error, is_all ? ROUNDS_FOR_THE_MESH : ROUNDS_FOR_A_GROUP);
    move_points(&work, *error);
    if (is_all && work.growth_count > 1)
        *error = fmaxf(*error, misfit(views, &wanted, &found));
    return true;
}
