// Grass.
#include "land.h"

#include <stdlib.h>

enum {
    SIDE = 96
};

// Its blades are wide, so that a small picture shows every level.
static ql_object add_lawn(void)
{
    ql_terrain_layer soil = {matt(0.12f, 0.09f, 0.05f), .variation = QL_NONE};
    ql_object terrain = add_terrain((ql_terrain_desc){.layers = &soil, 1});
    return add_grass((ql_grass_desc){terrain, .width_m = 0.02f, .blades_per_m2 = 160});
}

// One view, at every level from whole blades to the ground's own colour.
static double spread_over_levels(ql_view *view)
{
    double least = INFINITY;
    double most = 0;
    for (int error_px = 1; error_px <= 64; error_px *= 4) {
        uint32_t side = error_px < 16 ? 2 * SIDE / error_px : SIDE / 4;
        ql_view_resize(view, side, side);
        set("lod.error_px", "%g", error_px * side / (2.0 * SIDE));
        shot picture = shoot(view, QL_AOV_RADIANCE);
        least = fmin(least, mean_of(&picture, 1));
        most = fmax(most, mean_of(&picture, 1));
    }
    return most / least;
}

TEST(grass_keeps_its_brightness_from_blades_to_the_grounds_colour)
{
    add_lawn();
    set("still.samples", "4");
    ql_view *view =
        add_view_through(SIDE, SIDE, (ql_camera){{0, 2, 0}, ql_quat_look((ql_vec3){0, -0.4f, -1}), .fov_degrees = 30});
    light_evenly();
    expect_at_most("brightest over darkest, under the sky", spread_over_levels(view), 1.25);

    set("sky.color", "0,0,0");
    const vector suns[] = {{1, 1, 0}, {0, 0.6, 1}, {0, 0.6, -1}};
    for (size_t i = 0; i < COUNT_OF(suns); i++) {
        ql_light sun = add_sun(suns[i], 3);
        expect_at_most("and in the sun", spread_over_levels(view), 1.35);
        ql_light_destroy(world, sun);
    }
}

TEST(grass_shades_itself_and_is_shaded)
{
    ql_object grass = add_lawn();
    add_sun((vector){1, 1, 0}, 3);
    ql_view *view = add_plan_view(SIDE, 1, 1);
    shot shading = shoot(view, QL_AOV_RADIANCE);
    ql_object_set_shadows(world, grass, false, true);
    shot unshaded = shoot(view, QL_AOV_RADIANCE);
    expect_at_most("light with its own shadows, over that without", mean_of(&shading, 1) / mean_of(&unshaded, 1), 0.85);

    add_floor(lambert(1), (vector){3, 3, 0}, 2);
    shot roofed = shoot(view, QL_AOV_RADIANCE);
    expect_at_most("and under a roof", mean_of(&roofed, 1) / mean_of(&unshaded, 1), 0.02);
}

TEST(grass_parts_round_a_character_and_springs_back)
{
    add_lawn();
    ql_object walker = ql_object_create(world, &(ql_object_desc){.empty = true});
    ql_view *view = add_plan_view(2 * SIDE, 2, 2);
    double tallest[3];
    for (int step = 0; step < 3; step++) {
        ql_object_part_plants(world, walker, step > 0 ? 0.6f : 0);
        ql_object_set_position(world, walker, (vector){step > 1 ? 2 : 0});
        ql_world_advance(world, 3);
        shot depths = shoot(view, QL_AOV_DEPTH);
        tallest[step] = 0;
        for (uint32_t pixel = 0; pixel < depths.pixel_count; pixel++)
            tallest[step] += length(floor_at(&depths, pixel)) < 0.45 ? 2 - value_at(&depths, pixel, 0) : 0;
    }
    expect_at_most("height of the grass underfoot, over that before", tallest[1] / tallest[0], 0.6);
    expect_at_least("and once the character has gone", tallest[2] / tallest[0], 0.8);
}

TEST(grass_in_the_wind_has_its_own_velocity)
{
    add_lawn();
    set("wind.speed_mps", "15");
    ql_view *view = add_view(2 * SIDE, 2 * SIDE, (vector){0, 0.9, 0}, (vector){0, 0.2, -0.5});
    shot before = shoot(view, QL_AOV_ALBEDO);
    ql_world_advance(world, 0.05);
    shot velocity = shoot(view, QL_AOV_VELOCITY);
    shot after = shoot(view, QL_AOV_ALBEDO);

    double errors[2] = {0};
    for (uint32_t pixel = 0; pixel < after.pixel_count; pixel++) {
        long x = lround(pixel % after.width - value_at(&velocity, pixel, 0));
        long y = lround(floor((double)pixel / after.width) - value_at(&velocity, pixel, 1));
        if (x >= 0 && y >= 0 && x < after.width && y < after.height) {
            errors[0] += fabs(value_at(&after, pixel, 1) - value_at(&before, (uint32_t)(y * after.width + x), 1));
            errors[1] += fabs(value_at(&after, pixel, 1) - value_at(&before, pixel, 1));
        }
    }
    expect_at_most("error of the last frame moved by it, over that unmoved", errors[0] / errors[1], 0.7);
}

// The mean difference from the frame before, over the ground that both show at the blades' middle height.
static double change_from(const shot *last, const shot *next)
{
    double sum = 0;
    double count = 0;
    for (uint32_t pixel = 0; pixel < next->pixel_count; pixel++) {
        ray sight = ray_at(next, pixel);
        double depth = depth_of_plane(sight, (vector){0, 0.2, 0}, (vector){0, 1, 0});
        vector place = project(last, add_scaled(sight.origin, sight.direction, depth));
        if (depth > 0 && fabs(place.x) < last->width / 2.0 && fabs(place.y) < last->height / 2.0) {
            uint32_t before =
                (uint32_t)(place.y + last->height / 2.0) * last->width + (uint32_t)(place.x + last->width / 2.0);
            sum += fabs(light_at(next, pixel, 1) - light_at(last, before, 1));
            count++;
        }
    }
    return sum / count;
}

TEST(nothing_pops_on_a_run_through_grass)
{
    enum {
        FRAMES = 40
    };
    add_lawn();
    add_sun((vector){1, 1, 0.5}, 12);
    const char *presets[] = {"high", "low"};
    for (size_t i = 0; i < COUNT_OF(presets); i++) {
        set("preset", "%s", presets[i]);
        set("gi.mode", "off");
        set("reflections.mode", "off");
        set("shadows.resolution", "256");
        show_light_as_it_is();
        ql_view *view = add_view(SIDE, SIDE / 2, (vector){0, 1.6, 0}, (vector){0, 0, -4});
        draw_frames(8);
        shot last = read_last_frame(view);
        double changes[FRAMES];
        for (int frame = 0; frame < FRAMES; frame++) {
            double z = -0.1 * (frame + 1);
            ql_view_look_at(view, (vector){0, 1.6, z}, (vector){0, 0, z - 4});
            ql_world_advance(world, 1.0 / 60);
            draw_frames(1);
            shot next = read_last_frame(view);
            changes[frame] = change_from(&last, &next);
            last = next;
        }
        qsort(changes, FRAMES, sizeof *changes, compare_numbers);
        expect_at_most("largest change in a frame, over the median", changes[FRAMES - 1] / changes[FRAMES / 2], 1.5);
        ql_view_destroy(view);
    }
}
