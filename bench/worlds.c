// Times a world file's load and save, and the CPU's part in streaming it. The view is paused, so nothing is drawn.
#include "rig.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    FLIGHT_FRAMES = 600,
    FRAME_US = 16667,
    SPEED_M_PER_S = 100,
    TELEPORT_M = 6000,
};

static int compare_times(const void *first, const void *second)
{
    return (*(const double *)first > *(const double *)second) - (*(const double *)first < *(const double *)second);
}

static double lap(const char *what, double start_ms)
{
    printf("%-40s%10.1f ms\n", what, rig_clock_ms() - start_ms);
    return rig_clock_ms();
}

// Takes as long as a frame would, since streaming paces itself by the clock. Returns the time in the call.
static double take_frame(bench_rig *rig, ql_point eye)
{
    rig_aim(rig, eye, 0);
    double start_ms = rig_clock_ms();
    ql_renderer_draw(rig->renderer, &rig->error);
    double taken_ms = rig_clock_ms() - start_ms;
    ql_renderer_wait(rig->renderer, &rig->error);
    usleep(taken_ms * 1000 < FRAME_US ? FRAME_US - (useconds_t)(taken_ms * 1000) : 0);
    return taken_ms;
}

static void fly(bench_rig *rig)
{
    static double times_ms[FLIGHT_FRAMES];
    double most_mb = 0;
    for (int frame = 0; frame < FLIGHT_FRAMES; frame++) {
        times_ms[frame] = take_frame(rig, (ql_point){0, 30, -1e-6 * FRAME_US * SPEED_M_PER_S * frame});
        double used_mb = ql_renderer_model_memory(rig->renderer).used_mb;
        most_mb = used_mb > most_mb ? used_mb : most_mb;
    }
    qsort(times_ms, FLIGHT_FRAMES, sizeof *times_ms, compare_times);
    printf("A frame at 100 m/s: median %.3f ms, 99%% %.3f ms, longest %.3f ms; at most %.1f MB\n",
           times_ms[FLIGHT_FRAMES / 2], times_ms[FLIGHT_FRAMES * 99 / 100], times_ms[FLIGHT_FRAMES - 1], most_mb);
}

static void teleport(bench_rig *rig)
{
    const ql_point eye = {TELEPORT_M, 30, 0};
    double longest_ms = 0;
    int frames = 0;
    int near_frames = 0;
    for (ql_region_event event; ql_world_next_region_event(rig->world, &event);)
        continue;

    do {
        double taken_ms = take_frame(rig, eye);
        longest_ms = taken_ms > longest_ms ? taken_ms : longest_ms;
        frames++;
        for (ql_region_event event; ql_world_next_region_event(rig->world, &event);)
            if (event.change == QL_REGION_LOADED && event.bounds.max.x > eye.x - 200 &&
                event.bounds.min.x < eye.x + 200 && event.bounds.max.z > -200 && event.bounds.min.z < 200)
                near_frames = frames;
    } while (rig->error.status == QL_OK && ql_renderer_is_streaming(rig->renderer));
    printf("A teleport of 6 km: %d frames for all within 200 m, %d for the rest; the longest %.3f ms\n", near_frames,
           frames, longest_ms);
}

static bool measure(bench_rig *rig, const char *path, const char *saved_path)
{
    double start_ms = rig_clock_ms();
    if (!ql_world_load(rig->world, path, NULL, &rig->error))
        return false;
    start_ms = lap("ql_world_load", start_ms);

    rig->view = ql_view_create(rig->world, &(ql_view_desc){1920, 1080, .camera.position.y = 30});
    ql_view_set_paused(rig->view, true);
    ql_renderer_finish_loading(rig->renderer);
    start_ms = lap("ql_renderer_finish_loading", start_ms);
    if (!ql_world_save(rig->world, saved_path, NULL, &rig->error))
        return false;
    lap("ql_world_save", start_ms);

    fly(rig);
    teleport(rig);
    return rig->error.status == QL_OK;
}

int main(int count, char **arguments)
{
    static bench_rig rig;
    if (count != 3) {
        fputs("Usage: bench_worlds FILE.world.json COPY.world.json\n", stderr);
        return 2;
    }
    return rig_close(&rig, rig_open(&rig) && measure(&rig, arguments[1], arguments[2]));
}
