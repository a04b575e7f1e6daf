#include "viewer/rig.h"

#include "showcase/kit/vector.h"

static vec3s axis_of(const camera_rig *rig, vec3s own)
{
    ql_quat turn = rig->camera.rotation;
    return glms_quat_rotatev(glms_quat_normalize(glms_quat_init(turn.x, turn.y, turn.z, turn.w)), own);
}

static ql_point moved(ql_point point, vec3s direction, double distance_m)
{
    return (ql_point){point.x + direction.x * distance_m, point.y + direction.y * distance_m,
                      point.z + direction.z * distance_m};
}

static vec3s ahead_of(const camera_rig *rig)
{
    return axis_of(rig, xyz(0, 0, -1));
}

ql_point rig_target(const camera_rig *rig)
{
    return moved(rig->camera.position, ahead_of(rig), rig->reach_m);
}

void rig_aim(camera_rig *rig, ql_point target)
{
    ql_point eye = rig->camera.position;
    vec3s sight = xyz((float)(target.x - eye.x), (float)(target.y - eye.y), (float)(target.z - eye.z));
    if (glms_vec3_norm(sight) > 0) {
        rig->reach_m = glms_vec3_norm(sight);
        rig->camera.rotation = ql_quat_look(to_ql_vec3(sight));
    }
}

// The horizon stays level, and the camera stops short of looking straight up or down.
static void turn(camera_rig *rig, ql_vec2 drag, float radians_per_point)
{
    const float steepest = glm_rad(89.5f);
    if (drag.x == 0 && drag.y == 0)
        return;

    vec3s right = axis_of(rig, xyz(1, 0, 0));
    float yaw = atan2f(-right.z, right.x) - drag.x * radians_per_point;
    float pitch = glm_clamp(asinf(glm_clamp(ahead_of(rig).y, -1, 1)) - drag.y * radians_per_point, -steepest, steepest);
    rig->camera.rotation = ql_quat_multiply(ql_quat_from_axis((ql_vec3){0, 1, 0}, glm_deg(yaw)),
                                            ql_quat_from_axis((ql_vec3){1, 0, 0}, glm_deg(pitch)));
}

// How much the picture's height spans at the target.
static double span_m(const camera_rig *rig)
{
    const ql_camera *camera = &rig->camera;
    float fov_degrees = camera->fov_degrees > 0 ? camera->fov_degrees : 60;
    return camera->ortho_height_m > 0 ? camera->ortho_height_m : 2 * rig->reach_m * tanf(glm_rad(fov_degrees) / 2);
}

static void follow_mouse(camera_rig *rig, const user_input *input, float height)
{
    const float orbit_radians = 0.006f;
    const float zoom_per_notch = 0.85f;
    const mouse_button *buttons = input->buttons;
    bool left_pans = input_holds_shift(input);
    ql_point target = rig_target(rig);

    ql_vec2 pan = buttons[left_pans ? GLFW_MOUSE_BUTTON_LEFT : GLFW_MOUSE_BUTTON_MIDDLE].drag;
    target = moved(target, axis_of(rig, xyz(-pan.x, pan.y, 0)), span_m(rig) / height);
    turn(rig, left_pans ? (ql_vec2){0} : buttons[GLFW_MOUSE_BUTTON_LEFT].drag, orbit_radians);

    double reach_m = fmin(fmax(rig->reach_m * powf(zoom_per_notch, input->wheel), 1e-5), 1e7);
    rig->camera.ortho_height_m *= (float)(reach_m / rig->reach_m);
    rig->reach_m = reach_m;
    rig->camera.position = moved(target, ahead_of(rig), -rig->reach_m);
    turn(rig, buttons[GLFW_MOUSE_BUTTON_RIGHT].drag, orbit_radians / 2);
}

static bool mouse_moved(const user_input *input)
{
    bool has_moved = input->wheel != 0;
    for (int i = 0; i < BUTTON_COUNT; i++)
        has_moved |= input->buttons[i].drag.x != 0 || input->buttons[i].drag.y != 0;
    return has_moved;
}

void rig_update(camera_rig *rig, const user_input *input, float height, double step_s, bool has_mouse, bool has_keys)
{
    if (has_mouse && mouse_moved(input))
        follow_mouse(rig, input, height);
    if (!has_keys)
        return;

    const double reaches_per_s = 0.6;
    vec3s level = xyz(input_axis(input, GLFW_KEY_D, GLFW_KEY_A), 0, input_axis(input, GLFW_KEY_S, GLFW_KEY_W));
    vec3s way = plus(axis_of(rig, level), xyz(0, input_axis(input, GLFW_KEY_E, GLFW_KEY_Q), 0));
    double speed = reaches_per_s * rig->reach_m * (input_holds_shift(input) ? 4 : 1);
    rig->camera.position = moved(rig->camera.position, way, speed * step_s);
}
