// Where finished pictures go: to the CPU, to a texture, or to an image that is not ours.
#include "gpu/internal.h"

static const VkImageLayout copied_from = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
static const VkImageLayout copied_to = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;

static VkImageSubresourceLayers mip_of(uint32_t mip)
{
    return (VkImageSubresourceLayers){VK_IMAGE_ASPECT_COLOR_BIT, mip, 0, 1};
}

static VkOffset3D far_corner(uint3 size, uint32_t mip)
{
    return (VkOffset3D){(int32_t)MAX(size.x >> mip, 1), (int32_t)MAX(size.y >> mip, 1), 1};
}

// A copy keeps the bytes, which the texture's format then reads as sRGB. Its other mips are left ready to be written.
static void copy_to_srgb(gpu *device, VkCommandBuffer commands, const gpu_bitmap *picture, const gpu_bitmap *texture)
{
    VkImageCopy copy = {.srcSubresource = mip_of(0),
                        .dstSubresource = mip_of(0),
                        .extent = {picture->desc.size.x, picture->desc.size.y, 1}};
    record_layout_change(device, commands, picture, VK_IMAGE_LAYOUT_GENERAL, copied_from);
    record_layout_change(device, commands, texture, VK_IMAGE_LAYOUT_UNDEFINED, copied_to);
    device->vk.vkCmdCopyImage(commands, picture->image, copied_from, texture->image, copied_to, 1, &copy);
    record_layout_change(device, commands, picture, copied_from, VK_IMAGE_LAYOUT_GENERAL);
    record_mip_change(device, commands, texture->image, 0, copied_to, copied_from);
}

// The largest is ready to be read, and the others to be written.
static void fill_mips(gpu *device, VkCommandBuffer commands, const gpu_bitmap *texture)
{
    for (uint32_t mip = 1; mip < texture->desc.mips; mip++) {
        VkImageBlit halving = {mip_of(mip - 1),
                               {{0}, far_corner(texture->desc.size, mip - 1)},
                               mip_of(mip),
                               {{0}, far_corner(texture->desc.size, mip)}};
        device->vk.vkCmdBlitImage(commands, texture->image, copied_from, texture->image, copied_to, 1, &halving,
                                  VK_FILTER_LINEAR);
        record_mip_change(device, commands, texture->image, mip, copied_to, copied_from);
    }
    record_layout_change(device, commands, texture, copied_from, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
}

void gpu_record_picture_to_texture(gpu *device, const gpu_bitmap *picture, const gpu_bitmap *texture)
{
    copy_to_srgb(device, device->commands, picture, texture);
    fill_mips(device, device->commands, texture);
}

bool gpu_texture_write(gpu *device, const gpu_bitmap *texture, uint2 corner, uint2 size, const uint8_t *pixels)
{
    gpu_buffer staged;
    if (!stage(device, pixels, (uint64_t)size.x * size.y * gpu_format_bytes(texture->desc.format), &staged))
        return false;

    VkCommandBuffer commands = device->upload_commands;
    VkBufferImageCopy copy = {.bufferOffset = staged.offset,
                              .imageSubresource = mip_of(0),
                              .imageOffset = {(int32_t)corner.x, (int32_t)corner.y, 0},
                              .imageExtent = {size.x, size.y, 1}};
    record_layout_change(device, commands, texture, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL, copied_to);
    device->vk.vkCmdCopyBufferToImage(commands, staged.block->buffer, texture->image, copied_to, 1, &copy);
    record_mip_change(device, commands, texture->image, 0, copied_to, copied_from);
    fill_mips(device, commands, texture);
    return true;
}

uint64_t gpu_read_picture(gpu *device, const gpu_bitmap *picture, const gpu_buffer *to)
{
    if (!upload_commands(device))
        return 0;

    record_read_bitmap(device, device->upload_commands, picture, to);
    return submit_uploads(device, (VkSemaphoreSubmitInfo){0}, (VkSemaphoreSubmitInfo){0});
}

target_encoding encoding_of(VkFormat format)
{
    switch (format) {
    case VK_FORMAT_R8G8B8A8_UNORM:
    case VK_FORMAT_B8G8R8A8_UNORM:
    case VK_FORMAT_A8B8G8R8_UNORM_PACK32:
    case VK_FORMAT_A2R10G10B10_UNORM_PACK32:
    case VK_FORMAT_A2B10G10R10_UNORM_PACK32:
    case VK_FORMAT_R16G16B16A16_UNORM:
        return ENCODING_AS_SHOWN;
    case VK_FORMAT_R8G8B8A8_SRGB:
    case VK_FORMAT_B8G8R8A8_SRGB:
    case VK_FORMAT_A8B8G8R8_SRGB_PACK32:
    case VK_FORMAT_R16G16B16A16_SFLOAT:
    case VK_FORMAT_R32G32B32A32_SFLOAT:
        return ENCODING_LINEAR;
    default:
        return ENCODING_UNKNOWN;
    }
}

bool gpu_accepts_image(const gpu *device, const ql_vulkan_image *image, ql_error *error)
{
    if (!image->image || MIN(image->width, image->height) == 0 || MAX(image->width, image->height) > GPU_MAX_IMAGE_SIZE)
        return fail(error, QL_ERROR_ARGUMENT, "the image is null, or its width or height is not from 1 to 16,384");

    VkFormatProperties properties = {0};
    if (encoding_of((VkFormat)image->format) != ENCODING_UNKNOWN)
        vkGetPhysicalDeviceFormatProperties(device->physical, (VkFormat)image->format, &properties);
    return properties.optimalTilingFeatures & VK_FORMAT_FEATURE_BLIT_DST_BIT ||
           fail(error, QL_ERROR_UNSUPPORTED,
                "cannot draw into Vulkan format %u: use a UNORM, SRGB or SFLOAT one with four channels", image->format);
}

static const gpu_bitmap *linear_source(gpu *device, const gpu_bitmap *picture)
{
    gpu_bitmap_desc desc = {GPU_RGBA8_SRGB, picture->desc.size, 1, GPU_BITMAP_TEXTURE};
    if (!device->srgb_copy || !gpu_bitmap_fits(device->srgb_copy, &desc)) {
        gpu_bitmap_destroy(device, device->srgb_copy);
        device->srgb_copy = gpu_bitmap_create(device, &desc, "srgb_copy");
    }
    if (device->srgb_copy)
        copy_to_srgb(device, device->upload_commands, picture, device->srgb_copy);
    return device->srgb_copy;
}

bool gpu_hand_over(gpu *device, const gpu_bitmap *picture, const ql_vulkan_image *image)
{
    VkCommandBuffer commands = upload_commands(device);
    const gpu_bitmap *source =
        commands && encoding_of((VkFormat)image->format) == ENCODING_LINEAR ? linear_source(device, picture) : picture;
    if (!commands || !source)
        return false;

    VkImage target = HANDLE_FROM(VkImage, image->image);
    VkImageBlit blit = {mip_of(0),
                        {{0}, far_corner(source->desc.size, 0)},
                        mip_of(0),
                        {{0}, far_corner((uint3){image->width, image->height, 1}, 0)}};
    if (source == picture)
        record_layout_change(device, commands, picture, VK_IMAGE_LAYOUT_GENERAL, copied_from);
    record_mip_change(device, commands, target, 0, VK_IMAGE_LAYOUT_UNDEFINED, copied_to);
    device->vk.vkCmdBlitImage(commands, source->image, copied_from, target, copied_to, 1, &blit, VK_FILTER_NEAREST);
    record_mip_change(device, commands, target, 0, copied_to,
                      image->final_layout ? (VkImageLayout)image->final_layout : VK_IMAGE_LAYOUT_GENERAL);
    if (source == picture)
        record_layout_change(device, commands, picture, copied_from, VK_IMAGE_LAYOUT_GENERAL);

    VkSemaphoreSubmitInfo wait = {.semaphore = HANDLE_FROM(VkSemaphore, image->wait_semaphore),
                                  .value = image->wait_value};
    VkSemaphoreSubmitInfo signal = {.semaphore = HANDLE_FROM(VkSemaphore, image->signal_semaphore),
                                    .value = image->signal_value};
    return submit_uploads(device, wait, signal) != 0;
}
