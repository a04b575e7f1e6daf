// Outlines, against the distance from a disc.
#include "display.h"

#include <string.h>

enum {
    SIZE_PX = 48, // A pixel is a metre.
};

static const ql_outline red = {{1, 0, 0, 1}, .width = 3};

// Black, as the sky is.
static ql_object add_ball(vector centre, float radius_m)
{
    show_light_as_it_is();
    set("lod.error_px", "0");
    ql_mesh ball = ql_mesh_create_shape(renderer, &(ql_shape_desc){QL_SHAPE_SPHERE, .radius = radius_m}, NULL);
    return add_object(ball, glow(0), (ql_transform){.position = centre});
}

static double beyond(const shot *picture, uint32_t pixel, vector centre, double radius_m)
{
    vector at = floor_at(picture, pixel);
    return hypot(at.x - centre.x, at.z - centre.z) - radius_m;
}

// The pixels that the disc's own edge crosses are left out.
static double error_from_ring(const shot *picture, vector centre, double radius_m, double width_px)
{
    double error = 0;
    for (uint32_t pixel = 0; pixel < picture->pixel_count; pixel++) {
        double out_px = beyond(picture, pixel, centre, radius_m);
        double expected = out_px < 0 ? 0 : fmin(fmax(width_px + 0.5 - out_px, 0), 1);
        if (fabs(out_px) > 0.75)
            error = worse(error, value_at(picture, pixel, 0) / 255 - expected);
    }
    return error;
}

static shot next_frame(ql_view *view)
{
    draw_frames(1);
    return read_last_frame(view);
}

TEST(outlines_are_round_and_as_wide_as_asked_in_every_view)
{
    const vector centre = {-14.3, 0, 3.6}; // It reaches out of the picture.
    ql_object ball = add_ball(centre, 11);
    ql_view *view = add_plan_view(SIZE_PX, SIZE_PX, 50);
    for (int width = 1; width < 20; width *= 3) {
        ql_object_set_outline(world, ball, &(ql_outline){red.color, .width = (float)width});
        shot picture = shoot(view, QL_AOV_DISPLAY);
        expect_at_most("share of a pixel", error_from_ring(&picture, centre, 11, width), 0.25);
    }

    ql_view *aside = add_plan_view(SIZE_PX, SIZE_PX, 50);
    ql_camera camera = ql_view_camera(aside);
    camera.position.x = 22;
    ql_view_set_camera(aside, &camera);
    ql_view *masked = add_plan_view(SIZE_PX, SIZE_PX, 50);
    ql_view_set_layers(masked, 2, 2);
    shot picture = next_frame(aside);
    expect_at_least("from an object out of the picture", mean_of(&picture, 0), 10);
    expect_at_most("its error", error_from_ring(&picture, centre, 11, 9), 0.25);
    picture = read_last_frame(masked);
    expect_at_most("in a view of other layers", mean_of(&picture, 0), 0.5);
}

TEST(outlines_stand_still_under_taa_and_upscaling_even_where_they_pass_behind)
{
    const vector centre = {0.2, 0, 0.4};
    ql_object_set_outline(world, add_ball(centre, 12), &red);
    add_strip(glow(0), (vector){0, 20, 0}, 8, 60, 10);
    set("aa.scale", "0.67");
    ql_view *view = add_plan_view(SIZE_PX, SIZE_PX, 50);
    draw_frames(24);

    shot first = read_last_frame(view);
    double flicker = 0;
    for (int i = 0; i < 8; i++) {
        shot later = next_frame(view);
        flicker = worse(flicker, largest_difference(&first, &later));
    }
    expect_at_most("flicker, of 255", flicker, 2);
    expect_at_least("beside the strip", value_at(&first, 24 * SIZE_PX + 37, 0), 254);
    expect_at_most("under it", value_at(&first, 10 * SIZE_PX + 22, 0), 2);
}

static bool has_outline_passes(void)
{
    ql_stats stats = ql_renderer_stats(renderer);
    for (uint32_t i = 0; i < stats.pass_count; i++)
        if (strncmp(stats.passes[i].name, "outlines.", strlen("outlines.")) == 0)
            return true;
    return false;
}

static double red_at(ql_view *view, uint32_t x)
{
    shot picture = shoot(view, QL_AOV_DISPLAY);
    return round(value_at(&picture, 24 * SIZE_PX + x, 0) / 25.5) / 10;
}

TEST(outlines_part_strangers_join_relatives_and_show_through_if_asked)
{
    // Their edges are at x = 10 and 30, and at 22 and 42.
    ql_object upper = add_ball((vector){-4, 0, 0}, 10);
    ql_object lower = add_ball((vector){8, -30, 0}, 10);
    ql_view *view = add_plan_view(SIZE_PX, SIZE_PX, 50);
    ql_object_set_outline(world, upper, &red);
    ql_object_set_outline(world, lower, &red);
    assert_true(red_at(view, 31) == 1 && red_at(view, 20) == 0 && red_at(view, 43) == 1);
    ql_object_set_parent(world, lower, upper, QL_KEEP_WORLD);
    assert_true(red_at(view, 31) == 0 && red_at(view, 8) == 1);

    ql_object_set_outline(world, upper, NULL);
    assert_true(red_at(view, 8) == 0 && red_at(view, 20) == 0 && red_at(view, 43) == 1);
    ql_object_set_outline(world, lower, &(ql_outline){red.color, 3, .hidden = 0.4f});
    assert_true(red_at(view, 20) == 0.4 && red_at(view, 43) == 1);
    ql_object_set_outline(world, lower, &(ql_outline){.width = NAN});
    expect_fault("ql_object_set_outline: the outline holds a NaN");

    draw_frames(1);
    assert_true(has_outline_passes());
    ql_object_set_position(world, lower, (vector){99, 0, 0});
    draw_frames(1);
    assert_false(has_outline_passes());
    ql_object_destroy(world, upper);
    add_ball((vector){-4, 0, 0}, 10);
    assert_true(red_at(view, 8) == 0);
}

TEST(outlines_go_under_what_stands_on_the_ground)
{
    show_light_as_it_is();
    add_floor(glow(0), (vector){0}, 100);
    ql_object_set_outline(world, add_box(glow(0), (vector){-1, 0, -1}, (vector){1, 1, 0}), &red);
    ql_view *view = add_view(SIZE_PX, SIZE_PX, (vector){0, 0.6, 4}, (vector){0});
    draw_frames(4);
    shot picture = read_last_frame(view);
    for (uint32_t y = 24; y < 28; y++)
        expect_at_most("under its foot, error", fabs(value_at(&picture, y * SIZE_PX + 24, 0) / 255 - (y < 27)), 0.2);
}
