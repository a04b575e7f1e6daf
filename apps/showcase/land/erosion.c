// The stream-power law, solved as in Braun and Willett 2013, "A very efficient O(n), implicit and parallel method to
// solve the stream power equation governing fluvial incision and landscape evolution". Banks that it leaves too steep
// slide, which opens its slots into valleys.
#include "showcase/land/erosion.h"

#include "showcase/kit/noise.h"

#include <stdlib.h>

enum {
    AGES = 14
};

typedef struct drain {
    int outlet;  // The cell that it flows to; itself in a hollow.
    int inlets;  // That have yet to be counted.
    float cells; // That it gathers from.
    float run;   // To its outlet, in cells.
} drain;

typedef struct watershed {
    float *heights_m;
    drain *drains;
    int *order; // From the ridges down.
    int side;
} watershed;

// The steepest way, with some chance in it, or streams would keep to the grid's eight directions.
static drain find_outlet(const watershed *land, int x, int z, uint32_t age)
{
    int cell = z * land->side + x;
    drain found = {cell, .cells = 1, .run = 1};
    if (x == 0 || z == 0 || x == land->side - 1 || z == land->side - 1)
        return found;

    float steepest = 0;
    uint32_t chance = (uint32_t)(0x1p24f * noise_hash(x, z, age));
    for (int way = 0; way < 9; way++) {
        int neighbour = cell + (way / 3 - 1) * land->side + way % 3 - 1;
        float run = way % 2 ? 1 : GLM_SQRT2f;
        float fall = (land->heights_m[cell] - land->heights_m[neighbour]) / run * (float)(5 + (chance >> 2 * way & 3));
        if (fall > steepest) {
            steepest = fall;
            found.outlet = neighbour;
            found.run = run;
        }
    }
    return found;
}

static void gather_streams(const watershed *land, uint32_t age)
{
    int count = land->side * land->side;
    drain *drains = land->drains;
    for (int z = 0; z < land->side; z++)
        for (int x = 0; x < land->side; x++)
            drains[z * land->side + x] = find_outlet(land, x, z, age);
    for (int cell = 0; cell < count; cell++)
        drains[drains[cell].outlet].inlets += drains[cell].outlet != cell;

    // From each ridge, follow the stream until it meets one that has not come down yet.
    int *next = land->order;
    for (int source = 0; source < count; source++) {
        for (int cell = source; drains[cell].inlets == 0; cell = drains[cell].outlet) {
            *next++ = cell;
            drains[drains[cell].outlet].cells += drains[cell].cells;
            drains[drains[cell].outlet].inlets--;
            drains[cell].inlets = -1;
        }
    }
}

static void cut_streams(const watershed *land, float spacing_m)
{
    const float softness = 0.035f;

    for (int i = land->side * land->side - 1; i >= 0; i--) {
        const drain *own = &land->drains[land->order[i]];
        float *height_m = &land->heights_m[land->order[i]];
        float below_m = land->heights_m[own->outlet];
        float steepest = 0.8f + below_m / 2200; // Rock that is high has kept its shape by being hard.
        float power = softness * sqrtf(own->cells) / own->run;
        *height_m = below_m + glm_min((*height_m - below_m) / (1 + power), steepest * own->run * spacing_m);
    }
}

// Soil creeps, which rounds off the grid's own steps.
static void creep(const watershed *land)
{
    for (int z = 1; z < land->side - 1; z++) {
        for (int x = 1; x < land->side - 1; x++) {
            float *at = &land->heights_m[z * land->side + x];
            *at = 0.6f * *at + 0.1f * (at[-1] + at[1] + at[-land->side] + at[land->side]);
        }
    }
}

void erode(demo_stage *stage, float *heights_m, int side, float spacing_m)
{
    size_t count = (size_t)side * (size_t)side;
    watershed land = {.side = side};
    land.heights_m = heights_m;
    land.drains = stage_resize(stage, NULL, count * sizeof(drain));
    land.order = stage_resize(stage, NULL, count * sizeof(int));
    for (uint32_t age = 0; age < AGES && land.drains && land.order; age++) {
        gather_streams(&land, age);
        cut_streams(&land, spacing_m);
        if (age % 4 == 1)
            creep(&land);
    }
    free(land.drains);
    free(land.order);
}
