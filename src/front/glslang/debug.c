/* Functions and variables for a debugger, in NonSemantic.Shader.DebugInfo.100. They are described
 * from the names in the unoptimised module, and spirv-opt carries that through its passes. glslang
 * can write the set itself, but would describe our rewritten text. */
#include "front/glslang/mend.h"

#include "base/map.h"
#include "spirv/debug_set.h"
#include "spirv/operand_list.h"

typedef struct {
    SpModule *module;
    SpInst *last_string, *last_global;
    SpId set, void_type, uint_type, source, unit, no_expression;
    SpMap numbers, types;
} Describer;

static SpInst *insert(const Describer *d, SpInst *place, uint32_t op, size_t count,
                      const uint32_t *ids)
{
    uint32_t *operands = SP_NEW(d->module->arena, uint32_t, count + 4);
    char *shape = SP_NEW(d->module->arena, char, count + 5);
    memcpy(operands, (uint32_t[]){d->void_type, sp_new_id(d->module), d->set, op},
           4 * sizeof *operands);
    memset(shape, 'i', count + 4);
    shape[0] = 't';
    shape[1] = 'r';
    shape[3] = 'l';
    for (size_t i = 0; i < count; i++)
        operands[4 + i] = ids[i];
    return sp_insert_after(d->module, place, SpvOpExtInst, shape, operands);
}

static SpId global(Describer *d, uint32_t op, size_t count, const uint32_t *ids)
{
    return (d->last_global = insert(d, d->last_global, op, count, ids))->result;
}

static SpId declare(Describer *d, SpvOp op, const char *shape, const uint32_t *operands)
{
    return (d->last_global = sp_insert_after(d->module, d->last_global, op, shape, operands))
        ->result;
}

static SpId string(Describer *d, const char *text)
{
    SpId id = sp_new_id(d->module);
    d->last_string = sp_insert_text(d->module, d->last_string, SpvOpString, "r", &id, text);
    return id;
}

static SpId number(Describer *d, uint32_t value)
{
    if (!sp_map_get(&d->numbers, sp_key(value, 0)))
        sp_map_put(&d->numbers, sp_key(value, 0),
                   declare(d, SpvOpConstant, "trl",
                           (uint32_t[]){d->uint_type, sp_new_id(d->module), value}));
    return (SpId)sp_map_get(&d->numbers, sp_key(value, 0));
}

static SpId describe_type(Describer *d, SpId id);

static SpId describe_scalar(Describer *d, const SpInst *type)
{
    bool is_bool = type->op == SpvOpTypeBool, is_float = type->op == SpvOpTypeFloat;
    uint32_t width = is_bool ? 32 : type->words[2];
    const char *name = is_bool ? "bool" : is_float ? "float" : type->words[3] ? "int" : "uint";
    uint32_t encoding = is_bool        ? SP_DEBUG_NAME(Boolean)
                        : is_float     ? SP_DEBUG_NAME(Float)
                        : *name == 'i' ? SP_DEBUG_NAME(Signed)
                                       : SP_DEBUG_NAME(Unsigned);
    if (width != 32)
        name = sp_arena_printf(d->module->arena, "%s%u_t", name, width);
    uint32_t operands[] = {string(d, name), 0, 0, 0};
    operands[1] = number(d, width);
    operands[2] = number(d, encoding);
    operands[3] = number(d, 0);
    return global(d, SP_DEBUG_OP(TypeBasic), SP_COUNT_OF(operands), operands);
}

static SpId describe_struct(Describer *d, const SpInst *type)
{
    SpId name = string(d, sp_name_of(d->module, type->result, SP_WHOLE)), zero = number(d, 0);
    uint32_t head[] = {
        name, number(d, SP_DEBUG_NAME(Structure)), d->source, zero, zero, d->unit, name, zero,
        zero};
    size_t count = SP_COUNT_OF(head);
    uint32_t *operands = SP_NEW(d->module->arena, uint32_t, count + type->count);
    memcpy(operands, head, sizeof head);
    for (uint32_t i = 2; i < type->count; i++) {
        SpId member = describe_type(d, type->words[i]);
        if (!member)
            return 0;
        operands[count++] = global(d, SP_DEBUG_OP(TypeMember),
                                   WORDS(string(d, sp_name_of(d->module, type->result, i - 2)),
                                         member, d->source, zero, zero, zero, zero, zero));
    }
    return global(d, SP_DEBUG_OP(TypeComposite), count, operands);
}

/* glslang writes such types, which must not outlive the dead code that has them. */
static bool is_invalid(const SpModule *module, const SpInst *type)
{
    const SpInst *element = sp_definition(module, type->words[2]);
    if (type->op == SpvOpTypeArray)
        return false;
    return type->words[3] < 2 || (type->op == SpvOpTypeMatrix &&
                                  sp_definition(module, element->words[2])->op != SpvOpTypeFloat);
}

/* A matrix is an array of its rows, as the values have it. */
static SpId describe_sequence(Describer *d, const SpInst *type)
{
    SpId element = is_invalid(d->module, type) ? 0 : describe_type(d, type->words[2]);
    uint32_t length = type->words[3];
    if (!element || (type->op == SpvOpTypeArray && !sp_constant_value(d->module, length, &length)))
        return 0;
    return global(d, type->op == SpvOpTypeVector ? SP_DEBUG_OP(TypeVector) : SP_DEBUG_OP(TypeArray),
                  WORDS(element, number(d, length)));
}

/* 0 for what holds a resource. */
static SpId describe_type(Describer *d, SpId id)
{
    const SpInst *type = sp_definition(d->module, id);
    SpId described = (SpId)sp_map_get(&d->types, sp_key(id, 0));
    if (described)
        return described;
    if (type->op == SpvOpTypeBool || type->op == SpvOpTypeInt || type->op == SpvOpTypeFloat)
        described = describe_scalar(d, type);
    else if (type->op == SpvOpTypeVector || type->op == SpvOpTypeMatrix ||
             type->op == SpvOpTypeArray)
        described = describe_sequence(d, type);
    else if (type->op == SpvOpTypeStruct)
        described = describe_struct(d, type);
    if (described)
        sp_map_put(&d->types, sp_key(id, 0), described);
    return described;
}

/* The last of the instructions that must stand first in a block. */
static SpInst *skip_head(SpInst *label)
{
    SpInst *last = label;
    for (SpInst *inst = label->next; inst->op == SpvOpVariable || inst->op == SpvOpPhi ||
                                     inst->op == SpvOpLine || inst->op == SpvOpNop;
         inst = inst->next)
        last = inst->op == SpvOpVariable || inst->op == SpvOpPhi ? inst : last;
    return last;
}

/* glslang's own temporaries have these. */
static bool is_made_up(const char *name)
{
    return !*name || strchr(name, '@') || !strcmp(name, "param") || !strcmp(name, "flattenTemp");
}

static void describe_variables(Describer *d, const SpInst *function, SpId scope, SpId line,
                               SpInst *place)
{
    for (const SpInst *inst = function, *end = place; inst != end; inst = inst->next) {
        const char *name = sp_name_of(d->module, inst->result, SP_WHOLE);
        const SpInst *pointer = sp_definition(d->module, inst->type);
        bool is_local = (inst->op == SpvOpVariable || inst->op == SpvOpFunctionParameter) &&
                        pointer->op == SpvOpTypePointer &&
                        pointer->words[2] == SpvStorageClassFunction;
        SpId type = is_local && !is_made_up(name) ? describe_type(d, pointer->words[3]) : 0;
        if (!type)
            continue;
        SpId zero = number(d, 0), flags = number(d, SP_DEBUG_NAME(FlagIsLocal));
        SpId variable = global(d, SP_DEBUG_OP(LocalVariable),
                               WORDS(string(d, name), type, d->source, line, zero, scope, flags));
        place =
            insert(d, place, SP_DEBUG_OP(Declare), WORDS(variable, inst->result, d->no_expression));
    }
}

/* spirv-opt loses the scope of a block that starts with an OpLine. */
static void describe_lines(Describer *d, SpInst *function)
{
    const SpInst *head = NULL;
    bool is_in_body = false;
    for (SpInst *inst = function; inst->op != SpvOpFunctionEnd; inst = inst->next) {
        head = inst->op == SpvOpLabel ? skip_head(inst) : head;
        is_in_body = inst == head || (is_in_body && inst->op != SpvOpLabel);
        if (inst->op != SpvOpLine)
            continue;
        if (is_in_body && inst->next->op != SpvOpLabel && inst->next->op != SpvOpFunctionEnd) {
            SpId line = number(d, inst->words[2]), zero = number(d, 0);
            insert(d, inst, SP_DEBUG_OP(Line), WORDS(d->source, line, line, zero, zero));
        }
        sp_remove(inst);
    }
}

/* "@main(vf4;" is the source's entry point, and "main" the wrapper that calls it. */
static void describe_function(Describer *d, SpInst *function, uint32_t position)
{
    const char *mangled = sp_name_of(d->module, function->result, SP_WHOLE);
    mangled += *mangled == '@';
    SpId name =
        string(d, sp_arena_printf(d->module->arena, "%.*s", (int)strcspn(mangled, "("), mangled));
    SpId zero = number(d, 0), line = number(d, position),
         flags = number(d, SP_DEBUG_NAME(FlagIsDefinition));
    SpId type = global(d, SP_DEBUG_OP(TypeFunction), WORDS(zero, d->void_type));
    SpId scope = global(d, SP_DEBUG_OP(Function),
                        WORDS(name, type, d->source, line, zero, d->unit, name, flags, line));
    describe_lines(d, function);
    bool is_first = true;
    for (SpInst *inst = function; inst->op != SpvOpFunctionEnd; inst = inst->next) {
        if (inst->op != SpvOpLabel)
            continue;
        inst = insert(d, skip_head(inst), SP_DEBUG_OP(Scope), WORDS(scope));
        if (is_first && function->result == d->module->entry_point->words[2])
            insert(d, inst, SP_DEBUG_OP(FunctionDefinition), WORDS(scope, function->result));
        else if (is_first)
            describe_variables(d, function, scope, line, inst);
        is_first = false;
    }
}

/* Finds where its parts go, and adds `uint` if the module lacks that. */
static Describer begin(SpModule *module)
{
    Describer d = {.module = module};
    SP_EACH_GLOBAL(inst, module)
    {
        if (inst->op == SpvOpEntryPoint || inst->op == SpvOpExecutionMode ||
            inst->op == SpvOpExecutionModeId)
            d.last_string = inst;
        if (inst->op == SpvOpTypeVoid)
            d.void_type = inst->result;
        if (inst->op == SpvOpTypeInt && inst->words[2] == 32 && !inst->words[3])
            d.uint_type = inst->result;
        if (inst->op != SpvOpLine)
            d.last_global = inst;
    }
    d.uint_type =
        d.uint_type ?: declare(&d, SpvOpTypeInt, "rll", (uint32_t[]){sp_new_id(module), 32, 0});
    return d;
}

void sp_describe_for_debugger(SpModule *module)
{
    enum { DWARF_VERSION = 4 };
    Describer d = begin(module);
    sp_require_capability(module, SpvCapabilityShader, "SPV_KHR_non_semantic_info");
    SpInst *import = module->first;
    while (import->next->op != SpvOpMemoryModel)
        import = import->next;
    d.set = sp_new_id(module);
    sp_insert_text(module, import, SpvOpExtInstImport, "r", &d.set, SP_DEBUG_SET_NAME);
    d.source = global(&d, SP_DEBUG_OP(Source), WORDS(string(&d, "")));
    SpId version = number(&d, 1), dwarf = number(&d, DWARF_VERSION),
         language = number(&d, SpvSourceLanguageHLSL);
    d.unit = global(&d, SP_DEBUG_OP(CompilationUnit), WORDS(version, dwarf, d.source, language));
    d.no_expression = global(&d, SP_DEBUG_OP(Expression), 0, NULL);
    uint32_t position = 0;
    SP_EACH_INST(inst, module)
    {
        if (inst->op == SpvOpLine) {
            position = inst->words[2];
            sp_remove(inst);
        }
        if (inst->op == SpvOpFunction)
            describe_function(&d, inst, position);
    }
    sp_map_free(&d.numbers);
    sp_map_free(&d.types);
}
