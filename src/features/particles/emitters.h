// A world's emitters, on the CPU.
#pragma once

#include "features/particles/particles_shared.h"
#include "scene/mount.h"
#include "scene/scene.h"

#include <qianli/particles.h>

enum {
    MOST_EMITTERS = 65000,
    MOST_MESH_PARTICLES = 1 << 16, // Of one emitter.
    MOST_PIECES = 1 << 23,         // Of a world: a particle is one, and a trail TRAIL_KNOTS.
};

// What an emitter's description names, in the library. Each may be NO_INDEX.
typedef struct emitter_assets {
    uint32_t texture, motion_texture, mesh, material;
} emitter_assets;

// Where an emitter has been lately. Each box gathers for one life, and then the older is emptied.
typedef struct wanderings {
    ql_bounds boxes[2];
    double turned_s;
    float fastest_mps;
} wanderings;

typedef struct particle_emitter {
    ql_emitter_desc desc;
    emitter_assets assets;
    mount held;
    double made_s;
    double stopped_s; // Its age when its births end; or infinity.
    float flow;

    gpu_buffer state; // Made when it is first seen.
    index_list instances;
    uint64_t born_count; // As of its state,
    double state_s;      // which is of this time.
    bool has_state;

    bool is_placed, is_awake; // These are as of the last frame.
    affine placement;
    double placed_s;
    ql_point home;
    wanderings been;
} particle_emitter;

typedef struct emitter_set {
    pool items;
    table rows; // Of gpu_emitter.
    uint32_t piece_count;
    uint32_t failures;
} emitter_set;

static inline particle_emitter *emitter_at(const emitter_set *set, uint32_t index)
{
    return pool_at(&set->items, index);
}

static inline const gpu_emitter *emitter_row(const emitter_set *set, uint32_t index)
{
    return table_row(&set->rows, index);
}

static inline uint32_t emitter_pieces(const gpu_emitter *row)
{
    return row->capacity * (row->kind == KIND_TRAIL ? TRAIL_KNOTS : 1);
}

// What is wrong with a description, or NULL.
const char *emitter_desc_fault(const ql_emitter_desc *desc);

// With the defaults filled in. Its capacity may be past the limits.
gpu_emitter emitter_describe(const ql_emitter_desc *desc, const emitter_assets *assets, const library *shelf);

// Between bursts, in double precision; infinite if there is only one.
double emitter_interval_s(const ql_emitter_desc *desc);

// How far from the emitter any part of a particle can get, if that is no larger than `scale` and no faster than
// `speed_mps`.
float emitter_reach_m(const gpu_emitter *row, const ql_forces *forces, float scale, float speed_mps, float wind_mps);

// NO_INDEX on failure.
uint32_t emitters_add(emitter_set *set, scene *world, const ql_emitter_desc *desc, const emitter_assets *assets,
                      ql_error *error);

// After a failure it is as it was.
bool emitters_change(emitter_set *set, scene *world, uint32_t index, const ql_emitter_desc *desc,
                     const emitter_assets *assets, ql_error *error);
void emitters_remove(emitter_set *set, scene *world, uint32_t index);
void emitters_free(emitter_set *set, scene *world);

static inline double emitter_age_s(const particle_emitter *own, const scene *world)
{
    return world->time_s - own->made_s - own->desc.start_s;
}

// Its age when its births end, or infinity.
double emitter_end_s(const particle_emitter *own);
