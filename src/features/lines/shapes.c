// Shapes, as lines.
#include "features/lines/lines.h"

enum {
    CIRCLE_SEGMENTS = 48
};

// Two unit vectors at right angles to each other and to `axis`, which is made a unit vector too.
static void complete_axes(float3 *axis, float3 sides[2])
{
    *axis = glms_vec3_norm2(*axis) > FLT_MIN ? glms_vec3_normalize(*axis) : GLMS_YUP;
    sides[0] = glms_vec3_normalize(glms_vec3_cross(*axis, fabsf(axis->x) < 0.9f ? GLMS_XUP : GLMS_YUP));
    sides[1] = glms_vec3_cross(*axis, sides[0]);
}

// From `start`, toward `toward`.
static void pen_arc(line_pen *pen, ql_point centre, float3 start, float3 toward, float radius_m, uint32_t segments)
{
    ql_point last = point_add_scaled(centre, start, radius_m);
    for (uint32_t i = 1; i <= segments; i++) {
        double radians = 2 * GLM_PI * i / CIRCLE_SEGMENTS;
        ql_point next =
            point_add_scaled(point_add_scaled(centre, start, radius_m * cos(radians)), toward, radius_m * sin(radians));
        pen_line(pen, last, next);
        last = next;
    }
}

void pen_circle(line_pen *pen, ql_point centre, float3 normal, float radius_m)
{
    float3 sides[2];
    complete_axes(&normal, sides);
    pen_arc(pen, centre, sides[0], sides[1], radius_m, CIRCLE_SEGMENTS);
}

void pen_capsule(line_pen *pen, ql_point from, ql_point to, float radius_m)
{
    float3 axis = point_offset(to, from);
    bool is_sphere = glms_vec3_eq(axis, 0);
    float3 sides[2];
    complete_axes(&axis, sides);

    pen_circle(pen, from, axis, radius_m);
    if (!is_sphere)
        pen_circle(pen, to, axis, radius_m);
    for (int i = 0; i < 2; i++) {
        pen_arc(pen, from, sides[i], glms_vec3_negate(axis), radius_m, CIRCLE_SEGMENTS / 2);
        pen_arc(pen, to, sides[i], axis, radius_m, CIRCLE_SEGMENTS / 2);
        for (int sign = -1; !is_sphere && sign <= 1; sign += 2)
            pen_line(pen, point_add_scaled(from, sides[i], sign * (double)radius_m),
                     point_add_scaled(to, sides[i], sign * (double)radius_m));
    }
}

void pen_arrow(line_pen *pen, ql_point from, ql_point to)
{
    const double head_share = 0.15;
    float3 axis = point_offset(to, from);
    double head_m = head_share * glms_vec3_norm(axis);
    float3 sides[2];
    complete_axes(&axis, sides);

    pen_line(pen, from, to);
    for (int i = 0; i < 4; i++)
        pen_line(pen, to,
                 point_add_scaled(point_add_scaled(to, axis, -head_m), sides[i / 2], (i % 2 ? head_m : -head_m) / 3));
}

void pen_box(line_pen *pen, const ql_bounds *box, const affine *placement)
{
    for (uint32_t corner = 0; corner < 8; corner++)
        for (uint32_t axis_bit = 1; axis_bit < 8; axis_bit *= 2)
            if (!(corner & axis_bit))
                pen_line(pen, affine_apply(placement, bounds_corner(box, corner)),
                         affine_apply(placement, bounds_corner(box, corner | axis_bit)));
}
