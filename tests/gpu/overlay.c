// The 2D overlay, over a black picture.
#include "display.h"

#include <string.h>

enum {
    SIDE = 96
};

static ql_view *view;

static ql_overlay *start_overlay(void)
{
    view = add_plan_view(SIDE, 1, 1);
    return ql_view_overlay(view);
}

static shot draw_overlay(void)
{
    draw_frames(1);
    return read_last_frame(view);
}

static double shown_at(const shot *picture, uint32_t x, uint32_t y, uint32_t channel)
{
    return value_at(picture, y * SIDE + x, channel);
}

// In whole pixels of one channel.
static double ink(const shot *picture, uint32_t channel)
{
    return mean_of(picture, channel) * picture->pixel_count / 255;
}

static ql_rect inked_rect(const shot *picture)
{
    uint32_t low[2] = {SIDE, SIDE};
    uint32_t high[2] = {0, 0};
    for (uint32_t i = 0; i < picture->pixel_count; i++) {
        const uint32_t place[] = {i % SIDE, i / SIDE};
        for (int axis = 0; axis < 2 && value_at(picture, i, 1) > 0; axis++) {
            low[axis] = place[axis] < low[axis] ? place[axis] : low[axis];
            high[axis] = place[axis] >= high[axis] ? place[axis] + 1 : high[axis];
        }
    }
    return (ql_rect){(float)low[0], (float)low[1], (float)high[0] - (float)low[0], (float)high[1] - (float)low[1]};
}

TEST(overlay_shapes_cover_their_areas_in_order_and_last_one_frame)
{
    ql_overlay *overlay = start_overlay();
    ql_overlay_rect(overlay, &(ql_rect_desc){{4.5f, 4, 40, 30}, {1, 0, 0, 1}, .radius = 10});
    ql_overlay_rect(overlay, &(ql_rect_desc){{50, 4, 40, 30}, {0, 1, 0, 1}, .border = 3});
    ql_overlay_line(overlay, (ql_vec2){10, 50}, (ql_vec2){70, 82}, 4, (ql_rgba){0, 0, 1, 1});
    shot shapes = draw_overlay();
    expect_at_most("rounded, error in area", fabs(ink(&shapes, 0) - (1200 - (4 - M_PI) * 100)), 3);
    expect_at_most("rim, error in area", fabs(ink(&shapes, 1) - (1200 - 34 * 24)), 1);
    expect_at_most("line, error in area", fabs(ink(&shapes, 2) - (68 * 4 + M_PI * 4)), 3);

    ql_overlay_rect(overlay, &(ql_rect_desc){{0, 0, 50, 50}, {1, 0, 0, 1}});
    ql_overlay_clip(overlay, &(ql_rect){10, 10, 20, 5});
    ql_overlay_rect(overlay, &(ql_rect_desc){{0, 0, 50, 50}, {0, 1, 0, 0.25f}});
    shot still = shoot(view, QL_AOV_DISPLAY);
    expect_at_most("a quarter laid over, steps", fabs(shown_at(&still, 12, 12, 0) - 191), 1);
    expect_at_most("clipped, error in area", fabs(ink(&still, 1) - 25), 0.5);

    shot next = draw_overlay();
    expect_at_most("left in the next frame", ink(&next, 0), 0);
}

TEST(overlay_shows_sprites_and_triangles_with_their_own_colours)
{
    const uint8_t texels[2][2][4] = {{{200, 0, 0, 255}, {0, 100, 0, 255}}, {{0, 0, 50, 255}, {255, 255, 255, 0}}};
    ql_overlay *overlay = start_overlay();
    ql_texture texture = make_texture((ql_texture_desc){2, 2, texels[0][0], .exact = true});
    ql_overlay_sprite(overlay, &(ql_sprite_desc){texture, .rect = {1, 1}});
    ql_overlay_sprite(overlay, &(ql_sprite_desc){texture, {10, 10, 20, 20}, .source = {1, 0, 1, 1}});
    ql_overlay_sprite(overlay, &(ql_sprite_desc){texture, {40, 10, 2, 2}, .degrees = 90});

    const ql_overlay_vertex corners[] = {{{10, 50}, {0.25f, 0.25f}, {255, 255, 255, 255}},
                                         {{50, 50}, {0.25f, 0.25f}, {255, 255, 255, 255}},
                                         {{10, 90}, {0.25f, 0.25f}, {255, 255, 255, 255}}};
    ql_overlay_clip(overlay, &(ql_rect){0, 0, 20, SIDE});
    ql_overlay_triangles(overlay, &(ql_triangles_desc){corners, 3, (const uint16_t[]){2, 1, 0}, 3, 2, texture});
    ql_texture_destroy(renderer, texture); // The overlay keeps it for this frame.

    shot picture = draw_overlay();
    expect_at_most("a texel, steps", fabs(shown_at(&picture, 1, 1, 0) - 200) + fabs(shown_at(&picture, 1, 2, 2) - 50),
                   1);
    expect_at_most("a clear texel", shown_at(&picture, 2, 2, 1), 0);
    expect_at_most("a part's corner, steps", fabs(shown_at(&picture, 10, 29, 1) - 100) + shown_at(&picture, 10, 29, 0),
                   1);
    expect_at_most("turned, steps", fabs(shown_at(&picture, 41, 10, 0) - 200), 1);
    expect_at_most("a triangle, steps", fabs(shown_at(&picture, 19, 60, 0) - 200), 1);
    expect_at_most("outside its scissor", shown_at(&picture, 20, 60, 0), 0);

    ql_overlay_triangles(overlay, &(ql_triangles_desc){corners, 3, (const uint32_t[]){0, 1, 3}, 3});
    expect_fault("past the last vertex");
    ql_overlay_sprite(overlay, &(ql_sprite_desc){texture});
    expect_fault("texture");
    ql_overlay_rect(overlay, &(ql_rect_desc){.rect.x = NAN});
    expect_fault("NaN");
}

TEST(overlay_text_lies_in_its_box_and_wraps)
{
    ql_overlay *overlay = start_overlay();
    ql_text_desc style = {.at = {48, 48}, .anchor = {0.5f, 0.5f}, .size = 20};
    ql_vec2 size = ql_overlay_text(overlay, "Hello", &style);
    shot picture = draw_overlay();
    ql_rect inked = inked_rect(&picture);
    expect_at_most("its ink from the middle",
                   fabsf(inked.x + inked.width / 2 - 48) + fabsf(inked.y + inked.height / 2 - 48), 3);
    expect_at_most("its box less its ink", fabsf(size.x - inked.width - 2), 2);

    style.wrap_width = size.x + 10;
    ql_vec2 wrapped = ql_overlay_measure(overlay, "Hello Hello\r\nHello", &style);
    assert_true(wrapped.x == size.x && wrapped.y == 3 * size.y);

    // Each character is an em wide. The full stop may not start a line, so the one before it goes down too.
    style.wrap_width = 65;
    wrapped = ql_overlay_measure(overlay, "千里江。山图", &style);
    assert_true(wrapped.x == 60 && wrapped.y == 3 * size.y);
    picture = draw_overlay();
    expect_at_most("measuring draws", ink(&picture, 1), 0);
}

// 一 is one level stroke, and 丨 one upright stroke, which no stand-in for a missing glyph is.
TEST(overlay_text_finds_chinese_characters_and_survives_bad_bytes)
{
    ql_overlay *overlay = start_overlay();
    const ql_text_desc style = {.at = {10, 10}, .size = 48};
    ql_overlay_text(overlay, "一", &style);
    shot level = draw_overlay();
    expect_at_least("一, width over height", inked_rect(&level).width / inked_rect(&level).height, 6);
    ql_overlay_text(overlay, "\xef\xbb\xbf丨", &style);
    shot upright = draw_overlay();
    expect_at_least("丨, height over width", inked_rect(&upright).height / inked_rect(&upright).width, 6);

    ql_overlay_text(overlay, "a\xe4", &style);
    shot cut = draw_overlay();
    ql_overlay_text(overlay, "a\xef\xbf\xbd", &style);
    shot replaced = draw_overlay();
    expect_at_most("a cut character against U+FFFD", largest_difference(&cut, &replaced), 0);
}

TEST(overlay_text_takes_a_font_of_the_host)
{
    ql_overlay *overlay = start_overlay();
    ql_error error = {0};
    assert_int_equal(ql_font_create(renderer, "no font at all", 14, &error).id, 0);
    assert_int_equal(error.status, QL_ERROR_FORMAT);

    ql_text_desc style = {.font = ql_font_load(renderer, TEST_MONOSPACED_FONT, &error)};
    expect_success(style.font.id != 0, &error);
    assert_true(ql_overlay_measure(overlay, "iii", &style).x == ql_overlay_measure(overlay, "MMM", &style).x);
    assert_true(ql_overlay_measure(overlay, "iii", NULL).x < ql_overlay_measure(overlay, "MMM", NULL).x);

    ql_overlay_text(overlay, "M", &style);
    ql_font_destroy(renderer, style.font);
    shot picture = draw_overlay();
    expect_at_least("drawn after its font is gone", ink(&picture, 1), 10);
    ql_overlay_text(overlay, "M", &style);
    expect_fault("font");
}
