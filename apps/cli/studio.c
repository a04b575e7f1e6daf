#include "cli/studio.h"

#include "cli/report.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_GROUPED_PIXELS = 1 << 22
};

void studio_refuse(studio *set, size_t line, const ql_error *fault)
{
    report_line(set->options->scene, line, fault->message);
    set->failures++;
}

static void close_device(studio *set)
{
    session_close(&set->session);
    set->session = (render_session){0};
    json_decref(set->scene_keys);
    set->scene_keys = NULL;
    set->is_loaded = false;
}

// A node whose driver is broken would otherwise take days over its share, and say nothing.
static bool open_device(studio *set, ql_error *error)
{
    set->session.options = set->options;
    if (!session_start_device(&set->session, (ql_surface){0}, error))
        return false;
    if (ql_renderer_device(set->session.renderer)->kind == QL_DEVICE_CPU && !set->options->device)
        return FAIL(
            error, QL_ERROR_DEVICE,
            "No capable GPU was found. `qianli devices` says why; --device cpu draws on the CPU driver, slowly.");
    return true;
}

static bool has_same_model(const json_t *first, const json_t *second)
{
    static const char *const keys[] = {"scene", "light-scale", "emission-scale", "stream"};
    bool is_same = first != NULL;
    for (size_t i = 0; is_same && i < sizeof keys / sizeof keys[0]; i++) {
        const json_t *one = json_object_get(first, keys[i]);
        const json_t *other = json_object_get(second, keys[i]);
        is_same = one == other || json_equal(one, other);
    }
    return is_same;
}

static bool follows_eye(const render_session *session)
{
    static const char *const sections[] = {"terrain", "scatter", "grass", "water", "emitters"};
    static const char *const settings[] = {"clouds.coverage", "weather.rain",    "weather.snowfall",
                                           "weather.wetness", "weather.puddles", "weather.snow_cover"};
    bool follows = session->demo != NULL;
    for (size_t i = 0; i < sizeof sections / sizeof sections[0]; i++)
        follows |= ql_world_list(session->world, sections[i], NULL, 0) > 0;
    for (size_t i = 0; i < sizeof settings / sizeof settings[0]; i++) {
        char value[64];
        follows |= ql_world_get(session->world, settings[i], value, sizeof value, NULL) && strtod(value, NULL) > 0;
    }
    return follows;
}

static bool load_scene(studio *set, const job *item, ql_error *error)
{
    bool keeps_model = has_same_model(set->scene_keys, item->scene_keys);
    json_decref(set->scene_keys);
    set->scene_keys = json_incref(item->scene_keys);
    set->view_count = 0;
    set->is_loaded = session_load(&set->session, &item->options, keeps_model, error);
    set->follows_eye = set->is_loaded && follows_eye(&set->session);
    return set->is_loaded;
}

// Views that are not in use are paused, so that they ask for nothing.
static bool ready_views(studio *set, ql_error *error)
{
    const command_options *options = &set->group[0]->options;
    while (set->view_count < set->group_count) {
        set->views[set->view_count] =
            ql_view_create(set->session.world, &(ql_view_desc){.width = options->width, .height = options->height});
        if (!ql_renderer_check(set->session.renderer, error))
            return false;
        set->view_count++;
    }

    for (uint32_t i = 0; i < set->view_count; i++)
        ql_view_set_paused(set->views[i], i >= set->group_count);
    for (uint32_t i = 0; i < set->group_count; i++) {
        ql_view_resize(set->views[i], options->width, options->height);
        ql_view_cut(set->views[i]);
    }
    return true;
}

static bool aim_views(studio *set, double frame, ql_error *error)
{
    for (uint32_t i = 0; i < set->group_count; i++) {
        if (!session_aim(&set->session, &set->group[i]->options, set->views[i], error))
            return false;
        session_seek(&set->session, session_frame_time_s(&set->session, frame));
    }
    return session_check(&set->session, error);
}

// `render` only warns of a world's model that fails. Among thousands of pictures, nobody would see that it is missing.
static bool check_models(const render_session *session, ql_error *error)
{
    uint32_t count = ql_world_list(session->world, "models", NULL, 0);
    uint64_t *models = calloc((size_t)count + 1, sizeof *models);
    if (!models)
        return OUT_OF_MEMORY(error);

    ql_world_list(session->world, "models", models, count);
    error->status = QL_OK;
    for (uint32_t i = 0; error->status == QL_OK && i < count; i++)
        *error = ql_model_status(session->renderer, (ql_model){models[i]}).error;
    free(models);
    return error->status == QL_OK;
}

static bool draw_group(studio *set, ql_picture *pictures, ql_error *error)
{
    const product_plan *plan = &set->group[0]->plan;
    uint32_t count = set->group_count;
    if (!ready_views(set, error))
        return false;
    if (plan_needs_motion(plan, set->views[0]) &&
        !(aim_views(set, -1, error) && draw_frame_before(set->views, count, error)))
        return false;
    return aim_views(set, 0, error) &&
           ql_views_capture_aovs(set->views, count, plan->needed.items, plan->needed.count, pictures, error) &&
           check_models(&set->session, error) && session_check(&set->session, error);
}

// A device that is lost or full is opened afresh for the next line.
static void recover(studio *set, const ql_error *fault)
{
    ql_renderer_check(set->session.renderer, &(ql_error){0});
    if (fault->status == QL_ERROR_DEVICE || fault->status == QL_ERROR_MEMORY)
        close_device(set);
}

// So that a line whose camera is refused fails no other.
static bool flush_one_by_one(studio *set, ql_error *error)
{
    job *lines[MOST_GROUPED_VIEWS];
    uint32_t count = set->group_count;
    memcpy((void *)lines, (const void *)set->group, sizeof lines);
    set->group_count = 0;

    uint32_t next = 0;
    bool can_draw = true;
    while (can_draw && next < count)
        can_draw = studio_add(set, lines[next++], error) && studio_flush(set, error);
    while (next < count)
        job_free(lines[next++]);
    return can_draw;
}

bool studio_flush(studio *set, ql_error *error)
{
    if (set->group_count == 0)
        return true;

    uint32_t each = set->group[0]->plan.needed.count;
    size_t picture_count = (size_t)set->group_count * each;
    ql_picture *pictures = calloc(picture_count, sizeof *pictures);
    if (!pictures)
        return OUT_OF_MEMORY(error);

    ql_error fault = {0};
    bool is_drawn = draw_group(set, pictures, &fault);
    bool tries_each = !is_drawn && fault.status == QL_ERROR_ARGUMENT && set->group_count > 1;
    for (uint32_t i = 0; !tries_each && i < set->group_count; i++) {
        const job *item = set->group[i];
        parcel captured = {&item->plan, 0, item->line, .pictures = &pictures[(size_t)i * each]};
        if (!is_drawn || !label_and_post(&set->session, set->views[i], set->files, captured, &fault))
            studio_refuse(set, item->line, &fault);
    }

    for (size_t i = 0; !is_drawn && i < picture_count; i++)
        ql_picture_free(&pictures[i]);
    free(pictures);
    set->session.options = set->options;
    if (!is_drawn)
        recover(set, &fault);
    if (tries_each)
        return flush_one_by_one(set, error);

    while (set->group_count > 0)
        job_free(set->group[--set->group_count]);
    return true;
}

// A camera's name may be wrong, which must fail no other line.
static bool joins_group(const studio *set, const job *item)
{
    const job *first = set->group[0];
    const command_options *one = &first->options;
    const command_options *other = &item->options;
    const aov_list *needed = &first->plan.needed;
    uint64_t pixels = (uint64_t)(set->group_count + 1) * one->width * one->height;
    return !set->follows_eye && set->group_count < MOST_GROUPED_VIEWS && pixels <= MOST_GROUPED_PIXELS &&
           one->width == other->width && one->height == other->height && one->time_s == other->time_s &&
           one->frames_per_s == other->frames_per_s &&
           strcmp(one->camera_name ? one->camera_name : "", other->camera_name ? other->camera_name : "") == 0 &&
           needed->count == item->plan.needed.count &&
           memcmp(needed->items, item->plan.needed.items, sizeof needed->items) == 0 &&
           json_equal(first->scene_keys, item->scene_keys);
}

static bool make_way(studio *set, const job *item, ql_error *error)
{
    if (set->group_count > 0 && !joins_group(set, item) && !studio_flush(set, error))
        return false;

    // What a demo makes lasts as long as the renderer.
    if (set->session.demo && !json_equal(set->scene_keys, item->scene_keys))
        close_device(set);
    return set->session.renderer || open_device(set, error);
}

bool studio_add(studio *set, job *item, ql_error *error)
{
    if (!make_way(set, item, error)) {
        job_free(item);
        return false;
    }

    ql_error fault = {0};
    if ((set->is_loaded && json_equal(set->scene_keys, item->scene_keys)) || load_scene(set, item, &fault)) {
        set->group[set->group_count++] = item;
        return true;
    }

    studio_refuse(set, item->line, &fault);
    set->session.options = set->options;
    job_free(item);
    recover(set, &fault);
    return true;
}

void studio_close(studio *set)
{
    while (set->group_count > 0)
        job_free(set->group[--set->group_count]);
    close_device(set);
}
