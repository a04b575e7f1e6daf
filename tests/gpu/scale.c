// One scene, with a shadow and a lamp, must look the same wherever it is and however large.
#include "props.h"
#include "shot.h"

static const vector toward_sun = {1, 2, 0.5};
static const vector lamp = {0.2, 0.1, 0.1};
static const double roof_height = 0.6;

static bool is_sunlit(vector point)
{
    vector met = add_scaled(point, toward_sun, (roof_height - point.y) / toward_sun.y);
    return fmax(fabs(met.x - 0.2), fabs(met.z)) > 0.15;
}

static void expect_scene_at(vector origin, double size_m)
{
    set("sky.color", "1,1,1");
    set("shadows.resolution", "1024");
    add_floor(lambert(1), origin, size_m);
    add_floor(lambert(1), add_scaled(origin, (vector){0.2, roof_height, 0}, size_m), 0.15 * size_m);
    add_sun(toward_sun, 10);
    ql_light_create(world, &(ql_light_desc){.position = add_scaled(origin, lamp, size_m),
                                            .intensity = (float)(0.1 * size_m * size_m)});

    ql_view *view = add_view(64, 48, add_scaled(origin, (vector){0, 0.5, 0.2}, size_m), origin);
    shot picture = shoot(view, QL_AOV_RADIANCE);
    shot depths = shoot(view, QL_AOV_DEPTH);

    double worst_light = 0;
    double worst_depth = 0;
    for (uint32_t i = 0; i < picture.pixel_count; i++) {
        ray sight = ray_at(&picture, i);
        double depth_m = depth_of_plane(sight, origin, (vector){0, 1, 0});
        worst_depth = worse(worst_depth, value_at(&depths, i, 0) / depth_m - 1);

        vector point = scaled(add_scaled(subtract(sight.origin, origin), sight.direction, depth_m), 1 / size_m);
        double lux = 10 * unit(toward_sun).y * is_sunlit(point) + 0.1 * lamp.y / pow(length(subtract(lamp, point)), 3);
        if (is_clear_of_edges(is_sunlit, point, 0.015))
            worst_light = worse(worst_light, value_at(&picture, i, 1) / (1 + lux / M_PI) - 1);
    }
    expect_at_most("relative depth error", worst_depth, 1e-3);
    expect_at_most("relative radiance error", worst_light, 0.02);
}

TEST(scale_a_thousand_kilometres_from_the_origin)
{
    expect_scene_at((vector){1e6 + 0.123, -3e5 - 0.456, -1e6 + 0.789}, 1);
}

TEST(scale_a_millimetre_across)
{
    expect_scene_at((vector){0}, 0.0005);
}

TEST(scale_a_millimetre_across_just_below_the_origin)
{
    expect_scene_at((vector){-0.001, -0.001, -0.001}, 0.0005);
}

TEST(scale_ten_kilometres_across)
{
    expect_scene_at((vector){0}, 5000);
}
