// qianli/cast.h
#include "api/checks.h"
#include "base/points.h"
#include "frame/views.h"

#include <qianli/cast.h>
#include <qianli/view.h>

static bool cast(ql_world *world, sweep path, const cast_filter *filter, ql_hit *hit, const char *function)
{
    cast_target met;
    if (!scene_cast(&world->contents, filter, &path, &met)) {
        report_memory(world->renderer, function);
        return false;
    }
    if (met.object == NO_INDEX || !hit)
        return met.object != NO_INDEX;

    *hit = (ql_hit){.object = {pool_id(&world->contents.objects, met.object)},
                    .node = met.node,
                    .material = {pool_id(&world->renderer->assets.materials, met.material)},
                    .point = point_step(path.origin, sweep_to_world(&path, path.contact), 1),
                    .normal = point_narrow(sweep_to_world(&path, path.normal)),
                    .distance_m = path.distance_m};
    return true;
}

static const char *cast_fault(const ql_cast_desc *desc)
{
    if (!desc)
        return "`desc` is NULL";
    if (!is_in_world(desc->ray.origin) || !IS_FINITE(desc->ray.direction))
        return "the ray holds a NaN, an infinity or a place beyond 6e10 m";
    if (glms_vec3_eq(float3_from(desc->ray.direction), 0))
        return "the ray's direction is zero";
    if (isnan(desc->distance_m))
        return "the distance is NaN";
    return desc->radius_m >= 0 && desc->radius_m < 6e10 ? NULL : "the radius is negative, NaN or beyond 6e10 m";
}

bool ql_world_cast(ql_world *world, const ql_cast_desc *desc, ql_hit *hit)
{
    if (hit)
        *hit = (ql_hit){0};
    const char *fault = cast_fault(desc);
    if (!world || !REQUIRE(world->renderer, !fault, fault))
        return false;

    cast_filter filter = {desc->layers ? desc->layers : QL_ALL_LAYERS,
                          desc->ignore.id ? FIND_OBJECT(world, desc->ignore) : NO_INDEX, desc->back_faces};
    if (desc->ignore.id && filter.ignored == NO_INDEX)
        return false;

    sweep path =
        sweep_begin(desc->ray.origin, desc->ray.direction, desc->radius_m, or_default(desc->distance_m, INFINITY));
    return cast(world, path, &filter, hit, __func__);
}

// In the camera's plane: in metres if it is orthographic, or else in metres for each metre ahead.
static float units_per_point(const ql_view *view, const view_shape *shape)
{
    return ql_view_size(view).pixels_per_point / shape->focal_px;
}

static ql_ray ray_through(const ql_view *view, ql_vec2 point)
{
    view_shape shape = view_shape_of(view);
    ql_rect area = ql_view_rect(view);
    double right = ((double)point.x - area.width / 2) * units_per_point(view, &shape);
    double down = ((double)point.y - area.height / 2) * units_per_point(view, &shape);
    ql_point aside = point_add_scaled(point_add_scaled((ql_point){0}, shape.right, right), shape.down, down);

    ql_point step = point_add_scaled(shape.orthographic ? (ql_point){0} : aside, shape.forward, 1);
    ql_point start = point_step(shape.position, aside, shape.orthographic ? 1 : 0);
    return (ql_ray){point_step(start, step, shape.near_m), point_narrow(point_unit(step))};
}

static bool check_point(const ql_view *view, ql_vec2 point, const char *function)
{
    return view && (IS_FINITE(point) || report(view->world->renderer, function, "the point is NaN or infinite"));
}

ql_ray ql_view_ray(const ql_view *view, ql_vec2 point)
{
    return check_point(view, point, __func__) ? ray_through(view, point) : (ql_ray){0};
}

bool ql_view_pick(ql_view *view, ql_vec2 point, ql_hit *hit)
{
    if (hit)
        *hit = (ql_hit){0};
    ql_rect area = ql_view_rect(view);
    if (!check_point(view, point, __func__) || point.x < 0 || point.y < 0 || point.x >= area.width ||
        point.y >= area.height)
        return false;

    ql_ray ray = ray_through(view, point);
    return cast(view->world, sweep_begin(ray.origin, ray.direction, 0, INFINITY),
                &(cast_filter){view->layers, .ignored = NO_INDEX}, hit, __func__);
}

bool ql_view_project(const ql_view *view, ql_point place, ql_vec2 *point)
{
    if (point)
        *point = (ql_vec2){0};
    if (!view || !REQUIRE(view->world->renderer, point, "`point` is NULL") ||
        !REQUIRE(view->world->renderer, is_in_world(place), "the place is NaN, infinite or beyond 6e10 m"))
        return false;

    view_shape shape = view_shape_of(view);
    ql_point offset = point_minus(place, shape.position);
    double ahead_m = point_along(offset, shape.forward);
    if (ahead_m <= 0)
        return false;

    ql_rect area = ql_view_rect(view);
    double m_per_point = units_per_point(view, &shape) * (shape.orthographic ? 1 : ahead_m);
    *point = (ql_vec2){(float)(area.width / 2 + point_along(offset, shape.right) / m_per_point),
                       (float)(area.height / 2 + point_along(offset, shape.down) / m_per_point)};
    return true;
}
