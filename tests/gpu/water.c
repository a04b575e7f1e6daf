// Light on water, in it, and through it.
#include "sea.h"
#include "specks.h"

enum {
    SIDE = 48,
    MIDDLE = SIDE * SIDE / 2 + SIDE / 2,
};

static const double water_index = 1.333;
static const double extinction_per_m = 1.7 / 4;

// All but black, so that it scatters nothing back; and grey, so that every channel fades alike.
static const ql_water_desc still_ink = {.color = {1e-6f, 1e-6f, 1e-6f}, .clarity_m = 4, .wind_mps = QL_NONE};

static double fresnel(double cosine)
{
    return 0.0204 + 0.9796 * pow(1 - cosine, 5);
}

static double middle_radiance(ql_view *view)
{
    shot picture = shoot(view, QL_AOV_RADIANCE);
    return value_at(&picture, MIDDLE, 1);
}

TEST(water_dims_its_bed_by_depth_in_every_pipeline)
{
    const char *const ways[][2] = {
        {"pipeline", "deferred"}, {"pipeline", "forward"}, {"aa.mode", "msaa"}, {"gi.mode", "traced"}};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        start_world();
        set(ways[i][0], "%s", ways[i][1]);
        set("gi.paths", "64");
        ql_object water = add_water(still_ink);
        add_floor(glow(100), (vector){0, -1, 0}, 50);
        for (int depth_m = 1; depth_m <= 3; depth_m += 2) {
            ql_object_set_position(world, water, (vector){0, depth_m - 1, 0});
            shot picture = shoot(add_plan_view(8, 4, 10), QL_AOV_RADIANCE);

            // Light fades half as fast on its way down, and spreads as it leaves.
            double expected =
                100 * exp(-1.5 * extinction_per_m * depth_m) * (1 - fresnel(1)) / (water_index * water_index);
            expect_at_most("error", fabs(mean_of(&picture, 1) / expected - 1), 0.03);
        }
    }
}

TEST(water_bends_what_is_seen_through_it_by_snells_law)
{
    const double depth_m = 0.5;
    const vector eye = {0, 5, 5};
    add_water(still_ink);
    add_floor(lambert(0), (vector){0, -depth_m, 0}, 50);
    add_strip(glow(100), (vector){0, 0.001 - depth_m, 0}, 20, 0.2f, 0);
    shot picture = shoot(add_view(32, 192, eye, (vector){0, 0, 0}), QL_AOV_RADIANCE);

    double sum = 0;
    double total = 0;
    for (uint32_t pixel = 16; pixel < picture.pixel_count; pixel += picture.width) {
        sum += value_at(&picture, pixel, 1) * floor_at(&picture, pixel).z;
        total += value_at(&picture, pixel, 1);
    }
    double entry_m = sum / total;
    double sine = sin(atan((eye.z - entry_m) / eye.y)) / water_index;
    expect_at_most("where the bent ray ends, in metres from the strip", fabs(entry_m - depth_m * tan(asin(sine))),
                   0.04);
}

TEST(water_that_is_still_mirrors_sharply)
{
    add_water(still_ink);
    set("reflections.mode", "screen");
    add_box(glow(100), (vector){-1, 0, -4}, (vector){1, 3, -3});
    shot picture = shoot(add_view(64, 64, (vector){0, 1, 3}, (vector){0, 0, -3}), QL_AOV_RADIANCE);
    double worst = 0;
    uint32_t count = 0;
    for (uint32_t pixel = 0; pixel < picture.pixel_count; pixel++) {
        ray sight = ray_at(&picture, pixel);
        double share = -6 / sight.direction.z;
        vector image = {share * sight.direction.x, 1 + share * sight.direction.y, -3};
        if (image.y > -0.3 || image.y < -2 || fabs(fabs(image.x) - 1) < 0.12)
            continue;

        double expected =
            100 * fresnel(-sight.direction.y / hypot(sight.direction.x, hypot(sight.direction.y, sight.direction.z)));
        worst = worse(worst, value_at(&picture, pixel, 1) / expected - (fabs(image.x) < 1));
        count += fabs(image.x) < 1;
    }
    expect_at_least("pixels of the image", count, 150);
    expect_at_most("worst error, a pixel from its edge", worst, 0.1);
}

TEST(water_from_below_dims_by_distance_and_has_snells_window)
{
    set("sky.color", "100,100,100");
    add_water(still_ink);
    add_wall(glow(1000), (vector){0, -2, -3}, 0.5);
    double expected = 1000 * exp(-extinction_per_m * (3 + 0.5 * 2));
    expect_at_most("error on a wall",
                   fabs(middle_radiance(add_view(SIDE, SIDE, (vector){0, -2, 0}, (vector){0, -2, -3})) / expected - 1),
                   0.05);

    ql_camera upward = {{0, -0.5, 20}, .rotation = ql_quat_look((ql_vec3){0, 1, 0}), .fov_degrees = 120};
    shot picture = shoot(add_view_through(SIDE, SIDE, upward), QL_AOV_RADIANCE);
    double worst = 0;
    for (uint32_t pixel = 0; pixel < picture.pixel_count; pixel++) {
        vector way = ray_at(&picture, pixel).direction;
        double sine = water_index * sin(atan(hypot(way.x, way.z)));
        double inside = 98 * water_index * water_index * exp(-extinction_per_m * 0.5 * hypot(1, hypot(way.x, way.z)));
        worst = sine < 0.7 || sine > 1.05 ? worse(worst, value_at(&picture, pixel, 1) / inside - (sine < 1)) : worst;
    }
    expect_at_most("worst error, in the window and outside it", worst, 0.05);
}

TEST(water_splits_a_picture_at_the_waterline)
{
    set("sky.color", "100,100,100");
    add_water(still_ink);
    shot picture = shoot(add_view(SIDE, SIDE, (vector){0, 0.001, 0}, (vector){0, 0.001, -1}), QL_AOV_RADIANCE);
    assert_float_equal(value_at(&picture, MIDDLE - 8 * SIDE, 1), 100, 1);
    assert_float_equal(value_at(&picture, MIDDLE + 8 * SIDE, 1), 0, 1);
}

TEST(water_hides_a_blend_that_is_deep_in_it_and_none_above_it)
{
    add_water(still_ink);
    ql_object sheet = add_floor(
        make_material((ql_material_desc){.base_color = {0, 0, 0, 0.5f}, .emission = {100, 100, 100}, .blended = true}),
        (vector){0, 1, 0}, 5);
    ql_view *view = add_plan_view(SIDE, 4, 10);
    assert_float_equal(middle_radiance(view), 50, 1);
    ql_object_set_position(world, sheet, (vector){0, -2, 0});
    assert_float_equal(middle_radiance(view), 50 * exp(-1.5 * extinction_per_m * 2), 1);
}

TEST(water_dims_a_sprite_that_is_in_it_in_a_world_with_no_blends)
{
    add_water(still_ink);
    ql_emitter_desc sheet = glowing_speck((vector){0, -2, 0}, 8);
    sheet.texture = white_texture();
    sheet.emission = (ql_rgb){50, 50, 50};
    add_emitter(sheet);
    assert_float_equal(middle_radiance(add_plan_view(SIDE, 4, 10)), 50 * exp(-1.5 * extinction_per_m * 2), 1);
}

TEST(water_focuses_the_sun_on_its_bed_and_on_a_wall_and_keeps_its_light)
{
    add_sun((vector){0, 0.5, 1}, 1000);
    add_water((ql_water_desc){
        .size_m = {40, 40}, .color = still_ink.color, .clarity_m = 100, .wind_mps = 4, .foam = QL_NONE});
    add_floor(lambert(0.5f), (vector){0, -2, 0}, 20);
    add_box(lambert(0.5f), (vector){8, 1, -2}, (vector){14, 1.2, 2});
    ql_view *views[] = {add_view(SIDE, SIDE, (vector){0, -0.8, 0}, (vector){0, -2, 0.01}),
                        add_view(SIDE, SIDE, (vector){11, 0.2, 1.5}, (vector){11, 1, 1.49})};
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        shot pictures[2];
        for (int is_on = 0; is_on < 2; is_on++) {
            ql_error error = {0};
            expect_success(ql_view_set(views[i], "water.caustics", is_on ? "true" : "false", &error), &error);
            pictures[is_on] = shoot(views[i], QL_AOV_RADIANCE);
        }
        double mean = mean_of(&pictures[0], 1);
        expect_at_least("light", mean, 2);
        expect_at_most("change in the mean", fabs(mean_of(&pictures[1], 1) / mean - 1), 0.15);
        expect_at_least("contrast that they add",
                        (sqrt(variance_of(&pictures[1], 1)) - sqrt(variance_of(&pictures[0], 1))) / mean, 0.15);
    }
}

// The sun is 5 degrees up, so what reaches a wall 1.5 m above the water left that 17 m away.
TEST(water_reflects_a_low_sun_on_a_wall_from_far_off)
{
    const double rise = sin(5 * M_PI / 180);
    add_sun((vector){0, rise, sqrt(1 - rise * rise)}, 1000);
    add_box(lambert(0.5f), (vector){-4, -1, -2}, (vector){4, 3, 0});
    ql_view *view = add_view(SIDE, SIDE, (vector){0, 1.5, 0.5}, (vector){0, 1.5, 0});
    double dry = middle_radiance(view);

    ql_water_desc lake = still_ink;
    lake.size_m = (ql_vec2){100, 100};
    add_water(lake);
    assert_float_equal(middle_radiance(view) / dry, 1 + fresnel(rise), 0.1);
}

static double white_share(ql_view *view)
{
    shot picture = shoot(view, QL_AOV_RADIANCE);
    uint32_t count = 0;
    for (uint32_t pixel = 0; pixel < picture.pixel_count; pixel++)
        count += value_at(&picture, pixel, 1) > 20;
    return (double)count / picture.pixel_count;
}

TEST(water_foams_in_a_gale_and_at_a_shore)
{
    ql_error error = {0};
    set("sky.color", "100,100,100");
    ql_object sea = add_water((ql_water_desc){.wind_mps = 18});
    ql_view *view = add_plan_view(192, 200, 30);
    double stormy = white_share(view);
    expect_at_least("whitecaps in a gale", stormy, 0.02);
    expect_at_most("and no more than", stormy, 0.15);

    expect_success(ql_water_restyle(world, sea, &(ql_water_desc){.wind_mps = 4}, &error), &error);
    expect_at_most("in a breeze", white_share(view), 0.002);
    add_floor(lambert(0), (vector){0, -0.1, 0}, 100);
    expect_at_least("over a shoal", white_share(view), 0.05);
}

// Waves break in water as deep as their significant height, and not in twice that.
TEST(water_has_surf_as_far_out_as_its_waves_break)
{
    set("sky.color", "100,100,100");
    add_water((ql_water_desc){.color = still_ink.color, .wind_mps = QL_NONE, .swell_m = 1});
    ql_view *view = add_plan_view(SIDE, 200, 30);
    add_floor(lambert(0), (vector){0, -2.2, 0}, 300);
    shot deep = shoot(view, QL_AOV_RADIANCE);
    add_floor(lambert(0), (vector){0, -0.9, 0}, 300);
    shot shallow = shoot(view, QL_AOV_RADIANCE);
    expect_at_most("light, beyond the surf", mean_of(&deep, 1), 2.5);
    expect_at_least("light that the surf adds", mean_of(&shallow, 1) - mean_of(&deep, 1), 1);
}

TEST(water_in_a_torrent_is_white_in_patches)
{
    const ql_river_point course[] = {{{-60, 15, 0}, 90}, {{60, -15, 0}, 0}};
    set("sky.color", "100,100,100");
    add_water((ql_water_desc){.river = course, .river_count = 2, .wave_scale = QL_NONE});
    double white = white_share(add_plan_view(64, 80, 30));
    expect_at_least("the share that is white", white, 0.3);
    expect_at_most("and no more than", white, 0.85);
}
