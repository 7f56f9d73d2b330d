/* From a NAME to a part of a variable of the unoptimised module. */
#include "base/text.h"
#include "prove/prover.h"

#include <math.h>
#include <string.h>

typedef struct {
    Prover *prover;
    const SpModule *module;
    const char *text, *rest;
    Name name;
    const Term *indices; /* for each "[]" in the text, if that is a read's label */
    uint32_t index_count;
} Resolver;

static bool SP_PRINTF(3, 4) fail(Resolver *resolver, SpNameState state, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    resolver->name.state = state;
    resolver->name.problem = sp_arena_vprintf(resolver->prover->arena, format, arguments);
    va_end(arguments);
    return false;
}

/* glslang appends the types of the parameters, and both it and DXC mark the entry point. */
static bool is_called(const SpModule *module, const SpInst *function, const char *wanted)
{
    const char *name = sp_name_of(module, function->result, SP_WHOLE);
    name += *name == '@' ? 1 : sp_starts_with(name, "src.") ? strlen("src.") : 0;
    return strcspn(name, "(") == strlen(wanted) && sp_starts_with(name, wanted);
}

/* False after a failure. The holder stays NULL if the function has none of that name. */
static bool find_in_function(Resolver *resolver, const SpInst *start, const char *function_name,
                             const char *root)
{
    const Entity *entities = resolver->prover->unoptimised.entities;
    const Function *function = entities[start->result].function;
    for (const SpInst *inst = start; inst->op != SpvOpFunctionEnd; inst = inst->next) {
        if ((inst->op != SpvOpVariable && inst->op != SpvOpFunctionParameter) ||
            strcmp(sp_name_of(resolver->module, inst->result, SP_WHOLE), root) != 0)
            continue;
        if (resolver->name.holder)
            return fail(resolver, SP_NAME_AMBIGUOUS, "'%s' declares '%s' more than once",
                        function_name, root);
        if (function->runs > 1)
            return fail(resolver, SP_NAME_AMBIGUOUS, "'%s' is called more than once",
                        function_name);
        if (!entities[inst->result].final)
            return fail(resolver, SP_NAME_UNCLEAR, "'%s' has no value when '%s' returns", root,
                        function_name);
        SpId pointee = sp_pointee(resolver->module, inst)->result;
        resolver->name = (Name){.holder = inst,
                                .type = pointee ? pointee : inst->type,
                                .is_local = true,
                                .exists_when = function->returned_when};
    }
    return true;
}

/* The native front end inlines every call. A variable "function:" is true once a call has returned,
 * and that call's own variables follow it as "function:name". */
static bool find_in_inlined(Resolver *resolver, const char *function_name, const char *root)
{
    const Entity *entities = resolver->prover->unoptimised.entities;
    size_t length = strlen(function_name);
    unsigned runs = 0;
    Term returned = NEVER;
    for (const SpInst *inst = resolver->prover->entry; inst->op != SpvOpFunctionEnd;
         inst = inst->next) {
        const char *name =
            inst->op == SpvOpVariable ? sp_name_of(resolver->module, inst->result, SP_WHOLE) : "";
        if (!sp_starts_with(name, function_name) || name[length] != ':' ||
            !entities[inst->result].final)
            continue;
        name += length + 1;
        if (!*name || *name == '*') {
            returned = entities[inst->result].final->term;
            runs += returned == NEVER ? 0 : 1 + (*name == '*');
        } else if (returned != NEVER && !strcmp(name, root)) {
            if (resolver->name.holder && runs == 1)
                return fail(resolver, SP_NAME_AMBIGUOUS, "'%s' declares '%s' more than once",
                            function_name, root);
            resolver->name = (Name){.holder = inst,
                                    .type = sp_pointee(resolver->module, inst)->result,
                                    .is_local = true,
                                    .exists_when = returned};
        }
    }
    return runs < 2 || !resolver->name.holder ||
           fail(resolver, SP_NAME_AMBIGUOUS, "'%s' is called more than once", function_name);
}

/* What an entry point is given means the value that came in, whatever is assigned to it later. */
static void note_input(Resolver *resolver, const char *root)
{
    Prover *prover = resolver->prover;
    const SpInst *holder = resolver->name.holder;
    const Entity *entity = &prover->unoptimised.entities[holder->result];
    uint32_t count = sp_lane_count(&prover->unoptimised, resolver->name.type);
    bool is_passed = entity->first;
    for (uint32_t i = 0; is_passed && i < count; i++) {
        is_passed = sp_node(&prover->terms, entity->first[i].term)->kind != TERM_UNDEFINED;
    }
    resolver->name.is_input =
        is_passed && (holder->op == SpvOpFunctionParameter || sp_is_entry_input(prover, root));
}

static bool find_local(Resolver *resolver, const char *function_name, const char *root)
{
    const Prover *prover = resolver->prover;
    SP_EACH (function, prover->unoptimised.functions) {
        const SpInst *start = (*function)->start;
        bool is_wanted = strcmp(function_name, prover->compiled->entry)
                             ? is_called(resolver->module, start, function_name)
                             : start == prover->entry;
        if (is_wanted && !find_in_function(resolver, start, function_name, root))
            return false;
    }
    if (resolver->name.holder && !strcmp(function_name, prover->compiled->entry))
        note_input(resolver, root);
    return resolver->name.holder || find_in_inlined(resolver, function_name, root);
}

static void enter(Resolver *resolver, uint32_t part)
{
    Machine *machine = &resolver->prover->unoptimised;
    Name *name = &resolver->name;
    const SpInst *type = sp_definition(resolver->module, name->type);
    if (name->is_local)
        name->offset += sp_offset_of_part(machine, type, part);
    else
        name->pointer.indices[name->pointer.index_count++] =
            sp_term_number(machine->terms, INT_SCALAR, part);
    name->type = sp_type_of_part(type, part);
}

/* UINT32_MAX if the type has no such member. */
static uint32_t find_member(const SpModule *module, const SpInst *type, const char *wanted)
{
    for (uint32_t i = 0; type->op == SpvOpTypeStruct && i + 2 < type->count; i++)
        if (!strcmp(sp_name_of(module, type->result, i), wanted))
            return i;
    return UINT32_MAX;
}

static void take_global(Resolver *resolver, const SpInst *variable)
{
    Machine *machine = &resolver->prover->unoptimised;
    Pointer pointer = *sp_pointer(machine, variable->result);
    resolver->name = (Name){.holder = variable,
                            .type = sp_pointee(resolver->module, variable)->result,
                            .is_local = pointer.is_tracked,
                            .exists_when = ALWAYS,
                            .pointer = pointer};
}

/* A variable of that name, or else a member of a constant buffer. */
static void find_global(Resolver *resolver, const char *root)
{
    const SpModule *module = resolver->module;
    for (int in_buffers = 0; in_buffers < 2; in_buffers++) {
        SP_EACH_GLOBAL(inst, module)
        {
            if (inst->op != SpvOpVariable || inst->words[3] == SpvStorageClassOutput ||
                inst->words[3] == SpvStorageClassInput)
                continue;
            bool is_buffer = inst->words[3] == SpvStorageClassUniform ||
                             inst->words[3] == SpvStorageClassPushConstant;
            uint32_t member = find_member(module, sp_pointee(module, inst), root);
            if (in_buffers ? !is_buffer || member == UINT32_MAX
                           : strcmp(sp_name_of(module, inst->result, SP_WHOLE), root) != 0)
                continue;
            take_global(resolver, inst);
            if (in_buffers)
                enter(resolver, member);
            return;
        }
    }
}

static bool is_mentioned(const Resolver *resolver, const char *word)
{
    size_t length = strlen(word);
    bool is_member = false;
    for (const char *token = resolver->prover->compiled->text; *token;) {
        size_t size = strcspn(token, "\n");
        if (!is_member && size == length && !memcmp(token, word, length))
            return true;
        is_member = size == 1 && *token == '.';
        token += size + (token[size] != '\0');
    }
    return false;
}

static bool find_root(Resolver *resolver)
{
    SpArena *arena = resolver->prover->arena;
    bool is_global = resolver->indices || sp_starts_with(resolver->text, "::");
    const char *colon = memrchr(resolver->text, ':', strcspn(resolver->text, ".["));
    const char *start = colon ? colon + 1 : resolver->text;
    colon = is_global ? NULL : colon;
    const char *function =
        colon ? sp_arena_copy(arena, resolver->text, (size_t)(colon - resolver->text))
              : resolver->prover->compiled->entry;
    const char *root = sp_arena_copy(arena, start, strcspn(start, ".["));
    resolver->rest = start + strlen(root);
    if (*root && !is_global && !find_local(resolver, function, root))
        return false;
    if (*root && !resolver->name.holder && !colon)
        find_global(resolver, root);
    if (resolver->name.holder)
        return true;
    if (!is_mentioned(resolver, root) || (!colon && sp_is_unused_input(resolver->prover, root)) ||
        (colon && sp_is_identifier(function) && !is_mentioned(resolver, function)))
        return fail(resolver, SP_NAME_ABSENT, "the shader does not use '%s'", root);
    return fail(
        resolver, SP_NAME_UNCLEAR,
        colon ? "'%s' is no variable that '%s' uses here: the function may not run, or it may be a "
                "constant"
              : "'%s' is no variable that '%s' uses here, and no uniform or texture: it may be a "
                "constant, or another function's local",
        root, function);
}

bool sp_name_is_texture(const Prover *prover, const Name *name)
{
    uint32_t count;
    const SpModule *module = prover->compiled->unoptimised;
    SpvOp op = sp_element_type(module, sp_definition(module, name->type), &count)->op;
    return op == SpvOpTypeImage || op == SpvOpTypeSampledImage;
}

static bool take_swizzle(Resolver *resolver, const SpInst *type, const char *letters)
{
    Name *name = &resolver->name;
    size_t length = strlen(letters);
    const char *alphabet = strspn(letters, "rgba") == length ? "rgba" : "xyzw";
    uint32_t size = name->swizzle_length          ? name->swizzle_length
                    : type->op == SpvOpTypeVector ? type->words[3]
                    : sp_name_is_texture(resolver->prover, name)
                        ? 4
                        : type->op >= SpvOpTypeBool && type->op <= SpvOpTypeFloat;
    uint8_t picks[4];
    if (!length || length > 4 || strspn(letters, alphabet) != length)
        return false;
    for (size_t i = 0; i < length; i++) {
        picks[i] = (uint8_t)(strchr(alphabet, letters[i]) - alphabet);
        if (picks[i] >= size)
            return false;
        picks[i] = name->swizzle_length ? name->swizzle[picks[i]] : picks[i];
    }
    memcpy(name->swizzle, picks, length);
    name->swizzle_length = (uint8_t)length;
    return true;
}

static bool take_member(Resolver *resolver, const SpInst *type)
{
    SpArena *arena = resolver->prover->arena;
    int known = (int)(resolver->rest - resolver->text);
    const char *word = sp_arena_copy(arena, resolver->rest + 1, strcspn(resolver->rest + 1, ".["));
    resolver->rest += 1 + strlen(word);
    uint32_t member = find_member(resolver->module, type, word);
    if (member != UINT32_MAX)
        enter(resolver, member);
    if (member != UINT32_MAX || take_swizzle(resolver, type, word))
        return true;
    if (type->op != SpvOpTypeStruct)
        return fail(resolver, SP_NAME_MISUSED, "'%.*s' has no component '%s'", known,
                    resolver->text, word);
    SpSuggestion suggestion = {.wanted = word};
    for (uint32_t i = 0; i + 2 < type->count; i++)
        sp_suggest(&suggestion, sp_name_of(resolver->module, type->result, i));
    return fail(resolver, SP_NAME_NO_MEMBER, "'%.*s' has no member '%s'%s", known, resolver->text,
                word, sp_suggestion_text(arena, &suggestion));
}

static size_t measure_brackets(const char *text)
{
    size_t length = 0;
    for (int depth = 0; text[length] && (depth || !length); length++)
        depth += (text[length] == '[') - (text[length] == ']');
    return length;
}

/* The index between the brackets that come next. NO_TERM after a failure. */
static Term read_index(Resolver *resolver)
{
    Prover *prover = resolver->prover;
    size_t length = measure_brackets(resolver->rest);
    const char *text =
        sp_arena_copy(prover->arena, resolver->rest + 1, length > 1 ? length - 2 : 0);
    resolver->rest += length;
    if (!*text && resolver->index_count) {
        const Node *node = sp_node(&prover->terms, *resolver->indices);
        resolver->index_count--;
        Term index = *resolver->indices++;
        return node->kind == TERM_OPERATION && node->op == OP_BOUNDED ? node->args[0] : index;
    }
    if (*text && !text[strspn(text, "0123456789")])
        return sp_term_number(&prover->terms, INT_SCALAR, fmin(strtod(text, NULL), INT32_MAX));
    Meaning index = sp_expression_meaning(prover, &prover->unoptimised, text);
    if (index.state != SP_NAME_FOUND)
        return fail(resolver, index.state == SP_NAME_MISUSED ? index.state : SP_NAME_UNCLEAR, "%s",
                    index.problem);
    if (index.count > 1 || !hlsl_is_integer(index.type->scalar))
        return fail(resolver, SP_NAME_UNCLEAR, "its index is no integer");
    return *index.lanes;
}

static bool take_element(Resolver *resolver, const SpInst *type)
{
    Name *name = &resolver->name;
    int known = (int)(resolver->rest - resolver->text);
    Term index = read_index(resolver);
    if (!index)
        return false;
    if (find_member(resolver->module, type, "@data") == 0) {
        enter(resolver, 0);
        type = sp_definition(resolver->module, name->type);
    }
    uint32_t count = type->op == SpvOpTypeRuntimeArray ? INT32_MAX
                     : type->op == SpvOpTypeStruct || name->swizzle_length
                         ? 0
                         : sp_count_parts(&resolver->prover->unoptimised, type);
    const Node *node = sp_node(&resolver->prover->terms, index);
    uint32_t part = node->kind == TERM_CONSTANT ? (uint32_t)node->value.bits : 0;
    if (part >= count)
        return fail(resolver, SP_NAME_MISUSED, "'%.*s' has no element %u", known, resolver->text,
                    part);
    if (node->kind != TERM_CONSTANT && (name->is_local || type->op == SpvOpTypeVector))
        return fail(resolver, SP_NAME_UNCLEAR, "its index into '%.*s' is not a constant", known,
                    resolver->text);
    enter(resolver, part);
    if (node->kind != TERM_CONSTANT)
        name->pointer.indices[name->pointer.index_count - 1] = index;
    return true;
}

static Name follow_path(Resolver *resolver)
{
    for (bool is_found = true; is_found && *resolver->rest;) {
        const SpInst *type = sp_definition(resolver->module, resolver->name.type);
        if (resolver->name.pointer.index_count + 3 > MAX_INDICES)
            is_found = fail(resolver, SP_NAME_UNCLEAR, "'%s' nests too deeply", resolver->text);
        else
            is_found =
                *resolver->rest == '.' ? take_member(resolver, type) : take_element(resolver, type);
    }
    return resolver->name;
}

Name sp_resolve_name(Prover *prover, const char *text)
{
    Resolver resolver = {.prover = prover, .module = prover->compiled->unoptimised, .text = text};
    return find_root(&resolver) ? follow_path(&resolver) : resolver.name;
}

Name sp_resolve_variable(Prover *prover, const char *text)
{
    Resolver resolver = {.prover = prover, .module = prover->compiled->unoptimised, .text = text};
    if (find_root(&resolver) && !resolver.name.is_local)
        fail(&resolver, SP_NAME_UNCLEAR, "the declaration of '%s' was not found", text);
    return resolver.name.state == SP_NAME_FOUND ? follow_path(&resolver) : resolver.name;
}

Name sp_resolve_read(Prover *prover, const Node *read)
{
    Resolver resolver = {prover, prover->compiled->unoptimised, read->label,
                         .indices = read->count ? read->args : &(Term){NO_TERM},
                         .index_count = read->count};
    return find_root(&resolver) ? follow_path(&resolver) : resolver.name;
}

void sp_name_terms(const Name *name, Machine *machine, TermList *terms)
{
    uint32_t count = sp_lane_count(machine, name->type);
    const Entity *entity = &machine->entities[name->holder->result];
    Lane *lanes = name->is_input ? entity->first : entity->final;
    if (!name->is_local) {
        lanes = SP_NEW(machine->arena, Lane, count + 1);
        sp_load(machine, &name->pointer, name->type, lanes);
    }
    bool is_swizzled =
        name->swizzle_length && sp_lane_scalars(machine, name->type)->sort != SORT_HANDLE;
    for (uint32_t i = 0; lanes && i < (is_swizzled ? name->swizzle_length : count); i++)
        SP_PUSH(*terms, lanes[name->offset + (is_swizzled ? name->swizzle[i] : i)].term);
}
