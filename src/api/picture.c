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

bool ql_view_read(ql_view *view, ql_picture *picture, ql_error *error)
{
    if (!NEED(picture, error))
        return false;

    *picture = (ql_picture){0};
    if (!NEED(view, error))
        return false;
    if (view->picture_size.x == 0)
        return fail(error, QL_ERROR_ARGUMENT, "ql_view_read: the view has no picture yet: call ql_renderer_draw first");
    return capture_last_picture(view, picture, error);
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
        free(picture->bytes);
        free(picture->values);
        *picture = (ql_picture){0};
    }
}
