// Shadows and lights' sizes in a file's extras.
#include "gltf_file.h"

static void begin_with_light(const char *type, const char *of_node, const char *of_light)
{
    file_begin();
    file_set("extensions/KHR_lights_punctual/lights", "[{'type':'%s','extras':%s}]", type, of_light);
    file_set("nodes/0", "{'name':'Lamp','extensions':{'KHR_lights_punctual':{'light':0}},'extras':%s}", of_node);
}

TEST(a_node_overrides_its_mesh)
{
    file_begin();
    shadow_use plain = import_file()->parts[0].shadows;
    assert_true(plain.casts && plain.receives);

    file_set("meshes/0/extras", "{'qianli_cast_shadow':false,'qianli_receive_shadow':0}");
    file_set("nodes/1", "{'mesh':0,'extras':{' Qianli_Cast_Shadow':'True'}}");
    file_set("scenes/0/nodes", "[0,1]");
    const asset_model *model = import_file();
    assert_true(!model->parts[0].shadows.casts && !model->parts[0].shadows.receives);
    assert_true(model->parts[1].shadows.casts && !model->parts[1].shadows.receives);
    assert_int_equal(model->info.warning_count, 0);
}

TEST(lights_take_a_radius_and_may_cast_none)
{
    begin_with_light("point", "{}", "{}");
    ql_light_desc light = import_file()->info.lights[0].light;
    assert_true(light.source_radius_m == 0 && !light.no_shadow);

    begin_with_light("point", "{'qianli_cast_shadow':false}", "{'qianli_radius_m':0.25}");
    light = import_file()->info.lights[0].light;
    assert_true(light.source_radius_m == 0.25f && light.no_shadow);

    begin_with_light("point", "{'qianli_radius_m':0}", "{'qianli_radius_m':0.25}");
    assert_true(import_file()->info.lights[0].light.source_radius_m == QL_NONE);

    begin_with_light("directional", "{'qianli_radius_degrees':' 2.5 '}", "{}");
    assert_true(import_file()->info.lights[0].light.source_radius_degrees == 2.5f);

    begin_with_light("point", "{}", "{'qianli_radius':1}");
    check_warned(import_file(), "has the extra \"qianli_radius\"");
}

TEST(bad_values_name_their_node)
{
    static const char *const cases[][3] = {
        {"point", "{'qianli_radius_m':-1}", "has a qianli_radius_m that is not a number"},
        {"point", "{'qianli_radius_m':'0,5'}", "has a qianli_radius_m that is not a number"},
        {"point", "{'qianli_radius_degrees':1}", "is a point or spot light"},
        {"point", "{'qianli_cast_shadow':'soft'}", "has a qianli_cast_shadow that is not true or false"},
        {"directional", "{'qianli_radius_m':1}", "is a directional light"},
        {"directional", "{'qianli_radius_degrees':46}",
         "has a qianli_radius_degrees that is not a number from 0 to 45"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char message[128];
        snprintf(message, sizeof message, "nodes[0]: \"Lamp\" %s", cases[i][2]);
        begin_with_light(cases[i][0], cases[i][1], "{}");
        check_file_refused(QL_ERROR_FORMAT, message);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_node_overrides_its_mesh),
        cmocka_unit_test(lights_take_a_radius_and_may_cast_none),
        cmocka_unit_test(bad_values_name_their_node),
    };
    return RUN_TESTS(tests);
}
