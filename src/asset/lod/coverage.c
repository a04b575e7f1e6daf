// Measures coverage. The sum of the triangles' projected areas is exact; how much of it overlaps is found by drawing
// them into small bitmaps. So things far thinner than a bitmap's cell are still measured well.
#include "asset/lod/coverage.h"

#include <float.h>

enum {
    COLUMNS = 63, // Bits of a word, so that a shift by any column is defined.
    ROWS = 32,
    PATTERN_BITS = 5,
};

// Through a dodecahedron's vertices, turned so that no axis lies in a plane of the mesh's own.
static const float3 axes[COVERAGE_AXES] = {
    {{0.4511f, 0.6000f, 0.6607f}},  {{0.4511f, 0.7496f, -0.4843f}}, {{0.6805f, -0.5222f, 0.5140f}},
    {{-0.6805f, 0.3725f, 0.6310f}}, {{-0.0709f, 0.2257f, 0.9716f}}, {{-0.0709f, 0.4679f, -0.8810f}},
    {{0.1641f, 0.9781f, 0.1279f}},  {{-0.5353f, 0.8375f, 0.1095f}}, {{0.9156f, 0.1378f, 0.3779f}},
    {{0.9156f, 0.2303f, -0.3298f}},
};

typedef struct bitmap {
    uint64_t rows[ROWS];
    float drawn; // Cells, counted as often as they were drawn.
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

static void order_by_y(float2 *a, float2 *b)
{
    float2 first = a->y <= b->y ? *a : *b;
    *b = a->y <= b->y ? *b : *a;
    *a = first;
}

// Sets the cells whose centres it covers. Corners lie within the bitmap.
static void draw(bitmap *target, float2 at[3], float opacity, uint64_t *random)
{
    order_by_y(&at[0], &at[1]);
    order_by_y(&at[1], &at[2]);
    order_by_y(&at[0], &at[1]);
    uint32_t level = (uint32_t)(opacity * (1u << PATTERN_BITS) + 0.5f);
    bool is_solid = level >= 1u << PATTERN_BITS;

    int end = MIN((int)(at[2].y + 0.5f), ROWS);
    for (int row = (int)(at[0].y + 0.5f); row < end; row++) {
        float y = (float)row + 0.5f;
        const float2 *side = y <= at[1].y ? &at[0] : &at[1];
        float one = at[0].x + (at[2].x - at[0].x) * (y - at[0].y) / (at[2].y - at[0].y);
        float other = side[0].x + (side[1].x - side[0].x) * (y - side[0].y) / MAX(side[1].y - side[0].y, 1e-6f);
        int left = (int)(CLAMP(MIN(one, other), 0, COLUMNS) + 0.5f);
        int right = (int)(CLAMP(MAX(one, other), 0, COLUMNS) + 0.5f);

        uint64_t span = (UINT64_C(1) << right) - (UINT64_C(1) << left);
        span &= is_solid ? UINT64_MAX : random_pattern(random, level);
        target->rows[row] |= span;
        target->drawn += (float)(is_solid ? right - left : __builtin_popcountll(span));
    }
}

static float unhidden_share(const bitmap *drawing)
{
    int set = 0;
    for (int row = 0; row < ROWS; row++)
        set += __builtin_popcountll(drawing->rows[row]);
    return drawing->drawn > 0 ? (float)set / drawing->drawn : 1;
}

static float2 project(float3 position, const float3 frame[2])
{
    return (float2){{glms_vec3_dot(position, frame[0]), glms_vec3_dot(position, frame[1])}};
}

static void measure_along(const veil *triangles, uint32_t count, bool double_sided, float3 axis, float areas[2])
{
    float3 frame[2] = {glms_vec3_normalize(glms_vec3_cross(axis, (float3){{0.48f, 0.6f, 0.64f}}))};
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

coverage coverage_measure(const veil *triangles, uint32_t count, bool double_sided)
{
    coverage found = {0};
    for (int i = 0; i < COVERAGE_AXES && count > 0; i++)
        measure_along(triangles, count, double_sided, axes[i], found.areas[i]);
    return found;
}

void coverage_add_alone(coverage *sum, const veil *triangle, bool double_sided)
{
    const float3 *corners = triangle->corners;
    float3 cross = glms_vec3_cross(glms_vec3_sub(corners[1], corners[0]), glms_vec3_sub(corners[2], corners[0]));
    for (int i = 0; i < COVERAGE_AXES; i++) {
        float area = glms_vec3_dot(cross, axes[i]) / 2 * triangle->opacity;
        sum->areas[i][0] += double_sided ? fabsf(area) : MAX(area, 0);
        sum->areas[i][1] += double_sided ? fabsf(area) : MAX(-area, 0);
    }
}
