// Land: terrain, scattered things and grass. Each is an object with a quadtree of regions, which workers build as the
// cameras come near, and whose instances join the scene as any others.
#pragma once

#include "base/settings.h"
#include "scene/land/bed.h"
#include "scene/land/eyes.h"
#include "scene/land/squares.h"
#include "scene/land/wind.h"
#include "scene/objects.h"

#include <qianli/plants.h>

typedef struct land_settings {
#include "scene/land/settings.def"
} land_settings;

typedef struct region_key {
    uint32_t level; // 0 is the finest.
    uint2 place;    // In regions of its level.
} region_key;

// What a worker makes of a region starts with this.
typedef struct region_content {
    float low_m, high_m; // Its heights. NaN if it has none.
    float fine_m;        // In narrower pixels than this it looks coarse,
    float coarse_m;      // and in narrower than this the next level does.
    uint64_t bytes;
} region_content;

typedef struct land_region {
    region_key key;
    ql_bounds box;
    region_content *content;      // NULL until it is built.
    struct land_region *children; // Four, or NULL.
    eye_travel due;               // The eyes' travel at which it, or one under it, must be looked at again.
    float fine_m, coarse_m;       // Its content's, kept here so that a walk does not wait for that memory.
    float blend;
    uint32_t part;       // While it is shown; or NO_INDEX.
    uint32_t cast_frame; // When a cast last entered it, plus one.
    index_list instances;
    bool is_outside, is_stale, is_shown, is_split;
} land_region;

typedef struct land land;

// What terrain, scattering and grass each do in their own way. Those marked optional may be NULL.
typedef struct land_kind {
    region_content *(*build)(const land *owner, region_key key); // On any thread. NULL when memory runs out.
    bool (*install)(struct scene *world, land *owner, region_content *content, ql_error *error); // Optional.
    bool (*is_ready)(const struct scene *world, const region_content *content);                  // Optional.
    bool (*show)(struct scene *world, land *owner, land_region *shown, ql_error *error);
    void (*discard)(struct scene *world, region_content *content); // Optional: frees what it holds.

    // Optional, and once a frame. If the first is false, nothing is streamed.
    bool (*begin_frame)(struct scene *world, land *owner, graph *frame);
    void (*end_frame)(struct scene *world, land *owner, graph *frame, graph_buffer uploads);
    void (*empty)(struct scene *world, land *owner);

    uint32_t builds_per_frame; // Unless they are urgent.
    ql_region_kind news;       // Optional: what the host is told that its squares are.
} land_kind;

// Each kind's own struct starts with this.
struct land {
    const land_kind *kind;
    uint32_t object;
    bed *ground;
    ql_point finest_m;  // The size in x and z of a region of level 0.
    float finest_per_m; // As eyes_see takes it.
    float blend_span;   // The rise in nearness over which a region takes its own shape; 0 if it does so at once.
    land_region root;
    struct region_batch *batch; // That workers are building.
    land_squares squares;
    uint64_t bytes;
    uint32_t shown_count, instance_count;
    bool has_stale_batch; // The batch is building some regions again.
    bool is_settled;
    bool has_changed; // Every region must be looked at.
};

typedef struct land_set {
    ARRAY(land *) items;
    pool parts;
    table part_table;
    ARRAY(land_eye) eyes; // The last frame's.
    eye_travel travel;
    float coarseness; // Widens the eyes' pixels, to keep within the budget.
    bool is_short;    // Of room, so that it is rising.
    uint32_t coarsened_frame;
    bool was_patient;
    wind_state wind;
} land_set;

void lands_init(land_set *lands);
void lands_free(land_set *lands, gpu *device);

// A zeroed struct of a kind, with an object under `parent`, which may be NO_INDEX. It takes over the reference to the
// bed, also on failure, when it is NULL. Removing the object ends it.
land *land_add(struct scene *world, const land_kind *kind, size_t size, bed *ground, uint32_t parent, ql_error *error);

// The same for plants, which share the bed of a terrain, and have a cover.
typedef struct planting {
    uint32_t ground_object;
    const importer *tools;
    const ql_cover *cover;
    uint32_t seed;
    bool no_shadow;
} planting;

typedef struct planted_land {
    land base;
    cover where;
} planted_land;

planted_land *land_add_plants(struct scene *world, const land_kind *kind, size_t size, const planting *how,
                              ql_error *error);

// Only for an object that is one.
land *land_of(const struct scene *world, uint32_t object);

// For an object that is being removed.
void lands_forget_object(struct scene *world, uint32_t object);

void land_visit_instances(struct scene *world, const land *owner, instance_visitor visit, void *context);

// What one of a land's instances keeps of its object's flags.
uint32_t land_instance_flags(const struct scene *world, const gpu_instance *row, uint32_t object_flags);

// Has every land on a bed build again what lies in an area, which is from the bed's origin; or all of it, for NULL.
void lands_make_stale(struct scene *world, const bed *ground, const ql_bounds *area);

// Waits until no worker reads the bed.
void lands_finish_builds(struct scene *world, const bed *ground);

typedef struct land_turn {
    graph *frame;
    graph_buffer uploads;
    jobs *workers;
    const logger *log;
    const land_settings *settings;
    land_eye *eyes; // They are changed.
    uint32_t eye_count;
    bool is_still;
} land_turn;

// Before scene_upload. A patient frame waits until all that the eyes want is there.
void lands_update(struct scene *world, const land_turn *turn);

uint64_t lands_bytes(const land_set *lands);
