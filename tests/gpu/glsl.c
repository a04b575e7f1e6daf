// Makes users' shaders, and waits for them.
#include "glsl.h"

#include "shot.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

ql_shader make_shader(const char *text)
{
    ql_error error = {0};
    ql_shader shader = ql_shader_create(renderer, &(ql_shader_desc){.text = text}, &error);
    expect_success(shader.id != 0, &error);
    return shader;
}

const char *write_shader_file(const char *name, const char *text)
{
    const size_t most_bytes = 4096;
    char *path = scratch(most_bytes, 1);
    mkdir(TEST_CACHE "-shaders", S_IRWXU);
    snprintf(path, most_bytes, TEST_CACHE "-shaders/%s", name);

    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
    return path;
}

void draw_until_complete(void)
{
    const uint32_t most_frames = 10000;
    draw_frames(1);
    for (uint32_t frame = 1; !ql_renderer_stats(renderer).complete; frame++) {
        assert_true(frame < most_frames);
        usleep(20000); // Leaves the cores to the compilers.
        draw_frames(1);
    }
}
