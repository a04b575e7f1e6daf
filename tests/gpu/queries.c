// Occlusion queries, against areas that geometry gives. The view has 10 pixels a metre.
#include "props.h"
#include "shot.h"

static ql_view *add_front_view(void)
{
    set("aa.mode", "none"); // Jitter moves a count by a pixel or two.
    return add_view_through(200, 100, (ql_camera){.position = {0, 0, 20}, .ortho_height_m = 10});
}

static ql_visibility answer(ql_view *view, ql_query query)
{
    draw_frames(1);
    ql_renderer_wait(renderer, NULL);
    return ql_query_result(view, query);
}

static void expect_answer(ql_visibility found, double pixels, double share)
{
    assert_true(found.is_known);
    expect_at_most("error in pixels", fabs(found.pixels - pixels), 0);
    expect_at_most("error in share", fabs(found.share - share), 0.001);
}

TEST(queries_count_the_unhidden_part_of_a_box)
{
    ql_view *view = add_front_view();
    add_wall((ql_material){0}, (vector){-5, 0, 0}, 4);
    ql_query query = ql_query_create(view, &(ql_query_desc){.box = {{-2, -1, -3}, {2, 1, -2}}});
    assert_false(ql_query_result(view, query).is_known);
    expect_answer(answer(view, query), 30 * 20, 0.75);

    const struct {
        ql_bounds box;
        double pixels, share;
    } cases[] = {
        {{{-2, -1, 2}, {2, 1, 3}}, 40 * 20, 1},          // In front of the wall.
        {{{-4, -1, -3}, {-2, 1, -2}}, 0, 0},             // Behind it.
        {{{30, -1, 2}, {32, 1, 3}}, 0, 0},               // Out of the picture.
        {{{-50, -50, -50}, {50, 50, 50}}, 200 * 100, 1}, // Round the camera.
        {{{3.05, 0.05, -5}, {3.05, 0.05, -5}}, 1, 1},    // A point in the open,
        {{{-3.05, 0.05, -5}, {-3.05, 0.05, -5}}, 0, 0},  // and a hidden one.
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ql_query_update(view, query, &(ql_query_desc){.box = cases[i].box});
        expect_answer(answer(view, query), cases[i].pixels, cases[i].share);
    }
}

TEST(queries_follow_an_object_in_each_view)
{
    ql_view *front = add_front_view();
    ql_view *above = add_view(200, 100, (vector){0, 12, 9}, (vector){0, 0, -4});
    add_wall((ql_material){0}, (vector){-5, 0, 0}, 4);
    ql_object card = add_wall((ql_material){0}, (vector){-1, 0, -4}, 1);
    ql_query_desc desc = {.object = card};
    ql_query doomed = ql_query_create(front, &desc);
    ql_query from_front = ql_query_create(front, &desc);
    ql_query from_above = ql_query_create(above, &desc);
    ql_query_destroy(front, doomed);
    expect_answer(answer(front, from_front), 10 * 20, 0.5);

    ql_object_set_position(world, card, (vector){4, 0, -4});
    expect_answer(answer(front, from_front), 20 * 20, 1);
    shot ids = shoot(above, QL_AOV_ID);
    uint32_t pixels = 0;
    for (uint32_t i = 0; i < ids.pixel_count; i++)
        pixels += value_at(&ids, i, 0) == ql_object_number(world, card);
    expect_at_least("pixels from above", pixels, 30);
    expect_answer(ql_query_result(above, from_above), pixels, 1);

    ql_object_destroy(world, card);
    expect_answer(answer(front, from_front), 0, 0);
    ql_query_result(front, from_above);
    expect_fault("another view's");
}

TEST(queries_are_answered_without_waiting_and_outlived_by_their_frames)
{
    ql_view *view = add_front_view();
    ql_query query = ql_query_create(view, &(ql_query_desc){.box = {{0, 0, 0}, {1, 1, 1}}});
    for (int frame = 0; frame < 3; frame++)
        assert_true(ql_renderer_draw(renderer, NULL));
    expect_answer(ql_query_result(view, query), 100, 1);

    ql_view_destroy(view);
    assert_true(ql_renderer_wait(renderer, NULL));
}
