/* Runs one group of each compute shader on Vulkan's first device, so that tests can see values.
 *
 *     run_compute [--bits] MODULE.spv...
 *
 * b0, t0 and t1 hold the floats 0, 1, 2 and so on. u0 and u1 start as zeros. Prints a line for each
 * module, with the floats of u0. With --bits the inputs hold noise, and the line has the words of
 * u0 and u1 in hexadecimal. */
#include "base/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

enum { WORDS = 1024, BUFFERS = 5, RESULT = 3 };

typedef union {
    float real;
    uint32_t bits;
} Word;

static const VkDescriptorSetLayoutBinding bindings[BUFFERS] = {
    {0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL},
    {100, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL},
    {101, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL},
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
                                                         .apiVersion = VK_API_VERSION_1_2)),
                           NULL, &instance));
    if (vkEnumeratePhysicalDevices(instance, &count, &physical) < 0 || !count)
        check(VK_ERROR_INITIALIZATION_FAILED, "vkEnumeratePhysicalDevices");
    const VkDeviceQueueCreateInfo *queue = INFO(VkDeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO,
                                                .queueCount = 1, .pQueuePriorities = &(float){1});
    VkPhysicalDeviceFeatures2 *features =
        INFO(VkPhysicalDeviceFeatures2, PHYSICAL_DEVICE_FEATURES_2,
             .pNext = INFO(VkPhysicalDeviceVulkan11Features, PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
                           .pNext = INFO(VkPhysicalDeviceVulkan12Features,
                                         PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .pNext = NULL)));
    vkGetPhysicalDeviceFeatures2(physical, features);
    CHECK(vkCreateDevice(physical,
                         INFO(VkDeviceCreateInfo, DEVICE_CREATE_INFO, .pNext = features,
                              .queueCreateInfoCount = 1, .pQueueCreateInfos = queue),
                         NULL, &device));
    return device;
}

/* A software device has one type of memory, which the host sees. */
static Word *bind_buffer(VkDevice device, VkDescriptorSet set, int index)
{
    VkDescriptorBufferInfo range = {.range = WORDS * sizeof(float)};
    VkDeviceMemory memory;
    Word *words;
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

/* Read as floats of any width, these bits are never NaN, infinite or denormal. */
static uint32_t noise(uint32_t place)
{
    uint32_t bits = (place + 1) * 2654435761u;
    return ((bits ^ bits >> 15) * 2246822519u & 0x8fff8fffu) | 0x30003000u;
}

static void fill(Word *const *buffers, bool shows_bits)
{
    for (uint32_t index = 0; index < BUFFERS; index++)
        for (uint32_t i = 0; i < WORDS; i++)
            buffers[index][i] = index >= RESULT ? (Word){.bits = 0}
                                : shows_bits    ? (Word){.bits = noise(index * WORDS + i)}
                                                : (Word){.real = (float)i};
}

static void print(Word *const *buffers, bool shows_bits)
{
    for (int i = 0; i < (shows_bits ? 2 * WORDS : WORDS); i++) {
        Word word = buffers[RESULT + i / WORDS][i % WORDS];
        if (shows_bits)
            printf("%x ", word.bits);
        else
            printf("%.9g ", word.real);
    }
    /* If the driver crashes, the count of lines tells on which module. */
    if (puts("") < 0 || fflush(stdout))
        _Exit(1);
}

int main(int count, char **arguments)
{
    bool shows_bits = count > 1 && !strcmp(arguments[1], "--bits");
    if (count < 2 + shows_bits) {
        fputs("usage: run_compute [--bits] MODULE.spv...\n", stderr);
        return 2;
    }
    VkDevice device = open_device();
    VkPipelineLayout layout;
    VkDescriptorSet set = make_set(device, &layout);
    Word *buffers[BUFFERS];
    for (int i = 0; i < BUFFERS; i++)
        buffers[i] = bind_buffer(device, set, i);
    for (int i = 1 + shows_bits; i < count; i++) {
        SpBuf code = {0};
        if (!sp_read_file(arguments[i], 1 << 24, &code)) {
            fprintf(stderr, "cannot read %s\n", arguments[i]);
            _Exit(2);
        }
        fill(buffers, shows_bits);
        dispatch(device, make_pipeline(device, layout, &code), layout, set);
        print(buffers, shows_bits);
        sp_buf_free(&code);
    }
    /* The driver's objects go with the process. */
    _Exit(0);
}
