// Terrain from files: formats, tiles, faults, the budget, and world files.
#include "land.h"
#include "model_files.h"

#include <stdio.h>
#include <string.h>

enum {
    TILE_SIDE = 65,
    TILES = 4,
};

static uint16_t sample_at(uint32_t x, uint32_t z)
{
    return (uint16_t)(1000 + 3 * x + z + x * z % 7);
}

static const char *write_tile(const char *name, uint32_t first_x, uint32_t first_z, size_t missing_bytes)
{
    uint16_t samples[TILE_SIDE * TILE_SIDE];
    for (uint32_t i = 0; i < COUNT_OF(samples); i++)
        samples[i] = sample_at(first_x + i % TILE_SIDE, first_z + i / TILE_SIDE);
    FILE *file = fopen(test_path(name), "wb");
    assert_non_null(file);
    fwrite(samples, 1, sizeof samples - missing_bytes, file);
    fclose(file);
    return test_path(name);
}

static void expect_refusal(ql_terrain_desc desc, const char *words)
{
    ql_error error = {0};
    assert_int_equal(ql_terrain_create(world, &desc, &error).id, 0);
    if (!strstr(error.message, words))
        fail_msg("\"%s\" does not say \"%s\"", error.message, words);
}

TEST(heights_come_alike_from_raw_png_and_exr_files)
{
    float values[] = {0, 257, 1000, 65535, 30000, 5};
    assert_true(
        ql_picture_save(&(ql_picture){QL_AOV_DEPTH, 3, 2, 1, .values = values}, test_path("heights.exr"), NULL));
    ql_object exr = add_terrain((ql_terrain_desc){test_path("heights.exr"), .height_m = 100.0f / 65535});
    ql_object png = add_terrain((ql_terrain_desc){TEST_FILES "/heights.png", .height_m = 100});
    for (int i = 0; i < 6; i++) {
        assert_float_equal(ql_terrain_height(world, exr, i % 3 - 1, i < 3 ? -0.5 : 0.5), values[i] / 655.35, 1e-4);
        assert_float_equal(ql_terrain_height(world, png, i % 3 - 1, i < 3 ? -0.5 : 0.5), values[i] / 655.35, 1e-4);
    }

    // Samples 16 m apart are joined by curves, which pass through them whatever detail is added.
    ql_object raw = add_terrain((ql_terrain_desc){write_tile("whole.r16", 0, 0, 0), .size_m.x = 1024, .detail = 1});
    ql_object smooth = add_terrain((ql_terrain_desc){test_path("whole.r16"), .size_m.x = 1024});
    assert_float_equal(ql_terrain_height(world, raw, 16, -32), sample_at(33, 30), 1e-3);
    assert_float_equal(ql_terrain_height(world, smooth, -504, -512), 1001.3125, 1e-3);
    expect_at_least("detail between samples",
                    fabs(ql_terrain_height(world, raw, 23, -27) - ql_terrain_height(world, smooth, 23, -27)), 0.01);

    expect_refusal((ql_terrain_desc){TEST_FILES "/heights.png"}, "give height_m");
    expect_refusal((ql_terrain_desc){write_tile("short.r16", 0, 0, 10)}, "short.r16: its 8440 bytes");
    expect_refusal((ql_terrain_desc){test_path("absent.png")}, "absent.png");
    expect_refusal((ql_terrain_desc){test_path("whole.r16"), .tiles_x = 2}, "{x}");
    expect_refusal((ql_terrain_desc){.layers = &(ql_terrain_layer){.cover.mask.path = "absent.png"}, 1},
                   "layer 0: absent.png");
}

TEST(tiles_join_without_cracks_and_a_damaged_one_is_reported_and_left_out)
{
    for (uint32_t i = 0; i < TILES * TILES; i++) {
        char name[32];
        snprintf(name, sizeof name, "tile_%u_%u.raw", i % TILES, i / TILES);
        write_tile(name, i % TILES * (TILE_SIDE - 1), i / TILES * (TILE_SIDE - 1), i == 7 ? 100 : 0);
    }
    ql_object terrain = add_terrain(
        (ql_terrain_desc){test_path("tile_{x}_{z}.raw"), .tiles_x = TILES, TILES, .position = {128, 0, 128}});
    assert_float_equal(ql_terrain_height(world, terrain, 130, 200), sample_at(130, 200), 1e-3);

    ql_view *view = add_plan_view(250, 250, 3000);
    ql_camera camera = ql_view_camera(view);
    camera.position = (vector){128, 3000, 128};
    ql_view_set_camera(view, &camera);
    shot depths = shoot(view, QL_AOV_DEPTH);
    expect_logged_error();
    for (uint32_t pixel = 0; pixel < depths.pixel_count; pixel++) {
        vector at = floor_at(&depths, pixel);
        double inside_m = fmin(at.x - 192, 32 - fabs(at.z - 96));
        if (fabs(inside_m) > 8)
            assert_int_equal(value_at(&depths, pixel, 0) == 0, inside_m > 0);
    }
}

TEST(a_flight_over_more_land_than_the_budget_holds_stays_within_it)
{
    ql_object terrain =
        add_terrain((ql_terrain_desc){.function = hills_at, .size_m = {100000, 100000}, .spacing_m = 0.5f});
    add_scatter((ql_scatter_desc){terrain, &(ql_scatter_kind){.mesh = make_sphere(4), .scale = 2}, 1, .spacing_m = 6});
    ql_view *view = add_view(32, 192, (vector){0, 30, 0}, (vector){0, 0, -50});
    draw_frames(1);
    expect_at_least("what it would take, in MB", ql_world_land_stats(world).memory_mb, 48);

    set("land.budget_mb", "24");
    draw_until_settled();
    double most_mb = 0;
    double least_mb = INFINITY;
    for (int frame = 0; frame < 60; frame++) {
        ql_view_look_at(view, (vector){0, 30, -20.0 * frame}, (vector){0, 0, -20.0 * frame - 50});
        draw_frames(1);
        most_mb = fmax(most_mb, ql_world_land_stats(world).memory_mb);
        least_mb = fmin(least_mb, ql_world_land_stats(world).memory_mb);
    }
    expect_at_most("most in use, in MB", most_mb, 24);
    expect_at_least("least in use, which shows that no more detail is given up than must be", least_mb, 12);
}

TEST(land_in_a_world_file_is_saved_as_it_was_loaded)
{
    ql_error error = {0};
    shot pictures[2];
    for (int round = 0; round < 2; round++) {
        start_world();
        expect_success(ql_world_load(world,
                                     round ? test_path("land.world.json") : TEST_FILES "/version-1/land.world.json",
                                     NULL, &error),
                       &error);
        expect_success(round || ql_world_save(world, test_path("land.world.json"), NULL, &error), &error);
        pictures[round] = shoot(add_view(96, 96, (vector){0, 16, 9}, (vector){0, 8, 0}), QL_AOV_ALBEDO);
        ql_land_stats stats = ql_world_land_stats(world);
        assert_true(stats.patches > 0 && stats.scattered > 0 && stats.blades > 0);
    }
    expect_at_most("difference", largest_difference(&pictures[0], &pictures[1]), 0);

    add_terrain((ql_terrain_desc){.function = hills_at});
    assert_false(ql_world_save(world, test_path("land.world.json"), NULL, &error));
    assert_non_null(strstr(error.message, "from a function"));
}
