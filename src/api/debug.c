// qianli/debug.h
#include "api/checks.h"

// False, with the fault kept, unless the style and the shape's own numbers are good.
static bool take_pen(ql_world *world, const ql_debug_style *style, bool is_finite, const char *function, line_pen *pen)
{
    if (!world)
        return false;

    pen->list = &world->lines;
    pen->style = style ? *style : (ql_debug_style){0};
    pen->time_s = world->contents.time_s;
    pen->error.status = QL_OK;
    return (is_finite && IS_FINITE(pen->style.color) && isfinite(pen->style.width + pen->style.hidden) &&
            !isnan(pen->style.seconds)) ||
           report(world->renderer, function, "a number is NaN or infinite, or a place is beyond 6e10 m");
}

static void put_pen_down(ql_world *world, line_pen *pen, const char *function)
{
    if (pen->error.status != QL_OK)
        keep_fault_within(world->renderer, &pen->error, function);
}

#define WITH_PEN(is_finite, ...)                                 \
    do {                                                         \
        line_pen pen;                                            \
        if (take_pen(world, style, is_finite, __func__, &pen)) { \
            __VA_ARGS__;                                         \
            put_pen_down(world, &pen, __func__);                 \
        }                                                        \
    } while (false)

static bool is_placement(const ql_transform *transform)
{
    return !transform ||
           (is_in_world(transform->position) && IS_FINITE(transform->rotation) && IS_FINITE(transform->scale));
}

static affine placement_of(const ql_transform *transform)
{
    return transform ? affine_from_transform(transform) : affine_identity();
}

void ql_debug_line(ql_world *world, ql_point from, ql_point to, const ql_debug_style *style)
{
    WITH_PEN(is_in_world(from) && is_in_world(to), pen_line(&pen, from, to));
}

void ql_debug_arrow(ql_world *world, ql_point from, ql_point to, const ql_debug_style *style)
{
    WITH_PEN(is_in_world(from) && is_in_world(to), pen_arrow(&pen, from, to));
}

void ql_debug_box(ql_world *world, ql_bounds box, const ql_transform *transform, const ql_debug_style *style)
{
    affine placement = placement_of(transform);
    if (!(box.min.x > box.max.x))
        WITH_PEN(is_in_world(box.min) && is_in_world(box.max) && is_placement(transform),
                 pen_box(&pen, &box, &placement));
}

void ql_debug_circle(ql_world *world, ql_point centre, ql_vec3 normal, float radius_m, const ql_debug_style *style)
{
    WITH_PEN(is_in_world(centre) && IS_FINITE(normal) && isfinite(radius_m),
             pen_circle(&pen, centre, float3_from(normal), radius_m));
}

void ql_debug_sphere(ql_world *world, ql_point centre, float radius_m, const ql_debug_style *style)
{
    WITH_PEN(is_in_world(centre) && isfinite(radius_m), pen_capsule(&pen, centre, centre, radius_m));
}

void ql_debug_capsule(ql_world *world, ql_point from, ql_point to, float radius_m, const ql_debug_style *style)
{
    WITH_PEN(is_in_world(from) && is_in_world(to) && isfinite(radius_m), pen_capsule(&pen, from, to, radius_m));
}

static void pen_axes(line_pen *pen, const affine *placement, float length_m)
{
    static const ql_rgba colors[] = {{1, 0.25f, 0.25f, 1}, {0.35f, 0.9f, 0.25f, 1}, {0.3f, 0.5f, 1, 1}};
    for (size_t i = 0; i < COUNT_OF(colors); i++) {
        pen->style.color = colors[i];
        pen_arrow(pen, placement->translation,
                  point_add_scaled(placement->translation, placement->linear.col[i], length_m));
    }
}

void ql_debug_axes(ql_world *world, const ql_transform *transform, float length_m, const ql_debug_style *style)
{
    affine placement = placement_of(transform);
    WITH_PEN(is_placement(transform) && isfinite(length_m), pen_axes(&pen, &placement, length_m));
}
