// Packs one cluster into the form that cluster_shared.h describes, and bounds it.
#include "asset/cluster.h"

#include "asset/half.h"
#include "base/maths.h"

#include <float.h>
#include <meshoptimizer.h>

_Static_assert(sizeof(cluster_header) == CLUSTER_HEADER_WORDS * sizeof(uint32_t), "the header's size is stored");

enum {
    POSITION_BITS = 21,
    UV_MAX_STEPS = 65535,
    EXACT_FLOAT_STEPS = 1 << 24,
};

void cluster_box(const surface *mesh, const cluster *triangles, float3 *min, float3 *max)
{
    *min = *max = mesh->positions[triangles->vertices[0]];
    for (uint32_t i = 1; i < triangles->vertex_count; i++) {
        *min = glms_vec3_minv(*min, mesh->positions[triangles->vertices[i]]);
        *max = glms_vec3_maxv(*max, mesh->positions[triangles->vertices[i]]);
    }
}

// UVs too lie on one grid, so that clusters agree along their seams.
static float uv_steps(float coordinate)
{
    return rintf(coordinate / CLUSTER_UV_STEP);
}

// False if the cluster needs wide UVs.
static bool find_uv_origin(const float2 *uvs, const cluster *triangles, float2 *origin)
{
    float2 min = uvs[triangles->vertices[0]];
    float2 max = min;
    for (uint32_t i = 1; i < triangles->vertex_count; i++) {
        min = glms_vec2_minv(min, uvs[triangles->vertices[i]]);
        max = glms_vec2_maxv(max, uvs[triangles->vertices[i]]);
    }

    for (int axis = 0; axis < 2; axis++) {
        float low = uv_steps(min.raw[axis]);
        float high = uv_steps(max.raw[axis]);
        if (high - low > UV_MAX_STEPS || MAX(-low, high) > EXACT_FLOAT_STEPS)
            return false;
    }
    *origin = (float2){{uv_steps(min.x) * CLUSTER_UV_STEP, uv_steps(min.y) * CLUSTER_UV_STEP}};
    return true;
}

// Returns the stream's start, which is 0 for one with no words.
static uint32_t place_stream(uint32_t *end, uint32_t word_count)
{
    if (word_count == 0)
        return 0;

    uint32_t start = (uint32_t)align_up(*end, 2);
    *end = start + word_count;
    return start;
}

uint32_t cluster_lay_out(const surface *mesh, const cluster *triangles, cluster_header *header)
{
    *header = (cluster_header){.step = mesh->step};
    uint32_t count = triangles->vertex_count;
    uint32_t end = CLUSTER_HEADER_WORDS + triangles->triangle_count;

    float3 max;
    cluster_box(mesh, triangles, &header->origin, &max);
    bool wide_positions = glms_vec3_max(glms_vec3_sub(max, header->origin)) / mesh->step >= 1u << POSITION_BITS;
    uint32_t flags = (wide_positions ? CLUSTER_WIDE_POSITIONS : 0) | (mesh->past ? CLUSTER_HAS_PAST : 0) |
                     (mesh->bindings ? CLUSTER_HAS_BINDINGS : 0);
    header->positions_and_normals =
        place_stream(&end, count * ((wide_positions ? 3 : 2) + (mesh->past ? 3 : mesh->bindings != NULL)));

    for (uint32_t set = 0; set < 2; set++) {
        if (!mesh->uvs[set])
            continue;
        bool wide = !find_uv_origin(mesh->uvs[set], triangles, &header->uv_origin[set]);
        flags |= wide ? CLUSTER_WIDE_UVS << set : 0;
        header->uvs |= place_stream(&end, count * (wide ? 2 : 1)) << (16 * set);
    }

    header->positions_and_normals |= place_stream(&end, mesh->normals ? count : 0) << 16u;
    header->tangents_and_colors = place_stream(&end, mesh->tangents ? count : 0);
    header->tangents_and_colors |= place_stream(&end, mesh->colors ? 2 * count : 0) << 16u;
    header->counts = count | triangles->triangle_count << 8u | flags << 16u;
    return (uint32_t)align_up(end * sizeof(uint32_t), 16);
}

static void pack_positions(const surface *mesh, const cluster *triangles, const cluster_header *header, uint32_t *words)
{
    bool is_wide = header->counts >> 16u & CLUSTER_WIDE_POSITIONS;
    uint32_t *past = words + triangles->vertex_count * (is_wide ? 3 : 2);
    for (size_t i = 0; mesh->past && i < triangles->vertex_count; i++)
        memcpy(&past[3 * i], &mesh->past[triangles->vertices[i]], sizeof(float3));
    for (size_t i = 0; mesh->bindings && i < triangles->vertex_count; i++)
        past[i] = mesh->bindings[triangles->vertices[i]];

    for (size_t i = 0; i < triangles->vertex_count; i++) {
        float3 position = mesh->positions[triangles->vertices[i]];
        if (is_wide) {
            memcpy(&words[3 * i], &position, sizeof position);
            continue;
        }
        float3 steps = glms_vec3_scale(glms_vec3_sub(position, header->origin), 1 / header->step);
        uint64_t bits = (uint64_t)steps.x | (uint64_t)steps.y << POSITION_BITS | (uint64_t)steps.z << 2 * POSITION_BITS;
        words[2 * i] = (uint32_t)bits;
        words[2 * i + 1] = (uint32_t)(bits >> 32u);
    }
}

static void pack_uvs(const float2 *uvs, const cluster *triangles, const float2 *narrow_origin, uint32_t *words)
{
    for (size_t i = 0; i < triangles->vertex_count; i++) {
        float2 uv = uvs[triangles->vertices[i]];
        if (narrow_origin)
            words[i] = (uint32_t)(uv_steps(uv.x) - uv_steps(narrow_origin->x)) |
                       (uint32_t)(uv_steps(uv.y) - uv_steps(narrow_origin->y)) << 16u;
        else
            memcpy(&words[2 * i], &uv, sizeof uv);
    }
}

void cluster_pack(const surface *mesh, const cluster *triangles, const cluster_header *header, uint32_t *words)
{
    memcpy(words, header, sizeof *header);
    for (size_t i = 0; i < triangles->triangle_count; i++) {
        const uint8_t *corners = &triangles->corners[3 * i];
        words[CLUSTER_HEADER_WORDS + i] = corners[0] | (uint32_t)corners[1] << 8u | (uint32_t)corners[2] << 16u;
    }

    pack_positions(mesh, triangles, header, words + (header->positions_and_normals & 0xffffu));
    for (uint32_t set = 0; set < 2; set++) {
        bool wide = header->counts >> 16u & CLUSTER_WIDE_UVS << set;
        if (mesh->uvs[set])
            pack_uvs(mesh->uvs[set], triangles, wide ? NULL : &header->uv_origin[set],
                     words + (header->uvs >> (16 * set) & 0xffffu));
    }

    uint32_t *normals = words + (header->positions_and_normals >> 16u);
    uint32_t *tangents = words + (header->tangents_and_colors & 0xffffu);
    uint32_t *colors = words + (header->tangents_and_colors >> 16u);
    for (size_t i = 0; i < triangles->vertex_count; i++) {
        uint32_t vertex = triangles->vertices[i];
        if (mesh->normals)
            normals[i] = pack_direction(mesh->normals[vertex]);
        if (mesh->tangents)
            tangents[i] = (pack_direction(glms_vec3(mesh->tangents[vertex])) & ~1u) | (mesh->tangents[vertex].w < 0);
        if (mesh->colors) {
            float4 color = mesh->colors[vertex];
            colors[2 * i] = half_from_amount(color.x) | (uint32_t)half_from_amount(color.y) << 16u;
            colors[2 * i + 1] = half_from_amount(color.z) | (uint32_t)half_from_amount(color.w) << 16u;
        }
    }
}

float cluster_reach(const surface *mesh, const cluster *triangles, float3 centre)
{
    float farthest = 0;
    for (uint32_t i = 0; i < triangles->vertex_count; i++) {
        float3 offset = glms_vec3_sub(mesh->positions[triangles->vertices[i]], centre);
        float steps_squared = glms_vec3_norm2(glms_vec3_scale(offset, 1 / mesh->step));
        farthest = MAX(farthest, steps_squared);
    }
    return sqrtf(farthest) * mesh->step * (1 + 4 * FLT_EPSILON);
}

cluster_bounds cluster_bound(const surface *mesh, const cluster *triangles)
{
    float3 min;
    float3 max;
    cluster_box(mesh, triangles, &min, &max);

    // In grid steps, meshoptimizer's squared areas neither overflow nor vanish.
    float3 steps[CLUSTER_MAX_VERTICES];
    uint32_t vertices[CLUSTER_MAX_VERTICES];
    for (uint32_t i = 0; i < triangles->vertex_count; i++) {
        steps[i] = glms_vec3_scale(glms_vec3_sub(mesh->positions[triangles->vertices[i]], min), 1 / mesh->step);
        vertices[i] = i;
    }
    struct meshopt_Bounds found = meshopt_computeMeshletBounds(vertices, triangles->corners, triangles->triangle_count,
                                                               steps->raw, triangles->vertex_count, sizeof *steps);

    // Its sphere is approximate, and the one round the box's centre is often smaller.
    float3 centre = glms_vec3_muladds((float3){{found.center[0], found.center[1], found.center[2]}}, mesh->step, min);
    float3 middle = glms_vec3_center(min, max);
    float centre_reach = cluster_reach(mesh, triangles, centre);
    float middle_reach = cluster_reach(mesh, triangles, middle);

    cluster_bounds bounds = {.centre = centre_reach < middle_reach ? centre : middle,
                             .radius = MIN(centre_reach, middle_reach),
                             .cone = (uint32_t)(uint8_t)found.cone_cutoff_s8 << 24u,
                             .coarser.error = LOD_NEVER_FINE,
                             .triangle_count = triangles->triangle_count};
    for (uint32_t axis = 0; axis < 3; axis++)
        bounds.cone |= (uint32_t)(uint8_t)found.cone_axis_s8[axis] << (8 * axis);
    return bounds;
}
