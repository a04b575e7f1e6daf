// Palettes go to two buffers in turn, so that the other always has the last step's.
#include "asset/mesh_pose.h"
#include "scene/scene.h"

#include <string.h>

// Only the palettes that are new, or have a new place, need copying.
static bool gather_rows(motion_set *set)
{
    bool has_room = true;
    set->rows.count = 0;
    for (uint32_t i = 0; i < set->all.count; i++) {
        object_motion *motion = set->all.items[i];
        for (uint32_t k = 0; motion->model && k < motion->model->deformer_count; k++) {
            posed_deformer *posed = &motion->deformers[k];
            has_room = has_room && ARRAY_RESERVE(set->rows, (size_t)set->rows.count + posed->row_count);
            if (!has_room) {
                posed->gathered_row = 0;
                continue;
            }

            if (posed->gathered_row != set->rows.count + 1)
                memcpy(set->rows.items + set->rows.count, posed->palette, posed->row_count * sizeof(float4));
            posed->first_rows[set->side] = posed->gathered_row = set->rows.count + 1;
            set->rows.count += posed->row_count;
        }
    }
    return has_room;
}

static bool upload_palettes(motion_set *set, gpu *device)
{
    set->side ^= 1U;
    gpu_buffer *buffer = &set->palettes[set->side];
    if (!gather_rows(set))
        return false;

    uint64_t bytes = set->rows.count * sizeof(float4);
    if (!gpu_buffer_reserve(device, bytes, buffer))
        return false;

    gpu_order_uploads(device);
    return bytes == 0 || gpu_upload(device, buffer, 0, set->rows.items, bytes);
}

static library_mesh *mesh_of(const scene *world, const scene_skin *skin)
{
    return pool_at(&world->assets->meshes, instance_at(world, skin->instance)->mesh);
}

gpu_skin skin_describe_joints(const scene *world, uint32_t index)
{
    const motion_set *set = &world->motion;
    const scene_skin *skin = skin_at(set, index);
    if (!skin->owner)
        return (gpu_skin){0};

    const asset_model *model = skin->owner->model;
    const model_part *part = &model->parts[skin->part];
    const library_mesh *mesh = mesh_of(world, skin);
    const posed_deformer *posed = &skin->owner->deformers[part->deformer - 1];

    uint32_t last =
        posed->changed_step == world->step && posed->first_rows[set->side ^ 1U] ? set->side ^ 1U : set->side;
    return (gpu_skin){mesh->buffer.address + mesh->bindings_at,
                      set->palettes[set->side].address + (posed->first_rows[set->side] - 1) * sizeof(float4),
                      set->palettes[last].address + (posed->first_rows[last] - 1) * sizeof(float4),
                      mesh->triangles.bindings.set_count,
                      mesh->triangles.bindings.target_count,
                      model->deformers[part->deformer - 1].joint_count,
                      .kind = skin->owner->keeps_volume ? SKIN_DUAL : SKIN_LINEAR};
}

gpu_address skins_upload(scene *world, graph *frame)
{
    motion_set *set = &world->motion;
    uint32_t count = set->skins.slots.count;
    if (!motion_has_skins(set))
        return 0;

    if ((set->has_new_palettes || set->failures != graph_failures(frame)) &&
        !upload_palettes(set, world->assets->device))
        graph_fail(frame, QL_ERROR_MEMORY, "out of memory for joints");
    set->has_new_palettes = false;
    set->failures = graph_failures(frame);

    gpu_skin *described;
    gpu_address address = graph_constants_mapped(frame, count * sizeof *described, (void **)&described);
    for (uint32_t i = 0; described && i < count; i++) {
        if (!pool_is_live(&set->skins, i))
            continue;

        const scene_skin *skin = skin_at(set, i);
        gpu_skin row = skin->sheet ? sheet_describe(world, skin->sheet) : skin_describe_joints(world, i);
        row.node_number = skin->node + 1;
        described[i] = row;
    }
    return address;
}

mesh_bvh *skin_triangles(scene *world, uint32_t index)
{
    scene_skin *skin = skin_at(&world->motion, index);
    if (!skin->owner)
        return &mesh_of(world, skin)->triangles;
    if (!skin->has_triangles) {
        const asset_model *model = skin->owner->model;
        uint32_t deformer = model->parts[skin->part].deformer - 1;
        const mesh_pose pose = {skin->owner->deformers[deformer].palette, model->deformers[deformer].joint_count,
                                skin->owner->keeps_volume};
        bvh_free(&skin->triangles);
        if (!bvh_pose(&mesh_of(world, skin)->triangles, &pose, &skin->triangles))
            return NULL;

        // A streamed mesh may be yet to come.
        skin->has_triangles = skin->triangles.full.cluster_count > 0;
    }
    return &skin->triangles;
}

scene_skin *skin_give(scene *world, uint32_t instance)
{
    const gpu_instance *row = instance_at(world, instance);
    if (!(row->placement.flags & INSTANCE_SKINNED)) {
        world->motion.skins.item_size = sizeof(scene_skin);
        uint32_t index = pool_add(&world->motion.skins);
        if (index == NO_INDEX)
            return NULL;

        *skin_at(&world->motion, index) = (scene_skin){.node = row->node_number - 1, .instance = instance};
        instance_set_skin(world, instance, true, index);
    }
    return skin_at(&world->motion, row->node_number);
}

void skin_remove(scene *world, uint32_t index)
{
    scene_skin *skin = skin_at(&world->motion, index);
    bvh_free(&skin->triangles);
    sheet_destroy(world->assets->device, skin->sheet);
    pool_release(&world->motion.skins, index);
}

cloth_sheet *instance_sheet(const scene *world, uint32_t instance)
{
    const gpu_instance *row = instance_at(world, instance);
    return row->placement.flags & INSTANCE_SKINNED ? skin_at(&world->motion, row->node_number)->sheet : NULL;
}

bool instance_set_sheet(scene *world, uint32_t instance, cloth_sheet *sheet)
{
    scene_skin *skin = skin_give(world, instance);
    if (!skin)
        return false;

    instance_withdraw(world, instance);
    sheet_destroy(world->assets->device, skin->sheet);
    skin->sheet = sheet;
    instance_restore(world, instance);
    if (!sheet && !skin->owner) {
        uint32_t index = instance_at(world, instance)->node_number;
        instance_set_skin(world, instance, false, skin->node + 1);
        skin_remove(world, index);
    }
    return true;
}
