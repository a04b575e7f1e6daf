// A host that uses Vulkan itself, under the validation layers.
#pragma once

#include "harness.h"

#include <vulkan/vulkan.h>

typedef struct host_device {
    ql_vulkan_device handles;
    VkDebugUtilsMessengerEXT messenger;
} host_device;

// On the device that the tests' own renderer uses.
host_device host_open(void);
void host_close(const host_device *host);

// Makes an image like `wanted`, of four bytes a pixel, has the renderer draw into it, and reads it back.
void host_draw(const host_device *host, ql_renderer *guest, ql_vulkan_image wanted, void *pixels);

// VK_EXT_headless_surface, which stands in for a window.
bool host_has_headless_surfaces(void);
bool host_create_headless_surface(void *window, void *instance, uint64_t *surface);
