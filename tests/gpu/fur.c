// Fur: its outline, its light, its maps and its motion.
#include "arm.h"
#include "props.h"
#include "shot.h"
#include "world_files.h"

static const ql_fur_desc upright = {.length_m = 0.2f, .messiness = QL_NONE, .droop = QL_NONE, .clumping = QL_NONE};

// A black ball of radius 0.5 under a white sky.
static ql_object add_ball(const ql_fur_desc *fur)
{
    set("sky.color", "1,1,1");
    set("wind.speed_mps", "0");
    ql_object ball = add_object(make_sphere(24), lambert(0), (ql_transform){.scale = {0.5f, 0.5f, 0.5f}});
    ql_object_set_fur(world, ball, fur);
    return ball;
}

static double cover_at(const shot *picture, uint32_t pixel)
{
    return 1 - value_at(picture, pixel, 1);
}

static double cover_on_ring(const shot *picture, double radius_m)
{
    double sum = 0, count = 0;
    for (uint32_t i = 0; i < picture->pixel_count; i++) {
        bool is_on = fabs(length(floor_at(picture, i)) - radius_m) < 0.02;
        sum += is_on ? cover_at(picture, i) : 0;
        count += is_on;
    }
    return sum / count;
}

// Of the middle of all that is covered.
static double lean_east_mm(const shot *picture)
{
    double sum = 0;
    for (uint32_t i = 0; i < picture->pixel_count; i++)
        sum += cover_at(picture, i) * floor_at(picture, i).x;
    return 1000 * sum / (picture->pixel_count * (1 - mean_of(picture, 1)));
}

TEST(fur_thins_smoothly_to_its_length_with_no_stray_pixel_and_alike_at_any_size)
{
    add_ball(&upright);
    shot large = shoot(add_plan_view(256, 1.8f, 3), QL_AOV_RADIANCE);
    shot small = shoot(add_plan_view(64, 1.8f, 3), QL_AOV_RADIANCE);
    expect_at_least("cover near the skin", cover_on_ring(&large, 0.53), 0.9);
    expect_at_most("past the longest hair", cover_on_ring(&large, 0.8), 0);
    for (int step = 0; step < 6; step++) {
        double radius_m = 0.53 + 0.04 * step;
        assert_true(cover_on_ring(&large, radius_m + 0.04) < cover_on_ring(&large, radius_m));
    }
    expect_at_most("change in the mean with size", fabs(mean_of(&large, 1) - mean_of(&small, 1)), 0.02);

    // A hair is a line, so a pixel that it covers has a neighbour that it covers too.
    double stray = 0;
    for (uint32_t i = large.width + 1; i + large.width + 1 < large.pixel_count; i++) {
        double round = 0;
        for (uint32_t k = 0; k < 9; k++)
            round = k == 4 ? round : fmax(round, cover_at(&large, i + k / 3 * large.width + k % 3 - large.width - 1));
        stray = fmax(stray, cover_at(&large, i) - round);
    }
    expect_at_most("most that a pixel has over all its neighbours", stray, 0.35);
}

TEST(fur_follows_its_maps_and_takes_the_same_commands_for_seven)
{
    const uint8_t halves[] = {0, 0, 0, 255, 255, 255, 255, 255};
    const uint8_t toward_larger_u[] = {255, 128, 0, 255};
    set("sky.color", "1,1,1");
    set("wind.speed_mps", "0");
    ql_object rug = add_floor(lambert(0), (vector){0}, 0.5);
    ql_view *view = add_view_through(96, 96, (ql_camera){.position = {0, 0.001, 3}, .ortho_height_m = 1.92f});
    const uint32_t row = 43 * 96, left = row + 36, right = row + 60, beyond = row + 76;

    ql_texture half = make_texture((ql_texture_desc){2, 1, halves, QL_TEXTURE_DATA, .nearest = true});
    for (int by_length = 0; by_length <= 1; by_length++) {
        ql_fur_desc desc = upright;
        *(by_length ? &desc.length_texture : &desc.density_texture) = half;
        ql_object_set_fur(world, rug, &desc);
        shot picture = shoot(view, QL_AOV_RADIANCE);
        assert_true(cover_at(&picture, left) < 0.01 && cover_at(&picture, right) > 0.9 &&
                    cover_at(&picture, beyond) < 0.2);
    }

    ql_fur_desc combed = upright;
    combed.comb_texture = make_texture((ql_texture_desc){1, 1, toward_larger_u, .kind = QL_TEXTURE_DATA});
    ql_object_set_fur(world, rug, &combed);
    ql_texture_destroy(renderer, combed.comb_texture);
    shot picture = shoot(view, QL_AOV_RADIANCE);
    assert_true(cover_at(&picture, beyond + 3 * 96) > 0.8 && cover_at(&picture, right - 2 * 96) < 0.05);

    draw_frames(4);
    uint32_t commands = ql_renderer_stats(renderer).commands;
    for (int i = 0; i < 6; i++)
        ql_object_set_fur(world, add_floor(lambert(0), (vector){0, 0.1 * i, 0}, 0.5), &upright);
    draw_frames(8);
    assert_in_range(ql_renderer_stats(renderer).commands, 1, commands);
}

TEST(fur_leans_with_the_wind_and_swings_when_its_object_stops)
{

    ql_object ball = add_ball(&upright);
    ql_view *view = add_plan_view(96, 1.8f, 3);
    set("wind.speed_mps", "15");
    set("wind.direction_degrees", "90");
    shot blown = shoot(view, QL_AOV_RADIANCE);
    expect_at_least("lean in an east-going wind, mm", lean_east_mm(&blown), 10);

    set("wind.speed_mps", "0");
    double leans[3];
    const int last_frames[] = {15, 18, 90};
    for (int frame = 0, look = 0; look < 3; frame++) {
        ql_world_set_time(world, frame / 60.0);
        ql_object_set_position(world, ball, (ql_point){fmin(frame - 15, 0) * 0.1, 0, 0});
        shot picture = shoot(view, frame == last_frames[look] ? QL_AOV_RADIANCE : QL_AOV_ID);
        if (frame == last_frames[look])
            leans[look++] = lean_east_mm(&picture);
    }
    expect_at_most("lean while it goes east", leans[0], -5);
    expect_at_least("just after it stops", leans[1], 5);
    expect_at_most("at rest", fabs(leans[2]), 3);
}

TEST(fur_hides_a_blended_surface_behind_it_and_not_one_before_it)
{
    add_ball(&upright);
    ql_view *view = add_plan_view(64, 1.8f, 3);
    ql_material gauze = make_material(
        (ql_material_desc){.base_color = {0, 0, 0, 0.9f}, .emission = {1, 1, 1}, .specular = QL_NONE, .blended = true});
    ql_object sheet = add_floor(gauze, (vector){0, -0.4, 0}, 2);
    shot behind = shoot(view, QL_AOV_RADIANCE);
    expect_at_least("cover near the skin", cover_on_ring(&behind, 0.53), 0.85);

    ql_object_set_position(world, sheet, (ql_point){0, 1, 0});
    shot before = shoot(view, QL_AOV_RADIANCE);
    expect_at_most("and under the sheet", cover_on_ring(&before, 0.53), 0.12);
}

TEST(fur_is_in_the_pictures_of_data_where_it_covers_half_of_a_pixel)
{
    set("sky.color", "1,1,1");
    set("wind.speed_mps", "0");
    ql_object ball = add_object(make_sphere(24), lambert(0.25f), (ql_transform){.scale = {0.5f, 0.5f, 0.5f}});
    ql_view *view = add_plan_view(96, 1.8f, 3);
    const uint32_t middle = 48 * 96 + 48;
    shot bare_ids = shoot(view, QL_AOV_ID);
    ql_object_set_fur(world, ball, &upright);
    shot ids = shoot(view, QL_AOV_ID), depths = shoot(view, QL_AOV_DEPTH);
    shot albedos = shoot(view, QL_AOV_ALBEDO), normals = shoot(view, QL_AOV_NORMAL);

    double near_skin = 0, labelled = 0, tallest_m = 0;
    for (uint32_t i = 0; i < ids.pixel_count; i++) {
        vector place = floor_at(&ids, i);
        double radius_m = length(place);
        bool shows = value_at(&ids, i, 0) != 0;
        assert_true(shows == (value_at(&depths, i, 0) > 0) && (!shows || radius_m < 0.8));
        tallest_m = shows ? fmax(tallest_m, 3 - value_at(&depths, i, 0)) : tallest_m;
        if (radius_m < 0.52 || radius_m > 0.56)
            continue;

        near_skin++;
        labelled += value_at(&ids, i, 0) == value_at(&bare_ids, middle, 0) &&
                    fabs(value_at(&albedos, i, 1) - 0.25) < 0.01 &&
                    value_at(&normals, i, 0) * place.x + value_at(&normals, i, 2) * place.z > 0.5 * radius_m;
    }
    expect_at_least("share of the ring outside the skin that has its labels", labelled / near_skin, 0.95);
    expect_at_most("tallest hair, from its length", fabs(tallest_m - 0.72), 0.08);
}

TEST(fur_is_lit_and_shadowed_as_its_skin_is)
{
    set("wind.speed_mps", "0");
    ql_object rug = add_floor(lambert(0.5f), (vector){0}, 2);
    ql_object_set_fur(world, rug, &(ql_fur_desc){.length_m = 0.1f, .comb = {0, 0, 0.5f}});
    add_floor(lambert(0), (vector){2, 1, 0}, 2);
    add_sun((vector){0, 1, 0}, (float)(2 * M_PI));
    shot picture = shoot(add_plan_view(96, 1.5f, 0.5), QL_AOV_RADIANCE);

    double lit = 0, shaded = 0;
    for (uint32_t i = 0; i < picture.pixel_count; i++) {
        lit += i % 96 < 32 ? 3 * value_at(&picture, i, 1) / picture.pixel_count : 0;
        shaded += i % 96 >= 64 ? 3 * value_at(&picture, i, 1) / picture.pixel_count : 0;
    }
    expect_at_most("from a Lambert surface, so that it does not dim as it fades", fabs(lit - 1), 0.2);
    expect_at_most("in shadow", shaded, 0.01);
}

TEST(fur_grows_on_a_posed_skin_and_is_saved)
{
    write_arm();
    load_world(world,
               write_world("fur.world.json",
                           "'objects': [{'model': 'arm.gltf', 'fur': {}, 'play': [{'start_s': 1, 'once': true}]}]"));
    ql_error error = {0};
    expect_success(ql_world_save(world, test_path("furry.world.json"), NULL, &error), &error);
    start_world();
    load_world(world, test_path("furry.world.json"));
    set("sky.color", "1,1,1");
    set("wind.speed_mps", "0");

    shot picture = shoot(add_view_through(128, 128, (ql_camera){.position = {1, 0.4, 3}, .ortho_height_m = 1.28f}),
                         QL_AOV_RADIANCE);
    const vector posed = add_scaled(arm_point(1.7, 60, 0), (vector){-0.866, 0.5, 0}, 0.02);
    uint32_t pixel = (uint32_t)(64 - 100 * (posed.y - 0.4)) * 128 + (uint32_t)(64 + 100 * (posed.x - 1));
    expect_at_least("cover over the raised forearm", cover_at(&picture, pixel), 0.1);
    expect_at_most("where it lay at rest", cover_at(&picture, 102 * 128 + 124), 0);
}
