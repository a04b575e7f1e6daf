// Depth of field, motion blur and radial blur, against the optics.
#include "display.h"

enum {
    SIDE = 128
};

static const double focal_m = 0.1, f_number = 1.4, focus_m = 3;
static const double focal_px = SIDE * 0.1 / 0.024;

static ql_view *start_lens(bool defocuses)
{
    show_light_as_it_is();
    set("lod.error_px", "0");
    set("lens.depth_of_field", "%s", defocuses ? "true" : "false");
    set("lens.focal_length_mm", "%g", focal_m * 1000);
    set("lens.f_number", "%g", f_number);
    set("lens.focus_m", "%g", focus_m);
    return add_view(SIDE, SIDE, (vector){0}, (vector){0, 0, -1});
}

static double thin_lens_diameter_px(double distance_m)
{
    return focal_m * focal_m / (f_number * (focus_m - focal_m)) * fabs(1 - focus_m / distance_m) * SIDE / 0.024;
}

// A square that faces the camera, placed and sized in pixels.
static ql_object add_card(float nits, double x_px, double half_px, double distance_m)
{
    double pixel_m = distance_m / focal_px;
    return add_wall(glow(nits), (vector){x_px * pixel_m, 0, -distance_m}, half_px * pixel_m);
}

static double light_of(const shot *picture, uint32_t pixel)
{
    return picture->channels == 4 ? light_at(picture, pixel, 1) : value_at(picture, pixel, 1);
}

static double light_across(const shot *picture, int x_px)
{
    return light_of(picture, SIDE / 2 * (SIDE + 1) + x_px);
}

// The diameter of a disc with the area that is at least half as bright as the middle.
static double spot_diameter_px(const shot *picture, double *total)
{
    uint32_t area_px = 0;
    *total = 0;
    for (uint32_t i = 0; i < picture->pixel_count; i++) {
        area_px += light_of(picture, i) > light_across(picture, 3) / 2;
        *total += light_of(picture, i);
    }
    return 2 * sqrt(area_px / M_PI);
}

TEST(lens_turns_a_point_into_a_disc_of_the_thin_lens_diameter)
{
    const double distances_m[] = {0.8, 1.2, 100};
    ql_view *view = start_lens(true);
    set("aa.mode", "none");
    for (size_t i = 0; i < COUNT_OF(distances_m); i++) {
        ql_object point = add_card(15, 0, 1, distances_m[i]);
        draw_frames(1);
        const shot pictures[] = {read_last_frame(view), shoot(view, QL_AOV_RADIANCE)};
        for (size_t j = 0; j < COUNT_OF(pictures); j++) {
            double total;
            double ratio = spot_diameter_px(&pictures[j], &total) / thin_lens_diameter_px(distances_m[i]);
            expect_at_most("error in the diameter", fabs(ratio - 1), 0.06);
            expect_at_most("error in the light", fabs(total / 60 - 1), 0.1);
        }
        ql_object_destroy(world, point);
    }
}

TEST(lens_shapes_bokeh_by_its_blades_or_as_a_gaussian)
{
    ql_view *view = start_lens(true);
    add_card(15, 0, 1, 0.8);
    set("lens.blades", "4");
    double total;
    shot square = shoot(view, QL_AOV_RADIANCE);
    double area_share = pow(spot_diameter_px(&square, &total) / thin_lens_diameter_px(0.8), 2);
    expect_at_most("a square's share of its circle, error", fabs(area_share - 2 / M_PI), 0.06);

    set("lens.defocus", "gaussian");
    shot soft = shoot(view, QL_AOV_RADIANCE);
    double at_one_deviation = light_across(&soft, (int)(thin_lens_diameter_px(0.8) / 4)) / light_across(&soft, 0);
    expect_at_most("at one deviation, error", fabs(at_one_deviation - exp(-0.5)), 0.1);
}

TEST(lens_spreads_near_edges_over_the_subject_and_far_ones_not)
{
    ql_view *view = start_lens(true);
    add_card(0, -100, 100, focus_m);
    ql_object far = add_card(1, 0, 200, 100);
    shot behind = shoot(view, QL_AOV_RADIANCE);
    expect_at_most("background on the subject", light_across(&behind, -2), 0.01);
    expect_at_least("background beside the subject", light_across(&behind, 2), 0.97);

    ql_object_destroy(world, far);
    add_card(1, 100, 100, 1);
    shot before = shoot(view, QL_AOV_RADIANCE);
    double worst = 0;
    for (int x = -20; x < 20; x++) {
        double along = fmin(fmax((x + 0.5) / (thin_lens_diameter_px(1) / 2), -1), 1);
        double covered = 0.5 + (asin(along) + along * sqrt(1 - along * along)) / M_PI;
        worst = worse(worst, light_across(&before, x) - covered);
    }
    expect_at_most("a near edge, from a disc's covered share", worst, 0.08);
}

// The dark line beside the subject is far away, so it is blurred to nearly nothing. They share a half-size texel.
TEST(lens_leaves_no_fringe_of_sharp_background_round_the_subject)
{
    ql_view *view = start_lens(true);
    set("aa.mode", "none");
    add_card(1, -99, 100, focus_m);
    add_card(0, -98, 100, 90);
    add_card(1, 0, 200, 100);
    shot picture = shoot(view, QL_AOV_RADIANCE);
    expect_at_least("beside the subject", fmin(light_across(&picture, 1), light_across(&picture, 2)), 0.95);
}

// The near card's edge splits a half-size texel.
TEST(lens_draws_no_line_along_a_dark_near_edge)
{
    ql_view *view = start_lens(true);
    set("aa.mode", "none");
    add_card(1, 0, 200, focus_m);
    add_card(0, 101, 100, 1);
    shot picture = shoot(view, QL_AOV_RADIANCE);
    double steepest = 0;
    for (int x = -4; x < 6; x++)
        steepest = worse(steepest, light_across(&picture, x + 1) - light_across(&picture, x));
    expect_at_most("step between pixels", steepest, 2 / thin_lens_diameter_px(1));
}

// The film spares unlit surfaces, and must do so as far as the lens has spread them.
TEST(lens_leaves_no_outline_in_a_blurred_unlit_surface)
{
    ql_view *view = start_lens(true);
    set("film.gain", "0.25,0.25,0.25");
    add_wall(make_material((ql_material_desc){{1, 1, 1, 1}, .unlit = true}), (vector){1, 0, -0.8}, 1);
    draw_frames(2);
    const shot pictures[] = {read_last_frame(view), shoot(view, QL_AOV_DISPLAY)};
    for (size_t i = 0; i < COUNT_OF(pictures); i++) {
        double steepest = 0;
        for (int x = -4; x < 4; x++)
            steepest = worse(steepest, light_across(&pictures[i], x + 1) - light_across(&pictures[i], x));
        expect_at_most("step between pixels", steepest, 2 / thin_lens_diameter_px(0.8));
    }
}

TEST(lens_focuses_on_the_middle_or_where_the_camera_says)
{
    ql_view *view = start_lens(true);
    set("lens.focus_m", "0");
    add_card(1, 0, 10, 1);
    shot focused = shoot(view, QL_AOV_RADIANCE);
    expect_at_most("beside the card, in focus", light_across(&focused, 12), 0.01);

    ql_camera camera = ql_view_camera(view);
    camera.focus_m = 3;
    ql_view_set_camera(view, &camera);
    shot blurred = shoot(view, QL_AOV_RADIANCE);
    expect_at_least("and out of focus", light_across(&blurred, 12), 0.15);
}

// The largest change of any pixel between settled frames.
static double flicker_steps(ql_view *view)
{
    draw_frames(64);
    double worst = 0;
    shot last = read_last_frame(view);
    for (int i = 0; i < 16; i++) {
        draw_frames(1);
        shot picture = read_last_frame(view);
        worst = worse(worst, largest_difference(&picture, &last));
        last = picture;
    }
    return worst;
}

// The middle pixel's samples fall now on the dark card, and now beside it.
TEST(lens_holds_its_focus_on_an_edge)
{
    ql_view *view = start_lens(true);
    set("lens.focus_m", "0");
    add_card(0, -9.5, 10, 1);
    add_card(0.8f, 40, 10, 50);
    expect_at_most("largest change of any pixel, steps", flicker_steps(view), 8);
}

TEST(lens_does_not_flicker_round_the_subject)
{
    ql_view *view = start_lens(true);
    add_card(0.8f, 0, 20.3, focus_m);
    add_card(0.1f, 0, 200, 100);
    expect_at_most("largest change of any pixel, steps", flicker_steps(view), 8);
}

TEST(lens_focuses_each_view_for_itself)
{
    ql_view *near_view = start_lens(true);
    ql_view *far_view = add_view(SIDE, SIDE, (vector){0, 0, 1}, (vector){0, 0, -1});
    set("lens.focus_m", "0");
    add_card(1, 0, 20, 1);
    draw_frames(8);
    shot near = read_last_frame(near_view);
    shot far = read_last_frame(far_view);
    expect_at_least("contrast of the near view's edge", light_across(&near, 18) - light_across(&near, 21), 0.97);
    expect_at_least("and the far view's", light_across(&far, 8) - light_across(&far, 11), 0.97);
}

TEST(lens_pulls_focus_over_time_or_at_once_after_a_cut)
{
    ql_view *view = start_lens(true);
    set("lens.focus_m", "0");
    set("aa.mode", "none");
    draw_frames(2);
    add_card(1, 0, 10, 1);
    draw_frames(1);
    shot pulling = read_last_frame(view);
    expect_at_least("beside the card, a frame after it came", light_across(&pulling, 12), 0.15);

    ql_view_cut(view);
    draw_frames(1);
    shot cut = read_last_frame(view);
    expect_at_most("after a cut", light_across(&cut, 12), 0.01);

    add_card(1, 0, 20, 0.5);
    ql_world_advance(world, 2);
    draw_frames(1);
    shot settled = read_last_frame(view);
    expect_at_most("beside a nearer card, two seconds on", light_across(&settled, 22), 0.01);
}

TEST(lens_blurs_what_moves_by_the_shutter_and_leaves_the_rest)
{
    const double streak_px = 20;
    ql_view *view = start_lens(false);
    set("lens.motion_blur", "true");
    set("lens.shutter_s", "0.01");
    set("still.samples", "8");
    ql_object mover = add_card(1, -2 * streak_px, 20, 3);
    add_card(1, 44, 8, 4);
    shoot(view, QL_AOV_DEPTH);
    ql_world_advance(world, 0.02);
    ql_object_set_position(world, mover, (vector){0, 0, -3});

    shot picture = shoot(view, QL_AOV_RADIANCE);
    double worst = 0;
    for (int x = -40; x < 44; x++) {
        double covered = fmin(fmax((20 - fabs(x + 0.5)) / streak_px + 0.5, 0), 1);
        worst = worse(worst, light_across(&picture, x) - (x >= 36 ? 1 : covered));
    }
    expect_at_most("from the share of the time covered", worst, 0.08);
}

// A pixel at r sees from r / 2 to r, evenly in the logarithm, so the light of a card's edge falls off as one.
TEST(lens_blurs_radially_with_no_bands)
{
    ql_view *view = start_lens(false);
    set("lens.radial_blur", "0.5");
    add_card(1, 0, 30, 3);
    shot picture = shoot(view, QL_AOV_RADIANCE);
    double worst = 0;
    for (int x = 33; x < 57; x++)
        worst = worse(worst, light_across(&picture, x) - log2(60 / (x + 0.5)));
    expect_at_most("from the integral", worst, 0.01);
}
