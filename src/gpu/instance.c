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

typedef struct extension_list {
    VkExtensionProperties offered[128];
    const char *names[128];
    uint32_t count;
} extension_list;

// With a window, every kind of surface is taken, so that no host needs to say which it uses.
static void choose_extensions(vulkan_instance *instance, bool has_window, extension_list *chosen)
{
    uint32_t count = COUNT_OF(chosen->offered);
    if (vkEnumerateInstanceExtensionProperties(NULL, &count, chosen->offered) < 0)
        count = 0;

    chosen->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const char *name = chosen->offered[i].extensionName;
        bool is_debug_utils = strcmp(name, VK_EXT_DEBUG_UTILS_EXTENSION_NAME) == 0;
        const char *ending = strrchr(name, '_');
        if (is_debug_utils || (has_window && ending && strcmp(ending, "_surface") == 0))
            chosen->names[chosen->count++] = name;
        instance->has_debug_utils |= is_debug_utils;
    }
}

static bool create_with_loader(vulkan_instance *instance, bool validate, bool has_window, ql_error *error)
{
    if (!vkGetInstanceProcAddr && volkInitialize() != VK_SUCCESS)
        return fail(error, QL_ERROR_DEVICE, "the Vulkan loader is not installed (on Debian, the package libvulkan1)");

    extension_list extensions;
    choose_extensions(instance, has_window, &extensions);
    const char *layer = "VK_LAYER_KHRONOS_validation";
    VkValidationFeatureEnableEXT synchronisation = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    VkValidationFeaturesEXT validation = {VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT, .enabledValidationFeatureCount = 1,
                                          .pEnabledValidationFeatures = &synchronisation};
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .pEngineName = "Qianli",
                                     .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pNext = validate ? &validation : NULL,
                                 .pApplicationInfo = &application,
                                 .enabledLayerCount = validate,
                                 .ppEnabledLayerNames = &layer,
                                 .enabledExtensionCount = extensions.count,
                                 .ppEnabledExtensionNames = extensions.names};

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

// The entry points come from an instance of our own, since the host's may lack extensions that a later renderer uses.
static bool borrow_with_loader(vulkan_instance *instance, VkInstance hosts, ql_error *error)
{
    vulkan_instance own = {0};
    bool is_loaded = vkEnumeratePhysicalDevices || create_with_loader(&own, false, false, error);
    instance_destroy(&own);
    *instance = (vulkan_instance){hosts, .is_borrowed = true};
    return is_loaded;
}

bool instance_create(vulkan_instance *instance, const gpu_desc *desc, ql_error *error)
{
    // volk keeps the loader's entry points in globals, which are written once.
    static pthread_mutex_t loader_lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&loader_lock);
    bool created = desc->host ? borrow_with_loader(instance, desc->host->instance, error)
                              : create_with_loader(instance, desc->validate, desc->surface.create != NULL, error);
    pthread_mutex_unlock(&loader_lock);

    if (created && desc->validate && instance->has_debug_utils) {
        VkDebugUtilsMessengerCreateInfoEXT info = {VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
                                                   .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                                                                      VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
                                                   .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                                                                  VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
                                                   .pfnUserCallback = forward_message, .pUserData = (void *)desc->log};
        if (vkCreateDebugUtilsMessengerEXT(instance->handle, &info, NULL, &instance->messenger) != VK_SUCCESS)
            return fail_memory(error);
    }
    return created;
}

void instance_destroy(vulkan_instance *instance)
{
    if (instance->messenger)
        vkDestroyDebugUtilsMessengerEXT(instance->handle, instance->messenger, NULL);
    if (instance->handle && !instance->is_borrowed)
        vkDestroyInstance(instance->handle, NULL);
}
