// Terrain's shape: cracks, levels, holes, edits, queries and shadows.
#include "land.h"
#include "world_files.h"

enum {
    SIDE = 96
};

static ql_object add_hills(float size_m)
{
    return add_terrain((ql_terrain_desc){.function = hills_at, .size_m = {size_m, size_m}, .spacing_m = 0.5f});
}

static uint32_t count_sky(const shot *depths)
{
    uint32_t count = 0;
    for (uint32_t pixel = 0; pixel < depths->pixel_count; pixel++)
        count += value_at(depths, pixel, 0) == 0;
    return count;
}

TEST(terrain_is_drawn_where_its_queries_and_casts_say)
{
    ql_object terrain = add_hills(3000);
    ql_view *view = add_view(SIDE, SIDE, (vector){10, 25, 20}, (vector){60, -10, -60});
    shot depths = shoot(view, QL_AOV_DEPTH);
    double drawn_px = 0;
    double cast_m = 0;
    double function_m = 0;
    for (uint32_t pixel = 0; pixel < depths.pixel_count; pixel += 7) {
        vector point = point_at(&depths, pixel);
        ql_ground ground;
        if (value_at(&depths, pixel, 0) == 0 || !ql_terrain_ground(world, terrain, point.x, point.z, &ground))
            continue;

        double pixel_m = length(subtract(point, depths.camera.position)) / (0.866 * SIDE);
        drawn_px = worse(drawn_px, (point.y - ground.height_m) * ground.normal.y / pixel_m);
        function_m = worse(function_m, ground.height_m - hills_at(NULL, point.x, point.z));

        ql_hit hit;
        ray sight = ray_at(&depths, pixel);
        if (pixel % 49 == 0 && ql_world_cast(world, &(ql_cast_desc){{sight.origin, narrowed(sight.direction)}}, &hit)) {
            assert_true(hit.object.id == terrain.id);
            cast_m = worse(cast_m, hit.point.y - ql_terrain_height(world, terrain, hit.point.x, hit.point.z) + 1e-9);
        }
    }
    expect_at_most("drawn surface's error in pixels", drawn_px, 2);
    expect_at_most("query's error from the function, in m", function_m, 0.03);
    expect_at_most("cast's error from the query, in m", cast_m, 1e-3);
    assert_true(cast_m > 0);
}

static double error_from_slope(const shot *normals, double reach_m)
{
    double error = 0;
    for (uint32_t pixel = 0; pixel < normals->pixel_count; pixel++) {
        vector at = floor_at(normals, pixel);
        vector truth =
            unit((vector){hills_at(NULL, at.x - reach_m, at.z) - hills_at(NULL, at.x + reach_m, at.z), 2 * reach_m,
                          hills_at(NULL, at.x, at.z - reach_m) - hills_at(NULL, at.x, at.z + reach_m)});
        error += length(subtract(truth, vector_at(normals, pixel))) / normals->pixel_count;
    }
    return error;
}

// Here a pixel is a metre wide, and a triangle 8.
TEST(terrain_normals_are_finer_than_its_triangles)
{
    add_hills(3000);
    shot normals = shoot(add_plan_view(SIDE, 100, 100), QL_AOV_NORMAL);
    expect_at_most("mean error from the slope over 2 m", error_from_slope(&normals, 2), 0.05);
    expect_at_least("and from that over 8 m", error_from_slope(&normals, 8), 0.07);
}

// In the frames after a jump, levels that lie side by side differ most. The sky shows through any crack.
TEST(terrain_has_no_crack_between_levels_even_while_it_streams)
{
    show_light_as_it_is();
    set("sky.color", "1,0,0");
    set("aa.mode", "none");
    ql_terrain_layer black = {matt(0, 0, 0)};
    add_terrain(
        (ql_terrain_desc){.function = hills_at, .size_m = {9000, 7000}, .spacing_m = 0.25f, .layers = &black, 1});
    ql_view *view = add_view(2 * SIDE, SIDE, (vector){0, 40, 0}, (vector){30, -10, 10});
    double brightest = 0;
    for (int jump = 0; jump < 4; jump++) {
        vector eye = {1500 * random_signed(), 0, 1500 * random_signed()};
        eye.y = 20 + 30 * jump * jump;
        ql_view_look_at(view, eye, add_scaled(eye, (vector){1, -1.3, random_signed()}, 1));
        for (int frame = 0; frame < 12; frame++) {
            draw_frames(1);
            shot picture = read_last_frame(view);
            for (uint32_t pixel = 0; pixel < picture.pixel_count; pixel++)
                brightest = fmax(brightest, light_at(&picture, pixel, 0));
        }
        shot depths = shoot(view, QL_AOV_DEPTH);
        assert_int_equal(count_sky(&depths), 0);
    }
    expect_at_most("brightest pixel", brightest, 0.2);

    shot plan = shoot(add_plan_view(4 * SIDE, 300, 100), QL_AOV_DEPTH);
    assert_int_equal(count_sky(&plan), 0);
}

TEST(terrain_recovers_from_a_jump_coarse_first)
{
    add_hills(50000);
    ql_view *view = add_view(SIDE, SIDE, (vector){0, 25, 0}, (vector){0, 0, -50});
    draw_frames(1);
    uint32_t patches = ql_world_land_stats(world).patches;
    ql_view_look_at(view, (vector){20000, 25, 9000}, (vector){20000, 0, 8950});
    draw_frames(1);
    assert_false(ql_world_land_stats(world).is_settled);
    draw_until_settled();
    expect_at_most("difference in the number of patches",
                   fabs((double)ql_world_land_stats(world).patches / patches - 1), 0.3);
}

// A zoom changes only the levels, and not what a pixel looks at.
TEST(terrain_changes_level_without_popping)
{
    show_light_as_it_is();
    set("aa.mode", "none");
    set("shadows.enabled", "false");
    add_hills(3000);
    add_sun((vector){1, 0.5, 0.2}, 4);
    ql_view *view = add_view(SIDE, SIDE, (vector){0, 120, 0}, (vector){100, 0, 40});
    draw_frames(1);
    uint32_t patches = ql_world_land_stats(world).patches;
    const shot first = read_last_frame(view);
    shot last = first;
    double worst = 0;
    for (int step = 1; step < 56; step++) {
        set("lod.error_px", "%g", pow(1.02, step));
        draw_frames(1);
        shot next = read_last_frame(view);
        worst = fmax(worst, mean_difference(&last, &next));
        last = next;
    }
    expect_at_most("share of the patches left", (double)ql_world_land_stats(world).patches / patches, 0.5);
    expect_at_most("largest share of the whole change in one frame", worst / mean_difference(&first, &last), 0.15);
}

static const vector notch[] = {{-6.3, 0, -4.1}, {5.2, 0, -5.4}, {5.9, 0, 4.4}, {0.2, 0, -0.7}, {-5.1, 0, 6.2}};

static bool is_in_notch(vector point)
{
    bool is_inside = false;
    for (size_t i = 0; i < COUNT_OF(notch); i++) {
        vector from = notch[i];
        vector to = notch[(i + 1) % COUNT_OF(notch)];
        if ((from.z > point.z) != (to.z > point.z) &&
            point.x < from.x + (point.z - from.z) / (to.z - from.z) * (to.x - from.x))
            is_inside = !is_inside;
    }
    return is_inside;
}

TEST(terrain_holes_are_exact_and_open_to_picking_shadows_and_rays)
{
    ql_object terrain = add_terrain((ql_terrain_desc){.size_m = {500, 500}, .spacing_m = 2});
    add_edit(terrain, (ql_edit_desc){QL_EDIT_HOLE, notch, COUNT_OF(notch), .area = true});
    ql_object cellar = add_floor(lambert(0.1f), (vector){0, -3, 0}, 30);
    add_sun((vector){0, 1, 0}, 10 * (float)M_PI);

    ql_view *above = add_plan_view(SIDE, 16, 10);
    ql_view *below = add_plan_view(SIDE, 16, -1);
    shot depths = shoot(above, QL_AOV_DEPTH);
    shot shadowed = shoot(below, QL_AOV_RADIANCE);
    set("gi.mode", "traced");
    shot traced = shoot(below, QL_AOV_RADIANCE);
    double shadow_error = 0;
    double ray_error = 0;
    for (uint32_t pixel = 0; pixel < depths.pixel_count; pixel++) {
        vector at = floor_at(&depths, pixel);
        bool is_open = is_in_notch(at);
        if (is_clear_of_edges(is_in_notch, at, 0.005))
            assert_float_equal(value_at(&depths, pixel, 0), is_open ? 13 : 10, 0.01);
        if (!is_clear_of_edges(is_in_notch, at, 0.4) || !is_clear_of_edges(is_in_notch, at, 0.15))
            continue;

        ql_hit hit;
        assert_true(
            ql_view_pick(above, (ql_vec2){(float)(pixel % SIDE) + 0.5f, floorf((float)pixel / SIDE) + 0.5f}, &hit));
        assert_true(hit.object.id == (is_open ? cellar : terrain).id);
        assert_int_equal(isnan(ql_terrain_height(world, terrain, at.x, at.z)) != 0, is_open);
        shadow_error = worse(shadow_error, value_at(&shadowed, pixel, 1) - is_open);
        ray_error = worse(ray_error, value_at(&traced, pixel, 1) - is_open);
    }
    expect_at_most("error in the cellar's light from shadow maps", shadow_error, 0.03);
    expect_at_most("and from rays", ray_error, 0.15);
}

TEST(terrain_edits_show_in_queries_casts_and_frames_and_can_be_undone)
{
    ql_object terrain = add_terrain((ql_terrain_desc){.position = {0, 100, 0}, .size_m = {4000, 4000}, .spacing_m = 1});
    ql_view *view = add_plan_view(SIDE / 2, 48, 150);
    draw_frames(1);

    const vector ramp[] = {{-20, 100, 10}, {20, 108, 10}};
    const vector corners[] = {{-20, 0, -20}, {-10, 0, -10}};
    const float tilt[] = {0, 2, 0, 2};
    ql_edit tower =
        add_edit(terrain, (ql_edit_desc){QL_EDIT_RAISE, &(vector){10, 0, -10}, 1, .radius_m = 3, .height_m = 30});
    add_edit(terrain, (ql_edit_desc){QL_EDIT_LEVEL, ramp, 2, .radius_m = 2});
    add_edit(terrain, (ql_edit_desc){QL_EDIT_RAISE, corners, 2, .heights = tilt, 2, 2});
    assert_float_equal(ql_terrain_height(world, terrain, 10, -10), 130, 1e-4);
    assert_float_equal(ql_terrain_height(world, terrain, 14.5, -10), 115, 1);
    assert_float_equal(ql_terrain_height(world, terrain, 10, 11), 106, 1e-4);
    assert_float_equal(ql_terrain_height(world, terrain, -12, -15), 101.6, 1e-4);

    ql_hit hit;
    assert_true(ql_world_cast(world, &(ql_cast_desc){{{-1500, 129, -10}, {1, 0, 0}}}, &hit));
    assert_float_equal(hit.point.x, 7, 0.5);

    draw_until_settled();
    shot depths = shoot(view, QL_AOV_DEPTH);
    assert_float_equal(value_at(&depths, 14 * SIDE / 2 + 34, 0), 20, 1.5);

    ql_terrain_undo(world, terrain, tower);
    depths = shoot(view, QL_AOV_DEPTH);
    assert_float_equal(value_at(&depths, 14 * SIDE / 2 + 34, 0), 50, 0.01);
    ql_terrain_undo(world, terrain, tower);
    expect_fault("stale");
}

TEST(terrain_is_saved_without_the_old_edits_that_were_undone)
{
    ql_error error = {0};
    ql_object terrain = add_terrain((ql_terrain_desc){.size_m = {100, 100}, .spacing_m = 1});
    ql_edit edits[40];
    for (size_t i = 0; i < COUNT_OF(edits); i++)
        edits[i] =
            add_edit(terrain, (ql_edit_desc){QL_EDIT_RAISE, &(vector){0}, 1, .radius_m = 3, .height_m = (float)i});
    ql_terrain_undo(world, terrain, edits[7]);
    assert_float_equal(ql_terrain_height(world, terrain, 0, 0), 780 - 7, 1e-3);

    const char *path = write_world("edited.world.json", "'objects': []");
    ql_world_set_name(world, "terrain", terrain.id, "land");
    expect_success(ql_world_save(world, path, NULL, &error), &error);
    ql_object_destroy(world, terrain);
    load_world(world, path);
    assert_float_equal(ql_terrain_height(world, (ql_object){ql_world_find(world, "terrain", "land")}, 0, 0), 780 - 7,
                       1e-3);
}

TEST(terrain_gives_a_physics_library_its_own_grid)
{
    ql_object terrain = add_hills(100);
    ql_height_grid grid = ql_terrain_grid(world, terrain, &(ql_bounds){{-3.2, 0, 47.1}, {1.1, 0, 80}});
    assert_true(grid.x == -3.5 && grid.z == 47 && grid.spacing_x_m == 0.5 && grid.samples_x == 11 &&
                grid.samples_z == 7);
    float heights[11 * 7];
    assert_true(ql_terrain_heights(world, terrain, &grid, heights));
    for (uint32_t z = 0; z < 7; z++)
        for (uint32_t x = 0; x < 11; x++)
            assert_float_equal(heights[z * 11 + x], hills_at(NULL, grid.x + x / 2.0, grid.z + z / 2.0), 1e-4);
    assert_true(isnan(ql_terrain_height(world, terrain, 50.1, 0)));
}

static float ridge_at(void *user, double x, double z)
{
    (void)user;
    (void)z;
    return (float)fmax(2000 - fabs(x - 8672) / 2, 0);
}

// With the sun 5.7 degrees up, the ridge's shadow ends 20 km from it.
TEST(terrain_shades_the_ground_underfoot_and_on_the_horizon)
{
    add_terrain((ql_terrain_desc){.function = ridge_at,
                                  .size_m = {40000, 40000},
                                  .spacing_m = 8,
                                  .layers = &(ql_terrain_layer){matt(0.7f, 0.7f, 0.7f), .variation = QL_NONE},
                                  1});
    add_sun((vector){10, 1, 0}, 100);
    double lit = 0;
    for (int shaded = 0; shaded < 2; shaded++) {
        vector eye = {shaded ? -9000 : -13000, 1.5, 0};
        shot near =
            shoot(add_view(SIDE / 4, SIDE / 4, eye, add_scaled(eye, (vector){0, -1, -0.5}, 1)), QL_AOV_RADIANCE);
        lit = shaded ? lit : mean_of(&near, 1);
        expect_at_most("error underfoot", fabs(mean_of(&near, 1) / lit - !shaded), 0.02);
    }
    expect_at_least("light", lit, 1.5);

    shot far = shoot(add_view(SIDE, SIDE, (vector){-11328, 1500, 19000}, (vector){-11328, 0, 5000}), QL_AOV_RADIANCE);
    double error = 0;
    for (uint32_t pixel = far.pixel_count / 2; pixel < far.pixel_count; pixel++)
        if (fabs(floor_at(&far, pixel).x + 11328) > 2500)
            error = worse(error, value_at(&far, pixel, 1) / lit - (floor_at(&far, pixel).x < -11328));
    expect_at_most("error up to 15 km away", error, 0.15);
}

TEST(terrain_sends_its_colour_up_as_bounce_light)
{
    ql_terrain_layer red = {matt(0.8f, 0, 0), .variation = QL_NONE};
    add_terrain((ql_terrain_desc){.size_m = {2000, 2000}, .layers = &red, 1});
    add_box(lambert(0.5f), (vector){-0.1, 3, -0.1}, (vector){0.1, 3.1, 0.1});
    add_sun((vector){1, 1, 0}, (float)(M_PI * sqrt(2)));
    set("gi.mode", "dynamic");
    set("still.samples", "4");
    shot underside = shoot(add_view(16, 16, (vector){0, 2.9, 0.001}, (vector){0, 3, 0}), QL_AOV_RADIANCE);
    expect_at_most("error in red", fabs(mean_of(&underside, 0) / 0.4 - 1), 0.1);
    expect_at_most("green", mean_of(&underside, 1), 0.03);
}

TEST(terrain_is_an_object_that_hides_and_ends)
{
    ql_object terrain = add_hills(500);
    ql_view *view = add_plan_view(16, 50, 100);
    shot ids = shoot(view, QL_AOV_ID);
    expect_at_most("error in its id", error_from(&ids, 0, ql_object_number(world, terrain)), 0);
    expect_at_least("width of its bounds",
                    ql_object_bounds(world, terrain).max.x - ql_object_bounds(world, terrain).min.x, 500);

    ql_object_set_hidden(world, terrain, true);
    shot depths = shoot(view, QL_AOV_DEPTH);
    assert_int_equal(count_sky(&depths), depths.pixel_count);
    assert_false(ql_view_pick(view, (ql_vec2){8, 8}, NULL));

    ql_object_set_hidden(world, terrain, false);
    ql_view_look_at(view, (vector){100, 30, 0}, (vector){100, 0, 1});
    draw_frames(2);
    ql_object_destroy(world, terrain);
    draw_frames(1);
    assert_true(ql_world_land_stats(world).memory_mb == 0);
}
