/* Types are told in HLSL's terms. Its float3x4 has three rows, which SPIR-V calls columns, so the
 * words for a matrix's order in memory are swapped too. */
#include "spirv/reflect.h"

#include "spirv/passes.h"

#include <string.h>

static const char *const kind_names[] = {
    [SP_UNIFORM_BUFFER] = "uniform_buffer",
    [SP_STORAGE_BUFFER] = "storage_buffer",
    [SP_PUSH_CONSTANT] = "push_constant",
    [SP_SAMPLED_IMAGE] = "sampled_image",
    [SP_STORAGE_IMAGE] = "storage_image",
    [SP_UNIFORM_TEXEL_BUFFER] = "uniform_texel_buffer",
    [SP_STORAGE_TEXEL_BUFFER] = "storage_texel_buffer",
    [SP_SAMPLER] = "sampler",
    [SP_COMBINED_IMAGE_SAMPLER] = "combined_image_sampler",
    [SP_INPUT_ATTACHMENT] = "input_attachment",
    [SP_ACCELERATION_STRUCTURE] = "acceleration_structure",
};

/* By SpvDim and by SpvImageFormat. */
static const char *const dimension_names[] = {"1d", "2d", "3d", "cube", "rect", "buffer", "2d"};
static const char *const format_names[] = {
    // clang-format off
    NULL, "rgba32f", "rgba16f", "r32f", "rgba8", "rgba8_snorm", "rg32f", "rg16f", "r11f_g11f_b10f",
    "r16f", "rgba16", "rgb10_a2", "rg16", "rg8", "r16", "r8", "rgba16_snorm", "rg16_snorm",
    "rg8_snorm", "r16_snorm", "r8_snorm", "rgba32i", "rgba16i", "rgba8i", "r32i", "rg32i", "rg16i",
    "rg8i", "r16i", "r8i", "rgba32ui", "rgba16ui", "rgba8ui", "r32ui", "rgb10_a2ui", "rg32ui",
    "rg16ui", "rg8ui", "r16ui", "r8ui", "r64ui", "r64i",
    // clang-format on
};

static const struct {
    SpvBuiltIn built_in;
    const char *semantic;
} system_values[] = {
    {SpvBuiltInPosition, "SV_POSITION0"},
    {SpvBuiltInFragCoord, "SV_POSITION0"},
    {SpvBuiltInPointSize, "PSIZE0"},
    {SpvBuiltInClipDistance, "SV_CLIPDISTANCE0"},
    {SpvBuiltInCullDistance, "SV_CULLDISTANCE0"},
    {SpvBuiltInVertexIndex, "SV_VERTEXID0"},
    {SpvBuiltInInstanceIndex, "SV_INSTANCEID0"},
    {SpvBuiltInBaseVertex, "SV_STARTVERTEXLOCATION0"},
    {SpvBuiltInBaseInstance, "SV_STARTINSTANCELOCATION0"},
    {SpvBuiltInCullPrimitiveEXT, "SV_CULLPRIMITIVE0"},
    {SpvBuiltInPrimitiveShadingRateKHR, "SV_SHADINGRATE0"},
    {SpvBuiltInShadingRateKHR, "SV_SHADINGRATE0"},
    {SpvBuiltInPrimitiveId, "SV_PRIMITIVEID0"},
    {SpvBuiltInLayer, "SV_RENDERTARGETARRAYINDEX0"},
    {SpvBuiltInViewportIndex, "SV_VIEWPORTARRAYINDEX0"},
    {SpvBuiltInViewIndex, "SV_VIEWID0"},
    {SpvBuiltInTessLevelOuter, "SV_TESSFACTOR0"},
    {SpvBuiltInTessLevelInner, "SV_INSIDETESSFACTOR0"},
    {SpvBuiltInTessCoord, "SV_DOMAINLOCATION0"},
    {SpvBuiltInFrontFacing, "SV_ISFRONTFACE0"},
    {SpvBuiltInSampleId, "SV_SAMPLEINDEX0"},
    {SpvBuiltInSampleMask, "SV_COVERAGE0"},
    {SpvBuiltInFullyCoveredEXT, "SV_INNERCOVERAGE0"},
    {SpvBuiltInBaryCoordKHR, "SV_BARYCENTRICS0"},
    {SpvBuiltInBaryCoordNoPerspKHR, "SV_BARYCENTRICS0"},
    {SpvBuiltInFragDepth, "SV_DEPTH0"},
    {SpvBuiltInFragStencilRefEXT, "SV_STENCILREF0"},
    {SpvBuiltInGlobalInvocationId, "SV_DISPATCHTHREADID0"},
    {SpvBuiltInWorkgroupId, "SV_GROUPID0"},
    {SpvBuiltInLocalInvocationId, "SV_GROUPTHREADID0"},
    {SpvBuiltInLocalInvocationIndex, "SV_GROUPINDEX0"},
};

static const SpInst *inner_type(const SpModule *module, const SpInst *type)
{
    return sp_definition(module, type->words[2]);
}

static bool is_array(const SpInst *type)
{
    return type->op == SpvOpTypeArray || type->op == SpvOpTypeRuntimeArray;
}

/* 0 when unbounded. A specialisation constant gives its default. */
static uint32_t array_length(const SpModule *module, const SpInst *type)
{
    const SpInst *length = sp_definition(module, type->op == SpvOpTypeArray ? type->words[3] : 0);
    return length->op == SpvOpConstant || length->op == SpvOpSpecConstant ? length->words[3] : 0;
}

static const char *name_type(const SpModule *module, const SpInst *type)
{
    const SpInst *inner;
    switch (type->op) {
    case SpvOpTypeBool:
        return "bool";
    case SpvOpTypeFloat:
        return type->words[2] == 32 ? "float" : type->words[2] == 64 ? "double" : "float16_t";
    case SpvOpTypeInt:
        if (type->words[2] == 32)
            return type->words[3] ? "int" : "uint";
        return sp_arena_printf(module->arena, "%sint%u_t", type->words[3] ? "" : "u",
                               type->words[2]);
    case SpvOpTypeVector:
        return sp_arena_printf(module->arena, "%s%u", name_type(module, inner_type(module, type)),
                               type->words[3]);
    case SpvOpTypeMatrix:
        inner = inner_type(module, type);
        return sp_arena_printf(module->arena, "%s%ux%u",
                               name_type(module, inner_type(module, inner)), type->words[3],
                               inner->words[3]);
    default:
        return sp_name_of(module, type->result, SP_WHOLE);
    }
}

/* Returns the type of an element. */
static const SpInst *add_type(const SpModule *module, const SpInst *type, cJSON *object)
{
    cJSON *lengths = is_array(type) ? cJSON_CreateArray() : NULL;
    for (; is_array(type); type = inner_type(module, type))
        sp_json_add_count(lengths, NULL, array_length(module, type));
    sp_json_add_string(object, "type", name_type(module, type));
    if (lengths)
        sp_json_add(object, "array", lengths);
    return type;
}

static uint64_t add_members(const SpModule *module, const SpInst *type, cJSON *object);

/* Returns the size of a member that is no array, or of one element. */
static uint64_t add_element(const SpModule *module, const SpInst *parent, uint32_t index,
                            const SpInst *type, cJSON *object)
{
    if (type->op == SpvOpTypeStruct)
        return add_members(module, type, object);
    if (type->op == SpvOpTypeVector)
        return (uint64_t)type->words[3] * inner_type(module, type)->words[2] / 8;
    if (type->op != SpvOpTypeMatrix)
        return type->words[2] / 8;
    uint64_t stride = sp_decoration_or(module, parent->result, index, SpvDecorationMatrixStride, 0);
    bool by_columns = sp_decoration(module, parent->result, index, SpvDecorationRowMajor);
    sp_json_add_count(object, "matrix_stride", stride);
    sp_json_add_string(object, "major", by_columns ? "column" : "row");
    return stride * (by_columns ? inner_type(module, type) : type)->words[3];
}

/* Returns where the last member ends. */
static uint64_t add_members(const SpModule *module, const SpInst *type, cJSON *object)
{
    cJSON *members = sp_json_add(object, "members", cJSON_CreateArray());
    uint64_t end = 0;
    for (uint32_t i = 0; i + 2 < type->count; i++) {
        cJSON *member = sp_json_add_object(members, NULL);
        const SpInst *whole = sp_definition(module, type->words[i + 2]);
        uint64_t offset = sp_decoration_or(module, type->result, i, SpvDecorationOffset, 0);
        sp_json_add_string(member, "name", sp_name_of(module, type->result, i));
        const SpInst *element = add_type(module, whole, member);
        sp_json_add_count(member, "offset", offset);
        uint64_t size = add_element(module, type, i, element, member);
        if (is_array(whole)) {
            uint64_t stride =
                sp_decoration_or(module, whole->result, SP_WHOLE, SpvDecorationArrayStride, 0);
            sp_json_add_count(member, "array_stride", stride);
            size = stride * array_length(module, whole);
        }
        sp_json_add_count(member, "size", size);
        end = offset + size > end ? offset + size : end;
    }
    return end;
}

void sp_reflect_members(const SpModule *module, const SpInst *type, cJSON *object)
{
    sp_json_add_count(object, "size", add_members(module, type, object));
}

static void add_flag(cJSON *object, const char *key, bool is_set)
{
    if (is_set)
        sp_json_add(object, key, cJSON_CreateTrue());
}

static void add_image(const SpModule *module, const SpInst *image, cJSON *object)
{
    if (image->words[3] < SP_COUNT_OF(dimension_names))
        sp_json_add_string(object, "dimension", dimension_names[image->words[3]]);
    add_flag(object, "arrayed", image->words[5]);
    add_flag(object, "multisampled", image->words[6]);
    sp_json_add_string(object, "type", name_type(module, inner_type(module, image)));
    if (image->words[8] && image->words[8] < SP_COUNT_OF(format_names))
        sp_json_add_string(object, "format", format_names[image->words[8]]);
}

void sp_reflect_resource(const SpModule *module, const SpResource *resource, cJSON *object)
{
    const SpInst *type = resource->type;
    sp_json_add_string(object, "name", resource->name);
    sp_json_add_string(object, "kind", kind_names[resource->kind]);
    sp_json_add_count(object, "count", resource->count);
    add_flag(object, "writable", resource->class_ == SP_REGISTER_U);
    if (type->op == SpvOpTypeStruct)
        sp_reflect_members(module, type, object);
    else if (type->op == SpvOpTypeImage)
        add_image(module, type, object);
    else if (type->op == SpvOpTypeSampledImage)
        add_image(module, inner_type(module, type), object);
    add_flag(object, "depth", resource->is_compared && resource->kind != SP_SAMPLER);
    if (resource->kind == SP_INPUT_ATTACHMENT)
        sp_json_add_count(
            object, "attachment",
            sp_decoration_or(module, resource->id, SP_WHOLE, SpvDecorationInputAttachmentIndex, 0));
}

/* Inputs, outputs and constants, to be sorted. */
typedef struct {
    uint64_t order;
    const SpInst *inst;
} Entry;
typedef SP_VEC(Entry) Entries;

static int compare_entries(const void *left, const void *right)
{
    const Entry *a = left, *b = right;
    if (a->order != b->order)
        return a->order < b->order ? -1 : 1;
    return (a->inst->result > b->inst->result) - (a->inst->result < b->inst->result);
}

static const char *find_semantic(const SpModule *module, SpId id, const uint32_t *built_in)
{
    /* The front end had it under another target's name. */
    if (sp_decoration_or(module, id, SP_WHOLE, SpvDecorationIndex, 0))
        return "SV_TARGET1";
    if (!built_in)
        return (const char *)sp_decoration(module, id, SP_WHOLE, SpvDecorationUserSemantic);
    if (*built_in == SpvBuiltInInvocationId)
        return sp_execution_model(module) == SpvExecutionModelGeometry ? "SV_GSINSTANCEID0"
                                                                       : "SV_OUTPUTCONTROLPOINTID0";
    for (size_t i = 0; i < SP_COUNT_OF(system_values); i++)
        if (system_values[i].built_in == *built_in)
            return system_values[i].semantic;
    return NULL;
}

static void add_variable(const SpModule *module, const SpInst *variable, cJSON *object)
{
    SpId id = variable->result;
    const uint32_t *built_in = sp_decoration(module, id, SP_WHOLE, SpvDecorationBuiltIn);
    const uint32_t *location = sp_decoration(module, id, SP_WHOLE, SpvDecorationLocation);
    const uint32_t *index = sp_decoration(module, id, SP_WHOLE, SpvDecorationIndex);
    const char *name = sp_name_of(module, id, SP_WHOLE);
    /* "@entryPointOutput.color" is a member of the result. */
    if (*name == '@')
        name = strchr(name, '.') ? strchr(name, '.') + 1 : "";
    const char *semantic = find_semantic(module, id, built_in);
    bool is_displaced = semantic && *semantic == *SP_DISPLACED_MARK;
    sp_json_add_string(object, "name", name);
    sp_json_add_string(object, "semantic", semantic ? semantic + is_displaced : "");
    add_flag(object, "builtin", !location);
    if (location)
        sp_json_add_count(object, "location", *location);
    if (sp_decoration_or(module, id, SP_WHOLE, SpvDecorationComponent, 0))
        sp_json_add_count(object, "component",
                          *sp_decoration(module, id, SP_WHOLE, SpvDecorationComponent));
    add_flag(object, "displaced", is_displaced);
    if (index)
        sp_json_add_count(object, "index", *index);
    add_type(module, sp_pointee(module, variable), object);
    if (sp_decoration(module, id, SP_WHOLE, SpvDecorationFlat))
        sp_json_add_string(object, "interpolation", "flat");
    else if (sp_decoration(module, id, SP_WHOLE, SpvDecorationNoPerspective) ||
             (built_in && *built_in == SpvBuiltInBaryCoordNoPerspKHR))
        sp_json_add_string(object, "interpolation", "noperspective");
    add_flag(object, "patch", sp_decoration(module, id, SP_WHOLE, SpvDecorationPatch));
    add_flag(object, "per_primitive",
             sp_decoration(module, id, SP_WHOLE, SpvDecorationPerPrimitiveEXT));
}

/* By location, and then the built-in ones. */
static void add_variables(const SpModule *module, SpvStorageClass storage, cJSON *list)
{
    Entries entries = {0};
    SP_EACH_GLOBAL(inst, module)
    {
        if (inst->op != SpvOpVariable || inst->words[3] != storage)
            continue;
        uint64_t location =
            sp_decoration_or(module, inst->result, SP_WHOLE, SpvDecorationLocation, UINT32_MAX);
        SP_PUSH(entries, (Entry){location << 32 | sp_decoration_or(module, inst->result, SP_WHOLE,
                                                                   SpvDecorationBuiltIn, 0),
                                 inst});
    }
    SP_SORT(entries, compare_entries);
    SP_EACH (entry, entries)
        add_variable(module, entry->inst, sp_json_add_object(list, NULL));
    SP_VEC_FREE(entries);
}

/* Only 32-bit numbers and bools have one here. */
static void add_default(const SpModule *module, const SpInst *constant, cJSON *object)
{
    const SpInst *type = sp_definition(module, constant->type);
    if (type->op == SpvOpTypeBool) {
        sp_json_add(object, "default", cJSON_CreateBool(constant->op == SpvOpSpecConstantTrue));
    } else if (type->words[2] == 32 && type->op == SpvOpTypeFloat) {
        float value;
        memcpy(&value, &constant->words[3], sizeof value);
        sp_json_add(object, "default", cJSON_CreateNumber(value));
    } else if (type->words[2] == 32) {
        sp_json_add_integer(object, "default",
                            type->words[3] ? (int32_t)constant->words[3]
                                           : (int64_t)constant->words[3]);
    }
}

static void add_constants(const SpModule *module, cJSON *list)
{
    Entries entries = {0};
    SP_EACH_GLOBAL(inst, module)
    {
        const uint32_t *id = sp_decoration(module, inst->result, SP_WHOLE, SpvDecorationSpecId);
        if (id)
            SP_PUSH(entries, (Entry){*id, inst});
    }
    SP_SORT(entries, compare_entries);
    SP_EACH (entry, entries) {
        cJSON *object = sp_json_add_object(list, NULL);
        sp_json_add_string(object, "name", sp_name_of(module, entry->inst->result, SP_WHOLE));
        sp_json_add_count(object, "id", entry->order);
        add_type(module, sp_definition(module, entry->inst->type), object);
        add_default(module, entry->inst, object);
    }
    SP_VEC_FREE(entries);
}

/* As [shader("...")] names it; NULL for a stage that is not of ray tracing. */
static const char *name_ray_stage(const SpInst *entry)
{
    static const char *const names[] = {"raygeneration", "intersection", "anyhit",
                                        "closesthit",    "miss",         "callable"};
    uint32_t index = entry->words[1] - SpvExecutionModelRayGenerationKHR;
    return index < SP_COUNT_OF(names) ? names[index] : NULL;
}

static void add_entry_points(const SpModule *module, cJSON *object)
{
    cJSON *list = NULL;
    SP_EACH_GLOBAL(inst, module)
    {
        if (inst->op != SpvOpEntryPoint || !name_ray_stage(inst))
            continue;
        list = list ? list : sp_json_add(object, "entry_points", cJSON_CreateArray());
        cJSON *entry = sp_json_add_object(list, NULL);
        sp_json_add_string(entry, "name", sp_inst_string(inst, 3));
        sp_json_add_string(entry, "stage", name_ray_stage(inst));
    }
}

void sp_reflect_stage(const SpModule *module, cJSON *object)
{
    add_entry_points(module, object);
    SP_EACH_GLOBAL(inst, module)
    {
        if (inst->op != SpvOpExecutionMode || inst->words[2] != SpvExecutionModeLocalSize)
            continue;
        cJSON *size = sp_json_add(object, "thread_group_size", cJSON_CreateArray());
        for (uint32_t i = 3; i < inst->count; i++)
            sp_json_add_count(size, NULL, inst->words[i]);
    }
    add_variables(module, SpvStorageClassInput, sp_json_add(object, "inputs", cJSON_CreateArray()));
    add_variables(module, SpvStorageClassOutput,
                  sp_json_add(object, "outputs", cJSON_CreateArray()));
    add_constants(module, sp_json_add(object, "constants", cJSON_CreateArray()));
}
