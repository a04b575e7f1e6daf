// What the CPU tests share: a scratch folder, a pool of threads, and a few assertions.
#pragma once

#include "base/array.h"
#include "base/jobs.h"
#include "base/maths.h"
#include "base/system.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

// Declares a test that has no use for cmocka's state.
#define TEST(name) static void name(void **state __attribute__((unused)))
#define RUN_TESTS(tests) cmocka_run_group_tests(tests, support_set_up, support_tear_down)

int support_set_up(void **state);
int support_tear_down(void **state);

jobs *test_pool(void);

// These last until the program ends. Files lie two folders deep, so a name may start with "../".
void *test_allocate(size_t count, size_t item_size);
const char *test_path(const char *name);
const char *test_write(const char *name, const void *data, size_t size);
byte_buffer test_read(const char *path);

// A path under shared/assets. Skips the test if there is no such file.
const char *shared_asset(const char *name);

// The samples are as PNG stores them, but that 16-bit ones are the machine's. A palette is 256 greys, the first clear.
byte_buffer test_png(uint32_t width, uint32_t height, uint8_t color_type, uint8_t bit_depth, const void *samples);

// From 0 up to 1, and the same in every run.
float test_random(void);

float half_to_float(uint16_t half);

#define assert_near(value, expected, tolerance) check_near(value, expected, tolerance, __FILE__, __LINE__)
#define assert_near3(value, x, y, z, tolerance) check_near3(value, (float3){{x, y, z}}, tolerance, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
void check_near(double value, double expected, double tolerance, const char *file, int line);
void check_near3(float3 value, float3 expected, double tolerance, const char *file, int line);
void check_contains(const char *text, const char *part, const char *file, int line);
