/* What a stage's attributes fix, and an engine must repeat or allow for when it makes a pipeline.
 */
#include "front/declared.h"
#include "targets/cross.h"

/* Its literals, or NULL if the module lacks the mode. */
static const uint32_t *find_mode(const SpModule *module, SpvExecutionMode mode)
{
    SP_EACH_GLOBAL(inst, module)
    {
        if (inst->op == SpvOpExecutionMode && inst->words[2] == mode)
            return inst->words + 3;
    }
    return NULL;
}

static const SpModeWord *find_word(const SpModule *module, const SpModeWord *words)
{
    while (words->word && (!words->mode || !find_mode(module, words->mode)))
        words++;
    return words;
}

static uint32_t count_input_vertices(const SpModule *module)
{
    uint32_t count = 0;
    SP_EACH_GLOBAL(inst, module)
    {
        if (inst->op == SpvOpVariable && inst->words[3] == SpvStorageClassInput &&
            sp_decoration(module, inst->result, SP_WHOLE, SpvDecorationLocation) &&
            !sp_decoration(module, inst->result, SP_WHOLE, SpvDecorationPatch))
            sp_constant_value(module, sp_pointee(module, inst)->words[3], &count);
    }
    return count;
}

SpTessellation sp_find_tessellation(const SpModule *module, const SpPlan *plan)
{
    SpTessellation modes = {find_word(module, sp_tessellation_words[0])->mode,
                            find_word(module, sp_tessellation_words[1])->mode,
                            .input_points = count_input_vertices(module)};
    SpvExecutionMode order = find_word(module, sp_tessellation_words[2])->mode;
    const uint32_t *output = find_mode(module, SpvExecutionModeOutputVertices);
    SP_EACH (entry, *plan) {
        if (entry->topic == SP_PLAN_PATCH_SIZE && !modes.input_points)
            modes.input_points = entry->number;
        if (entry->topic == SP_PLAN_HULL_MODE &&
            entry->number <= SpvExecutionModeSpacingFractionalOdd)
            modes.spacing = modes.spacing ?: entry->number;
        else if (entry->topic == SP_PLAN_HULL_MODE)
            order = order ?: entry->number;
    }
    modes.has_points = order == SpvExecutionModePointMode;
    modes.winding = modes.has_points ? 0 : order;
    modes.output_points = output ? *output : 0;
    return modes;
}

static void add_word(cJSON *object, const char *key, const SpModeWord *words, SpvExecutionMode mode)
{
    for (; mode && words->word; words++)
        if (words->mode == mode)
            sp_json_add_string(object, key, words->word);
}

static void add_literal(cJSON *object, const char *key, const SpModule *module,
                        SpvExecutionMode mode)
{
    const uint32_t *literal = find_mode(module, mode);
    if (literal)
        sp_json_add_count(object, key, *literal);
}

static void add_tessellation(const SpCross *cross, cJSON *object)
{
    SpTessellation modes = sp_find_tessellation(cross->module, cross->plan);
    add_word(object, "domain", sp_tessellation_words[0], modes.domain);
    add_word(object, "partitioning", sp_tessellation_words[1], modes.spacing);
    add_word(object, "topology", sp_tessellation_words[2],
             modes.has_points ? SpvExecutionModePointMode : modes.winding);
    if (modes.domain == SpvExecutionModeIsolines && !modes.has_points && !modes.winding)
        sp_json_add_string(object, "topology", "line");
    if (modes.input_points)
        sp_json_add_count(object, "input_control_points", modes.input_points);
    if (modes.output_points && cross->stage == SP_STAGE_HULL)
        sp_json_add_count(object, "output_control_points", modes.output_points);
}

static void add_primitives(const SpModule *module, bool is_mesh, cJSON *object)
{
    static const SpModeWord inputs[] = {{"point", SpvExecutionModeInputPoints},
                                        {"line", SpvExecutionModeInputLines},
                                        {"triangle", SpvExecutionModeTriangles},
                                        {"lineadj", SpvExecutionModeInputLinesAdjacency},
                                        {"triangleadj", SpvExecutionModeInputTrianglesAdjacency},
                                        {0}};
    static const SpModeWord outputs[] = {{"point", SpvExecutionModeOutputPoints},
                                         {"line", SpvExecutionModeOutputLineStrip},
                                         {"triangle", SpvExecutionModeOutputTriangleStrip},
                                         {"line", SpvExecutionModeOutputLinesEXT},
                                         {"triangle", SpvExecutionModeOutputTrianglesEXT},
                                         {0}};
    if (!is_mesh)
        sp_json_add_string(object, "input", find_word(module, inputs)->word);
    sp_json_add_string(object, "topology", find_word(module, outputs)->word);
    add_literal(object, "max_vertices", module, SpvExecutionModeOutputVertices);
    add_literal(object, "max_primitives", module, SpvExecutionModeOutputPrimitivesEXT);
    add_literal(object, "instances", module, SpvExecutionModeInvocations);
}

/* Every scalar is aligned to its own size, as Vulkan counts a payload. A bool takes four bytes. */
static uint64_t measure(const SpModule *module, const SpInst *type, uint64_t *alignment)
{
    uint64_t size = 0, own = 1;
    uint32_t count = 0;
    if (type->op == SpvOpTypeStruct) {
        for (uint32_t i = 2; i < type->count; i++) {
            uint64_t inner = 1,
                     member = measure(module, sp_definition(module, type->words[i]), &inner);
            size = (size + inner - 1) / inner * inner + member;
            own = inner > own ? inner : own;
        }
    } else if (type->op == SpvOpTypeVector || type->op == SpvOpTypeMatrix ||
               type->op == SpvOpTypeArray) {
        if (type->op != SpvOpTypeArray || !sp_constant_value(module, type->words[3], &count))
            count = type->words[3];
        size = count * measure(module, sp_definition(module, type->words[2]), &own);
    } else {
        size = own =
            type->op == SpvOpTypeInt || type->op == SpvOpTypeFloat ? type->words[2] / 8 : 4;
    }
    *alignment = own;
    return (size + own - 1) / own * own;
}

/* The largest of the variables in those storage classes. */
static void add_size(cJSON *object, const char *key, const SpModule *module, SpvStorageClass one,
                     SpvStorageClass other)
{
    uint64_t largest = 0, alignment;
    SP_EACH_GLOBAL(inst, module)
    {
        if (inst->op != SpvOpVariable || (inst->words[3] != one && inst->words[3] != other))
            continue;
        uint64_t size = measure(module, sp_pointee(module, inst), &alignment);
        largest = size > largest ? size : largest;
    }
    if (largest)
        sp_json_add_count(object, key, largest);
}

static void add_ray_tracing(const SpModule *module, cJSON *object)
{
    add_size(object, "payload_size", module, SpvStorageClassRayPayloadKHR,
             SpvStorageClassIncomingRayPayloadKHR);
    add_size(object, "attribute_size", module, SpvStorageClassHitAttributeKHR, SpvStorageClassMax);
    add_size(object, "callable_data_size", module, SpvStorageClassCallableDataKHR,
             SpvStorageClassIncomingCallableDataKHR);
    cJSON *records = sp_json_add(object, "shader_records", cJSON_CreateArray());
    SP_EACH_GLOBAL(inst, module)
    {
        if (inst->op != SpvOpVariable || inst->words[3] != SpvStorageClassShaderRecordBufferKHR)
            continue;
        cJSON *record = sp_json_add_object(records, NULL);
        sp_json_add_string(record, "name", sp_resource_name(module, inst));
        sp_reflect_members(module, sp_pointee(module, inst), record);
    }
}

void sp_reflect_modes(const SpCross *cross, cJSON *object)
{
    const SpModule *module = cross->module;
    SpStage stage = cross->stage;
    if (stage == SP_STAGE_HULL || stage == SP_STAGE_DOMAIN)
        add_tessellation(cross, sp_json_add_object(object, "tessellation"));
    if (stage == SP_STAGE_GEOMETRY || stage == SP_STAGE_MESH)
        add_primitives(module, stage == SP_STAGE_MESH,
                       sp_json_add_object(object, sp_stage_names[stage]));
    if (stage == SP_STAGE_LIBRARY)
        add_ray_tracing(module, sp_json_add_object(object, "ray_tracing"));
    add_size(object, "payload_size", module, SpvStorageClassTaskPayloadWorkgroupEXT,
             SpvStorageClassMax);
    if (sp_plan_find(cross->plan, SP_PLAN_FEEDS_HULL, 0))
        sp_json_add(object, "feeds_hull", cJSON_CreateTrue());
}
