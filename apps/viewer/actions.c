// What the viewer's keys do. One table gives both that and the card of help.
#include "viewer/viewer.h"

#include "cli/report.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void actions_take_camera(scene_viewer *viewer)
{
    ql_bounds box = viewer->session.contents.bounds;
    camera_rig *rig = &viewer->rig;
    *rig = (camera_rig){ql_view_camera(viewer->session.view), 1};

    ql_point eye = rig->camera.position;
    ql_point middle = {(box.min.x + box.max.x) / 2, (box.min.y + box.max.y) / 2, (box.min.z + box.max.z) / 2};
    ql_point target = viewer->session.options->has_target ? viewer->session.options->target : middle;
    double distance_m = sqrt(pow(target.x - eye.x, 2) + pow(target.y - eye.y, 2) + pow(target.z - eye.z, 2));
    if (isfinite(distance_m) && distance_m > 0)
        rig->reach_m = distance_m;
}

void actions_frame_scene(scene_viewer *viewer)
{
    render_session *session = &viewer->session;
    ql_view_frame(session->view, session->summary.paths ? ql_world_bounds(session->world) : session->contents.bounds);
    ql_view_cut(session->view);
    actions_take_camera(viewer);
}

static void next_camera(scene_viewer *viewer)
{
    render_session *session = &viewer->session;
    uint32_t count = session->contents.camera_count;
    if (count > 0) {
        viewer->camera_number = (viewer->camera_number + 1) % count;
        const ql_model_camera *next = &session->contents.cameras[viewer->camera_number];
        ql_camera camera = session_camera_at(session, viewer->camera_number, viewer->time_s);
        ql_view_set_camera(session->view, &camera);
        notice_say(&viewer->notice, "Camera %u of %u: %s", viewer->camera_number + 1, count, camera_label(next));
    } else {
        session_seek(session, viewer->time_s);
    }
    ql_view_cut(session->view);
    actions_take_camera(viewer);
    if (viewer->play.is_on) {
        viewer->play.is_following = false;
        viewer->rig.reach_m = viewer->play.traveller.boom_m;
    }
}

static void next_debug_view(scene_viewer *viewer)
{
    ql_setting_info setting;
    for (uint32_t i = 0; ql_setting_describe(i, &setting) && strcmp(setting.key, "debug.view") != 0; i++)
        continue;

    char value[VALUE_BYTES];
    setting_step(viewer->session.world, &setting, input_holds_shift(&viewer->input));
    setting_is_changed(viewer->session.world, &setting, value);
    notice_say(&viewer->notice, "Debug view: %s", value);
}

// The path tracer is left out, since it is not for real time.
static void next_preset(scene_viewer *viewer)
{
    static const char *const presets[] = {"low", "medium", "high", "ultra"};
    char value[VALUE_BYTES];
    ql_world_get(viewer->session.world, "preset", value, sizeof value, NULL);
    int next = 0;
    for (int i = 0; i < LENGTH_OF(presets); i++)
        next = strcmp(value, presets[i]) == 0 ? (i + 1) % LENGTH_OF(presets) : next;
    ql_world_set(viewer->session.world, "preset", presets[next], NULL);
    notice_say(&viewer->notice, "Preset: %s", presets[next]);
}

// In single quotes, unless a shell would take every character as it is.
static void print_word(FILE *stream, const char *word)
{
    if (word[0] && !word[strspn(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/:")]) {
        fputs(word, stream);
        return;
    }

    fputc('\'', stream);
    for (; *word; word++)
        if (*word == '\'')
            fputs("'\\''", stream);
        else
            fputc(*word, stream);
    fputc('\'', stream);
}

static void print_option(FILE *stream, const char *name, const char *value)
{
    if (value) {
        fprintf(stream, " --%s ", name);
        print_word(stream, value);
    }
}

static void print_command(FILE *stream, const scene_viewer *viewer)
{
    const render_session *session = &viewer->session;
    ql_screen_size size = ql_view_size(session->view);
    ql_point eye = viewer->rig.camera.position;
    ql_point target = rig_target(&viewer->rig);
    fprintf(
        stream,
        "qianli render -o picture.png --size %ux%u --time %.3f --eye %.9g,%.9g,%.9g --target %.9g,%.9g,%.9g --fov %g",
        size.width, size.height, viewer->time_s, eye.x, eye.y, eye.z, target.x, target.y, target.z,
        viewer->rig.camera.fov_degrees > 0 ? viewer->rig.camera.fov_degrees : 60);

    print_option(stream, "animation", session->options->animation);
    print_option(stream, "root", session->options->root);
    const ql_load_desc *load = &session->options->load;
    if (load->light_scale != 0)
        fprintf(stream, " --light-scale %g", fmax(load->light_scale, 0));
    if (load->emission_scale != 0)
        fprintf(stream, " --emission-scale %g", fmax(load->emission_scale, 0));

    // A preset is given as the keys that it set, since some may have been set back.
    ql_setting_info setting;
    for (uint32_t i = 0; ql_setting_describe(i, &setting); i++) {
        char value[VALUE_BYTES];
        bool is_the_demos = session->demo && demo_names_key(session->demo->settings, setting.key);
        if ((setting_is_changed(session->world, &setting, value) || is_the_demos) &&
            strcmp(setting.key, "preset") != 0) {
            fprintf(stream, " --set %s=", setting.key);
            print_word(stream, value);
        }
    }
    fputs(session->options->scene[0] == '-' ? " -- " : " ", stream);
    print_word(stream, session->options->scene);
}

static void copy_command(scene_viewer *viewer)
{
    char *command = NULL;
    size_t size;
    FILE *stream = open_memstream(&command, &size);
    if (!stream)
        return;

    print_command(stream, viewer);
    if (fclose(stream) == 0) {
        glfwSetClipboardString(viewer->input.window, command);
        print_plain(stdout, command);
        puts("");
        fflush(stdout);
        notice_say(&viewer->notice, "The command that renders this view is in the clipboard.");
    }
    free(command);
}

// A file that is there already is never replaced.
void actions_save_screenshot(scene_viewer *viewer)
{
    char path[32];
    for (unsigned int number = 1; snprintf(path, sizeof path, "qianli-%04u.png", number) > 0 && access(path, F_OK) == 0;
         number++)
        continue;

    ql_error error;
    ql_picture picture;
    if (ql_view_read(viewer->session.view, &picture, &error) && ql_picture_save(&picture, path, &error))
        notice_say(&viewer->notice, "Saved %s", path);
    else
        notice_alarm(&viewer->notice, error.message);
    ql_picture_free(&picture);
    viewer->wants_screenshot = false;
}

static void toggle_full_screen(scene_viewer *viewer)
{
    input_toggle_full_screen(&viewer->input, &viewer->windowed);
}

static void quit(scene_viewer *viewer)
{
    glfwSetWindowShouldClose(viewer->input.window, GLFW_TRUE);
}

#define FLAG(member) offsetof(scene_viewer, member)

enum {
    FLYING = 1,    // In any scene but the game's.
    ROAMING = 2,   // In the game, with a free camera,
    FOLLOWING = 4, // behind the traveller,
    TOURING = 8,   // or on the tour.
    FREE = FLYING | ROAMING,
    PLAYING = ROAMING | FOLLOWING,
    ALWAYS = FLYING | PLAYING | TOURING,
};

// A key either calls a function or flips a flag. Rows with no key are only help, and rows with no name have none.
static const struct viewer_action {
    int modes;
    const char *name, *help;
    int key, last_key; // A run of keys has one function, which is told the key.
    void (*run)(scene_viewer *viewer);
    void (*run_with)(scene_viewer *viewer, int key);
    size_t flag;
} actions[] = {
    {FOLLOWING, "W A S D", "Walk; run with Shift", .key = 0},
    {FOLLOWING, "Drag, Q E", "Look round; with both buttons, walk too", .key = 0},
    {FOLLOWING, "Wheel", "Move the camera in and out", .key = 0},
    {FREE, "Drag", "Orbit; with Shift, or the middle button, pan", .key = 0},
    {FREE, "Wheel", "Move in and out, and set the pace of flying", .key = 0},
    {FREE, "Click", "Name what is there; twice, to orbit it", .key = 0},
    {FREE, "Right drag", "Look round", .key = 0},
    {FREE, "W A S D, Q E", "Fly; faster with Shift", .key = 0},
    {PLAYING, "Enter", "Free the camera, or follow her again", GLFW_KEY_ENTER, .flag = FLAG(play.is_following)},
    {PLAYING | TOURING, "1 to 8, N", "Go to that shot, or the next", GLFW_KEY_1, GLFW_KEY_8,
     .run_with = play_visit_shot},
    {PLAYING | TOURING, .key = GLFW_KEY_N, .run = play_next_shot},
    {PLAYING | TOURING, "J", "Start or end the tour", GLFW_KEY_J, .run = play_toggle_tour},
    {PLAYING, ", and .", "Half an hour earlier and later", GLFW_KEY_COMMA, .run_with = play_change_hour},
    {PLAYING, .key = GLFW_KEY_PERIOD, .run_with = play_change_hour},
    {PLAYING, "M", "The next weather", GLFW_KEY_M, .run = play_next_weather},
    {PLAYING, "G", "Leave the pearl, or call it", GLFW_KEY_G, .flag = FLAG(play.traveller.has_pearl)},
    {ALWAYS, "K", "The next preset", GLFW_KEY_K, .run = next_preset},
    {FLYING, "F", "Frame the scene", GLFW_KEY_F, .run = actions_frame_scene},
    {FLYING | PLAYING, "C", "The scene's next camera", GLFW_KEY_C, .run = next_camera},
    {ALWAYS, "Tab", "Settings", GLFW_KEY_TAB, .flag = FLAG(panel.is_shown)},
    {ALWAYS, "T", "Timings", GLFW_KEY_T, .flag = FLAG(meter.is_shown)},
    {ALWAYS, "V", "The next debug view", GLFW_KEY_V, .run = next_debug_view},
    {ALWAYS, "Space", "Stop or start time", GLFW_KEY_SPACE, .flag = FLAG(is_paused)},
    {ALWAYS, "P", "Save a screenshot", GLFW_KEY_P, .flag = FLAG(wants_screenshot)},
    {ALWAYS, "R", "Copy the command that renders this view", GLFW_KEY_R, .run = copy_command},
    {ALWAYS, "F11", "Full screen", GLFW_KEY_F11, .run = toggle_full_screen},
    {ALWAYS, "H", "This help", GLFW_KEY_H, .flag = FLAG(shows_help)},
    {ALWAYS, "Esc", "Quit", GLFW_KEY_ESCAPE, .run = quit},
};

static bool applies(const struct viewer_action *action, const scene_viewer *viewer)
{
    const play_state *play = &viewer->play;
    if (play->is_touring)
        return action->modes & TOURING;
    return action->modes & (play->is_following ? FOLLOWING : play->is_on ? ROAMING : FLYING);
}

void actions_take_keys(scene_viewer *viewer)
{
    for (int i = 0; i < viewer->input.key_count; i++) {
        int key = viewer->input.keys[i];
        for (const struct viewer_action *action = actions; action < actions + LENGTH_OF(actions); action++) {
            if (!applies(action, viewer) || (key != action->key && (key < action->key || key > action->last_key)))
                continue;
            if (action->run)
                action->run(viewer);
            else if (action->run_with)
                action->run_with(viewer, key);
            else
                *((bool *)((char *)viewer + action->flag)) ^= true;
        }
    }
}

void actions_show_help(const scene_viewer *viewer, const screen_sheet *sheet)
{
    const struct viewer_action *rows[LENGTH_OF(actions)];
    int count = 0;
    for (const struct viewer_action *action = actions; action < actions + LENGTH_OF(actions); action++)
        if (action->name && applies(action, viewer))
            rows[count++] = action;

    const float name_width = 96;
    const ql_vec2 size = {450, (float)count * ROW_HEIGHT + 2 * MARGIN};
    ql_rect card = {(sheet->width - size.x) / 2, (sheet->height - size.y) / 2, size.x, size.y};
    sheet_card(sheet, card);
    for (int i = 0; i < count; i++) {
        ql_rect row = {card.x + MARGIN, card.y + MARGIN + (float)i * ROW_HEIGHT, name_width, ROW_HEIGHT};
        sheet_label(sheet, row, 1, rows[i]->name, accent_ink);
        row.x += name_width + 1.5f * MARGIN;
        sheet_label(sheet, row, 0, rows[i]->help, bright_ink);
    }
}
