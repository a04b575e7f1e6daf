// The commands that a frame is recorded with.
#include "gpu/internal.h"

#include <stdio.h>

static const VkPipelineStageFlags2 all_stages = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
static const VkAccessFlags2 all_accesses = VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT;

static void record_dependency(gpu *device, VkCommandBuffer commands, const VkImageMemoryBarrier2 *changes,
                              uint32_t count)
{
    VkMemoryBarrier2 memory = {VK_STRUCTURE_TYPE_MEMORY_BARRIER_2, NULL,       all_stages,
                               VK_ACCESS_2_MEMORY_WRITE_BIT,       all_stages, all_accesses};
    VkDependencyInfo info = {VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .memoryBarrierCount = 1, .pMemoryBarriers = &memory,
                             .imageMemoryBarrierCount = count, .pImageMemoryBarriers = changes};
    device->vk.vkCmdPipelineBarrier2(commands, &info);
}

static VkImageMemoryBarrier2 layout_change(const gpu_bitmap *bitmap, VkImageLayout from, VkImageLayout to)
{
    return (VkImageMemoryBarrier2){VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
                                   .srcStageMask = all_stages,
                                   .srcAccessMask = VK_ACCESS_2_MEMORY_WRITE_BIT,
                                   .dstStageMask = all_stages,
                                   .dstAccessMask = all_accesses,
                                   .oldLayout = from,
                                   .newLayout = to,
                                   .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                   .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                   .image = bitmap->image,
                                   .subresourceRange = bitmap_range(bitmap)};
}

void record_memory_barrier(gpu *device, VkCommandBuffer commands)
{
    record_dependency(device, commands, NULL, 0);
}

void record_layout_change(gpu *device, VkCommandBuffer commands, const gpu_bitmap *bitmap, VkImageLayout from,
                          VkImageLayout to)
{
    VkImageMemoryBarrier2 change = layout_change(bitmap, from, to);
    record_dependency(device, commands, &change, 1);
}

void record_mip_change(gpu *device, VkCommandBuffer commands, VkImage image, uint32_t mip, VkImageLayout from,
                       VkImageLayout to)
{
    VkImageMemoryBarrier2 change =
        layout_change(&(gpu_bitmap){.desc = {.size.z = 1, .mips = 1}, .image = image}, from, to);
    change.subresourceRange.baseMipLevel = mip;
    record_dependency(device, commands, &change, 1);
}

void gpu_record_barrier(gpu *device)
{
    record_memory_barrier(device, device->commands);
}

void gpu_record_discard(gpu *device, gpu_bitmap *const *bitmaps, uint32_t count)
{
    VkImageMemoryBarrier2 changes[8];
    for (uint32_t first = 0; first < count; first += COUNT_OF(changes)) {
        uint32_t batch = MIN(count - first, (uint32_t)COUNT_OF(changes));
        for (uint32_t i = 0; i < batch; i++)
            changes[i] = layout_change(bitmaps[first + i], VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
        record_dependency(device, device->commands, changes, batch);
    }
}

void gpu_record_timestamp(gpu *device, uint32_t index)
{
    device->vk.vkCmdWriteTimestamp2(device->commands, all_stages, device->timestamps[device->frame_slot], index);
}

void gpu_record_label(gpu *device, const char *section, const char *name)
{
    if (!device->takes_labels)
        return;

    char text[64];
    snprintf(text, sizeof text, "%s.%s", section, name);
    VkDebugUtilsLabelEXT label = {VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, .pLabelName = text};
    vkCmdInsertDebugUtilsLabelEXT(device->commands, &label);
}

void gpu_record_fill(gpu *device, const gpu_buffer *buffer, uint32_t word)
{
    device->vk.vkCmdFillBuffer(device->commands, buffer->block->buffer, buffer->offset, buffer->size, word);
}

void gpu_record_clear(gpu *device, const gpu_bitmap *bitmap, uint32_t word)
{
    VkClearColorValue value = {.uint32 = {word, word, word, word}};
    VkImageSubresourceRange part = bitmap_range(bitmap);
    device->vk.vkCmdClearColorImage(device->commands, bitmap->image, VK_IMAGE_LAYOUT_GENERAL, &value, 1, &part);
}

void gpu_record_copy(gpu *device, const gpu_buffer *from, const gpu_buffer *to)
{
    VkBufferCopy copy = {from->offset, to->offset, MIN(from->size, to->size)};
    device->vk.vkCmdCopyBuffer(device->commands, from->block->buffer, to->block->buffer, 1, &copy);
}

void record_read_bitmap(gpu *device, VkCommandBuffer commands, const gpu_bitmap *from, const gpu_buffer *to)
{
    uint3 size = from->desc.size;
    VkBufferImageCopy copy = {.bufferOffset = to->offset,
                              .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, size.z},
                              .imageExtent = {size.x, size.y, 1}};
    VkImageLayout source = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    record_layout_change(device, commands, from, VK_IMAGE_LAYOUT_GENERAL, source);
    device->vk.vkCmdCopyImageToBuffer(commands, from->image, source, to->block->buffer, 1, &copy);
    record_layout_change(device, commands, from, source, VK_IMAGE_LAYOUT_GENERAL);
}

void gpu_record_read_bitmap(gpu *device, const gpu_bitmap *from, const gpu_buffer *to)
{
    record_read_bitmap(device, device->commands, from, to);
}

void gpu_record_bind(gpu *device, const gpu_pipeline *pipeline, const void *parameters, uint32_t size)
{
    VkPipelineBindPoint point = pipeline->desc.draws ? VK_PIPELINE_BIND_POINT_GRAPHICS : VK_PIPELINE_BIND_POINT_COMPUTE;
    device->vk.vkCmdBindPipeline(device->commands, point, pipeline->handle);
    device->vk.vkCmdPushConstants(device->commands, device->pipeline_layout, VK_SHADER_STAGE_ALL, 0, size, parameters);

    if (pipeline->desc.draws && !device->graphics_set_bound) {
        device->vk.vkCmdBindDescriptorSets(device->commands, point, device->pipeline_layout, 0, 1, &device->set, 0,
                                           NULL);
        device->graphics_set_bound = true;
    }
}

void gpu_record_dispatch(gpu *device, uint3 groups)
{
    device->vk.vkCmdDispatch(device->commands, groups.x, groups.y, groups.z);
}

void gpu_record_dispatch_indirect(gpu *device, const gpu_buffer *arguments)
{
    device->vk.vkCmdDispatchIndirect(device->commands, arguments->block->buffer, arguments->offset);
}

static void change_attachments(gpu *device, const gpu_bitmap *depth, const gpu_bitmap *ids, VkImageLayout from,
                               VkImageLayout to)
{
    VkImageMemoryBarrier2 changes[] = {layout_change(depth, from, to), layout_change(ids ? ids : depth, from, to)};
    record_dependency(device, device->commands, changes, ids ? 2 : 1);
}

static VkRenderingAttachmentInfo cleared_attachment(const gpu_bitmap *bitmap)
{
    return (VkRenderingAttachmentInfo){VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                       .imageView = bitmap ? bitmap->whole : VK_NULL_HANDLE,
                                       .imageLayout = VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL,
                                       .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR, .storeOp = VK_ATTACHMENT_STORE_OP_STORE};
}

void gpu_record_drawing_begin(gpu *device, const gpu_bitmap *depth, const gpu_bitmap *ids)
{
    change_attachments(device, depth, ids, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL);

    uint3 size = depth->desc.size;
    VkRect2D area = {{0, 0}, {size.x, size.y}};
    VkRenderingAttachmentInfo depth_attachment = cleared_attachment(depth);
    VkRenderingAttachmentInfo id_attachment = cleared_attachment(ids);
    VkRenderingInfo info = {VK_STRUCTURE_TYPE_RENDERING_INFO,
                            .renderArea = area,
                            .layerCount = size.z,
                            .colorAttachmentCount = ids != NULL,
                            .pColorAttachments = &id_attachment,
                            .pDepthAttachment = &depth_attachment};
    device->vk.vkCmdBeginRendering(device->commands, &info);

    const float side = GPU_MAX_IMAGE_SIZE;
    VkViewport viewport = {(float)(size.x >> 1U) - side / 2, (float)(size.y >> 1U) - side / 2, side, side, 0, 1};
    device->vk.vkCmdSetViewport(device->commands, 0, 1, &viewport);
    device->vk.vkCmdSetScissor(device->commands, 0, 1, &area);
}

void gpu_record_draw_indirect(gpu *device, const gpu_buffer *arguments)
{
    device->vk.vkCmdDrawIndirect(device->commands, arguments->block->buffer, arguments->offset, 1, 0);
}

void gpu_record_drawing_end(gpu *device, const gpu_bitmap *depth, const gpu_bitmap *ids)
{
    device->vk.vkCmdEndRendering(device->commands);
    change_attachments(device, depth, ids, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL, VK_IMAGE_LAYOUT_GENERAL);
}

void gpu_record_paint(gpu *device, const gpu_bitmap *canvas, uint32_t vertex_count)
{
    uint3 size = canvas->desc.size;
    VkRect2D area = {{0, 0}, {size.x, size.y}};
    VkRenderingAttachmentInfo attachment = {
        VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, .imageView = canvas->whole, .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
        .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD, .storeOp = VK_ATTACHMENT_STORE_OP_STORE};
    VkRenderingInfo info = {VK_STRUCTURE_TYPE_RENDERING_INFO, .renderArea = area, .layerCount = 1,
                            .colorAttachmentCount = 1, .pColorAttachments = &attachment};
    device->vk.vkCmdBeginRendering(device->commands, &info);
    device->vk.vkCmdSetViewport(device->commands, 0, 1, &(VkViewport){0, 0, (float)size.x, (float)size.y, 0, 1});
    device->vk.vkCmdSetScissor(device->commands, 0, 1, &area);
    device->vk.vkCmdDraw(device->commands, vertex_count, 1, 0, 0);
    device->vk.vkCmdEndRendering(device->commands);
}
