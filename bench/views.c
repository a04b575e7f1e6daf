// Times many small stills of a model through the C API: colour and depth, from places all over its inside.
#include "rig.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MOST_VIEWS = 4096,
    UNTIMED_CAPTURES = 2,
};

static const char usage[] = "usage: bench_views [OPTIONS] MODEL\n"
                            "  -n COUNT      Views in a capture. Default 256\n"
                            "  -f COUNT      Captures. Default 20\n"
                            "  -h PIXELS     Each picture's side. Default 128\n"
                            "  -s KEY=VALUE  A setting. The preset is low\n";

static double between(double least, double most, double share)
{
    return least + (most - least) * share;
}

// Each number has another place in the middle half of the bounds, and another heading.
static void aim(ql_view *view, const ql_bounds *bounds, uint32_t number)
{
    ql_point eye = {between(bounds->min.x, bounds->max.x, 0.25 + fmod(number * 0.819173, 1) / 2),
                    between(bounds->min.y, bounds->max.y, 0.5),
                    between(bounds->min.z, bounds->max.z, 0.25 + fmod(number * 0.671044, 1) / 2)};
    double heading = 2 * M_PI * number * 0.549700;
    ql_view_look_at(view, eye, (ql_point){eye.x + cos(heading), eye.y - 0.2, eye.z + sin(heading)});
    ql_view_cut(view);
}

static bool measure(bench_rig *rig, uint32_t count)
{
    static ql_view *views[MOST_VIEWS];
    static ql_picture pictures[2 * MOST_VIEWS];
    for (uint32_t i = 0; i < count; i++)
        views[i] = ql_view_create(rig->world, &(ql_view_desc){.width = rig->height_px, .height = rig->height_px});

    const ql_aov aovs[] = {QL_AOV_DISPLAY, QL_AOV_DEPTH};
    const ql_bounds bounds = ql_world_bounds(rig->world);
    double started_ms = 0;
    for (uint32_t capture = 0; capture < UNTIMED_CAPTURES + rig->timings.frame_capacity; capture++) {
        if (capture == UNTIMED_CAPTURES)
            started_ms = rig_clock_ms();
        for (uint32_t i = 0; i < count; i++)
            aim(views[i], &bounds, capture * count + i);
        if (!ql_views_capture_aovs(views, count, aovs, 2, pictures, &rig->error))
            return false;
        for (uint32_t i = 0; i < 2 * count; i++)
            ql_picture_free(&pictures[i]);
    }
    printf("%.0f views a second\n", 1000.0 * count * rig->timings.frame_capacity / (rig_clock_ms() - started_ms));
    return true;
}

int main(int argc, char **argv)
{
    bench_rig rig;
    double count = 256;
    bool done = rig_open(&rig) && ql_world_set(rig.world, "preset", "low", &rig.error);
    rig.height_px = 128;
    rig.timings.frame_capacity = 20;
    for (int letter; done && (letter = getopt(argc, argv, "n:f:h:s:")) != -1;) {
        if (letter == 'n')
            count = fmin(fmax(strtod(optarg, NULL), 1), MOST_VIEWS);
        else
            done = rig_read_option(&rig, letter, usage);
    }
    if (done && optind + 1 != argc)
        done = WRONG_USAGE(&rig.error, "%s", usage);

    ql_model model = done ? ql_model_load(rig.renderer, argv[optind], &rig.error) : (ql_model){0};
    if (model.id)
        ql_object_create(rig.world, &(ql_object_desc){.model = model});
    return rig_close(&rig, model.id && measure(&rig, (uint32_t)count));
}
