#include "asset/terrain/earthwork.h"

#include "base/points.h"

#include <string.h>

enum {
    MOST_POINTS = 1 << 12,
    MOST_SAMPLES = 1 << 26,
    DISC_CORNERS = 32,
};

static size_t sample_count(const ql_edit_desc *desc)
{
    return desc->heights ? (size_t)desc->samples_x * desc->samples_z : 0;
}

static const char *fault_of(const ql_edit_desc *desc)
{
    const double limit_m = 6e10;
    if ((uint32_t)desc->kind > QL_EDIT_HOLE)
        return "its kind is not a ql_edit_kind";
    if (!desc->points || desc->point_count < (desc->area ? 3 : 1) || desc->point_count > MOST_POINTS)
        return "it needs from 1 to 4,096 points, and an area at least 3";
    if (!isfinite(desc->radius_m + desc->fade_m + desc->height_m) || desc->radius_m < 0)
        return "a number is NaN or infinite, or the radius is negative";
    for (uint32_t i = 0; i < desc->point_count; i++)
        if (!(point_length(desc->points[i]) < limit_m))
            return "a point is NaN, infinite or beyond 6e10 m";
    if (desc->kind == QL_EDIT_HOLE && (desc->point_count == 2 || (desc->point_count == 1 && desc->radius_m == 0)))
        return "a hole is one point and a radius, or at least 3 corners";
    if (desc->heights &&
        (MIN(desc->samples_x, desc->samples_z) < 2 || sample_count(desc) > MOST_SAMPLES || desc->point_count < 2))
        return "`heights` needs from 2 x 2 to 8,192 x 8,192 samples, and two corners";
    for (size_t i = 0; i < sample_count(desc); i++)
        if (!isfinite(desc->heights[i]))
            return "one of `heights` is NaN or infinite";
    return NULL;
}

static void trace_outline(earthwork *edit, ql_point origin)
{
    const ql_edit_desc *desc = &edit->desc;
    edit->box = bounds_empty();
    for (uint32_t i = 0; i < edit->outline_count; i++) {
        ql_point point = point_minus(desc->points[i % desc->point_count], origin);
        double angle = 2 * GLM_PI * i / DISC_CORNERS;
        if (edit->outline_count != desc->point_count)
            point = point_step(point, (ql_point){cos(angle), 0, sin(angle)}, desc->radius_m);
        edit->outline[i] = point;
        edit->mean_y_m += point.y / edit->outline_count;
        bounds_add(&edit->box, &(ql_bounds){point, point});
    }
}

static void find_range(earthwork *edit)
{
    const ql_edit_desc *desc = &edit->desc;
    bool levels = desc->kind == QL_EDIT_LEVEL;
    edit->lowest_m = desc->heights ? INFINITY : levels ? edit->box.min.y : desc->height_m;
    edit->highest_m = desc->heights ? -INFINITY : levels ? edit->box.max.y : desc->height_m;
    for (size_t i = 0; i < sample_count(desc); i++) {
        double height_m = desc->heights[i] - (levels ? edit->origin_y_m : 0);
        edit->lowest_m = MIN(edit->lowest_m, height_m);
        edit->highest_m = MAX(edit->highest_m, height_m);
    }
}

bool earthwork_create(const ql_edit_desc *desc, ql_point origin, earthwork *edit, ql_error *error)
{
    const float least_fade_m = 2;
    *edit = (earthwork){0};
    const char *fault = fault_of(desc);
    if (fault)
        return fail(error, QL_ERROR_ARGUMENT, "%s", fault);

    bool is_hole = desc->kind == QL_EDIT_HOLE;
    *edit = (earthwork){.desc = *desc,
                        .outline_count = is_hole && desc->point_count == 1 ? DISC_CORNERS : desc->point_count,
                        .reach_m =
                            is_hole ? 0 : desc->radius_m + or_default(desc->fade_m, MAX(desc->radius_m, least_fade_m)),
                        .origin_y_m = origin.y};
    size_t point_bytes = desc->point_count * sizeof(ql_point);
    size_t outline_bytes = edit->outline_count * sizeof(ql_point);
    edit->outline = memory_allocate(outline_bytes + point_bytes + sample_count(desc) * sizeof(float));
    if (!edit->outline)
        return fail_memory(error);

    char *copies = (char *)edit->outline + outline_bytes;
    edit->desc.points = memcpy(copies, desc->points, point_bytes);
    if (desc->heights)
        edit->desc.heights = memcpy(copies + point_bytes, desc->heights, sample_count(desc) * sizeof(float));
    trace_outline(edit, origin);
    find_range(edit);
    return true;
}

void earthwork_free(earthwork *edit)
{
    memory_free(edit->outline);
}

ql_bounds earthwork_area(const earthwork *edit)
{
    const ql_point outward = {1, 0, 1};
    return (ql_bounds){point_step(edit->box.min, outward, -edit->reach_m),
                       point_step(edit->box.max, outward, edit->reach_m)};
}

bool earthwork_touches(const earthwork *edit, const ql_bounds *area)
{
    return area->max.x >= edit->box.min.x - edit->reach_m && area->min.x <= edit->box.max.x + edit->reach_m &&
           area->max.z >= edit->box.min.z - edit->reach_m && area->min.z <= edit->box.max.z + edit->reach_m;
}

bool earthwork_encloses(const earthwork *edit, double x, double z)
{
    bool is_inside = false;
    for (uint32_t i = 0, last = edit->outline_count - 1; i < edit->outline_count; last = i++) {
        ql_point from = edit->outline[last];
        ql_point to = edit->outline[i];
        if ((from.z > z) != (to.z > z))
            is_inside ^= x < from.x + (z - from.z) / (to.z - from.z) * (to.x - from.x);
    }
    return is_inside;
}

// Each of these gives a place's distance from the edit, and the edit's own height there.

// Nearer stretches have more say, so that the height has no step on the inside of a bend.
static double distance_from_outline(const earthwork *edit, double x, double z, double *y)
{
    double nearest_m2 = INFINITY;
    double sums[2] = {0, DBL_MIN};
    for (uint32_t i = 0; i < MAX(edit->outline_count - !edit->desc.area, 1); i++) {
        ql_point from = edit->outline[i];
        ql_point step = point_minus(edit->outline[i + 1 < edit->outline_count ? i + 1 : 0], from);
        double along = ((x - from.x) * step.x + (z - from.z) * step.z) / (step.x * step.x + step.z * step.z + DBL_MIN);
        ql_point near = point_step(from, step, CLAMP(along, 0, 1));
        double apart_m2 = (x - near.x) * (x - near.x) + (z - near.z) * (z - near.z);
        double say = 1 / (apart_m2 * apart_m2 * apart_m2 + 1e-12);
        sums[0] += say * near.y;
        sums[1] += say;
        nearest_m2 = MIN(nearest_m2, apart_m2);
    }
    *y = edit->desc.kind == QL_EDIT_RAISE ? edit->desc.height_m : edit->desc.area ? edit->mean_y_m : sums[0] / sums[1];
    return edit->desc.area && earthwork_encloses(edit, x, z) ? 0 : sqrt(nearest_m2);
}

static double distance_from_grid(const earthwork *edit, double x, double z, double *y)
{
    const ql_edit_desc *desc = &edit->desc;
    const ql_bounds *box = &edit->box;
    ql_point near = {CLAMP(x, box->min.x, box->max.x), 0, CLAMP(z, box->min.z, box->max.z)};
    double u = (near.x - box->min.x) / (box->max.x - box->min.x + DBL_MIN) * (desc->samples_x - 1);
    double v = (near.z - box->min.z) / (box->max.z - box->min.z + DBL_MIN) * (desc->samples_z - 1);
    uint32_t column = MIN((uint32_t)u, desc->samples_x - 2);
    uint32_t row = MIN((uint32_t)v, desc->samples_z - 2);

    const float *top = desc->heights + (size_t)row * desc->samples_x + column;
    const float *bottom = top + desc->samples_x;
    float across = (float)(u - column);
    *y = glm_lerp(glm_lerp(top[0], top[1], across), glm_lerp(bottom[0], bottom[1], across), (float)(v - row));
    *y -= desc->kind == QL_EDIT_LEVEL ? edit->origin_y_m : 0;
    return hypot(x - near.x, z - near.z);
}

void earthwork_apply(const earthwork *edit, double x, double z, float *height_m, float *bare)
{
    const double rounding_m = 1e-6;
    const ql_edit_desc *desc = &edit->desc;
    double y;
    double beyond_m = (desc->heights ? distance_from_grid : distance_from_outline)(edit, x, z, &y) - desc->radius_m;
    float faded = (float)CLAMP((beyond_m - rounding_m) / (edit->reach_m - desc->radius_m + DBL_MIN), 0, 1);
    float weight = 1 - faded * faded * (3 - 2 * faded);
    *height_m += weight * (float)(desc->kind == QL_EDIT_RAISE ? y : y - *height_m);
    if (desc->bare)
        *bare = MAX(*bare, MIN(MAX(2 * weight - 1, 0), 1));
}
