#include "viewer/viewer.h"

#include "showcase/shots.h"
#include "showcase/tour.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    SHOT_COUNT = 8 // They are the first of the demos.
};

static const struct {
    const char *name, *settings;
} weathers[] = {
    {"Clear", "clouds.coverage=0 wind.speed_mps=2"},
    {"Fair", "clouds.coverage=0.3 wind.speed_mps=5"},
    {"Mist", "clouds.coverage=0.6 wind.speed_mps=1 fog.density=0.008 fog.height_falloff=0.002"},
    {"Rain", "clouds.coverage=0.9 wind.speed_mps=9 fog.density=0.0015 fog.height_falloff=0.002 weather.rain=0.7"},
    {"Snow", "clouds.coverage=0.8 wind.speed_mps=3 fog.density=0.0015 fog.height_falloff=0.002 weather.snowfall=0.6"},
};

enum {
    FAIR = 1
};

// Undoes the present shot's settings and weather, and makes another's. The command line's come last, as at the start.
static void take_settings_of(scene_viewer *viewer, const demo_scene *shot)
{
    render_session *session = &viewer->session;
    play_state *play = &viewer->play;
    demo_unset(session->world, weathers[play->weather].settings);
    demo_change_shot(session->demo, shot, session->world);
    for (uint32_t i = 0; i < viewer->options.setting_count; i++)
        ql_world_set(session->world, viewer->options.settings[i].key, viewer->options.settings[i].value, NULL);

    session->demo = shot;
    play->weather = FAIR;
    snprintf(play->scene, sizeof play->scene, "demo:%s", shot->name);
    viewer->options.scene = play->scene;
}

static void visit(scene_viewer *viewer, uint32_t number)
{
    const demo_scene *shot = demo_at(number);
    take_settings_of(viewer, shot);
    player_visit(&viewer->play.traveller, shot);
    viewer->camera_number = number;
    viewer->play.is_following = true;
    viewer->play.is_touring = false;
    viewer->rig.camera = player_camera(&viewer->play.traveller);
    ql_view_set_camera(viewer->session.view, &viewer->rig.camera);
    ql_view_cut(viewer->session.view);
    notice_say(&viewer->notice, "%u: %s", number + 1, shot->summary);
}

void play_visit_shot(scene_viewer *viewer, int key)
{
    visit(viewer, (uint32_t)(key - GLFW_KEY_1));
}

void play_next_shot(scene_viewer *viewer)
{
    visit(viewer, (viewer->camera_number + 1) % SHOT_COUNT);
}

// A shot's light and grade suit only its own hour, so this takes the flight's, which are plain. It returns the hour.
static float leave_shot(scene_viewer *viewer)
{
    const float painted_night_hour = 21;
    char value[VALUE_BYTES];
    ql_world_get(viewer->session.world, "sky.hour", value, sizeof value, NULL);
    float hour = strtof(value, NULL);
    if (viewer->session.demo != &flight_shot)
        take_settings_of(viewer, &flight_shot);
    return hour < 0 ? painted_night_hour : hour;
}

static void set_hour(scene_viewer *viewer, float hour)
{
    char value[VALUE_BYTES];
    snprintf(value, sizeof value, "%g", (double)hour);
    ql_world_set(viewer->session.world, "sky.hour", value, NULL);
}

void play_change_hour(scene_viewer *viewer, int key)
{
    const int day = 48; // In half hours.
    int halves = ((int)roundf(2 * leave_shot(viewer)) + (key == GLFW_KEY_COMMA ? day - 1 : 1)) % day;
    set_hour(viewer, (float)halves / 2);
    notice_say(&viewer->notice, "%d:%02d", halves / 2, 30 * (halves % 2));
}

void play_next_weather(scene_viewer *viewer)
{
    play_state *play = &viewer->play;
    ql_world *world = viewer->session.world;
    float hour = leave_shot(viewer);
    int next = (play->weather + 1) % LENGTH_OF(weathers);
    take_settings_of(viewer, &flight_shot);
    set_hour(viewer, hour);
    play->weather = next;
    demo_set(world, weathers[next].settings);
    notice_say(&viewer->notice, "%s", weathers[next].name);
}

// The world's time runs on, so the clock is set back by as much as has passed.
void play_toggle_tour(scene_viewer *viewer)
{
    play_state *play = &viewer->play;
    if (play->is_touring) {
        visit(viewer, viewer->camera_number);
        return;
    }

    take_settings_of(viewer, &tour_shot);
    set_hour(viewer, 24 * fraction((float)(TOUR_FIRST_HOUR / 24.0 - viewer->time_s / TOUR_LAP_S)));
    play->is_touring = true;
    play->is_following = false;
    play->tour_start_s = viewer->time_s;
    viewer->rig.camera = tour_camera(0);
    ql_view_set_camera(viewer->session.view, &viewer->rig.camera);
    ql_view_cut(viewer->session.view);
    notice_say(&viewer->notice, "The tour. J ends it.");
}

static player_wishes read_wishes(const user_input *input, float step_s, bool has_mouse, bool has_keys)
{
    const float radians_per_point = 0.005f;
    const float radians_per_s = 2.4f;
    player_wishes wishes = {xy(input->pad.move.x, -input->pad.move.y), .runs = input->pad.runs};
    vec2s turning = xy(input->pad.look.x, input->pad.look.y);
    if (has_keys) {
        wishes.stick.x += input_axis(input, GLFW_KEY_D, GLFW_KEY_A);
        wishes.stick.y += input_axis(input, GLFW_KEY_W, GLFW_KEY_S) + input_axis(input, GLFW_KEY_UP, GLFW_KEY_DOWN);
        wishes.runs |= input_holds_shift(input);
        turning.x += input_axis(input, GLFW_KEY_E, GLFW_KEY_Q) + input_axis(input, GLFW_KEY_RIGHT, GLFW_KEY_LEFT);
    }

    wishes.turn_radians = glms_vec2_scale(turning, radians_per_s * step_s);
    if (has_mouse) {
        const mouse_button *left = &input->buttons[GLFW_MOUSE_BUTTON_LEFT];
        const mouse_button *right = &input->buttons[GLFW_MOUSE_BUTTON_RIGHT];
        ql_vec2 drag = right->is_down || right->was_released ? right->drag : left->drag;
        wishes.turn_radians = glms_vec2_muladds(xy(drag.x, drag.y), radians_per_point, wishes.turn_radians);
        wishes.stick.y += (float)(left->is_down && right->is_down);
        wishes.zoom = input->wheel;
    }
    return wishes;
}

void play_update(scene_viewer *viewer, double step_s, bool has_mouse, bool has_keys)
{
    play_state *play = &viewer->play;
    player_wishes wishes = {0};
    if (play->is_following)
        wishes = read_wishes(&viewer->input, (float)step_s, has_mouse, has_keys);
    player_step(&play->traveller, &wishes, viewer->is_paused ? 0 : (float)step_s);
    if (play->is_following)
        viewer->rig = (camera_rig){player_camera(&play->traveller), play->traveller.clear_m};
    if (play->is_touring)
        viewer->rig.camera = tour_camera(viewer->time_s - play->tour_start_s);
}

void play_start(scene_viewer *viewer)
{
    viewer->play = (play_state){.is_on = true, .is_following = true, .weather = FAIR};
    viewer->camera_number = SHOT_COUNT - 1;
    player_start(&viewer->play.traveller, viewer->session.world);
    notice_say(&viewer->notice,
               "W A S D walk, and Shift runs. Drag to look round. 1 to 8 go to the shots. H shows the keys.");
}
