// Light under skin, and the highlights of hair.
#include "props.h"
#include "shot.h"

static const float reach_mm = 20;

static ql_material skin(float strength)
{
    return make_material((ql_material_desc){.base_color = {0.5f, 0.5f, 0.5f, 1},
                                            .specular = QL_NONE,
                                            .subsurface = {strength, {reach_mm, reach_mm / 2, reach_mm / 4}}});
}

// The share of Burley's profile that lies beyond a straight edge, `apart` of its widths away.
static double share_beyond(double apart)
{
    const int steps = 4000;
    double sum = 0;
    for (int i = 0; i < steps; i++) {
        double radius = apart + (i + 0.5) / 100;
        sum += (exp(-radius) + exp(-radius / 3)) / 4 * acos(apart / radius) / M_PI / 100;
    }
    return sum;
}

TEST(skin_spreads_light_past_a_shadows_edge_by_its_profile_and_keeps_all_of_it)
{
    const double size_m = 1.28;
    ql_object floor = add_floor(skin(0), (vector){0}, 0.6);
    add_floor(lambert(0), (vector){2, 0.02, 0}, 2);
    add_sun((vector){0, 1, 0}, (float)(2 * M_PI));
    ql_view *view = add_plan_view(128, (float)size_m, 0.01);
    set("shadows.resolution", "2048");
    shot sharp = shoot(view, QL_AOV_RADIANCE);
    ql_object_set_material(world, floor, skin(1));
    shot spread = shoot(view, QL_AOV_RADIANCE);

    for (uint32_t channel = 0; channel < 3; channel++)
        expect_at_most("change in energy", fabs(mean_of(&spread, channel) / mean_of(&sharp, channel) - 1), 0.03);

    const uint32_t column = 67;
    double red = 0, green = 0, rim = 0;
    for (uint32_t row = 32; row < 96; row++) {
        red += value_at(&spread, row * 128 + column, 0) / 64;
        green += value_at(&spread, row * 128 + column, 1) / 64;
        rim = worse(rim, value_at(&spread, row * 128 + 4, 0) - 1);
    }
    double apart = floor_at(&spread, column).x * 1000 / reach_mm;
    expect_at_most("red in the shadow, error", fabs(red - share_beyond(apart)), 0.02);
    expect_at_most("green", fabs(green - share_beyond(2 * apart)), 0.02);
    assert_true(value_at(&sharp, 64 * 128 + column, 0) < 0.01 && value_at(&spread, 64 * 128 + 3, 0) == 0);
    expect_at_most("light lost at the outline", rim, 0.02);
}

TEST(skin_lets_light_through_by_its_thickness)
{
    ql_light sun = add_sun((vector){0, -1, 0}, (float)(2 * M_PI));
    ql_view *view = add_view(32, 32, (vector){0, 0.5, 0.01}, (vector){0});
    set("shadows.resolution", "2048");
    const double thicknesses_m[] = {0.04, 0.12};
    for (size_t i = 0; i < 2 * COUNT_OF(thicknesses_m); i++) {
        double thickness_m = thicknesses_m[i % 2];
        if (i == COUNT_OF(thicknesses_m)) {
            ql_light_destroy(world, sun);
            ql_light_create(world,
                            &(ql_light_desc){.position = {0, -3, 0}, .intensity = (float)(18 * M_PI), .range_m = 50});
        }
        ql_object slab = add_box(skin(1), (vector){-1, -thickness_m, -1}, (vector){1, 0, 1});
        shot picture = shoot(view, QL_AOV_RADIANCE);
        double far = exp(-thickness_m * 1000 / (3 * reach_mm));
        expect_at_most("error in red", fabs(mean_of(&picture, 0) / ((pow(far, 3) + 3 * far) / 4) - 1), 0.08);
        ql_object_destroy(world, slab);
    }
}

// Fibres send light out on a cone, so a lamp at the eye shows as a band across them.
TEST(hair_has_a_band_of_light_across_its_fibres_shifted_by_their_tilt)
{
    const float tilt_degrees = 5;
    const double height_m = 1;
    const ql_material_desc desc = {.base_color = {0, 0, 0, 1}, .roughness = 0.25f, .hair = {1, tilt_degrees}};
    add_floor(make_material(desc), (vector){0}, 1);
    ql_light_create(world, &(ql_light_desc){.position = {0, height_m, 0}, .range_m = 100, .no_shadow = true});
    shot picture = shoot(add_view_through(65, 65,
                                          (ql_camera){.position = {0, height_m, 0},
                                                      .rotation = ql_quat_from_axis((ql_vec3){1, 0, 0}, -90),
                                                      .fov_degrees = 50}),
                         QL_AOV_RADIANCE);

    uint32_t brightest = 32;
    for (uint32_t i = 32; i < picture.pixel_count; i += picture.width)
        brightest = value_at(&picture, i, 1) > value_at(&picture, brightest, 1) ? i : brightest;
    double peak = value_at(&picture, brightest, 1);
    expect_at_most("the band's place, metres",
                   fabs(floor_at(&picture, brightest).z - height_m * tan(radians(tilt_degrees))), 0.015);
    expect_at_least("20 pixels along the band", value_at(&picture, brightest + 20, 1) / peak, 0.8);
    expect_at_most("and across it", value_at(&picture, brightest - 20 * picture.width, 1) / peak, 0.02);
}
