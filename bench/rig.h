// What the benchmarks of the C API share: a world and its view, common options, and the timing of frames.
#ifndef BENCH_RIG_H
#define BENCH_RIG_H

#include "cli/report.h"
#include "cli/timings.h"

#define RIG_FOV_DEGREES 60
#define RIG_OPTIONS "f:h:s:o:"
#define RIG_USAGE                                                   \
    "  -f FRAMES     Default 100\n"                                 \
    "  -h PIXELS     The picture's height, at 16:9. Default 1080\n" \
    "  -s KEY=VALUE  A setting\n"                                   \
    "  -o FILE       Saves the last frame\n"

typedef struct bench_rig {
    uint32_t height_px;
    const char *output_path;

    ql_renderer *renderer;
    ql_world *world;
    ql_view *view;
    frame_timings timings;
    double time_s;
    ql_error error;
} bench_rig;

bool rig_open(bench_rig *rig);

// Takes one of RIG_OPTIONS from getopt. Any other letter fails with `usage`.
bool rig_read_option(bench_rig *rig, int letter, const char *usage);

// About a metre in radius, and rough at every scale.
ql_mesh rig_boulder(bench_rig *rig, uint32_t triangles);

// A square kilometre round the origin.
void rig_add_ground(bench_rig *rig);

// Whether a camera that looks along -Z, and `pitch` radians down, sees any of a sphere.
bool rig_sees(ql_point eye, double pitch, ql_point centre, double radius_m);
void rig_aim(const bench_rig *rig, ql_point eye, double pitch);

double rig_clock_ms(void);

// Makes a new view and times its frames. `move` is called before each, and counts as CPU time. The passes of `section`
// are summed as one more.
bool rig_measure(bench_rig *rig, void (*move)(void *scene), void *scene, const char *section);
double rig_median(bench_rig *rig, uint32_t series);
void rig_print(bench_rig *rig, uint32_t in_view, uint32_t count);

// Saves the picture if all is `done`, frees everything, and returns the exit status.
int rig_close(bench_rig *rig, bool done);

#endif
