// Pipelines, made on worker threads and cached on disk.
#include "gpu/internal.h"

static VkResult create_stage(gpu *device, const gpu_shader *shader, VkShaderStageFlagBits kind,
                             const VkSpecializationInfo *variant, VkPipelineShaderStageCreateInfo *stage)
{
    *stage = (VkPipelineShaderStageCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = kind,
                                               .pName = "main", .pSpecializationInfo = variant};
    VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = shader->size,
                                     .pCode = shader->code};
    return device->vk.vkCreateShaderModule(device->handle, &info, NULL, &stage->module);
}

static VkResult create_compute(gpu_pipeline *pipeline, const VkPipelineShaderStageCreateInfo *stage)
{
    gpu *device = pipeline->device;
    VkComputePipelineCreateInfo info = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = *stage,
                                        .layout = device->pipeline_layout};
    return device->vk.vkCreateComputePipelines(device->handle, device->pipeline_cache, 1, &info, NULL,
                                               &pipeline->handle);
}

static VkResult create_graphics(gpu_pipeline *pipeline, const VkPipelineShaderStageCreateInfo *stages)
{
    gpu *device = pipeline->device;
    bool paints = pipeline->desc.paints;
    VkFormat color_format = paints ? VK_FORMAT_R8G8B8A8_UNORM : VK_FORMAT_R32_UINT;
    VkPipelineRenderingCreateInfo attachments = {
        VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, .colorAttachmentCount = pipeline->desc.writes_id || paints,
        .pColorAttachmentFormats = &color_format,
        .depthAttachmentFormat = paints ? VK_FORMAT_UNDEFINED : VK_FORMAT_D32_SFLOAT};
    VkPipelineVertexInputStateCreateInfo input = {VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                                                  .flags = 0};
    VkPipelineInputAssemblyStateCreateInfo assembly = {VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                                                       .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    VkPipelineViewportStateCreateInfo viewport = {VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                                                  .viewportCount = 1, .scissorCount = 1};
    VkPipelineRasterizationStateCreateInfo raster = {VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                                                     .lineWidth = 1};
    VkPipelineMultisampleStateCreateInfo samples = {VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                    .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    VkPipelineDepthStencilStateCreateInfo depth = {VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                                                   .depthTestEnable = !paints, .depthWriteEnable = !paints,
                                                   .depthCompareOp = VK_COMPARE_OP_GREATER};
    VkPipelineColorBlendAttachmentState id_write = {.colorWriteMask = VK_COLOR_COMPONENT_R_BIT};
    VkPipelineColorBlendAttachmentState lay_over = {
        .blendEnable = VK_TRUE,
        .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
        .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT};
    VkPipelineColorBlendStateCreateInfo blend = {VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                 .attachmentCount = attachments.colorAttachmentCount,
                                                 .pAttachments = paints ? &lay_over : &id_write};
    VkDynamicState dynamic_states[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    VkPipelineDynamicStateCreateInfo dynamic = {VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                .dynamicStateCount = COUNT_OF(dynamic_states),
                                                .pDynamicStates = dynamic_states};

    VkGraphicsPipelineCreateInfo info = {VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                         .pNext = &attachments,
                                         .stageCount = pipeline->desc.fragment ? 2 : 1,
                                         .pStages = stages,
                                         .pVertexInputState = &input,
                                         .pInputAssemblyState = &assembly,
                                         .pViewportState = &viewport,
                                         .pRasterizationState = &raster,
                                         .pMultisampleState = &samples,
                                         .pDepthStencilState = &depth,
                                         .pColorBlendState = &blend,
                                         .pDynamicState = &dynamic,
                                         .layout = device->pipeline_layout};
    return device->vk.vkCreateGraphicsPipelines(device->handle, device->pipeline_cache, 1, &info, NULL,
                                                &pipeline->handle);
}

// Runs on a worker, so it touches nothing of the device's but its handles.
static void compile(void *context, uint32_t index)
{
    (void)index;
    gpu_pipeline *pipeline = context;
    gpu *device = pipeline->device;
    const gpu_pipeline_desc *desc = &pipeline->desc;
    const uint32_t constants[] = {desc->variant & ~GPU_VARIANT_SWITCHES, device->info.kind == QL_DEVICE_CPU,
                                  (desc->variant & GPU_VARIANT_SWITCH(0)) != 0,
                                  (desc->variant & GPU_VARIANT_SWITCH(1)) != 0}; // As in prelude.glsl.
    VkSpecializationMapEntry entries[COUNT_OF(constants)];
    for (uint32_t i = 0; i < COUNT_OF(entries); i++)
        entries[i] = (VkSpecializationMapEntry){i, i * (uint32_t)sizeof(uint32_t), sizeof(uint32_t)};
    VkSpecializationInfo variant = {COUNT_OF(entries), entries, sizeof constants, constants};

    VkPipelineShaderStageCreateInfo stages[2] = {0};
    VkShaderStageFlagBits first_stage = desc->draws ? VK_SHADER_STAGE_VERTEX_BIT : VK_SHADER_STAGE_COMPUTE_BIT;
    VkResult result = create_stage(device, desc->shader, first_stage, &variant, &stages[0]);
    if (result == VK_SUCCESS && desc->fragment)
        result = create_stage(device, desc->fragment, VK_SHADER_STAGE_FRAGMENT_BIT, &variant, &stages[1]);
    if (result == VK_SUCCESS)
        result = desc->draws ? create_graphics(pipeline, stages) : create_compute(pipeline, stages);

    for (size_t i = 0; i < COUNT_OF(stages); i++)
        device->vk.vkDestroyShaderModule(device->handle, stages[i].module, NULL);
    pipeline->result = result;
}

static gpu_pipeline **bucket_of(gpu *device, const gpu_shader *shader)
{
    return &device->pipelines[(uintptr_t)shader % PIPELINE_BUCKETS];
}

gpu_pipeline *gpu_pipeline_request(gpu *device, const gpu_pipeline_desc *desc)
{
    gpu_pipeline **bucket = bucket_of(device, desc->shader);
    for (gpu_pipeline *known = *bucket; known; known = known->next)
        if (known->desc.shader == desc->shader && known->desc.variant == desc->variant &&
            known->desc.fragment == desc->fragment && known->desc.writes_id == desc->writes_id)
            return known;

    gpu_pipeline *pipeline = memory_allocate(sizeof *pipeline);
    if (!pipeline) {
        gpu_fail(device, QL_ERROR_MEMORY, "out of memory");
        return NULL;
    }

    *pipeline = (gpu_pipeline){.next = *bucket,
                               .device = device,
                               .desc = *desc,
                               .compilation = {.function = compile, .context = pipeline, .count = 1}};
    *bucket = pipeline;
    jobs_start(device->desc.workers, &pipeline->compilation);
    return pipeline;
}

bool gpu_pipeline_is_ready(gpu *device, gpu_pipeline *pipeline)
{
    if (!pipeline->known_ready)
        pipeline->known_ready = jobs_done(device->desc.workers, &pipeline->compilation);
    return pipeline->known_ready;
}

bool gpu_pipeline_wait(gpu *device, gpu_pipeline *pipeline)
{
    if (!pipeline->known_ready)
        jobs_wait(device->desc.workers, &pipeline->compilation);
    pipeline->known_ready = true;
    if (pipeline->result != VK_SUCCESS) // The memory that it lacked may be there now.
        compile(pipeline, 0);
    return vulkan_ok(device, pipeline->result, "compile a shader");
}

bool gpu_pipelines_forget(gpu *device, const gpu_shader *shader, bool waits)
{
    for (gpu_pipeline **link = bucket_of(device, shader); *link;) {
        gpu_pipeline *pipeline = *link;
        if (pipeline->desc.shader != shader) {
            link = &pipeline->next;
            continue;
        }
        if (!waits && !gpu_pipeline_is_ready(device, pipeline))
            return false;

        jobs_wait(device->desc.workers, &pipeline->compilation);
        retire(device, (retired){.pipeline = pipeline->handle});
        *link = pipeline->next;
        memory_free(pipeline);
    }
    return true;
}

bool pipelines_start(gpu *device)
{
    byte_buffer saved;
    cache_read(device->desc.store, "pipelines", gpu_identity(device), &saved);
    device->pipeline_cache_loaded_size = saved.size;

    VkPipelineCacheCreateInfo info = {VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO, .initialDataSize = saved.size,
                                      .pInitialData = saved.data};
    VkResult result = device->vk.vkCreatePipelineCache(device->handle, &info, NULL, &device->pipeline_cache);
    memory_free(saved.data);
    return vulkan_ok(device, result, "make the pipeline cache");
}

static void save_cache(gpu *device)
{
    size_t size = 0;
    if (device->vk.vkGetPipelineCacheData(device->handle, device->pipeline_cache, &size, NULL) != VK_SUCCESS ||
        size == device->pipeline_cache_loaded_size)
        return;

    // Drivers never evict, so a cache that many versions have filled is started again.
    const size_t largest_bytes = 64U << 20U;
    void *data = memory_allocate(size);
    if (data && device->vk.vkGetPipelineCacheData(device->handle, device->pipeline_cache, &size, data) == VK_SUCCESS)
        cache_write(device->desc.store, "pipelines", gpu_identity(device), data, size > largest_bytes ? 0 : size);
    memory_free(data);
}

void pipelines_stop(gpu *device)
{
    for (gpu_pipeline **bucket = device->pipelines; bucket < device->pipelines + PIPELINE_BUCKETS; bucket++) {
        while (*bucket) {
            gpu_pipeline *pipeline = *bucket;
            *bucket = pipeline->next;
            jobs_wait(device->desc.workers, &pipeline->compilation);
            device->vk.vkDestroyPipeline(device->handle, pipeline->handle, NULL);
            memory_free(pipeline);
        }
    }
    if (device->pipeline_cache && !device->lost)
        save_cache(device);
    device->vk.vkDestroyPipelineCache(device->handle, device->pipeline_cache, NULL);
}
