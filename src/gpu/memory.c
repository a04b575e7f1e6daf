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

static void block_destroy(const gpu *device, memory_block *block)
{
    device->vk.vkDestroyBuffer(device->handle, block->buffer, NULL);
    device->vk.vkFreeMemory(device->handle, block->memory, NULL);
    ranges_free(&block->space);
    memory_free(block);
}

static VkResult block_allocate(const gpu *device, memory_block *block)
{
    const struct VolkDeviceTable *vk = &device->vk;
    VkMemoryAllocateFlagsInfo flags = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                       .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo memory = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .pNext = &flags,
                                   .allocationSize = block->size, .memoryTypeIndex = device->memory_types[block->kind]};
    VkResult result = vk->vkAllocateMemory(device->handle, &memory, NULL, &block->memory);
    if (result != VK_SUCCESS || block->kind == GPU_MEMORY_BITMAPS)
        return result;

    VkBufferCreateInfo buffer = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = block->size, .usage = buffer_usage};
    result = vk->vkCreateBuffer(device->handle, &buffer, NULL, &block->buffer);
    if (result == VK_SUCCESS)
        result = vk->vkBindBufferMemory(device->handle, block->buffer, block->memory, 0);
    if (result != VK_SUCCESS)
        return result;

    VkBufferDeviceAddressInfo address = {VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = block->buffer};
    block->address = vk->vkGetBufferDeviceAddress(device->handle, &address);
    if (block->kind == GPU_MEMORY_DEVICE)
        return VK_SUCCESS;
    return vk->vkMapMemory(device->handle, block->memory, 0, VK_WHOLE_SIZE, 0, (void **)&block->mapped);
}

// Puts a new block at the head of a list. Any thread may call it.
static VkResult block_create(const gpu *device, gpu_memory_kind kind, uint64_t size, memory_block **list)
{
    memory_block *block = memory_zeroed(1, sizeof *block);
    if (!block)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    *block = (memory_block){.next = *list, .kind = kind, .size = size};
    VkResult result = ranges_give(&block->space, 0, size) ? block_allocate(device, block) : VK_ERROR_OUT_OF_HOST_MEMORY;
    if (result == VK_SUCCESS)
        *list = block;
    else
        block_destroy(device, block);
    return result;
}

static bool take_spare_block(gpu *device, gpu_memory_kind kind, uint64_t size)
{
    memory_block **link = &device->shipment->spare_blocks;
    while (*link && ((*link)->kind != kind || (*link)->size != size))
        link = &(*link)->next;

    memory_block *block = *link;
    if (block) {
        *link = block->next;
        block->next = device->blocks;
        device->blocks = block;
    }
    return block != NULL;
}

static memory_block *block_add(gpu *device, gpu_memory_kind kind, uint64_t size)
{
    if (size > device->largest_allocation) {
        gpu_fail(device, QL_ERROR_MEMORY, "%.0f MB are needed in one piece, and this device gives at most %.0f",
                 (double)size / (1 << 20), (double)device->largest_allocation / (1 << 20));
        return NULL;
    }

    bool added = (device->shipment && take_spare_block(device, kind, size)) ||
                 vulkan_ok(device, block_create(device, kind, size, &device->blocks), "allocate memory");
    return added ? device->blocks : NULL;
}

// A bitmap that is aligned to its own size, up to 2 MB, meets every driver's need.
static uint64_t alignment_for(gpu_memory_kind kind, uint64_t size)
{
    uint64_t alignment = BUFFER_ALIGNMENT;
    while (kind == GPU_MEMORY_BITMAPS && alignment * 2 <= size && alignment < (2U << 20U))
        alignment *= 2;
    return alignment;
}

// What is large has a block to itself.
static uint64_t block_bytes_for(uint64_t size)
{
    return size > BLOCK_BYTES / 2 ? align_up(size, 1U << 16U) : BLOCK_BYTES;
}

bool gpu_buffer_create(gpu *device, gpu_memory_kind kind, uint64_t size, gpu_buffer *buffer)
{
    uint64_t alignment = alignment_for(kind, size);
    size = align_up(MAX(size, 1), BUFFER_ALIGNMENT);

    *buffer = (gpu_buffer){0};
    uint64_t offset = 0;
    memory_block *block = device->blocks;
    while (block && (block->kind != kind || !ranges_take(&block->space, size, alignment, &offset)))
        block = block->next;

    if (!block) {
        block = block_add(device, kind, block_bytes_for(size));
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
    if (block->used > 0 || block->is_set_aside)
        return;

    // One empty block of each kind is kept, so that a steady frame allocates nothing.
    bool keep = block->size == BLOCK_BYTES;
    memory_block **link = NULL;
    for (memory_block **other = &device->blocks; *other; other = &(*other)->next) {
        if (*other == block)
            link = other;
        else if ((*other)->kind == block->kind && (*other)->used == 0 && !(*other)->is_set_aside)
            keep = false;
    }
    if (link && !keep) {
        *link = block->next;
        block_destroy(device, block);
    }
}

static void destroy_blocks(const gpu *device, memory_block **list)
{
    while (*list) {
        memory_block *block = *list;
        *list = block->next;
        block_destroy(device, block);
    }
}

void memory_stop(gpu *device)
{
    destroy_blocks(device, &device->blocks);
}

void gpu_set_room_aside(gpu *device)
{
    const uint64_t share_of_memory = 48;
    const uint64_t most_mb = 192;
    if (device->has_set_room_aside || device->info.kind != QL_DEVICE_DISCRETE)
        return;

    device->has_set_room_aside = true;
    const gpu_memory_kind kinds[] = {GPU_MEMORY_DEVICE, GPU_MEMORY_BITMAPS};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        memory_block **last = &device->blocks;
        while (*last)
            last = &(*last)->next;
        if (block_create(device, kinds[i], MIN(device->info.memory_mb / share_of_memory, most_mb) << 20U, last) ==
            VK_SUCCESS)
            (*last)->is_set_aside = true;
    }
}

// Much of the room in small blocks is in scraps.
void gpu_shipment_begin(const gpu *device, gpu_shipment *shipment)
{
    for (const memory_block *block = device->blocks; block; block = block->next)
        shipment->spare_room[block->kind] +=
            (block->size - block->used) / 8 * (block->is_set_aside || block->used == 0 ? 7 : 2);
}

void gpu_shipment_expect(const gpu *device, gpu_shipment *shipment, gpu_memory_kind kind, uint64_t size)
{
    uint64_t block_bytes = block_bytes_for(size);
    uint64_t *room = &shipment->spare_room[kind];
    size = align_up(size, alignment_for(kind, size));
    if (size <= *room)
        *room -= size;
    else if (block_bytes <= device->largest_allocation &&
             block_create(device, kind, block_bytes, &shipment->spare_blocks) == VK_SUCCESS)
        *room = MAX(*room, block_bytes - MIN(size, block_bytes));
}

void gpu_shipment_free(const gpu *device, gpu_shipment *shipment)
{
    destroy_blocks(device, &shipment->spare_blocks);
    ARRAY_FREE(shipment->parcels);
    *shipment = (gpu_shipment){0};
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

bool gpu_buffer_reserve(gpu *device, uint64_t size, gpu_buffer *buffer)
{
    if (buffer->size >= size)
        return true;

    gpu_buffer_destroy(device, buffer);
    return gpu_buffer_create(device, GPU_MEMORY_DEVICE, size + size / 2, buffer);
}

gpu_buffer gpu_buffer_slice(const gpu_buffer *buffer, uint64_t offset, uint64_t size)
{
    return (gpu_buffer){buffer->block, buffer->offset + offset, size, buffer->address + offset,
                        buffer->mapped ? buffer->mapped + offset : NULL};
}
