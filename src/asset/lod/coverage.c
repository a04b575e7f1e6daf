// Measures coverage. The sum of the triangles' projected areas is exact; how much of it overlaps is found by drawing
// them into small bitmaps. So things far thinner than a bitmap's cell are still measured well.
#include "asset/lod/coverage.h"

#include <float.h>

enum {
    COLUMNS = 63, // Bits of a word, so that a shift by any column is defined.
    ROWS = 32,
    PATTERN_BITS = 5,
};

typedef struct bitmap {
    uint64_t rows[ROWS];
    int64_t drawn; // Cells, counted as often as they were drawn.
} bitmap;

// Random bits, of which a share of `level` in 2^PATTERN_BITS are set.
static uint64_t random_pattern(uint64_t *random, uint32_t level)
{
    uint64_t pattern = 0;
    for (uint32_t bit = 0; bit < PATTERN_BITS; bit++) {
        *random = *random * 6364136223846793005u + 1442695040888963407u; // Knuth's MMIX generator.
        uint64_t bits = *random ^ *random >> 32u;
        pattern = level >> bit & 1u ? pattern | bits : pattern & bits;
    }
    return pattern;
}

// Counts each corner's place, since branches here would be mispredicted half the time.
static void order_by_y(const float2 corners[3], float2 ordered[3])
{
    int first_after_second = corners[0].y > corners[1].y;
    int first_after_third = corners[0].y > corners[2].y;
    int second_after_third = corners[1].y > corners[2].y;
    ordered[first_after_second + first_after_third] = corners[0];
    ordered[!first_after_second + second_after_third] = corners[1];
    ordered[!first_after_third + !second_after_third] = corners[2];
}

static float slope_between(float2 from, float2 to)
{
    return (to.x - from.x) / MAX(to.y - from.y, 1e-6f);
}

static int column_at(float x)
{
    int column = (int)(x + 0.5f);
    return CLAMP(column, 0, COLUMNS);
}

// Sets the cells whose centres it covers. Corners lie within the bitmap.
static void draw(bitmap *target, const float2 corners[3], float opacity, uint64_t *random)
{
    float2 at[3] = {0};
    order_by_y(corners, at);
    uint32_t level = (uint32_t)(opacity * (1u << PATTERN_BITS) + 0.5f);
    bool is_solid = level >= 1u << PATTERN_BITS;

    float long_slope = slope_between(at[0], at[2]);
    float slopes[2] = {slope_between(at[0], at[1]), slope_between(at[1], at[2])};

    int end = MIN((int)(at[2].y + 0.5f), ROWS);
    for (int row = (int)(at[0].y + 0.5f); row < end; row++) {
        float y = (float)row + 0.5f;
        float one = at[0].x + long_slope * (y - at[0].y);
        float other = at[1].x + slopes[y > at[1].y] * (y - at[1].y);
        int left = column_at(MIN(one, other));
        int right = column_at(MAX(one, other));

        uint64_t span = (UINT64_C(1) << right) - (UINT64_C(1) << left);
        span &= is_solid ? UINT64_MAX : random_pattern(random, level);
        target->rows[row] |= span;
        target->drawn += is_solid ? right - left : __builtin_popcountll(span);
    }
}

static float unhidden_share(const bitmap *drawing)
{
    int set = 0;
    for (int row = 0; row < ROWS; row++)
        set += __builtin_popcountll(drawing->rows[row]);
    return drawing->drawn > 0 ? (float)set / (float)drawing->drawn : 1;
}

static float2 project(float3 position, const float3 frame[2])
{
    return (float2){{glms_vec3_dot(position, frame[0]), glms_vec3_dot(position, frame[1])}};
}

static void measure_along(const veil *triangles, uint32_t count, bool double_sided, float3 axis, float areas[2])
{
    float3 frame[2] = {glms_vec3_normalize(glms_vec3_cross(axis, (float3){{0.48f, 0.6f, -0.64f}}))};
    frame[1] = glms_vec3_cross(axis, frame[0]);

    float2 min = {{FLT_MAX, FLT_MAX}};
    float2 max = {{-FLT_MAX, -FLT_MAX}};
    for (uint32_t i = 0; i < count; i++)
        for (int corner = 0; corner < 3; corner++) {
            min = glms_vec2_minv(min, project(triangles[i].corners[corner], frame));
            max = glms_vec2_maxv(max, project(triangles[i].corners[corner], frame));
        }
    const float least_size = 1e-9f;
    float2 cells = {{COLUMNS / MAX(max.x - min.x, least_size), ROWS / MAX(max.y - min.y, least_size)}};

    bitmap sides[2] = {0};
    uint64_t random = 1;
    for (uint32_t i = 0; i < count; i++) {
        float2 at[3];
        for (int corner = 0; corner < 3; corner++)
            at[corner] = glms_vec2_mul(glms_vec2_sub(project(triangles[i].corners[corner], frame), min), cells);
        float area = glms_vec2_cross(glms_vec2_sub(at[1], at[0]), glms_vec2_sub(at[2], at[0])) / 2;
        int side = area < 0 && !double_sided;
        areas[side] += fabsf(area) * triangles[i].opacity;
        draw(&sides[side], at, triangles[i].opacity, &random);
    }

    areas[0] *= unhidden_share(&sides[0]) / (cells.x * cells.y);
    areas[1] = double_sided ? areas[0] : areas[1] * unhidden_share(&sides[1]) / (cells.x * cells.y);
}

// A Fibonacci spiral over half a sphere. It starts off the mesh's own planes, along which its faces may line up.
coverage_views coverage_spread_views(uint32_t axis_count, bool double_sided)
{
    const float golden_angle = 2.39996f;
    coverage_views views = {.axis_count = axis_count, .double_sided = double_sided};
    for (uint32_t i = 0; i < axis_count; i++) {
        float y = ((float)i + 0.5f) / (float)axis_count;
        float angle = golden_angle * (float)(i + 1);
        views.axes[i] = (float3){{sqrtf(1 - y * y) * cosf(angle), y, sqrtf(1 - y * y) * sinf(angle)}};
    }
    return views;
}

coverage coverage_measure(const coverage_views *views, const veil *triangles, uint32_t count)
{
    coverage found = {0};
    for (size_t i = 0; i < views->axis_count && count > 0; i++)
        measure_along(triangles, count, views->double_sided, views->axes[i], &found.areas[2 * i]);
    return found;
}

void coverage_add_alone(const coverage_views *views, const veil *triangle, coverage *sum)
{
    const float3 *corners = triangle->corners;
    float3 cross = glms_vec3_cross(glms_vec3_sub(corners[1], corners[0]), glms_vec3_sub(corners[2], corners[0]));
    for (size_t i = 0; i < views->axis_count; i++) {
        float area = glms_vec3_dot(cross, views->axes[i]) / 2 * triangle->opacity;
        sum->areas[2 * i] += views->double_sided ? fabsf(area) : MAX(area, 0);
        sum->areas[2 * i + 1] += views->double_sided ? fabsf(area) : MAX(-area, 0);
    }
}
