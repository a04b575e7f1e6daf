// Chooses the squares of a water's mesh for a view. Strugar, "Continuous Distance-Dependent Level of Detail for
// Rendering Heightmaps" (2009).
#pragma once

#include "features/water/chart.h"

typedef ARRAY(water_patch) patch_list;

typedef struct patch_search {
    const gpu_view *view;
    const chart *shape;
    gpu_water *water; // Its cells are made wider if there would be too many.
    ql_point anchor;  // A plan place.
    float reach_m;    // That no wave passes, up or sideways.
    float far_m;
    uint32_t cells; // Along a patch's side.
    uint32_t owner;
} patch_search;

// For cells of at most this share of their distance.
uint32_t patch_cells_for(float cell_per_m);

// The greatest share that patches of so many cells allow. With more, one level would not finish turning into the next.
float patch_widest_share(uint32_t cells);

// Adds to the list. False when memory runs out.
bool patches_choose(const patch_search *search, patch_list *patches);
