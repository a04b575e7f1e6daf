// Instances: the rows that the GPU draws, each a mesh and a material in one place.
#pragma once

#include "base/maths.h"
#include "base/pool.h"
#include "scene/scene_shared.h"

struct scene;

typedef struct user_link {
    uint32_t previous, next;
} user_link;

// For each mesh, or each material, a chain of the instances that use it.
typedef struct user_lists {
    index_list firsts;      // Each is an instance plus one, as are the links, so that zero is none.
    ARRAY(user_link) links; // One for each instance.
} user_lists;

// These two give NO_INDEX at the chain's end.
static inline uint32_t users_first(const user_lists *lists, uint32_t used)
{
    return used < lists->firsts.capacity ? lists->firsts.items[used] - 1 : NO_INDEX;
}

static inline uint32_t users_next(const user_lists *lists, uint32_t instance)
{
    return lists->links.items[instance].next - 1;
}

void user_lists_free(user_lists *lists);

// What an instance takes from its object.
typedef struct instance_style {
    uint32_t material;
    uint32_t flags; // Among INSTANCE_OBJECT_FLAGS.
} instance_style;

typedef struct instance_source {
    uint32_t mesh;
    instance_style style;
    uint32_t object_number, node_number;
    affine world_from_mesh;
} instance_source;

// After scene_begin_change. NO_INDEX on failure.
uint32_t instance_add(struct scene *world, const instance_source *source, ql_error *error);
void instance_remove(struct scene *world, uint32_t index);

// After scene_begin_change. Unless it `turns`, only the translation is taken.
void instance_move(struct scene *world, uint32_t index, const affine *world_from_mesh, bool turns);

// `number` is its place among the world's skins; or, if it is no longer skinned, its node's number.
void instance_set_skin(struct scene *world, uint32_t index, bool is_skinned, uint32_t number);

// As instance_move, for one whose skin may have changed too.
void instance_pose(struct scene *world, uint32_t index, const affine *world_from_mesh);

// For one whose shape changes where it stands: its shadow is treated as a mover's.
void instance_stir(struct scene *world, uint32_t index);

// Makes room, so that instance_restyle can give instances any material that there is. False when memory runs out.
bool instances_expect_materials(struct scene *world);
void instance_restyle(struct scene *world, uint32_t index, instance_style style);

// These two stand on either side of a change to an instance's mesh, material or layers, and keep the census, the
// bounds, the tree and cached shadows in step with it.
void instance_withdraw(struct scene *world, uint32_t index);
void instance_restore(struct scene *world, uint32_t index);

// What its shader reads has changed, and so may its shadow.
void instance_note_inputs(struct scene *world, uint32_t index);

affine instance_placement(const gpu_instance *row);

// A box round the instance, were it placed so.
ql_bounds instance_box(const struct scene *world, const gpu_instance *row, const affine *from_mesh);
