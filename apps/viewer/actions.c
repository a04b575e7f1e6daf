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
        ql_camera_path path = {session->summary.paths ? session->summary.paths[viewer->camera_number] : 0};
        ql_camera camera = path.id ? ql_camera_path_at(session->world, path, viewer->time_s) : next->camera;
        ql_view_set_camera(session->view, &camera);
        notice_say(&viewer->notice, "Camera %u of %u: %s", viewer->camera_number + 1, count, camera_label(next));
    } else {
        session_seek(session, viewer->time_s);
    }
    ql_view_cut(session->view);
    actions_take_camera(viewer);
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

    const ql_load_desc *load = &session->options->load;
    if (load->light_scale != 0)
        fprintf(stream, " --light-scale %g", fmax(load->light_scale, 0));
    if (load->emission_scale != 0)
        fprintf(stream, " --emission-scale %g", fmax(load->emission_scale, 0));

    // A preset is given as the keys that it set, since some may have been set back.
    ql_setting_info setting;
    for (uint32_t i = 0; ql_setting_describe(i, &setting); i++) {
        char value[VALUE_BYTES];
        if (setting_is_changed(session->world, &setting, value) && strcmp(setting.key, "preset") != 0) {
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

// A key either calls a function or flips a flag. Rows with no key are only help.
static const struct {
    const char *name, *help;
    int key;
    void (*run)(scene_viewer *viewer);
    size_t flag;
} actions[] = {
    {"Drag", "Orbit; with Shift, or the middle button, pan", 0, NULL, 0},
    {"Wheel", "Move in and out, and set the pace of flying", 0, NULL, 0},
    {"Click", "Name what is there; twice, to orbit it", 0, NULL, 0},
    {"Right drag", "Look round", 0, NULL, 0},
    {"W A S D, Q E", "Fly; faster with Shift", 0, NULL, 0},
    {"F", "Frame the scene", GLFW_KEY_F, actions_frame_scene, 0},
    {"C", "The scene's next camera", GLFW_KEY_C, next_camera, 0},
    {"Tab", "Settings", GLFW_KEY_TAB, NULL, FLAG(panel.is_shown)},
    {"T", "Timings", GLFW_KEY_T, NULL, FLAG(meter.is_shown)},
    {"V", "The next debug view", GLFW_KEY_V, next_debug_view, 0},
    {"Space", "Stop or start time", GLFW_KEY_SPACE, NULL, FLAG(is_paused)},
    {"P", "Save a screenshot", GLFW_KEY_P, NULL, FLAG(wants_screenshot)},
    {"R", "Copy the command that renders this view", GLFW_KEY_R, copy_command, 0},
    {"F11", "Full screen", GLFW_KEY_F11, toggle_full_screen, 0},
    {"H", "This help", GLFW_KEY_H, NULL, FLAG(shows_help)},
    {"Esc", "Quit", GLFW_KEY_ESCAPE, quit, 0},
};
enum {
    ACTION_COUNT = sizeof actions / sizeof actions[0]
};

void actions_take_keys(scene_viewer *viewer)
{
    for (int i = 0; i < viewer->input.key_count; i++) {
        for (size_t j = 0; j < ACTION_COUNT; j++) {
            if (actions[j].key != viewer->input.keys[i])
                continue;
            if (actions[j].run)
                actions[j].run(viewer);
            else
                *((bool *)((char *)viewer + actions[j].flag)) ^= true;
        }
    }
}

void actions_show_help(const screen_sheet *sheet)
{
    const float name_width = 96;
    const ql_vec2 size = {450, ACTION_COUNT * ROW_HEIGHT + 2 * MARGIN};
    ql_rect card = {(sheet->width - size.x) / 2, (sheet->height - size.y) / 2, size.x, size.y};
    sheet_card(sheet, card);
    for (size_t i = 0; i < ACTION_COUNT; i++) {
        ql_rect row = {card.x + MARGIN, card.y + MARGIN + (float)i * ROW_HEIGHT, name_width, ROW_HEIGHT};
        sheet_label(sheet, row, 1, actions[i].name, accent_ink);
        row.x += name_width + 1.5f * MARGIN;
        sheet_label(sheet, row, 0, actions[i].help, bright_ink);
    }
}
