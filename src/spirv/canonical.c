/* Compacting ids is not enough to hide dead code. Types and constants stand in the order in which
 * the front end first met them, dead code included, and a dead resource leaves its capability. So
 * the module is written anew from what its functions reach, in the order that they reach it. */
#include "base/map.h"
#include "spirv/passes.h"

#include <string.h>

typedef SP_VEC(const SpInst *) Insts;

typedef struct {
    const SpModule *module;
    bool keeps_semantics;
    SpId *new_ids;   /* by old id; 0 while unreached */
    bool *is_global; /* by old id */
    Insts numbered;  /* the definition of each new id, from 1 */
    Insts emitted;
    SpMap by_content;
    SP_VEC(uint32_t) content;
} Writer;

static void number(Writer *writer, const SpInst *inst)
{
    SP_PUSH(writer->numbered, inst);
    writer->new_ids[inst->result] = (SpId)writer->numbered.count;
}

static void emit(Writer *writer, const SpInst *inst)
{
    SP_PUSH(writer->emitted, inst);
}

/* The optimiser may or may not find an equal one to reuse, depending on what dead code made. */
static bool is_shareable(const Writer *writer, const SpInst *inst)
{
    bool is_value = inst->op == SpvOpUndef || inst->op == SpvOpTypePointer ||
                    (inst->op >= SpvOpConstantTrue && inst->op <= SpvOpConstantNull);
    return is_value && !writer->module->ids.items[inst->result].annotations;
}

static bool reuse_equal(Writer *writer, const SpInst *inst)
{
    writer->content.count = 0;
    for (uint32_t i = 0; i < inst->count; i++)
        SP_PUSH(writer->content, inst->is_id[i] ? writer->new_ids[inst->words[i]] : inst->words[i]);
    SpHash key = sp_hash(writer->content.items, inst->count * sizeof(uint32_t));
    writer->new_ids[inst->result] = (SpId)sp_map_get(&writer->by_content, key);
    if (!writer->new_ids[inst->result])
        sp_map_put(&writer->by_content, key, writer->numbered.count + 1);
    return writer->new_ids[inst->result] != 0;
}

/* Numbers the globals that an instruction uses, each after those that it uses itself. */
static void reach_operands(Writer *writer, const SpInst *inst)
{
    for (uint32_t i = 1; i < inst->count; i++) {
        SpId id = inst->words[i];
        if (!inst->is_id[i] || id == inst->result || !writer->is_global[id] || writer->new_ids[id])
            continue;
        const SpInst *global = sp_definition(writer->module, id);
        reach_operands(writer, global);
        if (!is_shareable(writer, global) || !reuse_equal(writer, global))
            number(writer, global);
    }
}

static bool is_preamble(SpvOp op)
{
    return op == SpvOpMemoryModel || op == SpvOpEntryPoint || op == SpvOpExecutionMode ||
           op == SpvOpExecutionModeId;
}

/* Gives the number of globals, which come first. */
static size_t number_ids(Writer *writer)
{
    const SpModule *module = writer->module;
    SP_EACH_GLOBAL(inst, module)
    {
        writer->is_global[inst->result] |= inst->result && inst->op != SpvOpNop;
    }
    SP_EACH_GLOBAL(inst, module)
    {
        /* Nothing names the parts of a long source, which must stay in their order. */
        if (inst->op == SpvOpExtInst && !writer->new_ids[inst->result]) {
            reach_operands(writer, inst);
            number(writer, inst);
        }
        if (is_preamble(inst->op) || inst->op == SpvOpSource ||
            (inst->op == SpvOpDecorate && inst->words[2] == SpvDecorationBuiltIn &&
             inst->words[3] == SpvBuiltInWorkgroupSize))
            reach_operands(writer, inst);
    }
    for (const SpInst *inst = module->functions; inst; inst = inst->next)
        if (inst->op != SpvOpNop)
            reach_operands(writer, inst);
    size_t global_count = writer->numbered.count;
    for (const SpInst *inst = module->functions; inst; inst = inst->next)
        if (inst->op != SpvOpNop && inst->result)
            number(writer, inst);
    return global_count;
}

static bool is_extended_format(SpvImageFormat format)
{
    return format > SpvImageFormatRgba8Snorm &&
           !(format >= SpvImageFormatRgba32i && format <= SpvImageFormatR32i) &&
           !(format >= SpvImageFormatRgba32ui && format <= SpvImageFormatR32ui);
}

typedef enum { UNRELATED, NOT_NEEDED, NEEDED } Need;

/* Whether a declaration needs a capability, among those that a mere declaration brings. */
static Need find_need(const SpModule *module, const SpInst *inst, SpvCapability capability)
{
    static const uint32_t no_image[9] = {[3] = SpvDim2D};
    const uint32_t *image = inst->op == SpvOpTypeImage ? inst->words : no_image;
    bool arrayed = image[5], multisampled = image[6], storage = image[7] == 2, needed;
    switch (capability) {
    case SpvCapabilityFloat16:
    case SpvCapabilityFloat64:
        needed = inst->op == SpvOpTypeFloat &&
                 inst->words[2] == (capability == SpvCapabilityFloat16 ? 16 : 64);
        break;
    case SpvCapabilityInt16:
    case SpvCapabilityInt64:
        needed = inst->op == SpvOpTypeInt &&
                 inst->words[2] == (capability == SpvCapabilityInt16 ? 16 : 64);
        break;
    case SpvCapabilitySampled1D:
    case SpvCapabilityImage1D:
        needed = image[3] == SpvDim1D && storage == (capability == SpvCapabilityImage1D);
        break;
    case SpvCapabilitySampledBuffer:
    case SpvCapabilityImageBuffer:
        needed = image[3] == SpvDimBuffer && storage == (capability == SpvCapabilityImageBuffer);
        break;
    case SpvCapabilitySampledCubeArray:
    case SpvCapabilityImageCubeArray:
        needed = image[3] == SpvDimCube && arrayed &&
                 storage == (capability == SpvCapabilityImageCubeArray);
        break;
    case SpvCapabilityStorageImageMultisample:
    case SpvCapabilityImageMSArray:
        needed = multisampled && storage && (arrayed || capability != SpvCapabilityImageMSArray);
        break;
    case SpvCapabilityInputAttachment:
        needed = image[3] == SpvDimSubpassData;
        break;
    case SpvCapabilityStorageImageExtendedFormats:
        needed = is_extended_format(image[8]);
        break;
    case SpvCapabilityRuntimeDescriptorArray:
        needed = inst->op == SpvOpVariable && sp_pointee(module, inst)->op == SpvOpTypeRuntimeArray;
        break;
    default:
        return UNRELATED;
    }
    return needed ? NEEDED : NOT_NEEDED;
}

static bool is_capability_kept(const Writer *writer, size_t global_count, SpvCapability capability)
{
    for (size_t i = 0; i < global_count; i++)
        if (find_need(writer->module, writer->numbered.items[i], capability) != NOT_NEEDED)
            return true;
    return false;
}

static int compare_words(const void *left, const void *right)
{
    const SpInst *a = *(const SpInst *const *)left, *b = *(const SpInst *const *)right;
    if (a->op != b->op)
        return a->op < b->op ? -1 : 1;
    for (uint32_t i = 1; i < a->count && i < b->count; i++)
        if (a->words[i] != b->words[i])
            return a->words[i] < b->words[i] ? -1 : 1;
    return (a->count > b->count) - (a->count < b->count);
}

/* Empties the list. */
static void emit_sorted(Writer *writer, Insts *insts)
{
    SP_SORT(*insts, compare_words);
    for (size_t i = 0; i < insts->count; i++)
        if (!i || compare_words(&insts->items[i - 1], &insts->items[i]))
            emit(writer, insts->items[i]);
    insts->count = 0;
}

static void emit_requirements(Writer *writer, size_t global_count)
{
    Insts kept = {0};
    bool indexes_descriptors = false;
    SP_EACH_GLOBAL(inst, writer->module)
    {
        if (inst->op != SpvOpCapability ||
            !is_capability_kept(writer, global_count, inst->words[1]))
            continue;
        SP_PUSH(kept, inst);
        indexes_descriptors |=
            inst->words[1] >= SpvCapabilityShaderNonUniform &&
            inst->words[1] <= SpvCapabilityStorageTexelBufferArrayNonUniformIndexing;
    }
    emit_sorted(writer, &kept);
    SP_EACH_GLOBAL(inst, writer->module)
    {
        const char *name = inst->op == SpvOpExtension ? sp_inst_string(inst, 1) : NULL;
        if (name && strcmp(name, "SPV_GOOGLE_hlsl_functionality1") != 0 &&
            strcmp(name, "SPV_GOOGLE_user_type") != 0 &&
            (indexes_descriptors || strcmp(name, "SPV_EXT_descriptor_indexing") != 0))
            SP_PUSH(kept, inst);
    }
    emit_sorted(writer, &kept);
    SP_VEC_FREE(kept);
}

static bool is_left_out(const Writer *writer, const SpInst *inst)
{
    if (inst->op == SpvOpMemberDecorateString)
        return inst->words[3] == SpvDecorationUserSemantic ||
               inst->words[3] == SpvDecorationUserTypeGOOGLE;
    if (inst->op == SpvOpDecorateString && inst->words[2] == SpvDecorationUserTypeGOOGLE)
        return true;
    /* A built-in's semantic follows from what it is, however it was spelt. */
    if (inst->op == SpvOpDecorateString && inst->words[2] == SpvDecorationUserSemantic)
        return !writer->keeps_semantics ||
               !sp_decoration(writer->module, inst->words[1], SP_WHOLE, SpvDecorationLocation);
    return inst->op == SpvOpDecorateId && inst->words[2] == SpvDecorationCounterBuffer;
}

static void emit_annotations(Writer *writer, bool names)
{
    Insts found = {0};
    SP_EACH (target, writer->numbered) {
        const SpInst *inst = writer->module->ids.items[(*target)->result].annotations;
        for (; inst; inst = inst->next_annotation) {
            bool is_name = inst->op == SpvOpName || inst->op == SpvOpMemberName;
            if (inst->op != SpvOpNop && is_name == names && !is_left_out(writer, inst))
                SP_PUSH(found, inst);
        }
        emit_sorted(writer, &found);
    }
    SP_VEC_FREE(found);
}

/* `op` is SpvOpNop for the types, constants and variables. */
static void emit_globals(Writer *writer, size_t global_count, SpvOp op)
{
    for (size_t i = 0; i < global_count; i++) {
        const SpInst *inst = writer->numbered.items[i];
        bool has_own_section = inst->op == SpvOpExtInstImport || inst->op == SpvOpString;
        if (has_own_section ? inst->op == op : op == SpvOpNop)
            emit(writer, inst);
    }
}

static SpModule *copy_canonical(const SpModule *module, bool keeps_semantics)
{
    Writer writer = {.module = module,
                     .keeps_semantics = keeps_semantics,
                     .new_ids = sp_calloc(module->ids.count, sizeof(SpId)),
                     .is_global = sp_calloc(module->ids.count, sizeof(bool))};
    size_t global_count = number_ids(&writer);

    emit_requirements(&writer, global_count);
    emit_globals(&writer, global_count, SpvOpExtInstImport);
    SP_EACH_GLOBAL(inst, module)
    {
        if (is_preamble(inst->op))
            emit(&writer, inst);
    }
    emit_globals(&writer, global_count, SpvOpString);
    SP_EACH_GLOBAL(inst, module)
    {
        if (inst->op == SpvOpSource || inst->op == SpvOpSourceContinued)
            emit(&writer, inst);
    }
    emit_annotations(&writer, true);
    emit_annotations(&writer, false);
    emit_globals(&writer, global_count, SpvOpNop);
    for (const SpInst *inst = module->functions; inst; inst = inst->next)
        if (inst->op != SpvOpNop)
            emit(&writer, inst);

    SpModule *copy = sp_module_copy(module, writer.emitted.items, writer.emitted.count,
                                    writer.new_ids, writer.numbered.count + 1);
    free(writer.new_ids);
    free(writer.is_global);
    SP_VEC_FREE(writer.numbered);
    SP_VEC_FREE(writer.emitted);
    SP_VEC_FREE(writer.content);
    sp_map_free(&writer.by_content);
    return copy;
}

void sp_write_canonical(const SpModule *module, SpBuf *binary)
{
    SpModule *copy = copy_canonical(module, false);
    sp_module_write(copy, binary);
    sp_module_free(copy);
}

SpModule *sp_canonical_with_semantics(const SpModule *module)
{
    if (module->is_newer) {
        SpBuf binary = {0};
        sp_module_write(module, &binary);
        SpModule *copy = sp_module_read_newer(&binary);
        sp_buf_free(&binary);
        return copy;
    }
    return copy_canonical(module, true);
}
