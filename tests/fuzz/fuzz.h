// What the fuzz targets share. Each is libFuzzer's entry point, which seeded.c can also drive.
#pragma once

#include <qianli/qianli.h>

// Stops the program if the reader breaks a promise.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// Changes JSON as JSON, also inside a GLB file, and other data as bytes. Returns the new size.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most_size, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most_size);

// Below `count`, or 0 if that is. It advances the state.
uint32_t random_below(uint64_t *state, size_t count);

// Hooks that give the input for a name that starts with "input", and a small sound file for some other endings.
ql_files fuzz_files(void);
void fuzz_offer(const uint8_t *data, size_t size);

// A refusal must name the input, give a cause other than want of memory, and hold no control characters.
void fuzz_check_refusal(const ql_error *error);

// Offers the input, and hands `read` a new world of a renderer that lasts until the program ends.
void fuzz_in_world(const uint8_t *data, size_t size, bool (*read)(ql_world *world, ql_error *error));
