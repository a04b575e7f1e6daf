#include "cli/timings.h"

#include "cli/report.h"

#include <stdlib.h>
#include <string.h>

static bool add_series(frame_timings *timings, const char *name, ql_error *error)
{
    timing_series *grown = realloc(timings->series, (timings->series_count + 1) * sizeof *grown);
    if (!grown)
        return OUT_OF_MEMORY(error);

    timings->series = grown;
    timing_series *added = &grown[timings->series_count++];
    snprintf(added->name, sizeof added->name, "%s", name);
    added->values = calloc(timings->frame_capacity, sizeof *added->values);
    return added->values || OUT_OF_MEMORY(error);
}

static bool add_pass(frame_timings *timings, const ql_pass_stats *pass, ql_error *error)
{
    uint32_t index = SERIES_FIRST_PASS;
    while (index < timings->series_count && strcmp(timings->series[index].name, pass->name) != 0)
        index++;
    if (index == timings->series_count && !add_series(timings, pass->name, error))
        return false;

    timings->series[index].values[timings->frame_count] += pass->gpu_ms;
    return true;
}

bool timings_add(frame_timings *timings, double wall_ms, const ql_stats *stats, ql_error *error)
{
    const double whole_frame[SERIES_FIRST_PASS] = {
        [SERIES_WALL_MS] = wall_ms,
        [SERIES_CPU_MS] = stats->cpu_ms,
        [SERIES_GPU_MS] = stats->gpu_ms,
        [SERIES_COMMANDS] = stats->commands,
        [SERIES_TRIANGLES] = (double)stats->triangles_drawn,
        [SERIES_MEMORY_MB] = stats->gpu_memory_mb,
    };
    for (uint32_t index = 0; index < SERIES_FIRST_PASS; index++) {
        if (index == timings->series_count && !add_series(timings, "", error))
            return false;
        timings->series[index].values[timings->frame_count] = whole_frame[index];
    }

    for (uint32_t i = 0; i < stats->pass_count; i++)
        if (!add_pass(timings, &stats->passes[i], error))
            return false;

    timings->frame_count++;
    timings->incomplete_count += !stats->complete;
    return true;
}

static int compare_values(const void *first, const void *second)
{
    double one = *(const double *)first;
    double other = *(const double *)second;
    return (one > other) - (one < other);
}

double timings_percentile(frame_timings *timings, uint32_t series, uint32_t percent)
{
    double *values = timings->series[series].values;
    qsort(values, timings->frame_count, sizeof *values, compare_values);

    uint32_t rank = (timings->frame_count * percent + 99) / 100;
    return values[rank - 1];
}

void timings_free(frame_timings *timings)
{
    for (uint32_t i = 0; i < timings->series_count; i++)
        free(timings->series[i].values);
    free(timings->series);
}
