// Runs the tests whose names hold the first argument, or all of them.
#include "harness.h"

#include <malloc.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

ql_renderer *renderer;
ql_world *world;

static struct CMUnitTest tests[1024];
static size_t test_count;

static ql_world *worlds[64];
static size_t world_count;
static void *blocks[4096];
static size_t block_count;
static atomic_int logged_errors;
static uint64_t random_state;
static atomic_size_t library_bytes;

static void *resize_counted(__attribute__((unused)) void *user, void *memory, size_t size)
{
    size_t before = malloc_usable_size(memory);
    void *moved = realloc(memory, size);
    if (moved)
        library_bytes += malloc_usable_size(moved) - before;
    return moved;
}

static void release_counted(__attribute__((unused)) void *user, void *memory)
{
    library_bytes -= malloc_usable_size(memory);
    free(memory);
}

double library_heap_mb(void)
{
    return (double)library_bytes / (1 << 20);
}

int compare_numbers(const void *first, const void *second)
{
    return (*(const double *)first > *(const double *)second) - (*(const double *)first < *(const double *)second);
}

void log_message(__attribute__((unused)) void *user, ql_log_level level, const char *message)
{
    if (level == QL_LOG_ERROR) {
        logged_errors++;
        printf("    logged: %s\n", message);
    }
}

ql_renderer *start_renderer(ql_renderer_desc desc)
{
    desc.cache_directory = TEST_CACHE;
    desc.files.root = TEST_FILES;
    desc.log = log_message;
    desc.validate = true;
    ql_error error = {0};
    ql_renderer *started = ql_renderer_create(&desc, &error);
    expect_success(started != NULL, &error);
    return started;
}

void start_world(void)
{
    assert_true(world_count < COUNT_OF(worlds));
    world = worlds[world_count++] = ql_world_create(renderer, NULL);
    set("sky.mode", "color");
    set("sky.color", "0,0,0");
    set("still.samples", "1");
    set("bloom.strength", "0");
    set("gi.mode", "off");
    set("ao.enabled", "false");
    set("reflections.mode", "off");
    set("probes.mode", "off");
    set("raster.split_px", "8"); // Both rasterisers draw, whatever the device's own best split is.
}

static int set_up(__attribute__((unused)) void **state)
{
    random_state = 1;
    start_world();
    return 0;
}

static int tear_down(__attribute__((unused)) void **state)
{
    bool is_clean = ql_renderer_wait(renderer, NULL);
    while (world_count > 0)
        ql_world_destroy(worlds[--world_count]);
    while (block_count > 0)
        free(blocks[--block_count]);

    is_clean &= ql_renderer_check(renderer, NULL);
    return atomic_exchange(&logged_errors, 0) == 0 && is_clean ? 0 : -1;
}

void harness_register(const char *name, CMUnitTestFunction run)
{
    assert_true(test_count < COUNT_OF(tests));
    tests[test_count++] = (struct CMUnitTest){name, run, set_up, tear_down, NULL};
}

void *scratch(size_t count, size_t size)
{
    assert_true(block_count < COUNT_OF(blocks));
    void *block = calloc(count, size);
    assert_non_null(block);
    blocks[block_count++] = block;
    return block;
}

void set(const char *key, const char *format, ...)
{
    char value[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);

    ql_error error = {0};
    expect_success(ql_world_set(world, key, value, &error), &error);
}

double worse(double worst, double error)
{
    return isnan(error) || fabs(error) > worst ? fabs(error) : worst;
}

void expect_at_most(const char *what, double measured, double limit)
{
    printf("    %s: %.3g (at most %.3g)\n", what, measured, limit);
    assert_true(measured <= limit);
}

void expect_at_least(const char *what, double measured, double limit)
{
    printf("    %s: %.3g (at least %.3g)\n", what, measured, limit);
    assert_true(measured >= limit);
}

void expect_success(bool succeeded, const ql_error *error)
{
    if (!succeeded)
        fail_msg("%s", error->message);
}

void expect_fault(const char *words)
{
    ql_error error = {0};
    assert_false(ql_renderer_check(renderer, &error));
    assert_non_null(strstr(error.message, words));
    expect_logged_error();
}

void expect_logged_error(void)
{
    assert_int_equal(atomic_exchange(&logged_errors, 0), 1);
}

double random_signed(void)
{
    random_state = random_state * 6364136223846793005U + 1442695040888963407U; // Knuth's MMIX generator.
    return ldexp((double)(random_state >> 11U), -52) - 1;
}

int main(int argc, char **argv)
{
    // A share is a run of neighbours, since those have shaders in common.
    size_t share = argc > 2 ? strtoul(argv[1], NULL, 10) : 0;
    size_t shares = argc > 2 ? strtoul(argv[2], NULL, 10) : 1;
    if (shares == 0) {
        fputs("usage: test_gpu [PART_OF_A_NAME | SHARE SHARES]\n", stderr);
        return 2;
    }

    size_t chosen = 0;
    for (size_t i = 0; i < test_count; i++)
        if (argc == 2 ? strstr(tests[i].name, argv[1]) != NULL : i * shares / test_count == share)
            tests[chosen++] = tests[i];

    // Tests write their own files here too, perhaps before the renderer has cached anything.
    mkdir(TEST_CACHE_PARENT, S_IRWXU);
    mkdir(TEST_CACHE, S_IRWXU);

    // Textures are compressed as they would be on a GPU, and worlds that are saved elsewhere refer to the tests' files.
    const ql_renderer_desc desc = {.cache_directory = TEST_CACHE,
                                   .log = log_message,
                                   .validate = true,
                                   .texture_compression = QL_COMPRESSION_ON,
                                   .files.root = TEST_FILES};
    ql_error error = {.message = "no test has such a name"};
    if (chosen > 0 && ql_set_allocator(&(ql_allocator){NULL, resize_counted, release_counted}, &error))
        renderer = ql_renderer_create(&desc, &error);
    if (!renderer) {
        fprintf(stderr, "test_gpu: %s\n", error.message);
        return 1;
    }

    setvbuf(stdout, NULL, _IOLBF, 0);
    printf("Drawing on %s\n", ql_renderer_device(renderer)->name);
    int failures = _cmocka_run_group_tests("gpu", tests, chosen, NULL, NULL);
    ql_renderer_destroy(renderer);
    return failures > 0 || logged_errors > 0;
}
