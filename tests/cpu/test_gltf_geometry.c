// Accessors, primitives and compressed geometry.
#include "gltf_file.h"

#include <meshoptimizer.h>

static void check_square(const asset_model *model)
{
    assert_int_equal(model->info.triangle_count, 2);
    decoded_mesh decoded = decode_mesh(&model->meshes[0]);
    float3 sum = glms_vec3_zero();
    for (uint32_t i = 0; i < 6; i++) {
        assert_near3(face_normal(&decoded.corners[i - i % 3]), 0, 0, 1, 1e-6);
        sum = glms_vec3_add(sum, decoded.corners[i].position);
    }
    assert_near3(sum, 3, 3, 0, 1e-6);
}

TEST(a_plain_file_is_described)
{
    file_begin();
    const asset_model *model = import_file();
    check_square(model);
    assert_near3(corner_at(model, 1, 1).normal, 0, 0, 1, 1e-4);

    const ql_model_info *info = &model->info;
    assert_true(info->node_count == 1 && info->mesh_count == 1 && info->instance_count == 1);
    assert_true(info->material_count == 1 && info->cluster_count == 1 && info->placed_triangle_count == 2);
    assert_true(info->texture_count == 0 && info->light_count == 0 && info->warning_count == 0);
    assert_int_equal(info->geometry_bytes,
                     model->meshes[0].data_size + sizeof(cluster_bounds) + field_bytes(&model->meshes[0].field));
    assert_true(info->bounds.min.x == 0 && info->bounds.max.x == 1 && info->bounds.max.z == 0);
}

TEST(every_index_size_and_mode_gives_the_square)
{
    file_begin();
    file_set(PRIMITIVE "indices", "%u",
             file_add_accessor((uint32_t[]){0, 1, 2, 2, 1, 3}, 24, "'componentType':5125,'count':6,'type':'SCALAR'"));
    check_square(import_file());

    file_set(PRIMITIVE "indices", "%u",
             file_add_accessor((uint8_t[]){1, 3, 2, 0}, 4, "'componentType':5121,'count':4,'type':'SCALAR'"));
    file_set(PRIMITIVE "mode", "6");
    check_square(import_file());

    file_set(PRIMITIVE "indices", "null");
    file_set(PRIMITIVE "mode", "5");
    check_square(import_file());
}

TEST(interleaved_quantised_attributes_are_read)
{
    const struct {
        int16_t position[4];
        int8_t normal[4];
        uint8_t color[4];
        uint32_t padding;
    } vertices[] = {{{-300, 0, 0}, {-128, 0, 0}, {255, 51, 0}, 0},
                    {{1, 0, 0}, {0, 127, 0}, {0}, 0},
                    {{0, 1, 0}, {0, 0, 127}, {0}, 0},
                    {{1, 1, 0}, {0, 0, 127}, {0}, 0}};
    file_begin();
    file_set("extensionsRequired", "['KHR_mesh_quantization']");
    file_add_view(vertices, sizeof vertices);
    file_set("bufferViews/4/byteStride", "20");
    file_set("accessors/0", "{'bufferView':4,'componentType':5122,'count':4,'type':'VEC3'}");
    file_set("accessors/1",
             "{'bufferView':4,'byteOffset':8,'componentType':5120,'normalized':true,'count':4,'type':'VEC3'}");
    file_set("accessors/4",
             "{'bufferView':4,'byteOffset':12,'componentType':5121,'normalized':true,'count':4,'type':'VEC3'}");
    file_set(PRIMITIVE "attributes/COLOR_0", "4");

    decoded_corner corner = corner_at(import_file(), -300, 0);
    assert_near3(corner.normal, -1, 0, 0, 1e-4);
    assert_near3(glms_vec3(corner.color), 1, 0.2f, 0, 1e-3);
    assert_near(corner.color.w, 1, 0);

    file_set("accessors/4/normalized", "null");
    assert_near3(glms_vec3(corner_at(import_file(), -300, 0).color), 1, 0.2f, 0, 1e-3);
}

TEST(sparse_accessors_replace_elements)
{
    file_begin();
    file_add_view((uint8_t[]){1, 2}, 2);
    file_add_view((float[]){5, 0, 0, 0, 7, 0}, 24);
    file_set("accessors/0/sparse",
             "{'count':2,'indices':{'bufferView':4,'componentType':5121},'values':{'bufferView':5}}");
    const asset_model *model = import_file();
    assert_near3(model->meshes[0].max, 5, 7, 0, 0);
    assert_int_equal(model->info.triangle_count, 2);
    corner_at(model, 1, 1);

    // With no view the rest are zero, so both triangles have the same corners.
    file_set("accessors/0/bufferView", "null");
    decoded_mesh decoded = decode_mesh(&import_file()->meshes[0]);
    for (uint32_t i = 0; i < 6; i++)
        assert_true(decoded.corners[i].position.x != 1);

    file_set("accessors/0/sparse", "null");
    model = import_file();
    assert_true(model->info.mesh_count == 0 && model->info.instance_count == 0);
}

TEST(a_primitive_may_use_part_of_its_accessors)
{
    file_begin();
    file_set("accessors/3/byteOffset", "6");
    file_set("accessors/3/count", "3");
    const asset_model *model = import_file();
    assert_int_equal(model->info.triangle_count, 1);
    assert_near3(corner_at(model, 1, 1).normal, 0, 0, 1, 1e-4);
}

TEST(equal_primitives_share_a_mesh)
{
    file_begin();
    file_set("meshes/1/primitives/0", "{'attributes':{'POSITION':0,'NORMAL':1},'indices':3}");
    file_set("nodes", "[{'mesh':0},{'mesh':0},{'mesh':1}]");
    file_set("scenes/0/nodes", "[0,1,2]");
    const asset_model *model = import_file();
    assert_true(model->info.mesh_count == 1 && model->info.instance_count == 3);
    assert_true(model->info.triangle_count == 2 && model->info.placed_triangle_count == 6);
    assert_true(model->parts[2].node == 2 && model->parts[2].material == 1 && model->info.material_count == 2);
    assert_near(model->materials[1].roughness, material_plain().roughness, 0);
}

static void compress_view(uint32_t view, const void *packed, size_t size, const char *fields)
{
    size_t offset = file_binary().size;
    file_add_view(packed, size);
    char path[32];
    snprintf(path, sizeof path, "bufferViews/%u", view);
    file_set(path,
             "{'buffer':1,'byteLength':48,'extensions':{'EXT_meshopt_compression':"
             "{'buffer':0,'byteOffset':%zu,'byteLength':%zu,%s}}}",
             offset, size, fields);
}

TEST(meshopt_views_are_decoded_and_filtered)
{
    file_begin();
    file_set("extensionsRequired", "['EXT_meshopt_compression']");
    file_set("buffers/1", "{'byteLength':48,'extensions':{'EXT_meshopt_compression':{'fallback':true}}}");
    uint8_t filtered[48];
    uint8_t packed[1024];

    meshopt_encodeFilterExp(filtered, 4, 12, 16, (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0});
    compress_view(0, packed, meshopt_encodeVertexBuffer(packed, sizeof packed, filtered, 4, 12),
                  "'mode':'ATTRIBUTES','filter':'EXPONENTIAL','count':4,'byteStride':12");

    meshopt_encodeFilterOct(filtered, 4, 8, 16, (float[]){0.6f, 0, -0.8f, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0});
    compress_view(1, packed, meshopt_encodeVertexBuffer(packed, sizeof packed, filtered, 4, 8),
                  "'mode':'ATTRIBUTES','filter':'OCTAHEDRAL','count':4,'byteStride':8");
    file_set("bufferViews/1/byteStride", "8");
    file_set("accessors/1", "{'bufferView':1,'componentType':5122,'normalized':true,'count':4,'type':'VEC3'}");

    meshopt_encodeFilterQuat(filtered, 1, 8, 16, (float[]){0, 0, sqrtf(0.5f), sqrtf(0.5f)});
    compress_view(2, packed, meshopt_encodeVertexBuffer(packed, sizeof packed, filtered, 1, 8),
                  "'mode':'ATTRIBUTES','filter':'QUATERNION','count':1,'byteStride':8");
    file_set("accessors/2", "{'bufferView':2,'componentType':5122,'normalized':true,'count':1,'type':'VEC4'}");
    file_set("nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/ROTATION", "2");

    const uint32_t indices[] = {0, 1, 2, 2, 1, 3};
    compress_view(3, packed, meshopt_encodeIndexBuffer(packed, sizeof packed, indices, 6),
                  "'mode':'TRIANGLES','count':6,'byteStride':2");
    const asset_model *model = import_file();
    check_square(model);
    assert_near3(corner_at(model, 0, 0).normal, 0.6f, 0, -0.8f, 1e-3);
    assert_near3(model->parts[0].model_from_mesh.linear.col[0], 0, 1, 0, 1e-3);

    compress_view(3, packed, meshopt_encodeIndexSequence(packed, sizeof packed, indices, 6),
                  "'mode':'INDICES','count':6,'byteStride':2");
    check_square(import_file());

    file_set("bufferViews/0/extensions/EXT_meshopt_compression/byteLength", "20");
    check_file_refused(QL_ERROR_FORMAT, "EXT_meshopt_compression: the compressed data is damaged");
    file_set("bufferViews/0/extensions/EXT_meshopt_compression/count", "4000000000");
    check_file_refused(QL_ERROR_LIMIT, "EXT_meshopt_compression.count");
    file_set("bufferViews/0/extensions/EXT_meshopt_compression/byteStride", "6");
    check_file_refused(QL_ERROR_FORMAT, "EXT_meshopt_compression.byteStride");
}

// Of the square's corners, in the order of a loop round it.
TEST(points_and_lines_become_thin_shapes_that_face_outward)
{
    const struct {
        uint32_t triangles;
        float3 middle;
    } modes[] = {{16, {{0.5f, 0.5f}}}, {12, {{0.5f, 0.5f}}}, {24, {{0.5f, 0.5f}}}, {18, {{2 / 3.0f, 0.5f}}}};
    file_begin();
    file_set(PRIMITIVE "indices", "%u",
             file_add_accessor((uint8_t[]){0, 1, 3, 2}, 4, "'componentType':5121,'count':4,'type':'SCALAR'"));
    for (uint32_t mode = 0; mode < COUNT_OF(modes); mode++) {
        file_set(PRIMITIVE "mode", "%u", mode);
        decoded_mesh decoded = decode_mesh(import_file()->meshes);
        assert_int_equal(decoded.corner_count, 3 * modes[mode].triangles);

        float3 sum = glms_vec3_zero();
        float rising = 0; // Positive if what lies above the square faces up, and what lies below it down.
        for (uint32_t i = 0; i < decoded.corner_count; i++) {
            float3 place = decoded.corners[i].position;
            assert_near(place.z, 0, mode == 0 ? 0.013 : 0.004);
            sum = glms_vec3_add(sum, place);
            rising += place.z * face_normal(&decoded.corners[i - i % 3]).z;
        }
        assert_near3(glms_vec3_divs(sum, decoded.corner_count), modes[mode].middle.x, modes[mode].middle.y, 0, 1e-3);
        assert_true(rising > 0);
    }

    assert_false(import_file()->materials[0].unlit);
    file_set(PRIMITIVE "attributes/NORMAL", "null");
    assert_true(import_file()->materials[0].unlit);
}

TEST(degenerate_triangles_and_stale_bounds_do_no_harm)
{
    file_begin();
    file_set("accessors/0/min", "[7,7,7]");
    file_set("accessors/0/max", "[8,8,8]");
    file_set(PRIMITIVE "indices", "%u",
             file_add_accessor((uint8_t[]){0, 0, 1, 0, 1, 2, 3, 3, 3, 2, 1, 3}, 12,
                               "'componentType':5121,'count':12,'type':'SCALAR'"));
    const asset_model *model = import_file();
    check_square(model);
    assert_true(model->info.bounds.min.x == 0 && model->info.bounds.max.y == 1 && model->info.warning_count == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plain_file_is_described),
        cmocka_unit_test(every_index_size_and_mode_gives_the_square),
        cmocka_unit_test(interleaved_quantised_attributes_are_read),
        cmocka_unit_test(sparse_accessors_replace_elements),
        cmocka_unit_test(a_primitive_may_use_part_of_its_accessors),
        cmocka_unit_test(equal_primitives_share_a_mesh),
        cmocka_unit_test(meshopt_views_are_decoded_and_filtered),
        cmocka_unit_test(points_and_lines_become_thin_shapes_that_face_outward),
        cmocka_unit_test(degenerate_triangles_and_stale_bounds_do_no_harm),
    };
    return RUN_TESTS(tests);
}
