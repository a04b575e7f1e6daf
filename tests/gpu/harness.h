// One validated renderer for all tests, a fresh world for each, and measurements that are printed beside their limits.
#pragma once

#include <qianli/qianli.h>

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

void harness_register(const char *name, CMUnitTestFunction run);

// Defines a test, which fails if the renderer logs an error that it does not claim.
#define TEST(name)                                                 \
    static void name(void **);                                     \
    __attribute__((constructor)) static void register_##name(void) \
    {                                                              \
        harness_register(#name, name);                             \
    }                                                              \
    static void name(__attribute__((unused)) void **state)

extern ql_renderer *renderer;

// Starts with a black sky, no sun, no bloom, no indirect light, and stills of one sample at each pixel's centre.
extern ql_world *world;

// A log that counts errors against the test.
void log_message(void *user, ql_log_level level, const char *message);

// Another validated renderer, for the test to destroy.
ql_renderer *start_renderer(ql_renderer_desc desc);

// Puts a new world in `world`. The old one lives to the end of the test.
void start_world(void);

// Zeroed memory that lives to the end of the test.
void *scratch(size_t count, size_t size);

// Sets a key of the world to a value given as to printf.
__attribute__((format(printf, 2, 3))) void set(const char *key, const char *format, ...);

// The larger of `worst` and the size of `error`. A NaN sticks.
double worse(double worst, double error);

void expect_at_most(const char *what, double measured, double limit);
void expect_at_least(const char *what, double measured, double limit);
void expect_success(bool succeeded, const ql_error *error);

// Claims the one fault that the renderer has logged and kept, whose message must hold `words`.
void expect_fault(const char *words);

// Claims the one error that has been logged and not kept.
void expect_logged_error(void);

// From -1 to 1, in the same order in each test.
double random_signed(void);

// What the library itself has allocated, in every renderer.
double library_heap_mb(void);

// Orders doubles for qsort.
int compare_numbers(const void *first, const void *second);
