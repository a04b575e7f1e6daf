// Collapses edges and drops parts, the cheapest first, and then restores what they covered.
//
// Costs nearly always rise as the piece is simplified. So nothing is queued again when its neighbours change: each
// item is costed afresh as it comes up, and goes back if its turn has not yet come.
#include "asset/lod/simplify.h"

#include "asset/lod/collapse.h"
#include "asset/lod/facing.h"
#include "asset/lod/plump.h"
#include "asset/lod/queue.h"
#include "asset/lod/regrow.h"
#include "asset/lod/wedges.h"

enum {
    FOLD_DELAY_BUCKETS =
        8, // A collapse that would fold a triangle waits for twice the cost, as its neighbours may move.
    MOST_FOLD_DELAYS = 3,
    MOST_PASSES = 3,
    MOST_EFFORT_PER_TRIANGLE = 200, // Ten times the usual. Only a tangle with no surface to speak of takes more.
    FEWEST_LOOSE_TRIANGLES = 8,     // Fewer cannot cover the right amount from every side.
};

#define COLLAPSE_SHARE_OF_VANISHING 0.5f // So a part is down to its fewest triangles before it is dropped.
#define LEAST_ERROR_GROWTH 1.05f

typedef struct simplifier {
    piece *work;
    collapser edges;
    part_list parts;
    cost_queue queue; // Edges, then parts.
    uint8_t *delays;  // For each edge.
    bool allows_folds;
    int64_t effort_left; // In triangles measured.
    float step_cost;     // The highest of those that measure a change from the last level.
    float size_cost;     // The highest of those that measure a part's whole size, and so take in earlier levels.
} simplifier;

static part *part_of(const simplifier *state, const collapse *plan)
{
    uint32_t index = state->parts.of_point[plan->from];
    return index == PIECE_NONE ? NULL : &state->parts.items[index];
}

static float cost_limit(const part *item)
{
    return item ? COLLAPSE_SHARE_OF_VANISHING * part_vanishing_cost(item) : INFINITY;
}

static void try_edge(simplifier *state, uint32_t edge)
{
    collapse plan;
    if (!collapse_plan(&state->edges, edge, &plan))
        return;
    part *item = part_of(state, &plan);
    float limit = cost_limit(item);
    if ((item && item->live_count <= item->least_count) || queue_defer(&state->queue, edge, MIN(plan.cost, limit)))
        return;

    collapse_measure(state->work, &plan);
    state->effort_left -= plan.touched_count;
    if (plan.removed_count == 0 || (item && item->live_count < item->least_count + plan.removed_count) ||
        queue_defer(&state->queue, edge, MIN(plan.cost, limit)))
        return;
    if (plan.folds && !state->allows_folds) {
        if (state->delays[edge]++ < MOST_FOLD_DELAYS)
            queue_put(&state->queue, edge, state->queue.bucket + FOLD_DELAY_BUCKETS);
        return;
    }

    collapse_apply(&state->edges, &plan);
    if (plan.cost < limit)
        state->step_cost = MAX(state->step_cost, plan.cost);
    else
        state->size_cost = MAX(state->size_cost, limit);
    if (item) {
        item->live_count -= plan.removed_count;
        item->has_changed = true;
    }
}

static void try_part(simplifier *state, uint32_t index)
{
    float cost;
    if (!part_plan_drop(&state->parts, index, &cost) ||
        queue_defer(&state->queue, state->edges.edge_count + index, cost))
        return;

    part_drop(&state->parts, index);
    state->size_cost = MAX(state->size_cost, cost);
}

static void run_pass(simplifier *state, uint32_t triangle_count)
{
    uint32_t edge_count = state->edges.edge_count;
    for (uint32_t edge = 0; edge < edge_count; edge++) {
        collapse plan;
        state->delays[edge] = 0;
        if (collapse_plan(&state->edges, edge, &plan))
            queue_put(&state->queue, edge, queue_bucket(fminf(plan.cost, cost_limit(part_of(state, &plan)))));
    }
    for (uint32_t i = 0; i < state->parts.count; i++) {
        float cost;
        if (state->parts.items[i].heir == i && part_plan_drop(&state->parts, i, &cost))
            queue_put(&state->queue, edge_count + i, queue_bucket(cost));
    }

    uint32_t item;
    while (state->work->live_count > triangle_count && state->effort_left > 0 && queue_take(&state->queue, &item)) {
        if (item < edge_count)
            try_edge(state, item);
        else
            try_part(state, item - edge_count);
    }
}

static bool restore_coverage(const simplifier *state, mesh_outline *outline, float *error)
{
    const piece *work = state->work;
    bool double_sided = work->source->material->double_sided;
    if (state->parts.count == 0)
        return true;
    if (!outline) {
        coverage_views views = coverage_spread_views(COVERAGE_FEW_AXES, double_sided);
        return regrow_parts(&state->parts, &views, NULL, error);
    }

    // Many parts can be fitted to each direction; one, only in size and proportions.
    if (outline->unit == 0) {
        uint32_t axis_count = state->parts.count > 1 ? COVERAGE_MOST_AXES : COVERAGE_SOME_AXES;
        outline->views = coverage_spread_views(axis_count, double_sided);
        outline->seen = coverage_measure(&outline->views, state->parts.originals, work->triangle_count);
        outline->unit = work->unit;
    }

    coverage goal = outline->seen;
    float scale = outline->unit / work->unit;
    for (uint32_t i = 0; i < 2 * outline->views.axis_count; i++)
        goal.areas[i] *= scale * scale;
    return regrow_parts(&state->parts, &outline->views, &goal, error);
}

bool piece_simplify(piece *work, const simplify_request *request, float *error)
{
    simplifier state = {.work = work,
                        .effort_left =
                            (int64_t)MOST_EFFORT_PER_TRIANGLE * MAX(work->triangle_count, CLUSTER_MAX_TRIANGLES)};
    if (!collapser_start(&state.edges, work) || !parts_find(&state.parts, work))
        return false;
    state.queue.next = ARENA_NEW(&work->memory, uint32_t, (size_t)state.edges.edge_count + state.parts.count);
    state.delays = ARENA_NEW(&work->memory, uint8_t, state.edges.edge_count);
    const bool *did_face = facing_note(work);
    if (!state.queue.next || !state.delays || !did_face)
        return false;

    uint32_t wanted = request->triangle_count;
    if (request->outline && state.parts.count > FEWEST_LOOSE_TRIANGLES / 2)
        wanted = MAX(wanted, FEWEST_LOOSE_TRIANGLES);
    for (int pass = 1; pass <= MOST_PASSES && work->live_count > wanted && state.effort_left > 0; pass++) {
        state.allows_folds = request->outline && pass == MOST_PASSES; // It has no later grouping to hope for.
        run_pass(&state, wanted);
    }

    // Levels stray independently, so their errors add as squares.
    float before = request->error / work->unit;
    float after = sqrtf(MAX(before * before + state.step_cost, state.size_cost));
    bool done = plump_thin_features(work, after) && restore_coverage(&state, request->outline, &after) &&
                wedges_merge(work, after * after) && facing_restore(work, did_face);
    *error = fmaxf(after * work->unit, fmaxf(request->error * LEAST_ERROR_GROWTH, work->source->mesh->step));
    return done;
}
