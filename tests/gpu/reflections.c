// Reflections of a glowing panel in a floor, against where geometry puts them.
#include "display.h"
#include "room.h"

enum {
    WIDTH = 101,
    HEIGHT = 75,
};

static const float panel_nits = 0.8f, sky_nits = 0.2f;
static const double panel_half_m = 1;
static const vector eye = {0.3, 1.5, 5};
static const vector at_the_panel = {0, 0.3, 0}, at_the_floor = {0, -2.2, 1.5};
static const ql_material_desc mirror = {.metallic = 1, .roughness = QL_NONE};

// The panel stands on the floor, and faces +Z.
static ql_object set_stage(ql_material_desc floor, const char *mode)
{
    set("reflections.mode", "%s", mode);
    set("sky.color", "%g,%g,%g", sky_nits, sky_nits, sky_nits);
    add_floor(make_material(floor), (vector){0}, 20);
    return add_wall(glow(panel_nits), (vector){0, panel_half_m, 0}, panel_half_m);
}

// How far inside the panel's outline a ray from the floor meets its plane.
static double depth_in_panel_m(vector origin, vector direction, double panel_x)
{
    vector met = add_scaled(origin, direction, -origin.z / direction.z);
    return panel_half_m - fmax(fabs(met.x - panel_x), fabs(met.y - panel_half_m));
}

static double all_of_it(__attribute__((unused)) double cosine)
{
    return 1;
}

static double as_glass_does(double cosine)
{
    return 0.04 + 0.96 * pow(1 - cosine, 5);
}

// The worst of every pixel of the floor that is clear of the image's outline, so a hole or a ghost counts in full.
static double mirror_error(const shot *picture, double panel_x, double (*reflectance)(double), bool is_display)
{
    const double margin_m = 0.3;
    double worst = 0;
    uint32_t in_image = 0;
    for (uint32_t pixel = 0; pixel < picture->pixel_count; pixel++) {
        vector sight = unit(ray_at(picture, pixel).direction);
        vector point = floor_at(picture, pixel);
        double inside_m = depth_in_panel_m(point, (vector){sight.x, -sight.y, sight.z}, panel_x);
        if (sight.y >= 0 || point.z < margin_m || fabs(inside_m) < margin_m)
            continue;

        double light = is_display ? light_at(picture, pixel, 1) : value_at(picture, pixel, 1);
        worst = worse(worst, light / (reflectance(-sight.y) * (inside_m > 0 ? panel_nits : sky_nits)) - 1);
        in_image += inside_m > 0;
    }
    assert_true(in_image > 50);
    return worst;
}

static double still_error(ql_view *view, double (*reflectance)(double))
{
    shot picture = shoot(view, QL_AOV_RADIANCE);
    return mirror_error(&picture, 0, reflectance, false);
}

TEST(reflections_show_what_is_on_screen_in_a_mirror)
{
    set_stage(mirror, "off");
    ql_view *view = add_view(WIDTH, HEIGHT, eye, at_the_panel);
    expect_at_least("error with none", still_error(view, all_of_it), 0.7);

    const char *const steps[][2] = {
        {"reflections.mode", "screen"}, {"reflections.resolution", "half"}, {"pipeline", "forward"}};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        set(steps[i][0], "%s", steps[i][1]);
        expect_at_most(steps[i][1], still_error(view, all_of_it), 0.02);
    }

    view = add_view(WIDTH, HEIGHT, (vector){0.3, 4, 5}, at_the_panel);
    ql_camera camera = shoot(view, QL_AOV_RADIANCE).camera;
    camera.ortho_height_m = 6;
    ql_view_set_camera(view, &camera);
    expect_at_most("orthographic", still_error(view, all_of_it), 0.02);
}

TEST(reflections_trace_what_is_off_screen)
{
    set_stage(mirror, "screen");
    ql_view *view = add_view(WIDTH, HEIGHT, eye, at_the_floor);
    expect_at_least("error from the screen alone", still_error(view, all_of_it), 0.7);
    set("reflections.mode", "traced");
    expect_at_most("error", still_error(view, all_of_it), 0.02);
    set("reflections.rays", "1024");
    expect_at_most("error with too few rays for each pixel", still_error(view, all_of_it), 0.1);
}

TEST(reflections_light_a_traced_hit_and_shadow_it)
{
    const float albedo = 0.5f;
    ql_object_set_material(world, set_stage(mirror, "traced"), lambert(albedo));
    const vector toward_sun = unit((vector){0, 1, 1});
    add_sun(toward_sun, (float)(M_PI * (panel_nits / albedo - sky_nits) / toward_sun.z));
    ql_view *view = add_view(WIDTH, HEIGHT, eye, at_the_floor);
    expect_at_most("error in the sun", still_error(view, all_of_it), 0.02);

    add_floor(lambert(albedo), (vector){0, 10, 9}, 3);
    shot shaded = shoot(view, QL_AOV_RADIANCE);
    vector image = project(&shaded, (vector){0, -panel_half_m, 0});
    uint32_t pixel = (uint32_t)(HEIGHT / 2.0 - fabs(image.y)) * WIDTH + (uint32_t)(WIDTH / 2.0 + image.x);
    expect_at_most("error in shadow", fabs(value_at(&shaded, pixel, 1) / (albedo * sky_nits) - 1), 0.02);
}

TEST(reflections_replace_the_stand_in_of_a_dielectric_and_of_a_coat)
{
    const ql_material_desc floors[] = {{.base_color = {0, 0, 0, 1}, .roughness = QL_NONE},
                                       {.base_color = {0, 0, 0, 1}, .specular = QL_NONE, .clearcoat = {.strength = 1}}};
    for (size_t i = 0; i < COUNT_OF(floors); i++) {
        start_world();
        set_stage(floors[i], "screen");
        expect_at_most("error", still_error(add_view(WIDTH, HEIGHT, eye, at_the_panel), as_glass_does), 0.04);
    }
}

// The views are one batch. The first sees the panel, and the second only its image.
TEST(reflections_do_not_lag_in_any_view_of_a_batch)
{
    show_light_as_it_is();
    set("aa.mode", "none");
    ql_object panel = set_stage(mirror, "traced");
    ql_view *views[] = {add_view(WIDTH, HEIGHT, eye, at_the_panel), add_view(WIDTH, HEIGHT, eye, at_the_floor)};
    shoot(views[1], QL_AOV_RADIANCE); // Waits for the pipelines and the rays' trees.
    draw_frames(2);
    for (int step = -1; step <= 1; step++) {
        ql_object_set_position(world, panel, (vector){step, panel_half_m, 0});
        draw_frames(1);
        for (size_t i = 0; i < COUNT_OF(views); i++) {
            shot picture = read_last_frame(views[i]);
            expect_at_most("error a frame after a jump", mirror_error(&picture, step, all_of_it, true), 0.05);
        }
    }
}

TEST(reflections_survive_temporal_upscaling)
{
    show_light_as_it_is();
    set("aa.scale", "0.75");
    ql_object panel = set_stage(mirror, "screen");
    ql_view *view = add_view(2 * WIDTH, 2 * HEIGHT, eye, at_the_panel);
    const int steps = 10;
    for (int step = steps; step >= 0; step--) {
        ql_object_set_position(world, panel, (vector){0.1 * step, panel_half_m, 0});
        draw_frames(1);
    }
    shot picture = read_last_frame(view);
    expect_at_most("error in motion", mirror_error(&picture, 0, all_of_it, true), 0.1);
}

// The share of a GGX lobe that meets the panel, by quadrature over its microfacets.
static double panel_in_lobe(vector point, vector sight, double alpha)
{
    const int side = 48;
    double met = 0;
    double total = 0;
    for (int ring = 0; ring < side; ring++) {
        double slope = alpha * sqrt((ring + 0.5) / (side - ring - 0.5));
        for (int spoke = 0; spoke < side; spoke++) {
            double angle = 2 * M_PI * (spoke + 0.5) / side;
            vector facet = unit((vector){slope * cos(angle), 1, slope * sin(angle)});
            vector leaving = add_scaled(sight, facet, -2 * dot(sight, facet));
            double weight = leaving.y > 0 ? fmax(-dot(sight, facet), 0) / facet.y : 0;
            met += leaving.z < 0 && depth_in_panel_m(point, leaving, 0) > 0 ? weight : 0;
            total += weight;
        }
    }
    return met / total;
}

static void expect_rough_image(shot picture, float roughness, bool is_display)
{
    double squares = 0;
    uint32_t count = 0;
    for (uint32_t pixel = 0; pixel < picture.pixel_count; pixel += 7) {
        vector sight = unit(ray_at(&picture, pixel).direction);
        vector point = floor_at(&picture, pixel);
        if (sight.y >= 0 || point.z < 0.3 || fabs(point.x) > 1.2)
            continue;

        double light = is_display ? light_at(&picture, pixel, 1) : value_at(&picture, pixel, 1);
        double share = (light - sky_nits) / (panel_nits - sky_nits);
        squares += pow(share - panel_in_lobe(point, sight, roughness * roughness), 2);
        count++;
    }
    expect_at_most("root mean square error of the panel's share", sqrt(squares / count), 0.07);
}

TEST(reflections_in_a_rough_floor_follow_its_lobe_from_one_sample)
{
    const float roughness = 0.28f;
    set_stage((ql_material_desc){.metallic = 1, .roughness = roughness}, "traced");
    expect_rough_image(shoot(add_view(2 * WIDTH, 2 * HEIGHT, eye, at_the_panel), QL_AOV_RADIANCE), roughness, false);
}

// The picture is large enough for that, and odd, so that it cuts through the last squares.
TEST(reflections_follow_a_wide_lobe_from_rays_that_pixels_share)
{
    const float roughness = 0.3f;
    set_stage((ql_material_desc){.metallic = 1, .roughness = roughness}, "traced");
    show_light_as_it_is();
    set("aa.mode", "none");
    ql_view *view = add_view(3 * WIDTH, 7 * HEIGHT, eye, at_the_panel);
    shoot(view, QL_AOV_RADIANCE);
    draw_frames(1);
    expect_rough_image(read_last_frame(view), roughness, true);
}

TEST(reflections_keep_a_sealed_glossy_room_dark)
{
    const double daylight_nits = 5000;
    add_room(make_material((ql_material_desc){.base_color = {0.8f, 0.8f, 0.8f, 1}, .roughness = 0.1f}), (vector){0});
    add_sun((vector){0.5, 1, 0.3}, 100000);
    set("sky.color", "%g,%g,%g", daylight_nits, daylight_nits, daylight_nits);
    set("gi.mode", "dynamic");
    ql_view *view = add_room_view(48, (vector){0});
    const char *const modes[] = {"screen", "traced"};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        set("reflections.mode", "%s", modes[i]);
        shot inside = shoot(view, QL_AOV_RADIANCE);
        expect_at_most("share of daylight", mean_of(&inside, 1) / daylight_nits, 0.001);
    }
}

// The image slides over the floor as the camera moves, so history that followed the floor would smear it.
TEST(reflections_stay_sharp_under_a_moving_camera)
{
    show_light_as_it_is();
    ql_object_destroy(world, set_stage(mirror, "screen"));
    for (int i = -5; i <= 5; i++)
        add_box(glow(panel_nits), (vector){0.3 * i, 0, -0.01}, (vector){0.3 * i + 0.15, 2, 0});
    ql_view *view = add_view(2 * WIDTH, 2 * HEIGHT, eye, at_the_panel);
    ql_camera camera = shoot(view, QL_AOV_RADIANCE).camera;
    for (int frame = 0; frame < 24; frame++) {
        camera.position.x += 0.04;
        ql_view_set_camera(view, &camera);
        draw_frames(1);
    }
    shot moving = read_last_frame(view);
    set("still.samples", "16");
    shot still = shoot(view, QL_AOV_RADIANCE);

    double errors[2] = {0};
    uint32_t counts[2] = {0};
    for (uint32_t pixel = 0; pixel < still.pixel_count; pixel++) {
        ray sight = ray_at(&still, pixel);
        vector met = add_scaled(sight.origin, sight.direction, depth_of_plane(sight, (vector){0}, (vector){0, 0, 1}));
        if (fabs(met.x) < 1.4 && fabs(fabs(met.y) - 1) < 0.8) {
            errors[met.y < 0] += fabs(light_at(&moving, pixel, 1) - value_at(&still, pixel, 1));
            counts[met.y < 0]++;
        }
    }
    expect_at_most("mean error of the bars", errors[0] / counts[0] / panel_nits, 0.1);
    expect_at_most("mean error of their image", errors[1] / counts[1] / panel_nits, 0.1);
}
