// Which textures are compressed, and into what. The GPU tests check the blocks with a device's own decoder.
#include "asset/block.h"
#include "support.h"

// A letter for each channel: a to d are unrelated ramps, 0 and 1 are constant, and n is noise of full contrast.
static asset_texture build(uint32_t width, uint32_t height, ql_texture_kind kind, const char *channels)
{
    uint8_t *pixels = test_allocate((size_t)width * height, 4);
    for (uint32_t i = 0; i < width * height * 4; i++) {
        uint32_t x = i / 4 % width;
        uint32_t y = i / 4 / width;
        const uint32_t ramps[] = {x, y, (x + y) / 2, (x + height - y) / 2};
        char code = channels[i % 4];
        if (code >= 'a' && code <= 'd')
            pixels[i] = (uint8_t)(ramps[code - 'a'] / 2);
        else
            pixels[i] = code == '1' || (code == 'n' && test_random() < 0.5f) ? 255 : 0;
    }

    asset_texture texture;
    texture_source source = {width, height, pixels, kind, 0.5f, .compresses = true};
    assert_true(texture_build(&source, test_pool(), &texture, NULL));
    return texture;
}

TEST(the_format_follows_use_and_content)
{
    static const struct {
        ql_texture_kind kind;
        const char *channels;
        texture_format format;
    } cases[] = {
        {QL_TEXTURE_COLOR, "abc1", TEXTURE_BC1_SRGB},
        {QL_TEXTURE_COLOR, "abcd", TEXTURE_BC3_SRGB},
        {QL_TEXTURE_CUTOUT, "abcn", TEXTURE_BC3_SRGB},
        {QL_TEXTURE_NORMAL, "ab11", TEXTURE_BC5},
        {QL_TEXTURE_DATA, "aaa1", TEXTURE_BC4},
        {QL_TEXTURE_DATA, "1a01", TEXTURE_BC4},
        {QL_TEXTURE_DATA, "0nn1", TEXTURE_BC5},
        {QL_TEXTURE_DATA, "abc1", TEXTURE_BC3_LINEAR},
        {QL_TEXTURE_COLOR, "nnn1", TEXTURE_RGBA8_SRGB},
        {QL_TEXTURE_DATA, "nnn1", TEXTURE_RGBA8_LINEAR},
        {QL_TEXTURE_NORMAL, "ab01", TEXTURE_BC5},
        {QL_TEXTURE_NORMAL, "abc1", TEXTURE_RGBA8_LINEAR}, // These normals point into the surface.
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        asset_texture texture = build(256, 256, cases[i].kind, cases[i].channels);
        assert_int_equal(texture.format, cases[i].format);
        texture_free(&texture);
    }
}

TEST(small_textures_stay_plain)
{
    asset_texture texture = build(255, 256, QL_TEXTURE_COLOR, "abc1");
    assert_int_equal(texture.format, TEXTURE_RGBA8_SRGB);
    texture_free(&texture);
}

TEST(odd_sizes_take_whole_blocks)
{
    // The mips are 301 x 222, 150 x 111, 75 x 55, 37 x 27, 18 x 13, 9 x 6, 4 x 3, 2 x 1 and 1 x 1.
    asset_texture texture = build(301, 222, QL_TEXTURE_COLOR, "abc1");
    assert_int_equal(texture.size, 8 * (76 * 56 + 38 * 28 + 19 * 14 + 10 * 7 + 5 * 4 + 3 * 2 + 3));
    texture_free(&texture);
}

TEST(alpha_keeps_its_side_of_any_cutoff)
{
    for (uint32_t trial = 0; trial < 5000; trial++) {
        uint32_t cutoff = 1 + trial % 255;
        texel_block block = {0};
        float spread = 255 * test_random();
        for (int i = 0; i < BLOCK_TEXELS; i++) {
            float alpha = (float)cutoff + spread * (test_random() - 0.5f);
            block.texels[i][3] = (uint8_t)CLAMP(alpha, 0, 255);
        }

        uint8_t bytes[16];
        block_encode(TEXTURE_BC3_SRGB, &block, cutoff, bytes);
        texel_block decoded = block_decode(TEXTURE_BC3_SRGB, bytes);
        for (int i = 0; i < BLOCK_TEXELS; i++) {
            assert_int_equal(decoded.texels[i][3] >= cutoff, block.texels[i][3] >= cutoff);
            assert_near(decoded.texels[i][3], block.texels[i][3], spread / 7 + 3);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_format_follows_use_and_content),
        cmocka_unit_test(small_textures_stay_plain),
        cmocka_unit_test(odd_sizes_take_whole_blocks),
        cmocka_unit_test(alpha_keeps_its_side_of_any_cutoff),
    };
    return RUN_TESTS(tests);
}
