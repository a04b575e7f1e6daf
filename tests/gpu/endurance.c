// Memory over a long life, and renderers side by side.
#include "everything.h"

#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    LAPS = 10
};

static double heap_mb(void)
{
    struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd) / (1 << 20);
}

// Drawing is slow on the CPU driver, so only some of the worlds are drawn.
static void live_rounds(one_of_each *things, int count, int rounds_per_drawn_world)
{
    for (int round = 0; round < count; round++) {
        make_one_of_each(things);
        if (round % rounds_per_drawn_world == 0)
            assert_true(ql_renderer_draw(things->renderer, NULL));
        destroy_one_of_each(things, round / rounds_per_drawn_world % 2 == 0);
        assert_true(ql_renderer_draw(things->renderer, NULL));
    }

    // The figures are those of a frame, and count what the frames before it still used.
    for (int frame = 0; frame < 3; frame++)
        assert_true(ql_renderer_draw(things->renderer, NULL) && ql_renderer_wait(things->renderer, NULL));
    assert_true(ql_renderer_check(things->renderer, NULL));
}

// With no validation, whose layers keep memory of their own. So does the CPU driver: it holds on to a block of 1 MB, or
// some of 64 KB, from a moment that its threads' timing picks. So the whole process is judged by its median lap, in
// which a leak shows and a lone step does not; and the library's own blocks, which include what grows by doubling, are
// counted exactly.
TEST(endurance_keeps_memory_flat_as_everything_is_made_and_destroyed_ten_thousand_times)
{
    ql_renderer *own = ql_renderer_create(&(ql_renderer_desc){.cache_directory = TEST_CACHE}, NULL);
    one_of_each things = start_one_of_each(own);
    live_rounds(&things, 400, 100);
    double cpu_mb = library_heap_mb();
    double gpu_mb = ql_renderer_stats(own).gpu_memory_mb;

    double laps_mb[LAPS];
    for (int lap = 0; lap < LAPS; lap++) {
        double before_mb = heap_mb();
        live_rounds(&things, 10000 / LAPS, 100);
        laps_mb[lap] = heap_mb() - before_mb;
    }
    qsort(laps_mb, LAPS, sizeof *laps_mb, compare_numbers);
    expect_at_most("growth of the library's heap, MB", library_heap_mb() - cpu_mb, 0.1);
    expect_at_most("steady growth of the whole process's, MB", LAPS * laps_mb[LAPS / 2], 0.1);
    expect_at_most("growth on the GPU, MB", ql_renderer_stats(own).gpu_memory_mb - gpu_mb, 0);
    expect_at_most("models, MB", ql_renderer_model_memory(own).used_mb, 0);
    ql_renderer_destroy(own);
}

typedef struct painter {
    ql_renderer *renderer;
    const char *sky_color;
    ql_picture picture;
} painter;

static void *paint(void *context)
{
    painter *own = context;
    ql_world *place = ql_world_create(own->renderer, NULL);
    ql_world_set(place, "sky.mode", "color", NULL);
    ql_world_set(place, "sky.color", own->sky_color, NULL);
    ql_view *view = ql_view_create(place, &(ql_view_desc){.width = 16, .height = 16});
    for (int frame = 0; frame < 20; frame++)
        ql_renderer_draw(own->renderer, NULL);
    ql_view_capture(view, QL_AOV_RADIANCE, &own->picture, NULL);
    ql_world_destroy(place);
    return NULL;
}

TEST(endurance_lets_two_renderers_draw_at_once_and_end_apart)
{
    painter first = {start_renderer((ql_renderer_desc){0}), "2,0,0"};
    painter second = {renderer, "0,0,3"};
    one_of_each things = start_one_of_each(first.renderer);
    make_one_of_each(&things);

    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, paint, &first), 0);
    paint(&second);
    pthread_join(thread, NULL);
    assert_float_equal(first.picture.values[0], 2, 0.01);
    assert_float_equal(second.picture.values[2], 3, 0.01);

    ql_object_create(world, &(ql_object_desc){.mesh = things.mesh});
    expect_fault("made elsewhere");
    ql_renderer_destroy(first.renderer);
    ql_picture_free(&second.picture);
    paint(&second);
    assert_float_equal(second.picture.values[2], 3, 0.01);
    ql_picture_free(&first.picture);
    ql_picture_free(&second.picture);
}
