// Tangents as in Mikkelsen, "Simulation of Wrinkled Surfaces Revisited" (2008), which is what normal maps are baked
// for.
//
// Corners with the same position, normal, UV and handedness share a tangent: the mean of their faces' directions of
// growing U, each laid flat on the normal and weighted by the corner's angle.
#include "asset/surface.h"

#include "asset/meshopt_shim.h"
#include "base/arena.h"
#include "base/array.h"
#include "base/maths.h"

typedef enum handedness {
    HAND_RIGHT, // w is 1.
    HAND_LEFT,  // w is -1: the texture is mirrored.
    HAND_NONE,  // The UVs span no area.
} handedness;

typedef struct tangent_work {
    surface *mesh;
    const float2 *uvs;
    const uint32_t *groups; // For each corner, the vertex that keeps its sums.
    float3 (*sums)[2];      // For each vertex and handedness.
    uint8_t *hands;         // For each triangle.
} tangent_work;

// The unit part of `direction` that is across `normal`; zero if there is none.
static float3 flatten(float3 direction, float3 normal)
{
    float3 across = glms_vec3_muladds(normal, -glms_vec3_dot(direction, normal), direction);
    float length = glms_vec3_norm(across);
    return length > 0 ? glms_vec3_scale(across, 1 / length) : glms_vec3_zero();
}

static handedness add_triangle(const tangent_work *work, uint32_t first)
{
    const surface *mesh = work->mesh;
    const uint32_t *corners = &mesh->indices[first];
    float2 uv_a = glms_vec2_sub(work->uvs[corners[1]], work->uvs[corners[0]]);
    float2 uv_b = glms_vec2_sub(work->uvs[corners[2]], work->uvs[corners[0]]);
    double uv_area = (double)uv_a.x * uv_b.y - (double)uv_a.y * uv_b.x;
    if (uv_area == 0)
        return HAND_NONE;

    // Edges are in grid steps and V is scaled to 1, so that no size of mesh or UV overflows or vanishes.
    float3 edges[3];
    for (uint32_t i = 0; i < 3; i++)
        edges[i] = glms_vec3_scale(glms_vec3_sub(mesh->positions[corners[(i + 1) % 3]], mesh->positions[corners[i]]),
                                   1 / mesh->step);
    float v_scale = copysignf(MAX(fabsf(uv_a.y), fabsf(uv_b.y)), (float)uv_area);
    float3 along_u = glms_vec3_muladds(edges[2], uv_a.y / v_scale, glms_vec3_scale(edges[0], uv_b.y / v_scale));

    // V runs down the image and the bitangent up it, so an unmirrored face has a negative area in UV.
    handedness hand = uv_area < 0 ? HAND_RIGHT : HAND_LEFT;
    for (uint32_t i = 0; i < 3; i++) {
        float3 normal = mesh->normals[corners[i]];
        float cosine = -glms_vec3_dot(flatten(edges[i], normal), flatten(edges[(i + 2) % 3], normal));
        float3 *sum = &work->sums[work->groups[first + i]][hand];
        *sum = glms_vec3_muladds(flatten(along_u, normal), acosf(CLAMP(cosine, -1, 1)), *sum);
    }
    return hand;
}

// A face with no handedness takes that of its neighbours.
static handedness corner_hand(const tangent_work *work, uint32_t corner)
{
    if (work->hands[corner / 3] != HAND_NONE)
        return work->hands[corner / 3];

    const float3 *sums = work->sums[work->groups[corner]];
    return glms_vec3_norm2(sums[HAND_LEFT]) > glms_vec3_norm2(sums[HAND_RIGHT]) ? HAND_LEFT : HAND_RIGHT;
}

static float4 finish_tangent(float3 sum, float3 normal, handedness hand)
{
    float3 tangent = flatten(sum, normal);
    if (glms_vec3_norm2(tangent) == 0)
        tangent = flatten(fabsf(normal.x) < 0.9f ? (float3){{1, 0, 0}} : (float3){{0, 0, -1}}, normal);
    return glms_vec4(tangent, hand == HAND_LEFT ? -1 : 1);
}

// A vertex takes the handedness of its first corner, and corners of the other get a copy of it.
static bool split_mirrored_vertices(const tangent_work *work, const bool *lacking, arena *memory)
{
    surface *mesh = work->mesh;
    uint8_t *hand_plus_one = ARENA_NEW(memory, uint8_t, mesh->vertex_count);
    uint32_t *copy_of = ARENA_NEW(memory, uint32_t, mesh->vertex_count);
    uint32_t *originals = ARENA_NEW(memory, uint32_t, mesh->vertex_count);
    float4 *copy_tangents = ARENA_NEW(memory, float4, mesh->vertex_count);
    if (!hand_plus_one || !copy_of || !originals || !copy_tangents)
        return false;

    uint32_t first_copy = mesh->vertex_count;
    uint32_t copy_count = 0;
    for (uint32_t corner = 0; corner < mesh->index_count; corner++) {
        uint32_t vertex = mesh->indices[corner];
        handedness hand = corner_hand(work, corner);
        if (!lacking[vertex] || hand_plus_one[vertex] == hand + 1)
            continue;

        float4 tangent = finish_tangent(work->sums[work->groups[corner]][hand], mesh->normals[vertex], hand);
        if (hand_plus_one[vertex] == 0) {
            hand_plus_one[vertex] = (uint8_t)(hand + 1);
            mesh->tangents[vertex] = tangent;
            continue;
        }
        if (copy_of[vertex] == 0) {
            copy_of[vertex] = first_copy + copy_count;
            originals[copy_count] = vertex;
            copy_tangents[copy_count++] = tangent;
        }
        mesh->indices[corner] = copy_of[vertex];
    }

    if (!surface_copy_vertices(mesh, originals, copy_count))
        return false;
    for (uint32_t i = 0; i < copy_count; i++)
        mesh->tangents[first_copy + i] = copy_tangents[i];
    return true;
}

// Vertices that differ only in colour or in the other UV set share a tangent. NULL when memory runs out.
static const uint32_t *group_corners(const surface *mesh, uint32_t uv_set, arena *memory)
{
    if (!mesh->uvs[uv_set] || (!mesh->colors && !mesh->bindings && !mesh->uvs[1 - uv_set]))
        return mesh->indices;

    const struct meshopt_Stream key[] = {{mesh->positions, sizeof(float3), sizeof(float3)},
                                         {mesh->normals, sizeof(float3), sizeof(float3)},
                                         {mesh->uvs[uv_set], sizeof(float2), sizeof(float2)}};
    uint32_t *groups = ARENA_NEW(memory, uint32_t, mesh->index_count);
    bool done = groups && shim_weld(groups, mesh->indices, mesh->index_count, mesh->vertex_count, key, COUNT_OF(key));
    return done ? groups : NULL;
}

bool surface_fill_tangents(surface *mesh, uint32_t uv_set)
{
    arena memory = {0};
    tangent_work work = {.mesh = mesh,
                         .uvs = mesh->uvs[uv_set],
                         .groups = group_corners(mesh, uv_set, &memory),
                         .sums = arena_allocate(&memory, mesh->vertex_count, sizeof *work.sums),
                         .hands = ARENA_NEW(&memory, uint8_t, mesh->index_count / 3)};
    bool *lacking = ARENA_NEW(&memory, bool, mesh->vertex_count);

    bool done = work.groups && work.sums && work.hands && lacking;
    if (done) {
        for (uint32_t i = 0; i < mesh->vertex_count; i++)
            lacking[i] = mesh->tangents[i].w == 0;
        for (uint32_t first = 0; first < mesh->index_count; first += 3)
            work.hands[first / 3] = work.uvs ? add_triangle(&work, first) : HAND_NONE;
        done = split_mirrored_vertices(&work, lacking, &memory);
    }
    arena_free(&memory);
    return done;
}
