// `test_faults SCENE REPEATS [KEY=VALUE...]` fails each step of a start-up, a load and a frame in turn.
//
// Running out of memory must give an error or the right picture, and the same objects must draw the right picture next
// time, unless the error or the log said otherwise. A lost device must give an error. Whatever fails, destroying the
// renderer must free everything.
#include "steps.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SIDE = 16
};

typedef struct trial {
    const char *scene;
    char **settings;
    bool is_thorough;
    ql_renderer *renderer;
    ql_model model;
    ql_world *world;
    ql_view *view;
    ql_error error;
    bool has_logged;
    double brightness, right_brightness;
    const char *step; // That failed.
} trial;

static void require(bool holds, const trial *test, const char *promise)
{
    if (holds)
        return;
    fprintf(stderr, "After %s failed, it is not so that %s. Brightness %g, of %g. Error: %s\n",
            test->step ? test->step : "nothing", promise, test->brightness, test->right_brightness,
            test->error.message);
    abort();
}

// A streamed model that fails is left out, and only the log tells of it.
static void note_message(void *user, ql_log_level level, __attribute__((unused)) const char *message)
{
    ((trial *)user)->has_logged |= level == QL_LOG_ERROR;
}

static bool start(trial *test)
{
    test->renderer = ql_renderer_create(&(ql_renderer_desc){.log = note_message, .log_user = test}, &test->error);
    return test->renderer != NULL;
}

static void stop(trial *test)
{
    ql_renderer_destroy(test->renderer);
    *test = (trial){test->scene, test->settings, test->is_thorough, .right_brightness = test->right_brightness,
                    .step = test->step};
    require(live_blocks() == 0, test, "all memory is freed");
    require(live_vulkan_objects() == 0, test, "all Vulkan objects are destroyed");
}

static bool add_scene(trial *test)
{
    if (strstr(test->scene, ".world.json"))
        return ql_world_load(test->world, test->scene, NULL, &test->error);
    test->model = ql_model_load(test->renderer, test->scene, &test->error);
    return test->model.id && ql_object_create(test->world, &(ql_object_desc){.model = test->model}).id;
}

static bool apply_settings(trial *test)
{
    bool is_set = ql_world_set(test->world, "still.samples", "1", &test->error) &&
                  ql_world_set(test->world, "raster.split_px", "8", &test->error);
    for (char **setting = test->settings; is_set && *setting; setting++) {
        char key[64];
        size_t length = strcspn(*setting, "=");
        snprintf(key, sizeof key, "%.*s", (int)length, *setting);
        is_set = ql_world_set(test->world, key, *setting + length + ((*setting)[length] != 0), &test->error);
    }
    return is_set;
}

static bool load(trial *test)
{
    const ql_view_desc view = {.width = SIDE, .height = SIDE, .camera.position = {0, 1, 5}};
    test->world = ql_world_create(test->renderer, NULL);
    if (test->world && add_scene(test) && apply_settings(test))
        test->view = ql_view_create(test->world, &view);
    return ql_renderer_check(test->renderer, &test->error) && test->view;
}

static void unload(trial *test)
{
    ql_world_destroy(test->world);
    if (test->model.id)
        ql_model_destroy(test->renderer, test->model);
    test->model = (ql_model){0};
    test->world = NULL;
    test->view = NULL;
    test->has_logged = false;
}

// A real-time frame, and a still.
static bool draw(trial *test)
{
    ql_picture picture = {0};
    bool is_drawn = ql_renderer_draw(test->renderer, &test->error) && ql_renderer_wait(test->renderer, &test->error) &&
                    ql_view_capture(test->view, QL_AOV_RADIANCE, &picture, &test->error);
    test->brightness = 0;
    for (size_t i = 0; is_drawn && i < (size_t)SIDE * SIDE * picture.channels; i++)
        test->brightness += picture.values[i];
    ql_picture_free(&picture);
    return ql_renderer_check(test->renderer, &test->error) && is_drawn;
}

static bool needs_new_world(const trial *test)
{
    return test->has_logged || strstr(test->error.message, "make the world again");
}

static void require_right_picture(trial *test, bool is_drawn)
{
    if (needs_new_world(test)) {
        unload(test);
        is_drawn = load(test) && draw(test);
    }
    require(is_drawn && fabs(test->brightness / test->right_brightness - 1) < 0.02, test, "the picture is right");
}

// Returns whether the work succeeded. If it did not, it must have said why.
static bool try_work(trial *test, step_kind kind, bool (*work)(trial *))
{
    test->error = (ql_error){0};
    attempt_begin(kind);
    bool is_done = work(test);
    test->step = attempt_end();

    ql_status status = test->error.status;
    require(is_done ||
                (test->step && (status == QL_ERROR_DEVICE || (kind == STEP_CREATES && status == QL_ERROR_MEMORY))),
            test, "a failure gives its cause");
    return is_done;
}

static void attempt_start(trial *test)
{
    try_work(test, STEP_CREATES, start);
    stop(test);
}

static void attempt_load(trial *test)
{
    if (try_work(test, STEP_CREATES, load) && test->step)
        require_right_picture(test, draw(test));
    unload(test);
}

static void attempt_first_frame(trial *test)
{
    if (try_work(test, STEP_CREATES, draw)) {
        require_right_picture(test, true);
    } else if (needs_new_world(test)) {
        unload(test);
        require(load(test), test, "the scene loads");
    }
}

static void attempt_frame(trial *test)
{
    require(load(test), test, "the scene loads");
    bool is_drawn = try_work(test, STEP_CREATES, draw);
    require_right_picture(test, is_drawn || draw(test));
    unload(test);
}

static bool live(trial *test)
{
    return start(test) && load(test) && draw(test);
}

// Each loss needs a new renderer, which takes seconds to compile a view's pipelines.
static bool live_unseen(trial *test)
{
    if (!start(test) || !load(test))
        return false;
    ql_view_destroy(test->view);
    return ql_renderer_draw(test->renderer, &test->error) && ql_renderer_wait(test->renderer, &test->error);
}

static void lose_device_in(trial *test, bool (*work)(trial *))
{
    bool is_done = try_work(test, STEP_RUNS, work);
    if (test->step && test->renderer)
        require(!is_done && !ql_renderer_draw(test->renderer, &test->error) && strstr(test->error.message, "lost"),
                test, "each frame tells of the loss");
    stop(test);
}

static void attempt_loss(trial *test)
{
    lose_device_in(test, test->is_thorough ? live : live_unseen);
}

static void exhaust(trial *test, const char *what, void (*attempt)(trial *))
{
    uint32_t count = 0;
    do
        attempt(test);
    while (test->step && ++count);
    printf("%s: %u steps failed in turn\n", what, count);
    require(count > 0, test, "there are steps");
}

int main(int count, char **arguments)
{
    if (count < 3)
        return 2;

    setvbuf(stdout, NULL, _IOLBF, 0);
    uint32_t repeats = (uint32_t)strtoul(arguments[2], NULL, 10);
    steps_start(repeats);
    watch_vulkan();
    trial test = {arguments[1], arguments + 3, repeats > 1};
    require(live(&test) && test.brightness > 0, &test, "the scene is drawn");
    test.right_brightness = test.brightness;
    stop(&test);

    exhaust(&test, "A start-up", attempt_start);
    require(start(&test) && load(&test), &test, "it starts");
    steps_set_lasting(true);
    exhaust(&test, "The first frame", attempt_first_frame);
    steps_set_lasting(false);
    unload(&test);
    exhaust(&test, "A later frame", attempt_frame);
    exhaust(&test, "A load", attempt_load);
    require(load(&test), &test, "the scene loads");
    lose_device_in(&test, draw);
    exhaust(&test, "Losing the device", attempt_loss);
    return 0;
}
