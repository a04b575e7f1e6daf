// Batches of views, and several worlds.
#include "props.h"
#include "shot.h"

// Every kind of work that a frame has: sun, shadow, lamp, mask and wave.
static void furnish(float albedo)
{
    set("sky.color", "20,30,40");
    add_floor(lambert(albedo), (vector){0}, 10);
    add_object(make_grid(24, NULL),
               make_material((ql_material_desc){.alpha_cutoff = 0.5f,
                                                .base_color_texture = make_checker_mask(),
                                                .wave = {{0, 0.1f, 0}, {0.5f, 0, 0}}}),
               (ql_transform){.position = {0, 1, 0}});
    add_sun((vector){1, 2, 0.5}, 300);
    ql_light_create(world, &(ql_light_desc){.position = {2, 0.5, 0}, .range_m = 3});
    ql_light_create(world, &(ql_light_desc){.position = {-2, 0.5, 1}});
}

static ql_view *add_numbered_view(uint32_t number, uint32_t width)
{
    return add_view(width, 35, (vector){3 - 5.0 * number, 3 + number, 4}, (vector){0});
}

static uint32_t expect_batch_equals_singles(const uint32_t widths[2], ql_aov aov, uint32_t *commands_of_one)
{
    ql_view *views[] = {add_numbered_view(0, widths[0]), add_numbered_view(1, widths[1])};
    ql_picture pictures[2];
    ql_error error = {0};
    expect_success(ql_views_capture(views, 2, aov, pictures, &error), &error);
    uint32_t commands = ql_renderer_stats(renderer).commands;

    for (uint32_t i = 0; i < 2; i++) {
        shot batched = shot_from(views[i], &pictures[i]);
        shot alone = shoot(add_numbered_view(i, widths[i]), aov);
        expect_at_most("difference", largest_difference(&batched, &alone), 0);
        assert_true(aov == QL_AOV_VELOCITY || mean_of(&alone, 0) != 0);
    }
    *commands_of_one = ql_renderer_stats(renderer).commands;
    return commands;
}

TEST(views_in_one_still_batch_equal_separate_ones)
{
    furnish(0.5f);
    set("still.samples", "2");
    shoot(add_numbered_view(0, 8), QL_AOV_DISPLAY); // Uploads the world.
    for (ql_aov aov = QL_AOV_DISPLAY; aov <= QL_AOV_VELOCITY; aov++) {
        uint32_t of_one;
        uint32_t of_two = expect_batch_equals_singles((const uint32_t[]){51, 51}, aov, &of_one);
        expect_at_most("commands", of_two, of_one);
    }
}

TEST(views_of_different_sizes_share_a_capture)
{
    furnish(0.5f);
    uint32_t unused;
    expect_batch_equals_singles((const uint32_t[]){51, 20}, QL_AOV_DISPLAY, &unused);
}

TEST(views_in_one_real_time_batch_equal_separate_ones)
{
    furnish(0.5f);
    shot alone[2];
    for (uint32_t i = 0; i < 2; i++) {
        ql_view *view = add_numbered_view(i, 51);
        draw_frames(3);
        alone[i] = read_last_frame(view);
        ql_view_destroy(view);
    }

    ql_view *first = add_numbered_view(0, 51);
    draw_frames(3);
    uint32_t commands_of_one = ql_renderer_stats(renderer).commands;
    ql_view_destroy(first);

    ql_view *views[] = {add_numbered_view(0, 51), add_numbered_view(1, 51)};
    draw_frames(3);
    expect_at_most("commands", ql_renderer_stats(renderer).commands, commands_of_one);
    for (uint32_t i = 0; i < 2; i++) {
        shot batched = read_last_frame(views[i]);
        expect_at_most("difference", largest_difference(&batched, &alone[i]), 0);
    }
    expect_at_least("difference between the cameras", largest_difference(&alone[0], &alone[1]), 50);
}

TEST(views_of_two_worlds_keep_apart)
{
    ql_view *views[2];
    shot stills[2];
    for (uint32_t i = 0; i < 2; i++) {
        start_world();
        furnish(i ? 0.05f : 0.8f);
        views[i] = add_numbered_view(0, 51);
        stills[i] = shoot(views[i], QL_AOV_DISPLAY);
    }

    // A real-time frame passes through half floats, which can move a value by one step.
    draw_frames(1);
    for (uint32_t i = 0; i < 2; i++) {
        shot frame = read_last_frame(views[i]);
        expect_at_most("difference from the still", largest_difference(&frame, &stills[i]), 1);
    }
    expect_at_least("difference between the worlds", largest_difference(&stills[0], &stills[1]), 20);
}

TEST(views_draw_the_same_picture_twice)
{
    furnish(0.5f);
    set("still.samples", "4");
    ql_view *view = add_numbered_view(0, 51);
    shot first = shoot(view, QL_AOV_DISPLAY);

    ql_view_resize(view, 90, 17);
    draw_frames(2);
    assert_int_equal(read_last_frame(view).width, 90);

    ql_view_resize(view, 51, 35);
    shot second = shoot(view, QL_AOV_DISPLAY);
    expect_at_most("difference", largest_difference(&first, &second), 0);
}

TEST(views_of_an_empty_world_show_sky_even_in_one_pixel)
{
    set("sky.color", "3,5,7");
    ql_view *view = add_view_through(1, 1, (ql_camera){0});
    shot radiance = shoot(view, QL_AOV_RADIANCE);
    expect_at_most("radiance error", length(subtract(vector_at(&radiance, 0), (vector){3, 5, 7})), 1e-5);
    for (ql_aov aov = QL_AOV_DEPTH; aov <= QL_AOV_VELOCITY; aov++) {
        shot data = shoot(view, aov);
        assert_true(value_at(&data, 0, 0) == 0);
    }

    draw_frames(2);
    shot frame = read_last_frame(view);
    assert_in_range(value_at(&frame, 0, 1), 90, 150);
    assert_int_equal(value_at(&frame, 0, 3), 255);
}

TEST(views_show_a_debug_image_in_place_of_the_picture)
{
    furnish(0.5f);
    ql_view *view = add_numbered_view(0, 51);
    shot plain = shoot(view, QL_AOV_DISPLAY);

    const char *names[] = {"depth", "normals", "velocity", "shadow_maps"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        set("debug.image", "%s", names[i]);
        shot shown = shoot(view, QL_AOV_DISPLAY);
        expect_at_least(names[i], largest_difference(&plain, &shown), 30);
    }

    ql_picture picture;
    set("debug.image", "no_such_image");
    assert_false(ql_view_capture(view, QL_AOV_DISPLAY, &picture, NULL));

    set("debug.image", "%s", "");
    shot restored = shoot(view, QL_AOV_DISPLAY);
    expect_at_most("difference once it is off", largest_difference(&plain, &restored), 0);
}
