// Water's shape: waves, outlines, rivers and rings.
#include "land.h"
#include "sea.h"
#include "world_files.h"

#include <string.h>

// Four times the root of the spectrum's area, by the formulas in docs/water.md.
static double predicted_height_m(double wind_mps, double fetch_m)
{
    const double gravity = 9.81;
    double fetch = fmin(gravity * fetch_m / (wind_mps * wind_mps), 17000);
    double peak = 22 * gravity / wind_mps / cbrt(fetch);
    double sharpness = fmin(fmax(7 * pow(fetch, -1.0 / 7), 1), 3.3);
    double area = 0;
    for (int i = 30; i < 1000; i++) {
        double ratio = i / 100.0;
        area += fmin(0.076 * pow(fetch, -0.22), 0.014) * gravity * gravity / pow(ratio * peak, 5) *
                exp(-1.25 / pow(ratio, 4)) * pow(sharpness, exp(-pow((ratio - 1) / (ratio < 1 ? 0.07 : 0.09), 2) / 2)) *
                peak / 100;
    }
    return 4 * sqrt(area);
}

TEST(water_has_the_wave_height_that_its_spectrum_predicts)
{
    const struct {
        ql_water_desc desc;
        float seen_m;
    } cases[] = {{{.wind_mps = 14, .fetch_m = 262144}, 900},
                 {{.wind_mps = 8, .fetch_m = 2048}, 40},
                 {{.wind_mps = QL_NONE, .swell_m = 2}, 900}};
    set("water.cell_px", "2");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ql_object water = add_water(cases[i].desc);
        shot depths = shoot(add_plan_view(320, cases[i].seen_m, 30), QL_AOV_DEPTH);
        double predicted_m = cases[i].desc.swell_m > 0
                                 ? cases[i].desc.swell_m
                                 : predicted_height_m(cases[i].desc.wind_mps, cases[i].desc.fetch_m);
        expect_at_most("error of the significant height", fabs(4 * sqrt(variance_of(&depths, 0)) / predicted_m - 1),
                       0.15);
        ql_object_destroy(world, water);
    }
}

TEST(water_is_drawn_at_the_height_that_a_query_gives)
{
    // A cell is as wide an angle as the default gives at 1080p.
    const vector far = {1e6, 3, -2e6};
    set("water.cell_px", "2");
    set("wind.speed_mps", "11");
    ql_object water = add_water((ql_water_desc){.position.y = 2});
    ql_object_set_position(world, water, (vector){5, far.y, 0});
    for (int i = 0; i < 2; i++) {
        ql_world_set_time(world, 12345.6 + i);
        vector eye = {i * far.x, 0, i * far.z};
        eye.y = ql_water_height(world, water, eye.x, eye.z) + 3;
        shot depths = shoot(add_view(216, 216, eye, (vector){eye.x + 1, eye.y - 2, eye.z - 1}), QL_AOV_DEPTH);
        double worst_m = 0;
        double swing_m = 0;
        for (uint32_t pixel = 0; pixel < depths.pixel_count; pixel += 37) {
            vector drawn = point_at(&depths, pixel);
            worst_m = worse(worst_m, drawn.y - ql_water_height(world, water, drawn.x, drawn.z));
            swing_m = worse(swing_m, drawn.y - far.y);
        }
        expect_at_least("the highest wave in view, in metres", swing_m, 0.2);
        expect_at_most("worst error, in metres", worst_m, 0.02);
    }
}

TEST(water_has_no_cracks_and_reaches_the_horizon)
{
    add_water((ql_water_desc){.wind_mps = 16, .choppiness = 2});
    const double heights_m[] = {9, 70, 4000};
    for (size_t i = 0; i < COUNT_OF(heights_m); i++) {
        vector eye = {31.9, heights_m[i], 0.3};
        shot ids = shoot(add_view(256, 192, eye, (vector){eye.x + 3, eye.y - 1, eye.z - 2}), QL_AOV_ID);
        uint32_t wrong = 0;
        for (uint32_t pixel = 0; pixel < ids.pixel_count; pixel++) {
            double rise = ray_at(&ids, pixel).direction.y;
            wrong += fabs(rise) > 0.003 && (rise < 0) != (value_at(&ids, pixel, 0) > 0);
        }
        expect_at_most("pixels with the wrong one of sea and sky", wrong, 0);
    }
}

static bool is_in_ell(vector point)
{
    return fabs(point.x) < 8 && fabs(point.z) < 8 && (point.x < 0 || point.z < 0);
}

TEST(water_keeps_to_its_outline_and_is_an_object)
{
    const ql_vec2 ell[] = {{-8, -8}, {8, -8}, {8, 0}, {0, 0}, {0, 8}, {-8, 8}};
    ql_object pond = add_water((ql_water_desc){.outline = ell, .outline_count = COUNT_OF(ell), .wind_mps = QL_NONE});
    ql_view *view = add_plan_view(64, 20, 5);
    shot depths = shoot(view, QL_AOV_DEPTH);
    for (uint32_t pixel = 0; pixel < depths.pixel_count; pixel++) {
        vector place = floor_at(&depths, pixel);
        if (is_clear_of_edges(is_in_ell, place, 0.1)) {
            assert_float_equal(value_at(&depths, pixel, 0), is_in_ell(place) ? 5 : 0, 1e-3);
            assert_true(isnan(ql_water_height(world, pond, place.x, place.z)) != is_in_ell(place));
        }
    }

    ql_object_set_hidden(world, pond, true);
    depths = shoot(view, QL_AOV_DEPTH);
    expect_at_most("hidden", mean_of(&depths, 0), 0);
}

TEST(water_runs_down_a_river_and_along_a_flow_map)
{
    const ql_river_point course[] = {{{-40, 4, 0}, 10}, {{0, 2, 0}, 0}, {{0, 0, 40}, 0}};
    ql_object river =
        add_water((ql_water_desc){{0, 1, 0}, .river = course, .river_count = 3, .flow_mps = 2, .wave_scale = QL_NONE});
    assert_float_equal(ql_water_height(world, river, -20, 3), 4, 1e-3);
    assert_true(isnan(ql_water_height(world, river, -20, 5.5)));
    assert_float_equal(ql_water_flow(world, river, -20, 0).x, 2, 0.05);
    assert_float_equal(ql_water_flow(world, river, 0, 20).y, 2, 0.05);
    expect_at_most("by the bank", ql_water_flow(world, river, -20, 4.8).x, 1);

    ql_view *view = add_view(96, 96, (vector){20, 30, -20}, (vector){-10, 0, 10});
    shot depths = shoot(view, QL_AOV_DEPTH);
    double worst_m = 0;
    uint32_t count = 0;
    for (uint32_t pixel = 0; pixel < depths.pixel_count; pixel++) {
        vector drawn = point_at(&depths, pixel);
        double height_m = value_at(&depths, pixel, 0) > 0 ? ql_water_height(world, river, drawn.x, drawn.z) : NAN;
        worst_m = isnan(height_m) ? worst_m : worse(worst_m, drawn.y - height_m);
        count += !isnan(height_m);
    }
    expect_at_least("pixels of river", count, 1000);
    expect_at_most("worst error, in metres", worst_m, 0.15);
    ql_object_destroy(world, river);

    // The picture is one colour, which flows toward +X and -Z.
    ql_error error = {0};
    ql_picture flows = {.width = 1, .height = 1, .channels = 4, .bytes = (uint8_t[]){255, 65, 0, 255}};
    expect_success(ql_picture_save(&flows, test_path("flow.png"), &error), &error);
    ql_object race = add_water((ql_water_desc){.size_m = {20, 20}, .flow_map = test_path("flow.png"), .flow_mps = 2});
    assert_float_equal(ql_water_flow(world, race, 3, 3).x, 2, 0.02);
    assert_float_equal(ql_water_flow(world, race, 3, 3).y, -1, 0.02);

    // Ripples are carried with it: a twentieth of a second is 2 pixels across and 1 up.
    const int side = 96;
    view = add_plan_view(side, 4.8f, 5);
    shot before = shoot(view, QL_AOV_NORMAL);
    ql_world_advance(world, 0.05);
    shot after = shoot(view, QL_AOV_NORMAL);
    double with = 0;
    double against = 0;
    for (int pixel = 2 * side; pixel < (side - 2) * side; pixel++) {
        with += value_at(&before, pixel, 0) * value_at(&after, pixel + 2 - side, 0);
        against += value_at(&before, pixel, 0) * value_at(&after, pixel - 2 + side, 0);
    }
    expect_at_least("likeness downstream, beyond that upstream",
                    (with - against) / (variance_of(&before, 0) * side * side), 0.3);
}

// The mean distance from a place of the water that is tilted, weighed by its tilt; or 0.
static double ripple_radius_m(ql_view *view, vector centre)
{
    shot normals = shoot(view, QL_AOV_NORMAL);
    double sum = 0;
    double total = 0;
    for (uint32_t pixel = 0; pixel < normals.pixel_count; pixel++) {
        vector place = floor_at(&normals, pixel);
        double tilt = hypot(value_at(&normals, pixel, 0), value_at(&normals, pixel, 2));
        sum += tilt * hypot(place.x - centre.x, place.z - centre.z);
        total += tilt;
    }
    return total > 1 ? sum / total : 0;
}

TEST(water_ripples_spread_from_splashes_and_from_what_moves_in_it)
{
    const vector centre = {1, 0, -1};
    add_water((ql_water_desc){.wind_mps = QL_NONE});
    ql_view *view = add_plan_view(128, 10, 5);
    ql_world_splash(world, (vector){1, 3, -1}, 0.2f);
    ql_world_advance(world, 0.5);
    expect_at_most("after a splash in the air", ripple_radius_m(view, centre), 0);

    ql_world_splash(world, centre, 0.2f);
    ql_world_advance(world, 0.8);
    double early_m = ripple_radius_m(view, centre);
    ql_world_advance(world, 0.8);
    expect_at_least("radius at first, in metres", early_m, 0.2);
    expect_at_least("growth in twice the time", ripple_radius_m(view, centre) / early_m, 1.5);
    ql_world_advance(world, 5);
    expect_at_most("once they have died", ripple_radius_m(view, centre), 0);

    ql_object duck = ql_object_create(world, &(ql_object_desc){.empty = true, .transform.position = {-3, 0, 0}});
    ql_object_stir_water(world, duck, 0.2f);
    for (int i = 0; i < 8; i++) {
        ql_object_set_position(world, duck, (vector){-3 + 0.4 * i, 0, 0});
        ql_world_advance(world, 0.2);
        shoot(view, QL_AOV_NORMAL);
    }
    double behind_m = ripple_radius_m(view, (vector){-2, 0, 0});
    expect_at_least("a wake", behind_m, 0.1);
    expect_at_most("its distance from behind, over that from ahead",
                   behind_m / ripple_radius_m(view, (vector){1.5, 0, 0}), 0.5);
}

TEST(water_in_a_world_file_is_saved_as_it_was_loaded)
{
    ql_error error = {0};
    shot pictures[2];
    for (int round = 0; round < 2; round++) {
        start_world();
        load_world(world, round ? test_path("water.world.json") : TEST_FILES "/version-1/water.world.json");
        expect_success(round || ql_world_save(world, test_path("water.world.json"), NULL, &error), &error);
        pictures[round] = shoot(add_plan_view(96, 60, 20), QL_AOV_NORMAL);
    }
    expect_at_least("waves", variance_of(&pictures[0], 0), 1e-4);
    expect_at_most("difference", largest_difference(&pictures[0], &pictures[1]), 0);
    assert_non_null(strstr(read_text(test_path("water.world.json")), "stirs_water_m"));
}

TEST(water_that_cannot_be_is_refused_by_name)
{
    const ql_vec2 line[] = {{0, 0}, {1, 0}, {2, 0}};
    const ql_river_point thread[] = {{{0, 0, 0}, 0.01f}, {{5e4f, 0, 5e4f}, 0}};
    const struct {
        ql_water_desc desc;
        const char *words;
    } cases[] = {{{.size_m = {1, 0}}, "each side"},
                 {{.size_m = {1, 1}, .outline = line, .outline_count = 3}, "only one"},
                 {{.outline = line, .outline_count = 2}, "3 to 4,096"},
                 {{.outline = line, .outline_count = 3}, "no area"},
                 {{.river = thread, .river_count = 2}, "split it"},
                 {{.flow_map = "flow.png"}, "a sea has no shape"},
                 {{.size_m = {1, 1}, .flow_map = "absent.png"}, "absent.png"},
                 {{.color = {2, 0, 0}}, "from 0 to 1"},
                 {{.flow_mps = 1e30f}, "at most 100"},
                 {{.swell_m = NAN}, "NaN"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ql_error error = {0};
        assert_true(ql_water_create(world, &cases[i].desc, &error).id == 0);
        assert_non_null(strstr(error.message, cases[i].words));
    }

    assert_true(isnan(ql_water_height(world, ql_object_create(world, &(ql_object_desc){.empty = true}), 0, 0)));
    expect_fault("not from ql_water_create");
}
