// What the files of src/gpu share.
#pragma once

#include "base/maths.h"
#include "base/ranges.h"
#include "gpu/gpu.h"

#include <volk.h>

enum {
    SLOT_COUNT = 32768,
    SAMPLER_COUNT = 512, // More than there are gpu_sampler_desc values.
};

typedef struct memory_block {
    struct memory_block *next;
    gpu_memory_kind kind;
    VkDeviceMemory memory;
    VkBuffer buffer; // Spans the block, unless it is for bitmaps.
    gpu_address address;
    uint8_t *mapped;
    uint64_t size, used;
    bool is_set_aside; // It is used last, and never freed.
    ranges space;
} memory_block;

struct gpu_bitmap {
    gpu_bitmap_desc desc;
    VkComponentMapping swizzle;
    VkImage image;
    VkImageView whole, mips[GPU_MAX_MIPS];
    gpu_buffer memory; // Empty if it was placed.
    uint32_t slot, slot_count;
};

enum {
    PIPELINE_BUCKETS = 251
};

struct gpu_pipeline {
    gpu_pipeline *next;
    gpu *device;
    gpu_pipeline_desc desc;
    task compilation;
    bool known_ready;
    VkResult result;
    VkPipeline handle;
};

// Something destroyed that the GPU may still be using.
typedef struct retired {
    uint64_t ticket;
    gpu_buffer buffer;
    gpu_bitmap *bitmap;
    VkCommandBuffer commands;
    VkPipeline pipeline;
} retired;

typedef struct vulkan_instance {
    VkInstance handle;
    VkDebugUtilsMessengerEXT messenger;
    bool has_debug_utils;
    bool is_borrowed; // The host owns it, and the device.
} vulkan_instance;

typedef struct device_features {
    VkPhysicalDeviceFeatures2 core;
    VkPhysicalDeviceVulkan12Features v12;
    VkPhysicalDeviceVulkan13Features v13;
} device_features;

struct gpu {
    gpu_desc desc;
    ql_error error;
    bool lost;
    bool takes_labels;
    bool has_set_room_aside;
    ql_device_info info;

    vulkan_instance instance;
    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties properties;
    VkDevice handle;
    struct VolkDeviceTable vk;
    VkQueue queue;
    uint32_t queue_family, queue_index;
    bool has_block_formats;

    uint32_t memory_types[GPU_MEMORY_KINDS];
    uint64_t largest_allocation;
    memory_block *blocks;
    gpu_shipment *shipment; // The one that is open, if any.
    uint64_t bytes_in_use;

    VkDescriptorSetLayout set_layout;
    VkDescriptorPool descriptor_pool;
    VkDescriptorSet set;
    VkPipelineLayout pipeline_layout;
    ranges slots;
    VkSampler samplers[SAMPLER_COUNT];
    uint32_t sampler_keys[SAMPLER_COUNT];
    uint32_t sampler_count;

    VkPipelineCache pipeline_cache;
    size_t pipeline_cache_loaded_size;
    gpu_pipeline *pipelines[PIPELINE_BUCKETS]; // Lists, by their shaders' addresses.

    VkCommandPool command_pool;
    VkSemaphore timeline;
    uint64_t submitted; // The last ticket given.
    VkCommandBuffer frame_commands[GPU_FRAMES_IN_FLIGHT];
    VkQueryPool timestamps[GPU_FRAMES_IN_FLIGHT];
    uint32_t frame_slot;
    VkCommandBuffer commands; // The frame's.
    bool graphics_set_bound;
    VkCommandBuffer upload_commands; // NULL until something is uploaded.
    ARRAY(gpu_buffer) staging;       // What those commands read.
    uint64_t staging_used;           // Of the last chunk.
    uint64_t staged_bytes;
    ARRAY(retired) retired;

    struct swapchain *window; // NULL if there is none.
    gpu_bitmap *srgb_copy;    // Of a picture, for a target that takes linear values.
};

// Keeps the error if `result` is one. `action` completes "could not ...".
bool vulkan_ok(gpu *device, VkResult result, const char *action);

// Keeps the error unless there is an earlier one. Returns false.
PRINTF_LIKE(3) bool gpu_fail(gpu *device, ql_status status, const char *format, ...);

// instance.c
bool instance_create(vulkan_instance *instance, const gpu_desc *desc, ql_error *error);
void instance_destroy(vulkan_instance *instance);

// choice.c
bool device_choose(gpu *device, ql_error *error);
void features_require(device_features *features);

// swapchain.c
bool window_open(gpu *device);
bool window_suits(const gpu *device, VkPhysicalDevice physical, uint32_t queue_family);
void window_close_swapchain(gpu *device);
void window_close(gpu *device);

// pictures.c
typedef enum target_encoding {
    ENCODING_UNKNOWN,
    ENCODING_LINEAR,   // What is written is taken for linear light.
    ENCODING_AS_SHOWN, // sRGB values are stored as they are, which is cheaper.
} target_encoding;
target_encoding encoding_of(VkFormat format);

// The API passes handles as 64-bit numbers.
#define HANDLE_FROM(type, number) \
    (((union {                    \
         uint64_t bits;           \
         type handle;             \
     }){number})                  \
         .handle)

// memory.c
bool memory_start(gpu *device);
void memory_give(gpu *device, const gpu_buffer *buffer);
void memory_stop(gpu *device);

// bindless.c
bool bindless_start(gpu *device);
void bindless_stop(gpu *device);

// bitmap.c
void bitmap_free(gpu *device, gpu_bitmap *bitmap);
VkImageSubresourceRange bitmap_range(const gpu_bitmap *bitmap);

// pipeline.c
bool pipelines_start(gpu *device);
void pipelines_stop(gpu *device);

// submit.c
bool submission_start(gpu *device);
void submission_stop(gpu *device);
void retire(gpu *device, retired item);

// The command buffer that runs before the next frame. NULL on failure.
VkCommandBuffer upload_commands(gpu *device);

// Submits those commands now. Either semaphore may be null. Returns a ticket, or 0 on failure.
uint64_t submit_uploads(gpu *device, VkSemaphoreSubmitInfo wait, VkSemaphoreSubmitInfo signal);

// Copies data to where upload_commands can read it.
bool stage(gpu *device, const void *data, uint64_t size, gpu_buffer *staged);

// commands.c
void record_memory_barrier(gpu *device, VkCommandBuffer commands);
void record_layout_change(gpu *device, VkCommandBuffer commands, const gpu_bitmap *bitmap, VkImageLayout from,
                          VkImageLayout to);
void record_mip_change(gpu *device, VkCommandBuffer commands, VkImage image, uint32_t mip, VkImageLayout from,
                       VkImageLayout to);
void record_read_bitmap(gpu *device, VkCommandBuffer commands, const gpu_bitmap *from, const gpu_buffer *to);
