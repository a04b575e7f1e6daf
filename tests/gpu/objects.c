// Objects: hiding, layers, tints, parents, and calls in bulk.
#include "roof.h"

TEST(objects_hide_with_their_shadows_and_their_children)
{
    ql_object roof = add_roof_over_floor();
    ql_view *view = add_roof_view();
    expect_roof(view, true, true);
    ql_object_set_hidden(world, roof, true);
    expect_roof(view, false, false);
    ql_object_set_hidden(world, roof, false);
    expect_roof(view, true, true);

    ql_object group = ql_object_create(world, &(ql_object_desc){.empty = true, .hidden = true});
    ql_object_set_parent(world, roof, group, QL_KEEP_WORLD);
    assert_true(ql_object_is_hidden(world, roof));
    expect_roof(view, false, false);
    ql_object_set_hidden(world, group, false);
    expect_roof(view, true, true);

    ql_object_set_hidden(world, roof, true);
    ql_object_set_hidden(world, group, true);
    ql_object_set_hidden(world, group, false);
    expect_roof(view, false, false);
}

TEST(objects_that_are_shown_again_have_no_velocity)
{
    ql_object floor = add_floor(lambert(0.5f), (vector){3, 0, 0}, 20);
    ql_view *view = add_plan_view(8, 8, 10);
    ql_object_set_hidden(world, floor, true);
    draw_frames(1);
    ql_object_set_position(world, floor, (vector){0});
    ql_object_set_hidden(world, floor, false);
    shot velocity = shoot(view, QL_AOV_VELOCITY);
    expect_at_most("shown, pixels", fabs(mean_of(&velocity, 0)), 1e-3);

    ql_object_set_position(world, floor, (vector){2, 0, 0});
    velocity = shoot(view, QL_AOV_VELOCITY);
    expect_at_most("then moved, error", fabs(mean_of(&velocity, 0) - 2), 1e-2);
}

TEST(objects_are_drawn_and_cast_by_each_views_own_layers)
{
    ql_object roof = add_roof_over_floor();
    ql_view *whole = add_roof_view();
    ql_view *masked = add_roof_view();
    ql_view_set_layers(masked, 1, 1);
    expect_roof(masked, true, true);

    ql_object_set_layers(world, roof, 1U << 31);
    expect_roof(masked, false, false);
    expect_roof(whole, true, true);
    ql_view_set_layers(masked, 1, QL_ALL_LAYERS);
    expect_roof(masked, false, true);
    ql_view_set_layers(masked, QL_ALL_LAYERS, 1);
    expect_roof(masked, true, false);
    ql_object_set_layers(world, roof, 0);
    expect_roof(whole, false, false);
}

TEST(objects_take_a_tint_and_a_glow_in_both_pipelines_and_in_layers)
{
    add_sun((vector){0, 1, 0}, (float)M_PI);
    ql_material blend =
        make_material((ql_material_desc){.base_color = {0.5f, 0.5f, 0.5f, 0.5f}, .specular = QL_NONE, .blended = true});
    ql_material grey = lambert(0.5f);
    add_floor(grey, (vector){-4, 0, 0}, 4);
    ql_object tinted = add_floor(grey, (vector){4, 0, 0}, 4);
    ql_object_set_tint(world, tinted, (ql_rgb){1.5f, 0.5f, 0});
    ql_object_set_emission(world, tinted, (ql_rgb){0, 0, 2});
    ql_view *view = add_plan_view(4, 4, 10);

    for (int i = 0; i < 3; i++) {
        set("pipeline", i == 1 ? "forward" : "deferred");
        ql_object_set_material(world, tinted, i == 2 ? blend : grey);
        shot picture = shoot(view, QL_AOV_RADIANCE);
        vector expected = scaled((vector){0.75, 0.25, 2}, i == 2 ? 0.5 : 1);
        expect_at_most("tinted, error", length(subtract(vector_at(&picture, 3), expected)), 0.02);
        expect_at_most("its neighbour", length(subtract(vector_at(&picture, 0), (vector){0.5, 0.5, 0.5})), 0.02);
    }

    ql_object_set_parameter(world, tinted, 3, (ql_vec4){1, 2, 3, 4});
    assert_true(ql_object_parameter(world, tinted, 3).w == 4 && ql_object_tint(world, tinted).r == 1.5f);
    ql_object_destroy(world, tinted);
    ql_object_set_parameter(world, add_floor(grey, (vector){4, 0, 0}, 4), 0, (ql_vec4){0});
    shot picture = shoot(view, QL_AOV_RADIANCE);
    expect_at_most("the slot's next owner", error_from(&picture, 2, 0.5), 0.02);
}

TEST(objects_change_their_shadow_with_their_material)
{
    ql_object roof = add_roof_over_floor();
    ql_material gone = make_material((ql_material_desc){.base_color = {1, 1, 1, 0.1f}, .alpha_cutoff = 0.5f});
    ql_view *view = add_roof_view();
    add_floor(gone, (vector){0, 1, 5}, 1); // Has the pipelines made.
    expect_roof(view, true, true);
    ql_object_set_material(world, roof, gone);
    ql_material_destroy(renderer, gone);
    expect_roof(view, false, false);
    ql_object_set_material(world, roof, lambert(0.25f));
    expect_roof(view, true, true);
}

static double distance_to(ql_object object, vector expected)
{
    ql_bounds box = ql_object_bounds(world, object);
    return worse(length(subtract(scaled(add_scaled(box.min, box.max, 1), 0.5), expected)),
                 length(subtract(ql_object_world_transform(world, object).position, expected)));
}

TEST(objects_follow_their_parents_far_from_the_origin)
{
    const vector far = {1e7, 0, -1e7};
    ql_quat quarter = ql_quat_from_axis((ql_vec3){0, 1, 0}, 90);
    ql_object cart = ql_object_create(world, &(ql_object_desc){.empty = true, .transform = {far, quarter, {2, 2, 2}}});
    ql_object arm =
        ql_object_create(world, &(ql_object_desc){.empty = true, .parent = cart, .transform = {{1, 0, 0}, quarter}});
    ql_object hand = ql_object_create(
        world, &(ql_object_desc){.mesh = make_grid(1, NULL), .parent = arm, .transform.position = {3, 1, 0}});
    expect_at_most("made, metres", distance_to(hand, add_scaled(far, (vector){-6, 2, -2}, 1)), 1e-5);

    ql_object_set_position(world, hand, (vector){0, 1, 0});
    ql_object_set_transform(world, cart, &(ql_transform){far, .scale = {-3, 3, 3}});
    vector place = add_scaled(far, (vector){-3, 3, 0}, 1);
    expect_at_most("moved", distance_to(hand, place), 1e-5);
    shot depth = shoot(add_view(1, 1, add_scaled(place, (vector){0, 5, 0}, 1), place), QL_AOV_DEPTH);
    expect_at_most("drawn", fabs(value_at(&depth, 0, 0) - 5), 1e-3);

    ql_object other = ql_object_create(world, &(ql_object_desc){.empty = true, .transform = {far, quarter, {5, 5, 5}}});
    ql_object_set_parent(world, hand, other, QL_KEEP_WORLD);
    expect_at_most("kept in the world", distance_to(hand, place), 1e-5);
    ql_bounds box = ql_object_bounds(world, other);
    expect_at_most("and its size", fabs(box.max.x - box.min.x - 6), 1e-5);
    ql_object_set_world_transform(world, hand, &(ql_transform){.position = {far.x + 7, 1, far.z}});
    expect_at_most("set in the world", distance_to(hand, (vector){far.x + 7, 1, far.z}), 1e-5);
    ql_object_set_parent(world, hand, (ql_object){0}, QL_KEEP_LOCAL);
    expect_at_most("freed", distance_to(hand, (vector){0, 0.2, 1.4}), 1e-5);
}

TEST(objects_refuse_cycles_and_end_with_their_ancestors_however_many)
{
    ql_object root = ql_object_create(world, &(ql_object_desc){.empty = true});
    ql_object last = root;
    for (int i = 0; i < 200000; i++)
        last = ql_object_create(world, &(ql_object_desc){.empty = true, .parent = last, .transform.position.x = 1});
    ql_object twig = ql_object_create(world, &(ql_object_desc){.empty = true, .parent = root, .user.number = 7});
    assert_int_equal(ql_object_user(world, ql_object_first_child(world, root)).number, 7);
    assert_int_equal(ql_object_parent(world, ql_object_next_sibling(world, twig)).id, root.id);

    ql_object_set_parent(world, root, last, QL_KEEP_LOCAL);
    expect_fault("cycle");
    ql_object_set_parent(world, twig, twig, QL_KEEP_LOCAL);
    expect_fault("cycle");
    ql_object_set_position(world, root, (vector){5, 0, 0});
    assert_true(ql_object_world_transform(world, last).position.x == 200005);

    ql_objects_destroy(world, (ql_object[]){root, twig}, 2);
    assert_false(ql_object_exists(world, last) || ql_object_exists(world, twig));
}

TEST(objects_in_a_chain_move_and_turn_together_in_any_order)
{
    enum {
        LINKS = 150
    };
    ql_object links[LINKS] = {0};
    const ql_mesh mesh = make_grid(1, NULL);
    for (int i = 0; i < LINKS; i++)
        links[i] = ql_object_create(world, &(ql_object_desc){.mesh = mesh, .parent = links[i > 0 ? i - 1 : 0]});

    for (int stride = 1; stride < 8; stride += 6) {
        for (int i = 0; i < LINKS - 1; i++)
            ql_object_set_position(world, links[i * stride % (LINKS - 1)], (vector){stride, 0, 0});
        ql_object_set_transform(world, links[LINKS - 1], &(ql_transform){.scale = {(float)stride + 2, 1, 1}});
        assert_float_equal(ql_world_bounds(world).min.x, stride - 1, 1e-3);
        assert_float_equal(ql_world_bounds(world).max.x, LINKS * stride + 2, 1e-3);
    }
}

TEST(objects_leave_the_worlds_bounds_as_they_go_or_move_in)
{
    enum {
        COUNT = 700
    };
    ql_object objects[COUNT];
    const ql_mesh mesh = make_grid(1, NULL);
    for (int i = 0; i < COUNT; i++)
        objects[i] = ql_object_create(world, &(ql_object_desc){.mesh = mesh, .transform.position.x = i});

    for (int i = COUNT - 1; i > 0; i--) {
        if (i % 2)
            ql_object_destroy(world, objects[i]);
        else
            ql_object_set_position(world, objects[i], (vector){0});
        assert_float_equal(ql_world_bounds(world).max.x, i, 1e-3);
    }
}

TEST(objects_come_move_and_go_in_bulk)
{
    ql_transform transforms[100] = {0};
    ql_point positions[100];
    ql_object objects[100];
    const ql_object_desc desc = {.mesh = make_grid(1, NULL)};
    transforms[60].position.y = NAN;
    assert_false(ql_objects_create(world, &desc, transforms, 100, objects));
    expect_fault("ql_objects_create: the transform holds a NaN");
    assert_true(objects[0].id == 0 && ql_world_bounds(world).min.x > ql_world_bounds(world).max.x);

    transforms[60].position.y = 0;
    assert_true(ql_objects_create(world, &desc, transforms, 100, objects));
    for (int i = 0; i < 100; i++)
        positions[i] = (vector){i % 10 * 2 - 9, 0, (i - i % 10) / 5.0 - 9};
    ql_objects_set_positions(world, objects, positions, 100);
    ql_objects_destroy(world, objects, 10);
    shot ids = shoot(add_plan_view(10, 20, 10), QL_AOV_ID);
    for (uint32_t i = 0; i < 100; i++)
        assert_int_equal(ql_object_from_number(world, (uint32_t)value_at(&ids, i, 0)).id, i < 10 ? 0 : objects[i].id);

    ql_objects_set_transforms(world, objects + 9, transforms, 91);
    expect_fault("stale");
    expect_at_most("the rest moved", ql_world_bounds(world).max.x, 1.001);
}

TEST(objects_name_what_is_wrong_with_a_call)
{
    ql_object stranger = add_floor(lambert(1), (vector){0}, 1);
    start_world();
    ql_object own = add_floor(lambert(1), (vector){0}, 1);
    ql_object_set_parent(world, own, stranger, QL_KEEP_LOCAL);
    expect_fault("parent id is stale");
    ql_object_set_hidden(world, stranger, true);
    expect_fault("ql_object_set_hidden: the object id is stale");
    ql_object_set_tint(world, own, (ql_rgb){1, NAN, 1});
    expect_fault("NaN");
    ql_object_set_parameter(world, own, 4, (ql_vec4){0});
    expect_fault("`index`");
    ql_objects_set_positions(world, &own, NULL, 1);
    expect_fault("NULL");

    ql_object flat = ql_object_create(world, &(ql_object_desc){.empty = true, .transform.scale = {1, 0, 1}});
    ql_object_set_parent(world, own, flat, QL_KEEP_WORLD);
    expect_fault("scaled to nothing");
    assert_int_equal(ql_object_parent(world, own).id + ql_object_parent(NULL, own).id, 0);
}
