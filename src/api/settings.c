// qianli/settings.h
#include "api/checks.h"
#include "frame/presets.h"

#include <assert.h>
#include <string.h>

bool ql_setting_describe(uint32_t index, ql_setting_info *info)
{
    setting_table all = all_settings();
    if (index >= all.count || !info)
        return false;

    setting_describe(&all.rows[index], info);
    info->per_view = setting_is_per_view(&all.rows[index]);
    return true;
}

// Parses into `values`, which the caller copies from only if all is well.
static const setting *parse(const char *key, const char *value, world_settings *values, ql_error *error)
{
    if (!key || !value) {
        fail(error, QL_ERROR_ARGUMENT, "a setting's %s is NULL", key ? "value" : "key");
        return NULL;
    }

    const setting *row = settings_find(all_settings(), key, error);
    bool is_sound = row && setting_parse(row, value, values, error) &&
                    (row->offset != offsetof(world_settings, bake.sets) ||
                     set_blend_parse(values->bake.sets, &(set_blend){0}, error));
    return is_sound ? row : NULL;
}

static void copy_setting(const setting *row, void *to, const world_settings *from)
{
    memcpy((char *)to + row->offset, (const char *)from + row->offset, row->size);
}

static void set_in_view(ql_view *view, const setting *row, const world_settings *values)
{
    exposure_settings before = settings_exposure(&view->settings);
    copy_setting(row, &view->settings, values);
    exposure_settings after = settings_exposure(&view->settings);

    // After a leap, the last exposure could leave a half float's range.
    const float leap_ev = 4;
    float change_ev = after.ev100 - after.compensation_ev - before.ev100 + before.compensation_ev;
    if (after.mode == EXPOSURE_MANUAL && (before.mode != after.mode || fabsf(change_ev) > leap_ev))
        view->is_metered = false;
}

// Reads the file that a setting names, if it names one.
static bool load_file(ql_world *world, const setting *row, const world_settings *values, ql_error *error)
{
    ql_renderer *renderer = world->renderer;
    if (row->offset == offsetof(world_settings, sky.panorama))
        return sky_set_panorama(&world->sky, values->sky.panorama, renderer->device, &renderer->imports, error);
    if (row->offset == offsetof(world_settings, bake.folder))
        return bake_start_over(&world->bake, &world->contents, error);
    if (row->offset == offsetof(world_settings, clouds.weather_map))
        return clouds_set_weather(&world->clouds, values->clouds.weather_map, renderer->device, &renderer->imports,
                                  error);
    return row->offset != offsetof(view_settings, film.lut) ||
           lut_load(&world->luts, values->view.film.lut, &renderer->imports.files, renderer->device, error);
}

// Sets a key that has been parsed into `values`, in a view or else in a whole world.
static void set_in(ql_world *world, ql_view *view, const setting *row, const world_settings *values)
{
    if (view) {
        set_in_view(view, row, values);
        return;
    }

    copy_setting(row, &world->settings, values);
    for (uint32_t i = 0; setting_is_per_view(row) && i < world->views.count; i++)
        set_in_view(world->views.items[i], row, values);
}

// The same, with all that a preset stands for.
static void set_with_preset(ql_world *world, ql_view *view, const setting *row, world_settings *values)
{
    set_in(world, view, row, values);
    preset_value next;
    for (uint32_t i = 0; row->offset == offsetof(view_settings, preset) && preset_at(values->view.preset, i, &next);
         i++) {
        const setting *implied = parse(next.key, next.value, values, NULL);
        assert(implied);
        set_in(world, view, implied, values);
    }
}

bool ql_setting_check(const char *key, const char *value, ql_error *error)
{
    world_settings unused;
    return parse(key, value, &unused, error) != NULL;
}

bool ql_world_set(ql_world *world, const char *key, const char *value, ql_error *error)
{
    world_settings values;
    const setting *row = NEED(world, error) ? parse(key, value, &values, error) : NULL;
    if (!row || !load_file(world, row, &values, error))
        return false;

    set_with_preset(world, NULL, row, &values);
    return true;
}

bool ql_view_set(ql_view *view, const char *key, const char *value, ql_error *error)
{
    world_settings values;
    const setting *row = NEED(view, error) ? parse(key, value, &values, error) : NULL;
    if (!row)
        return false;
    if (!setting_is_per_view(row))
        return fail(error, QL_ERROR_ARGUMENT, "%s belongs to the whole world: set it with ql_world_set", key);
    if (!load_file(view->world, row, &values, error))
        return false;

    set_with_preset(view->world, view, row, &values);
    return true;
}

static bool get(const ql_world *world, const ql_view *view, const char *key, char *value, size_t size, ql_error *error)
{
    const setting *row = settings_find(all_settings(), key, error);
    return row &&
           setting_print(row, view && setting_is_per_view(row) ? (const void *)&view->settings : &world->settings,
                         value, size, error);
}

bool ql_world_get(const ql_world *world, const char *key, char *value, size_t size, ql_error *error)
{
    return NEED(world, error) && NEED(key, error) && NEED(value, error) && get(world, NULL, key, value, size, error);
}

bool ql_view_get(const ql_view *view, const char *key, char *value, size_t size, ql_error *error)
{
    return NEED(view, error) && NEED(key, error) && NEED(value, error) &&
           get(view->world, view, key, value, size, error);
}
