#include "cli/session.h"

#include "cli/bake.h"
#include "cli/import.h"
#include "cli/output.h"
#include "cli/report.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

static const char demo_prefix[] = "demo:";

bool scene_is_demo(const char *scene)
{
    return strncmp(scene, demo_prefix, strlen(demo_prefix)) == 0;
}

bool scene_is_world(const char *scene)
{
    return has_ending(scene, ".json");
}

const char *camera_label(const ql_model_camera *camera)
{
    return camera->name[0] ? camera->name : camera->node_name;
}

static bool has_world(const command_options *options)
{
    return options->world_text || scene_is_world(options->scene);
}

static bool find_scene(render_session *session, const command_options *options, ql_error *error)
{
    const char *scene = options->scene;
    session->options = options;
    session->demo = NULL;
    session->has_world_file = has_world(options);
    if (options->animation && (scene_is_demo(scene) || has_world(options)))
        return WRONG_USAGE(error, "--animation is for a model. A world's objects each have a \"play\" key.");
    if (options->fit_m > 0 && (scene_is_demo(scene) || has_world(options) || options->camera_name))
        return WRONG_USAGE(error, "--fit is for a model, and leaves its cameras out.");
    if (options->world_text)
        return true;
    if (!scene_is_demo(scene)) {
        if (access(scene, R_OK) != 0)
            return FAIL(error, QL_ERROR_FILE, "%s: %s.", scene, strerror(errno));
        return true;
    }

    session->demo = demo_find(scene + strlen(demo_prefix));
    if (!session->demo)
        return WRONG_USAGE(error, "There is no %s. `qianli --help` lists the demos.", scene);
    if (session->options->camera_name)
        return WRONG_USAGE(error, "%s has no named cameras. Place one with --eye and --target.", scene);
    return true;
}

bool session_find_scene(render_session *session, const command_options *options, ql_error *error)
{
    *session = (render_session){0};
    return find_scene(session, options, error);
}

// The renderer keeps its first fault for session_check, so errors are printed here only to show all that validation
// finds, and a world's models that fail.
static void print_log(void *user, ql_log_level level, const char *message)
{
    static const char finding[] = "Vulkan validation";
    render_session *session = user;
    if (level == QL_LOG_ERROR && strncmp(message, finding, strlen(finding)) == 0) {
        session->logged_errors++;
        report("error: ", message);
    } else if (level == QL_LOG_WARNING || (level == QL_LOG_ERROR && session->has_world_file)) {
        report("warning: ", message);
    }
}

bool session_start_device(render_session *session, ql_surface surface, ql_error *error)
{
    const command_options *options = session->options;
    ql_renderer_desc desc = import_desc(options);
    desc.surface = surface;
    desc.device = options->device;
    desc.log = print_log;
    desc.log_user = session;
    desc.model_budget_mb = options->budget_mb;
    desc.validate = options->validate;
    session->renderer = ql_renderer_create(&desc, error);
    return session->renderer != NULL;
}

// A fault begins with the name of a call, which means nothing to someone who has only named a file.
static bool check_renderer(const render_session *session, ql_error *error)
{
    ql_error fault;
    if (ql_renderer_check(session->renderer, &fault))
        return true;

    const char *cause = strncmp(fault.message, "ql_", strlen("ql_")) == 0 ? strstr(fault.message, ": ") : NULL;
    if (cause && !session->demo)
        return FAIL(error, fault.status, "%s%s", session->options->scene, cause);
    *error = fault;
    return false;
}

static bool create_world(render_session *session, ql_error *error)
{
    session->world = ql_world_create(session->renderer, NULL);
    return ql_renderer_check(session->renderer, error);
}

static bool chooses_brightness(const command_options *options)
{
    bool chooses = options->load.emission_scale != 0;
    for (uint32_t i = 0; i < options->setting_count; i++)
        chooses |= strncmp(options->settings[i].key, "sky.", strlen("sky.")) == 0;
    return chooses;
}

// The scene's bounds grow to hold the whole of the clip.
static void play_from_time_zero(render_session *session, ql_world *world, const char *clip)
{
    const int looks = 24;
    ql_world_set_time(world, 0);
    ql_object_play(world, session->object, &(ql_play_desc){.clip = clip});

    float longest_s = 0;
    for (uint32_t i = 0; i < session->contents.clip_count; i++)
        longest_s = fmaxf(longest_s, session->contents.clips[i].duration_s);
    ql_bounds *all = &session->contents.bounds;
    for (int i = looks - 1; i >= 0; i--) {
        ql_world_set_time(world, longest_s * (float)i / (float)looks);
        ql_bounds box = ql_object_bounds(world, session->object);
        *all =
            i == looks - 1
                ? box
                : (ql_bounds){{fmin(all->min.x, box.min.x), fmin(all->min.y, box.min.y), fmin(all->min.z, box.min.z)},
                              {fmax(all->max.x, box.max.x), fmax(all->max.y, box.max.y), fmax(all->max.z, box.max.z)}};
    }
}

static void place_model(render_session *session, ql_world *world, ql_model model, const char *clip)
{
    session->model = model;
    session->contents = *ql_model_describe(session->renderer, model);
    session->object = ql_object_create(world, &(ql_object_desc){.model = model});

    if (clip ? strcmp(clip, "none") != 0 : session->contents.clip_count > 0)
        play_from_time_zero(session, world, clip);
}

static void fit_model(render_session *session, double diagonal_m)
{
    ql_bounds *box = &session->contents.bounds;
    ql_point half = {(box->max.x - box->min.x) / 2, (box->max.y - box->min.y) / 2, (box->max.z - box->min.z) / 2};
    double scale = diagonal_m / 2 / hypot(half.x, hypot(half.y, half.z));
    if (half.x < 0 || !isnormal((float)scale))
        return;

    ql_point shift = {-scale * (box->min.x + half.x), -scale * (box->min.y + half.y), -scale * (box->min.z + half.z)};
    ql_object_set_transform(session->world, session->object,
                            &(ql_transform){.position = shift, .scale = {(float)scale, (float)scale, (float)scale}});
    *box = (ql_bounds){{-scale * half.x, -scale * half.y, -scale * half.z},
                       {scale * half.x, scale * half.y, scale * half.z}};
    session->contents.camera_count = 0;
}

static bool load_world(render_session *session, ql_world *world, ql_error *error)
{
    const command_options *options = session->options;
    session->has_world_file = true;
    if (!(options->world_text ? ql_world_load_text(world, options->world_text, options->scene, &options->load, error)
                              : ql_world_load(world, options->scene, &options->load, error)))
        return false;
    return summary_make(&session->summary, world, &session->contents, error);
}

static bool fill_world(render_session *session, ql_error *error)
{
    if (has_world(session->options))
        return load_world(session, session->world, error);
    if (session->demo)
        return demo_build(session->demo, session->renderer, session->world, &session->demo_sun, &session->contents,
                          error);

    ql_model model = session->model.id ? session->model
                                       : ql_model_load_with(session->renderer, session->options->scene,
                                                            &session->options->load, error);
    if (!model.id)
        return false;

    place_model(session, session->world, model, session->options->animation);
    if (session->options->fit_m > 0)
        fit_model(session, session->options->fit_m);

    char note[DIM_NOTE_BYTES];
    if (!chooses_brightness(session->options) && dim_emission_note(&session->contents, note))
        report("warning: ", note);
    return check_renderer(session, error);
}

static bool apply_settings(render_session *session, ql_error *error)
{
    const command_options *options = session->options;
    if (options->preset && !ql_world_set(session->world, "preset", options->preset, error))
        return false;
    for (uint32_t i = 0; i < options->setting_count; i++)
        if (!ql_world_set(session->world, options->settings[i].key, options->settings[i].value, error))
            return false;
    return bake_name_folder(session->world, options->scene, error);
}

static void use_camera(render_session *session, const ql_model_camera *camera)
{
    session->file_camera = camera->camera;
    session->camera_number = (uint32_t)(camera - session->contents.cameras) + 1;
    if (session->summary.paths)
        session->path.id = session->summary.paths[session->camera_number - 1];
}

static bool use_named_camera(render_session *session, const char *name, ql_error *error)
{
    const ql_model_info *contents = &session->contents;
    for (int by_node = 0; by_node <= 1; by_node++) {
        for (const ql_model_camera *at = contents->cameras; at < contents->cameras + contents->camera_count; at++) {
            if (strcmp(name, by_node ? at->node_name : at->name) == 0) {
                use_camera(session, at);
                return true;
            }
        }
    }
    return FAIL(error, QL_ERROR_FILE, "%s has no camera named \"%s\". `qianli info` lists its cameras.",
                session->options->scene, name);
}

static bool choose_file_camera(render_session *session, ql_error *error)
{
    const command_options *options = session->options;
    session->path.id = session->camera_number = 0;
    if (options->camera_name)
        return use_named_camera(session, options->camera_name, error);

    // A camera that is placed by hand does not inherit a lens that was chosen for another place.
    if (session->contents.camera_count > 0 && !(options->has_eye && options->has_target)) {
        use_camera(session, session->contents.cameras);
        return true;
    }

    // A longer lens than the usual one frames a whole model without distorting it.
    const float framing_fov_degrees = 35;
    bool has_own_lens = options->fov_degrees > 0 || options->has_eye;
    ql_view_set_camera(session->view,
                       &(ql_camera){.fov_degrees = has_own_lens ? options->fov_degrees : framing_fov_degrees});
    if (session->summary.paths && !(options->has_eye && options->has_target))
        summary_count(&session->summary, session->renderer, session->world, &session->contents);
    if (session->contents.bounds.min.x <= session->contents.bounds.max.x) {
        ql_view_frame(session->view, session->contents.bounds);
        session->is_framed = true;
    }
    session->file_camera = ql_view_camera(session->view);
    return true;
}

static bool create_view(render_session *session, bool has_window, ql_error *error)
{
    const command_options *options = session->options;
    session->view = ql_view_create(
        session->world, has_window ? NULL : &(ql_view_desc){.width = options->width, .height = options->height});
    return ql_renderer_check(session->renderer, error) && (session->demo || choose_file_camera(session, error));
}

bool session_start(render_session *session, ql_surface surface, ql_error *error)
{
    if (!session_start_device(session, surface, error))
        return false;

    const ql_device_info *device = ql_renderer_device(session->renderer);
    if (device->kind == QL_DEVICE_CPU && !session->options->device)
        report("No capable GPU was found, so the CPU driver draws, slowly: ", device->name);
    return create_world(session, error) && fill_world(session, error) && apply_settings(session, error) &&
           create_view(session, surface.window != NULL, error);
}

// The old world ends last, so that the new one shares its models.
bool session_load(render_session *session, const command_options *options, bool keeps_model, ql_error *error)
{
    ql_world *old = session->world;
    if (!keeps_model) {
        ql_model_destroy(session->renderer, session->model);
        session->model.id = 0;
    }
    summary_free(&session->summary);
    session->world = NULL;
    session->view = NULL;
    session->logged_errors = 0;

    bool is_done = find_scene(session, options, error) && create_world(session, error) && fill_world(session, error) &&
                   apply_settings(session, error);
    ql_world_destroy(old);
    return is_done;
}

bool session_aim(render_session *session, const command_options *options, ql_view *view, ql_error *error)
{
    session->options = options;
    session->view = view;
    session->is_framed = false;
    ql_world_set_time(session->world, 0);
    if (session->demo && options->camera_name)
        return find_scene(session, options, error);
    return session->demo || choose_file_camera(session, error);
}

// A sky or a grade that was dropped on a demo was meant for the model too.
static bool carry_files(const ql_world *from, ql_world *to, ql_error *error)
{
    static const char *const keys[] = {"sky.panorama", "film.lut"};
    bool is_done = true;
    for (size_t i = 0; is_done && i < sizeof keys / sizeof keys[0]; i++) {
        char path[PATH_MAX];
        is_done = ql_world_get(from, keys[i], path, sizeof path, error) && ql_world_set(to, keys[i], path, error);
    }
    return is_done;
}

// Its cameras go with it, and so does its view.
static bool change_world(render_session *session, ql_world *world, bool carries_files, ql_error *error)
{
    ql_world *old = session->world;
    session->world = world;
    session->demo = NULL;
    session->is_framed = false;
    bool is_done = apply_settings(session, error) && (!carries_files || carry_files(old, world, error)) &&
                   create_view(session, true, error);
    ql_world_destroy(old);
    return is_done;
}

bool session_replace(render_session *session, ql_model model, ql_error *error)
{
    bool was_model = session->model.id != 0;
    bool was_demo = session->demo != NULL;
    ql_object_destroy(session->world, session->object);
    ql_model_destroy(session->renderer, session->model);
    summary_free(&session->summary);
    session->is_framed = false;

    ql_world *world = was_model ? session->world : ql_world_create(session->renderer, NULL);
    place_model(session, world, model, NULL);
    return was_model ? choose_file_camera(session, error) : change_world(session, world, was_demo, error);
}

bool session_replace_with_world(render_session *session, ql_error *error)
{
    ql_world *world = ql_world_create(session->renderer, NULL);
    if (!load_world(session, world, error)) {
        ql_world_destroy(world);
        return false;
    }

    ql_model_destroy(session->renderer, session->model);
    session->model.id = session->object.id = 0;
    return change_world(session, world, false, error);
}

bool session_reload_world(render_session *session, ql_error *error)
{
    if (!load_world(session, session->world, error))
        return false;

    session->path.id = session->camera_number = 0;
    return apply_settings(session, error);
}

bool session_open(render_session *session, const command_options *options, ql_error *error)
{
    return session_find_scene(session, options, error) && session_start(session, (ql_surface){0}, error);
}

void session_close(render_session *session)
{
    ql_renderer_destroy(session->renderer);
    summary_free(&session->summary);
}

bool session_check(render_session *session, ql_error *error)
{
    if (!check_renderer(session, error))
        return false;
    if (session->logged_errors > 0)
        return FAIL(error, QL_ERROR_DEVICE, "%s: drawing it caused the errors above.", session->options->scene);
    return true;
}

double session_frame_time_s(const render_session *session, double frame)
{
    return session->options->time_s + frame / session->options->frames_per_s;
}

ql_camera session_camera_at(render_session *session, uint32_t index, double time_s)
{
    if (session->summary.paths)
        return ql_camera_path_at(session->world, (ql_camera_path){session->summary.paths[index]}, time_s);
    return ql_object_camera(session->world, session->object, index);
}

void session_seek(render_session *session, double time_s)
{
    const command_options *options = session->options;
    ql_world_set_time(session->world, time_s);
    ql_camera camera = session->demo ? session->demo->camera(time_s) : session->file_camera;
    if (!session->demo && session->camera_number > 0 && session->camera_number <= session->contents.camera_count)
        camera = session_camera_at(session, session->camera_number - 1, time_s);
    if (options->has_eye)
        camera.position = options->eye;
    if (options->fov_degrees > 0) {
        camera.fov_degrees = options->fov_degrees;
        camera.ortho_height_m = 0;
    }

    if (session->demo)
        demo_move(session->demo, session->world, camera.position);
    ql_view_set_camera(session->view, &camera);

    ql_bounds box = session->contents.bounds;
    ql_point middle = {(box.min.x + box.max.x) / 2, (box.min.y + box.max.y) / 2, (box.min.z + box.max.z) / 2};
    ql_point eye = camera.position;
    if (options->has_target)
        ql_view_look_at(session->view, eye, options->target);
    else if (options->has_eye && session->is_framed && (eye.x != middle.x || eye.y != middle.y || eye.z != middle.z))
        ql_view_look_at(session->view, eye, middle);
}
