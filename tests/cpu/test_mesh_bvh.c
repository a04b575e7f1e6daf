// A mesh's tree finds what a test of every triangle finds, however awkward the mesh.
#include "asset/bvh_build.h"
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

// Returns the box of the items under a node, each of which it counts, having checked that each child's holds its own.
static bvh_span check_node(const bvh_node *nodes, uint32_t index, const bvh_item *items, uint32_t *count)
{
    const bvh_node *node = &nodes[index];
    bvh_span whole = span_empty();
    for (uint32_t i = 0; i < BVH_WIDTH && node->children[i]; i++) {
        uint32_t child = node->children[i];
        bvh_span box = child & BVH_LEAF ? items[BVH_OFFSET(child) / 3].box : check_node(nodes, child, items, count);
        *count += child & BVH_LEAF && BVH_OFFSET(child) % 3 == 2;
        for (int axis = 0; axis < 3; axis++) {
            float step = node->step.raw[axis];
            assert_float_equal(node->origin.raw[axis] + step * (float)(node->low[axis] >> 8 * i & 255U),
                               box.min.raw[axis] - step / 2, step * 0.51f);
            assert_float_equal(node->origin.raw[axis] + step * (float)(node->high[axis] >> 8 * i & 255U),
                               box.max.raw[axis] + step / 2, step * 0.51f);
        }
        whole = span_join(whole, box);
    }
    return whole;
}

TEST(a_refitted_tree_holds_its_items_where_they_have_gone)
{
    enum {
        ITEMS = 300
    };
    bvh_item first[ITEMS], moved[ITEMS];
    for (uint32_t i = 0; i < ITEMS; i++) {
        first[i] = (bvh_item){span_at(glms_vec4(any_point(10), 0)), BVH_LEAF | i};
        float4 corner = glms_vec4(any_point(50), 0);
        moved[i] = (bvh_item){{corner, glms_vec4_adds(corner, 1)}, BVH_LEAF | (3 * i + 2)};
    }

    bvh_nodes pattern = {0};
    bvh_node fitted[ITEMS];
    uint32_t count = 0;
    assert_int_equal(bvh_build(&pattern, first, ITEMS, NULL, NULL), 0);
    bvh_refit(&pattern, moved, fitted);
    check_node(fitted, 0, moved, &count);
    assert_int_equal(count, ITEMS);
    ARRAY_FREE(pattern);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cloud_that_is_stretched_mirrored_or_flattened),
        cmocka_unit_test(meshes_that_strain_floats_or_the_heuristic),
        cmocka_unit_test(a_refitted_tree_holds_its_items_where_they_have_gone),
    };
    return RUN_TESTS(tests);
}
