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
    if (count == 0)
        return true;
    if (!NEED(pictures, error))
        return false;

    memset(pictures, 0, count * sizeof *pictures);
    if ((uint32_t)aov > QL_AOV_VELOCITY)
        return fail(error, QL_ERROR_ARGUMENT, "ql_views_capture: %d is not a ql_aov", aov);
    for (uint32_t i = 0; i < count; i++)
        if (!views || !views[i] || views[i]->world->renderer != views[0]->world->renderer)
            return fail(error, QL_ERROR_ARGUMENT, "ql_views_capture: view %u is NULL, or another renderer's", i);

    bool done = capture_stills(views, count, aov, pictures, error);
    for (uint32_t i = 0; !done && i < count; i++)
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

bool ql_picture_save(const ql_picture *picture, const char *path, ql_error *error)
{
    if (!NEED(picture, error) || !NEED(path, error))
        return false;

    bool has_pixels = picture->aov == QL_AOV_DISPLAY ? picture->bytes != NULL : picture->values != NULL;
    if ((uint32_t)picture->aov > QL_AOV_VELOCITY || !has_pixels || picture->width == 0 || picture->height == 0 ||
        picture->channels != capture_channels(picture->aov))
        return fail(error, QL_ERROR_ARGUMENT, "%s: the picture is empty, or its channels do not match its AOV", path);
    return picture_file_write(picture, path, error);
}

void ql_picture_free(ql_picture *picture)
{
    if (picture) {
        memory_free(picture->bytes);
        memory_free(picture->values);
        *picture = (ql_picture){0};
    }
}
