// Sub-allocation: buffers and bitmaps are ranges of a few large blocks.
#include "gpu/internal.h"

enum {
    BLOCK_BYTES = 32 << 20,
    BUFFER_ALIGNMENT = 64,
};

static const VkBufferUsageFlags buffer_usage =
    VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
    VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;

// Drivers list their best memory types first.
static bool find_type(const VkPhysicalDeviceMemoryProperties *memory, uint32_t allowed, VkMemoryPropertyFlags flags,
                      uint32_t *type)
{
    for (*type = 0; *type < memory->memoryTypeCount; ++*type)
        if (allowed >> *type & 1U && (memory->memoryTypes[*type].propertyFlags & flags) == flags)
            return true;
    return false;
}

bool memory_start(gpu *device)
{
    VkPhysicalDeviceVulkan11Properties v11 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES, .pNext = NULL};
    VkPhysicalDeviceProperties2 properties = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &v11};
    vkGetPhysicalDeviceProperties2(device->physical, &properties);
    device->largest_allocation = v11.maxMemoryAllocationSize;

    VkBufferCreateInfo buffer = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = BLOCK_BYTES, .usage = buffer_usage};
    VkDeviceBufferMemoryRequirements query = {VK_STRUCTURE_TYPE_DEVICE_BUFFER_MEMORY_REQUIREMENTS,
                                              .pCreateInfo = &buffer};
    VkMemoryRequirements2 needs = {VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2, .pNext = NULL};
    device->vk.vkGetDeviceBufferMemoryRequirements(device->handle, &query, &needs);
    uint32_t allowed = needs.memoryRequirements.memoryTypeBits;

    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(device->physical, &memory);
    VkMemoryPropertyFlags mapped = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    uint32_t *types = device->memory_types;
    if (!find_type(&memory, allowed, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, &types[GPU_MEMORY_DEVICE]) ||
        !find_type(&memory, allowed, mapped, &types[GPU_MEMORY_UPLOAD]))
        return gpu_fail(device, QL_ERROR_DEVICE, "the device has no memory for buffers");

    if (!find_type(&memory, allowed, mapped | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, &types[GPU_MEMORY_READBACK]))
        types[GPU_MEMORY_READBACK] = types[GPU_MEMORY_UPLOAD];
    types[GPU_MEMORY_BITMAPS] = types[GPU_MEMORY_DEVICE];
    return true;
}

static void block_destroy(gpu *device, memory_block *block)
{
    device->vk.vkDestroyBuffer(device->handle, block->buffer, NULL);
    device->vk.vkFreeMemory(device->handle, block->memory, NULL);
    ranges_free(&block->space);
    free(block);
}

static bool block_allocate(gpu *device, memory_block *block)
{
    const struct VolkDeviceTable *vk = &device->vk;
    VkMemoryAllocateFlagsInfo flags = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                       .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo memory = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .pNext = &flags,
                                   .allocationSize = block->size, .memoryTypeIndex = device->memory_types[block->kind]};
    if (!vulkan_ok(device, vk->vkAllocateMemory(device->handle, &memory, NULL, &block->memory), "allocate memory"))
        return false;
    if (block->kind == GPU_MEMORY_BITMAPS)
        return true;

    VkBufferCreateInfo buffer = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = block->size, .usage = buffer_usage};
    if (!vulkan_ok(device, vk->vkCreateBuffer(device->handle, &buffer, NULL, &block->buffer), "make a buffer") ||
        !vulkan_ok(device, vk->vkBindBufferMemory(device->handle, block->buffer, block->memory, 0), "bind a buffer"))
        return false;

    VkBufferDeviceAddressInfo address = {VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = block->buffer};
    block->address = vk->vkGetBufferDeviceAddress(device->handle, &address);
    return block->kind == GPU_MEMORY_DEVICE ||
           vulkan_ok(device,
                     vk->vkMapMemory(device->handle, block->memory, 0, VK_WHOLE_SIZE, 0, (void **)&block->mapped),
                     "map memory");
}

static memory_block *block_add(gpu *device, gpu_memory_kind kind, uint64_t size)
{
    if (size > device->largest_allocation) {
        gpu_fail(device, QL_ERROR_MEMORY, "%.0f MB are needed in one piece, and this device gives at most %.0f",
                 (double)size / (1 << 20), (double)device->largest_allocation / (1 << 20));
        return NULL;
    }

    memory_block *block = calloc(1, sizeof *block);
    if (!block || !ranges_give(&block->space, 0, size)) {
        free(block);
        gpu_fail(device, QL_ERROR_MEMORY, "out of memory");
        return NULL;
    }

    block->kind = kind;
    block->size = size;
    if (!block_allocate(device, block)) {
        block_destroy(device, block);
        return NULL;
    }
    block->next = device->blocks;
    device->blocks = block;
    return block;
}

bool gpu_buffer_create(gpu *device, gpu_memory_kind kind, uint64_t size, gpu_buffer *buffer)
{
    // A bitmap that is aligned to its own size, up to 2 MB, meets every driver's need.
    uint64_t alignment = BUFFER_ALIGNMENT;
    while (kind == GPU_MEMORY_BITMAPS && alignment * 2 <= size && alignment < (2U << 20U))
        alignment *= 2;
    size = align_up(MAX(size, 1), BUFFER_ALIGNMENT);

    *buffer = (gpu_buffer){0};
    uint64_t offset = 0;
    memory_block *block = device->blocks;
    while (block && (block->kind != kind || !ranges_take(&block->space, size, alignment, &offset)))
        block = block->next;

    if (!block) {
        block = block_add(device, kind, size > BLOCK_BYTES / 2 ? align_up(size, 1U << 16U) : BLOCK_BYTES);
        if (!block || !ranges_take(&block->space, size, alignment, &offset))
            return gpu_fail(device, QL_ERROR_MEMORY, "out of memory");
    }

    block->used += size;
    device->bytes_in_use += block->mapped ? 0 : size;
    gpu_buffer whole = {block, 0, block->size, block->address, block->mapped};
    *buffer = gpu_buffer_slice(&whole, offset, size);
    return true;
}

void memory_give(gpu *device, const gpu_buffer *buffer)
{
    memory_block *block = buffer->block;
    if (!block)
        return;

    ranges_give(&block->space, buffer->offset, buffer->size);
    block->used -= buffer->size;
    device->bytes_in_use -= block->mapped ? 0 : buffer->size;
    if (block->used > 0)
        return;

    // One empty block of each kind is kept, so that a steady frame allocates nothing.
    bool keep = block->size == BLOCK_BYTES;
    memory_block **link = NULL;
    for (memory_block **other = &device->blocks; *other; other = &(*other)->next) {
        if (*other == block)
            link = other;
        else if ((*other)->kind == block->kind && (*other)->used == 0)
            keep = false;
    }
    if (link && !keep) {
        *link = block->next;
        block_destroy(device, block);
    }
}

void memory_stop(gpu *device)
{
    while (device->blocks) {
        memory_block *block = device->blocks;
        device->blocks = block->next;
        block_destroy(device, block);
    }
}

uint64_t gpu_bytes_in_use(const gpu *device)
{
    return device->bytes_in_use;
}

void gpu_buffer_destroy(gpu *device, gpu_buffer *buffer)
{
    if (buffer->block)
        retire(device, (retired){.buffer = *buffer});
    *buffer = (gpu_buffer){0};
}

gpu_buffer gpu_buffer_slice(const gpu_buffer *buffer, uint64_t offset, uint64_t size)
{
    return (gpu_buffer){buffer->block, buffer->offset + offset, size, buffer->address + offset,
                        buffer->mapped ? buffer->mapped + offset : NULL};
}
