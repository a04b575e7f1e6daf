// For a host that uses Vulkan itself: one device for both, and drawing into the host's own images. Handles and enums
// have plain types here, so that this header needs none of Vulkan's.
#ifndef QIANLI_VULKAN_H
#define QIANLI_VULKAN_H

#include <qianli/types.h>

#ifdef __cplusplus
extern "C" {
#endif

// The instance asks for Vulkan 1.3, and the device has what ql_vulkan_require asks for. Both outlive the renderer.
// The renderer submits to the queue within its own calls, during which no other thread may use that queue.
typedef struct ql_vulkan_device {
    void *instance, *physical_device, *device;
    uint32_t queue_family; // With graphics, compute and timestamps.
    uint32_t queue_index;
    bool has_block_formats; // The device was made with textureCompressionBC. Without it, textures are not compressed.
} ql_vulkan_device;

// Turns on what Qianli needs in a VkPhysicalDeviceFeatures, a VkPhysicalDeviceVulkan12Features and a
// VkPhysicalDeviceVulkan13Features, and leaves their other members alone. It needs no extension.
QL_API void ql_vulkan_require(void *features, void *features_12, void *features_13);

// The device that the renderer draws with, whoever made it.
QL_API ql_vulkan_device ql_renderer_vulkan(const ql_renderer *renderer);

// A 2D colour image with one sample and VK_IMAGE_USAGE_TRANSFER_DST_BIT. Its first mip and layer are overwritten.
// A UNORM format gets sRGB values, as a window does. An SRGB or SFLOAT one gets what samples as linear values.
typedef struct ql_vulkan_image {
    uint64_t image;
    uint32_t format;
    uint32_t width, height;
    uint32_t final_layout; // Default: VK_IMAGE_LAYOUT_GENERAL.

    // Work on the same queue needs neither. The values are for timeline semaphores.
    uint64_t wait_semaphore, wait_value;
    uint64_t signal_semaphore, signal_value;
} ql_vulkan_image;

// As ql_renderer_draw, with the image in the window's place: views that have no size of their own follow its size.
QL_API bool ql_renderer_draw_to(ql_renderer *renderer, const ql_vulkan_image *image, ql_error *error);

#ifdef __cplusplus
}
#endif

#endif
