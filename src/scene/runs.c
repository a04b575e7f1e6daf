// Clusters lie in order of falling coarser error, so a run ends where that becomes fine, and starts at the first
// cluster whose own error is.
#include "scene/runs.h"

#include "base/maths.h"

#include <string.h>

static uint32_t step_of(float error)
{
    uint32_t bits;
    memcpy(&bits, &error, sizeof bits);
    return bits >> ERROR_STEP_SHIFT;
}

static void span_errors(const asset_mesh *mesh, run_table *result)
{
    uint32_t lowest = UINT32_MAX;
    uint32_t highest = 0;
    for (uint32_t i = 0; i < mesh->cluster_count; i++) {
        const lod_error *coarser = &mesh->clusters[i].coarser;
        if (coarser->error < LOD_NEVER_FINE) {
            lowest = MIN(lowest, step_of(coarser->error));
            highest = MAX(highest, step_of(coarser->error));
            result->error_reach =
                MAX(result->error_reach, glms_vec3_distance(coarser->centre, mesh->centre) + coarser->radius);
            result->least_error_per_edge = fminf(result->least_error_per_edge, coarser->error / coarser->longest_edge);
        }
    }

    // One step lies below every error, for full detail, and one above them, for the roots.
    result->count = lowest > highest ? 1 : MIN(MIN(highest - lowest + 3, highest + 2), MOST_RUNS);
    result->first_step = highest + 2 - result->count;
}

void runs_tabulate(const asset_mesh *mesh, run_table *result)
{
    *result = (run_table){.least_error_per_edge = 1};
    span_errors(mesh, result);
    for (uint32_t i = 0; i < mesh->cluster_count; i++)
        result->slot_count += CLUSTER_SLOTS(mesh->clusters[i].triangle_count);

    // Both ends only move on as the error falls.
    cluster_run run = {0};
    for (uint32_t i = result->count; i-- > 0;) {
        uint32_t step = result->first_step + i;
        bool is_last = i + 1 == result->count;
        while (!is_last && run.first < mesh->cluster_count && step_of(mesh->clusters[run.first].own.error) > step) {
            run.slots_before_first += CLUSTER_SLOTS(mesh->clusters[run.first].triangle_count);
            run.first++;
        }
        while (run.end < mesh->cluster_count && (i == 0 || step_of(mesh->clusters[run.end].coarser.error) >= step)) {
            run.slots_before_end += CLUSTER_SLOTS(mesh->clusters[run.end].triangle_count);
            run.end++;
        }
        result->runs[i] = run;
    }
}
