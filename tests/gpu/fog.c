// Fog against Beer and Lambert's law and the scattering integral; shafts; and what must not leak, bleed or trail.
#include "display.h"
#include "room.h"

static const char *const methods[] = {"froxels", "screen", "off"};

// Its depth along the view's axis, and its radiance.
typedef struct sheet {
    double distance_m, nits, alpha;
} sheet;

static double fog_phase(double cosine)
{
    const double g = 0.7;
    return (1 + (1 - g * g) / pow(1 + g * g - 2 * g * cosine, 1.5)) / (8 * M_PI);
}

static ql_view *add_level_view(uint32_t side_px)
{
    return add_view_through(side_px, side_px, (ql_camera){.fov_degrees = 40});
}

static double error_in_uniform_fog(const shot *picture, double density, double fog_nits, sheet front, sheet wall)
{
    double worst = 0;
    for (uint32_t i = 0; i < picture->pixel_count; i++) {
        vector direction = ray_at(picture, i).direction;
        double alpha = direction.x < 0 ? front.alpha : 0;
        double to_front = exp(-density * front.distance_m * length(direction));
        double to_wall = exp(-density * wall.distance_m * length(direction));
        double expected = alpha * (front.nits * to_front + fog_nits * (1 - to_front)) +
                          (1 - alpha) * (wall.nits * to_wall + fog_nits * (1 - to_wall));
        worst = worse(worst, fabs(direction.x) > 0.03 ? value_at(picture, i, 1) / expected - 1 : 0);
    }
    return worst;
}

TEST(fog_follows_beer_and_lambert_on_a_wall_and_a_blended_sheet_before_it)
{
    const sheet front = {4, 3000, 0.5};
    const sheet wall = {30, 5000, 1};
    const ql_material_desc blended = {
        {0, 0, 0, 0.5f}, .specular = QL_NONE, .emission = {3000, 3000, 3000}, .blended = true};
    add_wall(glow(5000), (vector){0, 0, -wall.distance_m}, 20);
    add_wall(make_material(blended), (vector){-3, 0, -front.distance_m}, 3);
    set("fog.density", "0.06");
    set("sky.color", "400,400,400");
    ql_view *view = add_level_view(32);
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        set("air.shafts", "%s", methods[i]);
        shot picture = shoot(view, QL_AOV_RADIANCE);
        expect_at_most(methods[i], error_in_uniform_fog(&picture, 0.06, 400, front, wall), 0.01);
    }

    set("air.shafts", "froxels");
    set("aa.mode", "msaa");
    shot multisampled = shoot(view, QL_AOV_RADIANCE);
    expect_at_most("forward, with MSAA", error_in_uniform_fog(&multisampled, 0.06, 400, front, wall), 0.01);
}

TEST(fog_shows_in_the_path_tracer_and_in_a_mirror)
{
    set("fog.density", "0.05");
    set("fog.color", "0,0,0");
    set("reflections.mode", "traced");
    add_wall(make_material((ql_material_desc){.metallic = 1, .roughness = QL_NONE}), (vector){0, 0, -10}, 5);
    add_box(glow(1000), (vector){-9, -9, 15}, (vector){9, 9, 16});
    ql_view *view = add_view_through(4, 4, (ql_camera){.fov_degrees = 2});
    shot reflected = shoot(view, QL_AOV_RADIANCE);
    expect_at_most("reflected", error_from(&reflected, 1, 1000 * exp(-0.05 * 35)), 0.03);
    set("gi.mode", "traced");
    shot traced = shoot(view, QL_AOV_RADIANCE);
    expect_at_most("traced", error_from(&traced, 1, 1000 * exp(-0.05 * 35)), 0.03);
}

// Seen from 20 degrees up, a normal that leans 15 degrees away mirrors what lies 10 degrees under the floor.
TEST(fog_is_mirrored_along_a_ray_that_is_folded_out_of_the_floor)
{
    const double degree = M_PI / 180;
    const ql_vec3 leaning = {0, (float)cos(15 * degree), (float)-sin(15 * degree)};
    ql_mesh mesh = make_mesh((ql_mesh_desc){.vertex_count = 3,
                                            .positions = (ql_vec3[]){{-1, 0, 1}, {1, 0, 1}, {0, 0, -1}},
                                            .normals = (ql_vec3[]){leaning, leaning, leaning}});
    add_object(mesh, make_material((ql_material_desc){.metallic = 1, .roughness = QL_NONE}), (ql_transform){0});
    set("sky.color", "1000,1000,1000");
    set("reflections.mode", "traced");
    ql_view *view = add_view(33, 33, (vector){0, sin(20 * degree), cos(20 * degree)}, (vector){0});
    shot clear = shoot(view, QL_AOV_RADIANCE);

    set("fog.density", "0.02");
    set("fog.height_falloff", "0.2");
    set("fog.color", "0,0,0");
    shot misty = shoot(view, QL_AOV_RADIANCE);
    const uint32_t middle = 33 * 33 / 2;
    double passed = value_at(&misty, middle, 1) / value_at(&clear, middle, 1);
    expect_at_most("error", fabs(passed / exp(-0.02 * (1 + 1 / (0.2 * sin(10 * degree)))) - 1), 0.03);
}

TEST(fog_thins_with_height_and_fills_its_volumes)
{
    add_wall(glow(1000), (vector){0, 0, -40}, 30);
    set("fog.density", "0.02");
    set("fog.height_falloff", "0.15");
    set("fog.height_m", "-1");
    ql_view *view = add_level_view(33);
    shot layered = shoot(view, QL_AOV_RADIANCE);
    double worst = 0;
    for (uint32_t i = 0; i < layered.pixel_count; i++) {
        vector direction = ray_at(&layered, i).direction;
        double depth = 0;
        for (int step = 0; step < 100; step++)
            depth += 0.02 * exp(-0.15 * (1 + direction.y * 0.4 * (step + 0.5))) * 0.4 * length(direction);
        worst = worse(worst, value_at(&layered, i, 1) / (1000 * exp(-depth)) - 1);
    }
    expect_at_most("error in height fog", worst, 0.01);

    set("fog.density", "0");
    ql_fog_create(
        world,
        &(ql_fog_desc){
            {0, 0, -20}, {0.1f, 40, 40}, ql_quat_from_axis((ql_vec3){0, 1, 0}, 90), .density = 5, .softness = QL_NONE});
    ql_fog_create(world,
                  &(ql_fog_desc){{0, 0, -10}, {6, 6, 6}, .round = true, .emission = {0, 300, 0}, .softness = QL_NONE});
    for (size_t i = 0; i < 2; i++) {
        set("air.shafts", "%s", methods[i]);
        shot picture = shoot(view, QL_AOV_RADIANCE);
        double through_both = 1000 * exp(-0.5 - 0.6) + 300 * (1 - exp(-0.6));
        expect_at_most("error through a thin slab and a ball",
                       fabs(value_at(&picture, picture.pixel_count / 2, 1) / through_both - 1), 0.03);
        expect_at_most("and beside the ball",
                       fabs(value_at(&picture, 0, 1) / (1000 * exp(-0.5 * length(ray_at(&picture, 0).direction))) - 1),
                       0.03);
    }
}

// A sun overhead, and a roof that shades x < 0. The black wall is out of both.
static ql_object add_half_roof(void)
{
    set("fog.density", "0.02");
    add_sun((vector){0, 1, 0}, 10000);
    add_wall(glow(0), (vector){0, 0, -20}, 9);
    return add_floor(lambert(0.5f), (vector){-30, 12, -10}, 30);
}

static double sunlit_nits(vector direction, double distance_m)
{
    return 10000 * fog_phase(unit(direction).y) * (1 - exp(-0.02 * distance_m * length(direction)));
}

// The errors on each side of the roof's edge, as shares of the sunlit fog.
static void expect_shaft(const char *what, const shot *picture, double scale, double side, double limit)
{
    double lit = 0;
    double dark = 0;
    for (uint32_t i = 0; i < picture->pixel_count; i++) {
        vector direction = ray_at(picture, i).direction;
        double share = scale * (picture->channels == 4 ? light_at(picture, i, 1) : value_at(picture, i, 1)) /
                       sunlit_nits(direction, 20);
        lit = worse(lit, side * direction.x > 0.15 ? share - 1 : 0);
        dark = worse(dark, side * direction.x < -0.15 ? share : 0);
    }
    expect_at_most(what, lit, limit);
    expect_at_most("where its light is blocked", dark, 0.02);
}

TEST(fog_shaft_is_dark_where_its_light_is_blocked)
{
    add_half_roof();
    set("shadows.resolution", "1024");
    ql_view *view = add_level_view(64);
    for (size_t i = 0; i < 2; i++) {
        set("air.shafts", "%s", methods[i]);
        shot picture = shoot(view, QL_AOV_RADIANCE);
        expect_shaft(methods[i], &picture, 1, 1, 0.05);
    }
}

TEST(fog_leaves_no_trail_when_a_shadow_moves_in_any_view)
{
    ql_object roof = add_half_roof();
    show_light_as_it_is();
    set("exposure.compensation_ev", "-8");
    set("aa.mode", "none");
    ql_view *views[] = {add_level_view(64), add_level_view(64)};
    draw_frames(8);
    ql_object_set_position(world, roof, (vector){30, 12, -10});
    draw_frames(1);
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        shot picture = read_last_frame(views[i]);
        expect_shaft("error in the light, a frame later", &picture, 256, -1, 0.07);
    }
}

TEST(fog_does_not_bleed_round_a_thin_pole)
{
    ql_object_set_position(world, add_half_roof(), (vector){0, 12, 27});
    add_box(glow(0), (vector){-0.01, -1, -1.01}, (vector){0.01, 1, -1});
    add_box(glow(0), (vector){0.13, -1, -1.01}, (vector){0.27, 1, -1});
    ql_view *view = add_level_view(64);
    shot depths = shoot(view, QL_AOV_DEPTH);
    for (size_t i = 0; i < 2; i++) {
        set("air.shafts", "%s", methods[i]);
        set("still.samples", "8");
        set("aa.mode", "none");
        shot picture = shoot(view, QL_AOV_RADIANCE);
        double worst = 0;
        for (uint32_t pixel = 0; pixel < picture.pixel_count; pixel++) {
            vector direction = ray_at(&picture, pixel).direction;
            double whole = sunlit_nits(direction, 20) - sunlit_nits(direction, 3);
            worst = worse(worst, value_at(&picture, pixel, 1) / whole - (value_at(&depths, pixel, 0) > 2));
        }
        expect_at_most(methods[i], worst, 0.06);
    }
}

TEST(fog_glows_round_a_lamp_unless_that_is_shaded)
{
    const vector lamp = {0, 3, -10};
    set("fog.density", "0.03");
    set("still.samples", "4");
    add_wall(glow(0), (vector){0, 0, -20}, 9);
    ql_light_create(world, &(ql_light_desc){.position = lamp, .intensity = 1000, .range_m = 1000});
    ql_view *view = add_view_through(32, 32, (ql_camera){.fov_degrees = 4});

    double expected = 0;
    for (int step = 0; step < 200; step++) {
        double gone_m = 0.1 * (step + 0.5);
        vector toward = subtract(lamp, (vector){0, 0, -gone_m});
        expected += 1000 / dot(toward, toward) * fog_phase(-unit(toward).z) * 0.03 * exp(-0.03 * gone_m) * 0.1;
    }
    shot lit = shoot(view, QL_AOV_RADIANCE);
    expect_at_most("error in its glow", fabs(mean_of(&lit, 1) / expected - 1), 0.03);

    add_floor(make_material((ql_material_desc){.double_sided = true}), (vector){0, 2.5, -10}, 4);
    shot shaded = shoot(view, QL_AOV_RADIANCE);
    expect_at_most("share under a shade", mean_of(&shaded, 1) / expected, 0.02);
}

TEST(fog_is_dark_in_a_sealed_room_and_lit_outside_it)
{
    set("sky.color", "1000,1000,1000");
    set("fog.density", "0.2");
    set("gi.mode", "dynamic");
    set("still.samples", "2");
    add_sun((vector){0.3, 1, 0.2}, 10000);
    add_room(lambert(0.5f), (vector){0});
    shot inside = shoot(add_room_view(24, (vector){0}), QL_AOV_RADIANCE);
    shot outside = shoot(add_view(24, 24, (vector){9, 3, 9}, (vector){19, 9, 19}), QL_AOV_RADIANCE);
    expect_at_least("outside", mean_of(&outside, 1), 1200);
    expect_at_most("share of that inside", mean_of(&inside, 1) / mean_of(&outside, 1), 0.002);
}

// White fog over a white floor is as bright as the sky, so it cannot be seen, by night or by day.
TEST(fog_keeps_its_ambient_light_through_a_cut_between_night_and_day)
{
    const double skies_nits[] = {0.1, 5000, 0.1};
    set("fog.density", "0.2");
    set("gi.mode", "dynamic");
    add_floor(lambert(1), (vector){0, -2, 0}, 200);
    ql_view *view = add_level_view(24);
    for (size_t i = 0; i < COUNT_OF(skies_nits); i++) {
        set("sky.color", "%g,%g,%g", skies_nits[i], skies_nits[i], skies_nits[i]);
        ql_view_cut(view);
        draw_frames(2);
        shot foggy = read_last_frame(view);
        set("fog.density", "0");
        draw_frames(1);
        shot clear = read_last_frame(view);
        set("fog.density", "0.2");
        expect_at_most("error of the fog", fabs(mean_of(&foggy, 1) / mean_of(&clear, 1) - 1), 0.03);
    }
}

TEST(fog_volume_names_what_is_wrong_with_it)
{
    assert_false(ql_fog_create(world, &(ql_fog_desc){.size_m = {1, 0, 1}}).id);
    expect_fault("size_m");
    assert_false(ql_fog_create(world, &(ql_fog_desc){.density = NAN}).id);
    expect_fault("NaN");
    assert_false(ql_sky_layer_create(world, &(ql_sky_layer_desc){0}).id);
    expect_fault("texture");
}
