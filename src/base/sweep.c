// Sweeps against triangles and boxes.
#include "base/sweep.h"

#include "base/points.h"

sweep sweep_begin(ql_point origin, ql_vec3 direction, double radius_m, double distance_m)
{
    ql_point ahead = point_unit((ql_point){direction.x, direction.y, direction.z});
    ql_point across = point_unit(point_cross(fabs(ahead.y) < 0.9 ? (ql_point){0, 1, 0} : (ql_point){1, 0, 0}, ahead));
    return (sweep){origin, {across, point_cross(ahead, across), ahead}, radius_m, .distance_m = distance_m};
}

ql_point sweep_to_world(const sweep *path, ql_point vector)
{
    ql_point sum = point_step(point_scale(path->axes[0], vector.x), path->axes[1], vector.y);
    return point_step(sum, path->axes[2], vector.z);
}

ql_point sweep_from_world(const sweep *path, ql_point vector)
{
    return (ql_point){point_dot(path->axes[0], vector), point_dot(path->axes[1], vector),
                      point_dot(path->axes[2], vector)};
}

static ql_point face_normal(const ql_point corners[3])
{
    return point_cross(point_minus(corners[1], corners[0]), point_minus(corners[2], corners[0]));
}

static bool take_contact(sweep *path, double distance_m, ql_point contact, ql_point normal)
{
    if (!(distance_m >= 0 && distance_m <= path->distance_m))
        return false;

    path->distance_m = distance_m;
    path->contact = contact;
    path->normal = point_unit(normal);
    return true;
}

static bool ray_meets(sweep *path, const ql_point corners[3], bool two_sided)
{
    // Each corner's weight. All are negative where the triangle faces the ray.
    double first = corners[1].x * corners[2].y - corners[1].y * corners[2].x;
    double second = corners[2].x * corners[0].y - corners[2].y * corners[0].x;
    double third = corners[0].x * corners[1].y - corners[0].y * corners[1].x;
    bool is_front = (first <= 0) & (second <= 0) & (third <= 0);
    bool is_back = (first >= 0) & (second >= 0) & (third >= 0);
    if (is_front == is_back || (is_back && !two_sided))
        return false;

    double distance_m =
        (first * corners[0].z + second * corners[1].z + third * corners[2].z) / (first + second + third);
    ql_point normal = point_scale(face_normal(corners), is_front ? 1 : -1);
    return normal.z < 0 && take_contact(path, distance_m, (ql_point){0, 0, distance_m}, normal);
}

// For a point in the triangle's plane.
static bool is_inside(const ql_point corners[3], ql_point normal, ql_point point)
{
    for (int i = 0; i < 3; i++) {
        ql_point edge = point_minus(corners[(i + 1) % 3], corners[i]);
        if (point_dot(point_cross(edge, point_minus(point, corners[i])), normal) < 0)
            return false;
    }
    return true;
}

static ql_point nearest_to_start(const ql_point corners[3], ql_point unit_normal)
{
    ql_point nearest = point_scale(unit_normal, point_dot(unit_normal, corners[0]));
    if (is_inside(corners, unit_normal, nearest))
        return nearest;

    nearest = corners[0];
    for (int i = 0; i < 3; i++) {
        ql_point edge = point_minus(corners[(i + 1) % 3], corners[i]);
        double share = -point_dot(corners[i], edge) / point_dot(edge, edge);
        ql_point on_edge = point_step(corners[i], edge, CLAMP(share, 0, 1));
        if (point_dot(on_edge, on_edge) < point_dot(nearest, nearest))
            nearest = on_edge;
    }
    return nearest;
}

static bool touch(sweep *path, double distance_m, ql_point contact)
{
    return take_contact(path, distance_m, contact, point_minus((ql_point){0, 0, distance_m}, contact));
}

static bool sphere_meets_corner(sweep *path, ql_point corner)
{
    double depth_squared = path->radius_m * path->radius_m - corner.x * corner.x - corner.y * corner.y;
    return depth_squared > 0 && touch(path, corner.z - sqrt(depth_squared), corner);
}

// Where the sphere's centre enters a cylinder round the edge.
static bool sphere_meets_edge(sweep *path, ql_point start, ql_point end)
{
    const double least_slant = 1e-16; // Along an edge, a corner is met first.
    ql_point edge = point_minus(end, start);
    double length_squared = point_dot(edge, edge);
    double across_squared = edge.x * edge.x + edge.y * edge.y;
    double area = start.x * edge.y - start.y * edge.x;
    double room = path->radius_m * path->radius_m * across_squared - area * area;
    if (room <= 0 || across_squared <= least_slant * length_squared)
        return false;

    double passing_m = start.z - edge.z * (start.x * edge.x + start.y * edge.y) / across_squared;
    double distance_m = passing_m - sqrt(room * length_squared) / across_squared;
    double share = point_dot(point_minus((ql_point){0, 0, distance_m}, start), edge) / length_squared;
    return share >= 0 && share <= 1 && touch(path, distance_m, point_step(start, edge, share));
}

static bool is_out_of_reach(const sweep *path, const ql_point corners[3])
{
    ql_bounds box = {corners[0], corners[0]};
    for (int i = 1; i < 3; i++)
        bounds_add(&box, &(ql_bounds){corners[i], corners[i]});
    return MAX(MAX(box.min.x, -box.max.x), MAX(box.min.y, -box.max.y)) > path->radius_m ||
           MAX(box.min.z - path->distance_m, -box.max.z) > path->radius_m;
}

static bool sphere_meets(sweep *path, const ql_point corners[3], bool two_sided)
{
    if (is_out_of_reach(path, corners))
        return false;

    // A triangle that is flattened to a line has a normal of NaNs.
    ql_point normal = point_unit(face_normal(corners));
    double height_m = -point_dot(normal, corners[0]);
    if (isnan(height_m) || (height_m < 0 && !two_sided))
        return false;

    ql_point toward_start = point_scale(normal, height_m < 0 ? -1 : 1);
    double gap_m = fabs(height_m) - path->radius_m;
    if (gap_m <= 0) {
        const double least_approach = 1e-6; // A direction in floats cannot run more exactly along a surface.
        ql_point nearest = nearest_to_start(corners, normal);
        if (point_length(nearest) <= path->radius_m)
            return nearest.z > least_approach * path->radius_m && touch(path, 0, nearest);
    } else {
        double distance_m = gap_m / -toward_start.z;
        if (toward_start.z >= 0 || distance_m > path->distance_m)
            return false;

        ql_point contact = point_step((ql_point){0, 0, distance_m}, toward_start, -path->radius_m);
        if (is_inside(corners, normal, contact))
            return take_contact(path, distance_m, contact, toward_start);
    }

    bool is_met = false;
    for (int i = 0; i < 3; i++) {
        is_met |= sphere_meets_edge(path, corners[i], corners[(i + 1) % 3]);
        is_met |= sphere_meets_corner(path, corners[i]);
    }
    return is_met;
}

bool sweep_triangle(sweep *path, const ql_point corners[3], bool two_sided)
{
    return path->radius_m > 0 ? sphere_meets(path, corners, two_sided) : ray_meets(path, corners, two_sided);
}

box_probe probe_boxes(const sweep_line *line, float3 centre, float radius)
{
    const double rounding = 16 * FLT_EPSILON;
    const double slowest = 1e-30; // Keeps the reciprocal finite.
    ql_point middle = {centre.x, centre.y, centre.z};
    ql_point step = line->units_per_m;
    box_probe probe = {.start_m = point_dot(point_minus(middle, line->origin), step) / point_dot(step, step)};

    ql_point start = point_step(line->origin, step, probe.start_m);
    const double origins[] = {start.x, start.y, start.z};
    const double steps[] = {step.x, step.y, step.z};
    const double reaches[] = {line->reach.x, line->reach.y, line->reach.z};
    double size = radius + glms_vec3_norm_one(centre) + reaches[0] + reaches[1] + reaches[2];
    double slack =
        rounding * (size + FLT_EPSILON * (fabs(line->origin.x) + fabs(line->origin.y) + fabs(line->origin.z)));
    for (int axis = 0; axis < 3; axis++) {
        double lead = copysign(reaches[axis] + slack, steps[axis]);
        probe.enters_high[axis] = lead < 0;
        probe.m_per_unit[axis] = (float)(1 / copysign(MAX(fabs(steps[axis]), slowest), lead));
        probe.entry_origin[axis] = (float)(origins[axis] + lead);
        probe.exit_origin[axis] = (float)(origins[axis] - lead);
    }
    return probe;
}
