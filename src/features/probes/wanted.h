// Which probes a view wants.
#pragma once

#include "features/probes/probes.h"

// Of two that overlap, the earlier kind wins.
typedef enum probe_kind {
    PROBE_OF_HOST,
    PROBE_OF_CELL,
    PROBE_OF_EYE,
} probe_kind;

// Views share a probe's maps if they would capture the same.
typedef struct probe_key {
    uint64_t id;
    uint32_t hidden_layers;
    uint16_t kind;
    bool bounces, is_baked;
} probe_key;

typedef struct wanted_probe {
    probe_key key;
    probe_shape shape; // An eye's has no volume, and serves everywhere.
    ql_bounds bounds;
    uint32_t viewer;
    uint32_t side;
    float size;     // As it looks: from 0, far off, to 1 when the eye is in it.
    float strength; // Falls to 0 where it is too far to be wanted.
} wanted_probe;

// Fills the set's list. Each view's are in the order in which they cover each other. False when memory runs out.
bool probes_list_wanted(const probes_job *job);
