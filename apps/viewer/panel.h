// The settings panel, which is made from the library's table of settings.
#ifndef VIEWER_PANEL_H
#define VIEWER_PANEL_H

#include "viewer/input.h"
#include "viewer/look.h"
#include "viewer/notice.h"

enum {
    VALUE_BYTES = 4096
};

// Starts zeroed.
typedef struct settings_panel {
    bool is_shown;
    char open_group[64];
    float scroll;
    char edited_key[64]; // Empty unless a value is being typed.
    char draft[VALUE_BYTES];
    bool draft_is_untouched; // Typing then replaces it.
} settings_panel;

// Whether the mouse is busy with the panel.
bool panel_has_mouse(const settings_panel *panel, const screen_sheet *sheet, const user_input *input);
bool panel_has_keys(const settings_panel *panel);

// Takes the user's changes into the world, and draws the panel.
void panel_update(settings_panel *panel, const screen_sheet *sheet, const user_input *input, ql_world *world,
                  screen_notice *notice);

// Moves a choice or a switch on by one, or back.
void setting_step(ql_world *world, const ql_setting_info *setting, bool backward);

// Whether the world's value, which goes to `value`, is other than the default.
bool setting_is_changed(const ql_world *world, const ql_setting_info *setting, char value[VALUE_BYTES]);

#endif
