// A scene made ready to draw: its renderer, world, view and camera, as the options ask.
#ifndef CLI_SESSION_H
#define CLI_SESSION_H

#include "cli/options.h"
#include "cli/summary.h"
#include "showcase/demo.h"

#include <stdatomic.h>

typedef struct render_session {
    const command_options *options;
    ql_renderer *renderer;
    ql_world *world;
    ql_view *view;
    ql_model model; // These two are zero for a demo or a world file.
    ql_object object;
    ql_model_info contents;
    atomic_uint logged_errors;
    atomic_bool has_world_file; // For the log, which other threads call.

    const demo_scene *demo; // NULL for a file.
    ql_light demo_sun;

    world_summary summary; // Of a world file.
    ql_camera_path path;   // Its camera, if that is the one in use.

    uint32_t camera_number; // Of the one in use among those of `contents`, from 1; or else 0,
    ql_camera file_camera;  // and this one is in use.
    bool is_framed;         // The file has no camera, so this one frames it.
} render_session;

bool scene_is_demo(const char *scene);
bool scene_is_world(const char *scene);

// The name by which --camera knows a camera: its own, or else its node's.
const char *camera_label(const ql_model_camera *camera);

// The caller closes the session, also after a failure. It must stay where it is until then.
bool session_open(render_session *session, const command_options *options, ql_error *error);
void session_close(render_session *session);

// session_open in two steps. The first refuses what can be refused before a device or a window is started.
bool session_find_scene(render_session *session, const command_options *options, ql_error *error);
bool session_start(render_session *session, ql_surface surface, ql_error *error);

// For a batch, whose session starts zeroed but for its options. It opens only the device. Loading replaces the world,
// and its views with it; the model is not read again if `keeps_model`. Aiming gives one of the world's views the camera
// of these options, and session_seek then moves that view. Each call's options must last until the next.
bool session_start_device(render_session *session, ql_surface surface, ql_error *error);
bool session_load(render_session *session, const command_options *options, bool keeps_model, ql_error *error);
bool session_aim(render_session *session, const command_options *options, ql_view *view, ql_error *error);

// Shows a loaded model in the window in place of the scene, and takes it over. Settings stay, unless they were a
// demo's.
bool session_replace(render_session *session, ql_model model, ql_error *error);

// The same for the world file that the options now name. After a failure the old scene stays.
bool session_replace_with_world(render_session *session, ql_error *error);

// Reads the world file again, and leaves the view where it is.
bool session_reload_world(render_session *session, ql_error *error);

// False if the renderer has met a fault that no call returned, such as a finding of the validation layers.
bool session_check(render_session *session, ql_error *error);

double session_frame_time_s(const render_session *session, double frame);

// One of the scene's cameras, where its path or its model's clip has it. The world's clock must be at `time_s`.
ql_camera session_camera_at(render_session *session, uint32_t index, double time_s);

// Sets the world's clock, and the camera of that time.
void session_seek(render_session *session, double time_s);

#endif
