// Objects that are cloth. Each of their instances has a sheet, whose particles stand in for a skin's joints.
#pragma once

#include "asset/weave.h"
#include "base/map.h"
#include "graph/graph.h"
#include "scene/motion/skin_shared.h"

struct scene;
struct scene_frame;
struct view_shape;

typedef struct scene_cloth {
    uint64_t object;
    ql_cloth_desc desc; // Its text and arrays lie in `memory`.
    arena memory;
} scene_cloth;

// A world's. A zeroed one is empty.
typedef struct cloth_set {
    ARRAY(scene_cloth) items;
    index_map by_object;
} cloth_set;

typedef struct cloth_sheet {
    weave shape; // Without its data, which is in `buffer`, before the particles' states and two palettes.
    gpu_buffer buffer;
    uint32_t mesh_revision;
    float3 scale;  // That it was woven at.
    float padding; // In the mesh's units.

    bool has_begun;
    bool is_unseen; // By every real-time view.
    uint32_t failures;
    double tick; // Of its clock.
    ql_point origin;
    ql_point capsule_ends[QL_MOST_CAPSULES][2];
    ql_point looked_from, ground; // For the ground, and what was found.
    float3 ground_normal;

    uint32_t side, changed_step;    // Its newest palette, and the world's step that wrote it.
    uint32_t due_steps, tick_steps; // These are for the frame that is being made.
    bool starts_afresh;
    float3 shift;
} cloth_sheet;

// cloth.c

// `desc` may be NULL. False when memory runs out.
bool cloths_set(struct scene *world, uint64_t object, const ql_cloth_desc *desc);

// Or NULL.
const ql_cloth_desc *cloths_find(const struct scene *world, uint64_t object);

bool cloth_covers(const struct scene *world, const ql_cloth_desc *desc, uint32_t instance);

// The object that its capsules belong to.
uint32_t cloth_body(const struct scene *world, uint32_t object, const ql_cloth_desc *desc);

// Before a real-time frame, in which what none of its views can see move then sleeps.
void cloths_watch(struct scene *world, const struct view_shape *views, uint32_t view_count);

// Once a frame: the first before the scene's upload, and the second after.
void cloths_update(struct scene *world, graph *frame);
void cloths_step(struct scene *world, const struct scene_frame *drawn, graph *frame);

void cloths_free(cloth_set *set);

// sheet.c

// NULL when memory runs out.
cloth_sheet *sheet_create(struct scene *world, uint32_t instance, const ql_cloth_desc *desc);
void sheet_destroy(gpu *device, cloth_sheet *sheet);
bool sheet_fits(const struct scene *world, uint32_t instance, const cloth_sheet *sheet);
bool sheet_shows(const struct scene *world, uint32_t instance, const cloth_sheet *sheet, const struct view_shape *view);

// Decides the steps that it takes in this frame.
void sheet_plan(struct scene *world, uint32_t instance, const ql_cloth_desc *desc, cloth_sheet *sheet, graph *frame);

struct cloth_job sheet_job(const struct scene *world, uint32_t instance, const ql_cloth_desc *desc, cloth_sheet *sheet,
                           graph *frame);
gpu_skin sheet_describe(const struct scene *world, const cloth_sheet *sheet);
