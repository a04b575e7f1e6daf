// The reader of .cube tables.
#include "fuzz.h"

static bool read_table(ql_world *world, ql_error *error)
{
    return ql_world_set(world, "film.lut", "input.cube", error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_in_world(data, size, read_table);
    return 0;
}
