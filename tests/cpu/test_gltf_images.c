// WebP and KTX2, and the choice among a texture's images.
#include "asset/block.h"
#include "gltf_file.h"

#include <spng.h>
#include <webp/encode.h>
#include <zlib.h>
#include <zstd.h>

#define WEBP "textures/0/extensions/EXT_texture_webp/source"
#define BASIS "textures/0/extensions/KHR_texture_basisu/source"

typedef struct ktx_source {
    uint32_t format, width, height, scheme;
    const void *data;
    size_t size;
    const char *key, *value;
} ktx_source;

static byte_buffer make_ktx(ktx_source source)
{
    enum {
        NOTES_AT = 104,
        MIP_AT = 160
    };
    uLongf size = source.size + 100;
    uint8_t *file = test_allocate(MIP_AT + size, 1);
    if (source.scheme == 2)
        size = ZSTD_compress(file + MIP_AT, size, source.data, source.size, 1);
    else if (source.scheme == 3)
        compress(file + MIP_AT, &size, source.data, source.size);
    else
        memcpy(file + MIP_AT, source.data, size = source.size);

    uint32_t note = source.key ? sprintf((char *)file + NOTES_AT + 4, "%s%c%s", source.key, 0, source.value) + 1 : 0;
    const uint32_t words[] = {0x58544bab,
                              0xbb303220,
                              0x0a1a0a0d,
                              source.format,
                              1,
                              source.width,
                              source.height,
                              0,
                              0,
                              1,
                              1,
                              source.scheme,
                              0,
                              0,
                              NOTES_AT,
                              note + 4,
                              0,
                              0,
                              0,
                              0,
                              MIP_AT,
                              0,
                              size,
                              0,
                              source.size,
                              0,
                              note};
    memcpy(file, words, sizeof words);
    return (byte_buffer){file, MIP_AT + size};
}

static byte_buffer make_webp(bool is_lossless)
{
    uint8_t texels[5 * 3][4];
    for (size_t i = 0; i < COUNT_OF(texels); i++)
        memcpy(texels[i], (uint8_t[]){200, 100, 50, 128}, 4);

    uint8_t *encoded;
    size_t size = is_lossless ? WebPEncodeLosslessRGBA(*texels, 5, 3, 20, &encoded)
                              : WebPEncodeRGBA(*texels, 5, 3, 20, 95, &encoded);
    byte_buffer file = {memcpy(test_allocate(size, 1), encoded, size), size};
    WebPFree(encoded);
    return file;
}

static void begin_textured(byte_buffer image)
{
    file_begin();
    file_set("materials/0/pbrMetallicRoughness/baseColorTexture/index", "%u", file_add_texture(image));
}

static void check_texel(size_t index, uint32_t rgba, int tolerance)
{
    const uint8_t *texel = import_file()->textures[0].data + 4 * index;
    for (uint32_t i = 0; i < 4; i++)
        assert_near(texel[i], rgba >> (24 - 8 * i) & 255U, tolerance);
}

static void check_ktx(ktx_source source, size_t index, uint32_t rgba)
{
    begin_textured(make_ktx(source));
    check_texel(index, rgba, 0);
}

TEST(webp_comes_before_its_fallback_unless_it_is_missing)
{
    for (int is_lossless = 0; is_lossless < 2; is_lossless++) {
        begin_textured(test_png(1, 1, SPNG_COLOR_TYPE_GRAYSCALE, 8, (uint8_t[]){70}));
        file_set("extensionsRequired", "['EXT_texture_webp']");
        file_set(WEBP, "%u", file_add_texture(make_webp(is_lossless)));
        check_texel(14, 0xc8643280, is_lossless ? 0 : 3);
    }
    file_set("images/1", "{'uri':'absent.webp'}");
    check_texel(0, 0x464646ff, 0);
    assert_int_equal(import_file()->info.warning_count, 0);
}

TEST(ktx_texels_come_in_each_order_and_deflation)
{
    const uint8_t bytes[] = {1, 2, 3, 4, 5, 6, 7, 8};
    const uint32_t cases[][2] = {{9, 0x020000ff},  {22, 0x030400ff}, {29, 0x040506ff}, {30, 0x060504ff},
                                 {43, 0x05060708}, {44, 0x07060508}, {70, 0x040000ff}, {77, 0x060800ff}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        check_ktx((ktx_source){cases[i][0], 2, 1, 0, bytes, 8}, 1, cases[i][1]);
    check_ktx((ktx_source){91, 1, 1, 2, bytes, 8}, 0, 0x02040608);
    check_ktx((ktx_source){37, 2, 1, 3, bytes, 8}, 1, 0x05060708);
    check_ktx((ktx_source){16, 2, 1, 0, bytes, 8, "KTXswizzle", "rrrg"}, 0, 0x01010102);
    check_ktx((ktx_source){37, 1, 2, 0, bytes, 8, "KTXorientation", "ru"}, 0, 0x05060708);
}

TEST(ktx_blocks_are_decoded_at_odd_sizes)
{
    // Blue and red ends, with the texels of the first row at each of the four levels.
    const uint8_t rising[] = {0x1f, 0, 0, 0xf8, 0xe4, 0, 0, 0};
    const uint8_t two[] = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0xf8, 0x1f, 0, 0x02, 0, 0, 0};
    const uint8_t with_alpha[] = {0x40, 0x09, 0, 0, 0, 0, 0, 0, 0x1f, 0, 0, 0xf8, 0xe4, 0, 0, 0};
    const uint8_t channels[] = {0x7f, 0x81, 0x08, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0};
    check_ktx((ktx_source){133, 4, 1, 0, rising, 8}, 2, 0x7f007fff);
    check_ktx((ktx_source){134, 4, 1, 0, rising, 8}, 3, 0);
    check_ktx((ktx_source){131, 4, 1, 0, rising, 8}, 3, 0x000000ff);
    check_ktx((ktx_source){132, 5, 3, 2, two, 16}, 4, 0xaa0055ff);
    check_ktx((ktx_source){136, 3, 3, 0, with_alpha, 16}, 2, 0x5500aa99);
    check_ktx((ktx_source){138, 3, 3, 0, with_alpha, 16}, 2, 0x5500aa40);
    check_ktx((ktx_source){139, 2, 2, 0, channels, 8}, 1, 0x810000ff);
    check_ktx((ktx_source){142, 2, 2, 0, channels, 16}, 0, 0xff8000ff);
    check_ktx((ktx_source){146, 1, 1, 0, "\xc0\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff", 16}, 0,
              0xffffffff);
}

// The checksum is of what Pillow 9.4's decoder gives for the same blocks, which have every mode and partition.
TEST(bc7_agrees_with_another_decoder)
{
    static texel_block decoded[1 << 13];
    for (uint64_t i = 0; i < COUNT_OF(decoded); i++) {
        uint64_t words[] = {(i * 0x9e3779b97f4a7c15U) << 16U | (2 * (i / 8 % 256) + 1) << (i % 8),
                            i * i * 0xc2b2ae3d27d4eb4fU};
        decoded[i] = block_decode_bc7((const uint8_t *)words);
    }
    assert_int_equal(crc32(0, (const uint8_t *)decoded, sizeof decoded), 0x7791f82b);
}

TEST(a_normal_map_with_two_channels_gets_its_third)
{
    file_begin();
    file_set("materials/0/normalTexture/index", "%u",
             file_add_texture(make_ktx((ktx_source){16, 1, 1, 0, "\xcc\x80", 2})));
    check_texel(0, 0xcc80e5ff, 1);
}

TEST(basis_takes_its_fallback_or_names_the_command)
{
    begin_textured(test_png(1, 1, SPNG_COLOR_TYPE_GRAYSCALE, 8, (uint8_t[]){70}));
    file_set(BASIS, "%u", file_add_texture(make_ktx((ktx_source){0, 4, 4, 1, "", 1})));
    check_texel(0, 0x464646ff, 0);

    file_set("textures/0/source", "null");
    check_warned(import_file(), "ktxdecompress");
    file_set("extensionsRequired", "['KHR_texture_basisu']");
    check_file_refused(QL_ERROR_UNSUPPORTED, "`npx @gltf-transform/cli ktxdecompress IN.glb OUT.glb`");

    file_set(BASIS, "%u", file_add_texture(make_ktx((ktx_source){37, 1, 1, 0, "\1\2\3\4", 4})));
    check_texel(0, 0x01020304, 0);
}

TEST(cut_and_oversized_images_are_refused)
{
    const byte_buffer files[] = {make_webp(true), make_ktx((ktx_source){37, 1, 1, 2, "\1\2\3\4", 4})};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        for (size_t size = 4; size + 2 < files[i].size; size += 3) {
            begin_textured((byte_buffer){files[i].data, size});
            check_file_refused(QL_ERROR_FORMAT, "damaged or cut off");
        }
    }
    begin_textured(make_ktx((ktx_source){37, 2, 2, 0, "\1\2\3\4", 4}));
    check_file_refused(QL_ERROR_FORMAT, "the KTX2 image is damaged");
    begin_textured(make_ktx((ktx_source){37, 100000, 100000, 0, "", 1}));
    check_file_refused(QL_ERROR_LIMIT, "100000 x 100000");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(webp_comes_before_its_fallback_unless_it_is_missing),
        cmocka_unit_test(ktx_texels_come_in_each_order_and_deflation),
        cmocka_unit_test(ktx_blocks_are_decoded_at_odd_sizes),
        cmocka_unit_test(bc7_agrees_with_another_decoder),
        cmocka_unit_test(a_normal_map_with_two_channels_gets_its_third),
        cmocka_unit_test(basis_takes_its_fallback_or_names_the_command),
        cmocka_unit_test(cut_and_oversized_images_are_refused),
    };
    return RUN_TESTS(tests);
}
