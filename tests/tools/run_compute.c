/* Runs one group of a compute shader on Vulkan's first device, so that tests can see values.
 *
 *     run_compute MODULE.spv
 *
 * b0 and t0 hold the floats 0, 1, 2 and so on. u0 and u1 start as zeros. Prints the words of u0. */
#include "base/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan.h>

enum { WORDS = 1024, BUFFERS = 4, RESULT = 2 };

static const VkDescriptorSetLayoutBinding bindings[BUFFERS] = {
    {0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL},
    {100, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL},
    {300, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL},
    {301, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL},
};

#define INFO(Type, tag, ...) (&(Type){.sType = VK_STRUCTURE_TYPE_##tag, __VA_ARGS__})
#define CHECK(call) check(call, #call)

static void check(VkResult result, const char *call)
{
    if (result == VK_SUCCESS)
        return;
    fprintf(stderr, "%s gave %d\n", call, result);
    _Exit(1);
}

static VkDevice open_device(void)
{
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice device;
    uint32_t count = 1;
    CHECK(vkCreateInstance(INFO(VkInstanceCreateInfo, INSTANCE_CREATE_INFO,
                                .pApplicationInfo = INFO(VkApplicationInfo, APPLICATION_INFO,
                                                         .apiVersion = VK_API_VERSION_1_1)),
                           NULL, &instance));
    if (vkEnumeratePhysicalDevices(instance, &count, &physical) < 0 || !count)
        check(VK_ERROR_INITIALIZATION_FAILED, "vkEnumeratePhysicalDevices");
    const VkDeviceQueueCreateInfo *queue = INFO(VkDeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO,
                                                .queueCount = 1, .pQueuePriorities = &(float){1});
    CHECK(vkCreateDevice(physical,
                         INFO(VkDeviceCreateInfo, DEVICE_CREATE_INFO, .queueCreateInfoCount = 1,
                              .pQueueCreateInfos = queue),
                         NULL, &device));
    return device;
}

/* A software device has one type of memory, which the host sees. */
static void *bind_buffer(VkDevice device, VkDescriptorSet set, int index)
{
    VkDescriptorBufferInfo range = {.range = WORDS * sizeof(float)};
    VkDeviceMemory memory;
    float *words;
    CHECK(vkCreateBuffer(
        device,
        INFO(VkBufferCreateInfo, BUFFER_CREATE_INFO, .size = range.range,
             .usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT),
        NULL, &range.buffer));
    CHECK(vkAllocateMemory(
        device, INFO(VkMemoryAllocateInfo, MEMORY_ALLOCATE_INFO, .allocationSize = range.range),
        NULL, &memory));
    CHECK(vkBindBufferMemory(device, range.buffer, memory, 0));
    CHECK(vkMapMemory(device, memory, 0, range.range, 0, (void **)&words));
    for (int i = 0; i < WORDS; i++)
        words[i] = index < RESULT ? (float)i : 0;
    vkUpdateDescriptorSets(device, 1,
                           INFO(VkWriteDescriptorSet, WRITE_DESCRIPTOR_SET, .dstSet = set,
                                .dstBinding = bindings[index].binding, .descriptorCount = 1,
                                .descriptorType = bindings[index].descriptorType,
                                .pBufferInfo = &range),
                           0, NULL);
    return words;
}

static VkDescriptorSet make_set(VkDevice device, VkPipelineLayout *layout)
{
    static const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1},
                                                 {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, BUFFERS - 1}};
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool pool;
    VkDescriptorSet set;
    CHECK(vkCreateDescriptorSetLayout(device,
                                      INFO(VkDescriptorSetLayoutCreateInfo,
                                           DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                           .bindingCount = BUFFERS, .pBindings = bindings),
                                      NULL, &set_layout));
    CHECK(vkCreatePipelineLayout(device,
                                 INFO(VkPipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO,
                                      .setLayoutCount = 1, .pSetLayouts = &set_layout),
                                 NULL, layout));
    CHECK(vkCreateDescriptorPool(device,
                                 INFO(VkDescriptorPoolCreateInfo, DESCRIPTOR_POOL_CREATE_INFO,
                                      .maxSets = 1, .poolSizeCount = 2, .pPoolSizes = sizes),
                                 NULL, &pool));
    CHECK(vkAllocateDescriptorSets(device,
                                   INFO(VkDescriptorSetAllocateInfo, DESCRIPTOR_SET_ALLOCATE_INFO,
                                        .descriptorPool = pool, .descriptorSetCount = 1,
                                        .pSetLayouts = &set_layout),
                                   &set));
    return set;
}

static VkPipeline make_pipeline(VkDevice device, VkPipelineLayout layout, const SpBuf *code)
{
    VkShaderModule module;
    VkPipeline pipeline;
    CHECK(vkCreateShaderModule(device,
                               INFO(VkShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO,
                                    .codeSize = code->size, .pCode = (const void *)code->data),
                               NULL, &module));
    const VkPipelineShaderStageCreateInfo *stage =
        INFO(VkPipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO,
             .stage = VK_SHADER_STAGE_COMPUTE_BIT, .module = module, .pName = "main");
    CHECK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1,
                                   INFO(VkComputePipelineCreateInfo, COMPUTE_PIPELINE_CREATE_INFO,
                                        .stage = *stage, .layout = layout),
                                   NULL, &pipeline));
    return pipeline;
}

static void dispatch(VkDevice device, VkPipeline pipeline, VkPipelineLayout layout,
                     VkDescriptorSet set)
{
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkQueue queue;
    CHECK(vkCreateCommandPool(
        device, INFO(VkCommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO, .flags = 0), NULL, &pool));
    CHECK(vkAllocateCommandBuffers(device,
                                   INFO(VkCommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO,
                                        .commandPool = pool, .commandBufferCount = 1),
                                   &commands));
    CHECK(vkBeginCommandBuffer(
        commands, INFO(VkCommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO, .flags = 0)));
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, NULL);
    vkCmdDispatch(commands, 1, 1, 1);
    CHECK(vkEndCommandBuffer(commands));
    vkGetDeviceQueue(device, 0, 0, &queue);
    CHECK(vkQueueSubmit(
        queue, 1,
        INFO(VkSubmitInfo, SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands),
        VK_NULL_HANDLE));
    CHECK(vkQueueWaitIdle(queue));
}

int main(int count, char **arguments)
{
    SpBuf code = {0};
    if (count != 2 || !sp_read_file(arguments[1], 1 << 24, &code)) {
        fputs("usage: run_compute MODULE.spv\n", stderr);
        return 2;
    }
    VkDevice device = open_device();
    VkPipelineLayout layout;
    VkDescriptorSet set = make_set(device, &layout);
    const float *buffers[BUFFERS];
    for (int i = 0; i < BUFFERS; i++)
        buffers[i] = bind_buffer(device, set, i);
    dispatch(device, make_pipeline(device, layout, &code), layout, set);
    for (int i = 0; i < WORDS; i++)
        printf("%.9g\n", buffers[RESULT][i]);
    /* The driver's objects go with the process. */
    _Exit(fflush(stdout) != 0);
}
