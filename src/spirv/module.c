#include "spirv/module.h"

#include <spirv-tools/libspirv.h>
#include <string.h>

typedef struct {
    SpModule *module;
    SpInst **tail;
    SpInst *insts; /* the unused part of each of three blocks */
    uint32_t *words;
    bool *is_id;
} Reader;

enum { HEADER_WORDS = 5, MAX_ID_BOUND = 0x3fffff, SPIRV_1_3 = 0x10300 };

bool sp_is_annotation(SpvOp op)
{
    return op == SpvOpName || op == SpvOpMemberName || op == SpvOpDecorate ||
           op == SpvOpMemberDecorate || op == SpvOpDecorateId || op == SpvOpDecorateString ||
           op == SpvOpMemberDecorateString;
}

static void index_inst(SpModule *module, SpInst *inst)
{
    if (inst->result)
        module->ids.items[inst->result].definition = inst;
    if (sp_is_annotation(inst->op)) {
        SpIdInfo *target = &module->ids.items[inst->words[1]];
        inst->next_annotation = target->annotations;
        target->annotations = inst;
    }
    if (inst->op == SpvOpEntryPoint && !module->entry_point)
        module->entry_point = inst;
    if (inst->op == SpvOpFunction && !module->functions)
        module->functions = inst;
}

static bool is_id_operand(spv_operand_type_t type)
{
    return type == SPV_OPERAND_TYPE_ID || type == SPV_OPERAND_TYPE_TYPE_ID ||
           type == SPV_OPERAND_TYPE_RESULT_ID || type == SPV_OPERAND_TYPE_SCOPE_ID ||
           type == SPV_OPERAND_TYPE_MEMORY_SEMANTICS_ID;
}

static spv_result_t read_inst(void *context, const spv_parsed_instruction_t *parsed)
{
    Reader *reader = context;
    SpInst *inst = reader->insts++;
    *inst = (SpInst){.op = parsed->opcode,
                     .type = parsed->type_id,
                     .result = parsed->result_id,
                     .count = parsed->num_words,
                     .words = reader->words,
                     .is_id = reader->is_id};
    reader->words += inst->count;
    reader->is_id += inst->count;
    for (size_t i = 0; i < parsed->num_operands; i++) {
        uint32_t at = parsed->operands[i].offset;
        inst->is_id[at] = is_id_operand(parsed->operands[i].type);
        if (inst->is_id[at] && inst->words[at] >= reader->module->ids.count)
            return SPV_ERROR_INVALID_ID;
    }
    *reader->tail = inst;
    reader->tail = &inst->next;
    index_inst(reader->module, inst);
    return SPV_SUCCESS;
}

/* 0 when the lengths do not add up. */
static size_t count_insts(const uint32_t *words, size_t word_count)
{
    size_t count = 0, at = HEADER_WORDS;
    for (; at < word_count && words[at] >> SpvWordCountShift; at += words[at] >> SpvWordCountShift)
        count++;
    return at == word_count ? count : 0;
}

static SpModule *new_module(uint32_t version, uint32_t generator, size_t id_bound)
{
    SpArena *arena = sp_arena_new();
    SpModule *module = SP_NEW(arena, SpModule, 1);
    *module = (SpModule){.version = version, .generator = generator, .arena = arena};
    module->ids.count = id_bound;
    module->ids.capacity = id_bound + 1;
    module->ids.items = sp_calloc(module->ids.capacity, sizeof(SpIdInfo));
    return module;
}

SpModule *sp_module_read(const SpBuf *binary)
{
    const uint32_t *words = (const uint32_t *)binary->data;
    size_t word_count = binary->size / sizeof *words;
    if (word_count <= HEADER_WORDS || words[0] != SpvMagicNumber || words[3] > MAX_ID_BOUND)
        return NULL;
    size_t inst_count = count_insts(words, word_count);
    if (!inst_count)
        return NULL;

    SpModule *module = new_module(words[1], words[2], words[3]);
    SpArena *arena = module->arena;
    Reader reader = {
        module, &module->first, SP_NEW(arena, SpInst, inst_count),
        sp_arena_copy(arena, words + HEADER_WORDS, (word_count - HEADER_WORDS) * sizeof *words),
        SP_NEW(arena, bool, word_count)};

    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_result_t status =
        spvBinaryParse(context, &reader, words, word_count, NULL, read_inst, NULL);
    spvContextDestroy(context);
    if (status == SPV_SUCCESS && module->entry_point && module->functions)
        return module;
    sp_module_free(module);
    return NULL;
}

SpModule *sp_module_new(void)
{
    return new_module(SPIRV_1_3, 0, 1);
}

SpModule *sp_module_copy(const SpModule *from, const SpInst *const *insts, size_t count,
                         const SpId *new_ids, size_t id_bound)
{
    SpModule *module = new_module(from->version, from->generator, id_bound);
    size_t word_count = 0;
    module->is_newer = from->is_newer;
    for (size_t i = 0; i < count; i++)
        word_count += insts[i]->count;
    SpInst *copies = SP_NEW(module->arena, SpInst, count);
    uint32_t *words = SP_NEW(module->arena, uint32_t, word_count);
    bool *is_id = SP_NEW(module->arena, bool, word_count);
    for (size_t i = 0; i < count; i++) {
        const SpInst *inst = insts[i];
        for (uint32_t at = 0; at < inst->count; at++) {
            is_id[at] = inst->is_id[at];
            words[at] = new_ids && is_id[at] ? new_ids[inst->words[at]] : inst->words[at];
        }
        copies[i] = (SpInst){.op = words[0] & SpvOpCodeMask,
                             .type = inst->type ? words[1] : 0,
                             .result = inst->result ? words[inst->type ? 2 : 1] : 0,
                             .count = inst->count,
                             .words = words,
                             .is_id = is_id};
        sp_link_after(module, i ? &copies[i - 1] : NULL, &copies[i]);
        words += inst->count;
        is_id += inst->count;
    }
    return module;
}

SpInst *sp_link_after(SpModule *module, SpInst *place, SpInst *inst)
{
    SpInst **link = place ? &place->next : &module->first;
    inst->next = *link;
    *link = inst;
    index_inst(module, inst);
    return inst;
}

void sp_module_write(const SpModule *module, SpBuf *binary)
{
    uint32_t header[HEADER_WORDS] = {SpvMagicNumber, module->version, module->generator,
                                     (uint32_t)module->ids.count, 0};
    sp_buf_truncate(binary, 0);
    sp_buf_add(binary, header, sizeof header);
    SP_EACH_INST(inst, module)
    {
        if (inst->op != SpvOpNop)
            sp_buf_add(binary, inst->words, inst->count * sizeof *inst->words);
    }
}

void sp_module_free(SpModule *module)
{
    if (!module)
        return;
    SP_VEC_FREE(module->ids);
    sp_arena_free(module->arena);
}

SpInst *sp_definition(const SpModule *module, SpId id)
{
    /* Room enough that reading an operand of it is harmless. */
    static uint32_t no_words[16];
    static SpInst nothing = {.op = SpvOpNop, .words = no_words};
    SpInst *definition = id < module->ids.count ? module->ids.items[id].definition : NULL;
    return definition ? definition : &nothing;
}

const char *sp_inst_string(const SpInst *inst, uint32_t word)
{
    return (const char *)&inst->words[word];
}

static SpInst *find_name(const SpModule *module, SpId id, uint32_t member)
{
    for (SpInst *inst = module->ids.items[id].annotations; inst; inst = inst->next_annotation)
        if (member == SP_WHOLE ? inst->op == SpvOpName
                               : inst->op == SpvOpMemberName && inst->words[2] == member)
            return inst;
    return NULL;
}

const char *sp_name_of(const SpModule *module, SpId id, uint32_t member)
{
    const SpInst *name = find_name(module, id, member);
    return name ? sp_inst_string(name, member == SP_WHOLE ? 2 : 3) : "";
}

uint32_t *sp_decoration(const SpModule *module, SpId id, uint32_t member, SpvDecoration decoration)
{
    for (SpInst *inst = module->ids.items[id].annotations; inst; inst = inst->next_annotation) {
        bool on_whole = inst->op == SpvOpDecorate || inst->op == SpvOpDecorateId ||
                        inst->op == SpvOpDecorateString;
        bool on_member = inst->op == SpvOpMemberDecorate || inst->op == SpvOpMemberDecorateString;
        if (on_whole && member == SP_WHOLE && inst->words[2] == decoration)
            return inst->words + 3;
        if (on_member && member == inst->words[2] && inst->words[3] == decoration)
            return inst->words + 4;
    }
    return NULL;
}

uint32_t sp_decoration_or(const SpModule *module, SpId id, uint32_t member,
                          SpvDecoration decoration, uint32_t absent)
{
    const uint32_t *value = sp_decoration(module, id, member, decoration);
    return value ? *value : absent;
}

SpId sp_new_id(SpModule *module)
{
    SP_PUSH(module->ids, (SpIdInfo){0});
    return (SpId)module->ids.count - 1;
}

/* `spare` zeroed words follow the operands. */
static SpInst *insert_with_room(SpModule *module, SpInst *place, SpvOp op, const char *shape,
                                const uint32_t *operands, size_t spare)
{
    SpInst *inst = SP_NEW(module->arena, SpInst, 1);
    inst->op = op;
    inst->count = (uint32_t)(1 + strlen(shape) + spare);
    inst->words = SP_NEW(module->arena, uint32_t, inst->count);
    inst->is_id = SP_NEW(module->arena, bool, inst->count);
    inst->words[0] = inst->count << SpvWordCountShift | op;
    for (size_t i = 0; shape[i]; i++) {
        inst->words[i + 1] = operands[i];
        inst->is_id[i + 1] = shape[i] != 'l';
        if (shape[i] == 't')
            inst->type = operands[i];
        if (shape[i] == 'r')
            inst->result = operands[i];
    }
    return sp_link_after(module, place, inst);
}

SpInst *sp_insert_after(SpModule *module, SpInst *place, SpvOp op, const char *shape,
                        const uint32_t *operands)
{
    return insert_with_room(module, place, op, shape, operands, 0);
}

SpInst *sp_insert_text(SpModule *module, SpInst *place, SpvOp op, const char *shape,
                       const uint32_t *operands, const char *text)
{
    size_t length = strlen(text);
    SpInst *inst = insert_with_room(module, place, op, shape, operands, length / 4 + 1);
    memcpy(&inst->words[1 + strlen(shape)], text, length + 1);
    return inst;
}

void sp_remove(SpInst *inst)
{
    inst->op = SpvOpNop;
}

/* The last instruction that may precede a name: decorations follow all names. */
static SpInst *end_of_names(const SpModule *module)
{
    SpInst *last = module->entry_point;
    for (;; last = last->next) {
        SpvOp op = last->next->words[0] & SpvOpCodeMask;
        if (op != SpvOpEntryPoint && op != SpvOpExecutionMode && op != SpvOpExecutionModeId &&
            (op < SpvOpSourceContinued || op > SpvOpString))
            return last;
    }
}

void sp_set_name(SpModule *module, SpId id, uint32_t member, const char *name)
{
    SpInst *old = find_name(module, id, member);
    if (old)
        sp_remove(old);
    bool whole = member == SP_WHOLE;
    sp_insert_text(module, old ? old : end_of_names(module), whole ? SpvOpName : SpvOpMemberName,
                   whole ? "i" : "il", (uint32_t[]){id, member}, name);
}

static SpInst *start_of_decorations(const SpModule *module)
{
    SpInst *place = end_of_names(module);
    while (place->next->op == SpvOpModuleProcessed)
        place = place->next;
    return place;
}

void sp_set_semantic(SpModule *module, SpId id, const char *semantic)
{
    for (SpInst *inst = module->ids.items[id].annotations; inst; inst = inst->next_annotation)
        if (inst->op == SpvOpDecorateString && inst->words[2] == SpvDecorationUserSemantic)
            sp_remove(inst);
    sp_insert_text(module, start_of_decorations(module), SpvOpDecorateString, "il",
                   (uint32_t[]){id, SpvDecorationUserSemantic}, semantic);
}

void sp_set_decoration(SpModule *module, SpId id, uint32_t member, SpvDecoration decoration,
                       uint32_t value)
{
    uint32_t *old = sp_decoration(module, id, member, decoration);
    if (old) {
        *old = value;
        return;
    }
    SpInst *place = start_of_decorations(module);
    if (member == SP_WHOLE)
        sp_insert_after(module, place, SpvOpDecorate, "ill", (uint32_t[]){id, decoration, value});
    else
        sp_insert_after(module, place, SpvOpMemberDecorate, "illl",
                        (uint32_t[]){id, member, decoration, value});
}

SpInst *sp_pointee(const SpModule *module, const SpInst *pointer)
{
    const SpInst *type = sp_definition(module, pointer->type);
    return sp_definition(module, type->op == SpvOpTypePointer ? type->words[3] : 0);
}

SpInst *sp_element_type(const SpModule *module, SpInst *type, uint32_t *count)
{
    *count = 1;
    while (type->op == SpvOpTypeArray || type->op == SpvOpTypeRuntimeArray) {
        uint32_t length = 0;
        if (type->op == SpvOpTypeArray)
            sp_constant_value(module, type->words[3], &length);
        *count *= length;
        type = sp_definition(module, type->words[2]);
    }
    return type;
}

bool sp_constant_value(const SpModule *module, SpId id, uint32_t *value)
{
    const SpInst *constant = sp_definition(module, id);
    if (constant->op == SpvOpConstant)
        *value = constant->words[3];
    return constant->op == SpvOpConstant;
}

SpvExecutionModel sp_execution_model(const SpModule *module)
{
    return module->entry_point->words[1];
}

void sp_require_capability(SpModule *module, SpvCapability capability, const char *extension)
{
    SpInst *last = module->first;
    bool has_capability = false, has_extension = !extension;
    for (SpInst *inst = module->first; inst != module->entry_point; inst = inst->next) {
        last = inst->op == SpvOpCapability ? inst : last;
        has_capability |= inst->op == SpvOpCapability && inst->words[1] == capability;
        has_extension = has_extension ||
                        (inst->op == SpvOpExtension && !strcmp(sp_inst_string(inst, 1), extension));
    }
    if (!has_extension)
        sp_insert_text(module, last, SpvOpExtension, "", NULL, extension);
    if (!has_capability)
        sp_insert_after(module, last, SpvOpCapability, "l", (uint32_t[]){capability});
}

bool sp_has_capability(const SpModule *module, SpvCapability capability)
{
    for (const SpInst *inst = module->first; inst != module->entry_point; inst = inst->next)
        if (inst->op == SpvOpCapability && inst->words[1] == capability)
            return true;
    return false;
}

void sp_add_flag(SpModule *module, SpId id, SpvDecoration decoration)
{
    if (!sp_decoration(module, id, SP_WHOLE, decoration))
        sp_insert_after(module, start_of_decorations(module), SpvOpDecorate, "il",
                        (uint32_t[]){id, decoration});
}
