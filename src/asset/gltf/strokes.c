#include "asset/gltf/strokes.h"

enum {
    ROD_SIDES = 3
};

stroke_shape stroke_shape_of(gltf_mode mode)
{
    static const uint8_t tetrahedron[] = {0, 1, 2, 0, 2, 3, 0, 3, 1, 1, 3, 2};
    static const uint8_t rod[] = {0, 1, 4, 0, 4, 3, 1, 2, 5, 1, 5, 4, 2, 0, 3, 2, 3, 5};
    return mode == MODE_POINTS ? (stroke_shape){4, 4, tetrahedron} : (stroke_shape){2 * ROD_SIDES, 2 * ROD_SIDES, rod};
}

uint32_t stroke_count(gltf_mode mode, uint32_t listed_count)
{
    if (mode == MODE_POINTS)
        return listed_count;
    if (mode == MODE_LINES || listed_count < 2)
        return listed_count / 2;
    return mode == MODE_LINE_LOOP ? listed_count : listed_count - 1;
}

uint32_t stroke_listed_vertex(gltf_mode mode, uint32_t listed_count, uint32_t vertex)
{
    if (mode == MODE_POINTS)
        return vertex / 4;
    uint32_t end = vertex / ROD_SIDES;
    return mode == MODE_LINES ? end : (end + 1) / 2 % listed_count;
}

static void widen_rod(float3 *ends, float radius)
{
    static const float2 sides[ROD_SIDES] = {{{1, 0}}, {{-0.5f, 0.8660254f}}, {{-0.5f, -0.8660254f}}};
    float3 along = glms_vec3_sub(ends[ROD_SIDES], ends[0]);
    float longest = glms_vec3_max(glms_vec3_abs(along));
    if (!(longest > 0))
        return;

    along = glms_vec3_normalize(glms_vec3_divs(along, longest));
    float3 first = glms_vec3_crossn(along, fabsf(along.y) < 0.8f ? GLMS_YUP : GLMS_XUP);
    float3 second = glms_vec3_cross(along, first);
    for (int i = 0; i < 2 * ROD_SIDES; i++) {
        float2 side = glms_vec2_scale(sides[i % ROD_SIDES], radius);
        ends[i] = glms_vec3_muladds(first, side.x, glms_vec3_muladds(second, side.y, ends[i]));
    }
}

void strokes_widen(gltf_mode mode, float3 *positions, uint32_t vertex_count)
{
    // A line is two pixels wide when the whole is 400 across. Points that are few would be lost at that size.
    const float radius_share =
        mode == MODE_POINTS ? glm_clamp(0.2f / sqrtf((float)vertex_count), 0.002f, 0.012f) : 0.003f;
    const float lone_radius = 0.005f;
    float3 min = glms_vec3_broadcast(FLT_MAX);
    float3 max = glms_vec3_broadcast(-FLT_MAX);
    for (uint32_t i = 0; i < vertex_count; i++) {
        min = glms_vec3_minv(min, positions[i]);
        max = glms_vec3_maxv(max, positions[i]);
    }
    float size = glms_vec3_max(glms_vec3_sub(max, min));
    float radius = size > 0 ? size * radius_share : lone_radius;

    static const float3 corners[] = {{{1, 1, 1}}, {{1, -1, -1}}, {{-1, 1, -1}}, {{-1, -1, 1}}};
    for (uint32_t i = 0; mode == MODE_POINTS && i < vertex_count; i++)
        positions[i] = glms_vec3_muladds(corners[i % 4], radius, positions[i]);
    for (uint32_t i = 0; mode != MODE_POINTS && i < vertex_count; i += 2 * ROD_SIDES)
        widen_rod(positions + i, radius);
}
