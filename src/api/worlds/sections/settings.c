// A world file's settings: those of `qianli settings`, as JSON values.
#include "api/worlds/section.h"
#include "frame/presets.h"
#include "records/schema.h"

// The order in which they are made. Those that read a file can fail, so they come first, and a preset comes before the
// keys that differ from it.
typedef enum setting_turn {
    TURN_CHECK,
    TURN_WORLD_FILES,
    TURN_VIEW_FILES,
    TURN_PRESET,
    TURN_REST,
} setting_turn;

static bool names_a_file(const setting *row)
{
    return row->kind == QL_SETTING_TEXT && strcmp(row->range, "file") == 0;
}

static setting_turn turn_of(const setting *row)
{
    if (names_a_file(row))
        return setting_is_per_view(row) ? TURN_VIEW_FILES : TURN_WORLD_FILES;
    return row->offset == offsetof(view_settings, preset) ? TURN_PRESET : TURN_REST;
}

// As the command line would have it. NULL after a fault.
static const char *text_of(world_loader *loader, const setting *row, json_t *value, char text[PATH_BYTES])
{
    const char *path;
    if (names_a_file(row) && json_string_length(value) > 0)
        return path_field.read(&loader->reader, &(field){.type = &path_field}, value, (void *)&path) ? path : NULL;
    if (json_is_string(value))
        return json_string_value(value);

    memset(text, 0, PATH_BYTES);
    json_dumpb(value, text, PATH_BYTES - 1, JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(FLT_DECIMAL_DIG));
    if (row->kind == QL_SETTING_TEXT) {
        reader_fail(&loader->reader, "it takes text, not %.100s", text);
        return NULL;
    }
    if (json_is_array(value))
        text[strlen(text) - 1] = '\0';
    return text + json_is_array(value);
}

static bool take_setting(world_loader *loader, const char *key, json_t *value, setting_turn turn)
{
    ql_error error;
    const setting *row = settings_find(all_settings(), key, &error);
    if (!row)
        return reader_forward(&loader->reader, &error);
    if (json_is_null(value) || (turn != TURN_CHECK && turn != turn_of(row)))
        return true;

    char buffer[PATH_BYTES];
    const char *text = text_of(loader, row, value, buffer);
    return text && ((turn == TURN_CHECK ? ql_setting_check(key, text, &error)
                                        : ql_world_set(loader->world, key, text, &error)) ||
                    reader_forward(&loader->reader, &error));
}

// {"sky": {"mode": ...}} is the same as {"sky.mode": ...}.
static bool take_group(world_loader *loader, const char *name, const char *prefix, json_t *group, setting_turn turn)
{
    json_step own = {loader->reader.step, .key = name};
    loader->reader.step = &own;
    bool is_sound =
        json_is_object(group) || reader_fail(&loader->reader, "it takes keys and values, as in {\"preset\": \"low\"}");

    for (void *at = json_object_iter(group); at && is_sound; at = json_object_iter_next(group, at)) {
        const char *key = json_object_iter_key(at);
        json_t *value = json_object_iter_value(at);
        char whole[256];
        snprintf(whole, sizeof whole, "%s%s%s", prefix, prefix[0] ? "." : "", key);
        if (json_is_object(value) && !prefix[0] && key[0]) {
            is_sound = take_group(loader, key, key, value, turn);
        } else {
            json_step step = {&own, .key = key};
            loader->reader.step = &step;
            is_sound = take_setting(loader, whole, value, turn);
            loader->reader.step = &own;
        }
    }
    loader->reader.step = own.above;
    return is_sound;
}

static void restore_files(ql_world *world, const world_settings *before)
{
    setting_table all = all_settings();
    for (const setting *row = all.rows; row < all.rows + all.count; row++) {
        const char *old = (const char *)before + row->offset;
        if (names_a_file(row) && strcmp(old, (const char *)&world->settings + row->offset) != 0)
            ql_world_set(world, row->key, old, NULL);
    }
}

bool settings_load(world_loader *loader, json_t *settings, bool applies)
{
    if (!settings || json_is_null(settings))
        return true;
    if (!applies)
        return take_group(loader, "settings", "", settings, TURN_CHECK);

    world_settings before = loader->world->settings;
    bool is_sound = true;
    for (setting_turn turn = TURN_WORLD_FILES; is_sound && turn <= TURN_REST; turn++)
        is_sound = take_group(loader, "settings", "", settings, turn);
    if (!is_sound)
        restore_files(loader->world, &before);
    return is_sound;
}

static void write_setting(record_writer *writer, const setting *row, const world_settings *values)
{
    char text[PATH_BYTES];
    setting_print(row, values, text, sizeof text, NULL);
    write_text(writer, row->key);
    write_raw(writer, row->kind == QL_SETTING_COLOR ? ": [" : ": ");
    if (names_a_file(row))
        write_path(writer, text);
    else if (row->kind == QL_SETTING_CHOICE || row->kind == QL_SETTING_TEXT)
        write_text(writer, text);
    else
        write_raw(writer, text);
    write_raw(writer, row->kind == QL_SETTING_COLOR ? "]" : "");
}

// Only those that differ from what the preset gives.
void settings_save(world_saver *saver)
{
    const world_settings *values = &saver->world->settings;
    setting_table all = all_settings();
    world_settings usual;
    settings_reset(all, &usual, sizeof usual);
    preset_value implied;
    for (uint32_t i = 0; preset_at(values->view.preset, i, &implied); i++)
        setting_parse(settings_find(all, implied.key, NULL), implied.value, &usual, NULL);

    uint32_t count = 0;
    for (const setting *row = all.rows; row < all.rows + all.count; row++) {
        if (memcmp((const char *)values + row->offset, (const char *)&usual + row->offset, row->size) != 0) {
            write_raw(&saver->writer, count++ == 0 ? ",\n  \"settings\": {\n    " : ",\n    ");
            write_setting(&saver->writer, row, values);
        }
    }
    write_raw(&saver->writer, count > 0 ? "\n  }" : "");
}

// The keys are left open, so that the schema holds for a file whatever settings a release adds.
json_t *settings_schema(void)
{
    return schema_parse("{'title': 'keys and values', 'type': 'object',"
                        " 'description': 'Any of those that `qianli settings` lists. A preset is made first.'}");
}
