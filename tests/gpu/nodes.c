// A model's nodes, lights, cameras, variants and triangles, and what of them outlasts a reload.
#include "model_files.h"
#include "props.h"
#include "shot.h"

#include <stdio.h>
#include <string.h>

// A floor, and a hinge 2 m above it. The hinge holds a mirrored door, 3 m along its x, with a lamp and a camera.
static const char *const gate_nodes =
    "{'name': 'Floor', 'mesh': 0, 'scale': [9, 0, 9]},"
    "{'name': 'Hinge', 'translation': [1, 2, 0], 'children': [2], 'extras': {'speed': 0.1, 'keys': [7, '\\u95e8']}},"
    "{'name': 'Door', 'mesh': 1, 'translation': [3, 0, 0], 'scale': [1, 1, -1], 'children': [3]},"
    "{'name': 'Lamp', 'translation': [0, 1, 0], 'camera': 0, 'extensions': {'KHR_lights_punctual': {'light': 0}}},"
    "{'name': 'Spare'}";

// The same with the hinge first, and twice as high.
static const char *const new_gate_nodes = "{'name': 'Hinge', 'translation': [1, 4, 0], 'children': [2]},"
                                          "{'name': 'Floor', 'mesh': 0, 'scale': [9, 0, 9]},"
                                          "{'name': 'Door', 'mesh': 1, 'translation': [3, 1, 0]}";

static const char *write_gate(const char *nodes)
{
    const size_t size = 4096;
    char *text = scratch(size, 1);
    snprintf(
        text, size,
        "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0, 1], 'extras': {'gravity': 9.81}}], 'nodes': [%s],"
        "'extensionsUsed': ['KHR_materials_variants'],"
        "'extensions': {'KHR_lights_punctual': {'lights': [{'name': 'Bulb', 'type': 'point', 'intensity': 9}]},"
        "  'KHR_materials_variants': {'variants': [{'name': 'Plain'}, {'name': 'Striped'}]}},"
        "'cameras': [{'type': 'perspective', 'perspective': {'yfov': 1, 'znear': 0.1}}],"
        "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'mode': 5, 'material': 0}]},"
        "  {'extras': {'solid': true}, 'primitives': [{'attributes': {'POSITION': 0, 'TEXCOORD_0': 1}, 'mode': 5,"
        "   'material': 1, 'extensions': {'KHR_materials_variants': {'mappings': [{'material': 2, 'variants': "
        "[1]}]}}}]}],"
        "'materials': [{'name': 'Stone', 'extras': {'step': 'hard'}, 'pbrMetallicRoughness': {'metallicFactor': 0}},"
        "  {'name': 'Blue', 'pbrMetallicRoughness': {'metallicFactor': 0, 'baseColorFactor': [0, 0, 1, 1]}},"
        "  {'name': 'Stripes', 'pbrMetallicRoughness': {'metallicFactor': 0, 'baseColorTexture': {'index': 0,"
        "   'extensions': {'KHR_texture_transform': {'offset': [0.5, 0]}}}}}],"
        "'textures': [{'source': 0}], 'images': [{'uri': 'gate.png'}], %s}",
        nodes, square_buffers);
    write_stripes("gate.png", 2);
    write_text("gate.gltf", with_double_quotes(text));
    return test_path("gate.gltf");
}

static ql_model load_gate(void)
{
    ql_error error = {0};
    ql_model model = ql_model_load(renderer, write_gate(gate_nodes), &error);
    expect_success(model.id != 0, &error);
    return model;
}

static ql_object place(ql_model model, vector position)
{
    return ql_object_create(world, &(ql_object_desc){.model = model, .transform.position = position});
}

static ql_hit hit_from_above(double x, double z)
{
    ql_hit hit;
    ql_world_cast(world, &(ql_cast_desc){.ray = {{x, 50, z}, {0, -1, 0}}}, &hit);
    return hit;
}

static const ql_transform swung = {{1, 2, 0}, {0, 0.70710678f, 0, 0.70710678f}};

TEST(nodes_are_described_with_their_extras)
{
    ql_model model = load_gate();
    const ql_model_info *info = ql_model_describe(renderer, model);
    const ql_model_node *door = &info->nodes[ql_model_find_node(renderer, model, "Door")];
    assert_string_equal(info->nodes[door->parent].extras, "{\"speed\":0.1,\"keys\":[7,\"\xe9\x97\xa8\"]}");
    assert_string_equal(door->extras, "");
    assert_string_equal(door->mesh_extras, "{\"solid\":true}");
    assert_string_equal(info->extras, "{\"gravity\":9.81}");
    assert_string_equal(info->materials[0].extras, "{\"step\":\"hard\"}");
    assert_string_equal(info->lights[0].name, "Bulb");
    assert_string_equal(info->variants[1], "Striped");
    assert_true(door->transform.scale.z == -1 && door->model_transform.position.x == 4 && door->has_mesh);
    assert_true(info->lights[0].node == 3 && info->cameras[0].node == 3 && info->warning_count == 0);
    assert_true(ql_model_find_node(renderer, model, "Spare") == QL_NO_NODE && !info->nodes[4].is_in_scene);
}

TEST(nodes_move_and_hide_in_one_object_with_all_that_they_hold)
{
    ql_model model = load_gate();
    ql_object gate = place(model, (vector){5, 0, 0});
    ql_object other = place(model, (vector){1e5, 0, 0});
    ql_object knob = add_floor(lambert(1), (vector){0, 0.5, 0}, 0.25);
    ql_object_attach(world, knob, gate, ql_object_find_node(world, gate, "Door"), QL_KEEP_LOCAL);
    ql_object_set_node_transform(world, gate, 1, &swung);
    ql_object_set_position(world, gate, (vector){0});
    assert_true(hit_from_above(1.7, -3).node == 2 && hit_from_above(4.7, 0).node == 0);
    assert_true(hit_from_above(1e5 + 4, 0).node == 2 && ql_object_node_transform(world, other, 1).rotation.w == 1);
    assert_int_equal(hit_from_above(1, -3).object.id, knob.id);

    ql_camera camera = ql_object_camera(world, gate, 0);
    vector lamp = ql_object_node_world_transform(world, gate, 3).position;
    expect_at_most("lamp's node, metres", length(subtract(lamp, (vector){1, 3, -3})), 1e-5);
    expect_at_most("camera", length(subtract(camera.position, lamp)), 1e-5);
    expect_at_most("its aim", length(subtract(rotated(camera.rotation, (vector){0, 0, -1}), (vector){1, 0, 0})), 1e-5);

    // The lamp is 1 m above the door, and gives 9 / (1 + 0.7²)^1.5 lux at this point of it.
    ql_view *view = add_view(1, 1, (vector){1.7, 9, -3.001}, (vector){1.7, 2, -3});
    ql_light_desc bulb = ql_model_describe(renderer, model)->lights[0].light;
    bulb.intensity *= 2;
    ql_light_update(world, ql_object_light(world, gate, 0), &bulb);
    shot lit = shoot(view, QL_AOV_RADIANCE);
    expect_at_most("lit door, error", error_from(&lit, 2, 2 * 9 / pow(1.49, 1.5) / M_PI), 0.08);

    ql_object_set_node_hidden(world, gate, 1, true);
    assert_true(hit_from_above(1, -3).point.y < 0.01 && ql_object_is_hidden(world, knob));
    assert_true(ql_object_is_node_hidden(world, gate, 3) && !ql_object_is_node_hidden(world, gate, 0));
    lit = shoot(view, QL_AOV_RADIANCE);
    expect_at_most("floor, with the lamp hidden", mean_of(&lit, 2), 1e-6);

    ql_object_set_node_hidden(world, gate, 1, false);
    ql_object_set_node_transform(world, gate, 1, NULL);
    ql_object_set_node_transform(world, gate, 0, &(ql_transform){{0, -1, 0}, .scale = {20, 0, 20}});
    assert_true(hit_from_above(4, 0).object.id == knob.id && hit_from_above(4.7, 0).node == 2);
    expect_at_most("flat floor, moved", fabs(hit_from_above(-15, 0).point.y + 1), 1e-6);
}

static vector door_color(double x)
{
    shot albedo = shoot(add_view(1, 1, (vector){x, 2.1, 0.001}, (vector){x, 2, 0}), QL_AOV_ALBEDO);
    return vector_at(&albedo, 0);
}

TEST(nodes_take_variants_and_edits_of_their_materials)
{
    ql_model model = load_gate();
    ql_object gate = place(model, (vector){0});
    expect_at_least("blue by default", door_color(3.5).z, 0.99);
    ql_object_set_variant(world, gate, "Striped");
    expect_at_least("green stripe", door_color(3.5).y, 0.95);
    expect_at_least("red stripe", door_color(4.5).x, 0.95);

    ql_material stripes = ql_model_find_material(renderer, model, "Stripes");
    assert_int_equal(hit_from_above(4, 0).material.id, stripes.id);
    ql_material_desc desc = ql_material_describe(renderer, stripes);
    desc.base_color.g = 0.5f;
    assert_true(ql_material_update(renderer, stripes, &desc, NULL));
    expect_at_most("dimmed, where it was", fabs(door_color(3.5).y - 0.5), 0.03);

    ql_object_set_variant(world, gate, "Plain");
    assert_int_equal(hit_from_above(4, 0).material.id, ql_model_material(renderer, model, 1).id);
}

TEST(nodes_keep_their_edits_by_name_through_a_reload)
{
    ql_model model = ql_model_load_with(renderer, write_gate(gate_nodes), &(ql_load_desc){.background = true}, NULL);
    ql_object gate = place(model, (vector){0});
    ql_object_set_variant(world, gate, "Striped");
    assert_true(ql_model_wait(renderer, model, NULL));
    ql_object second = place(model, (vector){0, 0, 20});
    ql_object_attach(world, second, gate, 1, QL_KEEP_WORLD);
    ql_object_set_node_transform(world, gate, 1, &swung);
    ql_object_set_node_hidden(world, gate, 0, true);
    ql_object_set_node_hidden(world, gate, 3, true);

    write_gate(new_gate_nodes);
    ql_model_reload(renderer, model);
    assert_true(ql_model_wait(renderer, model, NULL));
    ql_hit door = hit_from_above(1, -3);
    assert_true(fabs(door.point.y - 3) < 1e-5 && hit_from_above(-5, 0).object.id == 0);
    assert_int_equal(door.material.id, ql_model_find_material(renderer, model, "Stripes").id);

    ql_object_set_node_transform(world, gate, ql_object_find_node(world, gate, "Hinge"), NULL);
    vector carried = ql_object_world_transform(world, second).position;
    expect_at_most("attached, metres", length(subtract(carried, (vector){0, 2, 20})), 1e-5);
}

static vector corner_of(const ql_triangles *copy, size_t index)
{
    ql_vec3 at = copy->positions[copy->indices[index]];
    return (vector){at.x, at.y, at.z};
}

// Their area toward +Y.
static double upward_area(const ql_triangles *copy)
{
    double area = 0;
    for (size_t i = 0; i < 3 * (size_t)copy->triangle_count; i += 3) {
        vector first = corner_of(copy, i);
        area += cross(subtract(corner_of(copy, i + 1), first), subtract(corner_of(copy, i + 2), first)).y / 2;
    }
    return area;
}

TEST(nodes_give_welded_triangles)
{
    ql_model model = load_gate();
    ql_triangles copy;
    assert_true(ql_model_triangles(renderer, model, QL_NO_NODE, &copy, NULL));
    assert_true(copy.vertex_count == 8 && copy.triangle_count == 4 && upward_area(&copy) == 18 * 18 + 4);
    ql_triangles_free(&copy);

    assert_true(ql_model_triangles(renderer, model, 1, &copy, NULL));
    assert_true(copy.triangle_count == 2 && copy.materials[1] == 1 && upward_area(&copy) == 4);
    assert_true(copy.positions[0].y == 0 && fabsf(copy.positions[0].x - 3) == 1);
    ql_triangles_free(&copy);

    // Euler's formula holds only if every seam is closed.
    for (ql_shape_kind kind = QL_SHAPE_BOX; kind <= QL_SHAPE_TORUS; kind++) {
        ql_mesh mesh = ql_mesh_create_shape(renderer, &(ql_shape_desc){kind, .segments = 22}, NULL);
        assert_true(ql_mesh_triangles(renderer, mesh, &copy, NULL));
        if (kind != QL_SHAPE_PLANE)
            assert_int_equal(copy.vertex_count - copy.triangle_count / 2, kind == QL_SHAPE_TORUS ? 0 : 2);
        ql_triangles_free(&copy);
    }
}

TEST(nodes_name_what_is_wrong_with_a_call)
{
    ql_model model = load_gate();
    ql_object gate = place(model, (vector){0});
    ql_object_set_node_hidden(world, gate, ql_object_find_node(world, gate, "Window"), true);
    expect_fault("its name was not found");
    ql_object_node_world_transform(world, gate, 4);
    expect_fault("no such node");
    ql_object_set_node_transform(world, gate, 1, &(ql_transform){.scale.x = NAN});
    expect_fault("NaN");
    ql_object_attach(world, gate, gate, 1, QL_KEEP_LOCAL);
    expect_fault("ql_object_attach: that would make a cycle");
    ql_object_attach(world, gate, add_floor(lambert(1), (vector){0}, 1), 0, QL_KEEP_LOCAL);
    expect_fault("not a model");
    ql_object_set_variant(world, gate, "Gold");
    expect_fault("\"Gold\"");
    ql_light_destroy(world, ql_object_light(world, gate, 0));
    expect_fault("belongs to an object");
    ql_object_light(world, gate, 1);
    expect_fault("no such light");
    ql_material_destroy(renderer, ql_model_material(renderer, model, 0));
    expect_fault("belongs to a model");

    ql_error error;
    ql_triangles copy;
    assert_false(ql_model_triangles(renderer, model, 99, &copy, &error));
    assert_non_null(strstr(error.message, "no node 99"));
}
