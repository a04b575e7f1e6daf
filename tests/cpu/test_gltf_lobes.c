// The material extensions that add lobes, and the extras that add relief.
#include "gltf_file.h"

#include <spng.h>

static void begin_with_texture(const char *key, const char *json)
{
    file_begin();
    file_add_texture(test_png(1, 1, SPNG_COLOR_TYPE_TRUECOLOR_ALPHA, 8, (uint8_t[]){10, 20, 30, 40}));
    file_set(key, "%s", json);
}

TEST(lobes_and_their_textures_are_read)
{
    begin_with_texture("materials/0/extensions",
                       "{'KHR_materials_clearcoat':{'clearcoatFactor':2,'clearcoatRoughnessFactor':0.25,"
                       "'clearcoatTexture':{'index':0},'clearcoatRoughnessTexture':{'index':0},"
                       "'clearcoatNormalTexture':{'index':0,'scale':3}},"
                       "'KHR_materials_sheen':{'sheenColorFactor':[1,0.5,0],'sheenRoughnessFactor':0.75,"
                       "'sheenColorTexture':{'index':0},'sheenRoughnessTexture':{'index':0}},"
                       "'KHR_materials_anisotropy':{'anisotropyStrength':0.5,'anisotropyRotation':1.5707963,"
                       "'anisotropyTexture':{'index':0}},"
                       "'KHR_materials_iridescence':{'iridescenceFactor':0.125,'iridescenceIor':2,"
                       "'iridescenceThicknessMinimum':50,'iridescenceThicknessMaximum':700,"
                       "'iridescenceTexture':{'index':0},'iridescenceThicknessTexture':{'index':0}},"
                       "'KHR_materials_diffuse_transmission':{'diffuseTransmissionFactor':0.375,"
                       "'diffuseTransmissionColorFactor':[0,1,0.5],'diffuseTransmissionTexture':{'index':0},"
                       "'diffuseTransmissionColorTexture':{'index':0}}}");
    const asset_model *model = import_file();
    material_lobes lobes = model->materials->lobes;
    assert_true(lobes.coat == 1 && lobes.coat_roughness == 0.25f && lobes.coat_normal_scale == 3);
    assert_true(lobes.sheen_roughness == 0.75f && lobes.anisotropy == 0.5f && lobes.grain.y > 0.999f);
    assert_true(lobes.iridescence == 0.125f && lobes.film_ior == 2 && lobes.film_nm.x == 50 && lobes.film_nm.y == 700);
    assert_true(lobes.translucency == 0.375f);
    assert_near3(lobes.sheen_color, 1, 0.5f, 0, 0);
    assert_near3(lobes.translucent_color, 0, 1, 0.5f, 0);

    for (texture_slot slot = SLOT_COAT; slot <= SLOT_TRANSLUCENT_COLOR; slot++) {
        const texture_use *use = &model->materials->textures[slot];
        bool is_color = slot == SLOT_SHEEN_COLOR || slot == SLOT_TRANSLUCENT_COLOR;
        assert_true(use->present);
        assert_int_equal(model->textures[use->texture].format, is_color ? TEXTURE_RGBA8_SRGB : TEXTURE_RGBA8_LINEAR);
    }
}

TEST(anisotropy_gets_tangents_without_a_texture)
{
    begin_with_texture("materials/0/extensions/KHR_materials_anisotropy/anisotropyStrength", "1");
    assert_near3(glms_vec3(corner_at(import_file(), 0, 0).tangent), 1, 0, 0, 0.02f);
}

TEST(an_unlit_material_drops_its_fallback)
{
    begin_with_texture("materials/0",
                       "{'extensions':{'KHR_materials_unlit':{}},'emissiveFactor':[1,1,1],"
                       "'normalTexture':{'index':0},'pbrMetallicRoughness':{'baseColorTexture':{'index':0}}}");
    const asset_material *material = import_file()->materials;
    assert_true(material->unlit && material->emission.x == 0);
    assert_true(material->textures[SLOT_BASE_COLOR].present && !material->textures[SLOT_NORMAL].present);
}

TEST(a_height_map_lies_as_the_normal_map_does)
{
    begin_with_texture("materials/0/extras", "{' Qianli_Height_Texture':'0','qianli_height_m':0.25}");
    file_set("materials/0/normalTexture", "{'index':0,'extensions':{'KHR_texture_transform':{'scale':[4,4]}}}");
    const asset_model *model = import_file();
    const texture_use *use = &model->materials->textures[SLOT_HEIGHT];
    assert_true(model->materials->lobes.relief_m == 0.25f && use->present && use->u_from_uv1.x == 4);
    assert_int_equal(model->info.warning_count, 0);
}

TEST(wrong_height_extras_are_refused)
{
    const char *const cases[][2] = {
        {"{'qianli_height_texture':0}", "needs both"},
        {"{'qianli_height_texture':1,'qianli_height_m':1}", "qianli_height_texture that is not"},
        {"{'qianli_height_texture':0,'qianli_height_m':-1}", "qianli_height_m that is not"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        begin_with_texture("materials/0/extras", cases[i][0]);
        check_file_refused(QL_ERROR_FORMAT, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lobes_and_their_textures_are_read),
        cmocka_unit_test(anisotropy_gets_tangents_without_a_texture),
        cmocka_unit_test(an_unlit_material_drops_its_fallback),
        cmocka_unit_test(a_height_map_lies_as_the_normal_map_does),
        cmocka_unit_test(wrong_height_extras_are_refused),
    };
    return RUN_TESTS(tests);
}
