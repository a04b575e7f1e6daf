// The reflection probes that the host has placed in a world.
#pragma once

#include "base/box.h"
#include "base/box_tree.h"

#include <qianli/probe.h>

enum {
    MOST_PLACED_PROBES = 1000000
};

// Where a probe serves, and what it looks at.
typedef struct probe_shape {
    turned_box box; // Round the sphere, if it is one.
    ql_point point; // That it looks from.
    float blend_m;
    uint32_t hidden_layers;
    uint32_t recaptures; // That have been asked for.
    bool is_sphere, is_manual;
    ql_probe_desc desc; // Of a placed one, for world files.
} probe_shape;

// A zeroed one is empty.
typedef struct placed_probes {
    pool shapes;
    box_tree space;
} placed_probes;

static inline probe_shape *placed_probe_at(const placed_probes *placed, uint32_t index)
{
    return pool_at(&placed->shapes, index);
}

// NO_INDEX on failure.
uint32_t placed_probes_add(placed_probes *placed, const ql_probe_desc *desc, ql_error *error);
void placed_probes_set(placed_probes *placed, uint32_t index, const ql_probe_desc *desc);
void placed_probes_remove(placed_probes *placed, uint32_t index);
void placed_probes_free(placed_probes *placed);

// Of its volume and the blend round that.
ql_bounds probe_bounds(const probe_shape *shape);
