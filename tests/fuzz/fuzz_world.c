// The reader of world files.
#include "fuzz.h"

static bool read_world(ql_world *world, ql_error *error)
{
    return ql_world_load(world, "input.world.json", NULL, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_in_world(data, size, read_world);
    return 0;
}
