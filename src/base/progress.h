// How much of one piece of work is done. Any thread may add to it while another reads it.
#pragma once

#include <stdatomic.h>

#define PROGRESS_WHOLE (1u << 30u)

typedef struct progress {
    atomic_ullong done; // Of PROGRESS_WHOLE.
} progress;

// `share` is of the whole work, and may be an estimate. `meter` may be NULL.
static inline void progress_add(progress *meter, double share)
{
    if (meter)
        atomic_fetch_add_explicit(&meter->done, (unsigned long long)(share * PROGRESS_WHOLE), memory_order_relaxed);
}

static inline double progress_share(progress *meter)
{
    unsigned long long done = atomic_load_explicit(&meter->done, memory_order_relaxed);
    return done < PROGRESS_WHOLE ? (double)done / PROGRESS_WHOLE : 1;
}
