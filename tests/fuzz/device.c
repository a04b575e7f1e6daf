// The renderer that worlds and colour tables are read into.
#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>

void fuzz_in_world(const uint8_t *data, size_t size, bool (*read)(ql_world *world, ql_error *error))
{
    static ql_renderer *renderer;
    ql_error error = {0};
    if (!renderer)
        renderer = ql_renderer_create(&(ql_renderer_desc){.cache_directory = "", .files = fuzz_files()}, &error);

    fuzz_offer(data, size);
    ql_world *world = renderer ? ql_world_create(renderer, NULL) : NULL;
    if (world && !read(world, &error))
        fuzz_check_refusal(&error);
    ql_world_destroy(world);

    // A frame frees what the world had on the device. Nothing that a file holds is the host's fault.
    if (!world || !ql_renderer_draw(renderer, &error) || !ql_renderer_check(renderer, &error)) {
        fprintf(stderr, "The renderer failed: %s\n", error.message);
        abort();
    }
}
