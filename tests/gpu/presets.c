// Presets.
#include "display.h"

TEST(presets_change_the_picture_and_high_restores_the_defaults)
{
    ql_world *plain = ql_world_create(renderer, NULL);
    ql_world *tested = world;
    world = plain;
    add_floor(lambert(0.5f), (vector){0}, 4);
    add_box(lambert(0.8f), (vector){0, 1, 0}, (vector){1, 2, 1});
    ql_view *view = add_view(48, 32, (vector){2, 3, 4}, (vector){0});
    shot defaults = shoot(view, QL_AOV_RADIANCE);

    const char *const others[] = {"low", "medium", "ultra"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        set("preset", "%s", others[i]);
        shot other = shoot(view, QL_AOV_RADIANCE);
        expect_at_least(others[i], largest_difference(&other, &defaults), 1);
    }

    set("preset", "reference");
    assert_true(ql_view_set(view, "preset", "high", NULL));
    shot high = shoot(view, QL_AOV_RADIANCE);
    expect_at_most("high", largest_difference(&high, &defaults), 0);

    world = tested;
    ql_world_destroy(plain);
}

TEST(presets_low_draws_small_and_enlarges_every_view)
{
    enum {
        SIDE = 48,
        VIEWS = 40
    };
    show_light_as_it_is();
    set("preset", "low");
    add_strip(glow(0.8f), (vector){5, 0, 0}, 14, 100, 0);
    ql_view *views[VIEWS];
    for (size_t i = 0; i < VIEWS; i++)
        views[i] = add_plan_view(SIDE, SIDE, 10);
    draw_frames(1);
    expect_at_most("scale", ql_view_scale(views[0]), 0.67);

    // A metre is a pixel, so the strip runs from column 22 to 35.
    for (size_t i = 0; i < VIEWS; i += VIEWS - 1) {
        shot picture = read_last_frame(views[i]);
        assert_int_equal(picture.width, SIDE);
        double worst = 0;
        for (uint32_t pixel = 0; pixel < picture.pixel_count; pixel++) {
            double inside_px = 7 - fabs(floor_at(&picture, pixel).x - 5);
            if (fabs(inside_px) > 2)
                worst = worse(worst, light_at(&picture, pixel, 1) - (inside_px > 0 ? 0.8 : 0));
        }
        expect_at_most("error two pixels from an edge", worst, 0.02);
    }
}
