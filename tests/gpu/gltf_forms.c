// Forms of glTF file that are often drawn wrongly.
#include "display.h"
#include "model_files.h"

#include <stdio.h>

enum {
    SIDE = 8,
    MIDDLE = SIDE * SIDE / 2 + SIDE / 2,
};

static void write_picture(const char *name, uint32_t width, const uint8_t *texels)
{
    ql_picture picture = {.width = width, .height = 1, .channels = 4, .bytes = (uint8_t *)texels};
    assert_true(ql_picture_save(&picture, test_path(name), NULL));
}

// A square from -1 to 1 in x and z that faces +Y. Its first UV set grows with x and z, and its second against them.
// `attributes` may name accessors 3 and 4, its normals and tangents.
static ql_object add_square(const char *node, const char *attributes, const char *material)
{
    const float values[] = {-1, 0, -1, -1, 0, 1, 1, 0, -1, 1, 0, 1, 0, 0, 0, 1, 1, 0, 1, 1, 1, 1, 1, 0, 0, 1, 0, 0,
                            0,  1, 0,  0,  1, 0, 0, 1, 0,  0, 1, 0, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1};
    FILE *file = fopen(test_path("square.bin"), "wb");
    assert_true(file && fwrite(values, sizeof values, 1, file) == 1 && fclose(file) == 0);

    char text[4096];
    snprintf(
        text, sizeof text,
        "{'asset': {'version': '2.0'}, 'nodes': [{%s 'mesh': 0}], 'materials': [{%s}],"
        "'meshes': [{'primitives': [{'mode': 5, 'material': 0,"
        "  'attributes': {%s 'POSITION': 0, 'TEXCOORD_0': 1, 'TEXCOORD_1': 2}}]}],"
        "'textures': [{'source': 0, 'sampler': 0}], 'samplers': [{'magFilter': 9728}],"
        "'images': [{'uri': 'square.png'}],"
        "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 4, 'type': 'VEC3'},"
        "  {'bufferView': 0, 'byteOffset': 48, 'componentType': 5126, 'count': 4, 'type': 'VEC2'},"
        "  {'bufferView': 0, 'byteOffset': 80, 'componentType': 5126, 'count': 4, 'type': 'VEC2'},"
        "  {'bufferView': 0, 'byteOffset': 112, 'componentType': 5126, 'count': 4, 'type': 'VEC3'},"
        "  {'bufferView': 0, 'byteOffset': 160, 'componentType': 5126, 'count': 4, 'type': 'VEC4'}],"
        "'bufferViews': [{'buffer': 0, 'byteLength': 224}], 'buffers': [{'byteLength': 224, 'uri': 'square.bin'}]}",
        node, material, attributes);
    write_text("square.gltf", with_double_quotes(text));

    ql_error error = {0};
    ql_model model = ql_model_load(renderer, test_path("square.gltf"), &error);
    expect_success(model.id != 0, &error);
    ql_object object = ql_object_create(world, &(ql_object_desc){.model = model});
    ql_model_destroy(renderer, model);
    return object;
}

// With the file's tangents, with generated ones, and with no normals either.
TEST(gltf_squares_that_are_mirrored_or_seen_from_behind_keep_their_sides_and_normal_maps)
{
    const vector scales[] = {{1, 1, 1}, {-1, 1, 1}, {1, -1, 1}, {1, 1, -1}, {-1, -1, -1}};
    const char *attributes[] = {"'NORMAL': 3, 'TANGENT': 4,", "'NORMAL': 3,", ""};
    const vector mapped = {0.48, 0.8, -0.36};
    write_picture("square.png", 1, (const uint8_t[]){189, 173, 230, 255});
    ql_view *view = add_view(SIDE, SIDE, (vector){0, 2, 0.1}, (vector){0});

    double worst = 0;
    for (size_t form = 0; form < COUNT_OF(scales) * COUNT_OF(attributes) * 2; form++) {
        vector scale = scales[form / 2 % COUNT_OF(scales)];
        bool has_back = form % 2 == 1;
        char node[64];
        snprintf(node, sizeof node, "'scale': [%g, %g, %g],", scale.x, scale.y, scale.z);
        ql_object square = add_square(node, attributes[form / 2 / COUNT_OF(scales)],
                                      has_back ? "'normalTexture': {'index': 0}, 'doubleSided': true"
                                               : "'normalTexture': {'index': 0}");
        for (int side = -1; side <= 1; side += 2) {
            ql_view_look_at(view, (vector){0, 2 * side, 0.1}, (vector){0});
            shot normals = shoot(view, QL_AOV_NORMAL);
            double sign = side == scale.y ? 1 : has_back ? -1 : 0;
            vector expected = scaled((vector){mapped.x * scale.x, mapped.y * scale.y, mapped.z * scale.z}, sign);
            worst = worse(worst, length(subtract(vector_at(&normals, MIDDLE), expected)));
        }
        ql_object_destroy(world, square);
    }
    expect_at_most("error in the normal", worst, 0.02);
}

TEST(gltf_textures_each_take_their_own_uv_set_and_transform)
{
    write_picture("square.png", 2, (const uint8_t[]){0, 0, 0, 255, 255, 255, 255, 255});
    add_square("", "",
               "'pbrMetallicRoughness': {'metallicFactor': 0, 'baseColorTexture': {'index': 0,"
               "  'extensions': {'KHR_texture_transform': {'scale': [2, 1], 'offset': [0.5, 0]}}}},"
               "'emissiveFactor': [1, 1, 1], 'emissiveTexture': {'index': 0, 'texCoord': 1,"
               "  'extensions': {'KHR_texture_transform': {'rotation': 1.5707963}}}");
    ql_view *view = add_plan_view(SIDE, 2, 1);
    shot albedo = shoot(view, QL_AOV_ALBEDO);
    shot glowing = shoot(view, QL_AOV_RADIANCE);

    double worst = 0;
    for (uint32_t pixel = 0; pixel < albedo.pixel_count; pixel++) {
        worst = worse(worst, value_at(&albedo, pixel, 0) - (pixel % (SIDE / 2) < SIDE / 4));
        worst = worse(worst, value_at(&glowing, pixel, 0) - (pixel / SIDE < SIDE / 2));
    }
    expect_at_most("error in the stripes", worst, 0.02);
}

TEST(gltf_mask_with_no_alpha_and_no_texture_is_unseen_and_casts_no_shadow)
{
    add_floor(lambert(1), (vector){0, -0.5, 0}, 4);
    add_sun((vector){0, 1, 0}, (float)M_PI);
    add_square("", "", "'alphaMode': 'MASK', 'pbrMetallicRoughness': {'baseColorFactor': [1, 0, 0, 0]}");
    shot picture = shoot(add_plan_view(SIDE, 1, 1), QL_AOV_RADIANCE);
    expect_at_most("error in the floor's light", error_from(&picture, 1, 1), 0.01);
}

// Alpha is how much of the glass is there, and only a blend has any.
TEST(gltf_glass_with_a_low_alpha_tints_only_the_share_that_it_covers)
{
    add_floor(glow(1), (vector){0, -0.5, 0}, 4);
    ql_view *view = add_plan_view(SIDE, 1, 1);
    for (int is_blended = 0; is_blended < 2; is_blended++) {
        char material[512];
        snprintf(material, sizeof material,
                 "'alphaMode': '%s', 'pbrMetallicRoughness': {'baseColorFactor': [1, 0, 0, 0.25], 'metallicFactor': 0,"
                 "  'roughnessFactor': 0}, 'extensions': {'KHR_materials_transmission': {'transmissionFactor': 1},"
                 "  'KHR_materials_specular': {'specularFactor': 0}}",
                 is_blended ? "BLEND" : "OPAQUE");
        ql_object glass = add_square("", "", material);
        shot picture = shoot(view, QL_AOV_RADIANCE);
        vector expected = {1, 0.75 * is_blended, 0.75 * is_blended};
        expect_at_most("error in what passes", length(subtract(vector_at(&picture, MIDDLE), expected)), 0.02);
        ql_object_destroy(world, glass);
    }
}
