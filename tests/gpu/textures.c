// Textures, vertex colours, and the data pictures that show them.
#include "props.h"
#include "shot.h"

// One step of an 8-bit texel at mid-grey is 0.006 in linear light; mips and filters each round once.
static const double texel_step = 0.006;

static double linear_from_srgb(double encoded)
{
    return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

static ql_texture flat_texture(ql_texture_kind kind, uint8_t red, uint8_t green, uint8_t blue)
{
    return make_texture((ql_texture_desc){1, 1, (const uint8_t[]){red, green, blue, 255}, .kind = kind});
}

// Black and white stripes that run along V.
static ql_material striped(uint32_t stripe_texels)
{
    const uint32_t size = 256;
    uint8_t *pixels = scratch(size * size, 4);
    for (uint32_t i = 0; i < size * size * 4; i++)
        pixels[i] = i % 4 == 3 || i / 4 / stripe_texels % 2 ? 255 : 0;
    return make_material((ql_material_desc){.base_color_texture = make_texture((ql_texture_desc){size, size, pixels})});
}

TEST(textures_are_srgb_with_their_first_texel_at_the_top_left)
{
    const uint8_t pixels[] = {200, 0, 0, 255, 0, 128, 0, 255, 0, 0, 64, 255, 30, 180, 255, 255};
    ql_texture texture = make_texture((ql_texture_desc){2, 2, pixels, .nearest = true});
    add_floor(make_material((ql_material_desc){.base_color = {1, 0.5f, 1, 1}, .base_color_texture = texture}),
              (vector){0}, 1);

    shot albedo = shoot(add_plan_view(8, 2, 1), QL_AOV_ALBEDO);
    double worst = 0;
    for (uint32_t i = 0; i < albedo.pixel_count; i++) {
        const uint8_t *texel = &pixels[4 * (i / 32 * 2 + i % 8 / 4)];
        for (uint32_t channel = 0; channel < 3; channel++)
            worst = worse(worst, value_at(&albedo, i, channel) -
                                     linear_from_srgb(texel[channel] / 255.0) * (channel == 1 ? 0.5 : 1));
    }
    expect_at_most("albedo error", worst, 0.005);
}

TEST(textures_average_in_linear_light_when_far)
{
    add_floor(striped(1), (vector){0}, 1);
    shot albedo = shoot(add_plan_view(23, 1.9f, 1), QL_AOV_ALBEDO);
    // Devices decode compressed blocks a step apart.
    expect_at_most("error from half white", error_from(&albedo, 1, 0.5), 3 * texel_step);
}

TEST(textures_stay_sharp_at_a_grazing_angle)
{
    // A pixel spans 2 texels across the stripes and 16 along them, so an isotropic filter would give plain grey.
    add_floor(striped(8), (vector){0}, 1);
    vector eye = {0, 1, sqrt(63)};
    ql_camera camera = {eye, ql_quat_look(narrowed(scaled(eye, -1))), .ortho_height_m = 8.0f / 64};
    shot albedo = shoot(add_view_through(64, 8, camera), QL_AOV_ALBEDO);

    double worst = 0;
    for (uint32_t i = 0; i < albedo.pixel_count; i++)
        if (i % 4 == 1 || i % 4 == 2) // The middle of a stripe.
            worst = worse(worst, value_at(&albedo, i, 1) - (i % 8 >= 4));
    expect_at_most("contrast lost", worst, 0.25);
}

TEST(textures_normal_map_leans_right_and_up)
{
    ql_mesh square = make_grid(1, NULL);
    ql_material bumpy =
        make_material((ql_material_desc){.normal_texture = flat_texture(QL_TEXTURE_NORMAL, 166, 191, 231)});
    ql_view *view = add_plan_view(1, 1, 1);
    for (int mirror = 1; mirror >= -1; mirror -= 2) {
        ql_object floor = add_object(square, bumpy, (ql_transform){.scale = {(float)mirror, 1, 1}});
        shot normals = shoot(view, QL_AOV_NORMAL);

        // The texture's right is +X, and its top is -Z.
        vector expected = unit((vector){mirror * (166 - 127.5), 231 - 127.5, -(191 - 127.5)});
        expect_at_most("normal error", length(subtract(vector_at(&normals, 0), expected)), texel_step);
        ql_object_destroy(world, floor);
    }
}

TEST(textures_of_occlusion_dim_the_sky_but_not_the_sun)
{
    set("sky.color", "100,100,100");
    add_sun((vector){0, 1, 0}, (float)(50 * M_PI));
    ql_texture occlusion = flat_texture(QL_TEXTURE_DATA, 102, 255, 255);
    add_floor(make_material((ql_material_desc){.specular = QL_NONE, .occlusion_texture = occlusion}), (vector){0}, 1);

    shot picture = shoot(add_plan_view(4, 1, 1), QL_AOV_RADIANCE);
    expect_at_most("relative error", error_from(&picture, 1, 0.4 * 100 + 50), 0.02);
}

TEST(textures_scale_emission_roughness_and_metalness)
{
    ql_view *view = add_plan_view(8, 1, 1);
    add_sun((vector){0.3, 1, 0}, 10);
    ql_material_desc plain = {.metallic = 0.8f, .roughness = 0.4f, .emission = {0, 0, 21.586f}};
    ql_object floor = add_floor(make_material(plain), (vector){0}, 1);
    shot by_factors = shoot(view, QL_AOV_RADIANCE);
    ql_object_destroy(world, floor);

    ql_material_desc textured = {.metallic = 1,
                                 .emission = {100, 100, 100},
                                 .metallic_roughness_texture = flat_texture(QL_TEXTURE_DATA, 0, 102, 204),
                                 .emission_texture = flat_texture(QL_TEXTURE_COLOR, 0, 0, 128)};
    add_floor(make_material(textured), (vector){0}, 1);
    shot by_textures = shoot(view, QL_AOV_RADIANCE);
    for (uint32_t channel = 0; channel < 3; channel++)
        expect_at_most("relative error", error_from(&by_textures, channel, mean_of(&by_factors, channel)), 0.02);
}

TEST(textures_vertex_colours_blend_in_perspective)
{
    const ql_vec3 positions[] = {{-10, 0, 10}, {30, 0, 10}, {-10, 0, -30}};
    const ql_rgba colors[] = {{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 1}};
    add_object(make_mesh((ql_mesh_desc){3, positions, .colors = colors}), lambert(0.5f), (ql_transform){0});

    shot albedo = shoot(add_view(32, 24, (vector){0, 4, 3}, (vector){0}), QL_AOV_ALBEDO);
    double worst = 0;
    for (uint32_t i = 0; i < albedo.pixel_count; i++) {
        vector point = floor_at(&albedo, i);
        double green = (point.x + 10) / 40;
        double blue = (10 - point.z) / 40;
        worst = worse(worst, length(add_scaled(vector_at(&albedo, i), (vector){1 - green - blue, green, blue}, -0.5)));
    }
    expect_at_most("albedo error", worst, 1e-3);
}

TEST(textures_and_materials_have_their_own_ids)
{
    ql_material shared = lambert(0.5f);
    add_floor(shared, (vector){-1, 0, -1}, 0.5);
    add_floor(shared, (vector){1, 0, -1}, 0.5);
    add_floor(lambert(0.2f), (vector){-1, 0, 1}, 0.5);
    set("aov.id", "material");

    shot ids = shoot(add_plan_view(2, 4, 1), QL_AOV_ID);
    assert_true(ids.values[0] > 0 && ids.values[2] > 0 && ids.values[3] == 0);
    assert_true(ids.values[0] == ids.values[1] && ids.values[0] != ids.values[2]);
}

TEST(textures_keep_their_detail_beside_an_edge)
{
    // Stripes 4 pixels wide, on a floor that is partly hidden by thin bars with other UVs.
    ql_material stripes = striped(8);
    ql_object floor = add_floor(stripes, (vector){0}, 1);
    for (int bar = -3; bar <= 3; bar++)
        add_object(make_grid(1, NULL), stripes, (ql_transform){{0.11 * bar, 0.1, 0}, .scale = {0.01f, 1, 1}});

    ql_view *view = add_plan_view(64, 1, 1);
    shot ids = shoot(view, QL_AOV_ID);
    shot albedo = shoot(view, QL_AOV_ALBEDO);
    double worst = 0;
    for (uint32_t i = 0; i < albedo.pixel_count; i++)
        if (value_at(&ids, i, 0) == ql_object_number(world, floor) && (i % 4 == 1 || i % 4 == 2))
            worst = worse(worst, value_at(&albedo, i, 1) - (i % 8 >= 4));
    expect_at_most("contrast lost", worst, 0.25);
}
