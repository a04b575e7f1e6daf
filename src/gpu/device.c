// The device's life, and its errors.
#include "gpu/internal.h"

#include <xxhash.h>

bool gpu_fail(gpu *device, ql_status status, const char *format, ...)
{
    if (device->error.status == QL_OK) {
        va_list arguments;
        va_start(arguments, format);
        fail_with_list(&device->error, status, format, arguments);
        va_end(arguments);
    }
    return false;
}

bool vulkan_ok(gpu *device, VkResult result, const char *action)
{
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
        return gpu_fail(device, QL_ERROR_MEMORY, "could not %s: out of memory", action);
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
        return gpu_fail(device, QL_ERROR_MEMORY, "could not %s: out of GPU memory", action);
    case VK_ERROR_DEVICE_LOST:
        device->lost = true;
        return gpu_fail(device, QL_ERROR_DEVICE, "could not %s: the device was lost; make a new renderer", action);
    default:
        return result >= 0 || gpu_fail(device, QL_ERROR_DEVICE, "could not %s: Vulkan error %d", action, result);
    }
}

bool gpu_check(gpu *device, ql_error *error)
{
    bool healthy = error_forward(&device->error, error);
    if (!device->lost)
        device->error.status = QL_OK;
    return healthy;
}

static bool create_device(gpu *device)
{
    device_features features;
    features_require(&features);

    VkPhysicalDeviceFeatures offered;
    vkGetPhysicalDeviceFeatures(device->physical, &offered);
    features.core.features.textureCompressionBC = offered.textureCompressionBC;
    device->has_block_formats = offered.textureCompressionBC;

    float priority = 1;
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = device->queue_family, .queueCount = 1,
                                     .pQueuePriorities = &priority};
    const char *extension = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
    VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .pNext = &features.core,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue,
                               .enabledExtensionCount = device->window != NULL,
                               .ppEnabledExtensionNames = &extension};
    return vulkan_ok(device, vkCreateDevice(device->physical, &info, NULL, &device->handle), "open the device");
}

static bool open_device(gpu *device)
{
    const ql_vulkan_device *host = device->desc.host;
    if (host) {
        device->handle = host->device;
        device->queue_index = host->queue_index;
        device->has_block_formats = host->has_block_formats;
    } else if (!create_device(device)) {
        return false;
    }

    volkLoadDeviceTable(&device->vk, device->handle);
    device->vk.vkGetDeviceQueue(device->handle, device->queue_family, device->queue_index, &device->queue);
    return true;
}

// Labels are only for a debugger or the validation layers. Mesa 25.0's CPU driver never frees them.
static bool look_for_tools(gpu *device)
{
    uint32_t tool_count = 0;
    if (device->instance.has_debug_utils)
        vkGetPhysicalDeviceToolProperties(device->physical, &tool_count, NULL);
    device->takes_labels = tool_count > 0;
    return true;
}

gpu *gpu_create(const gpu_desc *desc, ql_error *error)
{
    gpu *device = memory_zeroed(1, sizeof *device);
    if (!device) {
        fail_memory(error);
        return NULL;
    }

    device->desc = *desc;
    if (instance_create(&device->instance, desc, &device->error) && window_open(device) &&
        device_choose(device, &device->error) && open_device(device) && look_for_tools(device) &&
        memory_start(device) && submission_start(device) && bindless_start(device) && pipelines_start(device))
        return device;

    gpu_check(device, error);
    gpu_destroy(device);
    return NULL;
}

void gpu_destroy(gpu *device)
{
    if (!device)
        return;

    if (device->handle) {
        gpu_bitmap_destroy(device, device->srgb_copy);
        submission_stop(device);
        window_close_swapchain(device);
        pipelines_stop(device);
        bindless_stop(device);
        memory_stop(device);
        if (!device->instance.is_borrowed)
            device->vk.vkDestroyDevice(device->handle, NULL);
    }
    window_close(device);
    instance_destroy(&device->instance);
    memory_free(device);
}

const ql_device_info *gpu_info(const gpu *device)
{
    return &device->info;
}

ql_vulkan_device gpu_handles(const gpu *device)
{
    return (ql_vulkan_device){device->instance.handle, device->physical,    device->handle,
                              device->queue_family,    device->queue_index, device->has_block_formats};
}

uint64_t gpu_identity(const gpu *device)
{
    const VkPhysicalDeviceProperties *properties = &device->properties;
    uint64_t model_and_driver = (uint64_t)properties->deviceID << 32U | properties->driverVersion;
    return XXH3_64bits_withSeed(properties->pipelineCacheUUID, VK_UUID_SIZE, model_and_driver);
}
