// Drives a fuzz target without libFuzzer: `fuzz_NAME RUNS FILE...` reads each file, and then RUNS changed copies of
// them, the same ones every time. A run that stops leaves its input in the file fuzz_NAME.input.
#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_BYTES = 1 << 16,
    MOST_CHANGES = 3,
};

static uint64_t state = 1;

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, __attribute__((unused)) size_t most_size)
{
    static const uint8_t awkward_bytes[] = {0, 1, 0x7f, 0x80, 0xff, '-', '9', 'e', ' ', '\n', '"'};
    if (size == 0)
        return 0;

    size_t at = random_below(&state, size);
    size_t from = random_below(&state, size);
    uint32_t choice = random_below(&state, 8);
    if (choice == 0)
        return at;
    if (choice < 3)
        memmove(data + at, data + from, random_below(&state, size - (at > from ? at : from)) % 16);
    else if (choice < 6)
        data[at] = awkward_bytes[random_below(&state, sizeof awkward_bytes)];
    else
        data[at] ^= 1U << random_below(&state, 8);
    return size;
}

int main(int count, char **arguments)
{
    static uint8_t data[MOST_BYTES];
    char kept_path[4096];
    snprintf(kept_path, sizeof kept_path, "%s.input", arguments[0]);
    int seed_count = count - 2;
    if (seed_count < 1)
        return 2;

    long runs = seed_count + strtol(arguments[1], NULL, 10);
    for (long run = 0; run < runs; run++) {
        FILE *seed = fopen(arguments[2 + run % seed_count], "rb");
        if (!seed)
            return 2;
        size_t size = fread(data, 1, sizeof data, seed);
        fclose(seed);
        for (uint32_t left = run < seed_count ? 0 : 1 + random_below(&state, MOST_CHANGES); left > 0; left--)
            size = LLVMFuzzerCustomMutator(data, size, sizeof data, random_below(&state, UINT32_MAX));

        FILE *kept = fopen(kept_path, "wb");
        if (!kept)
            return 2;
        fwrite(data, 1, size, kept);
        fclose(kept);
        LLVMFuzzerTestOneInput(data, size);
    }
    printf("%ld inputs from %d seeds\n", runs, seed_count);
    return remove(kept_path);
}
