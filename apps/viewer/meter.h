// The card of timings by pass.
#ifndef VIEWER_METER_H
#define VIEWER_METER_H

#include "viewer/look.h"

enum {
    MOST_METERED_PASSES = 128
};

// Running means, which are steady enough to read. Starts zeroed.
typedef struct frame_meter {
    bool is_shown;
    double wall_ms, cpu_ms, gpu_ms;
    ql_pass_stats passes[MOST_METERED_PASSES];
    uint32_t pass_count;
} frame_meter;

void meter_update(frame_meter *meter, const screen_sheet *sheet, const ql_stats *stats, double wall_s);

#endif
