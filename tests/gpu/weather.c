// Snow, rain and footprints.
#include "land.h"
#include "sea.h"
#include "world_files.h"

#include <string.h>

enum {
    SIDE = 64,
};

static const double snow_albedo = 0.88;

// A dark floor, with a roof over its middle. That is only a ceiling: it faces down.
static ql_object add_shelter(void)
{
    add_floor(lambert(0.1f), (vector){0}, 6);
    return add_object(make_grid(1, NULL), lambert(0.1f), (ql_transform){{0, 3, 0}, {1, 0, 0, 0}, {2, 1, 2}});
}

// The means of a plan view's green, well under the roof and well clear of it.
static void measure_floor(const shot *picture, double *under, double *open)
{
    double sums[2] = {0};
    double counts[2] = {0};
    for (uint32_t pixel = 0; pixel < picture->pixel_count; pixel++) {
        vector place = floor_at(picture, pixel);
        double from_middle_m = fmax(fabs(place.x), fabs(place.z));
        if (from_middle_m < 1.7 || from_middle_m > 2.8) {
            sums[from_middle_m > 2] += value_at(picture, pixel, 1);
            counts[from_middle_m > 2]++;
        }
    }
    *under = sums[0] / counts[0];
    *open = sums[1] / counts[1];
}

TEST(weather_lays_snow_in_the_open_and_none_under_a_roof)
{
    double under;
    double open;
    ql_object roof = add_shelter();
    ql_view *view = add_plan_view(SIDE, 10, 2);
    set("weather.snow_cover", "1");
    shot albedo = shoot(view, QL_AOV_ALBEDO);
    measure_floor(&albedo, &under, &open);
    expect_at_most("snow under the roof", fabs(under - 0.1), 1e-4);
    assert_float_equal(open, snow_albedo, 0.01);

    ql_object_destroy(world, roof);
    albedo = shoot(view, QL_AOV_ALBEDO);
    measure_floor(&albedo, &under, &open);
    assert_float_equal(under, snow_albedo, 0.01);

    ql_object_shed_weather(world, add_box(lambert(0.3f), (vector){-2, 1, -2}, (vector){2, 1.5, 2}), true);
    albedo = shoot(view, QL_AOV_ALBEDO);
    measure_floor(&albedo, &under, &open);
    assert_float_equal(under, 0.3, 1e-4);
    albedo = shoot(add_plan_view(SIDE, 10, 0.5), QL_AOV_ALBEDO);
    measure_floor(&albedo, &under, &open);
    assert_float_equal(under, snow_albedo, 0.01);
}

TEST(weather_is_lit_alike_in_both_pipelines_and_follows_the_fall_slowly)
{
    set("sky.color", "100,100,100");
    set("weather.snow_cover", "1");
    add_shelter();
    double opens[2];
    for (int is_forward = 0; is_forward < 2; is_forward++) {
        double under;
        set("pipeline", is_forward ? "forward" : "deferred");
        shot picture = shoot(add_plan_view(SIDE, 10, 2), QL_AOV_RADIANCE);
        measure_floor(&picture, &under, &opens[is_forward]);
        assert_float_equal(under, 10, 0.3);
        assert_float_equal(opens[is_forward], 100 * snow_albedo, 3);
    }

    // No snow is falling, so it melts.
    ql_view *view = add_plan_view(SIDE, 10, 2);
    set("weather.snow_cover", "-1");
    const double ranges[][2] = {{0.85, 0.9}, {0.2, 0.7}, {0.09, 0.11}};
    const double steps_s[] = {10, 360, 600};
    for (size_t i = 0; i < COUNT_OF(steps_s); i++) {
        double under;
        ql_world_advance(world, steps_s[i]);
        shot albedo = shoot(view, QL_AOV_ALBEDO);
        measure_floor(&albedo, &under, &opens[0]);
        expect_at_least("albedo", opens[0], ranges[i][0]);
        expect_at_most("albedo", opens[0], ranges[i][1]);
    }
}

TEST(weather_wets_the_open_ground_and_leaves_level_puddles)
{
    double under;
    double open;
    set("sky.color", "100,100,100");
    set("weather.wetness", "1");
    add_shelter();
    add_floor(make_material((ql_material_desc){.base_color = {0.5f, 0.5f, 0.5f, 1}, .roughness = 1}),
              (vector){0, 0.01, 0}, 6);
    shot picture = shoot(add_plan_view(SIDE, 10, 2), QL_AOV_RADIANCE);
    measure_floor(&picture, &under, &open);
    assert_float_equal(under, 51, 2);
    expect_at_most("wet over dry", open / under, 0.6);

    // A puddle mirrors a glowing wall, at a slant.
    set("sky.color", "0,0,0");
    set("reflections.mode", "screen");
    add_wall(glow(100), (vector){0, 0, -6}, 6);
    ql_view *view = add_view(SIDE, SIDE, (vector){4.5, 0.5, 5}, (vector){4.5, 0, 0});
    double mirrored[2] = {0};
    for (int has_puddles = 0; has_puddles < 2; has_puddles++) {
        set("weather.wetness", "0");
        set("weather.puddles", "%d", has_puddles);
        picture = shoot(view, QL_AOV_RADIANCE);
        for (uint32_t pixel = SIDE * (SIDE / 2 + 2); pixel < SIDE * (SIDE / 2 + 10); pixel++)
            mirrored[has_puddles] += value_at(&picture, pixel, 1) / (8 * SIDE);
    }
    expect_at_most("mirrored by dry ground", mirrored[0], 0.1);
    expect_at_least("mirrored by puddles", mirrored[1], 8);
}

TEST(weather_falls_in_the_open_and_not_indoors)
{
    const char *const kinds[] = {"weather.snowfall", "weather.rain"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        start_world();
        set("sky.color", "100,100,100");
        set("weather.snow_cover", "0");
        set("weather.wetness", "0");
        set("weather.puddles", "0");
        set(kinds[i], "1");
        add_wall(lambert(0), (vector){0, 0, -8}, 12);
        ql_view *view = add_view(SIDE, SIDE, (vector){0}, (vector){0, 0, -1});
        shot before = shoot(view, QL_AOV_RADIANCE);
        expect_at_least("light before a black wall", mean_of(&before, 1), 0.05);
        shot again = shoot(view, QL_AOV_RADIANCE);
        expect_at_most("change at the same time", largest_difference(&before, &again), 0);
        ql_world_advance(world, 0.1);
        shot after = shoot(view, QL_AOV_RADIANCE);
        expect_at_least("change a moment later, over that light",
                        largest_difference(&before, &after) / mean_of(&before, 1), 2);

        add_box(lambert(0), (vector){-12, 9, -9}, (vector){12, 9.2, 2});
        after = shoot(view, QL_AOV_RADIANCE);
        expect_at_most("the same under a roof", mean_of(&after, 1), 0);
    }
}

// The least and greatest height that a plan view from 1 m shows.
static void measure_relief(ql_view *view, double *lowest_m, double *highest_m)
{
    shot depths = shoot(view, QL_AOV_DEPTH);
    *lowest_m = *highest_m = 0;
    for (uint32_t pixel = 0; pixel < depths.pixel_count; pixel++) {
        *lowest_m = fmin(*lowest_m, 1 - value_at(&depths, pixel, 0));
        *highest_m = fmax(*highest_m, 1 - value_at(&depths, pixel, 0));
    }
}

TEST(weather_neither_settles_nor_falls_under_water)
{
    set("sky.color", "100,100,100");
    set("weather.snow_cover", "1");
    add_floor(lambert(0.1f), (vector){0}, 6);
    ql_view *view = add_plan_view(SIDE, 10, 2);
    ql_object pool = add_water((ql_water_desc){{0, 3, 0}, .size_m = {4, 4}, .wind_mps = QL_NONE});
    for (int is_drained = 0; is_drained < 2; is_drained++) {
        double under;
        double open;
        ql_object_set_position(world, pool, (vector){0, is_drained ? -1 : 3, 0});
        shot albedo = shoot(view, QL_AOV_ALBEDO);
        measure_floor(&albedo, &under, &open);
        assert_float_equal(under, is_drained ? snow_albedo : 0.1, 0.01);
        assert_float_equal(open, snow_albedo, 0.01);
    }

    add_water((ql_water_desc){{0, 20, 0}, .clarity_m = 100, .wind_mps = QL_NONE});
    view = add_view(SIDE, SIDE, (vector){30, 10, 0}, (vector){30, 10, -1});
    shot before = shoot(view, QL_AOV_RADIANCE);
    set("weather.snowfall", "1");
    shot after = shoot(view, QL_AOV_RADIANCE);
    expect_at_most("flakes in the sea", largest_difference(&before, &after), 1e-3);
}

TEST(weather_prints_dent_soft_ground_raise_a_rim_and_fill_in)
{
    double lowest_m;
    double highest_m;
    ql_material sand = make_material((ql_material_desc){.softness_m = 0.04f});
    for (int is_terrain = 0; is_terrain < 2; is_terrain++) {
        start_world();
        set("weather.print_life_s", "100");
        if (is_terrain)
            add_terrain((ql_terrain_desc){.size_m = {20, 20}, .layers = &(ql_terrain_layer){sand}, .layer_count = 1});
        else
            add_floor(sand, (vector){0}, 10);
        ql_view *view = add_plan_view(SIDE, 0.8f, 1);
        ql_world_add_print(world, (vector){0, 2, 0}, (ql_vec3){1, 0, 0}, NULL);
        measure_relief(view, &lowest_m, &highest_m);
        expect_at_most("relief from a print on another floor", highest_m - lowest_m, 1e-4);

        ql_world_add_print(world, (vector){0}, (ql_vec3){1, 0, 0}, NULL);
        const double shares[] = {1, 0.5, 0};
        for (size_t i = 0; i < COUNT_OF(shares); i++) {
            measure_relief(view, &lowest_m, &highest_m);
            assert_float_equal(lowest_m, -0.04 * shares[i], 0.002);
            assert_float_equal(highest_m, 0.007 * shares[i], 0.002);
            ql_world_advance(world, 50.1);
        }
    }
}

TEST(weather_prints_follow_a_walker_through_snow_but_not_over_stone)
{
    const vector far = {1e6, 0, -1e6};
    add_floor(lambert(0.1f), far, 10);
    ql_object hero = ql_object_create(world, &(ql_object_desc){.empty = true});
    ql_object_leave_prints(world, hero, &(ql_print_desc){.stride_m = 0.5f});
    ql_view *view = add_view_through(
        256, 32, (ql_camera){{far.x, 1, far.z}, .rotation = ql_quat_look((ql_vec3){0, -1, 0}), .ortho_height_m = 0.6f});
    for (int step = 0; step <= 5; step++) {
        ql_object_set_position(world, hero, (vector){far.x - 2.1 + 0.82 * step, 0, far.z});
        shot bare = shoot(view, QL_AOV_DEPTH);
        expect_at_most("relief of bare stone", error_from(&bare, 0, 1), 1e-4);
    }

    // Eight strides fit in that walk, and the prints lie to either side in turn.
    set("weather.snow_cover", "1");
    shot depths = shoot(view, QL_AOV_DEPTH);
    uint32_t counts[2] = {0};
    for (uint32_t side = 0; side < 2; side++)
        for (uint32_t pixel = (10 + 11 * side) * 256 + 1; pixel < (11 + 11 * side) * 256; pixel++)
            counts[side] += value_at(&depths, pixel, 0) > 1.04 && value_at(&depths, pixel - 1, 0) <= 1.04;
    assert_int_equal(counts[0], 4);
    assert_int_equal(counts[1], 4);
}

TEST(weather_in_a_world_file_is_saved_as_it_was_loaded)
{
    ql_error error = {0};
    shot pictures[2];
    for (int round = 0; round < 2; round++) {
        start_world();
        load_world(world, round ? test_path("weather.world.json") : TEST_FILES "/version-1/weather.world.json");
        expect_success(round || ql_world_save(world, test_path("weather.world.json"), NULL, &error), &error);
        ql_world_advance(world, 1e4);
        pictures[round] = shoot(add_plan_view(96, 4, 1), QL_AOV_DEPTH);
    }
    expect_at_least("relief", sqrt(variance_of(&pictures[0], 0)), 0.005);
    expect_at_most("difference", largest_difference(&pictures[0], &pictures[1]), 0);
    assert_non_null(strstr(read_text(test_path("weather.world.json")), "leaves_prints"));

    const ql_point ends[] = {{0, 0, 0}, {1e6, 0, 0}};
    assert_true(ql_trail_create(world, &(ql_trail_desc){ends, .point_count = 2}, &error).id == 0);
    assert_non_null(strstr(error.message, "at most 49,000"));
}
