// Reflection probes, against where geometry puts glowing things. Most tests look straight down at a mirror floor from
// under the ceiling, so that each pixel shows what is above it.
#include "display.h"
#include "room.h"

#include <string.h>

enum {
    PLAN_PX = 64,
};

static const ql_material_desc mirror = {.metallic = 1, .roughness = QL_NONE};
static const double ceiling_m = 3;

static ql_object add_ceiling(ql_material material, double from_x, double to_x, double half_z)
{
    return add_box(material, (vector){from_x, ceiling_m, -half_z}, (vector){to_x, ceiling_m + 0.1, half_z});
}

static ql_view *look_down(float size_m)
{
    return add_plan_view(PLAN_PX, size_m, 2);
}

// The worst of the pixels for which `expected` is not negative.
static double plan_error(ql_view *view, double (*expected)(vector))
{
    shot picture = shoot(view, QL_AOV_RADIANCE);
    double worst = 0;
    for (uint32_t pixel = 0; pixel < picture.pixel_count; pixel++) {
        double nits = expected(floor_at(&picture, pixel));
        worst = nits < 0 ? worst : worse(worst, value_at(&picture, pixel, 1) - nits);
    }
    return worst;
}

static const float wall_nits = 0.2f, marker_nits = 1;

// The marker is the middle 2 m of the far wall, from 0.5 to 2 m high. The view sees only the floor.
static ql_view *set_marked_room(vector origin)
{
    add_room(glow(wall_nits), origin);
    add_floor(make_material(mirror), add_scaled(origin, (vector){0, 0.01, 0}, 1), 2.5);
    add_box(glow(marker_nits), add_scaled(origin, (vector){-1, 0.5, -2.5}, 1),
            add_scaled(origin, (vector){1, 2, -2.49}, 1));
    return add_view(128, 200, add_scaled(origin, (vector){0.4, 1.2, 2}, 1),
                    add_scaled(origin, (vector){0, -1.4, 0}, 1));
}

static double marker_error(ql_view *view, vector origin)
{
    const double margin_m = 0.25;
    shot picture = shoot(view, QL_AOV_RADIANCE);
    double worst = 0;
    uint32_t in_image = 0;
    for (uint32_t pixel = 0; pixel < picture.pixel_count; pixel++) {
        ray sight = ray_at(&picture, pixel);
        sight.origin = add_scaled(sight.origin, origin, -1);
        vector met = add_scaled(sight.origin, sight.direction, (-2.5 - sight.origin.z) / sight.direction.z);
        double inside_m = fmin(1 - fabs(met.x), 0.75 - fabs(met.y + 1.25));
        if (met.y > -margin_m || fabs(inside_m) < margin_m)
            continue;
        worst = worse(worst, value_at(&picture, pixel, 1) - (inside_m > 0 ? marker_nits : wall_nits));
        in_image += inside_m > 0;
    }
    assert_true(in_image > 100);
    return worst;
}

TEST(probes_put_a_marker_where_geometry_does)
{
    const vector origins[] = {{0, 0, 0}, {3e7, -2e6, 5e7}};
    for (size_t i = 0; i < COUNT_OF(origins); i++) {
        start_world();
        ql_view *view = set_marked_room(origins[i]);
        ql_probe probe =
            ql_probe_create(world, &(ql_probe_desc){.centre = add_scaled(origins[i], (vector){0, 1.5, 0}, 1),
                                                    .size_m = {5, 3, 4},
                                                    .rotation = {0, 1, 0, 1},
                                                    .capture_offset_m = {0.5f, 0.5f, -1}});
        expect_at_least("error with probes off", marker_error(view, origins[i]), 0.9);
        set("probes.mode", "placed");
        expect_at_most("error", marker_error(view, origins[i]), 0.03);

        ql_probe_destroy(world, probe);
        expect_at_least("error with none placed", marker_error(view, origins[i]), 0.9);
        set("probes.mode", "auto");
        expect_at_most("error of the view's own", marker_error(view, origins[i]), 0.03);
    }
}

TEST(probes_serve_the_forward_pipeline_and_rays_that_leave_the_picture)
{
    const vector origin = {0};
    ql_view *view = set_marked_room(origin);
    set("probes.mode", "auto");
    set("pipeline", "forward");
    expect_at_most("error in the forward pipeline", marker_error(view, origin), 0.03);

    // A dielectric has no probe in its stand-in, so all that it shows is what its rays found.
    start_world();
    set("probes.mode", "auto");
    set("reflections.mode", "screen");
    add_floor(make_material((ql_material_desc){.base_color = {0, 0, 0, 1}, .roughness = QL_NONE}), origin, 9);
    add_ceiling(glow(1), -9, 9, 9);
    shot picture = shoot(look_down(2), QL_AOV_RADIANCE);
    expect_at_most("error of a miss", error_from(&picture, 1, 0.04), 0.05);
}

// A wall 15 cm thick stands at x = 0. Its own image is blurred over the floor beside it.
static double in_both_rooms(vector point)
{
    return fabs(point.x) < 0.5 ? -1 : point.x < 0 ? 1 : 0.25;
}

static double in_the_first_room(vector point)
{
    return point.x < -0.5 ? 1 : point.x > 0.1 ? 0 : -1;
}

TEST(probes_of_two_rooms_show_each_its_own_and_do_not_leak)
{
    add_floor(make_material(mirror), (vector){0}, 9);
    add_box(lambert(0), (vector){-0.075, -1, -9}, (vector){0.075, 4, 9});
    add_ceiling(glow(1), -9, 0, 9);
    add_ceiling(glow(0.25f), 0, 9, 9);
    ql_view *view = add_plan_view(200, 5, 2);

    set("probes.mode", "placed");
    ql_probe probe = ql_probe_create(world, &(ql_probe_desc){.centre = {-1.5, 1.5, 0}});
    expect_at_most("error of one probe whose volume holds both", plan_error(view, in_the_first_room), 0.02);
    ql_probe_destroy(world, probe);

    // The doorway is only for culling, and lets the view see into both.
    for (int side = -1; side <= 1; side += 2)
        ql_cell_create(world, &(ql_cell_desc){{1.5 * side, 1.5, 0}, {3, 3.1f, 6}});
    ql_portal_create(world, &(ql_portal_desc){{0, 1.5, 0}, {6, 3, 0}, {0, 1, 0, 1}});
    expect_at_least("error with cells alone", plan_error(view, in_both_rooms), 0.9);
    set("probes.mode", "auto");
    expect_at_most("error of the cells' own", plan_error(view, in_both_rooms), 0.02);
}

// Each is in a layer of its own, and gives 1 / (layer + 1) cd/m².
static void add_layered_ceilings(uint32_t count)
{
    for (uint32_t layer = 0; layer < count; layer++)
        ql_object_set_layers(world, add_ceiling(glow(1.0f / (float)(layer + 1)), -30, 30, 30), 2U << layer);
    add_floor(make_material(mirror), (vector){0}, 30);
    set("probes.mode", "placed");
}

static double blended(vector point)
{
    double inside = fmin(fmax(1 - (hypot(point.x + 1, point.z) - 1) / 1.5, 0), 1);
    return 0.5 + 0.5 * inside * inside * (3 - 2 * inside);
}

TEST(probes_blend_with_no_seam_and_the_smaller_wins)
{
    add_layered_ceilings(2);
    ql_probe_create(world, &(ql_probe_desc){.centre = {1, 1, 0}, .size_m = {9, 4, 9}, .layers = 1 | 4});
    ql_probe_create(
        world,
        &(ql_probe_desc){
            .centre = {-1, 0, 0}, .radius_m = 1, .blend_m = 1.5f, .capture_offset_m = {0, 1, 0}, .layers = 1 | 2});
    expect_at_most("error", plan_error(look_down(5), blended), 0.02);
}

enum {
    GRID_SIDE = 12,
    GRID_LAYERS = 7,
};

static double in_the_grid(vector point)
{
    int column = (int)floor(point.x + GRID_SIDE / 2.0);
    int row = (int)floor(point.z + GRID_SIDE / 2.0);
    return 1.0 / ((row * GRID_SIDE + column) % GRID_LAYERS + 1);
}

TEST(probes_by_the_hundred_each_serve_their_own_volume_in_every_view)
{
    add_layered_ceilings(GRID_LAYERS);
    for (uint32_t i = 0; i < 20000; i++) {
        uint32_t row = i / GRID_SIDE + (i < GRID_SIDE * GRID_SIDE ? 0 : 100);
        const vector centre = {i % GRID_SIDE + 0.5 - GRID_SIDE / 2.0, 0.4, row + 0.5 - GRID_SIDE / 2.0};
        ql_probe_create(world,
                        &(ql_probe_desc){centre, {1, 1, 1}, .blend_m = QL_NONE, .layers = 1 | 2U << i % GRID_LAYERS});
    }

    ql_view *views[] = {add_plan_view(48, GRID_SIDE, 2), add_plan_view(48, GRID_SIDE / 2.0f, 1)};
    ql_picture pictures[COUNT_OF(views)];
    ql_error error = {0};
    expect_success(ql_views_capture(views, COUNT_OF(views), QL_AOV_RADIANCE, pictures, &error), &error);
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        shot together = shot_from(views[i], &pictures[i]);
        shot alone = shoot(views[i], QL_AOV_RADIANCE);
        expect_at_most("difference from a second still", largest_difference(&together, &alone), 0);
        expect_at_most("error", plan_error(views[i], in_the_grid), 0.02);
    }
}

// The share of a lobe that looks straight up and meets a square of ceiling, by quadrature over its microfacets.
static double square_in_lobe(double half_m, double alpha)
{
    const int side = 64;
    double met = 0;
    double total = 0;
    for (int ring = 0; ring < side; ring++) {
        double angle = 2 * atan(alpha * sqrt((ring + 0.5) / (side - ring - 0.5)));
        double weight = fmax(cos(angle), 0);
        for (int spoke = 0; spoke < side; spoke++)
            met += ceiling_m * tan(angle) * cos(M_PI / 4 * (spoke + 0.5) / side) < half_m ? weight / side : 0;
        total += weight;
    }
    return met / total;
}

TEST(probes_are_blurred_as_the_lobe_is)
{
    const double half_m = 1.5;
    const float roughnesses[] = {0.25f, 0.4f, 0.55f, 0.7f};
    set("probes.mode", "auto");
    add_ceiling(glow(1), -half_m, half_m, half_m);
    ql_object floor = add_floor(make_material(mirror), (vector){0}, 9);
    ql_view *view = add_plan_view(200, 0.01f, 0.3);
    for (size_t i = 0; i < COUNT_OF(roughnesses); i++) {
        ql_object_set_material(world, floor,
                               make_material((ql_material_desc){.metallic = 1, .roughness = roughnesses[i]}));
        shot picture = shoot(view, QL_AOV_RADIANCE);
        expect_at_most("error of the ceiling's share",
                       fabs(mean_of(&picture, 1) - square_in_lobe(half_m, roughnesses[i] * roughnesses[i])), 0.1);
    }
}

TEST(probes_show_the_room_in_glass_and_in_a_coat)
{
    const ql_material_desc tops[] = {{.roughness = QL_NONE, .glass = {.transmission = 1}},
                                     {.base_color = {0, 0, 0, 1}, .specular = QL_NONE, .clearcoat = {.strength = 1}}};
    for (size_t i = 0; i < COUNT_OF(tops); i++) {
        start_world();
        add_ceiling(glow(1), -9, 9, 9);
        add_floor(make_material(tops[i]), (vector){0}, 9);
        ql_view *view = look_down(2);
        set("probes.mode", "auto");
        shot picture = shoot(view, QL_AOV_RADIANCE);
        expect_at_most("error", error_from(&picture, 1, 0.04), 0.05);
    }
}

// The floor shows a tilted mirror that is out of the picture, and that shows a wall.
TEST(probes_light_a_metal_that_a_traced_ray_meets)
{
    set("reflections.mode", "traced");
    ql_material metal = make_material(mirror);
    add_floor(metal, (vector){0}, 9);
    const double half_turn = 3 * M_PI / 8;
    add_object(make_grid(1, NULL), metal,
               (ql_transform){{0, ceiling_m, 0}, {0, 0, (float)sin(half_turn), (float)cos(half_turn)}});
    add_box(glow(1), (vector){-3.1, 0, -20}, (vector){-3, 20, 20});
    ql_view *view = add_plan_view(PLAN_PX, 0.5f, 1);
    shot picture = shoot(view, QL_AOV_RADIANCE);
    expect_at_least("error with no probes", error_from(&picture, 1, 1), 0.9);
    set("probes.mode", "auto");
    picture = shoot(view, QL_AOV_RADIANCE);
    expect_at_most("error", error_from(&picture, 1, 1), 0.1);
}

TEST(probes_hold_every_bounce_and_no_daylight_in_a_sealed_room)
{
    const float albedo = 0.7f;
    set("gi.mode", "dynamic");
    set("probes.mode", "auto");
    set("sky.color", "5000,5000,5000");
    add_sun((vector){0.5, 1, 0.3}, 100000);
    add_room(make_material((ql_material_desc){
                 .base_color = {albedo, albedo, albedo, 1}, .specular = QL_NONE, .emission = {1, 1, 1}}),
             (vector){0});
    add_floor(make_material(mirror), (vector){0, 0.01, 0}, 0.3);
    shot picture = shoot(add_plan_view(16, 0.5f, 1.5), QL_AOV_RADIANCE);
    expect_at_most("error", error_from(&picture, 1, 1 / (1 - albedo)), 0.1);
}

// Until the middle of the picture is within 2% of `nits`; or the limit, if it never is.
static uint32_t frames_until(ql_view *view, double nits, uint32_t limit, double *largest_step)
{
    double last = -1;
    for (uint32_t frame = 1; frame < limit; frame++) {
        draw_frames(1);
        shot picture = read_last_frame(view);
        double light = light_at(&picture, picture.pixel_count / 2, 1);
        *largest_step = last < 0 ? *largest_step : worse(*largest_step, light - last);
        last = light;
        if (fabs(light - nits) < 0.02 * nits)
            return frame;
    }
    return limit;
}

TEST(probes_are_captured_over_several_frames_and_follow_change_unless_manual)
{
    const uint32_t limit = 50;
    show_light_as_it_is();
    set("aa.mode", "none");
    set("probes.mode", "auto");
    set("probes.rays", "1024"); // A capture takes four frames on the CPU driver, or one.
    add_floor(make_material(mirror), (vector){0}, 9);
    ql_object ceiling = add_ceiling(glow(0.8f), -9, 9, 9);
    ql_view *view = add_plan_view(16, 2, 2);
    shoot(view, QL_AOV_DISPLAY); // Waits for the pipelines and the rays' trees.

    set("probes.mode", "placed");
    ql_probe_desc desc = {.centre = {0, 1, 0}};
    ql_probe probe = ql_probe_create(world, &desc);
    double step = 0;
    assert_in_range(frames_until(view, 0.8, limit, &step), 8, 12);
    ql_object_set_material(world, ceiling, glow(0.4f));
    assert_in_range(frames_until(view, 0.4, limit, &step), 8, 36);
    expect_at_most("largest step from one frame to the next", step, 0.12);

    desc.manual = true;
    ql_probe_update(world, probe, &desc);
    ql_object_set_material(world, ceiling, glow(0.8f));
    assert_int_equal(frames_until(view, 0.8, limit, &step), limit);
    ql_probe_recapture(world, probe);
    assert_in_range(frames_until(view, 0.8, limit, &step), 8, 12);
}

static bool has_captured(void)
{
    draw_frames(1);
    ql_renderer_wait(renderer, NULL);
    ql_stats stats = ql_renderer_stats(renderer);
    bool has_pass = false;
    for (uint32_t i = 0; i < stats.pass_count; i++)
        has_pass |= strncmp(stats.passes[i].name, "probes.", strlen("probes.")) == 0;
    return has_pass;
}

TEST(probes_cost_no_pass_until_something_changes)
{
    set("aa.mode", "none");
    set("probes.mode", "auto");
    ql_view *view = set_marked_room((vector){0});
    ql_view_resize(view, 16, 16);
    ql_camera camera = shoot(view, QL_AOV_DISPLAY).camera;
    draw_frames(30);
    assert_false(has_captured());

    camera.position.x -= 1;
    ql_view_set_camera(view, &camera);
    assert_true(has_captured());
}

TEST(probes_name_a_bad_volume)
{
    const struct {
        ql_probe_desc desc;
        const char *words;
    } cases[] = {{{.size_m = {1, 0, 1}}, "above 0"},
                 {{.size_m = {1, 1, 1}, .radius_m = 1}, "not both"},
                 {{.radius_m = -1}, "negative"},
                 {{.blend_m = NAN}, "NaN"},
                 {{.capture_offset_m = {0, -2e6f, 0}}, "1,000 km"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_true(ql_probe_create(world, &cases[i].desc).id == 0);
        expect_fault(cases[i].words);
    }
}
