// How much of one piece of work is done. Any thread may add to it while another reads it.
#pragma once

#include <stdatomic.h>

#define PROGRESS_WHOLE (1u << 30u)

typedef struct progress {
    atomic_ullong done;      // Of PROGRESS_WHOLE.
    struct progress *larger; // NULL, or the work that this is a part of,
    double weight;           // and its share of that.
} progress;

// `share` is of the whole work, and may be an estimate. `meter` may be NULL.
static inline void progress_add(progress *meter, double share)
{
    for (; meter; meter = meter->larger) {
        unsigned long long step = (unsigned long long)(share * PROGRESS_WHOLE);
        unsigned long long before = atomic_fetch_add_explicit(&meter->done, step, memory_order_relaxed);
        unsigned long long left = before < PROGRESS_WHOLE ? PROGRESS_WHOLE - before : 0;
        share = meter->weight * (double)(step < left ? step : left) / PROGRESS_WHOLE;
    }
}

static inline double progress_share(progress *meter)
{
    unsigned long long done = atomic_load_explicit(&meter->done, memory_order_relaxed);
    return done < PROGRESS_WHOLE ? (double)done / PROGRESS_WHOLE : 1;
}
