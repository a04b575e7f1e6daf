// The host's window. qianli/glfw.h and qianli/sdl.h each make a ql_surface in one call.
//
// Places on the screen are in points: the units in which the window reports the mouse. Off screen, a point is a pixel.
#ifndef QIANLI_WINDOW_H
#define QIANLI_WINDOW_H

#include <qianli/types.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ql_screen_size {
    uint32_t width, height; // In pixels. 0 while a window is minimised.
    float pixels_per_point; // Default 1.
    float ui_scale;         // How many points the user wants for each that a plain display would take. Default 1.
} ql_screen_size;

// Both functions are called on the thread that uses the renderer. The window must outlive the renderer.
typedef struct ql_surface {
    void *window;

    // Makes a VkSurfaceKHR for a VkInstance, which has every surface extension of the system. The renderer destroys it.
    bool (*create)(void *window, void *instance, uint64_t *surface);

    // Called before each frame.
    ql_screen_size (*measure)(void *window);
} ql_surface;

// The size of the window, or of the host's image, at the last frame. 1280 x 720 if the renderer has had neither.
QL_API ql_screen_size ql_window_size(const ql_renderer *renderer);

// With vsync, which is the default, ql_renderer_draw keeps to the display's pace.
QL_API void ql_window_set_vsync(ql_renderer *renderer, bool vsync);

#ifdef __cplusplus
}
#endif

#endif
