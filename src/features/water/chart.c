#include "features/water/chart.h"

enum {
    MOST_TILES = 1 << 22,      // In the rectangle,
    MOST_KEPT_TILES = 1 << 14, // and with any water.
    OUTLINE_CELLS = 256,
    RIVER_CELLS = 8, // Across the narrowest of it.
};

// A side of an outline, or a stretch of a river.
typedef struct stretch {
    float3 start, step;
    float2 half_widths_m;
} stretch;

typedef struct survey {
    const ql_water_desc *desc;
    const decoded_image *flows;
    ARRAY(stretch) stretches;
    ARRAY(stretch) near; // Those that matter to the tile in hand.
    float2 low_m, high_m;
} survey;

static float2 plan_of(float3 vector)
{
    return (float2){{vector.x, vector.z}};
}

// How far along the stretch a place lies. It may be beyond either end.
static float share_along(const stretch *each, float2 place)
{
    float2 step = plan_of(each->step);
    return glms_vec2_dot(glms_vec2_sub(place, plan_of(each->start)), step) / glms_vec2_norm2(step);
}

static float half_width_m(const stretch *each, float2 place)
{
    return glm_lerpc(each->half_widths_m.x, each->half_widths_m.y, share_along(each, place));
}

// Beyond its half width.
static float gap_m(const stretch *each, float2 place)
{
    float3 nearest = glms_vec3_muladds(each->step, glm_clamp_zo(share_along(each, place)), each->start);
    return glms_vec2_distance(place, plan_of(nearest)) - half_width_m(each, place);
}

static float least_gap_m(const stretch *stretches, uint32_t count, float2 place)
{
    float least_m = FLT_MAX;
    for (uint32_t i = 0; i < count; i++)
        least_m = fminf(least_m, gap_m(&stretches[i], place));
    return least_m;
}

static bool crosses_row(const stretch *side, float z_m)
{
    return (side->start.z > z_m) != (side->start.z + side->step.z > z_m);
}

static float inside_outline_m(const stretch *sides, uint32_t count, float2 place)
{
    bool is_inside = false;
    for (const stretch *side = sides; side < sides + count; side++)
        is_inside ^= crosses_row(side, place.y) &&
                     side->start.x + side->step.x * (place.y - side->start.z) / side->step.z > place.x;
    return least_gap_m(sides, count, place) * (is_inside ? 1.0f : -1.0f);
}

// Stretches that are about as near share a place, so that a bend has no step.
static float4 river_at(const survey *work, float2 place)
{
    const float sharing = 0.2f; // Of the half width.
    const float bank_slowing = 0.7f;
    float least_m = least_gap_m(work->near.items, work->near.count, place);
    float4 sum = GLMS_VEC4_ZERO;
    for (const stretch *each = work->near.items; each < work->near.items + work->near.count; each++) {
        float half_m = half_width_m(each, place);
        float weight = expf((least_m - gap_m(each, place)) / (sharing * half_m));
        float off_centre = MIN(1 + least_m / half_m, 1);
        float2 flow = glms_vec2_scale_as(plan_of(each->step), 1 - bank_slowing * off_centre * off_centre);
        float level_m = each->start.y + each->step.y * share_along(each, place);
        sum = glms_vec4_muladds((float4){{level_m, flow.x, flow.y, 1}}, weight, sum);
    }
    return (float4){{sum.x / sum.w, sum.y / sum.w, sum.z / sum.w, -least_m}};
}

static float4 point_at(const survey *work, float2 place)
{
    float4 point = work->desc->river ? river_at(work, place)
                                     : (float4){{0, 0, 0, inside_outline_m(work->near.items, work->near.count, place)}};
    if (work->flows) {
        float2 uv = glms_vec2_div(glms_vec2_sub(place, work->low_m), glms_vec2_sub(work->high_m, work->low_m));
        point.y = (255 * image_channel_at(work->flows, 0, uv) - 128) / 127;
        point.z = (255 * image_channel_at(work->flows, 1, uv) - 128) / 127;
    }
    point.y *= or_default(work->desc->flow_mps, 1);
    point.z *= or_default(work->desc->flow_mps, 1);
    return point;
}

static bool add_stretch(survey *work, float3 start, float3 end, float2 half_widths_m)
{
    const float shortest_m = 1e-4f;
    work->low_m = glms_vec2_minv(work->low_m, glms_vec2_minv(glms_vec2_subs(plan_of(start), half_widths_m.x),
                                                             glms_vec2_subs(plan_of(end), half_widths_m.y)));
    work->high_m = glms_vec2_maxv(work->high_m, glms_vec2_maxv(glms_vec2_adds(plan_of(start), half_widths_m.x),
                                                               glms_vec2_adds(plan_of(end), half_widths_m.y)));
    return glms_vec2_distance(plan_of(start), plan_of(end)) < shortest_m ||
           ARRAY_PUSH(work->stretches, (stretch){start, glms_vec3_sub(end, start), half_widths_m});
}

static bool trace_river(survey *work, chart *made)
{
    const ql_river_point *points = work->desc->river;
    float width_m = made->width_m = or_default(points[0].width_m, 8);
    bool has_room = true;
    for (uint32_t i = 1; has_room && i < work->desc->river_count; i++) {
        float next_m = or_default(points[i].width_m, width_m);
        has_room = add_stretch(work, float3_from(points[i - 1].position), float3_from(points[i].position),
                               (float2){{width_m / 2, next_m / 2}});
        made->width_m = MIN(made->width_m, width_m = next_m);
    }
    made->layout.cell_m = made->width_m / RIVER_CELLS;
    return has_room;
}

static bool trace_outline(survey *work, chart *made, const ql_vec2 *corners, uint32_t count)
{
    const float finest_m = 0.05f;
    bool has_room = true;
    for (uint32_t i = 0; has_room && i < count; i++) {
        ql_vec2 next = corners[(i + 1) % count];
        has_room =
            add_stretch(work, (float3){{corners[i].x, 0, corners[i].y}}, (float3){{next.x, 0, next.y}}, GLMS_VEC2_ZERO);
    }

    float2 size_m = glms_vec2_sub(work->high_m, work->low_m);
    made->width_m = MIN(size_m.x, size_m.y);
    made->layout.cell_m = MAX(MIN(MAX(size_m.x, size_m.y) / OUTLINE_CELLS, made->width_m / RIVER_CELLS), finest_m);
    return has_room;
}

static bool fill_tile(survey *work, chart *made, float2 corner_m, float nearest_m)
{
    float cell_m = made->layout.cell_m;
    float side_m = CHART_TILE_CELLS * cell_m;
    float2 middle_m = glms_vec2_adds(corner_m, side_m / 2);
    work->near.count = 0;
    for (const stretch *each = work->stretches.items; each < work->stretches.items + work->stretches.count; each++) {
        float2 rows_m = {
            {MIN(each->start.z, each->start.z + each->step.z), MAX(each->start.z, each->start.z + each->step.z)}};
        bool decides_side = !work->desc->river && rows_m.x <= corner_m.y + side_m && rows_m.y >= corner_m.y;
        if ((decides_side || gap_m(each, middle_m) < nearest_m + 2 * side_m) && !ARRAY_PUSH(work->near, *each))
            return false;
    }

    for (uint32_t i = 0; i < CHART_TILE_POINTS; i++) {
        uint2 cell = {i % (CHART_TILE_CELLS + 1), i / (CHART_TILE_CELLS + 1)};
        float4 point = point_at(work, glms_vec2_muladds((float2){{(float)cell.x, (float)cell.y}}, cell_m, corner_m));
        made->low_m = MIN(made->low_m, point.x);
        made->high_m = MAX(made->high_m, point.x);
        if (!ARRAY_PUSH(made->points, point))
            return false;
    }
    return true;
}

// Visits a square of tiles that is a power of two wide, and passes over those that lie far outside.
static bool fill_square(survey *work, chart *made, uint2 first, uint32_t tiles, ql_error *error)
{
    const gpu_chart *layout = &made->layout;
    if (first.x >= layout->tile_counts.x || first.y >= layout->tile_counts.y)
        return true;

    float tile_m = CHART_TILE_CELLS * layout->cell_m;
    float2 corner_m = glms_vec2_muladds((float2){{(float)first.x, (float)first.y}}, tile_m, layout->corner_m);
    float2 middle_m = glms_vec2_adds(corner_m, tile_m * (float)tiles / 2);
    float inside_m = work->desc->river ? -least_gap_m(work->stretches.items, work->stretches.count, middle_m)
                                       : inside_outline_m(work->stretches.items, work->stretches.count, middle_m);
    if (inside_m < -tile_m * (float)tiles * GLM_SQRT1_2f - CHART_MARGIN_CELLS * layout->cell_m)
        return true;

    for (uint32_t i = 0, half = tiles / 2; tiles > 1 && i < 4; i++)
        if (!fill_square(work, made, (uint2){first.x + i % 2 * half, first.y + i / 2 * half}, half, error))
            return false;
    if (tiles > 1)
        return true;

    uint32_t number = made->tiles[first.y * layout->tile_counts.x + first.x] =
        made->points.count / CHART_TILE_POINTS + 1;
    if (number > MOST_KEPT_TILES)
        return fail(error, QL_ERROR_LIMIT, "it is too large beside its narrowest part; split it into several");
    return fill_tile(work, made, corner_m, work->desc->river ? -inside_m : fabsf(inside_m)) || fail_memory(error);
}

static bool lay_out(survey *work, chart *made, ql_error *error)
{
    gpu_chart *layout = &made->layout;
    if (work->stretches.count == 0 || made->width_m <= 0)
        return fail(error, QL_ERROR_ARGUMENT, "its shape has no area");

    float tile_m = CHART_TILE_CELLS * layout->cell_m;
    layout->corner_m = glms_vec2_subs(work->low_m, CHART_MARGIN_CELLS * layout->cell_m);
    float2 size_m = glms_vec2_adds(glms_vec2_sub(work->high_m, layout->corner_m), CHART_MARGIN_CELLS * layout->cell_m);
    if (ceilf(size_m.x / tile_m) * ceilf(size_m.y / tile_m) > MOST_TILES)
        return fail(error, QL_ERROR_LIMIT, "it is too large beside its narrowest part; split it into several");

    layout->tile_counts = (uint2){(uint32_t)ceilf(size_m.x / tile_m), (uint32_t)ceilf(size_m.y / tile_m)};
    layout->size_m = glms_vec2_scale((float2){{(float)layout->tile_counts.x, (float)layout->tile_counts.y}}, tile_m);
    layout->flows = work->desc->river || work->flows;
    made->low_m = FLT_MAX;
    made->high_m = -FLT_MAX;
    made->tiles = memory_zeroed((size_t)layout->tile_counts.x * layout->tile_counts.y, sizeof *made->tiles);
    return (made->tiles || fail_memory(error)) &&
           fill_square(work, made, (uint2){0, 0}, power_of_two_from(MAX(layout->tile_counts.x, layout->tile_counts.y)),
                       error);
}

bool chart_create(const ql_water_desc *desc, const decoded_image *flows, chart *made, ql_error *error)
{
    const float endless_m = 1e12f;
    ql_vec2 half_m =
        desc->size_m.x > 0 ? (ql_vec2){desc->size_m.x / 2, desc->size_m.y / 2} : (ql_vec2){endless_m, endless_m};
    *made = (chart){{.corner_m = {{-half_m.x, -half_m.y}}, .size_m = {{2 * half_m.x, 2 * half_m.y}}},
                    .width_m = desc->size_m.x > 0 ? 2 * MIN(half_m.x, half_m.y) : INFINITY};
    if (!desc->outline && !desc->river && !flows)
        return true;

    const ql_vec2 rectangle[] = {{-half_m.x, -half_m.y}, {half_m.x, -half_m.y}, half_m, {-half_m.x, half_m.y}};
    survey work = {desc, flows, .low_m = {{FLT_MAX, FLT_MAX}}, .high_m = {{-FLT_MAX, -FLT_MAX}}};
    bool is_traced = desc->river     ? trace_river(&work, made)
                     : desc->outline ? trace_outline(&work, made, desc->outline, desc->outline_count)
                                     : trace_outline(&work, made, rectangle, COUNT_OF(rectangle));
    bool done = (is_traced || fail_memory(error)) && lay_out(&work, made, error);
    ARRAY_FREE(work.stretches);
    ARRAY_FREE(work.near);
    return done;
}

void chart_free(chart *made)
{
    memory_free(made->tiles);
    ARRAY_FREE(made->points);
}

// Negative inside it.
static double outside_rectangle_m(const gpu_chart *layout, double x_m, double z_m)
{
    return MAX(MAX(layout->corner_m.x - x_m, x_m - layout->corner_m.x - layout->size_m.x),
               MAX(layout->corner_m.y - z_m, z_m - layout->corner_m.y - layout->size_m.y));
}

double chart_distance_m(const chart *shape, double x_m, double z_m)
{
    return MAX(outside_rectangle_m(&shape->layout, x_m, z_m), 0);
}

float4 chart_at(const chart *shape, double x_m, double z_m)
{
    const gpu_chart *layout = &shape->layout;
    double outside_m = outside_rectangle_m(layout, x_m, z_m);
    if (!shape->tiles || outside_m >= 0)
        return (float4){{0, 0, 0, shape->tiles ? OFF_THE_CHART_M : (float)-outside_m}};

    double x = (x_m - layout->corner_m.x) / layout->cell_m;
    double z = (z_m - layout->corner_m.y) / layout->cell_m;
    uint2 cell = {MIN((uint32_t)x, layout->tile_counts.x * CHART_TILE_CELLS - 1),
                  MIN((uint32_t)z, layout->tile_counts.y * CHART_TILE_CELLS - 1)};
    uint32_t tile = shape->tiles[cell.y / CHART_TILE_CELLS * layout->tile_counts.x + cell.x / CHART_TILE_CELLS];
    if (tile == 0)
        return (float4){{0, 0, 0, OFF_THE_CHART_M}};

    const uint32_t row = CHART_TILE_CELLS + 1;
    const float4 *near =
        &shape->points
             .items[(tile - 1) * CHART_TILE_POINTS + cell.y % CHART_TILE_CELLS * row + cell.x % CHART_TILE_CELLS];
    float across = (float)(x - cell.x);
    return glms_vec4_lerp(glms_vec4_lerp(near[0], near[1], across), glms_vec4_lerp(near[row], near[row + 1], across),
                          (float)(z - cell.y));
}

bool chart_touches(const chart *shape, double x_m, double z_m, double side_m)
{
    const double widest_tiles = 8; // That are looked through.
    const gpu_chart *layout = &shape->layout;
    if (outside_rectangle_m(layout, x_m + side_m / 2, z_m + side_m / 2) >= side_m / 2)
        return false;

    double tile_m = CHART_TILE_CELLS * (double)layout->cell_m;
    if (!shape->tiles || side_m > widest_tiles * tile_m)
        return true;

    double left = (x_m - layout->corner_m.x) / tile_m;
    double top = (z_m - layout->corner_m.y) / tile_m;
    for (uint32_t z = (uint32_t)MAX(top, 0); z < MIN(top + side_m / tile_m, layout->tile_counts.y); z++)
        for (uint32_t x = (uint32_t)MAX(left, 0); x < MIN(left + side_m / tile_m, layout->tile_counts.x); x++)
            if (shape->tiles[z * layout->tile_counts.x + x])
                return true;
    return false;
}
