// The one descriptor set and pipeline layout, with their slots and samplers.
#include "gpu/bindless_shared.h"
#include "gpu/internal.h"

static bool create_set(gpu *device)
{
    const VkShaderStageFlags stages = VK_SHADER_STAGE_ALL;
    VkDescriptorSetLayoutBinding bindings[] = {
        {BINDING_TEXTURES, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, SLOT_COUNT, stages, NULL},
        {BINDING_IMAGES, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, SLOT_COUNT, stages, NULL},
        {BINDING_SAMPLERS, VK_DESCRIPTOR_TYPE_SAMPLER, SAMPLER_COUNT, stages, NULL},
    };
    VkDescriptorBindingFlags flags[COUNT_OF(bindings)];
    VkDescriptorPoolSize sizes[COUNT_OF(bindings)];
    for (size_t i = 0; i < COUNT_OF(bindings); i++) {
        flags[i] = VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT | VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT |
                   VK_DESCRIPTOR_BINDING_UPDATE_UNUSED_WHILE_PENDING_BIT;
        sizes[i] = (VkDescriptorPoolSize){bindings[i].descriptorType, bindings[i].descriptorCount};
    }

    VkDescriptorSetLayoutBindingFlagsCreateInfo binding_flags = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO, .bindingCount = COUNT_OF(flags),
        .pBindingFlags = flags};
    VkDescriptorSetLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                              .pNext = &binding_flags,
                                              .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT,
                                              .bindingCount = COUNT_OF(bindings), .pBindings = bindings};
    VkDescriptorPoolCreateInfo pool = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .flags = VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT, .maxSets = 1,
                                       .poolSizeCount = COUNT_OF(sizes), .pPoolSizes = sizes};
    const struct VolkDeviceTable *vk = &device->vk;
    const char *action = "make the descriptor set";
    if (!vulkan_ok(device, vk->vkCreateDescriptorSetLayout(device->handle, &layout, NULL, &device->set_layout),
                   action) ||
        !vulkan_ok(device, vk->vkCreateDescriptorPool(device->handle, &pool, NULL, &device->descriptor_pool), action))
        return false;

    VkDescriptorSetAllocateInfo set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                       .descriptorPool = device->descriptor_pool, .descriptorSetCount = 1,
                                       .pSetLayouts = &device->set_layout};
    VkPushConstantRange parameters = {stages, 0, GPU_PARAMETER_BYTES};
    VkPipelineLayoutCreateInfo pipeline = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1,
                                           .pSetLayouts = &device->set_layout, .pushConstantRangeCount = 1,
                                           .pPushConstantRanges = &parameters};
    return vulkan_ok(device, vk->vkAllocateDescriptorSets(device->handle, &set, &device->set), action) &&
           vulkan_ok(device, vk->vkCreatePipelineLayout(device->handle, &pipeline, NULL, &device->pipeline_layout),
                     action);
}

bool bindless_start(gpu *device)
{
    // Slot 0 is never given out, so that 0 can stand for no texture.
    if (!ranges_give(&device->slots, 1, SLOT_COUNT - 1))
        return gpu_fail(device, QL_ERROR_MEMORY, "out of memory");
    if (!create_set(device))
        return false;

    const gpu_sampler_desc standing[] = {
        [SAMPLER_CLAMP] = {GPU_WRAP_CLAMP, GPU_WRAP_CLAMP, .no_mips = false},
        [SAMPLER_NEAREST] = {GPU_WRAP_REPEAT, GPU_WRAP_REPEAT, .magnify_nearest = true, .minify_nearest = true,
                             .mip_nearest = true},
        [SAMPLER_PANORAMA] = {GPU_WRAP_REPEAT, GPU_WRAP_CLAMP, .no_mips = false},
        [SAMPLER_REPEAT] = {GPU_WRAP_REPEAT, GPU_WRAP_REPEAT, .no_mips = false},
    };
    for (size_t i = 0; i < COUNT_OF(standing); i++)
        gpu_sampler(device, &standing[i]);
    return device->sampler_count == COUNT_OF(standing);
}

void bindless_stop(gpu *device)
{
    for (uint32_t i = 0; i < device->sampler_count; i++)
        device->vk.vkDestroySampler(device->handle, device->samplers[i], NULL);
    device->vk.vkDestroyPipelineLayout(device->handle, device->pipeline_layout, NULL);
    device->vk.vkDestroyDescriptorPool(device->handle, device->descriptor_pool, NULL);
    device->vk.vkDestroyDescriptorSetLayout(device->handle, device->set_layout, NULL);
    ranges_free(&device->slots);
}

static void write_descriptor(gpu *device, uint32_t binding, uint32_t slot, VkDescriptorImageInfo contents)
{
    VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = device->set,
                                  .dstBinding = binding,
                                  .dstArrayElement = slot,
                                  .descriptorCount = 1,
                                  .descriptorType = binding == BINDING_TEXTURES ? VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE
                                                    : binding == BINDING_IMAGES ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE
                                                                                : VK_DESCRIPTOR_TYPE_SAMPLER,
                                  .pImageInfo = &contents};
    device->vk.vkUpdateDescriptorSets(device->handle, 1, &write, 0, NULL);
}

bool gpu_slots_reserve(gpu *device, uint32_t count, uint32_t *first)
{
    uint64_t start;
    if (!ranges_take(&device->slots, count, 1, &start))
        return gpu_fail(device, QL_ERROR_LIMIT, "more than %d textures and images at once", SLOT_COUNT);
    *first = (uint32_t)start;
    return true;
}

void gpu_slots_point(gpu *device, uint32_t first, const gpu_bitmap *bitmap)
{
    VkImageLayout layout =
        bitmap->desc.kind == GPU_BITMAP_TEXTURE ? VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL : VK_IMAGE_LAYOUT_GENERAL;
    write_descriptor(device, BINDING_TEXTURES, first, (VkDescriptorImageInfo){0, bitmap->whole, layout});
    for (uint32_t mip = 0; mip < GPU_MAX_MIPS && bitmap->mips[mip]; mip++)
        write_descriptor(device, BINDING_IMAGES, first + mip,
                         (VkDescriptorImageInfo){0, bitmap->mips[mip], VK_IMAGE_LAYOUT_GENERAL});
}

uint32_t gpu_sampler(gpu *device, const gpu_sampler_desc *desc)
{
    uint32_t key = desc->wrap_u | desc->wrap_v << 2U | desc->magnify_nearest << 4U | desc->minify_nearest << 5U |
                   desc->mip_nearest << 6U | desc->no_mips << 7U | desc->anisotropic << 8U;
    for (uint32_t i = 0; i < device->sampler_count; i++)
        if (device->sampler_keys[i] == key)
            return i;

    const VkSamplerAddressMode modes[] = {[GPU_WRAP_REPEAT] = VK_SAMPLER_ADDRESS_MODE_REPEAT,
                                          [GPU_WRAP_CLAMP] = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                          [GPU_WRAP_MIRROR] = VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT};
    VkSamplerCreateInfo info = {
        VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = desc->magnify_nearest ? VK_FILTER_NEAREST : VK_FILTER_LINEAR,
        .minFilter = desc->minify_nearest ? VK_FILTER_NEAREST : VK_FILTER_LINEAR,
        .mipmapMode =
            desc->mip_nearest || desc->no_mips ? VK_SAMPLER_MIPMAP_MODE_NEAREST : VK_SAMPLER_MIPMAP_MODE_LINEAR,
        .addressModeU = modes[desc->wrap_u],
        .addressModeV = modes[desc->wrap_v],
        .addressModeW = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        .anisotropyEnable = desc->anisotropic,
        .maxAnisotropy = MIN(16, device->properties.limits.maxSamplerAnisotropy),
        .maxLod = desc->no_mips ? 0.25f : VK_LOD_CLAMP_NONE, // Above 0, so that the minifying filter is still chosen.
    };
    uint32_t index = device->sampler_count;
    if (!vulkan_ok(device, device->vk.vkCreateSampler(device->handle, &info, NULL, &device->samplers[index]),
                   "make a sampler"))
        return SAMPLER_CLAMP;

    device->sampler_keys[device->sampler_count++] = key;
    write_descriptor(device, BINDING_SAMPLERS, index, (VkDescriptorImageInfo){.sampler = device->samplers[index]});
    return index;
}
