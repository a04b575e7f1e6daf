// Chooses where a frame's samples lie in their pixels, so that they spread evenly over a picture that moves.
#pragma once

#include "shading/view.h"

enum {
    JITTER_WAVES = 10,
    JITTER_SPEEDS = 32,
};

// The recent samples' complex Fourier sums, as surfaces at several speeds saw them. An even spread makes all small.
typedef struct jitter_record {
    float2 sums[JITTER_WAVES][JITTER_SPEEDS];
} jitter_record;

// From the pixels' centres. `age` counts frames, and 0 starts the record afresh with no jitter.
float2 jitter_next_px(jitter_record *record, uint32_t age, const view_shape *now, const view_shape *last);
