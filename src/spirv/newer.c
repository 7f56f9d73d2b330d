/* A newer compiler writes instructions and enumerants that our SPIRV-Tools has no grammar for. The
 * declarations of a module can still be read and patched, since their forms never change. */
#define SPV_ENABLE_UTILITY_CODE
#include "spirv/module.h"

/* The header defines it inline, which leaves the one real definition to its user. */
extern void SpvHasResultAndType(SpvOp opcode, bool *hasResult, bool *hasResultType);

enum { HEADER_WORDS = 5, MAX_ID_BOUND = 0x3fffff };

/* Whether the words that the passes look at are there, and are ids where they must be. */
static bool is_sound(const SpInst *inst, uint32_t id_bound)
{
    bool has_target = sp_is_annotation(inst->op);
    if (inst->result >= id_bound || inst->type >= id_bound)
        return false;
    if (has_target || inst->op == SpvOpExecutionMode)
        return inst->count > 2 && inst->words[1] < id_bound;
    return (inst->op != SpvOpEntryPoint && inst->op != SpvOpVariable) || inst->count > 3;
}

SpModule *sp_module_read_newer(const SpBuf *binary)
{
    size_t count = binary->size / sizeof(uint32_t), at = HEADER_WORDS;
    const uint32_t *header = (const uint32_t *)binary->data;
    if (count <= HEADER_WORDS || header[0] != SpvMagicNumber || header[3] > MAX_ID_BOUND)
        return NULL;
    SpModule *module = sp_module_new();
    module->version = header[1];
    module->generator = header[2];
    module->is_newer = true;
    while (module->ids.count < header[3])
        sp_new_id(module);
    uint32_t *words = sp_arena_copy(module->arena, header, binary->size);
    bool *no_ids = SP_NEW(module->arena, bool, count);
    for (SpInst *last = NULL; at < count; at += last->count) {
        SpInst *inst = SP_NEW(module->arena, SpInst, 1);
        *inst = (SpInst){words[at] & SpvOpCodeMask, .count = words[at] >> SpvWordCountShift,
                         .words = words + at, .is_id = no_ids + at};
        bool has_result, has_type;
        SpvHasResultAndType(inst->op, &has_result, &has_type);
        if (inst->count <= (uint32_t)has_result + has_type || inst->count > count - at)
            break;
        inst->type = has_type ? inst->words[1] : 0;
        inst->result = has_result ? inst->words[1 + has_type] : 0;
        if (!is_sound(inst, header[3]))
            break;
        last = sp_link_after(module, last, inst);
    }
    if (at == count && module->entry_point && module->functions)
        return module;
    sp_module_free(module);
    return NULL;
}
