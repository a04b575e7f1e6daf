// Bloom, tone maps, grading, look-up tables and the physical camera's exposure.
#include "display.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static ql_view *start_film(void)
{
    show_light_as_it_is();
    return add_plan_view(64, 64, 10);
}

// The mean sRGB value, from 0 to 1, that a sky of one colour is shown as.
static vector shown_as(ql_view *view, vector nits)
{
    set("sky.color", "%g,%g,%g", nits.x, nits.y, nits.z);
    shot picture = shoot(view, QL_AOV_DISPLAY);
    return scaled((vector){mean_of(&picture, 0), mean_of(&picture, 1), mean_of(&picture, 2)}, 1.0 / 255);
}

static void expect_shown(const char *what, vector shown, vector expected)
{
    vector error = subtract(shown, expected);
    expect_at_most(what, 255 * sqrt(dot(error, error)), 2);
}

static double srgb(double light)
{
    return 1.055 * pow(light, 1 / 2.4) - 0.055;
}

static vector srgb_of(double red, double green, double blue)
{
    return (vector){srgb(red), srgb(green), srgb(blue)};
}

TEST(film_bloom_moves_light_and_adds_none)
{
    ql_view *view = start_film();
    add_strip(glow(1), (vector){0}, 12, 12, 0);
    shot plain = shoot(view, QL_AOV_RADIANCE);
    set("bloom.strength", "0.5");
    shot radiance = shoot(view, QL_AOV_RADIANCE);
    expect_at_most("change in radiance", largest_difference(&plain, &radiance), 0);

    shot picture = shoot(view, QL_AOV_DISPLAY);
    double total = 0;
    double outside = 0;
    for (uint32_t i = 0; i < picture.pixel_count; i++) {
        total += light_at(&picture, i, 1) / 144;
        outside += value_at(&plain, i, 1) == 0 ? light_at(&picture, i, 1) / 144 : 0;
    }
    expect_at_most("error in the total", fabs(total - 1), 0.02);
    expect_at_least("share outside the square", outside, 0.2);
}

TEST(film_tone_maps_give_their_published_values)
{
    ql_view *view = start_film();
    const vector grey = {0.18, 0.18, 0.18};
    expect_shown("none", shown_as(view, (vector){0.18, 0.5, 3}), srgb_of(0.18, 0.5, 1));
    set("film.tone_map", "neutral");
    expect_shown("neutral less 4%", shown_as(view, (vector){0.54, 0.34, 0.14}), srgb_of(0.5, 0.3, 0.1));
    expect_shown("neutral white", shown_as(view, (vector){1.04, 1.04, 1.04}), srgb_of(0.88, 0.88, 0.88));
    set("film.tone_map", "agx");
    expect_shown("AgX grey", shown_as(view, grey), (vector){0.5, 0.5, 0.5});
    expect_at_least("AgX pales a bright red", shown_as(view, (vector){30, 0, 0}).y, 0.6);
    set("film.tone_map", "aces");
    expect_shown("ACES grey", shown_as(view, scaled(grey, 0.6)), srgb_of(0.104, 0.104, 0.104));
}

TEST(film_grades_by_its_formulas)
{
    ql_view *view = start_film();
    set("film.white_k", "2856");
    vector tungsten = shown_as(view, scaled((vector){1.845, 0.826, 0.233}, 0.3)); // CIE illuminant A.
    expect_at_most("tungsten, from grey", fmax(fabs(tungsten.x - tungsten.y), fabs(tungsten.z - tungsten.y)), 0.02);

    set("film.white_k", "6500");
    set("film.contrast", "2");
    set("film.gain", "2,1,0.5");
    expect_shown("gain and contrast", shown_as(view, (vector){0.18, 0.18, 0.18}), srgb_of(0.72, 0.18, 0.045));
    set("film.contrast", "1");
    set("film.gain", "1,1,1");
    set("film.saturation", "0");
    expect_shown("black and white", shown_as(view, (vector){1, 0, 0}), srgb_of(0.2126, 0.2126, 0.2126));
    set("film.lift", "0.1,0.2,0.3");
    expect_shown("lift", shown_as(view, (vector){0}), (vector){0.1, 0.2, 0.3});

    set("film.lift", "0,0,0");
    set("film.vignette", "2");
    set("sky.color", "0.8,0.8,0.8");
    shot picture = shoot(view, QL_AOV_DISPLAY);
    expect_at_most("a corner, from a quarter", fabs(light_at(&picture, 0, 1) / light_at(&picture, 32 * 65, 1) - 0.25),
                   0.02);
}

static bool set_lut(ql_view *view, const char *text, ql_error *error)
{
    char path[] = "/tmp/qianli-lut-XXXXXX";
    FILE *file = fdopen(mkstemp(path), "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
    bool is_set = ql_view_set(view, "film.lut", path, error);
    unlink(path);
    return is_set;
}

TEST(film_applies_cube_tables_as_people_save_them)
{
    // Each turns red, green, blue into green, blue, red.
    const char *const files[] = {
        "LUT_3D_SIZE 2\n0 0 0\n0 0 1\n1 0 0\n1 0 1\n0 1 0\n0 1 1\n1 1 0\n1 1 1\n",
        "\xef\xbb\xbf# Made by hand\r\nTITLE \"No. 1\"\r\n\r\n  LUT_3D_SIZE\t2 \r\nDOMAIN_MIN 0 0 0\r\nDOMAIN_MAX 1 1 "
        "1\r\n"
        "0\t0\t0\r\n0 0 1e0\r\n1.0 0 0 # Green\r\n1 0 1\r\n0 1 0\r\n0 1 1\r\n1 1 0\r\n+1 1 1",
        "lut_3d_size 2\rLUT_3D_INPUT_RANGE 0 2\r0 0 0\r0 0 2\r2 0 0\r2 0 2\r0 2 0\r0 2 2\r2 2 0\r2 2 2\r",
        "LUT_1D_SIZE 2\nLUT_3D_SIZE 2\n0 0 0\n.5 .5 .5\n0 0 0\n0 0 2\n2 0 0\n2 0 2\n0 2 0\n0 2 2\n2 2 0\n2 2 2\n"};
    ql_view *view = start_film();
    ql_error error = {0};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        expect_success(set_lut(view, files[i], &error), &error);
        expect_shown("turned", shown_as(view, (vector){0.1, 0.6, 0.3}), srgb_of(0.6, 0.3, 0.1));
    }

    const char *const faults[][2] = {{"LUT_3D_SIZE 2\n0 0 0\n", "calls for 8 colours, but it has 1"},
                                     {"LUT_1D_SIZE 2\r\n0 0 0\r\n0,5 0,5 0,5\r\n", "line 3: expected 3 numbers"},
                                     {"LUT_3D_SIZE 4000\n", "from 2 to 129"},
                                     {"LUT_1D_SIZE 2\nDOMAIN_MAX 0 0 0\n0 0 0\n1 1 1\n", "domain"},
                                     {"", "not a .cube table"}};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        assert_false(set_lut(view, faults[i][0], &error));
        assert_non_null(strstr(error.message, faults[i][1]));
    }
    expect_shown("the last good table", shown_as(view, (vector){0.1, 0.6, 0.3}), srgb_of(0.6, 0.3, 0.1));
}

// At f/16 and ISO 100, a hundredth of a second exposes 3200 cd/m² as mid-grey.
TEST(film_is_exposed_by_aperture_shutter_and_iso)
{
    ql_view *view = start_film();
    const vector card = {3200, 3200, 3200};
    set("exposure.mode", "camera");
    set("lens.f_number", "16");
    set("lens.shutter_s", "0.01");
    expect_shown("sunny 16", shown_as(view, card), srgb_of(0.18, 0.18, 0.18));
    set("lens.f_number", "8");
    set("lens.iso", "50");
    expect_shown("a stop over", shown_as(view, card), srgb_of(0.36, 0.36, 0.36));
}

// Those that touch it may be a little darker, since it counts as black.
static double error_away_from_middle(const shot *picture, const shot *clean)
{
    double worst = 0;
    for (uint32_t pixel = 0; pixel < picture->pixel_count; pixel++)
        if (hypot(pixel % picture->width - picture->width / 2.0,
                  floor((double)pixel / picture->width) - picture->height / 2.0) > 2)
            worst = worse(worst, value_at(picture, pixel, 1) - value_at(clean, pixel, 1));
    return worst;
}

TEST(film_keeps_one_bad_pixel_out_of_history_bloom_and_the_exposure)
{
    add_floor(glow(5), (vector){0}, 100);
    set("bloom.strength", "0.1");
    ql_view *view = add_view(32, 32, (vector){0, 1, 0.1}, (vector){0});
    shot clean_still = shoot(view, QL_AOV_DISPLAY);
    draw_frames(8);
    shot clean = read_last_frame(view);

    const char *spoils[] = {"nan", "infinite"};
    for (size_t i = 0; i < COUNT_OF(spoils); i++) {
        set("debug.bad_pixel", "%s", spoils[i]);
        shot still = shoot(view, QL_AOV_DISPLAY);
        expect_at_most("its own brightness, of 255", value_at(&still, 16 * 32 + 16, 1), 0.5 * mean_of(&clean_still, 1));
        expect_at_most("error round it in a still", error_away_from_middle(&still, &clean_still), 2);
        for (int frame = 0; frame < 8; frame++) {
            ql_view_look_at(view, (vector){0.01 * frame, 1, 0.1}, (vector){0.01 * frame, 0, 0});
            draw_frames(1);
        }
        shot moving = read_last_frame(view);
        expect_at_most("and in motion", error_away_from_middle(&moving, &clean), 2);

        set("debug.bad_pixel", "none");
        draw_frames(24);
        shot after = read_last_frame(view);
        expect_at_most("its fading trace, once it is gone", largest_difference(&after, &clean), 16);
    }
}
