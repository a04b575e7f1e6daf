// Metering, adaptation, the tone map and dithering, on a grey card that fills the picture.
#include "props.h"
#include "shot.h"

static const double mid_grey = 127.5; // The tone map shows 18% half way up the sRGB scale.

static ql_view *add_grey_card(void)
{
    add_floor(lambert(0.18f), (vector){0}, 10);
    return add_plan_view(32, 1, 1);
}

static void set_sky(double nits)
{
    set("sky.color", "%g,%g,%g", nits, nits, nits);
}

static double level_of_still(ql_view *view)
{
    shot picture = shoot(view, QL_AOV_DISPLAY);
    return mean_of(&picture, 1);
}

static double level_after(ql_view *view, uint32_t frames, double step_s)
{
    for (uint32_t i = 0; i < frames; i++) {
        ql_world_advance(world, step_s);
        draw_frames(1);
    }
    shot picture = read_last_frame(view);
    return mean_of(&picture, 1);
}

TEST(exposure_shows_a_grey_card_grey_from_starlight_to_noon)
{
    ql_view *view = add_grey_card();
    for (int power = -5; power <= 5; power += 2) {
        set_sky(pow(10, power));
        expect_at_most("still, steps from grey", fabs(level_of_still(view) - mid_grey), 2);
        ql_view_cut(view);
        expect_at_most("first frame, steps from grey", fabs(level_after(view, 1, 0) - mid_grey), 2);
    }
}

TEST(exposure_by_hand_follows_iso_2720)
{
    ql_view *view = add_grey_card();
    set("exposure.mode", "manual");
    for (int ev = -3; ev <= 15; ev += 9) {
        set("exposure.ev100", "%d", ev);
        set_sky(0.125 * exp2(ev) / 0.18);
        expect_at_most("frame, steps from grey", fabs(level_after(view, 1, 0) - mid_grey), 1);
        expect_at_most("still, steps from grey", fabs(level_of_still(view) - mid_grey), 1);
    }

    set("exposure.compensation_ev", "1");
    double compensated = level_of_still(view);
    set("exposure.compensation_ev", "0");
    set("exposure.ev100", "14");
    expect_at_most("a stop by either setting", fabs(level_of_still(view) - compensated), 0.1);
    expect_at_least("steps gained by a stop", compensated - mid_grey, 20);
}

TEST(exposure_adapts_in_seconds_or_at_once_after_a_cut)
{
    ql_view *view = add_grey_card();
    set_sky(10);
    level_after(view, 2, 0.02);

    set_sky(160);
    double dazzled = level_after(view, 1, 0.02);
    double adapting = level_after(view, 5, 0.05);
    expect_at_least("just after the change", dazzled, 200);
    expect_at_most("a quarter second on", adapting, dazzled - 5);
    expect_at_least("a quarter second on", adapting, mid_grey + 10);
    expect_at_most("settled, steps from grey", fabs(level_after(view, 20, 0.25) - mid_grey), 2);

    set_sky(0.01);
    ql_view_cut(view);
    expect_at_most("after a cut, steps from grey", fabs(level_after(view, 1, 0.02) - mid_grey), 2);
}

TEST(exposure_recovers_from_steps_beyond_a_half_float)
{
    ql_view *view = add_grey_card();
    const double skies_nits[] = {30000, 1e-4, 30000};
    for (size_t i = 0; i < COUNT_OF(skies_nits); i++) {
        set_sky(skies_nits[i]);
        expect_at_most("steps from grey", fabs(level_after(view, 20, 0.5) - mid_grey), 2);
    }
}

TEST(exposure_dithers_so_that_a_fraction_of_a_step_shows)
{
    ql_view *view = add_grey_card();
    set("exposure.mode", "manual");
    set("exposure.ev100", "3");
    double last = 0;
    for (int i = 0; i < 6; i++) {
        set_sky(5.5 * (1 + 0.003 * i)); // About a fifth of a step each.
        shot picture = shoot(view, QL_AOV_DISPLAY);
        double level = mean_of(&picture, 1);
        expect_at_most("noise, steps", level * error_from(&picture, 1, level), 1.6);
        assert_true(i == 0 || (level > last + 0.05 && level < last + 0.5));
        last = level;
    }
}

// A lamp with no range ends where the exposure hides it, so the two could hold each other in the dark.
TEST(exposure_finds_a_faint_lamp_after_the_sun_goes_out)
{
    ql_view *view = add_grey_card();
    ql_light sun = add_sun((vector){0, 1, 0}, 100000);
    ql_light_create(world, &(ql_light_desc){.position = {0, 5, 0}, .intensity = 25});
    level_after(view, 2, 0.02);

    ql_light_destroy(world, sun);
    expect_at_most("steps from grey", fabs(level_after(view, 20, 0.5) - mid_grey), 2);
}

// The first guess sees only the card, and not the glow before it, which is a hundred times as bright.
TEST(exposure_meters_a_cut_from_the_finished_colour)
{
    ql_view *view = add_grey_card();
    set_sky(1);
    const ql_material_desc veil = {
        .base_color = {0, 0, 0, 0.5f}, .specular = QL_NONE, .emission = {40, 40, 40}, .blended = true};
    add_floor(make_material(veil), (vector){0, 0.5, 0}, 0.6);
    expect_at_most("still, steps from grey", fabs(level_of_still(view) - mid_grey), 2);
    ql_view_cut(view);
    expect_at_most("first frame, steps from grey", fabs(level_after(view, 1, 0) - mid_grey), 2);
}

// As with a product before a studio's dark backdrop. The card fills a sixth of the picture.
TEST(exposure_is_not_opened_by_a_dark_sky_behind_the_subject)
{
    set_sky(0.01);
    add_sun((vector){0, 1, 0}, 100);
    add_floor(lambert(0.18f), (vector){0}, 0.2);
    shot picture = shoot(add_plan_view(32, 1, 1), QL_AOV_DISPLAY);
    expect_at_most("steps from grey", fabs(value_at(&picture, 16 * 33, 1) - mid_grey), 8);
}
