// qianli/window.h and qianli/vulkan.h
#include "api/checks.h"
#include "frame/frame.h"

ql_screen_size ql_window_size(const ql_renderer *renderer)
{
    return renderer ? renderer->window.size : (ql_screen_size){0};
}

void ql_window_set_vsync(ql_renderer *renderer, bool vsync)
{
    if (renderer)
        renderer->window.no_vsync = !vsync;
}

void ql_vulkan_require(void *features, void *features_12, void *features_13)
{
    if (features && features_12 && features_13)
        gpu_require_features(features, features_12, features_13);
}

ql_vulkan_device ql_renderer_vulkan(const ql_renderer *renderer)
{
    return renderer ? gpu_handles(renderer->device) : (ql_vulkan_device){0};
}

bool ql_renderer_draw_to(ql_renderer *renderer, const ql_vulkan_image *image, ql_error *error)
{
    return NEED(renderer, error) && NEED(image, error) &&
           (gpu_accepts_image(renderer->device, image, error) || fail_within(error, "ql_renderer_draw_to")) &&
           frame_draw_all(renderer, image, error);
}
