// The Vulkan instance, with the validation layers if they are asked for.
#include "gpu/internal.h"

#include <pthread.h>
#include <string.h>

static VKAPI_ATTR VkBool32 VKAPI_CALL forward_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                      VkDebugUtilsMessageTypeFlagsEXT types,
                                                      const VkDebugUtilsMessengerCallbackDataEXT *data, void *log)
{
    (void)severity;
    (void)types;

    // The layers cannot see which elements of a bindless array a shader touches, and older ones assume all of them.
    // Such guesses are dropped; the graph's poisoned images are what show an undeclared use.
    bool is_guess = strstr(data->pMessage, "SYNC-HAZARD") && strstr(data->pMessage, "VkDescriptorSet ");
    if (!is_guess)
        log_message(log, QL_LOG_ERROR, "Vulkan validation: %s", data->pMessage);
    return VK_FALSE;
}

static bool has_debug_utils(void)
{
    VkExtensionProperties extensions[128];
    uint32_t count = COUNT_OF(extensions);
    if (vkEnumerateInstanceExtensionProperties(NULL, &count, extensions) < 0)
        return false;

    for (uint32_t i = 0; i < count; i++)
        if (strcmp(extensions[i].extensionName, VK_EXT_DEBUG_UTILS_EXTENSION_NAME) == 0)
            return true;
    return false;
}

static bool create_with_loader(vulkan_instance *instance, bool validate, ql_error *error)
{
    if (!vkGetInstanceProcAddr && volkInitialize() != VK_SUCCESS)
        return fail(error, QL_ERROR_DEVICE, "the Vulkan loader is not installed (on Debian, the package libvulkan1)");

    instance->has_debug_utils = has_debug_utils();
    const char *extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    const char *layer = "VK_LAYER_KHRONOS_validation";
    VkValidationFeatureEnableEXT synchronisation = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    VkValidationFeaturesEXT validation = {VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT, .enabledValidationFeatureCount = 1,
                                          .pEnabledValidationFeatures = &synchronisation};
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .pEngineName = "Qianli",
                                     .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo info = {
        VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pNext = validate ? &validation : NULL,
        .pApplicationInfo = &application,       .enabledLayerCount = validate,
        .ppEnabledLayerNames = &layer,          .enabledExtensionCount = instance->has_debug_utils,
        .ppEnabledExtensionNames = &extension};

    VkResult result = vkCreateInstance(&info, NULL, &instance->handle);
    if (result == VK_ERROR_LAYER_NOT_PRESENT)
        return fail(error, QL_ERROR_DEVICE,
                    "Vulkan's validation layers are not installed (on Debian, the package vulkan-validationlayers)");
    if (result != VK_SUCCESS)
        return fail(error, QL_ERROR_DEVICE,
                    "no Vulkan driver answered (error %d): install the GPU's driver, or Mesa's CPU driver", result);

    // These are the loader's trampolines, which serve every instance.
    if (!vkEnumeratePhysicalDevices)
        volkLoadInstanceOnly(instance->handle);
    return true;
}

bool instance_create(vulkan_instance *instance, bool validate, const logger *log, ql_error *error)
{
    // volk keeps the loader's entry points in globals, which are written once.
    static pthread_mutex_t loader_lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&loader_lock);
    bool created = create_with_loader(instance, validate, error);
    pthread_mutex_unlock(&loader_lock);

    if (created && validate && instance->has_debug_utils) {
        VkDebugUtilsMessengerCreateInfoEXT info = {VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
                                                   .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                                                                      VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
                                                   .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                                                                  VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
                                                   .pfnUserCallback = forward_message, .pUserData = (void *)log};
        if (vkCreateDebugUtilsMessengerEXT(instance->handle, &info, NULL, &instance->messenger) != VK_SUCCESS)
            return fail_memory(error);
    }
    return created;
}

void instance_destroy(vulkan_instance *instance)
{
    if (instance->messenger)
        vkDestroyDebugUtilsMessengerEXT(instance->handle, instance->messenger, NULL);
    if (instance->handle)
        vkDestroyInstance(instance->handle, NULL);
}
