// The lobes beyond glTF's core, against their formulas. Each floor is seen from straight above.
#include "props.h"
#include "shot.h"

static const ql_rgba black = {0, 0, 0, 1};
static const char *const pipelines[] = {"deferred", "forward"};

static ql_texture one_texel(ql_texture_kind kind, uint8_t red, uint8_t green, uint8_t blue, uint8_t alpha)
{
    return make_texture((ql_texture_desc){1, 1, (const uint8_t[]){red, green, blue, alpha}, kind, .exact = true});
}

static vector tilted(double degrees)
{
    return (vector){sin(radians(degrees)), cos(radians(degrees)), 0};
}

// Compares the green of a floor under a sun of one lux, and under a lamp that gives as much, in both pipelines.
static void expect_response(ql_material_desc desc, vector toward, double expected, double limit)
{
    const double far_m = 100;
    for (size_t i = 0; i < 2 * COUNT_OF(pipelines); i++) {
        start_world();
        set("pipeline", "%s", pipelines[i / 2]);
        add_floor(make_material(desc), (vector){0}, 1);
        if (i % 2)
            add_sun(toward, 1);
        else
            ql_light_create(world,
                            &(ql_light_desc){.position = scaled(toward, far_m), .intensity = (float)(far_m * far_m)});
        shot picture = shoot(add_plan_view(1, 0.01f, 5), QL_AOV_RADIANCE);
        expect_at_most("relative error", error_from(&picture, 1, expected), limit);
    }
}

static double ggx_peak(double reflectance, double roughness)
{
    return reflectance / (4 * M_PI * pow(roughness, 4));
}

TEST(material_coat_has_a_highlight_of_its_own)
{
    ql_material_desc desc = {black, .specular = QL_NONE, .clearcoat = {1, 0.3f}};
    expect_response(desc, tilted(0), ggx_peak(0.04, 0.3), 0.02);

    desc.clearcoat.strength_texture = one_texel(QL_TEXTURE_DATA, 102, 0, 0, 0);
    desc.clearcoat.roughness_texture = one_texel(QL_TEXTURE_DATA, 0, 204, 0, 0);
    expect_response(desc, tilted(0), 0.4 * ggx_peak(0.04, 0.24), 0.02);

    // The map tilts the coat by 15 degrees toward +x.
    desc.clearcoat = (ql_clearcoat){1, 0.3f, .normal_texture = one_texel(QL_TEXTURE_NORMAL, 160, 128, 251, 255)};
    expect_response(desc, tilted(29.5), ggx_peak(0.04, 0.3) / cos(radians(15)), 0.03);
}

TEST(material_coat_shines_on_a_blend_and_under_msaa)
{
    ql_material_desc desc = {{0, 0, 0, 0.5f}, .specular = QL_NONE, .clearcoat = {1, 0.3f}};
    for (int is_blend = 0; is_blend < 2; is_blend++) {
        start_world();
        set("aa.mode", is_blend ? "none" : "msaa");
        desc.blended = is_blend;
        add_floor(make_material(desc), (vector){0}, 1);
        add_sun(tilted(0), 1);
        shot picture = shoot(add_plan_view(1, 0.01f, 5), QL_AOV_RADIANCE);
        expect_at_most("relative error", error_from(&picture, 1, ggx_peak(is_blend ? 0.02 : 0.04, 0.3)), 0.02);
    }
}

TEST(material_coat_dims_what_is_under_it)
{
    expect_response((ql_material_desc){black, .specular = QL_NONE, .emission = {1, 1, 1}, .clearcoat = {1}}, tilted(60),
                    0.96, 0.005);
}

// Estevez and Kulla's distribution and fit, at an alpha of 1.
static double sheen_masking(double cosine)
{
    double near = fmin(cosine, 1 - cosine);
    double fit = 21.5473 / (1 + 3.82987 * pow(near, 0.19823)) - 1.9776 * near - 4.32054;
    double middle = 21.5473 / (1 + 3.82987 * pow(0.5, 0.19823)) - 1.9776 * 0.5 - 4.32054;
    return exp(cosine < 0.5 ? fit : 2 * middle - fit);
}

TEST(material_sheen_follows_its_paper)
{
    double white = 3 * sin(radians(25)) / (2 * M_PI) / (4 * (1 + sheen_masking(1) + sheen_masking(cos(radians(50)))));
    ql_sheen sheen = {{1, 0.5f, 1},
                      .color_texture = one_texel(QL_TEXTURE_COLOR, 0, 188, 0, 0),
                      .roughness_texture = one_texel(QL_TEXTURE_DATA, 0, 0, 0, 255)};
    expect_response((ql_material_desc){black, .specular = QL_NONE, .sheen = sheen}, tilted(50), 0.25 * white, 0.02);
}

// Of a black non-metal, with the light at 40 degrees in the plane of the first alpha.
static double anisotropic_ggx(double in_plane, double across)
{
    double light = radians(40);
    double distribution =
        1 / (M_PI * in_plane * across * pow(pow(sin(light / 2) / in_plane, 2) + pow(cos(light / 2), 2), 2));
    return 0.04 * distribution * cos(light) / (2 * (cos(light) + hypot(in_plane * sin(light), cos(light))));
}

TEST(material_anisotropy_stretches_along_its_grain)
{
    const double across = 0.09;
    const double along = across + (1 - across) * 0.36;
    ql_material_desc desc = {black, .roughness = 0.3f, .anisotropy = {0.6f}};
    expect_response(desc, tilted(40), anisotropic_ggx(along, across), 0.02);

    desc.anisotropy.rotation_degrees = 90;
    expect_response(desc, tilted(40), anisotropic_ggx(across, along), 0.02);

    // The texture's 45 degrees and the rotation cancel.
    desc.anisotropy = (ql_anisotropy){1, -45, one_texel(QL_TEXTURE_DATA, 218, 218, 153, 255)};
    expect_response(desc, tilted(40), anisotropic_ggx(along, across), 0.02);
}

// At 545 nm, a film of index 2 on glass reflects ((1.5 - 4) / (1.5 + 4))² when it is a quarter wave thick, and as the
// bare glass does when it is half a wave.
TEST(material_film_interferes_as_airy_says)
{
    ql_material_desc desc = {black, .roughness = 0.3f, .iridescence = {1, 2, 545 / 8.0f}};
    expect_response(desc, tilted(0), ggx_peak(0.2066, 0.3), 0.02);

    desc.iridescence = (ql_iridescence){1,
                                        2,
                                        545 / 4.0f + 80,
                                        545 / 4.0f - 20,
                                        one_texel(QL_TEXTURE_DATA, 255, 0, 0, 0),
                                        one_texel(QL_TEXTURE_DATA, 0, 51, 0, 0)};
    expect_response(desc, tilted(0), ggx_peak(0.04, 0.3), 0.1);
}

TEST(material_leaf_shares_light_between_its_sides)
{
    ql_material_desc desc = {{1, 0.8f, 1, 1}, .specular = QL_NONE, .translucency = {0.25f}};
    expect_response(desc, tilted(60), 0.75 * 0.8 * 0.5 / M_PI, 0.015);
    expect_response(desc, tilted(120), 0.25 * 0.8 * 0.5 / M_PI, 0.015);

    desc.translucency = (ql_translucency){
        1, {1, 0.5f, 1}, one_texel(QL_TEXTURE_DATA, 0, 0, 0, 204), one_texel(QL_TEXTURE_COLOR, 0, 188, 0, 0)};
    expect_response(desc, tilted(120), 0.8 * 0.25 * 0.5 / M_PI, 0.015);
    desc.metallic = 0.5f; // Too much for the G-buffer.
    desc.base_color = black;
    expect_response(desc, tilted(120), 0.5 * 0.8 * 0.25 * 0.5 / M_PI, 0.015);
}

TEST(material_leaf_shows_shadows_from_behind)
{
    for (int is_sun = 0; is_sun < 2; is_sun++) {
        start_world();
        add_floor(make_material((ql_material_desc){.specular = QL_NONE, .translucency = {1}}), (vector){0}, 1);
        add_box(lambert(0.5f), (vector){0, -0.3, -2}, (vector){2, -0.2, 2});
        if (is_sun)
            add_sun((vector){0, -1, 0}, 1);
        else
            ql_light_create(world, &(ql_light_desc){.position = {0, -5, 0}, .intensity = 25});

        shot picture = shoot(add_plan_view(32, 1, 5), QL_AOV_RADIANCE);
        expect_at_most("error in the open", fabs(value_at(&picture, 16 * 32 + 4, 1) * M_PI - 1), 0.03);
        expect_at_most("light in the shadow", value_at(&picture, 16 * 32 + 28, 1) * M_PI, 0.01);
    }
}

// A ball of radius r and reflectance 1 sends r² / 4 candela each way for each lux.
TEST(material_highlight_keeps_its_light_between_pixels)
{
    enum {
        SIZE = 32,
        SHIFTS = 4
    };
    const double pixel_m = 0.1;
    ql_object ball = add_object(make_sphere(48), make_material((ql_material_desc){.metallic = 1, .roughness = QL_NONE}),
                                (ql_transform){0});
    add_sun(tilted(20), 1);
    set("lod.error_px", "0");
    ql_view *view = add_plan_view(SIZE, (float)(SIZE * pixel_m), 5);

    double worst = 0;
    for (int i = 0; i < SHIFTS; i++) {
        ql_object_set_position(world, ball, (vector){pixel_m * i / SHIFTS, 0, pixel_m * i / (2 * SHIFTS)});
        shot picture = shoot(view, QL_AOV_RADIANCE);
        worst = worse(worst, mean_of(&picture, 1) * pow(SIZE * pixel_m, 2) / 0.25 - 1);
    }
    expect_at_most("light lost or gained", worst, 0.1);
}

// A floor from -1 to 1 whose half toward +x is sunk by 0.2 m.
static ql_material_desc stepped_floor(void)
{
    enum {
        SIZE = 128
    };
    uint8_t *heights = scratch((size_t)SIZE * SIZE, 4);
    for (uint32_t i = 0; i < SIZE * SIZE * 4; i++)
        heights[i] = i / 4 % SIZE < SIZE / 2 ? 255 : 0;
    ql_texture map =
        make_texture((ql_texture_desc){SIZE, SIZE, heights, QL_TEXTURE_DATA, .clamp = true, .exact = true});
    return (ql_material_desc){.specular = QL_NONE, .parallax = {map, 0.2f}};
}

TEST(material_parallax_shifts_and_hides)
{
    // Red rises from 0 to 1 with x, and so tells which point a pixel shows.
    uint8_t ramp[256 * 4];
    for (uint32_t i = 0; i < sizeof ramp; i++)
        ramp[i] = (uint8_t)(i / 4);
    ql_material_desc desc = stepped_floor();
    desc.base_color_texture =
        make_texture((ql_texture_desc){256, 1, ramp, QL_TEXTURE_DATA, .clamp = true, .exact = true});
    add_floor(make_material(desc), (vector){0}, 1);

    ql_view *view = add_view_through(64, 64, (ql_camera){.fov_degrees = 12});
    ql_view_look_at(view, (vector){3, 3, 0}, (vector){0.2, 0, 0});
    shot picture = shoot(view, QL_AOV_ALBEDO);
    double worst = 0;
    for (uint32_t i = 0; i < picture.pixel_count; i++) {
        double entry = floor_at(&picture, i).x;
        vector sight = ray_at(&picture, i).direction;
        double expected = entry < 0 ? entry : fmax(entry - 0.2 * sight.x / sight.y, 0);
        worst = worse(worst, 2 * value_at(&picture, i, 0) - 1 - expected);
    }
    expect_at_most("misplacement in metres", worst, 0.02);
}

TEST(material_parallax_shadows_itself)
{
    add_floor(make_material(stepped_floor()), (vector){0}, 1);
    add_sun(tilted(-60), 1);
    shot picture = shoot(add_plan_view(64, 1.6f, 5), QL_AOV_RADIANCE);

    double shadow_m = 0.2 * tan(radians(60));
    double worst = 0;
    for (uint32_t i = 0; i < picture.pixel_count; i++) {
        double x = floor_at(&picture, i).x;
        if (fabs(x) > 0.06 && fabs(x - shadow_m) > 0.08)
            worst = worse(worst, value_at(&picture, i, 1) * M_PI / 0.5 - (x < 0 || x > shadow_m));
    }
    expect_at_most("error in the light's share", worst, 0.03);
}
