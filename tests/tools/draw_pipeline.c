/* Does what an engine does: makes a pipeline layout from a merged layout, creates the pipeline
 * under the validation layer, and draws one triangle or patch. tests/e2e/pipelines.py writes the
 * list of draws. For each it prints a line: the nanoseconds to create the pipeline and to draw, and
 * then the words of every target in hex. Any message of the layer fails the run.
 *
 *     draw_pipeline DRAWS.json [--no-validation] */
#include "base/file.h"
#include "base/json.h"

#include <inttypes.h>
#include <stdio.h>
#include <vulkan/vulkan.h>

#define CHECK(call) check(call, #call)
#define EACH(item, object, key)                                                                    \
    for (const cJSON *item = first_in(object, key); item; item = item->next) // NOLINT

enum { SIDE = 4, MAX_SETS = 8, MAX_ITEMS = 256, TEXEL_SIZE = 16 };

static VkInstance instance;
static VkPhysicalDevice physical;
static VkDevice device;
static VkQueue queue;
static VkCommandBuffer commands;
static SpArena *arena;
static bool has_complaint;

/* What one draw has made, to be destroyed. */
static struct {
    SP_VEC(VkDeviceMemory) memories;
    SP_VEC(VkBuffer) buffers;
    SP_VEC(VkImage) images;
    SP_VEC(VkImageView) views;
    SP_VEC(VkSampler) samplers;
    SP_VEC(VkShaderModule) modules;
    SP_VEC(VkDescriptorSetLayout) set_layouts;
} made;

static void check(VkResult result, const char *call)
{
    if (result == VK_SUCCESS)
        return;
    fprintf(stderr, "%d from %s\n", result, call);
    sp_os_exit(1);
}

static const cJSON *first_in(const cJSON *object, const char *key)
{
    return sp_json_get(object, key) ? sp_json_get(object, key)->child : NULL;
}

static uint32_t number(const cJSON *object, const char *key)
{
    return sp_json_get(object, key) ? (uint32_t)sp_json_get(object, key)->valuedouble : 0;
}

static bool is(const cJSON *object, const char *key, const char *text)
{
    return !strcmp(cJSON_GetStringValue(sp_json_get(object, key)) ?: "", text);
}

static VkShaderStageFlagBits stage_bit(const char *name)
{
    static const char *const names[] = {"vertex", "hull", "domain", "geometry", "pixel"};
    unsigned bit = 0;
    while (bit + 1 < SP_COUNT_OF(names) && strcmp(names[bit], name) != 0)
        bit++;
    return 1U << bit;
}

static VkShaderStageFlags stage_bits(const cJSON *object)
{
    VkShaderStageFlags bits = 0;
    EACH(stage, object, "stages")
    {
        bits |= stage_bit(stage->valuestring);
    }
    return bits;
}

static VKAPI_ATTR VkBool32 complain(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                    VkDebugUtilsMessageTypeFlagsEXT type,
                                    const VkDebugUtilsMessengerCallbackDataEXT *data, void *unused)
{
    (void)severity, (void)type, (void)unused;
    fprintf(stderr, "%s\n", data->pMessage);
    has_complaint = true;
    return VK_FALSE;
}

static void open_device(bool validates)
{
    VkDebugUtilsMessengerCreateInfoEXT messages = {
        VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT, .pfnUserCallback = complain};
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = VK_API_VERSION_1_3};
    CHECK(vkCreateInstance(
        &(VkInstanceCreateInfo){VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, NULL, 0, &application,
                                validates, (const char *[]){"VK_LAYER_KHRONOS_validation"},
                                validates, (const char *[]){VK_EXT_DEBUG_UTILS_EXTENSION_NAME}},
        NULL, &instance));
    VkDebugUtilsMessengerEXT messenger;
    if (validates)
        CHECK(((PFN_vkCreateDebugUtilsMessengerEXT)vkGetInstanceProcAddr(
            instance, "vkCreateDebugUtilsMessengerEXT"))(instance, &messages, NULL, &messenger));
    uint32_t count = 1;
    vkEnumeratePhysicalDevices(instance, &count, &physical);
    CHECK(count ? VK_SUCCESS : VK_ERROR_INCOMPATIBLE_DRIVER);
    VkPhysicalDeviceVulkan13Features third = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
    VkPhysicalDeviceVulkan12Features second = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .pNext = &third};
    VkPhysicalDeviceVulkan11Features first = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
                                              .pNext = &second};
    VkPhysicalDeviceFeatures2 features = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                          .pNext = &first};
    vkGetPhysicalDeviceFeatures2(physical, &features);
    VkDeviceQueueCreateInfo queues = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                      .pQueuePriorities = &(float){1}};
    CHECK(vkCreateDevice(physical,
                         &(VkDeviceCreateInfo){VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features,
                                               .queueCreateInfoCount = 1,
                                               .pQueueCreateInfos = &queues},
                         NULL, &device));
    vkGetDeviceQueue(device, 0, 0, &queue);
    VkCommandPool pool;
    CHECK(vkCreateCommandPool(
        device,
        &(VkCommandPoolCreateInfo){VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                   .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT},
        NULL, &pool));
    CHECK(vkAllocateCommandBuffers(
        device,
        &(VkCommandBufferAllocateInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                       .commandPool = pool, .commandBufferCount = 1},
        &commands));
}

static VkDeviceMemory allocate(VkMemoryRequirements needs, VkMemoryPropertyFlags flags)
{
    VkPhysicalDeviceMemoryProperties kinds;
    vkGetPhysicalDeviceMemoryProperties(physical, &kinds);
    uint32_t kind = 0;
    while (!(needs.memoryTypeBits >> kind & 1) ||
           (kinds.memoryTypes[kind].propertyFlags & flags) != flags)
        kind++;
    VkDeviceMemory memory;
    CHECK(vkAllocateMemory(
        device,
        &(VkMemoryAllocateInfo){VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size, kind},
        NULL, &memory));
    SP_PUSH(made.memories, memory);
    return memory;
}

/* The words repeat to fill it. `mapped` may be NULL. */
static VkBuffer make_buffer(const cJSON *source, size_t size, uint32_t **mapped)
{
    enum {
        USES = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
               VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
               VK_BUFFER_USAGE_VERTEX_BUFFER_BIT
    };
    const cJSON *first = first_in(source, "words"), *word = first;
    VkBuffer buffer;
    VkMemoryRequirements needs;
    uint32_t *words;
    size = size ?: 4 * (size_t)cJSON_GetArraySize(sp_json_get(source, "words"));
    CHECK(vkCreateBuffer(
        device,
        &(VkBufferCreateInfo){VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = USES},
        NULL, &buffer));
    SP_PUSH(made.buffers, buffer);
    vkGetBufferMemoryRequirements(device, buffer, &needs);
    VkDeviceMemory memory =
        allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    CHECK(vkBindBufferMemory(device, buffer, memory, 0));
    CHECK(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, (void **)&words));
    for (size_t i = 0; first && i < size / 4; i++, word = word->next ?: first)
        words[i] = (uint32_t)word->valuedouble;
    if (mapped)
        *mapped = words;
    return buffer;
}

static void wait_for_all(VkImage image, VkImageAspectFlags aspect, VkImageLayout from)
{
    VkImageMemoryBarrier barrier = {
        VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        NULL,
        VK_ACCESS_MEMORY_WRITE_BIT,
        VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        from,
        VK_IMAGE_LAYOUT_GENERAL,
        .image = image,
        .subresourceRange = {aspect, 0, 1, 0, VK_REMAINING_ARRAY_LAYERS}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
}

static VkFormat format_of(const cJSON *object)
{
    return is(object, "type", "uint")  ? VK_FORMAT_R32G32B32A32_UINT
           : is(object, "type", "int") ? VK_FORMAT_R32G32B32A32_SINT
                                       : VK_FORMAT_R32G32B32A32_SFLOAT;
}

/* A texture if the source has words, and otherwise a target. */
static VkImageView make_image(const cJSON *source, uint32_t side)
{
    bool is_depth = number(source, "depth"), is_cube = is(source, "dimension", "cube"),
         is_3d = is(source, "dimension", "3d");
    bool is_multisampled = number(source, "multisampled"), is_texture = first_in(source, "words");
    VkImageAspectFlags aspect = is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    VkImageCreateInfo info = {
        VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        NULL,
        is_cube ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0,
        is_3d ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
        is_depth ? VK_FORMAT_D32_SFLOAT : format_of(source),
        {side, side, is_3d ? side : 1},
        1,
        is_cube ? 6 : 1,
        is_multisampled ? VK_SAMPLE_COUNT_4_BIT : VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                 (is_texture ? VK_IMAGE_USAGE_SAMPLED_BIT : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT)};
    VkImage image;
    VkMemoryRequirements needs;
    CHECK(vkCreateImage(device, &info, NULL, &image));
    SP_PUSH(made.images, image);
    vkGetImageMemoryRequirements(device, image, &needs);
    CHECK(
        vkBindImageMemory(device, image, allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT), 0));
    wait_for_all(image, aspect, VK_IMAGE_LAYOUT_UNDEFINED);
    VkImageSubresourceRange whole = {aspect, 0, 1, 0, info.arrayLayers};
    uint32_t *words;
    VkBuffer texels =
        is_texture ? make_buffer(source, (size_t)TEXEL_SIZE * side * side * 6, &words) : NULL;
    if (texels && is_multisampled)
        vkCmdClearColorImage(commands, image, VK_IMAGE_LAYOUT_GENERAL, (VkClearColorValue *)words,
                             1, &whole);
    else if (texels)
        vkCmdCopyBufferToImage(
            commands, texels, image, VK_IMAGE_LAYOUT_GENERAL, 1,
            &(VkBufferImageCopy){.imageSubresource = {aspect, 0, 0, info.arrayLayers},
                                 .imageExtent = info.extent});
    wait_for_all(image, aspect, VK_IMAGE_LAYOUT_GENERAL);
    bool is_arrayed = number(source, "arrayed");
    VkImageViewType type =
        is_3d     ? VK_IMAGE_VIEW_TYPE_3D
        : is_cube ? (is_arrayed ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE)
                  : (is_arrayed ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D);
    VkImageView view;
    CHECK(vkCreateImageView(device,
                            &(VkImageViewCreateInfo){VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, NULL,
                                                     0, image, type, info.format,
                                                     .subresourceRange = whole},
                            NULL, &view));
    SP_PUSH(made.views, view);
    return view;
}

static VkSampler make_sampler(const cJSON *source)
{
    VkSamplerAddressMode mode = number(source, "clamps") ? VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE
                                                         : VK_SAMPLER_ADDRESS_MODE_REPEAT;
    VkSampler sampler;
    CHECK(vkCreateSampler(device,
                          &(VkSamplerCreateInfo){VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                                 .addressModeU = mode, .addressModeV = mode,
                                                 .addressModeW = mode,
                                                 .compareEnable = number(source, "compares"),
                                                 .compareOp = VK_COMPARE_OP_LESS},
                          NULL, &sampler));
    SP_PUSH(made.samplers, sampler);
    return sampler;
}

static VkDescriptorType type_of(const cJSON *binding)
{
    return is(binding, "kind", "uniform_buffer")   ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
           : is(binding, "kind", "storage_buffer") ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
           : is(binding, "kind", "sampler")        ? VK_DESCRIPTOR_TYPE_SAMPLER
           : is(binding, "kind", "sampled_image")  ? VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE
                                                   : VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
}

static VkPipelineLayout make_layout(const cJSON *layout)
{
    for (uint32_t set = 0; set < number(layout, "set_count"); set++) {
        VkDescriptorSetLayoutBinding bindings[MAX_ITEMS];
        VkDescriptorSetLayoutCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                .pBindings = bindings};
        EACH(binding, layout, "bindings")
        {
            if (number(binding, "set") == set)
                bindings[info.bindingCount++] = (VkDescriptorSetLayoutBinding){
                    number(binding, "binding"), type_of(binding), number(binding, "count") ?: 2,
                    stage_bits(binding), NULL};
        }
        SP_PUSH(made.set_layouts, NULL);
        CHECK(vkCreateDescriptorSetLayout(device, &info, NULL, &SP_LAST(made.set_layouts)));
    }
    const cJSON *pushed = first_in(layout, "push_constants");
    VkPushConstantRange range = {stage_bits(pushed), number(pushed, "offset"),
                                 number(pushed, "size")};
    VkPipelineLayout result;
    CHECK(vkCreatePipelineLayout(
        device,
        &(VkPipelineLayoutCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, NULL, 0,
                                      (uint32_t)made.set_layouts.count, made.set_layouts.items,
                                      pushed != NULL, &range},
        NULL, &result));
    return result;
}

static void write_descriptor(const cJSON *source, VkDescriptorSet set)
{
    VkDescriptorType type = type_of(source);
    VkDescriptorBufferInfo buffer = {.range = VK_WHOLE_SIZE};
    VkDescriptorImageInfo image = {.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    if (type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER || type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER)
        buffer.buffer = make_buffer(source, 0, NULL);
    if (type == VK_DESCRIPTOR_TYPE_SAMPLER || type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER)
        image.sampler = make_sampler(source);
    if (type == VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE ||
        type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER)
        image.imageView = make_image(source, SIDE);
    for (uint32_t i = 0; i < (number(source, "count") ?: 2); i++)
        vkUpdateDescriptorSets(device, 1,
                               &(VkWriteDescriptorSet){VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, NULL,
                                                       set, number(source, "binding"), i, 1, type,
                                                       &image, &buffer, NULL},
                               0, NULL);
}

static VkDescriptorPool bind_resources(const cJSON *draw, VkPipelineLayout layout)
{
    VkDescriptorPoolSize sizes[VK_DESCRIPTOR_TYPE_STORAGE_BUFFER + 1];
    for (size_t i = 0; i < SP_COUNT_OF(sizes); i++)
        sizes[i] = (VkDescriptorPoolSize){i, MAX_ITEMS};
    VkDescriptorPool pool;
    VkDescriptorSet sets[MAX_SETS];
    uint32_t count = (uint32_t)made.set_layouts.count, *words;
    CHECK(vkCreateDescriptorPool(
        device,
        &(VkDescriptorPoolCreateInfo){VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, NULL, 0,
                                      MAX_SETS, SP_COUNT_OF(sizes), sizes},
        NULL, &pool));
    if (count)
        CHECK(vkAllocateDescriptorSets(
            device,
            &(VkDescriptorSetAllocateInfo){VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL,
                                           pool, count, made.set_layouts.items},
            sets));
    const cJSON *range = first_in(sp_json_get(draw, "layout"), "push_constants");
    EACH(source, draw, "resources")
    {
        if (!is(source, "kind", "push_constant"))
            write_descriptor(source, sets[number(source, "set")]);
        else if (make_buffer(source, number(range, "size"), &words))
            vkCmdPushConstants(commands, layout, stage_bits(range), 0, number(range, "size"),
                               words);
    }
    if (count)
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, count, sets,
                                0, NULL);
    return pool;
}

static VkPipelineShaderStageCreateInfo load_stage(const cJSON *stage)
{
    SpBuf code = {0};
    CHECK(sp_read_file(sp_json_get(stage, "spirv")->valuestring, SIZE_MAX, &code) ? VK_SUCCESS
                                                                                  : VK_INCOMPLETE);
    SP_PUSH(made.modules, NULL);
    CHECK(vkCreateShaderModule(
        device,
        &(VkShaderModuleCreateInfo){VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0, code.size,
                                    (const uint32_t *)code.data},
        NULL, &SP_LAST(made.modules)));
    sp_buf_free(&code);
    VkSpecializationMapEntry *entries = SP_NEW(arena, VkSpecializationMapEntry, MAX_ITEMS);
    int32_t *values = SP_NEW(arena, int32_t, MAX_ITEMS);
    VkSpecializationInfo *constants = SP_NEW(arena, VkSpecializationInfo, 1);
    uint32_t count = 0;
    EACH(constant, stage, "constants")
    {
        entries[count] = (VkSpecializationMapEntry){number(constant, "id"), 4 * count, 4};
        values[count++] = sp_json_get(constant, "value")->valueint;
    }
    *constants = (VkSpecializationInfo){count, entries, 4 * (size_t)count, values};
    return (VkPipelineShaderStageCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                             NULL,
                                             0,
                                             stage_bit(sp_json_get(stage, "stage")->valuestring),
                                             SP_LAST(made.modules),
                                             sp_json_get(stage, "entry")->valuestring,
                                             count ? constants : NULL};
}

/* Each attribute has a buffer of its own, with four words for each vertex. */
static VkPipeline make_pipeline(const cJSON *draw, VkPipelineLayout layout, uint32_t side)
{
    VkPipelineShaderStageCreateInfo stages[5];
    VkVertexInputBindingDescription buffers[MAX_ITEMS];
    VkVertexInputAttributeDescription attributes[MAX_ITEMS];
    VkPipelineColorBlendAttachmentState blends[MAX_SETS];
    VkFormat formats[MAX_SETS];
    uint32_t stage_count = 0, inputs = 0, targets = 0, patch_size = number(draw, "patch_size");
    EACH(stage, draw, "stages")
    {
        stages[stage_count++] = load_stage(stage);
    }
    EACH(source, draw, "attributes")
    {
        buffers[inputs] =
            (VkVertexInputBindingDescription){inputs, TEXEL_SIZE, VK_VERTEX_INPUT_RATE_VERTEX};
        attributes[inputs] = (VkVertexInputAttributeDescription){number(source, "location"), inputs,
                                                                 format_of(source), 0};
        vkCmdBindVertexBuffers(commands, inputs++, 1, (VkBuffer[]){make_buffer(source, 0, NULL)},
                               &(VkDeviceSize){0});
    }
    EACH(target, draw, "targets")
    {
        blends[targets] =
            (VkPipelineColorBlendAttachmentState){.colorWriteMask = number(target, "mask")};
        formats[targets++] = format_of(target);
    }
    VkGraphicsPipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        &(VkPipelineRenderingCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                         .colorAttachmentCount = targets,
                                         .pColorAttachmentFormats = formats},
        0,
        stage_count,
        stages,
        &(VkPipelineVertexInputStateCreateInfo){
            VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, NULL, 0, inputs, buffers,
            inputs, attributes},
        &(VkPipelineInputAssemblyStateCreateInfo){
            VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
            .topology = patch_size ? VK_PRIMITIVE_TOPOLOGY_PATCH_LIST
                                   : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
        &(VkPipelineTessellationStateCreateInfo){
            VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
            .patchControlPoints = patch_size ?: 1},
        &(VkPipelineViewportStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                                             NULL, 0, 1,
                                             &(VkViewport){0, 0, (float)side, (float)side, 0, 1}, 1,
                                             &(VkRect2D){.extent = {side, side}}},
        &(VkPipelineRasterizationStateCreateInfo){
            VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
            .frontFace = VK_FRONT_FACE_CLOCKWISE, .lineWidth = 1},
        &(VkPipelineMultisampleStateCreateInfo){
            VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
            .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT},
        .pColorBlendState =
            &(VkPipelineColorBlendStateCreateInfo){
                VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                .attachmentCount = targets, .pAttachments = blends},
        .layout = layout};
    VkPipeline pipeline;
    CHECK(vkCreateGraphicsPipelines(device, NULL, 1, &info, NULL, &pipeline));
    return pipeline;
}

/* Gives the words of the first texels of each target, SIDE in each direction. */
static const uint32_t *record_pass(const cJSON *draw, uint32_t side, uint32_t *target_count)
{
    VkRenderingAttachmentInfo targets[MAX_SETS];
    size_t first_image = made.images.count, size = (size_t)TEXEL_SIZE * SIDE * SIDE;
    uint32_t count = 0, *words;
    EACH(target, draw, "targets")
    {
        targets[count++] = (VkRenderingAttachmentInfo){
            VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, NULL, make_image(target, side),
            VK_IMAGE_LAYOUT_GENERAL, .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
    }
    vkCmdBeginRendering(commands, &(VkRenderingInfo){VK_STRUCTURE_TYPE_RENDERING_INFO,
                                                     .renderArea.extent = {side, side},
                                                     .layerCount = 1, .colorAttachmentCount = count,
                                                     .pColorAttachments = targets});
    vkCmdDraw(commands, number(draw, "patch_size") ?: 3, number(draw, "instances") ?: 1, 0, 0);
    vkCmdEndRendering(commands);
    VkBuffer buffer = make_buffer(NULL, size * MAX_SETS, &words);
    for (uint32_t i = 0; i < count; i++) {
        VkImage image = made.images.items[first_image + i];
        wait_for_all(image, VK_IMAGE_ASPECT_COLOR_BIT, VK_IMAGE_LAYOUT_GENERAL);
        vkCmdCopyImageToBuffer(
            commands, image, VK_IMAGE_LAYOUT_GENERAL, buffer, 1,
            &(VkBufferImageCopy){i * size, .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                 .imageExtent = {SIDE, SIDE, 1}});
    }
    *target_count = count;
    return words;
}

#define DESTROY_ALL(list, function)                                                                \
    while ((list).count)                                                                           \
    function(device, (list).items[--(list).count], NULL)

static void run_draw(const cJSON *draw)
{
    uint32_t side = number(draw, "side") ?: SIDE, target_count;
    CHECK(vkBeginCommandBuffer(
        commands,
        &(VkCommandBufferBeginInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
    VkPipelineLayout layout = make_layout(sp_json_get(draw, "layout"));
    SpOsTime start = sp_os_steady_now();
    VkPipeline pipeline = make_pipeline(draw, layout, side);
    printf("%" PRId64, sp_os_steady_now() - start);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    VkDescriptorPool pool = bind_resources(draw, layout);
    const uint32_t *words = record_pass(draw, side, &target_count);
    CHECK(vkEndCommandBuffer(commands));
    CHECK(has_complaint ? VK_ERROR_VALIDATION_FAILED_EXT : VK_SUCCESS);
    start = sp_os_steady_now();
    CHECK(vkQueueSubmit(queue, 1,
                        &(VkSubmitInfo){VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                                        .pCommandBuffers = &commands},
                        NULL));
    CHECK(vkQueueWaitIdle(queue));
    printf(" %" PRId64, sp_os_steady_now() - start);
    for (uint32_t i = 0; i < target_count * SIDE * SIDE * 4; i++)
        printf(" %x", words[i]);
    printf("\n");
    vkDestroyPipeline(device, pipeline, NULL);
    vkDestroyDescriptorPool(device, pool, NULL);
    vkDestroyPipelineLayout(device, layout, NULL);
    DESTROY_ALL(made.set_layouts, vkDestroyDescriptorSetLayout);
    DESTROY_ALL(made.modules, vkDestroyShaderModule);
    DESTROY_ALL(made.samplers, vkDestroySampler);
    DESTROY_ALL(made.views, vkDestroyImageView);
    DESTROY_ALL(made.images, vkDestroyImage);
    DESTROY_ALL(made.buffers, vkDestroyBuffer);
    DESTROY_ALL(made.memories, vkFreeMemory);
}

int main(int argc, char **argv)
{
    SpBuf text = {0};
    if (argc < 2 || !sp_read_file(argv[1], SIZE_MAX, &text))
        return 2;
    const cJSON *draws = cJSON_Parse(text.data);
    arena = sp_arena_new();
    open_device(argc < 3);
    for (const cJSON *draw = draws->child; draw; draw = draw->next)
        run_draw(draw);
    fflush(stdout);
    /* The driver's own leaks are not ours to count. */
    sp_os_exit(has_complaint);
}
