// Terrain's layers.
#include "land.h"

#include <stdlib.h>

enum {
    SIDE = 96,
    TEXELS = 32,
};

// Level as far as x = 0, and then a slope of 45 degrees.
static float slope_at(void *user, double x, double z)
{
    (void)user;
    (void)z;
    return (float)fmax(x, 0);
}

static ql_terrain_layer plain_layer(float red, float green, float blue, ql_cover cover)
{
    return (ql_terrain_layer){matt(red, green, blue), .variation = QL_NONE, .cover = cover};
}

TEST(ground_layers_follow_height_slope_and_bare_edits_in_both_pipelines)
{
    const ql_terrain_layer layers[] = {
        plain_layer(1, 0, 0, (ql_cover){0}), plain_layer(0, 1, 0, (ql_cover){.above_degrees = 25}),
        plain_layer(0, 0, 1, (ql_cover){.above_m = 30, .fade_m = 2}), plain_layer(1, 1, 0, (ql_cover){.bare = true})};
    ql_object terrain = add_terrain((ql_terrain_desc){.function = slope_at, .size_m = {200, 200}, .layers = layers, 4});
    add_edit(terrain,
             (ql_edit_desc){QL_EDIT_RAISE, &(vector){-40, 0, 0}, 1, .radius_m = 12, .fade_m = 1, .bare = true});
    ql_view *view = add_plan_view(SIDE, SIDE, 200);
    light_evenly();
    shot albedo = shoot(view, QL_AOV_ALBEDO);
    shot deferred = shoot(view, QL_AOV_RADIANCE);
    set("pipeline", "forward");
    shot forward = shoot(view, QL_AOV_RADIANCE);
    expect_at_most("difference between the pipelines", largest_difference(&deferred, &forward), 0.03);

    const double places[] = {-15, 15, 40, -40};
    const vector colors[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 0}};
    for (uint32_t i = 0; i < COUNT_OF(places); i++) {
        uint32_t pixel = SIDE * SIDE / 2 + (uint32_t)(SIDE / 2.0 + places[i]);
        expect_at_most("error in the colour", length(subtract(vector_at(&albedo, pixel), colors[i])), 0.01);
        expect_at_most("and in its light", length(subtract(vector_at(&deferred, pixel), colors[i])), 0.1);
        ql_ground ground;
        assert_true(ql_terrain_ground(world, terrain, places[i], 0, &ground) && ground.layer == i);
    }
}

TEST(ground_takes_twelve_layers_from_three_splat_maps)
{
    uint8_t *maps[3];
    ql_terrain_layer layers[13] = {plain_layer(0, 0, 1, (ql_cover){0})};
    for (size_t i = 0; i < 12; i++) {
        maps[i / 4] = i % 4 == 0 ? scratch(SIDE, 4) : maps[i / 4];
        for (size_t x = 8 * i; x < 8 * i + 8; x++)
            maps[i / 4][4 * x + i % 4] = 255;
        layers[i + 1] = plain_layer((float)(i + 1) / 12, 0, 0,
                                    (ql_cover){.mask = {.pixels = maps[i / 4], .width = SIDE, 1, i % 4}});
    }
    ql_object terrain = add_terrain((ql_terrain_desc){.size_m = {SIDE, SIDE}});
    ql_view *view = add_plan_view(SIDE, SIDE, 10);
    shoot(view, QL_AOV_ALBEDO);
    assert_true(ql_terrain_set_layers(world, terrain, layers, 13, NULL));

    shot albedo = shoot(view, QL_AOV_ALBEDO);
    double error = 0;
    for (uint32_t i = 0; i < 12; i++)
        error = worse(error, value_at(&albedo, 8 * i + 4, 0) - (i + 1) / 12.0);
    expect_at_most("error in the stripes", error, 0.01);
    expect_at_most("what shows of the first layer", mean_of(&albedo, 2), 0.002);
}

static ql_texture make_pattern(ql_texture_kind kind, double (*value)(double u, double v))
{
    uint8_t *pixels = scratch((size_t)TEXELS * TEXELS, 4);
    for (size_t i = 0; i < (size_t)TEXELS * TEXELS * 4; i++) {
        div_t texel = div((int)(i / 4), TEXELS);
        pixels[i] = i % 4 == 3 ? 255 : (uint8_t)(255 * value((texel.rem + 0.5) / TEXELS, (texel.quot + 0.5) / TEXELS));
    }
    return make_texture((ql_texture_desc){TEXELS, TEXELS, pixels, kind, .exact = true});
}

static double speckle(double u, double v)
{
    (void)u;
    (void)v;
    return 0.6 + 0.3 * random_signed();
}

static double ripples(double u, double v)
{
    (void)v;
    return 0.5 + 0.5 * sin(8 * M_PI * u);
}

static double strata(double u, double v)
{
    return ripples(v, u);
}

// Of a channel with itself, so many pixels across and down.
static double correlation(const shot *picture, uint32_t across, uint32_t down)
{
    double mean = mean_of(picture, 1);
    double sums[2] = {0};
    for (uint32_t y = 0; y + down < picture->height; y++) {
        for (uint32_t x = 0; x + across < picture->width; x++) {
            double here = value_at(picture, y * picture->width + x, 1) - mean;
            sums[0] += here * (value_at(picture, (y + down) * picture->width + x + across, 1) - mean);
            sums[1] += here * here;
        }
    }
    return sums[0] / sums[1];
}

TEST(ground_textures_do_not_repeat)
{
    ql_material sand = make_material((ql_material_desc){.base_color_texture = make_pattern(QL_TEXTURE_COLOR, speckle)});
    ql_view *view = add_plan_view(8 * TEXELS, 8, 10);
    ql_object tile = add_floor(sand, (vector){0}, 4);
    shot plain = shoot(view, QL_AOV_ALBEDO);
    ql_object_destroy(world, tile);

    add_terrain((ql_terrain_desc){.layers = &(ql_terrain_layer){sand, 1, .variation = QL_NONE}, 1});
    shot albedo = shoot(view, QL_AOV_ALBEDO);
    double peak = 0;
    for (uint32_t half_repeats = 1; half_repeats <= 4; half_repeats++)
        peak = worse(worse(peak, correlation(&albedo, half_repeats * TEXELS / 2, 0)),
                     correlation(&albedo, 0, half_repeats * TEXELS / 2));
    expect_at_most("correlation at the texture's period", peak, 0.03);
    expect_at_most("correlation of neighbours, which blur would raise", correlation(&albedo, 2, 0), 0.1);
    expect_at_most("error in the mean", fabs(mean_of(&albedo, 1) / mean_of(&plain, 1) - 1), 0.02);
}

static float cliff_at(void *user, double x, double z)
{
    (void)user;
    (void)x;
    return (float)(-8 * z);
}

// Laid from above, the stripes would be 8 times as far apart.
TEST(ground_on_a_cliff_is_not_stretched)
{
    ql_material rock = make_material((ql_material_desc){.base_color_texture = make_pattern(QL_TEXTURE_COLOR, strata)});
    add_terrain((ql_terrain_desc){
        .function = cliff_at, .size_m = {50, 50}, .layers = &(ql_terrain_layer){rock, 4, .variation = QL_NONE}, 1});
    shot albedo =
        shoot(add_view_through(SIDE, SIDE, (ql_camera){{0, 0, 10}, .ortho_height_m = SIDE / 8.0f}), QL_AOV_ALBEDO);
    expect_at_most("correlation half a stripe down", correlation(&albedo, 0, 4), -0.3);
    expect_at_least("correlation along a stripe", correlation(&albedo, 2, 0), 0.7);
}

TEST(ground_layers_blend_by_their_height_maps)
{
    ql_texture stripes = make_pattern(QL_TEXTURE_DATA, ripples);
    ql_material stones =
        make_material((ql_material_desc){.base_color = {0, 1, 0, 1}, .parallax.height_texture = stripes});
    const uint8_t half[4] = {128};
    const ql_terrain_layer layers[] = {plain_layer(1, 0, 0, (ql_cover){0}),
                                       {stones, 4, QL_NONE, .cover.mask = {.pixels = half, .width = 1, 1}}};
    add_terrain((ql_terrain_desc){.layers = layers, 2});
    shot albedo = shoot(add_plan_view(SIDE, 4, 10), QL_AOV_ALBEDO);
    double mixed = 0;
    for (uint32_t pixel = 0; pixel < albedo.pixel_count; pixel++)
        mixed += (fabs(value_at(&albedo, pixel, 1) - 0.5) < 0.15) / (double)albedo.pixel_count;
    expect_at_most("share that is an even mixture", mixed, 0.3);
    expect_at_most("error in the layers' shares", fabs(mean_of(&albedo, 1) - 0.5), 0.15);
}

// From a slant, the crests hide the troughs.
TEST(ground_has_parallax_near_the_eye)
{
    ql_texture stripes = make_pattern(QL_TEXTURE_DATA, ripples);
    ql_material_desc ridged = {.base_color_texture = stripes, .parallax.height_texture = stripes};
    ql_material material = make_material(ridged);
    add_terrain((ql_terrain_desc){.layers = &(ql_terrain_layer){material, 2, .variation = QL_NONE}, 1});
    ql_view *view = add_view(SIDE, SIDE, (vector){0, 1, 0}, (vector){1.5, 0, 0});
    shot flat = shoot(view, QL_AOV_ALBEDO);
    ridged.parallax.depth_m = 0.3f;
    assert_true(ql_material_update(renderer, material, &ridged, NULL));
    shot deep = shoot(view, QL_AOV_ALBEDO);
    expect_at_least("brightness with relief over that without", mean_of(&deep, 1) / mean_of(&flat, 1), 1.04);
}

static shot shoot_a_meadow_at(vector place)
{
    start_world();
    ql_material soil =
        make_material((ql_material_desc){.base_color_texture = make_pattern(QL_TEXTURE_COLOR, strata), .roughness = 1});
    ql_object terrain = add_terrain(
        (ql_terrain_desc){.function = hills_at, .position = place, .layers = &(ql_terrain_layer){soil, 1.3f}, 1});
    add_grass((ql_grass_desc){terrain, .cover = {.share = 0.5f, .patch_m = 3}, .width_m = 0.03f, .blades_per_m2 = 60});
    add_scatter((ql_scatter_desc){terrain, &(ql_scatter_kind){.mesh = make_sphere(8)}, 1, .flexibility = 1});
    add_sun((vector){1, 1, 0.3}, 3);
    light_evenly();
    set("still.samples", "4");
    return shoot(
        add_view(SIDE, SIDE, add_scaled(place, (vector){0, 2, 0}, 1), add_scaled(place, (vector){-10, -6, 0}, 1)),
        QL_AOV_RADIANCE);
}

TEST(land_a_thousand_kilometres_out_looks_as_it_does_at_the_origin)
{
    shot home = shoot_a_meadow_at((vector){0});
    shot away = shoot_a_meadow_at((vector){1e6 + 0.37, 1234.5, -1e6 - 11.1});
    double error = 0;
    for (uint32_t pixel = 0; pixel < home.pixel_count; pixel++)
        error += fabs(value_at(&away, pixel, 1) - value_at(&home, pixel, 1)) / home.pixel_count;
    expect_at_most("mean difference", error / mean_of(&home, 1), 0.02);
}
