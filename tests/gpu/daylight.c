// The time of day, the night sky, and haze.
#include "display.h"
#include "land.h"

#include <string.h>

static void set_clock(double hour)
{
    set("sky.mode", "auto");
    set("sky.hour", "%g", hour);
}

static vector lux_on(ql_view *floor)
{
    shot picture = shoot(floor, QL_AOV_RADIANCE);
    return scaled(vector_at(&picture, 0), M_PI);
}

static ql_view *add_lux_meter(void)
{
    add_floor(lambert(1), (vector){0}, 4);
    return add_plan_view(1, 0.1f, 0.5);
}

static ql_view *add_telescope(uint32_t side_px, double height_m, vector toward, float fov_degrees)
{
    return add_view_through(side_px, side_px,
                            (ql_camera){{0, height_m, 0}, ql_quat_look(narrowed(toward)), .fov_degrees = fov_degrees});
}

// At an equinox, from 40 degrees north.
static vector toward_sun_at(double hour)
{
    double turn = radians(15 * (hour - 12));
    return (vector){-sin(turn), cos(turn) * cos(radians(40)), cos(turn) * sin(radians(40))};
}

TEST(daylight_has_its_measured_illuminance_from_noon_to_starlight)
{
    const struct {
        const char *name;
        double day, hour, moon_phase, least_lux, most_lux;
    } moments[] = {{"noon in June", 172, 12, 0, 90000, 130000},
                   {"noon in March", 80, 12, 0, 90000, 130000},
                   {"sunset", 80, 18, 0, 300, 1200},
                   {"the end of civil twilight", 80, 18.52, 0, 1, 10},
                   {"a full moon", 355, 0, 0.5, 0.15, 0.4},
                   {"starlight", 80, 0, 0, 0.0005, 0.003}};
    ql_view *floor = add_lux_meter();
    for (size_t i = 0; i < COUNT_OF(moments); i++) {
        set_clock(moments[i].hour);
        set("sky.day", "%g", moments[i].day);
        set("sky.moon_phase", "%g", moments[i].moon_phase);
        vector lux = lux_on(floor);
        double illuminance = dot(lux, (vector){0.2126, 0.7152, 0.0722});
        expect_at_least(moments[i].name, illuminance, moments[i].least_lux);
        expect_at_most(moments[i].name, illuminance, moments[i].most_lux);
    }
}

TEST(daylight_sun_follows_the_clock_and_reddens_as_it_sinks)
{
    set_clock(6);
    set("sky.day_length_s", "24");
    double last_redness = 0;
    for (int step = 0; step < 4; step++) {
        double hour = 12 + 1.9 * step;
        ql_world_set_time(world, hour - 6);
        shot disc = shoot(add_telescope(1, 0, toward_sun_at(hour), 0.05f), QL_AOV_RADIANCE);
        expect_at_least("the disc's radiance", value_at(&disc, 0, 0), 1e8);
        double redness = value_at(&disc, 0, 0) / value_at(&disc, 0, 2);
        assert_true(redness > last_redness);
        last_redness = redness;
    }
    expect_at_least("red over blue, 3 degrees up", last_redness, 5);
}

TEST(daylight_is_kept_between_ticks_and_catches_up_after_them)
{
    set_clock(17);
    set("sky.day_length_s", "8640");
    set("aa.mode", "none");
    add_floor(lambert(1), (vector){0}, 4);
    ql_view *view = add_plan_view(8, 1, 0.5);
    draw_frames(1);

    uint32_t remade = 0;
    for (uint32_t i = 0; i < 48; i++) {
        ql_world_advance(world, 1.0 / 60);
        draw_frames(1);
        remade += has_pass("atmosphere");
    }
    assert_int_equal(remade, 2);

    draw_frames(6);
    shot gradual = read_last_frame(view);
    draw_frames(1);
    assert_false(has_pass("sky."));
    shot still = shoot(view, QL_AOV_DISPLAY);
    expect_at_most("steps from a still", largest_difference(&gradual, &still), 2);
}

TEST(daylight_moon_shows_its_phase_and_casts_a_shadow)
{
    // On these days, such a moon is on the celestial equator.
    set("sky.moon_size", "20");
    set("sky.stars", "0");
    const double phases[] = {0.5, 0.25};
    double lit_px[2] = {0};
    for (size_t i = 0; i < COUNT_OF(phases); i++) {
        set("sky.day", "%g", i == 0 ? 80.0 : 355.0);
        set("sky.moon_phase", "%g", phases[i]);
        set_clock(12 + 24 * phases[i]);
        shot moon = shoot(add_telescope(48, 0, toward_sun_at(12), 16), QL_AOV_RADIANCE);
        for (uint32_t pixel = 0; pixel < moon.pixel_count; pixel++)
            lit_px[i] += value_at(&moon, pixel, 1) > 6 * value_at(&moon, 0, 1);
    }
    expect_at_most("error in a full moon's area", fabs(lit_px[0] / (M_PI * 16 * 16) - 1), 0.1);
    expect_at_most("error in a quarter's share of it", fabs(lit_px[1] / lit_px[0] - 0.5), 0.08);

    set("sky.day", "80");
    set("sky.moon_phase", "0.5");
    set_clock(0);
    ql_view *floor = add_lux_meter();
    double open_lux = lux_on(floor).y;
    add_floor(lambert(1), scaled(toward_sun_at(12), 2), 0.4);
    expect_at_most("share of the light in its shadow", lux_on(floor).y / open_lux, 0.2);
}

TEST(daylight_night_has_stars_and_looks_dark_and_blue)
{
    set_clock(0);
    set("sky.moon_phase", "0");
    shot sky = shoot(add_telescope(128, 0, (vector){0.1, 1, 0}, 20), QL_AOV_RADIANCE);
    uint32_t stars = 0;
    for (uint32_t i = 0; i < sky.pixel_count; i++)
        stars += value_at(&sky, i, 1) > 4 * mean_of(&sky, 1);
    expect_at_least("pixels with stars", stars, 20);
    expect_at_most("pixels with stars", stars, 500);

    set("sky.moon_phase", "0.5");
    add_floor(lambert(0.18f), (vector){0}, 4);
    ql_view *view = add_plan_view(4, 1, 0.5);
    shot night = shoot(view, QL_AOV_DISPLAY);
    set_clock(12);
    shot day = shoot(view, QL_AOV_DISPLAY);
    expect_at_most("night's share of day's brightness", mean_of(&night, 1) / mean_of(&day, 1), 0.4);
    expect_at_least("blue over red by night", mean_of(&night, 2) / mean_of(&night, 0), 1.3);
}

TEST(haze_dims_by_the_airs_density_and_ends_in_the_skys_colour)
{
    set("sky.mode", "physical");
    const double height_m = 400;
    const float nits = 1e7f;
    ql_view *view = add_telescope(1, height_m, (vector){0, 0, -1}, 1);
    shot sky = shoot(view, QL_AOV_RADIANCE);

    ql_object wall = add_wall(glow(nits), (vector){0, height_m, -20200}, 1000);
    shot hazed = shoot(view, QL_AOV_RADIANCE);
    const double rayleigh_per_km[] = {5.802e-3, 13.558e-3, 33.1e-3};
    for (uint32_t channel = 0; channel < 3; channel++) {
        double per_km = rayleigh_per_km[channel] * exp(-height_m / 8000) + 0.044 * exp(-height_m / 1200);
        expect_at_most("error in what gets through", error_from(&hazed, channel, nits * exp(-20 * per_km)), 0.01);
    }

    ql_object_destroy(world, wall);
    add_wall(glow(0), (vector){0, height_m, -400000}, 20000);
    shot lost = shoot(view, QL_AOV_RADIANCE);
    expect_at_most("difference from the sky", error_from(&lost, 1, value_at(&sky, 0, 1)), 0.02);
}

TEST(haze_takes_no_pass_in_a_small_scene)
{
    set("sky.mode", "physical");
    ql_view *floor = add_lux_meter();
    lux_on(floor);
    assert_false(has_pass("air."));
    add_floor(lambert(1), (vector){0}, 400);
    lux_on(floor);
    assert_true(has_pass("air."));
}

TEST(haze_leaves_each_view_the_sky_of_its_own_height)
{
    set("sky.mode", "physical");
    const vector up = {0.4, 1, -0.6};
    ql_view *views[] = {add_telescope(1, 2, up, 1), add_telescope(1, 10000, up, 1), add_telescope(1, 5000, up, 1)};
    ql_picture pictures[COUNT_OF(views)];
    ql_error error = {0};
    expect_success(ql_views_capture(views, COUNT_OF(views), QL_AOV_RADIANCE, pictures, &error), &error);

    // A thin sky is as bright as the air above the eye is massive.
    double blues[COUNT_OF(views)];
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        shot sky = shot_from(views[i], &pictures[i]);
        blues[i] = value_at(&sky, 0, 2);
    }
    expect_at_most("error at 10 km", fabs(blues[1] / blues[0] / exp(-9.4 / 8) - 1), 0.2);
    expect_at_most("error at 5 km", fabs(blues[2] / blues[0] / exp(-4.4 / 8) - 1), 0.2);
}

static double largest_step_down_the_middle(ql_view *view)
{
    shot picture = shoot(view, QL_AOV_RADIANCE);
    double worst = 0;
    for (uint32_t i = picture.width + picture.width / 2; i < picture.pixel_count; i += picture.width)
        worst = worse(worst, value_at(&picture, i, 1) / value_at(&picture, i - picture.width, 1) - 1);
    return worst;
}

TEST(haze_melts_a_terrains_far_edge)
{
    set("sky.mode", "physical");
    set("shadows.enabled", "false");
    add_terrain(
        (ql_terrain_desc){.size_m = {100000, 100000}, .layers = &(ql_terrain_layer){lambert(0.6f)}, .layer_count = 1});
    ql_view *view = add_telescope(64, 10000, (vector){0, -0.25, -1}, 16);
    expect_at_most("largest step between rows", largest_step_down_the_middle(view), 0.12);
    set("sky.edge_fade", "0");
    expect_at_least("and with no fade", largest_step_down_the_middle(view), 0.3);
}
