// Cameras, and the views that draw a world through them.
#ifndef QIANLI_VIEW_H
#define QIANLI_VIEW_H

#include <qianli/window.h>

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
    uint32_t width, height; // A view with a size is off screen. At most 16,384 each.
    ql_camera camera;

    // A view with no size lies in the window, over those made before it, and follows the window's size. This is its
    // place there, in shares from 0 to 1. Default: all of it.
    ql_rect area;

    uint32_t layers;        // It draws the objects that are in any of these. Default: all.
    uint32_t shadow_layers; // Those that cast shadows in it, drawn or not. Default: `layers`.
} ql_view_desc;

// Returns NULL on failure, which ql_renderer_check explains.
QL_API ql_view *ql_view_create(ql_world *world, const ql_view_desc *desc);

// Accepts NULL.
QL_API void ql_view_destroy(ql_view *view);

// The first takes a view off screen, and the second puts it in the window.
QL_API void ql_view_resize(ql_view *view, uint32_t width, uint32_t height);
QL_API void ql_view_set_area(ql_view *view, ql_rect area);

QL_API ql_screen_size ql_view_size(const ql_view *view);

// Where the view lies in the window, in points. Take its x and y from the mouse's to get a point of the view.
QL_API ql_rect ql_view_rect(const ql_view *view);

// Replaces the descriptor's two masks. Here 0 is no layer.
QL_API void ql_view_set_layers(ql_view *view, uint32_t layers, uint32_t shadow_layers);

// ql_renderer_draw passes over a paused view, which leaves the window and keeps its last picture and texture.
QL_API void ql_view_set_paused(ql_view *view, bool paused);

// A colour texture that holds the view's newest real-time frame, for a material or a sprite. It is black until there is
// one. Views with a texture are drawn first. The id ends with the view; materials then keep the last picture.
QL_API ql_texture ql_view_texture(ql_view *view);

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

// The same, and gives the next real-time frame a number, which its jitter and noise then follow until the next cut. Two
// recordings that number their frames alike come to look alike, wherever each starts.
QL_API void ql_view_cut_to(ql_view *view, uint32_t frame);

#ifdef __cplusplus
}
#endif

#endif
