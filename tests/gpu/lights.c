// A Lambert floor against the formulas of KHR_lights_punctual.
#include "props.h"
#include "shot.h"

static const float albedo = 0.5f;

static double lux_on_floor(const ql_light_desc *light, vector point)
{
    vector axis = {light->direction.x, light->direction.y, light->direction.z};
    if (light->kind == QL_LIGHT_SUN)
        return light->intensity * -unit(axis).y;

    vector toward = subtract(light->position, point);
    double distance_m = length(toward);
    double lux = light->intensity * toward.y / pow(distance_m, 3);
    if (light->range_m > 0)
        lux *= fmax(1 - pow(distance_m / light->range_m, 4), 0);
    if (light->kind == QL_LIGHT_SPOT) {
        double outer = cos(radians(light->outer_cone_degrees));
        double inner = cos(radians(light->inner_cone_degrees));
        lux *= pow(fmin(fmax((-dot(unit(toward), unit(axis)) - outer) / (inner - outer), 0), 1), 2);
    }
    return lux;
}

static double floor_error(const shot *picture, uint32_t pixel, const ql_light_desc *lights, uint32_t count, double sky)
{
    vector point = floor_at(picture, pixel);
    double lux = M_PI * sky;
    for (uint32_t i = 0; i < count; i++)
        lux += lux_on_floor(&lights[i], point);
    return value_at(picture, pixel, 1) / (albedo * lux / M_PI) - 1;
}

static void expect_floor_follows_formula(const ql_light_desc *lights, uint32_t count, double sky)
{
    set("sky.color", "%g,%g,%g", sky, sky, sky);
    add_floor(lambert(albedo), (vector){0}, 100);
    for (uint32_t i = 0; i < count; i++)
        ql_light_create(world, &lights[i]);

    ql_view *views[] = {add_view(67, 45, (vector){1, 5, 6}, (vector){0}), add_plan_view(40, 16, 10)};
    for (size_t v = 0; v < COUNT_OF(views); v++) {
        shot picture = shoot(views[v], QL_AOV_RADIANCE);
        double worst = 0;
        for (uint32_t pixel = 0; pixel < picture.pixel_count; pixel++)
            worst = worse(worst, floor_error(&picture, pixel, lights, count, sky));
        expect_at_most("relative error", worst, 0.02);
    }
}

static ql_light_desc *scatter_lamps(uint32_t count, double half_width_m, float range_m)
{
    ql_light_desc *lamps = scratch(count, sizeof *lamps);
    for (uint32_t i = 0; i < count; i++) {
        lamps[i].position.x = half_width_m * random_signed();
        lamps[i].position.y = 0.7 + 0.4 * random_signed();
        lamps[i].position.z = half_width_m * random_signed();
        lamps[i].intensity = (float)(60 + 40 * random_signed());
        lamps[i].range_m = range_m;
    }
    return lamps;
}

TEST(lights_sun_sky_and_hundreds_of_lamps)
{
    ql_light_desc *lights = scatter_lamps(400, 10, 2.5f);
    lights[0] = (ql_light_desc){QL_LIGHT_SUN, .direction = {1, -2, 0.5f}, .intensity = 100};
    expect_floor_follows_formula(lights, 400, 20);
}

TEST(lights_with_no_range_reach_everywhere)
{
    expect_floor_follows_formula(scatter_lamps(300, 10, 0), 300, 0);
}

TEST(lights_too_faint_to_see_alone_add_up)
{
    ql_light_desc *lamps = scatter_lamps(1000, 100, 0);
    for (uint32_t i = 0; i < 1000; i++)
        lamps[i].position.y = 200;
    expect_floor_follows_formula(lamps, 1000, 0.2);
}

TEST(lights_by_the_thousand_in_one_tile)
{
    expect_floor_follows_formula(scatter_lamps(5000, 0.2, 3), 5000, 100);
}

// More than a view has room for at first, and than one word of a strip's index covers.
TEST(lights_by_the_hundred_thousand_in_view)
{
    enum {
        COUNT = 140000
    };
    set("sky.color", "20,20,20");
    add_floor(lambert(albedo), (vector){0}, 500);
    ql_light_desc *lamps = scatter_lamps(COUNT, 400, 3);
    for (uint32_t i = 0; i < COUNT; i++) {
        lamps[i].no_shadow = true;
        ql_light_create(world, &lamps[i]);
    }

    ql_view *view = add_view(80, 48, (vector){0, 500, 900}, (vector){0});
    shot picture = shoot(view, QL_AOV_RADIANCE);
    double worst = 0;
    for (uint32_t pixel = 0; pixel < picture.pixel_count; pixel += 7) {
        vector point = floor_at(&picture, pixel);
        if (ray_at(&picture, pixel).direction.y < 0 && fmax(fabs(point.x), fabs(point.z)) < 450)
            worst = worse(worst, floor_error(&picture, pixel, lamps, COUNT, 20));
    }
    expect_at_most("relative error", worst, 0.02);

    shot again = shoot(view, QL_AOV_RADIANCE);
    expect_at_most("difference between two runs", largest_difference(&picture, &again), 0);
}

// A few stray, and stay where they were sorted; then so many that they are sorted again; then some go, and others come.
TEST(lights_stay_whole_as_they_are_sorted_again)
{
    enum {
        COUNT = 2000
    };
    set("sky.color", "20,20,20");
    set("shadows.enabled", "false");
    add_floor(lambert(albedo), (vector){0}, 100);
    ql_view *view = add_plan_view(50, 44, 10);
    ql_light_desc *lamps = scatter_lamps(COUNT, 20, 1.5f);
    ql_light ids[COUNT] = {0};

    const uint32_t strides[] = {1, 100, 5, 3};
    for (size_t round = 0; round < COUNT_OF(strides); round++) {
        for (uint32_t i = 0; i < COUNT; i += strides[round]) {
            lamps[i] = *scatter_lamps(1, 20, round == 2 ? 0.9f : 2);
            if (round % 3 == 0) {
                ql_light_destroy(world, ids[i]);
                ids[i] = ql_light_create(world, &lamps[i]);
            }
            ql_light_update(world, ids[i], &lamps[i]);
        }

        shot picture = shoot(view, QL_AOV_RADIANCE);
        double worst = 0;
        for (uint32_t pixel = 0; pixel < picture.pixel_count; pixel++)
            worst = worse(worst, floor_error(&picture, pixel, lamps, COUNT, 20));
        expect_at_most("relative error", worst, 0.02);
    }
}

TEST(lights_in_spot_cones)
{
    ql_light_desc *lamps = scatter_lamps(60, 7, 0);
    for (uint32_t i = 0; i < 60; i++) {
        lamps[i].kind = QL_LIGHT_SPOT;
        lamps[i].direction = (ql_vec3){(float)random_signed(), -0.6f, (float)random_signed()};
        lamps[i].outer_cone_degrees = 15 + 1.25f * (float)i;
        lamps[i].inner_cone_degrees = 0.5f * (float)i;
        lamps[i].range_m = i % 2 ? 5 : 0;
    }
    expect_floor_follows_formula(lamps, 60, 1);
}

TEST(lights_follow_updates_and_removal)
{
    set("sky.color", "1,1,1");
    add_floor(lambert(1), (vector){0}, 10);
    ql_view *view = add_plan_view(1, 1, 5);
    ql_light light = ql_light_create(world, &(ql_light_desc){.position = {0, 2, 0}, .intensity = 400});
    shot lamp = shoot(view, QL_AOV_RADIANCE);
    expect_at_most("lamp", error_from(&lamp, 0, 1 + 100 / M_PI), 0.02);

    ql_light_update(world, light, &(ql_light_desc){QL_LIGHT_SUN, .color = {1, 0.5f, 0}, .intensity = 50});
    shot sun = shoot(view, QL_AOV_RADIANCE);
    expect_at_most("as a sun, green", error_from(&sun, 1, 1 + 25 / M_PI), 0.02);
    expect_at_most("as a sun, blue", error_from(&sun, 2, 1), 0.02);

    ql_light_destroy(world, light);
    shot removed = shoot(view, QL_AOV_RADIANCE);
    expect_at_most("removed", error_from(&removed, 0, 1), 0.02);
}

TEST(lights_emission_is_in_candela_per_square_metre)
{
    ql_view *view = add_plan_view(4, 1, 5);
    for (int power = -3; power <= 9; power += 3) {
        float nits = powf(10, (float)power);
        ql_object floor = add_floor(make_material((ql_material_desc){.emission = {nits, nits / 2, 0}}), (vector){0}, 1);
        shot picture = shoot(view, QL_AOV_RADIANCE);

        // The G-buffer keeps 9 bits under a shared exponent, of which the half-bright channel fills at least 7.
        expect_at_most("error", worse(error_from(&picture, 0, nits), error_from(&picture, 1, nits / 2)), 1.0 / 255);
        ql_object_destroy(world, floor);
    }
}
