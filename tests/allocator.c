// A whole life of the library in the host's memory. It is a program by itself, since the hook must be the first call.
// Each block lies behind a mark, so one that is freed by the wrong side stops it; and starts dirty.
#include <qianli/qianli.h>

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char mark[16] = "host's own block";
static atomic_long live_blocks, all_blocks;

static char *start_of(void *memory)
{
    char *start = (char *)memory - sizeof mark;
    if (memcmp(start, mark, sizeof mark) != 0)
        abort();
    return start;
}

static void *resize(void *user, void *memory, size_t size)
{
    (void)user;
    live_blocks += !memory;
    all_blocks += !memory;
    char *start = realloc(memory ? start_of(memory) : NULL, sizeof mark + size);
    if (!start)
        abort();
    if (!memory)
        memset(start, 0x55, sizeof mark + size);
    return (char *)memcpy(start, mark, sizeof mark) + sizeof mark;
}

static void release(void *user, void *memory)
{
    (void)user;
    live_blocks--;
    free(start_of(memory));
}

static bool save_and_use(ql_world *world, ql_view *view, ql_aov aov, const char *path, ql_error *error)
{
    ql_picture picture = {0};
    bool done = ql_view_capture(view, aov, &picture, error) && ql_picture_save(&picture, path, error) &&
                ql_world_set(world, "sky.panorama", path, error);
    ql_picture_free(&picture);
    return done;
}

static long blocks_to_measure(ql_view *view, const char *text)
{
    long before = all_blocks;
    ql_overlay_measure(ql_view_overlay(view), text, NULL);
    return all_blocks - before;
}

static bool keeps_glyphs(ql_renderer *renderer)
{
    const char alphabet[] = "abcdefghijklmnopqrstuvwxyz";
    ql_view *view = ql_view_create(ql_world_create(renderer, NULL), &(ql_view_desc){.width = 1, .height = 1});
    long first = blocks_to_measure(view, alphabet);
    long again = blocks_to_measure(view, alphabet);
    printf("Text takes %ld blocks, and then %ld.\n", first, again);
    return first > (long)sizeof alphabet && again < (long)sizeof alphabet;
}

static bool live(ql_renderer *renderer, const char *model_path, ql_error *error)
{
    static const char hdr[] = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\x80\x80\x80\x81\x80\x80\x80\x81";
    FILE *file = fopen("allocator.hdr", "wb");
    if (!file || fputs(hdr, file) < 0 || fclose(file) != 0)
        return false;

    ql_model_info_free(ql_model_pack(model_path, "allocator.qlpack", NULL, error));
    ql_model model =
        ql_model_load_with(renderer, "allocator.qlpack", &(ql_load_desc){.background = true, .watch = true}, error);
    ql_world *world = ql_world_create(renderer, NULL);
    ql_view *view = ql_view_create(world, &(ql_view_desc){.width = 32, .height = 16, .camera.position.z = 4});
    ql_object_create(world, &(ql_object_desc){.model = model});
    ql_overlay_text(ql_view_overlay(view), "a", NULL);
    return ql_world_set(world, "still.samples", "1", error) && ql_model_wait(renderer, model, error) &&
           save_and_use(world, view, QL_AOV_DISPLAY, "allocator.png", error) &&
           save_and_use(world, view, QL_AOV_RADIANCE, "allocator.exr", error) &&
           ql_world_set(world, "sky.panorama", "allocator.hdr", error) && ql_view_pick(view, (ql_vec2){16, 8}, NULL) &&
           ql_renderer_check(renderer, error);
}

int main(int count, char **arguments)
{
    const ql_allocator own = {NULL, resize, release};
    ql_error error = {0};
    ql_renderer *renderer = count == 2 && ql_set_allocator(&own, &error) ? ql_renderer_create(NULL, &error) : NULL;
    bool has_lived = renderer && live(renderer, arguments[1], &error) && keeps_glyphs(renderer);
    ql_renderer_destroy(renderer);

    printf("%ld blocks, of which %ld are left. %s\n", (long)all_blocks, (long)live_blocks, error.message);
    return !has_lived || all_blocks == 0 || live_blocks != 0 || ql_set_allocator(&own, NULL);
}
