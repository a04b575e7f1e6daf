// Cells and portals in a file's extras.
#include "gltf_file.h"

static float volume_of(const zone_source *zone)
{
    return 8 * fabsf(glms_mat3_det(zone->parent_from_cube.linear));
}

TEST(an_empty_is_a_cube_of_two_metres)
{
    file_begin();
    file_set("nodes/1", "{'children':[0],'translation':[5,0,0],'scale':[1,2,3],'extras':{'Qianli':' Cell '}}");
    file_set("scenes/0/nodes", "[1]");
    const asset_model *model = import_file();
    assert_true(model->info.cell_count == 1 && model->info.portal_count == 0 && model->info.instance_count == 1);
    assert_near(volume_of(&model->zones[0]), 48, 1e-4);
    assert_near(model->zones[0].parent_from_cube.translation.x, 5, 0);
}

TEST(a_portals_mesh_gives_its_shape_and_is_not_drawn)
{
    file_begin();
    file_set("nodes/0", "{'name':'Door','mesh':0,'rotation':[0,0.70710678,0,0.70710678],'scale':[1,2,1]}");
    file_set("meshes/0/extras", "{'qianli':'portal'}");
    const asset_model *model = import_file();
    assert_true(model->info.portal_count == 1 && model->info.instance_count == 0 && !model->info.portals[0].closed);
    assert_string_equal(model->info.portals[0].name, "Door");
    const float3 *axes = model->zones[0].parent_from_cube.linear.col;
    assert_near3(glms_vec3_abs(glms_vec3_cross(axes[0], axes[1])), 0.5f, 0, 0, 1e-5);

    const char *const closed[] = {"false", "0", "0.0", "'False'"};
    for (size_t i = 0; i < COUNT_OF(closed); i++) {
        file_set("nodes/0/extras/qianli_open", "%s", closed[i]);
        assert_true(import_file()->info.portals[0].closed);
    }
}

static void set_cell_corners(const float3 *corners)
{
    uint32_t accessor = file_add_accessor(corners, 8 * sizeof *corners, "'componentType':5126,'type':'VEC3','count':8");
    file_set("meshes/0/primitives/0", "{'attributes':{'POSITION':%u}}", accessor);
    file_set("nodes/0", "{'name':'Hall','mesh':0,'extras':{'qianli':'cell'}}");
}

TEST(a_cells_mesh_is_a_box_at_any_angle)
{
    static const uint32_t order[8] = {3, 0, 7, 5, 6, 1, 2, 4};
    mat3s turn = rotation_matrix((ql_quat){0.1f, 0.5f, 0.2f, 0.8f});
    float3 corners[8];
    for (uint32_t i = 0; i < 8; i++)
        corners[order[i]] = glms_mat3_mulv(turn, (float3){{i & 1U ? 2 : 0, i & 2U ? 3 : 0, i & 4U ? 5 : 0}});
    file_begin();
    set_cell_corners(corners);
    assert_near(volume_of(&import_file()->zones[0]), 30, 1e-3);

    corners[2].x += 0.5f;
    set_cell_corners(corners);
    check_file_refused(QL_ERROR_FORMAT, "nodes[0]: \"Hall\" is a cell, so its mesh must be a box");
}

TEST(bad_extras_name_their_node)
{
    static const char *const cases[][2] = {
        {"'extras':{'qianli':'room'}", "has the extra qianli, which must be"},
        {"'extras':{'qianli':1}", "has the extra qianli, which must be"},
        {"'extras':{'qianli_open':true}", "has the extra qianli_open, but"},
        {"'extras':{'qianli':'portal','qianli_open':'ajar'}", "has a qianli_open that is not"},
        {"'extras':{'qianli':'portal'},'scale':[0,1,0]", "is a portal with no area"},
        {"'extras':{'qianli':'cell'},'scale':[1,1,0]", "is a cell with no volume"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char message[128];
        snprintf(message, sizeof message, "nodes[0]: \"Hall\" %s", cases[i][1]);
        file_begin();
        file_set("nodes/0", "{'name':'Hall',%s}", cases[i][0]);
        check_file_refused(QL_ERROR_FORMAT, message);
    }
}

TEST(other_extras_are_left_alone)
{
    file_begin();
    file_set("nodes/0/extras", "['qianli']");
    file_set("meshes/0/extras", "{'cell':true}");
    assert_int_equal(import_file()->info.warning_count, 0);

    file_set("nodes/0/extras", "{'qianli_cell':true}");
    const asset_model *model = import_file();
    check_warned(model, "has the extra \"qianli_cell\"");
    assert_int_equal(model->info.instance_count, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_is_a_cube_of_two_metres),
        cmocka_unit_test(a_portals_mesh_gives_its_shape_and_is_not_drawn),
        cmocka_unit_test(a_cells_mesh_is_a_box_at_any_angle),
        cmocka_unit_test(bad_extras_name_their_node),
        cmocka_unit_test(other_extras_are_left_alone),
    };
    return RUN_TESTS(tests);
}
