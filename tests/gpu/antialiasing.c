// Temporal anti-aliasing, upscaling, dynamic resolution and FXAA. In the plan views a metre is a pixel.
#include "display.h"

enum {
    SIDE = 48,
    SETTLING_FRAMES = 64,
};

static ql_view *start_plan(void)
{
    show_light_as_it_is();
    set("lod.error_px", "0");
    return add_plan_view(SIDE, SIDE, 10);
}

static void add_spokes(void)
{
    ql_material white = glow(0.8f);
    for (int i = 0; i < 5; i++)
        add_strip(white, (vector){0, 0.1 * i, 0}, 1.5f + (float)i, 100, 7 + 36 * (float)i);
}

static shot supersample(ql_view *view)
{
    set("still.samples", "64");
    return shoot(view, QL_AOV_DISPLAY);
}

// Root mean square, as a share of white.
static double light_error(const shot *picture, const shot *truth)
{
    double sum = 0;
    for (uint32_t i = 0; i < picture->pixel_count; i++)
        sum += pow(light_at(picture, i, 1) - light_at(truth, i, 1), 2);
    return sqrt(sum / picture->pixel_count);
}

static double error_after(ql_view *view, uint32_t frames, const shot *truth)
{
    ql_view_cut(view);
    draw_frames(frames);
    shot picture = read_last_frame(view);
    return light_error(&picture, truth);
}

TEST(antialiasing_converges_to_the_supersampled_picture)
{
    ql_view *view = start_plan();
    add_spokes();
    shot truth = supersample(view);
    expect_at_most("taa", error_after(view, SETTLING_FRAMES, &truth), 0.015);
    set("aa.scale", "0.67");
    expect_at_most("taa from 67%", error_after(view, SETTLING_FRAMES, &truth), 0.03);
    set("aa.scale", "0.5");
    expect_at_most("taa from 50%", error_after(view, SETTLING_FRAMES, &truth), 0.04);
    shot still = supersample(view);
    expect_at_most("a still is at full size, steps", largest_difference(&still, &truth), 0);

    set("aa.scale", "1");
    set("aa.mode", "none");
    double aliased = error_after(view, 1, &truth);
    expect_at_least("none", aliased, 0.08);
    shot frame = read_last_frame(view);
    shot unfiltered = supersample(view);
    expect_at_most("an unfiltered still, steps from a frame", largest_difference(&frame, &unfiltered), 1);
}

TEST(antialiasing_by_fxaa_smooths_a_staircase)
{
    ql_view *view = start_plan();
    set("sky.color", "0.2,0.2,0.2");
    add_strip(glow(0.6f), (vector){0}, 20, 100, 8);
    shot truth = supersample(view);
    set("aa.mode", "none");
    double aliased = error_after(view, 1, &truth);
    set("aa.mode", "fxaa");
    expect_at_most("share of the error left", error_after(view, 1, &truth) / aliased, 0.6);
}

// A line that runs down the picture, a third of a pixel wide, under a camera that steps sideways.
typedef struct line_case {
    float degrees, nits, ground_nits;
    double step_px;
} line_case;

typedef struct line_result {
    double light_error, dimmest_row;
} line_result;

// A lit ground's dither would drown the line, so there only the pixels near it count.
static void measure_line(const shot *picture, line_case line, line_result *result)
{
    double reach_px = line.ground_nits > 0 ? 6 : INFINITY;
    double row_light = (line.nits - line.ground_nits) / 3 / cos(radians(line.degrees));
    double total = 0;
    for (uint32_t y = 0; y < picture->height; y++) {
        double row = 0;
        double line_x = picture->width / 2.0 - picture->camera.position.x +
                        tan(radians(line.degrees)) * (y + 0.5 - picture->height / 2.0);
        for (uint32_t x = 0; x < picture->width; x++)
            if (fabs(x - line_x) < reach_px)
                row += (light_at(picture, y * picture->width + x, 1) - line.ground_nits) / row_light;
        result->dimmest_row = fmin(result->dimmest_row, row);
        total += row / picture->height;
    }
    result->light_error = worse(result->light_error, total - 1);
}

// Each line has a place and a view of its own, and stands 10 m from the camera, where a metre is a pixel.
static void expect_whole_lines(const line_case *lines, size_t count, ql_camera camera, double ground_m,
                               line_result limit)
{
    const int checked_frames = 12;
    show_light_as_it_is();
    set("lod.error_px", "0");
    camera.rotation = ql_quat_from_axis((ql_vec3){1, 0, 0}, -90);
    ql_view **views = scratch(count, sizeof(ql_view *));
    line_result *results = scratch(count, sizeof *results);
    for (size_t i = 0; i < count; i++) {
        camera.position = (vector){0, 10, 4000.0 * (double)i};
        add_floor(glow(lines[i].ground_nits), (vector){0, -ground_m, camera.position.z}, 1900);
        add_strip(glow(lines[i].nits), (vector){0.3, 0, camera.position.z}, 1.0f / 3, 100, lines[i].degrees);
        views[i] = add_view_through(lines[i].step_px >= 0.5 ? 4 * SIDE : SIDE, SIDE / 2, camera);
        results[i].dimmest_row = INFINITY;
    }

    for (int frame = -SETTLING_FRAMES; frame < checked_frames; frame++) {
        for (size_t i = 0; i < count; i++) {
            camera = ql_view_camera(views[i]);
            camera.position.x = lines[i].step_px * (frame - checked_frames / 2.0);
            ql_view_set_camera(views[i], &camera);
        }
        draw_frames(1);
        for (size_t i = 0; frame >= 0 && i < count; i++) {
            shot picture = read_last_frame(views[i]);
            measure_line(&picture, lines[i], &results[i]);
        }
    }

    for (size_t i = 0; i < count; i++) {
        print_message("    %g degrees, %g pixels a frame\n", lines[i].degrees, lines[i].step_px);
        expect_at_most("error in the line's light", results[i].light_error, limit.light_error);
        expect_at_least("its dimmest row", results[i].dimmest_row, lines[i].step_px == 0 ? 0.7 : limit.dimmest_row);
    }
}

TEST(antialiasing_keeps_lines_a_third_of_a_pixel_wide)
{
    const line_case lines[] = {{0, 1, 0, 0},       {11, 2.5f, 0, 0},    {35, 1, 0, 0},     {11, 0, 0.5f, 0},
                               {11, 1, 0, 0.23},   {0, 1, 0, 0.05},     {3, 1, 0, 0.125},  {0, 1, 0, 0.25},
                               {35, 1, 0, 0.33},   {11, 1, 0, 0.5},     {45, 1, 0, 1},     {20, 1, 0, 1.37},
                               {3, 1, 0, 3.74},    {11, 0, 0.5f, 0.23}, {0, 0, 0.5f, 0.5}, {35, 0, 0.5f, 2.6},
                               {11, 1, 0.2f, 0.27}};
    expect_whole_lines(lines, COUNT_OF(lines), (ql_camera){.ortho_height_m = SIDE / 2.0f}, 0.1,
                       (line_result){0.15, 0.5});
}

// The jitter must then serve every depth at once, and so serves each less well.
TEST(antialiasing_keeps_lines_that_slide_over_a_far_background)
{
    const line_case lines[] = {{11, 1, 0, 0.23}, {11, 0, 0.5f, 0.23}, {11, 1, 0.2f, 0.27},
                               {11, 1, 0, 0.5},  {0, 1, 0, 0.05},     {3, 1, 0, 0.125},
                               {35, 1, 0, 0.33}, {45, 1, 0, 1},       {20, 1, 0, 1.37}};
    const ql_camera camera = {.fov_degrees = (float)(2 * atan(SIDE / 40.0) / radians(1))};
    expect_whole_lines(lines, COUNT_OF(lines), camera, 90, (line_result){0.2, 0.25});
}

TEST(antialiasing_does_not_flicker_under_a_still_camera)
{
    ql_view *view = start_plan();
    set("sky.color", "0.1,0.1,0.1");
    add_spokes();
    add_strip(glow(0.8f), (vector){10, 1, 0}, 1.0f / 3, 100, 20);
    draw_frames(2 * SETTLING_FRAMES);

    double worst = 0;
    shot last = read_last_frame(view);
    for (int i = 0; i < 16; i++) {
        draw_frames(1);
        shot picture = read_last_frame(view);
        worst = worse(worst, largest_difference(&picture, &last));
        last = picture;
    }
    expect_at_most("largest change of any pixel, steps", worst, 4);
}

// The ground is finely striped, so that no clamp to neighbouring colours could hide a trail. From -20 m the
// object touches the border.
TEST(antialiasing_leaves_no_trail_behind_a_moving_object)
{
    const struct {
        double start_m, speed_px;
    } cases[] = {{-17.6, 1.3}, {-17.6, 5}, {-20, 1.3}, {-20, 5}, {-20.4, 5}, {-19.6, 5}, {-23, 9}};
    ql_view *view = start_plan();
    ql_material white = glow(0.8f);
    for (int x = -SIDE / 2; x < SIDE / 2; x += 2)
        add_strip(white, (vector){x + 0.5, 0, 0}, 1, 100, 0);
    ql_material red = make_material((ql_material_desc){.base_color = {0, 0, 0, 1}, .emission = {0.8f, 0, 0}});
    ql_object mover = add_strip(red, (vector){0, 1, 0}, 8, 20, 0);

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        double x_m = cases[i].start_m;
        for (int frame = 0; frame < 8 + (int)(30 / cases[i].speed_px); frame++) {
            x_m += frame < 8 ? 0 : cases[i].speed_px;
            ql_object_set_position(world, mover, (vector){x_m, 1, 0});
            draw_frames(1);
        }

        shot picture = read_last_frame(view);
        double trail = 0;
        for (uint32_t pixel = 0; pixel < picture.pixel_count; pixel++)
            if (floor_at(&picture, pixel).x + 0.5 < x_m - 4 - 2 * cases[i].speed_px)
                trail = worse(trail, light_at(&picture, pixel, 0) - light_at(&picture, pixel, 1));
        expect_at_most("red left two frames on, share of white", trail, 0.02);
    }
}

TEST(antialiasing_forgets_at_a_cut_and_follows_the_exposure)
{
    ql_view *view = start_plan();
    add_spokes();
    draw_frames(1);
    shot first = read_last_frame(view);
    draw_frames(SETTLING_FRAMES);
    shot settled = read_last_frame(view);

    set("exposure.compensation_ev", "-2");
    draw_frames(3);
    shot darker = read_last_frame(view);
    double worst = 0;
    for (uint32_t i = 0; i < darker.pixel_count; i++)
        worst = worse(worst, 4 * light_at(&darker, i, 1) - light_at(&settled, i, 1));
    expect_at_most("two stops darker, error", worst, 0.06);

    set("exposure.compensation_ev", "0");
    ql_view_cut(view);
    draw_frames(1);
    shot cut = read_last_frame(view);
    expect_at_most("after a cut, steps from the first frame", largest_difference(&cut, &first), 0);
}

TEST(antialiasing_keeps_each_view_its_own_history_in_one_batch)
{
    ql_view *view = start_plan();
    add_spokes();
    draw_frames(8);
    shot alone = read_last_frame(view);
    uint32_t commands = ql_renderer_stats(renderer).commands;

    add_plan_view(SIDE, SIDE / 2.0f, 10);
    draw_frames(3);
    ql_view_cut(view);
    draw_frames(8);
    shot batched = read_last_frame(view);
    expect_at_most("steps from the view alone", largest_difference(&alone, &batched), 0);
    assert_int_equal(ql_renderer_stats(renderer).commands, commands);
}

// No device meets the first target, and every device meets the second.
TEST(antialiasing_changes_resolution_and_keeps_its_history)
{
    ql_view *view = start_plan();
    add_spokes();
    shot truth = supersample(view);
    draw_frames(SETTLING_FRAMES);

    set("aa.target_ms", "0.0001");
    double worst = 0;
    for (int i = 0; i < 14; i++) {
        draw_frames(1);
        shot picture = read_last_frame(view);
        worst = worse(worst, light_error(&picture, &truth));
    }
    expect_at_most("scale", ql_view_scale(view), 0.5);
    expect_at_most("error while it falls", worst, 0.02);

    set("aa.target_ms", "10000");
    draw_frames(24);
    expect_at_least("scale", ql_view_scale(view), 1);
}

TEST(antialiasing_leaves_no_trail_on_the_sky_as_the_camera_passes)
{
    show_light_as_it_is();
    set("sky.color", "0.5,0.5,0.5");
    ql_view *view = add_view(SIDE, SIDE, (vector){0}, (vector){0, 0, -1});
    add_object(make_sphere(16), glow(0), (ql_transform){{0, 0, -10}, .scale = {1, 1, 1}});
    for (int frame = -12; frame <= 0; frame++) {
        ql_view_look_at(view, (vector){0.4 * frame, 0, 0}, (vector){0.4 * frame, 0, -1});
        draw_frames(1);
    }

    shot picture = read_last_frame(view);
    double trail = 0;
    for (uint32_t i = 0; i < picture.pixel_count; i++)
        if (i % SIDE > SIDE / 2 + 7) // The ball's radius is 4.2 pixels, and it moves 1.7 a frame.
            trail = worse(trail, light_at(&picture, i, 1) - 0.5);
    expect_at_most("left two frames on, share of white", trail, 0.02);
}

// Along a straight shadow's edge, every change from one pixel to the next is the filter's noise.
TEST(antialiasing_draws_no_dark_ring_beside_a_bright_line)
{
    ql_view *view = start_plan();
    set("sky.color", "0.1,0.1,0.1");
    add_strip(glow(0.7f), (vector){0}, 0.9f, 100, 1);
    ql_camera camera = ql_view_camera(view);
    for (int frame = 0; frame < 40; frame++) {
        camera.position.x += 0.2;
        ql_view_set_camera(view, &camera);
        draw_frames(1);
    }

    shot picture = read_last_frame(view);
    double darkest = 1;
    for (uint32_t pixel = 0; pixel < picture.pixel_count; pixel++)
        darkest = fmin(darkest, light_at(&picture, pixel, 1));
    expect_at_least("darkest, over the ground", darkest / 0.1, 0.95);
}

// As a streamed model does. The thin lines behind it have a long history, which is sheltered from the clamp.
TEST(antialiasing_shows_nothing_through_what_appears)
{
    show_light_as_it_is();
    ql_material white = glow(0.8f);
    for (int i = -8; i <= 8; i++)
        add_strip(white, (vector){i, 0, 0}, 0.1f, 100, 5);
    ql_view *view = add_view(SIDE, SIDE, (vector){0, 10, 0.1}, (vector){0});
    draw_frames(16);

    add_floor(glow(0.05f), (vector){0, 5, 0}, 20);
    draw_frames(2);
    shot picture = read_last_frame(view);
    double darkest = 1;
    double brightest = 0;
    for (uint32_t pixel = 0; pixel < picture.pixel_count; pixel++) {
        darkest = fmin(darkest, light_at(&picture, pixel, 1));
        brightest = fmax(brightest, light_at(&picture, pixel, 1));
    }
    expect_at_most("contrast", brightest - darkest, 0.01);
}

static double shadow_noise(ql_view *view)
{
    draw_frames(SETTLING_FRAMES);
    shot picture = read_last_frame(view);
    double sum = 0;
    for (uint32_t i = SIDE; i < picture.pixel_count; i++)
        sum += pow(light_at(&picture, i, 1) - light_at(&picture, i - SIDE, 1), 2);
    return sqrt(sum / picture.pixel_count);
}

TEST(antialiasing_averages_away_the_noise_of_soft_shadows)
{
    show_light_as_it_is();
    ql_view *view = add_plan_view(SIDE, 0.3f, 1);
    add_floor(lambert(1), (vector){0}, 10);
    add_floor(lambert(1), (vector){-10, 20, 0}, 10);
    add_sun((vector){0, 1, 0}, 2);
    double averaged = shadow_noise(view);
    set("aa.mode", "none");
    expect_at_most("share of the noise left", averaged / shadow_noise(view), 0.5);
}
