// Tests of turned boxes, along their faces' normals.
#include "base/box.h"

bool box_make(turned_box *box, ql_point centre, float3 x, float3 y, float3 z)
{
    *box = (turned_box){.centre = centre, .half_axes = {x, y, z}};
    float inverse_volume = 1 / glms_vec3_dot(x, glms_vec3_cross(y, z));
    bool is_sound = true;
    for (int axis = 0; axis < 3; axis++) {
        float3 across = glms_vec3_cross(box->half_axes[(axis + 1) % 3], box->half_axes[(axis + 2) % 3]);
        box->rows[axis] = glms_vec3_scale(across, inverse_volume);
        is_sound = is_sound && isnormal(glms_vec3_norm2(box->rows[axis]));
    }
    return is_sound;
}

turned_box box_part(const turned_box *box, float3 middle, float3 shares)
{
    turned_box part = *box;
    for (int axis = 0; axis < 3; axis++) {
        part.centre = point_add_scaled(part.centre, box->half_axes[axis], middle.raw[axis]);
        part.half_axes[axis] = glms_vec3_scale(box->half_axes[axis], shares.raw[axis]);
        part.rows[axis] = glms_vec3_divs(box->rows[axis], shares.raw[axis]);
    }
    return part;
}

ql_bounds box_bounds(const turned_box *box)
{
    affine transform = {{.col = {box->half_axes[0], box->half_axes[1], box->half_axes[2]}}, box->centre};
    return bounds_of_box(&transform, (float3){{-1, -1, -1}}, (float3){{1, 1, 1}});
}

static float reach_along(const turned_box *box, float3 row)
{
    return fabsf(glms_vec3_dot(row, box->half_axes[0])) + fabsf(glms_vec3_dot(row, box->half_axes[1])) +
           fabsf(glms_vec3_dot(row, box->half_axes[2]));
}

static bool is_cleared_by_a_face(const turned_box *box, const turned_box *other, float depth_m)
{
    float3 offset = point_offset(other->centre, box->centre);
    for (const float3 *row = box->rows; row < box->rows + 3; row++)
        if (fabsf(glms_vec3_dot(*row, offset)) - reach_along(other, *row) > 1 - depth_m * glms_vec3_norm(*row))
            return true;
    return false;
}

bool boxes_overlap(const turned_box *first, const turned_box *second, float depth_m)
{
    return !is_cleared_by_a_face(first, second, depth_m) && !is_cleared_by_a_face(second, first, depth_m);
}

bool box_holds_box(const turned_box *outer, const turned_box *inner)
{
    float3 offset = point_offset(inner->centre, outer->centre);
    for (const float3 *row = outer->rows; row < outer->rows + 3; row++)
        if (fabsf(glms_vec3_dot(*row, offset)) + reach_along(inner, *row) > 1)
            return false;
    return true;
}

bool box_holds_point(const turned_box *box, ql_point point, float margin_m)
{
    float3 offset = point_offset(point, box->centre);
    for (const float3 *row = box->rows; row < box->rows + 3; row++) {
        float beyond = fabsf(glms_vec3_dot(*row, offset)) - 1;
        if (beyond > 0 && beyond * beyond > margin_m * margin_m * glms_vec3_norm2(*row))
            return false;
    }
    return true;
}
