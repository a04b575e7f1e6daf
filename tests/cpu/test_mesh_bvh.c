// A mesh's tree finds what a test of every triangle finds, however awkward the mesh.
#include "asset/mesh_bvh.h"
#include "base/points.h"
#include "decoded_mesh.h"
#include "support.h"

enum {
    TRIANGLES = 1500,
    CASTS = 150,
};

static float3 any_point(float size)
{
    return (float3){{(test_random() - 0.5f) * size, (test_random() - 0.5f) * size, (test_random() - 0.5f) * size}};
}

static float3 in_a_cloud(uint32_t triangle)
{
    static float3 centre;
    static uint32_t last = UINT32_MAX;
    centre = triangle == last ? centre : any_point(2);
    last = triangle;
    return glms_vec3_add(centre, any_point(0.2f));
}

// So that positions are narrow, and floats are coarse.
static float3 far_from_its_origin(uint32_t triangle)
{
    return glms_vec3_adds(in_a_cloud(triangle), 20000);
}

// The heuristic would peel these off one at a time.
static float3 ever_larger(uint32_t triangle)
{
    return glms_vec3_scale(glms_vec3_adds(any_point(0.1f), 1), powf(1.01f, (float)triangle));
}

static float3 all_in_one_place(uint32_t triangle)
{
    static uint32_t corner;
    (void)triangle;
    return glms_mat3_identity().col[corner++ % 3];
}

static sweep cast_at_all(const decoded_mesh *mesh, const affine *placement, sweep path)
{
    for (uint32_t first = 0; first < mesh->corner_count; first += 3) {
        ql_point corners[3];
        for (uint32_t i = 0; i < 3; i++) {
            float3 at = mesh->corners[first + i].position;
            ql_point placed = affine_apply(placement, (ql_point){at.x, at.y, at.z});
            corners[i] = sweep_from_world(&path, point_minus(placed, path.origin));
        }
        sweep_triangle(&path, corners, true);
    }
    return path;
}

// Aims near a corner, from near or very far, and often along an axis.
static sweep any_sweep(const decoded_mesh *mesh, const affine *placement, uint32_t number)
{
    const decoded_corner *corners = mesh->corners + 3 * (size_t)(test_random() * (float)mesh->corner_count / 3);
    float size = glms_vec3_distance(corners[0].position, corners[1].position);
    float3 near = glms_vec3_add(glms_vec3_center(corners[0].position, corners[2].position), any_point(size / 4));
    float3 way = number % 5 == 0 ? (float3){{0, -1, 0}} : any_point(1);
    ql_point origin = point_add_scaled(affine_apply(placement, (ql_point){near.x, near.y, near.z}), way,
                                       -size * (number % 3 == 0 ? 1e6 : 10));
    return sweep_begin(origin, (ql_vec3){way.x, way.y, way.z}, number % 2 ? size / 10 : 0, INFINITY);
}

static void check_mesh(float3 (*corner_of)(uint32_t), ql_vec3 scale)
{
    float3 *positions = test_allocate(TRIANGLES, sizeof(float3[3]));
    for (uint32_t i = 0; i < 3 * TRIANGLES; i++)
        positions[i] = corner_of(i / 3);
    asset_mesh mesh;
    mesh_bvh tree;
    assert_true(mesh_build(&(mesh_source){3 * TRIANGLES, .positions = positions}, test_pool(), &mesh, NULL));
    assert_true(bvh_create(&mesh, &tree));
    decoded_mesh decoded = decode_cut(&mesh, (lod_cut){0});

    affine placement = affine_from_transform(&(ql_transform){{5, 6, 7}, {1, 2, 3, 4}, scale});
    uint32_t hits = 0;
    for (uint32_t i = 0; i < CASTS; i++) {
        sweep path = any_sweep(&decoded, &placement, i);
        double expected_m = cast_at_all(&decoded, &placement, path).distance_m;
        assert_int_equal(bvh_cast(&tree, &placement, true, &path), isinf(expected_m) ? BVH_MISSED : BVH_MET);
        if (!isinf(expected_m))
            assert_near(path.distance_m, expected_m, 1e-7 * (1 + expected_m));
        hits += !isinf(expected_m);
    }
    assert_true(hits > CASTS / 4);
    bvh_free(&tree);
    mesh_free(&mesh);
}

TEST(a_cloud_that_is_stretched_mirrored_or_flattened)
{
    check_mesh(in_a_cloud, (ql_vec3){1, 1, 1});
    check_mesh(in_a_cloud, (ql_vec3){-3, 0.01f, 1});
    check_mesh(in_a_cloud, (ql_vec3){1, 0, 1});
}

TEST(meshes_that_strain_floats_or_the_heuristic)
{
    check_mesh(far_from_its_origin, (ql_vec3){1, 1, 1});
    check_mesh(ever_larger, (ql_vec3){1, 1, 1});
    check_mesh(all_in_one_place, (ql_vec3){1, 1, 1});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cloud_that_is_stretched_mirrored_or_flattened),
        cmocka_unit_test(meshes_that_strain_floats_or_the_heuristic),
    };
    return RUN_TESTS(tests);
}
