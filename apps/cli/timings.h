// The figures of many frames, and their percentiles.
#ifndef CLI_TIMINGS_H
#define CLI_TIMINGS_H

#include <qianli/qianli.h>

typedef struct timing_series {
    char name[64];
    double *values; // One a frame. 0 in the frames where a pass did not run.
} timing_series;

// The series of the whole frame. Those of the passes follow, in the order in which they first ran.
enum {
    SERIES_WALL_MS,
    SERIES_CPU_MS,
    SERIES_GPU_MS,
    SERIES_COMMANDS,
    SERIES_TRIANGLES,
    SERIES_MEMORY_MB,
    SERIES_FIRST_PASS,
};

typedef struct frame_timings {
    uint32_t frame_capacity; // Set by the caller; the rest starts zeroed.
    uint32_t frame_count;
    uint32_t incomplete_count;
    uint32_t series_count;
    timing_series *series;
} frame_timings;

// Adds one frame. Passes that share a name are summed.
bool timings_add(frame_timings *timings, double wall_ms, const ql_stats *stats, ql_error *error);

// By nearest rank. Reorders the series.
double timings_percentile(frame_timings *timings, uint32_t series, uint32_t percent);

void timings_free(frame_timings *timings);

#endif
