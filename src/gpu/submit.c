// Submission: staged uploads, frames in flight, and freeing what the GPU has finished with.
#include "gpu/internal.h"

#include <string.h>

enum {
    STAGING_CHUNK_BYTES = 1 << 20,
    MOST_STAGED_BYTES = 128 << 20,      // Past this, uploads are flushed and waited for.
    MOST_STAGED_BYTES_ON_CPU = 4 << 20, // The CPU driver waits for no bus, but pays for each fresh page.
};

static bool allocate_commands(gpu *device, uint32_t count, VkCommandBuffer *commands)
{
    VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                        .commandPool = device->command_pool, .commandBufferCount = count};
    return vulkan_ok(device, device->vk.vkAllocateCommandBuffers(device->handle, &info, commands), "record commands");
}

static bool begin_commands(gpu *device, VkCommandBuffer commands)
{
    VkCommandBufferBeginInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    if (!vulkan_ok(device, device->vk.vkBeginCommandBuffer(commands, &info), "record commands"))
        return false;

    record_memory_barrier(device, commands);
    return true;
}

bool submission_start(gpu *device)
{
    const struct VolkDeviceTable *vk = &device->vk;
    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                    .queueFamilyIndex = device->queue_family};
    VkSemaphoreTypeCreateInfo timeline = {VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                          .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    VkSemaphoreCreateInfo semaphore = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &timeline};
    VkQueryPoolCreateInfo queries = {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                     .queryCount = GPU_MAX_TIMESTAMPS};

    const char *action = "set up the queue";
    bool started =
        vulkan_ok(device, vk->vkCreateCommandPool(device->handle, &pool, NULL, &device->command_pool), action) &&
        vulkan_ok(device, vk->vkCreateSemaphore(device->handle, &semaphore, NULL, &device->timeline), action) &&
        allocate_commands(device, GPU_FRAMES_IN_FLIGHT, device->frame_commands);
    for (uint32_t i = 0; started && i < GPU_FRAMES_IN_FLIGHT; i++)
        started =
            vulkan_ok(device, vk->vkCreateQueryPool(device->handle, &queries, NULL, &device->timestamps[i]), action);
    return started;
}

static void free_now(gpu *device, retired item)
{
    if (item.bitmap)
        bitmap_free(device, item.bitmap);
    if (item.commands)
        device->vk.vkFreeCommandBuffers(device->handle, device->command_pool, 1, &item.commands);
    if (item.pipeline)
        device->vk.vkDestroyPipeline(device->handle, item.pipeline, NULL);
    memory_give(device, &item.buffer);
}

static void free_retired(gpu *device, uint64_t finished_ticket)
{
    uint32_t count = 0;
    while (count < device->retired.count && device->retired.items[count].ticket <= finished_ticket)
        free_now(device, device->retired.items[count++]);

    if (count > 0) {
        device->retired.count -= count;
        memmove(device->retired.items, device->retired.items + count, device->retired.count * sizeof(retired));
    }
}

void submission_stop(gpu *device)
{
    device->vk.vkQueueWaitIdle(device->queue);
    free_retired(device, UINT64_MAX);
    ARRAY_FREE(device->retired);
    ARRAY_FREE(device->staging);
    for (uint32_t i = 0; i < GPU_FRAMES_IN_FLIGHT; i++)
        device->vk.vkDestroyQueryPool(device->handle, device->timestamps[i], NULL);
    device->vk.vkDestroySemaphore(device->handle, device->timeline, NULL);
    device->vk.vkDestroyCommandPool(device->handle, device->command_pool, NULL);
}

void retire(gpu *device, retired item)
{
    item.ticket = device->submitted + 1; // What is being recorded may use it too.
    if (!ARRAY_PUSH(device->retired, item))
        gpu_fail(device, QL_ERROR_MEMORY, "out of memory");
}

VkCommandBuffer upload_commands(gpu *device)
{
    if (!device->upload_commands &&
        !(allocate_commands(device, 1, &device->upload_commands) && begin_commands(device, device->upload_commands)))
        device->upload_commands = VK_NULL_HANDLE;
    return device->upload_commands;
}

// What a submission waits for and signals. Any may be zero.
typedef struct submission {
    uint64_t ticket;
    VkSemaphoreSubmitInfo wait, signal;
} submission;

static bool submit(gpu *device, VkCommandBuffer frame, submission order)
{
    VkCommandBufferSubmitInfo buffers[2];
    uint32_t count = 0;
    VkCommandBuffer in_order[] = {device->upload_commands, frame};
    for (size_t i = 0; i < COUNT_OF(in_order); i++) {
        if (!in_order[i])
            continue;
        if (!vulkan_ok(device, device->vk.vkEndCommandBuffer(in_order[i]), "record commands"))
            return false;
        buffers[count++] =
            (VkCommandBufferSubmitInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, .commandBuffer = in_order[i]};
    }

    VkSemaphoreSubmitInfo signals[] = {{VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, .semaphore = device->timeline,
                                        .value = order.ticket, .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT},
                                       order.signal};
    VkSubmitInfo2 info = {VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                          .waitSemaphoreInfoCount = order.wait.semaphore != VK_NULL_HANDLE,
                          .pWaitSemaphoreInfos = &order.wait,
                          .commandBufferInfoCount = count,
                          .pCommandBufferInfos = buffers,
                          .signalSemaphoreInfoCount = (order.ticket != 0) + (order.signal.semaphore != VK_NULL_HANDLE),
                          .pSignalSemaphoreInfos = signals};
    return vulkan_ok(device, device->vk.vkQueueSubmit2(device->queue, 1, &info, VK_NULL_HANDLE), "submit work");
}

// Hands the upload commands and their staging memory to `dispose`, once they have been submitted.
static void end_uploads(gpu *device, void (*dispose)(gpu *, retired))
{
    for (uint32_t i = 0; i < device->staging.count; i++)
        dispose(device, (retired){.buffer = device->staging.items[i]});
    if (device->upload_commands)
        dispose(device, (retired){.commands = device->upload_commands});
    device->upload_commands = VK_NULL_HANDLE;
    device->staging.count = 0;
    device->staged_bytes = 0;
}

// Takes no ticket, because a frame that is being put together may still use what was retired under the next one.
static bool flush_uploads(gpu *device)
{
    bool flushed = submit(device, VK_NULL_HANDLE, (submission){0}) &&
                   vulkan_ok(device, device->vk.vkQueueWaitIdle(device->queue), "upload data");
    end_uploads(device, free_now);
    return flushed;
}

static uint64_t most_staged_bytes(const gpu *device)
{
    return device->info.kind == QL_DEVICE_CPU ? MOST_STAGED_BYTES_ON_CPU : MOST_STAGED_BYTES;
}

bool stage(gpu *device, const void *data, uint64_t size, gpu_buffer *staged)
{
    if ((device->staged_bytes > most_staged_bytes(device) && !flush_uploads(device)) || !upload_commands(device))
        return false;

    uint32_t chunks = device->staging.count;
    if (chunks == 0 || device->staging_used + size > device->staging.items[chunks - 1].size) {
        if (!ARRAY_RESERVE(device->staging, chunks + 1) ||
            !gpu_buffer_create(device, GPU_MEMORY_UPLOAD, MAX(size, STAGING_CHUNK_BYTES),
                               &device->staging.items[chunks])) {
            gpu_fail(device, QL_ERROR_MEMORY, "out of memory");
            return false;
        }
        device->staging.count++;
        device->staging_used = 0;
    }

    *staged = gpu_buffer_slice(&device->staging.items[device->staging.count - 1], device->staging_used, size);
    memcpy(staged->mapped, data, size);
    device->staging_used += align_up(size, 16);
    device->staged_bytes += size;
    return true;
}

bool gpu_upload(gpu *device, const gpu_buffer *buffer, uint64_t offset, const void *data, uint64_t size)
{
    const uint64_t piece_bytes = most_staged_bytes(device) / 8;
    for (uint64_t done = 0; done < size; done += piece_bytes) {
        gpu_buffer staged = {0};
        if (!stage(device, (const uint8_t *)data + done, MIN(size - done, piece_bytes), &staged))
            return false;

        VkBufferCopy copy = {staged.offset, buffer->offset + offset + done, staged.size};
        device->vk.vkCmdCopyBuffer(device->upload_commands, staged.block->buffer, buffer->block->buffer, 1, &copy);
    }
    return true;
}

void gpu_order_uploads(gpu *device)
{
    if (device->upload_commands)
        record_memory_barrier(device, device->upload_commands);
}

bool gpu_frame_begin(gpu *device, uint32_t slot)
{
    device->frame_slot = slot;
    device->commands = device->frame_commands[slot];
    device->graphics_set_bound = false;
    if (!begin_commands(device, device->commands))
        return false;

    device->vk.vkCmdResetQueryPool(device->commands, device->timestamps[slot], 0, GPU_MAX_TIMESTAMPS);
    device->vk.vkCmdBindDescriptorSets(device->commands, VK_PIPELINE_BIND_POINT_COMPUTE, device->pipeline_layout, 0, 1,
                                       &device->set, 0, NULL);
    return true;
}

// `frame` may be null, and then there must be upload commands.
static uint64_t submit_with_ticket(gpu *device, VkCommandBuffer frame, submission order)
{
    VkMemoryBarrier2 to_host = {
        VK_STRUCTURE_TYPE_MEMORY_BARRIER_2, .srcStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
        .srcAccessMask = VK_ACCESS_2_MEMORY_WRITE_BIT, .dstStageMask = VK_PIPELINE_STAGE_2_HOST_BIT,
        .dstAccessMask = VK_ACCESS_2_HOST_READ_BIT};
    VkDependencyInfo dependency = {VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .memoryBarrierCount = 1,
                                   .pMemoryBarriers = &to_host};
    device->vk.vkCmdPipelineBarrier2(frame ? frame : device->upload_commands, &dependency);

    order.ticket = device->submitted + 1;
    bool submitted = submit(device, frame, order);
    end_uploads(device, retire);
    device->lost |= !submitted; // Uploads are gone that nothing will repeat.
    return submitted ? ++device->submitted : 0;
}

uint64_t gpu_frame_submit(gpu *device)
{
    return submit_with_ticket(device, device->commands, (submission){0});
}

uint64_t submit_uploads(gpu *device, VkSemaphoreSubmitInfo wait, VkSemaphoreSubmitInfo signal)
{
    wait.sType = signal.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO;
    wait.stageMask = signal.stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
    return submit_with_ticket(device, VK_NULL_HANDLE, (submission){.wait = wait, .signal = signal});
}

bool gpu_is_done(gpu *device, uint64_t ticket)
{
    uint64_t finished = 0;
    vulkan_ok(device, device->vk.vkGetSemaphoreCounterValue(device->handle, device->timeline, &finished), "draw");
    free_retired(device, finished);
    return finished >= ticket;
}

bool gpu_wait(gpu *device, uint64_t ticket)
{
    VkSemaphoreWaitInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, .semaphoreCount = 1,
                                .pSemaphores = &device->timeline, .pValues = &ticket};
    return vulkan_ok(device, device->vk.vkWaitSemaphores(device->handle, &info, UINT64_MAX), "draw") &&
           gpu_is_done(device, ticket);
}

bool gpu_frame_times(gpu *device, uint32_t slot, uint32_t count, double *times_ms)
{
    uint64_t ticks[GPU_MAX_TIMESTAMPS];
    VkResult result =
        device->vk.vkGetQueryPoolResults(device->handle, device->timestamps[slot], 0, count, sizeof ticks, ticks,
                                         sizeof ticks[0], VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
    if (!vulkan_ok(device, result, "read timings"))
        return false;

    for (uint32_t i = 0; i < count; i++)
        times_ms[i] = (double)(int64_t)(ticks[i] - ticks[0]) * device->properties.limits.timestampPeriod * 1e-6;
    return true;
}
