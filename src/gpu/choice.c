// What a device must be able to do, and which one to take.
#include "gpu/internal.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

enum {
    MOST_DEVICES = 64
};

#define CORE(name)                                           \
    {                                                        \
#name, offsetof(device_features, core.features.name) \
    }
#define V12(name)                                  \
    {                                              \
#name, offsetof(device_features, v12.name) \
    }
#define V13(name)                                  \
    {                                              \
#name, offsetof(device_features, v13.name) \
    }

// clang-format off
static const struct {
    const char *name;
    size_t offset;
} required_features[] = {
    V12(runtimeDescriptorArray),
    V12(descriptorBindingPartiallyBound),
    V12(descriptorBindingSampledImageUpdateAfterBind),
    V12(descriptorBindingStorageImageUpdateAfterBind),
    V12(descriptorBindingUpdateUnusedWhilePending),
    V12(shaderSampledImageArrayNonUniformIndexing),
    V12(shaderStorageImageArrayNonUniformIndexing),
    V12(bufferDeviceAddress),
    V12(shaderBufferInt64Atomics),
    V12(scalarBlockLayout),
    V12(timelineSemaphore),
    V12(shaderOutputLayer),
    V13(synchronization2),
    V13(dynamicRendering),
    V13(maintenance4),
    CORE(shaderInt64),
    CORE(samplerAnisotropy),
    CORE(shaderSampledImageArrayDynamicIndexing),
    CORE(shaderStorageImageArrayDynamicIndexing),
    CORE(shaderStorageImageExtendedFormats),
    CORE(shaderStorageImageWriteWithoutFormat),
};
// clang-format on

typedef struct candidate {
    VkPhysicalDevice physical;
    const gpu *user; // That it is for. NULL while devices are only listed.
    uint32_t queue_family;
    ql_device_info info;
} candidate;

static void features_link(device_features *features)
{
    *features = (device_features){{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &features->v12},
                                  {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .pNext = &features->v13},
                                  {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, .pNext = NULL}};
}

void features_require(device_features *features)
{
    features_link(features);
    gpu_require_features(&features->core.features, &features->v12, &features->v13);
}

void gpu_require_features(void *features, void *features_12, void *features_13)
{
    for (size_t i = 0; i < COUNT_OF(required_features); i++) {
        size_t offset = required_features[i].offset;
        char *member = offset >= offsetof(device_features, v13)
                           ? (char *)features_13 + offset - offsetof(device_features, v13)
                       : offset >= offsetof(device_features, v12)
                           ? (char *)features_12 + offset - offsetof(device_features, v12)
                           : (char *)features + offset - offsetof(device_features, core.features);
        *(VkBool32 *)member = VK_TRUE;
    }
}

static bool find_queue_family(candidate *device)
{
    VkQueueFamilyProperties families[32];
    uint32_t count = COUNT_OF(families);
    vkGetPhysicalDeviceQueueFamilyProperties(device->physical, &count, families);

    VkQueueFlags wanted = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    for (device->queue_family = 0; device->queue_family < count; device->queue_family++) {
        const VkQueueFamilyProperties *family = &families[device->queue_family];
        const gpu *user = device->user;
        bool is_allowed = !user || (user->desc.host ? user->desc.host->queue_family == device->queue_family
                                                    : window_suits(user, device->physical, device->queue_family));
        if ((family->queueFlags & wanted) == wanted && family->timestampValidBits > 0 && is_allowed)
            return true;
    }
    return false;
}

// The first thing that the device lacks, or NULL.
static const char *find_missing(candidate *device, const VkPhysicalDeviceProperties *properties,
                                const VkPhysicalDeviceVulkan11Properties *v11)
{
    if (properties->apiVersion < VK_API_VERSION_1_3)
        return "Vulkan 1.3";

    device_features features;
    features_link(&features);
    vkGetPhysicalDeviceFeatures2(device->physical, &features.core);
    for (size_t i = 0; i < COUNT_OF(required_features); i++)
        if (!*(VkBool32 *)((char *)&features + required_features[i].offset))
            return required_features[i].name;

    const VkPhysicalDeviceLimits *limits = &properties->limits;
    VkSubgroupFeatureFlags subgroups = VK_SUBGROUP_FEATURE_BALLOT_BIT | VK_SUBGROUP_FEATURE_ARITHMETIC_BIT;
    if ((v11->subgroupSupportedOperations & subgroups) != subgroups)
        return "subgroup ballots and arithmetic";
    if (limits->subPixelPrecisionBits != 8)
        return "8 bits of sub-pixel precision";
    if (MIN(limits->maxImageDimension2D, limits->maxViewportDimensions[1]) < GPU_MAX_IMAGE_SIZE)
        return "images and viewports of 16,384 pixels";
    if (MIN(limits->maxImageArrayLayers, limits->maxFramebufferLayers) < GPU_MAX_LAYERS)
        return "images of 2,048 layers";
    if (find_queue_family(device))
        return NULL;
    return device->user && device->user->window ? "a way to draw in this window"
                                                : "a graphics and compute queue with timestamps";
}

static void describe(candidate *device)
{
    VkPhysicalDeviceVulkan12Properties v12 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES, .pNext = NULL};
    VkPhysicalDeviceVulkan11Properties v11 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES, .pNext = &v12};
    VkPhysicalDeviceProperties2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &v11};
    vkGetPhysicalDeviceProperties(device->physical, &all.properties);
    if (all.properties.apiVersion >= VK_API_VERSION_1_2)
        vkGetPhysicalDeviceProperties2(device->physical, &all);

    ql_device_info *info = &device->info;
    snprintf(info->name, sizeof info->name, "%s", all.properties.deviceName);
    snprintf(info->driver, sizeof info->driver, "%.100s %.150s", v12.driverName, v12.driverInfo);
    for (size_t i = 0, length = 0; i < VK_UUID_SIZE; i++)
        length += (size_t)snprintf(info->uuid + length, sizeof info->uuid - length, "%s%02x",
                                   i == 4 || i == 6 || i == 8 || i == 10 ? "-" : "", v11.deviceUUID[i]);

    VkPhysicalDeviceType type = all.properties.deviceType;
    info->kind = type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU     ? QL_DEVICE_DISCRETE
                 : type == VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU ? QL_DEVICE_INTEGRATED
                 : type == VK_PHYSICAL_DEVICE_TYPE_CPU            ? QL_DEVICE_CPU
                                                                  : QL_DEVICE_OTHER;

    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(device->physical, &memory);
    for (uint32_t i = 0; i < memory.memoryHeapCount; i++)
        if (memory.memoryHeaps[i].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT)
            info->memory_mb = MAX(info->memory_mb, memory.memoryHeaps[i].size >> 20U);

    const char *missing = find_missing(device, &all.properties, &v11);
    info->capable = !missing;
    snprintf(info->missing, sizeof info->missing, "%s", missing ? missing : "");
}

static uint32_t list_candidates(VkInstance instance, const gpu *user, candidate devices[MOST_DEVICES])
{
    VkPhysicalDevice physical[MOST_DEVICES];
    uint32_t count = MOST_DEVICES;
    if (vkEnumeratePhysicalDevices(instance, &count, physical) < 0)
        return 0;

    ql_device_info *best = NULL;
    for (uint32_t i = 0; i < count; i++) {
        devices[i] = (candidate){.physical = physical[i], .user = user, .info.index = i};
        describe(&devices[i]);
        ql_device_info *info = &devices[i].info;
        if (info->capable &&
            (!best || info->kind < best->kind || (info->kind == best->kind && info->memory_mb > best->memory_mb)))
            best = info;
    }
    if (best)
        best->preferred = true;
    return count;
}

int gpu_list_devices(ql_device_info *devices, int capacity, ql_error *error)
{
    vulkan_instance instance = {0};
    if (!instance_create(&instance, &(gpu_desc){0}, error))
        return -1;

    candidate found[MOST_DEVICES];
    int count = (int)list_candidates(instance.handle, NULL, found);
    count = MIN(count, capacity);
    for (int i = 0; i < count; i++)
        devices[i] = found[i].info;
    instance_destroy(&instance);
    return count;
}

static bool is_wanted(const ql_device_info *info, const char *wanted)
{
    if (!wanted)
        return true;

    char index[16];
    snprintf(index, sizeof index, "%u", info->index);
    const char *uuid = strncasecmp(wanted, "GPU-", 4) == 0 ? wanted + 4 : wanted; // As nvidia-smi prints it.
    return strcmp(wanted, index) == 0 || strcasecmp(uuid, info->uuid) == 0 ||
           (strcasecmp(wanted, "cpu") == 0 && info->kind == QL_DEVICE_CPU);
}

bool device_choose(gpu *device, ql_error *error)
{
    const char *wanted = device->desc.device && device->desc.device[0] ? device->desc.device : NULL;
    candidate found[MOST_DEVICES];
    uint32_t count = list_candidates(device->instance.handle, device, found);
    const ql_vulkan_device *host = device->desc.host;

    char faults[800] = "";
    for (uint32_t i = 0; i < count; i++) {
        const ql_device_info *info = &found[i].info;
        if (host ? found[i].physical != host->physical_device : !is_wanted(info, wanted))
            continue;

        if (wanted || host ? info->capable : info->preferred) {
            device->physical = found[i].physical;
            device->queue_family = found[i].queue_family;
            device->info = *info;
            vkGetPhysicalDeviceProperties(device->physical, &device->properties);
            return true;
        }
        size_t length = strlen(faults);
        snprintf(faults + length, sizeof faults - length, "device %u, %.80s (%.80s), lacks %.80s; ", i, info->name,
                 info->driver, info->missing);
    }

    if (host && !faults[0])
        return fail(error, QL_ERROR_ARGUMENT, "the host's physical device is not one of its instance's");
    if (wanted && !faults[0])
        return fail(error, QL_ERROR_DEVICE, "no device matches \"%s\"; `qianli devices` lists them", wanted);
    return fail(error, QL_ERROR_DEVICE,
                "no capable Vulkan device: %sinstall a newer GPU driver, or Mesa 24 or later for the CPU driver",
                faults);
}
