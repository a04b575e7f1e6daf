// The least Vulkan that owns a device and an image.
#include "host.h"

#include <string.h>

#define FUNCTION(instance, name) ((PFN_##name)vkGetInstanceProcAddr(instance, #name))

static VkBool32 forward_message(__attribute__((unused)) VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                __attribute__((unused)) VkDebugUtilsMessageTypeFlagsEXT types,
                                const VkDebugUtilsMessengerCallbackDataEXT *data, void *user)
{
    log_message(user, QL_LOG_ERROR, data->pMessage);
    return VK_FALSE;
}

host_device host_open(void)
{
    host_device host = {0};
    VkInstanceCreateInfo instance_info = {
        VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo = &(VkApplicationInfo){VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3},
        .enabledLayerCount = 1,
        .ppEnabledLayerNames = &(const char *){"VK_LAYER_KHRONOS_validation"},
        .enabledExtensionCount = 1,
        .ppEnabledExtensionNames = &(const char *){VK_EXT_DEBUG_UTILS_EXTENSION_NAME}};
    VkInstance instance;
    assert_int_equal(vkCreateInstance(&instance_info, NULL, &instance), VK_SUCCESS);
    VkDebugUtilsMessengerCreateInfoEXT listener = {VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
                                                   .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
                                                   .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
                                                   .pfnUserCallback = forward_message};
    FUNCTION(instance, vkCreateDebugUtilsMessengerEXT)(instance, &listener, NULL, &host.messenger);

    VkPhysicalDevice physical[64];
    vkEnumeratePhysicalDevices(instance, &(uint32_t){COUNT_OF(physical)}, physical);
    VkPhysicalDevice chosen = physical[ql_renderer_device(renderer)->index];
    uint32_t family = ql_renderer_vulkan(renderer).queue_family;

    VkPhysicalDeviceVulkan13Features v13 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
    VkPhysicalDeviceVulkan12Features v12 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &v13};
    VkPhysicalDeviceFeatures features = {0};
    ql_vulkan_require(&features, &v12, &v13);
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueFamilyIndex = family,
                                     .queueCount = 1, .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &v12, .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue, .pEnabledFeatures = &features};
    VkDevice device;
    assert_int_equal(vkCreateDevice(chosen, &info, NULL, &device), VK_SUCCESS);
    host.handles = (ql_vulkan_device){instance, chosen, device, family};
    return host;
}

void host_close(const host_device *host)
{
    vkDestroyDevice(host->handles.device, NULL);
    FUNCTION(host->handles.instance, vkDestroyDebugUtilsMessengerEXT)(host->handles.instance, host->messenger, NULL);
    vkDestroyInstance(host->handles.instance, NULL);
}

static VkDeviceMemory allocate(const host_device *host, VkMemoryRequirements needs, VkMemoryPropertyFlags flags)
{
    VkPhysicalDeviceMemoryProperties offered;
    vkGetPhysicalDeviceMemoryProperties(host->handles.physical_device, &offered);
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size};
    while (!(needs.memoryTypeBits >> info.memoryTypeIndex & 1U) ||
           (offered.memoryTypes[info.memoryTypeIndex].propertyFlags & flags) != flags)
        info.memoryTypeIndex++;

    VkDeviceMemory memory;
    assert_int_equal(vkAllocateMemory(host->handles.device, &info, NULL, &memory), VK_SUCCESS);
    return memory;
}

static void copy_when_drawn(const host_device *host, VkSemaphore drawn, VkImage image, VkExtent3D extent,
                            VkBuffer buffer)
{
    VkDevice device = host->handles.device;
    VkCommandPool pool;
    VkCommandBuffer commands;
    vkCreateCommandPool(device,
                        &(VkCommandPoolCreateInfo){VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                                   .queueFamilyIndex = host->handles.queue_family},
                        NULL, &pool);
    vkAllocateCommandBuffers(device,
                             &(VkCommandBufferAllocateInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                            .commandPool = pool, .commandBufferCount = 1},
                             &commands);
    vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO});
    vkCmdCopyImageToBuffer(
        commands, image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, buffer, 1,
        &(VkBufferImageCopy){.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, .imageExtent = extent});
    vkEndCommandBuffer(commands);

    VkQueue queue;
    vkGetDeviceQueue(device, host->handles.queue_family, 0, &queue);
    VkSubmitInfo work = {VK_STRUCTURE_TYPE_SUBMIT_INFO,
                         NULL,
                         1,
                         &drawn,
                         &(VkPipelineStageFlags){VK_PIPELINE_STAGE_TRANSFER_BIT},
                         1,
                         &commands};
    assert_int_equal(vkQueueSubmit(queue, 1, &work, VK_NULL_HANDLE), VK_SUCCESS);
    vkQueueWaitIdle(queue);
    vkDestroyCommandPool(device, pool, NULL);
}

void host_draw(const host_device *host, ql_renderer *guest, ql_vulkan_image wanted, void *pixels)
{
    VkDevice device = host->handles.device;
    VkImageCreateInfo info = {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .imageType = VK_IMAGE_TYPE_2D,
                              .format = wanted.format,
                              .extent = {wanted.width, wanted.height, 1},
                              .mipLevels = 1,
                              .arrayLayers = 1,
                              .samples = VK_SAMPLE_COUNT_1_BIT,
                              .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT};
    VkImage image;
    VkMemoryRequirements needs;
    vkCreateImage(device, &info, NULL, &image);
    vkGetImageMemoryRequirements(device, image, &needs);
    VkDeviceMemory image_memory = allocate(host, needs, 0);
    vkBindImageMemory(device, image, image_memory, 0);

    VkBuffer buffer;
    size_t size = (size_t)wanted.width * wanted.height * 4;
    vkCreateBuffer(device,
                   &(VkBufferCreateInfo){VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size,
                                         .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT},
                   NULL, &buffer);
    vkGetBufferMemoryRequirements(device, buffer, &needs);
    VkDeviceMemory buffer_memory =
        allocate(host, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    vkBindBufferMemory(device, buffer, buffer_memory, 0);

    VkSemaphore drawn;
    vkCreateSemaphore(device, &(VkSemaphoreCreateInfo){VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO}, NULL, &drawn);
    wanted.image = (uint64_t)image;
    wanted.final_layout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    wanted.signal_semaphore = (uint64_t)drawn;
    ql_error error = {0};
    expect_success(ql_renderer_draw_to(guest, &wanted, &error), &error);
    copy_when_drawn(host, drawn, image, info.extent, buffer);

    void *mapped;
    vkMapMemory(device, buffer_memory, 0, size, 0, &mapped);
    memcpy(pixels, mapped, size);
    vkDestroySemaphore(device, drawn, NULL);
    vkDestroyBuffer(device, buffer, NULL);
    vkDestroyImage(device, image, NULL);
    vkFreeMemory(device, buffer_memory, NULL);
    vkFreeMemory(device, image_memory, NULL);
}

// Other drivers may list the extension and then have no queue for it.
bool host_has_headless_surfaces(void)
{
    return ql_renderer_device(renderer)->kind == QL_DEVICE_CPU;
}

bool host_create_headless_surface(__attribute__((unused)) void *window, void *instance, uint64_t *surface)
{
    const VkHeadlessSurfaceCreateInfoEXT info = {VK_STRUCTURE_TYPE_HEADLESS_SURFACE_CREATE_INFO_EXT};
    return FUNCTION(instance, vkCreateHeadlessSurfaceEXT)(instance, &info, NULL, (VkSurfaceKHR *)surface) == VK_SUCCESS;
}
