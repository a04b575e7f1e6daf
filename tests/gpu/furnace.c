// The white furnace: under even light from all sides, a surface that absorbs nothing is as bright as the light.
#include "props.h"
#include "shot.h"

// One pixel for each pairing of roughness, across, and metalness, down.
static void expect_furnace(ql_material_desc white, float least_roughness, double limit)
{
    enum {
        STEPS = 5
    };
    const float tilts_degrees[] = {0, 45, 75};
    ql_mesh square = make_grid(1, NULL);
    ql_view *view = add_plan_view(STEPS, STEPS, 5);

    for (size_t tilt = 0; tilt < COUNT_OF(tilts_degrees); tilt++) {
        ql_object samples[STEPS * STEPS];
        for (uint32_t i = 0; i < COUNT_OF(samples); i++) {
            uint32_t row = i / STEPS;
            float across = (float)(i % STEPS) / (STEPS - 1);
            white.metallic = (float)row / (STEPS - 1);
            white.roughness = least_roughness + (1 - least_roughness) * across;
            white.clearcoat.roughness = white.sheen.roughness = 1 + least_roughness - white.roughness;
            samples[i] = add_object(square, make_material(white),
                                    (ql_transform){{i % STEPS - 2.0, 0, row - 2.0},
                                                   ql_quat_from_axis((ql_vec3){1, 0, 0}, tilts_degrees[tilt]),
                                                   {0.4f, 0.4f, 0.4f}});
        }

        shot ids = shoot(view, QL_AOV_ID);
        shot picture = shoot(view, QL_AOV_RADIANCE);
        expect_at_most("energy lost or gained", error_from(&picture, 1, 1), limit);
        for (uint32_t i = 0; i < COUNT_OF(samples); i++) {
            assert_int_equal(value_at(&ids, i, 0), ql_object_number(world, samples[i]));
            ql_object_destroy(world, samples[i]);
        }
    }
}

static void expect_furnaces(float least_roughness)
{
    expect_furnace((ql_material_desc){0}, least_roughness, 0.02);
    expect_furnace((ql_material_desc){.clearcoat = {1}}, least_roughness, 0.02);
    expect_furnace((ql_material_desc){.sheen = {{1, 1, 1}}}, least_roughness, 0.03);
    expect_furnace((ql_material_desc){.anisotropy = {1}}, least_roughness, 0.03);
    expect_furnace((ql_material_desc){.anisotropy = {0.6f, 60}}, least_roughness, 0.03);
    expect_furnace((ql_material_desc){.translucency = {0.5f}}, least_roughness, 0.02);
    expect_furnace(
        (ql_material_desc){
            .clearcoat = {0.5f}, .sheen = {{0.5f, 0.5f, 0.5f}}, .anisotropy = {0.8f, 90}, .translucency = {0.3f}},
        least_roughness, 0.03);
}

TEST(furnace_under_an_even_sky)
{
    set("sky.color", "1,1,1");
    expect_furnaces(0.01f);
}

// The lamps lie 2 degrees apart on a Fibonacci sphere, which samples lobes down to a roughness of 0.3.
TEST(furnace_in_a_shell_of_lamps)
{
    const uint32_t count = 10000;
    const double radius_m = 1000;
    for (uint32_t i = 0; i < count; i++) {
        double height = 1 - (2 * i + 1.0) / count;
        double level = sqrt(1 - height * height);
        double angle = i * M_PI * (3 - sqrt(5));
        vector position = scaled((vector){level * cos(angle), height, level * sin(angle)}, radius_m);
        ql_light_create(world, &(ql_light_desc){.position = position,
                                                .intensity = (float)(4 * M_PI * radius_m * radius_m / count)});
    }
    expect_furnaces(0.3f);
}

// Energy alone would not tell a highlight of the wrong width.
TEST(furnace_highlight_peaks_as_ggx_says)
{
    const double roughness = 0.4;
    add_floor(make_material((ql_material_desc){.base_color = {0, 0, 0, 1}, .roughness = (float)roughness}), (vector){0},
              1);
    add_sun((vector){0, 1, 0}, 1000);

    shot picture = shoot(add_plan_view(1, 1, 5), QL_AOV_RADIANCE);
    expect_at_most("relative error", error_from(&picture, 1, 1000 * 0.04 / (4 * M_PI * pow(roughness, 4))), 0.02);
}
