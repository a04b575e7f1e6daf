// The window's surface and swapchain, which is made again whenever it stops fitting.
#include "gpu/internal.h"

#include <string.h>

enum {
    MOST_IMAGES = 16,

    // A frame's showing has ended once the next frame has, so a semaphore is free again after this many.
    ACQUIRE_SEMAPHORES = GPU_FRAMES_IN_FLIGHT + 2,
};

typedef struct swapchain {
    // volk's globals lack these if the first instance had no window.
    PFN_vkGetPhysicalDeviceSurfaceSupportKHR get_support;
    PFN_vkGetPhysicalDeviceSurfaceCapabilitiesKHR get_capabilities;
    PFN_vkGetPhysicalDeviceSurfaceFormatsKHR get_formats;
    PFN_vkGetPhysicalDeviceSurfacePresentModesKHR get_modes;
    PFN_vkDestroySurfaceKHR destroy_surface;
    VkSurfaceKHR surface;

    VkSwapchainKHR handle;
    VkFormat format;
    VkExtent2D extent;
    uint3 picture_size; // That it was made for,
    bool vsync;         // and how.
    bool is_stale;
    VkImage images[MOST_IMAGES];
    VkSemaphore drawn[MOST_IMAGES];
    VkSemaphore acquired[ACQUIRE_SEMAPHORES];
    uint32_t frame_count;
} swapchain;

#define INSTANCE_FUNCTION(device, name) ((PFN_##name)vkGetInstanceProcAddr((device)->instance.handle, #name))

bool window_open(gpu *device)
{
    const ql_surface *surface = &device->desc.surface;
    if (!surface->create)
        return true;

    swapchain *window = device->window = memory_zeroed(1, sizeof *window);
    if (!window)
        return gpu_fail(device, QL_ERROR_MEMORY, "out of memory");

    window->get_support = INSTANCE_FUNCTION(device, vkGetPhysicalDeviceSurfaceSupportKHR);
    window->get_capabilities = INSTANCE_FUNCTION(device, vkGetPhysicalDeviceSurfaceCapabilitiesKHR);
    window->get_formats = INSTANCE_FUNCTION(device, vkGetPhysicalDeviceSurfaceFormatsKHR);
    window->get_modes = INSTANCE_FUNCTION(device, vkGetPhysicalDeviceSurfacePresentModesKHR);
    window->destroy_surface = INSTANCE_FUNCTION(device, vkDestroySurfaceKHR);
    if (!window->destroy_surface)
        return gpu_fail(device, QL_ERROR_DEVICE, "no Vulkan driver here can draw in a window");

    uint64_t made = 0;
    if (!surface->create(surface->window, device->instance.handle, &made) || !made)
        return gpu_fail(device, QL_ERROR_DEVICE,
                        "could not make a surface for the window: one from GLFW needs the hint GLFW_CLIENT_API set to "
                        "GLFW_NO_API, and one from SDL the flag SDL_WINDOW_VULKAN");
    window->surface = HANDLE_FROM(VkSurfaceKHR, made);
    return true;
}

static bool offers_swapchains(VkPhysicalDevice physical)
{
    uint32_t count = 0;
    vkEnumerateDeviceExtensionProperties(physical, NULL, &count, NULL);
    VkExtensionProperties *extensions = memory_zeroed(count + 1, sizeof *extensions);
    if (!extensions || vkEnumerateDeviceExtensionProperties(physical, NULL, &count, extensions) < 0)
        count = 0;

    bool offers = false;
    for (uint32_t i = 0; i < count; i++)
        offers |= strcmp(extensions[i].extensionName, VK_KHR_SWAPCHAIN_EXTENSION_NAME) == 0;
    memory_free(extensions);
    return offers;
}

bool window_suits(const gpu *device, VkPhysicalDevice physical, uint32_t queue_family)
{
    const swapchain *window = device->window;
    VkBool32 is_supported = VK_FALSE;
    return !window ||
           (offers_swapchains(physical) &&
            window->get_support(physical, queue_family, window->surface, &is_supported) == VK_SUCCESS && is_supported);
}

static VkFormat choose_format(const gpu *device)
{
    VkSurfaceFormatKHR offered[256];
    uint32_t count = COUNT_OF(offered);
    if (device->window->get_formats(device->physical, device->window->surface, &count, offered) < 0)
        count = 0;

    VkFormat best = VK_FORMAT_UNDEFINED;
    for (uint32_t i = 0; i < count; i++)
        if (offered[i].colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR &&
            encoding_of(offered[i].format) > encoding_of(best))
            best = offered[i].format;
    return best;
}

// Every surface has FIFO. Without vsync, a mailbox is better than tearing.
static VkPresentModeKHR choose_mode(const gpu *device, bool vsync)
{
    VkPresentModeKHR offered[16];
    uint32_t count = COUNT_OF(offered);
    if (vsync || device->window->get_modes(device->physical, device->window->surface, &count, offered) < 0)
        count = 0;

    VkPresentModeKHR best = VK_PRESENT_MODE_FIFO_KHR;
    for (uint32_t i = 0; i < count && best != VK_PRESENT_MODE_MAILBOX_KHR; i++)
        if (offered[i] == VK_PRESENT_MODE_MAILBOX_KHR || offered[i] == VK_PRESENT_MODE_IMMEDIATE_KHR)
            best = offered[i];
    return best;
}

void window_close_swapchain(gpu *device)
{
    swapchain *window = device->window;
    if (!window || !window->handle)
        return;

    device->vk.vkQueueWaitIdle(device->queue);
    device->vk.vkDestroySwapchainKHR(device->handle, window->handle, NULL);
    window->handle = VK_NULL_HANDLE;
    for (uint32_t i = 0; i < MOST_IMAGES + ACQUIRE_SEMAPHORES; i++) {
        VkSemaphore *semaphore = i < MOST_IMAGES ? &window->drawn[i] : &window->acquired[i - MOST_IMAGES];
        device->vk.vkDestroySemaphore(device->handle, *semaphore, NULL);
        *semaphore = VK_NULL_HANDLE;
    }
}

void window_close(gpu *device)
{
    if (device->window && device->window->surface)
        device->window->destroy_surface(device->instance.handle, device->window->surface, NULL);
    memory_free(device->window);
}

static bool fetch_images(gpu *device)
{
    swapchain *window = device->window;
    const char *action = "set up the window";
    uint32_t count = MOST_IMAGES;
    VkResult result = device->vk.vkGetSwapchainImagesKHR(device->handle, window->handle, &count, window->images);
    if (result == VK_INCOMPLETE)
        return gpu_fail(device, QL_ERROR_DEVICE, "the window has more than %d images", MOST_IMAGES);

    const VkSemaphoreCreateInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .flags = 0};
    for (uint32_t i = 0; i < count + ACQUIRE_SEMAPHORES && result == VK_SUCCESS; i++)
        result = device->vk.vkCreateSemaphore(device->handle, &info, NULL,
                                              i < count ? &window->drawn[i] : &window->acquired[i - count]);
    return vulkan_ok(device, result, action);
}

// Succeeds with no swapchain if the window has no area.
static bool remake_swapchain(gpu *device, uint3 picture_size, bool vsync)
{
    swapchain *window = device->window;
    VkSurfaceCapabilitiesKHR allowed;
    if (!vulkan_ok(device, window->get_capabilities(device->physical, window->surface, &allowed), "measure the window"))
        return false;

    VkExtent2D extent = {CLAMP(picture_size.x, allowed.minImageExtent.width, allowed.maxImageExtent.width),
                         CLAMP(picture_size.y, allowed.minImageExtent.height, allowed.maxImageExtent.height)};
    if (extent.width == 0 || extent.height == 0) {
        window_close_swapchain(device);
        return true;
    }

    const uint32_t wanted_images = 3; // One shown, one waiting and one being drawn.
    VkSwapchainCreateInfoKHR info = {
        VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = window->surface,
        .minImageCount =
            CLAMP(wanted_images, allowed.minImageCount, allowed.maxImageCount ? allowed.maxImageCount : UINT32_MAX),
        .imageFormat = choose_format(device),
        .imageExtent = extent,
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
        .preTransform = allowed.currentTransform,
        .compositeAlpha = allowed.supportedCompositeAlpha & -allowed.supportedCompositeAlpha, // Opaque is the lowest.
        .presentMode = choose_mode(device, vsync),
        .clipped = VK_TRUE,
        .oldSwapchain = window->handle};
    if (info.imageFormat == VK_FORMAT_UNDEFINED || !(allowed.supportedUsageFlags & info.imageUsage))
        return gpu_fail(device, QL_ERROR_DEVICE, "the window takes no sRGB picture that can be copied to it");

    VkSwapchainKHR made = VK_NULL_HANDLE;
    VkResult result = device->vk.vkCreateSwapchainKHR(device->handle, &info, NULL, &made);
    window_close_swapchain(device);
    if (result == VK_ERROR_OUT_OF_DATE_KHR || !vulkan_ok(device, result, "set up the window"))
        return result == VK_ERROR_OUT_OF_DATE_KHR;

    window->handle = made;
    window->format = info.imageFormat;
    window->extent = extent;
    window->picture_size = picture_size;
    window->vsync = vsync;
    window->is_stale = !fetch_images(device);
    return !window->is_stale;
}

// A window that changed is no fault: the next frame fits it again.
static bool note_result(gpu *device, VkResult result)
{
    device->window->is_stale |= result != VK_SUCCESS;
    if (result == VK_ERROR_SURFACE_LOST_KHR)
        return gpu_fail(device, QL_ERROR_DEVICE, "the window is gone: destroy the renderer before its window");
    return result == VK_ERROR_OUT_OF_DATE_KHR || vulkan_ok(device, result, "draw in the window");
}

bool gpu_present(gpu *device, const gpu_bitmap *picture, bool vsync)
{
    swapchain *window = device->window;
    uint3 size = picture->desc.size;
    bool fits = window->handle && !window->is_stale && window->vsync == vsync && window->picture_size.x == size.x &&
                window->picture_size.y == size.y;
    if (!fits && !remake_swapchain(device, size, vsync))
        return false;
    if (!window->handle)
        return true;

    // A window that is covered may never free an image, and the host's loop must go on.
    const uint64_t patience_ns = 250000000;
    uint32_t index;
    VkSemaphore acquired = window->acquired[window->frame_count % ACQUIRE_SEMAPHORES];
    VkResult result =
        device->vk.vkAcquireNextImageKHR(device->handle, window->handle, patience_ns, acquired, VK_NULL_HANDLE, &index);
    if (result == VK_TIMEOUT || result == VK_NOT_READY)
        return true;
    if (result < 0)
        return note_result(device, result);

    window->frame_count++;
    const ql_vulkan_image image = {(uint64_t)window->images[index],
                                   window->format,
                                   window->extent.width,
                                   window->extent.height,
                                   VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
                                   .wait_semaphore = (uint64_t)acquired,
                                   .signal_semaphore = (uint64_t)window->drawn[index]};
    VkPresentInfoKHR info = {VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,       .waitSemaphoreCount = 1,
                             .pWaitSemaphores = &window->drawn[index], .swapchainCount = 1,
                             .pSwapchains = &window->handle,           .pImageIndices = &index};
    return gpu_hand_over(device, picture, &image) &&
           note_result(device, device->vk.vkQueuePresentKHR(device->queue, &info));
}
