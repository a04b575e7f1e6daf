// Block-compressed textures, as the device decodes them, against their exact twins.
#include "props.h"
#include "shot.h"

enum {
    WIDTH = 301, // Neither is a multiple of a block's side.
    HEIGHT = 222,
};

// A letter for each channel: a to d are unrelated waves, 0 and 1 are constant, and z completes a normal.
static ql_texture wavy_texture(ql_texture_kind kind, const char *channels, bool exact)
{
    uint8_t *pixels = scratch(WIDTH * HEIGHT, 4);
    for (uint32_t i = 0; i < WIDTH * HEIGHT * 4; i++) {
        uint32_t row = i / 4 / WIDTH;
        double x = i / 4 % WIDTH;
        double y = row;
        const double waves[] = {0.6 * sin(x / 19), 0.6 * sin(y / 23), 0.6 * sin((x + y) / 31), sin(x / 3) * sin(y / 5)};
        char code = channels[i % 4];
        double value = code == '1' ? 1 : -1;
        if (code >= 'a' && code <= 'd')
            value = waves[code - 'a'];
        if (code == 'z')
            value = sqrt(1 - waves[0] * waves[0] - waves[1] * waves[1]);
        pixels[i] = (uint8_t)(value * 127.5 + 128);
    }
    return make_texture((ql_texture_desc){WIDTH, HEIGHT, pixels, kind, .exact = exact});
}

static ql_material material_with(ql_texture_kind kind, ql_texture texture)
{
    if (kind == QL_TEXTURE_NORMAL)
        return make_material((ql_material_desc){.normal_texture = texture});

    // As emission, any channels can be read back as they are.
    return make_material((ql_material_desc){
        .base_color = {0, 0, 0, 1}, .specular = QL_NONE, .emission = {1, 1, 1}, .emission_texture = texture});
}

static double compression_error(ql_texture_kind kind, const char *channels, uint32_t size_px)
{
    ql_view *view = add_plan_view(size_px, 2, 1);
    shot pictures[2];
    for (int exact = 0; exact < 2; exact++) {
        ql_object floor = add_floor(material_with(kind, wavy_texture(kind, channels, exact)), (vector){0}, 1);
        pictures[exact] = shoot(view, kind == QL_TEXTURE_NORMAL ? QL_AOV_NORMAL : QL_AOV_RADIANCE);
        ql_object_destroy(world, floor);
    }

    double error = largest_difference(&pictures[0], &pictures[1]);
    assert_true(error > 0); // Or nothing was compressed.
    return error;
}

TEST(compression_keeps_colour_in_every_mip)
{
    expect_at_most("error", compression_error(QL_TEXTURE_COLOR, "abc1", 256), 0.06);
    expect_at_most("error with alpha", compression_error(QL_TEXTURE_COLOR, "abcd", 256), 0.06);
    expect_at_most("error in the third mip", compression_error(QL_TEXTURE_COLOR, "aaa1", 64), 0.08);
}

TEST(compression_keeps_normals)
{
    expect_at_most("error", compression_error(QL_TEXTURE_NORMAL, "abz1", 256), 0.02);
}

TEST(compression_puts_data_back_in_its_channels)
{
    const char *const layouts[] = {"aaa1", "1a01", "0ab1", "aba1", "abc1", "cbad"};
    for (size_t i = 0; i < COUNT_OF(layouts); i++)
        expect_at_most(layouts[i], compression_error(QL_TEXTURE_DATA, layouts[i], 256), i < 4 ? 0.02 : 0.05);
}

TEST(compression_keeps_a_cutouts_holes)
{
    // A pixel for each texel.
    ql_view *view = add_view_through(WIDTH, HEIGHT, ql_view_camera(add_plan_view(1, 2 * HEIGHT, 1)));
    shot depths[2];
    for (int exact = 0; exact < 2; exact++) {
        ql_material leaves = make_material((ql_material_desc){
            .alpha_cutoff = 0.5f, .base_color_texture = wavy_texture(QL_TEXTURE_CUTOUT, "abcd", exact)});
        ql_object floor = add_object(make_grid(1, NULL), leaves, (ql_transform){.scale = {WIDTH, 1, HEIGHT}});
        depths[exact] = shoot(view, QL_AOV_DEPTH);
        ql_object_destroy(world, floor);
    }
    expect_at_most("error in the share that is solid", fabs(mean_of(&depths[0], 0) - 0.5), 0.02);
    expect_at_most("a pixel's change", largest_difference(&depths[0], &depths[1]), 0);
}
