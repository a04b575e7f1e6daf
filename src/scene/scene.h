// A world's contents: objects, the instances that they are drawn as, and lights.
#pragma once

#include "scene/casters.h"
#include "scene/lamp_order.h"
#include "scene/library.h"
#include "scene/tree.h"
#include "scene/zones.h"

enum {
    MOST_INSTANCES = 16000000, // Ids are exact in a float.
    MOST_LIGHTS = 1000000,
    MOVES_IN_A_BATCH = 64,
    NEWEST_LIGHTS = 64,
};

typedef struct scene_object {
    ql_transform transform;
    uint32_t model;          // NO_INDEX for a lone mesh.
    uint32_t first_instance; // Chains that run in the order of the model's parts and lights.
    uint32_t first_light;
    uint32_t first_zone;
} scene_object;

typedef struct object_move {
    ql_transform transform; // Only its position counts, unless it `may_turn`.
    uint32_t object;
    bool may_turn;
} object_move;

typedef struct scene_light {
    ql_light_desc desc; // With its defaults filled in.
    uint32_t next;
    uint32_t first_frame;
} scene_light;

// How much of each kind there is, which decides the passes that run and the size of their lists.
typedef struct scene_census {
    uint64_t slots[RASTER_PROGRAMS];
    uint64_t drawn_instances[RASTER_PROGRAMS];
    uint64_t triangles[RASTER_PROGRAMS];
    uint64_t instances[MATERIAL_PROGRAMS];
    uint64_t total, glass, deformed, thin, unlit;
} scene_census;

typedef struct scene {
    library *assets;
    pool objects;
    pool instances; // Each item is the next instance of the same object.
    pool lights;
    table instance_table, lamp_table;
    lamp_order sorted_lamps;
    tree space;
    zone_set zones;
    ARRAY(uint32_t) suns; // The lights that are.
    uint32_t lamp_count, unranged_lamp_count, casting_lamp_count;
    uint32_t newest_lights[NEWEST_LIGHTS], lights_added; // A ring, and how many have ever been put in it.
    scene_census census;
    scene_census layered; // Of those that something shows through.

    double time_s;
    uint32_t frame_count;
    caster_log casters;
    uint64_t revision; // Changes whenever an object appears, moves, goes, or starts or stops casting.
    ql_bounds bounds;  // Holds every object, and perhaps places where objects were.
    bool bounds_are_loose;

    // A step is all the moves between two frames. Earlier placements are kept for the latest step only.
    uint32_t step;
    bool step_is_drawn;
    index_list movers;                   // The instances that have moved in it,
    gpu_buffer motions;                  // and where each was before.
    object_move moves[MOVES_IN_A_BATCH]; // That have yet to be applied.
    uint32_t move_count;
} scene;

// The scene in one frame.
typedef struct scene_frame {
    const scene *source;
    gpu_scene tables;
    gpu_address lamps, lamp_order;
    tree_frame space;
    graph_buffer uploads;
} scene_frame;

void scene_init(scene *world, library *assets);
void scene_free(scene *world);

// Uploads what changed. `uploads` is one for the whole frame, since worlds share the library's tables.
scene_frame scene_upload(scene *world, graph *frame, graph_buffer uploads);

// Declares that a pass reads the scene.
gpu_scene scene_bind(graph_pass *pass, const scene_frame *drawn);

// As gpu_scene.time_s.
float2 split_time(double time_s);

typedef struct object_source {
    uint32_t model;          // Or NO_INDEX,
    uint32_t mesh, material; // and these.
    ql_transform transform;
    shadow_use shadows;
} object_source;

// These two return NO_INDEX on failure.
uint32_t scene_add_object(scene *world, const object_source *source, ql_error *error);
uint32_t scene_add_light(scene *world, const ql_light_desc *desc, ql_error *error);

// A move for the caller to fill with a transform at once. The scene follows at scene_apply_moves.
object_move *scene_move_object(scene *world, uint32_t index, bool may_turn);
ql_transform scene_object_transform(scene *world, uint32_t index);
void scene_apply_moves(scene *world);
void scene_set_shadows(scene *world, uint32_t index, shadow_use shadows);
void scene_remove_object(scene *world, uint32_t index);

// A box round the object, in its own space.
ql_bounds scene_object_box(const scene *world, uint32_t index);

// Makes `bounds` exact. This visits every instance, if any has moved or gone.
void scene_tighten_bounds(scene *world);

bool scene_set_light(scene *world, uint32_t index, const ql_light_desc *desc, ql_error *error);
void scene_remove_light(scene *world, uint32_t index);

static inline scene_light *scene_light_at(const scene *world, uint32_t index)
{
    return pool_at(&world->lights, index);
}

// Candela or lux, in each channel.
float3 light_strength(const ql_light_desc *desc);

// With its default, which follows the size of the world.
float lamp_radius_m(const scene *world, const ql_light_desc *desc);
