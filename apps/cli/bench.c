// qianli bench: draws real-time frames under a moving camera, waits for each, and reports percentiles.
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/report.h"
#include "cli/session.h"
#include "cli/timings.h"

#include <inttypes.h>
#include <math.h>

#include <time.h>

enum {
    LEAST_WARM_UP_FRAMES = 10,
    FRAMES_AFTER_LOAD = 10,
    REAL_TIME_WARM_UP_S = 20,
    LONGEST_WARM_UP_S = 300,
    MEDIAN = 50,
    WORST = 99,
};

// How long a player waits: for the first frame, and for a model that is loaded during play.
typedef struct wait_timings {
    double started_ms, first_frame_ms;
    double load_ms, longest_load_frame_ms;
    uint32_t load_frames, slow_load_frames; // Slow is over twice the median.
} wait_timings;

static const double sun_degrees_per_s = 6;

// A file's camera sways, so that it stays in the room that it was put in: sideways by this share of the scene's size,
// and round the vertical by this angle, back and forth.
static const double sway_share = 0.01;
static const double sway_degrees = 5;
static const double sway_period_s = 6;

static double clock_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static bool check_usage(const command_options *options, ql_error *error)
{
    if (options->output_path && picture_format_of(options->output_path) != FORMAT_DISPLAY)
        return WRONG_USAGE(error, "%s: bench saves its last frame as .png or .jpg.", options->output_path);
    if (options->turn_sun && !scene_is_demo(options->scene))
        return WRONG_USAGE(error, "--turn-sun works only in demo scenes.");
    return outputs_check(options, options->output_path, error);
}

static void sway_camera(render_session *session, double time_s)
{
    ql_bounds box = session->contents.bounds;
    double size_m = box.min.x <= box.max.x ? fmax(box.max.x - box.min.x, box.max.z - box.min.z) : 0;
    double phase = sin(2 * M_PI * time_s / sway_period_s);
    double step_m = phase * sway_share * size_m;

    // The step is along the camera's own +X: the first column of its rotation matrix.
    ql_camera camera = ql_view_camera(session->view);
    ql_quat turn = camera.rotation;
    camera.position.x += step_m * (1 - 2 * (turn.y * turn.y + turn.z * turn.z));
    camera.position.z += step_m * 2 * (turn.x * turn.z - turn.y * turn.w);
    camera.rotation = ql_quat_multiply(ql_quat_from_axis((ql_vec3){0, 1, 0}, (float)(phase * sway_degrees)), turn);
    ql_view_set_camera(session->view, &camera);
}

static bool draw_frame(render_session *session, double frame, ql_error *error)
{
    const command_options *options = session->options;
    double time_s = session_frame_time_s(session, options->first_frame + frame);
    session_seek(session, time_s);

    bool has_path = session->path.id && ql_camera_path_describe(session->world, session->path).key_count > 1;
    if (!(session->demo || has_path) || options->has_eye)
        sway_camera(session, time_s);
    if (options->turn_sun)
        demo_turn_sun(session->demo, session->world, session->demo_sun, time_s * sun_degrees_per_s);
    return ql_renderer_draw(session->renderer, error) && ql_renderer_wait(session->renderer, error);
}

// Repeats a frame until nothing is missing from it. Streaming does only so much in a frame, so on a slow device the
// later ones wait for their loads.
static bool draw_until_complete(render_session *session, double frame, ql_error *error)
{
    double start_ms = clock_ms();
    bool is_drawn = draw_frame(session, frame, error);
    while (is_drawn && !ql_renderer_stats(session->renderer).complete) {
        double waited_s = (clock_ms() - start_ms) / 1e3;
        if (waited_s > LONGEST_WARM_UP_S)
            return FAIL(error, QL_ERROR_DEVICE, "%s: frames were still incomplete after %d seconds of warming up.",
                        session->options->scene, LONGEST_WARM_UP_S);

        ql_renderer_set_offline(session->renderer, waited_s > REAL_TIME_WARM_UP_S);
        is_drawn = draw_frame(session, frame, error);
        ql_renderer_set_offline(session->renderer, false);
    }
    return is_drawn;
}

// Draws the frames that lead up to the first timed one.
static bool warm_up(render_session *session, wait_timings *waits, ql_error *error)
{
    if (!draw_until_complete(session, -LEAST_WARM_UP_FRAMES, error))
        return false;

    waits->first_frame_ms = clock_ms() - waits->started_ms;
    if (session->summary.paths)
        session->contents.bounds = ql_world_bounds(session->world);
    for (int frame = 1 - LEAST_WARM_UP_FRAMES; frame < -1; frame++)
        if (!draw_frame(session, frame, error))
            return false;
    return draw_until_complete(session, -1, error);
}

static bool measure(render_session *session, frame_timings *timings, ql_error *error)
{
    for (uint32_t frame = 0; frame < timings->frame_capacity; frame++) {
        double start_ms = clock_ms();
        if (!draw_frame(session, frame, error))
            return false;

        double wall_ms = clock_ms() - start_ms;
        ql_stats stats = ql_renderer_stats(session->renderer);
        if (!timings_add(timings, wall_ms, &stats, error))
            return false;
    }
    return session_check(session, error);
}

// The camera goes to and fro over the frames that were timed, so that the two sets of frames can be compared.
static bool measure_load(render_session *session, frame_timings *timings, wait_timings *waits, ql_error *error)
{
    const command_options *options = session->options;
    double slow_ms = 2 * timings_percentile(timings, SERIES_WALL_MS, MEDIAN);
    double start_ms = clock_ms();
    ql_model model =
        ql_model_load_with(session->renderer, options->late_model, &(ql_load_desc){.background = true}, error);
    ql_object_create(session->world, &(ql_object_desc){.model = model, .empty = !model.id});

    double last_ms = start_ms;
    for (uint32_t frames_after = 0; model.id && frames_after < FRAMES_AFTER_LOAD; waits->load_frames++) {
        double span = timings->frame_count;
        if (!draw_frame(session, fabs(fmod(waits->load_frames, 2 * span) - span), error))
            return false;

        ql_load_status status = ql_model_status(session->renderer, model);
        double now_ms = clock_ms();
        waits->longest_load_frame_ms = fmax(waits->longest_load_frame_ms, now_ms - last_ms);
        waits->slow_load_frames += now_ms - last_ms > slow_ms;
        last_ms = now_ms;
        if (frames_after == 0)
            waits->load_ms = now_ms - start_ms;
        frames_after += !status.is_loading && ql_renderer_stats(session->renderer).complete;
    }
    return model.id && ql_model_wait(session->renderer, model, error) && session_check(session, error);
}

static void print_row(frame_timings *timings, const char *indent, const char *name, uint32_t series)
{
    int column = printf("%s%s", indent, name);
    printf("%*.3f%12.3f\n", 44 - column, timings_percentile(timings, series, MEDIAN),
           timings_percentile(timings, series, WORST));
}

static void print_table(const render_session *session, frame_timings *timings)
{
    const command_options *options = session->options;
    print_plain(stdout, options->scene);
    printf(", %" PRIu32 "x%" PRIu32 ", %" PRIu32 " frames, on %s\n\n", options->width, options->height,
           timings->frame_count, ql_renderer_device(session->renderer)->name);

    printf("%-32s%12s%12s\n", "Milliseconds", "median", "99%");
    print_row(timings, "", "wall", SERIES_WALL_MS);
    print_row(timings, "", "CPU", SERIES_CPU_MS);
    print_row(timings, "", "GPU", SERIES_GPU_MS);
    for (uint32_t pass = SERIES_FIRST_PASS; pass < timings->series_count; pass++)
        print_row(timings, "  ", timings->series[pass].name, pass);

    printf("\n%.0f commands, %.0f triangles drawn, %.0f MB of GPU memory\n",
           timings_percentile(timings, SERIES_COMMANDS, MEDIAN), timings_percentile(timings, SERIES_TRIANGLES, MEDIAN),
           timings_percentile(timings, SERIES_MEMORY_MB, MEDIAN));
    if (timings->incomplete_count > 0)
        printf("%" PRIu32 " frames were incomplete: a list overflowed, or a pipeline or streaming was not ready.\n",
               timings->incomplete_count);
}

static void print_waits(const wait_timings *waits)
{
    printf("The first complete frame ended %.0f ms after the start.\n", waits->first_frame_ms);
    if (waits->load_frames > 0)
        printf("The model appeared after %.0f ms. Of %" PRIu32 " frames, %" PRIu32
               " took over twice the median, and the longest %.3f ms.\n",
               waits->load_ms, waits->load_frames, waits->slow_load_frames, waits->longest_load_frame_ms);
    fflush(stdout);
}

static json_t *timings_json(const render_session *session, frame_timings *timings, const wait_timings *waits)
{
    ql_stats medians = {
        .gpu_ms = timings_percentile(timings, SERIES_GPU_MS, MEDIAN),
        .cpu_ms = timings_percentile(timings, SERIES_CPU_MS, MEDIAN),
        .commands = (uint32_t)timings_percentile(timings, SERIES_COMMANDS, MEDIAN),
        .triangles_drawn = (uint64_t)timings_percentile(timings, SERIES_TRIANGLES, MEDIAN),
        .gpu_memory_mb = timings_percentile(timings, SERIES_MEMORY_MB, MEDIAN),
    };
    json_t *root = stats_json(session, &medians);

    for (uint32_t pass = SERIES_FIRST_PASS; pass < timings->series_count; pass++)
        json_array_append_new(json_object_get(root, "passes"),
                              json_pack("{ss sf sf}", "name", timings->series[pass].name, "gpu_ms",
                                        timings_percentile(timings, pass, MEDIAN), "gpu_p99_ms",
                                        timings_percentile(timings, pass, WORST)));

    json_object_set_new(root, "wall_ms", json_real(timings_percentile(timings, SERIES_WALL_MS, MEDIAN)));
    json_object_set_new(root, "wall_p99_ms", json_real(timings_percentile(timings, SERIES_WALL_MS, WORST)));
    json_object_set_new(root, "gpu_p99_ms", json_real(timings_percentile(timings, SERIES_GPU_MS, WORST)));
    json_object_set_new(root, "cpu_p99_ms", json_real(timings_percentile(timings, SERIES_CPU_MS, WORST)));
    json_object_set_new(root, "frames", json_integer(timings->frame_count));
    json_object_set_new(root, "incomplete_frames", json_integer(timings->incomplete_count));
    json_object_set_new(root, "first_frame_ms", json_real(waits->first_frame_ms));
    if (waits->load_frames > 0)
        json_object_set_new(root, "load",
                            json_pack("{sf si si sf}", "wall_ms", waits->load_ms, "frames", (int)waits->load_frames,
                                      "slow_frames", (int)waits->slow_load_frames, "longest_frame_ms",
                                      waits->longest_load_frame_ms));
    return root;
}

static bool save_last_frame(render_session *session, const char *path, ql_error *error)
{
    ql_picture picture = {0};
    bool saved = ql_view_read(session->view, &picture, error) && ql_picture_save(&picture, path, error);
    ql_picture_free(&picture);
    return saved;
}

static bool report_results(render_session *session, frame_timings *timings, const wait_timings *waits, ql_error *error)
{
    const command_options *options = session->options;
    print_table(session, timings);
    print_waits(waits);

    if (options->output_path && !save_last_frame(session, options->output_path, error))
        return false;
    if (!options->stats_path || json_save(timings_json(session, timings, waits), options->stats_path, error))
        return true;

    if (options->output_path)
        remove(options->output_path);
    return false;
}

bool command_bench(const command_options *options, ql_error *error)
{
    if (!check_usage(options, error))
        return false;

    render_session session;
    frame_timings timings = {.frame_capacity = options->timed_frames};
    wait_timings waits = {.started_ms = clock_ms()};
    bool done = session_open(&session, options, error) && warm_up(&session, &waits, error) &&
                measure(&session, &timings, error) &&
                (!options->late_model || measure_load(&session, &timings, &waits, error)) &&
                report_results(&session, &timings, &waits, error);

    timings_free(&timings);
    session_close(&session);
    return done;
}
