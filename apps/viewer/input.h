// The window, and what the user did in it since the last frame.
#ifndef VIEWER_INPUT_H
#define VIEWER_INPUT_H

#include <qianli/glfw.h>
#include <qianli/qianli.h>

enum {
    BUTTON_COUNT = 3, // Left, right and middle, as GLFW numbers them.
    MOST_KEYS = 32,
    MOST_DROPPED = 8,
};

// A frame may be slow, so a whole click or drag can fall within one.
typedef struct mouse_button {
    bool is_down, was_pressed, was_released;
    bool is_double; // The press closely followed another.
    ql_vec2 pressed_at;
    ql_vec2 drag; // In this frame,
    float travel; // and since the press.
    double pressed_s;
} mouse_button;

// The first gamepad; all zero if there is none. Its other buttons are given as keys.
typedef struct pad_state {
    ql_vec2 move, look; // Its sticks: right and down, up to 1.
    bool runs;
    unsigned char buttons[GLFW_GAMEPAD_BUTTON_LAST + 1];
} pad_state;

typedef struct user_input {
    GLFWwindow *window;
    ql_vec2 cursor;
    mouse_button buttons[BUTTON_COUNT];
    float wheel;
    pad_state pad;
    int keys[MOST_KEYS]; // That were pressed, in order.
    int key_count;
    char typed[128]; // UTF-8.
    char *dropped[MOST_DROPPED];
    int dropped_count;
} user_input;

// The input must stay where it is until it is closed, which it must be also after a failure.
bool input_open(user_input *input, uint32_t width, uint32_t height, ql_error *error);
void input_close(user_input *input);

// False once the window is to close.
bool input_poll(user_input *input);

bool input_holds(const user_input *input, int key);
bool input_holds_shift(const user_input *input);

// 1, -1 or 0, by which of two keys is held.
float input_axis(const user_input *input, int more, int less);

// Whether it has moved too far since its press for that to be a click.
bool button_is_dragged(const mouse_button *button);
bool button_was_clicked(const mouse_button *button);

void input_toggle_full_screen(const user_input *input, ql_rect *windowed);

#endif
