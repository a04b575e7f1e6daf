// Materials, textures and images.
#include "gltf_file.h"

#include <spng.h>
#include <sys/resource.h>
#include <turbojpeg.h>

#define PBR "materials/0/pbrMetallicRoughness"

static byte_buffer two_alphas(uint8_t first, uint8_t second)
{
    return test_png(2, 1, SPNG_COLOR_TYPE_TRUECOLOR_ALPHA, 8, (uint8_t[]){10, 20, 30, first, 10, 20, 30, second});
}

static void begin_textured(byte_buffer image)
{
    file_begin();
    file_set(PBR "/baseColorTexture/index", "%u", file_add_texture(image));
}

static const asset_texture *texture_in(const asset_model *model, texture_slot slot)
{
    assert_true(model->materials[0].textures[slot].present);
    return &model->textures[model->materials[0].textures[slot].texture];
}

TEST(factors_and_extensions_are_read)
{
    file_begin();
    file_set(PBR, "{'baseColorFactor':[1.0002,0.5,0.25,1],'metallicFactor':0.125,'roughnessFactor':0.75}");
    file_set("materials/0/emissiveFactor", "[1,0.5,0]");
    file_set("materials/0/doubleSided", "true");
    file_set("materials/0/extensions",
             "{'KHR_materials_ior':{'ior':2},'KHR_materials_emissive_strength':"
             "{'emissiveStrength':8},'KHR_materials_specular':{'specularFactor':0.5,'specularColorFactor':[3,1,0]}}");
    const asset_material *material = import_file()->materials;
    assert_near3(glms_vec3(material->base_color), 1, 0.5f, 0.25f, 0);
    assert_near3(material->emission, 8, 4, 0, 0);
    assert_near3(material->specular_color, 3, 1, 0, 0);
    assert_true(material->metallic == 0.125f && material->roughness == 0.75f && material->specular == 0.5f);
    assert_true(material->ior == 2 && material->double_sided && !material->specular_glossiness);
}

TEST(specular_glossiness_replaces_its_fallback)
{
    begin_textured(two_alphas(255, 255));
    file_set("materials/0/extensions/KHR_materials_pbrSpecularGlossiness",
             "{'diffuseFactor':[0.5,0,0,1],"
             "'specularFactor':[0,0.25,0],'glossinessFactor':0.75,'specularGlossinessTexture':{'index':0}}");
    const asset_model *model = import_file();
    const asset_material *material = model->materials;
    assert_true(material->specular_glossiness && material->roughness == 0.25f && material->base_color.x == 0.5f);
    assert_near3(material->specular_color, 0, 0.25f, 0, 0);
    assert_false(material->textures[SLOT_BASE_COLOR].present);
    assert_int_equal(texture_in(model, SLOT_METALLIC_ROUGHNESS)->format, TEXTURE_RGBA8_SRGB);
}

TEST(an_image_is_built_once_for_each_kind_in_use)
{
    begin_textured(two_alphas(255, 255));
    file_set("textures/1/source", "0");
    file_set("materials/0/emissiveTexture/index", "1");
    file_set("materials/0/occlusionTexture", "{'index':0,'strength':0.5}");
    file_set("materials/0/normalTexture", "{'index':0,'scale':2}");
    file_set(PBR "/metallicRoughnessTexture/index", "1");
    file_set("images/1/uri", "'unused.png'");
    file_set("textures/2/source", "1");
    file_set("materials/1/emissiveTexture/index", "2");

    const asset_model *model = import_file();
    assert_true(model->info.texture_count == 3 && model->info.texture_bytes == 3 * 12 &&
                model->info.warning_count == 0);
    assert_ptr_equal(texture_in(model, SLOT_BASE_COLOR), texture_in(model, SLOT_EMISSION));
    assert_int_equal(texture_in(model, SLOT_BASE_COLOR)->format, TEXTURE_RGBA8_SRGB);
    assert_int_equal(texture_in(model, SLOT_OCCLUSION)->format, TEXTURE_RGBA8_LINEAR);
    assert_true(model->materials[0].normal_scale == 2 && model->materials[0].occlusion_strength == 0.5f);
    assert_near(glms_vec4_distance(corner_at(model, 0, 0).tangent, (float4){{1, 0, 0, 1}}), 0, 1e-4);
}

static void check_first_texel(byte_buffer image, const uint8_t expected[4], int tolerance)
{
    begin_textured(image);
    const uint8_t *texel = texture_in(import_file(), SLOT_BASE_COLOR)->data;
    for (int i = 0; i < 4; i++)
        assert_near(texel[i], expected[i], tolerance);
}

static byte_buffer jpeg_of(int format, int subsampling, int flags)
{
    uint8_t pixels[9 * 9][4];
    for (size_t i = 0; i < COUNT_OF(pixels); i++)
        memcpy(pixels[i], (uint8_t[]){200, 100, 50, 204}, 4);

    unsigned long size = 2 * tjBufSize(9, 9, subsampling);
    uint8_t *data = test_allocate(size, 1);
    tjhandle jpeg = tjInitCompress();
    assert_int_equal(
        tjCompress2(jpeg, (uint8_t *)pixels, 9, 0, 9, format, &data, &size, subsampling, 95, flags | TJFLAG_NOREALLOC),
        0);
    tjDestroy(jpeg);
    return (byte_buffer){data, size};
}

TEST(every_kind_of_png_and_jpeg_is_decoded)
{
    check_first_texel(test_png(1, 1, SPNG_COLOR_TYPE_TRUECOLOR, 16, (uint16_t[]){0xff00, 0x8040, 0x10ff}),
                      (uint8_t[]){255, 128, 16, 255}, 1);
    check_first_texel(test_png(1, 1, SPNG_COLOR_TYPE_GRAYSCALE, 8, (uint8_t[]){70}), (uint8_t[]){70, 70, 70, 255}, 0);
    check_first_texel(test_png(1, 1, SPNG_COLOR_TYPE_GRAYSCALE_ALPHA, 8, (uint8_t[]){70, 9}),
                      (uint8_t[]){70, 70, 70, 9}, 0);
    check_first_texel(test_png(1, 1, SPNG_COLOR_TYPE_INDEXED, 8, (uint8_t[]){5}), (uint8_t[]){5, 5, 5, 255}, 0);
    check_first_texel(test_png(1, 1, SPNG_COLOR_TYPE_INDEXED, 8, (uint8_t[]){0}), (uint8_t[]){0, 0, 0, 0}, 0);
    check_first_texel(jpeg_of(TJPF_RGBX, TJSAMP_420, TJFLAG_PROGRESSIVE), (uint8_t[]){200, 100, 50, 255}, 2);
    check_first_texel(jpeg_of(TJPF_CMYK, TJSAMP_444, 0), (uint8_t[]){160, 80, 40, 255}, 2);
    check_first_texel(jpeg_of(TJPF_RGBX, TJSAMP_GRAY, 0), (uint8_t[]){124, 124, 124, 255}, 2);
}

static uint8_t *find_marker(byte_buffer jpeg, uint8_t marker)
{
    uint8_t *at = jpeg.data;
    while (at[0] != 0xff || at[1] != marker)
        at++;
    return at;
}

TEST(stray_bytes_in_a_jpeg_do_no_harm)
{
    const uint8_t markers[] = {0xc0, 0xd9}; // Before its frame, and before its end.
    for (size_t i = 0; i < COUNT_OF(markers); i++) {
        const size_t strays = 40;
        byte_buffer jpeg = jpeg_of(TJPF_RGBX, TJSAMP_444, 0);
        uint8_t *at = find_marker(jpeg, markers[i]);
        memmove(at + strays, at, (size_t)(jpeg.data + jpeg.size - at));
        memset(at, 1, strays);
        check_first_texel((byte_buffer){jpeg.data, jpeg.size + strays}, (uint8_t[]){200, 100, 50, 255}, 2);
    }
}

static long most_memory_kb(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

TEST(a_vast_jpeg_that_is_cut_off_is_not_filled_in)
{
    const long pixels_kb = 4L * 16384 * 16384 / 1024;
    byte_buffer jpeg = jpeg_of(TJPF_RGBX, TJSAMP_444, 0);
    memcpy(find_marker(jpeg, 0xc0) + 5, (uint8_t[]){0x40, 0, 0x40, 0}, 4);
    begin_textured(jpeg);

    long before_kb = most_memory_kb();
    check_file_refused(QL_ERROR_FORMAT, "the JPEG is damaged or cut off");
    assert_true(most_memory_kb() - before_kb < pixels_kb / 2);
}

TEST(samplers_and_transforms_are_read)
{
    begin_textured(two_alphas(255, 255));
    file_set("samplers/0", "{'wrapS':33071,'wrapT':33648,'magFilter':9728,'minFilter':9985}");
    file_set("textures/0/sampler", "0");
    file_set(PBR "/baseColorTexture/extensions/KHR_texture_transform",
             "{'offset':[5,6],'scale':[2,3],'rotation':1.5707963}");
    texture_use use = import_file()->materials[0].textures[SLOT_BASE_COLOR];
    assert_true(use.sampler.wrap_u == WRAP_CLAMP && use.sampler.wrap_v == WRAP_MIRROR);
    assert_true(use.sampler.magnify_nearest && !use.sampler.minify_nearest && use.sampler.mips == MIPS_NEAREST);
    assert_near3(use.u_from_uv1, 0, 3, 5, 1e-6);
    assert_near3(use.v_from_uv1, -2, 0, 6, 1e-6);
}

TEST(higher_uv_sets_take_a_free_place)
{
    begin_textured(two_alphas(255, 255));
    file_set(PRIMITIVE "attributes/TEXCOORD_3", "%u",
             file_add_accessor((float[8]){0.25f, 0.5f}, 32, "'componentType':5126,'count':4,'type':'VEC2'"));
    file_set("materials/0/occlusionTexture", "{'index':0,'extensions':{'KHR_texture_transform':{'texCoord':3}}}");
    const asset_model *model = import_file();
    assert_true(model->materials[0].textures[SLOT_OCCLUSION].uv_set == 1 && model->info.warning_count == 0);
    decoded_corner corner = corner_at(model, 0, 0);
    assert_true(corner.uvs[0].y == 1 && corner.uvs[1].x == 0.25f && corner.uvs[1].y == 0.5f);

    file_set("materials/0/emissiveTexture", "{'index':0,'texCoord':1}");
    model = import_file();
    check_warned(model, "at most two UV sets");
    check_warned(model, "TEXCOORD_1: is missing");
}

static float cutoff_for(const char *mode, float factor, uint8_t first_alpha, uint8_t second_alpha)
{
    begin_textured(two_alphas(first_alpha, second_alpha));
    file_set(PBR "/baseColorFactor", "[1,1,1,%g]", factor);
    file_set("materials/0/alphaMode", "'%s'", mode);
    file_set("materials/0/alphaCutoff", "0.25");
    const asset_model *model = import_file();
    assert_memory_equal(texture_in(model, SLOT_BASE_COLOR)->data, ((uint8_t[]){10, 20, 30}), 3);
    return model->materials[0].blended ? -1 : model->materials[0].alpha_cutoff; // -1 stands for a blend.
}

TEST(alpha_modes_become_opaque_where_nothing_shows_through)
{
    assert_near(cutoff_for("OPAQUE", 1, 0, 255), 0, 0);
    assert_near(cutoff_for("MASK", 1, 0, 255), 0.25, 0);
    assert_near(cutoff_for("MASK", 0, 255, 255), 0.25, 0);
    assert_near(cutoff_for("MASK", 1, 100, 255), 0, 0);
    assert_near(cutoff_for("BLEND", 1, 0, 255), -1, 0);
    assert_near(cutoff_for("BLEND", 0.3f, 255, 255), -1, 0);
    assert_near(cutoff_for("BLEND", 1, 255, 255), 0, 0);

    file_begin();
    file_set("materials/0/alphaMode", "'MASK'");
    file_set(PRIMITIVE "attributes/COLOR_0", "%u",
             file_add_accessor((float[16]){1, 1, 1, 1}, 64, "'componentType':5126,'count':4,'type':'VEC4'"));
    assert_near(import_file()->materials[0].alpha_cutoff, 0.5, 0);
}

static void check_placeholder(const char *uri, const char *warning)
{
    file_set("images/0", "{'uri':'%s'}", uri);
    const asset_model *model = import_file();
    check_warned(model, warning);
    assert_memory_equal(texture_in(model, SLOT_BASE_COLOR)->data, ((uint8_t[]){255, 0, 255, 255}), 4);
}

TEST(a_bad_image_beside_the_file_gives_a_placeholder)
{
    byte_buffer png = two_alphas(255, 255);
    byte_buffer jpeg = jpeg_of(TJPF_RGBX, TJSAMP_444, 0);
    test_write("cut.png", png.data, png.size - 20);
    test_write("cut.jpg", jpeg.data, jpeg.size - 4);
    test_write("lfs.png", "version https://git-lfs.github.com/spec/v1\n", 43);
    test_write("../../outside.png", png.data, png.size);
    begin_textured(png);
    check_placeholder("absent.png", "images[0]: absent.png: no such file");
    check_placeholder("cut.png", "cut.png: the PNG is damaged");
    check_placeholder("cut.jpg", "cut.jpg: the JPEG is damaged");
    check_placeholder("lfs.png", "Git LFS pointer");
    check_placeholder("../../outside.png", "lies outside");
}

TEST(a_bad_image_inside_the_file_is_refused)
{
    byte_buffer png = two_alphas(255, 255);
    begin_textured((byte_buffer){png.data, png.size - 20});
    check_file_refused(QL_ERROR_FORMAT, "images[0]: the PNG is damaged");
    begin_textured(
        test_png(TEXTURE_MAX_SIZE + 1, 1, SPNG_COLOR_TYPE_GRAYSCALE, 8, test_allocate(TEXTURE_MAX_SIZE + 1, 1)));
    check_file_refused(QL_ERROR_LIMIT, "images[0]: the image is 16385 x 1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(factors_and_extensions_are_read),
        cmocka_unit_test(specular_glossiness_replaces_its_fallback),
        cmocka_unit_test(an_image_is_built_once_for_each_kind_in_use),
        cmocka_unit_test(every_kind_of_png_and_jpeg_is_decoded),
        cmocka_unit_test(stray_bytes_in_a_jpeg_do_no_harm),
        cmocka_unit_test(a_vast_jpeg_that_is_cut_off_is_not_filled_in),
        cmocka_unit_test(samplers_and_transforms_are_read),
        cmocka_unit_test(higher_uv_sets_take_a_free_place),
        cmocka_unit_test(alpha_modes_become_opaque_where_nothing_shows_through),
        cmocka_unit_test(a_bad_image_beside_the_file_gives_a_placeholder),
        cmocka_unit_test(a_bad_image_inside_the_file_is_refused),
    };
    return RUN_TESTS(tests);
}
