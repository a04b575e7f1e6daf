// Panoramas: their formats, and the sun's light.
#include "asset/panorama.h"
#include "asset/picture_file.h"
#include "encoders.h"
#include "support.h"

#include <spng.h>

enum {
    WIDTH = 512,
    HEIGHT = 256,
};

static double texel_sr(uint32_t row, uint32_t width, uint32_t height)
{
    return 4 * M_PI / width * sin(M_PI * (row + 0.5) / height) * sin(M_PI / 2 / height);
}

static float3 texel(const asset_panorama *panorama, size_t index)
{
    const uint16_t *halves = (const uint16_t *)panorama->texture.data + 4 * index;
    float3 value = {{half_to_float(halves[0]), half_to_float(halves[1]), half_to_float(halves[2])}};
    return glms_vec3_scale(value, panorama->scale);
}

static double red_light(const asset_panorama *panorama, uint32_t level)
{
    size_t first = 0;
    for (uint32_t i = 0; i < level; i++)
        first += WIDTH * HEIGHT >> (2 * i);

    double light = 0;
    uint32_t width = WIDTH >> level;
    for (uint32_t i = 0; i < width * (HEIGHT >> level); i++)
        light += texel(panorama, first + i).x * texel_sr(i / width, width, HEIGHT >> level);
    return light;
}

static asset_panorama load(const char *path)
{
    asset_panorama panorama;
    assert_true(panorama_load(path, &(importer){test_pool()}, &panorama, NULL));
    return panorama;
}

typedef struct sky {
    const char *path;
    double red_light, red_disc_light;
} sky;

// A sky of 1,000 to 3,000 cd/m², with an orange disc.
static sky write_sky(float3 toward_disc, float radius_radians, float radiance)
{
    sky made = {.path = test_path("sky.exr")};
    float3 *texels = test_allocate(WIDTH * HEIGHT, sizeof(float3));
    for (uint32_t y = 0; y < HEIGHT; y++)
        for (uint32_t x = 0; x < WIDTH; x++) {
            float polar = GLM_PIf * (y + 0.5f) / HEIGHT;
            float azimuth = 2 * GLM_PIf * ((x + 0.5f) / WIDTH - 0.5f);
            float3 direction = {{sinf(polar) * sinf(azimuth), cosf(polar), -sinf(polar) * cosf(azimuth)}};
            float disc = glms_vec3_distance(direction, toward_disc) < radius_radians ? radiance : 0;
            float base = 2000 + 1000 * direction.y;
            texels[y * WIDTH + x] = (float3){{base + disc, base + disc / 2, base + disc / 4}};
            made.red_light += (base + disc) * texel_sr(y, WIDTH, HEIGHT);
            made.red_disc_light += disc * texel_sr(y, WIDTH, HEIGHT);
        }
    assert_true(
        picture_file_write(&(ql_picture){QL_AOV_RADIANCE, WIDTH, HEIGHT, 3, .values = texels->raw}, made.path, NULL));
    return made;
}

TEST(taking_the_sun_out_conserves_light)
{
    const float3 suns[] = {{{0.48f, 0.6f, -0.64f}}, {{0, 0.6f, 0.8f}}, {{0, 1, 0}}}; // Also on the seam, and the pole.
    for (size_t i = 0; i < COUNT_OF(suns); i++) {
        sky made = write_sky(suns[i], 0.02f, 1e8f);
        asset_panorama panorama = load(made.path);
        assert_near3(panorama.toward_sun, suns[i].x, suns[i].y, suns[i].z, 0.004);
        assert_near3(glms_vec3_divs(panorama.sun_lux, made.red_disc_light), 1, 0.5f, 0.25f, 1e-3);
        for (uint32_t level = 0; level < 8; level++)
            assert_near(red_light(&panorama, level) / (made.red_light - panorama.sun_lux.x), 1, 1e-3);
        for (size_t at = 0; at < (size_t)WIDTH * HEIGHT; at++)
            assert_near(texel(&panorama, at).x, 2000 + 1000 * cos(M_PI * (floor((double)at / WIDTH) + 0.5) / HEIGHT),
                        40);
        panorama_free(&panorama);
    }
}

TEST(a_broad_or_weak_light_is_no_sun)
{
    const float discs[][2] = {{0.4f, 1e8f}, {0.02f, 1e5f}};
    for (size_t i = 0; i < COUNT_OF(discs); i++) {
        sky made = write_sky((float3){{1, 0, 0}}, discs[i][0], discs[i][1]);
        asset_panorama panorama = load(made.path);
        assert_near3(panorama.sun_lux, 0, 0, 0, 0);
        assert_near(red_light(&panorama, 0) / made.red_light, 1, 1e-3);
        panorama_free(&panorama);
    }
}

TEST(negative_and_nan_texels_are_black)
{
    ql_picture picture = {QL_AOV_RADIANCE, 1, 1, 3, .values = (float[]){-5, NAN, 3}};
    assert_true(picture_file_write(&picture, test_path("odd.exr"), NULL));
    asset_panorama panorama = load(test_path("odd.exr"));
    assert_near3(texel(&panorama, 0), 0, 0, 3, 0);
    panorama_free(&panorama);
}

TEST(painted_white_is_one)
{
    byte_buffer png = test_png(1, 1, SPNG_COLOR_TYPE_TRUECOLOR, 8, (uint8_t[]){255, 188, 0});
    asset_panorama panorama = load(test_write("painted.png", png.data, png.size));
    assert_near3(texel(&panorama, 0), 1, 0.503f, 0, 1e-3);
    panorama_free(&panorama);
}

static void check_prefixes_are_refused(const void *data, size_t size)
{
    for (size_t length = 0; length < size; length++) {
        asset_panorama panorama;
        ql_error error;
        const char *path = test_write("cut", data, length);
        assert_false(panorama_load(path, &(importer){0}, &panorama, &error));
        assert_int_equal(error.status, QL_ERROR_FORMAT);
        assert_contains(error.message, path);
    }
}

TEST(hdr_files_load_only_when_whole)
{
    // One row of 8, with a run for each of red, green, blue and the exponent.
    const char hdr[] =
        "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 8\n\x02\x02\x00\x08\x88\x80\x88\x40\x88\x20\x88\x9c";
    asset_panorama panorama = load(test_write("a.hdr", hdr, sizeof hdr - 1));
    assert_near3(texel(&panorama, 7), 0x1p27f, 0x1p26f, 0x1p25f, 0);
    panorama_free(&panorama);
    check_prefixes_are_refused(hdr, sizeof hdr - 1);
}

TEST(exr_files_load_only_when_whole)
{
    assert_true(
        picture_file_write(&(ql_picture){QL_AOV_RADIANCE, 2, 1, 3, .values = (float[6]){1}}, test_path("a.exr"), NULL));
    byte_buffer file = test_read(test_path("a.exr"));
    check_prefixes_are_refused(file.data, file.size);
}

// B44 and DWA are lossy, and the latter takes floats as halves.
TEST(exr_files_load_in_every_compression)
{
    enum {
        WIDE = 256,
        FIRST_DWA = 8,
    };
    static float3 texels[WIDE * WIDE / 2];
    for (int form = 0; form < 3 * EXR_COMPRESSIONS; form++) {
        int compression = form / 3;
        bool has_floats = form % 3 > 0;
        float sun = has_floats && compression < FIRST_DWA ? 1e9f : 6e4f;
        for (size_t i = 0; i < COUNT_OF(texels); i++)
            texels[i] = i == 40 * WIDE + 40 ? glms_vec3_broadcast(sun) : (float3){{1, 0.5f, 0.25f}};

        byte_buffer file = test_exr(texels->raw, WIDE, WIDE / 2, compression, has_floats, form % 3 == 2);
        asset_panorama panorama = load(test_write("SKY.EXR", file.data, file.size));
        assert_near3(texel(&panorama, 100 * WIDE), 1, 0.5f, 0.25f, 0.02);
        assert_near(panorama.sun_lux.x / (sun * texel_sr(40, WIDE, WIDE / 2)), 1, sun > 1e5f ? 1e-3 : 0.2);
        panorama_free(&panorama);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(taking_the_sun_out_conserves_light),  cmocka_unit_test(a_broad_or_weak_light_is_no_sun),
        cmocka_unit_test(negative_and_nan_texels_are_black),   cmocka_unit_test(painted_white_is_one),
        cmocka_unit_test(hdr_files_load_only_when_whole),      cmocka_unit_test(exr_files_load_only_when_whole),
        cmocka_unit_test(exr_files_load_in_every_compression),
    };
    return RUN_TESTS(tests);
}
