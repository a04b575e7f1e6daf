// Bitmaps: images with their memory, views and bindless slots. Between passes, all but textures are in the general
// layout.
#include "gpu/internal.h"

static const struct {
    VkFormat vulkan;
    uint32_t bytes;
} formats[] = {
    [GPU_RGBA8] = {VK_FORMAT_R8G8B8A8_UNORM, 4},     [GPU_RGBA8_SRGB] = {VK_FORMAT_R8G8B8A8_SRGB, 4},
    [GPU_RG16F] = {VK_FORMAT_R16G16_SFLOAT, 4},      [GPU_RGBA16F] = {VK_FORMAT_R16G16B16A16_SFLOAT, 8},
    [GPU_R32F] = {VK_FORMAT_R32_SFLOAT, 4},          [GPU_RGBA32F] = {VK_FORMAT_R32G32B32A32_SFLOAT, 16},
    [GPU_R32UI] = {VK_FORMAT_R32_UINT, 4},           [GPU_RG32UI] = {VK_FORMAT_R32G32_UINT, 8},
    [GPU_DEPTH32F] = {VK_FORMAT_D32_SFLOAT, 4},      [GPU_BC1_SRGB] = {VK_FORMAT_BC1_RGB_SRGB_BLOCK, 8},
    [GPU_BC3_SRGB] = {VK_FORMAT_BC3_SRGB_BLOCK, 16}, [GPU_BC3] = {VK_FORMAT_BC3_UNORM_BLOCK, 16},
    [GPU_BC4] = {VK_FORMAT_BC4_UNORM_BLOCK, 8},      [GPU_BC5] = {VK_FORMAT_BC5_UNORM_BLOCK, 16},
};

bool gpu_has_block_formats(const gpu *device)
{
    return device->has_block_formats;
}

uint32_t gpu_format_bytes(gpu_format format)
{
    return formats[format].bytes;
}

bool gpu_format_is_integer(gpu_format format)
{
    return format == GPU_R32UI || format == GPU_RG32UI;
}

bool gpu_format_is_srgb(gpu_format format)
{
    return format == GPU_RGBA8_SRGB || format == GPU_BC1_SRGB || format == GPU_BC3_SRGB;
}

static bool is_written_by_compute(const gpu_bitmap_desc *desc)
{
    return desc->kind == GPU_BITMAP_ARRAY || desc->kind == GPU_BITMAP_CANVAS || desc->kind == GPU_BITMAP_CUBE;
}

static VkImageCreateInfo image_info(const gpu_bitmap_desc *desc)
{
    VkImageUsageFlags usage = VK_IMAGE_USAGE_SAMPLED_BIT;
    if (desc->kind != GPU_BITMAP_ATTACHMENT)
        usage |= VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    else if (desc->format == GPU_DEPTH32F)
        usage |= VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    else
        usage |= VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    if (desc->kind == GPU_BITMAP_CANVAS)
        usage |= VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;

    return (VkImageCreateInfo){VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               .flags = desc->kind == GPU_BITMAP_CUBE ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0,
                               .imageType = VK_IMAGE_TYPE_2D,
                               .format = formats[desc->format].vulkan,
                               .extent = {desc->size.x, desc->size.y, 1},
                               .mipLevels = MAX(desc->mips, 1),
                               .arrayLayers = desc->size.z,
                               .samples = VK_SAMPLE_COUNT_1_BIT,
                               .usage = usage | (is_written_by_compute(desc) ? VK_IMAGE_USAGE_STORAGE_BIT : 0)};
}

VkImageSubresourceRange bitmap_range(const gpu_bitmap *bitmap)
{
    bool is_depth = bitmap->desc.format == GPU_DEPTH32F;
    return (VkImageSubresourceRange){is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT, 0,
                                     bitmap->desc.mips, 0, bitmap->desc.size.z};
}

uint64_t gpu_bitmap_bytes(const gpu *device, const gpu_bitmap_desc *desc)
{
    VkImageCreateInfo info = image_info(desc);
    VkDeviceImageMemoryRequirements query = {VK_STRUCTURE_TYPE_DEVICE_IMAGE_MEMORY_REQUIREMENTS, .pCreateInfo = &info};
    VkMemoryRequirements2 needs = {VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2, .pNext = NULL};
    device->vk.vkGetDeviceImageMemoryRequirements(device->handle, &query, &needs);
    return MAX(needs.memoryRequirements.size, needs.memoryRequirements.alignment);
}

static bool create_view(gpu *device, const gpu_bitmap *bitmap, VkImageViewType type, VkImageSubresourceRange part,
                        VkImageView *view)
{
    VkImageViewCreateInfo info = {
        VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,      .image = bitmap->image,        .viewType = type,
        .format = formats[bitmap->desc.format].vulkan, .components = bitmap->swizzle, .subresourceRange = part};
    return vulkan_ok(device, device->vk.vkCreateImageView(device->handle, &info, NULL, view), "make an image view");
}

static bool create_image(gpu *device, gpu_bitmap *bitmap, const char *name, const gpu_buffer *memory)
{
    const struct VolkDeviceTable *vk = &device->vk;
    const gpu_bitmap_desc *desc = &bitmap->desc;
    VkImageCreateInfo info = image_info(desc);
    if (!vulkan_ok(device, vk->vkCreateImage(device->handle, &info, NULL, &bitmap->image), "make an image") ||
        !vulkan_ok(device, vk->vkBindImageMemory(device->handle, bitmap->image, memory->block->memory, memory->offset),
                   "bind an image"))
        return false;

    VkDebugUtilsObjectNameInfoEXT label = {VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                                           .objectType = VK_OBJECT_TYPE_IMAGE, .objectHandle = (uint64_t)bitmap->image,
                                           .pObjectName = name};
    if (device->takes_labels)
        vkSetDebugUtilsObjectNameEXT(device->handle, &label);

    VkImageSubresourceRange part = bitmap_range(bitmap);
    VkImageViewType type = desc->kind == GPU_BITMAP_CUBE      ? VK_IMAGE_VIEW_TYPE_CUBE
                           : desc->kind == GPU_BITMAP_TEXTURE ? VK_IMAGE_VIEW_TYPE_2D
                                                              : VK_IMAGE_VIEW_TYPE_2D_ARRAY;
    bool created = create_view(device, bitmap, type, part, &bitmap->whole);

    part.levelCount = 1;
    for (; created && is_written_by_compute(desc) && part.baseMipLevel < desc->mips; part.baseMipLevel++)
        created = create_view(device, bitmap, VK_IMAGE_VIEW_TYPE_2D_ARRAY, part, &bitmap->mips[part.baseMipLevel]);
    return created;
}

static gpu_bitmap *place(gpu *device, const gpu_bitmap_desc *desc, VkComponentMapping swizzle, const char *name,
                         const gpu_buffer *memory)
{
    gpu_bitmap *bitmap = memory_zeroed(1, sizeof *bitmap);
    if (!bitmap) {
        gpu_fail(device, QL_ERROR_MEMORY, "out of memory");
        return NULL;
    }

    bitmap->desc = *desc;
    bitmap->swizzle = swizzle;
    bitmap->desc.mips = MAX(desc->mips, 1);
    if (create_image(device, bitmap, name, memory))
        return bitmap;

    bitmap_free(device, bitmap);
    return NULL;
}

gpu_bitmap *gpu_bitmap_place(gpu *device, const gpu_bitmap_desc *desc, const char *name, const gpu_buffer *memory)
{
    return place(device, desc, (VkComponentMapping){0}, name, memory);
}

static gpu_bitmap *create(gpu *device, const gpu_bitmap_desc *desc, VkComponentMapping swizzle, const char *name)
{
    gpu_buffer memory;
    VkCommandBuffer commands = upload_commands(device);
    if (!commands || !gpu_buffer_create(device, GPU_MEMORY_BITMAPS, gpu_bitmap_bytes(device, desc), &memory))
        return NULL;

    gpu_bitmap *bitmap = place(device, desc, swizzle, name, &memory);
    if (!bitmap) {
        memory_give(device, &memory);
        return NULL;
    }

    bitmap->memory = memory;
    uint32_t slot_count = is_written_by_compute(desc) ? bitmap->desc.mips : 1;
    if (!gpu_slots_reserve(device, slot_count, &bitmap->slot)) {
        bitmap_free(device, bitmap);
        return NULL;
    }

    bitmap->slot_count = slot_count;
    gpu_slots_point(device, bitmap->slot, bitmap);
    record_layout_change(device, commands, bitmap, VK_IMAGE_LAYOUT_UNDEFINED,
                         desc->kind == GPU_BITMAP_TEXTURE ? VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL
                                                          : VK_IMAGE_LAYOUT_GENERAL);
    return bitmap;
}

gpu_bitmap *gpu_bitmap_create(gpu *device, const gpu_bitmap_desc *desc, const char *name)
{
    return create(device, desc, (VkComponentMapping){0}, name);
}

gpu_bitmap *gpu_texture_create(gpu *device, const gpu_bitmap_desc *desc, const uint8_t swizzle[4])
{
    return create(device, desc, (VkComponentMapping){swizzle[0], swizzle[1], swizzle[2], swizzle[3]}, "texture");
}

void bitmap_free(gpu *device, gpu_bitmap *bitmap)
{
    for (uint32_t mip = 0; mip < GPU_MAX_MIPS; mip++)
        device->vk.vkDestroyImageView(device->handle, bitmap->mips[mip], NULL);
    device->vk.vkDestroyImageView(device->handle, bitmap->whole, NULL);
    device->vk.vkDestroyImage(device->handle, bitmap->image, NULL);
    if (bitmap->slot_count)
        ranges_give(&device->slots, bitmap->slot, bitmap->slot_count);
    memory_give(device, &bitmap->memory);
    memory_free(bitmap);
}

void gpu_bitmap_destroy(gpu *device, gpu_bitmap *bitmap)
{
    if (bitmap)
        retire(device, (retired){.bitmap = bitmap});
}

gpu_bitmap_desc gpu_bitmap_describe(const gpu_bitmap *bitmap)
{
    return bitmap->desc;
}

bool gpu_bitmap_fits(const gpu_bitmap *bitmap, const gpu_bitmap_desc *desc)
{
    const gpu_bitmap_desc *own = &bitmap->desc;
    return own->format == desc->format && own->kind == desc->kind && own->mips == MAX(desc->mips, 1) &&
           own->size.x == desc->size.x && own->size.y == desc->size.y && own->size.z == desc->size.z;
}

uint32_t gpu_bitmap_slot(const gpu_bitmap *bitmap)
{
    return bitmap->slot;
}
