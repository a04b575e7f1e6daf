// Ambient occlusion at the foot of a black wall, under an even sky. The floor is nearly black too, so that nothing
// bounces.
#include "props.h"
#include "shot.h"

enum {
    SIDE = 96,
    FINE_SIDE = 256,
};

static const float albedo = 0.02f;

// The mean share of the sky's light on the floor, between two distances from the wall at z = 0.
static double light_between(const shot *picture, double near_m, double far_m)
{
    double sum = 0;
    uint32_t count = 0;
    for (uint32_t pixel = 0; pixel < picture->pixel_count; pixel++) {
        vector at = floor_at(picture, pixel);
        bool counts = at.z > near_m && at.z < far_m && fabs(at.x) < 0.4;
        sum += counts ? value_at(picture, pixel, 1) / albedo : 0;
        count += counts;
    }
    assert_true(count > 0);
    return sum / count;
}

static ql_view *start_wall(double height_m, uint32_t side_px)
{
    set("sky.color", "1,1,1");
    set("still.samples", "4");
    add_floor(lambert(albedo), (vector){0}, 30);
    add_box(make_material((ql_material_desc){.base_color = {0, 0, 0, 1}, .specular = QL_NONE}), (vector){-20, 0, -0.1},
            (vector){20, height_m, 0});
    return add_view(side_px, side_px, (vector){0, 0.6, 0.5}, (vector){0, 0, 0.1});
}

TEST(occlusion_hides_half_the_sky_at_a_walls_foot_and_none_in_the_open)
{
    ql_view *view = start_wall(2, FINE_SIDE);
    shot plain = shoot(view, QL_AOV_RADIANCE);
    set("ao.enabled", "true");
    shot occluded = shoot(view, QL_AOV_RADIANCE);
    expect_at_least("light at the foot with none", light_between(&plain, 0.008, 0.025), 0.98);
    expect_at_most("error at the foot", fabs(light_between(&occluded, 0.008, 0.025) - 0.5), 0.2);
    expect_at_most("error in the open", fabs(light_between(&occluded, 0.2, 0.4) - light_between(&plain, 0.2, 0.4)),
                   0.002);
}

// A long wall hides (1 - the cosine of its height's angle) / 2.
TEST(occlusion_sharpens_bounce_light_and_is_not_counted_twice)
{
    const double height_m = 0.06;
    ql_view *view = start_wall(height_m, SIDE);
    set("gi.mode", "dynamic");
    set("gi.rays", "4096");
    shot coarse = shoot(view, QL_AOV_RADIANCE);
    set("ao.enabled", "true");
    shot fine = shoot(view, QL_AOV_RADIANCE);

    double at_foot = 1 - (1 - 0.03 / hypot(0.03, height_m)) / 2;
    double coarse_error = fabs(light_between(&coarse, 0.015, 0.045) - at_foot);
    expect_at_most("share of the error at the foot that is left",
                   fabs(light_between(&fine, 0.015, 0.045) - at_foot) / coarse_error, 0.7);
    expect_at_most("change in the light near the wall",
                   fabs(light_between(&fine, 0.015, 0.3) / light_between(&coarse, 0.015, 0.3) - 1), 0.01);
}
