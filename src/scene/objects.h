// Objects. Each is a model, a lone mesh or nothing; is placed from its parent, if it has one; and is dressed in
// instances, lights and zones.
#pragma once

#include "scene/instances.h"
#include "scene/library.h"
#include "scene/rigs.h"

// A move reads up to `family`.
typedef struct scene_object {
    ql_transform transform;  // From its parent.
    uint32_t model;          // Or NO_INDEX, as each index here may be.
    uint32_t first_instance; // Chains that run in the order of the model's parts, lights and zones.
    uint32_t family;         // It has one once it has had a parent or a child.
    uint32_t rig;
    uint32_t first_light, first_zone;
    uint32_t material; // A lone mesh's, or one in place of all the model's. It holds a reference.
    uint32_t look;
    uint32_t layers;
    ql_user user;
    shadow_use shadows;
    bool is_land, is_water, sheds_weather;
    bool is_hidden;
    bool is_unseen; // It is hidden, or an ancestor is.

    // Of one whose model streams.
    bool is_dormant; // It is bare until it is needed.
    bool is_kept;    // The host has reached into it, so it is never dormant again.
    bool is_unfiled; // It is among the scene's `unfiled`.
} scene_object;

// The links are objects, or NO_INDEX.
typedef struct object_family {
    affine world_from_object;
    uint32_t parent, first_child, next_sibling, previous_sibling;
    uint32_t node;  // Of the parent's, that it is attached to; or QL_NO_NODE.
    node_mark mark; // The same, for a reload.
    bool is_due;    // It has a new transform, and has yet to be placed.
} object_family;

typedef struct outline_style {
    uint32_t color;
    float width, hidden;
} outline_style;

typedef struct object_outline {
    uint32_t object;
    outline_style style;
} object_outline;

typedef struct object_move {
    ql_transform transform; // Only its position counts, unless it `may_turn`.
    uint32_t object;
    bool may_turn;
} object_move;

typedef struct object_source {
    uint32_t model; // Or NO_INDEX, and a mesh with its material; or neither.
    uint32_t mesh, material;
    ql_transform transform;
    shadow_use shadows;
    uint32_t layers;        // 0 is DEFAULT_LAYERS.
    uint32_t parent_number; // Its parent's index plus one; or 0.
    bool is_hidden;
    ql_user user;
} object_source;

// objects.c

// NO_INDEX on failure.
uint32_t scene_add_object(struct scene *world, const object_source *source, ql_error *error);

// With its descendants.
void scene_remove_object(struct scene *world, uint32_t index);

// To give live objects a changed model: strip them, change the library's model, and dress them. They keep their ids and
// all that the host has set. After a failure an object is bare, and still valid.
void scene_strip_object(struct scene *world, uint32_t index);
bool scene_dress_object(struct scene *world, uint32_t index, ql_error *error);

// NULL unless it is a model.
const library_model *object_model(const struct scene *world, const scene_object *object);

// A box round the object, in its own space.
ql_bounds scene_object_box(const struct scene *world, uint32_t index);

// Calls `visit` for each instance of the object and of its descendants. It may edit rows, but add or remove nothing.
typedef void (*instance_visitor)(struct scene *world, uint32_t instance, void *context);
void scene_visit_instances(struct scene *world, uint32_t index, instance_visitor visit, void *context);

// The same for the object alone.
void object_visit_instances(struct scene *world, uint32_t index, instance_visitor visit, void *context);

// dormancy.c

// After a streamed object has come, gone or moved.
void scene_note_streamed(struct scene *world, uint32_t index);

// Each does nothing to an object that is so already. One that fails to wake stays dormant.
bool scene_wake_object(struct scene *world, uint32_t index, ql_error *error);
void scene_rest_object(struct scene *world, uint32_t index);

// Wakes it for good, if its model has been read. A dormant one has no ids for its lights and portals, and no poses.
void scene_keep_object(struct scene *world, uint32_t index);

// moves.c

// A move for the caller to fill with a transform at once. The scene follows at scene_apply_moves.
object_move *scene_move_object(struct scene *world, uint32_t index, bool may_turn);
void scene_apply_moves(struct scene *world);
ql_transform scene_object_transform(struct scene *world, uint32_t index);

// As of the last scene_apply_moves.
affine object_placement(const struct scene *world, uint32_t index);

// Brings the lights and zones at or under a node to their places, and hides or shows them. QL_NO_NODE is all of them.
void object_place_fittings(struct scene *world, uint32_t index, uint32_t root);

// The same for all of the object, but not for its children.
void object_place(struct scene *world, uint32_t index);

// `rig` may be NULL.
affine part_placement(const affine *world_from_model, const object_rig *rig, const model_part *part);

// Brings all of an object that has a family, and of its descendants, to their places.
void object_place_family(struct scene *world, uint32_t root, bool turns);

// family.c

// NO_INDEX where there is none.
uint32_t object_parent(const struct scene *world, uint32_t index);
uint32_t object_first_child(const struct scene *world, uint32_t index);
uint32_t object_next_sibling(const struct scene *world, uint32_t index);

// Steps through `root` and its descendants, parents first. NO_INDEX after the last.
uint32_t object_next_within(const struct scene *world, uint32_t root, uint32_t index);

// Whether it is `root` or one of its descendants.
bool object_is_within(const struct scene *world, uint32_t root, uint32_t index);

// QL_NO_NODE unless it is attached to one.
uint32_t object_parent_node(const struct scene *world, uint32_t index);

// Only for an object that has one.
object_family *family_of(const struct scene *world, uint32_t index);

// The space that its transform is given in.
affine object_parent_placement(const struct scene *world, uint32_t index);

// Changes only the links. `parent` may be NO_INDEX, and is not within the child. False when memory runs out.
bool family_link(struct scene *world, uint32_t child, uint32_t parent);

// The same, and the child takes `transform` and follows its new parent, or a node of it.
bool scene_set_parent(struct scene *world, uint32_t child, uint32_t parent, uint32_t node,
                      const ql_transform *transform);

// looks.c

// For part 0 of a lone mesh, too.
instance_style object_style(const struct scene *world, const scene_object *object, uint32_t part);

// After a change to what object_style reads.
void object_restyle(struct scene *world, uint32_t index);

// After a change to `is_hidden`, or to the parent.
void scene_spread_hiding(struct scene *world, uint32_t root);

// These two are false when memory runs out. `material` may be NO_INDEX, unless the object is a lone mesh.
bool scene_set_layers(struct scene *world, uint32_t index, uint32_t layers);
bool scene_set_material(struct scene *world, uint32_t index, uint32_t material);

const gpu_look *scene_look(const struct scene *world, uint32_t index);

// NULL when memory runs out.
gpu_look *scene_edit_look(struct scene *world, uint32_t index);

// False when memory runs out.
bool scene_set_outline(struct scene *world, uint32_t index, outline_style style);
void scene_clear_outline(struct scene *world, uint32_t index);
