/* Debug information, in NonSemantic.Shader.DebugInfo.100. Lines are positions of tokens here.
 *
 * Keeping variables in memory, as other compilers do for a debugger, would keep dead code and its
 * resources too, and so change what an engine must bind. Instead the code stays as it is, and each
 * variable gets a copy that is only ever written. A write to that is kept where it brings nothing
 * dead to life. */
#include "front/native/generator.h"

#include "spirv/debug_set.h"

enum { MAX_SHOWN_COMPONENTS = 256 };

static GenInst *make(Gen *g, uint32_t op, size_t count, const uint32_t *operands)
{
    uint32_t *words = SP_NEW(g->arena, uint32_t, count + 2);
    words[0] = g->debug.set;
    words[1] = op;
    if (count)
        memcpy(words + 2, operands, count * sizeof *words);
    return gen_make(g, SpvOpExtInst, gen_void(g), true, 2, count + 2, words);
}

static SpId global(Gen *g, uint32_t op, size_t count, const uint32_t *operands)
{
    GenInst *made = make(g, op, count, operands);
    gen_append(&g->globals, made);
    return made->inst.result;
}

static SpId string(Gen *g, const char *text)
{
    SpHash key = sp_hash_text(text);
    if (!sp_map_get(&g->debug.known, key)) {
        gen_append(&g->strings, gen_make_text(g, SpvOpString, true, 0, 0, NULL, text, (GenIds){0}));
        sp_map_put(&g->debug.known, key, g->strings.last->result);
    }
    return (SpId)sp_map_get(&g->debug.known, key);
}

static SpId describe_type(Gen *g, const HlslType *type);

static SpId describe_scalar(Gen *g, const HlslType *type)
{
    HlslScalar scalar = type->scalar;
    uint32_t encoding = scalar == HLSL_BOOL      ? SP_DEBUG_NAME(Boolean)
                        : hlsl_is_float(scalar)  ? SP_DEBUG_NAME(Float)
                        : hlsl_is_signed(scalar) ? SP_DEBUG_NAME(Signed)
                                                 : SP_DEBUG_NAME(Unsigned);
    const SpInst *real = &gen_inst(g, gen_type(g, type))->inst;
    return global(g, SP_DEBUG_OP(TypeBasic),
                  WORDS(string(g, hlsl_type_name(g->arena, hlsl_scalar(scalar))),
                        gen_uint(g, scalar == HLSL_BOOL ? 32 : real->words[2]),
                        gen_uint(g, encoding), gen_uint(g, 0)));
}

static SpId describe_struct(Gen *g, const HlslRecord *record)
{
    SpId name = string(g, record->name ?: ""), zero = gen_uint(g, 0);
    uint32_t head[] = {name,
                       gen_uint(g, SP_DEBUG_NAME(Structure)),
                       g->debug.source,
                       gen_uint(g, record->position),
                       zero,
                       g->debug.unit,
                       name,
                       zero,
                       zero};
    GenIds operands = {0};
    for (size_t i = 0; i < SP_COUNT_OF(head); i++)
        GEN_PUSH(g, operands, head[i]);
    SP_EACH (slot, record->slots)
        GEN_PUSH(
            g, operands,
            global(g, SP_DEBUG_OP(TypeMember),
                   WORDS(string(g, (*slot)->name), describe_type(g, (*slot)->type), g->debug.source,
                         gen_uint(g, (*slot)->position), zero, zero, zero, zero)));
    return global(g, SP_DEBUG_OP(TypeComposite), operands.count, operands.items);
}

/* A matrix is an array of its rows, as the values have it. */
static SpId describe_type(Gen *g, const HlslType *type)
{
    SpHash key = sp_key((uintptr_t)type, 1);
    SpId id = (SpId)sp_map_get(&g->debug.known, key);
    if (id)
        return id;
    if (type->kind == TYPE_STRUCT)
        id = describe_struct(g, type->record);
    else if (type->kind == TYPE_ARRAY)
        id = global(g, SP_DEBUG_OP(TypeArray),
                    WORDS(describe_type(g, type->element), gen_uint(g, type->length)));
    else if (gen_has_rows(type))
        id = gen_is_true_matrix(type)
                 ? global(g, SP_DEBUG_OP(TypeMatrix),
                          WORDS(describe_type(g, gen_row_type(type)), gen_uint(g, type->rows),
                                gen_number(g, TYPE_BOOL, 1)))
                 : global(g, SP_DEBUG_OP(TypeArray),
                          WORDS(describe_type(g, gen_row_type(type)), gen_uint(g, type->rows)));
    else if (hlsl_lanes(type) > 1)
        id = global(
            g, SP_DEBUG_OP(TypeVector),
            WORDS(describe_type(g, hlsl_scalar(type->scalar)), gen_uint(g, hlsl_lanes(type))));
    else
        id = describe_scalar(g, type);
    sp_map_put(&g->debug.known, key, id);
    return id;
}

static SpId describe_function(Gen *g, const HlslFunction *function)
{
    SpHash key = sp_key(function->number, 2);
    if (!sp_map_get(&g->debug.known, key)) {
        SpId name = string(g, function->name), line = gen_uint(g, function->position),
             zero = gen_uint(g, 0);
        sp_map_put(
            &g->debug.known, key,
            global(g, SP_DEBUG_OP(Function),
                   WORDS(name, global(g, SP_DEBUG_OP(TypeFunction), WORDS(zero, gen_void(g))),
                         g->debug.source, line, zero, g->debug.unit, name,
                         gen_uint(g, SP_DEBUG_NAME(FlagIsDefinition)), line)));
    }
    return (SpId)sp_map_get(&g->debug.known, key);
}

void gen_debug_begin(Gen *g)
{
    enum { DWARF_VERSION = 4 };
    if (!g->options->debug || g->is_traced || g->plan->lifted_entry)
        return;
    g->debug.set = gen_import(g, SP_DEBUG_SET_NAME);
    g->debug.source = global(g, SP_DEBUG_OP(Source), WORDS(string(g, "")));
    g->debug.unit = global(g, SP_DEBUG_OP(CompilationUnit),
                           WORDS(gen_uint(g, 1), gen_uint(g, DWARF_VERSION), g->debug.source,
                                 gen_uint(g, SpvSourceLanguageHLSL)));
    g->debug.no_expression = global(g, SP_DEBUG_OP(Expression), 0, NULL);
}

const GenFrame *gen_debug_enter(Gen *g, const HlslFunction *function, const GenFrame *caller)
{
    if (!g->debug.set)
        return NULL;
    GenFrame *frame = SP_NEW(g->arena, GenFrame, 1);
    frame->scope = describe_function(g, function);
    if (caller)
        frame->inlined_at =
            global(g, SP_DEBUG_OP(InlinedAt), caller->inlined_at ? 3 : 2,
                   (uint32_t[]){gen_uint(g, g->position), caller->scope, caller->inlined_at});
    return frame;
}

/* It is emitted like any other, and kept only if all that it needs is live anyway. */
static void add_remark(Gen *g, GenInst *remark)
{
    remark->block = g->block;
    gen_append(&g->block->body, remark);
    GEN_PUSH(g, g->debug.remarks, remark);
}

static void copy_changes(Gen *g, const GenPlace *copy, const GenValue *old, const GenValue *value)
{
    if (value == old || (value->kind == VALUE_FILLED && !value->filling))
        return;
    if (hlsl_is_aggregate(copy->type)) {
        for (uint32_t i = 0; i < gen_part_count(copy->type); i++)
            copy_changes(g, gen_part_place(g, copy, gen_uint(g, i)),
                         old && old->kind == VALUE_PARTS ? old->parts[i] : NULL,
                         gen_part(g, value, i));
        return;
    }
    SpId id = gen_id(g, value);
    add_remark(g, gen_make(g, SpvOpStore, 0, false, 0, WORDS(gen_pointer(g, copy), id)));
}

void gen_debug_store(Gen *g, const GenPlace *cell, const GenValue *value)
{
    const GenPlace *copy = sp_map_pointer(&g->debug.known, sp_key((uintptr_t)cell, 3));
    if (copy && g->block)
        copy_changes(g, copy, g->cells.items[cell->offset], value);
}

static SpId describe_variable(Gen *g, const HlslVariable *variable, SpId scope)
{
    SpHash key = sp_key((uint64_t)scope << 32 | variable->number, 4);
    if (!sp_map_get(&g->debug.known, key))
        sp_map_put(&g->debug.known, key,
                   global(g, SP_DEBUG_OP(LocalVariable),
                          WORDS(string(g, variable->name), describe_type(g, variable->type),
                                g->debug.source, gen_uint(g, variable->position), gen_uint(g, 0),
                                scope, gen_uint(g, SP_DEBUG_NAME(FlagIsLocal)))));
    return (SpId)sp_map_get(&g->debug.known, key);
}

void gen_debug_declare(Gen *g, const HlslVariable *variable, const GenPlace *place,
                       const GenValue *value)
{
    const HlslType *type = variable->type;
    const GenPlace *copy = place;
    if (!g->call.frame || !g->block || !*variable->name || type->holds_object ||
        type->kind > TYPE_STRUCT ||
        (variable->storage == STORAGE_STATIC && place->kind == PLACE_VALUE))
        return;
    if (place->kind != PLACE_POINTER) {
        if (hlsl_most_components(type) > MAX_SHOWN_COMPONENTS)
            return;
        SpId id = gen_variable(g, gen_type(g, type), SpvStorageClassFunction, variable->name);
        gen_inst(g, id)->is_debug_copy = true;
        copy = gen_pointer_to(g, id, type, SpvStorageClassFunction);
        sp_map_put(&g->debug.known, sp_key((uintptr_t)place, 3), (uintptr_t)copy);
    }
    add_remark(g, make(g, SP_DEBUG_OP(Declare),
                       WORDS(describe_variable(g, variable, g->call.frame->scope), copy->index,
                             g->debug.no_expression)));
    if (value && copy != place)
        copy_changes(g, copy, NULL, value);
}

GenInst *gen_debug_scope(Gen *g, const GenFrame *frame)
{
    return make(g, SP_DEBUG_OP(Scope), frame->inlined_at ? 2 : 1,
                (uint32_t[]){frame->scope, frame->inlined_at});
}

GenInst *gen_debug_line(Gen *g, uint32_t position)
{
    SpId line = gen_uint(g, position), zero = gen_uint(g, 0);
    return make(g, SP_DEBUG_OP(Line), WORDS(g->debug.source, line, line, zero, zero));
}

GenInst *gen_debug_definition(Gen *g, const GenEntry *entry)
{
    global(g, SP_DEBUG_OP(EntryPoint),
           WORDS(entry->frame->scope, g->debug.unit, string(g, "shaderperm"), string(g, "")));
    return make(g, SP_DEBUG_OP(FunctionDefinition), WORDS(entry->frame->scope, entry->id));
}
