// Settings tables. A feature lists its settings in a settings.def, one a line:
//
//     SETTING_FLOAT(name, default, lowest, highest, "unit", "Help.")
//     SETTING_WHOLE(name, default, lowest, highest, "unit", "Help.")
//     SETTING_SWITCH(name, default, "Help.")
//     SETTING_CHOICE(name, "default|second|third", "Help.")     The field holds the choice's place in the list.
//     SETTING_COLOR(name, "r,g,b", "unit", "Help.")
//     SETTING_TEXT(name, bytes, "what it names", "Help.")       Empty by default.
//
// Included inside a struct, that file gives the fields. Included after settings_rows.h, it gives the table's rows.
#pragma once

#include "base/error.h"
#include "base/shared.h"

#include <qianli/settings.h>

#define SETTING_FLOAT(name, ...) float name;
#define SETTING_WHOLE(name, ...) uint32_t name;
#define SETTING_SWITCH(name, ...) bool name;
#define SETTING_CHOICE(name, ...) uint32_t name;
#define SETTING_COLOR(name, ...) float3 name;
#define SETTING_TEXT(name, bytes, ...) char name[bytes];

typedef struct setting {
    const char *key;
    size_t offset, size;
    ql_setting_kind kind;
    const char *default_value;
    const char *range;
    double lowest, highest;
    const char *unit;
    const char *help;
} setting;

typedef struct setting_table {
    const setting *rows;
    uint32_t count;
} setting_table;

// Zeroes the padding too, so that equal settings are equal bytes.
void settings_reset(setting_table table, void *values, size_t size);

// NULL, with an error that offers the nearest key, if there is no such key.
const setting *settings_find(setting_table table, const char *key, ql_error *error);

// On failure nothing changes.
bool setting_parse(const setting *row, const char *text, void *values, ql_error *error);
void setting_describe(const setting *row, ql_setting_info *info);

// The reverse of setting_parse.
bool setting_print(const setting *row, const void *values, char *text, size_t size, ql_error *error);
