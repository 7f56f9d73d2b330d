#include "render/gpu.h"

#include <stdio.h>
#include <string.h>

enum { MAX_DEVICES = 32, MAX_QUEUE_FAMILIES = 32 };

void sp_gpu_fail(SpGpu *gpu, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(gpu->drawn->failure, sizeof gpu->drawn->failure, format, arguments);
    va_end(arguments);
    sp_os_write(gpu->reply, gpu->drawn, sizeof *gpu->drawn);
    sp_os_exit(1);
}

void sp_gpu_check(SpGpu *gpu, const char *function, VkResult result)
{
    if (result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY)
        sp_gpu_fail(gpu, "%s ran out of memory; try a smaller --size", function);
    if (result == VK_ERROR_DEVICE_LOST)
        sp_gpu_fail(gpu, "the device was lost, as happens when a shader runs too long");
    if (result < 0)
        sp_gpu_fail(gpu, "%s failed with VkResult %d; --validate may say why", function, result);
}

_Noreturn static void fail_without_driver(SpGpu *gpu)
{
    sp_gpu_fail(gpu, "no Vulkan driver was found; install mesa-vulkan-drivers and libvulkan1, "
                     "which need no GPU");
}

static VKAPI_ATTR VkBool32 VKAPI_CALL on_validation_error(
    VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT types,
    const VkDebugUtilsMessengerCallbackDataEXT *data, void *gpu)
{
    (void)severity;
    (void)types;
    sp_gpu_fail(gpu, "the validation layer objects: %s", data->pMessage);
}

static VkInstance open_instance(SpGpu *gpu, bool validates)
{
    PFN_vkGetInstanceProcAddr find =
        (PFN_vkGetInstanceProcAddr)sp_os_vulkan_function("vkGetInstanceProcAddr");
    if (!find)
        fail_without_driver(gpu);
    VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo = &(VkApplicationInfo){.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                                 .pApplicationName = "shaderperm",
                                                 .apiVersion = VK_API_VERSION_1_3},
        .enabledLayerCount = validates,
        .ppEnabledLayerNames = (const char *[]){"VK_LAYER_KHRONOS_validation"},
        .enabledExtensionCount = validates,
        .ppEnabledExtensionNames = (const char *[]){VK_EXT_DEBUG_UTILS_EXTENSION_NAME},
    };
    VkInstance instance;
    VkResult result =
        ((PFN_vkCreateInstance)find(NULL, "vkCreateInstance"))(&info, NULL, &instance);
    if (result == VK_ERROR_LAYER_NOT_PRESENT)
        sp_gpu_fail(gpu, "--validate needs the validation layer; install vulkan-validationlayers");
    if (result != VK_SUCCESS)
        fail_without_driver(gpu);
#define FIND(name) gpu->name = (PFN_vk##name)find(instance, "vk" #name);
    SP_VULKAN_FUNCTIONS(FIND)
#undef FIND
    if (!validates)
        return instance;
    VkDebugUtilsMessengerCreateInfoEXT listening = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = on_validation_error,
        .pUserData = gpu,
    };
    PFN_vkCreateDebugUtilsMessengerEXT start_listening =
        (PFN_vkCreateDebugUtilsMessengerEXT)find(instance, "vkCreateDebugUtilsMessengerEXT");
    VkDebugUtilsMessengerEXT messenger;
    sp_gpu_check(gpu, "vkCreateDebugUtilsMessengerEXT",
                 start_listening(instance, &listening, NULL, &messenger));
    return instance;
}

static bool find_graphics_queue(SpGpu *gpu, VkPhysicalDevice device, uint32_t *index)
{
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    uint32_t count = MAX_QUEUE_FAMILIES;
    gpu->GetPhysicalDeviceQueueFamilyProperties(device, &count, families);
    for (*index = 0; *index < count; ++*index)
        if (families[*index].queueFlags & VK_QUEUE_GRAPHICS_BIT)
            return true;
    return false;
}

static int rank(VkPhysicalDeviceType type)
{
    if (type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU)
        return 3;
    return type == VK_PHYSICAL_DEVICE_TYPE_CPU ? 1 : 2;
}

static bool is_wanted(const char *wanted, uint32_t index, const char *name)
{
    char *end;
    unsigned long number = strtoul(wanted, &end, 10);
    return *wanted && !*end && number < MAX_DEVICES ? number == index : !!strcasestr(name, wanted);
}

/* Returns the family of its graphics queue. */
static uint32_t choose_device(SpGpu *gpu, VkInstance instance, const char *wanted)
{
    VkPhysicalDevice devices[MAX_DEVICES];
    uint32_t count = MAX_DEVICES, chosen_family = 0, family;
    if (gpu->EnumeratePhysicalDevices(instance, &count, devices) < 0)
        fail_without_driver(gpu);
    SpBuf names = {0};
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        gpu->GetPhysicalDeviceProperties(devices[i], &properties);
        if (properties.apiVersion < VK_API_VERSION_1_1 ||
            !find_graphics_queue(gpu, devices[i], &family))
            continue;
        sp_buf_printf(&names, "%s%u: %s", names.size ? "; " : "", i, properties.deviceName);
        if ((wanted && !is_wanted(wanted, i, properties.deviceName)) ||
            (gpu->physical && rank(properties.deviceType) <= rank(gpu->properties.deviceType)))
            continue;
        gpu->physical = devices[i];
        gpu->properties = properties;
        chosen_family = family;
    }
    if (!names.size)
        fail_without_driver(gpu);
    if (!gpu->physical)
        sp_gpu_fail(gpu, "no device matches '%s'; there are %s", wanted, names.data);
    sp_buf_free(&names);
    return chosen_family;
}

/* Those of the extensions that HLSL can call for which the device has. */
static SpStrings find_extensions(SpGpu *gpu)
{
    static const char *const useful[] = {VK_EXT_SHADER_STENCIL_EXPORT_EXTENSION_NAME,
                                         VK_KHR_SHADER_NON_SEMANTIC_INFO_EXTENSION_NAME,
                                         VK_EXT_SHADER_DEMOTE_TO_HELPER_INVOCATION_EXTENSION_NAME,
                                         VK_EXT_SHADER_VIEWPORT_INDEX_LAYER_EXTENSION_NAME};
    uint32_t count = 0;
    SP_VK(gpu, EnumerateDeviceExtensionProperties, gpu->physical, NULL, &count, NULL);
    VkExtensionProperties *present = SP_NEW(gpu->arena, VkExtensionProperties, count);
    SP_VK(gpu, EnumerateDeviceExtensionProperties, gpu->physical, NULL, &count, present);
    SpStrings names = {0};
    for (uint32_t i = 0; i < count; i++)
        for (size_t k = 0; k < SP_COUNT_OF(useful); k++)
            if (strcmp(present[i].extensionName, useful[k]) == 0)
                SP_PUSH(names, useful[k]);
    return names;
}

/* With every feature that it has, since the shader may need any. */
static void create_device(SpGpu *gpu, uint32_t family)
{
    uint32_t version = gpu->properties.apiVersion;
    VkPhysicalDeviceVulkan13Features third = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
    VkPhysicalDeviceVulkan12Features second = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .pNext = version >= VK_API_VERSION_1_3 ? &third : NULL};
    VkPhysicalDeviceVulkan11Features first = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, .pNext = &second};
    VkPhysicalDeviceFeatures2 features = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                          .pNext = version >= VK_API_VERSION_1_2 ? &first : NULL};
    gpu->GetPhysicalDeviceFeatures2(gpu->physical, &features);
    SpStrings extensions = find_extensions(gpu);
    VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueFamilyIndex = family,
        .queueCount = 1,
        .pQueuePriorities = (float[]){1},
    };
    VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &features,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
        .enabledExtensionCount = (uint32_t)extensions.count,
        .ppEnabledExtensionNames = extensions.items,
    };
    SP_VK(gpu, CreateDevice, gpu->physical, &info, NULL, &gpu->device);
    SP_VEC_FREE(extensions);
}

void sp_gpu_open(SpGpu *gpu, const SpDrawRequest *request)
{
    uint32_t vulkan_version = request->draw.vulkan_version;
    uint32_t family = choose_device(gpu, open_instance(gpu, request->validates), request->device);
    snprintf(gpu->drawn->device, sizeof gpu->drawn->device, "%s", gpu->properties.deviceName);
    uint32_t minor = VK_API_VERSION_MINOR(gpu->properties.apiVersion);
    if (minor < vulkan_version % 10)
        sp_gpu_fail(gpu,
                    "it is compiled for Vulkan 1.%u, and %s has only 1.%u; see --vulkan-version",
                    vulkan_version % 10, gpu->properties.deviceName, minor);
    create_device(gpu, family);
    gpu->GetDeviceQueue(gpu->device, family, 0, &gpu->queue);

    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                    .queueFamilyIndex = family};
    VkCommandBufferAllocateInfo commands = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandBufferCount = 1};
    SP_VK(gpu, CreateCommandPool, gpu->device, &pool, NULL, &commands.commandPool);
    SP_VK(gpu, AllocateCommandBuffers, gpu->device, &commands, &gpu->commands);
}
