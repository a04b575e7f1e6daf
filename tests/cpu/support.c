#include "support.h"

#include "base/arena.h"

#include <ftw.h>
#include <spng.h>

static char folder[PATH_BYTES];
static arena memory;
static jobs *pool;

int support_set_up(void **state)
{
    (void)state;
    const char *temporary = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/qianli-test-XXXXXX", temporary ? temporary : "/tmp");
    pool = jobs_create();
    return pool && mkdtemp(folder) && folder_make(test_path(""), 0700) ? 0 : -1;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status;
    (void)type;
    (void)walk;
    return remove(path);
}

int support_tear_down(void **state)
{
    (void)state;
    jobs_destroy(pool);
    arena_free(&memory);
    return nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

jobs *test_pool(void)
{
    return pool;
}

void *test_allocate(size_t count, size_t item_size)
{
    void *items = arena_allocate(&memory, count, item_size);
    if (!items)
        abort();
    return items;
}

static const char *join(const char *first, const char *middle, const char *last)
{
    size_t size = strlen(first) + strlen(middle) + strlen(last) + 1;
    char *path = test_allocate(size, 1);
    snprintf(path, size, "%s%s%s", first, middle, last);
    return path;
}

const char *test_path(const char *name)
{
    return join(folder, "/project/scenes/", name);
}

const char *test_write(const char *name, const void *data, size_t size)
{
    const char *path = test_path(name);
    assert_true(file_write(path, data, size, NULL));
    return path;
}

static byte_buffer keep(byte_buffer bytes)
{
    byte_buffer kept = {memcpy(test_allocate(bytes.size + 1, 1), bytes.data, bytes.size), bytes.size};
    free(bytes.data);
    return kept;
}

byte_buffer test_read(const char *path)
{
    byte_buffer contents;
    assert_true(file_read(path, SIZE_MAX, &contents, NULL));
    return keep(contents);
}

const char *shared_asset(const char *name)
{
    const char *path = join(QIANLI_ROOT, "/../shared/assets/", name);
    char resolved[PATH_BYTES];
    if (!path_resolve(path, resolved))
        skip();
    return path;
}

byte_buffer test_png(uint32_t width, uint32_t height, uint8_t color_type, uint8_t bit_depth, const void *samples)
{
    spng_ctx *png = spng_ctx_new(SPNG_CTX_ENCODER);
    spng_set_option(png, SPNG_ENCODE_TO_BUFFER, 1);
    struct spng_ihdr header = {.width = width, .height = height, .bit_depth = bit_depth, .color_type = color_type};
    assert_int_equal(spng_set_ihdr(png, &header), 0);

    if (color_type == SPNG_COLOR_TYPE_INDEXED) {
        struct spng_plte palette = {.n_entries = 256};
        for (int i = 0; i < 256; i++)
            palette.entries[i] = (struct spng_plte_entry){i, i, i, 0};
        assert_int_equal(spng_set_plte(png, &palette), 0);
        assert_int_equal(spng_set_trns(png, &(struct spng_trns){.n_type3_entries = 1}), 0);
    }

    const size_t channels[] = {1, 0, 3, 1, 2, 0, 4};
    size_t size = channels[color_type] * width * height * bit_depth / 8;
    int result = spng_encode_image(png, samples, size, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
    assert_int_equal(result, 0);

    byte_buffer file;
    file.data = spng_get_png_buffer(png, &file.size, &result);
    spng_ctx_free(png);
    return keep(file);
}

float test_random(void)
{
    static uint32_t state = 1;
    state = state * 1664525u + 1013904223u;
    return (float)(state >> 8u) / (1u << 24u);
}

float half_to_float(uint16_t half)
{
    int exponent = half >> 10 & 31;
    float fraction = (float)(half & 1023) / 1024;
    float magnitude = exponent == 0 ? ldexpf(fraction, -14) : ldexpf(1 + fraction, exponent - 15);
    return (half >> 15 ? -1.0f : 1.0f) * (exponent == 31 ? INFINITY : magnitude);
}

void check_near(double value, double expected, double tolerance, const char *file, int line)
{
    if (!(fabs(value - expected) <= tolerance)) {
        print_error("%.9g is not within %g of %.9g\n", value, tolerance, expected);
        _fail(file, line);
    }
}

void check_near3(float3 value, float3 expected, double tolerance, const char *file, int line)
{
    for (int axis = 0; axis < 3; axis++)
        check_near(value.raw[axis], expected.raw[axis], tolerance, file, line);
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (!strstr(text, part)) {
        print_error("\"%s\" does not contain \"%s\"\n", text, part);
        _fail(file, line);
    }
}
