// Debug lines, in a black world.
#include "display.h"

static double ink(ql_view *view, uint32_t channel)
{
    draw_frames(1);
    shot picture = read_last_frame(view);
    return mean_of(&picture, channel) * picture.pixel_count / 255;
}

TEST(lines_have_their_length_and_width_at_any_scale_and_last_as_asked)
{
    const char *const modes[][2] = {{"taa", "1"}, {"taa", "0.5"}, {"fxaa", "0.5"}};
    ql_view *view = add_plan_view(64, 64, 100);
    const ql_debug_style style = {.width = 2};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        set("aa.mode", "%s", modes[i][0]);
        set("aa.scale", "%s", modes[i][1]);
        ql_debug_circle(world, (vector){0}, (ql_vec3){0, 1, 0}, 20, &style);
        expect_at_most("a circle, error in area", fabs(ink(view, 1) / (2 * M_PI * 20 * 2) - 1), 0.2);
        ql_debug_line(world, (vector){-20, 0, -15}, (vector){20, 0, 15}, &style);
        expect_at_most("a line, error in area", fabs(ink(view, 1) / (50 * 2 + M_PI) - 1), 0.03);
    }
    expect_at_most("a frame later", ink(view, 1), 0);

    ql_debug_sphere(world, (vector){0}, 10, &(ql_debug_style){.seconds = 1});
    draw_frames(2);
    expect_at_least("within its second", ink(view, 1), 100);
    ql_world_advance(world, 1);
    draw_frames(1);
    expect_at_most("after it", ink(view, 1), 0);

    ql_debug_line(world, (vector){NAN, 0, 0}, (vector){0}, NULL);
    expect_fault("NaN");
}

TEST(lines_are_hidden_by_what_is_before_them_and_not_by_what_they_lie_on)
{
    const vector far_away = {5e6, 0, 5e6};
    ql_view *view = add_view(64, 64, (vector){far_away.x, 1, far_away.z}, (vector){far_away.x, 1, 0});
    const vector behind_eye = {far_away.x + 0.5, 0, far_away.z + 50};
    const vector ahead = {far_away.x + 0.5, 0, far_away.z - 40};
    ql_debug_line(world, behind_eye, ahead, NULL);
    double alone = ink(view, 1);
    expect_at_most("through the near plane, error in area", fabs(alone / (1.5 * 30.6 * sqrt(1.25)) - 1), 0.1);

    add_floor(glow(0), far_away, 100);
    shoot(view, QL_AOV_DISPLAY); // Waits for the pipelines that draw it.
    for (int i = 0; i < 4; i++) {
        ql_debug_line(world, behind_eye, ahead, NULL);
        expect_at_least("on the ground, share shown", ink(view, 1) / alone, 0.98);
    }

    add_wall(glow(0), (vector){far_away.x, 0, far_away.z - 1}, 100);
    ql_debug_line(world, behind_eye, ahead, NULL);
    expect_at_most("behind a wall", ink(view, 1), 0);
    ql_debug_line(world, behind_eye, ahead, &(ql_debug_style){.hidden = 0.5f});
    expect_at_most("half shown there, error", fabs(ink(view, 1) / alone - 0.5), 0.03);
}
