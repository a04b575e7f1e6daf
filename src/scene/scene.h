// A world's contents: objects, the instances that they are drawn as, and lights.
#pragma once

#include "scene/casters.h"
#include "scene/casts.h"
#include "scene/decals/decals.h"
#include "scene/instances.h"
#include "scene/lamp_order.h"
#include "scene/land/land.h"
#include "scene/library.h"
#include "scene/motion/motion.h"
#include "scene/news.h"
#include "scene/objects.h"
#include "scene/shading.h"
#include "scene/rays/lamp_tree.h"
#include "scene/rays/tops.h"
#include "scene/tree.h"
#include "scene/zones.h"

enum {
    MOST_INSTANCES = 16000000, // Ids are exact in a float.
    MOST_LIGHTS = 1000000,
    MOVES_IN_A_BATCH = 64,
    NEWEST_LIGHTS = 64,
    INSTANCES_IN_A_BLOCK = 256,
};

typedef struct scene_light {
    ql_light_desc desc; // As it shines: with its defaults filled in, and no intensity while it is hidden.
    ql_light_desc given;
    uint32_t next;
    uint32_t first_frame;
    bool is_in_model, is_hidden;
} scene_light;

// How much of each kind there is, which decides the passes that run and the size of their lists.
typedef struct scene_census {
    uint64_t slots[RASTER_BINS];
    uint64_t drawn_instances[RASTER_BINS];
    uint64_t triangles[RASTER_BINS];
    uint64_t instances[MATERIAL_PROGRAMS];
    uint64_t total, glass, deformed, thin, unlit, masked, shaded, shaded_rich, ground, plants;
} scene_census;

// Of those that there are, up to `most`.
static inline uint32_t costliest_program(const scene_census *census, uint32_t most)
{
    while (most > MATERIAL_PLAIN && census->instances[most] == 0)
        most--;
    return most;
}

// What a program must also serve, for these instances.
static inline uint32_t land_programs(const scene_census *census)
{
    return (census->ground > 0 ? MATERIAL_GROUND : 0) | (census->plants > 0 ? MATERIAL_PLANTS : 0);
}

// Of the instances that have one user's shader.
typedef struct shader_census {
    scene_census all, layered;
} shader_census;

// A frame's. Zeroed, there is none.
typedef struct scene_weather {
    gpu_address address;
    gpu_weather *mapped;
    uint64_t signature; // Changes whenever it does.
} scene_weather;

typedef struct scene {
    library *assets;
    pool objects;
    pool instances; // Each item is the next instance of the same object.
    pool lights;
    pool families; // Of object_family.
    pool rigs;     // Of object_rig.
    pool looks;    // Each is only its row.
    table instance_table, lamp_table, object_table, look_table;
    ARRAY(object_outline) outlines;
    user_lists mesh_users, material_users;
    lamp_order sorted_lamps;
    tree space;
    cast_boxes casts;
    top_levels tops[RAY_DETAILS];
    lamp_tree lamp_sampler;
    zone_set zones;
    region_news news;
    index_list unfiled; // Streamed objects that have come, gone or moved.
    land_set lands;
    motion_set motion;
    cloth_set cloths;
    scene_weather weather;
    decal_set decals;
    ARRAY(uint32_t) suns; // The lights that are.
    uint32_t lamp_count, unranged_lamp_count, casting_lamp_count;
    uint32_t newest_lights[NEWEST_LIGHTS], lights_added; // A ring, and how many have ever been put in it.
    scene_census census;
    scene_census layered; // Of those that something shows through.
    ARRAY(shader_census) shaded;
    bool lacks_memory; // A change was lost for want of memory, so its frames fail from then on.

    double time_s;
    uint32_t frame_count;
    caster_log casters;
    uint64_t revision;   // Changes whenever an object appears, moves, goes, or starts or stops casting.
    uint64_t edit_count; // Changes in each frame in which any row does.
    ql_bounds bounds;    // Holds every object, and perhaps places where objects were.
    bool bounds_are_loose;
    ARRAY(ql_bounds) block_bounds; // Exact, for each block of instances
    ARRAY(bool) tight_blocks;      // that is marked here.

    // A step is all the moves between two frames. Earlier placements are kept for the latest step only.
    uint32_t step;
    bool step_is_drawn;
    index_list movers;                   // The instances that have moved in it,
    gpu_buffer motions;                  // and where each was before.
    object_move moves[MOVES_IN_A_BATCH]; // That have yet to be applied.
    uint32_t move_count;
} scene;

// To add to the variant of a program that resolves surfaces.
static inline uint32_t surface_variant(const scene *world)
{
    return (world->weather.address ? GPU_VARIANT_SWITCH(0) : 0) |
           (decal_count(&world->decals) > 0 ? GRAPH_OPTIONAL_SWITCH : 0);
}

// The scene in one frame.
typedef struct scene_frame {
    const scene *source;
    gpu_scene tables;
    gpu_address lamps, lamp_order;
    tree_frame space;
    graph_buffer uploads;
    const shown_shader *shaders; // In the order of their indices.
    uint32_t shader_count;
} scene_frame;

void scene_init(scene *world, library *assets);
void scene_free(scene *world);

// Uploads what changed. `uploads` is one for the whole frame, since worlds share the library's tables.
scene_frame scene_upload(scene *world, graph *frame, graph_buffer uploads);

// Completes it, once any pass that places instances has been named.
void scene_fit_tree(scene *world, graph *frame, scene_frame *drawn);

// Declares that a pass reads the scene.
gpu_scene scene_bind(graph_pass *pass, const scene_frame *drawn);

// As gpu_scene.time_s.
float2 split_time(double time_s);

static inline scene_object *object_at(const scene *world, uint32_t index)
{
    return pool_at(&world->objects, index);
}

// NULL if it has none.
static inline object_rig *object_rig_of(const scene *world, const scene_object *object)
{
    return object->rig == NO_INDEX ? NULL : pool_at(&world->rigs, object->rig);
}

static inline const gpu_instance *instance_at(const scene *world, uint32_t index)
{
    return table_row(&world->instance_table, index);
}

// The link to the next of the same object.
static inline uint32_t *next_instance(const scene *world, uint32_t index)
{
    return pool_at(&world->instances, index);
}

// Before an instance is placed anew: starts a step, if the latest has been drawn.
void scene_begin_change(scene *world);

// Makes `bounds` exact. This visits the blocks in which an instance has come, moved or gone.
void scene_tighten_bounds(scene *world);

// NO_INDEX on failure.
uint32_t scene_add_light(scene *world, const ql_light_desc *desc, ql_error *error);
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
