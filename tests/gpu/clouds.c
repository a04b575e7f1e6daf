// Clouds: where they are, what they shade and light, and how they hold up in motion.
#include "display.h"
#include "model_files.h"

#include <string.h>

static void set_coverage(double coverage)
{
    set("sky.mode", "physical");
    set("clouds.coverage", "%g", coverage);
}

// A map 16 km wide whose east half is cloud, from 1,500 m up.
static void cover_the_east(void)
{
    uint8_t *pixels = scratch(32, 4);
    for (size_t i = 0; i < 32; i++)
        memcpy(pixels + 4 * i, (uint8_t[]){i < 16 ? 0 : 255, 128, 0, 255}, 4);
    ql_error error = {0};
    expect_success(ql_picture_save(&(ql_picture){QL_AOV_DISPLAY, 32, 1, 4, pixels}, test_path("east.png"), &error),
                   &error);
    set("clouds.weather_map", "%s", test_path("east.png"));
    set("clouds.map_size_m", "16000");
    set_coverage(0.5);
}

static double radiance_along(vector eye, vector toward, uint32_t channel)
{
    shot picture = shoot(add_view_through(2, 2, (ql_camera){eye, ql_quat_look(narrowed(toward)), .fov_degrees = 0.1f}),
                         QL_AOV_RADIANCE);
    return mean_of(&picture, channel);
}

TEST(clouds_cover_their_share_of_the_ground_and_shade_what_they_cover)
{
    const float nits = 1e6f;
    add_sun((vector){0, 1, 0}, 1000);
    set("sky.aerial_perspective", "false");
    set("air.cloud_detail", "2");
    ql_view *view = add_plan_view(48, 43200, 5000);
    ql_object ground = add_floor(glow(nits), (vector){0}, 30000);
    shot from_above;
    for (int tenths = 10; tenths > 0; tenths -= 3) {
        set_coverage(tenths / 10.0);
        from_above = shoot(view, QL_AOV_RADIANCE);
        expect_at_most("error in the coverage", fabs(1 - mean_of(&from_above, 1) / nits - tenths / 10.0), 0.08);
    }

    set_coverage(0.5);
    from_above = shoot(view, QL_AOV_RADIANCE);
    ql_object_destroy(world, ground);
    add_floor(lambert(1), (vector){0}, 30000);
    shot lit = shoot(add_plan_view(48, 43200, 100), QL_AOV_RADIANCE);
    uint32_t agreed = 0;
    for (uint32_t i = 0; i < lit.pixel_count; i++)
        agreed += (value_at(&from_above, i, 1) > nits / 2) == (value_at(&lit, i, 1) > mean_of(&lit, 1));
    expect_at_least("share of the shadow that lies under a cloud", (double)agreed / lit.pixel_count, 0.9);
}

TEST(clouds_follow_the_users_map_and_the_wind_with_their_shadow_in_fog)
{
    cover_the_east();
    add_sun((vector){0, 1, 0}, 100000);
    add_floor(lambert(1), (vector){0}, 9000);
    const vector down = {0, -1, 0.001};
    const vector east = {4000, 10, 0};
    const vector west = {-4000, 10, 0};
    expect_at_most("light in the east, over the west's", radiance_along(east, down, 1) / radiance_along(west, down, 1),
                   0.3);

    set("wind.direction_degrees", "90");
    ql_world_set_time(world, 8000 / (4 * 2.5));
    expect_at_most("and the reverse, half a map later", radiance_along(west, down, 1) / radiance_along(east, down, 1),
                   0.3);

    set("fog.density", "0.05");
    const vector up = {0.1, 1, 0};
    expect_at_most("and in fog", radiance_along(west, up, 1) / radiance_along(east, up, 1), 0.3);
}

TEST(clouds_take_the_mean_of_a_map_that_is_finer_than_their_own)
{
    // Each texel takes eight pixels, of which only the middle two are clear.
    const uint32_t width = 4096;
    uint8_t *pixels = scratch(width, 4);
    for (size_t i = 0; i < width; i++)
        memcpy(pixels + 4 * i, (uint8_t[]){i % 8 == 3 || i % 8 == 4 ? 0 : 255, 128, 0, 255}, 4);
    ql_error error = {0};
    expect_success(ql_picture_save(&(ql_picture){QL_AOV_DISPLAY, width, 1, 4, pixels}, test_path("fine.png"), &error),
                   &error);

    add_sun((vector){0, 1, 0}, 100000);
    add_floor(lambert(1), (vector){0}, 9);
    set("clouds.weather_map", "%s", test_path("fine.png"));
    set_coverage(0.7);
    expect_at_most("lux under them", M_PI * radiance_along((vector){0, 1, 0}, (vector){0, -1, 0.001}, 1), 40000);
}

TEST(clouds_show_in_a_mirror_and_turn_the_skys_light_grey)
{
    cover_the_east();
    add_floor(make_material((ql_material_desc){.metallic = 1, .roughness = QL_NONE}), (vector){0}, 9);
    for (int side = -1; side <= 1; side += 2) {
        double seen = radiance_along((vector){0, 1, 0}, (vector){side, 0.6, -0.2}, 0);
        double mirrored = radiance_along((vector){0, 1, 0}, (vector){side, -0.6, -0.2}, 0);
        expect_at_most("error in the mirror", fabs(mirrored / seen - 1), 0.2);
    }

    start_world();
    set_coverage(1);
    add_floor(lambert(1), (vector){0}, 9);
    shot floor = shoot(add_plan_view(1, 0.1f, 0.5), QL_AOV_RADIANCE);
    expect_at_least("lux under an overcast", M_PI * value_at(&floor, 0, 1), 5000);
    expect_at_most("lux under an overcast", M_PI * value_at(&floor, 0, 1), 25000);
    expect_at_most("blue over red", value_at(&floor, 0, 2) / value_at(&floor, 0, 0), 1.25);
}

TEST(clouds_hide_only_what_is_in_or_behind_them)
{
    const float nits = 1e8f;
    cover_the_east();
    set("sky.aerial_perspective", "false");
    const vector eye = {-3000, 1800, 0};
    add_box(glow(nits), (vector){-1500, 1000, -12}, (vector){-1499, 2500, 0});
    add_box(glow(nits), (vector){3000, 1000, 0}, (vector){3001, 2500, 900});
    ql_view *view = add_view_through(32, 32, (ql_camera){eye, ql_quat_look((ql_vec3){1, 0, 0}), .fov_degrees = 8});
    shot depths = shoot(view, QL_AOV_DEPTH);
    shot picture = shoot(view, QL_AOV_RADIANCE);
    double worst = 0;
    uint32_t near_count = 0;
    for (uint32_t i = 0; i < picture.pixel_count; i++) {
        bool is_near = fabs(value_at(&depths, i, 0) - 1500) < 10;
        near_count += is_near;
        worst = worse(worst, value_at(&picture, i, 1) / nits - is_near);
    }
    assert_int_equal(near_count, 64);
    expect_at_most("error on a mast before them and a cliff in them", worst, 0.01);

    // Within them one sees about 20 m.
    add_wall(glow(nits), (vector){4000, 1800, -20}, 1);
    double passed = radiance_along((vector){4000, 1800, 0}, (vector){0, 0, -1}, 1) / nits;
    expect_at_most("error from inside", fabs(passed - exp(-1)), 0.06);
}

// Between the means of squares. Larger ones forgive a blur, but not a lag.
static double mean_difference(const shot *a, const shot *b, uint32_t side_px)
{
    double *sums = scratch(a->pixel_count, sizeof *sums);
    for (uint32_t i = 0; i < a->pixel_count; i++)
        sums[i / a->width / side_px * a->width + i % a->width / side_px] += value_at(a, i, 0) - value_at(b, i, 0);

    double total = 0;
    for (uint32_t i = 0; i < a->pixel_count; i++)
        total += fabs(sums[i]);
    return total / a->pixel_count;
}

TEST(clouds_do_not_smear_as_the_camera_turns_or_flicker_when_it_rests)
{
    set_coverage(0.5);
    set("exposure.mode", "manual");
    set("still.samples", "8");
    set("aa.mode", "taa");
    ql_view *view = add_view(128, 96, (vector){0}, (vector){0, 1, -1});
    shot earlier = {0};
    for (int frame = 0; frame <= 24; frame++) {
        double turn = radians(2.0 * (frame - 24));
        ql_view_set_camera(
            view, &(ql_camera){{0}, ql_quat_look(narrowed((vector){sin(turn), 0.5, -cos(turn)})), .fov_degrees = 30});
        draw_frames(1);
        if (frame == 23)
            earlier = read_last_frame(view);
    }
    shot turning = read_last_frame(view);
    draw_frames(24);
    shot resting = read_last_frame(view);
    draw_frames(1);
    shot next = read_last_frame(view);
    shot still = shoot(view, QL_AOV_DISPLAY);
    set_coverage(0);
    shot clear = shoot(view, QL_AOV_DISPLAY);

    expect_at_least("mean steps that they add", mean_difference(&still, &clear, 1), 30);
    expect_at_most("from a still, at rest", mean_difference(&resting, &still, 8), 5);
    expect_at_most("between frames", mean_difference(&resting, &next, 1), 0.4);
    expect_at_most("from that, while turning", mean_difference(&turning, &resting, 8), 4);
    expect_at_least("and a frame earlier", mean_difference(&earlier, &resting, 8), 15);
}

TEST(clouds_shadows_keep_up_with_a_fast_sun)
{
    show_light_as_it_is();
    set_coverage(0.5);
    set("aa.mode", "none");
    set("shadows.enabled", "false");
    add_floor(lambert(1), (vector){0}, 30000);
    ql_view *view = add_plan_view(24, 40000, 100);
    ql_light_desc shining = {QL_LIGHT_SUN, .direction = {-2, -1, 0}, .intensity = 3};
    ql_light sun = ql_light_create(world, &shining);
    for (int frame = 0; frame < 14; frame++) {
        shining.direction.z += 0.008f;
        ql_light_update(world, sun, &shining);
        draw_frames(1);
    }

    shot moving = read_last_frame(view);
    draw_frames(16);
    shot settled = read_last_frame(view);
    expect_at_most("steps that were yet to come", largest_difference(&moving, &settled), 6);
}
