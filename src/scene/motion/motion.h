// Objects that play clips, or whose models are skinned or morphed.
//
// An object is posed on any thread, from its tracks and its nodes' edits; its instances and what it carries then follow
// on the world's. The vertex function skins whatever a view draws.
#pragma once

#include "asset/mesh_bvh.h"
#include "base/jobs.h"
#include "graph/graph.h"
#include "scene/motion/cloth.h"
#include "scene/motion/track.h"
#include "scene/rays/shapes.h"

struct scene;
struct object_rig;

typedef struct morph_edit {
    node_mark mark;
    uint32_t target;
    float weight;
} morph_edit;

// A deformer in one object.
typedef struct posed_deformer {
    float4 *palette; // As gpu_skin has it.
    uint32_t row_count;
    joint_matrix model_from_mesh; // Only if it has joints.
    float padding;
    bool has_changed;
    uint32_t changed_step;
    uint32_t first_rows[2]; // In each of the world's buffers, plus one; or 0.
    uint32_t gathered_row;  // The same in the world's `rows`, where the thread that poses it keeps a copy.
} posed_deformer;

// Its tracks and edits outlast a reload. `model` and all after it are there only while the object is dressed.
typedef struct object_motion {
    struct motion_set *set;
    uint32_t object, place;   // The second is among the world's.
    ARRAY(clip_track) tracks; // By layer, and then the oldest first.
    ARRAY(morph_edit) morphs;
    bool keeps_volume;
    bool is_stale;
    uint32_t stirred_number; // Its place in that list, plus one; or 0.
    double time_s;           // That it was posed for.
    float3 travel;           // In the model's space.

    const asset_model *model;
    arena memory;
    model_pose pose, spares[2];
    joint_matrix *model_from_nodes;
    bool *are_driven; // The others are at rest, and keep all of their digits.
    bool *have_moved; // At the last posing.
    posed_deformer *deformers;
} object_motion;

// What one instance needs that is skinned, or cloth, or both.
typedef struct scene_skin {
    object_motion *owner; // Either may be NULL.
    cloth_sheet *sheet;
    uint32_t part, node;
    float padding;
    uint32_t instance;
    mesh_bvh triangles; // As they were posed for the last cast.
    bool has_triangles; // It has not moved since.
} scene_skin;

// A world's. A zeroed one is empty.
typedef struct motion_set {
    ARRAY(object_motion *) all, due;
    double time_s;                  // That all were posed for,
    ARRAY(object_motion *) stirred; // but perhaps these. It has room for all.
    pool skins;
    ARRAY(ql_clip_event) events;
    uint32_t first_event;
    ARRAY(float4) rows;
    gpu_buffer palettes[2];
    gpu_buffer shapes[RAY_DETAILS]; // Of the skins that rays see.
    uint32_t side, failures;
    bool has_new_palettes;
} motion_set;

static inline scene_skin *skin_at(const motion_set *set, uint32_t index)
{
    return pool_at(&set->skins, index);
}

static inline bool motion_has_skins(const motion_set *set)
{
    return set->skins.slots.count > set->skins.free_slots.count;
}

// motion.c. Each of these is NULL or false when memory runs out.

// Made if it has none. The object is a model.
object_motion *motion_of(struct scene *world, uint32_t object);

bool motion_play(struct scene *world, object_motion *motion, const ql_play_desc *desc, uint32_t source, bool is_stop);
bool motion_set_morph(object_motion *motion, node_mark mark, uint32_t target, float weight);

// Has it posed again.
void motion_stir(object_motion *motion);

void motion_keep_volume(object_motion *motion, bool keeps);

// The newest of a layer, unless that is a stop; or NULL.
const clip_track *motion_track(const object_motion *motion, uint32_t layer);

// These follow the rig's.
bool motion_dress(struct scene *world, struct object_rig *rig);
void motion_strip(struct scene *world, struct object_rig *rig);
void motion_remove(struct scene *world, object_motion *motion);

// Bring one object, or all, to the world's time.
void scene_pose_object(struct scene *world, uint32_t object);
void scene_pose_all(struct scene *world, jobs *workers);

bool motion_next_event(motion_set *set, ql_clip_event *event);
void motion_set_free(motion_set *set, gpu *device);

// posing.c

// On any thread, once its tracks are bound.
void motion_pose(object_motion *motion, const struct object_rig *rig, double time_s);

affine motion_node_placement(const object_motion *motion, uint32_t node);
affine motion_part_placement(const object_motion *motion, const model_part *part);

// Round an instance as it is posed, in the space that `from_world` leads to. That of a skin is made of its joints'
// boxes, and so is closer than the one that culling uses.
ql_bounds instance_jointed_box(const struct scene *world, const gpu_instance *row, const affine *from_world);

// The same, but round the posed vertices of what is only morphed, and of a skin too if `is_exact`.
ql_bounds instance_posed_box(struct scene *world, const gpu_instance *row, const affine *from_world, bool is_exact);

// skins.c

// Returns the address of the skins' records.
gpu_address skins_upload(struct scene *world, graph *frame);

// Its mesh as it is posed, for casts. NULL when memory runs out.
mesh_bvh *skin_triangles(struct scene *world, uint32_t index);

// As it would be if it were not cloth.
gpu_skin skin_describe_joints(const struct scene *world, uint32_t index);

// NULL when memory runs out. The first makes the instance skinned, unless it is.
scene_skin *skin_give(struct scene *world, uint32_t instance);
void skin_remove(struct scene *world, uint32_t index);

// An instance's cloth; or NULL.
cloth_sheet *instance_sheet(const struct scene *world, uint32_t instance);

// It takes the sheet over, and destroys any old one. False when memory runs out.
bool instance_set_sheet(struct scene *world, uint32_t instance, cloth_sheet *sheet);
