/* Vulkan, inside the child. A failure ends the process, and so does success: nothing is freed.
 * Every image stays in the general layout. */
#ifndef SHADERPERM_RENDER_GPU_H
#define SHADERPERM_RENDER_GPU_H

#include "render/request.h"

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

// clang-format off
#define SP_VULKAN_FUNCTIONS(X)                                                                     \
    X(AllocateCommandBuffers) X(AllocateDescriptorSets) X(AllocateMemory) X(BeginCommandBuffer)    \
    X(BindBufferMemory) X(BindImageMemory) X(CmdBeginRenderPass) X(CmdBindDescriptorSets)          \
    X(CmdBindPipeline) X(CmdCopyBufferToImage) X(CmdCopyImageToBuffer) X(CmdDraw)                  \
    X(CmdEndRenderPass) X(CmdPipelineBarrier) X(CmdPushConstants) X(CreateBuffer)                  \
    X(CreateBufferView) X(CreateCommandPool) X(CreateDescriptorPool) X(CreateDescriptorSetLayout)  \
    X(CreateDevice) X(CreateFramebuffer) X(CreateGraphicsPipelines) X(CreateImage)                 \
    X(CreateImageView) X(CreatePipelineLayout) X(CreateRenderPass) X(CreateSampler)                \
    X(CreateShaderModule) X(EndCommandBuffer) X(EnumerateDeviceExtensionProperties)                \
    X(EnumeratePhysicalDevices) X(GetBufferMemoryRequirements) X(GetDeviceQueue)                   \
    X(GetImageMemoryRequirements) X(GetPhysicalDeviceFeatures2)                                    \
    X(GetPhysicalDeviceImageFormatProperties) X(GetPhysicalDeviceMemoryProperties)                 \
    X(GetPhysicalDeviceProperties) X(GetPhysicalDeviceQueueFamilyProperties) X(MapMemory)          \
    X(QueueSubmit) X(QueueWaitIdle) X(UpdateDescriptorSets)
// clang-format on

typedef struct {
#define SP_DECLARE(name) PFN_vk##name name;
    SP_VULKAN_FUNCTIONS(SP_DECLARE)
#undef SP_DECLARE
    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties properties;
    VkDevice device;
    VkQueue queue;
    VkCommandBuffer commands;
    SpDrawn *drawn;
    SpOsFile reply;
    SpArena *arena;
} SpGpu;

/* Calls a function that returns a VkResult. */
#define SP_VK(gpu, name, ...) sp_gpu_check(gpu, "vk" #name, (gpu)->name(__VA_ARGS__))
void sp_gpu_check(SpGpu *gpu, const char *function, VkResult result);
_Noreturn void sp_gpu_fail(SpGpu *gpu, const char *format, ...) SP_PRINTF(2, 3);
void sp_gpu_open(SpGpu *gpu, const SpDrawRequest *request);

typedef struct {
    VkBuffer buffer;
    void *bytes;
} SpGpuBuffer;

typedef struct {
    VkImage image;
    VkImageView view;
    VkFormat format;
    VkSampleCountFlagBits samples;
} SpGpuImage;

SpGpuBuffer sp_gpu_buffer(SpGpu *gpu, size_t size, VkBufferUsageFlags usage);
/* A square image to draw to, and to copy or sample; a null one if the device cannot have it. */
SpGpuImage sp_gpu_attachment(SpGpu *gpu, VkFormat format, uint32_t size, VkImageAspectFlags aspects,
                             VkSampleCountFlagBits samples);
/* Records that what follows must wait for all that went before. */
void sp_gpu_barrier(SpGpu *gpu);
/* Creates and fills the resources, and records their binding. */
VkPipelineLayout sp_gpu_bind(SpGpu *gpu, const SpDraw *draw, unsigned round);
/* A texture with the binding's image in each of four samples. */
SpGpuImage sp_gpu_multisampled(SpGpu *gpu, const SpBinding *binding, VkFormat format,
                               unsigned round);
void sp_gpu_draw(SpGpu *gpu, const SpDraw *draw, unsigned round, const SpPixels *pixels);

#endif
