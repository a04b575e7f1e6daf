// A world's baked light: the sets that are open, whether they may be used, and the passes that look them up.
// docs/baking.md describes it.
#pragma once

#include "features/bake/match.h"
#include "features/bake/settings.h"
#include "features/bake/shelf.h"
#include "shading/gbuffer.h"
#include "shading/lighting.h"
#include "shading/view.h"
#include "shading/visibility.h"

typedef struct baked_set {
    char folder[PATH_BYTES], name[BAKE_NAME_BYTES];
    float weight;
    ql_error fault; // From opening it.
    bake_index index;
    part_match match;
    region_shelf shelf;
    bool has_its_lamps;  // They agreed when it was last left to light the world alone.
    gpu_baked_set drawn; // In this frame, but for its eyes.
} baked_set;

// A zeroed one is empty.
typedef struct world_bake {
    expected_contents expected;
    baked_set *sets[MOST_BLENDED_SETS];
    uint32_t set_count;
    ql_error verdict; // Of the last frame: why it could not be trusted, or QL_OK.
    bool is_used;     // By that frame.
    bool is_judged;   // Otherwise there has been no such frame.
    bool is_being_made;
} world_bake;

typedef struct bake_turn {
    const bake_settings *settings;
    const ql_files *hooks;
    const logger *log;
    jobs *workers;
    scene *world;
    const ql_point *eyes; // Of the views that are drawn with it.
    uint32_t eye_count;
    bool is_wanted; // By any view, drawn or not.
    float reach_m;  // As stream.distance_m.
} bake_turn;

// Closes the sets, so that they are read again, and takes the world as it is now for the one that they must match.
bool bake_start_over(world_bake *bake, const scene *world, ql_error *error);
void bake_free(world_bake *bake, gpu *device);

// A frame calls the first before the scene's upload, and the second once it has its sky.
void bake_follow_scene(graph *frame, world_bake *bake, const bake_turn *turn);
void bake_judge(graph *frame, world_bake *bake, const bake_turn *turn, const baked_daylight *outdoors,
                graph_buffer uploads);

typedef struct baked_light_job {
    const world_bake *bake;
    const scene_frame *scene;
    const lighting *light; // Its sky and suns.
    view_array views;
    const view_shape *shapes;
    visibility seen;
    gbuffer surfaces;
    graph_image unbaked; // From ao_shade_sky, or none.
    float error_px;      // Of the drawn levels of detail.
    bool wants_shadowmask;
} baked_light_job;

// The first two are as indirect.glsl has them. Any may be none.
typedef struct baked_images {
    graph_image solid, layer, shadowmask;
} baked_images;

// Whether some of the world has no lightmap.
bool bake_leaves_some_out(const world_bake *bake, const scene *world);

baked_images baked_light_look_up(graph *frame, const baked_light_job *job);

// Those of the regions that are loaded. They last for the frame.
stored_probes baked_probes_list(graph *frame, const world_bake *bake);

// Puts the first sun's baked shadows in its mask, wherever its cascades end.
void shadowmask_apply(graph *frame, view_array views, gbuffer surfaces, const shadow_set *shadows,
                      graph_image shadowmask, graph_image sun_mask);
