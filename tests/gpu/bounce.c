// Bounce light, in real time and from the path tracer, against formulas.
#include "display.h"
#include "room.h"

enum {
    SIDE = 32
};

static const char *const modes[] = {"dynamic", "traced"};
static const vector here = {0, 0, 0};

static void use_mode(const char *mode)
{
    print_message("    gi.mode=%s\n", mode);
    set("gi.mode", "%s", mode);
    set("still.samples", "8");
}

static ql_material glowing(float albedo, float nits)
{
    return make_material((ql_material_desc){
        .base_color = {albedo, albedo, albedo, 1}, .specular = QL_NONE, .emission = {nits, nits, nits}});
}

static double mean_light(const shot *picture)
{
    double sum = 0;
    for (uint32_t pixel = 0; pixel < picture->pixel_count; pixel++)
        sum += light_at(picture, pixel, 1);
    return sum / picture->pixel_count;
}

static double light_after(ql_view *view, uint32_t frames)
{
    draw_frames(frames);
    shot picture = read_last_frame(view);
    return mean_light(&picture);
}

TEST(bounce_keeps_daylight_out_of_a_sealed_room)
{
    const vector far_away = {3e6, 200, -5e6};
    add_room(make_material((ql_material_desc){.base_color = {0.8f, 0.8f, 0.8f, 1}, .roughness = 0.3f}), far_away);
    add_wall(make_material((ql_material_desc){.base_color = {1, 1, 1, 0.5f}, .blended = true}),
             add_scaled(far_away, (vector){-1, 1, -2.4}, 1), 0.8);
    add_sun((vector){0.5, 1, 0.3}, 100000);
    set("sky.color", "5000,5000,5000");
    ql_view *view = add_room_view(SIDE, far_away);
    ql_view *outside =
        add_view(8, 8, add_scaled(far_away, (vector){8, 2, 8}, 1), add_scaled(far_away, (vector){8, 0, 7}, 1));
    shot daylight = shoot(outside, QL_AOV_RADIANCE);

    shot unbounced = shoot(view, QL_AOV_RADIANCE);
    expect_at_least("share of daylight with no bounce", mean_of(&unbounced, 1) / mean_of(&daylight, 1), 0.05);
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        use_mode(modes[i]);
        shot inside = shoot(view, QL_AOV_RADIANCE);
        expect_at_most("share of daylight", mean_of(&inside, 1) / mean_of(&daylight, 1), 0.001);
    }
}

TEST(bounce_brings_a_glowing_room_to_emission_over_one_less_albedo)
{
    const float albedos[] = {0.5f, 0.8f};
    for (size_t a = 0; a < COUNT_OF(albedos); a++) {
        start_world();
        add_room(glowing(albedos[a], 1), here);
        ql_view *view = add_room_view(SIDE, here);
        for (size_t i = 0; i < COUNT_OF(modes); i++) {
            use_mode(modes[i]);
            shot picture = shoot(view, QL_AOV_RADIANCE);
            expect_at_most("error", fabs(mean_of(&picture, 1) * (1 - albedos[a]) - 1), i == 0 ? 0.1 : 0.02);
        }
    }
}

// The room's walls have a radiance of 2.
TEST(bounce_reaches_forward_blended_and_rich_surfaces)
{
    const ql_material_desc cards[] = {
        {.base_color = {0.5f, 0.5f, 0.5f, 1}, .specular = QL_NONE},
        {.base_color = {0.5f, 0.5f, 0.5f, 0.98f}, .specular = QL_NONE, .blended = true},
        {.base_color = {0.5f, 0.5f, 0.5f, 1}, .specular = QL_NONE, .sheen.color = {0.01f, 0.01f, 0.01f}}};
    const char *const ways[][2] = {{"pipeline", "deferred"}, {"pipeline", "forward"}};
    add_room(glowing(0.5f, 1), here);
    use_mode("dynamic");
    ql_view *view = add_view(SIDE, SIDE, (vector){0, 1.5, 1}, (vector){0, 1.5, 0});
    for (size_t i = 0; i <= COUNT_OF(cards); i++) {
        set(ways[i == COUNT_OF(cards)][0], "%s", ways[i == COUNT_OF(cards)][1]);
        ql_object card = add_wall(make_material(cards[i % COUNT_OF(cards)]), (vector){0, 1.5, 0}, 0.2);
        shot picture = shoot(view, QL_AOV_RADIANCE);
        expect_at_most("error of a grey card", fabs(value_at(&picture, SIDE * SIDE / 2 + SIDE / 2, 1) - 1), 0.1);
        ql_object_destroy(world, card);
    }
}

// The lamp shines at the wall behind the camera, so all that is seen is bounced.
TEST(bounce_follows_a_switched_lamp_and_does_not_boil)
{
    show_light_as_it_is();
    add_room(lambert(0.6f), here);
    use_mode("dynamic");
    set("aa.mode", "none");
    ql_view *view = add_room_view(2 * SIDE, here);
    ql_light_desc lamp = {
        QL_LIGHT_SPOT,           {0, 1.5, 1}, {0, 0, 1}, .intensity = QL_NONE, .inner_cone_degrees = 25,
        .outer_cone_degrees = 35};
    ql_light light = ql_light_create(world, &lamp);
    expect_at_most("light in the dark", light_after(view, 60), 0);

    lamp.intensity = 150;
    ql_light_update(world, light, &lamp);
    double early = light_after(view, 30);
    double settled = light_after(view, 120);
    expect_at_least("settled light", settled, 0.1);
    expect_at_least("share of it after 30 frames", early / settled, 0.9);

    shot first = read_last_frame(view);
    double change = 0;
    for (int frame = 0; frame < 4; frame++) {
        draw_frames(5);
        shot later = read_last_frame(view);
        for (uint32_t pixel = 0; pixel < later.pixel_count; pixel++)
            change += fabs(value_at(&later, pixel, 1) - value_at(&first, pixel, 1)) / later.pixel_count / 4;
        first = later;
    }
    expect_at_most("mean change in 5 frames, steps", change, 0.6);

    lamp.intensity = QL_NONE;
    ql_light_update(world, light, &lamp);
    expect_at_most("share left 30 frames after it goes out", light_after(view, 30) / settled, 0.1);
}

// About one ray in 30,000 meets the spark, which is behind the camera. That is no news of a change in the light.
TEST(bounce_does_not_flash_when_one_ray_meets_a_spark)
{
    show_light_as_it_is();
    use_mode("dynamic");
    set("aa.mode", "none");
    set("sky.color", "0.1,0.1,0.1");
    add_floor(lambert(0.5f), here, 20);
    add_box(glowing(0, 40000), (vector){0, 0.5, 0}, (vector){0.004, 0.504, 0.004});
    ql_view *view = add_view(SIDE, SIDE, (vector){0, 0.4, 0}, (vector){0, 0, 0.001});

    double last = light_after(view, 40);
    double rise = 0;
    for (int frame = 0; frame < 40; frame++) {
        double light = light_after(view, 1);
        rise = fmax(rise, light / last - 1);
        last = light;
    }
    expect_at_most("greatest rise in a frame", rise, 0.02);
}

// From below its middle.
static double square_view_factor(double half_m, double height_m)
{
    double ratio = half_m / hypot(half_m, height_m);
    return 4 / M_PI * ratio * atan(ratio);
}

static double light_under(ql_view *view, uint32_t frames)
{
    draw_frames(frames);
    shot picture = read_last_frame(view);
    return light_at(&picture, SIDE * SIDE / 2 + SIDE / 2, 1);
}

TEST(bounce_follows_things_that_move_rest_hide_and_change_shape)
{
    show_light_as_it_is();
    set("sky.color", "1,1,1");
    use_mode("dynamic");
    add_floor(lambert(0.8f), here, 30);
    ql_view *view = add_plan_view(SIDE, 1, 0.5);
    ql_mesh grid = make_grid(24, NULL);
    ql_object roof = add_object(grid, glow(0), (ql_transform){{40, 1, 0}});
    const double shaded = 0.8 * (1 - square_view_factor(1, 1));
    expect_at_most("error in the open", fabs(light_under(view, 2) - 0.8), 0.02);

    for (int frame = 40; frame >= 0; frame--) {
        ql_object_set_position(world, roof, (vector){frame < 30 ? 0.001 * frame : frame, 1, 0});
        draw_frames(1);
    }
    expect_at_most("error under a moving roof", fabs(light_under(view, 1) / shaded - 1), 0.15);
    expect_at_most("error once it has come to rest", fabs(light_under(view, 50) / shaded - 1), 0.15);

    ql_object_set_hidden(world, roof, true);
    expect_at_most("error with it hidden", fabs(light_under(view, 30) / 0.8 - 1), 0.1);

    const ql_vec3 corners[] = {{-9, 0, -9}, {-9, 0, 20}, {20, 0, -9}};
    ql_object_set_hidden(world, roof, false);
    assert_true(ql_mesh_update(renderer, grid, &(ql_mesh_desc){3, corners}, NULL));
    expect_at_most("light under a larger one", light_under(view, 30), 0.1);
}

TEST(bounce_gives_the_same_still_twice_and_in_a_batch)
{
    add_room(lambert(0.7f), here);
    ql_light_create(world, &(ql_light_desc){.position = {0, 2, 0}});
    use_mode("dynamic");
    set("still.samples", "2");
    ql_view *views[] = {add_view(SIDE, SIDE, (vector){-1, 1, -1}, here), add_room_view(SIDE, here)};
    shot alone = shoot(views[1], QL_AOV_RADIANCE);

    ql_picture pictures[2];
    assert_true(ql_views_capture(views, 2, QL_AOV_RADIANCE, pictures, NULL));
    shot_from(views[0], &pictures[0]);
    shot batched = shot_from(views[1], &pictures[1]);
    expect_at_most("difference", largest_difference(&alone, &batched), 0);
}
