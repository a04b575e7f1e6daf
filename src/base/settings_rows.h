// Makes the SETTING_ macros give table rows. The includer defines SETTINGS_TYPE, the struct that holds every group,
// and before each settings.def, SETTINGS_GROUP, the member that the file describes.
#pragma once

#include "base/settings.h"

#undef SETTING_FLOAT
#undef SETTING_WHOLE
#undef SETTING_SWITCH
#undef SETTING_CHOICE
#undef SETTING_COLOR
#undef SETTING_TEXT

#define SETTING_QUOTE(words) #words
#define SETTING_KEY(group, name) SETTING_QUOTE(group) "." #name
#define SETTING_ROW(name, ...)                                                        \
    {SETTING_KEY(SETTINGS_GROUP, name), offsetof(SETTINGS_TYPE, SETTINGS_GROUP.name), \
     sizeof(((SETTINGS_TYPE *)0)->SETTINGS_GROUP.name), __VA_ARGS__},

#define SETTING_FLOAT(name, initial, lowest, highest, unit, help) \
    SETTING_ROW(name, QL_SETTING_FLOAT, #initial, #lowest " to " #highest, lowest, highest, unit, help)
#define SETTING_WHOLE(name, initial, lowest, highest, unit, help) \
    SETTING_ROW(name, QL_SETTING_WHOLE, #initial, #lowest " to " #highest, lowest, highest, unit, help)
#define SETTING_SWITCH(name, initial, help) SETTING_ROW(name, QL_SETTING_SWITCH, #initial, "false|true", 0, 0, "", help)
#define SETTING_CHOICE(name, choices, help) SETTING_ROW(name, QL_SETTING_CHOICE, choices, choices, 0, 0, "", help)
#define SETTING_COLOR(name, initial, unit, help) \
    SETTING_ROW(name, QL_SETTING_COLOR, initial, "R,G,B", 0, 1e12, unit, help)
#define SETTING_TEXT(name, bytes, what, help) SETTING_ROW(name, QL_SETTING_TEXT, "", what, 0, 0, "", help)
