// Unlit surfaces keep their colour, and leave the exposure alone.
#include "props.h"
#include "shot.h"

enum {
    SIZE = 32,
    ON_CARD = SIZE * SIZE / 2 + 6,
    ON_FLOOR = SIZE * SIZE / 2 + SIZE - 3,
};

// sRGB 255, 128, 0.
static const ql_rgba orange = {1, 0.2159f, 0, 1};

// A grey floor, with a card over the left three quarters of the picture.
static ql_view *add_card_over_floor(ql_material_desc card, const char *sky_color)
{
    set("sky.color", "%s", sky_color);
    add_floor(lambert(0.18f), (vector){0}, 10);
    add_floor(make_material(card), (vector){-1.5, 0.1, 0}, 2);
    return add_plan_view(SIZE, 2, 5);
}

static void expect_orange(shot picture)
{
    vector miss = subtract(vector_at(&picture, ON_CARD), (vector){255, 128, 0});
    expect_at_most("levels from its own colour", length(miss), 2);
}

TEST(unlit_shows_its_colour_in_any_light)
{
    const char *const skies[] = {"0.001,0.001,0.001", "30000,30000,30000"};
    const char *const ways[][2] = {
        {"pipeline", "deferred"}, {"pipeline", "forward"}, {"aa.mode", "msaa"}, {"aa.mode", "taa"}};
    for (size_t i = 0; i < COUNT_OF(skies) * COUNT_OF(ways); i++) {
        start_world();
        set(ways[i / 2][0], "%s", ways[i / 2][1]);
        ql_view *view =
            add_card_over_floor((ql_material_desc){orange, .emission = {1, 1, 1}, .unlit = true}, skies[i % 2]);
        draw_frames(3);
        expect_orange(read_last_frame(view));
        expect_orange(shoot(view, QL_AOV_DISPLAY));

        shot radiance = shoot(view, QL_AOV_RADIANCE);
        vector miss = subtract(vector_at(&radiance, ON_CARD), (vector){orange.r, orange.g, orange.b});
        expect_at_most("cd/m² from its own colour", length(miss), 0.003);
        ql_view_destroy(view);
    }
}

// Over black, since even the 0.3% that shows through would lift its blue.
TEST(unlit_keeps_its_colour_as_a_blend)
{
    ql_view *view = add_card_over_floor(
        (ql_material_desc){{orange.r, orange.g, 0, 0.997f}, .blended = true, .unlit = true}, "50,50,50");
    add_floor(make_material((ql_material_desc){{0, 0, 0, 1}, .specular = QL_NONE}), (vector){-1.5, 0.05, 0}, 2);
    expect_orange(shoot(view, QL_AOV_DISPLAY));
}

TEST(unlit_does_not_sway_the_meter)
{
    double levels[2];
    for (int is_unlit = 0; is_unlit < 2; is_unlit++) {
        start_world();
        ql_material_desc grey = {{0.18f, 0.18f, 0.18f, 1}, .specular = QL_NONE};
        ql_view *view = add_card_over_floor(is_unlit ? (ql_material_desc){.unlit = true} : grey, "50,50,50");
        set("bloom.strength", "0");
        shot picture = shoot(view, QL_AOV_DISPLAY);
        levels[is_unlit] = value_at(&picture, ON_FLOOR, 1);
    }
    expect_at_most("change in the floor's level", fabs(levels[1] - levels[0]), 1);
}
