// The ray tracer's top levels, over a world's instances.
//
// Still ones are swept a few at a time into a tree that a worker builds. Those that have changed since are loose, and
// the largest of them make a small tree in each frame. A stale leaf does no harm, since rays read the instance itself.
#pragma once

#include "asset/bvh_build.h"
#include "scene/rays/shapes.h"

struct scene;

// The shape of the moving tree, for bvh_refit.
typedef struct moving_pattern {
    bvh_nodes nodes;
    uint32_t count, refits;
    uint64_t members; // A hash of its instances.
} moving_pattern;

// A zeroed one is unused.
typedef struct top_levels {
    uint32_t used_frame; // The world's frame that last wanted it; or 0.
    bool is_built;
    gpu_buffer still, moving;
    int3 cell;
    bool is_partial;      // The still tree left out what was far from the eyes,
    ARRAY(ql_point) eyes; // which were here.

    index_list loose;
    index_list changed_frames; // For each instance; 0 unless it is loose.
    bool has_new_changes;
    moving_pattern pattern;
    bool lacks_movers; // More are loose than the moving tree holds.

    struct sweep_state *sweep;
} top_levels;

// The eyes that rays will start near.
typedef struct ray_eyes {
    const ql_point *points;
    uint32_t count;
    bool are_filming; // Their frames follow each other, and are patient.
} ray_eyes;

// Before the table of instances is uploaded.
void tops_note_changes(struct scene *world, graph *frame);

// Full detail, and a patient frame that is not of a film, hold every instance that they should at once.
void tops_update(struct scene *world, ray_detail detail, ray_eyes eyes, jobs *workers, graph *frame);
// How far from the eyes every instance is there.
float tops_whole_reach_m(const top_levels *tops);
void tops_free(top_levels *tops, gpu *device);
