#include "decoded_mesh.h"

#include "support.h"

static float3 decode_direction(uint32_t word)
{
    float x = (float)(int16_t)word / 32767;
    float y = (float)(int16_t)(word >> 16) / 32767;
    float z = 1 - fabsf(x) - fabsf(y);
    float fold = fmaxf(-z, 0);
    return glms_vec3_normalize((float3){{x >= 0 ? x - fold : x + fold, y >= 0 ? y - fold : y + fold, z}});
}

static decoded_corner decode_vertex(const cluster_header *header, uint32_t vertex, const uint32_t *page_end)
{
    const uint32_t *words = (const uint32_t *)header;
    uint32_t flags = header->counts >> 16;
    decoded_corner corner = {0};

    const uint32_t *positions = words + (header->positions_and_normals & 0xffff);
    assert_true((positions - words) % 2 == 0 && positions + 2 * vertex + 2 <= page_end);
    uint64_t bits = positions[2 * vertex] | (uint64_t)positions[2 * vertex + 1] << 32;
    for (int axis = 0; axis < 3; axis++)
        corner.position.raw[axis] = header->origin.raw[axis] + (float)(bits >> (21 * axis) & 0x1fffff) * header->step;
    if (flags & CLUSTER_WIDE_POSITIONS)
        memcpy(&corner.position, positions + 3 * vertex, sizeof corner.position);
    if (flags & CLUSTER_HAS_BINDINGS)
        corner.binding = positions[(header->counts & 255) * (flags & CLUSTER_WIDE_POSITIONS ? 3 : 2) + vertex];

    for (int set = 0; set < 2; set++) {
        uint32_t start = header->uvs >> (16 * set) & 0xffff;
        assert_true(start % 2 == 0);
        if (start && flags & CLUSTER_WIDE_UVS << set)
            memcpy(&corner.uvs[set], words + start + 2 * vertex, sizeof(float2));
        else if (start)
            corner.uvs[set] = glms_vec2_muladds((float2){{words[start + vertex] & 0xffff, words[start + vertex] >> 16}},
                                                CLUSTER_UV_STEP, header->uv_origin[set]);
    }

    uint32_t normals = header->positions_and_normals >> 16;
    uint32_t tangents = header->tangents_and_colors & 0xffff;
    uint32_t colors = header->tangents_and_colors >> 16;
    if (normals)
        corner.normal = decode_direction(words[normals + vertex]);
    if (tangents)
        corner.tangent = glms_vec4(decode_direction(words[tangents + vertex]), words[tangents + vertex] & 1 ? -1 : 1);
    for (uint32_t i = 0; colors && i < 4; i++)
        corner.color.raw[i] = half_to_float((uint16_t)(words[colors + 2 * vertex + i / 2] >> (16 * (i % 2))));
    return corner;
}

float3 face_normal(const decoded_corner *corners)
{
    float3 a = glms_vec3_sub(corners[1].position, corners[0].position);
    float3 b = glms_vec3_sub(corners[2].position, corners[0].position);
    return glms_vec3_normalize(glms_vec3_cross(glms_vec3_normalize(a), glms_vec3_normalize(b)));
}

static void check_bounds(const asset_mesh *mesh, const cluster_bounds *bounds, const decoded_corner *corners)
{
    // A cutoff is the sine of the cone's half angle, and 1 says that there is no cone.
    float3 axis = {{(int8_t)bounds->cone, (int8_t)(bounds->cone >> 8), (int8_t)(bounds->cone >> 16)}};
    float cutoff = (float)(int8_t)(bounds->cone >> 24) / 127;
    if (cutoff < 1 && glms_vec3_norm2(face_normal(corners)) > 0)
        assert_true(glms_vec3_dot(face_normal(corners), axis) / 127 >= sqrtf(1 - cutoff * cutoff) - 0.03f);

    for (int i = 0; i < 3; i++) {
        float3 position = corners[i].position;
        assert_true(glms_vec3_distance(position, bounds->centre) <= bounds->radius);
        assert_true(glms_vec3_distance(position, bounds->own.centre) <= bounds->own.radius);
        assert_true(glms_vec3_distance(position, mesh->centre) <= mesh->radius);
        assert_true(glms_vec3_min(glms_vec3_sub(position, bounds->level ? mesh->lod_min : mesh->min)) >= 0);
        assert_true(glms_vec3_max(glms_vec3_sub(position, bounds->level ? mesh->lod_max : mesh->max)) <= 0);
    }
}

static void decode_cluster(const asset_mesh *mesh, const cluster_bounds *bounds, decoded_mesh *decoded)
{
    assert_true(CLUSTER_PAGE(*bounds) < mesh->page_count);
    mesh_page page = mesh->pages[CLUSTER_PAGE(*bounds)];
    assert_true(page.size <= CLUSTER_PAGE_BYTES && page.offset + page.size <= mesh->data_size);
    assert_true(page.offset % 16 == 0 && CLUSTER_OFFSET_BYTES(*bounds) < page.size);

    const uint32_t *words = (const uint32_t *)(mesh->data + page.offset + CLUSTER_OFFSET_BYTES(*bounds));
    const cluster_header *header = (const cluster_header *)words;
    uint32_t vertex_count = header->counts & 0xff;
    assert_in_range(vertex_count, 3, CLUSTER_MAX_VERTICES);
    assert_in_range(bounds->triangle_count, 1, CLUSTER_MAX_TRIANGLES);
    assert_int_equal(header->counts >> 8 & 0xff, bounds->triangle_count);
    decoded->vertex_count += vertex_count;
    decoded->flags_in_any |= header->counts >> 16;
    decoded->flags_in_all &= header->counts >> 16;

    const uint32_t *page_end = (const uint32_t *)(mesh->data + page.offset + page.size);
    for (uint32_t triangle = 0; triangle < bounds->triangle_count; triangle++) {
        for (int corner = 0; corner < 3; corner++) {
            uint32_t vertex = words[CLUSTER_HEADER_WORDS + triangle] >> (8 * corner) & 0xff;
            assert_true(vertex < vertex_count);
            decoded->corners[decoded->corner_count++] = decode_vertex(header, vertex, page_end);
        }
        check_bounds(mesh, bounds, &decoded->corners[decoded->corner_count - 3]);
    }
}

static bool is_fine(lod_error level, lod_cut cut)
{
    float distance = fmaxf(glms_vec3_distance(level.centre, cut.eye) - level.radius, 0);
    return level.error <= cut.error + (cut.error_per_unit > 0 ? cut.error_per_unit * distance : 0);
}

static bool is_drawn(const cluster_bounds *bounds, lod_cut cut)
{
    return is_fine(bounds->own, cut) && !is_fine(bounds->coarser, cut);
}

decoded_mesh decode_cut(const asset_mesh *mesh, lod_cut cut)
{
    uint32_t triangle_count = 0;
    for (uint32_t i = 0; i < mesh->cluster_count; i++)
        triangle_count += is_drawn(&mesh->clusters[i], cut) ? mesh->clusters[i].triangle_count : 0;

    decoded_mesh decoded = {test_allocate(triangle_count, sizeof(decoded_corner[3])), .flags_in_all = UINT32_MAX};
    for (uint32_t i = 0; i < mesh->cluster_count; i++)
        if (is_drawn(&mesh->clusters[i], cut))
            decode_cluster(mesh, &mesh->clusters[i], &decoded);
    return decoded;
}

static void check_errors(const cluster_bounds *bounds, const cluster_bounds *before)
{
    assert_true((bounds->own.error == 0) == (bounds->level == 0) && bounds->own.error < bounds->coarser.error);
    assert_true(bounds->coarser.error <= before->coarser.error && bounds->place >= before->place);
    if (bounds->coarser.error != LOD_NEVER_FINE)
        assert_true(glms_vec3_distance(bounds->own.centre, bounds->coarser.centre) + bounds->own.radius <=
                    bounds->coarser.radius);
}

decoded_mesh decode_mesh(const asset_mesh *mesh)
{
    static decoded_corner corners[3 * CLUSTER_MAX_TRIANGLES];
    for (uint32_t i = 0; i < mesh->cluster_count; i++) {
        check_errors(&mesh->clusters[i], &mesh->clusters[i > 0 ? i - 1 : 0]);
        if (mesh->clusters[i].level > 0)
            decode_cluster(mesh, &mesh->clusters[i], &(decoded_mesh){corners});
    }

    decoded_mesh decoded = decode_cut(mesh, (lod_cut){0});
    assert_int_equal(decoded.corner_count, 3 * mesh->triangle_count);
    return decoded;
}
