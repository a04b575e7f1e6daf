// Writes pictures and reads them back.
#include "asset/exr_shim.h"
#include "asset/picture_file.h"
#include "support.h"

static byte_span save(const ql_picture *picture, const char *name)
{
    assert_true(picture_file_write(picture, test_path(name), NULL));
    byte_buffer file = test_read(test_path(name));
    return (byte_span){file.data, file.size};
}

static void check_colors(const ql_picture *picture, const char *name, const uint8_t *expected, int tolerance)
{
    decoded_image image;
    assert_true(image_decode(save(picture, name), &image, NULL));
    assert_true(image.width == picture->width && image.height == picture->height);
    for (size_t i = 0; i < 4 * (size_t)image.width * image.height; i++)
        assert_near(image.pixels[i], expected[i], tolerance);
    free(image.pixels);
}

TEST(display_pictures_come_back)
{
    // Columns of strong colour, which chroma subsampling would blur.
    uint8_t bytes[9][17][4];
    for (int y = 0; y < 9; y++)
        for (int x = 0; x < 17; x++)
            memcpy(bytes[y][x], (uint8_t[]){x % 2 * 200, y * 25, 90, 255}, 4);
    ql_picture picture = {QL_AOV_DISPLAY, 17, 9, 4, .bytes = (uint8_t *)bytes};
    check_colors(&picture, "a.PNG", picture.bytes, 0);
    check_colors(&picture, "a.jpg", picture.bytes, 12);
}

TEST(data_is_shown_as_colours)
{
    check_colors(&(ql_picture){QL_AOV_DEPTH, 3, 1, 1, .values = (float[]){0, 2, 50}}, "a.png",
                 (uint8_t[]){0, 0, 0, 255, 255, 255, 255, 255, 38, 38, 38, 255}, 0);
    check_colors(&(ql_picture){QL_AOV_NORMAL, 2, 1, 3, .values = (float[]){0, 0, 0, 0, -1, 0}}, "a.png",
                 (uint8_t[]){0, 0, 0, 255, 128, 0, 128, 255}, 0);
    check_colors(&(ql_picture){QL_AOV_ALBEDO, 1, 1, 3, .values = (float[]){0.5f, 7, NAN}}, "a.png",
                 (uint8_t[]){188, 255, 0, 255}, 0);
    check_colors(&(ql_picture){QL_AOV_VELOCITY, 2, 1, 2, .values = (float[]){0, 0, 8, -8}}, "a.png",
                 (uint8_t[]){128, 128, 128, 255, 255, 0, 128, 255}, 0);
    check_colors(&(ql_picture){QL_AOV_ID, 3, 1, 1, .values = (float[]){0, 1, 2}}, "a.png",
                 (uint8_t[]){0, 0, 0, 255, 218, 188, 163, 255, 181, 121, 71, 255}, 1);
}

static void check_pfm(const ql_picture *picture, const char *header, const float *expected, size_t count)
{
    byte_span file = save(picture, "a.pfm");
    assert_int_equal(file.size, strlen(header) + count * sizeof(float));
    assert_memory_equal(file.data, header, strlen(header));
    assert_memory_equal(file.data + strlen(header), expected, count * sizeof(float));
}

TEST(pfm_rows_run_from_the_bottom)
{
    float values[] = {1, 2, 3, 4, 5, 6};
    check_pfm(&(ql_picture){QL_AOV_RADIANCE, 1, 2, 3, .values = values}, "PF\n1 2\n-1.0\n", (float[]){4, 5, 6, 1, 2, 3},
              6);
    check_pfm(&(ql_picture){QL_AOV_DEPTH, 2, 2, 1, .values = values}, "Pf\n2 2\n-1.0\n", (float[]){3, 4, 1, 2}, 4);
    check_pfm(&(ql_picture){QL_AOV_VELOCITY, 1, 2, 2, .values = values}, "PF\n1 2\n-1.0\n", (float[]){3, 4, 0, 1, 2, 0},
              6);
}

static void check_exr(const ql_picture *picture, const float expected[6])
{
    float_image image;
    assert_true(exr_decode(save(picture, "a.exr"), &image, NULL));
    assert_true(image.width == 1 && image.height == 2);
    assert_memory_equal(image.values, expected, sizeof(float[6]));
    free(image.values);
}

TEST(exr_keeps_every_bit)
{
    float values[] = {16777215, -0.1f, 1.6e9f, 1e-20f, 5, 6};
    check_exr(&(ql_picture){QL_AOV_RADIANCE, 1, 2, 3, .values = values}, values);
    check_exr(&(ql_picture){QL_AOV_ID, 1, 2, 1, .values = values},
              (float[]){16777215, 16777215, 16777215, -0.1f, -0.1f, -0.1f});
    check_exr(&(ql_picture){QL_AOV_VELOCITY, 1, 2, 2, .values = values},
              (float[]){16777215, -0.1f, 0, 1.6e9f, 1e-20f, 0});
}

static void check_refused(ql_aov aov, const char *name, ql_status status)
{
    ql_error error;
    ql_picture picture = {aov, 1, 1, 3, (uint8_t[4]){0}, (float[3]){0}};
    assert_false(picture_file_write(&picture, test_path(name), &error));
    assert_int_equal(error.status, status);
    assert_contains(error.message, test_path(name));
    assert_false(path_resolve(test_path(name), (char[PATH_BYTES]){0}));
}

TEST(a_wrong_name_leaves_no_file)
{
    check_refused(QL_AOV_DISPLAY, "b.exr", QL_ERROR_ARGUMENT);
    check_refused(QL_AOV_RADIANCE, "b.png", QL_ERROR_ARGUMENT);
    check_refused(QL_AOV_DISPLAY, "b.bmp", QL_ERROR_ARGUMENT);
    check_refused(QL_AOV_DISPLAY, "absent/b.png", QL_ERROR_FILE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(display_pictures_come_back),   cmocka_unit_test(data_is_shown_as_colours),
        cmocka_unit_test(pfm_rows_run_from_the_bottom), cmocka_unit_test(exr_keeps_every_bit),
        cmocka_unit_test(a_wrong_name_leaves_no_file),
    };
    return RUN_TESTS(tests);
}
