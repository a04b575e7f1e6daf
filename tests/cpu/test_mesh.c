// Builds meshes, decodes their clusters and compares them with the source.
#include "decoded_mesh.h"
#include "support.h"

#include <float.h>

// A square sheet facing +Z, one unit a cell, with an upright texture.
typedef struct sheet {
    mesh_source source;
    float3 *positions, *normals;
    float2 *uvs;
    uint32_t *indices;
} sheet;

static sheet make_sheet(uint32_t cells)
{
    uint32_t side = cells + 1;
    sheet made = {.positions = test_allocate(side * side, sizeof(float3)),
                  .normals = test_allocate(side * side, sizeof(float3)),
                  .uvs = test_allocate(side * side, sizeof(float2)),
                  .indices = test_allocate(6 * cells * cells, sizeof(uint32_t))};
    made.source = (mesh_source){side * side, made.positions, made.normals, .uvs = {made.uvs}, .indices = made.indices};
    for (uint32_t i = 0; i < side * side; i++) {
        uint32_t x = i % side;
        uint32_t y = i / side;
        made.positions[i] = (float3){{x, y, 0}};
        made.normals[i] = (float3){{0, 0, 1}};
        made.uvs[i] = (float2){{(float)x / side, 1 - (float)y / side}};
        const uint32_t quad[] = {i, i + 1, i + side, i + side, i + 1, i + side + 1};
        for (int corner = 0; corner < 6 && x < cells && y < cells; corner++)
            made.indices[made.source.index_count++] = quad[corner];
    }
    return made;
}

static asset_mesh build(const mesh_source *source)
{
    asset_mesh mesh;
    assert_true(mesh_build(source, test_pool(), &mesh, NULL));
    return mesh;
}

static decoded_mesh round_trip(const mesh_source *source)
{
    asset_mesh mesh = build(source);
    decoded_mesh decoded = decode_mesh(&mesh);
    mesh_free(&mesh);
    return decoded;
}

static float3 random_direction(void)
{
    return glms_vec3_normalize((float3){{test_random() - 0.5f, test_random() - 0.5f, test_random() - 0.5f}});
}

TEST(every_triangle_and_attribute_comes_back)
{
    const uint32_t cells = 100;
    sheet made = make_sheet(cells);
    uint32_t count = made.source.vertex_count;
    float4 *tangents = test_allocate(count, sizeof(float4));
    float4 *colors = test_allocate(count, sizeof(float4));
    float2 *tiled = test_allocate(count, sizeof(float2));
    for (uint32_t i = 0; i < count; i++) {
        made.positions[i] = glms_vec3_muladds(random_direction(), 0.2f, made.positions[i]);
        made.normals[i] = random_direction();
        tangents[i] =
            glms_vec4(glms_vec3_normalize(glms_vec3_cross(made.normals[i], random_direction())), i % 2 ? 1 : -1);
        colors[i] = (float4){{test_random(), test_random(), test_random(), test_random()}};
        tiled[i] = glms_vec2_scale(made.uvs[i], -700);
    }
    made.source.tangents = tangents;
    made.source.colors = colors;
    made.source.uvs[1] = tiled;

    asset_mesh mesh = build(&made.source);
    assert_true(mesh.page_count > 1 && mesh.has_colors);
    decoded_mesh decoded = decode_mesh(&mesh);
    mesh_free(&mesh);
    assert_int_equal(decoded.corner_count, made.source.index_count);
    assert_int_equal(decoded.flags_in_any & ~CLUSTER_WIDE_POSITIONS, CLUSTER_WIDE_UVS << 1);
    assert_int_equal(decoded.flags_in_all & CLUSTER_WIDE_POSITIONS, 0);

    uint32_t *found = test_allocate(decoded.corner_count, sizeof(uint32_t));
    const decoded_corner **first_copy = test_allocate(count, sizeof(void *));
    for (uint32_t i = 0; i < decoded.corner_count; i++) {
        const decoded_corner *corner = &decoded.corners[i];
        uint32_t vertex = found[i] = lroundf(corner->position.y) * (cells + 1) + lroundf(corner->position.x);
        assert_near(glms_vec3_distance(corner->position, made.positions[vertex]), 0, 64 * FLT_EPSILON);
        assert_near(glms_vec3_distance(corner->normal, made.normals[vertex]), 0, 1e-4);
        assert_near(glms_vec4_distance(corner->tangent, tangents[vertex]), 0, 2e-4);
        assert_near(glms_vec4_distance(corner->color, colors[vertex]), 0, 5e-4);
        assert_near(glms_vec2_distance(corner->uvs[0], made.uvs[vertex]), 0, CLUSTER_UV_STEP * 0.71f);
        assert_near(glms_vec2_distance(corner->uvs[1], tiled[vertex]), 0, 0);

        first_copy[vertex] = first_copy[vertex] ? first_copy[vertex] : corner;
        assert_memory_equal(corner, first_copy[vertex], sizeof *corner); // So no seam can crack.
    }

    // A triangle's first vertex and its second tell which of the source's it is.
    uint8_t *seen = test_allocate(count, 2);
    for (uint32_t i = 0; i < decoded.corner_count; i += 3) {
        bool lower = found[i + 1] == found[i] + 1;
        assert_int_equal(found[i + 1], lower ? found[i] + 1 : found[i] - cells);
        assert_int_equal(found[i + 2], lower ? found[i] + cells + 1 : found[i] + 1);
        assert_int_equal(seen[2 * found[i] + lower]++, 0);
    }
}

TEST(the_result_does_not_depend_on_threads)
{
    sheet made = make_sheet(90);
    made.source.needs_tangents = true;
    asset_mesh alone;
    assert_true(mesh_build(&made.source, NULL, &alone, NULL));
    asset_mesh shared = build(&made.source);
    assert_int_equal(alone.data_size, shared.data_size);
    assert_memory_equal(alone.data, shared.data, alone.data_size);
    assert_memory_equal(alone.clusters, shared.clusters, alone.cluster_count * sizeof(cluster_bounds));
    mesh_free(&alone);
    mesh_free(&shared);
}

static void check_clusters(const mesh_source *source, double least_triangles, double most_radius)
{
    asset_mesh mesh = build(source);
    double radii = 0;
    uint32_t count = 0;
    for (uint32_t i = 0; i < mesh.cluster_count; i++) {
        radii += mesh.clusters[i].level == 0 ? mesh.clusters[i].radius : 0;
        count += mesh.clusters[i].level == 0;
    }
    assert_true(mesh.triangle_count >= least_triangles * count);
    assert_true(radii <= most_radius * count);
    mesh_free(&mesh);
}

TEST(clusters_are_full_and_compact)
{
    // A square of 128 triangles has a radius of 5.7.
    sheet made = make_sheet(100);
    check_clusters(&made.source, 124, 7);

    // The same with no indices is welded; with a normal for each face it cannot be, and 42 triangles is the most.
    uint32_t count = made.source.index_count;
    float3 *positions = test_allocate(count, sizeof(float3));
    float3 *normals = test_allocate(count, sizeof(float3));
    for (uint32_t i = 0; i < count; i++) {
        positions[i] = made.positions[made.indices[i]];
        normals[i] = i % 3 ? normals[i - 1] : random_direction();
    }
    check_clusters(&(mesh_source){.vertex_count = count, .positions = positions}, 124, 7);
    check_clusters(&(mesh_source){.vertex_count = count, .positions = positions, .normals = normals}, 41, 5);
}

TEST(any_size_of_mesh_keeps_its_shape)
{
    const float sizes[] = {1e-12f, 1e-4f, 1e4f, 1e13f};
    for (size_t size = 0; size < COUNT_OF(sizes); size++) {
        sheet made = make_sheet(4);
        made.source.needs_tangents = true;
        for (uint32_t i = 0; i < made.source.vertex_count; i++)
            made.positions[i] = glms_vec3_scale(made.positions[i], sizes[size]);

        decoded_mesh decoded = round_trip(&made.source);
        assert_int_equal(decoded.corner_count, made.source.index_count);
        for (uint32_t i = 0; i < decoded.corner_count; i++) {
            float cell = decoded.corners[i].position.x / sizes[size];
            assert_near(cell, roundf(cell), 1e-6);
            assert_near3(glms_vec3(decoded.corners[i].tangent), 1, 0, 0, 1e-4);
        }
    }
}

TEST(degenerate_triangles_are_dropped)
{
    const float3 positions[] = {{{0, 0, 0}}, {{1, 0, 0}}, {{0, 1, 0}}, {{9, 0, 0}}, {{1, 0, 0}}};
    const uint32_t indices[] = {0, 0, 1, 0, 1, 3, 2, 1, 4, 0, 1, 2};
    mesh_source source = {5, positions, .index_count = 12, .indices = indices};
    asset_mesh mesh = build(&source);
    assert_int_equal(mesh.triangle_count, 1);
    assert_near3(mesh.max, 1, 1, 0, 0);
    mesh_free(&mesh);

    source.index_count = 9;
    assert_int_equal(build(&source).cluster_count, 0);
}

TEST(tangents_split_where_uvs_mirror)
{
    sheet made = make_sheet(2);
    float2 mirrored[9];
    for (uint32_t i = 0; i < 9; i++)
        mirrored[i] = (float2){{-fabsf(made.positions[i].x - 1), made.uvs[i].y}};
    made.source.uvs[1] = mirrored;
    made.source.needs_tangents = true;
    made.source.tangent_uv_set = 1;

    decoded_mesh decoded = round_trip(&made.source);
    for (uint32_t i = 0; i < decoded.corner_count; i++) {
        const decoded_corner *first = &decoded.corners[i - i % 3];
        float side = first[0].position.x + first[1].position.x + first[2].position.x < 3 ? 1 : -1;
        float4 tangent = decoded.corners[i].tangent;
        assert_near3(glms_vec3(tangent), side, 0, 0, 1e-4);
        float3 bitangent = glms_vec3_scale(glms_vec3_cross(decoded.corners[i].normal, glms_vec3(tangent)), tangent.w);
        assert_near3(bitangent, 0, 1, 0, 1e-4); // Up the image.
    }
}

TEST(tangents_are_weighted_by_angle)
{
    // At the origin, a right angle whose U grows along +X meets half of one whose U grows along X + Y.
    const float3 positions[] = {{{0, 0, 0}}, {{1, 0, 0}}, {{0, 1, 0}}, {{-9, -9, 0}}, {{0, -9, 0}}};
    const float3 normals[] = {{{0, 0, 1}}, {{0, 0, 1}}, {{0, 0, 1}}, {{0, 0, 1}}, {{0, 0, 1}}};
    const float2 uvs[] = {{{0, 0}}, {{1, 0}}, {{0, -1}}, {{-1, 0}}, {{0, 1}}};
    const uint32_t indices[] = {0, 1, 2, 0, 3, 4};
    decoded_mesh decoded = round_trip(&(mesh_source){5, positions, normals, .uvs = {uvs}, .index_count = 6,
                                                     .indices = indices, .needs_tangents = true});

    float3 expected = glms_vec3_normalize((float3){{2 + sqrtf(0.5f), sqrtf(0.5f), 0}});
    assert_near3(decoded.corners[0].position, 0, 0, 0, 0);
    assert_near3(glms_vec3(decoded.corners[0].tangent), expected.x, expected.y, 0, 1e-4);
}

TEST(bad_normals_and_tangents_are_repaired)
{
    sheet made = make_sheet(1);
    const float4 tangents[] = {{{0, 0, 0, 1}}, {{NAN, 0, 0, NAN}}, {{0, 0, 1, 1}}, {{1e30f, 0, 0, 0}}};
    const float3 normals[] = {{{0, 0, 0}}, {{NAN, 1, 0}}, {{INFINITY, 0, 0}}, {{0, 0, 1e-30f}}};
    made.source.tangents = tangents;
    made.source.normals = normals;

    decoded_mesh decoded = round_trip(&made.source);
    for (uint32_t i = 0; i < decoded.corner_count; i++) {
        assert_near3(decoded.corners[i].normal, 0, 0, 1, 1e-4);
        assert_near(glms_vec4_distance(decoded.corners[i].tangent, (float4){{1, 0, 0, 1}}), 0, 1e-4);
    }
}

static void check_refused(const mesh_source *source, ql_status status, const char *cause)
{
    asset_mesh mesh;
    ql_error error;
    assert_false(mesh_build(source, NULL, &mesh, &error));
    assert_int_equal(error.status, status);
    assert_contains(error.message, cause);
    assert_null(mesh.data);
}

TEST(bad_sources_are_refused)
{
    sheet made = make_sheet(1);
    made.uvs[3].y = INFINITY;
    check_refused(&made.source, QL_ERROR_ARGUMENT, "UV of vertex 3");
    made.positions[2].y = NAN;
    check_refused(&made.source, QL_ERROR_ARGUMENT, "position of vertex 2");
    made.positions[1].y = 1e30f;
    check_refused(&made.source, QL_ERROR_LIMIT, "position of vertex 1");
    made.indices[5] = 4;
    check_refused(&made.source, QL_ERROR_ARGUMENT, "index 5 is 4");
    made.source.index_count = 5;
    check_refused(&made.source, QL_ERROR_ARGUMENT, "multiple of 3");
    check_refused(&(mesh_source){.vertex_count = 3}, QL_ERROR_ARGUMENT, "no positions");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_triangle_and_attribute_comes_back),
        cmocka_unit_test(the_result_does_not_depend_on_threads),
        cmocka_unit_test(clusters_are_full_and_compact),
        cmocka_unit_test(any_size_of_mesh_keeps_its_shape),
        cmocka_unit_test(degenerate_triangles_are_dropped),
        cmocka_unit_test(tangents_split_where_uvs_mirror),
        cmocka_unit_test(tangents_are_weighted_by_angle),
        cmocka_unit_test(bad_normals_and_tangents_are_repaired),
        cmocka_unit_test(bad_sources_are_refused),
    };
    return RUN_TESTS(tests);
}
