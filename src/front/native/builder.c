/* Making instructions. */
#include "front/native/generator.h"

SpDiag *gen_error(Gen *g, uint32_t position, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = sp_arena_vprintf(g->arena, format, arguments);
    va_end(arguments);
    /* A function is entered once for each call. */
    SP_EACH (known, g->messages)
        if (known->place.line == position && !strcmp(known->message, text))
            return NULL;
    if (g->messages.count == HLSL_MAX_ERRORS)
        longjmp(g->give_up, 1);
    return sp_diag(&g->messages, SP_SHADER_ERROR, sp_position_place(position), "%s", text);
}

void gen_pass_limit(Gen *g, const char *what, unsigned limit)
{
    gen_error(g, g->position, "%s passes the limit of %u", what, limit);
    longjmp(g->give_up, 1);
}

void gen_spend(Gen *g, uint64_t steps)
{
    if (steps > GEN_MAX_STEPS - g->steps)
        gen_pass_limit(g, "with every call inlined, the number of the shader's operations",
                       GEN_MAX_STEPS);
    g->steps += (uint32_t)steps;
}

static GenInst *allocate(Gen *g, SpvOp op, SpId type, bool has_result, size_t count)
{
    if (count > GEN_MAX_OPERANDS)
        gen_pass_limit(g, "the number of parts of a value", GEN_MAX_OPERANDS);
    uint32_t start = 1 + (type != 0) + has_result, total = start + (uint32_t)count;
    gen_spend(g, 2 + count / 8);
    GenInst *made =
        sp_arena_alloc(g->arena, 1, sizeof *made + total * (sizeof(uint32_t) + sizeof(bool)));
    SpInst *inst = &made->inst;
    *inst = (SpInst){.op = op, .type = type, .count = total, .words = (uint32_t *)(made + 1)};
    inst->is_id = (bool *)(inst->words + total);
    inst->words[0] = total << SpvWordCountShift | op;
    for (uint32_t i = 1; i < start; i++)
        inst->is_id[i] = true;
    if (type)
        inst->words[1] = type;
    if (has_result) {
        inst->words[start - 1] = inst->result = sp_new_id(g->module);
        g->module->ids.items[inst->result].definition = inst;
    }
    made->position = g->position;
    made->frame = g->call.frame;
    return made;
}

static void set_operands(SpInst *inst, uint32_t at, uint32_t literals, size_t count,
                         const uint32_t *operands)
{
    for (size_t i = 0; i < count; i++) {
        inst->words[at + i] = operands[i];
        inst->is_id[at + i] = i >= 32 || !(literals >> i & 1);
    }
}

GenInst *gen_make(Gen *g, SpvOp op, SpId type, bool has_result, uint32_t literals, size_t count,
                  const uint32_t *operands)
{
    GenInst *made = allocate(g, op, type, has_result || type, count);
    set_operands(&made->inst, made->inst.count - (uint32_t)count, literals, count, operands);
    return made;
}

GenInst *gen_make_text(Gen *g, SpvOp op, bool has_result, uint32_t literals, size_t count,
                       const uint32_t *operands, const char *text, GenIds after)
{
    size_t length = strlen(text), words = length / 4 + 1;
    GenInst *made = allocate(g, op, 0, has_result, count + words + after.count);
    SpInst *inst = &made->inst;
    set_operands(inst, 1 + has_result, literals, count, operands);
    memcpy(inst->words + 1 + has_result + count, text, length);
    set_operands(inst, inst->count - (uint32_t)after.count, 0, after.count, after.items);
    return made;
}

void gen_append(GenList *list, GenInst *inst)
{
    *(list->last ? &list->last->next : &list->first) = &inst->inst;
    list->last = &inst->inst;
}

/* Where no path leads, the instruction is in no block, and nothing can make it live. */
static GenInst *emit(Gen *g, SpvOp op, SpId type, uint32_t literals, size_t count,
                     const uint32_t *operands)
{
    GenInst *made = gen_make(g, op, type, false, literals, count, operands);
    made->block = g->block;
    if (g->block)
        gen_append(&g->block->body, made);
    for (uint32_t i = 3; i < made->inst.count; i++)
        made->is_nonuniform |=
            made->inst.is_id[i] && gen_inst(g, made->inst.words[i])->is_nonuniform;
    return made;
}

static SpHash content_key(SpvOp op, SpId type, size_t count, const uint32_t *operands)
{
    SpHash key = {0, 0};
    if (count <= 2)
        key = sp_key(0, count ? (uint64_t)operands[0] << 32 | operands[count - 1] : 0);
    else
        key = sp_hash(operands, count * sizeof *operands);
    key.low ^= (uint64_t)type << 32 | op << 16 | (count & 0xffff);
    return key;
}

SpId gen_pure(Gen *g, SpvOp op, SpId type, uint32_t literals, size_t count,
              const uint32_t *operands)
{
    SpHash key = content_key(op, type, count, operands);
    const GenInst *known = g->scope ? sp_map_pointer(&g->computed, key) : NULL;
    if (known && !known->scope->is_closed)
        return known->inst.result;
    GenInst *made = emit(g, op, type, literals, count, operands);
    made->scope = g->scope;
    if (g->scope && g->block)
        sp_map_put(&g->computed, key, (uintptr_t)made);
    return made->inst.result;
}

SpId gen_read(Gen *g, SpvOp op, SpId type, uint32_t literals, size_t count,
              const uint32_t *operands)
{
    return emit(g, op, type, literals, count, operands)->inst.result;
}

static GenInst *private_variable_of(const Gen *g, SpId pointer)
{
    GenInst *root = gen_inst(g, pointer);
    if (root->inst.op == SpvOpAccessChain)
        root = gen_inst(g, root->inst.words[3]);
    return root->inst.op == SpvOpVariable && root->inst.words[3] == SpvStorageClassFunction ? root
                                                                                            : NULL;
}

SpId gen_effect(Gen *g, SpvOp op, SpId type, uint32_t literals, size_t count,
                const uint32_t *operands)
{
    GenInst *made = emit(g, op, type, literals, count, operands);
    GenInst *variable =
        op == SpvOpStore && !g->is_traced ? private_variable_of(g, operands[0]) : NULL;
    if (g->block && variable) {
        made->next_store = variable->next_store;
        variable->next_store = made;
    } else if (g->block) {
        GEN_PUSH(g, g->roots, made);
    }
    return made->inst.result;
}

SpId gen_unique(Gen *g, SpvOp op, SpId type, uint32_t literals, size_t count,
                const uint32_t *operands)
{
    GenInst *made = gen_make(g, op, type, true, literals, count, operands);
    gen_append(&g->globals, made);
    return made->inst.result;
}

SpId gen_global(Gen *g, SpvOp op, SpId type, uint32_t literals, size_t count,
                const uint32_t *operands)
{
    SpHash key = content_key(op, type, count, operands);
    SpId id = (SpId)sp_map_get(&g->interned, key);
    if (!id) {
        id = gen_unique(g, op, type, literals, count, operands);
        sp_map_put(&g->interned, key, id);
    }
    return id;
}

SpId gen_variable(Gen *g, SpId type, SpvStorageClass storage, const char *name)
{
    GenInst *made =
        gen_make(g, SpvOpVariable, gen_pointer_type(g, storage, type), true, 1, WORDS(storage));
    gen_append(storage == SpvStorageClassFunction ? &g->entry->locals : &g->globals, made);
    if (name)
        gen_name(g, made->inst.result, SP_WHOLE, name);
    return made->inst.result;
}

SpId gen_import(Gen *g, const char *name)
{
    for (const SpInst *inst = g->imports.first; inst; inst = inst->next)
        if (!strcmp(sp_inst_string(inst, 2), name))
            return inst->result;
    gen_append(&g->imports,
               gen_make_text(g, SpvOpExtInstImport, true, 0, 0, NULL, name, (GenIds){0}));
    return g->imports.last->result;
}

void gen_name(Gen *g, SpId id, uint32_t member, const char *name)
{
    bool is_whole = member == SP_WHOLE;
    gen_append(&g->names,
               gen_make_text(g, is_whole ? SpvOpName : SpvOpMemberName, false, 2, is_whole ? 1 : 2,
                             (uint32_t[]){id, member}, name, (GenIds){0}));
}

void gen_decorate(Gen *g, SpId id, uint32_t member, size_t count, const uint32_t *operands)
{
    uint32_t words[4] = {id, member};
    size_t start = member == SP_WHOLE ? 1 : 2;
    memcpy(words + start, operands, count * sizeof *operands);
    gen_append(&g->decorations, gen_make(g, start == 1 ? SpvOpDecorate : SpvOpMemberDecorate, 0,
                                         false, ~1U, start + count, words));
}

void gen_mode(Gen *g, size_t count, const uint32_t *operands)
{
    uint32_t words[5] = {g->entry->id};
    memcpy(words + 1, operands, count * sizeof *operands);
    for (const SpInst *mode = g->modes.first; mode; mode = mode->next)
        if (mode->words[1] == words[0] && mode->words[2] == words[1])
            return;
    gen_append(&g->modes, gen_make(g, SpvOpExecutionMode, 0, false, ~1U, 1 + count, words));
}

SpId gen_need(Gen *g, SpId id, SpvCapability capability)
{
    if (!capability)
        return id;
    if (id) {
        SpvCapability *needs = gen_inst(g, id)->needs;
        needs[needs[0] && needs[0] != capability] = capability;
        return id;
    }
    SP_EACH (known, g->capabilities)
        if (*known == capability)
            return id;
    GEN_PUSH(g, g->capabilities, capability);
    return id;
}

SpId gen_resolve(const Gen *g, SpId id)
{
    SpId last = id;
    while (gen_inst(g, last)->same_as)
        last = gen_inst(g, last)->same_as;
    if (last != id)
        gen_inst(g, id)->same_as = last;
    return last;
}
