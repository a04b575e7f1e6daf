// A waving, alpha-masked banner, and the velocity of objects and cameras.
#include "props.h"
#include "shot.h"

static const ql_wave wave = {{0, 0.15f, 0.1f}, {0.5f, 0, 0}, .frequency_hz = 0.5f};
static const vector toward_sun = {0.6, 1, 0};
static const double banner_height_m = 1;
static double time_s;

static void set_time(double seconds)
{
    time_s = seconds;
    ql_world_set_time(world, seconds);
}

static double phase(double x, double seconds)
{
    return 2 * M_PI * (wave.frequency_hz * seconds - wave.waves_per_unit.x * x);
}

static bool banner_is_above(vector point)
{
    point.z -= wave.amplitude.z * sin(phase(point.x, time_s));
    return checker_is_solid(point);
}

// The banner is flatter than the sun's rays, so stepping to its height converges.
static bool banner_shades(vector point)
{
    vector met = point;
    for (int step = 0; step < 12; step++)
        met = add_scaled(point, toward_sun, banner_height_m + wave.amplitude.y * sin(phase(met.x, time_s)) - point.y);
    return banner_is_above(met);
}

static void add_banner(void)
{
    ql_material cloth = make_material(
        (ql_material_desc){.alpha_cutoff = 0.5f, .base_color_texture = make_checker_mask(), .wave = wave});
    add_object(make_grid(64, NULL), cloth, (ql_transform){.position = {0, banner_height_m, 0}});
}

TEST(motion_waving_masked_banner_casts_its_shadow)
{
    add_banner();
    add_floor(lambert(1), (vector){0}, 2);
    add_sun(toward_sun, (float)(M_PI * length(toward_sun)));
    set("shadows.resolution", "1024");
    ql_view *under_banner = add_plan_view(96, 3.9f, 0.5);

    const char *modes[] = {"compute", "hardware", "auto"};
    for (size_t m = 0; m < COUNT_OF(modes); m++) {
        set("raster.mode", "%s", modes[m]);
        set_time(0.3 + 0.7 * (double)m);
        shot picture = shoot(under_banner, QL_AOV_RADIANCE);
        double worst = 0;
        for (uint32_t i = 0; i < picture.pixel_count; i++) {
            vector point = floor_at(&picture, i);
            if (is_clear_of_edges(banner_shades, point, 0.03)) // Four texels.
                worst = worse(worst, value_at(&picture, i, 1) - !banner_shades(point));
        }
        expect_at_most(modes[m], worst, 0.02);
    }
}

TEST(motion_waving_masked_banner_has_its_normal_and_velocity)
{
    const double before_s = 86400.3; // A float could not tell a day's frames apart.
    const double px_per_m = 32;
    set("lod.error_px", "0"); // A simplified banner follows the formula only to within the error.
    add_banner();
    ql_view *view = add_plan_view(80, 2.5f, 3);
    set_time(before_s);
    shoot(view, QL_AOV_ID);
    set_time(before_s + 0.2);
    shot velocities = shoot(view, QL_AOV_VELOCITY);
    shot normals = shoot(view, QL_AOV_NORMAL);

    double worst_px = 0;
    double worst_normal = 0;
    for (uint32_t i = 0; i < normals.pixel_count; i++) {
        vector point = floor_at(&normals, i);
        if (!is_clear_of_edges(banner_is_above, point, 0.005))
            continue;

        double solid = banner_is_above(point);
        double moved_m = wave.amplitude.z * (sin(phase(point.x, time_s)) - sin(phase(point.x, before_s)));
        double slope = -2 * M_PI * wave.waves_per_unit.x * wave.amplitude.y * cos(phase(point.x, time_s));
        worst_px = worse(worst_px,
                         hypot(value_at(&velocities, i, 0), value_at(&velocities, i, 1) - solid * moved_m * px_per_m));
        worst_normal =
            worse(worst_normal, length(add_scaled(vector_at(&normals, i), unit((vector){-slope, 1, 0}), -solid)));
    }
    expect_at_most("velocity error, px", worst_px, 0.02);
    expect_at_most("normal error", worst_normal, 0.01);
}

// The floor fills the picture, and has moved by `moved` since `before`.
static void expect_floor_velocity(ql_view *view, const shot *before, vector moved)
{
    shot now = shoot(view, QL_AOV_VELOCITY);
    double worst_px = 0;
    for (uint32_t i = 0; i < now.pixel_count; i++) {
        vector point = floor_at(&now, i);
        vector expected = subtract(project(&now, point), project(before, subtract(point, moved)));
        worst_px = worse(worst_px, hypot(value_at(&now, i, 0) - expected.x, value_at(&now, i, 1) - expected.y));
    }
    expect_at_most("velocity error, px", worst_px, 0.01);
}

TEST(motion_of_an_object_lasts_one_frame)
{
    ql_object floor = add_floor((ql_material){0}, (vector){0}, 50);
    ql_view *view = add_view(48, 32, (vector){0, 3, 2}, (vector){0});
    shot before = shoot(view, QL_AOV_ID);

    ql_object_set_position(world, floor, (vector){5, 0, 5});
    ql_object_set_position(world, floor, (vector){0.3, 0, -0.2});
    expect_floor_velocity(view, &before, (vector){0.3, 0, -0.2});
    expect_floor_velocity(view, &before, (vector){0});
}

TEST(motion_of_an_object_shows_in_views_captured_in_turn)
{
    ql_object floor = add_floor((ql_material){0}, (vector){0}, 50);
    ql_view *views[] = {add_view(48, 32, (vector){0, 3, 2}, (vector){0}),
                        add_view(20, 20, (vector){1, 4, 0}, (vector){0})};
    shot before[] = {shoot(views[0], QL_AOV_ID), shoot(views[1], QL_AOV_ID)};

    ql_object_set_position(world, floor, (vector){0.3, 0, -0.2});
    for (size_t i = 0; i < COUNT_OF(views); i++)
        expect_floor_velocity(views[i], &before[i], (vector){0.3, 0, -0.2});
}

TEST(motion_of_the_camera_shows_unless_cut)
{
    add_floor((ql_material){0}, (vector){0}, 50);
    ql_view *view = add_view(48, 32, (vector){0, 3, 2}, (vector){0});
    shot before = shoot(view, QL_AOV_ID);
    ql_view_look_at(view, (vector){0.2, 3.3, 2}, (vector){-0.1, 0, 0.2});
    expect_floor_velocity(view, &before, (vector){0});

    ql_view_look_at(view, (vector){2, 3, 0}, (vector){0});
    ql_view_cut(view);
    before.camera = ql_view_camera(view);
    expect_floor_velocity(view, &before, (vector){0});
}

TEST(motion_of_the_sky_comes_from_turning_alone)
{
    ql_view *view = add_view(33, 21, (vector){0}, (vector){0, 0, -1});
    shot before = shoot(view, QL_AOV_ID);
    ql_view_look_at(view, (vector){5, 0, 0}, (vector){5.1, 0.05, -1});
    shot now = shoot(view, QL_AOV_VELOCITY);

    double worst_px = 0;
    for (uint32_t i = 0; i < now.pixel_count; i++) {
        vector star = scaled(ray_at(&now, i).direction, 1e12);
        vector expected = subtract(project(&now, star), project(&before, star));
        worst_px = worse(worst_px, hypot(value_at(&now, i, 0) - expected.x, value_at(&now, i, 1) - expected.y));
    }
    expect_at_most("velocity error, px", worst_px, 0.01);
}
