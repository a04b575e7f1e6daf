// Cells and portals. Where they have walls, the picture must not change. Where they have none, what they hide shows.
#include "house.h"
#include "shot.h"

enum {
    VIEWS = 96,
    WIDTH = 48,
    HEIGHT = 36,
};

static vector random_vector(vector middle, vector reach)
{
    double x = random_signed();
    double y = random_signed();
    return add_scaled(middle, (vector){x * reach.x, y * reach.y, random_signed() * reach.z}, 1);
}

// Indoors, outdoors and in doorways; some with a deep near plane, and some orthographic.
static ql_camera random_camera(const house *built, uint32_t number)
{
    const vector middle = {6, 1.5, 6};
    vector opening = built->openings[number / 3 % built->opening_count].centre;
    vector eye = random_vector(middle, (vector){5.9, 1.4, 5.9});
    vector target = random_vector(opening, (vector){1, 1, 1});
    if (number % 3 == 1) {
        eye = add_scaled(middle, unit(random_vector((vector){0}, (vector){1, 0.1, 1})), 10);
    } else if (number % 3 == 2) {
        target = eye;
        eye = random_vector(opening, (vector){0.4, 0.3, 0.4});
    }

    vector from = house_point(built, eye);
    return (ql_camera){from, ql_quat_look(narrowed(subtract(house_point(built, target), from))), 80,
                       .near_m = number % 5 == 0 ? 0.8f : 0.05f, .ortho_height_m = number % 7 == 0 ? 2 : 0};
}

// Draws all the views in one batch, and returns its triangles.
static double capture_all(ql_view *const *views, ql_aov aov, const char *portals, shot *shots)
{
    ql_error error = {0};
    ql_picture pictures[VIEWS];
    for (uint32_t i = 0; i < VIEWS; i++)
        expect_success(ql_view_set(views[i], "culling.portals", portals, &error), &error);
    expect_success(ql_views_capture(views, VIEWS, aov, pictures, &error), &error);
    for (uint32_t i = 0; i < VIEWS; i++)
        shots[i] = shot_from(views[i], &pictures[i]);
    return (double)ql_renderer_stats(renderer).triangles_drawn;
}

static void expect_the_same_pictures(const house *built, ql_aov aov, double most_drawn)
{
    set("culling.occlusion", "false");
    set("shadows.resolution", "256");
    ql_view *views[VIEWS];
    for (uint32_t i = 0; i < VIEWS; i++)
        views[i] = add_view_through(WIDTH, HEIGHT, random_camera(built, i));

    shot with[VIEWS];
    shot without[VIEWS];
    double drawn = capture_all(views, aov, "true", with) / capture_all(views, aov, "false", without);
    double changed = 0;
    for (uint32_t i = 0; i < VIEWS; i++) {
        changed += largest_difference(&with[i], &without[i]) > 1e-4 * mean_of(&without[i], 0);
        ql_view_destroy(views[i]);
    }
    expect_at_most("views that changed", changed, 0);
    expect_at_most("share of triangles drawn", drawn, most_drawn);
}

TEST(portals_cull_and_leave_the_picture_alone)
{
    house built = {.rotation.w = 1};
    build_house(&built);
    expect_the_same_pictures(&built, QL_AOV_DEPTH, 0.8);

    for (uint32_t i = 0; i < built.opening_count; i += 2)
        shut_opening(&built, i);
    expect_the_same_pictures(&built, QL_AOV_DEPTH, 0.7);
}

TEST(portals_bear_cells_that_leave_gaps_or_overlap)
{
    const double growths_m[] = {-0.15, -0.03, 0.14};
    for (size_t i = 0; i < COUNT_OF(growths_m); i++) {
        start_world();
        house built = {.rotation.w = 1, .cell_growth_m = growths_m[i]};
        build_house(&built);
        shut_opening(&built, 3);
        expect_the_same_pictures(&built, QL_AOV_DEPTH, 0.97);
    }
}

TEST(portals_work_turned_and_far_from_the_origin)
{
    house built = {{3e9, -2e7, 5e8}, ql_quat_from_axis((ql_vec3){1, 3, 0.5f}, 50)};
    build_house(&built);
    expect_the_same_pictures(&built, QL_AOV_DEPTH, 0.8);
}

TEST(portals_keep_the_light_and_shadows_of_hidden_rooms)
{
    house built = {.rotation.w = 1};
    build_house(&built);
    add_sun((vector){1, 0.3, 0.2}, 20);
    for (int i = 0; i < 40; i++)
        ql_light_create(world, &(ql_light_desc){i % 2 ? QL_LIGHT_SPOT : QL_LIGHT_POINT,
                                                random_vector((vector){6, 1.5, 6}, (vector){7, 1.2, 7}),
                                                {1, -0.2f, 0.3f},
                                                .range_m = (float)(1 + i % 3)});
    expect_the_same_pictures(&built, QL_AOV_RADIANCE, 0.8);
}

// The number of the object in the middle of the view.
static uint32_t seen_by(ql_view *view)
{
    shot ids = shoot(view, QL_AOV_ID);
    return (uint32_t)value_at(&ids, ids.height / 2 * ids.width + ids.width / 2, 0);
}

static ql_cell add_cell(vector centre, float size_m)
{
    return ql_cell_create(world, &(ql_cell_desc){centre, {size_m, size_m, size_m}});
}

TEST(portals_show_only_what_lies_behind_them)
{
    ql_object sign = add_wall(lambert(0.5f), (vector){0}, 0.2);
    ql_view *view = add_view(65, 65, (vector){0, 0, 10}, (vector){0});
    ql_cell cell = add_cell((vector){0}, 8);
    assert_false(seen_by(view));

    ql_portal_desc door = {{0, 0, 4}, {1, 1, 0}};
    ql_portal portal = ql_portal_create(world, &door);
    assert_true(seen_by(view));
    ql_portal_set_open(world, portal, false);
    assert_false(ql_portal_is_open(world, portal) || seen_by(view));

    door.centre.x = 2;
    ql_portal_update(world, portal, &door);
    assert_true(ql_portal_is_open(world, portal) && !seen_by(view));
    door.centre = (vector){0, 0, -4}; // In the far wall.
    ql_portal_update(world, portal, &door);
    assert_false(seen_by(view));

    ql_object_set_position(world, sign, (vector){0, 0, 4});
    assert_true(seen_by(view));
    ql_object_set_position(world, sign, (vector){0, 0, 3});
    assert_false(seen_by(view));
    ql_cell_update(world, cell, &(ql_cell_desc){.size_m = {8, 8, 4}});
    assert_true(seen_by(view));

    ql_object_set_position(world, sign, (vector){0});
    assert_false(seen_by(view));
    ql_cell_destroy(world, cell);
    assert_true(seen_by(view));
}

TEST(portals_hide_the_outdoors_and_overlapping_cells_join)
{
    ql_object sign = add_wall(lambert(0.5f), (vector){0, 0, -20}, 1);
    ql_view *view = add_view(33, 33, (vector){0}, (vector){0, 0, -1});
    add_cell((vector){0}, 4);
    ql_cell next = add_cell((vector){0, 0, -4}, 4);
    ql_portal_create(world, &(ql_portal_desc){{0, 0, -6}, {1, 1, 0}});
    assert_false(seen_by(view));

    ql_cell_update(world, next, &(ql_cell_desc){{0, 0, -3.5}, {4, 4, 5}});
    assert_int_equal(seen_by(view), ql_object_number(world, sign));
}

TEST(portals_that_run_past_the_camera_are_clipped)
{
    // The sign is seen through the near end of a long window on the right.
    add_wall(lambert(0.5f), (vector){8, 0, -20}, 1);
    ql_cell_create(world, &(ql_cell_desc){{-1, 0, 0}, {4, 4, 24}});
    ql_portal_create(world, &(ql_portal_desc){{1, 0, 0}, {20, 1, 0}, ql_quat_from_axis((ql_vec3){0, 1, 0}, 90)});
    shot ids = shoot(add_view(64, 64, (vector){0}, (vector){0, 0, -1}), QL_AOV_ID);
    expect_at_least("the sign's pixels", mean_of(&ids, 0) * ids.pixel_count, 20);
}

TEST(portals_cull_lamps)
{
    // The floor reaches outdoors, so it is drawn; the lamp's reach stays in the cell.
    add_floor(lambert(0.5f), (vector){0}, 10);
    ql_light_create(world, &(ql_light_desc){.position = {0, 0.5, 0}, .range_m = 1.3f});
    add_cell((vector){0}, 4);
    ql_portal skylight =
        ql_portal_create(world, &(ql_portal_desc){{0, 2, 0}, {2, 2, 0}, ql_quat_from_axis((ql_vec3){1, 0, 0}, 90)});
    ql_view *view = add_plan_view(8, 2, 10);
    shot open = shoot(view, QL_AOV_RADIANCE);
    ql_portal_destroy(world, skylight);
    shot closed = shoot(view, QL_AOV_RADIANCE);
    expect_at_least("radiance through the portal", mean_of(&open, 0), 1);
    expect_at_most("radiance without it", mean_of(&closed, 0), 0);
}

// A row along x, 5 m apart. Each is a cell with no walls round a sign, with a closed door on its +Z side.
static void add_booths(ql_object *objects, uint32_t count)
{
    ql_error error = {0};
    ql_model booth = ql_model_load(renderer, TEST_FILES "/booth.gltf", &error);
    expect_success(booth.id != 0, &error);
    for (uint32_t i = 0; i < count; i++)
        objects[i] = ql_object_create(world, &(ql_object_desc){booth, .transform.position.x = 5.0 * i});
    ql_model_destroy(renderer, booth);
}

TEST(portals_too_many_to_follow_hide_nothing)
{
    ql_object objects[600];
    add_booths(objects, COUNT_OF(objects));
    for (size_t i = 0; i < COUNT_OF(objects); i++)
        ql_portal_set_open(world, ql_object_portal(world, objects[i], "Door"), true);

    // A pixel for each metre, so one for each sign.
    shot depth = shoot(add_view_through(3001, 1, (ql_camera){{1498, 0, 30}, .ortho_height_m = 1}), QL_AOV_DEPTH);
    expect_at_most("signs missed", fabs(600 - mean_of(&depth, 0) * 3001 / 30), 0.1);
}

TEST(portals_of_a_model_belong_to_each_object)
{
    ql_object objects[300];
    add_booths(objects, COUNT_OF(objects));
    ql_view *view = add_view(17, 17, (vector){50, 0, 6}, (vector){50, 0, 0});
    ql_portal_set_open(world, ql_object_portal(world, objects[11], "Door"), true);
    assert_false(seen_by(view));
    ql_portal door = ql_object_portal(world, objects[10], "Door");
    ql_portal_set_open(world, door, true);
    assert_int_equal(seen_by(view), ql_object_number(world, objects[10]));

    // Turned round, a booth shows its open window.
    ql_object_destroy(world, objects[10]);
    ql_object_set_position(world, objects[200], (vector){50, 0, 0});
    assert_false(seen_by(view));
    ql_object_set_transform(world, objects[200], &(ql_transform){{50, 0, 0}, .scale = {2, 2, -2}});
    assert_int_equal(seen_by(view), ql_object_number(world, objects[200]));

    ql_portal_set_open(world, door, true);
    expect_fault("stale");
    ql_object_portal(world, objects[0], "Booth");
    expect_fault("no portal named \"Booth\"");
    ql_portal_destroy(world, ql_object_portal(world, objects[0], "Door"));
    expect_fault("part of a model");
}

TEST(portals_and_cells_refuse_bad_boxes)
{
    assert_false(ql_cell_create(world, &(ql_cell_desc){.size_m = {1, 1, 0}}).id);
    expect_fault("size_m");
    assert_false(ql_portal_create(world, &(ql_portal_desc){{NAN, 0, 0}, {1, 1, 0}}).id);
    expect_fault("NaN");
    assert_false(ql_portal_create(world, NULL).id);
    expect_fault("NULL");
    ql_portal_set_open(world, (ql_portal){add_cell((vector){0}, 1).id}, true);
    expect_fault("a cell's");
}
