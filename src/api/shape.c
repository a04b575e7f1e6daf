// qianli/shape.h. Flat faces are grids, and all else is an outline that is turned about the axis.
#include "api/checks.h"

#include <qianli/mesh.h>
#include <qianli/shape.h>

enum {
    MOST_SEGMENTS = 1024,
};

typedef struct shape_maker {
    uint32_t segments;
    ARRAY(float3) positions, normals;
    ARRAY(float2) uvs;
    index_list indices;
    bool has_failed;
} shape_maker;

// A point of an outline, with x away from the axis. Outlines run downward on the outside.
typedef struct ring {
    float2 place, normal;
    float v;
} ring;

static void add_vertex(shape_maker *shape, float3 position, float3 normal, float2 uv)
{
    shape->has_failed |=
        !ARRAY_PUSH(shape->positions, position) || !ARRAY_PUSH(shape->normals, normal) || !ARRAY_PUSH(shape->uvs, uv);
}

// Joins the newest row of vertices to the one before. From the front, rows run to the right and follow downward.
static void join_rows(shape_maker *shape)
{
    uint32_t row = shape->segments + 1;
    const uint32_t corners[] = {0, row, 1, 1, row, row + 1};
    for (uint32_t i = 0; i < shape->segments * COUNT_OF(corners); i++) {
        uint32_t first = shape->positions.count - 2 * row + i / COUNT_OF(corners);
        shape->has_failed |= !ARRAY_PUSH(shape->indices, first + corners[i % COUNT_OF(corners)]);
    }
}

static void add_face(shape_maker *shape, float3 size, float3 normal, float3 down)
{
    float3 right = glms_vec3_cross(normal, down);
    for (uint32_t row = 0; row <= shape->segments; row++) {
        for (uint32_t column = 0; column <= shape->segments; column++) {
            // From whole numbers, so that faces which meet agree exactly.
            float count = (float)shape->segments;
            float3 place = glms_vec3_muladds(right, 2 * (float)column - count, glms_vec3_scale(normal, count));
            place = glms_vec3_divs(glms_vec3_muladds(down, 2 * (float)row - count, place), 2 * count);
            add_vertex(shape, glms_vec3_mul(place, size), normal,
                       (float2){{(float)column / count, (float)row / count}});
        }
        if (row > 0)
            join_rows(shape);
    }
}

static void add_box(shape_maker *shape, float3 size)
{
    static const float3 sides[] = {{{1, 0, 0}}, {{-1, 0, 0}}, {{0, 0, 1}}, {{0, 0, -1}}};
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        add_face(shape, size, sides[i], (float3){{0, -1, 0}});
    add_face(shape, size, (float3){{0, 1, 0}}, (float3){{0, 0, 1}});
    add_face(shape, size, (float3){{0, -1, 0}}, (float3){{0, 0, -1}});
}

// The sine and cosine, which are exact at each quarter turn, so that poles and seams close.
static float2 turned(double turns)
{
    float2 result = {{(float)sin(2 * GLM_PI * turns), (float)cos(2 * GLM_PI * turns)}};
    return 4 * turns == floor(4 * turns) ? (float2){{roundf(result.x), roundf(result.y)}} : result;
}

// The seam is at -Z. With a `cap_radius`, the texture lies flat.
static void add_ring(shape_maker *shape, ring at, float cap_radius, bool continues)
{
    for (uint32_t i = 0; i <= shape->segments; i++) {
        double u = (double)i / shape->segments;
        float2 out = turned(u - 0.5);
        float3 position = {{at.place.x * out.x, at.place.y, at.place.x * out.y}};
        float2 uv = {{(float)u, at.v}};
        if (cap_radius > 0)
            uv = (float2){{0.5f + position.x / cap_radius / 2, 0.5f + at.normal.y * position.z / cap_radius / 2}};
        add_vertex(shape, position, (float3){{at.normal.x * out.x, at.normal.y, at.normal.x * out.y}}, uv);
    }
    if (continues)
        join_rows(shape);
}

static void add_cap(shape_maker *shape, float radius, float y)
{
    float2 normal = {{0, copysignf(1, y)}};
    add_ring(shape, (ring){{{y > 0 ? 0 : radius, y}}, normal, 0}, radius, false);
    add_ring(shape, (ring){{{y > 0 ? radius : 0, y}}, normal, 0}, radius, true);
}

// Rings crowd toward a tip, where one band would show each of its faces.
static void add_taper(shape_maker *shape, float top_radius, float radius, float height)
{
    const uint32_t bands = top_radius > 0 ? 1 : 6;
    float2 normal = glms_vec2_normalize((float2){{1, (radius - top_radius) / height}});
    for (uint32_t i = 0; i <= bands; i++) {
        float v = i == 0 ? 0 : ldexpf(1, (int)i - (int)bands);
        add_ring(shape, (ring){{{top_radius + (radius - top_radius) * v, height * (0.5f - v)}}, normal, v}, 0, i > 0);
    }
    if (top_radius > 0)
        add_cap(shape, top_radius, height / 2);
    add_cap(shape, radius, -height / 2);
}

// Two half spheres, `straight` apart.
static void add_capsule(shape_maker *shape, float radius, float straight)
{
    uint32_t bands = divide_up(shape->segments, 4);
    float length = GLM_PIf * radius + straight;
    for (uint32_t half = 0; half < 2; half++) {
        for (uint32_t i = half > 0 && straight == 0; i <= bands; i++) {
            double turns = (double)(half * bands + i) / bands / 4;
            float2 normal = turned(turns);
            float2 place = {{radius * normal.x, radius * normal.y + straight * (0.5f - (float)half)}};
            float v = ((float)turns * 2 * GLM_PIf * radius + (float)half * straight) / length;
            add_ring(shape, (ring){place, normal, v}, 0, half + i > 0);
        }
    }
}

static void add_torus(shape_maker *shape, float radius, float tube_radius)
{
    uint32_t bands = 4 * divide_up(shape->segments, 8);
    for (uint32_t i = 0; i <= bands; i++) {
        float2 normal = turned((double)i / bands - 0.25);
        float2 place = {{radius + tube_radius * normal.x, tube_radius * normal.y}};
        add_ring(shape, (ring){place, normal, (float)i / (float)bands}, 0, i > 0);
    }
}

static ql_shape_desc with_defaults(ql_shape_desc desc)
{
    desc.size = (ql_vec3){or_default(desc.size.x, 1), or_default(desc.size.y, 1), or_default(desc.size.z, 1)};
    desc.radius = or_default(desc.radius, 0.5f);
    desc.height = or_default(desc.height, desc.kind == QL_SHAPE_CAPSULE ? 4 * desc.radius : 1);
    desc.tube_radius = or_default(desc.tube_radius, desc.radius / 3);
    if (desc.segments == 0)
        desc.segments = desc.kind == QL_SHAPE_BOX || desc.kind == QL_SHAPE_PLANE ? 1 : 64;
    return desc;
}

static const char *shape_fault(const ql_shape_desc *given, const ql_shape_desc *desc)
{
    const float sizes[] = {given->size.x, given->size.y, given->size.z,
                           given->radius, given->height, given->tube_radius};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        if (!(sizes[i] >= 0 && sizes[i] <= 1e9f))
            return "a size is negative, NaN or above 1e9";
    if ((uint32_t)desc->kind > QL_SHAPE_TORUS)
        return "`kind` is not a ql_shape_kind";
    if (desc->segments > MOST_SEGMENTS)
        return "there are at most 1,024 segments";
    if (desc->segments < 3 && desc->kind != QL_SHAPE_BOX && desc->kind != QL_SHAPE_PLANE)
        return "a round shape needs at least 3 segments";
    if (desc->kind == QL_SHAPE_CAPSULE && desc->height < 2 * desc->radius)
        return "a capsule's height includes its ends, so it is at least twice its radius";
    return NULL;
}

static void add_shape(shape_maker *shape, const ql_shape_desc *desc)
{
    switch (desc->kind) {
    case QL_SHAPE_BOX:
        add_box(shape, float3_from(desc->size));
        break;
    case QL_SHAPE_PLANE:
        add_face(shape, (float3){{desc->size.x, 0, desc->size.z}}, (float3){{0, 1, 0}}, (float3){{0, 0, 1}});
        break;
    case QL_SHAPE_SPHERE:
    case QL_SHAPE_CAPSULE:
        add_capsule(shape, desc->radius, desc->kind == QL_SHAPE_CAPSULE ? desc->height - 2 * desc->radius : 0);
        break;
    case QL_SHAPE_CYLINDER:
    case QL_SHAPE_CONE:
        add_taper(shape, desc->kind == QL_SHAPE_CONE ? 0 : desc->radius, desc->radius, desc->height);
        break;
    case QL_SHAPE_TORUS:
        add_torus(shape, desc->radius, desc->tube_radius);
        break;
    }
}

ql_mesh ql_mesh_create_shape(ql_renderer *renderer, const ql_shape_desc *desc, ql_error *error)
{
    const ql_shape_desc given = desc ? *desc : (ql_shape_desc){0};
    const ql_shape_desc wanted = with_defaults(given);
    const char *fault = shape_fault(&given, &wanted);
    if (!NEED(renderer, error))
        return (ql_mesh){0};
    if (fault)
        return (ql_mesh){fail(error, QL_ERROR_ARGUMENT, "%s: %s", __func__, fault)};

    shape_maker shape = {.segments = wanted.segments};
    add_shape(&shape, &wanted);
    const ql_mesh_desc triangles = {.vertex_count = shape.positions.count,
                                    .positions = (const ql_vec3 *)shape.positions.items,
                                    .normals = (const ql_vec3 *)shape.normals.items,
                                    .uvs = (const ql_vec2 *)shape.uvs.items,
                                    .index_count = shape.indices.count,
                                    .indices = shape.indices.items};
    ql_mesh mesh = shape.has_failed ? (ql_mesh){fail_memory(error)} : ql_mesh_create(renderer, &triangles, error);
    if (mesh.id) {
        library_mesh *made = pool_at(&renderer->assets.meshes, pool_find(&renderer->assets.meshes, mesh.id));
        made->is_shape = true;
        made->shape = given;
    }
    ARRAY_FREE(shape.positions);
    ARRAY_FREE(shape.normals);
    ARRAY_FREE(shape.uvs);
    ARRAY_FREE(shape.indices);
    return mesh;
}
