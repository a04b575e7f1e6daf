// Settings: one table of keys, set from text.
#ifndef QIANLI_SETTINGS_H
#define QIANLI_SETTINGS_H

#include <qianli/types.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum ql_setting_kind {
    QL_SETTING_FLOAT,
    QL_SETTING_WHOLE,
    QL_SETTING_SWITCH,
    QL_SETTING_CHOICE,
    QL_SETTING_COLOR,
    QL_SETTING_TEXT,
} ql_setting_kind;

typedef struct ql_setting_info {
    char key[64];
    char default_value[64];
    char range[128]; // "0 to 10", "auto|compute|hardware", "R,G,B", "file".
    const char *unit;
    const char *help;
    bool per_view; // False for what belongs to the whole world.
    ql_setting_kind kind;
    double lowest, highest; // Of a number.
} ql_setting_info;

// Describes setting number `index`; false past the last one.
QL_API bool ql_setting_describe(uint32_t index, ql_setting_info *info);

// Checks a key and value with no renderer. An unknown key's error offers the nearest one.
QL_API bool ql_setting_check(const char *key, const char *value, ql_error *error);

// Sets a key for the world and all its views, present and future. A file that the value names is read at once.
// On failure nothing changes.
QL_API bool ql_world_set(ql_world *world, const char *key, const char *value, ql_error *error);

// Sets a per-view key for one view.
QL_API bool ql_view_set(ql_view *view, const char *key, const char *value, ql_error *error);

// Writes a key's value as text that sets it again exactly. Fails if that needs more than `size` bytes.
QL_API bool ql_world_get(const ql_world *world, const char *key, char *value, size_t size, ql_error *error);
QL_API bool ql_view_get(const ql_view *view, const char *key, char *value, size_t size, ql_error *error);

#ifdef __cplusplus
}
#endif

#endif
