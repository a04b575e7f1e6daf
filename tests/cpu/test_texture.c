// Mips, against their formulas.
#include "asset/texture.h"
#include "support.h"

typedef struct level {
    uint32_t width, height;
    const uint8_t *texels;
} level;

static level level_of(const asset_texture *texture, uint32_t index)
{
    level at = {texture->width, texture->height, texture->data};
    for (uint32_t i = 0; i < index; i++)
        at = (level){MAX(at.width / 2, 1), MAX(at.height / 2, 1), at.texels + 4 * at.width * at.height};
    return at;
}

static asset_texture build(texture_source source)
{
    asset_texture texture;
    assert_true(texture_build(&source, test_pool(), &texture, NULL));
    level last = level_of(&texture, texture.mip_count - 1);
    assert_true(last.width == 1 && last.height == 1);
    assert_ptr_equal(last.texels + 4, texture.data + texture.size);
    return texture;
}

static double decode(double byte, bool srgb)
{
    double value = byte / 255;
    if (!srgb)
        return value;
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

// How much of source texel `source` lies in texel `index` of a row that is `size` long, as a share of the latter.
static double overlap(uint32_t source, uint32_t source_size, uint32_t index, uint32_t size)
{
    double start = fmax((double)source / source_size, (double)index / size);
    return fmax(fmin((source + 1.0) / source_size, (index + 1.0) / size) - start, 0) * size;
}

static void check_means(level source, level mip, bool srgb, double tolerance)
{
    for (uint32_t i = 0; i < 4 * mip.width * mip.height; i++) {
        bool encoded = srgb && i % 4 < 3;
        double mean = 0;
        for (uint32_t y = 0; y < source.height; y++) {
            double down = overlap(y, source.height, i / 4 / mip.width, mip.height);
            for (uint32_t x = 0; down > 0 && x < source.width; x++)
                mean += down * overlap(x, source.width, i / 4 % mip.width, mip.width) *
                        decode(source.texels[4 * (y * source.width + x) + i % 4], encoded);
        }
        assert_true(mean >= decode(mip.texels[i] - tolerance, encoded));
        assert_true(mean <= decode(mip.texels[i] + tolerance, encoded));
    }
}

TEST(mips_are_means_in_linear_light)
{
    const uint32_t sizes[][2] = {{2, 2}, {16, 8}, {7, 5}, {1, 9}, {37, 2}, {41, 23}, {6, 24000 / 16}};
    for (size_t i = 0; i < 2 * COUNT_OF(sizes); i++) {
        bool srgb = i % 2;
        texture_source source = {sizes[i / 2][0], sizes[i / 2][1], .kind = srgb ? QL_TEXTURE_COLOR : QL_TEXTURE_DATA};
        size_t size = 4 * source.width * source.height;
        uint8_t *pixels = test_allocate(size, 1);
        for (size_t byte = 0; byte < size; byte++)
            pixels[byte] = (uint8_t)(test_random() * 256);
        source.pixels = pixels;

        asset_texture texture = build(source);
        assert_int_equal(texture.format, srgb ? TEXTURE_RGBA8_SRGB : TEXTURE_RGBA8_LINEAR);
        assert_memory_equal(texture.data, pixels, size);
        check_means(level_of(&texture, 0), level_of(&texture, 1), srgb, 0.53);
        check_means(level_of(&texture, 0), level_of(&texture, texture.mip_count - 1), srgb, 0.6);
        texture_free(&texture);
    }
}

TEST(a_flat_colour_stays_the_same)
{
    for (int byte = 0; byte < 256; byte++) {
        uint8_t pixels[7 * 5 * 4];
        memset(pixels, byte, sizeof pixels);
        asset_texture texture = build((texture_source){7, 5, pixels, .kind = QL_TEXTURE_COLOR});
        for (size_t i = 0; i < texture.size; i++)
            assert_int_equal(texture.data[i], byte);
        texture_free(&texture);
    }
}

static double coverage(level mip, float cutoff)
{
    double passing = 0;
    for (uint32_t i = 0; i < mip.width * mip.height; i++)
        passing += mip.texels[4 * i + 3] >= cutoff * 255;
    return passing / (mip.width * mip.height);
}

TEST(cutouts_keep_their_coverage_and_colour)
{
    // Sparse green specks on clear magenta, which plain mips would fade away.
    const uint32_t size = 600;
    uint8_t *pixels = test_allocate(size * size, 4);
    for (size_t i = 0; i < (size_t)size * size; i++) {
        bool leaf = test_random() < 0.3f * (float)i / (float)(size * size);
        const uint8_t green[] = {0, 200, 0, (uint8_t)(128 + 128 * test_random())};
        memcpy(&pixels[4 * i], leaf ? green : (const uint8_t[]){255, 0, 255, 0}, 4);
    }

    const float cutoffs[] = {0.1f, 0.5f, 0.8f};
    for (size_t i = 0; i < COUNT_OF(cutoffs); i++) {
        asset_texture texture = build((texture_source){size, size, pixels, QL_TEXTURE_CUTOUT, cutoffs[i]});
        double wanted = coverage((level){size, size, pixels}, cutoffs[i]);
        for (uint32_t mip = 0; mip < texture.mip_count; mip++) {
            level at = level_of(&texture, mip);
            assert_near(coverage(at, cutoffs[i]), wanted, 0.005 + 1.0 / (at.width * at.height));
            assert_true(coverage(at, cutoffs[i]) > 0);
        }
        for (size_t byte = 0; byte < texture.size; byte += 4)
            assert_memory_equal(&texture.data[byte], ((const uint8_t[]){0, 200, 0}), 3);
        texture_free(&texture);
    }
}

TEST(normals_are_renormalised)
{
    const uint8_t pixels[] = {255, 128, 128, 255, 128, 128, 255, 255};
    asset_texture texture = build((texture_source){2, 1, pixels, .kind = QL_TEXTURE_NORMAL});
    assert_int_equal(texture.format, TEXTURE_RGBA8_LINEAR);
    assert_memory_equal(level_of(&texture, 1).texels, ((const uint8_t[]){218, 128, 218, 255}), 4);
    texture_free(&texture);
}

TEST(bad_sizes_are_refused)
{
    const uint8_t pixel[4] = {0};
    asset_texture texture;
    ql_error error;
    assert_false(texture_build(&(texture_source){0, 1, .pixels = pixel}, NULL, &texture, &error));
    assert_int_equal(error.status, QL_ERROR_ARGUMENT);
    assert_false(texture_build(&(texture_source){1, TEXTURE_MAX_SIZE + 1, .pixels = pixel}, NULL, &texture, &error));
    assert_int_equal(error.status, QL_ERROR_LIMIT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mips_are_means_in_linear_light),
        cmocka_unit_test(a_flat_colour_stays_the_same),
        cmocka_unit_test(cutouts_keep_their_coverage_and_colour),
        cmocka_unit_test(normals_are_renormalised),
        cmocka_unit_test(bad_sizes_are_refused),
    };
    return RUN_TESTS(tests);
}
