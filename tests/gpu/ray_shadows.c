// Shadows from rays, against the path tracer.
#include "display.h"

enum {
    SIDE = 64
};

static ql_material black(void)
{
    return make_material((ql_material_desc){.base_color = {0, 0, 0, 1}, .specular = QL_NONE});
}

// Black things bounce no light, so the path tracer shows only their shadows. The view looks under them all.
static ql_view *start_yard(void)
{
    add_floor(lambert(1), (vector){0}, 10);
    add_box(black(), (vector){-0.6, 0.02, -0.9}, (vector){-0.5, 2, -0.8});
    add_floor(black(), (vector){0.9, 1.6, 0.2}, 0.5);
    add_object(make_sphere(24), black(), (ql_transform){{0.1, 0.4, 0.5}, .scale = {0.3f, 0.3f, 0.3f}});
    set("shadows.contact", "false");
    return add_view_through(
        SIDE, SIDE,
        (ql_camera){{0, 0.015, 0}, ql_quat_from_axis((ql_vec3){1, 0, 0}, -90), .ortho_height_m = 3, .near_m = 0.001f});
}

static shot truth_of(ql_view *view)
{
    set("gi.mode", "traced");
    set("still.samples", "16");
    shot truth = shoot(view, QL_AOV_RADIANCE);
    set("gi.mode", "off");
    return truth;
}

static double mean_error(ql_view *view, const shot *truth, bool is_traced, uint32_t samples)
{
    set("shadows.traced", is_traced ? "true" : "false");
    set("still.samples", "%u", samples);
    shot picture = shoot(view, QL_AOV_RADIANCE);
    double error = 0;
    for (uint32_t pixel = 0; pixel < picture.pixel_count; pixel++)
        error += fabs(value_at(&picture, pixel, 1) - value_at(truth, pixel, 1));
    return error / picture.pixel_count / mean_of(truth, 1);
}

static void expect_true_shadows(ql_view *view)
{
    shot truth = truth_of(view);
    double traced = mean_error(view, &truth, true, 16);
    expect_at_most("error of a still", traced, 0.02);
    expect_at_most("share of the maps' error", traced / mean_error(view, &truth, false, 16), 0.5);
    expect_at_most("error of a single frame", mean_error(view, &truth, true, 1), 0.07);
}

TEST(ray_shadows_of_a_wide_sun_match_the_path_tracer)
{
    ql_view *view = start_yard();
    ql_light_create(world, &(ql_light_desc){QL_LIGHT_SUN, .direction = {-0.4f, -1, 0.4f}, .intensity = 3,
                                            .source_radius_degrees = 12});
    expect_true_shadows(view);
}

TEST(ray_shadows_of_two_large_lamps_match_the_path_tracer_in_both_pipelines)
{
    ql_view *view = start_yard();
    ql_light_create(world, &(ql_light_desc){QL_LIGHT_POINT, {1.5, 3, -1}, .intensity = 20, .source_radius_m = 0.5f});
    ql_light_create(world, &(ql_light_desc){QL_LIGHT_POINT, {-2, 2.5, -2}, .intensity = 20, .source_radius_m = 0.3f});
    expect_true_shadows(view);
    set("pipeline", "forward");
    expect_true_shadows(view);
}

// Rays see it at rest, half a metre from where it is.
TEST(ray_shadows_leave_what_waves_to_the_maps)
{
    ql_view *view = start_yard();
    add_floor(make_material((ql_material_desc){.wave = {.amplitude = {1, 0, 0}, .frequency_hz = 1}}),
              (vector){-0.7, 1, 0.7}, 0.4);
    add_sun((vector){0, 1, 0}, 3);
    ql_world_set_time(world, 0.25);
    set("still.samples", "4");
    shot mapped = shoot(view, QL_AOV_RADIANCE);
    expect_at_most("difference", mean_error(view, &mapped, true, 4), 0.02);
}

TEST(rays_pass_the_lantern_that_holds_their_lamp)
{
    ql_view *view = start_yard();
    ql_material paper = make_material((ql_material_desc){.emission = {1e-3f, 1e-3f, 1e-3f}});
    add_object(make_sphere(8), paper, (ql_transform){{-1, 2, 1}, .scale = {0.2f, 0.2f, 0.2f}});
    ql_light_create(world, &(ql_light_desc){QL_LIGHT_POINT, {-1, 2, 1}, .intensity = 20});
    shot truth = truth_of(view);
    expect_at_least("light", mean_of(&truth, 1), 0.3);
    expect_at_most("error", mean_error(view, &truth, true, 16), 0.03);
}
