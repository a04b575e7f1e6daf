// The node tree, instances, cameras and lights.
#include "gltf_file.h"

#define QUARTER_TURN_ABOUT_Y "[0,0.70710678,0,0.70710678]"

static float3 placed(const model_part *part, ql_point point)
{
    return point_offset(affine_apply(&part->model_from_mesh, point), (ql_point){0});
}

TEST(transforms_compose_down_the_tree)
{
    file_begin();
    file_set("nodes/1", "{'children':[0],'translation':[10,0,0],'rotation':" QUARTER_TURN_ABOUT_Y ",'scale':[2,2,-2]}");
    file_set("nodes/0/matrix", "[1,0,0,0, 1,1,0,0, 0,0,1,0, 0,0,3,1]");
    file_set("scenes/0/nodes", "[1]");
    const asset_model *model = import_file();
    assert_near3(placed(&model->parts[0], (ql_point){1, 1, 0}), 4, 2, -4, 1e-5);
    assert_near(model->info.bounds.min.z, -4, 1e-5);

    file_set("nodes/1", "{'children':[0],'translation':[6378137.001,0,0]}");
    assert_near(import_file()->parts[0].model_from_mesh.translation.x, 6378137.001, 1e-9);

    file_set("nodes/1/scale", "[0,0,0]");
    assert_int_equal(import_file()->info.instance_count, 0);
}

TEST(the_default_scene_is_chosen)
{
    file_begin();
    file_set("nodes", "[{'mesh':0},{'mesh':0}]");
    file_set("scenes", "[{'nodes':[1]},{'nodes':[0]}]");
    assert_int_equal(import_file()->parts[0].node, 1);
    file_set("scene", "1");
    assert_int_equal(import_file()->parts[0].node, 0);
    file_set("scene", "null");
    file_set("scenes", "null");
    assert_int_equal(import_file()->info.instance_count, 2);
}

TEST(a_deep_tree_needs_no_stack)
{
    const int depth = 50000;
    file_begin();
    for (int i = 1; i <= depth; i++)
        file_set("nodes/999999", "{'children':[%d],'translation':[1,0,0]}", i - 1);
    file_set("scenes/0/nodes", "[%d]", depth);
    assert_near(import_file()->info.bounds.min.x, depth, 0);
}

TEST(gpu_instances_lie_inside_their_node)
{
    file_begin();
    file_add_accessor((float[]){0, 0, 0, 0, 5, 0}, 24, "'componentType':5126,'count':2,'type':'VEC3'");
    file_add_accessor((float[]){0, 0, 0, 1, 0, 0, 1, 0}, 32, "'componentType':5126,'count':2,'type':'VEC4'");
    file_add_accessor((float[]){1, 1, 1, 3, 1, 1}, 24, "'componentType':5126,'count':2,'type':'VEC3'");
    file_set("nodes/0/extensions/EXT_mesh_gpu_instancing/attributes", "{'TRANSLATION':4,'ROTATION':5,'SCALE':6}");
    file_set("nodes/0/scale", "[2,2,2]");
    const asset_model *model = import_file();
    assert_true(model->info.instance_count == 2 && model->info.mesh_count == 1);
    assert_near3(placed(&model->parts[0], (ql_point){1, 0, 0}), 2, 0, 0, 1e-5);
    assert_near3(placed(&model->parts[1], (ql_point){1, 0, 0}), -6, 10, 0, 1e-5);

    file_set("accessors/6/count", "1");
    check_file_refused(QL_ERROR_FORMAT, "attributes.SCALE: has 1 elements");
    file_set("accessors/6", "{'componentType':5126,'count':4000000000,'type':'VEC3'}");
    file_set("nodes/0/extensions/EXT_mesh_gpu_instancing/attributes", "{'SCALE':6}");
    check_file_refused(QL_ERROR_LIMIT, "nodes[0]: the model would need");
}

TEST(cameras_lose_their_scale)
{
    file_begin();
    file_set("cameras/0",
             "{'name':'top\\u001b[2J','type':'orthographic','orthographic':{'xmag':9,'ymag':3,'znear':0}}");
    file_set("cameras/1", "{'name':'千里','type':'perspective','perspective':{'yfov':1,'znear':0.25}}");
    file_set("nodes/1",
             "{'name':'eye','camera':1,'translation':[1,2,3],'scale':[4,5,6],'rotation':" QUARTER_TURN_ABOUT_Y "}");
    file_set("nodes/2", "{'camera':0}");
    file_set("scenes/0/nodes", "[0,1,2]");
    const ql_model_info *info = &import_file()->info;
    assert_int_equal(info->camera_count, 2);

    const ql_camera *eye = &info->cameras[0].camera;
    assert_string_equal(info->cameras[0].name, "千里");
    assert_string_equal(info->cameras[0].node_name, "eye");
    assert_near(eye->fov_degrees, 57.2958, 1e-3);
    assert_true(eye->near_m == 0.25f && eye->ortho_height_m == 0 && eye->position.z == 3);
    assert_near3(rotation_matrix(eye->rotation).col[2], 1, 0, 0, 1e-5);
    assert_near3(rotation_matrix(eye->rotation).col[1], 0, 1, 0, 1e-5);

    assert_string_equal(info->cameras[1].name, "top?[2J");
    assert_near(info->cameras[1].camera.ortho_height_m, 6, 0);
}

TEST(lights_keep_their_units)
{
    file_begin();
    file_set("extensions/KHR_lights_punctual/lights",
             "[{'type':'directional','intensity':90000},{'type':'point','color':[1,0.5,0],'range':7},"
             "{'type':'spot','intensity':20,'spot':{'innerConeAngle':0.5}},{'type':'point','intensity':0}]");
    for (int i = 0; i < 4; i++)
        file_set("nodes/9",
                 "{'extensions':{'KHR_lights_punctual':{'light':%d}},'translation':[0,4,0],"
                 "'scale':[3,3,3],'rotation':" QUARTER_TURN_ABOUT_Y "}",
                 i);
    file_set("scenes/0/nodes", "[0,1,2,3,4]");
    const asset_model *model = import_file();
    assert_int_equal(model->info.light_count, 3);

    const ql_light_desc lights[] = {model->info.lights[0].light, model->info.lights[1].light,
                                    model->info.lights[2].light};
    assert_true(lights[0].kind == QL_LIGHT_SUN && lights[0].intensity == 90000 && lights[0].color.b == 1);
    assert_near(lights[0].direction.x, -1, 1e-6);
    assert_true(lights[1].kind == QL_LIGHT_POINT && lights[1].intensity == 1 && lights[1].range_m == 7);
    assert_true(lights[1].color.g == 0.5f && lights[1].position.y == 4);
    assert_true(lights[2].kind == QL_LIGHT_SPOT && lights[2].range_m == 0);
    assert_near(lights[2].inner_cone_degrees, 28.648, 1e-3);
    assert_near(lights[2].outer_cone_degrees, 45, 1e-4);
}

TEST(what_is_ignored_is_warned_of)
{
    file_begin();
    file_set("extensionsUsed", "['KHR_texture_transform','ACME_\\n\\u009b']");
    const asset_model *model = import_file();
    assert_true(model->info.warning_count == 1 && model->info.extension_count == 2);
    assert_string_equal(model->info.extensions[1], "ACME_???");
    check_warned(model, "ACME_??? is not supported");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(transforms_compose_down_the_tree), cmocka_unit_test(the_default_scene_is_chosen),
        cmocka_unit_test(a_deep_tree_needs_no_stack),       cmocka_unit_test(gpu_instances_lie_inside_their_node),
        cmocka_unit_test(cameras_lose_their_scale),         cmocka_unit_test(lights_keep_their_units),
        cmocka_unit_test(what_is_ignored_is_warned_of),
    };
    return RUN_TESTS(tests);
}
