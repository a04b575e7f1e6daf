// Poses an object's nodes. An edit costs what lies under its node, however large the model.
#include "base/points.h"
#include "scene/scene.h"

static const asset_model *model_of(const scene *world, uint32_t object)
{
    return &object_model(world, object_at(world, object))->asset;
}

static const posed_node *posed_at(const scene *world, uint32_t object, uint32_t node)
{
    const object_rig *rig = object_rig_of(world, object_at(world, object));
    return rig && rig->nodes && node != QL_NO_NODE ? &rig->nodes[node] : NULL;
}

static const object_motion *motion_at(const scene *world, uint32_t object, uint32_t node)
{
    const object_rig *rig = object_rig_of(world, object_at(world, object));
    return rig && rig->motion && rig->motion->model && node != QL_NO_NODE ? rig->motion : NULL;
}

bool object_node_is_unseen(const scene *world, uint32_t object, uint32_t node)
{
    const posed_node *posed = posed_at(world, object, node);
    return posed && posed->is_unseen;
}

ql_transform object_node_transform(const scene *world, uint32_t object, uint32_t node)
{
    const posed_node *posed = posed_at(world, object, node);
    const node_edit *edit = posed && posed->edit != NO_INDEX
                                ? &object_rig_of(world, object_at(world, object))->edits.items[posed->edit]
                                : NULL;
    const object_motion *motion = motion_at(world, object, node);
    if (edit && edit->is_moved)
        return edit->transform;
    if (!motion || !motion->are_driven[node])
        return model_of(world, object)->info.nodes[node].transform;

    const node_pose *pose = &motion->pose.nodes[node];
    float4 turn = glms_vec4_normalize(pose->rotation);
    return (ql_transform){{pose->position.x, pose->position.y, pose->position.z},
                          {turn.x, turn.y, turn.z, turn.w},
                          {pose->scale.x, pose->scale.y, pose->scale.z}};
}

affine object_rest_placement(const scene *world, uint32_t object, uint32_t node)
{
    const object_motion *motion = motion_at(world, object, node);
    if (motion && motion->are_driven[node]) {
        affine posed = object_node_placement(world, object, node);
        affine unplaced = node_from_model(motion->model, node);
        return affine_multiply(&posed, &unplaced);
    }

    affine placement = object_placement(world, object);
    const posed_node *posed = motion ? NULL : posed_at(world, object, node);
    return posed ? affine_multiply(&placement, &posed->posed_from_rest) : placement;
}

affine object_node_placement(const scene *world, uint32_t object, uint32_t node)
{
    affine placement = object_placement(world, object);
    if (node == QL_NO_NODE)
        return placement;

    const posed_node *posed = posed_at(world, object, node);
    affine model_from_node = model_of(world, object)->nodes[node].model_from_node;
    if (motion_at(world, object, node))
        model_from_node = motion_node_placement(motion_at(world, object, node), node);
    else if (posed)
        model_from_node = affine_multiply(&posed->posed_from_rest, &model_from_node);
    return affine_multiply(&placement, &model_from_node);
}

// The translation is solved for last, so that the node lands exactly, however far from the model's origin it rests.
static affine moved_from_rest(const asset_model *model, uint32_t node, const affine *parent_posed_from_rest,
                              const ql_transform *transform)
{
    uint32_t parent = model->info.nodes[node].parent;
    affine posed = affine_from_transform(transform);
    if (parent != QL_NO_NODE) {
        affine above = affine_multiply(parent_posed_from_rest, &model->nodes[parent].model_from_node);
        posed = affine_multiply(&above, &posed);
    }

    affine result = {.linear = glms_mat3_mul(posed.linear, node_from_model(model, node).linear)};
    result.translation =
        point_minus(posed.translation, affine_apply(&result, model->nodes[node].model_from_node.translation));
    return affine_is_finite(&result) ? result : (affine){0};
}

// Its parent is posed.
static void pose_node(const asset_model *model, object_rig *rig, uint32_t node)
{
    uint32_t parent = model->info.nodes[node].parent;
    posed_node above = parent == QL_NO_NODE ? (posed_node){.posed_from_rest = affine_identity()} : rig->nodes[parent];
    posed_node *own = &rig->nodes[node];
    node_edit edit = own->edit == NO_INDEX ? (node_edit){0} : rig->edits.items[own->edit];
    own->is_unseen = above.is_unseen || edit.is_hidden;
    own->posed_from_rest =
        edit.is_moved ? moved_from_rest(model, node, &above.posed_from_rest, &edit.transform) : above.posed_from_rest;
}

static void pose_under(const asset_model *model, object_rig *rig, uint32_t root)
{
    for (uint32_t place = model->nodes[root].place; place < model->nodes[root].end; place++)
        pose_node(model, rig, model->node_order[place]);
}

static void close_nodes(object_rig *rig)
{
    memory_free(rig->nodes);
    memory_free(rig->instances);
    rig->nodes = NULL;
    rig->instances = NULL;
}

static bool open_nodes(scene *world, uint32_t object, object_rig *rig)
{
    const asset_model *model = model_of(world, object);
    rig->nodes = memory_zeroed((size_t)model->info.node_count + 1, sizeof *rig->nodes);
    rig->instances = memory_zeroed((size_t)model->info.instance_count + 1, sizeof *rig->instances);
    if (!rig->nodes || !rig->instances) {
        close_nodes(rig);
        return false;
    }

    // After a failed reload the object is bare, and none of its parts has an instance.
    for (uint32_t part = 0, at = object_at(world, object)->first_instance; part < model->info.instance_count; part++) {
        rig->instances[part] = at;
        at = at == NO_INDEX ? at : *next_instance(world, at);
    }
    for (uint32_t node = 0; node < model->info.node_count; node++)
        rig->nodes[node] = (posed_node){affine_identity(), .edit = NO_INDEX};
    for (uint32_t i = 0; i < rig->edits.count; i++) {
        uint32_t node = model_follow_mark(model, &rig->edits.items[i].mark);
        if (node != QL_NO_NODE)
            rig->nodes[node].edit = i;
    }
    for (uint32_t node = 0; node < model->info.node_count; node++)
        if (model_has_node(model, node) && model->info.nodes[node].parent == QL_NO_NODE)
            pose_under(model, rig, node);
    return true;
}

object_rig *rig_give(scene *world, uint32_t index)
{
    scene_object *object = object_at(world, index);
    if (object->rig == NO_INDEX) {
        object->rig = pool_add(&world->rigs);
        if (object->rig != NO_INDEX)
            object_rig_of(world, object)->variant = NO_INDEX;
    }
    return object_rig_of(world, object);
}

bool rig_open_nodes(scene *world, uint32_t object)
{
    object_rig *rig = rig_give(world, object);
    return rig && (rig->nodes || open_nodes(world, object, rig));
}

static node_edit *edit_node(scene *world, uint32_t object, uint32_t node)
{
    scene_keep_object(world, object);
    if (!rig_open_nodes(world, object))
        return NULL;

    object_rig *rig = object_rig_of(world, object_at(world, object));

    if (rig->nodes[node].edit == NO_INDEX) {
        if (!ARRAY_PUSH(rig->edits, (node_edit){.mark = model_mark_node(model_of(world, object), node)}))
            return NULL;
        rig->nodes[node].edit = rig->edits.count - 1;
    }
    return &rig->edits.items[rig->nodes[node].edit];
}

// Brings the objects that are attached at or under a node to their places, and hides or shows them.
static void carry_children(scene *world, uint32_t object, uint32_t root, bool moves)
{
    for (uint32_t child = object_first_child(world, object); child != NO_INDEX;
         child = object_next_sibling(world, child)) {
        const object_family *links = family_of(world, child);
        if (root == QL_NO_NODE
                ? links->mark.key == 0
                : links->node == QL_NO_NODE || !node_is_under(model_of(world, object), root, links->node))
            continue;

        if (moves)
            object_place_family(world, child, true);
        scene_spread_hiding(world, child);
    }
}

void rig_carry(scene *world, uint32_t object)
{
    scene_begin_change(world);
    object_place_fittings(world, object, QL_NO_NODE);
    carry_children(world, object, QL_NO_NODE, true);
}

static void follow_edit(scene *world, uint32_t object, uint32_t root, bool moves)
{
    const asset_model *model = model_of(world, object);
    object_rig *rig = object_rig_of(world, object_at(world, object));
    if (moves && motion_at(world, object, root)) {
        motion_stir(rig->motion);
        return;
    }

    scene_apply_moves(world);
    pose_under(model, rig, root);
    if (moves) {
        scene_begin_change(world);
        world->bounds_are_loose = true;
    }

    affine placement = object_placement(world, object);
    part_range parts = model_parts_under(model, root);
    for (uint32_t part = parts.first; part < parts.end && rig->instances[part] != NO_INDEX; part++) {
        if (moves) {
            affine world_from_mesh = part_placement(&placement, rig, &model->parts[part]);
            instance_move(world, rig->instances[part], &world_from_mesh, true);
        } else {
            instance_restyle(world, rig->instances[part], object_style(world, object_at(world, object), part));
        }
    }
    object_place_fittings(world, object, root);
    carry_children(world, object, root, moves);
}

bool scene_move_node(scene *world, uint32_t object, uint32_t node, const ql_transform *transform)
{
    node_edit *edit = edit_node(world, object, node);
    if (!edit)
        return false;

    // Games often set every transform in every frame. One that is unchanged must not cost the cached shadows.
    if (transform ? edit->is_moved && transforms_are_equal(transform, &edit->transform) : !edit->is_moved)
        return true;

    edit->is_moved = transform != NULL;
    edit->transform = transform ? *transform : edit->transform;
    follow_edit(world, object, node, true);
    return true;
}

bool scene_hide_node(scene *world, uint32_t object, uint32_t node, bool is_hidden)
{
    node_edit *edit = edit_node(world, object, node);
    if (edit && edit->is_hidden != is_hidden) {
        edit->is_hidden = is_hidden;
        follow_edit(world, object, node, false);
    }
    return edit != NULL;
}

uint32_t model_find_variant(const asset_model *model, uint64_t key)
{
    for (uint32_t i = 0; i < model->info.variant_count; i++)
        if (name_key(model->info.variants[i]) == key)
            return i;
    return NO_INDEX;
}

bool scene_set_variant(scene *world, uint32_t object, uint64_t key)
{
    object_rig *rig = instances_expect_materials(world) ? rig_give(world, object) : NULL;
    if (!rig)
        return false;

    rig->variant_key = key;
    rig->variant = model_find_variant(model_of(world, object), key);
    object_restyle(world, object);
    return true;
}

void rig_strip(scene *world, uint32_t object)
{
    for (uint32_t child = object_first_child(world, object); child != NO_INDEX;
         child = object_next_sibling(world, child))
        family_of(world, child)->node = QL_NO_NODE;

    object_rig *rig = object_rig_of(world, object_at(world, object));
    if (rig && rig->motion)
        motion_strip(world, rig);
    if (rig) {
        close_nodes(rig);
        rig->variant = NO_INDEX;
    }
}

bool rig_dress(scene *world, uint32_t object)
{
    const asset_model *model = model_of(world, object);
    object_rig *rig = object_rig_of(world, object_at(world, object));
    if (rig && ((rig->edits.count > 0 && !open_nodes(world, object, rig)) ||
                !scene_set_variant(world, object, rig->variant_key)))
        return false;
    if (rig && rig->nodes)
        object_place(world, object);
    if ((model->deformer_count > 0 || (rig && rig->motion)) &&
        !(motion_of(world, object) && motion_dress(world, object_rig_of(world, object_at(world, object)))))
        return false;

    for (uint32_t child = object_first_child(world, object); child != NO_INDEX;
         child = object_next_sibling(world, child))
        family_of(world, child)->node = model_follow_mark(model, &family_of(world, child)->mark);
    carry_children(world, object, QL_NO_NODE, true);
    return true;
}

void rig_remove(scene *world, uint32_t object)
{
    object_rig *rig = object_rig_of(world, object_at(world, object));
    if (rig && rig->motion)
        motion_remove(world, rig->motion);
    if (rig) {
        ARRAY_FREE(rig->edits);
        pool_release(&world->rigs, object_at(world, object)->rig);
    }
}
