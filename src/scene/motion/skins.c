// Palettes go to two buffers in turn, so that the other always has the last step's.
#include "asset/mesh_pose.h"
#include "scene/scene.h"

#include <string.h>

static bool gather_rows(motion_set *set)
{
    set->rows.count = 0;
    for (uint32_t i = 0; i < set->all.count; i++) {
        object_motion *motion = set->all.items[i];
        for (uint32_t k = 0; motion->model && k < motion->model->deformer_count; k++) {
            posed_deformer *posed = &motion->deformers[k];
            if (!ARRAY_RESERVE(set->rows, (size_t)set->rows.count + posed->row_count))
                return false;
            memcpy(set->rows.items + set->rows.count, posed->palette, posed->row_count * sizeof(float4));
            posed->first_rows[set->side] = set->rows.count + 1;
            set->rows.count += posed->row_count;
        }
    }
    return true;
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
    return gpu_upload(device, buffer, 0, set->rows.items, bytes);
}

static const library_mesh *mesh_of(const scene *world, const scene_skin *skin)
{
    return pool_at(&world->assets->meshes, instance_at(world, skin->instance)->mesh);
}

static gpu_skin describe(const scene *world, const scene_skin *skin)
{
    const motion_set *set = &world->motion;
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
                      skin->owner->keeps_volume,
                      .node_number = skin->node + 1};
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
    for (uint32_t i = 0; described && i < count; i++)
        if (pool_is_live(&set->skins, i))
            described[i] = describe(world, skin_at(set, i));
    return address;
}

mesh_bvh *skin_triangles(scene *world, uint32_t index)
{
    scene_skin *skin = skin_at(&world->motion, index);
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

void skin_remove(motion_set *set, uint32_t skin)
{
    bvh_free(&skin_at(set, skin)->triangles);
    pool_release(&set->skins, skin);
}
