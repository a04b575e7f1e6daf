#include "viewer/input.h"

#include "cli/report.h"

#include <fontconfig/fontconfig.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const float click_travel = 4;
static const double double_click_s = 0.4;

static void on_cursor(GLFWwindow *window, double x, double y)
{
    user_input *input = glfwGetWindowUserPointer(window);
    ql_vec2 step = {(float)x - input->cursor.x, (float)y - input->cursor.y};
    input->cursor = (ql_vec2){(float)x, (float)y};
    for (mouse_button *button = input->buttons; button < input->buttons + BUTTON_COUNT; button++) {
        if (button->is_down) {
            button->drag = (ql_vec2){button->drag.x + step.x, button->drag.y + step.y};
            button->travel += hypotf(step.x, step.y);
        }
    }
}

static void on_button(GLFWwindow *window, int number, int action, int modifiers)
{
    (void)modifiers;
    user_input *input = glfwGetWindowUserPointer(window);
    if (number >= BUTTON_COUNT)
        return;

    mouse_button *button = &input->buttons[number];
    button->is_down = action == GLFW_PRESS;
    button->was_released |= !button->is_down;
    if (button->is_down) {
        float apart = hypotf(input->cursor.x - button->pressed_at.x, input->cursor.y - button->pressed_at.y);
        button->is_double = glfwGetTime() - button->pressed_s < double_click_s && apart < click_travel;
        button->was_pressed = true;
        button->pressed_at = input->cursor;
        button->pressed_s = glfwGetTime();
        button->travel = 0;
    }
}

static void on_wheel(GLFWwindow *window, double across, double up)
{
    (void)across;
    ((user_input *)glfwGetWindowUserPointer(window))->wheel += (float)up;
}

static void on_key(GLFWwindow *window, int key, int scancode, int action, int modifiers)
{
    (void)scancode;
    (void)modifiers;
    user_input *input = glfwGetWindowUserPointer(window);
    bool counts = action == GLFW_PRESS || (action == GLFW_REPEAT && key == GLFW_KEY_BACKSPACE);
    if (counts && input->key_count < MOST_KEYS)
        input->keys[input->key_count++] = key;
}

// GLFW gives code points, and C's own converter depends on the locale.
static void on_character(GLFWwindow *window, unsigned int character)
{
    user_input *input = glfwGetWindowUserPointer(window);
    size_t length = strlen(input->typed);
    if (length + FC_UTF8_MAX_LEN < sizeof input->typed)
        input->typed[length + (size_t)FcUcs4ToUtf8(character, (FcChar8 *)input->typed + length)] = '\0';
}

static void on_drop(GLFWwindow *window, int count, const char **paths)
{
    user_input *input = glfwGetWindowUserPointer(window);
    for (int i = 0; i < count && input->dropped_count < MOST_DROPPED; i++) {
        input->dropped[input->dropped_count] = strdup(paths[i]);
        input->dropped_count += input->dropped[input->dropped_count] != NULL;
    }
}

bool input_open(user_input *input, uint32_t width, uint32_t height, ql_error *error)
{
    *input = (user_input){0};
    if (glfwInit()) {
        glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
        glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
        input->window = glfwCreateWindow((int)width, (int)height, "Qianli", NULL, NULL);
    }
    if (!input->window) {
        const char *cause = NULL;
        glfwGetError(&cause);
        return FAIL(error, QL_ERROR_DEVICE, "Cannot open a window: %s. `qianli render` needs no display.",
                    cause ? cause : "no cause was given");
    }

    glfwSetWindowUserPointer(input->window, input);
    glfwSetCursorPosCallback(input->window, on_cursor);
    glfwSetMouseButtonCallback(input->window, on_button);
    glfwSetScrollCallback(input->window, on_wheel);
    glfwSetKeyCallback(input->window, on_key);
    glfwSetCharCallback(input->window, on_character);
    glfwSetDropCallback(input->window, on_drop);
    return true;
}

static void forget_frame(user_input *input)
{
    for (mouse_button *button = input->buttons; button < input->buttons + BUTTON_COUNT; button++) {
        button->was_pressed = button->was_released = false;
        button->drag = (ql_vec2){0};
    }
    while (input->dropped_count > 0)
        free(input->dropped[--input->dropped_count]);
    input->wheel = 0;
    input->key_count = 0;
    input->typed[0] = '\0';
}

void input_close(user_input *input)
{
    forget_frame(input);
    glfwTerminate();
}

// A stick at rest is never quite in the middle.
static ql_vec2 past_slack(const float axes[2])
{
    const float slack = 0.2f;
    float length = fmaxf(hypotf(axes[0], axes[1]), slack);
    float scale = fminf((length - slack) / (1 - slack), 1) / length;
    return (ql_vec2){axes[0] * scale, axes[1] * scale};
}

static void read_pad(user_input *input)
{
    static const int keys[GLFW_GAMEPAD_BUTTON_LAST + 1] = {
        [GLFW_GAMEPAD_BUTTON_B] = GLFW_KEY_J,
        [GLFW_GAMEPAD_BUTTON_X] = GLFW_KEY_G,
        [GLFW_GAMEPAD_BUTTON_Y] = GLFW_KEY_N,
        [GLFW_GAMEPAD_BUTTON_DPAD_LEFT] = GLFW_KEY_COMMA,
        [GLFW_GAMEPAD_BUTTON_DPAD_RIGHT] = GLFW_KEY_PERIOD,
        [GLFW_GAMEPAD_BUTTON_DPAD_UP] = GLFW_KEY_M,
        [GLFW_GAMEPAD_BUTTON_DPAD_DOWN] = GLFW_KEY_K,
        [GLFW_GAMEPAD_BUTTON_START] = GLFW_KEY_H,
    };

    GLFWgamepadstate now = {0};
    for (int joystick = 0; joystick <= GLFW_JOYSTICK_LAST && !glfwGetGamepadState(joystick, &now); joystick++)
        continue;

    pad_state *pad = &input->pad;
    pad->move = past_slack(&now.axes[GLFW_GAMEPAD_AXIS_LEFT_X]);
    pad->look = past_slack(&now.axes[GLFW_GAMEPAD_AXIS_RIGHT_X]);
    pad->runs = now.buttons[GLFW_GAMEPAD_BUTTON_A] || now.axes[GLFW_GAMEPAD_AXIS_RIGHT_TRIGGER] > 0;
    for (int button = 0; button <= GLFW_GAMEPAD_BUTTON_LAST; button++) {
        if (keys[button] && now.buttons[button] && !pad->buttons[button])
            on_key(input->window, keys[button], 0, GLFW_PRESS, 0);
        pad->buttons[button] = now.buttons[button];
    }
}

bool input_poll(user_input *input)
{
    forget_frame(input);
    glfwPollEvents();
    read_pad(input);
    return !glfwWindowShouldClose(input->window);
}

bool input_holds(const user_input *input, int key)
{
    return glfwGetKey(input->window, key) == GLFW_PRESS;
}

bool input_holds_shift(const user_input *input)
{
    return input_holds(input, GLFW_KEY_LEFT_SHIFT) || input_holds(input, GLFW_KEY_RIGHT_SHIFT);
}

float input_axis(const user_input *input, int more, int less)
{
    return (float)input_holds(input, more) - (float)input_holds(input, less);
}

bool button_is_dragged(const mouse_button *button)
{
    return button->travel >= click_travel;
}

bool button_was_clicked(const mouse_button *button)
{
    return button->was_released && !button_is_dragged(button);
}

void input_toggle_full_screen(const user_input *input, ql_rect *windowed)
{
    if (glfwGetWindowMonitor(input->window)) {
        glfwSetWindowMonitor(input->window, NULL, (int)windowed->x, (int)windowed->y, (int)windowed->width,
                             (int)windowed->height, GLFW_DONT_CARE);
        return;
    }

    GLFWmonitor *monitor = glfwGetPrimaryMonitor();
    const GLFWvidmode *mode = monitor ? glfwGetVideoMode(monitor) : NULL;
    int place[4];
    glfwGetWindowPos(input->window, &place[0], &place[1]);
    glfwGetWindowSize(input->window, &place[2], &place[3]);
    *windowed = (ql_rect){(float)place[0], (float)place[1], (float)place[2], (float)place[3]};
    if (mode)
        glfwSetWindowMonitor(input->window, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
}
