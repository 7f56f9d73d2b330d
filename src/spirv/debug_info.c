/* Every front end sees one token on each line, so its debug information is right but for the
 * places. They are patched afterwards, in OpLine and in the richer set that RenderDoc reads. */
#include "base/map.h"
#include "spirv/debug_set.h"
#include "spirv/source_map.h"

/* What one instruction can hold, with room for its other words. */
enum { MAX_CHUNK = 4 * 65000, HLSL_VERSION = 600 };

typedef struct {
    SpModule *module;
    const SpSourceMap *map;
    SpId *names, *sources; /* by file: its OpString and its DebugSource */
    SpId set;
    SpInst *last_string, *first_debug; /* new strings and new globals go after these */
    SpMap numbers;
} Mapper;

/* The next piece of the text, which ends between two characters. */
static const char *take_chunk(const SpModule *module, const char **text)
{
    size_t size = strnlen(*text, MAX_CHUNK);
    while (size > 1 && ((*text)[size] & 0xc0) == 0x80)
        size--;
    *text += size;
    return sp_arena_copy(module->arena, *text - size, size);
}

static SpId add_string(Mapper *mapper, const char *text)
{
    SpId id = sp_new_id(mapper->module);
    mapper->last_string =
        sp_insert_text(mapper->module, mapper->last_string, SpvOpString, "r", &id, text);
    return id;
}

static SpId add_debug(Mapper *mapper, uint32_t op, SpId first, SpId second)
{
    SpId id = sp_new_id(mapper->module);
    mapper->first_debug = sp_insert_after(
        mapper->module, mapper->first_debug, SpvOpExtInst, second ? "trilii" : "trili",
        (uint32_t[]){mapper->first_debug->type, id, mapper->set, op, first, second});
    return id;
}

static void embed(Mapper *mapper, size_t index)
{
    SpModule *module = mapper->module;
    const SpMappedFile *file = &mapper->map->files.items[index];
    mapper->names[index] = add_string(mapper, file->path);
    const char *rest = file->text;
    for (bool is_first = true; is_first || *rest; is_first = false) {
        const char *chunk = take_chunk(module, &rest);
        if (mapper->set && is_first)
            mapper->sources[index] = add_debug(mapper, SP_DEBUG_OP(Source), mapper->names[index],
                                               add_string(mapper, chunk));
        else if (mapper->set)
            add_debug(mapper, SP_DEBUG_OP(SourceContinued), add_string(mapper, chunk), 0);
        else if (is_first)
            mapper->last_string = sp_insert_text(
                module, mapper->last_string, SpvOpSource, "lli",
                (uint32_t[]){SpvSourceLanguageHLSL, HLSL_VERSION, mapper->names[index]}, chunk);
        else
            mapper->last_string =
                sp_insert_text(module, mapper->last_string, SpvOpSourceContinued, "", NULL, chunk);
    }
}

static SpMappedToken find_place(const Mapper *mapper, uint32_t position)
{
    return position && position <= mapper->map->tokens.count
               ? mapper->map->tokens.items[position - 1]
               : (SpMappedToken){0, 0};
}

/* The module is put in order when it is written, so a constant can stand anywhere among globals. */
static SpId number(Mapper *mapper, SpId like, uint32_t value)
{
    SpId id = (SpId)sp_map_get(&mapper->numbers, sp_key(value, 0));
    if (!id) {
        id = sp_new_id(mapper->module);
        sp_insert_after(mapper->module, mapper->first_debug, SpvOpConstant, "trl",
                        (uint32_t[]){sp_definition(mapper->module, like)->type, id, value});
        sp_map_put(&mapper->numbers, sp_key(value, 0), id);
    }
    return id;
}

static SpMappedToken map_line(Mapper *mapper, uint32_t *operand)
{
    uint32_t position = 0;
    sp_constant_value(mapper->module, *operand, &position);
    SpMappedToken place = find_place(mapper, position);
    *operand = number(mapper, *operand, place.line);
    return place;
}

/* Where its source is, which its line and column follow; or -1. */
static int find_source_operand(uint32_t op)
{
    switch (op) {
    case SP_DEBUG_OP(LexicalBlock):
    case SP_DEBUG_OP(Line):
        return 0;
    case SP_DEBUG_OP(Typedef):
    case SP_DEBUG_OP(TypeEnum):
    case SP_DEBUG_OP(TypeComposite):
    case SP_DEBUG_OP(TypeMember):
    case SP_DEBUG_OP(GlobalVariable):
    case SP_DEBUG_OP(FunctionDeclaration):
    case SP_DEBUG_OP(Function):
    case SP_DEBUG_OP(LocalVariable):
        return 2;
    case SP_DEBUG_OP(TypeTemplateParameter):
        return 3;
    default:
        return -1;
    }
}

/* Gives the place of a DebugLine. */
static SpMappedToken map_debug(Mapper *mapper, SpInst *inst)
{
    enum { SCOPE_LINE = 8 };
    uint32_t op = inst->words[4], *operands = inst->words + SP_FIRST_DEBUG_OPERAND;
    int at = find_source_operand(op);
    if (op == SP_DEBUG_OP(CompilationUnit))
        operands[2] = mapper->sources[0];
    if (op == SP_DEBUG_OP(InlinedAt))
        map_line(mapper, operands);
    if (op == SP_DEBUG_OP(Function))
        map_line(mapper, operands + SCOPE_LINE);
    if (at < 0)
        return (SpMappedToken){0, 0};
    SpMappedToken place = map_line(mapper, operands + at + 1);
    operands[at] = mapper->sources[place.file];
    if (op == SP_DEBUG_OP(Line)) {
        operands[2] = operands[1];
        operands[3] = operands[4] = number(mapper, operands[1], 0);
    }
    return place;
}

/* False if the line is in force already, or is none. */
static bool moves_on(SpMappedToken *current, SpMappedToken place)
{
    if (!place.line || (place.line == current->line && place.file == current->file))
        return false;
    *current = place;
    return true;
}

static void map_lines(Mapper *mapper)
{
    SpMappedToken plain = {0, 0}, rich = {0, 0};
    SP_EACH_INST(inst, mapper->module)
    {
        if (inst->op == SpvOpLabel || inst->op == SpvOpNoLine)
            plain = rich = (SpMappedToken){0, 0};
        if (inst->op == SpvOpLine && moves_on(&plain, find_place(mapper, inst->words[2]))) {
            inst->words[1] = mapper->names[plain.file];
            inst->words[2] = plain.line;
            inst->words[3] = 0;
        } else if (inst->op == SpvOpLine) {
            sp_remove(inst);
        } else if (sp_is_debug(inst, mapper->set)) {
            SpMappedToken place = map_debug(mapper, inst);
            if (inst->words[4] == SP_DEBUG_OP(NoLine))
                rich = place;
            if (inst->words[4] == SP_DEBUG_OP(Line) && !moves_on(&rich, place))
                sp_remove(inst);
        }
    }
}

void sp_attach_sources(SpModule *module, const SpSourceMap *map)
{
    Mapper mapper = {module,
                     map,
                     SP_NEW(module->arena, SpId, map->files.count),
                     SP_NEW(module->arena, SpId, map->files.count),
                     sp_debug_info_set(module),
                     .last_string = module->entry_point};
    SP_EACH_GLOBAL(inst, module)
    {
        bool is_source =
            sp_is_debug(inst, mapper.set) && (inst->words[4] == SP_DEBUG_OP(Source) ||
                                              inst->words[4] == SP_DEBUG_OP(SourceContinued));
        if (is_source && !mapper.first_debug)
            mapper.first_debug = inst;
        if (is_source || inst->op == SpvOpSource || inst->op == SpvOpSourceContinued)
            sp_remove(inst);
    }
    mapper.set = mapper.first_debug ? mapper.set : 0;
    for (size_t i = 0; i < map->files.count; i++)
        embed(&mapper, i);
    if (mapper.set)
        sp_insert_after(module, mapper.last_string, SpvOpSource, "ll",
                        (uint32_t[]){SpvSourceLanguageHLSL, HLSL_VERSION});
    map_lines(&mapper);
    sp_map_free(&mapper.numbers);
}
