// Pictures: finished stills, read-back and image files.
#ifndef QIANLI_PICTURE_H
#define QIANLI_PICTURE_H

#include <qianli/types.h>

#ifdef __cplusplus
extern "C" {
#endif

// What a picture shows. All but the first two are taken at each pixel's centre, unfiltered, and are 0 for sky.
typedef enum ql_aov {
    QL_AOV_DISPLAY,  // 4 bytes a pixel: exposed, tone-mapped sRGB, and alpha.
    QL_AOV_RADIANCE, // 3 floats, or 4 with alpha: linear cd/m², with no exposure or tone map.
    QL_AOV_DEPTH,    // 1 float: metres along the camera's axis.
    QL_AOV_NORMAL,   // 3 floats: the shading normal, in world space.
    QL_AOV_ALBEDO,   // 3 floats: the linear base colour.
    QL_AOV_ID,       // 1 float: a whole number; the setting `aov.id` says of what.
    QL_AOV_VELOCITY, // 2 floats: pixels moved since the view's last frame, x right and y down. Sky moves too.
} ql_aov;

// Rows run from the top, with no padding.
typedef struct ql_picture {
    ql_aov aov;
    uint32_t width, height, channels;
    uint8_t *bytes; // For QL_AOV_DISPLAY;
    float *values;  // for the rest.

    // It was drawn with `still.transparent`. Radiance is then premultiplied, and bytes are not. Otherwise their alpha
    // is 255.
    bool has_alpha;
} ql_picture;

// Draws a finished still and waits for it: complete, metered and anti-aliased. It counts as one frame of the view.
// The caller frees the picture. On failure the picture is empty.
QL_API bool ql_view_capture(ql_view *view, ql_aov aov, ql_picture *picture, ql_error *error);

// The same for `count` views of one renderer, batched as ql_renderer_draw batches them.
QL_API bool ql_views_capture(ql_view *const *views, uint32_t count, ql_aov aov, ql_picture *pictures, ql_error *error);

// Several AOVs of each view, as one frame of it: `pictures` takes all of the first view's, then the next's. The
// geometry is drawn once for all that are not light.
QL_API bool ql_views_capture_aovs(ql_view *const *views, uint32_t count, const ql_aov *aovs, uint32_t aov_count,
                                  ql_picture *pictures, ql_error *error);

// Waits for the view's last real-time frame and reads it back, as QL_AOV_DISPLAY. The caller frees the picture.
QL_API bool ql_view_read(ql_view *view, ql_picture *picture, ql_error *error);

// The same with no waiting. Starts to copy the last frame back; at most 16 reads of a view may be unfinished.
QL_API bool ql_view_start_read(ql_view *view, ql_error *error);

// Gives the oldest read that was started. If there is none, or it has not arrived and `wait` is false, this succeeds
// and the picture is empty: its `bytes` are NULL.
QL_API bool ql_view_finish_read(ql_view *view, bool wait, ql_picture *picture, ql_error *error);

// These two need no renderer, and may be called on any thread.

// Writes .png, .jpg, .exr or .pfm, by the path's ending. The file appears whole or not at all.
// EXR and PFM take every AOV but QL_AOV_DISPLAY, and keep its values. PNG and JPEG take every AOV but QL_AOV_RADIANCE,
// and show data as colours for the eye. JPEG and PFM have no alpha, and show the picture over black.
QL_API bool ql_picture_save(const ql_picture *picture, const char *path, ql_error *error);

// Writes pictures of one size, each of another AOV, as the layers of an .exr file. docs/batches.md names the channels.
QL_API bool ql_picture_save_layers(const ql_picture *pictures, uint32_t count, const char *path, ql_error *error);

// Frees the pixels and empties the picture. Accepts an empty one.
QL_API void ql_picture_free(ql_picture *picture);

#ifdef __cplusplus
}
#endif

#endif
