// Cameras, and the views that draw a world through them.
#ifndef QIANLI_VIEW_H
#define QIANLI_VIEW_H

#include <qianli/types.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ql_camera {
    ql_point position;
    ql_quat rotation;
    float fov_degrees;    // Vertical. Default 60.
    float near_m;         // Default: 0.05, or less in a tiny world. There is no far plane.
    float ortho_height_m; // Above 0, the camera is orthographic and sees this much from bottom to top.
    float focus_m;        // For depth of field. Default: the setting `lens.focus_m`.
} ql_camera;

typedef struct ql_view_desc {
    uint32_t width, height; // Default 1280 x 720. At most 16,384 each.
    ql_camera camera;
} ql_view_desc;

// Returns NULL on failure, which ql_renderer_check explains.
QL_API ql_view *ql_view_create(ql_world *world, const ql_view_desc *desc);

// Accepts NULL.
QL_API void ql_view_destroy(ql_view *view);

QL_API void ql_view_resize(ql_view *view, uint32_t width, uint32_t height);

// The share of its width and height that the view's next real-time frame is drawn at: see `aa.scale` and
// `aa.target_ms`.
QL_API float ql_view_scale(const ql_view *view);

QL_API ql_camera ql_view_camera(const ql_view *view);
QL_API void ql_view_set_camera(ql_view *view, const ql_camera *camera);

// Moves and turns the camera, and keeps its lens.
QL_API void ql_view_look_at(ql_view *view, ql_point eye, ql_point target);

// Moves the camera to where it sees all of `bounds`, from the front, a little to the right and above.
QL_API void ql_view_frame(ql_view *view, ql_bounds bounds);

// Says that the next frame does not follow from the last: it meters afresh, with no history or camera motion.
QL_API void ql_view_cut(ql_view *view);

#ifdef __cplusplus
}
#endif

#endif
