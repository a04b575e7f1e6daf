// Gives volk entry points that count objects, and fail when told to.
#include "steps.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <volk.h>

static PFN_vkGetInstanceProcAddr find_for_instance;
static PFN_vkGetDeviceProcAddr find_for_device;
static atomic_long objects;
static atomic_bool is_lost;

// Every argument of these calls is a pointer, a handle or a whole number, and none has more than six. On the 64-bit
// machines that Qianli runs on, each of those takes one register.
typedef VkResult (*any_call)(void *, void *, void *, void *, void *, void *);

// The name, the kind of failure, and the change in the count of objects. Those that go with their pool are not counted.
// clang-format off
#define CALLS(X) \
    X(CreateInstance, STEP_CREATES, 0) X(CreateDevice, STEP_CREATES, 1) X(DestroyDevice, 0, 0) \
    X(AllocateMemory, STEP_CREATES, 1) X(FreeMemory, 0, -1) X(MapMemory, STEP_CREATES, 0) \
    X(BindBufferMemory, STEP_CREATES, 0) X(BindImageMemory, STEP_CREATES, 0) \
    X(AllocateCommandBuffers, STEP_CREATES, 0) X(AllocateDescriptorSets, STEP_CREATES, 0) \
    X(BeginCommandBuffer, STEP_CREATES, 0) X(GetPipelineCacheData, STEP_CREATES, 0) \
    X(CreateComputePipelines, STEP_CREATES, 1) X(CreateGraphicsPipelines, STEP_CREATES, 1) X(DestroyPipeline, 0, -1) \
    PAIR(X, Buffer) PAIR(X, CommandPool) PAIR(X, DescriptorPool) PAIR(X, DescriptorSetLayout) PAIR(X, Image) \
    PAIR(X, ImageView) PAIR(X, PipelineCache) PAIR(X, PipelineLayout) PAIR(X, QueryPool) PAIR(X, Sampler) \
    PAIR(X, Semaphore) PAIR(X, ShaderModule) \
    X(EndCommandBuffer, STEP_RUNS, 0) X(QueueSubmit2, STEP_RUNS, 0) X(QueueWaitIdle, STEP_RUNS, 0) \
    X(WaitSemaphores, STEP_RUNS, 0) X(GetSemaphoreCounterValue, STEP_RUNS, 0)
// clang-format on
#define PAIR(X, thing) X(Create##thing, STEP_CREATES, 1) X(Destroy##thing, 0, -1)

typedef struct watched_call {
    const char *name;
    step_kind kind;
    int change;
    any_call real;
} watched_call;

// A lost device stays lost until it is destroyed. Its real work is still waited for, since that is really under way.
static VkResult pass_on(const watched_call *call, void *const given[6])
{
    if (call->kind == STEP_CREATES && step_fails(STEP_CREATES, call->name))
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    if (call->kind == STEP_RUNS && (is_lost || step_fails(STEP_RUNS, call->name))) {
        is_lost = true;
        if (strcmp(call->name, "vkQueueWaitIdle") == 0)
            call->real(given[0], NULL, NULL, NULL, NULL, NULL);
        return VK_ERROR_DEVICE_LOST;
    }

    if (strcmp(call->name, "vkDestroyDevice") == 0) {
        is_lost = false;
        objects--;
    }
    VkResult result = call->real(given[0], given[1], given[2], given[3], given[4], given[5]);
    if (call->change < 0 ? given[1] != NULL : result == VK_SUCCESS)
        objects += call->change;
    return result;
}

#define DEFINE(name, kind, change)                                                                               \
    static watched_call call_##name = {"vk" #name, kind, change};                                                \
    static VkResult watch_##name(void *first, void *second, void *third, void *fourth, void *fifth, void *sixth) \
    {                                                                                                            \
        return pass_on(&call_##name, (void *const[]){first, second, third, fourth, fifth, sixth});               \
    }
CALLS(DEFINE)

static PFN_vkVoidFunction stand_in(const char *name, PFN_vkVoidFunction real)
{
#define LIST(name, kind, change) {&call_##name, watch_##name},
    static const struct {
        watched_call *call;
        any_call watcher;
    } all[] = {CALLS(LIST)};
    for (size_t i = 0; real && i < sizeof all / sizeof *all; i++) {
        if (strcmp(name, all[i].call->name) == 0) {
            all[i].call->real = (any_call)real;
            return (PFN_vkVoidFunction)all[i].watcher;
        }
    }
    return real;
}

static PFN_vkVoidFunction look_in_device(VkDevice device, const char *name)
{
    return stand_in(name, find_for_device(device, name));
}

static PFN_vkVoidFunction look_in_instance(VkInstance instance, const char *name)
{
    PFN_vkVoidFunction real = find_for_instance(instance, name);
    if (strcmp(name, "vkGetDeviceProcAddr") != 0)
        return stand_in(name, real);

    find_for_device = (PFN_vkGetDeviceProcAddr)real;
    return (PFN_vkVoidFunction)look_in_device;
}

void watch_vulkan(void)
{
    if (volkInitialize() != VK_SUCCESS)
        abort();
    find_for_instance = vkGetInstanceProcAddr;
    volkInitializeCustom(look_in_instance);
}

long live_vulkan_objects(void)
{
    return objects;
}
