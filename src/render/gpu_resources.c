/* Buffers, images, samplers, and the descriptor sets that hold them. */
#include "render/gpu.h"

#include <string.h>

static VkDeviceMemory allocate(SpGpu *gpu, VkMemoryRequirements needs, VkMemoryPropertyFlags flags)
{
    VkPhysicalDeviceMemoryProperties memories;
    gpu->GetPhysicalDeviceMemoryProperties(gpu->physical, &memories);
    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 .allocationSize = needs.size};
    /* The specification promises that there is one. */
    while (!(needs.memoryTypeBits >> info.memoryTypeIndex & 1) ||
           (memories.memoryTypes[info.memoryTypeIndex].propertyFlags & flags) != flags)
        info.memoryTypeIndex++;
    VkDeviceMemory memory;
    SP_VK(gpu, AllocateMemory, gpu->device, &info, NULL, &memory);
    return memory;
}

SpGpuBuffer sp_gpu_buffer(SpGpu *gpu, size_t size, VkBufferUsageFlags usage)
{
    SpGpuBuffer made;
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
    SP_VK(gpu, CreateBuffer, gpu->device, &info, NULL, &made.buffer);
    VkMemoryRequirements needs;
    gpu->GetBufferMemoryRequirements(gpu->device, made.buffer, &needs);
    VkDeviceMemory memory = allocate(
        gpu, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    SP_VK(gpu, BindBufferMemory, gpu->device, made.buffer, memory, 0);
    SP_VK(gpu, MapMemory, gpu->device, memory, 0, VK_WHOLE_SIZE, 0, &made.bytes);
    return made;
}

void sp_gpu_barrier(SpGpu *gpu)
{
    VkMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
    };
    gpu->CmdPipelineBarrier(gpu->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                            VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                            &barrier, 0, NULL, 0, NULL);
}

static VkImageView create_view(SpGpu *gpu, SpGpuImage image, VkImageViewType type,
                               VkImageAspectFlags aspects)
{
    VkImageViewCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = image.image,
        .viewType = type,
        .format = image.format,
        .subresourceRange = {aspects, 0, 1, 0, VK_REMAINING_ARRAY_LAYERS},
    };
    VkImageView view;
    SP_VK(gpu, CreateImageView, gpu->device, &info, NULL, &view);
    return view;
}

static SpGpuImage create_image(SpGpu *gpu, VkImageCreateInfo info, VkImageViewType view_type,
                               VkImageAspectFlags aspects)
{
    SpGpuImage made = {.format = info.format, .samples = info.samples};
    VkImageFormatProperties limits;
    if (gpu->GetPhysicalDeviceImageFormatProperties(gpu->physical, info.format, info.imageType,
                                                    info.tiling, info.usage, info.flags, &limits) ||
        !(limits.sampleCounts & info.samples) || info.extent.width > limits.maxExtent.width ||
        info.extent.height > limits.maxExtent.height)
        return made;
    info.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO;
    info.mipLevels = 1;
    SP_VK(gpu, CreateImage, gpu->device, &info, NULL, &made.image);
    VkMemoryRequirements needs;
    gpu->GetImageMemoryRequirements(gpu->device, made.image, &needs);
    SP_VK(gpu, BindImageMemory, gpu->device, made.image, allocate(gpu, needs, 0), 0);
    made.view = create_view(gpu, made, view_type, aspects);
    VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .newLayout = VK_IMAGE_LAYOUT_GENERAL,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = made.image,
        .subresourceRange = {aspects, 0, 1, 0, info.arrayLayers},
    };
    gpu->CmdPipelineBarrier(gpu->commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                            VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
    return made;
}

SpGpuImage sp_gpu_attachment(SpGpu *gpu, VkFormat format, uint32_t size, VkImageAspectFlags aspects,
                             VkSampleCountFlagBits samples)
{
    VkImageCreateInfo info = {
        .imageType = VK_IMAGE_TYPE_2D,
        .format = format,
        .extent = {size, size, 1},
        .arrayLayers = 1,
        .samples = samples,
        .usage = samples > 1 ? VK_IMAGE_USAGE_SAMPLED_BIT : VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
    };
    info.usage |= aspects == VK_IMAGE_ASPECT_COLOR_BIT
                      ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT
                      : VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    return create_image(gpu, info, VK_IMAGE_VIEW_TYPE_2D, aspects);
}

static VkFormat choose_format(const SpBinding *binding)
{
    static const VkFormat formats[3][3] = {
        [SP_NUMBER_FLOAT] = {VK_FORMAT_R32_SFLOAT, VK_FORMAT_R32G32_SFLOAT,
                             VK_FORMAT_R32G32B32A32_SFLOAT},
        [SP_NUMBER_UINT] = {VK_FORMAT_R32_UINT, VK_FORMAT_R32G32_UINT, VK_FORMAT_R32G32B32A32_UINT},
        [SP_NUMBER_SINT] = {VK_FORMAT_R32_SINT, VK_FORMAT_R32G32_SINT, VK_FORMAT_R32G32B32A32_SINT},
    };
    return binding->compares ? VK_FORMAT_D32_SFLOAT
                             : formats[binding->number][binding->channel_count / 2];
}

/* The binding's image at that size, with the round's poison where it holds garbage. */
static VkBuffer fill_texels(SpGpu *gpu, const SpBinding *binding, VkExtent3D extent, unsigned round,
                            VkBufferUsageFlags usage)
{
    const SpImage *image = binding->image;
    size_t count = (size_t)extent.width * extent.height * binding->channel_count;
    SpGpuBuffer buffer = sp_gpu_buffer(gpu, count * sizeof(SpChannel), usage);
    SpChannel *word = buffer.bytes;
    for (size_t y = 0; y < extent.height; y++) {
        for (size_t x = 0; x < extent.width; x++) {
            size_t pixel = y * image->height / extent.height * image->width + x;
            for (unsigned channel = 0; channel < binding->channel_count; channel++) {
                double value = image->marks[pixel] >> channel & 1
                                   ? sp_poison(binding->number, round)
                                   : sp_image_get(image, pixel, channel);
                if (binding->compares)
                    value = value > 1 ? 1 : value > 0 ? value : 0;
                *word++ = sp_channel(binding->number, value);
            }
        }
    }
    return buffer.buffer;
}

static VkImageViewType shape_image(const SpBinding *binding, VkImageCreateInfo *info)
{
    switch (binding->dimension) {
    case SpvDim1D:
        info->imageType = VK_IMAGE_TYPE_1D;
        info->extent.height = 1;
        return binding->is_arrayed ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_1D;
    case SpvDim3D:
        info->imageType = VK_IMAGE_TYPE_3D;
        return VK_IMAGE_VIEW_TYPE_3D;
    case SpvDimCube:
        info->flags = VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
        info->extent.height = info->extent.width;
        info->arrayLayers = 6;
        return binding->is_arrayed ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE;
    default:
        return binding->is_arrayed ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
    }
}

static VkImageView create_texture(SpGpu *gpu, const SpBinding *binding, unsigned round)
{
    VkImageCreateInfo info = {
        .imageType = VK_IMAGE_TYPE_2D,
        .format = choose_format(binding),
        .extent = {binding->image->width, binding->image->height, 1},
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                 (binding->kind == SP_STORAGE_IMAGE ? VK_IMAGE_USAGE_STORAGE_BIT
                                                    : VK_IMAGE_USAGE_SAMPLED_BIT),
    };
    VkImageViewType type = shape_image(binding, &info);
    VkImageAspectFlags aspect =
        binding->compares ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    SpGpuImage made = binding->is_multisampled
                          ? sp_gpu_multisampled(gpu, binding, info.format, round)
                          : create_image(gpu, info, type, aspect);
    if (!made.image)
        sp_gpu_fail(gpu, "%s has no texture of the kind and size of '%s'",
                    gpu->properties.deviceName, binding->name);
    if (binding->is_multisampled)
        return create_view(gpu, made, type, aspect);
    VkBuffer texels =
        fill_texels(gpu, binding, info.extent, round, VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
    for (uint32_t layer = 0; layer < info.arrayLayers; layer++) {
        VkBufferImageCopy copy = {.imageSubresource = {aspect, 0, layer, 1},
                                  .imageExtent = info.extent};
        gpu->CmdCopyBufferToImage(gpu->commands, texels, made.image, VK_IMAGE_LAYOUT_GENERAL, 1,
                                  &copy);
    }
    return made.view;
}

static VkBufferView create_texel_buffer(SpGpu *gpu, const SpBinding *binding, unsigned round)
{
    VkExtent3D extent = {binding->image->width, binding->image->height, 1};
    VkBufferUsageFlags usage = binding->kind == SP_STORAGE_TEXEL_BUFFER
                                   ? VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT
                                   : VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT;
    VkBufferViewCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
        .buffer = fill_texels(gpu, binding, extent, round, usage),
        .format = choose_format(binding),
        .range = VK_WHOLE_SIZE,
    };
    VkBufferView view;
    SP_VK(gpu, CreateBufferView, gpu->device, &info, NULL, &view);
    return view;
}

static VkSampler create_sampler(SpGpu *gpu, const SpBinding *binding)
{
    VkSamplerCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                .compareEnable = binding->compares,
                                .compareOp = VK_COMPARE_OP_LESS_OR_EQUAL};
    info.magFilter = info.minFilter = binding->is_nearest ? VK_FILTER_NEAREST : VK_FILTER_LINEAR;
    info.addressModeU = info.addressModeV = info.addressModeW =
        binding->clamps ? VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE : VK_SAMPLER_ADDRESS_MODE_REPEAT;
    VkSampler sampler;
    SP_VK(gpu, CreateSampler, gpu->device, &info, NULL, &sampler);
    return sampler;
}

static const VkDescriptorType descriptor_types[] = {
    [SP_UNIFORM_BUFFER] = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
    [SP_STORAGE_BUFFER] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
    [SP_SAMPLED_IMAGE] = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
    [SP_STORAGE_IMAGE] = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
    [SP_UNIFORM_TEXEL_BUFFER] = VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER,
    [SP_STORAGE_TEXEL_BUFFER] = VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER,
    [SP_SAMPLER] = VK_DESCRIPTOR_TYPE_SAMPLER,
    [SP_COMBINED_IMAGE_SAMPLER] = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
};

static void write_descriptor(SpGpu *gpu, VkDescriptorSet set, const SpBinding *binding,
                             unsigned round)
{
    VkDescriptorBufferInfo buffer = {.range = VK_WHOLE_SIZE};
    VkDescriptorImageInfo image = {.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    VkBufferView texels = VK_NULL_HANDLE;
    if (binding->bytes) {
        SpGpuBuffer made =
            sp_gpu_buffer(gpu, binding->size,
                          VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
        memcpy(made.bytes, binding->bytes, binding->size);
        buffer.buffer = made.buffer;
    } else if (binding->image && binding->dimension == SpvDimBuffer) {
        texels = create_texel_buffer(gpu, binding, round);
    } else if (binding->image) {
        image.imageView = create_texture(gpu, binding, round);
    }
    if (binding->kind == SP_SAMPLER || binding->kind == SP_COMBINED_IMAGE_SAMPLER)
        image.sampler = create_sampler(gpu, binding);
    VkWriteDescriptorSet write = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = set,
        .dstBinding = binding->binding,
        .descriptorCount = 1,
        .descriptorType = descriptor_types[binding->kind],
        .pImageInfo = &image,
        .pBufferInfo = &buffer,
        .pTexelBufferView = &texels,
    };
    for (; write.dstArrayElement < binding->count; write.dstArrayElement++)
        gpu->UpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
}

static VkDescriptorSet create_set(SpGpu *gpu, const SpDraw *draw, uint32_t number, unsigned round,
                                  VkDescriptorSetLayout *layout)
{
    size_t room = draw->binding_count + 1;
    VkDescriptorSetLayoutBinding *slots = SP_NEW(gpu->arena, VkDescriptorSetLayoutBinding, room);
    VkDescriptorPoolSize *sizes = SP_NEW(gpu->arena, VkDescriptorPoolSize, room);
    uint32_t count = 0;
    for (size_t i = 0; i < draw->binding_count; i++) {
        const SpBinding *binding = &draw->bindings[i];
        if (binding->set != number)
            continue;
        VkDescriptorType type = descriptor_types[binding->kind];
        sizes[count] = (VkDescriptorPoolSize){type, binding->count};
        slots[count++] = (VkDescriptorSetLayoutBinding){binding->binding, type, binding->count,
                                                        VK_SHADER_STAGE_FRAGMENT_BIT, NULL};
    }
    /* A pool may not be empty. */
    sizes[count] = (VkDescriptorPoolSize){VK_DESCRIPTOR_TYPE_SAMPLER, 1};
    VkDescriptorSetLayoutCreateInfo shape = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = count,
        .pBindings = slots};
    SP_VK(gpu, CreateDescriptorSetLayout, gpu->device, &shape, NULL, layout);
    VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = 1,
                                       .poolSizeCount = count + 1,
                                       .pPoolSizes = sizes};
    VkDescriptorSetAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                        .descriptorSetCount = 1,
                                        .pSetLayouts = layout};
    SP_VK(gpu, CreateDescriptorPool, gpu->device, &pool, NULL, &info.descriptorPool);
    VkDescriptorSet set;
    SP_VK(gpu, AllocateDescriptorSets, gpu->device, &info, &set);
    for (size_t i = 0; i < draw->binding_count; i++)
        if (draw->bindings[i].set == number)
            write_descriptor(gpu, set, &draw->bindings[i], round);
    return set;
}

static void check_limit(SpGpu *gpu, const char *what, uint64_t needed, uint32_t limit)
{
    if (needed > limit)
        sp_gpu_fail(gpu, "it needs %llu %s, and %s allows %u", (unsigned long long)needed, what,
                    gpu->properties.deviceName, limit);
}

/* Past its limits a driver may do anything. Returns the number of sets. */
static uint32_t check_limits(SpGpu *gpu, const SpDraw *draw)
{
    const VkPhysicalDeviceLimits *limits = &gpu->properties.limits;
    uint64_t counts[SP_ACCELERATION_STRUCTURE + 1] = {0};
    uint32_t set_count = 0;
    for (size_t i = 0; i < draw->binding_count; i++) {
        const SpBinding *binding = &draw->bindings[i];
        counts[binding->kind] += binding->kind == SP_PUSH_CONSTANT ? binding->size : binding->count;
        if (binding->set != SP_NO_SET && binding->set >= set_count)
            set_count = binding->set + 1;
        if (binding->kind == SP_UNIFORM_BUFFER)
            check_limit(gpu, "bytes in a cbuffer", binding->size, limits->maxUniformBufferRange);
    }
    uint64_t combined = counts[SP_COMBINED_IMAGE_SAMPLER];
    check_limit(gpu, "register spaces", set_count, limits->maxBoundDescriptorSets);
    check_limit(gpu, "bytes of push constants", counts[SP_PUSH_CONSTANT],
                limits->maxPushConstantsSize);
    check_limit(gpu, "cbuffers", counts[SP_UNIFORM_BUFFER],
                limits->maxPerStageDescriptorUniformBuffers);
    check_limit(gpu, "storage buffers", counts[SP_STORAGE_BUFFER],
                limits->maxPerStageDescriptorStorageBuffers);
    check_limit(gpu, "samplers", counts[SP_SAMPLER] + combined,
                limits->maxPerStageDescriptorSamplers);
    check_limit(gpu, "textures",
                counts[SP_SAMPLED_IMAGE] + counts[SP_UNIFORM_TEXEL_BUFFER] + combined,
                limits->maxPerStageDescriptorSampledImages);
    check_limit(gpu, "writable textures",
                counts[SP_STORAGE_IMAGE] + counts[SP_STORAGE_TEXEL_BUFFER],
                limits->maxPerStageDescriptorStorageImages);
    return set_count;
}

VkPipelineLayout sp_gpu_bind(SpGpu *gpu, const SpDraw *draw, unsigned round)
{
    uint32_t set_count = check_limits(gpu, draw);
    VkDescriptorSetLayout *layouts = SP_NEW(gpu->arena, VkDescriptorSetLayout, set_count);
    VkDescriptorSet *sets = SP_NEW(gpu->arena, VkDescriptorSet, set_count);
    for (uint32_t i = 0; i < set_count; i++)
        sets[i] = create_set(gpu, draw, i, round, &layouts[i]);
    const SpBinding *pushed = NULL;
    for (size_t i = 0; i < draw->binding_count; i++)
        if (draw->bindings[i].kind == SP_PUSH_CONSTANT)
            pushed = &draw->bindings[i];
    VkPushConstantRange range = {VK_SHADER_STAGE_FRAGMENT_BIT, 0, pushed ? pushed->size : 0};
    VkPipelineLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = set_count,
        .pSetLayouts = layouts,
        .pushConstantRangeCount = pushed != NULL,
        .pPushConstantRanges = &range,
    };
    VkPipelineLayout layout;
    SP_VK(gpu, CreatePipelineLayout, gpu->device, &info, NULL, &layout);
    if (set_count)
        gpu->CmdBindDescriptorSets(gpu->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0,
                                   set_count, sets, 0, NULL);
    if (pushed)
        gpu->CmdPushConstants(gpu->commands, layout, range.stageFlags, 0, range.size,
                              pushed->bytes);
    return layout;
}
