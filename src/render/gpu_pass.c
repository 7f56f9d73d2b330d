/* The pipeline, the render pass, and the way back for the pixels. */
#include "render/gpu.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    SpGpuImage colours[SP_MAX_SLOTS], depth_stencil; /* any may be null */
    uint32_t slot_count;
    VkSampleCountFlagBits samples;
} Attachments;

/* A job has one token on each line. Our own shaders have no operators longer than :: >> and ==. */
static const char *split_tokens(SpArena *arena, const char *text)
{
    SpBuf lines = {0};
    while (*(text += strspn(text, " \n"))) {
        size_t length = 1;
        if (isalnum((unsigned char)*text))
            while (isalnum((unsigned char)text[length]) ||
                   text[length] == (isdigit((unsigned char)*text) ? '.' : '_'))
                length++;
        else if (strchr(":>=", *text) && text[1] == *text)
            length++;
        sp_buf_printf(&lines, "%.*s\n", (int)length, text);
        text += length;
    }
    return sp_buf_finish(&lines, arena);
}

/* For our own shaders alone. */
static SpBuf compile(SpGpu *gpu, const char *source, SpStage stage)
{
    const char *text = split_tokens(gpu->arena, source);
    SpJob job = {
        .text = text,
        .text_size = strlen(text),
        .entry = "main",
        .stage = stage,
        .options = sp_default_options(),
        .artifacts = 1U << SP_ARTIFACT_SPIRV,
    };
    SpResult result = {0};
    sp_job_run(&job, &result);
    SP_EACH (message, result.messages)
        if (message->severity != SP_WARNING)
            sp_gpu_fail(gpu, "no %s stage could be made for it: %s", sp_stage_names[stage],
                        message->message);
    return result.artifacts[SP_ARTIFACT_SPIRV];
}

static VkPipelineShaderStageCreateInfo create_stage(SpGpu *gpu, VkShaderStageFlagBits stage,
                                                    SpBuf binary, const char *entry)
{
    VkShaderModuleCreateInfo code = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = binary.size,
                                     .pCode = (const uint32_t *)binary.data};
    VkPipelineShaderStageCreateInfo info = {.sType =
                                                VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                            .stage = stage,
                                            .pName = entry};
    SP_VK(gpu, CreateShaderModule, gpu->device, &code, NULL, &info.module);
    return info;
}

static VkPipeline create_pipeline(SpGpu *gpu, const SpDraw *draw, unsigned round,
                                  const Attachments *attachments, VkPipelineLayout layout,
                                  VkRenderPass pass)
{
    VkPipelineShaderStageCreateInfo stages[] = {
        create_stage(gpu, VK_SHADER_STAGE_VERTEX_BIT,
                     compile(gpu, draw->vertex_text, SP_STAGE_VERTEX), "main"),
        create_stage(gpu, VK_SHADER_STAGE_FRAGMENT_BIT, draw->modules[round], draw->entry),
    };
    VkSpecializationMapEntry entries[SP_MAX_AXES];
    for (uint32_t i = 0; i < draw->constant_count; i++)
        entries[i] = (VkSpecializationMapEntry){
            draw->constants[i].id,
            (uint32_t)((const char *)&draw->constants[i].value - (const char *)draw->constants),
            sizeof(int32_t)};
    VkSpecializationInfo constants = {draw->constant_count, entries, sizeof draw->constants,
                                      draw->constants};
    stages[1].pSpecializationInfo = draw->constant_count ? &constants : NULL;
    VkPipelineColorBlendAttachmentState unblended[SP_MAX_SLOTS];
    for (size_t slot = 0; slot < SP_MAX_SLOTS; slot++)
        unblended[slot] = (VkPipelineColorBlendAttachmentState){.colorWriteMask = 15};
    /* It counts, since a shader may export a reference value of its own. */
    VkStencilOpState marking = {.passOp = VK_STENCIL_OP_INCREMENT_AND_CLAMP,
                                .compareOp = VK_COMPARE_OP_ALWAYS,
                                .writeMask = 255};
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = SP_COUNT_OF(stages),
        .pStages = stages,
        .pVertexInputState =
            &(VkPipelineVertexInputStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO},
        .pInputAssemblyState =
            &(VkPipelineInputAssemblyStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
        .pViewportState =
            &(VkPipelineViewportStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                .viewportCount = 1,
                .pViewports = &(VkViewport){0, 0, (float)draw->size, (float)draw->size, 0, 1},
                .scissorCount = 1,
                .pScissors = &(VkRect2D){.extent = {draw->size, draw->size}}},
        .pRasterizationState =
            &(VkPipelineRasterizationStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                .cullMode = VK_CULL_MODE_BACK_BIT,
                .frontFace = VK_FRONT_FACE_CLOCKWISE,
                .lineWidth = 1},
        .pMultisampleState =
            &(VkPipelineMultisampleStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                .rasterizationSamples = attachments->samples},
        .pDepthStencilState =
            &(VkPipelineDepthStencilStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                .depthTestEnable = true,
                .depthWriteEnable = true,
                .depthCompareOp = VK_COMPARE_OP_ALWAYS,
                .stencilTestEnable = true,
                .front = marking,
                .back = marking},
        .pColorBlendState =
            &(VkPipelineColorBlendStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                .attachmentCount = attachments->slot_count,
                .pAttachments = unblended},
        .layout = layout,
        .renderPass = pass,
    };
    VkPipeline pipeline;
    SP_VK(gpu, CreateGraphicsPipelines, gpu->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline);
    return pipeline;
}

static VkRenderPass begin_pass(SpGpu *gpu, const Attachments *attachments, uint32_t size)
{
    VkAttachmentDescription descriptions[SP_MAX_SLOTS + 1];
    VkAttachmentReference references[SP_MAX_SLOTS + 1];
    VkImageView views[SP_MAX_SLOTS + 1];
    VkClearValue clears[SP_MAX_SLOTS + 1] = {0};
    uint32_t count = 0;
    for (size_t i = 0; i <= SP_MAX_SLOTS; i++) {
        SpGpuImage image = i < SP_MAX_SLOTS ? attachments->colours[i] : attachments->depth_stencil;
        references[i] = (VkAttachmentReference){image.image ? count : VK_ATTACHMENT_UNUSED,
                                                VK_IMAGE_LAYOUT_GENERAL};
        if (!image.image)
            continue;
        descriptions[count] = (VkAttachmentDescription){
            .format = image.format,
            .samples = image.samples,
            .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
            .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
            .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
            .stencilStoreOp = VK_ATTACHMENT_STORE_OP_STORE,
            .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
            .finalLayout = VK_IMAGE_LAYOUT_GENERAL,
        };
        if (i == SP_MAX_SLOTS)
            clears[count].depthStencil.depth = 1;
        views[count++] = image.view;
    }
    VkSubpassDescription subpass = {.colorAttachmentCount = attachments->slot_count,
                                    .pColorAttachments = references,
                                    .pDepthStencilAttachment = &references[SP_MAX_SLOTS]};
    VkRenderPassCreateInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                   .attachmentCount = count,
                                   .pAttachments = descriptions,
                                   .subpassCount = 1,
                                   .pSubpasses = &subpass};
    VkRenderPassBeginInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                  .renderArea.extent = {size, size},
                                  .clearValueCount = count,
                                  .pClearValues = clears};
    SP_VK(gpu, CreateRenderPass, gpu->device, &pass, NULL, &info.renderPass);
    VkFramebufferCreateInfo frame = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                     .renderPass = info.renderPass,
                                     .attachmentCount = count,
                                     .pAttachments = views,
                                     .width = size,
                                     .height = size,
                                     .layers = 1};
    SP_VK(gpu, CreateFramebuffer, gpu->device, &frame, NULL, &info.framebuffer);
    gpu->CmdBeginRenderPass(gpu->commands, &info, VK_SUBPASS_CONTENTS_INLINE);
    return info.renderPass;
}

static void record_pass(SpGpu *gpu, const SpDraw *draw, unsigned round,
                        const Attachments *attachments)
{
    VkPipelineLayout layout = sp_gpu_bind(gpu, draw, round);
    sp_gpu_barrier(gpu);
    VkRenderPass pass = begin_pass(gpu, attachments, draw->size);
    gpu->CmdBindPipeline(gpu->commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                         create_pipeline(gpu, draw, round, attachments, layout, pass));
    gpu->CmdDraw(gpu->commands, draw->vertex_count, 1, 0, 0);
    gpu->CmdEndRenderPass(gpu->commands);
    sp_gpu_barrier(gpu);
}

/* Nothing can be copied into such a texture, so it is drawn. */
SpGpuImage sp_gpu_multisampled(SpGpu *gpu, const SpBinding *binding, VkFormat format,
                               unsigned round)
{
    static const char *const types[] = {
        [SP_NUMBER_FLOAT] = "float4", [SP_NUMBER_UINT] = "uint4", [SP_NUMBER_SINT] = "int4"};
    SpBinding source = {.name = binding->name,
                        .kind = SP_SAMPLED_IMAGE,
                        .binding = sp_default_options().binding_shift[SP_REGISTER_T],
                        .count = 1,
                        .image = binding->image,
                        .number = binding->number,
                        .channel_count = 4,
                        .dimension = SpvDim2D};
    uint32_t width = source.image->width, height = source.image->height;
    SpDraw draw = {
        .size = width > height ? width : height,
        .vertex_text = "float4 main(uint i : SV_VertexID) : SV_Position\n"
                       "{ return float4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0, 1); }\n",
        .vertex_count = 3,
        .entry = "main",
        .bindings = &source,
        .binding_count = 1,
    };
    const char *text =
        sp_arena_printf(gpu->arena,
                        "Texture2D<%s> Source : register(t0);\n"
                        "%s main(float4 p : SV_Position) : SV_Target0\n"
                        "{ return Source.Load(int3(min(int2(p.xy), int2(%u, %u)), 0)); }\n",
                        types[source.number], types[source.number], width - 1, height - 1);
    draw.modules[round] = compile(gpu, text, SP_STAGE_PIXEL);
    Attachments attachments = {.slot_count = 1, .samples = VK_SAMPLE_COUNT_4_BIT};
    attachments.colours[0] =
        sp_gpu_attachment(gpu, format, draw.size, VK_IMAGE_ASPECT_COLOR_BIT, attachments.samples);
    if (attachments.colours[0].image)
        record_pass(gpu, &draw, round, &attachments);
    return attachments.colours[0];
}

static Attachments create_attachments(SpGpu *gpu, const SpDraw *draw)
{
    Attachments made = {.samples = VK_SAMPLE_COUNT_1_BIT};
    for (uint32_t slot = 0; slot < SP_MAX_SLOTS; slot++) {
        const SpFormat *format = draw->formats[slot];
        if (!format)
            continue;
        made.colours[slot] = sp_gpu_attachment(gpu, (VkFormat)format->vulkan, draw->size,
                                               VK_IMAGE_ASPECT_COLOR_BIT, made.samples);
        if (!made.colours[slot].image || slot >= gpu->properties.limits.maxColorAttachments)
            sp_gpu_fail(gpu, "%s cannot draw to %s in slot %u", gpu->properties.deviceName,
                        format->name, slot);
        made.slot_count = slot + 1;
    }
    /* Every device has one of the two. */
    static const VkFormat formats[] = {VK_FORMAT_D32_SFLOAT_S8_UINT, VK_FORMAT_D24_UNORM_S8_UINT};
    for (size_t i = 0; i < SP_COUNT_OF(formats) && !made.depth_stencil.image; i++)
        made.depth_stencil = sp_gpu_attachment(
            gpu, formats[i], draw->size, VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT,
            made.samples);
    return made;
}

/* The bytes are there once the commands have run. */
static const void *record_copy(SpGpu *gpu, SpGpuImage image, VkImageAspectFlags aspect,
                               uint32_t size, size_t pixel_size)
{
    SpGpuBuffer buffer =
        sp_gpu_buffer(gpu, pixel_size * size * size, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    VkBufferImageCopy copy = {.imageSubresource = {aspect, 0, 0, 1},
                              .imageExtent = {size, size, 1}};
    gpu->CmdCopyImageToBuffer(gpu->commands, image.image, VK_IMAGE_LAYOUT_GENERAL, buffer.buffer, 1,
                              &copy);
    return buffer.bytes;
}

void sp_gpu_draw(SpGpu *gpu, const SpDraw *draw, unsigned round, const SpPixels *pixels)
{
    SP_VK(gpu, BeginCommandBuffer, gpu->commands,
          &(VkCommandBufferBeginInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO});
    Attachments attachments = create_attachments(gpu, draw);
    record_pass(gpu, draw, round, &attachments);
    const void *colours[SP_MAX_SLOTS] = {0};
    for (size_t slot = 0; slot < SP_MAX_SLOTS; slot++)
        if (draw->formats[slot])
            colours[slot] = record_copy(gpu, attachments.colours[slot], VK_IMAGE_ASPECT_COLOR_BIT,
                                        draw->size, sp_format_size(draw->formats[slot]));
    SpGpuImage both = attachments.depth_stencil;
    const SpChannel *depth = record_copy(gpu, both, VK_IMAGE_ASPECT_DEPTH_BIT, draw->size, 4);
    const void *stencil = record_copy(gpu, both, VK_IMAGE_ASPECT_STENCIL_BIT, draw->size, 1);
    sp_gpu_barrier(gpu);
    SP_VK(gpu, EndCommandBuffer, gpu->commands);
    VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                           .commandBufferCount = 1,
                           .pCommandBuffers = &gpu->commands};
    SP_VK(gpu, QueueSubmit, gpu->queue, 1, &submit, VK_NULL_HANDLE);
    SP_VK(gpu, QueueWaitIdle, gpu->queue);

    size_t count = (size_t)draw->size * draw->size;
    for (size_t slot = 0; slot < SP_MAX_SLOTS; slot++)
        if (colours[slot])
            memcpy(pixels->colours[slot], colours[slot],
                   count * sp_format_size(draw->formats[slot]));
    memcpy(pixels->stencil, stencil, count);
    for (size_t i = 0; i < count; i++)
        pixels->depth[i] = both.format == VK_FORMAT_D32_SFLOAT_S8_UINT
                               ? depth[i].real
                               : (float)(depth[i].natural & 0xFFFFFF) / 0xFFFFFF;
}
