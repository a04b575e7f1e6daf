// qianli/picture.h
#include "api/checks.h"
#include "asset/picture_file.h"
#include "frame/capture.h"

#include <string.h>

bool ql_view_capture(ql_view *view, ql_aov aov, ql_picture *picture, ql_error *error)
{
    return ql_views_capture(&view, 1, aov, picture, error);
}

bool ql_views_capture(ql_view *const *views, uint32_t count, ql_aov aov, ql_picture *pictures, ql_error *error)
{
    return ql_views_capture_aovs(views, count, &aov, 1, pictures, error);
}

// `listed` has a bit for each AOV so far.
static bool check_aov(ql_aov aov, uint32_t *listed, const char *function, ql_error *error)
{
    if ((uint32_t)aov >= AOV_COUNT)
        return fail(error, QL_ERROR_ARGUMENT, "%s: %d is not a ql_aov", function, aov);
    if (*listed & 1U << aov)
        return fail(error, QL_ERROR_ARGUMENT, "%s: AOV %d is listed twice", function, aov);

    *listed |= 1U << aov;
    return true;
}

bool ql_views_capture_aovs(ql_view *const *views, uint32_t count, const ql_aov *aovs, uint32_t aov_count,
                           ql_picture *pictures, ql_error *error)
{
    size_t picture_count = (size_t)count * aov_count;
    if (picture_count == 0)
        return true;
    if (!NEED(pictures, error) || !NEED(aovs, error))
        return false;

    memset(pictures, 0, picture_count * sizeof *pictures);
    for (uint32_t i = 0, listed = 0; i < aov_count; i++)
        if (!check_aov(aovs[i], &listed, "ql_views_capture", error))
            return false;
    for (uint32_t i = 0; i < count; i++)
        if (!views || !views[i] || views[i]->world->renderer != views[0]->world->renderer)
            return fail(error, QL_ERROR_ARGUMENT, "ql_views_capture: view %u is NULL, or another renderer's", i);

    bool done = capture_stills(views, count, (aov_list){aovs, aov_count}, pictures, error);
    for (size_t i = 0; !done && i < picture_count; i++)
        ql_picture_free(&pictures[i]);
    return done;
}

static bool has_picture(const ql_view *view, const char *function, ql_error *error)
{
    return view->picture_size.x > 0 ||
           fail(error, QL_ERROR_ARGUMENT, "%s: the view has no picture yet: call ql_renderer_draw first", function);
}

bool ql_view_read(ql_view *view, ql_picture *picture, ql_error *error)
{
    if (!NEED(picture, error))
        return false;

    *picture = (ql_picture){0};
    pending_read read;
    return NEED(view, error) && has_picture(view, __func__, error) && graph_wait(view->world->renderer->frame, error) &&
           read_start(view, &read, error) && read_finish(view->world->renderer->device, &read, picture, error);
}

bool ql_view_start_read(ql_view *view, ql_error *error)
{
    const uint32_t most_reads = 16;
    if (!NEED(view, error) || !has_picture(view, __func__, error))
        return false;
    if (view->reads.count == most_reads)
        return fail(error, QL_ERROR_LIMIT, "ql_view_start_read: %u reads are unfinished: call ql_view_finish_read",
                    most_reads);
    if (!ARRAY_RESERVE(view->reads, view->reads.count + 1))
        return fail_memory(error);

    bool started = read_start(view, &view->reads.items[view->reads.count], error);
    view->reads.count += started;
    return started;
}

bool ql_view_finish_read(ql_view *view, bool wait, ql_picture *picture, ql_error *error)
{
    if (!NEED(picture, error))
        return false;

    *picture = (ql_picture){0};
    if (!NEED(view, error))
        return false;
    gpu *device = view->world->renderer->device;
    if (view->reads.count == 0 || !(wait || gpu_is_done(device, view->reads.items[0].ticket)))
        return gpu_check(device, error);

    pending_read oldest = view->reads.items[0];
    memmove(view->reads.items, view->reads.items + 1, --view->reads.count * sizeof oldest);
    return read_finish(device, &oldest, picture, error);
}

static bool check_picture(const ql_picture *picture, const char *path, ql_error *error)
{
    bool has_pixels = picture->aov == QL_AOV_DISPLAY ? picture->bytes != NULL : picture->values != NULL;
    if ((uint32_t)picture->aov >= AOV_COUNT || !has_pixels || picture->width == 0 || picture->height == 0 ||
        picture->channels != capture_channels(picture->aov, picture->has_alpha))
        return fail(error, QL_ERROR_ARGUMENT, "%s: the picture is empty, or its channels do not match its AOV", path);
    return true;
}

bool ql_picture_save(const ql_picture *picture, const char *path, ql_error *error)
{
    return NEED(picture, error) && NEED(path, error) && check_picture(picture, path, error) &&
           picture_file_write(picture, path, error);
}

bool ql_picture_save_layers(const ql_picture *pictures, uint32_t count, const char *path, ql_error *error)
{
    if (!NEED(pictures, error) || !NEED(path, error))
        return false;
    if (count == 0)
        return fail(error, QL_ERROR_ARGUMENT, "%s: there are no pictures", path);

    for (uint32_t i = 0, listed = 0; i < count; i++) {
        if (!check_picture(&pictures[i], path, error) || !check_aov(pictures[i].aov, &listed, path, error))
            return false;
        if (pictures[i].width != pictures->width || pictures[i].height != pictures->height)
            return fail(error, QL_ERROR_ARGUMENT, "%s: the pictures differ in size", path);
    }
    return picture_file_write_layers(pictures, count, path, error);
}

void ql_picture_free(ql_picture *picture)
{
    if (picture) {
        memory_free(picture->bytes);
        memory_free(picture->values);
        *picture = (ql_picture){0};
    }
}
