// The path tracer's materials and lights, against formulas and the rasteriser.
#include "display.h"

enum {
    SIDE = 24
};

static shot trace(ql_view *view, uint32_t samples)
{
    set("gi.mode", "traced");
    set("still.samples", "%u", samples);
    return shoot(view, QL_AOV_RADIANCE);
}

TEST(paths_conserve_energy_in_a_white_furnace)
{
    const ql_material_desc whites[] = {{.base_color = {1, 1, 1, 1}, .roughness = 0.4f},
                                       {.base_color = {1, 1, 1, 1}, .metallic = 1, .roughness = 0.7f},
                                       {.base_color = {1, 1, 1, 1}, .metallic = 1, .roughness = QL_NONE},
                                       {.base_color = {1, 1, 1, 0.5f}, .blended = true},
                                       {.base_color = {1, 1, 1, 1}, .clearcoat.strength = 1},
                                       {.base_color = {1, 1, 1, 1}, .roughness = QL_NONE, .glass = {1, 1}}};
    set("sky.color", "1,1,1");
    ql_mesh sphere = make_sphere(24);
    ql_view *view = add_plan_view(SIDE, 1.2f, 3);
    for (size_t i = 0; i < COUNT_OF(whites); i++) {
        ql_object ball = add_object(sphere, make_material(whites[i]), (ql_transform){0});
        shot picture = trace(view, 4);
        expect_at_most("error", fabs(mean_of(&picture, 1) - 1), 0.02);
        ql_object_destroy(world, ball);
    }
}

// A floor bounces nothing onto itself.
TEST(paths_light_a_floor_as_the_rasteriser_does_under_many_lamps)
{
    add_floor(make_material((ql_material_desc){.base_color = {0.6f, 0.6f, 0.6f, 1}, .roughness = 0.5f}), (vector){0},
              20);
    add_sun((vector){1, 1, 0}, 5);
    for (int i = 0; i < 300; i++)
        ql_light_create(world, &(ql_light_desc){i % 3 ? QL_LIGHT_POINT : QL_LIGHT_SPOT,
                                                {20 * random_signed(), 2 + random_signed(), 20 * random_signed()},
                                                .intensity = 20,
                                                .range_m = 6,
                                                .no_shadow = true});
    ql_view *view = add_plan_view(SIDE, 12, 5);
    set("still.samples", "16");
    shot drawn = shoot(view, QL_AOV_RADIANCE);
    shot traced = trace(view, 16);

    double error = 0;
    for (uint32_t pixel = 0; pixel < drawn.pixel_count; pixel++)
        error += fabs(value_at(&traced, pixel, 1) / value_at(&drawn, pixel, 1) - 1) / drawn.pixel_count;
    expect_at_most("error of the mean", fabs(mean_of(&traced, 1) / mean_of(&drawn, 1) - 1), 0.01);
    expect_at_most("mean error of a pixel", error, 0.06);
}

TEST(paths_shade_by_a_cutouts_holes_and_a_panes_colour)
{
    add_floor(lambert(0.1f), (vector){0}, 10);
    add_sun((vector){0, 1, 0}, 10 * (float)M_PI);
    ql_view *view = add_plan_view(SIDE, 2, 0.1);
    ql_material lattice = make_material((ql_material_desc){.base_color = {0, 0, 0, 1},
                                                           .specular = QL_NONE,
                                                           .base_color_texture = make_checker_mask(),
                                                           .alpha_cutoff = 0.5f});
    ql_object roof = add_floor(lattice, (vector){0, 1, 0}, 1);
    shot picture = trace(view, 1);
    double error = 0;
    for (uint32_t pixel = 0; pixel < picture.pixel_count; pixel++)
        if (is_clear_of_edges(checker_is_solid, floor_at(&picture, pixel), 0.1))
            error = worse(error, value_at(&picture, pixel, 1) - !checker_is_solid(floor_at(&picture, pixel)));
    expect_at_most("error under the cutout", error, 0.01);

    ql_object_set_material(world, roof,
                           make_material((ql_material_desc){
                               .base_color = {1, 0.25f, 0, 1}, .roughness = QL_NONE, .glass.transmission = 1}));
    picture = trace(view, 2);
    expect_at_most("error under the pane", fabs(mean_of(&picture, 1) / (0.25 * 0.96) - 1), 0.05);
}

// A ball of index 1.5 has its focus half a radius below it. Its two faces let about 85% of the light through.
TEST(paths_focus_sunlight_through_a_glass_ball)
{
    add_floor(lambert(0.1f), (vector){0}, 10);
    add_object(make_sphere(32),
               make_material((ql_material_desc){.base_color = {1, 1, 1, 1}, .roughness = QL_NONE, .glass = {1, 1}}),
               (ql_transform){{0, 1.35, 0}});
    add_sun((vector){0, 1, 0}, 10 * (float)M_PI);
    shot picture = trace(add_plan_view(SIDE, 2, 0.1), 32);

    double in_shadow = 0;
    double in_focus = 0;
    const double pixel_m2 = 4.0 / (SIDE * SIDE);
    for (uint32_t pixel = 0; pixel < picture.pixel_count; pixel++) {
        double radius_m = length(floor_at(&picture, pixel));
        in_shadow += radius_m < 0.95 ? value_at(&picture, pixel, 1) * pixel_m2 / M_PI : 0;
        in_focus += radius_m < 0.3 ? value_at(&picture, pixel, 1) * pixel_m2 / (M_PI * 0.3 * 0.3) : 0;
    }
    expect_at_most("error in the light that reaches its shadow", fabs(in_shadow - 0.85), 0.15);
    expect_at_least("brightness of the focus", in_focus, 4);
}

TEST(paths_add_up_over_frames_until_something_changes)
{
    show_light_as_it_is();
    set("sky.color", "1,1,1");
    set("gi.mode", "traced");
    set("gi.paths", "1");
    set("aa.mode", "none");
    add_floor(lambert(1), (vector){0}, 10);
    ql_object roof = add_floor(glow(0), (vector){0, 1, 0}, 1);
    ql_view *view = add_plan_view(SIDE, 0.01f, 0.5);
    draw_frames(128);
    shot picture = read_last_frame(view);
    double noise = 0;
    for (uint32_t pixel = 0; pixel < picture.pixel_count; pixel++)
        noise = worse(noise, light_at(&picture, pixel, 1) - 0.446);
    expect_at_most("largest error after 128 frames", noise, 0.08);

    ql_object_destroy(world, roof);
    draw_frames(1);
    picture = read_last_frame(view);
    expect_at_least("light one frame after the roof goes", light_at(&picture, 0, 1), 0.98);
}
