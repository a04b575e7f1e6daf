// Draco, and skins and morph targets in each kind of compression.
#include "cache_files.h"
#include "encoders.h"
#include "gltf_file.h"

#include <meshoptimizer.h>

#define DRACO PRIMITIVE "extensions/KHR_draco_mesh_compression"

static const float positions[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0};
static const float normals[] = {0, 0, 1, 0, 0, 1, 0, 0, 1, 0.6f, 0, 0.8f};
static const uint8_t colors[] = {0, 0, 0, 0, 0, 0, 0, 0, 0, 255, 51, 0};
static const uint8_t joints[] = {0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0};
static const uint8_t weights[] = {255, 0, 0, 0, 0, 100, 0, 0, 255, 0, 0, 0, 0, 100, 0, 0};
static const float offsets[] = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2};
static const uint16_t indices[] = {0, 1, 2, 2, 1, 3};
static const draco_stream streams[] = {
    {3, positions}, {3, normals}, {3, .bytes = colors}, {4, .bytes = joints}, {4, .bytes = weights}};

static byte_buffer square(bool keeps_order)
{
    return test_draco(&(draco_source){streams, COUNT_OF(streams), 4, indices, 2, keeps_order});
}

static void begin_compressed(byte_buffer data)
{
    file_begin();
    file_set("extensionsRequired", "['KHR_draco_mesh_compression']");
    file_set("accessors",
             "[{'componentType':5126,'count':4,'type':'VEC3'},{'componentType':5126,'count':4,'type':'VEC3'},"
             "{'componentType':5121,'normalized':true,'count':4,'type':'VEC3'},"
             "{'componentType':5123,'count':6,'type':'SCALAR'}]");
    file_set(PRIMITIVE "attributes", "{'POSITION':0,'NORMAL':1,'COLOR_0':2}");
    file_set(DRACO, "{'bufferView':%u,'attributes':{'POSITION':0,'NORMAL':1,'COLOR_0':2}}",
             file_add_view(data.data, data.size));
}

static void check_square(const asset_model *model)
{
    assert_int_equal(model->info.triangle_count, 2);
    assert_near3(face_normal(decode_mesh(&model->meshes[0]).corners), 0, 0, 1, 1e-6);
    assert_near3(corner_at(model, 1, 1).normal, 0.6f, 0, 0.8f, 1e-3);
    assert_near3(glms_vec3(corner_at(model, 1, 1).color), 1, 0.2f, 0, 1e-3);
}

TEST(both_methods_give_the_square_whatever_the_accessors_count)
{
    for (int keeps_order = 0; keeps_order < 2; keeps_order++) {
        begin_compressed(square(keeps_order));
        check_square(import_file());
        file_set("accessors/0/count", "3");
        file_set("accessors/3/count", "3");
        check_square(import_file());
    }
}

TEST(an_attribute_may_lie_outside_the_data)
{
    begin_compressed(square(true));
    file_set(DRACO "/attributes", "{'POSITION':0,'COLOR_0':2}");
    file_set("accessors/1/bufferView", "%u", file_add_view(normals, sizeof normals));
    check_square(import_file());
    file_set("accessors/0/count", "3");
    file_set("accessors/1/count", "3");
    check_file_refused(QL_ERROR_FORMAT, "has 4 vertices, but an accessor beside it only 3");
}

TEST(a_plain_form_comes_first)
{
    file_begin();
    file_set(DRACO, "{'bufferView':0}");
    assert_int_equal(import_file()->info.triangle_count, 2);
}

TEST(primitives_with_the_same_accessors_keep_their_own_data)
{
    byte_buffer half = test_draco(&(draco_source){streams, 3, 3, indices, 1});
    begin_compressed(square(false));
    file_set("meshes/0/primitives/1",
             "{'attributes':{'POSITION':0,'NORMAL':1,'COLOR_0':2},'extensions':{'KHR_draco_mesh_compression':"
             "{'bufferView':%u,'attributes':{'POSITION':0,'NORMAL':1,'COLOR_0':2}}}}",
             file_add_view(half.data, half.size));
    assert_int_equal(import_file()->info.triangle_count, 3);
}

TEST(a_point_cloud_gives_points)
{
    begin_compressed(test_draco(&(draco_source){streams, 3, 4}));
    const asset_model *model = import_file();
    assert_int_equal(model->info.triangle_count, 4 * 4);
    assert_near3(model->meshes[0].max, 1, 1, 0, 0.02);
}

TEST(a_portal_takes_its_shape_from_the_data)
{
    begin_compressed(square(false));
    file_set("nodes/0/extras", "{'qianli':'portal'}");
    const asset_model *model = import_file();
    assert_int_equal(model->info.portal_count, 1);
    assert_near3(point_offset(model->zones[0].parent_from_cube.translation, (ql_point){0}), 0.5, 0.5, 0, 1e-3);

    file_set(DRACO "/attributes/POSITION", "9");
    check_file_refused(QL_ERROR_FORMAT, "primitives[0]: the Draco data has no attribute 9");
}

// A grid that is large enough to be kept.
TEST(the_cache_tells_one_attribute_from_another)
{
    enum {
        SIDE = 40,
        CELLS = (SIDE - 1) * (SIDE - 1)
    };
    static float3 places[2][SIDE * SIDE];
    static uint16_t corners[CELLS][6];
    for (int i = 0; i < SIDE * SIDE; i++) {
        places[0][i] = (float3){{i % SIDE, floorf((float)i / SIDE), 0}};
        places[1][i] = glms_vec3_scale(places[0][i], 2);
    }
    for (int i = 0; i < 6 * CELLS; i++)
        corners[i / 6][i % 6] = i / 6 + i / 6 / (SIDE - 1) + indices[i % 6] % 2 + indices[i % 6] / 2 * SIDE;
    const draco_stream both[] = {{3, places[0]->raw}, {3, places[1]->raw}};
    begin_compressed(test_draco(&(draco_source){both, 2, SIDE * SIDE, *corners, 2 * CELLS}));
    file_set(PRIMITIVE "attributes", "{'POSITION':0}");

    test_importer()->store = test_cache("cache", 16);
    for (int turn = 0; turn < 4; turn++) {
        file_set(DRACO "/attributes", "{'POSITION':%d}", turn % 2);
        assert_near(import_file()->meshes[0].max.x, (SIDE - 1) * (1 + turn % 2), 0.01);
    }
    assert_int_equal(list_files(test_importer()->store)->count, 2);
    test_importer()->store = NULL;
}

TEST(damaged_data_is_refused)
{
    byte_buffer whole = square(false);
    for (size_t size = 1; size < whole.size; size++) {
        begin_compressed((byte_buffer){whole.data, size});
        check_file_refused(QL_ERROR_FORMAT, "the Draco data is damaged or cut off");
    }

    begin_compressed(whole);
    file_set(DRACO "/attributes/NORMAL", "9");
    check_file_refused(QL_ERROR_FORMAT, "primitives[0]: the Draco data has no attribute 9");

    static const char huge[] = "DRACO\2\2\1\1\0\0\0\4\xff\xff\xff\xff\1";
    begin_compressed((byte_buffer){(uint8_t *)huge, sizeof huge});
    check_file_refused(QL_ERROR_LIMIT, "KHR_draco_mesh_compression");
}

// The skinned node hangs under both its joints, and its weights sum to less than one.
static void add_skin(void)
{
    file_set("accessors/4", "{'componentType':5121,'count':4,'type':'VEC4'}");
    file_set("accessors/5", "{'componentType':5121,'normalized':true,'count':4,'type':'VEC4'}");
    file_set("accessors/6", "{'componentType':5126,'count':4,'type':'VEC3'}");
    file_set(PRIMITIVE "attributes/JOINTS_0", "4");
    file_set(PRIMITIVE "attributes/WEIGHTS_0", "5");
    file_set(PRIMITIVE "targets", "[{'POSITION':6}]");
    file_set("nodes", "[{'children':[1],'translation':[0,5,0]},{'children':[2],'translation':[3,0,0]},"
                      "{'mesh':0,'skin':0,'translation':[100,0,0]}]");
    file_set("skins", "[{'joints':[0,1]}]");
}

static void check_skin(const asset_model *model)
{
    const model_deformer *deformer = model->deformers;
    assert_true(model->deformer_count == 1 && deformer->target_reaches[0] == 2);
    assert_near3(deformer->joints[0].centre, 0, 0.5f, 0, 1e-3);
    assert_near3(deformer->joints[1].centre, 1, 0.5f, 0, 1e-3);
    assert_near(deformer->rest_bounds.min.y, 5, 1e-3);
    assert_near(deformer->rest_bounds.max.x, 4, 1e-3);

    // The last vertex's row, as cluster_shared.h has it.
    const struct {
        uint16_t joints[4], weights[4];
        float offsets[6];
    } row = {{0, 1}, {0, UINT16_MAX}, {0, 0, 2}};
    const asset_mesh *mesh = model->meshes;
    assert_non_null(memmem(mesh->data + mesh->bindings_at, mesh->data_size - mesh->bindings_at, &row, sizeof row));
}

TEST(draco_feeds_joints_weights_and_morph_targets)
{
    begin_compressed(square(true));
    add_skin();
    file_set(DRACO "/attributes/JOINTS_0", "3");
    file_set(DRACO "/attributes/WEIGHTS_0", "4");
    file_set("accessors/6/bufferView", "%u", file_add_view(offsets, sizeof offsets));
    check_skin(import_file());
}

static void compress_with_meshopt(const char *accessor, const void *values, size_t stride)
{
    uint8_t packed[512];
    char path[64];
    size_t offset = file_binary().size;
    size_t size = meshopt_encodeVertexBuffer(packed, sizeof packed, values, 4, stride);
    uint32_t view = file_add_view(packed, size);
    file_set(accessor, "%u", view);
    snprintf(path, sizeof path, "bufferViews/%u/extensions/EXT_meshopt_compression", view);
    file_set(path, "{'buffer':0,'byteOffset':%zu,'byteLength':%zu,'mode':'ATTRIBUTES','count':4,'byteStride':%zu}",
             offset, size, stride);
}

TEST(meshopt_feeds_joints_weights_and_morph_targets)
{
    file_begin();
    add_skin();
    compress_with_meshopt("accessors/4/bufferView", joints, 4);
    compress_with_meshopt("accessors/5/bufferView", weights, 4);
    compress_with_meshopt("accessors/6/bufferView", offsets, 12);
    check_skin(import_file());
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_methods_give_the_square_whatever_the_accessors_count),
        cmocka_unit_test(an_attribute_may_lie_outside_the_data),
        cmocka_unit_test(a_plain_form_comes_first),
        cmocka_unit_test(primitives_with_the_same_accessors_keep_their_own_data),
        cmocka_unit_test(a_point_cloud_gives_points),
        cmocka_unit_test(a_portal_takes_its_shape_from_the_data),
        cmocka_unit_test(the_cache_tells_one_attribute_from_another),
        cmocka_unit_test(damaged_data_is_refused),
        cmocka_unit_test(draco_feeds_joints_weights_and_morph_targets),
        cmocka_unit_test(meshopt_feeds_joints_weights_and_morph_targets),
    };
    return RUN_TESTS(tests);
}
