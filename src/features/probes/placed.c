#include "features/probes/placed.h"

#include "base/error.h"

ql_bounds probe_bounds(const probe_shape *shape)
{
    turned_box grown = shape->box;
    for (float3 *axis = grown.half_axes; axis < grown.half_axes + 3; axis++)
        *axis = glms_vec3_scale(*axis, 1 + shape->blend_m / glms_vec3_norm(*axis));
    return box_bounds(&grown);
}

void placed_probes_set(placed_probes *placed, uint32_t index, const ql_probe_desc *desc)
{
    const float default_radius_m = 10;
    const float default_blend_m = 1;
    bool is_sphere = desc->size_m.x == 0;
    float3 half_m = is_sphere ? glms_vec3_broadcast(or_default(desc->radius_m, default_radius_m))
                              : glms_vec3_scale(float3_from(desc->size_m), 0.5f);
    mat3s axes = scaled_rotation(desc->rotation, (ql_vec3){half_m.x, half_m.y, half_m.z});
    float3 offset = glms_mat3_mulv(rotation_matrix(desc->rotation), float3_from(desc->capture_offset_m));

    probe_shape *shape = placed_probe_at(placed, index);
    *shape = (probe_shape){.point = point_add_scaled(desc->centre, offset, 1),
                           .blend_m = or_default(desc->blend_m, default_blend_m),
                           .hidden_layers = desc->layers ? ~desc->layers : 0,
                           .recaptures = shape->recaptures,
                           .is_sphere = is_sphere,
                           .is_manual = desc->manual,
                           .desc = *desc};
    bool is_sound = box_make(&shape->box, desc->centre, axes.col[0], axes.col[1], axes.col[2]);
    ql_bounds bounds = is_sound ? probe_bounds(shape) : bounds_empty();
    box_tree_set(&placed->space, index, &bounds);
}

uint32_t placed_probes_add(placed_probes *placed, const ql_probe_desc *desc, ql_error *error)
{
    pool *shapes = &placed->shapes;
    shapes->item_size = sizeof(probe_shape);
    if (shapes->slots.count - shapes->free_slots.count >= MOST_PLACED_PROBES) {
        fail(error, QL_ERROR_LIMIT, "a world holds at most %d probes", MOST_PLACED_PROBES);
        return NO_INDEX;
    }

    uint32_t index = box_tree_reserve(&placed->space, shapes->slots.count + 1) ? pool_add(shapes) : NO_INDEX;
    if (index == NO_INDEX)
        fail_memory(error);
    else
        placed_probes_set(placed, index, desc);
    return index;
}

void placed_probes_remove(placed_probes *placed, uint32_t index)
{
    ql_bounds nowhere = bounds_empty();
    box_tree_set(&placed->space, index, &nowhere);
    pool_release(&placed->shapes, index);
}

void placed_probes_free(placed_probes *placed)
{
    pool_free(&placed->shapes);
    box_tree_free(&placed->space);
}
